//! Converts what earlier releases stored into today's forms. No other folder knows that older forms
//! exist: it reads and writes one form, and that has a format number.
//!
//! | what was stored | by which release | it is converted in |
//! | --- | --- | --- |
//! | handouts | bbf9809, 6c750f1 | `handout` |
//! | output folders | bbf9809, 6c750f1 | `output_folder` |
//! | values and tolerances, within verdicts | 6c750f1 | `value` |
//! | verdicts, within output folders | 6c750f1 | `verdict` |
//!
//! This folder uses only `support` and `confine`, so any other may call it. `grade` and `merge`
//! upgrade an output folder before `class` opens it.
//!
//! A migration goes from data to data, and spells out the names and digests of the old form itself.
//! So a later change to a type cannot change what an old file means. `tests/zips/` holds what each
//! release stored.
//!
//! To change a stored form, raise its number, which is `FORMAT` in `course/handout/edition.rs` or
//! in `class/results/mod.rs`. Then add a step from the last form to `handout` or `output_folder`.

pub mod handout;
#[cfg(feature = "staff")]
pub mod output_folder;
#[cfg(feature = "staff")]
mod value;
#[cfg(feature = "staff")]
mod verdict;
