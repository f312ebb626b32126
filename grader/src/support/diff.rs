//! Lines up two lists. `similar` makes much code for each type of item, which a student's install
//! would wait for, so it is only ever given numbers.

use similar::{Algorithm, DiffOp};
use std::collections::HashMap;
use std::hash::Hash;

/// Divides both lists into stretches that are equal, deleted, inserted or replaced.
pub fn stretches<T: Eq + Hash>(algorithm: Algorithm, old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut numbers = HashMap::new();
    let mut number_of = |item| {
        let next = numbers.len();
        *numbers.entry(item).or_insert(next)
    };
    let old: Vec<usize> = old.iter().map(&mut number_of).collect();
    let new: Vec<usize> = new.iter().map(&mut number_of).collect();
    similar::capture_diff_slices(algorithm, &old, &new)
}
