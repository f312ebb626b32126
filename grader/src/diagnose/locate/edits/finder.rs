//! What is known at a place in a function, and the means to propose an edit there.

use super::declarations::Declarations;
use super::edit::CodeEdit;
use super::scope::{PlainStart, ScopedVariable, VariableScope};
use super::types::RoughType;
use crate::course::rust::edits::Edit as Change;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::{self, expressions_in_block, macro_arguments, spanning};
use crate::judge::suspect::Slip;
use crate::support::words::split_into_names;
use std::ops::Range;
use syn::spanned::Spanned;
use syn::{Expr, Pat};

/// How many of the function's own literals, early results and lists an edit may bring in.
const MAX_LITERALS: usize = 8;
const MAX_RETURNED: usize = 2;
const MAX_LENGTHS: usize = 4;

/// Collects the edits of one function, as the walk takes it from place to place.
pub struct EditFinder<'a> {
    /// The text of the whole file.
    pub text: &'a str,
    pub declarations: &'a Declarations,
    /// The function's own literals, other than strings, as they are written.
    pub literals: Vec<(RoughType, &'a str)>,
    /// The parameters that the body never names.
    pub unused_parameters: Vec<(String, RoughType)>,
    result_type: RoughType,
    /// The values that the function has after a `return`, as they are written.
    returned: Vec<&'a str>,
    pub scope: VariableScope,
    /// How many loops lie around the present place, within its function or closure.
    pub loop_depth: usize,
    /// The start of the innermost statement around the present place.
    pub statement_start: usize,
    pub found: Vec<CodeEdit>,
}

/// Code that an edit may bring in, with the weight of that edit.
pub struct Proposal {
    pub code: String,
    pub weight: f32,
}

impl Proposal {
    pub fn new(weight: f32, code: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            weight,
        }
    }
}

impl<'a> EditFinder<'a> {
    /// A finder at the start of a function's body.
    pub fn new(
        text: &'a str,
        signature: &syn::Signature,
        body: &syn::Block,
        declarations: &'a Declarations,
    ) -> Self {
        let mut finder = Self {
            text,
            declarations,
            literals: literals_in(text, body),
            unused_parameters: Vec::new(),
            result_type: RoughType::returned_by(signature),
            returned: returned_in(text, body),
            scope: VariableScope::default(),
            loop_depth: 0,
            statement_start: range(body).start,
            found: Vec::new(),
        };
        for input in &signature.inputs {
            if let syn::FnArg::Typed(parameter) = input {
                finder.bind(&parameter.pat, &RoughType::of_written(&parameter.ty));
            }
        }
        let words = split_into_names(&text[range(body)]);
        let parameters = finder.scope.in_view();
        let unused = parameters.filter(|given| words.clone().all(|word| word != given.name));
        finder.unused_parameters = unused
            .map(|given| (given.name.clone(), given.value_type.clone()))
            .collect();
        finder
    }

    pub fn written(&self, syntax: &impl Spanned) -> &'a str {
        &self.text[range(syntax)]
    }
}

/// Proposing edits.
impl EditFinder<'_> {
    /// Adds an edit, unless it leaves the code as it is. `shown` is the code to underline.
    pub fn add(&mut self, slip: Slip, weight: f32, shown: Range<usize>, changes: Vec<Change>) {
        let changes_something = |(bytes, new): &Change| self.text[bytes.clone()] != *new;
        if changes.iter().any(changes_something) {
            self.found.push(CodeEdit {
                slip,
                weight,
                changes,
                places: vec![shown],
                statement_start: self.statement_start,
            });
        }
    }

    /// Replaces a piece of syntax, and underlines it.
    pub fn replace(&mut self, slip: Slip, weight: f32, old: &impl Spanned, new: impl Into<String>) {
        self.replace_part(slip, weight, range(old), range(old), new);
    }

    /// Replaces the bytes of `part`, and underlines those of `shown`.
    pub fn replace_part(
        &mut self,
        slip: Slip,
        weight: f32,
        shown: Range<usize>,
        part: Range<usize>,
        new: impl Into<String>,
    ) {
        self.add(slip, weight, shown, vec![(part, new.into())]);
    }

    /// Inserts a statement at `byte`. The code before it may lack its semicolon.
    pub fn insert(
        &mut self,
        slip: Slip,
        weight: f32,
        shown: Range<usize>,
        byte: usize,
        code: &str,
    ) {
        self.replace_part(slip, weight, shown, byte..byte, format!("; {code};"));
    }

    pub fn exchange(&mut self, weight: f32, first: &impl Spanned, second: &impl Spanned) {
        let changes = vec![
            (range(first), self.written(second).into()),
            (range(second), self.written(first).into()),
        ];
        self.add(Slip::Order, weight, spanning(first, second), changes);
    }
}

