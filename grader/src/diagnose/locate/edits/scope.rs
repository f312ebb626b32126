//! The variables at a place in a function. No question about them costs more in a longer function.

use super::types::RoughType;
use std::collections::BTreeMap;
use std::ops::Range;

/// An edit brings in only the variables of this many nearest declarations, so that a longer
/// function has no more edits for each line.
const MAX_IN_VIEW: usize = 64;

pub struct ScopedVariable {
    pub name: String,
    pub value_type: RoughType,
    /// How it starts, if that can be done again.
    pub start: Option<PlainStart>,
    /// How many loops lie around its declaration.
    pub loop_depth: usize,
    /// Whether the pattern of a `for` binds it.
    pub is_loop_variable: bool,
}

/// A `let` whose value is a copy, or a constant such as `0` or `Vec::new()`.
pub struct PlainStart {
    /// The bytes of the whole `let`.
    pub declaration: Range<usize>,
    pub value: String,
}

#[derive(Default)]
pub struct VariableScope {
    declared: Vec<ScopedVariable>,
    /// For each declared variable, whether a later one has its name.
    is_shadowed: Vec<bool>,
    /// The positions in `declared` of the variables with each name.
    by_name: BTreeMap<String, Vec<usize>>,
}

impl VariableScope {
    pub fn len(&self) -> usize {
        self.declared.len()
    }

    pub fn push(&mut self, variable: ScopedVariable) {
        let namesakes = self.by_name.entry(variable.name.clone()).or_default();
        if let Some(&outer) = namesakes.last() {
            self.is_shadowed[outer] = true;
        }
        namesakes.push(self.declared.len());
        self.declared.push(variable);
        self.is_shadowed.push(false);
    }

    /// Ends the variables that were declared after the scope had this length.
    pub fn truncate(&mut self, len: usize) {
        for variable in self.declared.drain(len..) {
            let namesakes = self.by_name.entry(variable.name).or_default();
            namesakes.pop();
            if let Some(&outer) = namesakes.last() {
                self.is_shadowed[outer] = false;
            }
        }
        self.is_shadowed.truncate(len);
    }

    /// The variables that were declared after the scope had this length.
    pub fn since(&mut self, len: usize) -> &mut [ScopedVariable] {
        &mut self.declared[len..]
    }

    pub fn named(&self, name: &syn::Ident) -> Option<&ScopedVariable> {
        let position = self.by_name.get(&name.to_string())?.last()?;
        Some(&self.declared[*position])
    }

    /// The variables that an edit may bring in, the nearest first.
    pub fn in_view(&self) -> impl Iterator<Item = &ScopedVariable> {
        (self.len().saturating_sub(MAX_IN_VIEW)..self.len())
            .rev()
            .filter(|&position| !self.is_shadowed[position])
            .map(|position| &self.declared[position])
    }
}
