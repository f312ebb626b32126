//! One call that nothing was expected of: what it printed, and what it gave.

use super::grid::Cells;
use super::page::{FAINT, Page, STRONG, paint};
use super::value;
use super::{Layout, Options, compiler, failure};
use crate::course::rust::function::Function;
use crate::course::rust::program;
use crate::course::values::value::Value;
use crate::judge::verdict::ExerciseVerdict;
use crate::report::explanation;
use crate::report::explanation::value::INLINE_CHARS;
use crate::report::wording;
use crate::run::outcome::{End, Outcome, Stop};
use crate::support::words::printable;

/// The call, with the arguments that are short enough.
pub fn written(function: &Function, args: &[Value]) -> String {
    if function.is_program() {
        return explanation::program::command(&program::inputs(args).0);
    }
    let listed = function.params.iter().zip(args).map(|(param, value)| {
        let short = value.to_string();
        let is_grid = value::as_grid(&value.for_showing(&param.ty, false)).is_some();
        match param.is_rng() || is_grid || short.len() > INLINE_CHARS {
            true => param.name.clone(),
            false => format!("{}: {short}", param.name),
        }
    });
    wording::call(&function.name, listed, function.seed(args))
}

/// All that was kept, unless the printing had no end.
pub fn printed(page: &mut Page, outcome: &Outcome) {
    let text = outcome.printed.text().replace("\r\n", "\n");
    if outcome.end == End::Stopped(Stop::Flooded) {
        value::quoted_lines(page, "It printed:", &printable(&text));
    } else if !text.is_empty() {
        every_line(page, "It printed:", &text);
    }
    page.gap();
}

fn every_line(page: &mut Page, title: &str, text: &str) {
    page.gap();
    page.line(&paint(STRONG, title));
    for line in printable(text).lines() {
        page.line(&format!("│ {line}"));
    }
}

/// The result, the `&mut` arguments afterwards, and the time taken.
pub fn answer(page: &mut Page, function: &Function, outcome: &Outcome, layout: Layout) {
    let Some(answer) = outcome.answer() else {
        return;
    };
    if let (Value::Text(output), true) = (&answer.returned, function.is_program()) {
        every_line(page, "standard output", output);
    } else if !function.returns.is_unit() {
        let result = (answer.returned).for_showing(&function.returns, layout.blocks);
        whole(page, "result", &result, layout);
    }
    for (&position, value) in &answer.after {
        let title = match function.is_exit_code(position) {
            true => "exit code".into(),
            false => format!("{} afterwards", function.params[position].name),
        };
        let value = value.for_showing(&function.params[position].ty, layout.blocks);
        whole(page, &title, &value, layout);
    }
    page.gap();
    page.explain_dots();
    let time = wording::duration(outcome.cpu_time);
    page.line(&paint(FAINT, format!("It took {time}.")));
}

/// Unlike a check, this leaves nothing out of a long value.
fn whole(page: &mut Page, title: &str, value: &Value, layout: Layout) {
    let is_grid = |value: &Value| value::as_grid(value).is_some();
    page.gap();
    match value {
        Value::List(items) if items.iter().any(is_grid) => {
            let panel = |(at, item)| {
                value::grid_panel(&format!("{title}[{at}]"), item, &Cells::new(), layout)
                    .unwrap_or_else(|| vec![format!("{title}[{at}]"), item.to_string()])
            };
            page.panels(items.iter().enumerate().map(panel).collect());
        }
        Value::Tuple(parts) if parts.iter().any(is_grid) => {
            for (at, part) in parts.iter().enumerate() {
                whole(page, &format!("{title}.{at}"), part, layout);
            }
        }
        Value::Text(text) if text.trim_end().contains('\n') => every_line(page, title, text),
        _ if is_grid(value) || value.parts().into_iter().any(is_grid) => {
            value::single(page, title, value, layout);
        }
        _ => page.labelled(&paint(STRONG, title), &value.to_string()),
    }
}

/// Why a call gave no answer.
pub fn fault(page: &mut Page, verdict: &ExerciseVerdict, layout: Layout) {
    match &verdict.compile_failure {
        Some(errors) => {
            let options = Options {
                width: layout.width,
                all: false,
                flags: String::new(),
            };
            compiler::errors(page, verdict, errors, &options);
        }
        None => (verdict.cases.iter()).for_each(|case| failure::draw(page, case, layout)),
    }
}
