//! Advice for types that are easily taken for each other.

use super::error_in_file::{ErrorInFile, TypeMismatch};

const INTEGERS: [&str; 12] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
];
/// Where the compiler's own help has these words, it is right and plain enough.
const GOOD_HELP: [&str; 4] = [
    "dereferencing",
    "consider borrowing",
    "conversion method",
    "::from(",
];

pub fn advise(error: &ErrorInFile) -> Option<String> {
    if error.message().contains("cannot be indexed by") {
        on_index(error)
    } else if error.message().contains("cannot be built from an iterator") {
        on_collecting(error)
    } else if GOOD_HELP.iter().any(|words| error.says(words)) {
        None
    } else {
        on_mismatch(error, error.mismatch()?)
    }
}

fn on_index(error: &ErrorInFile) -> Option<String> {
    let indexed = error.quoted(0)?;
    let index = error.quoted(1)?;
    let name = error.marked_name();
    if matches!(indexed, "str" | "String") {
        let sentence = "Text has no index, as characters differ in size. Go through `.chars()`, or \
                        collect those into a `Vec<char>`.";
        Some(sentence.into())
    } else if INTEGERS.contains(&index) {
        Some(format!(
            "An index must be a `usize`, and {name} is of type `{index}`. Convert it with \
             `as usize`."
        ))
    } else if index == "&usize" {
        Some(format!(
            "Here {name} is a reference to a number. A `*` before it gives the number."
        ))
    } else {
        None
    }
}

fn on_collecting(error: &ErrorInFile) -> Option<String> {
    let items = TypeMismatch {
        expected: content_type(error.quoted(0)?)?,
        found: error.quoted(1)?,
    };
    if (items.expected, items.found) == ("String", "&str") {
        let sentence = "The items are `&str`, pieces of the text. Collect them as a `Vec<&str>`, or \
                        put `.map(String::from)` before `.collect()`.";
        return Some(sentence.into());
    }
    let sentence = on_simple_types(items, "each item")?;
    if items.found.strip_prefix('&') == Some(items.expected) {
        let sentence = "These are references to the items. Put `.cloned()` before \
                        `.collect()` to get the items.";
        return Some(sentence.into());
    }
    Some(sentence)
}

fn on_mismatch(error: &ErrorInFile, types: TypeMismatch) -> Option<String> {
    let TypeMismatch { expected, found } = types;
    if expected.starts_with("Vec<Box<dyn ") && found.starts_with("Vec<Box<") {
        return Some(format!(
            "A list takes the type of its first item, unless you say otherwise. Write \
             `: {expected}` after its name at its `let`."
        ));
    }
    if let Some(wrapper @ ("Option" | "Result")) = expected.split('<').next()
        && error.says("wrapping the pattern")
        && error
            .main_tokens()
            .first()
            .is_some_and(|first| first.is("let"))
    {
        return Some(format!(
            "This `{wrapper}` may hold no such value, so a plain `let` cannot take it apart. Say \
             what happens in both cases, with `match` or `if let`."
        ));
    }
    let name = error.marked_name();
    match content_type(expected).zip(content_type(found)) {
        Some((expected, found)) => {
            let name = format!("each value that goes into {name}");
            on_simple_types(TypeMismatch { expected, found }, &name)
        }
        None => on_simple_types(types, &name),
    }
}

/// `name` is what the sentence calls the value whose type is wrong.
fn on_simple_types(TypeMismatch { expected, found }: TypeMismatch, name: &str) -> Option<String> {
    Some(match (expected, found) {
        ("String", "&str") => format!(
            "Here {name} is a `&str`, borrowed text, and a `String` of your own is needed. \
             `.to_string()` makes one."
        ),
        ("&str", "String") => format!(
            "Here {name} is a `String`, and a borrowed `&str` is needed. Lend it with `&` or \
             `.as_str()`."
        ),
        ("bool", _) if INTEGERS.contains(&found) => {
            "A number is neither true nor false in Rust. Compare it, as with `!= 0`.".into()
        }
        _ if found.strip_prefix('&') == Some(expected) => format!(
            "Here {name} is a reference, `{found}`, and the `{expected}` itself is needed. \
             `.clone()` copies it."
        ),
        _ if let Some((expected, found)) = integer_type(expected).zip(integer_type(found))
            && expected != found =>
        {
            format!(
                "Rust never mixes kinds of number: {name} is of type `{found}`, and `{expected}` \
                 is needed. Convert the number with `as {expected}`, or the other side with \
                 `as {found}`."
            )
        }
        _ => return None,
    })
}

/// What a `Vec`, an `Option` or the like holds.
fn content_type(container: &str) -> Option<&str> {
    let (_, content) = container.split_once('<')?;
    content.strip_suffix('>')
}

/// The integer type that this is, or is a reference to.
fn integer_type(written: &str) -> Option<&str> {
    let bare = written.trim_start_matches('&');
    INTEGERS.contains(&bare).then_some(bare)
}
