//! Appends a case to a fixture file, with the solution's answer as its expectation.

use super::case_edit::{self, Edit, Part};
use crate::course::api::{Api, CrateText, Function, Param};
use crate::course::arguments::{self, Argument};
use crate::course::case::Case;
use crate::course::case_file::CaseReader;
use crate::course::document::{self, Table};
use crate::course::exercise::Exercise;
use crate::course::problem::{Place, Problem, Problems, TextFile};
use crate::course::spelling::{self, quoted};
use crate::course::step::Step;
use crate::course::value::Value;
use crate::course::{Course, literal};
use crate::judge::rules::{Question, Reply};
use crate::marking::{Marker, Work};
use crate::run::outcome::Answer;
use crate::support::words::{self, join};
use anyhow::{Result, bail, ensure};
use std::collections::BTreeSet;
use std::io::Read;
use std::sync::Arc;

/// The case that is asked for.
#[derive(clap::Args)]
pub struct NewCase {
    /// The function to call
    function: String,
    /// VALUE is TOML, bare text, or - for standard input; a grid may also be @name or a file
    #[arg(value_name = "NAME=VALUE")]
    arguments: Vec<String>,
    /// What the case shows [default: made from its arguments]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The seed for a `&mut Rng` parameter [default: the course's]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// Shown to a student who fails the case
    #[arg(long, value_name = "TEXT")]
    hint: Option<String>,
    /// The group whose points it counts for [default: the function's name]
    #[arg(long, value_name = "NAME")]
    group: Option<String>,
    /// Keep the case from students
    #[arg(long)]
    hidden: bool,
    /// Expect any answer that obeys this rule, not the solution's own; may be repeated
    #[arg(long = "rule", value_name = "NAME")]
    rules: Vec<String>,
    /// A file in the exercise's fixture folder [default: added.toml, or added_hidden.toml]
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
}

pub struct Added {
    pub case: Case,
    pub answer: Vec<(Part, Value)>,
    pub blocks: bool,
    pub warnings: Vec<String>,
}

pub fn add(course: &Course, step: &Step, new: &NewCase, stdin: impl Read) -> Result<Added> {
    let api = solution_api(course, step)?;
    let function = new.function_in(&api, step)?;
    let path = new.path(step)?;
    // Arguments come before the lock, as someone may be slow to type them.
    let file = open(course, &path)?;
    let mut problems = Problems::default();
    let grids = literal::take_grids(&mut Table::parse(&file)?, &course.grids, &mut problems);
    let (grids, seed) = (problems.or(grids)?, new.seed.unwrap_or(course.seed()));
    let arguments = arguments::read(&function, &new.arguments, &grids, seed, stdin)?;

    let _lock = case_edit::lock(course)?;
    let old = open(course, &path)?;
    let (before, hides_itself) = new.opening(&old)?;
    let others = cases_of(course, step, &api, &function);
    let entry = Entry {
        name: (new.name.clone()).unwrap_or_else(|| free_name(&function, &arguments, &others)),
        new,
        function: &function,
        arguments: &arguments,
        hides_itself,
    };
    let draft = |expected: &[(Part, Value)], blocks| -> Result<(Edit, Exercise, Case)> {
        let text = before.clone() + &entry.spell(expected, blocks);
        let edit = Edit::new(course, &old, text)?;
        let exercise = course.draft(step, Some(&edit.file))?;
        let in_file = (exercise.cases.iter()).filter(|case| case.place.file.path == path);
        let case = in_file.max_by_key(|case| case.number).cloned();
        Ok((edit, exercise, case.expect("the case was just appended")))
    };
    let attempt = || -> Result<Added> {
        let (_, exercise, case) = draft(&[], false)?;
        let answer = Part::all_of(&function, solve(course, &exercise, &case)?);
        let blocks = exercise.settings.blocks;
        let (edit, _, case) = draft(if new.rules.is_empty() { &answer } else { &[] }, blocks)?;
        ensure!(
            case.expects_something(),
            "`{}` returns nothing and changes no argument; write its case by hand, with `files_after`",
            function.name
        );
        edit.save()?;
        Ok(Added {
            warnings: warnings(&case, &others),
            case,
            answer,
            blocks,
        })
    };
    // A line that was never saved is no place to send anyone to.
    let is_unsaved = |at: &mut Place| at.file.path == path && at.span.start >= old.text.len();
    attempt().map_err(|error| {
        let mut problems = Problems::from(error);
        for problem in &mut problems.0 {
            if problem.place.take_if(is_unsaved).is_some() {
                problem.message.insert_str(0, "the case is not added: ");
            }
        }
        problems.into()
    })
}

