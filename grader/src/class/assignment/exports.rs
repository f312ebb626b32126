//! The gradebooks that an assignment has been asked for.

use super::Assignment;
use crate::class::gradebooks::canvas::CanvasColumn;
use crate::class::gradebooks::canvas_export::CanvasExport;
use crate::class::gradebooks::moodle::{GRADE_TITLE, Worksheet};
use crate::class::sheets::Sheet;
use crate::class::sheets::roster::Roster;
use anyhow::Result;

impl Assignment {
    pub fn canvas_column(&self) -> Result<Option<CanvasColumn>> {
        let Some(wanted) = &self.options.canvas else {
            return Ok(None);
        };
        let roster = self.roster.as_ref().map(|roster| &roster.sheet);
        let export = roster.filter(|roster| self.is_canvas_export(roster));
        let export = export.or(self.gradebook.as_ref()).or(roster);
        CanvasColumn::find(export, &wanted.title.parse()?, wanted.points).map(Some)
    }

    /// A list of names does not make the folder forget what Canvas holds.
    pub fn take_roster(&mut self, roster: Option<Roster>) {
        let Some(new) = roster else {
            return;
        };
        if !self.is_canvas_export(&new.sheet) {
            let export = self.roster.take().map(|old| old.sheet);
            let export = export.filter(|old| self.is_canvas_export(old));
            self.gradebook = export.or(self.gradebook.take());
        }
        self.roster = Some(new);
    }

    /// An export that cannot be read counts too, so that its fault is told.
    fn is_canvas_export(&self, roster: &Sheet) -> bool {
        let mut wanted = self.options.canvas.iter();
        wanted.any(|wanted| !matches!(CanvasExport::read(roster, &wanted.title), Ok(None)))
    }

    pub fn moodle_worksheet(&self) -> Result<Option<Worksheet>> {
        let title = self.options.moodle_column.as_deref().unwrap_or(GRADE_TITLE);
        let read = |sheet| Worksheet::read(sheet, title);
        self.worksheet.as_ref().map(read).transpose()
    }

    /// Moodle's download does not say who was late. A roster need not be a worksheet, but may be.
    pub fn worksheet_with_lateness(&self) -> Option<Worksheet> {
        let has_ids = |roster: &&Roster| roster.listed.iter().all(|listed| listed.id.is_some());
        let roster = self.roster.as_ref().filter(has_ids);
        let of_roster = || Worksheet::read(&roster?.sheet, GRADE_TITLE).ok();
        self.moodle_worksheet().ok().flatten().or_else(of_roster)
    }

    /// Refuses what could not be exported, before anything is graded or stored.
    pub fn check_exports(&self) -> Result<()> {
        self.canvas_column()?;
        self.moodle_worksheet().map(drop)
    }
}
