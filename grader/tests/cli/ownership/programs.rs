//! Seeded functions that move, lend, shadow, branch, loop and share. Each statement has a line of
//! its own, and the writer knows what is moved and lent before it.

use grader_kit::Rng;
use std::collections::{BTreeMap, BTreeSet};

/// Few names make for much shadowing.
const NAMES: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const MAX_DEPTH: usize = 3;

pub const HELPERS: &str = "use std::{cell::RefCell, rc::Rc};
#[derive(Debug)] pub struct Tally { n: usize }
impl Tally { fn count(&mut self) { self.n += 1 } fn skip(&mut self, by: usize) { self.n += by } }
fn eat<T>(_: T) {}
fn grow(list: &mut Vec<usize>) { list.push(list.len()) }";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    List,
    Text,
    Tally,
    Shared,
}

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Free,
    Moved,
    Shared,
    LentMutably,
}

#[derive(Clone)]
struct Variable {
    name: &'static str,
    kind: Kind,
    state: State,
    /// How many loops lie around its declaration.
    loops: usize,
}

pub struct Line {
    pub code: String,
    /// The state of each variable before a line that has one step each time it runs.
    pub states: Option<BTreeMap<&'static str, State>>,
}

pub struct Writer {
    rng: Rng,
    pub lines: Vec<Line>,
    scope: Vec<Variable>,
    loops: usize,
    depth: usize,
}

impl Writer {
    pub fn function(seed: u32, statements: usize) -> Vec<Line> {
        let mut writer = Self {
            rng: Rng::new(seed),
            lines: Vec::new(),
            scope: Vec::new(),
            loops: 0,
            depth: 0,
        };
        writer.other(format!("fn program_{seed}() {{"));
        (0..statements).for_each(|_| writer.statement());
        writer.other("}");
        writer.lines
    }

    fn plain(&mut self, code: String) {
        let states = self.scope.iter().map(|own| (own.name, own.state));
        let states = Some(states.collect());
        self.lines.push(Line { code, states });
    }

    fn other(&mut self, code: impl Into<String>) {
        let code = code.into();
        self.lines.push(Line { code, states: None });
    }

    fn value(&mut self, kind: Kind) -> String {
        let n = self.rng.below(9);
        match kind {
            Kind::Number => format!("{n}usize"),
            Kind::List => format!("vec![{n}usize, 1]"),
            Kind::Text => format!("String::from(\"{n}\")"),
            Kind::Tally => format!("Tally {{ n: {n} }}"),
            Kind::Shared => format!("Rc::new(RefCell::new({n}usize))"),
        }
    }

    /// The position of a variable in view.
    fn pick(&mut self, fits: impl Fn(&Variable) -> bool) -> Option<usize> {
        let mut seen = BTreeSet::new();
        let in_view = (0..self.scope.len())
            .rev()
            .filter(|&at| seen.insert(self.scope[at].name));
        let fitting = Vec::from_iter(in_view.filter(|&at| fits(&self.scope[at])));
        (!fitting.is_empty()).then(|| fitting[self.rng.below(fitting.len())])
    }

    fn declare(&mut self, kind: Kind, value: &str, moved: Option<usize>) {
        let name = NAMES[self.rng.below(NAMES.len())];
        self.plain(format!("let mut {name} = {value};"));
        if let Some(moved) = moved {
            self.scope[moved].state = State::Moved;
        }
        let (state, loops) = (State::Free, self.loops);
        self.scope.push(Variable {
            name,
            kind,
            state,
            loops,
        });
    }

    fn statement(&mut self) {
        let Some(at) = self
            .pick(|own| own.state == State::Free)
            .filter(|_| self.rng.below(5) > 0)
        else {
            let kinds = [
                Kind::Number,
                Kind::List,
                Kind::List,
                Kind::Text,
                Kind::Tally,
                Kind::Shared,
            ];
            let kind = kinds[self.rng.below(kinds.len())];
            let value = self.value(kind);
            return self.declare(kind, &value, None);
        };
        let Variable {
            name, kind, loops, ..
        } = self.scope[at];
        let can_move = kind != Kind::Number && loops == self.loops;
        let can_nest = self.depth < MAX_DEPTH;
        match (self.rng.below(11), kind) {
            (0, _) if can_move => self.declare(kind, name, Some(at)),
            (1, _) if can_move => {
                self.plain(format!("eat({name});"));
                self.scope[at].state = State::Moved;
            }
            (2, _) if let Some(gone) = self.pick(|own| own.state == State::Moved) => {
                self.renew(gone)
            }
            (3 | 4, _) if can_nest => self.lend(at),
            (5 | 6, _) if can_nest => self.branch(),
            (7 | 8, _) if can_nest => self.repeat(at, can_move),
            (9 | 10, Kind::Shared) => self.declare(kind, &format!("Rc::clone(&{name})"), None),
            _ => {
                let change = self.change(name, kind);
                self.plain(change);
            }
        }
    }

