//! What every measurement starts from: the settings, the course, and its cases as plain tests.

use crate::course::{Course, CourseCopy, Exercise};
use crate::files;
use crate::plain_tests::{self, PrintedCase};
use crate::process;
use crate::settings::Settings;
use anyhow::Result;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use tempfile::TempDir;

/// The exercise that the rows about one exercise work on, and the function that they edit.
pub const EXERCISE: &str = "07";
pub const FUNCTION: &str = "grid_valid";

pub struct Testbed {
    pub settings: Settings,
    pub course: Course,
    /// A solved copy without hidden cases. The cases are printed there, which warms no cache that
    /// is timed.
    open_copy: CourseCopy,
    printed_cases: RefCell<BTreeMap<Exercise, Rc<[PrintedCase]>>>,
    first_handout: OnceCell<TempDir>,
}

impl Testbed {
    pub fn new(settings: Settings) -> Result<Self> {
        let course = Course::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
        let open_copy = CourseCopy::new(&course, &settings.grader)?;
        course.solve_all(open_copy.root())?;
        for path in files::walk(&open_copy.root().join("fixtures"))? {
            if path
                .extension()
                .is_some_and(|extension| extension == "toml")
            {
                let text = files::read_text(&path)?;
                files::write(&path, text.replace("hidden = true", "hidden = false"))?;
            }
        }
        Ok(Self {
            settings,
            course,
            open_copy,
            printed_cases: RefCell::default(),
            first_handout: OnceCell::new(),
        })
    }

    pub fn copy(&self) -> Result<CourseCopy> {
        CourseCopy::new(&self.course, &self.settings.grader)
    }

    /// A fresh handout of the whole course.
    pub fn handout(&self) -> Result<TempDir> {
        let first = match self.first_handout.get() {
            Some(first) => first,
            None => {
                let folder = tempfile::tempdir()?;
                let copy = self.copy()?;
                process::run(copy.grader().arg("handout").arg(folder.path()))?.exited(0)?;
                self.first_handout.get_or_init(|| folder)
            }
        };
        let folder = tempfile::tempdir()?;
        files::copy_folder(first.path(), folder.path())?;
        Ok(folder)
    }

    pub fn case_count(&self, exercise: &Exercise) -> Result<usize> {
        Ok(self.open_copy.report(exercise)?.cases.len())
    }

    /// The cases that call the student's own functions and need no files, hidden ones too.
    pub fn printed_cases(&self, exercise: &Exercise) -> Result<Rc<[PrintedCase]>> {
        let mut known = self.printed_cases.borrow_mut();
        if !known.contains_key(exercise) {
            let cases = plain_tests::print_cases(&self.open_copy, exercise)?;
            known.insert(exercise.clone(), cases.into());
        }
        Ok(known[exercise].clone())
    }
}
