//! Why a grade waits for the staff, and what they can type to answer. These name other students
//! and tutors, so no student is shown one.

use crate::support::words::{shell_word, shorten};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

const MAX_CITED_CHARS: usize = 60;

/// A question about one exercise's grade, or about the total.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MarkQuestion {
    /// Two lines cannot both count.
    Conflict {
        clash: Clash,
        lines: Box<[Citation; 2]>,
    },
    /// The course has changed, so that a line no longer fits it.
    Misfit { line: Citation, why: String },
}

/// The reason why two lines cannot both count.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clash {
    TwoMarkers,
    BothSet,
    PerhapsOneLine,
    RivalChanges,
    RivalRemarks,
}

/// A line, as the staff would look for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Citation {
    pub id: String,
    pub says: String,
    pub given_at: String,
    pub tutor: Option<String>,
}

/// A question about who a student is. Each name is that of another row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdentityDoubt {
    /// They seem to be missing, and this submission is of no one on the roster.
    NearMiss { name: String },
    /// They seem to be missing, and this submission is anonymous.
    Anonymous { name: String },
    /// They seem to be missing from a download of groups. The name is one that suggests it.
    Groups { name: Option<String> },
    /// Their Canvas file does not bear their name, so it could be a group's.
    OtherName,
    /// This submission came in the same run, and fits the same row of the roster.
    Twin { name: String },
    /// Only a line of the staff's names them.
    Stranger,
    /// The lines about this stranger may be about them.
    MarksOf { name: String },
}

impl MarkQuestion {
    pub fn lines(&self) -> &[Citation] {
        match self {
            Self::Conflict { lines, .. } => &lines[..],
            Self::Misfit { line, .. } => std::slice::from_ref(line),
        }
    }
}

impl Display for MarkQuestion {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Conflict { clash, lines } => {
                let [one, other] = &**lines;
                write!(
                    f,
                    "{one} and {other} {}; settle it in index.html, or add --withdraw {} or \
                     --withdraw {}",
                    clash.in_words(),
                    shell_word(&one.id),
                    shell_word(&other.id)
                )
            }
            Self::Misfit { line, why } => write!(
                f,
                "{line} no longer fits: {why} (or add --withdraw {})",
                shell_word(&line.id)
            ),
        }
    }
}

impl Clash {
    fn in_words(self) -> &'static str {
        match self {
            Self::TwoMarkers => "both mark it",
            Self::BothSet => "both set the grade",
            Self::PerhapsOneLine => "may be two forms of one line",
            Self::RivalChanges => "both change the same line",
            Self::RivalRemarks => "both set a remark that it has",
        }
    }
}

impl Display for Citation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let says = shorten(&self.says, MAX_CITED_CHARS);
        let given_at = &self.given_at;
        match &self.tutor {
            Some(tutor) => write!(f, "\"{says}\" ({tutor}, in {given_at})"),
            None => write!(f, "\"{says}\" ({given_at})"),
        }
    }
}

impl IdentityDoubt {
    /// Gives the words for the column `note` of this student's row.
    pub fn note(&self, student: &str) -> String {
        let own = shell_word(student);
        let same_or_different = |name: &str| {
            let name = shell_word(name);
            format!("add --same {own} {name} if they are one person, or --different {own} {name}")
        };
        match self {
            Self::NearMiss { name } => {
                format!(
                    "may have handed in as `{name}`; {}",
                    same_or_different(name)
                )
            }
            Self::Anonymous { .. } => "may have handed in under an anonymous name".into(),
            Self::Groups { .. } => "may have handed in with a group".into(),
            Self::OtherName => "the file does not bear a name of the roster; add --no-groups if \
                                it is one student's, or --groups if it is a group's"
                .into(),
            Self::Twin { name } => format!(
                "`{name}` may be the same student's; add --drop with the one that does not count, \
                 or --different {own} {}",
                shell_word(name)
            ),
            Self::Stranger => format!(
                "has marks, but no submission and no row on the roster; add --same {own} and \
                 their other name, or --drop {own}"
            ),
            Self::MarksOf { name } => {
                format!(
                    "the marks of `{name}` may be theirs; {}",
                    same_or_different(name)
                )
            }
        }
    }

    /// A doubt that the download raises about everyone who is not in it is put once for them all.
    pub fn about_the_download(&self) -> Option<String> {
        match self {
            Self::Anonymous { name } => Some(format!(
                "`{name}` is anonymous, so no one on the roster gets 0 for missing work. To join \
                 them, add a column with each one's anonymous id."
            )),
            Self::Groups { name } => {
                let sign = name.iter().map(|name| {
                    format!("`{name}` is no name on the roster, so it is taken for a group's. ")
                });
                Some(format!(
                    "{}Canvas's download holds one member of each group, so no one gets 0 for \
                     missing work. If this is not group work, add --no-groups.",
                    String::from_iter(sign)
                ))
            }
            Self::NearMiss { .. }
            | Self::OtherName
            | Self::Twin { .. }
            | Self::Stranger
            | Self::MarksOf { .. } => None,
        }
    }
}
