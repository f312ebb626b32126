//! Makers of random inputs for generated cases.

use grader_kit::Rng;

pub fn sentence(rng: &mut Rng) -> String {
    const PIECES: [&str; 6] = ["a ", "tree ", "grows ", "slowly ", " ", "\n"];
    let length = rng.below(12);
    let piece = |_| PIECES[rng.below(PIECES.len())];
    (0..length).map(piece).collect()
}
