//! The state of the walk that plans probes, and what every part of it inserts and notes.

use super::flow::{FlowEvent, FlowGraph, NodeId, VariableUse};
use super::shapes::PatternBinding;
use super::splicing::{FRAME, Inserted, Insertion, Probe};
use crate::diagnose::recording::map::{
    BindingKind, CodeMap, DeclaredVariable, FileId, FunctionId, LoopId, Manner, Need, Receiver,
    Site, SiteId, SiteKind, Standing, VariableAtSite, VariableId,
};
use std::collections::BTreeSet;
use std::ops::Range;

/// A site knows of this many of the newest variables.
pub const MAX_IN_SCOPE: usize = 40;

#[derive(Default)]
pub struct ProbePlanner {
    pub map: CodeMap,
    pub flow: FlowGraph,
    pub insertions: Vec<Insertion>,
    probe_count: usize,
    /// The file that is being walked.
    pub file: FileId,
    pub types_with_own_debug: BTreeSet<String>,
    pub body: BodyState,
}

/// What the walk knows at one place within a function or a closure.
#[derive(Default)]
pub struct BodyState {
    /// There is no function while the walk is between items.
    pub function: Option<FunctionId>,
    /// The function's result type, if a `let` can declare it.
    pub result_type: Option<String>,
    pub scope: Vec<VariableId>,
    pub loops: Vec<LoopId>,
    /// The nodes from which a way leads to this place. There is none behind a `return`.
    pub ways: BTreeSet<NodeId>,
    /// The ways on which a `let` in the present condition has not matched.
    pub mismatches: BTreeSet<NodeId>,
    /// The loops and labelled blocks around this place, the outermost first.
    pub exits: Vec<BreakTarget>,
    /// Whoever gets the expressions around this place, the outermost first.
    pub receivers: Vec<Receiver>,
}

pub struct BreakTarget {
    pub label: Option<String>,
    /// Where a `continue` leads. A block has no such place.
    pub head: Option<NodeId>,
    /// The ways that have left it so far.
    pub ways_out: BTreeSet<NodeId>,
}

impl ProbePlanner {
    /// Inserts text without which nothing is recorded.
    pub fn insert(&mut self, byte: usize, text: impl Into<String>) {
        self.push(byte, Inserted::Text(text.into()), None);
    }

    /// Inserts text that is dropped with the rest of its probe if the compiler refuses that.
    pub fn insert_part_of(&mut self, probe: Probe, byte: usize, text: impl Into<String>) {
        self.push(byte, Inserted::Text(text.into()), Some(probe));
    }

    pub fn push(&mut self, byte: usize, what: Inserted, probe: Option<Probe>) {
        self.insertions.push(Insertion {
            file: self.file,
            byte,
            what,
            probe,
        });
    }

    pub fn new_probe(&mut self) -> Probe {
        self.probe_count += 1;
        Probe::Numbered(self.probe_count)
    }

    pub fn line_at(&self, byte: usize) -> u32 {
        self.map.line_at(self.file, byte)
    }

    pub fn insert_step(&mut self, byte: usize, kind: SiteKind) {
        self.insert_step_of_line(byte, self.line_at(byte), kind);
    }

    /// Inserts a step that counts as one on `line`, wherever its probe stands.
    pub fn insert_step_of_line(&mut self, byte: usize, line: u32, kind: SiteKind) {
        let site = self.add_site(byte, line, kind);
        self.push(byte, Inserted::Readings(site), None);
        self.insert(byte, format!(" {FRAME}.step({site}); "));
    }

    pub fn add_site(&mut self, byte: usize, line: u32, kind: SiteKind) -> SiteId {
        let newest = &self.body.scope[self.body.scope.len().saturating_sub(MAX_IN_SCOPE)..];
        let is_in_view =
            |&&id: &&VariableId| self.variable(&self.map.variables[id].name) == Some(id);
        let scope = newest.iter().filter(is_in_view).map(|&id| VariableAtSite {
            id,
            standing: Standing::Live,
            need: Need::NoMore,
            next_use: None,
        });
        self.map.sites.push(Site {
            file: self.file,
            function: self.body.function.unwrap_or_default(),
            line,
            kind,
            scope: scope.collect(),
            loops: self.body.loops.clone(),
            moves_just_before: Vec::new(),
        });
        let site = self.map.sites.len() - 1;
        self.note(byte, FlowEvent::Site(site));
        site
    }

    /// Every way to this place goes on through the event.
    pub fn note(&mut self, byte: usize, event: FlowEvent) -> NodeId {
        let node = self.flow.add(event, self.file, byte);
        self.flow.link(&self.body.ways, node);
        self.body.ways = [node].into();
        node
    }

    /// Does nothing if the name is no variable's.
    pub fn note_use(&mut self, byte: usize, name: &str, manner: Manner, is_whole: bool) {
        if let Some(variable) = self.variable(name) {
            let used = VariableUse {
                variable,
                manner,
                is_whole,
                receivers: self.body.receivers.clone(),
            };
            self.note(byte, FlowEvent::Use(used));
        }
    }

    /// Makes an expression a block, so that `walk` can put statements before it.
    pub fn in_braces(&mut self, expression: Range<usize>, walk: impl FnOnce(&mut Self)) {
        self.insert(expression.start, "{ ");
        walk(self);
        self.insert(expression.end, " }");
    }

    /// What `walk` binds ends with it.
    pub fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer_variables = self.body.scope.len();
        walk(self);
        self.body.scope.truncate(outer_variables);
    }

    /// Walks an expression whose value goes to this receiver, if one can be named.
    pub fn giving_to(&mut self, receiver: Option<Receiver>, walk: impl FnOnce(&mut Self)) {
        let outer_receivers = self.body.receivers.len();
        self.body.receivers.extend(receiver);
        walk(self);
        self.body.receivers.truncate(outer_receivers);
    }

    /// The variable that this name means here.
    pub fn variable(&self, name: &str) -> Option<VariableId> {
        let mut scope = self.body.scope.iter().copied();
        scope.rfind(|&variable| self.map.variables[variable].name == name)
    }

    /// Brings new variables into scope, and gives each the `event` at its name.
    pub fn bind(
        &mut self,
        bindings: &[PatternBinding],
        binding: BindingKind,
        event: fn(VariableId) -> FlowEvent,
    ) -> Vec<VariableId> {
        let first = self.map.variables.len();
        for (id, declared) in (first..).zip(bindings) {
            self.map.variables.push(DeclaredVariable {
                name: declared.name.clone(),
                line: self.line_at(declared.byte),
                function: self.body.function.unwrap_or_default(),
                binding,
                is_mutable: declared.is_mutable,
            });
            self.body.scope.push(id);
            self.note(declared.byte, event(id));
        }
        (first..self.map.variables.len()).collect()
    }
}
