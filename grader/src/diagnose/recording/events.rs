//! Turns what a recorded call writes into steps. It keeps the first and the last ones.

use super::map::{CodeMap, SiteKind};
use super::trace::{CellUse, Cut, Frame, State, Step, Trace, Turn, Variable};
use crate::build::libraries::recorder as event;
use crate::run::listening::Heard;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;

/// So many are kept of the start, and as many of the end.
pub(crate) const KEPT_STEPS: usize = 5_000;
pub(crate) const MAX_DEPTH: usize = 1_000;
const MAX_PRINTED_BYTES_A_STEP: usize = 2_000;
const MAX_CELLS_A_STEP: usize = 64;
/// More without an end is no event, but bytes of the student's own.
const MAX_EVENT_BYTES: usize = 16 * 1024;

pub struct Listener {
    map: Arc<CodeMap>,
    most_steps: usize,
    /// The start of an event whose end is still to come.
    unread: Vec<u8>,
    printed: Vec<u8>,
    frame: Option<Arc<Frame>>,
    /// Where a panic began, unless a step has followed it.
    panicked: Option<Arc<Frame>>,
    /// Each with its access, until the column comes.
    rows: Vec<(usize, usize)>,
    count: usize,
    first: Vec<Step>,
    last: VecDeque<Step>,
    cut: Option<Cut>,
}

impl Listener {
    pub fn new(map: Arc<CodeMap>, most_steps: usize) -> Self {
        Self {
            map,
            most_steps,
            unread: Vec::new(),
            printed: Vec::new(),
            frame: None,
            panicked: None,
            rows: Vec::new(),
            count: 0,
            first: Vec::new(),
            last: VecDeque::new(),
            cut: None,
        }
    }

    pub fn hear(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        let all = [&std::mem::take(&mut self.unread), bytes].concat();
        let mut rest = &all[..];
        while self.cut.is_none() {
            let (printed, started) =
                rest.split_at(memchr::memchr(event::START, rest).unwrap_or(rest.len()));
            let room = MAX_PRINTED_BYTES_A_STEP.saturating_sub(self.printed.len());
            self.printed.extend(&printed[..printed.len().min(room)]);
            let Some(end) = memchr::memchr(event::END, started) else {
                if started.len() <= MAX_EVENT_BYTES {
                    self.unread = started.into();
                }
                return ControlFlow::Continue(());
            };
            // The code can write any bytes, so one that makes no sense is passed over.
            let _ = self.event(&started[1..end]);
            rest = &started[end + 1..];
        }
        ControlFlow::Break(())
    }

    fn event(&mut self, bytes: &[u8]) -> Option<()> {
        let (&kind, rest) = bytes.split_first()?;
        let (number, text) = str::from_utf8(rest).ok()?.split_once(' ')?;
        let number: usize = number.parse().ok()?;
        match kind {
            event::ENTER => self.enter(number)?,
            event::LEAVE | event::UNWIND => {
                if kind == event::LEAVE && self.leaves_unannounced() {
                    self.add_step(Some("".into()));
                }
                let frame = self.frame.take()?;
                self.frame = frame.caller.clone();
                if kind == event::UNWIND && frame.site.is_some() {
                    self.panicked.get_or_insert(frame);
                }
            }
            event::STEP => {
                self.move_to(number)?;
                self.add_step(None)?;
            }
            event::RESULT => self.add_step(Some(text.into()))?,
            event::VALUE => self.set(number, Some(text), State::Known)?,
            event::OPAQUE => self.set(number, Some(&without_paths(text)), State::Opaque)?,
            event::STALE => self.set(number, None, State::Stale)?,
            event::UNSET => self.variables()?.retain(|it| it.number != number),
            event::ROW if number < self.map.accesses.len() => {
                self.rows.retain(|(access, _)| *access != number);
                self.rows.push((number, text.parse().ok()?));
            }
            event::COLUMN => self.note_cell(number, text.parse().ok()?)?,
            _ => {}
        }
        Some(())
    }

    fn enter(&mut self, function: usize) -> Option<()> {
        self.map.functions.get(function)?;
        let depth = self.frame.as_ref().map_or(0, |caller| caller.depth) + 1;
        if depth > MAX_DEPTH {
            self.cut = Some(Cut::Depth);
            return None;
        }
        self.frame = Some(Arc::new(Frame {
            function,
            site: None,
            caller: self.frame.take(),
            depth,
            first_step: self.count + 1,
            arguments: Arc::default(),
            variables: Arc::default(),
            turns: Vec::new(),
        }));
        Some(())
    }

    /// As by `?` or `return;`, which have no probe for a result.
    fn leaves_unannounced(&self) -> bool {
        let latest = self.last.back().or(self.first.last());
        self.frame
            .as_ref()
            .zip(latest)
            .is_some_and(|(frame, step)| {
                let is_at_end =
                    (frame.site).is_none_or(|it| self.map.sites[it].kind == SiteKind::End);
                !is_at_end && (step.result.is_none() || step.frame.depth != frame.depth)
            })
    }

