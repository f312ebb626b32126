//! Lists, tuples, sets and maps beside their expected values.

use super::aligned::{Frame, Side};
use super::page::Page;
use crate::course::values::display::{self, Item};
use crate::course::values::value::Value;
use crate::support::words::{count, printable};

/// The most that a sentence quotes of the items that are missing or extra.
const MAX_QUOTED_CHARS: usize = 50;

/// `None` for a value of another kind.
pub fn frame(value: &Value) -> Option<Frame> {
    let (open, close, ordered) = match value {
        Value::List(_) => ("[", "]", true),
        Value::Tuple(_) => ("(", ")", true),
        Value::Set(_) | Value::Map(_) => ("{", "}", false),
        _ => return None,
    };
    Some(Frame {
        open,
        separator: ", ",
        close,
        ordered,
    })
}

pub fn compare(page: &mut Page, frame: Frame, expected: &Value, actual: &Value, tolerance: f64) {
    let (wanted, got) = (expected.items(), actual.items());
    let spelled = |items: &[Item]| Vec::from_iter(items.iter().map(Item::to_string));
    let (wanted_texts, mut got_texts) = (spelled(&wanted), spelled(&got));
    // For comparing, an item that is near enough counts as the expected one.
    for (position, (wanted, got)) in wanted.iter().zip(&got).enumerate() {
        if got.matches(wanted, tolerance) {
            got_texts[position].clone_from(&wanted_texts[position]);
        }
    }
    let [lacking, extra] = frame.unmatched(&wanted_texts, &got_texts);

    let room = frame.item_room(page);
    let [wanted_shown, got_shown] = [&wanted, &got]
        .map(|items| Vec::from_iter(items.iter().map(|item| printable(&item.abridged(room)))));
    let sides = [
        Side::new(&wanted_shown, &lacking),
        Side::new(&got_shown, &extra),
    ];
    let is_whole = frame.draw(page, sides);

    let sizes = format!(
        "Yours has {}, not {}",
        count(got.len(), "item"),
        wanted.len()
    );
    let sentence = match (&*quoted(&wanted, &lacking), &*quoted(&got, &extra)) {
        (lacking, "") => format!("{sizes}: it lacks {lacking}."),
        ("", extra) => format!("{sizes}: it also holds {extra}."),
        _ if wanted.len() != got.len() => format!("{sizes}."),
        _ if !is_whole && frame.ordered => {
            let first = extra.iter().position(|&mark| mark).unwrap_or(0);
            format!("The first difference is at index {first}.")
        }
        _ => return,
    };
    page.gap();
    page.paragraph(&sentence);
}

fn quoted(items: &[Item], marks: &[bool]) -> String {
    let marked = items.iter().zip(marks).filter(|(_, marked)| **marked);
    let marked: Vec<Item> = marked.map(|(item, _)| item.clone()).collect();
    display::listed(&marked, MAX_QUOTED_CHARS)
}
