//! Reads an exercise's cases and known mistakes, and checks that cases and settings agree.

use super::callers::data_name;
use super::document;
use super::exercise::{Exercise, Outline};
use super::fixtures::case::{Case, Example};
use super::fixtures::case_file::CaseReader;
use super::fixtures::expectation::Review;
use super::fixtures::mistake::Mistake;
use super::fixtures::rule::RuleUse;
use super::fixtures::test_file::{self, ListedTests};
use super::id::ExerciseId;
use super::paths::{MISTAKES_FILE, SETTINGS_FILE};
use super::problem::{Problem, Problems, Span, TextFile};
use super::root::Course;
use super::rust::api::Api;
use super::rust::built_files::Roots;
use super::rust::function::FunctionKind;
use super::settings::{ExerciseSettings, ReviewKind};
use crate::support::{files, parallel, words};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

const MAX_CASE_FILES: usize = 2_000;

impl Course {
    /// Reads an exercise as its files show it. It may lack tests that only libtest can list, and
    /// `checking::listing` adds those.
    pub fn exercise(&self, id: &ExerciseId) -> Result<Exercise, Problems> {
        self.exercise_with(id, &ListedTests::new())
    }

    pub(crate) fn exercise_with(
        &self,
        id: &ExerciseId,
        listed: &ListedTests,
    ) -> Result<Exercise, Problems> {
        self.refuse_damage(id)?;
        let mut problems = self.problems.clone();
        let exercise = self.read_exercise(id, None, listed, &mut problems);
        for case in exercise.iter().flat_map(|exercise| &exercise.cases) {
            if !case.expects_something() {
                let keys = if case.function.is_program() {
                    "`stdout`, `stdout_matches` or `exit_code`"
                } else {
                    "`returns`, `after`, `panics` or `rules`"
                };
                let help = format!(
                    "add {keys}; `grader bless {}` fills in the solution's answer",
                    id.digits()
                );
                problems.add(case.place.problem("this case expects nothing", help));
            }
        }
        problems.or_some(exercise)
    }

    /// Reads several exercises, and reports what is wrong with all of them.
    pub fn exercises(&self, ids: &[ExerciseId]) -> Result<Vec<Exercise>, Problems> {
        let mut problems = Problems::default();
        let read = parallel::map(ids, |id| self.exercise(id));
        let exercises = read
            .into_iter()
            .filter_map(|exercise| problems.keep(exercise))
            .collect();
        problems.or(exercises)
    }

    /// Reads an exercise whose cases may still lack expectations. `unsaved` stands in for the
    /// case file at its path.
    pub fn draft(
        &self,
        id: &ExerciseId,
        unsaved: Option<&Arc<TextFile>>,
    ) -> Result<Exercise, Problems> {
        let mut problems = self.problems.clone();
        let exercise = self.read_exercise(id, unsaved, &ListedTests::new(), &mut problems);
        problems.or_some(exercise)
    }

    /// The files in an exercise's fixture folder that hold cases.
    pub fn case_files(&self, id: &ExerciseId, problems: &mut Problems) -> Vec<Arc<TextFile>> {
        let folder = self.root.join(id.fixture_folder());
        let paths = problems.keep(files::walk(&folder, MAX_CASE_FILES));
        let mut found = Vec::new();
        for path in paths.unwrap_or_default() {
            let name = files::relative(&path, &folder).to_lowercase();
            let is_other_data =
                name == SETTINGS_FILE || name.starts_with("derived/") || data_name(&name).is_some();
            if name.ends_with(".toml.txt") && !is_other_data {
                let message = format!("{} is not read", files::relative(&path, &self.root));
                problems.add(Problem::new(message, "rename it so that it ends in .toml"));
            } else if name.ends_with(".toml") && !is_other_data {
                found.extend(problems.keep(document::open(&self.root, &path)));
            }
        }
        found
    }

    pub fn mistakes(&self, exercise: &Exercise) -> Result<Vec<Mistake>, Problems> {
        self.mistakes_of(exercise.id(), &exercise.api)
    }

    fn mistakes_of(&self, id: &ExerciseId, api: &Api) -> Result<Vec<Mistake>, Problems> {
        let path = self.root.join(id.solution_folder()).join(MISTAKES_FILE);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let file = document::open(&self.root, &path)?;
        Mistake::read_all(&file, &self.solution(id)?, &id.solution_folder(), api)
    }

    /// Makes a reader for the cases of the exercise that has this `api`.
    pub(crate) fn case_reader<'a>(&'a self, id: &ExerciseId, api: &'a Api) -> CaseReader<'a> {
        let has_generators = self.reference(id).is_solution();
        CaseReader {
            api,
            grids: &self.grids,
            seed: self.seed(),
            rules: &self.rules,
            generators: has_generators.then_some(&self.generators),
        }
    }

    fn read_exercise(
        &self,
        id: &ExerciseId,
        unsaved: Option<&Arc<TextFile>>,
        listed: &ListedTests,
        problems: &mut Problems,
    ) -> Option<Exercise> {
        let outline = self.outline(id, listed, problems)?;
        let settings_file = self.exercise_file(id).file.clone();
        let problems_before = problems.count();
        let mut cases = self.read_cases(&outline, unsaved, problems);
        cases.extend(self.review_cases(&outline, &settings_file, problems));
        // A group may seem empty because its cases have errors, are not listed yet, or were left
        // out of a handout.
        let has_all_cases = problems.count() == problems_before
            && outline.unlisted_tests().is_empty()
            && self.reference(id).is_solution();
        refuse_repeated_names(&cases, problems);
        refuse_shared_names(&cases, &outline.settings, &settings_file, problems);
        put_in_order(&mut cases, &outline.api);
        if has_all_cases {
            refuse_empty_groups(&cases, &outline.settings, &settings_file, problems);
        }
        let explain = self.read_explain(&outline, &settings_file, problems);
        Some(Exercise::new(outline, cases, explain))
    }

