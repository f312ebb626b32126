//! The case that an instructor asks for, and the file that it goes into.

use crate::course::{Api, ExerciseId, Function, Problem, TextFile};
use anyhow::{Result, ensure};
use std::sync::Arc;
use toml_edit::DocumentMut;

/// The case that is asked for.
#[derive(clap::Args)]
pub struct NewCase {
    /// The function to call
    function: String,
    /// VALUE is TOML, bare text, or - for standard input; a grid may also be @name or a file
    #[arg(value_name = "NAME=VALUE")]
    pub arguments: Vec<String>,
    /// What the case shows [default: made from its arguments]
    #[arg(long, value_name = "TEXT")]
    pub(super) name: Option<String>,
    /// The seed for a `&mut Rng` parameter [default: the course's]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u32>,
    /// Shown to a student who fails the case
    #[arg(long, value_name = "TEXT")]
    pub(super) hint: Option<String>,
    /// The group whose points it counts for [default: the function's name]
    #[arg(long, value_name = "NAME")]
    pub(super) group: Option<String>,
    /// Keep the case from students
    #[arg(long)]
    hidden: bool,
    /// Expect any answer that obeys this rule, not the solution's own; may be repeated
    #[arg(long = "rule", value_name = "NAME")]
    pub(super) rules: Vec<String>,
    /// Expect a panic, whose message holds TEXT if that is given
    #[arg(long, value_name = "TEXT", num_args = 0..=1, require_equals = true,
        default_missing_value = "", conflicts_with_all = ["rules", "any_error"])]
    pub(super) panics: Option<String>,
    /// Expect any `Err`, not the solution's own
    #[arg(long, conflicts_with = "rules")]
    pub(super) any_error: bool,
    /// How far off a float may be, however large it is
    #[arg(long, value_name = "X")]
    pub(super) abs_tolerance: Option<f64>,
    /// A file in the exercise's fixture folder [default: added.toml, or added_hidden.toml]
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
}

/// What a file must say before the case.
pub(super) struct FileHeader {
    pub text: String,
    /// Whether the case needs a `hidden` key of its own.
    pub case_hides_itself: bool,
}

impl NewCase {
    pub(super) fn function_in(&self, api: &Api, id: &ExerciseId) -> Result<Arc<Function>, Problem> {
        let name = &self.function;
        match api.named(name) {
            Some(declared) => declared.callable.clone(),
            None => Err(Problem::new(
                format!("{id} has no function named `{name}`"),
                api.suggest(name),
            )),
        }
    }

    /// From the course's root.
    pub(super) fn path(&self, id: &ExerciseId) -> Result<String> {
        let folder = id.fixture_folder() + "/";
        let default = if self.hidden { "added_hidden" } else { "added" };
        let given = self.file.as_deref().unwrap_or(default).replace('\\', "/");
        let name = given.trim_start_matches("./");
        let name = name.strip_prefix(&folder).unwrap_or(name);
        let name = name.strip_suffix(".toml").unwrap_or(name);
        let is_odd = |part: &str| {
            let reserved = ["", "exercise", "derived", "target", "fixtures"];
            reserved.contains(&&*part.to_lowercase()) || part.starts_with('.') || part.contains(':')
        };
        ensure!(
            !name.split('/').any(is_odd),
            "{given:?} cannot hold cases; give --file a name inside {folder}, such as edges.toml"
        );
        Ok(format!("{folder}{name}.toml"))
    }

    pub(super) fn opening(&self, old: &TextFile) -> Result<FileHeader> {
        if old.text.is_empty() && self.hidden && self.file.is_none() {
            return Ok(FileHeader {
                text: "hidden = true\n\n".into(),
                case_hides_itself: false,
            });
        }
        let document: DocumentMut = old.text.parse()?;
        let file_is_hidden = document.get("hidden").and_then(|item| item.as_bool()) == Some(true);
        ensure!(
            self.hidden || !file_is_hidden,
            "{} hides all its cases; add --hidden, or choose another --file",
            old.path
        );
        ensure!(
            !document.get("case").is_some_and(|cases| cases.is_array()),
            "{} lists its cases as `case = [...]`, which `[[case]]` cannot follow; choose another --file",
            old.path
        );
        let mut text = old.text.clone();
        while !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        Ok(FileHeader {
            text,
            case_hides_itself: self.hidden && !file_is_hidden,
        })
    }
}
