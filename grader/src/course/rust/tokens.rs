//! Anyone's Rust as a flat list of tokens. It need not compile, and no nesting is too deep.
//!
//! [`Tokens::of`] does its best with any file, and is for messages. [`Tokens::exact`] gives every
//! token or none, and is for deciding how code may be built.

use crate::support::files;
use proc_macro2::{Delimiter, Literal, TokenStream, TokenTree};
use std::ops::Range;

/// Before an item's body. It keeps a search through text that has no bodies short.
const MAX_HEAD_TOKENS: usize = 200;

#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) enum Token {
    Word(String),
    /// The value of a string literal.
    Text(String),
    OtherLiteral(String),
    Punct(char),
    Open(char),
    Close,
}

pub(crate) struct Tokens {
    pub list: Vec<Token>,
    /// False if it is not Rust, or its brackets do not match. Then no literal is recognised.
    pub is_exact: bool,
    text: String,
    places: Vec<Place>,
    after: Vec<usize>,
}

#[derive(Clone)]
struct Place {
    line: usize,
    bytes: Range<usize>,
}

type Lexed = Vec<(Token, Place)>;

impl Token {
    pub fn word(&self) -> Option<&str> {
        match self {
            Self::Word(word) => Some(word),
            _ => None,
        }
    }

    pub fn is(&self, word: &str) -> bool {
        self.word() == Some(word)
    }

    pub fn is_one_of(&self, words: &[&str]) -> bool {
        self.word().is_some_and(|word| words.contains(&word))
    }
}

impl Tokens {
    /// Without comments and tests, which the grader never compiles.
    pub fn of(content: &[u8]) -> Self {
        Self::lenient(content).without(Self::after_uncompiled)
    }

    /// The same with tests, for the course's own.
    pub fn with_tests(content: &[u8]) -> Self {
        Self::lenient(content).without(Self::after_doc_comment)
    }

    fn lenient(content: &[u8]) -> Self {
        let lossy = |_| String::from_utf8_lossy(content).into();
        // Without its zeros, most of what Notepad saves as UTF-16 can be read.
        let text = files::decode(content)
            .unwrap_or_else(lossy)
            .replace('\0', "");
        let lexed = lex(&text, |literal| match syn::Lit::new(literal.clone()) {
            syn::Lit::Str(text) => Token::Text(text.value()),
            _ => Token::OtherLiteral(literal.to_string()),
        });
        let is_exact = lexed.is_some();
        let lexed = lexed.unwrap_or_else(|| split_roughly(&text));
        Self::new(text, lexed, is_exact)
    }

    /// All that the compiler sees, with tests and doc comments. Strings are not given their value.
    pub fn exact(code: &str) -> Option<Self> {
        // The compiler skips a shebang line and this lexer does not, so one could hide code.
        if code.starts_with("#!") && !code.starts_with("#![") {
            return None;
        }
        let lexed = lex(code, |literal| Token::OtherLiteral(literal.to_string()))?;
        Some(Self::new(code.into(), lexed, true))
    }

    fn new(text: String, lexed: Lexed, is_exact: bool) -> Self {
        let (list, places): (Vec<_>, _) = lexed.into_iter().unzip();
        let (mut after, mut open) = (Vec::from_iter(1..=list.len()), Vec::new());
        for (at, token) in list.iter().enumerate() {
            match token {
                Token::Open(_) => {
                    after[at] = list.len();
                    open.push(at);
                }
                Token::Close if let Some(start) = open.pop() => after[start] = at + 1,
                _ => {}
            }
        }
        Self {
            list,
            is_exact,
            text,
            places,
            after,
        }
    }

