//! Follows the compiler's call graph: from a case into a student's code, and on within it.

use crate::build::call_graph::{CallGraph, How, Instance};
use crate::build::rustc::diagnostic::Location;
use crate::course::rust::bodies::{Address, Bodies, Body, BodyKind, Spot};
use crate::course::rust::sources::MAIN;
use crate::course::rust::tokens::Token;
use crate::course::{Function, FunctionKind};
use std::collections::{BTreeSet, VecDeque};

#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub code: &'a Bodies,
    pub graph: &'a CallGraph,
}

/// The line as reports name it.
pub(crate) fn location(code: &Bodies, folder: &str, spot: Spot) -> Location {
    Location {
        file: format!("{folder}/{}", code.file_name(spot)),
        line: code.tokens(spot).line(spot.token) as u32,
    }
}

impl<'a> Reach<'a> {
    pub fn instance(self, number: usize) -> &'a Instance {
        &self.graph.instances[number]
    }

    pub fn body_at(self, spot: Spot) -> Option<&'a Body> {
        Some(&self.code.all[self.code.context(spot).body?])
    }

    /// Where the student has written this function or closure. A derived one has no body.
    pub fn body_of(self, number: usize) -> Option<&'a Body> {
        let instance = self.instance(number);
        let body = self.body_at(instance.start?)?;
        let is_written = instance.is_closure()
            || (body.kind != BodyKind::MacroArm && instance.start?.token < body.block.start);
        is_written.then_some(body)
    }

    /// The student's function that a case calls, for one that has no driver or test.
    pub fn called_as(self, function: &Function) -> Vec<usize> {
        let is_main = |&number: &usize| {
            self.body_of(number).is_some_and(|body| {
                self.instance(number).name == function.name
                    && self.code.file_name(body.start) == MAIN
                    && body.kind == BodyKind::Function
                    && !body.address.is_member()
            })
        };
        match function.kind {
            FunctionKind::Program => (0..self.graph.instances.len()).filter(is_main).collect(),
            _ => (self.graph.start_of(function).map(|link| link.to))
                .filter(|&number| self.body_of(number).is_some())
                .collect(),
        }
    }

    /// The student's functions that a driver or a test uses, and not only through others of them.
    pub fn entries(self, caller: &Function) -> Vec<usize> {
        let mut waiting = Vec::from_iter(self.graph.start_of(caller).map(|link| link.to));
        let (mut seen, mut entries) = (BTreeSet::new(), Vec::new());
        while let Some(number) = waiting.pop() {
            match self.body_of(number) {
                _ if !seen.insert(number) => {}
                Some(_) => entries.push(number),
                None => waiting.extend(self.instance(number).links.iter().map(|link| link.to)),
            }
        }
        entries
    }

    /// Whether it is the stub's function at `wanted`, whose `counterparts` these are.
    pub fn stands_for(self, number: usize, wanted: &Address, counterparts: &[&Body]) -> bool {
        self.body_of(number).is_some_and(|body| match counterparts {
            [] => {
                body.address.name.is_none()
                    && wanted.name.as_deref() == Some(self.instance(number).bare_name())
            }
            _ => counterparts.iter().any(|other| other.start == body.start),
        })
    }

    /// The student's functions and closures that `root` certainly uses, the nearest first.
    ///
    /// An address in a table or in a library's hands, as for `println!`, may never be called. It
    /// counts for a closure, which is written for that one use, and for a method that is called on
    /// a `dyn Trait`.
    pub fn from(self, root: usize) -> Vec<usize> {
        let (mut waiting, mut seen) = (VecDeque::from([(root, true)]), BTreeSet::new());
        let (mut reached, mut in_tables, mut called_on_dyn) =
            (Vec::new(), Vec::new(), BTreeSet::new());
        while let Some((number, is_used)) = waiting.pop_front() {
            let (instance, is_own) = (self.instance(number), self.body_of(number).is_some());
            let is_used = is_used || (is_own && instance.is_closure());
            if is_own && !is_used {
                in_tables.push(number);
            } else if seen.insert((number, is_used)) {
                if is_own {
                    reached.push(number);
                    called_on_dyn.extend(
                        instance
                            .indirect_calls
                            .iter()
                            .filter_map(|&call| self.method_at(call)),
                    );
                }
                for link in instance
                    .links
                    .iter()
                    .filter(|link| !self.is_destructor(link.to))
                {
                    let is_sure = link.how == How::Call || (is_own && link.how == How::Pointer);
                    waiting.push_back((link.to, is_used && is_sure));
                }
            }
            let called = in_tables.extract_if(.., |method| {
                called_on_dyn.contains(self.instance(*method).bare_name())
            });
            waiting.extend(called.map(|method| (method, true)));
        }
        reached
    }

    fn method_at(self, call: Spot) -> Option<&'a str> {
        let tokens = &self.code.tokens(call).list;
        self.names_of_call(call)
            .find_map(|name| match &tokens[name.token - 1..] {
                [Token::Punct('.'), name, Token::Open('('), ..] => name.word(),
                _ => None,
            })
    }

    /// Where the name of what is called may stand. A compiler may put a call at the start of its
    /// path or receiver.
    pub fn names_of_call(self, call: Spot) -> impl Iterator<Item = Spot> {
        let rest = self.code.tokens(call).siblings(call.token);
        let chain = rest.take_while(
            |(_, token)| !matches!(token, Token::Punct(mark) if !".:?<>&".contains(*mark)),
        );
        chain
            .filter(|&(at, _)| at > 0)
            .map(move |(at, _)| call.with(at))
    }

    /// The student's last call on each way by which this function calls itself.
    pub fn calls_back_to(self, function: usize) -> Vec<Spot> {
        let (mut waiting, mut seen) = (VecDeque::from([(function, None)]), BTreeSet::new());
        let mut found = Vec::new();
        while let Some((number, last)) = waiting.pop_front() {
            let calls = self.instance(number).links.iter();
            for call in calls.filter(|link| link.how == How::Call && !self.is_destructor(link.to)) {
                let last = call.at.filter(|_| self.body_of(number).is_some()).or(last);
                if call.to == function {
                    found.extend(last);
                } else if seen.insert(call.to) {
                    waiting.push_back((call.to, last));
                }
            }
        }
        found
    }

    /// The compiler also calls one on the way out of a panic, which may never come.
    fn is_destructor(self, number: usize) -> bool {
        (self.body_of(number)).is_some_and(|body| body.address.of_trait.as_deref() == Some("Drop"))
    }
}
