//! Rewrites a crate so that it counts its steps, and holds an edited copy of a function for each
//! edit. One build then serves many edits, and an error in one copy leaves the others alone.

use super::code::{Code, Editable, Home};
use super::edits::CodeEdit;
use crate::build::rustc::diagnostic::Location;
use crate::course::Sources;
use crate::course::rust::edits::{Edit as Change, apply};
use crate::course::rust::modules::range;
use crate::support::words::join;
use grader_kit::harness::steps::MAX_STATEMENTS;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use syn::visit::{self, Visit};

const STEPS: &str = "::grader_kit::harness::steps";
/// The steps that a call into an earlier exercise counts for, as its own are not counted.
const EARLIER_CALL: usize = 40;
const ALLOW: &str =
    "#[allow(warnings, arithmetic_overflow, unconditional_panic, overflowing_literals)]";
/// On a line of its own before the lines that belong to an edit, with its number, or to none.
const OWNER: &str = "// grader-edit ";

pub struct Rewriter<'a> {
    pub code: &'a Code<'a>,
    pub sources: &'a Sources,
    /// The names of the earlier exercises' functions.
    pub earlier: BTreeSet<String>,
}

/// One function with one edit.
pub struct Copy {
    /// From 1.
    pub number: usize,
    pub function: usize,
    text: String,
}

impl Rewriter<'_> {
    /// The crate as it is, but noting what it runs; and the file and place of each statement.
    pub fn with_probes(&self) -> (Sources, Vec<(usize, Range<usize>)>) {
        let mut statements = Vec::new();
        let sources = self.rewrite(|_, function, counter| {
            for statement in counter.statements.drain(..) {
                if statements.len() < MAX_STATEMENTS {
                    let probe = format!("{STEPS}::reach({});", statements.len());
                    counter
                        .changes
                        .push((statement.start..statement.start, probe));
                    statements.push((function.file, statement));
                }
            }
        });
        (sources, statements)
    }

    /// There is none if the edit does not leave valid syntax.
    pub fn copy(&self, number: usize, function: usize, edit: &CodeEdit) -> Option<Copy> {
        let original = &self.code.functions[function];
        let text = self.code.text(original);
        let renamed = (
            range(&original.signature.ident),
            format!("grader_edit_{number}"),
        );
        let mut edited = original.edited(text, edit.changes.iter().cloned().chain([renamed]));
        if let Home::TraitImpl(block) = original.home {
            for item in &block.items {
                if let syn::ImplItem::Type(it) = item {
                    edited = edited.replace(
                        &format!("Self::{}", it.ident),
                        &format!("({})", &text[range(&it.ty)]),
                    );
                }
            }
        }
        let parsed: syn::ImplItemFn = syn::parse_str(&edited).ok()?;
        let mut counter = self.counter();
        counter.makes_mutable = true;
        counter.visit_impl_item_fn(&parsed);
        Some(Copy {
            number,
            function,
            text: apply(&edited, counter.changes),
        })
    }

    pub fn with_copies(&self, copies: &[&Copy]) -> Sources {
        self.rewrite(|number, function, counter| {
            let own = Vec::from_iter(copies.iter().copied().filter(|it| it.function == number));
            if !own.is_empty() {
                let text = self.code.text(function);
                counter.changes.splice(1..1, choosing(text, function, &own));
                counter.changes.push(beside(text, function, &own));
            }
        })
    }

    fn counter(&self) -> Counter<'_> {
        Counter {
            earlier: &self.earlier,
            makes_mutable: false,
            calls: 0,
            changes: Vec::new(),
            statements: Vec::new(),
        }
    }

    /// `add` gets each function with its counting, whose first change is at the start of its body.
    fn rewrite(&self, mut add: impl FnMut(usize, &Editable, &mut Counter)) -> Sources {
        let mut changes = vec![Vec::new(); self.code.modules.len()];
        for (number, function) in self.code.functions.iter().enumerate() {
            let mut counter = self.counter();
            counter.function(function.body);
            add(number, function, &mut counter);
            changes[function.file].extend(counter.changes);
        }
        let mut sources = self.sources.clone();
        for (module, changes) in self.code.modules.iter().zip(changes) {
            let text = apply(&module.file.text, changes);
            sources.0.insert(module.file_name.clone(), text.into());
        }
        sources
    }
}

/// The numbers of the edits that these lines of a rewritten crate in `folder` belong to.
pub fn owners<'l>(
    sources: &Sources,
    folder: &str,
    places: impl Iterator<Item = &'l Location>,
) -> BTreeSet<usize> {
    let mut starts: BTreeMap<(String, u32), Option<usize>> = BTreeMap::new();
    for name in sources.0.keys() {
        let (file, text) = (
            format!("{folder}/{name}"),
            sources.text(name).unwrap_or_default(),
        );
        starts.insert((file.clone(), 0), None);
        for (line, written) in (1..).zip(text.lines()) {
            if let Some(number) = written.strip_prefix(OWNER) {
                starts.insert((file.clone(), line), number.parse().ok());
            }
        }
    }
    let owner = |at: &Location| *starts.range(..=(at.file.clone(), at.line)).next_back()?.1;
    places.filter_map(owner).collect()
}

fn after_brace(block: &syn::Block) -> Range<usize> {
    let end = block.brace_token.span.open().byte_range().end;
    end..end
}

