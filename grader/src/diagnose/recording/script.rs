//! Makes the trace of a call from a script of its events, so that tests need no compiler.

use super::events::TraceBuilder;
use super::map::{CodeMap, SiteKind};
use super::trace::{Detail, Trace};
use super::{CallLength, probes};
use crate::build::Package;
use crate::build::libraries::recorder;
use crate::run::listening::Heard;
use std::sync::Arc;

/// Plays the part of the probes that the code would get.
pub(crate) struct Script {
    map: Arc<CodeMap>,
    builder: TraceBuilder,
}

impl Script {
    pub fn of(code: &str) -> Self {
        let map = Arc::new(probes::plan(&Package::for_tests(code)).map);
        Self {
            builder: TraceBuilder::new(map.clone(), CallLength::PerhapsEndless.max_steps()),
            map,
        }
    }

    pub fn enter(&mut self, name: &str) -> &mut Self {
        let mut functions = self.map.functions.iter();
        let id = functions.position(|function| function.name == name);
        self.send(recorder::ENTER, id.unwrap(), "")
    }

    /// Sets the first variable of this name.
    pub fn set(&mut self, name: &str, value: impl ToString) -> &mut Self {
        let id = self.map.variable_names.iter().position(|own| own == name);
        self.send(recorder::VALUE, id.unwrap(), &value.to_string())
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
        self.send(recorder::RESULT, 0, &value.to_string());
        self.send(recorder::LEAVE, 0, "")
    }

    pub fn finish(self, heard: Heard) -> Trace {
        self.builder.finish(heard, Detail::Variables).unwrap()
    }

    fn step_where(&mut self, line: u32, fits: fn(SiteKind) -> bool) -> &mut Self {
        let mut sites = self.map.sites.iter();
        let id = sites.position(|site| site.line == line && fits(site.kind));
        self.send(recorder::STEP, id.unwrap(), "")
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
        let _ = self.builder.hear(&event);
        self
    }
}
