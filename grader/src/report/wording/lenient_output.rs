//! Says why a program's output fails a case that does not ask for an exact text.

use crate::course::fixtures::leniency::{Leniency, Mismatch, Spacing};
use crate::course::{Tolerance, Value};
use crate::judge::verdict::Discrepancy;
use crate::support::words::shorten;

const MAX_PIECE_CHARS: usize = 40;

/// There is no sentence for any other kind of discrepancy.
pub fn sentence(discrepancy: &Discrepancy) -> Option<String> {
    match discrepancy {
        Discrepancy::Unlike {
            expected: Value::Text(expected),
            actual: Value::Text(actual),
            leniency,
        } => {
            let mismatch = leniency.first_mismatch(expected, actual)?;
            Some(format!("{} {}", place(&mismatch), allowances(*leniency)))
        }
        Discrepancy::Unmatched { pattern, .. } => Some(format!(
            "The output must match the regular expression `{}`, and yours does not.",
            pattern.replace('\n', "\\n")
        )),
        Discrepancy::Unlike { .. }
        | Discrepancy::Unequal { .. }
        | Discrepancy::Rejected { .. }
        | Discrepancy::MissingFile { .. } => None,
    }
}

fn place(mismatch: &Mismatch) -> String {
    let quoted = |piece: &str| format!("{:?}", shorten(piece, MAX_PIECE_CHARS));
    let line = mismatch.line;
    match (mismatch.expected.map(quoted), mismatch.actual.map(quoted)) {
        (Some(wanted), Some(got)) => {
            format!("On line {line}, yours has {got} in place of {wanted}.")
        }
        (Some(wanted), None) => format!("Yours ends where {wanted} should follow."),
        (None, got) => {
            let got = got.unwrap_or_default();
            format!("On line {line}, yours goes on with {got} where it should end.")
        }
    }
}

fn allowances(leniency: Leniency) -> String {
    let spacing = match leniency.spacing {
        Spacing::Exact => None,
        Spacing::Trimmed => Some("White space at the end of a line does not count.".into()),
        Spacing::Words => Some("Any white space between words will do.".into()),
    };
    let case = (leniency.ignores_case).then(|| "Capitals do not count.".into());
    let numbers = leniency.numbers.map(|tolerance| {
        let amount = match tolerance {
            Tolerance::Absolute(amount) => amount.to_string(),
            Tolerance::RelativeOrAbsolute(amount) => format!("{amount}, or by that share"),
        };
        format!("Numbers with a fraction may be off by {amount}.")
    });
    let sentences: [Option<String>; 3] = [spacing, case, numbers];
    Vec::from_iter(sentences.into_iter().flatten()).join(" ")
}
