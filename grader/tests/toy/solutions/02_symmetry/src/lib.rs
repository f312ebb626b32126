//! 02 Symmetry: questions about pictures.

use grader_kit::{Grid, Rng};
use pictures::mirror;

/// Whether the picture is its own mirror image.
pub fn is_symmetric(picture: &Grid) -> bool {
    mirror(picture) == *picture
}

/// Sets a dark pixel, chosen by `rng`, to 9.
pub fn sprinkle(picture: &mut Grid, rng: &mut Rng) {
    let pixels = picture.iter_mut().flatten();
    let mut dark: Vec<&mut u8> = pixels.filter(|pixel| **pixel == 0).collect();
    let chosen = rng.below(dark.len());
    *dark[chosen] = 9;
}
