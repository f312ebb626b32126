//! Gives generated cases their examples: inputs from a generator, answers from the solution.

use super::generated_file::{self, FILE_NAME};
use super::trials::call_of;
use super::{Marker, Work};
use crate::build::Program;
use crate::course::case::{Case, Example, Generate};
use crate::course::exercise::Exercise;
use crate::course::problem::Problem;
use crate::course::settings::Limits;
use crate::course::value::Value;
use crate::run::outcome::{Answer, End};
use crate::run::{self, Call, Signals};
use crate::support::{cached, digest::Digest, files, words};
use anyhow::Result;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

impl Marker<'_> {
    pub(super) fn fill_generated(&self, exercise: &mut Exercise) -> Result<()> {
        if exercise.cases.iter().all(|case| case.generate.is_none()) {
            return Ok(());
        }
        let store = &self.builder.store;
        let path = match exercise.is_handout {
            true => self
                .course
                .root
                .join(exercise.step().derived_folder())
                .join(FILE_NAME),
            false => store.derived_path(self.generated_key(exercise)?, FILE_NAME),
        };
        let stored = match exercise.is_handout {
            true => Some(files::read(&path)?),
            false => cached::read(&path),
        };
        let Some(bytes) = stored else {
            for (number, examples) in self.generate(exercise)? {
                exercise.cases[number].examples = examples;
            }
            return store.keep_derived(&path, &generated_file::write(&exercise.cases));
        };
        let name = files::relative(&path, &self.course.root);
        Ok(generated_file::read(&name, &bytes, &mut exercise.cases)?)
    }

    fn generated_key(&self, exercise: &Exercise) -> Result<Digest> {
        let solution = Work::Solution.recipe(self.course, exercise)?;
        let generators = self.course.generators.sources()?;
        let wishes = exercise.cases.iter().filter_map(|case| {
            let Generate {
                generator,
                with,
                fixed,
                count,
                seed,
            } = case.generate.as_ref()?;
            let generator = generator.as_ref().map(|generator| &generator.name);
            Some((
                &case.name,
                &case.function.name,
                case.rules.is_empty(),
                &case.files,
                generator,
                with,
                fixed,
                count,
                seed,
            ))
        });
        let code = (
            solution.package,
            solution.prerequisites,
            generators,
            self.tools_key(),
        );
        Ok(Digest::of((
            code,
            wishes.collect::<Vec<_>>(),
            self.generator_seed,
        )))
    }

    /// The generated cases that come out differently when they are generated again.
    pub fn unrepeatable_cases<'e>(&self, exercise: &'e Exercise) -> Result<Vec<&'e Case>> {
        let again = self.generate(exercise)?.into_iter();
        let changed =
            again.filter(|(number, examples)| exercise.cases[*number].examples != *examples);
        Ok(changed.map(|(number, _)| &exercise.cases[number]).collect())
    }

    /// The examples of each generated case, by its position.
    fn generate(&self, exercise: &Exercise) -> Result<Vec<(usize, Vec<Example>)>> {
        let solution = self
            .builder
            .build_trusted(&Work::Solution.recipe(self.course, exercise)?)?;
        let mut made = Vec::new();
        for (number, case) in exercise.cases.iter().enumerate() {
            let Some(generate) = &case.generate else {
                continue;
            };
            let mut examples = self.inputs(exercise, case, generate)?;
            examples.sort_by_cached_key(|example| (example.size(), example.args.clone()));
            examples.dedup();
            if case.rules.is_empty() {
                let answers = self.answers_of(&solution, exercise, case, &examples)?;
                for (example, answer) in examples.iter_mut().zip(answers) {
                    example.returns = (!case.function.returns.is_unit()).then_some(answer.returned);
                    example.after = answer.after;
                }
            }
            made.push((number, examples));
        }
        Ok(made)
    }

    /// What the solution answers to these examples of `case`.
    pub fn answers_of(
        &self,
        solution: &Program,
        exercise: &Exercise,
        case: &Case,
        examples: &[Example],
    ) -> Result<Vec<Answer>> {
        let calls: Vec<Call> = examples
            .iter()
            .map(|example| call_of(exercise, case, example))
            .collect();
        self.trusted_answers(solution, &calls, case, "the solution")
    }

    fn inputs(
        &self,
        exercise: &Exercise,
        case: &Case,
        generate: &Generate,
    ) -> Result<Vec<Example>> {
        let origin = format!(
            "{} {} {} {}",
            self.generator_seed, generate.seed, case.function.name, case.name
        );
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(Digest::of_bytes(origin).as_u64());
        let mut made = vec![Value::Tuple(Vec::new()); generate.count];
        if let Some(generator) = &generate.generator {
            let mut fill = |value: &Option<Value>| {
                value
                    .clone()
                    .unwrap_or_else(|| Value::Int(seeds.next_u32().into()))
            };
            let args: Vec<Vec<Value>> = made
                .iter()
                .map(|_| generate.with.iter().map(&mut fill).collect())
                .collect();
            let calls: Vec<Call> = args
                .iter()
                .map(|args| Call::new(generator, args, Limits::GENEROUS))
                .collect();
            let program =
                self.support_program(&self.course.generators, [&*generator.name], exercise)?;
            let answers = self.trusted_answers(&program, &calls, case, "the generator")?;
            made = answers.into_iter().map(|answer| answer.returned).collect();
        }
        let open = case
            .function
            .inputs()
            .filter(|(position, _)| generate.fixed[*position].is_none())
            .count();
        let example = |made: Value| {
            let mut made = match made {
                Value::Tuple(several) if open != 1 => several.into_iter(),
                one => vec![one].into_iter(),
            };
            let params = case.function.params.iter().zip(&generate.fixed);
            let args = params.filter_map(|(param, fixed)| match fixed {
                // A short seed is easy to type into `grader try`.
                None if param.is_rng() => Some(Value::Int((seeds.next_u32() % 100_000).into())),
                None => made.next(),
                fixed => fixed.clone(),
            });
            Example {
                args: args.collect(),
                ..Example::default()
            }
        };
        Ok(made.into_iter().map(example).collect())
    }

    fn trusted_answers(
        &self,
        program: &Program,
        calls: &[Call],
        case: &Case,
        who: &str,
    ) -> Result<Vec<Answer>> {
        let answer = |(outcome, call): (run::outcome::Outcome, &Call)| -> Result<Answer, Problem> {
            let how = match outcome.end {
                End::Returned(answer) => return Ok(answer),
                End::Panicked(panic) => format!(
                    "panics at {}:{}: {}",
                    panic.site.file, panic.site.line, panic.message
                ),
                End::Stopped(stop) => format!("gives no answer ({stop:?})"),
                End::NotRun => "was not run".into(),
            };
            let shown = words::shorten(&words::join(call.args, ", "), 400);
            Err(case.place.problem(
                format!("{who} {how}"),
                format!("the call was {}({shown})", call.function.name),
            ))
        };
        let outcomes = run::run_with(program, calls, &self.builder.store, Signals::CannotSend)?;
        if outcomes.iter().any(|outcome| outcome.answer().is_none()) {
            self.check_running(Limits::DEFAULT)?;
        }
        Ok(outcomes
            .into_iter()
            .zip(calls)
            .map(answer)
            .collect::<Result<_, _>>()?)
    }
}
