//! The operators and the names of the standard library that people take for each other.

use super::types::RoughType;

/// Each operator with those that may be meant in its place, the likeliest first.
const OPERATORS: [(&str, &[&str]); 25] = [
    ("<", &["<=", ">", ">=", "!=", "=="]),
    ("<=", &["<", ">=", ">", "==", "!="]),
    (">", &[">=", "<", "<=", "!=", "=="]),
    (">=", &[">", "<=", "<", "==", "!="]),
    ("==", &["!=", ">=", "<=", ">", "<"]),
    ("!=", &["==", "<", ">", "<=", ">="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("+", &["-", "*", "/", "%"]),
    ("-", &["+", "/", "*", "%"]),
    ("*", &["+", "/", "-", "%"]),
    ("/", &["%", "*", "-", "+"]),
    ("%", &["/", "*", "-", "+"]),
    ("&", &["|", "^", "%"]),
    ("|", &["&", "^"]),
    ("^", &["*", "|", "&"]),
    ("<<", &[">>"]),
    (">>", &["<<"]),
    ("=", &["+=", "-=", "*=", "|=", "&="]),
    ("+=", &["=", "-=", "*="]),
    ("-=", &["+=", "=", "/="]),
    ("*=", &["+=", "=", "/="]),
    ("/=", &["%=", "-=", "*="]),
    ("%=", &["/="]),
    ("|=", &["=", "&=", "^="]),
];

/// Any name in a family may be meant in place of any other.
const FAMILIES: &[&[&str]] = &[
    &["min", "max"],
    &["MIN", "MAX"],
    &["min_by", "max_by"],
    &["min_by_key", "max_by_key"],
    &["any", "all"],
    &["first", "last"],
    &["next", "last", "next_back"],
    &["sum", "product"],
    &["skip", "take", "step_by"],
    &["skip_while", "take_while", "filter"],
    &["find", "rfind"],
    &["position", "rposition"],
    &["floor", "ceil", "round", "trunc", "fract"],
    &["sort", "reverse", "dedup"],
    &["remove", "swap_remove"],
    &["push_back", "push_front"],
    &["pop_back", "pop_front"],
    &["front", "back"],
    &["keys", "values"],
    &["windows", "chunks"],
    &["rotate_left", "rotate_right"],
    &["is_some", "is_none"],
    &["is_ok", "is_err"],
    &["union", "intersection", "difference"],
    &["is_subset", "is_superset"],
    &["starts_with", "ends_with", "contains"],
    &["strip_prefix", "strip_suffix"],
    &["split_once", "rsplit_once"],
    &["trim", "trim_start", "trim_end"],
    &["lines", "split_whitespace"],
    &["to_lowercase", "to_uppercase"],
    &["to_ascii_lowercase", "to_ascii_uppercase"],
    &[
        "is_lowercase",
        "is_uppercase",
        "is_alphabetic",
        "is_alphanumeric",
        "is_numeric",
    ],
    &[
        "is_ascii_lowercase",
        "is_ascii_uppercase",
        "is_ascii_alphabetic",
        "is_ascii_alphanumeric",
        "is_ascii_digit",
    ],
    &["is_numeric", "is_ascii_digit"],
    &["is_positive", "is_negative"],
    &["checked_add", "checked_sub", "checked_mul"],
    &["saturating_add", "saturating_sub"],
    &["wrapping_add", "wrapping_sub"],
    &["count_ones", "count_zeros"],
    &["Less", "Greater", "Equal"],
];

/// Methods that change a value's type, so that code seldom compiles without them.
const NEEDED_METHODS: &[&str] = &[
    "all",
    "any",
    "chars",
    "collect",
    "contains",
    "count",
    "enumerate",
    "expect",
    "get",
    "insert",
    "into",
    "into_iter",
    "is_empty",
    "iter",
    "len",
    "parse",
    "push",
    "push_str",
    "sum",
    "to_string",
    "unwrap",
];

/// How the names of methods start that change their receiver, and have no result worth keeping.
const IN_PLACE_PREFIXES: &[&str] = &[
    "push", "insert", "sort", "clear", "extend", "reverse", "swap", "retain", "dedup",
];

pub fn other_operators(operator: &str) -> &'static [&'static str] {
    let entry = OPERATORS.iter().find(|(known, _)| *known == operator);
    entry.map_or(&[], |(_, others)| others)
}

/// The names of the standard library that may be meant in place of this one.
pub fn relatives(name: &str) -> impl Iterator<Item = &'static str> {
    FAMILIES
        .iter()
        .filter(move |family| family.contains(&name))
        .flat_map(|family| family.iter().copied())
        .filter(move |other| *other != name)
}

/// The calls that people forget to make on a value of this type.
pub fn finishing_calls(value_type: &RoughType) -> &'static [&'static str] {
    match value_type {
        RoughType::Int => &[".abs()"],
        RoughType::Float => &[".abs()", ".round()", ".floor()", ".ceil()", ".sqrt()"],
        RoughType::Char => &[".to_ascii_lowercase()", ".to_ascii_uppercase()"],
        RoughType::Text => &[
            ".trim()",
            ".trim().to_string()",
            ".to_lowercase()",
            ".to_uppercase()",
        ],
        _ => &[],
    }
}

pub fn can_be_dropped(method: &str) -> bool {
    !NEEDED_METHODS.contains(&method)
}

pub fn changes_in_place(method: &str) -> bool {
    IN_PLACE_PREFIXES
        .iter()
        .any(|prefix| method.starts_with(prefix))
}
