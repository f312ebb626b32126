//! Turns each `[[case]]` into a case.

use super::entry::{CaseEntry, CaseFile};
use super::generate::copied_values;
use super::values::{self, Slots, TypedKeys};
use crate::course::Course;
use crate::course::api::{Api, Function, Param};
use crate::course::budget::Budget;
use crate::course::case::{Case, Example, Files};
use crate::course::document::Table;
use crate::course::literal::{self, Literals};
use crate::course::problem::{Problem, Problems, TextFile};
use crate::course::value::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use toml::Spanned;

const DEFAULT_TOLERANCE: f64 = 1e-6;

/// What a file of cases is read against.
pub struct CaseReader<'a> {
    pub course: &'a Course,
    pub api: &'a Api,
    /// A handout carries generated examples, and no generators.
    pub has_generators: bool,
}

impl CaseReader<'_> {
    pub fn read(&self, file: &Arc<TextFile>, problems: &mut Problems) -> Vec<Case> {
        self.read_all(std::slice::from_ref(file), problems)
    }

    /// The files of one exercise, which share the limit on values.
    pub(crate) fn read_all(&self, files: &[Arc<TextFile>], problems: &mut Problems) -> Vec<Case> {
        let budget = Budget::default();
        let files = files.iter().take_while(|_| !budget.is_exceeded());
        files
            .flat_map(|file| self.read_file(file, &budget, problems))
            .collect()
    }

    fn read_file(
        &self,
        file: &Arc<TextFile>,
        budget: &Budget,
        problems: &mut Problems,
    ) -> Vec<Case> {
        let Some(mut table) = problems.keep(Table::parse(file)) else {
            return Vec::new();
        };
        let grids = literal::take_own_grids(&mut table, &self.course.grids, budget, problems);
        let entries = table.take_tables("case", problems);
        let rest = table.read::<CaseFile>(problems);
        let all_hidden = rest.is_some_and(|file| file.hidden);
        let literals = Literals::new(file, &grids).within(&self.course.grids, budget);
        let mut cases = Vec::new();
        let entries = entries.into_iter().take_while(|_| !budget.is_exceeded());
        for (number, entry) in entries.enumerate() {
            if let Some(mut case) = self.case(entry, number, literals, problems) {
                case.hidden |= all_hidden;
                cases.push(case);
            }
        }
        cases
    }

    /// `None` if anything in the case is wrong.
    fn case(
        &self,
        mut table: Table,
        number: usize,
        literals: Literals,
        problems: &mut Problems,
    ) -> Option<Case> {
        let (file, problems_before) = (table.file, problems.0.len());
        let typed = TypedKeys::take(&mut table, problems);
        let entry: CaseEntry = table.read(problems)?;
        let called_at = literals.place(&entry.call);
        let function = self.api.find(entry.call.get_ref(), "function", &called_at);
        let function = problems.keep(function)?;

        let given = values::arguments(&function, &typed.args, literals, problems);
        let expected = typed.expectations(&function, literals, problems);
        let mut given = given?;
        problems.keep(self.supply_seed(&entry, &function, &mut given, literals));
        let (mut examples, mut generate) = (Vec::new(), None);
        if let Some(wanted) = &entry.generate {
            generate = self.generate(wanted, &typed, &function, given, literals, problems);
            let copies = generate.as_ref().map_or(0, |it| copied_values(it, &entry));
            problems.keep(literals.spend(wanted, copies));
        } else if problems.0.len() == problems_before {
            let args = problems.keep(typed.complete(&function, given))?;
            examples.push(Example { args, ..expected? });
        }

        let place = literals.place(&entry.name);
        if entry.name.get_ref().trim().is_empty() {
            problems.add(place.problem("the name is empty", "say what the case shows"));
        }
        let course = self.course;
        let case = Case {
            place,
            name: entry.name.into_inner(),
            group: entry.group.unwrap_or_else(|| function.name.clone()),
            hidden: entry.hidden,
            hint: entry.hint,
            number,
            tolerance: tolerance(entry.tolerance, literals, problems),
            rules: course.read_rules(&entry.rules, file, &function, problems),
            files: files(entry.files, literals, problems),
            files_after: files(entry.files_after, literals, problems),
            function,
            examples,
            generate,
        };
        (problems.0.len() == problems_before).then_some(case)
    }

    /// Fills the slots of the function's `&mut Rng` parameters.
    fn supply_seed(
        &self,
        entry: &CaseEntry,
        function: &Function,
        slots: &mut Slots,
        literals: Literals,
    ) -> Result<(), Problem> {
        let seed = match &entry.seed {
            Some(seed) if !function.params.iter().any(Param::is_rng) => {
                let name = &function.name;
                let message = format!("`{name}` takes no generator, so a seed does nothing");
                return Err(literals.place(seed).problem(message, "remove `seed`"));
            }
            Some(seed) => *seed.get_ref(),
            // Each generated input gets a seed of its own.
            None if entry.generate.is_some() => return Ok(()),
            None => self.course.seed(),
        };
        for (slot, param) in slots.iter_mut().zip(&function.params) {
            if param.is_rng() {
                *slot = Some(Value::Int(seed.into()));
            }
        }
        Ok(())
    }
}

fn tolerance(written: Option<Spanned<f64>>, literals: Literals, problems: &mut Problems) -> f64 {
    let Some(written) = written else {
        return DEFAULT_TOLERANCE;
    };
    if !(0.0..f64::INFINITY).contains(written.get_ref()) {
        let place = literals.place(&written);
        problems.add(place.problem("a tolerance is a number from 0 up", "try 0.001"));
    }
    written.into_inner()
}

fn files(
    written: BTreeMap<Spanned<String>, String>,
    literals: Literals,
    problems: &mut Problems,
) -> Files {
    let is_odd = |part: &str| ["", ".", ".."].contains(&part) || part.contains(['\\', ':', '\0']);
    let mut files = Files::new();
    for (name, text) in written {
        if name.get_ref().split('/').any(is_odd) {
            let place = literals.place(&name);
            let help = "write a path inside the call's folder, such as \"data/in.txt\"";
            problems.add(place.problem("this is not a plain file name", help));
        }
        files.insert(name.into_inner(), text);
    }
    files
}
