//! Decides where a crate gets probes: before each statement, and after each binding or change of
//! a variable. A variable is read only then, since it may be moved or borrowed at other times.

mod expressions;
mod functions;
pub mod splicing;
mod statements;
mod syntax;

use super::map::{CodeMap, Site, SiteKind};
use crate::build::Package;
use crate::course::TextFile;
use crate::course::rust::sources::is_rust_source;
use splicing::{Insertion, Probe};
use std::collections::BTreeSet;
use std::ops::Range;
use syn::visit::Visit;
use syntax::Binding;

const FRAME: &str = "grader_frame";

pub struct Plan {
    pub map: CodeMap,
    pub insertions: Vec<Insertion>,
}

/// A file that is not Rust as a whole gets no probes.
pub fn plan(package: &Package) -> Plan {
    let (mut walk, mut parsed) = (Walk::default(), Vec::new());
    for name in package.sources.0.keys().filter(|it| is_rust_source(it)) {
        let text = package.sources.text(name).unwrap_or_default();
        if let Ok(syntax) = syn::parse_file(&text) {
            let path = format!("{}/{name}", package.folder);
            walk.map.files.push(TextFile { path, text });
            parsed.push(syntax);
        }
    }
    walk.with_own_debug = functions::types_with_own_debug(&parsed);
    for (number, syntax) in parsed.iter().enumerate() {
        walk.file = number;
        walk.visit_file(syntax);
    }
    Plan {
        map: walk.map,
        insertions: walk.insertions,
    }
}

#[derive(Default)]
struct Walk {
    map: CodeMap,
    insertions: Vec<Insertion>,
    probes: usize,
    file: usize,
    with_own_debug: BTreeSet<String>,
    /// By their numbers in the map.
    bindings: Vec<Binding>,
    body: Body,
}

/// Where the walk is, within a function.
#[derive(Default)]
struct Body {
    /// There is none outside a function.
    function: Option<usize>,
    /// As a `let` can declare it, such as `: bool`.
    result_type: String,
    /// Whether its result may keep a parameter borrowed.
    result_borrows: bool,
    scope: Vec<usize>,
    loops: Vec<usize>,
    /// Variables that another one borrows mutably here.
    lent: Vec<usize>,
    /// Those that may have changed since their last probe.
    unread: BTreeSet<usize>,
    /// Every change so far.
    changes: Vec<usize>,
}

impl Walk {
    fn insert(&mut self, byte: usize, text: impl Into<String>) {
        self.insert_probe(byte, text, None);
    }

    /// As a probe of its own.
    fn insert_alone(&mut self, byte: usize, text: String) {
        let probe = self.new_probe();
        self.insert_probe(byte, text, Some(probe));
    }

    fn insert_probe(&mut self, byte: usize, text: impl Into<String>, probe: Option<Probe>) {
        self.insertions.push(Insertion {
            file: self.file,
            byte,
            text: text.into(),
            probe,
            fallback: String::new(),
            within: None,
        });
    }

    fn new_probe(&mut self) -> Probe {
        self.probes += 1;
        Probe(self.probes)
    }

    fn line_at(&self, byte: usize) -> u32 {
        let before = &self.map.files[self.file].text.as_bytes()[..byte];
        memchr::memchr_iter(b'\n', before).count() as u32 + 1
    }

    /// A step at `byte`, which counts as one on the line of `shown`.
    fn step(&mut self, byte: usize, shown: usize, kind: SiteKind) {
        let names = &self.map.variables;
        let mut scope = self.body.scope.clone();
        scope.retain(|&it| self.variable(&names[it]) == Some(it));
        self.insert(byte, format!(" {FRAME}.step({}); ", self.map.sites.len()));
        self.map.sites.push(Site {
            file: self.file,
            line: self.line_at(shown),
            kind,
            scope,
            loops: self.body.loops.clone(),
        });
    }

    /// Makes an expression a block, so that statements can go before it.
    fn in_braces(&mut self, bytes: Range<usize>, walk: impl FnOnce(&mut Self)) {
        self.insert(bytes.start, "{ ");
        walk(self);
        self.insert(bytes.end, " }");
    }

    fn variable(&self, name: &str) -> Option<usize> {
        let mut scope = self.body.scope.iter().copied();
        scope.rfind(|&it| self.map.variables[it] == name)
    }

    fn bind(&mut self, bindings: Vec<Binding>) -> Vec<usize> {
        let first = self.bindings.len();
        let names = bindings.iter().map(|it| it.name.clone());
        self.map.variables.extend(names);
        self.bindings.extend(bindings);
        self.body.scope.extend(first..self.bindings.len());
        (first..self.bindings.len()).collect()
    }

    fn note_change(&mut self, variable: usize) {
        self.body.unread.insert(variable);
        self.body.changes.push(variable);
    }

    /// Reads the variables that may have changed, but not those that are lent.
    fn read_changed(&mut self, byte: usize) {
        for variable in std::mem::take(&mut self.body.unread) {
            if self.variable(&self.map.variables[variable]) != Some(variable) {
                // Its name is hidden here, and may be free again further out.
                if self.body.scope.contains(&variable) {
                    self.body.unread.insert(variable);
                }
            } else if self.body.lent.contains(&variable) {
                self.insert_alone(byte, stale(variable));
            } else {
                let value = shown(&self.map.variables[variable]);
                self.insertions.push(Insertion {
                    file: self.file,
                    byte,
                    text: format!(" {FRAME}.value({variable}, {value}); "),
                    probe: Some(Probe(self.probes + 1)),
                    fallback: stale(variable),
                    within: None,
                });
                self.probes += 1;
            }
        }
    }

    /// What `walk` binds or borrows ends with it. What it has borrowed is then to be read.
    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let (scope, lent) = (self.body.scope.len(), self.body.lent.len());
        walk(self);
        self.body.scope.truncate(scope);
        self.body.unread.extend(self.body.lent.drain(lent..));
    }
}

fn stale(variable: usize) -> String {
    format!(" {FRAME}.stale({variable}); ")
}

fn shown(name: &str) -> String {
    format!("(&::grader_recorder::Of(&{name})).grader_shown()")
}
