//! Tests that every difference which the eye may miss is named, and no other.

use super::*;
use crate::course::Value;
use crate::course::values::value::Tag;
use crate::judge::assertion::Unequal;
use crate::judge::verdict::Subject;
use proptest::prelude::*;

fn said_as(sides: Sides, expected: Value, actual: Value) -> String {
    let difference = Difference::unequal(Subject::Result, expected, actual);
    sentences(&difference, sides).join(" ")
}

fn said(expected: Value, actual: Value) -> String {
    said_as(Sides::Answers, expected, actual)
}

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

#[test]
fn each_kind_of_difference_is_named() {
    for (expected, actual, sentence) in [
        ("a b", "a  b", r#"Yours also has a space, after "a "."#),
        ("a", "a   ", r#"Yours also has 3 spaces, after "a"."#),
        ("a\n", "a", r#"Yours lacks a line end, after "a"."#),
        (
            "    a",
            "\ta",
            r#"has a tab in place of 4 spaces, before "a""#,
        ),
        (
            "a\nb\n",
            "a\r\nb\r\n",
            r#"return (\r), after "a" in line 1."#,
        ),
        (
            "a b",
            "a\u{a0}b",
            "a special space (U+00A0) in place of a space",
        ),
        ("ab", "a\u{200b}b", "a zero-width character (U+200B)"),
        ("ab", "\u{feff}ab", "a zero-width character (U+FEFF)"),
        ("a\nb", "a\n\u{200f}b", "(U+200F), at the start of line 2"),
        ("ab", "a\u{3164}\u{3164}b", "(U+3164)"),
        ("ab", "a\u{2800}b", "(U+2800)"),
        ("ab", "a\0b", "a control character (U+0000)"),
        (
            "café",
            "cafe\u{301}",
            "(U+0301) for 'é' (U+00E9), which is the same",
        ),
        (
            "한글",
            "\u{1112}\u{1161}\u{11ab}글",
            "in another Unicode form",
        ),
        ("❤\u{fe0f}", "❤", "lacks a combining mark (U+FE0F)"),
        ("pay", "p\u{430}y", "(U+0430) in place of 'a' (U+0061)"),
        ("cop", "\u{441}\u{43e}\u{440}", "(U+0441) and"),
        ("1-2", "1–2", "'–' (U+2013) in place of '-' (U+002D)"),
        ("\"hello\"", "“hello”", "(U+201D)"),
        ("office", "o\u{fb03}ce", "(U+FB03)"),
        ("x\nb c\n", "long\nb\u{2009}c\n", "(U+2009)"),
    ] {
        let said = said(text(expected), text(actual));
        assert!(said.contains(sentence), "{actual:?}: {said}");
    }
    let long = |middle: &str| text(&["a b\n".repeat(900), "c d\n".repeat(900)].join(middle));
    assert_eq!(
        said(long("x\n"), long("x \n")),
        r#"Yours also has a space, after "x" in line 901."#
    );
}

#[test]
fn what_the_eye_sees_is_not_named() {
    for (expected, actual) in [
        ("cat", "dog"),
        ("one two three", "four"),
        ("got 1\ngot 2\ntotal 3\n", "got 1\ntotal 3\n"),
        ("a\n", "debug 1\na\n"),
        ("да", "да или нет"),
    ] {
        assert_eq!(said(text(expected), text(actual)), "", "{actual:?}");
    }
}

#[test]
fn texts_are_found_inside_any_value() {
    let wrappers: [fn(&str) -> Value; 5] = [
        |word| Value::Char(word.chars().next().unwrap()),
        |word| Value::List(vec![text("x"), Value::Tuple(vec![text(word)])]),
        |word| Value::Data(Tag::new("Pet", vec!["name".into()]), vec![text(word)]),
        |word| Value::set(vec![text(word), text("bee"), text("cat")]),
        |word| {
            Value::map(vec![
                (text(word), Value::Int(1)),
                (text("b"), Value::Int(1)),
            ])
        },
    ];
    for wrapped in wrappers {
        let said = said(wrapped("ant"), wrapped("\u{430}nt"));
        assert!(said.contains("(U+0430) in place of 'a'"), "{said}");
    }
    let list = |words: &[&str]| Value::List(words.iter().copied().map(text).collect());
    let said = said(list(&["a b"]), list(&["other", "a\u{a0}b"]));
    assert!(said.contains("(U+00A0)"), "{said}");
}

#[test]
fn an_assertion_is_told_by_its_sides_whether_or_not_they_are_read() {
    for pattern in [r#"Some("_")"#, r#"Node { name: "_", .. }"#, "<_>"] {
        let [left, right] = ["–", "-"].map(|dash| pattern.replace('_', dash));
        let message = format!("assertion `left == right` failed\n  left: {left}\n right: {right}");
        let Unequal { left, right, .. } = Unequal::of(&message).unwrap();
        let said = said_as(Sides::Assertion, right, left);
        assert!(
            said.starts_with("`left` has '–' (U+2013) where `right` has '-'"),
            "{said}"
        );
    }
}

proptest! {
    #[test]
    fn any_one_character_that_is_not_printed_ascii_is_named(
        start in "[ab \n]{0,9}",
        replaced in "[ab \n]?",
        end in "[ab \n]{0,9}",
        odd in "[^ -~\n]",
    ) {
        // One that stands for several letters, such as `㎑`, is seen.
        prop_assume!(odd.nfkc().count() == 1);
        let [plain, other] = [replaced, odd].map(|middle| text(&format!("{start}{middle}{end}")));
        prop_assert_ne!(said(plain.clone(), other.clone()), "");
        prop_assert_ne!(said(other, plain), "");
    }
}