/// What an edit may bring in. Each list of variables has the nearest first.
impl<'a> EditFinder<'a> {
    pub fn names_where(&self, is_wanted: impl Fn(&ScopedVariable) -> bool) -> Vec<String> {
        self.scope
            .in_view()
            .filter(|variable| is_wanted(variable))
            .map(|variable| variable.name.clone())
            .collect()
    }

    pub fn names_of_type(&self, wanted: &RoughType) -> Vec<String> {
        self.names_where(|variable| variable.value_type == *wanted)
    }

    /// The numbers that a `for` binds.
    pub fn loop_counters(&self) -> Vec<String> {
        self.names_where(|variable| {
            variable.is_loop_variable && variable.value_type == RoughType::Int
        })
    }

    /// The variables that may hold an earlier value of something of this type.
    pub fn possible_keepers(&self, kept: &RoughType) -> Vec<String> {
        self.names_where(|variable| !variable.is_loop_variable && variable.value_type.may_fit(kept))
    }

    /// Expressions for the lengths of the nearest lists and texts.
    pub fn lengths(&self) -> Vec<String> {
        let lists = self.names_where(|variable| {
            matches!(variable.value_type, RoughType::List(_) | RoughType::Text)
        });
        lists
            .iter()
            .take(MAX_LENGTHS)
            .map(|list| format!("{list}.len()"))
            .collect()
    }

    /// What may follow a `return` in this function without working anything out.
    pub fn plain_results(&self) -> &'static [&'static str] {
        match &self.result_type {
            RoughType::Bool => &["true", "false"],
            RoughType::Int => &["0", "1"],
            RoughType::Named(name) if name == "Option" => &["None"],
            RoughType::Tuple(parts) if parts.is_empty() => &[""],
            RoughType::List(_) | RoughType::Text => &["Default::default()"],
            _ => &[],
        }
    }

    /// The plain results, and what the function returns early elsewhere.
    pub fn early_results(&self) -> Vec<&'a str> {
        [self.plain_results(), &self.returned].concat()
    }
}

