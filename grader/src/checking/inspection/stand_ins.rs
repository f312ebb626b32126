//! Asks the compiler what the functions that drivers and tests call really return.
//!
//! A copy of each gets a way out that is never taken, which returns `grader_result()`. The call
//! graph then names that generic function with the type that was inferred for it.

use super::{Callers, Objection};
use crate::build::Recipe;
use crate::course::rust::bodies::{Address, Bodies, Body, Spot};
use crate::course::rust::function::UNIT_TESTS_CRATE;
use crate::course::rust::result_types::{ExerciseVersion, is_opaque_iterator};
use crate::course::rust::sources::LIB;
use crate::course::rust::tokens::Token::{Open, Punct};
use crate::course::{Exercise, ExerciseId, Function, FunctionKind, Sources};
use crate::judge::reach::Reach;
use crate::judge::stand_ins::{AgreedResult, is_unchanged};
use crate::judge::verdict::Failure;
use crate::run::Runner;
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// Code without these words has no type of its own.
const TYPE_KEYWORDS: [&str; 4] = ["struct", "enum", "union", "trait"];

const PROBE_FUNCTIONS: &str = "
pub const fn grader_never() -> ::core::primitive::bool { false }
pub const fn grader_result<T>() -> T { loop {} }
pub const fn grader_items<T: ::core::iter::IntoIterator>() -> T {
    ::core::mem::forget(grader_result::<T::Item>());
    loop {}
}
";

/// Which type a function's way out brings to light.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum TypeProbe {
    /// Only the type of an iterator's items matters, if a test can see nothing else of it.
    Items,
    Result,
}

impl TypeProbe {
    const ALL: [Self; 2] = [Self::Items, Self::Result];

    fn function_name(self) -> &'static str {
        match self {
            Self::Items => "grader_items",
            Self::Result => "grader_result",
        }
    }
}

/// An agreed result that the student may have changed.
struct DoubtedResult<'v> {
    agreed: AgreedResult<'v>,
    /// The student's functions that stand for the stub's. There is none if a macro makes it.
    counterparts: Vec<&'v Body>,
}

impl DoubtedResult<'_> {
    fn probe(&self, code: &Bodies) -> TypeProbe {
        let shows_only_items = |body: &&Body| is_opaque_iterator(code.result(body));
        if self.agreed.is_opaque_iterator()
            || self.counterparts.first().is_some_and(shows_only_items)
        {
            TypeProbe::Items
        } else {
            TypeProbe::Result
        }
    }
}

pub(super) fn objections<'c>(
    runner: &Runner,
    exercise: &Exercise,
    programs: &[Callers<'c>],
) -> Result<Vec<Objection<'c>>> {
    let programs: Vec<_> = programs
        .iter()
        .filter(|callers| infers_types(callers.recipe))
        .collect();
    let Some(recipe) = programs.first().map(|callers| callers.recipe) else {
        return Ok(Vec::new());
    };
    if !recipe
        .packages()
        .any(|package| package.sources.mentions(&TYPE_KEYWORDS))
    {
        return Ok(Vec::new());
    }
    let course = runner.course;
    let student = course.exercise_version(exercise, |id| Ok(sources_in(recipe, id)))?;
    let model = course.model_version(exercise)?;
    let changed = changed_functions(&student, &model);
    if changed.is_empty() {
        return Ok(Vec::new());
    }

    let stub = course.exercise_version(exercise, |id| course.stub(id))?;
    let agreements = course.agreements(exercise.id(), &stub, &model)?;
    // The probe for items is refused for what is no iterator. That must not silence the other
    // probe, so each gets a copy of its own.
    let mut by_probe: BTreeMap<TypeProbe, Vec<DoubtedResult>> = BTreeMap::new();
    for agreement in &agreements {
        if changed.contains(&&agreement.function)
            && let Some(agreed) = AgreedResult::new(agreement, &stub, &student)
        {
            let counterparts = student.own.counterparts(&agreement.function, &stub.own);
            let result = DoubtedResult {
                agreed,
                counterparts,
            };
            by_probe
                .entry(result.probe(&student.own))
                .or_default()
                .push(result);
        }
    }

    let mut objections = Vec::new();
    for (probe, doubted) in by_probe {
        let code = &student.own;
        let copy = with_probe(code, probe, &doubted);
        for callers in &programs {
            let graph = &runner
                .builder
                .call_graph(callers.recipe, code, copy.clone())?;
            for &caller in &callers.functions {
                let reach = Reach { code, graph };
                let failure = failure_of(caller, callers.recipe, reach, &doubted, &student);
                objections.extend(failure.map(|failure| (caller, failure)));
            }
        }
    }
    Ok(objections)
}

