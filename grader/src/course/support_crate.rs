//! The rules or the generators. They grow with the course while an exercise needs few of them,
//! so only the file that holds a function is parsed for it.

use super::api::{Api, CrateText, Function};
use super::problem::{Place, Problem};
use super::sources::{LIB, Sources};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

type Lazy<T> = OnceLock<Result<T, Problem>>;

#[derive(Debug)]
pub struct SupportCrate {
    pub name: &'static str,
    /// From the course's root.
    pub folder: &'static str,
    /// What one of its functions is called in an error.
    kind: &'static str,
    path: PathBuf,
    files: Lazy<Files>,
}

#[derive(Debug)]
struct Files {
    sources: Sources,
    /// By file name: what `lib.rs` and that file declare.
    parts: BTreeMap<String, Lazy<Api>>,
    whole: Lazy<Api>,
}

impl SupportCrate {
    pub fn new(root: &Path, folder: &'static str, name: &'static str, kind: &'static str) -> Self {
        Self {
            name,
            folder,
            kind,
            path: root.join(folder),
            files: OnceLock::new(),
        }
    }

    pub fn sources(&self) -> Result<&Sources, Problem> {
        Ok(&self.files()?.sources)
    }

    /// The function that a fixture names at `place`.
    pub fn find(&self, name: &str, place: &Place) -> Result<Arc<Function>, Problem> {
        self.api_with(name)?.find(name, self.kind, place)
    }

    /// These functions and those that stand beside them, each once and in a fixed order.
    pub fn with_neighbours<'a>(
        &self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Arc<Function>>, Problem> {
        let mut found = BTreeMap::new();
        for name in names {
            if !found.contains_key(name) {
                found.extend(
                    self.api_with(name)?
                        .callable()
                        .into_iter()
                        .map(|function| (function.name.clone(), function)),
                );
            }
        }
        Ok(found.into_values().collect())
    }

    fn files(&self) -> Result<&Files, Problem> {
        let read = || {
            let sources = Sources::read(&self.path)?;
            let parts = sources
                .0
                .keys()
                .map(|name| (name.clone(), OnceLock::new()))
                .collect();
            Ok(Files {
                sources,
                parts,
                whole: OnceLock::new(),
            })
        };
        self.files.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// In any doubt, and for every error, this is the whole crate.
    fn api_with(&self, name: &str) -> Result<&Api, Problem> {
        let Files {
            sources,
            parts,
            whole,
        } = self.files()?;
        let read = |keep: &dyn Fn(&String) -> bool| {
            let kept = sources.0.iter().filter(|(file, _)| keep(file));
            let sources = Sources(
                kept.map(|(file, content)| (file.clone(), content.clone()))
                    .collect(),
            );
            match sources.0.is_empty() {
                true => Ok(Api::default()),
                false => Api::read(
                    &CrateText {
                        name: self.name,
                        folder: self.folder.into(),
                        sources,
                    },
                    &|| Ok(Vec::new()),
                ),
            }
        };
        let head = format!("pub fn {name}(");
        let mut holders = sources
            .0
            .iter()
            .filter(|(_, content)| memchr::memmem::find(content, head.as_bytes()).is_some());
        if let (Some((holder, _)), None) = (holders.next(), holders.next())
            && let Ok(api) =
                parts[holder].get_or_init(|| read(&|file| file == holder || file == LIB))
            && api
                .declared
                .iter()
                .any(|declared| declared.name == name && declared.callable.is_ok())
        {
            return Ok(api);
        }
        whole
            .get_or_init(|| read(&|_| true))
            .as_ref()
            .map_err(Clone::clone)
    }
}
