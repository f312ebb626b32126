//! Turns what a recorded call writes into a trace.
//!
//! The student's code shares its output with the probes and can write any bytes. So every number is
//! checked against the map, and an event that makes no sense is passed over.

use super::keeping::{Keeping, KeptSteps};
use super::map::{AccessId, CodeMap, FunctionId, SiteId, SiteKind, Standing, VariableId};
use super::trace::{
    CallFrame, CellUse, Cut, Detail, MAX_DEPTH, Step, StepResult, Trace, TracedVariable, Turn,
    ValueKind,
};
use crate::build::libraries::recorder;
use crate::run::listening::{Heard, Sound};
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

const MAX_PRINTED_BYTES_A_STEP: usize = 2_000;
const MAX_CELLS_A_STEP: usize = 64;
/// More bytes than this without an end are no event, but the student's own.
const MAX_EVENT_BYTES: usize = 16 * 1024;
/// This is odd, so no site is lost from a digest that is multiplied by it.
const WAY_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// What one probe has sent.
enum ProbeEvent<'t> {
    Enter(FunctionId),
    Leave,
    /// A panic leaves the innermost call.
    Unwind,
    Step(SiteId),
    Result(SiteId, StepResult),
    Value(VariableId, &'t str, ValueKind),
    Row(AccessId, usize),
    Column(AccessId, usize),
}

pub struct TraceBuilder<'k> {
    map: Arc<CodeMap>,
    max_steps: usize,
    /// The start of an event whose end is still to come.
    unread: Vec<u8>,
    /// What was printed since the latest step.
    printed: Vec<u8>,
    /// The innermost call under way.
    frame: Option<Arc<CallFrame>>,
    /// Where a panic began, unless a step has followed it.
    panicked: Option<Arc<CallFrame>>,
    /// The latest row of each access, which waits for its column.
    rows: BTreeMap<AccessId, usize>,
    steps: KeptSteps<'k>,
    /// The innermost call as it was at its latest step, and so on outwards.
    latest_frames: Vec<Arc<CallFrame>>,
    pictures: usize,
    cut: Option<Cut>,
}

impl<'t> ProbeEvent<'t> {
    /// Reads the bytes between an event's start and its end.
    fn parse(bytes: &'t [u8], map: &CodeMap) -> Option<Self> {
        let (&kind, rest) = bytes.split_first()?;
        let (number, text) = str::from_utf8(rest).ok()?.split_once(' ')?;
        let number: usize = number.parse().ok()?;
        let below = |length: usize| (number < length).then_some(number);
        let variable = below(map.variables.len());
        Some(match kind {
            recorder::ENTER => Self::Enter(below(map.functions.len())?),
            recorder::LEAVE => Self::Leave,
            recorder::UNWIND => Self::Unwind,
            recorder::STEP => Self::Step(below(map.sites.len())?),
            recorder::RESULT => {
                let shown = (!text.is_empty()).then(|| StepResult::Shown(text.into()));
                Self::Result(below(map.sites.len())?, shown.unwrap_or(StepResult::Unseen))
            }
            recorder::OWN_VALUE => Self::Value(variable?, text, ValueKind::Own),
            recorder::VALUE => Self::Value(variable?, text, ValueKind::Other),
            recorder::OPAQUE => Self::Value(variable?, text, ValueKind::Opaque),
            recorder::ROW => Self::Row(below(map.accesses.len())?, text.parse().ok()?),
            recorder::COLUMN => Self::Column(below(map.accesses.len())?, text.parse().ok()?),
            _ => return None,
        })
    }
}

impl<'k> TraceBuilder<'k> {
    pub fn new(map: Arc<CodeMap>, max_steps: usize, keeping: Keeping<'k>) -> Self {
        Self {
            map,
            max_steps,
            unread: Vec::new(),
            printed: Vec::new(),
            frame: None,
            panicked: None,
            rows: BTreeMap::new(),
            steps: KeptSteps::new(keeping),
            latest_frames: Vec::new(),
            pictures: 0,
            cut: None,
        }
    }

