//! Where the functions and macros of someone's crate stand among its tokens.
//!
//! It resolves no name. The compiler is asked about a copy that has a line for each token, so each
//! line that it reports names one token. Columns would not do, as some systems record none.

mod addresses;
mod reading;

pub use addresses::Address;

use super::built_files::{BuiltFiles, Roots};
use super::source_file::SourceFile;
use super::sources::Sources;
use super::tokens::{Token, Tokens};
use std::collections::BTreeSet;
use std::ops::Range;

pub struct Bodies {
    sources: Sources,
    /// The built files that are Rust.
    files: Vec<SpreadFile>,
    pub all: Vec<Body>,
    pub declarations: Vec<Declaration>,
    /// The words that the crate's macros match, and so may give a meaning of their own.
    pub matched_words: BTreeSet<String>,
}

struct SpreadFile {
    name: String,
    content: SourceFile,
    /// The line of each token in the copy.
    lines: Vec<u32>,
    /// What stands around each token.
    contexts: Vec<TokenContext>,
}

/// One token of the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    file: usize,
    pub token: usize,
}

impl Spot {
    /// Another token of the same file.
    pub fn with(self, token: usize) -> Self {
        Self { token, ..self }
    }
}

/// A function, or one arm of a macro.
pub struct Body {
    pub address: Address,
    pub kind: BodyKind,
    /// The function's `fn`, or the arm's opening bracket.
    pub start: Spot,
    pub block: Range<usize>,
    /// The tokens of its result type.
    pub result: Range<usize>,
    /// The tokens of the type that `Self` is.
    pub self_type: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum BodyKind {
    Function,
    /// A function that only the function around it can name.
    InnerFunction,
    MacroArm,
}

/// A name that the crate gives to a type, or to anything by `use … as`.
#[derive(PartialEq)]
pub struct Declaration {
    /// There is none if a macro is handed the name.
    pub name: Option<String>,
    pub meaning: Meaning,
}

#[derive(PartialEq)]
pub enum Meaning {
    /// A struct, an enum, a union or a trait.
    NewType,
    /// A `type` that stands for these tokens.
    Alias(Vec<Token>),
    /// A `use … as` of this name.
    Renamed(String),
}

#[derive(Clone, Copy, Default)]
pub struct TokenContext {
    /// The position in [`Bodies::all`] of the innermost body around the token.
    pub body: Option<usize>,
    /// Whether a macro decides if the token is compiled, and as what.
    pub is_up_to_a_macro: bool,
    /// Whether the token stands between an `impl` and its block.
    pub is_impl_head: bool,
}

impl Bodies {
    pub fn of(sources: &Sources, roots: Roots) -> Self {
        let mut bodies = Self {
            sources: sources.clone(),
            files: Vec::new(),
            all: Vec::new(),
            declarations: Vec::new(),
            matched_words: BTreeSet::new(),
        };
        for (name, content) in BuiltFiles::among(sources, roots).sources.0 {
            if content.tokens().is_exact {
                let contexts = bodies.read(&name, &content);
                bodies.files.push(SpreadFile {
                    name,
                    lines: lines_in_the_copy(content.tokens()),
                    content,
                    contexts,
                });
            }
        }
        bodies
    }

    /// The copy for the compiler. `rewrite` may give a token another text, on one line.
    pub fn spread(&self, rewrite: impl Fn(Spot, &str) -> Option<String>) -> Sources {
        let mut copy = self.sources.clone();
        for (file, SpreadFile { name, content, .. }) in self.files.iter().enumerate() {
            let mut code = String::new();
            for (token, (gap, text)) in with_gaps(content.tokens()).enumerate() {
                let rewritten = rewrite(Spot { file, token }, text);
                code += &gap;
                code += rewritten.as_deref().unwrap_or(text);
            }
            copy.0.insert(name.clone(), code.into());
        }
        copy
    }

    /// The token on this line of the copy. `path` ends with the crate's folder and a file's name.
    pub fn spot_at(&self, folder: &str, path: &str, line: u32) -> Option<Spot> {
        let (_, name) = path.rsplit_once(&format!("{folder}/"))?;
        let file = self.files.iter().position(|file| file.name == name)?;
        let lines = &self.files[file].lines;
        let token = lines.partition_point(|&earlier| earlier < line);
        (lines.get(token) == Some(&line)).then_some(Spot { file, token })
    }

    pub fn words(&self) -> impl Iterator<Item = (Spot, &str)> {
        self.files.iter().enumerate().flat_map(|(file, spread)| {
            let tokens = spread.content.tokens().list.iter().enumerate();
            tokens.filter_map(move |(token, text)| Some((Spot { file, token }, text.word()?)))
        })
    }

