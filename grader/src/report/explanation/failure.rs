//! Explains one failing case in full: the call, what went wrong, and what may be the cause.

use super::comparison::Comparer;
use super::grid::{self, MarkedCells};
use super::{Block, Sides, compiler, input, program, unseen, value};
use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::Tolerance;
use crate::judge::suspect::Blame;
use crate::judge::verdict::{CaseVerdict, Difference, Discrepancy, Failure, Signatures, Subject};
use crate::report::wording::{self, ComparedValues, FaultAccount, ShownEvidence};
use crate::support::words::printable;

/// Where the likely cause stands. It should be what a reader sees without scrolling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CauseOrder {
    /// This suits a command's output, whose end stays in view.
    Last,
    /// This suits a screen that is shown from its top.
    First,
}

/// Leaves out the case's title and location, so the blocks are the same for all who fail in this way.
pub fn explain(case: &CaseVerdict, order: CauseOrder) -> Vec<Block> {
    let Some(failure) = case.failure() else {
        return Vec::new();
    };
    let account = FaultAccount::of(case, failure);
    let mut summary = Vec::new();
    let mut evidence = vec![Block::Gap];
    match &account.evidence {
        ShownEvidence::Comparison(compared) => {
            evidence.extend(input::describe(case, failure));
            evidence.extend(differences(failure, compared));
        }
        ShownEvidence::Ending { advice } => {
            summary = vec![Block::Gap, as_sentence(&account.headline)];
            summary.extend(advice.as_deref().map(paragraph));
            evidence.extend(input::describe(case, failure));
        }
        ShownEvidence::Misfit { signatures, advice } => {
            evidence.extend(both_signatures(signatures));
            evidence.push(Block::Gap);
            evidence.extend(advice.map(paragraph));
        }
        ShownEvidence::NoCode { advice } => evidence.extend(advice.map(paragraph)),
        ShownEvidence::CallerMisfit { signatures, error } => {
            evidence.extend(signatures.iter().copied().flat_map(both_signatures));
            evidence.extend(error.iter().copied().flat_map(error_in_caller));
            return evidence;
        }
        ShownEvidence::Sentences(sentences) => {
            evidence.extend(sentences.iter().copied().map(paragraph));
            return evidence;
        }
    }
    evidence.extend([Block::Gap, Block::GridLegend]);

    let printed = printed(case, failure, &account);
    let mut blocks = summary;
    if order == CauseOrder::First && failure.fault.is_misbehaviour() {
        blocks.push(Block::Gap);
        blocks.extend(findings(failure));
        blocks.extend(suspects(failure));
        blocks.push(Block::Gap);
        blocks.extend(hint(case, failure));
        blocks.extend(warnings(failure));
        blocks.extend(evidence);
        blocks.extend(printed);
    } else {
        blocks.extend(evidence);
        blocks.extend(findings(failure));
        blocks.extend(printed);
        blocks.extend(warnings(failure));
        blocks.extend(suspects(failure));
        blocks.push(Block::Gap);
        blocks.extend(hint(case, failure));
    }
    blocks
}

/// Shows the lines that may be faulty, under a sentence that says so.
pub fn suspects(failure: &Failure) -> Vec<Block> {
    let lines = suspected_lines(failure);
    let lead = match &failure.suspects[..] {
        [] => return lines,
        [only] => match only.blame {
            Blame::Whole => "The fault is most likely in this line:",
            Blame::OneOfSeveral => "Start here. This line is one of the causes; others may remain:",
            Blame::EarlierExercise => "This builds on an earlier exercise that fails. Start there:",
        },
        _ => "The fault is most likely in one or more of these lines:",
    };
    introduced(lead, lines)
}

/// Where there is no suspect, the line that a panic came through stands in for one.
fn suspected_lines(failure: &Failure) -> Vec<Block> {
    let messages: Vec<Vec<String>> = if failure.suspects.is_empty() {
        let panic_line = failure.panic_line.iter();
        panic_line.map(compiler::panic_line).collect()
    } else {
        let suspects = failure.suspects.iter();
        suspects.map(compiler::suspect_line).collect()
    };
    messages.into_iter().map(Block::CompilerMessage).collect()
}

fn differences(failure: &Failure, compared: &ComparedValues) -> Vec<Block> {
    let mut blocks = Vec::new();
    for difference in compared.differences.iter() {
        blocks.push(Block::Gap);
        blocks.extend(compared.requirement.as_deref().map(paragraph));
        if let Some(of_program) = program::compare(difference) {
            blocks.extend(of_program);
        } else {
            blocks.extend(compare(difference, failure, compared.sides));
        }
        let unseen = unseen::sentences(difference, compared.sides);
        if !unseen.is_empty() {
            blocks.push(Block::Gap);
            blocks.extend(unseen.into_iter().map(Block::Paragraph));
        }
    }
    blocks
}