    /// Takes the next piece of the program's output, and breaks once a limit is reached.
    pub fn hear(&mut self, sound: Sound) -> ControlFlow<()> {
        let Sound::Bytes(bytes) = sound else {
            self.pictures += 1;
            return ControlFlow::Continue(());
        };
        let output = [&std::mem::take(&mut self.unread), bytes].concat();
        let mut rest = &output[..];
        while self.cut.is_none() && !self.steps.has_enough() {
            let start = memchr::memchr(recorder::START, rest).unwrap_or(rest.len());
            let (printed, started) = rest.split_at(start);
            let room = MAX_PRINTED_BYTES_A_STEP.saturating_sub(self.printed.len());
            self.printed.extend(&printed[..printed.len().min(room)]);
            let Some(end) = memchr::memchr(recorder::END, started) else {
                if started.len() <= MAX_EVENT_BYTES {
                    self.unread = started.into();
                }
                return ControlFlow::Continue(());
            };
            if let Some(event) = ProbeEvent::parse(&started[1..end], &self.map) {
                self.follow(event);
            }
            rest = &started[end + 1..];
        }
        ControlFlow::Break(())
    }

    /// There is no trace if no line of the code was run.
    pub fn finish(mut self, heard: Heard, detail: Detail) -> Option<Trace> {
        let latest = self.steps.latest()?.clone();
        let unfinished = self.panicked.take().or(self.frame.take());
        // A call that has just begun has no line yet, so its caller stands for it.
        let unfinished = unfinished.and_then(|frame| match frame.site {
            Some(_) => Some(frame),
            None => frame.caller.clone(),
        });
        // One more step shows where the call ended, or what it printed last.
        match unfinished {
            Some(frame) if self.cut.is_none() => {
                let is_same_line = Arc::ptr_eq(&frame, &latest.frame);
                let cells = if is_same_line {
                    latest.cells
                } else {
                    Vec::new()
                };
                self.push(frame, None, cells, true);
            }
            None if !self.printed.is_empty() => self.push(
                latest.frame,
                latest.result,
                Vec::new(),
                latest.is_within_line,
            ),
            _ => {}
        }
        let is_past_limits = heard == Heard::PastItsLimits;
        Some(Trace {
            map: self.map,
            steps: self.steps.into_list(),
            cut: self.cut.or(is_past_limits.then_some(Cut::TimeOrMemory)),
            heard,
            detail,
        })
    }

    fn follow(&mut self, event: ProbeEvent) {
        match event {
            ProbeEvent::Enter(function) => self.enter(function),
            ProbeEvent::Leave => {
                if self.leaves_without_a_result() {
                    self.add_step(Some(StepResult::Unseen), true);
                }
                self.leave();
            }
            ProbeEvent::Unwind => {
                if let Some(frame) = self.leave().filter(|frame| frame.site.is_some()) {
                    self.panicked.get_or_insert(frame);
                }
            }
            ProbeEvent::Step(site) => {
                self.move_to(site);
                self.add_step(None, false);
            }
            ProbeEvent::Result(site, result) => {
                self.read_at(site);
                self.add_step(Some(result), false);
            }
            ProbeEvent::Value(id, type_name, ValueKind::Opaque) => {
                self.set(id, &without_paths(type_name), ValueKind::Opaque);
            }
            ProbeEvent::Value(id, text, kind) => self.set(id, text, kind),
            ProbeEvent::Row(access, row) => {
                self.rows.insert(access, row);
            }
            ProbeEvent::Column(access, column) => self.note_cell(access, column),
        }
    }

