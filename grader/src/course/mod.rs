//! Stage 1: reads exercises, signatures and fixtures into checked, typed values that remember
//! their file and line.

pub mod api;
pub mod arguments;
pub mod case;
pub mod case_file;
pub mod document;
pub mod exercise;
pub mod grid_text;
pub mod literal;
pub mod mistake;
pub mod modules;
pub mod problem;
mod resolve;
pub mod rule;
#[cfg(test)]
mod schema;
pub mod settings;
pub mod sources;
pub mod spelling;
pub mod step;
pub mod stub;
pub mod support_crate;
pub mod types;
pub mod value;

use crate::support::files;
use anyhow::{Context, Result, ensure};
use api::{CrateText, Function};
use document::Table;
use literal::NamedGrids;
use problem::{Place, Problem, Problems};
use rule::RuleUse;
use settings::{CourseSettings, FORMAT};
use sources::{LIB, Sources};
use std::path::{Path, PathBuf};
use step::Step;
use support_crate::SupportCrate;

pub const COURSE_FILE: &str = "fixtures/course.toml";
pub const RULES_FOLDER: &str = "fixtures/rules";
pub const GENERATORS_FOLDER: &str = "solutions/generators";

const DEFAULT_SEED: u32 = 42;

#[derive(Debug)]
pub struct Course {
    pub root: PathBuf,
    pub settings: CourseSettings,
    pub grids: NamedGrids,
    pub steps: Vec<Step>,
    /// What is wrong with the course as a whole. It is reported with any exercise's own problems.
    problems: Problems,
    pub rules: SupportCrate,
    pub generators: SupportCrate,
}

impl Course {
    /// Opens the course that `start` lies in.
    pub fn find(start: &Path) -> Result<Self> {
        let start = std::path::absolute(start).context("cannot find the working folder")?;
        ensure!(start.is_dir(), "{} is not a folder", start.display());
        // Windows' canonical paths are a form that linkers do not all take.
        let start = if cfg!(unix) {
            start.canonicalize()?
        } else {
            start
        };
        let root = start
            .ancestors()
            .find(|folder| folder.join(COURSE_FILE).is_file());
        let root = root.with_context(|| {
            format!(
                "no course here: neither {} nor a folder above it has {COURSE_FILE}; \
                 go into the course's folder, or name it with --course DIR",
                start.display()
            )
        })?;
        Ok(Self::open(root)?)
    }

    fn open(root: &Path) -> Result<Self, Problems> {
        let mut problems = Problems::default();
        let file = document::open(root, &root.join(COURSE_FILE))?;
        let mut table = Table::parse(&file)?;
        let grids = literal::take_grids(&mut table, &NamedGrids::new(), &mut problems);
        let settings: CourseSettings = table.read(&mut problems).unwrap_or_default();
        if let Some(format) = settings
            .format
            .as_ref()
            .filter(|format| *format.get_ref() != FORMAT)
        {
            let message =
                format!("this course has format {format}, and this grader reads format {FORMAT}");
            return Err(Place::new(&file, format.span())
                .problem(message, "install a newer grader")
                .into());
        }
        Ok(Self {
            steps: find_steps(root, &mut problems)?,
            root: root.to_owned(),
            settings,
            grids,
            problems,
            rules: SupportCrate::new(root, RULES_FOLDER, "rules", "rule"),
            generators: SupportCrate::new(root, GENERATORS_FOLDER, "generators", "generator"),
        })
    }

    pub fn seed(&self) -> u32 {
        self.settings.seed.unwrap_or(DEFAULT_SEED)
    }

    /// Where builds and other results that can be made again are kept.
    pub fn cache(&self) -> PathBuf {
        self.root.join("target").join("grader")
    }

    pub fn has_solution(&self, step: &Step) -> bool {
        self.root.join(step.solution_folder()).join(LIB).is_file()
    }

    pub fn solution(&self, step: &Step) -> Result<Sources> {
        let folder = step.solution_folder();
        ensure!(
            self.has_solution(step),
            "this copy of the course has no solution for {step}: {folder}/{LIB} is not there"
        );
        Sources::read(&self.root.join(folder))
    }

    /// The exercise as a student first gets it.
    pub fn stub(&self, step: &Step) -> Result<Sources> {
        let stored = self.root.join(step.stored_stub_folder());
        if stored.is_dir() {
            return Sources::read(&stored);
        }
        let unit = self.unit(step)?;
        let given: Vec<&str> = unit
            .uses_steps
            .iter()
            .map(|step| &*step.name)
            .chain(["grader_kit"])
            .collect();
        Ok(stub::derive(
            &self.solution(step)?,
            &step.solution_folder(),
            &given,
        )?)
    }

    fn rule(&self, written: &str, place: Place, function: &Function) -> Result<RuleUse, Problem> {
        RuleUse::read(written, place, function, &self.rules)
    }

    fn crate_text<'a>(&self, name: &'a str, folder: String) -> Result<CrateText<'a>, Problem> {
        let sources = Sources::read(&self.root.join(&folder))?;
        Ok(CrateText {
            name,
            folder,
            sources,
        })
    }
}

fn find_steps(root: &Path, problems: &mut Problems) -> Result<Vec<Step>, Problem> {
    let mut steps: Vec<Step> = Vec::new();
    for path in files::list(&root.join("fixtures"))? {
        let name = files::name_of(&path);
        if path.is_dir() && name.starts_with(|c: char| c.is_ascii_digit()) {
            match Step::from_folder_name(&name) {
                Some(step) => steps.push(step),
                None => problems.add(Problem::new(
                    format!("fixtures/{name} is not named like an exercise"),
                    "use a number, `_`, and a crate's name in lower case, as in 07_validation",
                )),
            }
        } else if name.ends_with(".toml") && name != "course.toml" {
            let help = "move it into the folder of the exercise that its cases are for";
            problems.add(Problem::new(
                format!("fixtures/{name} belongs to no exercise"),
                help,
            ));
        }
    }
    steps.sort();
    for (seen, step) in steps.iter().enumerate() {
        let clashes = |earlier: &&Step| earlier.number == step.number || earlier.name == step.name;
        if let Some(twin) = steps[..seen].iter().find(clashes) {
            let (first, second) = (twin.fixture_folder(), step.fixture_folder());
            problems.add(Problem::new(
                format!("{first} and {second} share a number or a name"),
                "merge or rename them",
            ));
        }
    }
    Ok(steps)
}
