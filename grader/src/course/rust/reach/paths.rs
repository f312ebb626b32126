//! Follows a name through modules and `use` lines.

use super::items::{Item, Items, Kind};

const MAX_RENAMES: usize = 8;

impl Items {
    pub(super) fn is_own_module(&self, name: &str) -> bool {
        ["crate", "self", "super"].contains(&name)
            || self.modules.contains(name)
            || self.library.as_deref() == Some(name)
    }

    /// The prefix of the module that code in `module` calls `name`.
    pub(super) fn module_from(&self, module: &str, name: &str) -> String {
        let parent = module
            .trim_end_matches(':')
            .rfind(':')
            .map_or(0, |at| at + 1);
        match name {
            "crate" => String::new(),
            _ if self.library.as_deref() == Some(name) && !self.modules.contains(name) => {
                String::new()
            }
            "self" => module.into(),
            "super" => module[..parent].into(),
            _ => {
                let (child, ending) = (format!("{module}{name}::"), format!("::{name}::"));
                let all = self.all.iter().map(|it| &it.scope.module);
                let named = all.filter(|it| format!("::{it}").ends_with(&ending));
                named
                    .min_by_key(|it| **it != child)
                    .cloned()
                    .unwrap_or(child)
            }
        }
    }

    /// Follows `use` lines from a name in `module`. There is no module for a name of another crate.
    pub(super) fn original<'a>(
        &'a self,
        module: &str,
        mut name: &'a str,
    ) -> (Option<String>, &'a str) {
        let mut module = module.to_owned();
        for _ in 0..MAX_RENAMES {
            let is_here = |it: &Item| {
                !it.is_member()
                    && it.kind != Kind::Made
                    && it.scope.module == module
                    && it.scope.function.is_none()
            };
            let imports = self.imports.get(name).into_iter().flatten();
            // One in another module may come in by a `*`.
            let has_glob = self
                .imports
                .get("*")
                .is_some_and(|all| all.iter().any(|(at, _)| *at == module));
            let import = imports
                .filter(|(at, _)| *at == module || has_glob)
                .min_by_key(|(at, _)| *at != module);
            let Some((from, [path @ .., last])) = import
                .filter(|(at, _)| *at == module || !self.named(name).any(|(_, it)| is_here(it)))
                .map(|(from, path)| (from, &path[..]))
            else {
                break;
            };
            if path.first().is_some_and(|root| !self.is_own_module(root)) {
                return (None, last);
            }
            module = path
                .iter()
                .fold(from.clone(), |from, it| self.module_from(&from, it));
            name = last;
        }
        (Some(module), name)
    }

    /// What a name means in `module`, among the items that are no methods. `place` is the file and
    /// the token, for those inside a function.
    pub(super) fn free(
        &self,
        module: &str,
        name: &str,
        place: Option<(usize, usize)>,
    ) -> Vec<usize> {
        let (module, original) = self.original(module, name);
        let distance = |item: &Item| match (&item.scope.function, place) {
            _ if item.is_member() || matches!(item.kind, Kind::Macro | Kind::File) => None,
            (Some(around), Some((file, at))) if file == item.file && around.contains(&at) => {
                Some((0, around.len()))
            }
            (Some(_), _) => None,
            (None, _) if item.kind == Kind::Made => module.as_ref().map(|_| (3, 0)),
            (None, _) => module
                .as_ref()
                .map(|it| (1 + usize::from(*it != item.scope.module), 0)),
        };
        let named = self
            .named(original)
            .filter_map(|(number, it)| Some((distance(it)?, number)));
        let nearest = named.clone().map(|(distance, _)| distance).min();
        named
            .filter(|(it, _)| Some(*it) == nearest)
            .map(|(_, number)| number)
            .collect()
    }
}
