//! A source file with its colours, and the lines of its functions.

use super::lexer::{Kind, tokens};
use super::templates::{Html, Templates};
use crate::support::words::printable;
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use std::fmt::Write;
use std::ops::RangeInclusive;

/// Lines that an excerpt shows on either side of a failure's line.
const CONTEXT_LINES: usize = 2;
/// So that one huge function cannot swell a page.
const MAX_EXCERPT_LINES: usize = 300;

pub struct Source {
    /// As it is shown, with tabs and control characters spelled out.
    pub text: String,
    is_rust: bool,
}

/// Lines are counted from 1.
#[derive(Default, Hash)]
pub struct Marks {
    pub functions: Vec<RangeInclusive<usize>>,
    pub lines: Vec<usize>,
    pub comments: Vec<Comment>,
    /// Whether the fault may be anywhere in the file.
    pub is_all_shown: bool,
}

/// It stands under the last of its lines, or of the file's.
#[derive(Hash, Serialize)]
pub struct Comment {
    #[serde(skip)]
    pub lines: RangeInclusive<usize>,
    /// What it does to the points.
    pub effect: String,
    pub text: String,
}

#[derive(Serialize)]
struct Line<'s> {
    number: usize,
    follows_gap: bool,
    in_function: bool,
    fails: bool,
    runs: Vec<(Kind, &'s str)>,
    is_commented: bool,
    comments: Vec<&'s Comment>,
}

impl Source {
    pub fn new(file: &str, text: &str) -> Self {
        Self {
            text: printable(&text.trim_end().replace("\r\n", "\n")),
            is_rust: file.ends_with(".rs"),
        }
    }

    /// Stretches of one colour. Spaces have none, so they join the stretch before them.
    fn runs(&self) -> Vec<(Kind, &str)> {
        if !self.is_rust {
            return vec![(Kind::Plain, &self.text)];
        }
        let (mut runs, mut end) = (Vec::<(Kind, &str)>::new(), 0);
        for (kind, token) in tokens(&self.text) {
            end += token.len();
            match runs.last_mut() {
                Some((last, run)) if *last == kind || token.starts_with([' ', '\n']) => {
                    *run = &self.text[end - token.len() - run.len()..end];
                }
                _ => runs.push((kind, token)),
            }
        }
        runs
    }

    /// For a script to colour the text by, which is far smaller than tags: each stretch's class
    /// and its length in UTF-16, as in `k7p12`.
    pub fn colours(&self) -> String {
        let mut colours = String::new();
        for (kind, run) in self.runs() {
            let _ = write!(
                colours,
                "{}{}",
                char::from(kind),
                run.encode_utf16().count()
            );
        }
        colours
    }

    /// From `fn` to the closing brace, or to the end if there is none. A free function goes
    /// before a method of the same name.
    pub fn function(&self, name: &str) -> Option<RangeInclusive<usize>> {
        let (mut line, mut depth, mut previous) = (1, 0, "");
        let (mut open, mut found) = (None, Vec::new());
        for (kind, token) in tokens(&self.text).filter(|_| self.is_rust) {
            match token {
                "{" => depth += 1,
                "}" => {
                    depth -= 1;
                    let closed = open.take_if(|(outside, _)| *outside >= depth);
                    found.extend(closed.map(|(depth, first)| (depth, first..=line)));
                }
                _ if previous == "fn" && token == name => open = Some((depth, line)),
                _ => {}
            }
            line += token.matches('\n').count();
            if kind != Kind::Comment && !token.trim().is_empty() {
                previous = token;
            }
        }
        found.extend(open.map(|(depth, first)| (depth, first..=line)));
        let outermost = found.into_iter().min_by_key(|(depth, _)| *depth);
        outermost.map(|(_, lines)| lines)
    }

    /// The marked functions and lines. A failing line has the id `anchor`, a hyphen and its number.
    pub fn excerpt(&self, templates: &Templates, file: &str, anchor: &str, marks: &Marks) -> Html {
        let mut all = vec![Vec::new()];
        for (kind, run) in self.runs() {
            for (at, piece) in run.split('\n').enumerate() {
                all.extend((at > 0).then(Vec::new));
                let last = all.len() - 1;
                all[last].extend((!piece.is_empty()).then_some((kind, piece)));
            }
        }
        let mut lines = Vec::<Line>::new();
        let last = all.len();
        for (number, runs) in (1_usize..).zip(all) {
            let commented = |margin: usize| {
                let mut ranges = marks.comments.iter().map(|it| &it.lines);
                ranges.any(|it| {
                    number + margin >= *it.start().min(&last) && number <= it.end() + margin
                })
            };
            let in_function = marks.functions.iter().any(|lines| lines.contains(&number));
            let is_near = (marks.lines.iter()).any(|line| line.abs_diff(number) <= CONTEXT_LINES);
            if is_near
                || commented(CONTEXT_LINES)
                || ((in_function || marks.is_all_shown) && lines.len() < MAX_EXCERPT_LINES)
            {
                lines.push(Line {
                    number,
                    follows_gap: lines.last().is_some_and(|last| last.number + 1 < number),
                    in_function,
                    fails: marks.lines.contains(&number),
                    runs,
                    is_commented: commented(0),
                    comments: (marks.comments.iter())
                        .filter(|it| last.min(*it.lines.end()) == number)
                        .collect(),
                });
            }
        }
        templates.render(
            "code.html",
            context! { file, anchor, is_cut => marks.is_all_shown && lines.len() < last, has_line => !marks.lines.is_empty(), has_function => !marks.functions.is_empty(), lines => Serde(lines) },
        )
    }
}