fn compare(difference: &Difference, failure: &Failure, sides: Sides) -> Vec<Block> {
    let part = match &difference.subject {
        Subject::Result | Subject::Argument(_) | Subject::Stdout | Subject::ExitCode => None,
        Subject::After(name) => Some(format!("{name} afterwards")),
        Subject::File(name) => Some(format!("the file {} afterwards", printable(name))),
    };
    let pointed_at = grid::pointed_at(failure, &difference.subject);
    match &difference.discrepancy {
        Discrepancy::MissingFile { .. } => {
            let why = paragraph("It is not there, or is larger than 256 KiB.");
            part.map(Block::Absent).into_iter().chain([why]).collect()
        }
        Discrepancy::Rejected { actual }
        | Discrepancy::Unlike { actual, .. }
        | Discrepancy::Unmatched { actual, .. } => {
            let title = value::title_of_part("yours", part.as_deref());
            value::titled(&title, actual, &pointed_at)
        }
        Discrepancy::Unequal { expected, actual } => {
            let input = failure.input.as_ref();
            let tolerance = input.map_or(Tolerance::EXACT, |input| input.tolerance);
            let comparer = Comparer { tolerance, sides };
            let mut blocks = comparer.compare(part.as_deref(), expected, actual);
            // One kind of mark cannot tell both what differs and what breaks a rule.
            let differing = match (expected.as_rows(), actual.as_rows()) {
                (Some(expected), Some(actual)) => grid::differing(&expected, &actual),
                _ => MarkedCells::new(),
            };
            if !pointed_at.is_empty() && pointed_at != differing {
                blocks.extend(value::titled("where yours goes wrong", actual, &pointed_at));
            }
            blocks
        }
    }
}

fn both_signatures(signatures: &Signatures) -> Vec<Block> {
    let side = |label, signature: &str| Block::Side {
        label,
        label_width: "wanted ".len(),
        text: wording::signature(signature),
    };
    let mut blocks = vec![side("wanted", &signatures.wanted)];
    blocks.extend(signatures.found.iter().map(|found| side("yours", found)));
    blocks
}

fn error_in_caller(error: &Diagnostic) -> Vec<Block> {
    introduced(
        "The course's code does not compile with yours:",
        vec![Block::CompilerMessage(compiler::lines_without_help(error))],
    )
}

pub fn findings(failure: &Failure) -> Vec<Block> {
    let mut blocks = Vec::new();
    for finding in &failure.findings {
        blocks.push(paragraph(&finding.sentence));
        if let Some(location) = finding.location() {
            blocks.push(Block::Location(location.to_string()));
        }
    }
    blocks
}

fn printed(case: &CaseVerdict, failure: &Failure, account: &FaultAccount) -> Option<Block> {
    // Where a program's standard output is compared, the rest of its printing is standard error.
    let title = if case.is_program() && account.compared_values().is_some() {
        "It wrote to standard error, which is not compared:"
    } else {
        "It printed:"
    };
    (!failure.printed.is_empty()).then(|| value::quote(title, &failure.printed))
}

fn warnings(failure: &Failure) -> Vec<Block> {
    let messages = failure.warnings.iter().map(compiler::lines);
    introduced(
        "The compiler noticed something that may be the cause:",
        messages.map(Block::CompilerMessage).collect(),
    )
}

/// Neither kind of hint is known to be true of this code, and their labels say so.
pub fn hint(case: &CaseVerdict, failure: &Failure) -> Option<Block> {
    if let Some(mistake) = &case.mistake {
        return Some(Block::Hint {
            label: "A guess:",
            text: mistake.hint.clone(),
        });
    }
    // A case's own hint is the same for everyone, and would lead away from a line of this code.
    let points_at_no_line = failure.suspects.is_empty() && failure.warnings.is_empty();
    let text = case.hint.clone().filter(|_| points_at_no_line)?;
    Some(Block::Hint {
        label: "About this case:",
        text,
    })
}

fn as_sentence(headline: &str) -> Block {
    let has_end = headline.ends_with(['.', '!', '?']);
    let end = if has_end { "" } else { "." };
    Block::Paragraph(format!("It {headline}{end}"))
}

fn paragraph(text: &str) -> Block {
    Block::Paragraph(text.into())
}

/// Puts a sentence before the blocks, if there are any.
fn introduced(sentence: &str, mut blocks: Vec<Block>) -> Vec<Block> {
    if !blocks.is_empty() {
        blocks.splice(0..0, [Block::Gap, paragraph(sentence)]);
    }
    blocks
}
