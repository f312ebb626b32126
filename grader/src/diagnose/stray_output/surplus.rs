//! Works out which prints a program's output would be right without.

use super::labels::{PrintNumber, PrintedPiece};
use std::collections::{BTreeMap, BTreeSet};

/// Each choice among the prints whose text is also expected is tried, so there may be only this many.
const MAX_DOUBTFUL_PRINTS: usize = 12;

type Prints = BTreeSet<PrintNumber>;

/// What one run has printed, and what it should have.
pub struct LabelledOutput<'a> {
    pub pieces: Vec<PrintedPiece<'a>>,
    pub expected: &'a str,
}

#[derive(Debug, PartialEq)]
pub enum Stray {
    These(Prints),
    /// Leaving out any of several would do, as when two lines print the same.
    OneOfSeveral,
}

/// A set of prints to leave out.
struct Omission {
    prints: Prints,
    /// By how many bytes the output is still too long without them.
    surplus: usize,
}

/// Gives the stray prints of each output. A print that any output needs is no stray, but is only
/// reached at the wrong time.
pub fn strays(outputs: &[LabelledOutput]) -> Vec<Option<Stray>> {
    let cures: Vec<Vec<Prints>> = outputs.iter().map(LabelledOutput::cures).collect();
    let with_cures = outputs.iter().zip(&cures);
    let needed: Prints = with_cures
        .flat_map(|(output, cures)| output.needed_prints(cures))
        .collect();
    let stray = |mut cures: Vec<Prints>| {
        cures.retain(|cure| !cure.is_empty() && cure.is_disjoint(&needed));
        match cures.len() {
            0 | 1 => cures.pop().map(Stray::These),
            _ => Some(Stray::OneOfSeveral),
        }
    };
    cures.into_iter().map(stray).collect()
}

impl LabelledOutput<'_> {
    /// Each set of prints without which the output is as expected.
    fn cures(&self) -> Vec<Prints> {
        let mut sizes: BTreeMap<PrintNumber, usize> = BTreeMap::new();
        // A print must go if any of its texts is nowhere in the expected output.
        let mut unexpected = Prints::new();
        for piece in &self.pieces {
            let Some(print) = piece.print else { continue };
            *sizes.entry(print).or_default() += piece.text.len();
            if !unexpected.contains(&print) && !self.expected.contains(piece.text) {
                unexpected.insert(print);
            }
        }
        let size_of_rest = self.without(&unexpected).len();
        let Some(surplus) = size_of_rest.checked_sub(self.expected.len()) else {
            return Vec::new();
        };
        sizes.retain(|print, size| !unexpected.contains(print) && *size <= surplus);
        if sizes.len() > MAX_DOUBTFUL_PRINTS {
            return Vec::new();
        }

        let mut omissions = vec![Omission {
            prints: unexpected,
            surplus,
        }];
        for (print, size) in sizes {
            let larger: Vec<Omission> = omissions
                .iter()
                .filter_map(|omission| omission.with(print, size))
                .collect();
            omissions.extend(larger);
        }
        omissions
            .into_iter()
            .filter(|omission| omission.surplus == 0)
            .map(|omission| omission.prints)
            .filter(|prints| self.without(prints) == self.expected)
            .collect()
    }

    /// The prints that no cure leaves out. Without any cure, they are those whose text is expected.
    fn needed_prints(&self, cures: &[Prints]) -> Prints {
        let needed = self.pieces.iter().filter_map(|piece| {
            let print = piece.print?;
            let is_needed = match cures {
                [] => self.expected.contains(piece.text),
                _ => cures.iter().all(|cure| !cure.contains(&print)),
            };
            is_needed.then_some(print)
        });
        needed.collect()
    }

    fn without(&self, prints: &Prints) -> String {
        let stays =
            |piece: &&PrintedPiece| piece.print.is_none_or(|print| !prints.contains(&print));
        let kept = self.pieces.iter().filter(stays);
        kept.map(|piece| piece.text).collect()
    }
}

impl Omission {
    /// Also leaves out a print of this many bytes, unless the output would then be too short.
    fn with(&self, print: PrintNumber, size: usize) -> Option<Self> {
        Some(Self {
            surplus: self.surplus.checked_sub(size)?,
            prints: self.prints.iter().copied().chain([print]).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a run, `0a` is the text `a` from the print 0. This gives the stray of the first run.
    fn stray(runs: &[(&'static str, &'static str)]) -> Option<Stray> {
        let piece = |written: &'static str| PrintedPiece {
            print: written[..1].parse().ok(),
            text: &written[1..],
        };
        let output = |&(printed, expected): &(&'static str, _)| LabelledOutput {
            pieces: printed.split(' ').map(piece).collect(),
            expected,
        };
        strays(&Vec::from_iter(runs.iter().map(output))).remove(0)
    }

    #[test]
    fn a_print_is_stray_if_the_output_is_right_without_all_that_it_prints() {
        let these = |prints: &[usize]| Some(Stray::These(prints.iter().copied().collect()));
        assert_eq!(stray(&[("1x 0a 1y 0b 2z", "ab")]), these(&[1, 2]));
        assert_eq!(stray(&[("0a 0b 1a", "ab")]), these(&[1]));
        assert_eq!(stray(&[("0a 1a", "a")]), Some(Stray::OneOfSeveral));
        assert_eq!(stray(&[("0a 1a", "a"), ("0b", "b")]), these(&[1]));
    }

    #[test]
    fn other_faults_get_no_hint() {
        for runs in [
            // A loop turns once too often.
            &[("0a 0b 0c", "ab")][..],
            // Something else is wrong too.
            &[("1x 0a 0c", "ab")],
            // A right print is reached wrongly, as a passing or a failing run shows.
            &[("0a 1z", "a"), ("1z", "z")],
            &[("0a 1z", "a"), ("0x 1z", "bz")],
            // No print has written it.
            &[("0a -x", "a")],
        ] {
            assert_eq!(stray(runs), None, "{runs:?}");
        }
    }
}
