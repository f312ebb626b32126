//! Reads a file of cases, checking each against the function that it calls.

use super::Course;
use super::api::{Api, Function, Param};
use super::case::{Case, Example, Files, Generate};
use super::document::{Node, ReadByType, Table};
use super::literal::{self, Literals, NamedGrids};
use super::problem::{Place, Problem, Problems, TextFile};
use super::rule::RuleUse;
use super::types::Type;
use super::value::Value;
use crate::support::words::{self, join};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;
use toml::Spanned;

const DEFAULT_TOLERANCE: f64 = 1e-6;
const DEFAULT_COUNT: usize = 30;
const MAX_COUNT: usize = 1_000;

/// Cases for one exercise.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct CaseFile {
    /// Keeps every case in this file from students.
    pub hidden: bool,
    /// Named grids, which this file can use as "@name".
    pub grids: BTreeMap<String, ReadByType>,
    pub case: Vec<CaseEntry>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CaseEntry {
    /// What the case shows.
    #[cfg_attr(test, schemars(with = "String"))]
    pub name: Spanned<String>,
    /// The function.
    #[cfg_attr(test, schemars(with = "String"))]
    pub call: Spanned<String>,
    /// The arguments, by parameter name. A `&mut Rng` is left out.
    pub args: Option<BTreeMap<String, ReadByType>>,
    /// The seed for a `&mut Rng` parameter.
    #[cfg_attr(test, schemars(with = "Option<u32>"))]
    pub seed: Option<Spanned<u32>>,
    /// The expected result.
    pub returns: Option<ReadByType>,
    /// The expected state of `&mut` arguments, by parameter name.
    pub after: Option<BTreeMap<String, ReadByType>>,
    /// Rules from fixtures/rules that the answer must obey.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub rules: Vec<Spanned<String>>,
    /// Files in the call's working folder: text by file name.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub files: BTreeMap<Spanned<String>, String>,
    /// Files that must be there afterwards: text by file name.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub files_after: BTreeMap<Spanned<String>, String>,
    /// How far off a float may be, absolutely or as a share.
    #[cfg_attr(test, schemars(with = "Option<f64>"))]
    pub tolerance: Option<Spanned<f64>>,
    /// Asks for generated inputs.
    #[cfg_attr(test, schemars(with = "Option<GenerateEntry>"))]
    pub generate: Option<Spanned<GenerateEntry>>,
    /// The group whose points the case counts for; the function's name if left out.
    pub group: Option<String>,
    /// Keeps the case from students.
    #[serde(default)]
    pub hidden: bool,
    /// Shown when the case gets a wrong answer or panics.
    pub hint: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GenerateEntry {
    /// A function in solutions/generators.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub from: Option<Spanned<String>>,
    /// How many inputs; 30 if left out.
    #[cfg_attr(test, schemars(with = "Option<usize>"))]
    pub count: Option<Spanned<usize>>,
    /// Picks other inputs for this case.
    #[serde(default)]
    pub seed: u64,
    /// The generator's own arguments, by parameter name.
    pub with: Option<BTreeMap<String, ReadByType>>,
}

/// What a file of cases is read against.
pub struct CaseReader<'a> {
    pub course: &'a Course,
    pub api: &'a Api,
    /// A handout carries generated examples, and no generators.
    pub has_generators: bool,
}

