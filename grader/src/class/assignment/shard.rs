//! A fixed share of a class, for one of several machines.

use crate::support::digest::Digest;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

const MAX_SHARDS: u32 = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// It counts from 0.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    /// The name alone decides, so a late submission moves nobody else.
    pub fn holds(self, student: &str) -> bool {
        Digest::of_bytes(student).as_u64() % u64::from(self.count) == u64::from(self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = |(index, count): (&str, &str)| index.parse().ok().zip(count.parse().ok());
        match text.split_once('/').and_then(numbers) {
            Some((index, count @ 1..=MAX_SHARDS)) if index < count => Ok(Self { index, count }),
            Some((_, count @ 1..=MAX_SHARDS)) => Err(format!(
                "shards count from 0, so the last is {}/{count}",
                count - 1
            )),
            _ => Err(format!(
                "write I/N, such as 0/4, with N from 1 to {MAX_SHARDS}"
            )),
        }
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}
