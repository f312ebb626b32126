//! The small edits that might mend one function. They go by syntax and a guess at types, so many
//! do not compile. No edit changes a string.

mod calls;
mod conditions;
mod expressions;
mod guards;
mod insertions;
mod kinds;
mod names;
mod scope;
mod slip;
mod statements;
mod values;

pub use kinds::Declarations;
pub use slip::Slip;

use crate::course::rust::edits::Edit as Change;
use crate::course::rust::modules::range;
use kinds::Kind;
use scope::{Scope, Variable};
use std::collections::BTreeMap;
use std::ops::Range;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Stmt, Token};

/// Their arguments decide no answer.
const PRINTING_MACROS: [&str; 5] = ["print", "println", "eprint", "eprintln", "dbg"];
const MAX_LIKE_PLACES: usize = 6;

#[derive(Clone, Debug)]
pub struct Edit {
    pub slip: Slip,
    /// From 0 to 1: how likely it is that people need this edit, and how seldom it passes by luck.
    pub weight: f32,
    pub changes: Vec<Change>,
    /// What to underline. Most edits have one place.
    pub places: Vec<Range<usize>>,
    /// The start of a statement that must run if the edit is to matter.
    pub statement: usize,
}

impl Edit {
    /// For one that makes the same change at each of its places.
    pub fn without(&self, place: usize) -> Self {
        let mut rest = self.clone();
        rest.changes.remove(place);
        rest.places.remove(place);
        rest
    }

    /// Both at once. They must not overlap.
    pub fn and(&self, other: &Self) -> Self {
        Self {
            slip: if self.slip == other.slip {
                self.slip
            } else {
                Slip::Unclear
            },
            weight: self.weight * other.weight,
            changes: [&self.changes[..], &other.changes].concat(),
            places: [&self.places[..], &other.places].concat(),
            statement: self.statement,
        }
    }
}

/// Walks through a function, and knows the variables at each place.
struct Finder<'a> {
    text: &'a str,
    declarations: &'a Declarations,
    /// The function's own, as they are written.
    literals: Vec<(Kind, String)>,
    returns: Kind,
    /// What the function has after a `return`.
    returned: Vec<String>,
    scope: Scope,
    loops: usize,
    statement: usize,
    found: Vec<Edit>,
}

/// `text` is the whole file.
pub fn of(
    text: &str,
    signature: &syn::Signature,
    body: &syn::Block,
    declarations: &Declarations,
) -> Vec<Edit> {
    let mut finder = Finder {
        text,
        declarations,
        literals: values::literals_in(text, body),
        returns: declarations.returned_by(signature),
        returned: guards::returned_in(text, body),
        scope: Scope::default(),
        loops: 0,
        statement: 0,
        found: Vec::new(),
    };
    finder.bind_parameters(signature);
    finder.edge_cases(body);
    finder.visit_block(body);
    let repeated = at_like_places(text, &finder.found);
    [finder.found, repeated].concat()
}

/// The same edit wherever it fits, in the function and in each statement: a slip is often copied.
fn at_like_places(text: &str, edits: &[Edit]) -> Vec<Edit> {
    let mut alike: BTreeMap<_, Vec<&Edit>> = BTreeMap::new();
    for edit in edits.iter().filter(|edit| edit.slip.can_repeat()) {
        if let [(place, new)] = &edit.changes[..] {
            let (old, shown) = (&text[place.clone()], &text[edit.places[0].clone()]);
            for within in [
                (None, None),
                (Some(edit.statement), None),
                (None, Some(shown)),
            ] {
                alike.entry((old, new, within)).or_default().push(edit);
            }
        }
    }
    let groups = alike.into_values();
    let joined = |group: Vec<&Edit>| Edit {
        weight: group[0].weight * 0.7,
        changes: group.iter().map(|it| it.changes[0].clone()).collect(),
        places: group.iter().map(|it| it.places[0].clone()).collect(),
        ..group[0].clone()
    };
    groups
        .filter(|group| (2..=MAX_LIKE_PLACES).contains(&group.len()))
        .map(joined)
        .collect()
}

