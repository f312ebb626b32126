//! The roster and the adjustments. An output folder keeps the last that were given, and they hold
//! until others are.

use super::adjustments::Marking;
use super::replacement::Replacement;
use super::roster::{self, Member};
use super::{Sheet, adjustments};
use crate::class::output::history;
use crate::course::Course;
use crate::support::files;
use crate::support::words::join;
use anyhow::{Result, ensure};
use std::path::Path;

pub const ROSTER_FILE: &str = "staff/roster.csv";
const ADJUSTMENTS_FILE: &str = "staff/adjustments.csv";
const MARKING_FILE: &str = "staff/marking.json";

pub struct StaffSheets {
    pub roster: Option<Sheet>,
    pub adjustments: Option<Sheet>,
    /// What was read from those. A folder of an earlier release has none.
    pub marking: Option<Marking>,
}

impl StaffSheets {
    /// Those that the output folder `root` keeps.
    pub fn read(root: &Path) -> Result<Self> {
        Self::read_but(root, None, false)
    }

    /// With this roster in place of the folder's, and without its adjustments if they are to be
    /// replaced. So a remembered file that is damaged can be.
    pub fn read_but(
        root: &Path,
        roster: Option<&Path>,
        replaces_adjustments: bool,
    ) -> Result<Self> {
        let kept = |name: &str| Some(root.join(name)).filter(|kept| kept.exists());
        let adjustments = kept(ADJUSTMENTS_FILE).filter(|_| !replaces_adjustments);
        Ok(Self {
            roster: (roster.or(kept(ROSTER_FILE).as_deref()).map(Sheet::read)).transpose()?,
            adjustments: adjustments::read_files(adjustments.as_slice())?.pop(),
            marking: marking_in(root),
        })
    }

    /// Refuses to merge shards with these sheets into a folder that keeps one which they lack.
    /// Applying it needs the course and the submissions, which only `grade` has.
    pub fn refuse_to_drop(&self, root: &Path) -> Result<()> {
        let kept = Self::read(root)?;
        let sheets = [
            ("--roster", &self.roster, kept.roster),
            ("--adjustments", &self.adjustments, kept.adjustments),
        ];
        let dropped = sheets.into_iter().filter_map(|(option, given, kept)| {
            let kept = kept.filter(|kept| given.is_none() && !is_withdrawn(kept))?;
            Some(format!("{option} {}", kept.path.display()))
        });
        let options = join(dropped, " ");
        ensure!(
            options.is_empty(),
            "the shards were graded without what {} remembers, so merging would drop it; \
             run each shard's command again with `{options}`, or choose another --out",
            root.display()
        );
        Ok(())
    }

    /// Copies the files of `root` that these will replace, and says what that withdraws.
    pub fn prepare_to_replace(
        &self,
        root: &Path,
        course: Option<&Course>,
        members: &[Member],
    ) -> Result<Vec<String>> {
        let replacement = |name, new, noun| Replacement {
            old: root.join(name),
            new,
            noun,
        };
        let mut notices = Vec::new();
        if let Some(new) = &self.roster {
            let dropped = |old: &Sheet| roster::dropped(old, new);
            notices.extend(replacement(ROSTER_FILE, new, "name").prepare(root, dropped)?);
        }
        if let Some(new) = &self.adjustments {
            let lost = |old: &Sheet| adjustments::withdrawn(old, new, course, members);
            notices.extend(replacement(ADJUSTMENTS_FILE, new, "adjustment").prepare(root, lost)?);
        }
        Ok(notices)
    }

    pub fn keep_in(&self, root: &Path) -> Result<()> {
        for (name, sheet) in [
            (ROSTER_FILE, &self.roster),
            (ADJUSTMENTS_FILE, &self.adjustments),
        ] {
            let path = root.join(name);
            match sheet {
                Some(sheet) => history::replace(root, &path, sheet.text.as_bytes())?,
                None if path.exists() => history::retire(root, &path)?,
                None => {}
            }
        }
        let path = root.join(MARKING_FILE);
        match &self.marking {
            Some(marking) => files::write_if_changed(&path, serde_json::to_vec(marking)?).map(drop),
            None if path.exists() => files::remove(&path),
            None => Ok(()),
        }
    }
}

pub fn marking_in(root: &Path) -> Option<Marking> {
    files::recall(&root.join(MARKING_FILE))
}

/// Whether it has no more than its line of titles.
fn is_withdrawn(sheet: &Sheet) -> bool {
    !sheet.text.trim().contains(['\n', '\r'])
}