    fn enter(&mut self, function: FunctionId) {
        let depth = self.frame.as_ref().map_or(0, |caller| caller.depth) + 1;
        if depth > MAX_DEPTH {
            self.cut = Some(Cut::Depth);
            return;
        }
        self.latest_frames.truncate(depth - 1);
        self.frame = Some(Arc::new(CallFrame {
            function,
            site: None,
            read_at: None,
            latest_step: self.steps.next_number(),
            moves: Vec::new(),
            caller: self.frame.take(),
            depth,
            first_step: self.steps.next_number(),
            arguments: Arc::default(),
            variables: Arc::default(),
            turns: Vec::new(),
        }));
    }

    /// Ends the innermost call, and gives its frame.
    fn leave(&mut self) -> Option<Arc<CallFrame>> {
        let frame = self.frame.take()?;
        self.frame = frame.caller.clone();
        Some(frame)
    }

    /// Whether the innermost call is left by `?` or `return;`, which have no probe for a result.
    fn leaves_without_a_result(&self) -> bool {
        let (Some(frame), Some(latest)) = (&self.frame, self.steps.latest()) else {
            return false;
        };
        let site = frame.site.map(|site| &self.map.sites[site]);
        let is_under_way = site.is_some_and(|site| site.kind != SiteKind::End);
        let has_result = latest.result.is_some() && latest.frame.depth == frame.depth;
        is_under_way && !has_result
    }

    /// Notes the moves on the way to this site, and forgets those that a new value has undone.
    fn read_at(&mut self, site_id: SiteId) {
        let Some(frame) = self.frame.as_mut().map(Arc::make_mut) else {
            return;
        };
        let (map, site) = (&self.map, &self.map.sites[site_id]);
        if let Some(before) = frame.read_at.replace(site_id) {
            let has_run = |&&id: &&usize| map.moves[id].between.contains(&(before, site_id));
            for &id in site.moves_just_before.iter().filter(has_run) {
                (frame.moves).retain(|&other| map.moves[other].variable != map.moves[id].variable);
                frame.moves.push(id);
            }
        }
        frame.moves.retain(|&id| {
            let own = site.variable(map.moves[id].variable);
            own.is_none_or(|own| matches!(own.standing, Standing::Moved(_)))
        });
    }

    fn move_to(&mut self, site_id: SiteId) {
        self.read_at(site_id);
        let Some(frame) = self.frame.as_mut().map(Arc::make_mut) else {
            return;
        };
        if frame.site.replace(site_id).is_none() {
            let parameters = self.map.functions[frame.function].parameters.iter();
            let given = parameters.filter_map(|&id| frame.last_text_of(id).cloned());
            frame.arguments = Arc::new(given.collect());
        }
        let site = &self.map.sites[site_id];
        let turns = &mut frame.turns;
        turns.retain(|turn| site.loops.contains(&turn.of_loop));
        if site.kind == SiteKind::Turn
            && let Some(&of_loop) = site.loops.last()
        {
            match turns.last_mut() {
                Some(turn) if turn.of_loop == of_loop => turn.count += 1,
                _ => turns.push(Turn {
                    of_loop,
                    count: 1,
                    first_step: self.steps.next_number(),
                }),
            }
        }
    }

    fn add_step(&mut self, result: Option<StepResult>, is_within_line: bool) {
        let Some(frame) = self.frame.as_mut().filter(|frame| frame.site.is_some()) else {
            return;
        };
        Arc::make_mut(frame).latest_step = self.steps.next_number();
        let frame = frame.clone();
        self.push(frame, result, Vec::new(), is_within_line);
        self.panicked = None;
        if self.steps.next_number() > self.max_steps {
            self.cut = Some(Cut::Steps);
        }
    }

