//! Searches for the faulty line. If a small edit makes every visible case pass, its line is a
//! suspect. No solution and no hidden case is used, and no edit is ever shown.

mod baseline;
mod code;
mod edits;
mod harm;
mod rewriting;
mod search;
mod suspects;
mod trials;

use super::reference::{LineShape, MistakeLines};
use crate::build::rustc::diagnostic::Location;
use crate::build::{Package, Recipe};
use crate::course::rust::modules::range;
use crate::course::rust::nesting;
use crate::course::{Case, Exercise, FunctionKind, TextFile};
use crate::judge::note::{Note, SearchLimit};
use crate::judge::suspect::Slip;
use crate::judge::suspect::Suspect;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict, Finding};
use crate::run::Runner;
use anyhow::Result;
use baseline::Baseline;
use code::Code;
use rewriting::Rewriter;
use search::{Candidate, Search};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use trials::Tester;

/// For the edits of a function that has cases of its own, and passes them.
const TRUSTED: f32 = 0.25;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Located {
    /// The one whose cases they explain.
    pub function: String,
    /// The best first.
    pub suspects: Vec<Suspect>,
    pub limit: Option<SearchLimit>,
    /// Whether they show that the recognised mistake is not this code's.
    pub refutes_mistake: bool,
    /// What a recording tells about the one case that is shown first.
    pub recorded: Vec<Finding>,
}

/// The cases that an edit must pass, with how each does now.
struct Target<'a> {
    cases: Vec<(&'a Case, CaseStatus)>,
}

/// The failure to search for: the one that a student is shown first.
pub(crate) fn subject(verdict: &ExerciseVerdict) -> Option<&CaseVerdict> {
    let first = verdict.first_failure()?;
    (first.is_visible() && first.status().misbehaved()).then_some(first)
}

/// `recipe` is that of the code that has this verdict, whose subject calls `function`.
pub(crate) fn locate(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    verdict: &ExerciseVerdict,
    function: &str,
) -> Result<Located> {
    let visible = exercise.cases.iter().filter(|case| case.is_visible());
    let shown = verdict.cases.iter().rev().filter(|case| case.is_visible());
    let statuses =
        BTreeMap::from_iter(shown.map(|case| ((&case.function, &case.name), case.status())));
    let mut cases = Vec::from_iter(visible.filter_map(|case| {
        let status = *statuses.get(&(&case.function.name, &case.name))?;
        let is_wanted =
            case.function.name == function && (status.ran() || status == CaseStatus::NotRun);
        (is_wanted || status == CaseStatus::Passed).then_some((case, status))
    }));
    // A program's answer is what it prints, and edited code prints nothing.
    cases.retain(|(case, _)| {
        [FunctionKind::Own, FunctionKind::Driver, FunctionKind::Test].contains(&case.function.kind)
    });
    let mut located = Located {
        function: function.into(),
        ..Located::default()
    };
    if cases.iter().all(|(case, _)| case.function.name != function) {
        return Ok(located.limited(SearchLimit::Program));
    }
    let found = nesting::with_deep_stack(|| search(runner, exercise, recipe, &Target { cases }))??;
    match found {
        Ok(suspects) => located.suspects = suspects,
        Err(limit) => located.limit = Some(limit),
    }
    Ok(located)
}

fn search(
    runner: &Runner,
    exercise: &Exercise,
    recipe: &Recipe,
    target: &Target,
) -> Result<Result<Vec<Suspect>, SearchLimit>> {
    let Some(modules) = code::parse(&recipe.package) else {
        return Ok(Err(SearchLimit::TooLarge));
    };
    let code = Code::of(&modules);
    let guarded = runner.guarded();
    let cases = target.cases.iter().map(|(case, _)| *case);
    if guarded.is_none() && !harm::is_ruled_out(runner.course, exercise, recipe, cases)? {
        return Ok(Err(SearchLimit::CouldHarm));
    }
    let runner = guarded.as_ref().unwrap_or(runner);
    let earlier = recipe
        .prerequisites
        .iter()
        .flat_map(|it| crate::judge::code::FunctionIndex::of(it).functions);
    let rewriter = Rewriter {
        code: &code,
        sources: &recipe.package.sources,
        earlier: earlier.map(|it| it.name).collect(),
    };
    let builder = runner.builder.disposable(recipe)?;
    let tester = Tester {
        runner,
        exercise,
        store: builder.store(),
    };
    let baseline = match Baseline::of(target, &rewriter, &builder, &tester)? {
        Ok(baseline) if baseline.failing.is_empty() => return Ok(Ok(Vec::new())),
        Ok(baseline) => baseline,
        Err(limit) => return Ok(Err(limit)),
    };
    let candidates = candidates(&rewriter, &baseline, target);
    let search = Search {
        rewriter: &rewriter,
        builder: &builder,
        tester: &tester,
        baseline: &baseline,
        folder: &recipe.package.folder,
    };
    let found = search.run(&candidates)?;
    Ok(match found.passing.is_empty() && found.is_cut {
        true => Err(SearchLimit::Cut { tried: found.tried }),
        false => Ok(suspects::choose(&code, found.passing)),
    })
}

