//! Lines of the student's code that a failure points at: those that may be faulty, and the one that
//! a panic came through. Diagnosis finds them, and reports draw them.

use crate::build::rustc::diagnostic::Location;
use crate::course::TextFile;
use crate::support::words::shorten;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

/// How much of a line is kept after the start of its mark. Every failing case stores its lines.
const MAX_BYTES_FROM_MARK: usize = 1_000;
/// Longer code is only underlined, and not quoted too.
const MAX_QUOTED_BYTES: usize = 20;

/// A line whose edit mends a fault, or a `todo!()` that a call has reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suspect {
    pub line: MarkedLine,
    pub slip: Slip,
    pub blame: Blame,
    /// What the marked code is for. Only the search finds that out.
    pub setting: Option<Setting>,
}

/// How much of a failure a suspect explains.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blame {
    /// With its edit, every visible case of the function passes.
    Whole,
    /// Its edit mends one fault, and cases still fail.
    OneOfSeveral,
    /// It lies in an earlier exercise, and makes that one fail.
    EarlierExercise,
}

/// The part of a statement in which the marked code stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    pub role: Role,
    /// The variable, function or keyword that the role speaks of, as the code writes it.
    pub name: String,
    /// Whether the marked code is all of that part.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    FirstValue,
    StoredValue,
    Target,
    Condition,
    LoopItems,
    Position,
    Argument,
    Receiver,
    Field,
    Result,
    /// No part of the statement has a name of its own.
    Statement,
}

/// A line of code, with a part of it to underline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkedLine {
    pub location: Location,
    /// The line without its line end.
    pub text: String,
    /// The bytes of `text` to underline.
    pub marked: Range<usize>,
}

/// The kind of thing that is wrong in a suspect line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    Range,
    Direction,
    Nesting,
    Comparison,
    Condition,
    ConditionLacks,
    Calculation,
    Index,
    Value,
    Start,
    Variable,
    Order,
    Call,
    Assignment,
    Overwritten,
    NothingStored,
    TooMuch,
    Exit,
    Branch,
    Misplaced,
    NeverReset,
    MissingInLoop,
    MissingHere,
    MissingCase,
    /// A call has reached this `todo!()`.
    Unfinished,
    /// Edits of several kinds would each do.
    Unclear,
}

impl Suspect {
    /// `place` is a range of the file's bytes.
    pub fn at(file: &TextFile, place: Range<usize>, slip: Slip) -> Self {
        Self {
            line: MarkedLine::at(file, place),
            slip,
            blame: Blame::Whole,
            setting: None,
        }
    }

    /// Says what is wrong, in the code's own names and in words that do not give the edit away.
    pub fn words(&self) -> String {
        let Some(setting) = self.setting.as_ref().filter(|_| self.slip.is_vague()) else {
            return self.slip.words().into();
        };
        let code = &self.line.text[self.line.marked.clone()];
        // An edit of a part may only switch the whole off, so a part is not called wrong.
        if setting.is_whole && code.len() <= MAX_QUOTED_BYTES {
            format!("`{code}` is wrong as {setting}")
        } else {
            format!("{setting} is wrong")
        }
    }
}

impl Display for Setting {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let role = match self.role {
            Role::FirstValue => "the starting value of",
            Role::StoredValue => "the new value of",
            Role::Target => "the place that is changed by",
            Role::Condition => "the condition of this",
            Role::LoopItems => "the range or list for",
            Role::Position => "the position in",
            Role::Argument => "an argument of",
            Role::Receiver => "the value before",
            Role::Field => "the field",
            Role::Result => "the result of",
            Role::Statement => "this statement of",
        };
        write!(f, "{role} `{}`", shorten(&self.name, MAX_QUOTED_BYTES))
    }
}

impl MarkedLine {
    /// Marks what of `place`, a range of the file's bytes, lies on its first line.
    pub fn at(file: &TextFile, place: Range<usize>) -> Self {
        let before = &file.text[..place.start];
        let line_start = before.rfind('\n').map_or(0, |line_end| line_end + 1);
        let start = place.start - line_start;
        let line = file.text[line_start..]
            .split('\n')
            .next()
            .unwrap_or_default();
        let mut text = &line[..line.floor_char_boundary(start + MAX_BYTES_FROM_MARK)];
        if text.len() > start {
            text = text.strip_suffix('\r').unwrap_or(text);
        }
        let end = text.len().min(place.end - line_start);
        Self {
            location: Location {
                file: file.path.clone(),
                line: before.matches('\n').count() as u32 + 1,
            },
            text: text.into(),
            marked: start..start + text[start..end].trim_end().len(),
        }
    }

