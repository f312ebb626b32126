//! Where an exercise's right answers come from.
//!
//! The solution is the source of truth for signatures, stubs and generated answers. A handout has
//! no solution, so it carries what follows from one in `fixtures/NN_name/derived/`:
//!
//! | there | it holds |
//! | --- | --- |
//! | `stub/` | the code as the student first got it |
//! | `signatures/` and `agreed_results.json` | the signatures and result types, if the stub was written by hand |
//! | `generated.bin` | the examples of the generated cases |
//! | `tests.json` | the names of the visible tests |
//! | `reference_runs/` | what the solution and the known mistakes do, for each function |
//! | `hidden_points.txt` | what the hidden cases are worth |

use super::id::ExerciseId;
use crate::support::files;
use std::path::{Path, PathBuf};

/// Holds the points of an exercise's hidden cases, as a number.
pub const WITHHELD_FILE: &str = "hidden_points.txt";
/// Holds the signatures that visible cases call, beside a stub that is written by hand.
pub(crate) const SIGNATURES_FOLDER: &str = "signatures";

pub(crate) enum Reference {
    /// Signatures, the stub, generated examples and fingerprints are worked out from the solution.
    Solution,
    /// A handout carries all that ready in this folder.
    Handout(PathBuf),
}

impl Reference {
    pub fn of(course_root: &Path, id: &ExerciseId) -> Self {
        match course_root.join(id.derived_folder()) {
            derived if derived.is_dir() => Self::Handout(derived),
            _ => Self::Solution,
        }
    }

    /// The folder of the code that has the exercise's signatures, from the course's root.
    pub fn code_folder(&self, id: &ExerciseId) -> String {
        match self {
            Self::Solution => id.solution_folder(),
            Self::Handout(derived) if derived.join(SIGNATURES_FOLDER).is_dir() => {
                format!("{}/{SIGNATURES_FOLDER}", id.derived_folder())
            }
            Self::Handout(_) => id.stored_stub_folder(),
        }
    }

    /// The points of the hidden cases that this copy of the course lacks.
    pub fn withheld_points(&self) -> u32 {
        let Self::Handout(derived) = self else {
            return 0;
        };
        let text = files::read_text(&derived.join(WITHHELD_FILE));
        text.map_or(0, |text| text.trim().parse().unwrap_or(0))
    }

    /// Whether generators, hidden cases and known mistakes can be there too.
    pub fn is_solution(&self) -> bool {
        matches!(self, Self::Solution)
    }
}
