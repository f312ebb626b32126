//! The files with which other systems run the grader.

mod classroom50;
mod gradescope;
mod hosted;
mod placing;
mod template;

pub use classroom50::classroom50;
pub use gradescope::{ZipOptions, check_zip_place, gradescope};
pub use hosted::{GITHUB, GITLAB, Host};
pub use placing::{place, put};
pub use template::rust_version;
