//! The roster and the adjustments. An output folder keeps the last that were given, and they hold
//! until others are.

use super::history;
use super::sheet::Sheet;
use anyhow::Result;
use std::path::Path;

const ROSTER_FILE: &str = "staff/roster.csv";
const ADJUSTMENTS_FILE: &str = "staff/adjustments.csv";

pub struct StaffSheets {
    pub roster: Option<Sheet>,
    pub adjustments: Option<Sheet>,
}

impl StaffSheets {
    /// Each from the file that is given, or else the one kept in the output folder `root`.
    pub fn read(root: &Path, roster: Option<&Path>, adjustments: Option<&Path>) -> Result<Self> {
        let read = |given: Option<&Path>, name: &str| {
            let kept = Some(root.join(name)).filter(|kept| kept.exists());
            given.or(kept.as_deref()).map(Sheet::read).transpose()
        };
        Ok(Self {
            roster: read(roster, ROSTER_FILE)?,
            adjustments: read(adjustments, ADJUSTMENTS_FILE)?,
        })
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
        Ok(())
    }
}
