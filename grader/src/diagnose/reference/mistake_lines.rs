//! Where a known mistake lies, so that it can be held against a line of the student's.

use super::fingerprint::short_digest;
use crate::build::Package;
use crate::build::rustc::diagnostic::Location;
use crate::course::Sources;
use crate::course::rust::source_file::SourceFile;
use crate::course::rust::tokens::Token;
use crate::support::diff;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

const KEYWORDS: [&str; 14] = [
    "as", "break", "continue", "else", "false", "for", "if", "in", "let", "loop", "match",
    "return", "true", "while",
];

/// Handouts store these, so they hold no code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MistakeLines {
    /// Of the lines that the solution does not have.
    shapes: Vec<LineShape>,
    /// Whether the solution has lines in whose place the mistake has fewer.
    omits: bool,
}

/// The same for lines that differ only in their variables' names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct LineShape(u32);

impl MistakeLines {
    pub fn of(mistake: &Sources, solution: &Sources) -> Self {
        let mut lines = Self::default();
        for (name, content) in &mistake.0 {
            let Some(original) = solution.0.get(name).filter(|it| *it != content) else {
                continue;
            };
            let [old, new] = [original, content]
                .map(|it| Vec::from_iter(shapes(it).into_iter().map(|(_, shape)| shape)));
            for change in diff::stretches(Algorithm::Myers, &old, &new) {
                if change.tag() != DiffTag::Equal {
                    lines.omits |= change.old_range().len() > change.new_range().len();
                    lines.shapes.extend(&new[change.new_range()]);
                }
            }
        }
        lines
    }

    /// `is_gap` says whether something is missing at that line.
    pub fn agree_with(&self, shape: Option<LineShape>, is_gap: bool) -> bool {
        (is_gap && self.omits) || shape.is_some_and(|it| self.shapes.contains(&it))
    }
}

impl LineShape {
    pub fn at(package: &Package, at: &Location) -> Option<Self> {
        let name = at.file.strip_prefix(&format!("{}/", package.folder))?;
        let mut all = shapes(package.sources.0.get(name)?).into_iter();
        all.find(|it| it.0 == at.line as usize).map(|it| it.1)
    }
}

/// With their lines' numbers. A line of brackets alone has none.
fn shapes(file: &SourceFile) -> Vec<(usize, LineShape)> {
    let tokens = file.tokens();
    let positions = Vec::from_iter(0..tokens.list.len());
    let spelled = |&at: &usize| match &tokens.list[at..] {
        [Token::Word(called), Token::Open('('), ..] => called.clone(),
        [Token::Word(word), ..] if KEYWORDS.contains(&&**word) => word.clone(),
        [Token::Word(_), ..] => "_".into(),
        [Token::Punct(mark), ..] if *mark != ';' => mark.to_string(),
        [Token::OtherLiteral(text), ..] => text.clone(),
        _ => String::new(),
    };
    let shape = |line: &[usize]| {
        let text = String::from_iter(line.iter().map(spelled));
        (!text.is_empty()).then(|| (tokens.line(line[0]), LineShape(short_digest(text))))
    };
    let lines = positions.chunk_by(|a, b| tokens.line(*a) == tokens.line(*b));
    lines.filter_map(shape).collect()
}
