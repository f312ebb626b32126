//! Tries a draft in a course of its own, in the cache: the solution must pass and the stub fail.

use super::crates::{self, SettledCrates};
use super::draft::ExerciseDraft;
use super::notes::ImportNote;
use super::untested::{self, CASES_FILE, COMPILES_FILE};
use crate::authoring::derived_files;
use crate::build::Builder;
use crate::checking::{Filter, Work, attempt, listing};
use crate::course::Value;
use crate::course::fixtures::test_file;
use crate::course::paths::{SETTINGS_FILE, STUB_FILE, STUB_FOLDER, TESTS_FOLDER};
use crate::course::rust::edition::RustEdition;
use crate::course::rust::program;
use crate::course::values::to_toml::quoted;
use crate::course::{COURSE_FILE, Course, ExerciseId, LOCK_FILES, Limits};
use crate::judge::Attempt;
use crate::judge::verdict::{CaseStatus, CaseVerdict, ExerciseVerdict};
use crate::report::terminal::{self, Layout};
use crate::run::Runner;
use crate::support::tree::{self, Tree, in_folder};
use crate::support::{files, words};
use anyhow::{Result, bail, ensure};
use std::path::{Path, PathBuf};
use std::time::Duration;

const WORKSPACES: [&str; 2] = ["Cargo.toml", "solutions/Cargo.toml"];
/// A solution that takes longer for a test is optimised.
const SLOW: Duration = Duration::from_millis(300);
/// This is twice the margin that `verify` asks for, as times vary.
const TIME_MARGIN: u32 = 20;
const MAX_NAMED: usize = 10;

pub struct Rehearsal<'a> {
    course: &'a Course,
    folder: &'a Path,
    id: &'a ExerciseId,
    draft: &'a mut ExerciseDraft,
    /// What the real course is to get, but for `exercise.toml` and what follows from that.
    files: Tree,
    settings: FoundSettings,
    /// The builds go to the real course's cache, which nobody may trim meanwhile.
    builder: Builder<'a>,
}

/// An exercise that has passed its rehearsal.
pub struct ReadyExercise {
    /// All the files that the real course needs.
    pub files: Tree,
    pub case_count: usize,
}

/// What the rehearsal has found that `exercise.toml` must say.
#[derive(Default)]
struct FoundSettings {
    uses: Vec<String>,
    optimize: bool,
    time: Option<Duration>,
    memory_mb: Option<u32>,
    /// The groups that the stub passes.
    free_groups: Vec<String>,
    /// The files that have tests, or the program. Each gets all the hints.
    functions: Vec<String>,
}

impl<'a> Rehearsal<'a> {
    pub fn new(
        course: &'a Course,
        folder: &'a Path,
        id: &'a ExerciseId,
        draft: &'a mut ExerciseDraft,
        solutions: &[PathBuf],
    ) -> Result<Self> {
        let SettledCrates {
            uses,
            course_file,
            helpers,
        } = crates::settle(course, &draft.dependencies, solutions, &mut draft.notes)?;
        let mut solution = draft.solution.to_tree();
        let first_file = draft.roots.handed_out()[0];
        match draft.stub.clone() {
            Some(stub) if stub.0.keys().eq([first_file]) => {
                solution.insert(STUB_FILE.into(), stub.0[first_file].to_vec());
            }
            Some(stub) => solution.extend(in_folder(STUB_FOLDER, stub.0)),
            None => {}
        }
        let mut files = in_folder(&id.solution_folder(), solution);
        let tests = in_folder(TESTS_FOLDER, draft.tests.0.clone());
        files.extend(in_folder(&id.fixture_folder(), tests));
        files.insert(COURSE_FILE.into(), course_file.into());
        files.extend(helpers);

        files::remove_folder(folder)?;
        tree::write_unsynced(folder, &surroundings(course, &uses)?)?;
        tree::write_unsynced(folder, &files)?;
        Ok(Self {
            builder: Builder::new(course)?,
            course,
            folder,
            id,
            draft,
            files,
            settings: FoundSettings {
                uses,
                ..FoundSettings::default()
            },
        })
    }

    pub fn run(mut self) -> Result<ReadyExercise> {
        self.find_checks()?;
        let case_count = self.fit_limits()?;
        let verdict = self.judge_stub()?;
        ensure!(
            !verdict.passed() || self.draft.is_given_solved,
            "its stub passes every test, so students would have nothing to do; name starter \
             code that fails with --stub"
        );
        for group in verdict.groups.into_iter().filter(|group| group.passed) {
            self.settings.free_groups.push(group.name.clone());
            self.note(ImportNote::FreeGroup { name: group.name });
        }
        let derived =
            derived_files::outdated(&self.write_settings()?, std::slice::from_ref(self.id))?;
        let mut files = self.files;
        files.extend(derived);
        files.extend(in_folder(
            &self.id.exercise_folder(),
            self.draft.lesson.clone(),
        ));
        let files = tree::differing(&self.course.root, files);
        Ok(ReadyExercise { files, case_count })
    }

