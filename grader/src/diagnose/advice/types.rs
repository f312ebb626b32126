//! Types that are easily taken for each other.

use super::Error;

const INTEGERS: [&str; 12] = [
    "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize",
];

pub(super) fn advise(error: &Error) -> Option<String> {
    let (message, name) = (&error.diagnostic.message, error.underlined());
    if message.contains("cannot be indexed by") {
        let index = error.quoted(1)?;
        return match error.quoted(0)? {
            "str" | "String" => Some(
                "Text has no index, as characters differ in size. Go through `.chars()`, or \
                 collect those into a `Vec<char>`."
                    .into(),
            ),
            _ if INTEGERS.contains(&index) => Some(format!(
                "An index must be a `usize`, and {name} is of type `{index}`. Convert it with \
                 `as usize`."
            )),
            _ if index == "&usize" => Some(format!(
                "Here {name} is a reference to a number. A `*` before it gives the number."
            )),
            _ => None,
        };
    }
    if message.contains("cannot be built from an iterator") {
        let (wanted, item) = (error.quoted(0)?, error.quoted(1)?);
        return difference(inner(wanted)?, item, "each item").map(|advice| match item {
            _ if item.starts_with('&') => "`.iter()` gives references to the items. Put \
                                           `.cloned()` before `.collect()` to get the items."
                .into(),
            _ => advice,
        });
    }
    // These are right, and plain enough.
    let is_helped = [
        "dereferencing",
        "consider borrowing",
        "conversion method",
        "::from(",
    ];
    if is_helped.iter().any(|words| error.says(words)) {
        return None;
    }
    let (expected, found) = error.expected_and_found()?;
    if expected.starts_with("Vec<Box<dyn ") && found.starts_with("Vec<Box<") {
        return Some(format!(
            "A list takes the type of its first item, unless you say otherwise. Write \
             `: {expected}` after its name at its `let`."
        ));
    }
    if let Some(wrapper @ ("Option" | "Result")) = expected.split('<').next()
        && error.says("wrapping the pattern")
        && error.own_tokens().first().is_some_and(|it| it.is("let"))
    {
        return Some(format!(
            "This `{wrapper}` may hold no such value, so a plain `let` cannot take it apart. Say \
             what happens in both cases, with `match` or `if let`."
        ));
    }
    match (inner(expected), inner(found)) {
        (Some(expected), Some(found)) => difference(
            expected,
            found,
            &format!("each value that goes into {name}"),
        ),
        _ => difference(expected, found, &name),
    }
}

/// What a `Vec`, an `Option` or the like holds.
fn inner(ty: &str) -> Option<&str> {
    ty.split_once('<')?.1.strip_suffix('>')
}

fn difference(expected: &str, found: &str, name: &str) -> Option<String> {
    let bare = |ty| {
        INTEGERS
            .iter()
            .find(|it| **it == str::trim_start_matches(ty, '&'))
    };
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
        _ if let (Some(expected), Some(found)) = (bare(expected), bare(found))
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