impl NewCase {
    fn function_in(&self, api: &Api, step: &Step) -> Result<Arc<Function>, Problem> {
        let name = &self.function;
        match api.declared.iter().find(|known| known.name == *name) {
            Some(declared) => declared.callable.clone(),
            None => Err(Problem::new(
                format!("{step} has no function named `{name}`"),
                words::suggest(name, api.declared.iter().map(|known| &known.name)),
            )),
        }
    }

    /// From the course's root.
    fn path(&self, step: &Step) -> Result<String> {
        let folder = step.fixture_folder() + "/";
        let default = if self.hidden { "added_hidden" } else { "added" };
        let given = self.file.as_deref().unwrap_or(default).replace('\\', "/");
        let name = given.trim_start_matches("./");
        let name = name.strip_prefix(&folder).unwrap_or(name);
        let name = name.strip_suffix(".toml").unwrap_or(name);
        let is_odd = |part: &str| {
            let reserved = ["", "exercise", "derived", "target", "fixtures"];
            reserved.contains(&&*part.to_lowercase()) || part.starts_with('.') || part.contains(':')
        };
        ensure!(
            !name.split('/').any(is_odd),
            "{given:?} cannot hold cases; give --file a name inside {folder}, such as edges.toml"
        );
        Ok(format!("{folder}{name}.toml"))
    }

    /// The text that the case follows, and whether the case needs a `hidden` key of its own.
    fn opening(&self, old: &Arc<TextFile>) -> Result<(String, bool)> {
        if old.text.is_empty() && self.hidden && self.file.is_none() {
            return Ok(("hidden = true\n\n".into(), false));
        }
        let document: toml_edit::DocumentMut = old.text.parse()?;
        let file_is_hidden = document.get("hidden").and_then(|item| item.as_bool()) == Some(true);
        ensure!(
            self.hidden || !file_is_hidden,
            "{} hides all its cases; add --hidden, or choose another --file",
            old.path
        );
        ensure!(
            !document.get("case").is_some_and(|cases| cases.is_array()),
            "{} lists its cases as `case = [...]`, which `[[case]]` cannot follow; choose another --file",
            old.path
        );
        let mut text = old.text.clone();
        while !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        Ok((text, self.hidden && !file_is_hidden))
    }
}

struct Entry<'a> {
    new: &'a NewCase,
    name: String,
    function: &'a Function,
    arguments: &'a [Argument],
    hides_itself: bool,
}

impl Entry<'_> {
    fn spell(&self, expected: &[(Part, Value)], blocks: bool) -> String {
        let Self { new, function, .. } = self;
        let mut text = String::from("[[case]]\n");
        let mut line = |key: &str, value: String| text += &format!("{key} = {value}\n");
        line("name", quoted(&self.name));
        line("call", quoted(&function.name));
        let args = function.inputs().map(|(position, param)| {
            let Argument { value, reference } = &self.arguments[position];
            let spelled = match reference {
                Some(reference) => quoted(reference),
                None => spelling::spell(value, &param.ty, blocks),
            };
            (spelling::key(&param.name), spelled)
        });
        let args: Vec<(String, String)> = args.collect();
        if args.iter().any(|(_, value)| value.contains('\n')) {
            for (key, value) in args {
                line(&format!("args.{key}"), value);
            }
        } else if !args.is_empty() {
            line("args", spelling::table(args));
        }
        if let Some(seed) = new.seed {
            line("seed", seed.to_string());
        }
        for (part, value) in expected {
            let spelled = part.spell(function, value, blocks);
            line(&part.dotted_key(function), spelled);
        }
        if !new.rules.is_empty() {
            let rules = new.rules.iter().map(|rule| quoted(rule));
            line("rules", format!("[{}]", join(rules, ", ")));
        }
        if let Some(group) = &new.group {
            line("group", quoted(group));
        }
        if self.hides_itself {
            line("hidden", "true".into());
        }
        if let Some(hint) = &new.hint {
            line("hint", quoted(hint));
        }
        text
    }
}

fn open(course: &Course, path: &str) -> Result<Arc<TextFile>, Problem> {
    match course.root.join(path) {
        file if file.exists() => document::open(&course.root, &file),
        _ => Ok(Arc::new(TextFile {
            path: path.into(),
            text: String::new(),
        })),
    }
}

