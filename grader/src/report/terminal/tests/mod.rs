//! Tests of what the terminal shows, from verdicts that are made as data.

mod drawings;
mod properties;
mod read_back;
mod reports;

use super::page::Page;
use super::{Layout, blocks, plain};
use crate::course::{Tolerance, Value};
use crate::report::explanation::Sides;
use crate::report::explanation::comparison::Comparer;

fn drawn_comparison(
    expected: &Value,
    actual: &Value,
    tolerance: Tolerance,
    width: usize,
) -> String {
    let comparer = Comparer {
        tolerance,
        sides: Sides::Answers,
    };
    let layout = Layout {
        width,
        blocks: true,
    };
    let mut page = Page::new(width);
    blocks::draw(&mut page, &comparer.compare(None, expected, actual), layout);
    plain(&page.finish())
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    let unwrapped = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(
        unwrapped(text).contains(&unwrapped(part)),
        "no {part:?} in:\n{text}"
    );
}
