//! Grades a whole class. It sits above `marking`.
//!
//! [`intake`] finds who handed in, [`grading`] marks them, and a [`locked`] writes their [`result`]s
//! into an [`output`] folder. The [`pages`] and [`gradebooks`] are made from that folder alone.

pub mod gradebooks;
pub mod grading;
pub mod intake;
pub mod output;
pub mod pages;
pub(crate) mod sheets;
pub mod similarity;

#[doc(hidden)]
pub use crate::compat::paths::class::*;
