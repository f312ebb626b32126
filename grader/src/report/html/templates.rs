//! The one way to make HTML. Whatever a template prints is escaped, unless a template made it.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, Error, State, UndefinedBehavior, Value, context};
use serde::Serialize;
use std::fmt::{self, Display};

/// Embeds the files of these names in the `templates` folder beside the caller.
macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("templates/", $name)))),*]
    };
}
pub(crate) use embedded;

const SHARED: &[(&str, &str)] = embedded![
    "code.html",
    "failure.html",
    "grid.html",
    "prose.html",
    "report.css",
    "syntax.css",
    "theme.css",
];

/// What a template made.
#[derive(Clone, Debug, Hash, Serialize)]
#[serde(transparent)]
pub struct Html(Value);

pub struct Templates(Environment<'static>);

impl Templates {
    /// Loads the shared templates and these, each a name and a source. A mistake in one is a bug, so it panics.
    pub fn with(own: &[(&'static str, &str)]) -> Self {
        let mut environment = Environment::empty();
        let syntax = SyntaxConfig::builder().trim_blocks(true).build();
        environment.set_syntax(syntax.expect("the delimiters are the usual ones"));
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::Html);
        // The library's own escaping lets control characters through.
        environment.set_formatter(|out, state, value| match value.as_str() {
            Some(text) if !value.is_safe() => Ok(out.write_str(&super::text(text))?),
            _ => minijinja::escape_formatter(out, state, value),
        });
        environment.add_filter("safe", minijinja::filters::safe);
        environment.add_filter("length", |list: Value| list.len());
        environment.add_filter("count", crate::support::words::count);
        environment.add_filter("prose", prose);
        environment.add_test("number", |value: &Value| value.is_number());
        for &(name, source) in SHARED.iter().chain(own) {
            // Indentation is for those who read the template, and would swell the pages.
            let lines: Vec<&str> = source.lines().map(str::trim_start).collect();
            let added = environment.add_template_owned(name, lines.join("\n"));
            added.unwrap_or_else(|error| panic!("{error}"));
        }
        Self(environment)
    }

    pub fn render(&self, name: &str, data: impl Serialize) -> Html {
        let template = self.0.get_template(name);
        let html = template.and_then(|template| template.render(Serde(data)));
        Html(Value::from_safe_string(
            html.unwrap_or_else(|error| panic!("{error:#}")),
        ))
    }
}

impl Html {
    /// Holds a place in a page. Nobody's text can pass for it, as control characters are spelled out.
    pub fn slot() -> Self {
        Self(Value::from_safe_string("\0".into()))
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str().unwrap_or_default()
    }

    /// What stands before, between and after the slots.
    pub fn around_slots(&self) -> impl Iterator<Item = &str> {
        self.as_str().split('\0')
    }
}

impl From<Html> for Value {
    fn from(html: Html) -> Self {
        html.0
    }
}

impl Display for Html {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// Sets what stands in backticks as code.
fn prose(state: &State, sentences: &str) -> Result<Value, Error> {
    let mut pairs = Vec::new();
    let mut rest = sentences;
    while let Some((before, opened)) = rest.split_once('`')
        && let Some((code, after)) = opened.split_once('`')
    {
        pairs.push(context! { before, code });
        rest = after;
    }
    let template = state.get_template("prose.html")?;
    template
        .render(context! { pairs, rest })
        .map(Value::from_safe_string)
}
