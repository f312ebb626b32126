//! Anyone's Rust as a flat list of tokens. It need not compile, and no nesting is too deep.
//!
//! [`Tokens::of`] does its best with any text, and is for messages. [`Tokens::exact`] gives every
//! token or none, and is for deciding how code may be built. A whole file keeps both once they are
//! made, so ask its `SourceFile` for them.

use super::lexer::{self, Lexeme, LexemeKind};
use std::ops::Range;
use std::sync::Arc;

/// How many tokens may stand before an item's body. The limit keeps a search short in text that
/// has no bodies.
const MAX_HEAD_TOKENS: usize = 200;

/// The tokens are those that a macro would see. So a lifetime is a quote and a word, `::` is two
/// marks, and a doc comment is the attribute `#[doc = ".."]`.
#[derive(Clone, Debug, PartialEq, Hash)]
pub(crate) enum Token {
    /// A keyword or a name, without any `r#`.
    Word(String),
    /// The value of a string literal.
    Text(String),
    /// Any other literal, as it is written.
    OtherLiteral(String),
    Punct(char),
    Open(char),
    Close,
}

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

/// The tokens of a text. Its methods name a token by its position in `list`.
#[derive(Clone)]
pub(crate) struct Tokens {
    pub list: Vec<Token>,
    /// Whether the text is made of Rust's tokens, and its brackets match. If not, the list is only
    /// a good guess.
    pub is_exact: bool,
    text: Arc<str>,
    places: Vec<TokenPlace>,
    /// For each token, the position after it and after all that it opens.
    ends: Vec<usize>,
}

#[derive(Clone)]
struct TokenPlace {
    line: usize,
    bytes: Range<usize>,
}

impl Tokens {
    /// The tokens of any text, without comments and tests, which the grader never compiles.
    pub fn of(code: &str) -> Self {
        Self::all(code).without_tests()
    }

    /// The tokens of any text, with tests but without comments.
    pub fn with_tests(code: &str) -> Self {
        Self::all(code).without_doc_comments()
    }

    /// Every token that the compiler sees, with tests and doc comments. There are none if the
    /// compiler could read the text in another way, or if text around it could change its meaning.
    pub fn exact(code: &str) -> Option<Self> {
        Some(Self::all(code)).filter(Self::can_decide_a_build)
    }

    pub(super) fn all(code: &str) -> Self {
        let start = lexer::shebang_length(code).unwrap_or(0);
        let whole = TokenReader::read(start, lexer::lexemes(&code[start..]));
        let is_exact = whole.is_exact();
        let read = if is_exact {
            whole
        } else {
            // One stray quote turns all later code into strings, so each line gets a fresh start.
            let lines = code[start..].split_inclusive('\n');
            TokenReader::read(start, lines.flat_map(lexer::lexemes))
        };
        Self::new(code.into(), read.list, read.places, is_exact)
    }

    /// A shebang is skipped only at the start of a file. Wherever else the text is put, that line
    /// would be code that nobody has looked at.
    pub(super) fn can_decide_a_build(&self) -> bool {
        self.is_exact && lexer::shebang_length(&self.text).is_none()
    }

    fn new(text: Arc<str>, list: Vec<Token>, places: Vec<TokenPlace>, is_exact: bool) -> Self {
        let mut ends: Vec<usize> = (1..=list.len()).collect();
        let mut open = Vec::new();
        for (at, token) in list.iter().enumerate() {
            match token {
                Token::Open(_) => {
                    ends[at] = list.len();
                    open.push(at);
                }
                Token::Close if let Some(start) = open.pop() => ends[start] = at + 1,
                _ => {}
            }
        }
        Self {
            list,
            is_exact,
            text,
            places,
            ends,
        }
    }

    /// The text that [`Self::bytes`] counts in.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line on which a token starts, counted from 1.
    pub fn line(&self, at: usize) -> usize {
        self.places[at].line
    }

    pub fn bytes(&self, at: usize) -> Range<usize> {
        self.places[at].bytes.clone()
    }

