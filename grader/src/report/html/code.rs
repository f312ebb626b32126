//! Colours a source file, and draws excerpts of it around functions and lines.

use super::templates::{Html, Templates};
use crate::course::rust::definitions::Definitions;
use crate::course::rust::lexer::{Lexeme, LexemeKind, lexemes};
use crate::course::rust::tokens::Tokens;
use crate::support::words::printable;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

/// How many lines an excerpt shows on either side of a failure's line.
const CONTEXT_LINES: usize = 2;
/// The limit keeps one huge function from swelling a page.
const MAX_EXCERPT_LINES: usize = 300;

const KEYWORDS: [&str; 37] = [
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern",
    "false", "fn", "for", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub",
    "ref", "return", "self", "static", "struct", "super", "trait", "true", "type", "unsafe", "use",
    "where", "while",
];
const PRIMITIVE_TYPES: [&str; 17] = [
    "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16",
    "u32", "u64", "u128", "usize",
];

pub struct HighlightedSource {
    /// The text as it is shown, with tabs and control characters spelled out.
    pub text: String,
    is_rust: bool,
    /// A page asks for many functions of one file, so they are found once.
    functions: OnceLock<(Tokens, Definitions)>,
}

/// What an excerpt shows of a file. Lines are counted from 1.
#[derive(Default, Hash)]
pub struct ExcerptMarks {
    pub functions: Vec<RangeInclusive<usize>>,
    pub lines: Vec<usize>,
    pub comments: Vec<StaffComment>,
    /// Whether the fault may be anywhere in the file.
    pub is_all_shown: bool,
}

/// A comment by staff. It stands under the last of its lines, or under the last of the file's.
#[derive(Hash, Serialize)]
pub struct StaffComment {
    #[serde(skip)]
    pub lines: RangeInclusive<usize>,
    /// What the comment does to the points.
    pub effect: String,
    pub text: String,
}

#[derive(Serialize)]
struct ExcerptLine<'s> {
    number: usize,
    follows_gap: bool,
    in_function: bool,
    fails: bool,
    runs: Vec<ColouredRun<'s>>,
    is_commented: bool,
    comments: Vec<&'s StaffComment>,
}

/// A stretch of text in one colour.
type ColouredRun<'s> = (SyntaxColour, &'s str);

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "char")]
enum SyntaxColour {
    Plain,
    Comment,
    Keyword,
    Text,
    Number,
    Type,
}

impl SyntaxColour {
    fn of(lexeme: Lexeme) -> Self {
        let word = lexeme.text;
        match lexeme.kind {
            LexemeKind::Comment | LexemeKind::DocComment { .. } => Self::Comment,
            LexemeKind::String | LexemeKind::RawString | LexemeKind::OtherQuoted => Self::Text,
            LexemeKind::Number => Self::Number,
            LexemeKind::Word if KEYWORDS.contains(&word) => Self::Keyword,
            LexemeKind::Word if PRIMITIVE_TYPES.contains(&word) => Self::Type,
            LexemeKind::Word if word.starts_with(|c: char| c.is_ascii_uppercase()) => Self::Type,
            LexemeKind::Word | LexemeKind::Lifetime | LexemeKind::Mark | LexemeKind::Whitespace => {
                Self::Plain
            }
        }
    }
}

/// The colour's class in the style sheet.
impl From<SyntaxColour> for char {
    fn from(colour: SyntaxColour) -> Self {
        match colour {
            SyntaxColour::Plain => 'p',
            SyntaxColour::Comment => 'c',
            SyntaxColour::Keyword => 'k',
            SyntaxColour::Text => 's',
            SyntaxColour::Number => 'n',
            SyntaxColour::Type => 't',
        }
    }
}

impl HighlightedSource {
    pub fn new(file: &str, text: &str) -> Self {
        Self {
            text: printable(&text.trim_end().replace("\r\n", "\n")),
            is_rust: file.ends_with(".rs"),
            functions: OnceLock::new(),
        }
    }

    /// Each run's class and its length in UTF-16, as in `k7p12`. A script colours the text by
    /// this, which is far smaller than tags.
    pub fn colours(&self) -> String {
        let described = |(colour, run): ColouredRun| {
            format!("{}{}", char::from(colour), run.encode_utf16().count())
        };
        self.runs().into_iter().map(described).collect()
    }

