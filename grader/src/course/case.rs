//! Cases: calls, and what is expected of them.

use super::api::Function;
use super::problem::Place;
use super::rule::RuleUse;
use super::value::{Size, Value};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Text by file name.
pub type Files = BTreeMap<String, String>;

#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub function: Arc<Function>,
    pub group: String,
    pub hidden: bool,
    pub hint: Option<String>,
    /// Where its name is written.
    pub place: Place,
    /// How many cases stand before it in its file.
    pub number: usize,
    pub tolerance: f64,
    pub rules: Vec<RuleUse>,
    pub files: Files,
    pub files_after: Files,
    /// One for a literal case. For a generated one, smallest first, and none until they are made.
    pub examples: Vec<Example>,
    pub generate: Option<Generate>,
}

/// One call's arguments, and the values that it must give.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
pub struct Example {
    /// One for each parameter. A generator's is its seed.
    pub args: Vec<Value>,
    pub returns: Option<Value>,
    /// By the parameter's position.
    pub after: BTreeMap<usize, Value>,
}

/// How a case's examples are made.
#[derive(Clone, Debug)]
pub struct Generate {
    /// `None` if only the seeds vary, and in a handout, which has the examples instead.
    pub generator: Option<Arc<Function>>,
    /// One for each of the generator's parameters; `None` for its seed.
    pub with: Vec<Option<Value>>,
    /// One for each of the function's parameters; `None` for those that vary.
    pub fixed: Vec<Option<Value>>,
    pub count: usize,
    pub seed: u64,
}

impl Case {
    pub fn expects_something(&self) -> bool {
        let has_values = |example: &Example| example.returns.is_some() || !example.after.is_empty();
        self.generate.is_some()
            || !self.rules.is_empty()
            || !self.files_after.is_empty()
            || self.examples.iter().any(has_values)
    }
}

impl Example {
    pub fn size(&self) -> Size {
        Size::around(&self.args)
    }
}
