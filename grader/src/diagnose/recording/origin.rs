//! Follows a wrong value back through a recording: the line that wrote it, the line that gave that
//! one its input, and the loop around them. These are facts, and the fault may lie elsewhere.

use super::lines::{enters_loop_body, named_on_line, span_of};
use super::map::{Standing, VariableId};
use super::trace::{Step, Trace, TracedVariable, Turn};
use crate::course::Value;
use crate::course::values::from_debug;
use crate::judge::verdict::{Difference, Finding, Subject};
use crate::support::words::{count, join, shorten};

const MAX_FINDINGS: usize = 3;
const MAX_VALUE_CHARS: usize = 40;

/// The positions that lead to one item of nested lists. Without any, it is the whole value.
#[derive(Clone, Default)]
struct ItemPath(Vec<usize>);

/// The step at which a variable, or an item of it, got the value that it has later.
struct Change<'t> {
    /// The position of the step whose line made the change.
    at: usize,
    /// The variable after the change.
    variable: &'t TracedVariable,
}

/// The trace must have every step. `difference` says what is wrong, unless a test has found that.
pub(super) fn find(trace: &Trace, difference: Option<&Difference>) -> Vec<Finding> {
    let end = trace.steps.len() - 1;
    let mut findings = Vec::new();
    let mut at = end;
    let mut followed = Vec::new();
    if let Some(carrier) = carrier(trace, difference) {
        let path = ItemPath::to_wrong_item(carrier, difference);
        followed.push(carrier.id);
        if let Some(change) = last_change(trace, end, carrier, &path) {
            let item = format!("{}{}", trace.name(change.variable), path.written());
            let value = path.shown_in(change.variable);
            let sentence = format!(
                "`{item}` became {value} on line {}, and stayed so.",
                line(trace, change.at)
            );
            findings.push(finding(trace, change.at, sentence));
            followed.push(change.variable.id);
            at = change.at;
        }
    }
    let around = loop_around(trace, at);
    while findings.len() + usize::from(around.is_some()) < MAX_FINDINGS
        && let Some(change) = latest_input(trace, at, &followed)
    {
        let sentence = format!(
            "On line {}, `{}` is {}. It got that value on line {}.",
            line(trace, at),
            trace.name(change.variable),
            ItemPath::default().shown_in(change.variable),
            line(trace, change.at)
        );
        findings.push(finding(trace, change.at, sentence));
        followed.push(change.variable.id);
        at = change.at;
    }
    findings.extend(around);
    findings
}

fn line(trace: &Trace, at: usize) -> u32 {
    trace.site(&trace.steps[at].frame).line
}

fn finding(trace: &Trace, at: usize, sentence: String) -> Finding {
    Finding::saying(sentence).at(trace.location(&trace.steps[at].frame))
}

/// The variable that holds the wrong answer when the call ends, if one does.
fn carrier<'t>(trace: &'t Trace, difference: Option<&Difference>) -> Option<&'t TracedVariable> {
    let end = trace.last();
    if let Some(Subject::After(name)) = difference.map(|difference| &difference.subject) {
        let mut variables = trace.variables(&end.frame).into_iter();
        return variables.find(|variable| trace.name(variable) == name && variable.is_exact());
    }
    let result = end.shown_result()?;
    let is_result = |variable: &&TracedVariable| {
        let text = &variable.text;
        [
            text.to_string(),
            format!("Some({text})"),
            format!("Ok({text})"),
        ]
        .contains(&result.into())
    };
    // By the last step, the variable has moved into the result.
    let before = trace.previous_in_call(trace.steps.len() - 1)?;
    named_on_line(trace, before).into_iter().find(is_result)
}

/// Goes into a helper that was lent the variable. There is no change if the value came in so.
fn last_change<'t>(
    trace: &'t Trace,
    at: usize,
    variable: &'t TracedVariable,
    path: &ItemPath,
) -> Option<Change<'t>> {
    let wanted = path.text_in(variable);
    let mut variable = variable;
    let mut call = trace.steps[at].frame.first_step;
    loop {
        let after = variable.since - 1;
        if trace.steps.get(after)?.frame.first_step != call {
            return None;
        }
        let before = trace.previous_in_call(after)?;
        let known_before = trace.site_of_variables(&before.frame).variable(variable.id);
        if known_before.is_some_and(|own| own.standing != Standing::Unset) {
            // While it could not be read, any line may have changed it.
            let earlier = trace.variable(&before.frame, variable.id)?;
            if !earlier.is_exact() {
                return None;
            }
            if path.text_in(earlier) == wanted {
                variable = earlier;
                continue;
            }
        }
        let helper = &trace.steps[after - 1];
        let lent = trace.variables(&helper.frame).into_iter().find(|inner| {
            inner.is_exact() && inner.text == variable.text && inner.since > helper.frame.first_step
        });
        match lent.filter(|_| helper.frame.depth > before.frame.depth) {
            Some(inner) if inner.text.starts_with('[') => {
                variable = inner;
                call = helper.frame.first_step;
            }
            // A loop binds its variable at the start of a turn, and not on the line before.
            _ if is_bound_by_its_loop(trace, &trace.steps[after], variable) => return None,
            _ => {
                let at = before.number - 1;
                return Some(Change { at, variable });
            }
        }
    }
}

