//! One exercise, read whole and checked.

use super::Course;
use super::api::{Api, CrateText, Function};
use super::case::Case;
use super::case_file::CaseReader;
use super::document::{self, Table};
use super::problem::{Place, Problem, Problems, TextFile};
use super::rule::RuleUse;
use super::settings::{ExerciseSettings, FunctionSettings, LimitSettings, Limits};
use super::step::Step;
use crate::support::{files, words};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

const MAX_CASE_FILES: usize = 2_000;

/// An exercise as a crate: what it is called, and what it may use.
#[derive(Clone, Debug)]
pub struct Unit {
    pub step: Step,
    pub uses_steps: Vec<Step>,
    pub uses_crates: Vec<String>,
}

/// Cases that earn their points together or not at all.
#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub hidden: bool,
    pub points: u32,
    pub limits: Limits,
    pub too_slow: Option<String>,
}

#[derive(Debug)]
pub struct Exercise {
    pub unit: Unit,
    /// Everything that it builds on, directly or not, in the course's order.
    pub prerequisites: Vec<Unit>,
    pub settings: ExerciseSettings,
    pub limits: Limits,
    pub api: Api,
    /// In the order of their functions, then simplest first.
    pub cases: Vec<Case>,
    pub groups: Vec<Group>,
    /// By function name.
    pub explain: BTreeMap<String, Vec<RuleUse>>,
    /// Whether this is a students' copy, with derived data in place of the solution's.
    pub is_handout: bool,
}

impl Exercise {
    pub fn step(&self) -> &Step {
        &self.unit.step
    }

    pub fn group_of(&self, case: &Case) -> usize {
        let fits = |group: &Group| group.name == case.group && group.hidden == case.hidden;
        self.groups
            .iter()
            .position(fits)
            .expect("every case's group is listed")
    }

    /// The functions that cases call, in order.
    pub fn functions(&self) -> Vec<Arc<Function>> {
        let mut called: Vec<_> = self
            .cases
            .iter()
            .map(|case| case.function.clone())
            .collect();
        called.dedup_by(|a, b| a.name == b.name);
        called
    }

    pub fn function_settings(&self, name: &str) -> Option<&FunctionSettings> {
        self.settings.functions.get(name)
    }
}

impl Course {
    /// Reads an exercise that is ready to be checked.
    pub fn exercise(&self, step: &Step) -> Result<Exercise, Problems> {
        let mut problems = self.problems.clone();
        let exercise = self.read_exercise(step, None, &mut problems);
        for case in exercise.iter().flat_map(|exercise| &exercise.cases) {
            if !case.expects_something() {
                let help = format!(
                    "add `returns`, `after` or `rules`; `grader bless {}` fills in the solution's answer",
                    step.id
                );
                problems.add(case.place.problem("this case expects nothing", help));
            }
        }
        problems.or(exercise)?.ok_or_else(Problems::default)
    }

    /// Reads several, and reports what is wrong with all of them.
    pub fn exercises(&self, steps: &[Step]) -> Result<Vec<Exercise>, Problems> {
        let mut problems = Problems::default();
        let read = crate::support::parallel::map(steps, |step| self.exercise(step));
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
        step: &Step,
        unsaved: Option<&Arc<TextFile>>,
    ) -> Result<Exercise, Problems> {
        let mut problems = self.problems.clone();
        let exercise = self.read_exercise(step, unsaved, &mut problems);
        problems.or(exercise)?.ok_or_else(Problems::default)
    }

    /// An exercise without its cases: enough to build its code, and quick to read.
    pub fn outline(&self, step: &Step) -> Result<Exercise, Problems> {
        let mut problems = self.problems.clone();
        let outline = self
            .read_outline(step, &mut problems)
            .map(|(outline, _)| outline);
        problems.or(outline)?.ok_or_else(Problems::default)
    }

    pub fn exercise_settings(&self, step: &Step) -> Result<ExerciseSettings, Problems> {
        let mut problems = self.problems.clone();
        let (_, settings, _) = self.read_settings(step, &mut problems);
        problems.or(settings)
    }

