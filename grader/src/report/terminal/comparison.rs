//! A value beside the expected one, outside any failure.

use super::page::Page;
use super::{Layout, blocks};
use crate::course::values::value::Value;
use crate::report::explanation::{Sides, comparison::compare};

#[derive(Clone, Copy)]
pub struct Comparison {
    /// Floats that are off by no more than this are not marked.
    pub tolerance: f64,
    pub layout: Layout,
}

impl Comparison {
    /// `part` names what the values are, if not the result.
    pub fn draw(self, page: &mut Page, part: &str, expected: &Value, actual: &Value) {
        blocks::draw(
            page,
            &compare(part, expected, actual, self.tolerance, Sides::ANSWERS),
            self.layout,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::course::values::value::Tag;
    use crate::report::terminal::plain;

    fn drawn(expected: &Value, actual: &Value, tolerance: f64) -> String {
        let (width, blocks) = (100, false);
        let (mut page, layout) = (Page::new(width), Layout { width, blocks });
        Comparison { tolerance, layout }.draw(&mut page, "", expected, actual);
        plain(&page.finish())
    }

    #[test]
    fn the_tolerance_holds_inside_an_option() {
        let some = |first: f64, last: f64| {
            let numbers = [first, 0.123456789, 0.123456789, last];
            let list = Value::List(numbers.map(|number| Value::float(number, false)).into());
            Value::Data(Tag::new("Some", Vec::new()), vec![list])
        };
        let text = drawn(&some(1.0, 2.0), &some(1.001, 3.0), 0.01);
        assert_eq!(text.matches('^').count(), "3.0".len(), "{text}");
    }

    #[test]
    fn a_difference_late_in_a_long_text_is_shown() {
        let ending = |last: &str| Value::Text("same\n".repeat(2_000) + last);
        let text = drawn(&ending("right\n"), &ending("wrong\n"), 0.0);
        assert!(text.ends_with("2001 - right¶\n  2001 + wrong¶\n"), "{text}");
    }
}