impl<'a> Finder<'a> {
    fn written(&self, syntax: &impl Spanned) -> &'a str {
        &self.text[range(syntax)]
    }

    fn add(&mut self, slip: Slip, weight: f32, shown: Range<usize>, changes: Vec<Change>) {
        let changes_something = |(place, new): &Change| self.text[place.clone()] != *new;
        if changes.iter().any(changes_something) {
            self.found.push(Edit {
                slip,
                weight,
                changes,
                places: vec![shown],
                statement: self.statement,
            });
        }
    }

    fn replace(&mut self, slip: Slip, weight: f32, old: &impl Spanned, new: impl Into<String>) {
        self.add(slip, weight, range(old), vec![(range(old), new.into())]);
    }

    fn exchange(&mut self, weight: f32, a: &impl Spanned, b: &impl Spanned) {
        let changes = vec![
            (range(a), self.written(b).into()),
            (range(b), self.written(a).into()),
        ];
        self.add(Slip::Order, weight, range(a).start..range(b).end, changes);
    }

    fn names_of(&self, is_wanted: impl Fn(&Variable) -> bool) -> Vec<String> {
        let wanted = self.scope.in_view().filter(|variable| is_wanted(variable));
        wanted.map(|it| it.name.clone()).collect()
    }

    fn variable(&self, expression: &Expr) -> Option<&Variable> {
        let Expr::Path(path) = expression else {
            return None;
        };
        self.scope.named(path.path.get_ident()?)
    }

    fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        let (variables, statement) = (self.scope.len(), self.statement);
        walk(self);
        self.scope.truncate(variables);
        self.statement = statement;
    }

    fn walk_loop(&mut self, whole: &Expr, body: &syn::Block) {
        self.loops += 1;
        self.around_loop(whole, body);
        self.visit_block(body);
        self.loops -= 1;
    }

    /// A closure's parameters are taken for the items of what its method is called on.
    fn walk_closure(&mut self, closure: &syn::ExprClosure, item: &Kind) {
        self.in_scope(|this| {
            closure.inputs.iter().for_each(|it| this.bind(it, item));
            let loops = std::mem::take(&mut this.loops);
            this.result(&closure.body);
            this.visit_expr(&closure.body);
            this.loops = loops;
        });
    }

    /// What is assigned to is no value: only the parts of it are.
    fn walk_place(&mut self, place: &Expr) {
        match place {
            Expr::Path(_) => self.other_variables(place, 0.8),
            Expr::Unary(inner) => self.walk_place(&inner.expr),
            Expr::Index(indexed) => {
                self.index(indexed);
                self.walk_place(&indexed.expr);
                self.visit_expr(&indexed.index);
            }
            _ => self.visit_expr(place),
        }
    }
}

