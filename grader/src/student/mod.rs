//! What the students' commands do besides checking: call, hint, reset, update, pack and advise.

pub mod advice;
pub(crate) mod cautions;
pub mod handin;
pub mod hints;
pub(crate) mod misplaced;
pub(crate) mod named_case;
pub(crate) mod other_work;
pub(crate) mod own_calls;
pub(crate) mod own_files;
pub mod plain_test;
pub mod reset;
pub(crate) mod sandbox_trial;
pub mod update;