/// Not from a draft, which refuses an exercise with a group that awaits its first case.
fn solution_api(course: &Course, step: &Step) -> Result<Api, Problem> {
    fn text<'a>(course: &Course, step: &'a Step) -> Result<CrateText<'a>, Problem> {
        Ok(CrateText {
            name: &step.name,
            folder: step.solution_folder(),
            sources: course.solution(step)?,
        })
    }
    let earlier = || {
        let earlier = course.steps.iter().take_while(|earlier| *earlier != step);
        let solved = earlier.filter(|step| course.has_solution(step));
        solved.map(|step| text(course, step)).collect()
    };
    Api::read(&text(course, step)?, &earlier)
}

/// Those that can be read; the draft reports the others.
fn cases_of(course: &Course, step: &Step, api: &Api, function: &Function) -> Vec<Case> {
    let reader = CaseReader {
        course,
        api,
        has_generators: true,
    };
    let ignored = &mut Problems::default();
    let files = course.case_files(step, ignored);
    let cases = files.iter().flat_map(|file| reader.read(file, ignored));
    cases
        .filter(|case| case.function.name == function.name)
        .collect()
}

/// The solution's answer, which must obey the case's rules.
fn solve(course: &Course, exercise: &Exercise, case: &Case) -> Result<Answer> {
    let marker = Marker::new(course, None)?;
    let recipe = Work::Solution.recipe(course, exercise)?;
    let solution = marker.builder.build_trusted(&recipe)?;
    let mut answers = marker.answers_of(&solution, exercise, case, &case.examples)?;
    let answer = answers.remove(0);
    let questions = case.rules.iter().map(|rule| Question {
        rule,
        function: &case.function,
        args: &case.examples[0].args,
        answer: &answer,
    });
    let replies = marker.ask(exercise, &questions.collect::<Vec<_>>())?;
    for (reply, rule) in replies.into_iter().zip(&case.rules) {
        let why = match reply {
            Reply::Nothing => continue,
            Reply::Found(finding) => finding.sentence,
            Reply::NoContent(value) => format!("it answers {value}"),
            Reply::Failed(how) => format!("the rule is at fault: {how}"),
        };
        let message = format!("the solution does not pass `{}`", rule.rule.name);
        bail!(Problems::from(case.place.problem(message, why)));
    }
    Ok(answer)
}

/// Such as "9×9", for a value that has rows.
fn shape(value: &Value) -> Option<String> {
    let rows = value.as_rows()?;
    Some(format!("{}×{}", rows.len(), rows.first()?.len()))
}

fn free_name(function: &Function, arguments: &[Argument], others: &[Case]) -> String {
    let part = |(param, argument): (&Param, &Argument)| {
        let name = if param.is_rng() { "seed" } else { &param.name };
        match (&argument.reference, shape(&argument.value)) {
            (Some(reference), _) => format!("{name} {}", &reference[1..]),
            (None, Some(shape)) => format!("{name} {shape}"),
            _ => format!("{name} {}", words::shorten(&argument.value.to_string(), 24)),
        }
    };
    let stem = match join(function.params.iter().zip(arguments).map(part), ", ") {
        stem if stem.is_empty() => "no arguments".into(),
        stem => stem,
    };
    let mut names = (1..).map(|number| match number {
        1 => stem.clone(),
        _ => format!("{stem} ({number})"),
    });
    let is_free = |name: &String| others.iter().all(|case| case.name != *name);
    names.find(is_free).expect("numbers do not run out")
}

fn warnings(case: &Case, others: &[Case]) -> Vec<String> {
    let (args, mut warnings) = (&case.examples[0].args, Vec::new());
    for (position, param) in case.function.inputs().filter(|(_, p)| p.ty.is_grid()) {
        let examples = others.iter().flat_map(|other| &other.examples);
        let shapes = examples.filter_map(|example| shape(&example.args[position]));
        let usual: BTreeSet<String> = shapes.collect();
        let odd = shape(&args[position]).filter(|own| !usual.is_empty() && !usual.contains(own));
        warnings.extend(odd.map(|own| {
            let (name, usual) = (&param.name, join(&usual, ", "));
            format!(
                "`{name}` is {own}, unlike in any other case ({usual}); was it read as you meant?"
            )
        }));
    }
    let same_call = |other: &&Case| {
        other.files.is_empty() && other.examples.iter().any(|example| example.args == *args)
    };
    let twin = others.iter().find(same_call);
    warnings.extend(twin.map(|twin| format!("the case at {} makes the same call", twin.place)));
    warnings
}
