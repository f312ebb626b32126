//! Makes the trace of a call from a script of its events, so that tests need no compiler.

use super::events::TraceBuilder;
use super::keeping::Keeping;
use super::map::{CodeMap, SiteId, SiteKind};
use super::trace::{Detail, Trace};
use super::{CallLength, probes};
use crate::build::Package;
use crate::build::libraries::recorder;
use crate::run::listening::{Heard, Sound};
use std::sync::Arc;

/// Plays the part of the probes that the code would get.
pub(crate) struct Script {
    map: Arc<CodeMap>,
    latest_site: SiteId,
    builder: TraceBuilder<'static>,
}

impl Script {
    pub fn of(code: &str) -> Self {
        Self::keeping(code, Keeping::Ends)
    }

    pub fn keeping(code: &str, keeping: Keeping<'static>) -> Self {
        let map = Arc::new(probes::plan(&Package::for_tests(code)).map);
        Self {
            builder: TraceBuilder::new(
                map.clone(),
                CallLength::PerhapsEndless.max_steps(),
                keeping,
            ),
            map,
            latest_site: 0,
        }
    }

    pub fn enter(&mut self, name: &str) -> &mut Self {
        let mut functions = self.map.functions.iter();
        let id = functions.position(|function| function.name == name);
        self.send(recorder::ENTER, id.unwrap(), "")
    }

    /// Sets the first variable of this name.
    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        let id = self.map.variables.iter().position(|own| own.name == name);
        self.send(recorder::OWN_VALUE, id.unwrap(), &value.to_string())
    }

    /// Makes a step at the first statement of a line.
    pub fn step(&mut self, line: u32) -> &mut Self {
        self.step_where(line, |kind| kind != SiteKind::Turn)
    }

    /// Starts a turn of the loop on a line.
    pub fn turn(&mut self, line: u32) -> &mut Self {
        self.step_where(line, |kind| kind == SiteKind::Turn)
    }

    pub fn returns(&mut self, value: impl ToString) -> &mut Self {
        self.send(recorder::RESULT, self.latest_site, &value.to_string());
        self.send(recorder::LEAVE, 0, "")
    }

    pub fn finish(self, heard: Heard) -> Trace {
        self.builder.finish(heard, Detail::Variables).unwrap()
    }

    fn step_where(&mut self, line: u32, fits: fn(SiteKind) -> bool) -> &mut Self {
        let mut sites = self.map.sites.iter();
        let id = sites.position(|site| site.line == line && fits(site.kind));
        self.latest_site = id.unwrap();
        self.send(recorder::STEP, self.latest_site, "")
    }

    fn send(&mut self, kind: u8, number: usize, text: &str) -> &mut Self {
        let content = format!("{number} {text}");
        let event = [
            &[recorder::START, kind],
            content.as_bytes(),
            &[recorder::END],
        ]
        .concat();
        // Past a limit, the builder passes over all further events.
        let _ = self.builder.hear(Sound::Bytes(&event));
        self
    }
}
