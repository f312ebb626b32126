//! Reads the words of a `forbid` list, and says what each covers.

use crate::course::problem::Problem;
use std::fmt;

const KEYWORDS: [&str; 5] = ["for", "while", "if", "match", "unsafe"];
const CLONES: [&str; 4] = ["clone", "cloned", "clone_from", "clone_from_slice"];
/// Each pair is the start of a word that must not be taken for a function's name, and the word that
/// was meant.
const MISSPELLINGS: [(&str, &str); 6] = [
    ("loop", "loop"),
    ("recurs", "recursion"),
    ("unsafe", "unsafe"),
    ("sorting", "sort"),
    ("sorts", "sort"),
    ("cloning", "clone"),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Forbidden {
    Loop,
    Recursion,
    Keyword(&'static str),
    Sort,
    Clone,
    /// The name of a function, a method, a macro or a type that is not the student's own.
    Name(String),
}

impl Forbidden {
    pub fn read(word: &str) -> Result<Self, Problem> {
        let word = word.trim();
        let name = word.trim_end_matches("()").trim_end_matches('!');
        let refuse =
            |help: String| Err(Problem::new(format!("`{word}` cannot be forbidden"), help));
        let lower = name.to_lowercase();
        let misspelling = MISSPELLINGS
            .iter()
            .find(|(start, _)| lower.starts_with(start));
        Ok(match name {
            "loop" => Self::Loop,
            "recursion" => Self::Recursion,
            "sort" => Self::Sort,
            "clone" => Self::Clone,
            _ if let Some(keyword) = KEYWORDS.iter().find(|keyword| **keyword == name) => {
                Self::Keyword(keyword)
            }
            _ if let Some((_, meant)) = misspelling => {
                return refuse(format!("did you mean `{meant}`?"));
            }
            _ if ["sort", "clone"].contains(&&*lower) || KEYWORDS.contains(&&*lower) => {
                return refuse(format!("did you mean `{lower}`?"));
            }
            _ if syn::parse_str::<syn::Ident>(name).is_ok() => Self::Name(name.into()),
            _ => {
                return refuse(format!(
                    "choose from loop, recursion, {}; or give one name of a function, a method, a \
                     macro or a type, without its path",
                    KEYWORDS.join(", ")
                ));
            }
        })
    }

    pub fn covers_keyword(&self, keyword: &str) -> bool {
        match self {
            Self::Loop => ["for", "while", "loop"].contains(&keyword),
            Self::Keyword(own) => *own == keyword,
            Self::Recursion | Self::Sort | Self::Clone | Self::Name(_) => false,
        }
    }

    pub fn covers_name(&self, name: &str) -> bool {
        match self {
            Self::Sort => matches!(name.split('_').next(), Some("sort" | "sorted")),
            Self::Clone => CLONES.contains(&name),
            Self::Name(own) => own == name,
            Self::Loop | Self::Recursion | Self::Keyword(_) => false,
        }
    }
}

impl fmt::Display for Forbidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loop => f.write_str("a loop (`for`, `while` or `loop`)"),
            Self::Recursion => f.write_str("recursion"),
            Self::Keyword(keyword) => write!(f, "`{keyword}`"),
            Self::Sort => f.write_str("`sort` or its like"),
            Self::Clone => f.write_str("`clone` or its like"),
            Self::Name(name) => write!(f, "`{name}`"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_without_its_call_marks() {
        for word in ["max", " max()", "max!"] {
            assert_eq!(
                Forbidden::read(word).unwrap(),
                Forbidden::Name("max".into())
            );
        }
    }

    #[test]
    fn a_misspelt_word_is_not_taken_for_a_name() {
        for (word, help) in [
            ("loops", "did you mean `loop`?"),
            ("recursive", "did you mean `recursion`?"),
            ("While", "did you mean `while`?"),
            ("a b", "choose from loop"),
            ("Vec::new", "choose from loop"),
        ] {
            let problem = Forbidden::read(word).unwrap_err();
            assert_eq!(problem.message, format!("`{word}` cannot be forbidden"));
            assert!(problem.help.starts_with(help), "{word}: {}", problem.help);
        }
    }
}
