//! Where the items of a crate's modules can be reached from outside it.

use super::modules::{Module, imports, is_public};

/// Of `pub use` lines that lead to each other.
const MAX_STEPS: usize = 6;

/// The path to the `pub` item `name` of `module`: its own, or one that a `pub use` gives it.
pub fn public_path(all: &[Module], module: &Module, name: &str) -> Option<String> {
    within_steps(all, module, name, MAX_STEPS)
}

fn within_steps(all: &[Module], module: &Module, name: &str, steps: usize) -> Option<String> {
    if module.public {
        return Some(format!("{}{name}", module.prefix));
    }
    let steps = steps.checked_sub(1)?;
    for other in all {
        let uses = other.items.iter().filter_map(|item| match item {
            syn::Item::Use(used) if is_public(&used.vis) => Some(imports(&used.tree)),
            _ => None,
        });
        for import in uses.flatten() {
            let target = prefix_of(other, &import.path);
            let found = match (&*import.name, module.prefix.strip_prefix(&target)) {
                ("*", Some("")) => within_steps(all, other, name, steps),
                (new, _) if target == format!("{}{name}::", module.prefix) => {
                    within_steps(all, other, new, steps)
                }
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
    }
    None
}

/// A path as it is written in `module`, from the crate's root and with `::` after each name.
pub fn prefix_of(module: &Module, path: &[String]) -> String {
    let mut names = Vec::from_iter(module.prefix.split_terminator("::"));
    for name in path {
        match &**name {
            "crate" => names.clear(),
            "super" => drop(names.pop()),
            "self" => {}
            name => names.push(name),
        }
    }
    names.iter().flat_map(|name| [name, "::"]).collect()
}