    /// Finds the tests, and gives a crate without any another check.
    fn find_checks(&mut self) -> Result<()> {
        let course = self.write_settings()?;
        let exercise = listing::read_with(&self.runner(&course)?, self.id)?;
        for file in course.read_outline(self.id)?.test_files {
            let name = test_file::name_of(&file.file);
            let cases = exercise
                .cases
                .iter()
                .filter(|case| case.function.name == name);
            let tests = Vec::from_iter(cases.map(|case| &case.name));
            let mut gated = file.gated;
            gated.retain(|test| !tests.contains(&test));
            if !gated.is_empty() {
                self.note(ImportNote::TestsLeftOut {
                    file: name.clone(),
                    why: "a `#[cfg]` or a feature turns them off",
                    names: gated,
                });
            }
            (self.settings.functions).extend((!tests.is_empty()).then_some(name));
        }
        if !self.settings.functions.is_empty() {
            return Ok(());
        }
        if self.draft.roots.has_program() {
            self.settings.functions.push(program::NAME.into());
            return self.check_by_running();
        }
        let Some(starter) = &self.draft.stub else {
            bail!(
                "it has no test that the grader can run; write `#[test]`s, or name starter code \
                 that does not compile with --stub\n{}",
                self.possible_causes()
            );
        };
        let name = format!("{TESTS_FOLDER}/{COMPILES_FILE}");
        self.add_fixture(
            &name,
            untested::test_of_compiling(&self.draft.solution, starter, &self.draft.code_for_tests)?,
        )?;
        self.settings.functions.push(name);
        self.note(ImportNote::OnlyCompiles);
        Ok(())
    }

    /// A program that does nothing would mend any stub that compiles, so there the output counts too.
    fn check_by_running(&mut self) -> Result<()> {
        let case = |draft: &ExerciseDraft, output: Option<&str>| {
            untested::case_of_running(&draft.program_data, output)
        };
        self.add_fixture(CASES_FILE, case(self.draft, None))?;
        let compares_output =
            !self.draft.ignores_output && self.judge_stub()?.compile_failure.is_none();
        self.note(ImportNote::OnlyRuns { compares_output });
        if !compares_output {
            return Ok(());
        }
        let output = self.with_attempt(Work::Solution, |attempt| {
            let answer = attempt.trials.first()?.outcomes.first()?.answer()?;
            Some(answer.returned.clone())
        })?;
        match &output {
            Some(Value::Text(output)) => {
                self.add_fixture(CASES_FILE, case(self.draft, Some(output)))
            }
            // The solution fails, which the rehearsal goes on to show.
            _ => Ok(()),
        }
    }

    /// Finds limits that the solution passes well within, and gives the number of tests.
    fn fit_limits(&mut self) -> Result<usize> {
        let usual = Limits::DEFAULT.with(self.course.settings.limits);
        self.settings.time = Some(Limits::GENEROUS.time.max(usual.time));
        let mut verdict = self.judge(Work::Solution)?;
        let has = |verdict: &ExerciseVerdict, status| {
            verdict.cases.iter().any(|case| case.status() == status)
        };
        if has(&verdict, CaseStatus::TimedOut) || slowest(&verdict) > SLOW {
            self.settings.optimize = true;
            verdict = self.judge(Work::Solution)?;
            self.note(ImportNote::Optimised);
        }
        if !verdict.passed() && !has(&verdict, CaseStatus::TimedOut) {
            // A lack of memory can show as any failure, as when a thread cannot start.
            let memory_mb = Limits::GENEROUS.memory_mb.max(usual.memory_mb);
            self.settings.memory_mb = Some(memory_mb);
            verdict = self.judge(Work::Solution)?;
            if verdict.passed() {
                self.note(ImportNote::MoreMemory { mib: memory_mb });
            }
        }
        if !verdict.passed() {
            bail!("{}", self.why_it_fails(&verdict));
        }
        let needed = slowest(&verdict) * TIME_MARGIN;
        let seconds = needed.as_secs() + 1;
        self.settings.time = (needed > usual.time).then(|| Duration::from_secs(seconds));
        if self.settings.time.is_some() {
            self.note(ImportNote::MoreTime { seconds });
        }
        Ok(verdict.cases.len())
    }

    fn judge_stub(&mut self) -> Result<ExerciseVerdict> {
        let stub = self.write_settings()?.stub(self.id)?;
        self.judge(Work::Variant(&stub))
    }

    fn judge(&mut self, work: Work) -> Result<ExerciseVerdict> {
        self.with_attempt(work, |attempt| attempt.verdict)
    }

    fn with_attempt<T>(&mut self, work: Work, look: impl FnOnce(Attempt) -> T) -> Result<T> {
        let course = self.write_settings()?;
        let runner = self.runner(&course)?;
        let exercise = listing::read_with(&runner, self.id)?;
        let recipe = work.recipe(&course, &exercise)?;
        Ok(look(attempt::make(
            &runner,
            &exercise,
            recipe,
            &Filter::default(),
        )?))
    }

