//! What the staff give by hand. One kind of line holds an adjustment, a mark for a group, a comment,
//! or a remark of the rubric.
//!
//! Lines have ids, and are never edited. A change is a new line that names all its earlier forms, so
//! files from any time can be joined in any order. A typed line has a digest for its id, and the ledger
//! remembers what each file last said.
//!
//! [`file`] reads and writes the lines, [`giving`] adds a file's to the [`ledger`], and
//! [`conflicts`] finds those that cannot stand together.

pub mod conflicts;
pub mod file;
pub mod giving;
pub mod ledger;

use crate::class::results::CodeVersion;
use crate::class::results::effect::{Amount, Effect};
use crate::class::results::marks::{CodeRange, MarkEntry};
use crate::course::rubric::Rubric;
use crate::support::digest::Digest;
use crate::support::points::Points;
use crate::support::words;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// What a file has in place of an exercise, for a line about the total.
pub const TOTAL: &str = "total";
const ID_DIGITS: usize = 12;

/// A line's id. It starts with a letter, so that a spreadsheet leaves it as it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LineId(pub String);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub enum LineSubject {
    /// The exercise with these digits.
    Exercise(String),
    Total,
}

/// A line is never edited. A change is a new line that names its earlier forms, so files from any
/// time can be joined in any order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkLine {
    pub id: LineId,
    /// Its earlier forms, the latest last.
    pub replaces: Vec<LineId>,
    #[serde(flatten)]
    pub content: LineContent,
    /// The version of the code that it was made on.
    pub code: Option<CodeVersion>,
    /// Who made it on the class page.
    pub tutor: Option<String>,
    /// Other people's lines that its tutor had in view.
    pub seen: Vec<LineId>,
}

/// What a line says.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LineContent {
    /// A line without a student gives a remark its points and its text.
    pub student: Option<String>,
    #[serde(rename = "exercise")]
    pub subject: LineSubject,
    pub group: Option<String>,
    pub remark: Option<String>,
    /// A student's remark is `Marked`, as its points are the rubric's.
    #[serde(rename = "points")]
    pub effect: Effect,
    pub reason: String,
    pub place: Option<CodeRange>,
}

/// What a line must fit.
pub struct LineScope<'a> {
    /// What to call the exercise or the total.
    pub title: String,
    /// The total has no rubric.
    pub rubric: Option<&'a Rubric>,
    /// It is not known for an exercise that the assignment does not have yet.
    pub worth: Option<Points>,
}

impl LineId {
    /// Gives the id of a line that was typed without one. It is the same in every file that has the
    /// line, so that the line counts once. `repeat` counts equal lines of one file, from 1.
    pub fn of_typed(content: &LineContent, code: Option<&CodeVersion>, repeat: usize) -> Self {
        // Saved files name these ids, so the form of this text must never change.
        let content = serde_json::to_string(content).unwrap_or_default();
        let fields = &content[1..content.len() - 1];
        let code = serde_json::json!(code);
        let text = format!(r#"{{"id":"","replaces":[],{fields},"code":{code}}}"#);
        Self(format!("h{}n{repeat}", short_digest(&text)))
    }

    /// Gives the id of a line that follows from this one, such as its withdrawal.
    pub fn derived(&self, how: impl Serialize) -> Self {
        let text = serde_json::json!([self, how]).to_string();
        Self(format!("d{}", short_digest(&text)))
    }
}

fn short_digest(text: &str) -> String {
    Digest::of_bytes(text).to_string()[..ID_DIGITS].into()
}

impl MarkLine {
    pub fn new(id: LineId, content: LineContent) -> Self {
        Self {
            id,
            replaces: Vec::new(),
            content,
            code: None,
            tutor: None,
            seen: Vec::new(),
        }
    }

    pub fn entry(&self) -> MarkEntry {
        let content = self.content.clone();
        MarkEntry {
            id: self.id.to_string(),
            effect: content.effect,
            reason: content.reason,
            group: content.group,
            remark: content.remark,
            place: content.place,
            is_outdated: false,
        }
    }

