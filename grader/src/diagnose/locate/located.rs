//! What the search and the recording have found about one function, and how that joins a verdict.

use crate::build::Package;
use crate::build::rustc::diagnostic::Location;
use crate::diagnose::reference::{LineShape, MistakeLines};
use crate::judge::note::{ExerciseNote, SearchLimit};
use crate::judge::suspect::{Slip, Suspect};
use crate::judge::verdict::{ExerciseVerdict, Finding};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Located {
    /// The function whose cases this explains.
    pub function: String,
    /// The best suspect comes first.
    pub suspects: Vec<Suspect>,
    /// Why the search was skipped or cut short.
    pub limit: Option<SearchLimit>,
    /// Whether the suspects show that the recognised mistake is not this code's.
    pub refutes_mistake: bool,
    /// What a recording tells about the function's first failure.
    pub recorded: Vec<Finding>,
}

impl Located {
    pub(super) fn at(function: &str, suspects: Vec<Suspect>) -> Self {
        Self {
            function: function.into(),
            suspects,
            limit: None,
            refutes_mistake: false,
            recorded: Vec::new(),
        }
    }

    pub fn limited(function: &str, limit: SearchLimit) -> Self {
        Self {
            limit: Some(limit),
            ..Self::at(function, Vec::new())
        }
    }

    /// A `todo!()` that a call has reached needs no search.
    pub fn unfinished(function: &str, package: &Package, todo: &Location) -> Self {
        Self::at(function, Vec::from_iter(suspect_at_todo(package, todo)))
    }

    /// Changes no status and no score.
    pub fn add_to(&self, verdict: &mut ExerciseVerdict) {
        verdict
            .notes
            .extend(self.limit.map(ExerciseNote::SearchLimited));
        let explained = verdict.cases.iter_mut().filter(|case| {
            case.function == self.function && case.is_visible() && case.status().misbehaved()
        });
        let mut recorded = self.recorded.clone();
        for case in explained {
            if let Some(failure) = case.failure_mut() {
                failure.findings.append(&mut recorded);
                failure.suspects.extend(self.suspects.iter().cloned());
            }
            if self.refutes_mistake {
                case.mistake = None;
            }
        }
    }

    /// Whether the best suspect is unlike every line of this mistake.
    pub fn contradicts(&self, mistake: &MistakeLines, package: &Package) -> bool {
        self.suspects.first().is_some_and(|best| {
            let is_its_gap = best.slip.may_be_a_gap() && mistake.omits_lines();
            let shape = LineShape::at(package, &best.line.location);
            !is_its_gap && !shape.is_some_and(|shape| mistake.has_line_like(shape))
        })
    }
}

fn suspect_at_todo(package: &Package, at: &Location) -> Option<Suspect> {
    let tokens = package.source_file(&at.file)?.tokens();
    let todo = (0..tokens.list.len())
        .find(|&token| tokens.list[token].is("todo") && tokens.line(token) == at.line as usize)?;
    let file = package.text_file(&at.file)?;
    let place = tokens.bytes(todo);
    let is_in_text = file.text.get(place.clone()).is_some();
    is_in_text.then(|| Suspect::at(&file, place, Slip::Unfinished))
}