    /// Marks all of the line with this number but its indentation, if the file has such a line.
    pub fn whole(file: &TextFile, number: u32) -> Option<Self> {
        let mut lines = file.text.split_inclusive('\n');
        let earlier = lines.by_ref().take(number.checked_sub(1)? as usize);
        let line_start: usize = earlier.map(str::len).sum();
        let line = lines.next()?.trim_end();
        let indentation = line.len() - line.trim_start().len();
        Some(Self::at(
            file,
            line_start + indentation..line_start + line.len(),
        ))
    }
}

impl Slip {
    /// Whether the fault may be code that is missing, rather than the marked code.
    pub fn may_be_a_gap(self) -> bool {
        matches!(
            self,
            Self::ConditionLacks
                | Self::NeverReset
                | Self::MissingInLoop
                | Self::MissingHere
                | Self::MissingCase
                | Self::Unclear
        )
    }

    /// Whether its own words leave open what kind of thing is wrong.
    fn is_vague(self) -> bool {
        matches!(
            self,
            Self::Value | Self::Start | Self::Variable | Self::Calculation | Self::Unclear
        )
    }

    fn words(self) -> &'static str {
        match self {
            Self::Range => "this range starts or stops too early or too late",
            Self::Direction => "this loop takes its items in the wrong order",
            Self::Nesting => "this loop and the next visit things in the wrong order",
            Self::Comparison => "this comparison is not the right one",
            Self::Condition => "this condition does not hold just when it should",
            Self::ConditionLacks => "this condition overlooks a case",
            Self::Calculation => "this does not give the value that is needed",
            Self::Index => "this does not pick the right item",
            Self::Value => "this is not the right value here",
            Self::Start => "this is not the right value to start with",
            Self::Variable => "this is not the one that is needed here",
            Self::Order => "these are mixed up",
            Self::Call => "this call does not do what is needed here",
            Self::Assignment => "this does not leave the right value behind",
            Self::Overwritten => "this writes over a value that is still needed",
            Self::NothingStored => "this works something out, and nothing keeps it",
            Self::TooMuch => "this does something that should not happen here",
            Self::Exit => "this leaves, or goes on, at the wrong time",
            Self::Branch => "this does not run just when it should",
            Self::Misplaced => "this runs at the wrong time",
            Self::NeverReset => "this keeps its old value for too long",
            Self::MissingInLoop => "something is missing before this loop starts again",
            Self::MissingHere => "something is missing around here",
            Self::MissingCase => "some inputs get here that should have been dealt with earlier",
            Self::Unfinished => "this is still to be written, or to be removed",
            Self::Unclear => "something is wrong here",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(text: &str) -> TextFile {
        TextFile {
            path: "lib.rs".into(),
            text: text.into(),
        }
    }

    fn underlined(line: &MarkedLine) -> &str {
        &line.text[line.marked.clone()]
    }

    #[test]
    fn a_mark_stays_on_its_first_line() {
        let file = file("one\r\n\r\nlet é = f( \r\n1);");
        let line = MarkedLine::at(&file, 16..file.text.len());
        assert_eq!(line.location.line, 3);
        assert_eq!(line.text, "let é = f( ");
        assert_eq!(underlined(&line), "f(");
        assert_eq!(underlined(&MarkedLine::at(&file, 11..13)), "é");
        // A mark may start between the two bytes of a line end.
        assert_eq!(underlined(&MarkedLine::at(&file, 4..4)), "");
    }

    #[test]
    fn a_long_line_is_cut_after_its_mark_between_characters() {
        let file = file(&format!("abc{}", "é".repeat(MAX_BYTES_FROM_MARK)));
        let line = MarkedLine::at(&file, 2..file.text.len());
        assert_eq!(line.marked, 2..MAX_BYTES_FROM_MARK + 1);
    }

    #[test]
    fn a_whole_line_is_marked_without_its_indentation() {
        let file = file("first\n\t  second(); \nthird");
        let whole = |number| MarkedLine::whole(&file, number);
        assert_eq!(underlined(&whole(2).unwrap()), "second();");
        assert_eq!(underlined(&whole(3).unwrap()), "third");
        assert_eq!([whole(0), whole(4)], [None, None]);
    }

    #[test]
    fn a_slip_says_whether_code_is_missing() {
        assert!(Slip::MissingHere.may_be_a_gap());
        assert!(Slip::MissingHere.words().contains("missing"));
        assert!(!Slip::Comparison.may_be_a_gap());
    }
}
