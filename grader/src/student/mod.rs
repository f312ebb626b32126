//! What the students' commands do besides checking: call, restore, update, pack and advise.

pub mod advice;
pub mod calls;
pub mod handin;
pub mod reset;
pub mod update;
