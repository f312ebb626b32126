//! The `use` lines of a stub.

use super::removal;
use super::selection::{Entry, Selection};
use crate::course::rust::edits::Edit;
use crate::course::rust::exports::prefix_of;
use crate::course::rust::modules::{Import, Module, imports, is_for_tests, range};

impl Selection<'_> {
    /// A `use` stays whole, or goes whole, unless it brings in some of the crate's items that are gone.
    pub fn of_use(&self, entry: &Entry, used: &syn::ItemUse) -> Vec<Edit> {
        let (module, all) = (entry.module, imports(&used.tree));
        let is_gone = |import: &Import| {
            let path = prefix_of(module, &import.path);
            let mut named = self.entries.iter().filter(|it| {
                let own = it
                    .name
                    .iter()
                    .map(|name| format!("{}{}::", it.module.prefix, name.trim_end_matches('!')));
                own.into_iter().any(|own| path.starts_with(&own))
            });
            named.any(|it| !it.stays)
        };
        let is_used = |import: &Import| {
            // A module that imports all of its parent's names may need the parent's imports too.
            let sees_it = |it: &Module| {
                std::ptr::eq(it, module)
                    || (it.prefix.starts_with(&module.prefix)
                        && it.imports().iter().any(|it| it.name == "*"))
            };
            let has_it = |it: &Entry| {
                it.names.contains(&import.name) || it.names.contains(&format!("{}!", import.name))
            };
            import
                .path
                .first()
                .is_some_and(|root| self.given.contains(&&**root))
                || import.name == "*"
                    && import
                        .path
                        .last()
                        .is_some_and(|it| !it.starts_with(char::is_uppercase))
                || self.kept().any(|it| sees_it(it.module) && has_it(it))
        };
        let left = Vec::from_iter(all.iter().filter(|it| !is_gone(it)));
        let is_wanted =
            entry.stays || (left.iter().any(|it| is_used(it)) && !is_for_tests(&used.attrs));
        if left.is_empty() || !is_wanted {
            return vec![removal(module, used)];
        }
        let spelled = left
            .iter()
            .map(|import| match (import.path.join("::"), &*import.name) {
                (path, "*") => format!("{path}::*"),
                (path, name) if import.path.last().is_some_and(|it| it == name) => path,
                (path, name) => format!("{path} as {name}"),
            });
        let tree = match &Vec::from_iter(spelled)[..] {
            [only] => only.clone(),
            several => format!("{{{}}}", several.join(", ")),
        };
        Vec::from_iter((left.len() < all.len()).then(|| (range(&used.tree), tree)))
    }
}
