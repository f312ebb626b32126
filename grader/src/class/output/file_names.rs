//! The names of the files that are about one student.
//!
//! A folder keeps its file names, as they may have been sent. Where an earlier release chose
//! another name than [`stem`] gives, the assignment records it in `file_stems`.

use crate::support::digest::Digest;
use crate::support::words;

const MAX_STEM_CHARS: usize = 40;
const HASH_DIGITS: usize = 16;
/// Windows keeps these names, with or without a number, for devices.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// Gives a name that is safe in a path, a link and a shell, and that no other student has, even where
/// letter case does not count. A plain name stays as it is. Any other is spelled in ASCII, and gets a
/// hash after a `+`, which no plain name holds.
pub fn stem(student: &str) -> String {
    if is_plain(student) {
        return student.into();
    }
    let mut stem = words::slug(&deunicode::deunicode(student));
    stem.truncate(MAX_STEM_CHARS);
    let stem = if stem.is_empty() { "student" } else { &stem };
    let hash = Digest::of_bytes(student).to_string();
    format!("{stem}+{}", &hash[..HASH_DIGITS])
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .chars()
            .all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'))
        && name.len() <= MAX_STEM_CHARS
        && !DEVICES.contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use super::stem;
    use std::collections::BTreeSet;

    #[test]
    fn letters_outside_ascii_are_transliterated() {
        assert_eq!(stem("Zoë King"), "zoe-king+1870636c373daab1");
    }

    #[test]
    fn file_names_are_safe_and_distinct() {
        let (long, longer) = ("x".repeat(300), "x".repeat(301));
        let names = [
            "ada", "Ada", "ada ", "ada.", "../ada", "a/b", "a\\b", "a-b", "-rf", "", ".", "..",
            "李", "王", "nul", "com1", "a\nb", &long, &longer,
        ];
        let mut stems: BTreeSet<String> = names.into_iter().map(stem).collect();
        stems.insert(stem(&stem("Ada")));
        assert_eq!(stems.len(), names.len() + 1);
        let is_safe = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_' | '+');
        for stem in &stems {
            assert!(stem.len() < 60 && stem.chars().all(is_safe), "{stem}");
            assert!(!stem.starts_with(['-', '+']), "{stem}");
        }
        assert!(stems.contains("ada") && !stems.contains("nul") && !stems.contains("com1"));
    }
}