impl CaseReader<'_> {
    pub fn read(&self, file: &Arc<TextFile>, problems: &mut Problems) -> Vec<Case> {
        let Some(mut table) = problems.keep(Table::parse(file)) else {
            return Vec::new();
        };
        let grids = literal::take_grids(&mut table, &self.course.grids, problems);
        let entries = table.take_tables("case", problems);
        let hidden = table
            .read::<CaseFile>(problems)
            .is_some_and(|file| file.hidden);
        let read = |(number, entry)| {
            let case = self.case(entry, number, &grids, problems)?;
            Some(Case {
                hidden: hidden || case.hidden,
                ..case
            })
        };
        entries.into_iter().enumerate().filter_map(read).collect()
    }

    /// `None` if anything in the case is wrong.
    fn case(
        &self,
        mut table: Table,
        number: usize,
        grids: &NamedGrids,
        problems: &mut Problems,
    ) -> Option<Case> {
        let (file, problems_before) = (table.file, problems.0.len());
        let at = |span| Place::new(file, span);
        let literals = Literals::new(file, grids);
        let (args, after) = (
            table.take_table("args", problems),
            table.take_table("after", problems),
        );
        let returns = table.take("returns");
        let with = table
            .entries
            .get("generate")
            .and_then(|node| node.get_ref().get("with"));
        let with = with
            .and_then(|node| node.get_ref().as_table())
            .cloned()
            .unwrap_or_default();
        let entry: CaseEntry = table.read(problems)?;
        let function = self
            .api
            .find(entry.call.get_ref(), "function", &at(entry.call.span()));
        let function = problems.keep(function)?;

        let given = arguments(&function, &args, literals, problems);
        let expected = expectations(&function, returns.as_ref(), &after, literals, problems);
        let mut fixed = given?;
        match (function.params.iter().position(Param::is_rng), &entry.seed) {
            (None, Some(seed)) => problems.add(at(seed.span()).problem(
                format!(
                    "`{}` takes no generator, so a seed does nothing",
                    function.name
                ),
                "remove `seed`",
            )),
            (Some(_), None) if entry.generate.is_some() => {}
            (_, seed) => {
                let seed = seed
                    .as_ref()
                    .map_or(self.course.seed(), |seed| *seed.get_ref());
                let generators = fixed
                    .iter_mut()
                    .zip(&function.params)
                    .filter(|(_, p)| p.is_rng());
                generators.for_each(|(value, _)| *value = Some(Value::Int(seed.into())));
            }
        }
        let (mut examples, mut generate) = (Vec::new(), None);
        if let Some(wanted) = &entry.generate {
            let with = Table {
                file,
                span: wanted.span(),
                entries: with,
            };
            if returns.is_some() || !after.entries.is_empty() {
                let message = "a generated case takes its expected values from the solution";
                problems.add(at(wanted.span()).problem(message, "remove `returns` and `after`"));
            }
            generate = self.generate(
                wanted.get_ref(),
                &with,
                &function,
                fixed,
                literals,
                problems,
            );
        } else if problems.0.len() == problems_before {
            let args = problems.keep(complete(&function, fixed, &args))?;
            examples.push(Example { args, ..expected? });
        }
        let tolerance = entry.tolerance.as_ref();
        if let Some(bad) = tolerance.filter(|t| !(0.0..f64::INFINITY).contains(t.get_ref())) {
            problems.add(at(bad.span()).problem("a tolerance is a number from 0 up", "try 0.001"));
        }
        if entry.name.get_ref().trim().is_empty() {
            problems
                .add(at(entry.name.span()).problem("the name is empty", "say what the case shows"));
        }
        let rule = |written: &Spanned<String>| {
            self.course
                .rule(written.get_ref(), at(written.span()), &function)
        };
        let case = Case {
            place: at(entry.name.span()),
            name: entry.name.into_inner(),
            group: entry.group.unwrap_or_else(|| function.name.clone()),
            hidden: entry.hidden,
            hint: entry.hint,
            number,
            tolerance: tolerance.map_or(DEFAULT_TOLERANCE, |tolerance| *tolerance.get_ref()),
            rules: entry
                .rules
                .iter()
                .filter_map(|name| problems.keep(rule(name)))
                .collect::<Vec<RuleUse>>(),
            files: files(file, entry.files, problems),
            files_after: files(file, entry.files_after, problems),
            function,
            examples,
            generate,
        };
        (problems.0.len() == problems_before).then_some(case)
    }

    fn generate(
        &self,
        entry: &GenerateEntry,
        with: &Table,
        function: &Function,
        fixed: Vec<Option<Value>>,
        literals: Literals,
        problems: &mut Problems,
    ) -> Option<Generate> {
        let count = entry.count.as_ref();
        if let Some(bad) = count.filter(|count| !(1..=MAX_COUNT).contains(count.get_ref())) {
            problems.add(
                with.place(bad.span())
                    .problem(format!("`count` runs from 1 to {MAX_COUNT}"), ""),
            );
        }
        let open = function
            .inputs()
            .filter(|(position, _)| fixed[*position].is_none());
        let open: Vec<&Param> = open.map(|(_, param)| param).collect();
        let wanted = match &open[..] {
            [only] => only.ty.bare().clone(),
            several => Type::Tuple(
                several
                    .iter()
                    .map(|param| param.ty.bare().clone())
                    .collect(),
            ),
        };
        let names = join(open.iter().map(|param| &param.name), ", ");
        let mut generate = Generate {
            generator: None,
            with: Vec::new(),
            count: count.map_or(DEFAULT_COUNT, |count| *count.get_ref()),
            seed: entry.seed,
            fixed,
        };
        match &entry.from {
            _ if !self.has_generators => {}
            None if open.is_empty() && generate.fixed.contains(&None) => {}
            None => problems.add(with.place(with.span.clone()).problem(
                "this generated case has no generator",
                "name one with `from`; only a case that varies nothing but the seed can do without",
            )),
            Some(name) => {
                let place = with.place(name.span());
                let generator =
                    problems.keep(self.course.generators.find(name.get_ref(), &place))?;
                if !wanted.accepts(&generator.returns) {
                    let message =
                        format!("`{name}` returns `{}`, not `{wanted}`", generator.returns);
                    let help =
                        format!("it must give the arguments that `args` leaves out: ({names})");
                    problems.add(place.problem(message, help));
                }
                generate.with = arguments(&generator, with, literals, problems)?;
                let is_seed = |param: &Param| param.is_rng() || param.name == "seed";
                let mut filled = generator.params.iter().zip(&generate.with);
                if let Some((param, _)) =
                    filled.find(|(param, value)| value.is_none() && !is_seed(param))
                {
                    let help = format!("add `with = {{ {} = … }}`", param.name);
                    problems.add(place.problem(format!("`{name}` needs `{}`", param.name), help));
                }
                generate.generator = Some(generator);
            }
        }
        Some(generate)
    }
}