    fn change(&mut self, place: &str, kind: Kind) -> String {
        match (kind, self.rng.below(2)) {
            (Kind::Number, _) => format!("{place} += 1;"),
            (Kind::List, 0) => format!("{place}.push(7);"),
            (Kind::List, _) => format!("grow(&mut {place});"),
            (Kind::Text, _) => format!("{place}.push('x');"),
            (Kind::Tally, 0) => format!("{place}.count();"),
            (Kind::Tally, _) => format!("{place}.skip(2);"),
            (Kind::Shared, _) => format!("*{place}.borrow_mut() += 1;"),
        }
    }

    /// In a loop, a variable from outside would be moved in the first turn only.
    fn renew(&mut self, at: usize) {
        let Variable {
            name, kind, loops, ..
        } = self.scope[at];
        if loops == self.loops {
            let value = self.value(kind);
            self.plain(format!("{name} = {value};"));
            self.scope[at].state = State::Free;
        }
    }

    fn some_statements(&mut self) {
        self.depth += 1;
        (0..=self.rng.below(3)).for_each(|_| self.statement());
        self.depth -= 1;
    }

    fn block(&mut self) {
        let outer = self.scope.len();
        self.some_statements();
        self.scope.truncate(outer);
    }

    fn lend(&mut self, at: usize) {
        let Variable { name, kind, .. } = self.scope[at];
        let holder = format!("held_{}", self.lines.len());
        let (state, last_use) = match (self.rng.below(3), kind) {
            (0, _) | (_, Kind::Shared) => {
                self.plain(format!("let {holder} = &{name};"));
                (State::Shared, format!("eat(format!(\"{{{holder}:?}}\"));"))
            }
            (1, _) => {
                let change = self.change(name, kind);
                self.other(format!("let mut {holder} = || {{ {change} }};"));
                (State::LentMutably, format!("{holder}();"))
            }
            _ => {
                self.plain(format!("let {holder} = &mut {name};"));
                (
                    State::LentMutably,
                    self.change(&format!("(*{holder})"), kind),
                )
            }
        };
        self.scope[at].state = state;
        self.some_statements();
        self.plain(last_use);
        self.scope[at].state = State::Free;
    }

    fn branch(&mut self) {
        let is_taken = self.rng.below(2) == 0;
        self.plain(format!("if std::hint::black_box({is_taken}) {{"));
        let before = self.scope.clone();
        self.block();
        let after_then = std::mem::replace(&mut self.scope, before);
        if self.rng.below(2) == 0 {
            self.other("} else {");
            self.block();
        }
        self.other("}");
        for (own, other) in self.scope.iter_mut().zip(after_then) {
            if other.state == State::Moved {
                own.state = State::Moved;
            }
        }
    }

    fn repeat(&mut self, at: usize, can_move: bool) {
        let Variable { name, kind, .. } = self.scope[at];
        let (items, during, first) = match (kind, self.rng.below(3)) {
            (Kind::List, 0) => (format!("&{name}"), State::Shared, "eat(item);"),
            (Kind::List, 1) => (
                format!("{name}.iter_mut()"),
                State::LentMutably,
                "*item += 1;",
            ),
            (Kind::List, _) if can_move => (name.into(), State::Moved, "eat(item);"),
            _ => ("0..2".into(), State::Free, "eat(item);"),
        };
        self.other(format!("for item in {items} {{"));
        self.scope[at].state = during;
        self.loops += 1;
        self.plain(first.into());
        self.block();
        self.loops -= 1;
        self.other("}");
        if during != State::Moved {
            self.scope[at].state = State::Free;
        }
    }
}