    pub fn unit(&self, step: &Step) -> Result<Unit, Problems> {
        let mut problems = Problems::default();
        let (unit, ..) = self.read_settings(step, &mut problems);
        problems.or(unit)
    }

    /// The files in an exercise's fixture folder that hold cases.
    pub fn case_files(&self, step: &Step, problems: &mut Problems) -> Vec<Arc<TextFile>> {
        let folder = self.root.join(step.fixture_folder());
        let mut found = Vec::new();
        for path in problems
            .keep(files::walk(&folder, MAX_CASE_FILES))
            .unwrap_or_default()
        {
            let name = files::relative(&path, &folder).to_lowercase();
            if name.ends_with(".toml.txt") {
                let message = format!("{} is not read", files::relative(&path, &self.root));
                problems.add(Problem::new(message, "rename it so that it ends in .toml"));
            } else if name.ends_with(".toml")
                && name != "exercise.toml"
                && !name.starts_with("derived/")
            {
                found.extend(problems.keep(document::open(&self.root, &path)));
            }
        }
        found
    }

    fn read_settings(
        &self,
        step: &Step,
        problems: &mut Problems,
    ) -> (Unit, ExerciseSettings, Arc<TextFile>) {
        let path = self.root.join(step.fixture_folder()).join("exercise.toml");
        let file = path
            .exists()
            .then(|| problems.keep(document::open(&self.root, &path)));
        let file = file.flatten().unwrap_or_else(|| {
            Arc::new(TextFile {
                path: String::new(),
                text: String::new(),
            })
        });
        let table = problems.keep(Table::parse(&file));
        let settings: ExerciseSettings = table
            .and_then(|table| table.read(problems))
            .unwrap_or_default();
        let earlier = || self.steps.iter().take_while(|earlier| *earlier != step);
        let mut unit = Unit {
            step: step.clone(),
            uses_steps: Vec::new(),
            uses_crates: Vec::new(),
        };
        for used in &settings.uses {
            let name = used.get_ref();
            if let Some(earlier) = earlier().find(|earlier| earlier.name == *name) {
                unit.uses_steps.push(earlier.clone());
            } else if self.settings.crates.contains_key(name) {
                unit.uses_crates.push(name.clone());
            } else {
                let known = earlier()
                    .map(|step| &step.name)
                    .chain(self.settings.crates.keys());
                let message = format!(
                    "`{name}` is neither an earlier exercise nor in course.toml's [crates]"
                );
                problems.add(
                    Place::new(&file, used.span()).problem(message, words::suggest(name, known)),
                );
            }
        }
        (unit, settings, file)
    }

    /// The outline, and the file of its settings.
    fn read_outline(
        &self,
        step: &Step,
        problems: &mut Problems,
    ) -> Option<(Exercise, Arc<TextFile>)> {
        let (unit, settings, settings_file) = self.read_settings(step, problems);
        let prerequisites = self.prerequisites(&unit, problems);
        let others = || {
            prerequisites
                .iter()
                .map(|unit| self.signatures(&unit.step))
                .collect()
        };
        let api = problems.keep(
            self.signatures(step)
                .and_then(|own| Api::read(&own, &others)),
        )?;
        let is_handout = self.root.join(step.derived_folder()).is_dir();

        let limits = Limits::DEFAULT
            .with(self.settings.limits)
            .with(settings.limits);
        let (cases, groups, explain) = Default::default();
        let outline = Exercise {
            unit,
            prerequisites,
            settings,
            limits,
            api,
            cases,
            groups,
            explain,
            is_handout,
        };
        Some((outline, settings_file))
    }

