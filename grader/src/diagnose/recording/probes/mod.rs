//! Decides where a crate gets probes: before each statement, and after each binding or change of
//! a variable.
//!
//! A variable is read only then, since it may be moved or borrowed at other times. The student's
//! own types get `Debug`, and type parameters get a bound for it.
//!
//! A [`ProbePlanner`](planner::ProbePlanner) walks the syntax. [`functions`], [`statements`] and
//! [`expressions`] give it its methods, with the help of [`guesses`]. [`splicing`] writes the
//! planned probes into the text.

mod expressions;
mod functions;
mod guesses;
mod planner;
pub mod splicing;
mod statements;

use crate::build::Package;
use crate::course::TextFile;
use crate::course::rust::sources::is_rust_source;
use planner::ProbePlanner;
use splicing::ProbePlan;
use syn::visit::Visit;

/// A file that is not Rust as a whole gets no probes.
pub fn plan(package: &Package) -> ProbePlan {
    let mut planner = ProbePlanner::default();
    let mut parsed = Vec::new();
    for name in package.sources.0.keys().filter(|name| is_rust_source(name)) {
        let text = package.sources.text(name).unwrap_or_default();
        if let Ok(syntax) = syn::parse_file(&text) {
            let path = format!("{}/{name}", package.folder);
            planner.map.files.push(TextFile { path, text });
            parsed.push(syntax);
        }
    }
    planner.types_with_own_debug = guesses::types_with_own_debug(&parsed);
    for (file, syntax) in parsed.iter().enumerate() {
        planner.file = file;
        planner.visit_file(syntax);
    }
    ProbePlan {
        map: planner.map,
        insertions: planner.insertions,
    }
}
