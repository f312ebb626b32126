//! Compares a program's standard output and exit code with the expected ones.

use super::{Block, Sides, difference, value};
use crate::course::Value;
use crate::judge::verdict::{Difference, Discrepancy, Subject};
use crate::report::wording::lenient_output;

/// A longer line may be cut before the place where it differs.
const LONG_LINE_CHARS: usize = 50;

/// Returns `None` for any part that a function can have too, such as a file.
pub fn compare(difference: &Difference) -> Option<Vec<Block>> {
    match difference.subject {
        Subject::Stdout => standard_output(&difference.discrepancy),
        Subject::ExitCode => exit_code(&difference.discrepancy),
        Subject::Result | Subject::Argument(_) | Subject::After(_) | Subject::File(_) => None,
    }
}

fn standard_output(discrepancy: &Discrepancy) -> Option<Vec<Block>> {
    match discrepancy {
        Discrepancy::Unequal {
            expected: Value::Text(expected),
            actual: Value::Text(actual),
        } => Some(unequal_outputs(expected, actual)),
        Discrepancy::Rejected {
            actual: Value::Text(actual),
        } => Some(vec![value::quote("your output", actual)]),
        Discrepancy::Unlike {
            expected: Value::Text(expected),
            actual: Value::Text(actual),
            ..
        } => Some(with_verdict(
            vec![
                output("the expected", expected),
                Block::Gap,
                output("your", actual),
            ],
            discrepancy,
        )),
        Discrepancy::Unmatched {
            actual: Value::Text(actual),
            ..
        } => Some(with_verdict(vec![output("your", actual)], discrepancy)),
        Discrepancy::Unequal { .. }
        | Discrepancy::Unlike { .. }
        | Discrepancy::Unmatched { .. }
        | Discrepancy::Rejected { .. }
        | Discrepancy::MissingFile { .. } => None,
    }
}

fn exit_code(discrepancy: &Discrepancy) -> Option<Vec<Block>> {
    match discrepancy {
        Discrepancy::Unequal { expected, actual } => Some(vec![Block::Paragraph(format!(
            "It ends with the exit code {actual}, and {expected} is expected."
        ))]),
        Discrepancy::Rejected { .. } => Some(Vec::new()),
        Discrepancy::Unlike { .. }
        | Discrepancy::Unmatched { .. }
        | Discrepancy::MissingFile { .. } => None,
    }
}

fn output(whose: &str, text: &str) -> Block {
    match text {
        "" => Block::Paragraph(format!("There is nothing in {whose} output.")),
        _ => value::quote(&format!("{whose} output"), text),
    }
}

/// Marks in the texts would point at differences that do not count, so a sentence says which does.
fn with_verdict(mut blocks: Vec<Block>, discrepancy: &Discrepancy) -> Vec<Block> {
    blocks.push(Block::Gap);
    blocks.extend(lenient_output::sentence(discrepancy).map(Block::Paragraph));
    blocks
}

fn unequal_outputs(expected: &str, actual: &str) -> Vec<Block> {
    let whole = difference::of_texts(expected, actual, Sides::Answers);
    let is_by_lines = matches!(whole, Block::Lines(_));
    let mut blocks = vec![Block::Heading("standard output".into()), whole];

    let lines = std::iter::zip(expected.split_inclusive('\n'), actual.split_inclusive('\n'));
    let first_unequal = lines.zip(1..).find(|((wanted, got), _)| wanted != got);
    let Some(((wanted, got), number)) = first_unequal else {
        return blocks;
    };
    if is_by_lines && difference_is_easy_to_miss(wanted, got) {
        blocks.extend([
            Block::Gap,
            Block::Heading(format!("line {number}, character by character")),
            difference::of_texts(wanted, got, Sides::Answers),
        ]);
    }
    if wanted.strip_suffix('\n') == Some(got) {
        let sentence = "Your last line has no line end. `println!` writes one; `print!` does not.";
        blocks.extend([Block::Gap, Block::Paragraph(sentence.into())]);
    }
    blocks
}

fn difference_is_easy_to_miss(wanted: &str, got: &str) -> bool {
    let visible = |line: &str| line.replace(|c: char| !is_visible(c), "");
    let is_long = wanted.chars().count().min(got.chars().count()) > LONG_LINE_CHARS;
    is_long || visible(wanted) == visible(got)
}

fn is_visible(c: char) -> bool {
    !c.is_whitespace() && (c.is_ascii_graphic() || c.escape_debug().len() == 1)
}
