//! Where a known mistake lies, so that it can be held against a line of the student's.
//!
//! Behaviour is weak evidence where a match is not exact, or where the mistake has at most two
//! symptoms. Its hint is then dropped if the best suspect looks like no line of the mistake's. A
//! handout must not hold the mistake's code, so only digests of the lines' shapes are kept.

use super::fingerprint::short_digest;
use crate::build::Package;
use crate::build::rustc::diagnostic::Location;
use crate::course::Sources;
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::tokens::Token;
use crate::support::diff;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};
use std::collections::BTreeMap;

/// These words belong to a line's shape. Any other could be a variable.
const KEYWORDS: [&str; 14] = [
    "as", "break", "continue", "else", "false", "for", "if", "in", "let", "loop", "match",
    "return", "true", "while",
];

/// How a mistake's code differs from the solution's.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MistakeLines {
    /// The shapes of the lines that the solution does not have.
    shapes: Vec<LineShape>,
    /// Whether the solution has lines in whose place the mistake has fewer.
    omits: bool,
}

/// A digest that is the same for lines which differ only in their variables' names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct LineShape(u32);

impl MistakeLines {
    pub fn of(mistake: &Sources, solution: &Sources) -> Self {
        let mut lines = Self::default();
        for (name, changed) in &mistake.0 {
            let Some(original) = solution.0.get(name).filter(|&original| original != changed)
            else {
                continue;
            };
            let [old, new]: [Vec<LineShape>; 2] =
                [original, changed].map(|file| shapes_by_line(file).into_values().collect());
            for stretch in diff::stretches(Algorithm::Myers, &old, &new) {
                if stretch.tag() != DiffTag::Equal {
                    lines.omits |= stretch.old_range().len() > stretch.new_range().len();
                    lines.shapes.extend(&new[stretch.new_range()]);
                }
            }
        }
        lines
    }

    pub fn has_line_like(&self, shape: LineShape) -> bool {
        self.shapes.contains(&shape)
    }

    /// Whether the mistake leaves out something that the solution has.
    pub fn omits_lines(&self) -> bool {
        self.omits
    }
}

impl LineShape {
    /// A line of brackets alone has no shape.
    pub fn at(package: &Package, at: &Location) -> Option<Self> {
        shapes_by_line(package.source_file(&at.file)?).remove(&(at.line as usize))
    }
}

fn shapes_by_line(file: &SourceFile) -> BTreeMap<usize, LineShape> {
    let tokens = file.tokens();
    let mut outlines: BTreeMap<usize, String> = BTreeMap::new();
    for at in 0..tokens.list.len() {
        let part = match &tokens.list[at..] {
            [Token::Word(called), Token::Open('('), ..] => called.clone(),
            [Token::Word(word), ..] if KEYWORDS.contains(&&**word) => word.clone(),
            [Token::Word(_), ..] => "_".into(),
            [Token::Punct(mark), ..] if *mark != ';' => mark.to_string(),
            [Token::OtherLiteral(written), ..] => written.clone(),
            _ => continue,
        };
        *outlines.entry(tokens.line(at)).or_default() += &part;
    }
    let outlines = outlines.into_iter();
    outlines
        .map(|(line, outline)| (line, LineShape(short_digest(outline))))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_of(mistake: &str) -> MistakeLines {
        let solution = "fn f() {\nlet n = list.len() - 1;\nlist.clear();\n}";
        let [mistake, solution] = [mistake, solution].map(|code| Package::for_tests(code).sources);
        MistakeLines::of(&mistake, &solution)
    }

    #[test]
    fn a_line_is_known_whatever_its_variables_are_called() {
        let mistake = lines_of("fn f() {\nlet n = list.len() - 2;\nlist.clear();\n}");
        let has = |line: &str| mistake.has_line_like(shapes_by_line(&line.into())[&1]);
        assert!(has("let last = (cells.len() - 2);"));
        assert!(!has("let n = list.len() - 1;"));
        assert!(!has("list.clear();"));
        assert!(!mistake.omits_lines());
    }

    #[test]
    fn a_line_that_is_left_out_is_noted() {
        assert!(lines_of("fn f() {\nlet n = list.len() - 1;\n}").omits_lines());
    }
}
