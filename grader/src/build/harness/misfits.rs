//! Finds the functions that do not fit, from the errors of a harness that does not compile against
//! a crate that does.

use super::function_at;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::build::{Misfit, SignatureError};
use crate::course::Function;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Judges each function by the first error on its line, and gives the misfits by name.
pub fn find(functions: &[Arc<Function>], errors: &[Diagnostic]) -> BTreeMap<String, Misfit> {
    let mut misfits = BTreeMap::new();
    for error in errors {
        if let Some(function) = function_at(error, functions) {
            let entry = misfits.entry(function.name.clone());
            entry.or_insert_with(|| misfit(&function.path.within, error));
        }
    }
    misfits
}

/// `path` leads from the crate's root to the function.
fn misfit(path: &str, error: &Diagnostic) -> Misfit {
    let mut modules = path.rsplit("::");
    let name = modules.next().unwrap_or(path);
    let says = |words: String| error.message.contains(&words);
    let is_about_it =
        says(format!("function `{name}`")) || says(format!("function import `{name}`"));
    let lacks_a_module = modules.any(|module| says(format!("find `{module}` in")));
    let (error, cause) = match error.code.as_deref() {
        Some("E0425") if is_about_it => (SignatureError::Missing, None),
        Some("E0433") if lacks_a_module => (SignatureError::Missing, None),
        Some("E0603") if is_about_it => (SignatureError::Private, None),
        _ => (SignatureError::WrongType, cause(error)),
    };
    Misfit { error, cause }
}

/// What `error` says of a type that a function takes or gives, which its signature does not show.
fn cause(error: &Diagnostic) -> Option<Diagnostic> {
    let quoted = Vec::from_iter(error.quoted());
    let short = |path: &str| path.rsplit("::").next().unwrap_or(path).to_owned();
    let is_private = error.message.ends_with(" private");
    let words = match (error.code.as_deref(), &quoted[..]) {
        (Some("E0451" | "E0616"), [field, .., owner]) => {
            format!("the field `{field}` of `{}` must be `pub`", short(owner))
        }
        (_, [name]) if is_private => format!("`{}` must be `pub`", short(name)),
        (Some("E0004"), ["_", ..]) | (Some("E0638" | "E0639"), _) => {
            "one of its types is `#[non_exhaustive]`".into()
        }
        (Some("E0004"), [pattern, ..]) => {
            let variant = pattern.rsplit("::").next()?.split([' ', '(', ')']).next()?;
            format!("the stub has no variant `{variant}`")
        }
        (Some("E0599"), [variant, .., owner]) if error.message.starts_with("no variant") => {
            format!("`{}` has lost the stub's variant `{variant}`", short(owner))
        }
        (Some("E0412" | "E0422" | "E0425" | "E0433"), [name, ..]) => {
            format!("the stub's type `{name}` is missing")
        }
        _ => return None,
    };
    Some(Diagnostic {
        locations: error.locations.clone(),
        ..Diagnostic::error(words)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_about_the_function_is_told_from_one_about_its_types() {
        use SignatureError::{Missing, Private, WrongType};
        #[rustfmt::skip]
        let errors = [
            ("E0425", "cannot find function `area` in module `a::shapes`", Missing, None),
            ("E0433", "failed to resolve: could not find `shapes` in `a`", Missing, None),
            ("E0603", "function `area` is private", Private, None),
            ("E0308", "mismatched types", WrongType, None),
            ("E0603", "enum `Shape` is private", WrongType, Some("`Shape` must be `pub`")),
            ("E0616", "field `x` of struct `a::Dot` is private", WrongType, Some("the field `x` of `Dot` must be `pub`")),
        ];
        for (code, message, signature_error, cause) in errors {
            let error = Diagnostic {
                code: Some(code.into()),
                ..Diagnostic::error(message.into())
            };
            let found = misfit("shapes::area", &error);
            assert_eq!(found.error, signature_error, "{message}");
            assert_eq!(found.cause.map(|cause| cause.message).as_deref(), cause);
        }
    }
}
