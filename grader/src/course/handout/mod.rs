//! What a handout came with, and whether it is still whole.

pub(crate) mod edition;
pub(crate) mod integrity;
pub(crate) mod inventory;
pub(crate) mod ready;
pub(crate) mod unfinished;