    /// Gives what a later form of it must name as replaced.
    pub fn all_forms(&self) -> Vec<LineId> {
        self.replaces.iter().chain([&self.id]).cloned().collect()
    }
}

impl LineContent {
    /// An adjustment without a group or a place, as for lateness, need not be about the code.
    pub fn is_about_code(&self) -> bool {
        self.group.is_some() || self.place.is_some()
    }

    /// Gives words such as `1 taken off, late`.
    pub fn in_words(&self) -> String {
        let what = self.remark.clone().unwrap_or(self.effect.in_words());
        match self.reason.replace('\n', " ").as_str() {
            "" => what,
            reason => format!("{what}, {reason}"),
        }
    }

    /// Refuses a line that asks for what the course does not have.
    pub fn check(&self, scope: &LineScope) -> Result<()> {
        if self.effect == Effect::Withdrawn {
            return Ok(());
        }
        if self.subject == LineSubject::Total {
            let is_excused = self.effect == Effect::Excused;
            ensure!(!is_excused, "a total cannot be excused; name the exercises");
            ensure!(
                self.place.is_none(),
                "a total has no code; name the exercise"
            );
        }
        let Some(name) = &self.group else {
            ensure!(
                self.remark.is_none(),
                "a remark needs its group; name it under `staff group`"
            );
            return self.check_points(&scope.title, scope.worth);
        };
        let groups = scope.rubric.map(|rubric| &rubric.staff_groups);
        let group = groups.and_then(|groups| groups.get(name));
        let group = group.with_context(|| {
            let help = words::suggest(name, groups.iter().flat_map(|groups| groups.keys()));
            let title = &scope.title;
            format!("{title} has no group `{name}` that the staff mark; {help}")
        })?;
        ensure!(
            self.effect != Effect::Excused,
            "only a whole exercise can be excused; empty `staff group`"
        );
        let title = format!("`{name}` of {}", scope.title);
        let Some(remark) = &self.remark else {
            return self.check_points(&title, Some(u32::from(group.points).into()));
        };
        if self.student.is_some() && !group.remarks.contains_key(remark) {
            let help = words::suggest(remark, group.remarks.keys());
            bail!("{title} has no remark `{remark}`; {help}");
        }
        self.check_remark()
    }

    fn check_points(&self, title: &str, worth: Option<Points>) -> Result<()> {
        if let (Effect::Set(Amount::Points(points)), Some(worth)) = (self.effect, worth) {
            ensure!(
                points <= worth,
                "{title} is worth {worth}, which is less than {points}; for extra credit, write \
                 a line such as `bonus 2`"
            );
        }
        Ok(())
    }

    fn check_remark(&self) -> Result<()> {
        match (&self.student, self.effect) {
            (Some(_), Effect::Marked)
            | (None, Effect::Deduct(Amount::Points(_)))
            | (None, Effect::Set(Amount::Points(Points::ZERO))) => Ok(()),
            (Some(_), _) => {
                bail!("a remark has its points from the rubric; empty `points`, or `rubric remark`")
            }
            (None, _) => bail!("a remark takes points off; write 0, or a number such as -1"),
        }
    }
}

/// Writes words such as `ada, 01: 1 taken off, late`.
impl Display for LineContent {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let student = self.student.as_deref().unwrap_or("the rubric");
        write!(f, "{student}, {}: {}", self.subject, self.in_words())
    }
}

impl Display for LineId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Display for LineSubject {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Exercise(digits) => digits,
            Self::Total => TOTAL,
        })
    }
}

impl From<String> for LineSubject {
    fn from(word: String) -> Self {
        match word == TOTAL {
            true => Self::Total,
            false => Self::Exercise(word),
        }
    }
}

impl From<LineSubject> for String {
    fn from(subject: LineSubject) -> Self {
        subject.to_string()
    }
}
