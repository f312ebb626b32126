//! Words for an instructor who must answer in `exercise.toml`.

use crate::course::ExerciseId;
use crate::course::paths::SETTINGS_FILE;
use crate::course::settings::HandoutSettings;

pub fn settings_file(id: &ExerciseId) -> String {
    format!("{}/{SETTINGS_FILE}", id.fixture_folder())
}

/// The table is whole, as TOML allows neither it nor a key twice.
pub fn paste(id: &ExerciseId, settings: &HandoutSettings) -> String {
    format!(
        "end {} with this, in place of any [handout] that it has:\n\n[handout]\n{}",
        settings_file(id),
        toml::to_string(settings).expect("lists of text are TOML")
    )
}