/// A harness spells the types of the functions that it calls itself, so no other type compiles.
fn infers_types(recipe: &Recipe) -> bool {
    match recipe.kind() {
        FunctionKind::Driver | FunctionKind::Test => true,
        FunctionKind::Own | FunctionKind::Program | FunctionKind::Review => false,
    }
}

fn sources_in(recipe: &Recipe, id: &ExerciseId) -> Sources {
    let package = recipe.packages().find(|package| package.name == id.name);
    package
        .map(|package| package.sources.clone())
        .unwrap_or_default()
}

/// The model's functions to which the student may have given another result type.
fn changed_functions<'m>(
    student: &ExerciseVersion,
    model: &'m ExerciseVersion,
) -> Vec<&'m Address> {
    // The solution's own helpers are seldom the student's too, and no caller knows them.
    let student_may_have = |address: &Address| {
        !student.own.counterparts(address, &model.own).is_empty()
            || made_by_macros(&student.own).next().is_some()
    };
    let addresses = model.own.functions().map(|body| &body.address);
    addresses
        .filter(|address| !is_unchanged(address, student, model) && student_may_have(address))
        .collect()
}

fn made_by_macros(code: &Bodies) -> impl Iterator<Item = &Body> {
    code.functions().filter(|body| body.address.name.is_none())
}

fn with_probe(code: &Bodies, probe: TypeProbe, doubted: &[DoubtedResult]) -> Sources {
    let mut probed: Vec<&Body> = Vec::new();
    for result in doubted {
        if result.counterparts.is_empty() {
            probed.extend(made_by_macros(code));
        }
        probed.extend(&result.counterparts);
    }
    let starts: BTreeSet<Spot> = probed
        .iter()
        .map(|body| before_statements(code, body))
        .collect();
    let function = probe.function_name();
    let way_out = format!("if crate::grader_never() {{ return crate::{function}(); }}");
    let mut copy =
        code.spread(|spot, text| starts.contains(&spot).then(|| format!("{text} {way_out}")));
    copy.append(LIB, PROBE_FUNCTIONS);
    copy
}

/// A body's opening brace, or the last token of the attributes that follow it.
fn before_statements(code: &Bodies, body: &Body) -> Spot {
    let tokens = code.tokens(body.start);
    let mut at = body.block.start;
    while let [Punct('#'), Punct('!'), Open('['), ..] = tokens.list[at + 1..] {
        at = tokens.after(at + 3) - 1;
    }
    body.start.with(at)
}

/// The failure of a driver or a test, if a function that it calls returns a stand-in.
fn failure_of(
    caller: &Function,
    recipe: &Recipe,
    reach: Reach,
    doubted: &[DoubtedResult],
    student: &ExerciseVersion,
) -> Option<Failure> {
    let packages = recipe.packages().map(|package| package.name.as_str());
    let crates: Vec<&str> = packages.chain([UNIT_TESTS_CRATE]).collect();
    reach.entries(caller).into_iter().find_map(|entry| {
        let DoubtedResult { agreed, .. } = doubted.iter().find(|result| {
            reach.stands_for(entry, &result.agreed.function.address, &result.counterparts)
        })?;
        let returned = probed_type(reach, entry)?;
        let stand_in = agreed.stand_in(returned, &reach.instance(entry).name, &crates)?;
        let function = reach.body_of(entry)?;
        Some(agreed.failure(stand_in, function, student, &recipe.package.folder))
    })
}

/// The name of the probe that an instance calls, which holds the inferred type.
fn probed_type(reach: Reach<'_>, instance: usize) -> Option<&str> {
    reach.instance(instance).links.iter().find_map(|link| {
        let called = reach.instance(link.to);
        // A function of the student's may have a probe's name, but a probe starts at no token.
        let is_called = |probe: &TypeProbe| {
            called.start.is_none() && called.bare_name() == probe.function_name()
        };
        match TypeProbe::ALL.into_iter().find(is_called)? {
            TypeProbe::Result => Some(called.name.as_str()),
            TypeProbe::Items => probed_type(reach, link.to),
        }
    })
}
