//! Cuts the `use` lines of a stub down to what it needs.

use super::removal;
use super::selection::{ItemName, Selection, SolutionItem};
use crate::course::rust::edits::Edit;
use crate::course::rust::modules::{Import, Module, imports, is_for_tests, range};

/// A `use` stays whole or goes whole, unless it brings in some of the crate's items that are gone.
/// An import from one of the `given` crates always stays.
pub fn edit(
    selection: &Selection,
    item: &SolutionItem,
    used: &syn::ItemUse,
    given: &[&str],
) -> Option<Edit> {
    let module = item.module;
    let all = imports(&used.tree);
    let left: Vec<&Import> = all
        .iter()
        .filter(|import| !is_gone(selection, module, import))
        .collect();
    let is_wanted = |import: &&Import| {
        let is_given = import
            .path
            .first()
            .is_some_and(|root| given.contains(&root.as_str()));
        is_given || is_glob_of_a_module(import) || is_used(selection, module, import)
    };
    let stays = item.stays() || (left.iter().any(is_wanted) && !is_for_tests(&used.attrs));
    if left.is_empty() || !stays {
        return Some(removal(module, used));
    }
    if left.len() == all.len() {
        return None;
    }
    let spelled: Vec<String> = left.iter().map(ToString::to_string).collect();
    let tree = match &spelled[..] {
        [only] => only.clone(),
        several => format!("{{{}}}", several.join(", ")),
    };
    Some((range(&used.tree), tree))
}

/// Whether the import leads to, or through, an item that the stub does not have.
fn is_gone(selection: &Selection, module: &Module, import: &Import) -> bool {
    let path = module.prefix_of(&import.path);
    let mut removed = selection.items.iter().filter(|item| !item.stays());
    removed.any(|item| {
        item.name.as_ref().is_some_and(|name| {
            path.starts_with(&format!("{}{}::", item.module.prefix, name.word()))
        })
    })
}

/// What a module's glob brings in is not known. That of an enum only serves bodies.
fn is_glob_of_a_module(import: &Import) -> bool {
    let is_module = |name: &String| !name.starts_with(char::is_uppercase);
    import.is_glob() && import.path.last().is_some_and(is_module)
}

fn is_used(selection: &Selection, module: &Module, import: &Import) -> bool {
    let names = [ItemName::Plain, ItemName::Macro].map(|name| name(import.name.clone()));
    selection.kept().any(|item| {
        // A module that imports all of its parent's names may need the parent's imports too.
        let may_inherit = item.module.prefix.starts_with(&module.prefix)
            && item.module.imports().iter().any(Import::is_glob);
        (item.is_in(module) || may_inherit) && names.iter().any(|name| item.mentions(name))
    })
}
