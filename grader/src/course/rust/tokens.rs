//! A student's file as a flat list of tokens. It need not compile, and no nesting is too deep.

use crate::support::files;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Before an item's body. It keeps a search through text that has no bodies short.
pub(crate) const MAX_HEAD_TOKENS: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token {
    Word(String),
    /// The value of a string literal.
    Text(String),
    OtherLiteral(String),
    Mark(char),
    Open(char),
    Close,
}

/// Without comments and tests, which the grader never compiles.
pub(crate) struct Tokens {
    pub list: Vec<Token>,
    /// False if it is not Rust, or its brackets do not match. Then no literal is recognised.
    pub is_exact: bool,
    lines: Vec<usize>,
    after: Vec<usize>,
}

/// Each with its line.
type Lexed = Vec<(Token, usize)>;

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
}

impl Tokens {
    pub fn of(content: &[u8]) -> Self {
        let lossy = |_| String::from_utf8_lossy(content).into();
        // Without its zeros, most of what Notepad saves as UTF-16 can be read.
        let text = files::decode(content)
            .unwrap_or_else(lossy)
            .replace('\0', "");
        // The lexer keeps every text that a thread has given it, until that thread ends.
        let lexed = std::thread::scope(|scope| {
            let lexer = scope.spawn(|| text.parse().ok().map(flatten));
            lexer.join().ok().flatten()
        });
        let is_exact = lexed.is_some();
        Self::new(lexed.unwrap_or_else(|| split_roughly(&text)), is_exact).compiled()
    }

    fn new(lexed: Lexed, is_exact: bool) -> Self {
        let (list, lines): (Vec<_>, _) = lexed.into_iter().unzip();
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
            lines,
            after,
        }
    }

    pub fn line(&self, at: usize) -> usize {
        self.lines[at]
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

    fn compiled(self) -> Self {
        let (mut kept, mut at) = (Lexed::new(), 0);
        while let Some(token) = self.list.get(at) {
            at = self.after_uncompiled(at).unwrap_or_else(|| {
                kept.push((token.clone(), self.line(at)));
                at + 1
            });
        }
        Self::new(kept, self.is_exact)
    }

    /// The position after a doc comment, a test or a test module that starts here.
    fn after_uncompiled(&self, at: usize) -> Option<usize> {
        use Token::{Close, Mark, Open, Text};
        let start = match &self.list[at..] {
            [Mark('#'), Open('['), ..] => at + 1,
            [Mark('#'), Mark('!'), Open('['), ..] => at + 2,
            _ => return None,
        };
        let is_for_tests = match &self.tree(start)[1..] {
            [doc, Mark('='), Text(_), Close] if doc.is("doc") => return Some(self.after(start)),
            [test, Close] => test.is("test"),
            [cfg, Open('('), test, Close, Close] => cfg.is("cfg") && test.is("test"),
            _ => false,
        };
        if !is_for_tests {
            return None;
        }
        let mut item = self.siblings(self.after(start)).take(MAX_HEAD_TOKENS);
        let is_modifier = |token: &Token| matches!(token, Mark('#') | Open('[' | '('));
        let (_, keyword) = item.find(|(_, token)| !is_modifier(token) && !token.is("pub"))?;
        let (end, _) = item.find(|(_, token)| matches!(token, Open('{') | Mark(';')))?;
        let is_item = ["mod", "fn", "const", "static"].contains(&keyword.word()?);
        is_item.then(|| self.after(end))
    }
}

fn flatten(file: TokenStream) -> Lexed {
    let (mut lexed, mut open) = (Lexed::new(), vec![file.into_iter()]);
    let mut line = 1;
    while let Some(innermost) = open.last_mut() {
        let Some(tree) = innermost.next() else {
            open.pop();
            lexed.extend((!open.is_empty()).then_some((Token::Close, line)));
            continue;
        };
        line = tree.span().start().line;
        let token = match tree {
            TokenTree::Group(group) => {
                open.push(group.stream().into_iter());
                Token::Open(match group.delimiter() {
                    Delimiter::Brace => '{',
                    Delimiter::Bracket => '[',
                    Delimiter::Parenthesis | Delimiter::None => '(',
                })
            }
            TokenTree::Ident(word) => Token::Word(word.to_string().trim_start_matches("r#").into()),
            TokenTree::Punct(mark) => Token::Mark(mark.as_char()),
            TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
                syn::Lit::Str(text) => Token::Text(text.value()),
                _ => Token::OtherLiteral(literal.to_string()),
            },
        };
        lexed.push((token, line));
    }
    lexed
}

/// For what the lexer refuses, such as code that is half written.
fn split_roughly(text: &str) -> Lexed {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut lexed = Lexed::new();
    for (line, number) in text.lines().zip(1..) {
        let code = line.split_once("//").map_or(line, |(code, _)| code);
        for piece in code.split_inclusive(|c| !is_in_word(c)) {
            let word = piece.trim_end_matches(|c| !is_in_word(c));
            lexed.extend((!word.is_empty()).then(|| (Token::Word(word.into()), number)));
            let mark = piece[word.len()..].trim().chars().map(|mark| match mark {
                '(' | '[' | '{' => Token::Open(mark),
                ')' | ']' | '}' => Token::Close,
                _ => Token::Mark(mark),
            });
            lexed.extend(mark.map(|mark| (mark, number)));
        }
    }
    lexed
}