/// Makes a function hand its call to the copy that is on trial. That goes by a pointer, as a call
/// for each copy would make the stack's frame large.
fn choosing(text: &str, function: &Editable, copies: &[&Copy]) -> Vec<Change> {
    let (mut changes, mut arguments, mut patterns) = (Vec::new(), Vec::new(), String::new());
    for (number, input) in function.signature.inputs.iter().enumerate() {
        let syn::FnArg::Typed(typed) = input else {
            arguments.push("self".into());
            continue;
        };
        let name = format!("grader_{number}");
        patterns += &format!("let {} = {name};", &text[range(&typed.pat)]);
        changes.push((range(&typed.pat), name.clone()));
        arguments.push(name);
    }
    let generics = function
        .signature
        .generics
        .params
        .iter()
        .filter_map(|it| match it {
            syn::GenericParam::Type(it) => Some(&it.ident),
            syn::GenericParam::Const(it) => Some(&it.ident),
            syn::GenericParam::Lifetime(_) => None,
        });
    let generics = join(generics, ", ");
    let owner = if matches!(function.home, Home::Module) {
        ""
    } else {
        "Self::"
    };
    let arm = |Copy { number, .. }: &&Copy| {
        format!("\n{OWNER}{number}\n{number} => {owner}grader_edit_{number}::<{generics}>,")
    };
    let code = format!(
        "'grader: {{ let edited = match {STEPS}::edit() {{{}\n{OWNER}\n_ => break 'grader }}; return edited({}); }} {patterns}",
        join(copies.iter().map(arm), ""),
        arguments.join(", ")
    );
    changes.push((after_brace(function.body), code));
    changes
}

fn beside(text: &str, function: &Editable, copies: &[&Copy]) -> Change {
    let (end, open, close) = match function.home {
        Home::TraitImpl(block) => {
            let clause = block
                .generics
                .where_clause
                .as_ref()
                .map_or("", |it| &text[range(it)]);
            let generics = block
                .generics
                .lt_token
                .as_ref()
                .map_or("", |_| &text[range(&block.generics)]);
            let head = format!(
                "impl{generics} {} {clause} {{",
                &text[range(&block.self_ty)]
            );
            (range(block).end, head, "}")
        }
        _ => (function.bytes.end, String::new(), ""),
    };
    let written =
        |it: &&Copy| format!("\n{OWNER}{}\n{open} {ALLOW} {} {close}", it.number, it.text);
    (
        end..end,
        format!("{}\n{OWNER}\n", join(copies.iter().map(written), "")),
    )
}

/// Adds a step to each turn of a loop, and to each call of a function or a closure.
struct Counter<'a> {
    earlier: &'a BTreeSet<String>,
    /// An edit may change a variable that the student's code does not.
    makes_mutable: bool,
    /// Of earlier exercises, since the last place that counts.
    calls: usize,
    changes: Vec<Change>,
    statements: Vec<Range<usize>>,
}

impl Counter<'_> {
    /// `code` gets the cost of what `walk` passes.
    fn count(
        &mut self,
        place: Range<usize>,
        code: impl Fn(usize) -> String,
        walk: impl FnOnce(&mut Self),
    ) {
        let (number, outer) = (self.changes.len(), std::mem::take(&mut self.calls));
        self.changes.push((place, String::new()));
        walk(self);
        self.changes[number].1 = code(1 + self.calls * EARLIER_CALL);
        self.calls = outer;
    }

    fn function(&mut self, body: &syn::Block) {
        let code = |cost| format!("let _grader_frame = {STEPS}::enter({cost});");
        self.count(after_brace(body), code, |this| this.visit_block(body));
    }

    fn make_mutable(&mut self, pattern: &syn::Pat) {
        match pattern {
            syn::Pat::Type(typed) => self.make_mutable(&typed.pat),
            syn::Pat::Ident(it)
                if self.makes_mutable && it.mutability.is_none() && it.by_ref.is_none() =>
            {
                self.changes.push((range(it), format!("mut {}", it.ident)))
            }
            _ => {}
        }
    }
}

impl Visit<'_> for Counter<'_> {
    fn visit_expr(&mut self, expression: &syn::Expr) {
        use syn::Expr::{Closure, Const, ForLoop, Loop, While};
        let step = |cost| format!("{STEPS}::step({cost});");
        let walk = |this: &mut Self| visit::visit_expr(this, expression);
        match expression {
            ForLoop(syn::ExprForLoop { body, .. })
            | While(syn::ExprWhile { body, .. })
            | Loop(syn::ExprLoop { body, .. }) => self.count(after_brace(body), step, walk),
            Closure(it) => {
                let Range { start, end } = range(&it.body);
                self.count(start..start, |cost| format!("{{ {} ", step(cost)), walk);
                self.changes.push((end..end, " }".into()));
            }
            Const(_) => {}
            _ => walk(self),
        }
    }

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        match statement {
            syn::Stmt::Item(syn::Item::Fn(it)) if it.sig.constness.is_none() => {
                return self.function(&it.block);
            }
            syn::Stmt::Item(_) | syn::Stmt::Expr(syn::Expr::Verbatim(_), _) => return,
            syn::Stmt::Local(it) if it.init.as_ref().is_none_or(|it| it.diverge.is_none()) => {
                self.make_mutable(&it.pat)
            }
            _ => {}
        }
        if !self.makes_mutable {
            self.statements.push(range(statement));
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_fn_arg(&mut self, input: &syn::FnArg) {
        if let syn::FnArg::Typed(it) = input {
            self.make_mutable(&it.pat);
        }
    }

    fn visit_ident(&mut self, name: &syn::Ident) {
        self.calls += usize::from(self.earlier.contains(&name.to_string()));
    }

    fn visit_type(&mut self, _: &syn::Type) {}
}
