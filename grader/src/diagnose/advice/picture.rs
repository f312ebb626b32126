//! Draws the life of the variable that an error of the borrow checker is about, from its labels.

use super::error_in_file::ErrorInFile;
use crate::build::rustc::diagnostic::{Diagnostic, OwnershipPicture, SpanLabel};
use crate::course::rust::tokens::Token;
use crate::support::lifeline::{LifeEvent, Lifeline, Sharing};
use crate::support::words::split_into_names;

const ERRORS_OF_OWNERSHIP: [&str; 7] = [
    "E0382", "E0499", "E0502", "E0503", "E0505", "E0506", "E0597",
];
/// More lines than this between two events are left out.
const MAX_LINES_BETWEEN: u32 = 2;

pub fn of(diagnostic: &Diagnostic, error: &ErrorInFile) -> Option<OwnershipPicture> {
    diagnostic
        .has_code_among(&ERRORS_OF_OWNERSHIP)
        .then_some(())?;
    let name = split_into_names(error.quoted(0)?).next()?;
    let file = &diagnostic.locations.first()?.file;
    let mut labels = Vec::from_iter(
        diagnostic
            .labels
            .iter()
            .filter(|label| label.location.file == *file),
    );
    labels.sort_by_key(|label| (label.location.line, label.column));
    let mut events = Vec::from_iter(
        labels
            .iter()
            .filter_map(|label| Some((label.location.line, event_of(diagnostic, label)?))),
    );
    // A `for` needs its loan again at each turn, so on its line the loan does not end.
    let is_lent_on = |line| {
        let mut all = labels.iter().filter(|label| label.location.line == line);
        all.any(|label| matches!(event_of(diagnostic, label), Some(LifeEvent::IsLent(_))))
    };
    events.retain(|&(line, event)| event != LifeEvent::LoanEnds || !is_lent_on(line));
    if !events.iter().any(|&(_, event)| event == LifeEvent::Starts) {
        let start = declaration(error, name, events.first()?.0);
        events.splice(0..0, start.map(|line| (line, LifeEvent::Starts)));
    }
    events.sort_by_key(|&(line, event)| (line, event == LifeEvent::Clashes));
    events.dedup();
    let is_clash = |&(_, event): &(u32, LifeEvent)| {
        matches!(event, LifeEvent::Clashes | LifeEvent::MovesEachTurn)
    };
    (events.len() > 1 && events.iter().any(is_clash)).then_some(())?;

    let mut lines = vec![events[0].0];
    for &[(above, _), (line, _)] in events.array_windows() {
        let first = if line - above > MAX_LINES_BETWEEN + 1 {
            line
        } else {
            above + 1
        };
        lines.extend(first..=line);
    }
    let with_text = |line: u32| Some((line, error.text_of_line(line as usize)?.to_owned()));
    Some(OwnershipPicture {
        code: lines.into_iter().map(with_text).collect::<Option<_>>()?,
        lifeline: Lifeline {
            name: name.into(),
            events,
        },
    })
}

fn event_of(diagnostic: &Diagnostic, label: &SpanLabel) -> Option<LifeEvent> {
    let says = |words| label.text.contains(words);
    let is_loan = says("is borrowed here") || says("occurs here");
    Some(match label.is_main {
        // The value is dropped too early, and this is the loan that outlives it.
        true if diagnostic.has_code("E0597") => LifeEvent::IsLent(None),
        false if diagnostic.has_code("E0597") && says("later") => LifeEvent::Clashes,
        true if says("in previous iteration") && says("moved") => LifeEvent::MovesEachTurn,
        true => LifeEvent::Clashes,
        false if says("move occurs because") || says("declared here") => LifeEvent::Starts,
        false if says("later") || says("might be used here") => LifeEvent::LoanEnds,
        false if says("dropped here") => LifeEvent::IsDropped,
        false if says("moved") && !says("due to use in closure") => LifeEvent::Moves,
        false if is_loan && says("immutable") => LifeEvent::IsLent(Some(Sharing::Shared)),
        false if is_loan => LifeEvent::IsLent(says("mutable").then_some(Sharing::Mutable)),
        false => return None,
    })
}

/// The nearest line, from `below` upwards, that declares the variable by `let` or as a parameter.
fn declaration(error: &ErrorInFile, name: &str, below: u32) -> Option<u32> {
    for line in (1..=below).rev() {
        let tokens = error.tokens_of_line(line as usize);
        let declares =
            |pair: &[Token]| (pair[0].is("let") || pair[0].is("mut")) && pair[1].is(name);
        let is_head = tokens.iter().any(|token| token.is("fn"));
        if is_head {
            return tokens.iter().any(|token| token.is(name)).then_some(line);
        }
        let left_side = tokens.split(|token| *token == Token::Punct('=')).next()?;
        if left_side.first().is_some_and(|first| first.is("let"))
            && left_side.windows(2).any(declares)
        {
            return Some(line);
        }
    }
    None
}
