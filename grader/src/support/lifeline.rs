//! The life of one variable along the lines of its function: where it starts, moves and is lent.
//!
//! The replay draws it beside the code, and so does a report on an error of the borrow checker.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lifeline {
    pub name: String,
    /// Each event with its line. Those of one line are in the order in which they happen.
    pub events: Vec<(u32, LifeEvent)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LifeEvent {
    Starts,
    Moves,
    /// The compiler does not always say in which way.
    IsLent(Option<Sharing>),
    /// The loan is needed for the last time.
    LoanEnds,
    IsDropped,
    /// The use that the compiler refuses.
    Clashes,
    /// The move is in a loop, whose next turn needs the value again.
    MovesEachTurn,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Sharing {
    Shared,
    Mutable,
}

impl Lifeline {
    /// The sign beside a line. There is none above the first event, or below `last_line`.
    pub fn sign(&self, line: u32, last_line: u32) -> Option<char> {
        if let Some(event) = self.events_on(line).last() {
            return Some(event.sign());
        }
        let earlier = self.events.iter().filter(|(own, event)| {
            *own < line && line <= last_line && *event != LifeEvent::Clashes
        });
        Some(match earlier.max_by_key(|(own, _)| own)?.1 {
            LifeEvent::Moves | LifeEvent::MovesEachTurn | LifeEvent::IsDropped => '┊',
            LifeEvent::IsLent(_) => '║',
            LifeEvent::Starts | LifeEvent::LoanEnds | LifeEvent::Clashes => '│',
        })
    }

    /// What happens on a line, in a few words.
    pub fn words(&self, line: u32) -> Option<String> {
        let all = Vec::from_iter(self.events_on(line).map(LifeEvent::words));
        (!all.is_empty()).then(|| all.join(", then "))
    }

    fn events_on(&self, line: u32) -> impl Iterator<Item = LifeEvent> {
        let own = self.events.iter().filter(move |(own, _)| *own == line);
        own.map(|&(_, event)| event)
    }
}

impl LifeEvent {
    fn sign(self) -> char {
        match self {
            Self::Starts => '●',
            Self::Moves => '→',
            Self::IsLent(_) => '&',
            Self::LoanEnds => '╨',
            Self::IsDropped => '○',
            Self::Clashes | Self::MovesEachTurn => '✗',
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Starts => "starts",
            Self::Moves => "moves away",
            Self::IsLent(None) => "is lent",
            Self::IsLent(Some(Sharing::Shared)) => "is lent, shared",
            Self::IsLent(Some(Sharing::Mutable)) => "is lent, mutably",
            Self::LoanEnds => "the loan is still needed",
            Self::IsDropped => "is dropped",
            Self::MovesEachTurn => "moves away, so the next turn has none",
            Self::Clashes => "this use clashes",
        }
    }
}