    /// The bytes of a token and of all that it opens.
    pub fn bytes_of_tree(&self, at: usize) -> Range<usize> {
        self.bytes(at).start..self.bytes(self.after(at) - 1).end
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.list.iter().filter_map(Token::word)
    }

    pub fn has_one_of(&self, words: &[&str]) -> bool {
        self.list.iter().any(|token| token.is_one_of(words))
    }

    /// These tokens as they are written, but on one line and without comments.
    pub fn written(&self, tokens: Range<usize>) -> String {
        let mut written = String::new();
        let mut previous_end = None;
        for TokenPlace { bytes, .. } in &self.places[tokens] {
            let gap = self
                .text
                .get(previous_end.unwrap_or(bytes.start)..bytes.start);
            let spaces = gap.filter(|gap| gap.bytes().all(|byte| byte == b' '));
            written += spaces.unwrap_or(" ");
            written += &self.text[bytes.clone()];
            previous_end = Some(bytes.end);
        }
        written
    }

    /// The position after this token, and after all that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.ends[at]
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

    /// The tokens of this range that stand in no brackets, nor between `<` and `>`.
    pub fn outside_angles(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Token)> {
        let mut depth = 0_usize;
        self.siblings(range.start)
            .take_while(move |(at, _)| *at < range.end)
            .filter(move |&(at, token)| {
                let ends_an_arrow = || self.list[..at].last() == Some(&Token::Punct('-'));
                match token {
                    Token::Punct('<') => depth += 1,
                    Token::Punct('>') if !ends_an_arrow() => depth = depth.saturating_sub(1),
                    _ => {}
                }
                depth == 0
            })
    }

    /// The position of the `;` that ends the statement or the item which goes on at `start`.
    pub fn semicolon(&self, start: usize) -> Option<usize> {
        self.siblings(start)
            .find(|(_, token)| **token == Token::Punct(';'))
            .map(|(at, _)| at)
    }

    /// Where the body opens, for an item whose head goes on at `start`. In half-written code,
    /// that is a bracket that never closes.
    pub fn body(&self, start: usize) -> Option<usize> {
        let opens_body = |&(at, token): &(usize, &Token)| match token {
            Token::Open(bracket) => *bracket == '{' || self.tree(at).last() != Some(&Token::Close),
            _ => false,
        };
        self.siblings(start)
            .take(MAX_HEAD_TOKENS)
            // A sentence about a function is no definition.
            .take_while(|(_, token)| !matches!(token, Token::Punct(';' | '.' | '`')))
            .find(opens_body)
            .map(|(at, _)| at)
    }

    /// Whether text can be added safely. A doc comment or attribute left dangling at the end is an
    /// error, which what follows would hide.
    pub fn ends_with_an_item(&self) -> bool {
        matches!(
            self.siblings(0).last(),
            Some((_, Token::Punct(';') | Token::Open('{')))
        )
    }

    pub(super) fn without_tests(&self) -> Self {
        self.without(|at| self.after_test(at).or_else(|| self.after_doc_comment(at)))
    }

    pub(super) fn without_doc_comments(&self) -> Self {
        self.without(|at| self.after_doc_comment(at))
    }

    /// `after_unwanted` gives the end of what is to be left out, if that starts at a position.
    fn without(&self, after_unwanted: impl Fn(usize) -> Option<usize>) -> Self {
        let mut list = Vec::new();
        let mut places = Vec::new();
        let mut at = 0;
        while at < self.list.len() {
            if let Some(after) = after_unwanted(at) {
                at = after;
            } else {
                list.push(self.list[at].clone());
                places.push(self.places[at].clone());
                at += 1;
            }
        }
        Self::new(self.text.clone(), list, places, self.is_exact)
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
        let bracket = self.attribute(at)?;
        matches!(&self.tree(bracket)[1..], [doc, Punct('='), Text(_), Close] if doc.is("doc"))
            .then(|| self.after(bracket))
    }

