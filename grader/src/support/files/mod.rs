//! Reads, writes and finds files, with errors that name them.
//!
//! Every write replaces a file whole or not at all. Use [`write`] for anything that a person made
//! or that holds marks, and [`write_unsynced`] for what the grader can make again.

mod paths;
mod reading;
mod syncing;
mod walking;
mod writing;

pub use paths::{name_of, on_path, relative, resolved};
pub use reading::{
    MAX_TEXT_BYTES, as_text, decode, read, read_if_within, read_limited, read_text, recall,
};
pub use syncing::{sync_files, sync_folder, sync_folders};
pub use walking::{BUILD_TAG, list, walk, walk_readable};
pub use writing::{
    UNFINISHED_PREFIX, create_folder, lock, remove, remove_folder, temporary_folder, write,
    write_from, write_if_changed, write_unsynced, write_unsynced_from, write_unsynced_if_changed,
};
