//! The walk through expressions, which notes how they use variables and which cells they name.

use super::flow::FlowEvent;
use super::planner::ProbePlanner;
use super::shapes;
use super::splicing::FRAME;
use super::statements::Tail;
use crate::course::rust::modules::range;
use crate::diagnose::recording::map::{AccessKind, GridAccess, Manner, Receiver};
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Token, UnOp};

/// The arguments of these macros are expressions, and are not quoted in what the macros print.
const PLAIN_MACROS: [&str; 8] = [
    "print", "println", "eprint", "eprintln", "format", "write", "writeln", "vec",
];

impl Visit<'_> for ProbePlanner {
    fn visit_item(&mut self, item: &syn::Item) {
        self.walk_item(item);
    }

    fn visit_impl_item_fn(&mut self, method: &syn::ImplItemFn) {
        self.walk_function(&method.sig, &method.block);
    }

    fn visit_trait_item_fn(&mut self, method: &syn::TraitItemFn) {
        if let Some(body) = &method.default {
            self.walk_function(&method.sig, body);
        }
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.walk_block(block, Tail::Value);
    }

    // The compiler works out the expressions in these three, so no probe can stand there.
    fn visit_type(&mut self, _: &syn::Type) {}
    fn visit_generic_argument(&mut self, _: &syn::GenericArgument) {}
    fn visit_attribute(&mut self, _: &syn::Attribute) {}

    fn visit_macro(&mut self, call: &syn::Macro) {
        let is_plain = PLAIN_MACROS.iter().any(|name| call.path.is_ident(name));
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        match arguments.ok().filter(|_| is_plain) {
            Some(arguments) => self.walk_plain_macro(call, &arguments),
            None => {
                let name = call.path.segments.last().map(|last| last.ident.to_string());
                self.giving_to(name.map(Receiver::Macro), |planner| {
                    planner.note_all_names(&call.tokens, Manner::MaybeChanged);
                });
            }
        }
        if shapes::macro_diverges(call) {
            self.body.ways.clear();
        }
    }

    fn visit_expr(&mut self, expression: &Expr) {
        if self.body.function.is_none() {
            return;
        }
        match expression {
            Expr::Const(_) => {}
            Expr::Async(block) => self.note_all_names(block, Manner::MaybeChanged),
            Expr::Repeat(array) => self.visit_expr(&array.expr),
            Expr::Closure(closure) => self.walk_closure(closure),
            Expr::Return(exit) => {
                exit.expr.iter().for_each(|value| self.walk_result(value));
                self.body.ways.clear();
            }
            Expr::Break(exit) => self.walk_break(exit),
            Expr::Continue(exit) => self.walk_continue(exit),
            Expr::Block(inner) if inner.label.is_some() => {
                self.in_break_target(&inner.label, None, |own| own.visit_block(&inner.block));
            }
            Expr::If(choice) => self.walk_if(choice, Tail::Value),
            Expr::Match(choice) => self.walk_match(choice, Tail::Value),
            Expr::Let(binding) => self.walk_let(binding),
            Expr::ForLoop(each) => self.walk_for(expression, each),
            Expr::While(repeated) => self.walk_while(expression, repeated),
            Expr::Loop(endless) => self.walk_plain_loop(expression, endless),
            Expr::Assign(assignment) => {
                let receiver = shapes::field_path(&assignment.left).map(Receiver::Variable);
                self.giving_to(receiver, |own| own.visit_expr(&assignment.right));
                self.walk_assigned(&assignment.left);
            }
            Expr::Binary(binary) => self.walk_binary(binary),
            Expr::Reference(reference) => match reference.mutability {
                Some(_) => self.walk_place(&reference.expr, Manner::MaybeChanged),
                None => self.walk_place(&reference.expr, Manner::Borrowed),
            },
            Expr::Path(_) | Expr::Field(_) | Expr::Index(_) => {
                self.walk_place(expression, Manner::Passed);
            }
            Expr::MethodCall(call) => self.giving_to(shapes::called(expression), |planner| {
                planner.walk_place(&call.receiver, Manner::MaybeChanged);
                call.args.iter().for_each(|value| planner.visit_expr(value));
            }),
            Expr::Call(call) => {
                self.walk_place(&call.func, Manner::MaybeChanged);
                self.giving_to(shapes::called(expression), |planner| {
                    call.args.iter().for_each(|value| planner.visit_expr(value));
                });
                if shapes::diverges(expression) {
                    self.body.ways.clear();
                }
            }
            _ => visit::visit_expr(self, expression),
        }
    }
}

