//! Draws a student's own call: what it printed, what it gave, and what a case with its input expects.

use super::page::{FAINT, Page, paint};
use super::{Layout, ReportOptions, exercise, failure, value};
use crate::course::rust::program;
use crate::course::{Case, Expectation, Function, Value};
use crate::judge::differences::is_right;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::explanation::value::INLINE_CHARS;
use crate::report::wording;
use crate::run::outcome::{End, Outcome, Stop};
use crate::support::words::printable;

/// Writes the call, with the values of the arguments that are short enough.
pub fn written(function: &Function, args: &[Value]) -> String {
    if function.is_program() {
        return wording::program_command(&program::inputs(args).0);
    }
    let listed = function.params.iter().zip(args).map(|(param, value)| {
        let short = value.to_string();
        let is_grid = value::as_grid(&value.for_showing(&param.ty, false)).is_some();
        if param.is_rng() || is_grid || short.len() > INLINE_CHARS {
            param.name.clone()
        } else {
            format!("{}: {short}", param.name)
        }
    });
    wording::call(&function.name, listed, function.seed(args))
}

/// Draws all that was kept of the call's printing, unless that had no end.
pub fn printed(page: &mut Page, outcome: &Outcome) {
    let text = outcome.printed.text().replace("\r\n", "\n");
    if outcome.end == End::Stopped(Stop::Flooded) {
        value::quoted_lines(page, "It printed:", &printable(&text));
    } else if !text.is_empty() {
        value::every_line(page, "It printed:", &text);
    }
    page.gap();
}

/// Draws the result, the `&mut` arguments afterwards, and the time taken.
pub fn answer(page: &mut Page, function: &Function, outcome: &Outcome, layout: Layout) {
    let Some(answer) = outcome.answer() else {
        return;
    };
    if function.is_program()
        && let Value::Text(output) = &answer.returned
    {
        value::every_line(page, "standard output", output);
    } else if !function.returns.is_unit() {
        let result = answer
            .returned
            .for_showing(&function.returns, layout.blocks);
        value::unabridged(page, "result", &result, layout);
    }
    for (&position, after) in &answer.after {
        let param = &function.params[position];
        let title = if function.is_exit_code(position) {
            "exit code".into()
        } else {
            format!("{} afterwards", param.name)
        };
        let after = after.for_showing(&param.ty, layout.blocks);
        value::unabridged(page, &title, &after, layout);
    }
    page.gap();
    page.explain_dots();
    let time = wording::duration(outcome.cpu_time);
    page.line(&paint(FAINT, format!("It took {time}.")));
}

/// Draws what a case expects of its first example, which has the input of the call that was made.
pub fn expected(page: &mut Page, case: &Case, outcome: &Outcome, layout: Layout) {
    let (function, example) = (&case.function, &case.examples[0]);
    let is_rule = |expectation: &&Expectation| matches!(expectation, Expectation::ObeysRule(_));
    let has_values = case.expectations_of(example).any(|one| !is_rule(&one));
    let comparison = match (has_values, is_right(case, example, &outcome.end)) {
        (false, _) => ".",
        (true, true) if case.has_rules() => ", and the call gives these values:",
        (true, true) => ", and the call does what it expects:",
        (true, false) => ", and expects something else:",
    };
    page.gap();
    page.paragraph(&printable(&format!(
        "The case \"{}\" has this input{comparison}",
        case.name
    )));
    for expectation in case.expectations_of(example) {
        let result = |value: &Value| {
            (
                "result".into(),
                value.for_showing(&function.returns, layout.blocks),
            )
        };
        let text = |title: String, text: &str| (title, Value::Text(text.into()));
        let (title, value) = match expectation {
            Expectation::Returns(expected) => result(&expected.value),
            Expectation::ReturnsAnyError => ("result".into(), Value::any_err()),
            Expectation::Panics(panic) => ("result".into(), Value::panic(panic.text())),
            Expectation::LeavesArgument { position, expected } => {
                let param = &function.params[*position];
                let after = expected.value.for_showing(&param.ty, layout.blocks);
                (format!("{} afterwards", param.name), after)
            }
            Expectation::LeavesFile { name, text: left } => {
                text(format!("file {} afterwards", printable(name)), left)
            }
            Expectation::HasStdout(output) => text("standard output".into(), output),
            Expectation::StdoutMatches(pattern) => {
                text("pattern in standard output".into(), pattern.0.as_str())
            }
            Expectation::ExitsWith(code) => ("exit code".into(), Value::Int((*code).into())),
            Expectation::ObeysRule(_)
            | Expectation::PassesTest { .. }
            | Expectation::PassesReview(_) => continue,
        };
        value::unabridged(page, &format!("expected {title}"), &value, layout);
    }
    page.gap();
    page.explain_dots();
    if case.has_rules() {
        page.paragraph("Its rules decide whether an answer is right; `grader check` asks them.");
    }
}

/// Draws why a call gave no answer.
pub fn fault(page: &mut Page, verdict: &ExerciseVerdict, layout: Layout) {
    if let Some(compile_failure) = &verdict.compile_failure {
        let options = ReportOptions::at_width(layout.width);
        exercise::compile_errors(page, verdict, compile_failure, &options);
        return;
    }
    for case in &verdict.cases {
        failure::draw(page, case, layout);
    }
}
