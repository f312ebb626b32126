//! Generic code of the standard library that nearly every exercise needs. An unoptimised build
//! links what it finds here, and so need not compile it again. Nothing here is ever called.

use grader_kit::{Grid, Rng};
use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::hint::black_box;

fn use_list<T: Clone + Ord + Debug>(list: &mut Vec<T>, slice: &[T], item: T, at: usize) {
    black_box((Vec::<T>::new(), Vec::<T>::with_capacity(at), vec![item.clone(); at]));
    black_box((list.len(), list.is_empty(), list.contains(&item), list.pop()));
    black_box((&list[at], &list[at..], &list[..at], &list[at..at]));
    black_box((slice.to_vec(), &slice[at..], &slice[..at], &slice[at..at]));
    black_box(format!("{list:?}{slice:?}"));
    list[at] = item.clone();
    list.push(item);
    list.extend_from_slice(slice);
    list.swap(0, at);
    list.sort();
    list.dedup();
    list.reverse();
    for _ in &*list {}
    for _ in slice {}
    for _ in list.clone() {}
    for _ in slice.iter().enumerate() {}
    for _ in slice.chunks(at) {}
}

pub fn lists(grid: &mut Grid, order: &mut Vec<Vec<usize>>, numbers: &mut Vec<i32>) {
    use_list(&mut grid[0], &[], 0, 0);
    use_list(grid, &[], Vec::new(), 0);
    use_list(&mut order[0], &[], 0, 0);
    use_list(order, &[], Vec::new(), 0);
    use_list(numbers, &[], 0, 0);
}

pub fn ranges(index: usize, cell: u8, number: i32) -> Vec<usize> {
    for _ in 0..index {}
    for _ in 0..=index {}
    for _ in 0..cell {}
    for _ in 0..=cell {}
    for _ in 0..number {}
    (0..index).collect()
}

pub fn tables(text: &str) {
    let (mut counts, mut seen) = (HashMap::<String, u32>::new(), HashSet::<u8>::new());
    black_box(counts.insert(text.to_string(), 0));
    black_box((counts.get(text), seen.insert(0), seen.contains(&0)));
}

pub fn kit(rng: &mut Rng, grid: &mut Grid, indices: &mut [usize]) {
    rng.shuffle(&mut grid[0]);
    rng.shuffle(indices);
    grader_kit::show(grid);
}
