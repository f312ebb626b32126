//! Edits of a call: of what is called, and of its arguments.

use super::confusions;
use super::finder::{EditFinder, Proposal};
use super::types::RoughType;
use crate::course::rust::modules::range;
use crate::diagnose::syntax::spanning;
use crate::judge::suspect::Slip;
use syn::Expr;

/// A longer list of values is data, and is not edited as arguments are.
const MAX_ARGUMENTS: usize = 6;

impl EditFinder<'_> {
    /// Tries the related functions, constants or variants in place of the path's last name.
    pub(super) fn use_other_names(&mut self, slip: Slip, path: &syn::Path) {
        if let Some(last) = path.segments.last() {
            for other in self.declarations.relatives(&last.ident.to_string()) {
                self.replace(slip, 0.7, &last.ident, other);
            }
        }
    }

    pub(super) fn edit_call(&mut self, call: &syn::ExprCall, result_type: &RoughType) {
        self.edit_arguments(&call.args);
        if let Expr::Path(callee) = &*call.func {
            self.use_other_names(Slip::Call, &callee.path);
        }
        // The call may be one too many, so that an argument is meant as it is.
        if call.args.len() <= 2 {
            for argument in &call.args {
                let fit = result_type.fit(&self.type_of(argument));
                if fit > 0.0 {
                    let alone = format!("({})", self.written(argument));
                    self.replace(Slip::Call, 0.4 * fit, call, alone);
                }
            }
        }
    }

    pub(super) fn edit_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.edit_arguments(&call.args);
        let name = call.method.to_string();
        let without_receiver = spanning(&call.method, call);
        let shown = || without_receiver.clone();
        for other in self.declarations.relatives(&name) {
            self.replace_part(Slip::Call, 0.8, shown(), range(&call.method), other);
        }
        if confusions::can_be_dropped(&name) {
            self.replace_part(
                Slip::Call,
                0.65,
                shown(),
                spanning(&call.dot_token, call),
                "",
            );
        }
        // `pop().unwrap()` takes from the back, where the front may be meant.
        if let Expr::MethodCall(inner) = &*call.receiver
            && inner.method == "pop"
        {
            let both = spanning(&inner.method, call);
            self.replace_part(Slip::Call, 0.6, both.clone(), both, "remove(0)");
        }
        for Proposal { code, weight } in rewritten_calls(&name, &self.text[shown()]) {
            self.replace_part(Slip::Call, weight, shown(), shown(), code);
        }
        if ["cmp", "partial_cmp", "total_cmp"].contains(&name.as_str()) && call.args.len() == 1 {
            let receiver = self.written(&call.receiver);
            let argument = self.written(&call.args[0]).trim_start_matches('&');
            self.replace(
                Slip::Order,
                0.8,
                call,
                format!("({argument}).{name}(&({receiver}))"),
            );
        }
    }

    /// Edits the arguments of a call, or the parts of a tuple or a struct.
    pub(super) fn edit_arguments<'e>(&mut self, arguments: impl IntoIterator<Item = &'e Expr>) {
        let arguments: Vec<_> = arguments.into_iter().collect();
        if arguments.len() > MAX_ARGUMENTS {
            return;
        }
        for &[first, second] in arguments.array_windows() {
            let fit = self.type_of(first).fit(&self.type_of(second));
            if fit > 0.0 && !is_string(first) && !is_string(second) {
                self.exchange(0.8 * fit, first, second);
            }
        }
        for argument in arguments {
            self.edit_result(argument);
        }
    }
}

/// What may be meant in place of a call of the method `name`, which is `written` without its
/// receiver.
fn rewritten_calls(name: &str, written: &str) -> Vec<Proposal> {
    let mut others = Vec::new();
    match name {
        "iter" | "into_iter" | "chars" | "bytes" | "enumerate" => {
            others.push(Proposal::new(0.3, format!("{written}.rev()")));
        }
        "len" => others.push(Proposal::new(0.25, "chars().count()")),
        "push" => others.push(Proposal::new(
            0.3,
            written.replacen("push(", "insert(0, ", 1),
        )),
        _ => {}
    }
    if ["chars", "is_empty", "parse", "split"].contains(&name) {
        for preparation in ["trim()", "to_lowercase()"] {
            others.push(Proposal::new(0.3, format!("{preparation}.{written}")));
        }
    }
    others
}

fn is_string(expression: &Expr) -> bool {
    matches!(expression, Expr::Lit(literal) if matches!(literal.lit, syn::Lit::Str(_)))
}
