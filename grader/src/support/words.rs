//! Small pieces of English, and the means to show other people's text safely.

use std::fmt::Display;

/// Counts a noun, as in "1 case" and "2 cases".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Spells a place in an order, as in "1st", "12th" and "23rd".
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

/// Splits text into what could be names in code, whether it stands in a string, a comment or neither.
pub fn split_into_names(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// The runs of ASCII letters and digits, in lower case and joined by hyphens.
pub fn slug(text: &str) -> String {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    join(words.filter(|word| !word.is_empty()), "-").to_ascii_lowercase()
}

/// The cure for a name that does not exist: the nearest one, or else all of them.
pub fn suggest(wrong: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const NEAR_ENOUGH: f64 = 0.5;
    let names: Vec<String> = names.into_iter().map(|name| name.as_ref().into()).collect();
    let wrong = shorten(wrong, 80).to_lowercase();
    let likeness_of = |name: &String| likeness(&wrong, &name.to_lowercase());
    // `max_by` takes the last of equals, and the first is wanted.
    let backwards = names.iter().rev();
    match backwards.max_by(|one, other| likeness_of(one).total_cmp(&likeness_of(other))) {
        None => "there are none to choose from".into(),
        Some(name) if likeness_of(name) >= NEAR_ENOUGH => format!("did you mean `{name}`?"),
        Some(_) => format!("choose from {}", shorten(&names.join(", "), 400)),
    }
}

/// How much a name is like the one that was typed, from 0 to 1.
fn likeness(typed: &str, name: &str) -> f64 {
    const OF_A_PART: f64 = 0.6;
    let by_edits = strsim::normalized_damerau_levenshtein(typed, name);
    if typed.len() > 2 && name.contains(typed) {
        by_edits.max(OF_A_PART)
    } else {
        by_edits
    }
}

/// Cuts a text to at most `chars` characters. It ends in an ellipsis if some were cut.
pub fn shorten(text: &str, chars: usize) -> String {
    if text.chars().nth(chars).is_none() {
        return text.into();
    }
    let kept = text.chars().take(chars.saturating_sub(1));
    kept.chain(['…']).collect()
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

/// Quotes a text if need be, so that a shell takes it as one word and leaves it as it is.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-.@/".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_is_suggested_or_else_all() {
        let names = ["mirror", "count_lit_cells", "crop"];
        assert_eq!(suggest("Miror", names), "did you mean `mirror`?");
        assert_eq!(suggest("lit", names), "did you mean `count_lit_cells`?");
        assert_eq!(
            suggest("z", names),
            "choose from mirror, count_lit_cells, crop"
        );
        assert_eq!(suggest("ax", ["ay", "az"]), "did you mean `ay`?");
        assert_eq!(suggest("z", [""; 0]), "there are none to choose from");
    }

    #[test]
    fn a_text_is_cut_by_characters() {
        assert_eq!(shorten("größe", 5), "größe");
        assert_eq!(shorten("größe", 4), "grö…");
    }

    #[test]
    fn other_people_s_text_steers_no_terminal_and_no_shell() {
        assert_eq!(printable("a\x1b[2J\u{202e}\n"), "a\\u{1b}[2J\\u{202e}\n");
        assert_eq!(shell_word("ada@example.org"), "ada@example.org");
        assert_eq!(shell_word("o'neil $x"), r"'o'\''neil $x'");
    }
}
