//! One failing case in full: the call, what went wrong, and what may be the cause.

use super::grid::{self, Cells};
use super::value::{self, INLINE_CHARS};
use super::{Block, Sides, comparison, compiler, program};
use crate::build::SignatureError;
use crate::judge::verdict::{CaseVerdict, Difference, Failure, Fault, Subject};
use crate::report::wording;
use crate::support::words::printable;

/// All but the case's title and location, so that it is the same for all who fail in this way.
pub fn explain(case: &CaseVerdict) -> Vec<Block> {
    let Some(failure) = &case.failure else {
        return Vec::new();
    };
    let of_program = program::advice(&failure.fault).filter(|_| case.is_failed_run());
    let advice = of_program
        .map(String::from)
        .or_else(|| wording::advice(&failure.fault))
        .map(Block::Paragraph);
    let mut blocks = vec![Block::Gap];
    match &failure.fault {
        // Only that of a driver or a test has an input. The title has the finding.
        Fault::Misfit { wanted, found, .. } if !failure.input.signature.is_empty() => {
            if !wanted.is_empty() {
                blocks.extend(signatures(wanted, found));
            }
            for error in &failure.warnings {
                let sentence = "The course's code does not compile with yours:";
                blocks.extend([Block::Gap, Block::Paragraph(sentence.into())]);
                blocks.push(Block::Warning(compiler::lines_without_help(error)));
            }
            return blocks;
        }
        // The title says what is wrong with a type, and the signatures would look the same.
        Fault::Misfit { misfit, .. }
            if *misfit == SignatureError::WrongType && !failure.findings.is_empty() =>
        {
            let sentence = "The grader uses the types as the stub declares them.";
            blocks.push(Block::Paragraph(sentence.into()));
            return blocks;
        }
        Fault::Wrong(_) if failure.breaks_constraint() => {
            let findings = failure.findings.iter();
            blocks.extend(findings.map(|it| Block::Paragraph(it.sentence.clone())));
            return blocks;
        }
        Fault::Wrong(differences) => {
            blocks.extend(input(case, failure));
            for difference in differences {
                blocks.push(Block::Gap);
                if case.is_failed_run()
                    && let Some(compared) = program::compare(difference)
                {
                    blocks.extend(compared);
                    continue;
                }
                let is_of_panic = difference.expected.iter().any(|it| it.as_panic().is_some());
                if let Some(part) = difference.expected.as_ref().and_then(|it| it.as_panic())
                    && !case.is_test()
                {
                    blocks.push(Block::Paragraph(match part {
                        "" => "This call must panic.".into(),
                        _ => format!("This call must panic, with {part:?} in its message."),
                    }));
                }
                let sides = if case.is_test() && !is_of_panic {
                    Sides::ASSERTION
                } else {
                    Sides::ANSWERS
                };
                blocks.extend(compare(difference, failure, sides));
            }
        }
        // With no answer to compare, what happened matters more than the input.
        Fault::Panicked { .. } | Fault::Stopped { .. } => {
            blocks.push(Block::Paragraph(as_sentence(&wording::headline(case))));
            blocks.extend(advice);
            blocks.extend(input(case, failure));
        }
        Fault::Misfit { wanted, found, .. } => {
            blocks.extend(signatures(wanted, found));
            blocks.push(Block::Gap);
            // A finding names the function's module.
            blocks.extend(advice.filter(|_| failure.findings.is_empty()));
        }
        Fault::NotStarted { .. } | Fault::PrerequisiteNotStarted { .. } | Fault::DoesNotCompile => {
            blocks.extend(advice);
        }
    }
    blocks.extend([Block::Gap, Block::GridLegend]);
    blocks.extend(possible_causes(case, failure));
    blocks.push(Block::Gap);
    blocks.extend(case.hints.iter().cloned().map(Block::Hint));
    blocks
}

fn signatures(wanted: &str, found: &Option<String>) -> Vec<Block> {
    let side = |label: &str, signature: &str| Block::Side {
        label: label.into(),
        text: wording::signature(signature),
    };
    let yours = found.iter().map(|found| side("yours  ", found));
    [side("wanted ", wanted)].into_iter().chain(yours).collect()
}

fn as_sentence(headline: &str) -> String {
    match headline.ends_with(['.', '!', '?']) {
        true => format!("It {headline}"),
        false => format!("It {headline}."),
    }
}

