//! Reads the message of a failed `assert_eq!`, whose two sides are as `{:?}` prints them.

use crate::course::Value;
use crate::course::values::from_debug;

pub struct Unequal<'m> {
    /// What the test's author has added, if anything.
    pub remark: &'m str,
    pub left: Value,
    pub right: Value,
}

impl<'m> Unequal<'m> {
    pub fn of(message: &'m str) -> Option<Self> {
        let rest = message.strip_prefix("assertion `left == right` failed")?;
        let (remark, sides) = rest.split_once("\n  left: ")?;
        let texts = sides.split_once("\n right: ")?;
        // Values that are read alike may still differ in what was not read.
        let values = from_debug::read(texts.0).zip(from_debug::read(texts.1));
        let as_text = || {
            (
                Value::Verbatim(texts.0.into()),
                Value::Verbatim(texts.1.into()),
            )
        };
        let (left, right) = values
            .filter(|(left, right)| left != right)
            .unwrap_or_else(as_text);
        let remark = remark.trim_start_matches([':', ' ']);
        Some(Self {
            remark,
            left,
            right,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sides(left: &str, right: &str) -> [Value; 2] {
        let message =
            format!("assertion `left == right` failed: why\n  left: {left}\n right: {right}");
        let unequal = Unequal::of(&message).unwrap();
        assert_eq!(unequal.remark, "why");
        [unequal.left, unequal.right]
    }

    #[test]
    fn each_side_is_shown_as_it_was_printed() {
        let deep = "[".repeat(900) + &"]".repeat(900);
        for text in [
            r#"Ok([Point { x: -1, y: 2.5 }, Empty])"#,
            r#"{"a\n": ('é', true)}"#,
            "007",
            "08:15",
            "a // b",
            "1e100",
            "Node { .. }",
            "(1,)",
            "[1, 2",
            &deep,
        ] {
            assert_eq!(sides(text, "0")[0].to_string(), text);
        }
    }

    #[test]
    fn grids_and_texts_become_values_that_can_be_compared() {
        let [left, right] = sides("[[1, 2], [3, 4]]", r#""a\tb""#);
        assert_eq!(left, Value::grid(&vec![vec![1, 2], vec![3, 4]]));
        assert_eq!(right, Value::Text("a\tb".into()));
    }
}
