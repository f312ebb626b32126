//! 01 Pictures: a picture is a grid of pixels, and 0 is dark.

use grader_kit::Grid;

/// The picture with left and right swapped.
pub fn mirror(picture: &Grid) -> Grid {
    todo!()
}

/// The top left `height` rows of `width` pixels.
pub fn crop(picture: &Grid, height: usize, width: usize) -> Grid {
    todo!()
}

/// How many pixels are not dark.
pub fn count_lit(picture: &Grid) -> usize {
    todo!()
}
