//! Works out which prints a program's output would be right without.

use super::labels::Piece;
use std::collections::{BTreeMap, BTreeSet};

/// Of the prints whose text is also expected somewhere. Each choice among them is tried.
const MAX_DOUBTFUL: usize = 12;

type Prints = BTreeSet<usize>;

pub struct Output<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub expected: &'a str,
}

#[derive(Debug, PartialEq)]
pub enum Stray {
    These(Prints),
    /// As when two lines print the same.
    OneOfSeveral,
}

/// For each output. A print that any of them needs is in the wrong place, and is no stray.
pub fn strays(outputs: &[Output]) -> Vec<Option<Stray>> {
    let cures = Vec::from_iter(outputs.iter().map(Output::cures));
    let mut needed = Prints::new();
    for (output, cures) in outputs.iter().zip(&cures) {
        needed.extend(output.pieces.iter().filter_map(|piece| {
            piece.print.filter(|print| match &cures[..] {
                [] => output.expected.contains(piece.text),
                _ => cures.iter().all(|cure| !cure.contains(print)),
            })
        }));
    }
    let stray = |mut cures: Vec<Prints>| {
        cures.retain(|cure| !cure.is_empty() && cure.is_disjoint(&needed));
        let last = cures.pop()?;
        Some(match cures.is_empty() {
            true => Stray::These(last),
            false => Stray::OneOfSeveral,
        })
    };
    cures.into_iter().map(stray).collect()
}

impl Output<'_> {
    /// Each set of prints without which it is as expected.
    fn cures(&self) -> Vec<Prints> {
        let (mut sizes, mut unexpected) = (BTreeMap::<usize, usize>::new(), Prints::new());
        for Piece { print, text } in &self.pieces {
            let Some(print) = *print else { continue };
            *sizes.entry(print).or_default() += text.len();
            if !unexpected.contains(&print) && !self.expected.contains(text) {
                unexpected.insert(print);
            }
        }
        let size_of_rest = self.without(&unexpected).len();
        let Some(surplus) = size_of_rest.checked_sub(self.expected.len()) else {
            return Vec::new();
        };
        sizes.retain(|print, size| !unexpected.contains(print) && *size <= surplus);
        if sizes.len() > MAX_DOUBTFUL {
            return Vec::new();
        }
        let mut choices = vec![(unexpected, surplus)];
        for (print, size) in sizes {
            let with_it = choices.iter().filter_map(|(prints, surplus)| {
                let surplus = surplus.checked_sub(size)?;
                Some((prints.iter().copied().chain([print]).collect(), surplus))
            });
            choices.extend(Vec::from_iter(with_it));
        }
        choices.retain(|(prints, surplus)| *surplus == 0 && self.without(prints) == self.expected);
        choices.into_iter().map(|(prints, _)| prints).collect()
    }

    fn without(&self, prints: &Prints) -> String {
        let stays = |piece: &&Piece| piece.print.is_none_or(|print| !prints.contains(&print));
        let kept = self.pieces.iter().filter(stays);
        kept.map(|piece| piece.text).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In a run, `0a` is the text `a` from the print 0. This gives the stray of the first run.
    fn stray(runs: &[(&'static str, &'static str)]) -> Option<Stray> {
        let piece = |written: &'static str| Piece {
            print: written[..1].parse().ok(),
            text: &written[1..],
        };
        let output = |&(printed, expected): &(&'static str, _)| Output {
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