/// Findings, the call's printing and the compiler's warnings.
fn possible_causes(case: &CaseVerdict, failure: &Failure) -> Vec<Block> {
    let mut blocks = Vec::new();
    for finding in &failure.findings {
        blocks.push(Block::Paragraph(finding.sentence.clone()));
        blocks.extend((finding.location.iter()).map(|at| Block::Location(at.to_string())));
    }
    if !failure.printed.is_empty() {
        let title = match failure.fault {
            Fault::Wrong(_) if case.is_failed_run() => program::STDERR_TITLE,
            _ => "It printed:",
        };
        blocks.push(value::quote(title, &failure.printed));
    }
    if failure.compiler_warnings().next().is_some() {
        let sentence = "The compiler noticed something that may be the cause:";
        blocks.extend([Block::Gap, Block::Paragraph(sentence.into())]);
    }
    let warnings = failure.compiler_warnings().map(compiler::lines);
    blocks.extend(warnings.map(Block::Warning));
    blocks.extend(suspects(failure));
    blocks
}

pub fn suspects(failure: &Failure) -> Vec<Block> {
    let sentence = match failure.suspects().count() {
        0 => return Vec::new(),
        1 => "The fault is most likely in this line:",
        _ => "The fault is most likely in one or more of these lines:",
    };
    let lines = failure.suspects().map(compiler::lines).map(Block::Warning);
    [Block::Gap, Block::Paragraph(sentence.into())]
        .into_iter()
        .chain(lines)
        .collect()
}

/// The cells that findings point at in one of the call's grids.
fn pointed_at(failure: &Failure, subject: &Subject) -> Cells {
    let findings = failure
        .findings
        .iter()
        .filter(|finding| finding.subject.as_ref() == Some(subject));
    findings
        .flat_map(|finding| finding.cells.iter().copied())
        .collect()
}

fn input(case: &CaseVerdict, failure: &Failure) -> Vec<Block> {
    if case.is_test() {
        return vec![value::quote("The test:", &failure.input.signature)];
    }
    if case.is_failed_run() {
        return program::input(failure);
    }
    let (mut listed, mut grids, mut long) = (Vec::new(), Vec::new(), Vec::new());
    for (name, value) in &failure.input.args {
        let Some(value) = value else {
            listed.push(name.clone());
            continue;
        };
        let marked = pointed_at(failure, &Subject::Argument(name.clone()));
        let short = value.to_string();
        match value::grid(name, value, &marked) {
            Some(grid) => grids.push(grid),
            None if short.chars().count() > INLINE_CHARS => long.push((name, value)),
            None => {
                listed.push(format!("{name}: {short}"));
                continue;
            }
        }
        listed.push(name.clone());
    }
    let call = wording::call(&case.function, listed, failure.input.seed);
    let mut blocks = vec![Block::Gap, Block::Call(call)];
    if let Some(inputs) = failure.input.generated {
        let remark = format!("The smallest that fails of {inputs} generated inputs.");
        blocks.push(Block::Remark(remark));
    }
    blocks.extend((!grids.is_empty()).then_some(Block::Grids(grids)));
    for (name, value) in long {
        blocks.push(Block::Gap);
        blocks.extend(value::titled(name, value, &Cells::new()));
    }
    for (name, text) in &failure.input.files {
        blocks.push(value::quote(&format!("the file {name}"), text));
    }
    blocks
}

fn compare(difference: &Difference, failure: &Failure, sides: Sides) -> Vec<Block> {
    let part = match &difference.subject {
        Subject::Result | Subject::Argument(_) => String::new(),
        Subject::After(name) => format!("{name} afterwards"),
        Subject::File(name) => format!("the file {} afterwards", printable(name)),
    };
    let marked = pointed_at(failure, &difference.subject);
    match (&difference.expected, &difference.actual) {
        (_, None) => {
            let sentence = "It is not there, or is larger than 256 KiB.";
            vec![Block::Absent(part), Block::Paragraph(sentence.into())]
        }
        (None, Some(actual)) if part.is_empty() => value::titled("yours", actual, &marked),
        (None, Some(actual)) => value::titled(&format!("yours: {part}"), actual, &marked),
        (Some(expected), Some(actual)) => {
            let mut blocks =
                comparison::compare(&part, expected, actual, failure.input.tolerance, sides);
            // One kind of mark cannot tell both what differs and what breaks a rule.
            let plain_differences = expected.as_rows().zip(actual.as_rows());
            let shown_already =
                plain_differences.is_some_and(|(a, b)| grid::differing(&a, &b) == marked);
            if !marked.is_empty() && !shown_already {
                blocks.extend(value::titled("where yours goes wrong", actual, &marked));
            }
            blocks
        }
    }
}
