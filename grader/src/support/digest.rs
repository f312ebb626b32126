//! Short names for content, which serve as cache keys and as checksums.

use sha2::{Digest as _, Sha256};
use std::fmt;
use std::hash::{Hash, Hasher};

/// 128 bits of the SHA-256 of anything hashable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Digest(u128);

impl Digest {
    /// This digest is only for caches, as `Hash` may feed other bytes on another platform or in
    /// another release of Rust.
    pub fn of(content: impl Hash) -> Self {
        let mut hasher = Sha256Hasher(Sha256::new());
        content.hash(&mut hasher);
        Self::from_hasher(hasher.0)
    }

    /// This digest is the same everywhere, so it may be stored.
    pub fn of_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self::from_hasher(Sha256::new_with_prefix(bytes))
    }

    /// Gives the digest of the start of `bytes` at each of these rising lengths, in one pass.
    pub fn of_prefixes(
        bytes: &[u8],
        lengths: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Self> {
        let mut hasher = Sha256::new();
        let mut done = 0;
        lengths.map(move |length| {
            hasher.update(&bytes[done..length]);
            done = length;
            Self::from_hasher(hasher.clone())
        })
    }

    pub fn as_u64(self) -> u64 {
        self.0 as u64
    }

    fn from_hasher(hasher: Sha256) -> Self {
        let bytes = hasher.finalize();
        let first_half = bytes.first_chunk().expect("SHA-256 gives 32 bytes");
        Self(u128::from_be_bytes(*first_half))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

struct Sha256Hasher(Sha256);

impl Hasher for Sha256Hasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        Digest::from_hasher(self.0.clone()).as_u64()
    }
}
