//! 01 Pictures: a picture is a grid of pixels, and 0 is dark.

use grader_kit::Grid;

/// The picture with left and right swapped.
pub fn mirror(picture: &Grid) -> Grid {
    let reversed = |row: &Vec<u8>| row.iter().rev().copied().collect();
    picture.iter().map(reversed).collect()
}

/// The top left `height` rows of `width` pixels.
pub fn crop(picture: &Grid, height: usize, width: usize) -> Grid {
    let cut = |row: &Vec<u8>| row[..width].to_vec();
    picture[..height].iter().map(cut).collect()
}

/// How many pixels are not dark.
pub fn count_lit(picture: &Grid) -> usize {
    picture.iter().flatten().filter(|&&pixel| pixel != 0).count()
}