/// The edits of every function that a failing call runs, the likeliest first.
fn candidates(rewriter: &Rewriter, baseline: &Baseline, target: &Target) -> Vec<Candidate> {
    let (code, mut all) = (rewriter.code, Vec::new());
    for (number, function) in code.functions.iter().enumerate() {
        let share = |byte| baseline.share_of_failures_at(function.file, byte);
        let mut starts = function.body.stmts.iter().map(|it| range(it).start);
        if !function.can_be_copied(code.text(function)) || starts.all(|start| share(start) == 0.0) {
            continue;
        }
        let mut own = (target.cases.iter())
            .filter(|(case, _)| function.signature.ident == case.function.name)
            .peekable();
        let is_trusted =
            own.peek().is_some() && own.all(|(_, status)| *status == CaseStatus::Passed);
        for mut edit in edits::edits_of_function(
            code.text(function),
            function.signature,
            function.body,
            &code.declarations,
        ) {
            edit.weight *= if is_trusted { TRUSTED } else { 1.0 };
            // Another of its places may be the one that is run.
            let places = edit.places.iter().skip(1).map(|place| place.start);
            let shares: f32 = places.chain([edit.statement_start]).map(share).sum();
            all.push(Candidate {
                function: number,
                edit,
                can_mend_all: shares >= 1.0,
            });
        }
    }
    search::likeliest(code, all)
}

impl Located {
    /// A `todo!()` that a call has reached needs no search.
    pub fn unfinished(function: &str, package: &Package, at: &Location) -> Self {
        let suspect = || {
            let name = at.file.strip_prefix(&format!("{}/", package.folder))?;
            let (path, text) = (at.file.clone(), package.sources.text(name)?);
            let tokens = package.sources.0[name].tokens();
            let is_it =
                |&it: &usize| tokens.list[it].is("todo") && tokens.line(it) == at.line as usize;
            let place = tokens.bytes((0..tokens.list.len()).find(is_it)?);
            text.get(place.clone())?;
            Some(Suspect::at(
                &TextFile { path, text },
                place,
                Slip::Unfinished,
            ))
        };
        Self {
            function: function.into(),
            suspects: Vec::from_iter(suspect()),
            ..Self::default()
        }
    }

    pub fn limited(self, limit: SearchLimit) -> Self {
        Self {
            limit: Some(limit),
            ..self
        }
    }

    /// It changes no status and no score.
    pub fn add_to(&self, verdict: &mut ExerciseVerdict) {
        verdict.notes.extend(self.limit.map(Note::SearchLimited));
        let explained = verdict.cases.iter_mut().filter(|it| {
            it.function == self.function && it.is_visible() && it.status().misbehaved()
        });
        let mut recorded = self.recorded.clone();
        for case in explained {
            if let Some(failure) = case.failure_mut() {
                failure.findings.append(&mut recorded);
                failure.suspects.extend(self.suspects.iter().cloned());
            }
            if self.refutes_mistake {
                case.mistake = None;
            }
        }
    }

    /// Whether the best suspect is unlike every line of this mistake.
    pub fn contradicts(&self, mistake: &MistakeLines, package: &Package) -> bool {
        let agrees = |suspect: &Suspect| {
            let shape = LineShape::at(package, &suspect.line.location);
            mistake.agree_with(shape, suspect.slip.may_be_a_gap())
        };
        self.suspects.first().is_some_and(|best| !agrees(best))
    }
}