impl ProbePlanner {
    fn walk_plain_macro(&mut self, call: &syn::Macro, arguments: &Punctuated<Expr, Token![,]>) {
        let writes = call.path.is_ident("write") || call.path.is_ident("writeln");
        for (position, argument) in arguments.iter().enumerate() {
            match argument {
                _ if writes && position == 0 => self.walk_place(argument, Manner::MaybeChanged),
                Expr::Lit(format) => self.note_all_names(format, Manner::Borrowed),
                Expr::Assign(named) => self.visit_expr(&named.right),
                _ => self.visit_expr(argument),
            }
        }
    }

    /// Notes the variables in code that gets no probes.
    pub fn note_all_names(&mut self, syntax: &impl ToTokens, manner: Manner) {
        for (byte, name) in shapes::names(syntax.to_token_stream()) {
            self.note_use(byte, &name, manner, true);
        }
    }

    fn walk_binary(&mut self, binary: &syn::ExprBinary) {
        if shapes::is_compound_assignment(&binary.op) {
            self.visit_expr(&binary.right);
            return self.walk_place(&binary.left, Manner::Assigned);
        }
        self.visit_expr(&binary.left);
        let short_cuts = self.body.ways.clone();
        self.visit_expr(&binary.right);
        if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) {
            self.body.ways.extend(short_cuts);
        }
    }

    fn walk_assigned(&mut self, place: &Expr) {
        let variable = shapes::bare_name(place).and_then(|name| self.variable(&name));
        match (place, variable) {
            (_, Some(variable)) => {
                self.note(range(place).start, FlowEvent::Set(variable));
            }
            (Expr::Tuple(syn::ExprTuple { elems, .. }), _)
            | (Expr::Array(syn::ExprArray { elems, .. }), _) => {
                elems.iter().for_each(|part| self.walk_assigned(part));
            }
            _ => self.walk_place(place, Manner::Assigned),
        }
    }

    /// The variable that the expression is a part of, as `grid[0].cells` is of `grid`, is used in
    /// this manner.
    fn walk_place(&mut self, place: &Expr, manner: Manner) {
        match place {
            Expr::Path(_) => {
                if let Some(name) = shapes::bare_name(place) {
                    self.note_use(range(place).start, &name, manner, true);
                }
            }
            Expr::Field(field) => match shapes::bare_name(&field.base) {
                Some(name) => self.note_use(range(place).start, &name, manner, false),
                None => self.walk_place(&field.base, manner),
            },
            Expr::Paren(bracketed) => self.walk_place(&bracketed.expr, manner),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                self.walk_place(&unary.expr, manner);
            }
            Expr::Index(indexed) => self.walk_index(indexed, manner),
            _ => self.visit_expr(place),
        }
    }

    /// Passes both indices of `grid[row][col]` through the recorder.
    fn walk_index(&mut self, cell: &syn::ExprIndex, manner: Manner) {
        let is_position = |index: &Expr| !matches!(index, Expr::Range(_) | Expr::Reference(_));
        if let Expr::Index(row) = &*cell.expr
            && is_position(&row.index)
            && is_position(&cell.index)
            && let Some(grid) = shapes::field_path(&row.expr)
        {
            self.walk_place(&row.expr, manner);
            let access = self.map.accesses.len();
            let kind = match manner {
                Manner::Assigned => AccessKind::Write,
                _ => AccessKind::Read,
            };
            self.map.accesses.push(GridAccess { grid, kind });
            let probe = self.new_probe();
            for (method, index) in [("row", &row.index), ("column", &cell.index)] {
                let bytes = range(index);
                self.insert_part_of(probe, bytes.start, format!("{FRAME}.{method}({access}, "));
                self.visit_expr(index);
                self.insert_part_of(probe, bytes.end, ")");
            }
        } else {
            self.walk_place(&cell.expr, manner);
            self.visit_expr(&cell.index);
        }
    }
}
