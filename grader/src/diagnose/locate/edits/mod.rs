//! The small edits that might mend one function.
//!
//! Edits come from the function's syntax and a guess at its types, so many do not compile. Each
//! has a weight, which says how often people need it and how seldom it passes by luck. Deleting
//! code weighs little, because that passes weak cases most easily. No edit changes a string.
//! Only the nearest 64 variables are brought in, so a longer function has no more edits for each line.
//!
//! [`walk`] goes through the function with an [`EditFinder`](finder::EditFinder), and the files
//! named after parts of the syntax give the finder its methods. To add a kind of edit, write a
//! method that calls `replace` or `insert` with a slip and a weight. Call it from the walk, or from
//! `edit_expression` if it concerns one expression.

mod calls;
mod conditions;
mod confusions;
mod declarations;
mod edit;
mod expressions;
mod finder;
mod guards;
mod insertions;
mod scope;
mod statements;
mod types;
mod values;
mod walk;

pub use declarations::Declarations;
pub use edit::CodeEdit;
pub use walk::edits_of_function;
