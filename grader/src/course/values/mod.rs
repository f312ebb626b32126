//! Arguments and answers: their types, and how they are read and written.
//!
//! | form | read by | written by |
//! | --- | --- | --- |
//! | TOML, as in fixtures | `from_toml` | `to_toml` |
//! | a grid as people type it | `grid_text` | `grid_text` |
//! | `Debug` output | `from_debug` | `display` |
//! | a grid as reports draw it | `from_drawing` | `report` |
//! | JSON, within a stored verdict | `stored` | `stored` |
//! | the bytes of a call | `run::codec` | `run::codec` |

mod by_type;
pub(crate) mod display;
pub(crate) mod from_debug;
pub(crate) mod from_drawing;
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
