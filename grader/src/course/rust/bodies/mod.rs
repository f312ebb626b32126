//! Where the functions and macros of someone's crate stand among its tokens. It resolves no name:
//! the compiler is asked about a copy with a line for each token, so its lines name tokens.

mod addresses;
mod reading;

pub use addresses::Address;

use super::built_files::{BuiltFiles, Roots};
use super::sources::Sources;
use super::tokens::{Token, Tokens};
use std::collections::BTreeSet;
use std::ops::Range;

/// One token of the crate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    file: usize,
    pub token: usize,
}

/// A function, or one arm of a macro.
pub struct Body {
    pub address: Address,
    pub kind: Kind,
    /// Its `fn`, or the arm's opening bracket.
    pub start: Spot,
    pub block: Range<usize>,
    /// The tokens of its result type, and of the type that `Self` is.
    pub result: Range<usize>,
    pub self_type: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    /// Only the function around it can name it.
    InnerFunction,
    MacroArm,
}

/// A name that the crate gives to a type, or to anything by `use … as`.
#[derive(PartialEq)]
pub struct Declaration {
    /// A macro may be handed it.
    pub name: Option<String>,
    pub meaning: Meaning,
}

#[derive(PartialEq)]
pub enum Meaning {
    /// A struct, an enum, a union or a trait.
    NewType,
    Alias(Vec<Token>),
    Renamed(String),
}

struct File {
    name: String,
    tokens: Tokens,
    /// For each token: its line in the copy, and what stands around it.
    lines: Vec<u32>,
    contexts: Vec<Context>,
}

#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The innermost.
    pub body: Option<usize>,
    /// Whether a macro decides if it is compiled, and as what.
    pub is_up_to_a_macro: bool,
    /// Whether it stands before the block of an `impl`.
    pub is_impl_head: bool,
}

pub struct Bodies {
    sources: Sources,
    files: Vec<File>,
    pub all: Vec<Body>,
    pub declarations: Vec<Declaration>,
    /// The words that the crate's macros match, and so may give a meaning of their own.
    pub matched_words: BTreeSet<String>,
}

impl Spot {
    /// Another token of the same file.
    pub fn with(self, token: usize) -> Self {
        Self { token, ..self }
    }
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
            let tokens = Tokens::of(without_shebang(&content));
            if tokens.is_exact {
                let contexts = bodies.read(&name, &tokens);
                let mut line = 1;
                let lines = pieces(&tokens).map(|(gap, text)| {
                    let start = line + gap.matches('\n').count();
                    line = start + text.matches('\n').count();
                    start as u32
                });
                bodies.files.push(File {
                    lines: lines.collect(),
                    name,
                    tokens,
                    contexts,
                });
            }
        }
        bodies
    }

    /// The copy for the compiler. `rewrite` may give a token another text, on one line.
    pub fn spread(&self, rewrite: impl Fn(Spot, &str) -> Option<String>) -> Sources {
        let mut copy = self.sources.clone();
        for (file, File { name, tokens, .. }) in self.files.iter().enumerate() {
            let mut code = String::new();
            for (token, (gap, text)) in pieces(tokens).enumerate() {
                code += &gap;
                code += (rewrite(Spot { file, token }, text).as_deref()).unwrap_or(text);
            }
            copy.0.insert(name.clone(), code.into_bytes());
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
        self.files.iter().enumerate().flat_map(|(file, read)| {
            let tokens = read.tokens.list.iter().enumerate();
            tokens.filter_map(move |(token, text)| Some((Spot { file, token }, text.word()?)))
        })
    }

    /// Of the file that holds it.
    pub fn tokens(&self, spot: Spot) -> &Tokens {
        &self.files[spot.file].tokens
    }

    pub fn file_name(&self, spot: Spot) -> &str {
        &self.files[spot.file].name
    }

    pub fn context(&self, spot: Spot) -> Context {
        self.files[spot.file].contexts[spot.token]
    }

    pub fn block(&self, body: &Body) -> &[Token] {
        &self.tokens(body.start).list[body.block.clone()]
    }

    pub fn result(&self, body: &Body) -> &[Token] {
        &self.tokens(body.start).list[body.result.clone()]
    }

    /// From its `fn` to the end of its result type.
    pub fn signature(&self, body: &Body) -> String {
        (self.tokens(body.start)).written(body.start.token..body.result.end)
    }

    /// This name, and those that `use … as` may have changed into it.
    pub fn former_names<'n>(&'n self, name: &'n str) -> Vec<&'n str> {
        let (mut names, mut next) = (vec![name], 0);
        while let Some(&later) = names.get(next) {
            for declared in &self.declarations {
                if let Meaning::Renamed(former) = &declared.meaning
                    && declared.name.as_deref() == Some(later)
                    && !names.contains(&&**former)
                {
                    names.push(former);
                }
            }
            next += 1;
        }
        names
    }
}

/// The text of each token, and what stands before it in the copy.
fn pieces(tokens: &Tokens) -> impl Iterator<Item = (String, &str)> {
    let mut end = 0;
    (0..tokens.list.len()).map(move |at| {
        let bytes = tokens.bytes(at);
        let gap = tokens.text().get(end..bytes.start).unwrap_or_default();
        let is_joined = matches!(
            &tokens.list[..=at],
            [.., Token::Punct('\''), _] | [.., Token::Punct(_), Token::Punct(_)]
        );
        end = bytes.end;
        let gap = if is_joined {
            gap.into()
        } else {
            format!("{gap}\n")
        };
        (gap, tokens.text().get(bytes).unwrap_or_default())
    })
}

/// The compiler skips it, and the lexer does not.
fn without_shebang(content: &[u8]) -> &[u8] {
    match content.strip_prefix(b"#!") {
        Some(rest) if !rest.trim_ascii_start().starts_with(b"[") => {
            &rest[memchr::memchr(b'\n', rest).unwrap_or(rest.len())..]
        }
        _ => content,
    }
}
