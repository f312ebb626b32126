//! Writes the files with which other systems run the grader.
//!
//! GitHub and GitLab ([`hosted`]) run `grader check` in the students' own repository, so the
//! students' grader serves them. [`gradescope`] and [`classroom50`] get a bundle of their own, whose
//! scripts call `grader ci`, so it carries the source of the staff's grader.

mod classroom50;
mod gradescope;
mod hosted;
mod scripts;

pub use classroom50::classroom50;
pub use gradescope::{ZipOptions, check_zip_place, gradescope};
pub use hosted::{GITHUB, GITLAB, Host};
pub use scripts::{place, put, rust_version};
