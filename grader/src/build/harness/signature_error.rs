//! Reads the errors of a harness that does not compile against code that does.

use crate::build::harness;
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::Function;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Why a function cannot be called.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignatureError {
    Missing,
    Private,
    WrongType,
}

/// By function name, each with the first error in the code that calls it.
pub fn find_signature_errors<'d>(
    functions: &[Arc<Function>],
    diagnostics: &'d [Diagnostic],
) -> BTreeMap<String, (SignatureError, &'d Diagnostic)> {
    let signature_error = |error: &'d Diagnostic| {
        let Function { name, path, .. } = harness::function_at(error, functions)?;
        let (modules, last) = path.within.rsplit_once("::").unwrap_or(("", &path.within));
        let about_it = error.message.contains(&format!("function `{last}`"))
            || error.message.contains(&format!("function import `{last}`"));
        let lacks = |module| error.message.contains(&format!("find `{module}` in"));
        let signature_error = match error.code.as_deref().unwrap_or_default() {
            "E0425" if about_it => SignatureError::Missing,
            "E0433" if modules.split("::").any(lacks) => SignatureError::Missing,
            "E0603" if about_it => SignatureError::Private,
            _ => SignatureError::WrongType,
        };
        Some((name.clone(), (signature_error, error)))
    };
    // Reversed, so that a function's first error is the one that stays.
    diagnostics
        .iter()
        .rev()
        .filter(|said| said.is_error)
        .filter_map(signature_error)
        .collect()
}

/// What `error` says of a type that a function takes or gives, which its signature does not show.
pub fn cause(error: &Diagnostic) -> Option<Diagnostic> {
    let quoted: Vec<&str> = error.message.split('`').skip(1).step_by(2).collect();
    let short = |path: &str| path.rsplit("::").next().unwrap_or(path).to_owned();
    let is_private = error.message.ends_with(" private");
    let words = match (error.code.as_deref().unwrap_or_default(), &quoted[..]) {
        ("E0451" | "E0616", [field, .., owner]) => {
            format!("the field `{field}` of `{}` must be `pub`", short(owner))
        }
        (_, [name]) if is_private => format!("`{}` must be `pub`", short(name)),
        ("E0004", ["_", ..]) | ("E0638" | "E0639", _) => {
            "one of its types is `#[non_exhaustive]`".into()
        }
        ("E0004", [pattern, ..]) => {
            let variant = pattern.rsplit("::").next()?.split([' ', '(', ')']).next()?;
            format!("the stub has no variant `{variant}`")
        }
        ("E0599", [variant, .., owner]) if error.message.starts_with("no variant") => {
            format!("`{}` has lost the stub's variant `{variant}`", short(owner))
        }
        ("E0412" | "E0422" | "E0425" | "E0433", [name, ..]) => {
            format!("the stub's type `{name}` is missing")
        }
        _ => return None,
    };
    Some(Diagnostic {
        locations: error.locations.clone(),
        ..Diagnostic::error(words)
    })
}
