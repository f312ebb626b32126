//! Converts what earlier releases stored into today's forms. No other folder knows that older forms
//! exist: it reads and writes one form, and that has a format number.
//!
//! | what was stored | by which release | it is converted in |
//! | --- | --- | --- |
//! | values and tolerances, within verdicts | 6c750f1 | `value` |
//! | verdicts, within output folders | 6c750f1 | `verdict` |
//!
//! A migration goes from data to data, and spells out the names and digests of the old form itself.
//! So a later change to a type cannot change what an old file means. `tests/zips/` holds what each
//! release stored.

mod value;
mod verdict;
