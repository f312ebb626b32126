//! Decides where a crate gets probes. Each statement has a site before it, at which a step is made
//! and every variable is read that the compiler allows. So no value is ever older than its step.
//!
//! The student's own types get `Debug`, and type parameters get a bound for it.
//!
//! A [`ProbePlanner`](planner::ProbePlanner) walks the syntax. [`functions`], [`statements`],
//! [`branches`] and [`expressions`] give it its methods, with the help of [`shapes`]. On the way it
//! draws the [`flow`] of each function. [`splicing`] writes the planned probes into the text, and
//! [`refusals`] learns from the compiler which cannot stand, and why.

mod branches;
mod expressions;
mod flow;
mod functions;
mod planner;
mod refusals;
mod shapes;
pub mod splicing;
mod statements;

use super::map::{CodeMap, Need, Standing};
use crate::build::Package;
use crate::course::TextFile;
use crate::course::rust::sources::is_rust_source;
use planner::ProbePlanner;
use splicing::{ProbePlan, ValueReader};
use std::collections::BTreeSet;
use syn::visit::Visit;

/// The compiler's time grows with the probes, so long code gets fewer at each site.
const MAX_READINGS: usize = 4_000;
const FEWEST_READINGS_AT_A_SITE: usize = 4;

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
    planner.types_with_own_debug = shapes::types_with_own_debug(&parsed);
    for (file, syntax) in parsed.iter().enumerate() {
        planner.file = file;
        planner.visit_file(syntax);
    }
    let mut map = planner.map;
    planner.flow.describe_sites(&mut map);
    limit_readings(&mut map);
    ProbePlan {
        readers: vec![ValueReader::Quick; map.variables.len()],
        map,
        flow: planner.flow,
        insertions: planner.insertions,
        refused: BTreeSet::new(),
    }
}

/// A site keeps the variables that the code next to it uses, and then the newest.
fn limit_readings(map: &mut CodeMap) {
    let readings_with = |most: usize| -> usize {
        let sites = map.sites.iter();
        sites.map(|site| site.scope.len().min(most)).sum()
    };
    let mut limits = (FEWEST_READINGS_AT_A_SITE..=planner::MAX_IN_SCOPE).rev();
    let most = limits.find(|&most| readings_with(most) <= MAX_READINGS);
    for site in &mut map.sites {
        let mut variables = Vec::from_iter(site.scope.iter_mut().rev());
        variables.retain(|variable| variable.standing == Standing::Live);
        variables.sort_by_key(|own| own.next_use.is_none() && own.need != Need::JustUsed);
        for left_out in variables.split_off(
            variables
                .len()
                .min(most.unwrap_or(FEWEST_READINGS_AT_A_SITE)),
        ) {
            left_out.standing = Standing::Unknown;
        }
    }
}
