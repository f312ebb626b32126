//! Puts probes into a crate's text, and finds those that the compiler has refused.
//!
//! No insertion has a line end, so all code stays on its line.

use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::TextFile;
use crate::diagnose::recording::map::{CodeMap, FileId};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub struct ProbePlan {
    pub map: CodeMap,
    /// Insertions at one byte keep this order.
    pub insertions: Vec<Insertion>,
}

/// Names the insertions that stand or fall together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Probe {
    /// All the `Debug` bounds of type parameters. One without the others would not compile.
    DebugBounds,
    Numbered(usize),
}

pub struct Insertion {
    pub file: FileId,
    pub byte: usize,
    pub text: String,
    /// Frames and steps belong to no probe, as nothing is recorded without them.
    pub probe: Option<Probe>,
    /// The text that is inserted instead if the probe is refused.
    pub fallback: Option<String>,
    /// A probe around this one, without which it cannot stand.
    pub within: Option<Probe>,
}

/// One file with its probes.
pub struct SplicedFile {
    pub path: String,
    pub text: String,
    /// The bytes of each probe, from its first insertion to its last.
    probes: BTreeMap<Probe, Range<usize>>,
}

impl Insertion {
    pub fn new(file: FileId, byte: usize, text: String) -> Self {
        Self {
            file,
            byte,
            text,
            probe: None,
            fallback: None,
            within: None,
        }
    }
}

impl ProbePlan {
    pub fn spliced_without(&self, refused: &BTreeSet<Probe>) -> Vec<SplicedFile> {
        self.spliced(refused, |insertion| {
            insertion
                .within
                .is_none_or(|outer| !refused.contains(&outer))
        })
    }

    pub fn spliced_with_steps_only(&self) -> Vec<SplicedFile> {
        self.spliced(&BTreeSet::new(), |insertion| insertion.probe.is_none())
    }

    fn spliced(
        &self,
        refused: &BTreeSet<Probe>,
        is_wanted: impl Fn(&Insertion) -> bool,
    ) -> Vec<SplicedFile> {
        let splice = |(id, file)| {
            let mut own: Vec<&Insertion> = self.insertions.iter().collect();
            own.retain(|insertion| insertion.file == id && is_wanted(insertion));
            own.sort_by_key(|insertion| insertion.byte);
            SplicedFile::new(file, &own, refused)
        };
        self.map.files.iter().enumerate().map(splice).collect()
    }
}

impl SplicedFile {
    /// The insertions are in the order of their bytes.
    fn new(file: &TextFile, insertions: &[&Insertion], refused: &BTreeSet<Probe>) -> Self {
        let mut text = String::new();
        let mut probes = BTreeMap::new();
        let mut copied = 0;
        for insertion in insertions {
            text += &file.text[copied..insertion.byte];
            copied = insertion.byte;
            match insertion.probe {
                None => text += &insertion.text,
                Some(probe) if refused.contains(&probe) => text.extend(insertion.fallback.clone()),
                Some(probe) => {
                    let start = text.len();
                    text += &insertion.text;
                    probes.entry(probe).or_insert(start..start).end = text.len();
                }
            }
        }
        text += &file.text[copied..];
        Self {
            path: file.path.clone(),
            text,
            probes,
        }
    }

    /// The innermost probe at the error's main place, or else all on the lines that it points at.
    pub fn blamed_for(&self, error: &Diagnostic) -> Vec<Probe> {
        if let Some(probe) = self.innermost_at_main_place(error) {
            return vec![probe];
        }
        let lines: Vec<Range<usize>> = error
            .locations
            .iter()
            .filter(|location| location.file == self.path)
            .filter_map(|location| self.bytes_of_line(location.line))
            .collect();
        let meets_a_line = |bytes: &Range<usize>| {
            let mut lines = lines.iter();
            lines.any(|line| line.start < bytes.end && bytes.start < line.end)
        };
        let on_lines = self.probes.iter().filter(|(_, bytes)| meets_a_line(bytes));
        on_lines.map(|(&probe, _)| probe).collect()
    }

    fn innermost_at_main_place(&self, error: &Diagnostic) -> Option<Probe> {
        let main = error.locations.first().filter(|at| at.file == self.path)?;
        let line = self.bytes_of_line(main.line)?;
        let characters_before = error.column?.checked_sub(1)? as usize;
        let (offset, _) = self.text[line.clone()]
            .char_indices()
            .nth(characters_before)?;
        let (&probe, _) = self
            .probes
            .iter()
            .filter(|(_, bytes)| bytes.contains(&(line.start + offset)))
            .min_by_key(|(_, bytes)| (bytes.len(), bytes.start))?;
        Some(probe)
    }

    fn bytes_of_line(&self, number: u32) -> Option<Range<usize>> {
        let mut lines = self.text.split_inclusive('\n');
        let before = lines.by_ref().take(number.checked_sub(1)? as usize);
        let start: usize = before.map(str::len).sum();
        Some(start..start + lines.next()?.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::rustc::diagnostic::Location;

    const OUTER: Probe = Probe::Numbered(1);
    const INNER: Probe = Probe::Numbered(2);

    /// The second line becomes `é.(b<>)`, in which `<>` is a probe within the probe `(..)`.
    fn plan() -> ProbePlan {
        let part = |probe, byte, text: &str| Insertion {
            probe,
            ..Insertion::new(0, byte, text.into())
        };
        let inner = Insertion {
            fallback: Some("?".into()),
            within: Some(OUTER),
            ..part(Some(INNER), 5, "<>")
        };
        let file = TextFile {
            path: "own.rs".into(),
            text: "a\néb".into(),
        };
        ProbePlan {
            map: CodeMap {
                files: vec![file],
                ..CodeMap::default()
            },
            insertions: vec![
                part(None, 4, "."),
                part(Some(OUTER), 4, "("),
                inner,
                part(Some(OUTER), 5, ")"),
            ],
        }
    }

    #[test]
    fn a_refused_probe_leaves_its_fallback_and_takes_inner_probes_along() {
        let without = |refused: &[Probe]| {
            let refused = refused.iter().copied().collect();
            plan().spliced_without(&refused).remove(0).text
        };
        assert_eq!(without(&[]), "a\né.(b<>)");
        assert_eq!(without(&[INNER]), "a\né.(b?)");
        assert_eq!(without(&[OUTER]), "a\né.b");
        assert_eq!(plan().spliced_with_steps_only()[0].text, "a\né.b");
    }

    #[test]
    fn an_error_blames_the_innermost_probe_or_else_all_on_its_line() {
        let file = plan().spliced_without(&BTreeSet::new()).remove(0);
        let blamed = |line, column| {
            let mut error = Diagnostic::error("refused".into());
            let path = file.path.clone();
            error.locations = vec![Location { file: path, line }];
            error.column = Some(column);
            file.blamed_for(&error)
        };
        assert_eq!(blamed(2, 5), [INNER]);
        assert_eq!(blamed(2, 3), [OUTER]);
        assert_eq!(blamed(2, 1), [OUTER, INNER]);
        assert_eq!(blamed(1, 1), []);
    }
}
