//! Bounds what fixtures grow to in memory. A few bytes can name a large grid, or ask for a
//! thousand copies of an argument, so the size of the files does not.

use crate::course::problem::{Problems, Span};
use std::cell::Cell;

const MAX_VALUES: usize = 2_000_000;

/// Counts the values of one exercise's cases, or of the course's named grids.
#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn is_exceeded(&self) -> bool {
        self.spent.get() > MAX_VALUES
    }

    /// Only the first refusal holds a problem, so that the limit is reported once.
    pub fn spend(&self, values: usize, place: impl FnOnce() -> Span) -> Result<(), Problems> {
        if self.is_exceeded() {
            return Err(Problems::default());
        }
        self.spent.set(self.spent.get().saturating_add(values));
        if !self.is_exceeded() {
            return Ok(());
        }
        let message = format!("here the fixtures pass the limit of {MAX_VALUES} values");
        let help = "use fewer or smaller grids, or a lower `count`: a grid's cells count each time \
                    that it is named, and a generated case's arguments once for each input";
        Err(place().problem(message, help).into())
    }
}
