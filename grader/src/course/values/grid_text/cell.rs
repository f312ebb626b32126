//! Reads one cell's text as a number, or says why it is none.

use super::GridFault;
use crate::support::words::shorten;

const EMPTY_MARKS: [char; 3] = ['.', '_', '·'];
const RULE: &str = "a cell is a whole number, or `.`, `0` or `_` if empty";

pub fn number(cell: &str) -> Option<i128> {
    match cell.is_empty() || cell.strip_prefix(EMPTY_MARKS) == Some("") {
        true => Some(0),
        false => cell.parse().ok(),
    }
}

/// Whether a word can only be several cells side by side.
pub fn is_glued(word: &str) -> bool {
    word.chars().count() > 1 && (word.starts_with('0') || word.contains(EMPTY_MARKS))
}

pub fn read(cell: &str) -> Result<i128, GridFault<'_>> {
    number(cell).ok_or_else(|| {
        let shown = shorten(cell, 20);
        let digits = cell.strip_prefix('-').unwrap_or(cell);
        if is_digits(digits) {
            let message = format!("{shown} has too many digits for one cell");
            return GridFault::new(cell, message, "if it is several cells, divide them");
        }
        GridFault::new(
            cell,
            format!("{shown:?} is not a cell of a grid"),
            cure(cell),
        )
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn cure(cell: &str) -> String {
    let is_decimal = cell
        .split_once(['.', ','])
        .is_some_and(|(whole, fraction)| is_digits(whole) && is_digits(fraction));
    let mut characters = cell.chars();
    let foreign = characters.find(|c| !c.is_ascii_digit() && !EMPTY_MARKS.contains(c));
    match foreign {
        _ if is_decimal => format!("{RULE}; it has no decimals"),
        None => "if it is several cells, divide them as the others are divided".into(),
        Some('O' | 'o') => "that is a letter; write the digit 0".into(),
        Some('…') => {
            "that is one character, which editors make of three dots; write `...`".into()
        }
        Some('−' | '–') => format!("{RULE}; a minus sign is the plain `-`"),
        Some('-') => format!("{RULE}; negative numbers need spaces or commas between the cells"),
        Some('#') => format!("{RULE}; a comment needs a line of its own"),
        Some('\\') => "end a row with a real line end, or with `/`".into(),
        Some(',' | ';') => "divide all cells with the same separator".into(),
        Some('"' | '\'' | '{' | '}' | '(' | ')') => {
            "remove it; around a row, only square brackets may stand".into()
        }
        Some('\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}') => {
            "remove this character, which editors do not show".into()
        }
        Some(c) if c.is_numeric() => "write it with the plain digits 0 to 9".into(),
        Some('A'..='P' | 'a'..='g') if cell.len() == 1 => {
            format!("{RULE}; write a value above 9 as a number, with spaces between the cells")
        }
        Some(_) => RULE.into(),
    }
}