    fn push(
        &mut self,
        frame: Arc<CallFrame>,
        result: Option<StepResult>,
        cells: Vec<CellUse>,
        is_within_line: bool,
    ) {
        let printed = std::mem::take(&mut self.printed);
        let way = self.steps.latest().map_or(0, |latest| latest.way);
        self.latest_frames.truncate(frame.depth);
        let earlier = (self.latest_frames)
            .pop_if(|own| own.first_step == frame.first_step && own.depth == frame.depth);
        self.latest_frames.push(frame.clone());
        let step = Step {
            number: self.steps.next_number(),
            way: (way ^ frame.site.unwrap_or_default() as u64)
                .wrapping_mul(WAY_FACTOR)
                .rotate_left(1),
            frame,
            earlier,
            is_within_line,
            pictures: self.pictures,
            printed: String::from_utf8_lossy(&printed).into(),
            result,
            cells,
        };
        self.steps.push(step, &self.map);
    }

    /// Updates a variable of the innermost call.
    fn set(&mut self, id: VariableId, text: &str, kind: ValueKind) {
        let Some(frame) = &mut self.frame else {
            return;
        };
        // A long value may change in a part that its text lacks.
        if frame.last_text_of(id).is_some_and(|old| *old.text == *text) {
            return;
        }
        let new = TracedVariable {
            id,
            text: text.into(),
            kind,
            since: self.steps.next_number(),
        };
        // This copies whatever earlier steps still share.
        let variables = Arc::make_mut(&mut Arc::make_mut(frame).variables);
        match variables.iter_mut().find(|variable| variable.id == id) {
            Some(old) => *old = new,
            None => variables.push(new),
        }
    }

    /// A cell belongs to the latest step of the innermost call, which may have made other calls
    /// since that step.
    fn note_cell(&mut self, access: AccessId, column: usize) {
        if let Some(&row) = self.rows.get(&access)
            && let Some(frame) = &self.frame
            && let Some(step) = self.steps.latest_no_deeper_than(frame.depth)
            && step.cells.len() < MAX_CELLS_A_STEP
        {
            let cell = (row, column);
            step.cells.push(CellUse { access, cell });
        }
    }
}

/// Gives `<Vec<Node>>` for `alloc::vec::Vec<tree::Node>`.
fn without_paths(type_name: &str) -> String {
    if type_name.contains("{{closure}}") {
        return "<closure>".into();
    }
    let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
    let names: String = type_name
        .split_inclusive(|c| !is_in_path(c))
        .filter_map(|piece| piece.rsplit("::").next())
        .collect();
    format!("<{names}>")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An event as the recorder's library writes it.
    fn event(kind: u8, rest: &str) -> Vec<u8> {
        [&[recorder::START, kind], rest.as_bytes(), &[recorder::END]].concat()
    }

    fn builder() -> TraceBuilder<'static> {
        let plan =
            super::super::probes::plan(&crate::build::Package::for_tests("fn f() -> u8 { 42 }"));
        TraceBuilder::new(Arc::new(plan.map), 100, Keeping::Ends)
    }

    #[test]
    fn events_may_arrive_in_any_pieces_and_among_nonsense() {
        let output = [
            event(recorder::ENTER, "0 "),
            b"hello".to_vec(),
            event(recorder::STEP, "7 "),
            event(recorder::VALUE, "7 no such variable"),
            event(b'z', "0 "),
            event(recorder::STEP, "0 "),
            event(recorder::RESULT, "1 42"),
            event(recorder::LEAVE, "0 "),
        ];
        let mut builder = builder();
        for byte in output.concat() {
            assert!(builder.hear(Sound::Bytes(&[byte])).is_continue());
        }
        let trace = builder.finish(Heard::Returned, Detail::Variables).unwrap();
        assert_eq!(trace.steps.len(), 2);
        assert_eq!(trace.steps[0].printed, "hello");
        assert!(trace.last().frame.variables.is_empty());
        assert_eq!(trace.last().shown_result(), Some("42"));
    }

    #[test]
    fn a_type_without_debug_is_named_without_its_modules() {
        assert_eq!(without_paths("alloc::vec::Vec<tree::Node>"), "<Vec<Node>>");
        assert_eq!(without_paths("own::f::{{closure}}"), "<closure>");
    }
}
