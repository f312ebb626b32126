//! Failures and source code as HTML, and the templates that all pages build on.
//!
//! Templates escape by default. Only an [`templates::Html`] value, which a template has made, is
//! printed as it is. The replay page's JSON is the one exception, and has its `<` escaped.

pub(crate) mod code;
pub(crate) mod failure;
pub(crate) mod grid;
pub(crate) mod templates;

use crate::support::words::printable;

/// Escapes text, so that it is safe between tags, in a quoted attribute and in a comment.
pub fn text(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            _ => safe.push(c),
        }
    }
    safe
}