    fn read_exercise(
        &self,
        step: &Step,
        unsaved: Option<&Arc<TextFile>>,
        problems: &mut Problems,
    ) -> Option<Exercise> {
        let (outline, settings_file) = self.read_outline(step, problems)?;
        let (api, settings, is_handout) = (&outline.api, &outline.settings, outline.is_handout);
        let problems_before = problems.0.len();
        let mut case_files = self.case_files(step, problems);
        if let Some(unsaved) = unsaved {
            case_files.retain(|file| file.path != unsaved.path);
            case_files.push(unsaved.clone());
        }
        let reader = CaseReader {
            course: self,
            api,
            has_generators: !is_handout,
        };
        let mut cases: Vec<Case> = case_files
            .iter()
            .flat_map(|file| reader.read(file, problems))
            .collect();
        let all_cases_read = problems.0.len() == problems_before;
        refuse_repeated_names(&cases, problems);
        cases.sort_by_cached_key(|case| {
            let function = api
                .declared
                .iter()
                .position(|declared| declared.name == case.function.name);
            (
                function,
                case.generate.is_some(),
                case.examples.first().map(|example| example.size().0),
            )
        });

        let at = |span| Place::new(&settings_file, span);
        for name in settings
            .groups
            .keys()
            .filter(|_| all_cases_read && !is_handout)
        {
            if !cases.iter().any(|case| case.group == *name.get_ref()) {
                let help = words::suggest(name.get_ref(), cases.iter().map(|case| &case.group));
                problems.add(
                    at(name.span()).problem(format!("no case is in the group `{name}`"), help),
                );
            }
        }
        let mut explain = BTreeMap::new();
        for (name, function_settings) in &settings.functions {
            if let Some(function) =
                problems.keep(api.find(name.get_ref(), "function", &at(name.span())))
            {
                let rules = function_settings.explain.iter();
                let rules = rules.map(|rule| self.rule(rule.get_ref(), at(rule.span()), &function));
                explain.insert(
                    function.name.clone(),
                    rules.filter_map(|rule| problems.keep(rule)).collect(),
                );
            }
        }
        let groups = groups(&cases, settings, outline.limits);
        Some(Exercise {
            cases,
            groups,
            explain,
            ..outline
        })
    }

    fn prerequisites(&self, unit: &Unit, problems: &mut Problems) -> Vec<Unit> {
        let (mut wanted, mut found) = (unit.uses_steps.clone(), Vec::new());
        // An exercise uses only earlier ones, so one pass backwards meets them all.
        for step in self.steps.iter().rev() {
            if wanted.contains(step) {
                let (unit, ..) = self.read_settings(step, problems);
                wanted.extend(unit.uses_steps.clone());
                found.insert(0, unit);
            }
        }
        found
    }

    /// The code that an exercise's signatures are read from.
    fn signatures<'a>(&self, step: &'a Step) -> Result<CrateText<'a>, Problem> {
        let stub = step.stored_stub_folder();
        let folder = if self.root.join(&stub).is_dir() {
            stub
        } else {
            step.solution_folder()
        };
        self.crate_text(&step.name, folder)
    }
}

fn refuse_repeated_names(cases: &[Case], problems: &mut Problems) {
    let mut seen: HashMap<(&str, &str), &Place> = HashMap::new();
    for case in cases {
        if let Some(first) = seen.insert((&case.function.name, &case.name), &case.place) {
            let message = format!("`{}` has two cases with this name", case.function.name);
            problems.add(
                case.place
                    .problem(message, format!("rename this one, or the one at {first}")),
            );
        }
    }
}

fn groups(cases: &[Case], settings: &ExerciseSettings, limits: Limits) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for case in cases {
        if groups
            .iter()
            .any(|group| group.name == case.group && group.hidden == case.hidden)
        {
            continue;
        }
        let written = settings
            .groups
            .get(case.group.as_str())
            .cloned()
            .unwrap_or_default();
        let points = if case.hidden {
            written.hidden_points
        } else {
            written.points
        };
        groups.push(Group {
            name: case.group.clone(),
            hidden: case.hidden,
            points: points.unwrap_or(1).into(),
            limits: limits.with(LimitSettings {
                time_ms: written.time_ms,
                memory_mb: None,
            }),
            too_slow: written.too_slow,
        });
    }
    groups
}
