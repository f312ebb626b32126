//! The sentence under a compiler's error. The advisers' own tests have every kind of advice.

use crate::support::{PICTURES, Toy};

#[test]
fn advice_stands_under_the_error() {
    let toy = Toy::new();
    toy.write(PICTURES, "pub fn f(row: &[u8]) -> u8 { row[row[0]] }\n");
    toy.run("check 01")
        .exits(1)
        .says("does not compile")
        .says("advice: An index must be a `usize`, and `row[0]` is of type `u8`");
}
