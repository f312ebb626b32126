//! What commands share: the course, output, progress and exit statuses.

pub(crate) mod context;
pub(crate) mod libtest;
pub(crate) mod output;
pub(crate) mod paste;
pub(crate) mod progress;
pub(crate) mod screen;
