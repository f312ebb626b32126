//! A small exercise for unit tests. It is read as any course is, but nothing is compiled or run:
//! the test says what the compiler found and how each call has ended.

use super::decide::decide;
use super::verdict::{CaseVerdict, ExerciseVerdict, Failure};
use crate::build::rustc::diagnostic::Location;
use crate::build::{Built, Flavor, Package, Program, ProgramBuild, Recipe};
use crate::course::rust::sources::LIB;
use crate::course::{Case, Course, Exercise, Sources, Value};
use crate::run::Trial;
use crate::run::outcome::{Answer, End, Outcome};
use crate::run::rules::RuleReply;
use crate::support::files;
use grader_kit::harness::message::{Panic, Site};

pub const FOLDER: &str = "exercises/01_sample";
pub const CODE: &str = "exercises/01_sample/src/lib.rs";
pub const SETTINGS: &str = "fixtures/01_sample/exercise.toml";
/// The message of a `todo!()`.
pub const TODO: &str = "not yet implemented";

pub struct SampleExercise {
    pub exercise: Exercise,
    pub stub: Option<Sources>,
    /// The student's code. It is the solution, and it compiles, until the test says otherwise.
    pub build: ProgramBuild,
}

impl SampleExercise {
    /// Each line of `cases` has the keys of one case, as an inline table does. The cases are named
    /// "1", "2" and so on.
    pub fn new(solution: &str, cases: &str) -> Self {
        Self::with_files(solution, cases, &[])
    }

    /// `more` has further files of the course, each a path and a text.
    pub fn with_files(solution: &str, cases: &str, more: &[(&str, &str)]) -> Self {
        let cases = case_file(cases);
        let usual = [
            ("fixtures/course.toml", "title = 'Sample'\nformat = 1\n"),
            ("exercises/01_sample/README.md", "# Sample\n"),
            ("solutions/01_sample/src/lib.rs", solution),
            ("fixtures/01_sample/cases.toml", &cases),
        ];
        let root = tempfile::tempdir().unwrap();
        for (path, text) in usual.iter().chain(more) {
            files::write_unsynced(&root.path().join(path), text).unwrap();
        }
        let course = Course::find(root.path()).unwrap();
        let id = &course.exercise_ids[0];
        let exercise = course.exercise(id).unwrap();
        let program = Program {
            companion: None,
            variables: Vec::new(),
            executable: Default::default(),
            std_folder: Default::default(),
            functions: exercise.api.callable(),
            misfits: Default::default(),
            warnings: Vec::new(),
            flavor: Flavor::Plain,
            reads_outside: false,
        };
        let recipe = Recipe {
            package: package(FOLDER, course.solution(id).unwrap()),
            prerequisites: Vec::new(),
            functions: exercise.api.callable(),
            optimize: false,
        };
        Self {
            stub: course.stub(id).ok(),
            exercise,
            build: ProgramBuild {
                recipe,
                built: Built::Compiled(program),
            },
        }
    }

    /// Makes this the student's `lib.rs`.
    pub fn write_code(&mut self, code: &str) {
        self.build.recipe.package.sources = library(code);
    }

    pub fn program(&mut self) -> &mut Program {
        match &mut self.build.built {
            Built::Compiled(program) => program,
            Built::Failed(_) => panic!("the code does not compile"),
        }
    }

    pub fn case(&self, name: &str) -> &Case {
        let mut cases = self.exercise.cases.iter();
        cases.find(|case| case.name == name).expect(name)
    }

    /// Makes a trial of the case with this name, whose calls have ended in these ways.
    pub fn trial(&self, name: &str, ends: impl IntoIterator<Item = End>) -> Trial<'_> {
        let outcome = |end| Outcome {
            end,
            ..Outcome::default()
        };
        Trial {
            case: self.case(name),
            outcomes: ends.into_iter().map(outcome).collect(),
        }
    }

    /// Judges trials to which no rule has objected.
    pub fn verdict(&self, trials: &[Trial]) -> ExerciseVerdict {
        let silence = |trial: &Trial| vec![RuleReply::Nothing; trial.outcomes.len()];
        self.verdict_after(trials, &Vec::from_iter(trials.iter().map(silence)))
    }

    pub fn verdict_after(&self, trials: &[Trial], replies: &[Vec<RuleReply>]) -> ExerciseVerdict {
        let parts = std::slice::from_ref(&self.build);
        decide(
            &|| self.stub.clone(),
            &self.exercise,
            parts,
            trials,
            replies,
        )
    }

    /// Judges one case, whose only call has ended in this way.
    pub fn judge(&self, name: &str, end: End) -> CaseVerdict {
        self.verdict(&[self.trial(name, [end])]).cases.remove(0)
    }

    #[track_caller]
    pub fn failure(&self, name: &str, end: End) -> Failure {
        let case = self.judge(name, end);
        case.failure().expect("the case does not fail").clone()
    }
}

fn case_file(lines: &str) -> String {
    let mut file = String::new();
    for (keys, name) in lines.trim().lines().zip(1..) {
        let table: toml::Table = format!("case = {{ name = '{name}', {keys} }}")
            .parse()
            .unwrap();
        file += "[[case]]\n";
        for (key, value) in table["case"].as_table().unwrap() {
            file += &format!("{key} = {value}\n");
        }
    }
    file
}

pub fn library(code: &str) -> Sources {
    Sources::from_texts([(LIB, code)])
}

pub fn package(folder: &str, sources: Sources) -> Package {
    Package {
        name: "sample".into(),
        folder: folder.into(),
        sources,
        uses: Vec::new(),
        edition: Default::default(),
        being_edited: false,
    }
}

/// Reads a value as `{:?}` prints it.
pub fn value(debug: &str) -> Value {
    crate::course::values::from_debug::read(debug).expect(debug)
}

pub fn answer(returned: &str) -> Answer {
    Answer {
        returned: value(returned),
        after: Default::default(),
        files: Default::default(),
    }
}

pub fn returns(debug: &str) -> End {
    End::Returned(answer(debug))
}

pub fn panic_at(file: &str, line: u32, message: &str) -> Panic {
    Panic {
        message: message.into(),
        site: Site {
            file: file.into(),
            line,
        },
        backtrace: String::new(),
    }
}

/// The call panics on this line of the student's `lib.rs`.
pub fn panics(line: u32, message: &str) -> End {
    End::Panicked(panic_at(CODE, line, message))
}

pub fn line_of(file: &str, line: u32) -> Option<Location> {
    let file = file.into();
    Some(Location { file, line })
}
