//! 02 Symmetry: questions about pictures.

use grader_kit::{Grid, Rng};
use pictures::mirror;

/// Whether the picture is its own mirror image.
pub fn is_symmetric(picture: &Grid) -> bool {
    todo!()
}

/// Sets a dark pixel, chosen by `rng`, to 9.
pub fn sprinkle(picture: &mut Grid, rng: &mut Rng) {
    todo!()
}