    /// What [`Self::bytes`] counts in.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line(&self, at: usize) -> usize {
        self.places[at].line
    }

    pub fn bytes(&self, at: usize) -> Range<usize> {
        self.places[at].bytes.clone()
    }

    /// These tokens as they are written, but on one line and without comments.
    pub fn written(&self, tokens: Range<usize>) -> String {
        let (mut written, mut end) = (String::new(), None);
        for Place { bytes, .. } in &self.places[tokens] {
            let gap = self.text.get(end.unwrap_or(bytes.start)..bytes.start);
            written += gap
                .filter(|gap| gap.chars().all(|c| c == ' '))
                .unwrap_or(" ");
            written += self.text.get(bytes.clone()).unwrap_or_default();
            end = Some(bytes.end);
        }
        written
    }

    /// The position after this token, and after all that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.after[at]
    }

    /// This token, with all that it opens.
    pub fn tree(&self, at: usize) -> &[Token] {
        &self.list[at..self.after(at)]
    }

    /// The tokens from `start` to the end of their brackets, without what they open.
    pub fn siblings(&self, start: usize) -> impl Iterator<Item = (usize, &Token)> {
        let get = |at: usize| Some((at, self.list.get(at)?));
        std::iter::successors(get(start), move |&(at, _)| get(self.after(at)))
            .take_while(|(_, token)| **token != Token::Close)
    }

    /// Where the body opens, for an item whose head goes on at `start`. In half-written code,
    /// that is a bracket that never closes.
    pub fn body(&self, start: usize) -> Option<usize> {
        let head = self.siblings(start).take(MAX_HEAD_TOKENS);
        // A sentence about a function is no definition.
        let mut head =
            head.take_while(|(_, token)| !matches!(token, Token::Punct(';' | '.' | '`')));
        let opens_body = |&(at, token): &(usize, &Token)| match token {
            Token::Open(bracket) => *bracket == '{' || self.tree(at).last() != Some(&Token::Close),
            _ => false,
        };
        head.find(opens_body).map(|(at, _)| at)
    }

    /// Where words such as `pub` and `const` start, before this `fn`.
    pub fn start_of_head(&self, keyword: usize) -> usize {
        use Token::{Close, Open, Punct, Text, Word};
        let mut before = &self.list[..keyword];
        loop {
            before = match before {
                [rest @ .., word]
                    if word.is_one_of(&["pub", "const", "async", "unsafe", "extern"]) =>
                {
                    rest
                }
                [rest @ .., word, Text(_)] if word.is("extern") => rest,
                [rest @ .., word, Open('('), _, Close] if word.is("pub") => rest,
                [rest @ .., Punct('$'), Word(_)] => rest,
                _ => return before.len(),
            };
        }
    }

    /// Whether text can be added safely. A doc comment or attribute left dangling at the end is an
    /// error, which what follows would hide.
    pub fn ends_with_an_item(&self) -> bool {
        matches!(
            self.siblings(0).last(),
            Some((_, Token::Punct(';') | Token::Open('{')))
        )
    }

    fn without(self, after_unwanted: fn(&Self, usize) -> Option<usize>) -> Self {
        let (mut kept, mut at) = (Lexed::new(), 0);
        while let Some(token) = self.list.get(at) {
            at = after_unwanted(&self, at).unwrap_or_else(|| {
                kept.push((token.clone(), self.places[at].clone()));
                at + 1
            });
        }
        Self::new(self.text, kept, self.is_exact)
    }

    /// The position of the `[` of an attribute that starts here.
    fn attribute(&self, at: usize) -> Option<usize> {
        use Token::{Open, Punct};
        match &self.list[at..] {
            [Punct('#'), Open('['), ..] => Some(at + 1),
            [Punct('#'), Punct('!'), Open('['), ..] => Some(at + 2),
            _ => None,
        }
    }

    fn after_doc_comment(&self, at: usize) -> Option<usize> {
        use Token::{Close, Punct, Text};
        let start = self.attribute(at)?;
        matches!(&self.tree(start)[1..], [doc, Punct('='), Text(_), Close] if doc.is("doc"))
            .then(|| self.after(start))
    }

    /// The position after a doc comment, a test or a test module that starts here.
    fn after_uncompiled(&self, at: usize) -> Option<usize> {
        use Token::{Close, Open, Punct};
        let start = self.attribute(at)?;
        let is_for_tests = match &self.tree(start)[1..] {
            [test, Close] => test.is("test"),
            [cfg, Open('('), test, Close, Close] => cfg.is("cfg") && test.is("test"),
            _ => false,
        };
        if !is_for_tests {
            return self.after_doc_comment(at);
        }
        let mut item = self.siblings(self.after(start)).take(MAX_HEAD_TOKENS);
        let is_modifier = |token: &Token| matches!(token, Punct('#') | Open('[' | '('));
        let (_, keyword) = item.find(|(_, token)| !is_modifier(token) && !token.is("pub"))?;
        let (end, _) = item.find(|(_, token)| matches!(token, Open('{') | Punct(';')))?;
        let is_item = keyword.is_one_of(&["mod", "fn", "const", "static"]);
        is_item.then(|| self.after(end))
    }
}

fn lex(text: &str, literal: fn(Literal) -> Token) -> Option<Lexed> {
    // The lexer keeps every text that a thread has given it, until that thread ends.
    std::thread::scope(|scope| {
        let lexer = scope.spawn(|| Some(flatten(text.parse().ok()?, literal)));
        lexer.join().ok()?
    })
}

/// No recursion: brackets can be nested deeply enough to overflow the stack.
fn flatten(file: TokenStream, literal: fn(Literal) -> Token) -> Lexed {
    let place = |span: proc_macro2::Span| Place {
        line: span.start().line,
        bytes: span.byte_range(),
    };
    let (mut lexed, mut open) = (Lexed::new(), vec![(file.into_iter(), None)]);
    while let Some((innermost, close)) = open.last_mut() {
        let Some(tree) = innermost.next() else {
            lexed.extend(close.map(|close| (Token::Close, place(close))));
            open.pop();
            continue;
        };
        let mut span = tree.span();
        let token = match tree {
            TokenTree::Group(group) => {
                span = group.span_open();
                open.push((group.stream().into_iter(), Some(group.span_close())));
                Token::Open(match group.delimiter() {
                    Delimiter::Brace => '{',
                    Delimiter::Bracket => '[',
                    Delimiter::Parenthesis | Delimiter::None => '(',
                })
            }
            TokenTree::Ident(word) => Token::Word(word.to_string().trim_start_matches("r#").into()),
            TokenTree::Punct(mark) => Token::Punct(mark.as_char()),
            TokenTree::Literal(written) => literal(written),
        };
        lexed.push((token, place(span)));
    }
    lexed
}

/// For what the lexer refuses, such as code that is half written.
fn split_roughly(text: &str) -> Lexed {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut lexed, mut line_start) = (Lexed::new(), 0);
    for (whole, line) in text.split_inclusive('\n').zip(1..) {
        let code = whole.split_once("//").map_or(whole, |(code, _)| code);
        let mut characters = code.char_indices().peekable();
        while let Some((start, first)) = characters.next() {
            let mut end = start + first.len_utf8();
            let token = match first {
                '(' | '[' | '{' => Token::Open(first),
                ')' | ']' | '}' => Token::Close,
                _ if first.is_whitespace() => continue,
                _ if is_in_word(first) => {
                    while let Some((_, next)) = characters.next_if(|&(_, c)| is_in_word(c)) {
                        end += next.len_utf8();
                    }
                    Token::Word(code[start..end].into())
                }
                _ => Token::Punct(first),
            };
            let bytes = line_start + start..line_start + end;
            lexed.push((token, Place { line, bytes }));
        }
        line_start += whole.len();
    }
    lexed
}
