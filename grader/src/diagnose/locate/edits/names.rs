//! Operators and methods that people take for each other.

use super::kinds::Kind;

/// Each operator, with the likeliest others first.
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

pub fn other_operators(operator: &str) -> &'static [&'static str] {
    let known = OPERATORS.iter().find(|(known, _)| *known == operator);
    known.map_or(&[], |(_, others)| others)
}

pub fn compares(operator: &str) -> bool {
    ["<", "<=", ">", ">=", "==", "!="].contains(&operator)
}

pub fn assigns(operator: &str) -> bool {
    operator.ends_with('=') && !compares(operator)
}

pub fn relatives(name: &str) -> impl Iterator<Item = &'static str> {
    let families = FAMILIES.iter().filter(move |family| family.contains(&name));
    families
        .copied()
        .flatten()
        .copied()
        .filter(move |other| *other != name)
}

/// The calls that a value of this kind may lack.
pub fn finishing_calls(kind: &Kind) -> &'static [&'static str] {
    match kind {
        Kind::Int => &[".abs()"],
        Kind::Float => &[".abs()", ".round()", ".floor()", ".ceil()", ".sqrt()"],
        Kind::Char => &[".to_ascii_lowercase()", ".to_ascii_uppercase()"],
        Kind::Text => &[
            ".trim()",
            ".trim().to_string()",
            ".to_lowercase()",
            ".to_uppercase()",
        ],
        _ => &[],
    }
}

/// Without most calls that change a value's type, code does not compile.
pub fn can_be_dropped(method: &str) -> bool {
    let changing = [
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
    !changing.contains(&method)
}

pub fn changes_in_place(method: &str) -> bool {
    let starts = [
        "push", "insert", "sort", "clear", "extend", "reverse", "swap", "retain", "dedup",
    ];
    starts.iter().any(|start| method.starts_with(start))
}
