//! The syntax of `Debug` output: words, quoted literals, and items between brackets.

use std::ops::Range;

/// Why a part of the text cannot be read.
pub struct Misreading {
    pub span: Range<usize>,
    pub message: String,
    pub help: String,
}

pub type Reading<T> = Result<T, Misreading>;

/// A position in a text. It steps over the spaces before whatever it reads.
#[derive(Clone)]
pub struct Cursor<'t> {
    text: &'t str,
    position: usize,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, position: 0 }
    }

    /// The text from the next character that is no space.
    pub fn rest(&mut self) -> &'t str {
        let rest = self.text[self.position..].trim_start();
        self.position = self.text.len() - rest.len();
        rest
    }

    /// Where whatever is read next starts.
    pub fn start(&mut self) -> usize {
        self.rest();
        self.position
    }

    /// What has been read since `start`.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        start..self.position
    }

    pub fn next_character(&mut self) -> Option<char> {
        let character = self.rest().chars().next()?;
        self.position += character.len_utf8();
        Some(character)
    }

    /// Steps over `mark` if it comes next, and says whether it did.
    pub fn take(&mut self, mark: &str) -> bool {
        let is_there = self.rest().starts_with(mark);
        if is_there {
            self.position += mark.len();
        }
        is_there
    }

    pub fn require(&mut self, mark: &str) -> Reading<()> {
        if self.take(mark) {
            return Ok(());
        }
        Err(self.refuse_here(format!("`{mark}` should come here"), ""))
    }

    /// Reads a name or a number. The word is empty if something else comes next.
    pub fn word(&mut self) -> &'t str {
        let rest = self.rest();
        let is_end = |c: char| !c.is_alphanumeric() && !"_.+-@".contains(c);
        let word = &rest[..rest.find(is_end).unwrap_or(rest.len())];
        self.position += word.len();
        word
    }

    pub fn text_literal(&mut self) -> Option<String> {
        let literal: syn::LitStr = syn::parse_str(self.quoted('"')?).ok()?;
        Some(literal.value())
    }

    pub fn char_literal(&mut self) -> Option<char> {
        let literal: syn::LitChar = syn::parse_str(self.quoted('\'')?).ok()?;
        Some(literal.value())
    }

    /// Reads a literal as it is written, with its quotes and escapes.
    fn quoted(&mut self, quote: char) -> Option<&'t str> {
        let rest = self.rest();
        let mut is_escaped = false;
        let inner_length = rest.strip_prefix(quote)?.find(|c| {
            let is_end = c == quote && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_end
        })?;
        let literal = &rest[..inner_length + 2];
        self.position += literal.len();
        Some(literal)
    }

    /// Reads items with commas between them, and the bracket that closes them.
    pub fn items_until<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Reading<T>,
    ) -> Reading<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") && !self.rest().starts_with(close) {
                return Err(self.refuse_here(format!("`,` or `{close}` should come here"), ""));
            }
        }
        Ok(items)
    }

    /// Objects to whatever comes next.
    pub fn refuse_here(
        &mut self,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Misreading {
        let start = self.start();
        self.refuse_from(start, message, help)
    }

    /// Objects to what has been read since `start`.
    pub fn refuse_from(
        &self,
        start: usize,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Misreading {
        let span = self.span_from(start);
        if self.text[start..].starts_with('…') {
            return Misreading {
                span,
                message: "a part of this value was left out when it was printed".into(),
                help: "write it out, or start from its case with --case".into(),
            };
        }
        Misreading {
            span,
            message: message.into(),
            help: help.into(),
        }
    }
}