    fn move_to(&mut self, number: usize) -> Option<()> {
        let (site, frame) = (self.map.sites.get(number)?, self.frame.as_mut()?);
        let frame = Arc::make_mut(frame);
        if frame.site.replace(number).is_none() {
            frame.arguments = frame.variables.clone();
        }
        (frame.turns).retain(|turn| site.loops.contains(&turn.of_loop));
        if site.kind == SiteKind::Turn {
            let of_loop = *site.loops.last()?;
            match frame.turns.last_mut() {
                Some(turn) if turn.of_loop == of_loop => turn.count += 1,
                _ => frame.turns.push(Turn {
                    of_loop,
                    count: 1,
                    first_step: self.count + 1,
                }),
            }
        }
        Some(())
    }

    fn add_step(&mut self, result: Option<Arc<str>>) -> Option<()> {
        let frame = self.frame.clone().filter(|it| it.site.is_some())?;
        self.push(frame, result);
        self.panicked = None;
        if self.count >= self.most_steps {
            self.cut = Some(Cut::Steps);
        }
        Some(())
    }

    fn push(&mut self, frame: Arc<Frame>, result: Option<Arc<str>>) {
        self.count += 1;
        let step = Step {
            number: self.count,
            frame,
            printed: String::from_utf8_lossy(&std::mem::take(&mut self.printed)).into(),
            result,
            cells: Vec::new(),
        };
        if self.first.len() < KEPT_STEPS {
            return self.first.push(step);
        }
        if self.last.len() == KEPT_STEPS {
            self.last.pop_front();
        }
        self.last.push_back(step);
    }

    fn variables(&mut self) -> Option<&mut Vec<Variable>> {
        Some(Arc::make_mut(
            &mut Arc::make_mut(self.frame.as_mut()?).variables,
        ))
    }

    /// Without a text, the last one stays.
    fn set(&mut self, number: usize, text: Option<&str>, state: State) -> Option<()> {
        self.map.variables.get(number)?;
        let known = &self.frame.as_ref()?.variables;
        let at = known.iter().position(|it| it.number == number);
        let old = at.map(|at| &known[at]);
        let new = match old.filter(|old| text.is_none_or(|text| *text == *old.text)) {
            Some(old) if old.state == state || old.state == State::Opaque => return None,
            Some(old) => Variable {
                state,
                ..old.clone()
            },
            None => Variable {
                number,
                text: text.unwrap_or("?").into(),
                state,
                since: self.count + 1,
            },
        };
        let variables = self.variables()?;
        match at {
            Some(at) => variables[at] = new,
            None => variables.push(new),
        }
        Some(())
    }

    /// It belongs to the latest step of this call, which may have made other calls since.
    fn note_cell(&mut self, access: usize, column: usize) -> Option<()> {
        let &(_, row) = self.rows.iter().find(|(known, _)| *known == access)?;
        let frame = self.frame.as_ref()?;
        let first = self
            .first
            .iter_mut()
            .filter(|_| self.count <= 2 * KEPT_STEPS);
        let mut latest = first.chain(&mut self.last).rev();
        let step = latest.find(|it| it.frame.depth <= frame.depth)?;
        let cell = (row, column);
        if step.cells.len() < MAX_CELLS_A_STEP {
            step.cells.push(CellUse { access, cell });
        }
        Some(())
    }

    /// There is none if no line of the code was run.
    pub fn finish(mut self, heard: Heard, has_variables: bool) -> Option<Trace> {
        let latest = self.last.back().or(self.first.last())?.clone();
        // A call that has just begun has no line yet.
        let with_a_line = |frame: Arc<Frame>| match frame.site {
            Some(_) => Some(frame),
            None => frame.caller.clone(),
        };
        match self
            .panicked
            .take()
            .or(self.frame.take())
            .and_then(with_a_line)
        {
            Some(frame) if self.cut.is_none() => {
                let is_same_line = Arc::ptr_eq(&frame, &latest.frame);
                self.push(frame, None);
                let end = self.last.back_mut().or(self.first.last_mut())?;
                end.cells = if is_same_line {
                    latest.cells
                } else {
                    Vec::new()
                };
            }
            None if !self.printed.is_empty() => self.push(latest.frame, latest.result),
            _ => {}
        }
        self.first.extend(self.last);
        Some(Trace {
            map: self.map,
            steps: self.first,
            cut: (self.cut).or((heard == Heard::PastItsLimits).then_some(Cut::Resources)),
            heard,
            has_variables,
        })
    }
}

/// `<Vec<Node>>` for `alloc::vec::Vec<tree::Node>`.
fn without_paths(type_name: &str) -> String {
    if type_name.contains("{{closure}}") {
        return "<closure>".into();
    }
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let pieces = type_name.split_inclusive(|c| !is_in_path(c));
    let names = pieces.filter_map(|piece| piece.rsplit("::").next());
    format!("<{}>", String::from_iter(names))
}
