//! Reads the message of a failed `assert_eq!`, whose two sides are as `{:?}` prints them.

use crate::course::Value;
use crate::course::rust::tokens::{Token, Tokens};
use crate::course::values::types::MAX_DEPTH;
use crate::course::values::value::Tag;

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
        let values = value_of(texts.0).zip(value_of(texts.1));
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

/// It is shown as it is, without quotes.
fn bare(text: &str) -> Value {
    Value::Data(Tag::new(text, Vec::new()), Vec::new())
}

pub(super) fn value_of(text: &str) -> Option<Value> {
    // The lexer would drop what looks like a comment.
    let tokens = Tokens::of(text);
    let is_whole = tokens.is_exact && tokens.written(0..tokens.list.len()) == text;
    let mut rest = &tokens.list[..];
    let value = read(&mut rest, MAX_DEPTH)?;
    (is_whole && rest.is_empty()).then_some(value)
}

fn read(rest: &mut &[Token], depth: usize) -> Option<Value> {
    use Token::{Open, OtherLiteral, Punct, Text, Word};
    let depth = depth.checked_sub(1)?;
    Some(match (rest.split_off_first()?, rest.first()) {
        (Text(text), _) => Value::Text(text.clone()),
        (OtherLiteral(written), _) => literal(written)?,
        (Punct('-'), Some(OtherLiteral(written))) => {
            rest.split_off_first();
            literal(&format!("-{written}"))?
        }
        (Open(bracket), _) => match (bracket, items(rest, depth)?) {
            ('[', (keys, values)) if keys.is_empty() => Value::List(values),
            ('(', (keys, values)) if keys.is_empty() => Value::Tuple(values),
            ('{', (keys, values)) if keys.is_empty() => Value::set(values),
            ('{', (keys, values)) => Value::map(keys.into_iter().zip(values).collect()),
            _ => return None,
        },
        (Word(name), Some(Open('(' | '{'))) => {
            rest.split_off_first();
            let (keys, values) = items(rest, depth)?;
            let names = keys.iter().map(ToString::to_string).collect();
            Value::Data(Tag::new(name, names), values)
        }
        (Word(word), _) => word.parse().map_or_else(|_| bare(word), Value::Bool),
        _ => return None,
    })
}

/// Up to the closing bracket: the keys, if the items have any, and the values.
fn items(rest: &mut &[Token], depth: usize) -> Option<(Vec<Value>, Vec<Value>)> {
    let (mut keys, mut values) = (Vec::new(), Vec::new());
    loop {
        match rest.first()? {
            Token::Close => break,
            Token::Punct(',') => drop(rest.split_off_first()),
            Token::Punct(':') => {
                keys.push(values.pop()?);
                rest.split_off_first();
            }
            _ => values.push(read(rest, depth)?),
        }
    }
    rest.split_off_first();
    (keys.is_empty() || keys.len() == values.len()).then_some((keys, values))
}

fn literal(written: &str) -> Option<Value> {
    if written.starts_with('\'') {
        return Some(Value::Char(
            syn::parse_str::<syn::LitChar>(written).ok()?.value(),
        ));
    }
    let value = match written.parse() {
        Ok(number) => Value::Int(number),
        Err(_) => Value::from_f64(written.parse().ok()?),
    };
    // `007` is a type's own way of printing.
    (value.to_string() == written).then_some(value)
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