/// A value for each parameter that `table` names.
pub fn arguments(
    function: &Function,
    table: &Table,
    literals: Literals,
    problems: &mut Problems,
) -> Option<Vec<Option<Value>>> {
    let (mut values, mut all_read) = (vec![None; function.params.len()], true);
    for (name, node) in &table.entries {
        let place = table.place(name.span());
        let value = match function.param(name.get_ref()) {
            Some(position) if function.params[position].is_rng() => {
                let help = "leave it out; `seed = 7` beside `args` chooses its seed";
                Err(place
                    .problem("the grader supplies the generator", help)
                    .into())
            }
            Some(position) => literals
                .read(node, &function.params[position].ty)
                .map(|value| values[position] = Some(value)),
            None => {
                let help = words::suggest(name.get_ref(), function.inputs().map(|(_, p)| &p.name));
                Err(place
                    .problem(
                        format!("`{}` has no parameter `{name}`", function.name),
                        help,
                    )
                    .into())
            }
        };
        all_read &= problems.keep(value).is_some();
    }
    all_read.then_some(values)
}

/// All arguments, or the names of those that `table` lacks.
pub fn complete(
    function: &Function,
    values: Vec<Option<Value>>,
    table: &Table,
) -> Result<Vec<Value>, Problem> {
    let missing = function
        .params
        .iter()
        .zip(&values)
        .filter(|(_, value)| value.is_none());
    let missing = join(missing.map(|(param, _)| format!("`{}`", param.name)), ", ");
    values.into_iter().collect::<Option<_>>().ok_or_else(|| {
        let message = format!("the call of `{}` lacks {missing}", function.name);
        table
            .place(table.span.clone())
            .problem(message, &function.signature)
    })
}

/// An example without its arguments.
pub fn expectations(
    function: &Function,
    returns: Option<&Node>,
    after: &Table,
    literals: Literals,
    problems: &mut Problems,
) -> Option<Example> {
    let returns = returns.map(|node| match function.returns.is_unit() {
        true => Err(Problems::from(after.place(node.span()).problem(
            format!("`{}` returns nothing", function.name),
            "expect what it changes: `after = { name = … }`",
        ))),
        false => literals.read(node, &function.returns),
    });
    let returns = problems.keep(returns.transpose());
    for name in after.entries.keys() {
        let param = function
            .param(name.get_ref())
            .map(|position| &function.params[position]);
        if param.is_some_and(|param| !param.is_changeable() && !param.is_rng()) {
            let message = format!("`{name}` is not `&mut`, so the call cannot change it");
            problems.add(
                after
                    .place(name.span())
                    .problem(message, "remove it from `after`"),
            );
        }
    }
    let after = arguments(function, after, literals, problems)?
        .into_iter()
        .enumerate();
    Some(Example {
        args: Vec::new(),
        returns: returns?,
        after: after
            .filter_map(|(position, value)| Some((position, value?)))
            .collect(),
    })
}

fn files(
    file: &Arc<TextFile>,
    written: BTreeMap<Spanned<String>, String>,
    problems: &mut Problems,
) -> Files {
    for name in written.keys() {
        let odd = |part: &str| ["", ".", ".."].contains(&part) || part.contains(['\\', ':', '\0']);
        if name.get_ref().split('/').any(odd) {
            let help = "write a path inside the call's folder, such as \"data/in.txt\"";
            problems
                .add(Place::new(file, name.span()).problem("this is not a plain file name", help));
        }
    }
    written
        .into_iter()
        .map(|(name, text)| (name.into_inner(), text))
        .collect()
}