    /// The position after an item that starts here with `#[test]` or `#[cfg(test)]`.
    fn after_test(&self, at: usize) -> Option<usize> {
        use Token::{Close, Open, Punct};
        let bracket = self.attribute(at)?;
        let is_for_tests = match &self.tree(bracket)[1..] {
            [test, Close] => test.is("test"),
            [cfg, Open('('), test, Close, Close] => cfg.is("cfg") && test.is("test"),
            _ => false,
        };
        if !is_for_tests {
            return None;
        }
        let mut item = self.siblings(self.after(bracket)).take(MAX_HEAD_TOKENS);
        let is_modifier = |token: &Token| matches!(token, Punct('#') | Open('[' | '('));
        let (_, keyword) = item.find(|(_, token)| !is_modifier(token) && !token.is("pub"))?;
        let (last, _) = item.find(|(_, token)| matches!(token, Open('{') | Punct(';')))?;
        let is_item = keyword.is_one_of(&["mod", "fn", "const", "static"]);
        is_item.then(|| self.after(last))
    }
}

/// Turns lexemes into tokens, and notes whatever is wrong with them.
struct TokenReader {
    list: Vec<Token>,
    places: Vec<TokenPlace>,
    /// The line on which the next lexeme starts.
    line: usize,
    /// The closing bracket that each open one waits for.
    awaited: Vec<char>,
    has_flaw: bool,
}

