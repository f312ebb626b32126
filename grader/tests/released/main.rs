//! What the first release, commit bbf9809, offered as a library still compiles and works.
#![allow(deprecated)]

mod paths;
mod wrappers;
