//! The `Debug` text of an error whose type may have none: `(&Error(&error)).text()` finds
//! [`WithDebug`] if it can, and [`WithoutDebug`] if not.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};

const MAX_CHARS: usize = 200;

pub struct Error<'a, T>(pub &'a T);

pub trait WithDebug {
    fn text(&self) -> String;
}

pub trait WithoutDebug {
    fn text(&self) -> String {
        String::new()
    }
}

impl<T: Debug> WithDebug for Error<'_, T> {
    fn text(&self) -> String {
        first_line(self.0)
    }
}

impl<T> WithoutDebug for &Error<'_, T> {}

fn first_line(error: &dyn Debug) -> String {
    // A `fmt` that is not written yet must not fail a case that asks for any error.
    let text = catch_unwind(AssertUnwindSafe(|| format!("{error:?}"))).unwrap_or_default();
    let line = text.chars().take_while(|&c| c != '\n');
    line.take(MAX_CHARS).collect()
}