    fn runner<'c>(&self, course: &'c Course) -> Result<Runner<'c>> {
        let mut runner = Runner::new(course)?;
        runner.builder.store.root = self.builder.store.root.clone();
        Ok(runner)
    }

    fn why_it_fails(&self, verdict: &ExerciseVerdict) -> String {
        let failing = Vec::from_iter(verdict.cases.iter().filter(|case| case.failure().is_some()));
        let why = match (&verdict.compile_failure, failing.first()) {
            (Some(failure), _) => {
                let first = failure.errors.first().map_or("", |error| &error.rendered);
                format!("its solution does not compile:\n\n{}", first.trim_end())
            }
            (None, first) => {
                let count = failing.len();
                let all = words::count(verdict.cases.len(), "test");
                let names =
                    words::join(failing.iter().take(MAX_NAMED).map(|case| &case.name), ", ");
                let more = if count > MAX_NAMED { ", …" } else { "" };
                let drawn = first.map(|case| drawn(case)).unwrap_or_default();
                format!("its solution fails {count} of {all}: {names}{more}\n\n{drawn}")
            }
        };
        format!("{why}\n\n{}", self.possible_causes())
    }

    /// The other notes tell of changes to the course, and a refused crate makes none.
    fn possible_causes(&self) -> String {
        let notes = self.draft.notes.iter();
        words::join(notes.filter(|note| note.may_explain_failure()), "\n")
    }

    fn note(&mut self, note: ImportNote) {
        self.draft.notes.push(note);
    }

    /// Writes the settings as they stand, and opens the course with them.
    fn write_settings(&mut self) -> Result<Course> {
        self.add_fixture(SETTINGS_FILE, self.settings.spell(self.draft))?;
        Ok(Course::open(self.folder)?)
    }

    /// `name` is a path from the exercise's fixture folder.
    fn add_fixture(&mut self, name: &str, text: String) -> Result<()> {
        let name = format!("{}/{name}", self.id.fixture_folder());
        files::write_unsynced(&self.folder.join(&name), &text)?;
        self.files.insert(name, text.into());
        Ok(())
    }
}

impl FoundSettings {
    fn spell(&self, draft: &ExerciseDraft) -> String {
        let mut text = format!("title = {}\n", quoted(&draft.title));
        if !self.uses.is_empty() {
            let uses = words::join(self.uses.iter().map(|name| quoted(name)), ", ");
            text += &format!("uses = [{uses}]\n");
        }
        if draft.edition != RustEdition::default() {
            text += &format!("edition = {}\n", quoted(draft.edition.year()));
        }
        if !draft.allow.is_empty() {
            let allow = toml::Value::try_from(&draft.allow).expect("a list of words is TOML");
            text += &format!("allow = {allow}\n");
        }
        if draft.needs_clean_clippy {
            text += "review = [\"clippy\"]\n";
        }
        if self.optimize {
            text += "optimize = true\n";
        }
        let time = (self.time).map(|time| format!("time_ms = {}\n", time.as_millis()));
        let memory = self.memory_mb.map(|size| format!("memory_mb = {size}\n"));
        if time.is_some() || memory.is_some() {
            text += &format!(
                "\n[limits]\n{}",
                words::join(time.iter().chain(&memory), "")
            );
        }
        for name in &self.free_groups {
            text += &format!("\n[groups.{}]\npoints = 0\n", quoted(name));
        }
        let hints = draft.hints.iter().map(|hint| toml::Value::from(&**hint));
        let hints = words::join(hints.map(|hint| format!("    {hint},\n")), "");
        for name in self.functions.iter().filter(|_| !hints.is_empty()) {
            text += &format!("\n[functions.{}]\nhints = [\n{hints}]\n", quoted(name));
        }
        text
    }
}

/// What the rehearsal needs of the real course: its manifests, and the exercises in use.
fn surroundings(course: &Course, uses: &[String]) -> Result<Tree> {
    let mut names = Vec::from_iter(
        [WORKSPACES, LOCK_FILES]
            .concat()
            .into_iter()
            .map(String::from),
    );
    let mut wanted = uses.to_vec();
    let mut files = Tree::new();
    // An exercise uses only earlier ones, so one pass backwards meets them all.
    for id in course.exercise_ids.iter().rev() {
        if wanted.contains(&id.name) {
            let unit = course.unit(id)?;
            wanted.extend(unit.uses_exercises.into_iter().map(|used| used.name));
            wanted.extend(unit.uses_crates);
            files.extend(in_folder(&id.solution_folder(), course.solution(id)?.0));
            let settings = format!("{}/{SETTINGS_FILE}", id.fixture_folder());
            files.insert(settings.clone(), Vec::new());
            names.push(settings);
        }
    }
    files.extend(course.helper_files(&wanted)?);
    for name in names {
        let path = course.root.join(&name);
        if path.exists() {
            files.insert(name, files::read(&path)?);
        }
    }
    Ok(files)
}

fn slowest(verdict: &ExerciseVerdict) -> Duration {
    let times = verdict.cases.iter().map(|case| case.cpu_time);
    times.max().unwrap_or_default()
}

fn drawn(case: &CaseVerdict) -> String {
    let layout = Layout {
        width: terminal::width().saturating_sub(4),
        blocks: false,
    };
    let drawn = terminal::plain(&terminal::failure::render(case, layout));
    drawn.trim_end().into()
}