/// Variables and their types.
impl EditFinder<'_> {
    /// The variable, if the expression is nothing but its name.
    pub fn variable(&self, expression: &Expr) -> Option<&ScopedVariable> {
        let Expr::Path(named) = expression else {
            return None;
        };
        self.scope.named(named.path.get_ident()?)
    }

    pub fn type_of(&self, expression: &Expr) -> RoughType {
        if let Some(variable) = self.variable(expression) {
            return variable.value_type.clone();
        }
        match expression {
            Expr::Path(named) => self.declarations.type_of_path(&named.path),
            Expr::Call(call) if let Expr::Path(callee) = &*call.func => {
                self.declarations.type_of_path(&callee.path)
            }
            Expr::Lit(literal) => RoughType::of_literal(&literal.lit),
            Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => self.type_of(inner),
            Expr::Cast(cast) => RoughType::of_written(&cast.ty),
            Expr::Range(_) => RoughType::list(RoughType::Int),
            Expr::Tuple(tuple) => {
                RoughType::Tuple(tuple.elems.iter().map(|part| self.type_of(part)).collect())
            }
            Expr::Array(array) => self.type_of_list(array.elems.first()),
            Expr::Repeat(array) => self.type_of_list(Some(&array.expr)),
            Expr::Index(slice) if matches!(*slice.index, Expr::Range(_)) => {
                self.type_of(&slice.expr)
            }
            Expr::Index(indexed) => self.type_of(&indexed.expr).item(),
            Expr::Field(field) => self.type_of_field(field),
            Expr::Binary(binary) => match self.written(&binary.op) {
                "&&" | "||" => RoughType::Bool,
                operator if syntax::compares(operator) => RoughType::Bool,
                operator if syntax::assigns(operator) => RoughType::UNIT,
                _ => self.type_of(&binary.left).or(self.type_of(&binary.right)),
            },
            Expr::MethodCall(call) => {
                RoughType::of_method(&call.method.to_string(), self.type_of(&call.receiver))
                    .unwrap_or_else(|| self.declarations.type_of(&call.method))
            }
            Expr::Macro(call) if call.mac.path.is_ident("format") => RoughType::Text,
            Expr::Macro(call) if call.mac.path.is_ident("vec") => {
                self.type_of_list(macro_arguments(&call.mac).first())
            }
            _ => RoughType::Unknown,
        }
    }

    fn type_of_list(&self, first_item: Option<&Expr>) -> RoughType {
        RoughType::list(first_item.map_or(RoughType::Unknown, |item| self.type_of(item)))
    }

    fn type_of_field(&self, field: &syn::ExprField) -> RoughType {
        match &field.member {
            syn::Member::Named(name) => self.declarations.type_of(name),
            syn::Member::Unnamed(position) => match self.type_of(&field.base) {
                RoughType::Tuple(parts) => {
                    let part = parts.into_iter().nth(position.index as usize);
                    part.unwrap_or(RoughType::Unknown)
                }
                _ => RoughType::Unknown,
            },
        }
    }

    /// Brings the variables of a `let` into scope.
    pub fn bind_local(&mut self, local: &syn::Local) {
        let value = local.init.as_ref().map(|init| &*init.expr);
        let value_type = value.map_or(RoughType::Unknown, |value| self.type_of(value));
        let start = value
            .filter(|value| is_plain_start(value))
            .map(|value| PlainStart {
                declaration: range(local),
                value: self.written(value).to_owned(),
            });
        let outer = self.scope.len();
        self.bind(&local.pat, &value_type);
        if let [only] = self.scope.since(outer) {
            only.start = start;
        }
    }

    /// Brings the variables of a pattern into scope, which matches a value of this type.
    pub fn bind(&mut self, pattern: &Pat, value_type: &RoughType) {
        match (pattern, value_type) {
            (Pat::Type(typed), _) => {
                let declared = RoughType::of_written(&typed.ty).or(value_type.clone());
                self.bind(&typed.pat, &declared);
            }
            (Pat::Reference(reference), _) => self.bind(&reference.pat, value_type),
            (Pat::Tuple(tuple), RoughType::Tuple(types)) if tuple.elems.len() == types.len() => {
                for (part, part_type) in tuple.elems.iter().zip(types) {
                    self.bind(part, part_type);
                }
            }
            (Pat::Ident(named), _) => self.declare(&named.ident, value_type.clone()),
            _ => {
                for name in syntax::names_in_pattern(pattern) {
                    self.declare(name, RoughType::Unknown);
                }
            }
        }
    }

    fn declare(&mut self, name: &syn::Ident, value_type: RoughType) {
        let name = name.to_string();
        // A pattern such as `None` binds nothing.
        if !name.starts_with(char::is_uppercase) {
            self.scope.push(ScopedVariable {
                name,
                value_type,
                start: None,
                loop_depth: self.loop_depth,
                is_loop_variable: false,
            });
        }
    }
}

/// Whether the value is a constant or a copy, which a variable could be set back to.
fn is_plain_start(value: &Expr) -> bool {
    match value {
        Expr::Call(call) => call.args.is_empty(),
        Expr::MethodCall(call) => call.method == "clone",
        Expr::Lit(_) | Expr::Macro(_) | Expr::Repeat(_) | Expr::Path(_) => true,
        _ => false,
    }
}

fn literals_in<'t>(text: &'t str, body: &syn::Block) -> Vec<(RoughType, &'t str)> {
    let mut found = Vec::new();
    for expression in expressions_in_block(body) {
        if let Expr::Lit(literal) = expression {
            let value_type = RoughType::of_literal(&literal.lit);
            let is_string = value_type == RoughType::Text;
            let literal = (value_type, &text[range(literal)]);
            if !is_string && found.len() < MAX_LITERALS && !found.contains(&literal) {
                found.push(literal);
            }
        }
    }
    found
}

fn returned_in<'t>(text: &'t str, body: &syn::Block) -> Vec<&'t str> {
    let mut found = Vec::new();
    for expression in expressions_in_block(body) {
        if let Expr::Return(exit) = expression
            && let Some(value) = &exit.expr
        {
            let written = &text[range(value)];
            if found.len() < MAX_RETURNED && !found.contains(&written) {
                found.push(written);
            }
        }
    }
    found
}
