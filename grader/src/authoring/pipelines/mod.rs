//! The files with which other systems run the grader.

mod classroom50;
mod gradescope;
mod hosted;
mod shared;

pub(crate) use classroom50::classroom50;
pub use gradescope::{ZipOptions, check_zip_place, gradescope};
pub use hosted::{GITHUB, GITLAB, Host};
pub use shared::{place, put, rust_version};