impl Visit<'_> for Finder<'_> {
    fn visit_block(&mut self, block: &syn::Block) {
        self.in_scope(|this| {
            let texts = Vec::from_iter(block.stmts.iter().map(|statement| this.written(statement)));
            for (number, statement) in block.stmts.iter().enumerate() {
                this.statement = range(statement).start;
                this.edit_statement(block, number);
                this.guard(block, number);
                this.visit_stmt(statement);
                this.insert_after(block, number, &texts[number + 1..]);
            }
        });
    }

    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Local(local) => {
                visit::visit_local(self, local);
                self.bind_local(local);
            }
            Stmt::Item(syn::Item::Fn(inner)) => {
                let edits = of(self.text, &inner.sig, &inner.block, self.declarations);
                self.found.extend(edits);
            }
            Stmt::Item(_) => {}
            _ => visit::visit_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.edit_expression(expression);
        match expression {
            Expr::ForLoop(it) => self.in_scope(|this| {
                this.visit_expr(&it.expr);
                this.visit_pat(&it.pat);
                let (outer, item) = (this.scope.len(), this.kind_of(&it.expr).item());
                this.bind(&it.pat, &item);
                for variable in this.scope.since(outer) {
                    variable.is_of_a_loop = true;
                }
                this.walk_loop(expression, &it.body);
            }),
            Expr::While(it) => self.in_scope(|this| {
                this.visit_expr(&it.cond);
                this.walk_loop(expression, &it.body);
            }),
            Expr::Loop(it) => self.walk_loop(expression, &it.body),
            Expr::If(it) => {
                self.in_scope(|this| {
                    this.visit_expr(&it.cond);
                    this.in_branch(it);
                    this.visit_block(&it.then_branch);
                });
                it.else_branch.iter().for_each(|it| self.visit_expr(&it.1));
            }
            Expr::Let(it) => {
                visit::visit_expr_let(self, it);
                self.bind(&it.pat, &Kind::Unknown);
            }
            Expr::MethodCall(call) => {
                self.visit_expr(&call.receiver);
                let item = self.kind_of(&call.receiver).item();
                for argument in &call.args {
                    match argument {
                        Expr::Closure(closure) => self.walk_closure(closure, &item),
                        _ => self.visit_expr(argument),
                    }
                }
            }
            Expr::Closure(closure) => self.walk_closure(closure, &Kind::Unknown),
            Expr::Assign(it) => {
                self.walk_place(&it.left);
                self.visit_expr(&it.right);
            }
            Expr::Binary(it) if names::assigns(self.written(&it.op)) => {
                self.walk_place(&it.left);
                self.visit_expr(&it.right);
            }
            Expr::Range(it) => {
                let before = self.found.len();
                visit::visit_expr_range(self, it);
                self.blame_range(it, before);
            }
            Expr::Call(call) => call.args.iter().for_each(|it| self.visit_expr(it)),
            _ => visit::visit_expr(self, expression),
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.in_scope(|this| {
            this.bind(&arm.pat, &Kind::Unknown);
            this.result(&arm.body);
            visit::visit_arm(this, arm);
        });
    }

    fn visit_pat(&mut self, pattern: &syn::Pat) {
        match pattern {
            syn::Pat::Lit(literal) => self.literal(&literal.lit),
            syn::Pat::Guard(guarded) => self.condition(&guarded.guard),
            syn::Pat::Tuple(tuple) => self.exchange_neighbours(0.6, &tuple.elems),
            syn::Pat::Range(bounds) => self.range_end(bounds),
            _ => {}
        }
        visit::visit_pat(self, pattern);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if !PRINTING_MACROS.iter().any(|name| call.path.is_ident(name)) {
            let arguments = macro_arguments(call);
            self.arguments(&arguments);
            arguments.iter().for_each(|it| self.visit_expr(it));
        }
    }

    fn visit_type(&mut self, _: &syn::Type) {}
}

/// Those of a macro that takes expressions, as `format!(a, b)` and `vec![a; b]` do.
fn macro_arguments(call: &syn::Macro) -> Vec<Expr> {
    let listed = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
    listed.map(Vec::from_iter).unwrap_or_else(|_| {
        let repeated = call.parse_body_with(Punctuated::<Expr, Token![;]>::parse_terminated);
        repeated.map(Vec::from_iter).unwrap_or_default()
    })
}

/// Every expression in a piece of syntax, outside macros.
struct Expressions<'s>(Vec<&'s Expr>);

impl<'s> Expressions<'s> {
    fn in_block(block: &'s syn::Block) -> Vec<&'s Expr> {
        let mut all = Self(Vec::new());
        all.visit_block(block);
        all.0
    }

    fn within(expression: &'s Expr) -> Vec<&'s Expr> {
        let mut all = Self(Vec::new());
        all.visit_expr(expression);
        all.0
    }
}

impl<'s> Visit<'s> for Expressions<'s> {
    fn visit_expr(&mut self, expression: &'s Expr) {
        self.0.push(expression);
        visit::visit_expr(self, expression);
    }
}

#[test]
fn a_long_function_has_no_more_edits_for_each_line() {
    let edits = |lines: usize| {
        let line = |n| format!("let mut v{n} = 0; if n > 1 {{ v{n} = 2; }}");
        let text = format!(
            "fn f(n: u8) {{ {} }}",
            String::from_iter((0..lines).map(line))
        );
        let function: syn::ItemFn = syn::parse_str(&text).unwrap();
        of(
            &text,
            &function.sig,
            &function.block,
            &Declarations::default(),
        )
        .len()
    };
    let [short, medium, long] = [80, 90, 100].map(edits);
    assert!(long - medium <= medium - short, "{short} {medium} {long}");
}
