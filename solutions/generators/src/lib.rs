//! Makers of random inputs for generated cases. The same seed always gives the same input.

pub mod basics;
pub mod constraints;
pub mod files;
pub mod filling;
pub mod game;
pub mod grids;
pub mod puzzles;
pub mod sequences;
pub mod validation;

use rand::SeedableRng;

/// Unlike `StdRng`, this generator gives the same numbers in every release of `rand`.
pub(crate) type Random = rand::rngs::Xoshiro256PlusPlus;

pub(crate) fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}
