//! Edits of a call: what is called, and its arguments.

use super::kinds::Kind;
use super::{Finder, Slip, names};
use crate::course::rust::modules::range;
use syn::Expr;

impl Finder<'_> {
    pub(super) fn other_names(&mut self, slip: Slip, path: &syn::Path) {
        if let Some(last) = path.segments.last() {
            for other in self.declarations.relatives(&last.ident.to_string()) {
                self.replace(slip, 0.7, &last.ident, other);
            }
        }
    }

    pub(super) fn call(&mut self, it: &syn::ExprCall, kind: &Kind) {
        self.arguments(&it.args);
        if let Expr::Path(callee) = &*it.func {
            self.other_names(Slip::Call, &callee.path);
        }
        for argument in it.args.iter().filter(|_| it.args.len() <= 2) {
            let weight = 0.4 * kind.fit(&self.kind_of(argument));
            if weight > 0.0 {
                self.replace(
                    Slip::Call,
                    weight,
                    it,
                    format!("({})", self.written(argument)),
                );
            }
        }
    }

    pub(super) fn method_call(&mut self, it: &syn::ExprMethodCall) {
        self.arguments(&it.args);
        let name = it.method.to_string();
        let call = range(&it.method).start..range(it).end;
        for other in self.declarations.relatives(&name) {
            self.add(
                Slip::Call,
                0.8,
                call.clone(),
                vec![(range(&it.method), other)],
            );
        }
        if names::can_be_dropped(&name) {
            let gone = range(&it.dot_token).start..call.end;
            self.add(Slip::Call, 0.65, call.clone(), vec![(gone, String::new())]);
        }
        if let Expr::MethodCall(inner) = &*it.receiver
            && inner.method == "pop"
        {
            let both = range(&inner.method).start..call.end;
            self.add(
                Slip::Call,
                0.6,
                both.clone(),
                vec![(both, "remove(0)".into())],
            );
        }
        let written = &self.text[call.clone()];
        let mut change = |weight, new: String| {
            self.add(Slip::Call, weight, call.clone(), vec![(call.clone(), new)])
        };
        match &*name {
            "iter" | "into_iter" | "chars" | "bytes" | "enumerate" => {
                change(0.3, format!("{written}.rev()"))
            }
            "len" => change(0.25, "chars().count()".into()),
            "push" => change(0.3, written.replacen("push(", "insert(0, ", 1)),
            _ => {}
        }
        if ["chars", "is_empty", "parse", "split"].contains(&&*name) {
            for first in ["trim()", "to_lowercase()"] {
                change(0.3, format!("{first}.{written}"));
            }
        }
        if let (Some(only), 1) = (it.args.first(), it.args.len())
            && ["cmp", "partial_cmp", "total_cmp"].contains(&&*name)
        {
            self.replace(
                Slip::Order,
                0.8,
                it,
                format!(
                    "({}).{name}(&({}))",
                    self.written(only).trim_start_matches('&'),
                    self.written(&it.receiver)
                ),
            );
        }
    }

    pub(super) fn arguments<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) {
        let all = Vec::from_iter(all);
        // A long list is data.
        if all.len() > 6 {
            return;
        }
        for pair in all.windows(2) {
            let fit = self.kind_of(pair[0]).fit(&self.kind_of(pair[1]));
            if fit > 0.0
                && !pair.iter().any(
                    |it| matches!(it, Expr::Lit(it) if Kind::of_literal(&it.lit) == Kind::Text),
                )
            {
                self.exchange(0.8 * fit, pair[0], pair[1]);
            }
        }
        all.into_iter().for_each(|argument| self.result(argument));
    }
}