fn is_bound_by_its_loop(trace: &Trace, step: &Step, variable: &TracedVariable) -> bool {
    let mut turns = step.frame.turns.iter();
    turns.any(|turn| {
        trace.map.loops[turn.of_loop]
            .variables
            .contains(&variable.id)
    })
}

/// Of the variables on a step's line, the one that has changed last on another line.
fn latest_input<'t>(trace: &'t Trace, at: usize, followed: &[VariableId]) -> Option<Change<'t>> {
    let mut inputs = named_on_line(trace, &trace.steps[at]);
    inputs.retain(|input| !followed.contains(&input.id));
    let changes = (inputs.into_iter())
        .filter_map(|input| last_change(trace, at, input, &ItemPath::default()))
        .filter(|change| line(trace, change.at) != line(trace, at));
    changes.max_by_key(|change| change.at)
}

/// Tells of the innermost loop around a step, or else of the last loop before it in its call.
fn loop_around(trace: &Trace, at: usize) -> Option<Finding> {
    let call = trace.steps[at].frame.first_step;
    let in_call = |step: &&Step| step.frame.first_step == call;
    let mut earlier = trace.steps[..=at].iter().rev().filter(in_call);
    let turn: &Turn = earlier.find_map(|step| step.frame.turns.last())?;
    let starts_a_turn = |step: &&Step| {
        let own = step.frame.turns.last();
        own.is_some_and(|own| own.first_step == turn.first_step) && enters_loop_body(trace, step)
    };
    let turns = Vec::from_iter(trace.steps.iter().filter(in_call).filter(starts_a_turn));
    let probed = &trace.map.loops[turn.of_loop];
    let mut sentence = format!(
        "The loop on line {} ran {}",
        probed.line,
        count(turns.len(), "time")
    );
    let mut bound = probed.variables.iter();
    if let Some(span) = bound.find_map(|&variable| span_of(trace, &turns, variable)) {
        sentence += &format!(": {span}");
    }
    Some(Finding::saying(sentence + ".").at(trace.map.location(probed.file, probed.line)))
}

impl ItemPath {
    /// Leads to the first item that is there and is wrong, if the variable is the answer's list.
    fn to_wrong_item(variable: &TracedVariable, difference: Option<&Difference>) -> Self {
        let mut path = Self::default();
        let expected = difference.and_then(Difference::expected);
        let (Some(expected), Some(held)) = (expected, from_debug::read(&variable.text)) else {
            return path;
        };
        let mut sides = (expected.success().unwrap_or(expected), &held);
        while let (Value::List(expected) | Value::PlainRows(expected), Value::List(held)) = sides
            && let Some(at) = expected
                .iter()
                .zip(held)
                .position(|(left, right)| left.to_string() != right.to_string())
        {
            path.0.push(at);
            sides = (&expected[at], &held[at]);
        }
        path
    }

    fn written(&self) -> String {
        join(self.0.iter().map(|at| format!("[{at}]")), "")
    }

    /// There is no text while the list lacks the item.
    fn text_in(&self, variable: &TracedVariable) -> Option<String> {
        if self.0.is_empty() {
            return Some(variable.text.to_string());
        }
        let whole = from_debug::read(&variable.text)?;
        let item = (self.0.iter()).try_fold(&whole, |list, &at| list.as_list()?.get(at))?;
        Some(item.to_string())
    }

    fn shown_in(&self, variable: &TracedVariable) -> String {
        shorten(&self.text_in(variable).unwrap_or_default(), MAX_VALUE_CHARS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::recording::script::Script;
    use crate::run::listening::Heard;

    #[test]
    fn a_wrong_item_is_followed_to_its_line_its_input_and_its_loop() {
        let code = "fn f() -> Vec<u8> {\nlet mut list = vec![];\nfor i in 0..3 {\n\
                    let next = i * i;\nlist.push(next);\n}\nlist\n}";
        let mut script = Script::of(code);
        script.enter("f").step(2).set("list", "[]").step(3);
        for (i, list) in ["[0]", "[0, 1]", "[0, 1, 4]"].into_iter().enumerate() {
            script.set("i", i).turn(3).step(4).set("next", i * i);
            script.step(5).set("list", list);
        }
        script.step(7).returns("[0, 1, 4]");
        let [expected, actual] =
            ["[0, 2, 4]", "[0, 1, 4]"].map(|text| from_debug::read(text).unwrap());
        let difference = Difference::unequal(Subject::Result, expected, actual);
        let findings = find(&script.finish(Heard::Returned), Some(&difference));
        let said = findings.iter().map(|finding| &finding.sentence);
        assert_eq!(
            Vec::from_iter(said),
            [
                "`list[1]` became 1 on line 5, and stayed so.",
                "On line 5, `next` is 1. It got that value on line 4.",
                "The loop on line 3 ran 3 times: `i` goes from 0 to 2."
            ]
        );
    }
}
