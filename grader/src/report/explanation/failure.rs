//! One failing case in full: the call, what went wrong, and what may be the cause.

use super::grid::{self, Cells};
use super::value::{self, INLINE_CHARS};
use super::{Block, Sides, compared, comparison, compiler, marked_line, program, unseen};
use crate::build::SignatureError;
use crate::course::Tolerance;
use crate::judge::verdict::{
    Argument, CaseVerdict, Difference, Discrepancy, Failure, Fault, Invocation, Signatures, Subject,
};
use crate::report::wording;
use crate::support::words::printable;

/// All but the case's title and location, so that it is the same for all who fail in this way.
pub fn explain(case: &CaseVerdict) -> Vec<Block> {
    explain_in(Order::CauseLast, case)
}

/// What a reader sees without scrolling: the end of a command's output, or the top of a screen.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    CauseLast,
    CauseFirst,
}

pub fn explain_in(order: Order, case: &CaseVerdict) -> Vec<Block> {
    let Some(failure) = case.failure() else {
        return Vec::new();
    };
    let of_program = program::advice(&failure.fault).filter(|_| case.is_program());
    let advice = of_program
        .map(String::from)
        .or_else(|| wording::advice(&failure.fault))
        .map(Block::Paragraph);
    let (mut summary, mut blocks) = (Vec::new(), vec![Block::Gap]);
    match &failure.fault {
        // For these two, the title has the finding.
        Fault::StandInType(both) => {
            blocks.extend(signatures(both));
            return blocks;
        }
        Fault::CallerDoesNotCompile { error, cause } => {
            blocks.extend(cause.iter().flat_map(signatures));
            if let Some(error) = error {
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
        Fault::BrokenConstraint => {
            let findings = failure.findings.iter();
            blocks.extend(findings.map(|it| Block::Paragraph(it.sentence.clone())));
            return blocks;
        }
        Fault::WrongAnswer(_)
        | Fault::MissingPanic { .. }
        | Fault::WrongPanic { .. }
        | Fault::FailedTest(_) => {
            blocks.extend(input(&case.function, failure));
            for difference in &compared(&failure.fault) {
                blocks.push(Block::Gap);
                blocks.extend(explain_difference(case, failure, difference));
            }
        }
        // With no answer to compare, what happened matters more than the input.
        Fault::Panicked { .. } | Fault::Unfinished | Fault::Stopped { .. } => {
            summary.extend([
                Block::Gap,
                Block::Paragraph(as_sentence(&wording::headline(case))),
            ]);
            summary.extend(advice);
            blocks.extend(input(&case.function, failure));
        }
        Fault::Misfit {
            signatures: both, ..
        } => {
            blocks.extend(signatures(both));
            blocks.push(Block::Gap);
            // A finding names the function's module.
            blocks.extend(advice.filter(|_| failure.findings.is_empty()));
        }
        Fault::NotStarted { .. } | Fault::PrerequisiteNotStarted { .. } | Fault::DoesNotCompile => {
            blocks.extend(advice);
        }
    }
    blocks.extend([Block::Gap, Block::GridLegend]);
    let (findings, printed, warnings) =
        (findings(failure), printed(case, failure), warnings(failure));
    let (hints, gap) = (hints(case, failure), || vec![Block::Gap]);
    let parts = match order {
        Order::CauseFirst if failure.fault.is_misbehaviour() => {
            let lines = Vec::from_iter(suspected_lines(failure));
            vec![
                summary,
                gap(),
                findings,
                lines,
                gap(),
                hints,
                warnings,
                blocks,
                printed,
            ]
        }
        _ => vec![
            summary,
            blocks,
            findings,
            printed,
            warnings,
            suspects(failure),
            gap(),
            hints,
        ],
    };
    parts.into_iter().flatten().collect()
}

fn explain_difference(
    case: &CaseVerdict,
    failure: &Failure,
    difference: &Difference,
) -> Vec<Block> {
    let mut blocks = Vec::new();
    if let Fault::MissingPanic { wanted: part, .. } | Fault::WrongPanic { wanted: part, .. } =
        &failure.fault
        && !case.is_test()
    {
        blocks.push(Block::Paragraph(match part.as_str() {
            "" => "This call must panic.".into(),
            _ => format!("This call must panic, with {part:?} in its message."),
        }));
    }
    let sides = Sides::of(&failure.fault);
    let of_program = (case.is_program()).then(|| program::compare(difference));
    blocks.extend((of_program.flatten()).unwrap_or_else(|| compare(difference, failure, sides)));
    let named = unseen::sentences(difference, sides);
    blocks.extend((!named.is_empty()).then_some(Block::Gap));
    blocks.extend(named.into_iter().map(Block::Paragraph));
    blocks
}

/// Neither kind is known to be true of this code, and their labels say so.
fn hints(case: &CaseVerdict, failure: &Failure) -> Vec<Block> {
    let hint = |label, text: &String| {
        vec![Block::Hint {
            label,
            text: text.clone(),
        }]
    };
    // A case's own is the same for everyone, and would lead away from what is said of this code.
    let points_at_no_line = failure.suspects.is_empty() && failure.warnings.is_empty();
    match (&case.mistake, &case.hint) {
        (Some(mistake), _) => hint("A guess:", &mistake.hint),
        (None, Some(own)) if points_at_no_line => hint("About this case:", own),
        (None, _) => Vec::new(),
    }
}

fn signatures(Signatures { wanted, found }: &Signatures) -> Vec<Block> {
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

fn findings(failure: &Failure) -> Vec<Block> {
    let mut blocks = Vec::new();
    for finding in &failure.findings {
        blocks.push(Block::Paragraph(finding.sentence.clone()));
        blocks.extend(finding.location().map(|at| Block::Location(at.to_string())));
    }
    blocks
}

fn printed(case: &CaseVerdict, failure: &Failure) -> Vec<Block> {
    let title = match failure.fault {
        _ if failure.printed.is_empty() => return Vec::new(),
        Fault::WrongAnswer(_) | Fault::MissingPanic { .. } | Fault::WrongPanic { .. }
            if case.is_program() =>
        {
            program::STDERR_TITLE
        }
        _ => "It printed:",
    };
    vec![value::quote(title, &failure.printed)]
}

fn warnings(failure: &Failure) -> Vec<Block> {
    let warnings = failure
        .warnings
        .iter()
        .map(compiler::lines)
        .map(Block::Warning);
    introduced(
        "The compiler noticed something that may be the cause:",
        warnings,
    )
}

pub fn suspects(failure: &Failure) -> Vec<Block> {
    let sentence = match failure.suspects.len() {
        0 => return suspected_lines(failure).collect(),
        1 => "The fault is most likely in this line:",
        _ => "The fault is most likely in one or more of these lines:",
    };
    introduced(sentence, suspected_lines(failure))
}

/// A panic's line stands in for them.
fn suspected_lines(failure: &Failure) -> impl Iterator<Item = Block> {
    let panic = failure
        .panic_line
        .iter()
        .filter(|_| failure.suspects.is_empty());
    let suspects = failure.suspects.iter().map(marked_line::suspect);
    suspects
        .chain(panic.map(marked_line::panic))
        .map(Block::Warning)
}

fn introduced(sentence: &str, blocks: impl Iterator<Item = Block>) -> Vec<Block> {
    let mut blocks = Vec::from_iter(blocks);
    if !blocks.is_empty() {
        blocks.splice(0..0, [Block::Gap, Block::Paragraph(sentence.into())]);
    }
    blocks
}

/// The cells that findings point at in one of the call's grids.
fn pointed_at(failure: &Failure, subject: &Subject) -> Cells {
    let findings = failure.findings.iter();
    findings
        .flat_map(|finding| finding.cells_in(subject))
        .copied()
        .collect()
}

fn input(function: &str, failure: &Failure) -> Vec<Block> {
    let Some(input) = &failure.input else {
        return Vec::new();
    };
    let (arguments, seed) = match &input.invocation {
        Invocation::Test { source } => return vec![value::quote("The test:", source)],
        Invocation::Program { args, stdin } => return program::input(args, stdin, input),
        Invocation::Function { arguments, seed } => (arguments, *seed),
    };
    let (mut listed, mut grids, mut long) = (Vec::new(), Vec::new(), Vec::new());
    for argument in arguments {
        let (name, value) = match argument {
            Argument::Value { name, value } => (name, value),
            Argument::Rng { name } => {
                listed.push(name.clone());
                continue;
            }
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
    let call = wording::call(function, listed, seed);
    let mut blocks = vec![Block::Gap, Block::Call(call)];
    if let Some(inputs) = input.generated {
        let remark = format!("The smallest that fails of {inputs} generated inputs.");
        blocks.push(Block::Remark(remark));
    }
    blocks.extend((!grids.is_empty()).then_some(Block::Grids(grids)));
    for (name, value) in long {
        blocks.push(Block::Gap);
        blocks.extend(value::titled(name, value, &Cells::new()));
    }
    for (name, text) in &input.files {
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
    match &difference.discrepancy {
        Discrepancy::MissingFile { .. } => {
            let sentence = "It is not there, or is larger than 256 KiB.";
            vec![Block::Absent(part), Block::Paragraph(sentence.into())]
        }
        Discrepancy::Rejected { actual } if part.is_empty() => {
            value::titled("yours", actual, &marked)
        }
        Discrepancy::Rejected { actual } => {
            value::titled(&format!("yours: {part}"), actual, &marked)
        }
        Discrepancy::Unequal { expected, actual } => {
            let tolerance = failure
                .input
                .as_ref()
                .map_or(Tolerance::EXACT, |input| input.tolerance);
            let mut blocks = comparison::compare(&part, expected, actual, tolerance, sides);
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
