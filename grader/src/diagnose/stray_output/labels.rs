//! Makes each `print!` and `println!` put its number around what it prints, and reads that output.

use crate::build::Recipe;
use crate::build::rustc::diagnostic::Location;
use crate::course::rust::edits::apply;
use crate::course::rust::tokens::{Token, Tokens};

/// Unicode keeps these two for a program's own use.
const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

pub struct Piece<'a> {
    /// There is none for what is written in another way, as with `writeln!`.
    pub print: Option<usize>,
    pub text: &'a str,
}

/// Also gives the place of each print, by its number. Those of earlier exercises count too.
pub fn add_to(recipe: &Recipe) -> (Recipe, Vec<Location>) {
    let (mut labelled, mut places) = (recipe.clone(), Vec::new());
    for package in (labelled.prerequisites.iter_mut()).chain([&mut labelled.package]) {
        let names = package.sources.0.keys().cloned();
        for name in Vec::from_iter(names.filter(|name| name.ends_with(".rs"))) {
            let (file, text) = (
                format!("{}/{name}", package.folder),
                package.sources.text(&name),
            );
            if let Some(text) = text.and_then(|text| label(&text, &file, &mut places)) {
                package.sources.0.insert(name, text.into());
                package.being_edited = false;
            }
        }
    }
    (labelled, places)
}

/// `None` if there is nothing to label.
fn label(code: &str, file: &str, places: &mut Vec<Location>) -> Option<String> {
    let (tokens, mut edits) = (Tokens::exact(code)?, Vec::new());
    for at in 0..tokens.list.len() {
        let [name, Token::Punct('!'), Token::Open(_), first, ..] = &tokens.list[at..] else {
            continue;
        };
        let line_end = match name.word() {
            Some("println") => r"\n",
            Some("print") => "",
            _ => continue,
        };
        let number = places.len();
        let empty = if *first == Token::Close { r#""""# } else { "" };
        // The arguments may print too, and are worked out before the label is written.
        let start = format!(r#""{OPEN}{number}:{{}}{line_end}{CLOSE}", format_args!({empty}"#);
        let (open, close) = (tokens.bytes(at + 2), tokens.bytes(tokens.after(at + 2) - 1));
        edits.extend([
            (tokens.bytes(at), "print".into()),
            (open.end..open.end, start),
            (close.start..close.start, ")".into()),
        ]);
        let (file, line) = (file.into(), tokens.line(at) as u32);
        places.push(Location { file, line });
    }
    (!edits.is_empty()).then(|| apply(code, edits))
}

/// A `Display` that prints puts one label inside another.
pub fn pieces(output: &str) -> Option<Vec<Piece<'_>>> {
    let (mut pieces, mut open, mut rest) = (Vec::new(), Vec::new(), output);
    loop {
        let (text, after) = rest.split_at(rest.find([OPEN, CLOSE]).unwrap_or(rest.len()));
        let print = open.last().copied();
        pieces.extend((!text.is_empty()).then_some(Piece { print, text }));
        rest = if let Some(after) = after.strip_prefix(OPEN) {
            let (number, after) = after.split_once(':')?;
            open.push(number.parse().ok()?);
            after
        } else if let Some(after) = after.strip_prefix(CLOSE) {
            open.pop()?;
            after
        } else {
            return Some(pieces);
        };
    }
}
