//! Puts probes into a crate's text, on the lines that they belong to, and takes out those that
//! the compiler refuses.

use crate::build::rustc::diagnostic::Diagnostic;
use crate::course::TextFile;
use std::collections::BTreeSet;
use std::ops::Range;

/// What stands or falls together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Probe(pub usize);

/// All the `Debug` bounds that type parameters are given. One without the others would not compile.
pub const BOUNDS: Probe = Probe(0);

pub struct Insertion {
    pub file: usize,
    pub byte: usize,
    pub text: String,
    /// There is none for frames and steps, without which nothing is recorded.
    pub probe: Option<Probe>,
    /// Takes its place if the probe is refused.
    pub fallback: String,
    /// A probe that it is a part of.
    pub within: Option<Probe>,
}

/// One file with its probes.
pub struct Spliced {
    pub text: String,
    path: String,
    /// Each from its first insertion to its last.
    probes: Vec<(Probe, Range<usize>)>,
}

/// Insertions at one place keep their order.
pub fn splice(
    (number, file): (usize, &TextFile),
    insertions: &[Insertion],
    is_refused: impl Fn(Probe) -> bool,
) -> Spliced {
    let mut own = Vec::from_iter(insertions.iter().filter(|it| it.file == number));
    own.retain(|it| !it.within.is_some_and(&is_refused));
    own.sort_by_key(|it| it.byte);
    let (mut text, mut done, mut probes) = (String::new(), 0, Vec::<(Probe, Range<usize>)>::new());
    for insertion in own {
        text += &file.text[done..insertion.byte];
        done = insertion.byte;
        if insertion.probe.is_some_and(&is_refused) {
            text += &insertion.fallback;
            continue;
        }
        let start = text.len();
        text += &insertion.text;
        if let Some(probe) = insertion.probe {
            match probes.iter_mut().rfind(|(known, _)| *known == probe) {
                Some((_, bytes)) => bytes.end = text.len(),
                None => probes.push((probe, start..text.len())),
            }
        }
    }
    Spliced {
        text: text + &file.text[done..],
        path: file.path.clone(),
        probes,
    }
}

impl Spliced {
    /// The innermost probe at the error's main place, or else all on the lines that it points at.
    pub fn blamed_for(&self, error: &Diagnostic) -> BTreeSet<Probe> {
        let innermost = self.main_byte(error).and_then(|byte| {
            let around = self.probes.iter().filter(|(_, it)| it.contains(&byte));
            around.min_by_key(|(_, bytes)| bytes.len())
        });
        if let Some((probe, _)) = innermost {
            return BTreeSet::from([*probe]);
        }
        let places = error.locations.iter().filter(|at| at.file == self.path);
        let lines = Vec::from_iter(places.filter_map(|at| self.line(at.line as usize)));
        let meets = |bytes: &Range<usize>| {
            (lines.iter()).any(|line| line.start < bytes.end && bytes.start < line.end)
        };
        let on_lines = self.probes.iter().filter(|(_, bytes)| meets(bytes));
        on_lines.map(|(probe, _)| *probe).collect()
    }

    fn main_byte(&self, error: &Diagnostic) -> Option<usize> {
        let at = error.locations.first().filter(|at| at.file == self.path)?;
        let line = self.line(at.line as usize)?;
        let mut chars = self.text[line.clone()].char_indices();
        Some(line.start + chars.nth(error.column?.checked_sub(1)? as usize)?.0)
    }

    fn line(&self, number: usize) -> Option<Range<usize>> {
        let mut lines = self.text.split_inclusive('\n');
        let before = lines.by_ref().take(number.checked_sub(1)?);
        let start: usize = before.map(str::len).sum();
        Some(start..start + lines.next()?.len())
    }
}
