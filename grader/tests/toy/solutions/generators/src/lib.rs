//! Random pictures.

use grader_kit::{Grid, Rng};

pub fn any_picture(rng: &mut Rng, side: usize) -> Grid {
    let (height, width) = (1 + rng.below(side), 1 + rng.below(side));
    (0..height)
        .map(|_| (0..width).map(|_| rng.below(4) as u8).collect())
        .collect()
}
