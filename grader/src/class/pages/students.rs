//! Some of a class, for a count that links to them.

use crate::support::words::join;
use serde::{Serialize, Serializer};

/// Places in the list of students, in order.
#[derive(Clone, Default)]
pub struct StudentSet(Vec<u32>);

#[derive(Serialize)]
struct Link {
    count: usize,
    /// Such as `0-4 7`, as a page has thousands of these.
    places: String,
}

impl StudentSet {
    pub fn add(&mut self, student: u32) {
        if let Err(at) = self.0.binary_search(&student) {
            self.0.insert(at, student);
        }
    }

    pub fn add_if(&mut self, holds: bool, student: u32) {
        if holds {
            self.add(student);
        }
    }

    pub fn add_all(&mut self, others: &Self) {
        others.0.iter().for_each(|&student| self.add(student));
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }
}

impl Serialize for StudentSet {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let runs = self.0.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => join(run, ""),
        });
        let (count, places) = (self.count(), join(runs, " "));
        Link { count, places }.serialize(out)
    }
}