impl TokenReader {
    /// `start` is the byte of the first line at which the lexemes start.
    fn read<'t>(mut start: usize, lexemes: impl Iterator<Item = Lexeme<'t>>) -> Self {
        let mut reader = Self {
            list: Vec::new(),
            places: Vec::new(),
            line: 1,
            awaited: Vec::new(),
            has_flaw: false,
        };
        for lexeme in lexemes {
            let end = start + lexeme.text.len();
            reader.add(lexeme, start..end);
            reader.has_flaw |= lexeme.is_flawed;
            reader.line += lexeme.text.bytes().filter(|&byte| byte == b'\n').count();
            start = end;
        }
        reader
    }

    fn is_exact(&self) -> bool {
        !self.has_flaw && self.awaited.is_empty()
    }

    fn add(&mut self, lexeme: Lexeme, bytes: Range<usize>) {
        let word = |text: &str| Token::Word(text.strip_prefix("r#").unwrap_or(text).into());
        match lexeme.kind {
            LexemeKind::Whitespace | LexemeKind::Comment => {}
            LexemeKind::DocComment { is_inner } => self.add_doc(lexeme.text, is_inner, bytes),
            LexemeKind::Word => self.push(word(lexeme.text), bytes),
            LexemeKind::Lifetime => {
                self.push(Token::Punct('\''), bytes.start..bytes.start + 1);
                self.push(word(&lexeme.text[1..]), bytes.start + 1..bytes.end);
            }
            LexemeKind::Number
            | LexemeKind::String
            | LexemeKind::RawString
            | LexemeKind::OtherQuoted => match lexeme.string_value() {
                Some(value) => self.push(Token::Text(value), bytes),
                None => self.push(Token::OtherLiteral(lexeme.text.into()), bytes),
            },
            LexemeKind::Mark => {
                for mark in lexeme.text.chars() {
                    let token = self.bracket(mark).unwrap_or(Token::Punct(mark));
                    self.push(token, bytes.clone());
                }
            }
        }
    }

    fn bracket(&mut self, mark: char) -> Option<Token> {
        let closing = match mark {
            '(' => ')',
            '[' => ']',
            '{' => '}',
            ')' | ']' | '}' => {
                self.has_flaw |= self.awaited.pop() != Some(mark);
                return Some(Token::Close);
            }
            _ => return None,
        };
        self.awaited.push(closing);
        Some(Token::Open(mark))
    }

    /// Each token of the attribute has the place of the whole comment.
    fn add_doc(&mut self, comment: &str, is_inner: bool, bytes: Range<usize>) {
        let (opening, text) = comment.split_at("///".len());
        let text = match text.strip_suffix("*/") {
            Some(within) if opening.starts_with("/*") => within,
            _ => text,
        };
        self.push(Token::Punct('#'), bytes.clone());
        if is_inner {
            self.push(Token::Punct('!'), bytes.clone());
        }
        for token in [
            Token::Open('['),
            Token::Word("doc".into()),
            Token::Punct('='),
            Token::Text(text.into()),
            Token::Close,
        ] {
            self.push(token, bytes.clone());
        }
    }

    fn push(&mut self, token: Token, bytes: Range<usize>) {
        self.list.push(token);
        self.places.push(TokenPlace {
            line: self.line,
            bytes,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::files;
    use proc_macro2::{Delimiter, TokenStream, TokenTree};

    #[test]
    fn text_that_could_be_read_in_two_ways_has_no_exact_tokens() {
        for code in [
            "#!/*\nunsafe fn f() {} // */",
            "fn f() { /* }",
            "fn f() { \" }",
            "fn f() { r#\"\" }",
            "fn f() { ' }",
            "fn f() { ( }",
            "fn f() { (] }",
            "fn f() {} }",
            "fn f() {",
            "fn f() { `a` }",
            "fn f() { \0 }",
        ] {
            assert!(Tokens::exact(code).is_none(), "{code}");
        }
        assert!(Tokens::exact("#![allow(unused)]\nfn f<'a>() { ('(', \"]\"); }").is_some());
    }

    #[test]
    fn a_shebang_is_skipped_as_the_compiler_skips_it() {
        let tokens = Tokens::of("#!/*\nmod a; // */");
        assert!(tokens.is_exact);
        assert_eq!(tokens.written(0..tokens.list.len()), "mod a;");
        assert_eq!(tokens.line(0), 2);
    }

    #[test]
    fn a_stray_quote_hides_only_the_rest_of_its_line() {
        let tokens = Tokens::of("a \" b\nc \"d\" e");
        assert_eq!(tokens.words().collect::<Vec<_>>(), ["a", "c", "e"]);
    }

    /// Each token of `stream`, with its line.
    fn flattened(stream: TokenStream, flat: &mut Vec<(Token, usize)>) {
        for tree in stream {
            let line = tree.span().start().line;
            let token = match tree {
                TokenTree::Group(group) => {
                    let bracket = match group.delimiter() {
                        Delimiter::Brace => '{',
                        Delimiter::Bracket => '[',
                        _ => '(',
                    };
                    flat.push((Token::Open(bracket), line));
                    flattened(group.stream(), flat);
                    flat.push((Token::Close, group.span_close().start().line));
                    continue;
                }
                TokenTree::Ident(word) => Token::Word(word.to_string().replace("r#", "")),
                TokenTree::Punct(mark) => Token::Punct(mark.as_char()),
                TokenTree::Literal(literal) => match syn::Lit::new(literal.clone()) {
                    syn::Lit::Str(text) => Token::Text(text.value()),
                    _ => Token::OtherLiteral(literal.to_string()),
                },
            };
            flat.push((token, line));
        }
    }

    /// Stored fingerprints of lines are made of tokens, so they must stay the same for good.
    #[test]
    fn the_tokens_of_real_code_are_those_that_a_macro_sees() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/course");
        let paths = files::walk_readable(&folder);
        assert!(paths.len() > 20);
        for path in paths
            .iter()
            .filter(|path| path.extension() == Some("rs".as_ref()))
        {
            let code = files::read_text(path).unwrap();
            let mut wanted = Vec::new();
            flattened(code.parse().unwrap(), &mut wanted);
            let tokens = Tokens::exact(&code).unwrap();
            let lines = tokens.places.iter().map(|place| place.line);
            let found: Vec<_> = tokens.list.iter().cloned().zip(lines).collect();
            assert!(found == wanted, "{}", path.display());
        }
    }
}
