//! Chooses the lines to name, from the edits that pass.
//!
//! A line is scored by the weights of its edits. Close rivals of the best line are shown too. With
//! more than two of those, no line is shown, since too many places would each do.

use super::candidates::Candidate;
use super::code::{FileNumber, SearchedCode};
use super::setting;
use crate::judge::suspect::{Slip, Suspect};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// A line with this share of the best one's score would do as well.
const RIVAL_SHARE: f32 = 0.55;
const MAX_RIVALS: usize = 2;
const MAX_SUSPECTS: usize = 4;
/// Each further edit of a line adds this share of its weight to the line's score.
const SUPPORT_SHARE: f32 = 0.2;
/// A line's score is at most this many times the weight of its best edit.
const MAX_SCORE_FACTOR: f32 = 1.5;
/// An edit with this share of the weight of its line's best edit has a say in the line's slip.
const EQUAL_SHARE: f32 = 0.9;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LineKey {
    file: FileNumber,
    lines_before: usize,
}

struct ScoredLine<'a> {
    score: f32,
    /// The heaviest edit of the line.
    best: &'a Candidate,
    /// The bytes to underline.
    place: Range<usize>,
    slip: Slip,
}

/// Gives the best suspect first.
pub fn choose(code: &SearchedCode, mut passing: Vec<Candidate>) -> Vec<Suspect> {
    passing.sort_by(|left, right| right.edit.weight.total_cmp(&left.edit.weight));
    let mut by_key = scored_lines(code, &passing);
    drop_repeated_lines(code, &mut by_key);

    let mut lines: Vec<ScoredLine> = by_key.into_values().collect();
    lines.sort_by(|left, right| right.score.total_cmp(&left.score));
    let Some(&ScoredLine { score, best, .. }) = lines.first() else {
        return Vec::new();
    };
    lines.retain(|line| line.score >= score * RIVAL_SHARE);
    // The other places of the best edit are no rivals.
    let rivals = lines.iter().filter(|line| !std::ptr::eq(line.best, best));
    if rivals.count() > MAX_RIVALS {
        return Vec::new();
    }
    let suspect = |line: ScoredLine| {
        let function = &code.functions[line.best.function];
        Suspect {
            setting: Some(setting::of(function, &line.place)),
            ..Suspect::at(&code.modules[function.file].file, line.place, line.slip)
        }
    };
    lines.into_iter().take(MAX_SUSPECTS).map(suspect).collect()
}

/// `passing` has the heaviest edit first.
fn scored_lines<'a>(
    code: &SearchedCode,
    passing: &'a [Candidate],
) -> BTreeMap<LineKey, ScoredLine<'a>> {
    let mut lines = BTreeMap::new();
    for candidate in passing {
        let function = &code.functions[candidate.function];
        let mut supported = BTreeSet::new();
        for place in &candidate.edit.places {
            let key = LineKey {
                file: function.file,
                lines_before: function.file_text[..place.start].matches('\n').count(),
            };
            if supported.insert(key) {
                let line = lines.entry(key).or_insert(ScoredLine {
                    // Its own support makes up the rest of the first edit's weight.
                    score: candidate.edit.weight * (1.0 - SUPPORT_SHARE),
                    best: candidate,
                    place: place.clone(),
                    slip: candidate.edit.slip,
                });
                line.add_support(candidate, place);
            }
        }
    }
    lines
}

impl ScoredLine<'_> {
    fn add_support(&mut self, Candidate { edit, .. }: &Candidate, place: &Range<usize>) {
        let best_weight = self.best.edit.weight;
        self.score = (self.score + edit.weight * SUPPORT_SHARE).min(best_weight * MAX_SCORE_FACTOR);
        if edit.weight >= best_weight * EQUAL_SHARE && edit.slip != self.slip {
            self.slip = Slip::Unclear;
            self.place = self.place.start.min(place.start)..self.place.end.max(place.end);
        }
    }
}

/// A line that is there twice in a row is one fault, so only the first is kept.
fn drop_repeated_lines(code: &SearchedCode, lines: &mut BTreeMap<LineKey, ScoredLine>) {
    let text = |key: &LineKey| {
        let mut of_file = code.modules[key.file].file.text.lines();
        of_file.nth(key.lines_before).map(str::trim)
    };
    let keys: Vec<LineKey> = lines.keys().copied().collect();
    for (above, line) in keys.iter().zip(keys.iter().skip(1)) {
        let is_next = above.file == line.file && above.lines_before + 1 == line.lines_before;
        if is_next && text(above) == text(line) {
            lines.remove(line);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::locate::code::one_module;
    use crate::diagnose::locate::edits::CodeEdit;

    /// Lines 2 to 6 hold one statement each, and the last two are alike.
    const CODE: &str = "fn f() {\na;\nb;\nc;\nd;\nd;\n}";

    fn passing(weight: f32, slip: Slip, lines: &[usize]) -> Candidate {
        let start = |line: &usize| "fn f() {\n".len() + 3 * (line - 2);
        let edit = CodeEdit {
            slip,
            weight,
            changes: Vec::new(),
            places: lines.iter().map(start).map(|at| at..at + 1).collect(),
            statement_start: 0,
        };
        Candidate {
            function: 0,
            edit,
            can_mend_all: true,
        }
    }

    fn chosen(passing: Vec<Candidate>) -> Vec<Suspect> {
        choose(&SearchedCode::of(&one_module(CODE)), passing)
    }

    fn named_lines(edits: &[(f32, &[usize])]) -> Vec<u32> {
        let candidate = |&(weight, lines): &(f32, &[usize])| passing(weight, Slip::Value, lines);
        let suspects = chosen(edits.iter().map(candidate).collect());
        suspects
            .iter()
            .map(|suspect| suspect.line.location.line)
            .collect()
    }

    #[test]
    fn close_rivals_are_named_unless_there_are_too_many() {
        assert_eq!(
            named_lines(&[(0.6, &[2]), (1.0, &[3]), (0.5, &[4])]),
            [3, 2]
        );
        let each_would_do = [(1.0, &[2][..]), (0.9, &[3]), (0.9, &[4]), (0.9, &[5])];
        assert_eq!(named_lines(&each_would_do), [0; 0]);
        assert_eq!(named_lines(&[(1.0, &[2, 3, 4, 5])]), [2, 3, 4, 5]);
    }

    #[test]
    fn further_edits_support_a_line_and_a_doubled_line_is_named_once() {
        assert_eq!(
            named_lines(&[(1.0, &[2]), (0.9, &[3]), (0.8, &[3])]),
            [3, 2]
        );
        assert_eq!(named_lines(&[(1.0, &[5]), (1.0, &[6])]), [5]);
    }

    #[test]
    fn the_slip_is_unclear_if_another_kind_of_edit_weighs_as_much() {
        let slip_beside = |weight| {
            let edits = [(1.0, Slip::Value), (weight, Slip::Index)];
            chosen(
                edits
                    .map(|(weight, slip)| passing(weight, slip, &[2]))
                    .into(),
            )[0]
            .slip
        };
        assert_eq!([0.95, 0.8].map(slip_beside), [Slip::Unclear, Slip::Value]);
    }
}
