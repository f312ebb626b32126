//! Small pieces of English.

use std::fmt::Display;

/// "1 case", "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "1st", "12th", "23rd".
pub fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

/// The runs of ASCII letters and digits, in lower case and joined by hyphens.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    join(words.filter(|word| !word.is_empty()), "-").to_ascii_lowercase()
}

/// The cure for a name that does not exist: the nearest one, or else all of them.
pub fn suggest(wrong: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    let wrong = shorten(wrong, 80).to_lowercase();
    let likeness = |name: &String| {
        let name = name.to_lowercase();
        let contained = if wrong.len() > 2 && name.contains(&wrong) {
            0.6
        } else {
            0.0
        };
        strsim::normalized_damerau_levenshtein(&wrong, &name).max(contained)
    };
    let nearest = (names.iter().rev()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        None => "there are none to choose from".into(),
        Some(name) if likeness(name) >= 0.5 => format!("did you mean `{name}`?"),
        Some(_) => format!("choose from {}", shorten(&names.join(", "), 400)),
    }
}

/// At most `chars` characters, ending in an ellipsis if some were cut.
pub fn shorten(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        None => text.into(),
        Some(_) => text
            .chars()
            .take(chars.saturating_sub(1))
            .chain(['…'])
            .collect(),
    }
}

/// Spells out control characters, so that someone else's text cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => safe.push(c),
            '\t' => safe.push_str("    "),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                safe.extend(c.escape_unicode());
            }
            _ if c.is_control() => safe.extend(c.escape_debug()),
            _ => safe.push(c),
        }
    }
    safe
}

/// A heading with the first few items under it, if there are any.
pub fn listing(heading: &str, items: impl IntoIterator<Item = impl Display>) -> Option<String> {
    const SHOWN: usize = 20;
    let mut items = items.into_iter();
    let line = |item| format!("\n  {}", format!("{item}").replace('\n', " "));
    let shown = join(items.by_ref().take(SHOWN).map(line), "");
    let rest = match items.count() {
        0 => String::new(),
        more => format!("\n  and {more} more"),
    };
    (!shown.is_empty()).then(|| format!("{heading}{shown}{rest}"))
}

/// Text as one word of a command, which a shell leaves as it is.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-.@/".contains(c);
    match !text.is_empty() && text.chars().all(is_plain) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
