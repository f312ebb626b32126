//! Shows what went into the call that failed: a function's arguments, a program's input, or the
//! source of a test.

use super::grid::{self, MarkedCells};
use super::{Block, value};
use crate::judge::verdict::{Argument, CaseVerdict, FailingInput, Failure, Invocation, Subject};
use crate::report::wording;

pub fn describe(case: &CaseVerdict, failure: &Failure) -> Vec<Block> {
    let Some(input) = &failure.input else {
        return Vec::new();
    };
    let mut blocks = Vec::new();
    match &input.invocation {
        Invocation::Test { source } => blocks.push(value::quote("The test:", source)),
        Invocation::Program { args, stdin } => {
            blocks.extend(call(wording::program_command(args), input));
            blocks.extend(files(input));
            blocks.extend(standard_input(stdin));
        }
        Invocation::Function { arguments, seed } => {
            let shown = ShownArguments::of(arguments, failure);
            let written = wording::call(&case.function, shown.in_call, *seed);
            blocks.extend(call(written, input));
            blocks.extend(shown.below);
            blocks.extend(files(input));
        }
    }
    blocks
}

/// A short argument stands in the call with its value. Any other is only named there.
struct ShownArguments {
    in_call: Vec<String>,
    /// The grids, and then the other long values.
    below: Vec<Block>,
}

impl ShownArguments {
    fn of(arguments: &[Argument], failure: &Failure) -> Self {
        let mut in_call = Vec::new();
        let mut grids = Vec::new();
        let mut below = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Rng { name } => in_call.push(name.clone()),
                Argument::Value { name, value } => {
                    let marked = grid::pointed_at(failure, &Subject::Argument(name.clone()));
                    let written = value.to_string();
                    if let Some(grid) = value::grid(name, value, &marked) {
                        in_call.push(name.clone());
                        grids.push(grid);
                    } else if written.chars().count() > value::INLINE_CHARS {
                        in_call.push(name.clone());
                        below.push(Block::Gap);
                        below.extend(value::titled(name, value, &MarkedCells::new()));
                    } else {
                        in_call.push(format!("{name}: {written}"));
                    }
                }
            }
        }
        if !grids.is_empty() {
            below.insert(0, Block::Grids(grids));
        }
        Self { in_call, below }
    }
}

fn call(written: String, input: &FailingInput) -> Vec<Block> {
    let mut blocks = vec![Block::Gap, Block::Call(written)];
    if let Some(inputs) = input.generated {
        let remark = format!("The smallest that fails of {inputs} generated inputs.");
        blocks.push(Block::Remark(remark));
    }
    blocks
}

fn files(input: &FailingInput) -> impl Iterator<Item = Block> {
    let files = input.files.iter();
    files.map(|(name, text)| value::quote(&format!("the file {name}"), text))
}

/// Remarks on the line ends, as a quote does not show them.
fn standard_input(text: &str) -> Vec<Block> {
    if text.is_empty() {
        return vec![Block::Remark("Its standard input is empty.".into())];
    }
    let mut blocks = vec![value::quote("standard input", text)];
    if text.contains("\r\n") {
        blocks.push(Block::Remark(r"It has lines that end in \r\n.".into()));
    }
    if !text.ends_with('\n') {
        blocks.push(Block::Remark("Its last line has no line end.".into()));
    }
    blocks
}
