//! A case's `generate` key, checked against the generator that it names.

use super::CaseReader;
use super::entry::{CaseEntry, GenerateEntry};
use super::values::{self, Slots, TypedKeys};
use crate::course::api::{Function, Param};
use crate::course::case::Generate;
use crate::course::literal::Literals;
use crate::course::problem::{Problem, Problems};
use crate::course::types::Type;
use crate::course::value::{Size, Value};
use crate::support::words::join;
use toml::Spanned;

const DEFAULT_COUNT: usize = 30;
const MAX_COUNT: usize = 1_000;

impl CaseReader<'_> {
    /// `fixed` holds the arguments that the case gives itself.
    pub(super) fn generate(
        &self,
        written: &Spanned<GenerateEntry>,
        typed: &TypedKeys,
        function: &Function,
        fixed: Slots,
        literals: Literals,
        problems: &mut Problems,
    ) -> Option<Generate> {
        let (entry, place) = (written.get_ref(), literals.place(written));
        if typed.returns.is_some() || !typed.after.entries.is_empty() {
            let message = "a generated case takes its expected values from the solution";
            problems.add(place.problem(message, "remove `returns` and `after`"));
        }
        let open = function.unfilled(&fixed);
        let only_seeds_vary = open.is_empty() && fixed.contains(&None);
        let mut generate = Generate {
            generator: None,
            with: Vec::new(),
            count: count(entry, literals, problems),
            seed: entry.seed,
            fixed,
        };
        match &entry.from {
            _ if !self.has_generators => {}
            None if only_seeds_vary => {}
            None => problems.add(place.problem(
                "this generated case has no generator",
                "name one with `from`; only a case that varies nothing but the seed can do without",
            )),
            Some(name) => {
                let place = literals.place(name);
                let generator = self.course.generators.find(name.get_ref(), &place);
                let generator = problems.keep(generator)?;
                let at_name = |problem: Problem| problem.at(place.clone());
                problems.keep(check_result(&generator, &open).map_err(at_name));
                generate.with = values::arguments(&generator, &typed.with, literals, problems)?;
                problems.keep(check_arguments(&generator, &generate.with).map_err(at_name));
                generate.generator = Some(generator);
            }
        }
        Some(generate)
    }
}

/// How many values a case's inputs take, as each gets a copy of its arguments and files.
pub(super) fn copied_values(generate: &Generate, entry: &CaseEntry) -> usize {
    let given = generate.fixed.iter().chain(&generate.with).flatten();
    let file_bytes: usize = entry.files.values().map(String::len).sum();
    (Size::around(given).parts + file_bytes).saturating_mul(generate.count.min(MAX_COUNT))
}

fn count(entry: &GenerateEntry, literals: Literals, problems: &mut Problems) -> usize {
    let Some(count) = &entry.count else {
        return DEFAULT_COUNT;
    };
    if !(1..=MAX_COUNT).contains(count.get_ref()) {
        let message = format!("`count` runs from 1 to {MAX_COUNT}");
        problems.add(literals.place(count).problem(message, ""));
    }
    *count.get_ref()
}

/// A generator gives a value for each `open` parameter: a tuple, unless there is exactly one.
fn check_result(generator: &Function, open: &[&Param]) -> Result<(), Problem> {
    let owned = |param: &&Param| param.ty.bare().clone();
    let wanted = match open {
        [only] => owned(only),
        several => Type::Tuple(several.iter().map(owned).collect()),
    };
    let Function { name, returns, .. } = generator;
    if wanted.accepts(returns) {
        return Ok(());
    }
    let names = join(open.iter().map(|param| &param.name), ", ");
    Err(Problem::new(
        format!("`{name}` returns `{returns}`, not `{wanted}`"),
        format!("it must give the arguments that `args` leaves out: ({names})"),
    ))
}

/// `with` fills every parameter of a generator but its seed.
fn check_arguments(generator: &Function, with: &[Option<Value>]) -> Result<(), Problem> {
    let mut unfilled = generator.unfilled(with).into_iter();
    match unfilled.find(|param| param.name != "seed") {
        None => Ok(()),
        Some(Param { name, .. }) => Err(Problem::new(
            format!("`{}` needs `{name}`", generator.name),
            format!("add `with = {{ {name} = … }}`"),
        )),
    }
}