    fn read_cases(
        &self,
        outline: &Outline,
        unsaved: Option<&Arc<TextFile>>,
        problems: &mut Problems,
    ) -> Vec<Case> {
        let id = &outline.unit.id;
        let mut case_files = self.case_files(id, problems);
        if let Some(unsaved) = unsaved {
            case_files.retain(|file| file.path != unsaved.path);
            case_files.push(unsaved.clone());
        }
        let reader = self.case_reader(id, &outline.api);
        let mut cases = reader.read_all(&case_files, problems);
        for case in &cases {
            if case.function.kind == FunctionKind::Test {
                problems.add(
                    case.place
                        .problem("a test is a case already", "remove this one"),
                );
            }
        }
        for file in &outline.test_files {
            let settings = outline.settings.tests.get(file.stem.as_str());
            cases.extend(file.cases(settings.copied().unwrap_or_default()));
        }
        cases
    }

    fn review_cases(
        &self,
        outline: &Outline,
        settings_file: &Arc<TextFile>,
        problems: &mut Problems,
    ) -> Vec<Case> {
        let mut cases = Vec::new();
        for kind in &outline.settings.review {
            let place = Span::new(settings_file, kind.span());
            let reviews = match kind.get_ref() {
                ReviewKind::Clippy => vec![Review::Clippy],
                ReviewKind::Rustfmt => vec![Review::Rustfmt],
                ReviewKind::OwnTests => {
                    let reviews = self.mistakes_to_catch(outline, &place);
                    problems.keep(reviews).unwrap_or_default()
                }
            };
            cases.extend(
                reviews
                    .into_iter()
                    .map(|review| review.into_case(place.clone())),
            );
        }
        cases
    }

    /// A handout has none, as it has no solution to run a student's tests on.
    fn mistakes_to_catch(&self, outline: &Outline, place: &Span) -> Result<Vec<Review>, Problems> {
        let id = &outline.unit.id;
        if !self.reference(id).is_solution() {
            return Ok(Vec::new());
        }
        let mistakes = self.mistakes_of(id, &outline.api)?;
        if mistakes.is_empty() || outline.roots == Roots::Program {
            let message = "there is nothing for a student's own tests to catch";
            let help = format!(
                "give the solution a src/lib.rs, and wrong versions of it in {}/{MISTAKES_FILE}",
                id.solution_folder()
            );
            return Err(place.problem(message, help).into());
        }
        let names = mistakes.into_iter().map(|mistake| mistake.name);
        Ok(names.map(Review::Catches).collect())
    }

    fn read_explain(
        &self,
        outline: &Outline,
        settings_file: &Arc<TextFile>,
        problems: &mut Problems,
    ) -> BTreeMap<String, Vec<RuleUse>> {
        let mut explain = BTreeMap::new();
        let unlisted = outline.unlisted_tests();
        let unlisted = Vec::from_iter(unlisted.iter().map(|file| test_file::name_of(file)));
        for (name, settings) in &outline.settings.functions {
            if unlisted.contains(name.get_ref()) {
                continue;
            }
            let place = Span::new(settings_file, name.span());
            let function = outline.api.find(name.get_ref(), "function", &place);
            if let Some(function) = problems.keep(function) {
                let rules = RuleUse::read_all(
                    &self.rules,
                    &settings.explain,
                    settings_file,
                    &function,
                    problems,
                );
                explain.insert(function.name.clone(), rules);
            }
        }
        explain
    }
}

/// Sorts by function, then literal cases before generated ones, then from the smallest input up.
/// Reviews come last.
fn put_in_order(cases: &mut [Case], api: &Api) {
    cases.sort_by_cached_key(|case| {
        let mut declared = api.declared.iter();
        let function = declared.position(|declared| declared.name == case.function.name);
        let size = case.examples.first().map(Example::size);
        (
            case.review().is_some(),
            function,
            case.generate.is_some(),
            size.map(|size| size.parts),
        )
    });
}

fn refuse_repeated_names(cases: &[Case], problems: &mut Problems) {
    let mut seen: HashMap<(&str, &str), &Span> = HashMap::new();
    for case in cases {
        if let Some(first) = seen.insert((&case.function.name, &case.name), &case.place) {
            let message = format!("`{}` has two cases with this name", case.function.name);
            let help = format!("rename this one, or the one at {first}");
            problems.add(case.place.problem(message, help));
        }
    }
}

/// Refuses a group of the staff's that has the name of a group of cases.
fn refuse_shared_names(
    cases: &[Case],
    settings: &ExerciseSettings,
    settings_file: &Arc<TextFile>,
    problems: &mut Problems,
) {
    for name in settings.staff_groups.keys() {
        if let Some(case) = cases.iter().find(|case| case.group == *name.get_ref()) {
            let message = format!("`{name}` is also a group of cases, at {}", case.place);
            let help = "give the staff's group another name";
            problems.add(Span::new(settings_file, name.span()).problem(message, help));
        }
    }
}

fn refuse_empty_groups(
    cases: &[Case],
    settings: &ExerciseSettings,
    settings_file: &Arc<TextFile>,
    problems: &mut Problems,
) {
    for name in settings.groups.keys() {
        if !cases.iter().any(|case| case.group == *name.get_ref()) {
            let message = format!("no case is in the group `{name}`");
            let help = words::suggest(name.get_ref(), cases.iter().map(|case| &case.group));
            problems.add(Span::new(settings_file, name.span()).problem(message, help));
        }
    }
}
