//! The content of one file of a crate, which keeps what has been read from it.
//!
//! Many stages ask for the tokens or the functions of the same file. They are worked out when the
//! first one asks, and every copy of the file shares them.

use super::definitions::Definitions;
use super::tokens::Tokens;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

/// It is compared and hashed as its bytes are, and is cheap to clone.
#[derive(Clone, Default)]
pub struct SourceFile(Arc<SharedContent>);

#[derive(Default)]
struct SharedContent {
    bytes: Vec<u8>,
    all_tokens: OnceLock<Tokens>,
    tokens: OnceLock<Tokens>,
    definitions: OnceLock<Definitions>,
}

impl SourceFile {
    /// The tokens without comments and tests, as from [`Tokens::of`].
    pub(crate) fn tokens(&self) -> &Tokens {
        let read = || self.all_tokens().without_tests();
        self.0.tokens.get_or_init(read)
    }

    /// The tokens with tests, as from [`Tokens::with_tests`].
    pub(crate) fn tokens_with_tests(&self) -> Tokens {
        self.all_tokens().without_doc_comments()
    }

    /// Every token or none, as from [`Tokens::exact`]. A file that is not UTF-8 has none.
    pub(crate) fn exact_tokens(&self) -> Option<&Tokens> {
        str::from_utf8(self).ok()?;
        Some(self.all_tokens()).filter(|tokens| tokens.can_decide_a_build())
    }

    /// The functions among [`Self::tokens`].
    pub(crate) fn definitions(&self) -> &Definitions {
        let find = || Definitions::of(self.tokens());
        self.0.definitions.get_or_init(find)
    }

    /// A byte that is not UTF-8 spoils only its own token. The compiler refuses such a file, but
    /// the work in it must still be recognised.
    fn all_tokens(&self) -> &Tokens {
        self.0.all_tokens.get_or_init(|| {
            let text = String::from_utf8_lossy(self);
            Tokens::all(&text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
        })
    }
}

impl From<Vec<u8>> for SourceFile {
    fn from(bytes: Vec<u8>) -> Self {
        Self(Arc::new(SharedContent {
            bytes,
            ..SharedContent::default()
        }))
    }
}

impl From<&[u8]> for SourceFile {
    fn from(bytes: &[u8]) -> Self {
        bytes.to_vec().into()
    }
}

impl From<String> for SourceFile {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl From<&str> for SourceFile {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<SourceFile> for Vec<u8> {
    fn from(file: SourceFile) -> Self {
        file.to_vec()
    }
}

impl Deref for SourceFile {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0.bytes
    }
}

impl AsRef<[u8]> for SourceFile {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl PartialEq for SourceFile {
    fn eq(&self, other: &Self) -> bool {
        self.0.bytes == other.0.bytes
    }
}

impl Hash for SourceFile {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.bytes.hash(state);
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(self).fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_share_their_tokens() {
        let file = SourceFile::from("fn f() {}");
        let copy = file.clone();
        assert!(std::ptr::eq(file.tokens(), copy.tokens()));
    }

    #[test]
    fn a_byte_order_mark_and_line_ends_change_no_token() {
        let plain = SourceFile::from("const A: &str = \"\n\";");
        let windows = SourceFile::from("\u{feff}const A: &str = \"\r\n\";");
        assert_eq!(windows.exact_tokens().unwrap().list, plain.tokens().list);
    }

    #[test]
    fn latin_1_has_functions_but_decides_no_build() {
        let file = SourceFile::from(&b"// caf\xe9\nfn f() {}"[..]);
        assert!(file.definitions().outermost("f").is_some());
        assert!(file.exact_tokens().is_none());
    }
}