    /// The lines from a function's `fn` to its closing brace, or to the end if there is none. A
    /// free function goes before a method of the same name.
    pub fn function(&self, name: &str) -> Option<RangeInclusive<usize>> {
        if !self.is_rust {
            return None;
        }
        let (tokens, definitions) = self.functions.get_or_init(|| {
            let tokens = Tokens::with_tests(&self.text);
            let definitions = Definitions::of(&tokens);
            (tokens, definitions)
        });
        let function = definitions.outermost(name)?;
        Some(tokens.line(function.keyword)..=tokens.line(function.block.end - 1))
    }

    /// The marked functions and lines. A failing line has the id `anchor`, a hyphen and its number.
    pub fn excerpt(
        &self,
        templates: &Templates,
        file: &str,
        anchor: &str,
        marks: &ExcerptMarks,
    ) -> Html {
        let all = self.runs_by_line();
        let last = all.len();
        let mut lines: Vec<ExcerptLine> = Vec::new();
        for (number, runs) in (1_usize..).zip(all) {
            let has_comment_within = |margin: usize| {
                marks.comments.iter().any(|comment| {
                    let first = last.min(*comment.lines.start());
                    number + margin >= first && number <= comment.lines.end() + margin
                })
            };
            let in_function = marks.functions.iter().any(|lines| lines.contains(&number));
            let is_near = |line: &usize| line.abs_diff(number) <= CONTEXT_LINES;
            let is_needed = marks.lines.iter().any(is_near) || has_comment_within(CONTEXT_LINES);
            let is_wanted = in_function || marks.is_all_shown;
            if is_needed || (is_wanted && lines.len() < MAX_EXCERPT_LINES) {
                let ends_here = |comment: &&StaffComment| last.min(*comment.lines.end()) == number;
                lines.push(ExcerptLine {
                    number,
                    follows_gap: lines.last().is_some_and(|above| above.number + 1 < number),
                    in_function,
                    fails: marks.lines.contains(&number),
                    runs,
                    is_commented: has_comment_within(0),
                    comments: marks.comments.iter().filter(ends_here).collect(),
                });
            }
        }
        let values = context! {
            file,
            anchor,
            is_cut => marks.is_all_shown && lines.len() < last,
            has_line => !marks.lines.is_empty(),
            has_function => !marks.functions.is_empty(),
            lines => Serde(lines),
        };
        templates.render("code.html", values)
    }

    /// Whitespace has no colour, so it joins the run before it.
    fn runs(&self) -> Vec<ColouredRun<'_>> {
        if !self.is_rust {
            return vec![(SyntaxColour::Plain, &self.text)];
        }
        let mut runs: Vec<ColouredRun> = Vec::new();
        let mut start = 0;
        for lexeme in lexemes(&self.text) {
            let colour = SyntaxColour::of(lexeme);
            let end = start + lexeme.text.len();
            match runs.last_mut() {
                Some((last, run)) if *last == colour || lexeme.kind == LexemeKind::Whitespace => {
                    *run = &self.text[start - run.len()..end];
                }
                _ => runs.push((colour, lexeme.text)),
            }
            start = end;
        }
        runs
    }

    fn runs_by_line(&self) -> Vec<Vec<ColouredRun<'_>>> {
        let mut lines = Vec::new();
        let mut line = Vec::new();
        for (colour, run) in self.runs() {
            for (number, piece) in run.split('\n').enumerate() {
                if number > 0 {
                    lines.push(std::mem::take(&mut line));
                }
                if !piece.is_empty() {
                    line.push((colour, piece));
                }
            }
        }
        lines.push(line);
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_and_comments_end_where_rust_ends_them() {
        let code = r##"fn f<'a>('\'', '"', r#"a"b"#, /* /* x */ */ "\"}" 0..9u8 "open"##;
        let source = HighlightedSource::new("lib.rs", code);
        let mut runs = source.runs();
        runs.retain(|(colour, _)| *colour != SyntaxColour::Plain);
        let coloured: Vec<_> = runs.iter().map(|(_, text)| text.trim()).collect();
        assert_eq!(
            coloured.join(" | "),
            r##"fn | '\'' | '"' | r#"a"b"# | /* /* x */ */ | "\"}" | 0 | 9u8 | "open"##
        );
    }

    #[test]
    fn a_function_has_the_lines_of_its_body() {
        let source =
            HighlightedSource::new("lib.rs", "// fn f() {\nfn f() {\n'}'\n}\nfn open() {\n1\n");
        assert_eq!(source.function("f"), Some(2..=4));
        assert_eq!(source.function("open"), Some(5..=6));
    }
}
