//! Looks for what is forbidden in a function, and in all that it reaches within its crate. It goes
//! by tokens, so it sees into macros, and no nesting is too deep for it.

mod forbidden;
mod items;
mod names;
mod paths;
mod roots;
#[cfg(test)]
mod tests;
mod variables;

pub use forbidden::Forbidden;
pub use items::Items;

use items::{Item, Kind};
use names::Meaning;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

pub struct Breach {
    /// Such as "a `for` loop".
    pub what: String,
    /// Where it stands, if not in the function itself.
    pub helper: Option<String>,
    pub file: String,
    pub line: usize,
}

/// By item: the token of each sure call that it makes, and the item that is called.
type Calls = BTreeMap<usize, Vec<(usize, usize)>>;

/// The nearest to `roots`. A helper that is as the stub gave it is not the student's, and may do
/// anything.
pub fn first_breach(
    code: &Items,
    roots: &[usize],
    stub: &Items,
    forbidden: &[Forbidden],
) -> Option<Breach> {
    let breach = |number: usize, at: usize, what: String| {
        let item = &code.all[number];
        let is_root = roots.contains(&number);
        (is_root || !is_given(code, item, stub)).then(|| Breach {
            what,
            helper: (!is_root).then(|| item.title()),
            file: code.files[item.file].0.clone(),
            line: code.tokens(item).line(at),
        })
    };
    let mut waiting = VecDeque::from_iter(roots.iter().copied());
    let (mut calls, mut types) = (Calls::new(), BTreeSet::new());
    while let Some(number) = waiting.pop_front() {
        if calls.contains_key(&number) {
            continue;
        }
        let made = calls.entry(number).or_default();
        for (at, meaning) in names::meanings(code, &code.all[number]) {
            let what = match meaning {
                Meaning::Keyword(word) if forbidden.iter().any(|it| it.covers_keyword(word)) => {
                    match word {
                        "for" | "while" => format!("a `{word}` loop"),
                        _ => format!("`{word}`"),
                    }
                }
                Meaning::Foreign(name) if forbidden.iter().any(|it| it.covers_name(name)) => {
                    format!("`{name}`")
                }
                Meaning::Own(named) => {
                    made.extend(
                        named
                            .iter()
                            .filter(|_| named.len() == 1)
                            .map(|&it| (at, it)),
                    );
                    waiting.extend(named);
                    continue;
                }
                // A type that the student has added is a helper, with its operators and the like.
                Meaning::OwnType(name) if !stub.types.contains(name) && types.insert(name) => {
                    let is_implicit =
                        |it: &Item| {
                            it.scope.owner.as_deref() == Some(name)
                                && it.scope.of_trait.iter().any(|it| {
                                    !code.traits.contains(it) && !SHOWING.contains(&&**it)
                                })
                        };
                    waiting.extend((0..code.all.len()).filter(|&it| is_implicit(&code.all[it])));
                    continue;
                }
                _ => continue,
            };
            if let found @ Some(_) = breach(number, at, what) {
                return found;
            }
        }
    }
    let mut closing = calls_in_cycles(code, roots, &calls).into_iter();
    let recursion = closing.find_map(|(number, at)| breach(number, at, "recursion".into()));
    recursion.filter(|_| forbidden.contains(&Forbidden::Recursion))
}

/// Traits that are more often there for debugging than for the answer.
const SHOWING: [&str; 2] = ["Debug", "Display"];

fn is_given(code: &Items, item: &Item, stub: &Items) -> bool {
    let body = &code.tokens(item).list[item.body.clone()];
    (stub.named(&item.name)).any(|(_, it)| stub.tokens(it).list[it.body.clone()] == *body)
}

/// The calls, by item and token, that lead back to a function that is still running.
fn calls_in_cycles(code: &Items, roots: &[usize], calls: &Calls) -> Vec<(usize, usize)> {
    let (mut found, mut seen, mut running) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
    for &start in roots.iter().chain(calls.keys()) {
        let mut stack = Vec::from_iter(seen.insert(start).then(|| (start, calls[&start].iter())));
        while let Some((number, rest)) = stack.last_mut() {
            running.insert(*number);
            match rest.next() {
                Some(&(at, called)) if running.contains(&called) => {
                    found
                        .extend((code.all[called].kind == Kind::Function).then_some((*number, at)));
                }
                Some(&(_, called)) if seen.insert(called) => {
                    stack.push((called, calls[&called].iter()))
                }
                Some(_) => {}
                None => {
                    running.remove(number);
                    stack.pop();
                }
            }
        }
    }
    found
}
