//! Lines up two lists. `similar` makes much code for each type of item, which a
//! student's install would wait for, so it is only ever given numbers.

use similar::{Algorithm, DiffOp};
use std::collections::HashMap;
use std::hash::Hash;

pub(crate) fn stretches<T: Eq + Hash>(algorithm: Algorithm, old: &[T], new: &[T]) -> Vec<DiffOp> {
    let mut numbers = HashMap::new();
    let [old, new] = [old, new].map(|items| {
        Vec::from_iter(items.iter().map(|item| {
            let next = numbers.len();
            *numbers.entry(item).or_insert(next)
        }))
    });
    similar::capture_diff_slices::<usize>(algorithm, &old, &new)
}
