//! What a grader must know of a handout, which is the students' copy of a course.
//!
//! | module | it knows |
//! | --- | --- |
//! | `inventory` | which files the handout came with, and their digests |
//! | `integrity` | whether its fixtures are still those |
//! | `edition` | its format, and which of two handouts is the later |
//! | `ready` | which grader it came with, and how to install that |
//! | `unfinished` | whether a command has left it half written |

pub(crate) mod edition;
pub(crate) mod integrity;
pub(crate) mod inventory;
pub(crate) mod ready;
pub(crate) mod unfinished;
