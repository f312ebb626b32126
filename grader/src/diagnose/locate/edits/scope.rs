//! The variables at a place in a function. No question costs more in a longer function.

use super::kinds::Kind;
use std::collections::BTreeMap;
use std::ops::Range;

/// The declarations before a place whose variables an edit may bring in.
const MAX_IN_VIEW: usize = 64;

pub struct Variable {
    pub name: String,
    pub kind: Kind,
    /// Its `let`, and its first value, if that is a copy, or a constant such as `0` or `Vec::new()`.
    pub start: Option<(Range<usize>, String)>,
    /// How many loops lie around its declaration.
    pub loops: usize,
    pub is_of_a_loop: bool,
}

#[derive(Default)]
pub struct Scope {
    declared: Vec<Variable>,
    /// For each of those, whether a later one has its name.
    is_hidden: Vec<bool>,
    by_name: BTreeMap<String, Vec<usize>>,
}

impl Scope {
    pub fn len(&self) -> usize {
        self.declared.len()
    }

    pub fn push(&mut self, variable: Variable) {
        let namesakes = self.by_name.entry(variable.name.clone()).or_default();
        if let Some(&outer) = namesakes.last() {
            self.is_hidden[outer] = true;
        }
        namesakes.push(self.declared.len());
        self.declared.push(variable);
        self.is_hidden.push(false);
    }

    pub fn truncate(&mut self, len: usize) {
        for variable in self.declared.drain(len..) {
            let namesakes = self.by_name.entry(variable.name).or_default();
            namesakes.pop();
            if let Some(&outer) = namesakes.last() {
                self.is_hidden[outer] = false;
            }
        }
        self.is_hidden.truncate(len);
    }

    /// Those that were declared after it had this length.
    pub fn since(&mut self, len: usize) -> &mut [Variable] {
        &mut self.declared[len..]
    }

    pub fn named(&self, name: &syn::Ident) -> Option<&Variable> {
        Some(&self.declared[*self.by_name.get(&name.to_string())?.last()?])
    }

    /// The nearest first, without those that another hides.
    pub fn in_view(&self) -> impl Iterator<Item = &Variable> {
        let near = (self.len().saturating_sub(MAX_IN_VIEW)..self.len()).rev();
        near.filter(|&at| !self.is_hidden[at])
            .map(|at| &self.declared[at])
    }
}
