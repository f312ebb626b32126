//! HTML that is put together without a template.

use crate::report::html::text;

/// As `text`, with what stands in backticks set as code. Not for attributes.
#[deprecated]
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
