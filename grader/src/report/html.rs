//! What all web pages share: their colours, and the way that anyone's text gets into them.

use crate::support::words::printable;

pub const THEME: &str = include_str!("theme.css");

/// Safe between tags, in a quoted attribute and in a comment.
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

/// As `text`, with what stands in backticks set as code. Not for attributes.
pub fn prose(sentences: &str) -> String {
    let (mut html, mut rest) = (String::new(), sentences);
    while let Some((before, opened)) = rest.split_once('`')
        && let Some((code, after)) = opened.split_once('`')
    {
        html += &format!("{}<code>{}</code>", text(before), text(code));
        rest = after;
    }
    html + &text(rest)
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_and_control_characters_stay_text() {
        assert_eq!(
            super::prose("`Vec<u8>` & \"--><b>\0\u{202e} `"),
            "<code>Vec&lt;u8&gt;</code> &amp; &quot;--&gt;&lt;b&gt;\\0\\u{202e} `"
        );
    }
}
