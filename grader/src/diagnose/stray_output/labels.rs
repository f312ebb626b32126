//! Makes each `print!` and `println!` put its number around what it prints, and reads such output.

use crate::build::Recipe;
use crate::build::rustc::diagnostic::Location;
use crate::course::rust::edits::apply;
use crate::course::rust::tokens::{Token, Tokens};

/// Unicode keeps these two characters for a program's own use.
const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

/// A position in [`LabelledCode::prints`].
pub type PrintNumber = usize;

pub struct LabelledCode {
    pub recipe: Recipe,
    /// The place of each print, also of those in earlier exercises.
    pub prints: Vec<Location>,
}

#[derive(Debug, PartialEq)]
pub struct PrintedPiece<'a> {
    /// There is no print for text that is written in another way, as with `writeln!`.
    pub print: Option<PrintNumber>,
    pub text: &'a str,
}

pub fn add_to(recipe: &Recipe) -> LabelledCode {
    let mut recipe = recipe.clone();
    let mut prints = Vec::new();
    for package in recipe.prerequisites.iter_mut().chain([&mut recipe.package]) {
        for (name, file) in package.sources.clone().rust_files() {
            let path = format!("{}/{name}", package.folder);
            if let Some(tokens) = file.exact_tokens()
                && let Some(labelled) = label(tokens, &path, &mut prints)
            {
                package.sources.insert(name, labelled);
                package.being_edited = false;
            }
        }
    }
    LabelledCode { recipe, prints }
}

/// Gives a file's text with labels, if it has any prints, and adds their places to `prints`.
fn label(tokens: &Tokens, path: &str, prints: &mut Vec<Location>) -> Option<String> {
    let mut changes = Vec::new();
    for at in 0..tokens.list.len() {
        let [name, Token::Punct('!'), Token::Open(_), first, ..] = &tokens.list[at..] else {
            continue;
        };
        let line_end = match name.word() {
            Some("println") => r"\n",
            Some("print") => "",
            _ => continue,
        };
        let number = prints.len();
        prints.push(Location {
            file: path.into(),
            line: tokens.line(at) as u32,
        });
        // `format_args!` needs a text, and `println!()` has none.
        let empty_text = if *first == Token::Close { r#""""# } else { "" };
        // The arguments may print too, and this way they are worked out before the label is written.
        let opening =
            format!(r#""{OPEN}{number}:{{}}{line_end}{CLOSE}", format_args!({empty_text}"#);
        let arguments_start = tokens.bytes(at + 2).end;
        let arguments_end = tokens.bytes(tokens.after(at + 2) - 1).start;
        changes.extend([
            (tokens.bytes(at), "print".into()),
            (arguments_start..arguments_start, opening),
            (arguments_end..arguments_end, ")".into()),
        ]);
    }
    (!changes.is_empty()).then(|| apply(tokens.text(), changes))
}

/// Splits a labelled program's output, unless its labels are damaged. A `Display` that prints puts
/// one label inside another.
pub fn pieces(output: &str) -> Option<Vec<PrintedPiece<'_>>> {
    let mut pieces = Vec::new();
    let mut open_prints = Vec::new();
    let mut rest = output;
    loop {
        let (text, from_label) = rest.split_at(rest.find([OPEN, CLOSE]).unwrap_or(rest.len()));
        if !text.is_empty() {
            let print = open_prints.last().copied();
            pieces.push(PrintedPiece { print, text });
        }
        rest = if let Some(label) = from_label.strip_prefix(OPEN) {
            let (number, after) = label.split_once(':')?;
            open_prints.push(number.parse().ok()?);
            after
        } else if let Some(after) = from_label.strip_prefix(CLOSE) {
            open_prints.pop()?;
            after
        } else {
            return Some(pieces);
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_belongs_to_the_innermost_print_around_it() {
        let piece = |print, text| PrintedPiece { print, text };
        let output = format!("a{OPEN}0:b{OPEN}12:c{CLOSE}d{CLOSE}");
        let expected = [
            piece(None, "a"),
            piece(Some(0), "b"),
            piece(Some(12), "c"),
            piece(Some(0), "d"),
        ];
        assert_eq!(pieces(&output).unwrap(), expected);
        assert_eq!(pieces(&format!("a{CLOSE}")), None);
    }
}
