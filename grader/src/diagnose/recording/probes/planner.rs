//! The state of the walk that plans probes, and the probes that every part of it inserts.

use super::guesses::PatternBinding;
use super::splicing::{Insertion, Probe};
use crate::diagnose::recording::map::{
    CodeMap, FileId, FunctionId, LoopId, Site, SiteKind, VariableId,
};
use std::collections::BTreeSet;
use std::ops::Range;

/// The variable through which a function's probes reach the recorder.
pub const FRAME: &str = "grader_frame";

#[derive(Default)]
pub struct ProbePlanner {
    pub map: CodeMap,
    pub insertions: Vec<Insertion>,
    probe_count: usize,
    /// The file that is being walked.
    pub file: FileId,
    pub types_with_own_debug: BTreeSet<String>,
    /// How each variable of the map is bound.
    pub bindings: Vec<PatternBinding>,
    pub body: BodyState,
}

/// What the walk knows at one place within a function or a closure.
#[derive(Default)]
pub struct BodyState {
    /// There is no function while the walk is between items.
    pub function: Option<FunctionId>,
    /// The function's result type, if a `let` can declare it.
    pub result_type: Option<String>,
    /// Whether the result may keep a parameter borrowed.
    pub result_borrows: bool,
    pub scope: Vec<VariableId>,
    pub loops: Vec<LoopId>,
    /// The variables that another one borrows mutably here.
    pub lent: Vec<VariableId>,
    /// The variables that may have changed since their last probe.
    pub unread: BTreeSet<VariableId>,
    /// Every change so far, in order.
    pub changes: Vec<VariableId>,
}

impl ProbePlanner {
    /// Inserts text without which nothing is recorded.
    pub fn insert(&mut self, byte: usize, text: impl Into<String>) {
        let insertion = Insertion::new(self.file, byte, text.into());
        self.insertions.push(insertion);
    }

    /// Inserts text that is dropped with the rest of its probe if the compiler refuses that.
    pub fn insert_part_of(&mut self, probe: Probe, byte: usize, text: impl Into<String>) {
        self.insertions.push(Insertion {
            probe: Some(probe),
            ..Insertion::new(self.file, byte, text.into())
        });
    }

    /// Inserts text as a probe of its own.
    pub fn insert_probe(&mut self, byte: usize, text: String) {
        let probe = self.new_probe();
        self.insert_part_of(probe, byte, text);
    }

    pub fn new_probe(&mut self) -> Probe {
        self.probe_count += 1;
        Probe::Numbered(self.probe_count)
    }

    pub fn line_at(&self, byte: usize) -> u32 {
        let before = &self.map.files[self.file].text.as_bytes()[..byte];
        memchr::memchr_iter(b'\n', before).count() as u32 + 1
    }

    pub fn insert_step(&mut self, byte: usize, kind: SiteKind) {
        self.insert_step_of_line(byte, self.line_at(byte), kind);
    }

    /// Inserts a step that counts as one on `line`, wherever its probe stands.
    pub fn insert_step_of_line(&mut self, byte: usize, line: u32, kind: SiteKind) {
        let mut scope = self.body.scope.clone();
        scope.retain(|&variable| self.can_be_named(variable));
        self.insert(byte, format!(" {FRAME}.step({}); ", self.map.sites.len()));
        self.map.sites.push(Site {
            file: self.file,
            line,
            kind,
            scope,
            loops: self.body.loops.clone(),
        });
    }

    /// Makes an expression a block, so that `walk` can put statements before it.
    pub fn in_braces(&mut self, expression: Range<usize>, walk: impl FnOnce(&mut Self)) {
        self.insert(expression.start, "{ ");
        walk(self);
        self.insert(expression.end, " }");
    }

    /// What `walk` binds or borrows ends with it. What it has borrowed is then to be read.
    pub fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer_variables = self.body.scope.len();
        let outer_loans = self.body.lent.len();
        walk(self);
        self.body.scope.truncate(outer_variables);
        self.body.unread.extend(self.body.lent.drain(outer_loans..));
    }

    /// The variable that this name means here.
    pub fn variable(&self, name: &str) -> Option<VariableId> {
        let mut scope = self.body.scope.iter().copied();
        scope.rfind(|&variable| self.map.variable_names[variable] == name)
    }

    fn can_be_named(&self, variable: VariableId) -> bool {
        self.variable(&self.map.variable_names[variable]) == Some(variable)
    }

    /// Brings new variables into scope.
    pub fn bind(&mut self, bindings: Vec<PatternBinding>) -> Vec<VariableId> {
        let first = self.bindings.len();
        let variables = first..first + bindings.len();
        let names = bindings.iter().map(|binding| binding.name.clone());
        self.map.variable_names.extend(names);
        self.bindings.extend(bindings);
        self.body.scope.extend(variables.clone());
        variables.collect()
    }

    pub fn note_change(&mut self, variable: VariableId) {
        self.body.unread.insert(variable);
        self.body.changes.push(variable);
    }

    /// Reads the variables that may have changed. One that is lent is marked as stale instead.
    pub fn read_changed(&mut self, byte: usize) {
        for variable in std::mem::take(&mut self.body.unread) {
            if !self.can_be_named(variable) {
                // Another variable hides its name, which may be free again further out.
                if self.body.scope.contains(&variable) {
                    self.body.unread.insert(variable);
                }
            } else if self.body.lent.contains(&variable) {
                self.insert_probe(byte, stale_mark(variable));
            } else {
                let value = shown_value(&self.map.variable_names[variable]);
                let reading = format!(" {FRAME}.value({variable}, {value}); ");
                let probe = self.new_probe();
                self.insertions.push(Insertion {
                    probe: Some(probe),
                    fallback: Some(stale_mark(variable)),
                    ..Insertion::new(self.file, byte, reading)
                });
            }
        }
    }
}

/// The statement that marks a variable as stale.
pub fn stale_mark(variable: VariableId) -> String {
    format!(" {FRAME}.stale({variable}); ")
}

/// The expression that hands a variable to the recorder, whether or not it has `Debug`.
pub fn shown_value(name: &str) -> String {
    format!("(&::grader_recorder::Of(&{name})).grader_shown()")
}
