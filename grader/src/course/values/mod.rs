//! Arguments and answers: their types, and how they are read and written.

mod by_type;
pub(crate) mod display;
pub(crate) mod from_drawing;
pub(crate) mod from_printed;
pub(crate) mod from_toml;
pub(crate) mod grid_text;
#[cfg(test)]
pub(crate) mod properties;
pub(crate) mod sample;
mod stored;
pub(crate) mod to_toml;
pub(crate) mod tolerance;
pub(crate) mod types;
pub(crate) mod value;
