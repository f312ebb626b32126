//! One search, from the code to its suspects.

use super::baseline::{self, BaselineResult, RequiredCase};
use super::batch::BatchBuilder;
use super::candidates::{self, Candidate, ROUND_OF_PARTIAL_EDITS, ROUNDS};
use super::code::SearchedCode;
use super::rewriting::Rewriter;
use super::search::Search;
use super::trials::Tester;
use super::{partial, progress, suspects};
use crate::build::{DisposableBuilder, Package, Recipe};
use crate::course::rust::modules::{self, Module};
use crate::course::rust::sources::MAIN;
use crate::diagnose::reference::KnownMistake;
use crate::judge::note::SearchLimit;
use crate::judge::suspect::{Blame, Suspect};
use crate::support::parallel;
use anyhow::Result;
use std::ops::ControlFlow::{self, Break, Continue};

const ROUNDS_FOR_SECOND_EDITS: usize = 2;

pub struct Searcher<'a> {
    pub recipe: &'a Recipe,
    pub cases: &'a [RequiredCase<'a>],
    pub known: &'a [KnownMistake],
    pub builder: &'a DisposableBuilder<'a>,
    pub tester: &'a Tester<'a>,
}

pub enum Searched {
    /// There are none if no edit tells anything.
    Suspects(Vec<Suspect>),
    Limited(SearchLimit),
}

impl Searcher<'_> {
    pub fn search(&self) -> Result<Searched> {
        let searched = self.with_candidates(self.recipe, |candidates, batches| {
            self.suspects_among(candidates, batches)
        })?;
        let (Continue(searched) | Break(searched)) = searched;
        Ok(searched)
    }

    fn suspects_among(&self, candidates: &[Candidate], batches: &BatchBuilder) -> Result<Searched> {
        let code = batches.rewriter.code;
        let mut search = Search::new(batches, self.tester);
        let mut waiting = candidates.iter().filter(|edit| edit.can_mend_all);
        let mut passing = search.run(&ROUNDS, &mut waiting)?;
        if !passing.is_empty() {
            search.drop_needless_places(&mut passing)?;
            return Ok(Searched::Suspects(suspects::choose(code, passing)));
        }
        let mut run_by_some = candidates.iter().filter(|edit| !edit.can_mend_all);
        let built = search.build_round(ROUND_OF_PARTIAL_EDITS, &mut run_by_some)?;
        search.failed.extend(built);
        if let Some(repair) = self.partial_repair(&search)? {
            let mut suspects = suspects::choose(code, vec![repair.clone()]);
            // An edit at several like places may also change some that are right.
            suspects.truncate(1);
            for suspect in &mut suspects {
                suspect.blame = Blame::OneOfSeveral;
            }
            return Ok(Searched::Suspects(suspects));
        }
        Ok(match waiting.next() {
            Some(_) => Searched::Limited(SearchLimit::Cut {
                tried: search.tried,
            }),
            None => Searched::Suspects(Vec::new()),
        })
    }

    fn partial_repair<'s>(&self, search: &Search<'s>) -> Result<Option<&'s Candidate>> {
        let Self { tester, known, .. } = *self;
        let mut all = Vec::new();
        for measured in parallel::map(&search.failed, |batch| {
            progress::measure(batch, tester, known)
        }) {
            all.extend(measured?);
        }
        partial::find(all, known, |first| {
            self.has_second_edit(search.batches.rewriter, first)
        })
    }

    /// Whether another edit passes every call, once this one is made.
    fn has_second_edit(&self, rewriter: &Rewriter, first: &Candidate) -> Result<bool> {
        let Some(sources) = rewriter.edited(first.function, &first.edit) else {
            return Ok(false);
        };
        let mut recipe = self.recipe.clone();
        recipe.package.sources = sources;
        let searched = self.with_candidates(&recipe, |candidates, batches| {
            let mut waiting = candidates.iter().filter(|edit| edit.can_mend_all);
            Search::new(batches, self.tester).run(&ROUNDS[..ROUNDS_FOR_SECOND_EDITS], &mut waiting)
        })?;
        Ok(matches!(searched, Continue(passing) if !passing.is_empty()))
    }

    /// Runs the recipe's code as it is, and gives `search` its edits with the means to build them.
    /// It breaks off where there is nothing to search.
    fn with_candidates<T>(
        &self,
        recipe: &Recipe,
        search: impl for<'s> FnOnce(&'s [Candidate], &'s BatchBuilder<'s>) -> Result<T>,
    ) -> Result<ControlFlow<Searched, T>> {
        let Some(modules) = modules_of(&recipe.package) else {
            return Ok(Break(Searched::Limited(SearchLimit::TooLarge)));
        };
        let code = SearchedCode::of(&modules);
        let rewriter = Rewriter::new(&code, recipe);
        let baseline = match baseline::run(self.cases, &rewriter, self.builder, self.tester)? {
            BaselineResult::Failing(baseline) => baseline,
            BaselineResult::NothingFails => return Ok(Break(Searched::Suspects(Vec::new()))),
            BaselineResult::Limited(limit) => return Ok(Break(Searched::Limited(limit))),
        };
        let batches = BatchBuilder {
            rewriter: &rewriter,
            builder: self.builder,
            baseline: &baseline,
        };
        let candidates = candidates::likeliest_first(&code, &baseline, self.cases);
        search(&candidates, &batches).map(Continue)
    }
}

/// The files of the library and of the program, each once.
fn modules_of(package: &Package) -> Option<Vec<Module>> {
    let Package {
        sources, folder, ..
    } = package;
    let mut all = modules::parse_crate(sources, folder).ok()?;
    // A program that does not parse is no reason to leave the library unsearched.
    if sources.0.contains_key(MAIN) {
        for module in modules::parse_program(sources, folder).unwrap_or_default() {
            if all.iter().all(|known| known.file_name != module.file_name) {
                all.push(module);
            }
        }
    }
    Some(all)
}
