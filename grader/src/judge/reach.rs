//! Follows the compiler's call graph: from a case into a student's code, and on within it.
//!
//! An instance is a function or a closure with one choice of its type arguments. It is given by its
//! position in the graph.

use crate::build::call_graph::{CallGraph, How, Instance, Link};
use crate::build::rustc::diagnostic::Location;
use crate::course::Function;
use crate::course::rust::bodies::{Address, Bodies, Body, BodyKind, Spot};
use crate::course::rust::sources::MAIN;
use crate::course::rust::tokens::Token::{Open, Punct};
use std::collections::{BTreeSet, VecDeque};

/// A student's code together with the call graph of a program that uses it.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub code: &'a Bodies,
    pub graph: &'a CallGraph,
}

/// An instance on a way through the graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InstanceUse {
    instance: usize,
    /// This is false after an address that may never be called.
    is_certain: bool,
}

/// The line of a token, as reports name it.
pub(crate) fn location(code: &Bodies, folder: &str, spot: Spot) -> Location {
    Location {
        file: format!("{folder}/{}", code.file_name(spot)),
        line: code.tokens(spot).line(spot.token) as u32,
    }
}

impl<'a> Reach<'a> {
    pub fn instance(self, instance: usize) -> &'a Instance {
        &self.graph.instances[instance]
    }

    /// The innermost body around a token.
    pub fn body_at(self, spot: Spot) -> Option<&'a Body> {
        Some(&self.code.all[self.code.context(spot).body?])
    }

    /// Where the student has written this function or closure. A derived one has no body.
    pub fn body_of(self, instance: usize) -> Option<&'a Body> {
        let instance = self.instance(instance);
        let start = instance.start?;
        let body = self.body_at(start)?;
        let starts_in_the_head = body.kind != BodyKind::MacroArm && start.token < body.block.start;
        (starts_in_the_head || instance.is_closure()).then_some(body)
    }

    pub fn is_students(self, instance: usize) -> bool {
        self.body_of(instance).is_some()
    }

    /// The instances of the student's that a case calls with no driver or test between.
    pub fn called_directly(self, function: &Function) -> Vec<usize> {
        let is_main = |&instance: &usize| {
            self.body_of(instance).is_some_and(|body| {
                self.instance(instance).name == function.name
                    && self.code.file_name(body.start) == MAIN
                    && body.kind == BodyKind::Function
                    && !body.address.is_member()
            })
        };
        if function.is_program() {
            return (0..self.graph.instances.len()).filter(is_main).collect();
        }
        let called = self.graph.start_of(function).map(|link| link.to);
        called
            .filter(|&instance| self.is_students(instance))
            .collect()
    }

    /// The student's instances that a driver or a test uses, and not only through others of them.
    pub fn entries(self, caller: &Function) -> Vec<usize> {
        let mut waiting: Vec<usize> = self.graph.start_of(caller).map(|link| link.to).collect();
        let mut seen = BTreeSet::new();
        let mut entries = Vec::new();
        while let Some(instance) = waiting.pop() {
            if !seen.insert(instance) {
                continue;
            }
            if self.is_students(instance) {
                entries.push(instance);
            } else {
                waiting.extend(self.instance(instance).links.iter().map(|link| link.to));
            }
        }
        entries
    }

    /// Whether an instance is the student's version of the stub's function at `wanted`. That is one
    /// of its `counterparts`, or where it has none, a function that a macro makes under its name.
    pub fn stands_for(self, instance: usize, wanted: &Address, counterparts: &[&Body]) -> bool {
        self.body_of(instance)
            .is_some_and(|body| match counterparts {
                [] => {
                    body.address.name.is_none()
                        && wanted.name.as_deref() == Some(self.instance(instance).bare_name())
                }
                _ => counterparts.iter().any(|other| other.start == body.start),
            })
    }

    /// The student's instances that `root` certainly uses, the nearest first.
    ///
    /// An address in a table or in a library's hands, as for `println!`, may never be called. It
    /// counts for a closure, which is written for that one use, and for a method that is called on
    /// a `dyn Trait`.
    pub fn used_by(self, root: usize) -> Vec<usize> {
        let certain = |instance| InstanceUse {
            instance,
            is_certain: true,
        };
        let mut waiting = VecDeque::from([certain(root)]);
        let mut seen = BTreeSet::new();
        let mut used = Vec::new();
        let mut in_tables = Vec::new();
        let mut called_on_dyn = BTreeSet::new();
        while let Some(mut next) = waiting.pop_front() {
            let instance = self.instance(next.instance);
            let is_students = self.is_students(next.instance);
            next.is_certain |= is_students && instance.is_closure();
            if is_students && !next.is_certain {
                in_tables.push(next.instance);
            } else if seen.insert(next) {
                if is_students {
                    used.push(next.instance);
                    let calls = instance.indirect_calls.iter();
                    called_on_dyn.extend(calls.filter_map(|&call| self.method_at(call)));
                }
                waiting.extend(self.links_from(next.instance).map(|link| {
                    let is_call =
                        link.how == How::Call || (is_students && link.how == How::Pointer);
                    InstanceUse {
                        instance: link.to,
                        is_certain: next.is_certain && is_call,
                    }
                }));
            }
            let is_called =
                |method: &mut usize| called_on_dyn.contains(self.instance(*method).bare_name());
            waiting.extend(in_tables.extract_if(.., is_called).map(certain));
        }
        used
    }

    /// The student's last call on each way by which an instance calls itself.
    pub fn calls_back_to(self, function: usize) -> Vec<Spot> {
        let mut waiting = VecDeque::from([(function, None)]);
        let mut seen = BTreeSet::new();
        let mut found = Vec::new();
        while let Some((instance, earlier_call)) = waiting.pop_front() {
            for call in self
                .links_from(instance)
                .filter(|link| link.how == How::Call)
            {
                let last_call = call
                    .at
                    .filter(|_| self.is_students(instance))
                    .or(earlier_call);
                if call.to == function {
                    found.extend(last_call);
                } else if seen.insert(call.to) {
                    waiting.push_back((call.to, last_call));
                }
            }
        }
        found
    }

    /// The tokens at which the name of what is called may stand. A compiler may put a call at the
    /// start of its path or receiver.
    pub fn names_of_call(self, call: Spot) -> impl Iterator<Item = Spot> {
        self.code
            .tokens(call)
            .siblings(call.token)
            .take_while(|(_, token)| !matches!(token, Punct(mark) if !".:?<>&".contains(*mark)))
            .map(move |(at, _)| call.with(at))
    }

    fn method_at(self, call: Spot) -> Option<&'a str> {
        let tokens = &self.code.tokens(call).list;
        self.names_of_call(call)
            .find_map(|name| match tokens.split_at(name.token) {
                ([.., Punct('.')], [name, Open('('), ..]) => name.word(),
                _ => None,
            })
    }

    /// Destructors are left out, as the compiler also calls them on the way out of a panic, which
    /// may never come.
    fn links_from(self, instance: usize) -> impl Iterator<Item = &'a Link> {
        let is_destructor = |body: &Body| body.address.of_trait.as_deref() == Some("Drop");
        let links = self.instance(instance).links.iter();
        links.filter(move |link| !self.body_of(link.to).is_some_and(is_destructor))
    }
}
