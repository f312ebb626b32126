//! Turns what a recorded call writes into a trace.
//!
//! The student's code shares its output with the probes and can write any bytes. So every number is
//! checked against the map, and an event that makes no sense is passed over.

use super::map::{AccessId, CodeMap, FunctionId, SiteId, SiteKind, VariableId};
use super::trace::{
    CallFrame, CellUse, Cut, Detail, KEPT_STEPS, MAX_DEPTH, Step, StepResult, Trace,
    TracedVariable, Turn, ValueState,
};
use crate::build::libraries::recorder;
use crate::run::listening::Heard;
use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;
use std::sync::Arc;

const MAX_PRINTED_BYTES_A_STEP: usize = 2_000;
const MAX_CELLS_A_STEP: usize = 64;
/// More bytes than this without an end are no event, but the student's own.
const MAX_EVENT_BYTES: usize = 16 * 1024;
/// The text of a variable that is stale before it was ever read.
const NEVER_READ: &str = "?";

/// What one probe has sent.
enum ProbeEvent<'t> {
    Enter(FunctionId),
    Leave,
    /// A panic leaves the innermost call.
    Unwind,
    Step(SiteId),
    Result(StepResult),
    Value(VariableId, &'t str),
    /// The variable has no `Debug`, and this is the name of its type.
    Opaque(VariableId, &'t str),
    Stale(VariableId),
    /// The variable is declared without a value.
    Unset(VariableId),
    Row(AccessId, usize),
    Column(AccessId, usize),
}

pub struct TraceBuilder {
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
    steps: KeptSteps,
    cut: Option<Cut>,
}

/// The first and the last steps of a call.
#[derive(Default)]
struct KeptSteps {
    /// How many steps were made, kept or not.
    count: usize,
    first: Vec<Step>,
    last: VecDeque<Step>,
}

impl<'t> ProbeEvent<'t> {
    /// Reads the bytes between an event's start and its end.
    fn parse(bytes: &'t [u8], map: &CodeMap) -> Option<Self> {
        let (&kind, rest) = bytes.split_first()?;
        let (number, text) = str::from_utf8(rest).ok()?.split_once(' ')?;
        let number: usize = number.parse().ok()?;
        let below = |length: usize| (number < length).then_some(number);
        let variable = below(map.variable_names.len());
        Some(match kind {
            recorder::ENTER => Self::Enter(below(map.functions.len())?),
            recorder::LEAVE => Self::Leave,
            recorder::UNWIND => Self::Unwind,
            recorder::STEP => Self::Step(below(map.sites.len())?),
            recorder::RESULT if text.is_empty() => Self::Result(StepResult::Unseen),
            recorder::RESULT => Self::Result(StepResult::Shown(text.into())),
            recorder::VALUE => Self::Value(variable?, text),
            recorder::OPAQUE => Self::Opaque(variable?, text),
            recorder::STALE => Self::Stale(variable?),
            recorder::UNSET => Self::Unset(variable?),
            recorder::ROW => Self::Row(below(map.accesses.len())?, text.parse().ok()?),
            recorder::COLUMN => Self::Column(below(map.accesses.len())?, text.parse().ok()?),
            _ => return None,
        })
    }
}

impl TraceBuilder {
    pub fn new(map: Arc<CodeMap>, max_steps: usize) -> Self {
        Self {
            map,
            max_steps,
            unread: Vec::new(),
            printed: Vec::new(),
            frame: None,
            panicked: None,
            rows: BTreeMap::new(),
            steps: KeptSteps::default(),
            cut: None,
        }
    }

    /// Takes the next piece of the program's output, and breaks once a limit is reached.
    pub fn hear(&mut self, bytes: &[u8]) -> ControlFlow<()> {
        let output = [&std::mem::take(&mut self.unread), bytes].concat();
        let mut rest = &output[..];
        while self.cut.is_none() {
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
                self.push(frame, None, cells);
            }
            None if !self.printed.is_empty() => self.push(latest.frame, latest.result, Vec::new()),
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
                    self.add_step(Some(StepResult::Unseen));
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
                self.add_step(None);
            }
            ProbeEvent::Result(result) => self.add_step(Some(result)),
            ProbeEvent::Value(id, text) => self.set(id, Some(text), ValueState::Known),
            ProbeEvent::Opaque(id, type_name) => {
                self.set(id, Some(&without_paths(type_name)), ValueState::Opaque);
            }
            ProbeEvent::Stale(id) => self.set(id, None, ValueState::Stale),
            ProbeEvent::Unset(id) => {
                if let Some(frame) = &mut self.frame {
                    variables_mut(frame).retain(|variable| variable.id != id);
                }
            }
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
        self.frame = Some(Arc::new(CallFrame {
            function,
            site: None,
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

    fn move_to(&mut self, site_id: SiteId) {
        let Some(frame) = self.frame.as_mut().map(Arc::make_mut) else {
            return;
        };
        if frame.site.replace(site_id).is_none() {
            frame.arguments = frame.variables.clone();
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

    fn add_step(&mut self, result: Option<StepResult>) {
        let Some(frame) = self.frame.clone().filter(|frame| frame.site.is_some()) else {
            return;
        };
        self.push(frame, result, Vec::new());
        self.panicked = None;
        if self.steps.count >= self.max_steps {
            self.cut = Some(Cut::Steps);
        }
    }

    fn push(&mut self, frame: Arc<CallFrame>, result: Option<StepResult>, cells: Vec<CellUse>) {
        let printed = std::mem::take(&mut self.printed);
        self.steps.push(Step {
            number: self.steps.next_number(),
            frame,
            printed: String::from_utf8_lossy(&printed).into(),
            result,
            cells,
        });
    }

    /// Updates a variable of the innermost call. Without a new text, the variable keeps its own.
    fn set(&mut self, id: VariableId, text: Option<&str>, state: ValueState) {
        let Some(frame) = &mut self.frame else {
            return;
        };
        let unchanged = frame
            .variable(id)
            .filter(|old| text.is_none_or(|text| *text == *old.text));
        let new = match unchanged {
            // Leaving the frame alone lets the steps go on sharing it.
            Some(old) if old.state == state || old.state == ValueState::Opaque => return,
            Some(old) => TracedVariable {
                state,
                ..old.clone()
            },
            None => TracedVariable {
                id,
                text: text.unwrap_or(NEVER_READ).into(),
                state,
                since: self.steps.next_number(),
            },
        };
        let variables = variables_mut(frame);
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

impl KeptSteps {
    fn next_number(&self) -> usize {
        self.count + 1
    }

    fn latest(&self) -> Option<&Step> {
        self.last.back().or(self.first.last())
    }

    /// Looks back only as far as no step is left out.
    fn latest_no_deeper_than(&mut self, depth: usize) -> Option<&mut Step> {
        let is_whole = self.count <= 2 * KEPT_STEPS;
        let first = if is_whole {
            &mut self.first[..]
        } else {
            &mut []
        };
        let mut steps = first.iter_mut().chain(&mut self.last);
        steps.rfind(|step| step.frame.depth <= depth)
    }

    fn push(&mut self, step: Step) {
        self.count += 1;
        if self.first.len() < KEPT_STEPS {
            self.first.push(step);
            return;
        }
        if self.last.len() == KEPT_STEPS {
            self.last.pop_front();
        }
        self.last.push_back(step);
    }

    fn into_list(mut self) -> Vec<Step> {
        self.first.extend(self.last);
        self.first
    }
}

/// Copies whatever earlier steps still share.
fn variables_mut(frame: &mut Arc<CallFrame>) -> &mut Vec<TracedVariable> {
    Arc::make_mut(&mut Arc::make_mut(frame).variables)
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

    fn builder() -> TraceBuilder {
        let site = super::super::map::Site {
            file: 0,
            line: 1,
            kind: SiteKind::Statement,
            scope: Vec::new(),
            loops: Vec::new(),
        };
        let function = super::super::map::ProbedFunction {
            name: "f".into(),
            within: None,
        };
        let map = CodeMap {
            functions: vec![function],
            sites: vec![site],
            ..CodeMap::default()
        };
        TraceBuilder::new(Arc::new(map), 100)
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
            event(recorder::RESULT, "0 42"),
            event(recorder::LEAVE, "0 "),
        ];
        let mut builder = builder();
        for byte in output.concat() {
            assert!(builder.hear(&[byte]).is_continue());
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