    /// The tokens of the file that holds this spot.
    pub fn tokens(&self, spot: Spot) -> &Tokens {
        self.files[spot.file].content.tokens()
    }

    pub fn file_name(&self, spot: Spot) -> &str {
        &self.files[spot.file].name
    }

    pub fn context(&self, spot: Spot) -> TokenContext {
        self.files[spot.file].contexts[spot.token]
    }

    pub fn block(&self, body: &Body) -> &[Token] {
        &self.tokens(body.start).list[body.block.clone()]
    }

    pub fn result(&self, body: &Body) -> &[Token] {
        &self.tokens(body.start).list[body.result.clone()]
    }

    /// A function as it is written, from its `fn` to the end of its result type.
    pub fn signature(&self, body: &Body) -> String {
        let tokens = self.tokens(body.start);
        tokens.written(body.start.token..body.result.end)
    }

    /// This name, and those that `use … as` may have changed into it.
    pub fn former_names<'n>(&'n self, name: &'n str) -> Vec<&'n str> {
        let mut names = vec![name];
        let mut next = 0;
        while let Some(&later) = names.get(next) {
            for declared in &self.declarations {
                if let Meaning::Renamed(former) = &declared.meaning
                    && declared.name.as_deref() == Some(later)
                    && !names.contains(&former.as_str())
                {
                    names.push(former);
                }
            }
            next += 1;
        }
        names
    }
}

/// What stands before each token in the copy, and the token's own text.
fn with_gaps(tokens: &Tokens) -> impl Iterator<Item = (String, &str)> {
    let mut previous_end = 0;
    (0..tokens.list.len()).map(move |at| {
        let bytes = tokens.bytes(at);
        let gap = tokens.text().get(previous_end..bytes.start);
        let mut gap = gap.unwrap_or_default().to_owned();
        // A line break would split a lifetime, or an operator such as `::`.
        let is_joined = matches!(
            &tokens.list[..=at],
            [.., Token::Punct('\''), _] | [.., Token::Punct(_), Token::Punct(_)]
        );
        if !is_joined {
            gap.push('\n');
        }
        previous_end = bytes.end;
        (gap, &tokens.text()[bytes])
    })
}

fn lines_in_the_copy(tokens: &Tokens) -> Vec<u32> {
    let mut lines = Vec::new();
    let mut line = 1;
    for (gap, text) in with_gaps(tokens) {
        line += gap.matches('\n').count();
        lines.push(line as u32);
        line += text.matches('\n').count();
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::rust::sources::LIB;

    fn bodies(code: &str) -> Bodies {
        Bodies::of(&Sources::from_texts([(LIB, code)]), Roots::Library)
    }

    #[test]
    fn each_line_of_the_copy_names_its_word() {
        let code = bodies("#!/bin/sh\n/// Docs.\nfn f(a: u8) { \"\n\"; a::b() }");
        let copy = code.spread(|_, _| None).text(LIB).unwrap();
        let mut named = Vec::new();
        for (text, line) in copy.lines().zip(1..) {
            let spot = code.spot_at("own", "own/src/lib.rs", line);
            if let Some(word) = spot.and_then(|spot| code.tokens(spot).list[spot.token].word()) {
                assert_eq!(text.trim(), word);
                named.push(word);
            }
        }
        assert_eq!(named, ["fn", "f", "a", "u8", "a", "b"]);
    }

    #[test]
    fn a_word_knows_what_stands_around_it() {
        let code = bodies(
            "impl Add for P { pub fn add() { fn inner() { one } two; m!(three) } }
             macro_rules! m { ($a:tt) => { fn made() { four } five } }",
        );
        let around = |wanted: &str| {
            let (spot, _) = code.words().find(|(_, word)| *word == wanted).unwrap();
            let context = code.context(spot);
            let body = context.body.map(|body| code.all[body].address.to_string());
            (body.unwrap_or_default(), context.is_up_to_a_macro)
        };
        assert_eq!(around("pub"), ("P::add".into(), false));
        assert_eq!(around("one"), ("inner".into(), false));
        assert_eq!(around("two"), ("P::add".into(), false));
        assert_eq!(around("three"), ("P::add".into(), true));
        assert_eq!(around("four"), ("made".into(), false));
        assert_eq!(around("five"), ("m".into(), false));
        let in_impl_head = code
            .words()
            .filter(|(spot, _)| code.context(*spot).is_impl_head);
        let in_impl_head: Vec<_> = in_impl_head.map(|(_, word)| word).collect();
        assert_eq!(in_impl_head, ["Add", "for", "P"]);
    }
}
