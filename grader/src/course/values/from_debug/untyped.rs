//! Reads `Debug` output whose type nobody knows. A type may print itself in any way, so a text
//! that does not look derived is simply no value.

use super::cursor::{Cursor, Reading};
use crate::course::values::types::MAX_DEPTH;
use crate::course::values::value::{Rows, Tag, Value};

/// Reads the whole text as one value.
pub(crate) fn read(text: &str) -> Option<Value> {
    let cursor = &mut Cursor::new(text);
    let value = value(cursor, MAX_DEPTH).ok()?;
    let is_whole = cursor.rest().is_empty() && text.trim() == text;
    is_whole.then_some(value)
}

/// Reads the rows of numbers that the text starts with.
pub(crate) fn grid(text: &str) -> Option<Rows> {
    let (rows, _) = text.strip_prefix("[[")?.split_once("]]")?;
    let cells = |row: &str| row.split(", ").map(|cell| cell.parse().ok()).collect();
    rows.split("], [").map(cells).collect()
}

/// The name of a struct and its named fields, each with its text. They are found even if some cannot
/// be read, or the text breaks off.
pub(crate) fn fields(whole: &str) -> Option<(&str, Vec<(&str, &str)>)> {
    let text = &mut Cursor::new(whole);
    let name = text.word();
    (is_name(name) && text.take("{")).then_some(())?;
    let mut fields = Vec::new();
    loop {
        let field = text.word();
        if !is_name(field) || !text.take(":") {
            return (!fields.is_empty()).then_some((name, fields));
        }
        let start = text.start();
        pass_over_item(text);
        fields.push((field, whole[text.span_from(start)].trim_end()));
        text.take(",");
    }
}

/// Stops at the comma or the bracket that ends an item.
fn pass_over_item(text: &mut Cursor) {
    let mut open_brackets = 0;
    while open_brackets > 0 || !text.rest().starts_with([',', '}', ']', ')']) {
        if text.text_literal().is_none() && text.char_literal().is_none() {
            match text.next_character() {
                Some('{' | '[' | '(') => open_brackets += 1,
                Some('}' | ']' | ')') => open_brackets -= 1,
                Some(_) => {}
                None => return,
            }
        }
    }
}

/// Reads a value of at most so many `levels`.
fn value(text: &mut Cursor, levels: usize) -> Reading<Value> {
    let Some(levels) = levels.checked_sub(1) else {
        return Err(text.refuse_here("this value is nested too deeply", ""));
    };
    let item = |text: &mut Cursor| value(text, levels);
    if text.take("[") {
        return text.items_until("]", item).map(Value::List);
    }
    if text.take("(") {
        return text.items_until(")", item).map(Value::Tuple);
    }
    if text.take("{") {
        return set_or_map(text, levels);
    }
    let start = text.start();
    let literal = match text.rest().chars().next() {
        Some('"') => text.text_literal().map(Value::Text),
        Some('\'') => text.char_literal().map(Value::Char),
        _ => match text.word() {
            "true" => Some(Value::Bool(true)),
            "false" => Some(Value::Bool(false)),
            name if is_name(name) => return data(text, name, levels),
            other => number(other),
        },
    };
    literal.ok_or_else(|| text.refuse_from(start, "this is not a value", ""))
}

/// Reads what follows a `{`. The first item shows which of the two it is.
fn set_or_map(text: &mut Cursor, levels: usize) -> Reading<Value> {
    let mut items = Vec::new();
    let mut pairs = Vec::new();
    text.items_until("}", |text| {
        let first = value(text, levels)?;
        if !pairs.is_empty() || (items.is_empty() && text.rest().starts_with(':')) {
            text.require(":")?;
            pairs.push((first, value(text, levels)?));
        } else {
            items.push(first);
        }
        Ok(())
    })?;
    if pairs.is_empty() {
        return Ok(Value::set(items));
    }
    Ok(Value::map(pairs))
}

/// Reads what follows the name of a struct or of a variant.
fn data(text: &mut Cursor, name: &str, levels: usize) -> Reading<Value> {
    let mut field_names = Vec::new();
    let fields = if text.take("(") {
        text.items_until(")", |text| value(text, levels))?
    } else if text.take("{") {
        text.items_until("}", |text| {
            field_names.push(text.word().to_owned());
            text.require(":")?;
            value(text, levels)
        })?
    } else {
        Vec::new()
    };
    Ok(Value::Data(Tag::new(name, field_names), fields))
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
}

fn number(word: &str) -> Option<Value> {
    let number = Value::parse_integer(word).or_else(|| word.parse().ok().map(Value::from_f64))?;
    // A text such as `007` is a type's own way of printing.
    (number.to_string() == word).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn derived_output_reads_as_a_value_that_prints_alike() {
        for text in [
            r#"Ok([Point { x: -1, y: 2.5 }, Empty])"#,
            r#"{"a\n": ('é', true), "b, c": ('\'', false)}"#,
            "{1, 2}",
            "{}",
            "(1,)",
            "1e100",
            "340282366920938463463374607431768211455",
        ] {
            assert_eq!(read(text).map(|value| value.to_string()).unwrap(), text);
        }
        assert_eq!(read("{2, 1}"), read("{1, 2}"));
    }

    #[test]
    fn other_output_is_no_value() {
        let deep = "[".repeat(900) + &"]".repeat(900);
        let others = ["", " 1", "007", "08:15", "a b", "Node { .. }", "[1 2]"];
        for text in others.into_iter().chain(["{1: 2, 3}", "{1, 2: 3}", &deep]) {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_grid_has_whole_rows_of_numbers() {
        assert_eq!(grid("[[1, -2], [3]]"), Some(vec![vec![1, -2], vec![3]]));
        for other in ["[]", "[[]]", "[[true]]", "[[[1]]]", "[[1, 2], [3…"] {
            assert_eq!(grid(other), None, "{other}");
        }
    }

    #[test]
    fn fields_are_found_though_some_cannot_be_read() {
        let text =
            r#"B { at: 08:15, s: "{ x: [[9]]", c: '}', in: P { p: [[9]] }, a: [[1]], b: [[2…"#;
        let texts = [
            "08:15",
            r#""{ x: [[9]]""#,
            "'}'",
            "P { p: [[9]] }",
            "[[1]]",
            "[[2…",
        ];
        let named = ["at", "s", "c", "in", "a", "b"].into_iter().zip(texts);
        assert_eq!(fields(text), Some(("B", named.collect())));
        assert_eq!(
            ["Node { .. }", "{a: 1}", "P(1)"].map(fields),
            [None, None, None]
        );
    }
}
