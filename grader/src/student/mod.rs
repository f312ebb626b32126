//! What the students' commands do besides checking: call, hint, reset, update, pack and advise.

pub mod advice;
pub mod calls;
pub mod handin;
pub mod hints;
pub mod reset;
pub mod update;
