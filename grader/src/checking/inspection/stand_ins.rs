//! Asks the compiler what the functions that drivers and tests call really return.
//!
//! A copy of each gets a way out that is never taken, which returns `grader_result()`. The call
//! graph then names that generic function with the type that was inferred for it.

use super::{Callers, Objection};
use crate::course::rust::bodies::{Address, Bodies, Body, Spot};
use crate::course::rust::function::UNIT_TESTS_CRATE;
use crate::course::rust::result_types::is_opaque_iterator;
use crate::course::rust::sources::LIB;
use crate::course::rust::tokens::Token::{Open, Punct};
use crate::course::{Exercise, FunctionKind, Sources};
use crate::judge::reach::Reach;
use crate::judge::stand_ins::{Agreed, is_unchanged};
use crate::run::Runner;
use anyhow::Result;
use std::collections::BTreeSet;

const RESULT: &str = "grader_result";
const ITEMS: &str = "grader_items";
const PROBES: &str = "
pub const fn grader_never() -> ::core::primitive::bool { false }
pub const fn grader_result<T>() -> T { loop {} }
pub const fn grader_items<T: ::core::iter::IntoIterator>() -> T {
    ::core::mem::forget(grader_result::<T::Item>());
    loop {}
}
";

pub(super) fn objections<'c>(
    runner: &Runner,
    exercise: &Exercise,
    all: &[Callers<'c>],
) -> Result<Vec<Objection<'c>>> {
    // The harness spells the types of the functions that it calls itself.
    let all = Vec::from_iter(all.iter().filter(|callers| {
        matches!(
            callers.recipe.kind(),
            FunctionKind::Driver | FunctionKind::Test
        )
    }));
    let Some(recipe) = all.first().map(|callers| callers.recipe) else {
        return Ok(Vec::new());
    };
    if !(recipe.packages()).any(|package| {
        package
            .sources
            .mentions(&["struct", "enum", "union", "trait"])
    }) {
        return Ok(Vec::new());
    }
    let course = runner.course;
    let student = course.version(exercise, |id| {
        let package = recipe.packages().find(|package| package.name == id.name);
        Ok(package
            .map(|package| package.sources.clone())
            .unwrap_or_default())
    })?;
    let model = course.model(exercise)?;
    let mut changed = Vec::from_iter(model.own.functions().map(|body| &body.address));
    // The solution's own helpers are seldom the student's too, and no caller knows them.
    changed.retain(|address| {
        !is_unchanged(address, &student, &model) && may_have(&student.own, address, &model.own)
    });
    if changed.is_empty() {
        return Ok(Vec::new());
    }
    let stub = course.version(exercise, |id| course.stub(id))?;
    let (agreements, mut asked) = (course.agreements(exercise.id(), &stub, &model)?, Vec::new());
    for agreement in agreements
        .iter()
        .filter(|agreement| changed.contains(&&agreement.function))
    {
        if let Some(agreed) = Agreed::new(agreement, &stub, &student) {
            let found = student.own.counterparts(&agreement.function, &stub.own);
            let shows_items = |body: &&Body| is_opaque_iterator(student.own.result(body));
            let only_items = agreed.is_opaque_iterator() || found.first().is_some_and(shows_items);
            asked.push((if only_items { ITEMS } else { RESULT }, agreed, found));
        }
    }

    let names = recipe.packages().map(|package| &*package.name);
    let crates = Vec::from_iter(names.chain([UNIT_TESTS_CRATE]));
    let mut objections = Vec::new();
    // What is no iterator is refused with the probe for items, which must not silence the other.
    for probe in BTreeSet::from_iter(asked.iter().map(|(probe, ..)| *probe)) {
        let asked = || asked.iter().filter(|(own, ..)| *own == probe);
        let copy = with_probe(&student.own, probe, asked().map(|(_, _, found)| &found[..]));
        for callers in &all {
            let (code, recipe) = (&student.own, callers.recipe);
            let graph = &runner.builder.call_graph(recipe, code, copy.clone())?;
            let reach = Reach { code, graph };
            for &caller in &callers.functions {
                let failure = reach.entries(caller).into_iter().find_map(|entry| {
                    let (_, agreed, _) = asked().find(|(_, agreed, found)| {
                        reach.stands_for(entry, &agreed.function.address, found)
                    })?;
                    let stand_in = agreed.stand_in(
                        probed_type(reach, entry)?,
                        &reach.instance(entry).name,
                        &crates,
                    )?;
                    Some(agreed.failure(
                        stand_in,
                        reach.body_of(entry)?,
                        &student,
                        &recipe.package.folder,
                    ))
                });
                objections.extend(failure.map(|failure| (caller, failure)));
            }
        }
    }
    Ok(objections)
}

fn made_by_macros(code: &Bodies) -> impl Iterator<Item = &Body> {
    code.functions().filter(|body| body.address.name.is_none())
}

fn may_have(code: &Bodies, address: &Address, model: &Bodies) -> bool {
    !code.counterparts(address, model).is_empty() || made_by_macros(code).next().is_some()
}

/// Each list has the counterparts of one function.
fn with_probe<'b>(
    code: &'b Bodies,
    probe: &str,
    lists: impl Iterator<Item = &'b [&'b Body]>,
) -> Sources {
    let mut starts = BTreeSet::new();
    for found in lists {
        let made = made_by_macros(code).filter(|_| found.is_empty());
        starts.extend(
            found
                .iter()
                .copied()
                .chain(made)
                .map(|body| before_statements(code, body)),
        );
    }
    let way_out = format!("if crate::grader_never() {{ return crate::{probe}(); }}");
    let mut copy =
        code.spread(|spot, text| starts.contains(&spot).then(|| format!("{text} {way_out}")));
    copy.append(LIB, PROBES);
    copy
}

/// The opening brace, or the end of the attributes that follow it.
fn before_statements(code: &Bodies, body: &Body) -> Spot {
    let (tokens, mut at) = (code.tokens(body.start), body.block.start);
    while let [Punct('#'), Punct('!'), Open('['), ..] = tokens.list[at + 1..] {
        at = tokens.after(at + 3) - 1;
    }
    body.start.with(at)
}

fn probed_type(reach: Reach<'_>, function: usize) -> Option<&str> {
    reach.instance(function).links.iter().find_map(|link| {
        let called = reach.instance(link.to);
        match called.bare_name() {
            _ if called.start.is_some() => None,
            RESULT => Some(&*called.name),
            ITEMS => probed_type(reach, link.to),
            _ => None,
        }
    })
}
