//! What a download says of who handed a submission in.

use crate::class::sheets::fold;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sender {
    /// No one else in the download has it.
    pub name: String,
    /// Canvas's user id, or Moodle's participant id.
    pub platform_id: Option<String>,
    pub origin: NameOrigin,
}

/// Where a submission's name comes from, if that bears on whose it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NameOrigin {
    /// It is a student's name, or a group's.
    Canvas,
    /// It is from Canvas's anonymous grading.
    Anonymous,
    Gradescope {
        email: Option<String>,
        number: Option<String>,
    },
    Other,
}

impl Sender {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            platform_id: None,
            origin: NameOrigin::Other,
        }
    }

    /// Gives what the platform knows them by besides their name and id.
    pub fn keys(&self) -> impl Iterator<Item = &String> {
        let keys = match &self.origin {
            NameOrigin::Gradescope { email, number } => [email, number],
            NameOrigin::Canvas | NameOrigin::Anonymous | NameOrigin::Other => [&None; 2],
        };
        keys.into_iter().flatten()
    }

    /// Gives the name without what is put behind the names of namesakes.
    pub fn plain_name(&self) -> &str {
        let mut marks = self.platform_id.iter().chain(self.keys());
        let name = marks.find_map(|mark| self.name.strip_suffix(&format!(" ({mark})")));
        name.unwrap_or(&self.name)
    }

    /// Says whether a platform tells the two apart, whatever their names.
    pub fn is_surely_not(&self, other: &Self) -> bool {
        let ids = self.platform_id.as_ref().zip(other.platform_id.as_ref());
        let have_keys = self.keys().next().is_some() && other.keys().next().is_some();
        let share_a_key = (self.keys()).any(|key| other.keys().any(|own| fold(own) == fold(key)));
        ids.is_some_and(|(one, other)| one != other) || (have_keys && !share_a_key)
    }

    /// Only Canvas puts lateness into the names of its files.
    pub fn tells_lateness(&self) -> bool {
        matches!(self.origin, NameOrigin::Canvas | NameOrigin::Anonymous)
    }

    /// Late work often comes in a plain folder, which says less than the platform's download did.
    pub fn or(self, earlier: &Self) -> Self {
        Self {
            name: self.name,
            platform_id: self.platform_id.or(earlier.platform_id.clone()),
            origin: match self.origin {
                NameOrigin::Other => earlier.origin.clone(),
                origin => origin,
            },
        }
    }
}
