//! The rules or the generators. They grow with the course while an exercise needs few of them,
//! so only the file that holds a function is parsed for it.

use super::api::{Api, CrateText, Declared};
use super::function::Function;
use super::sources::{LIB, Sources};
use crate::course::problem::{Problem, Span};
use memchr::memmem;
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
    /// By file name.
    parts: BTreeMap<String, Part>,
    whole: Lazy<Api>,
}

#[derive(Debug, Default)]
struct Part {
    public_functions: OnceLock<Vec<String>>,
    /// What `lib.rs` and this file declare.
    api: Lazy<Api>,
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
    pub fn find(&self, name: &str, place: &Span) -> Result<Arc<Function>, Problem> {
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
                for function in self.api_with(name)?.callable() {
                    found.insert(function.name.clone(), function);
                }
            }
        }
        Ok(found.into_values().collect())
    }

    fn files(&self) -> Result<&Files, Problem> {
        let read = || {
            let sources = Sources::read(&self.path)?;
            let names = sources.0.keys();
            let parts = names.map(|name| (name.clone(), Part::default())).collect();
            Ok(Files {
                sources,
                parts,
                whole: OnceLock::new(),
            })
        };
        self.files.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// Enough of the crate to know the function `name`. In any doubt, and for every error, that
    /// is the whole crate.
    fn api_with(&self, name: &str) -> Result<&Api, Problem> {
        let files = self.files()?;
        if let Some(holder) = files.only_holder_of(name) {
            let read = || self.read_api(&files.sources, |file| file == holder || file == LIB);
            let is_it = |declared: &Declared| declared.name == name && declared.callable.is_ok();
            if let Ok(api) = files.parts[holder].api.get_or_init(read)
                && api.declared.iter().any(is_it)
            {
                return Ok(api);
            }
        }
        let read = || self.read_api(&files.sources, |_| true);
        files.whole.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    fn read_api(&self, sources: &Sources, keep: impl Fn(&str) -> bool) -> Result<Api, Problem> {
        let kept = sources.0.iter().filter(|(file, _)| keep(file));
        let kept = kept.map(|(file, content)| (file.clone(), content.clone()));
        let own = CrateText {
            name: self.name,
            folder: self.folder.into(),
            sources: Sources(kept.collect()),
        };
        match own.sources.0.is_empty() {
            true => Ok(Api::default()),
            false => Api::read(&own, &|| Ok(Vec::new())),
        }
    }
}

impl Files {
    /// The file that seems to define a function, if only one does.
    fn only_holder_of(&self, function: &str) -> Option<&str> {
        let mut holders = self.sources.0.iter().filter(|&(file, code)| {
            let names = || {
                self.parts[file]
                    .public_functions
                    .get_or_init(|| public_functions(code))
            };
            // The search saves lexing most files.
            file.ends_with(".rs")
                && memmem::find(code, function.as_bytes()).is_some()
                && names().iter().any(|name| name == function)
        });
        let (holder, _) = holders.next()?;
        holders.next().is_none().then_some(holder)
    }
}

fn public_functions(code: &super::source_file::SourceFile) -> Vec<String> {
    let tokens = &code.tokens().list;
    let heads = tokens
        .windows(3)
        .filter(|head| head[0].is("pub") && head[1].is("fn"));
    heads
        .filter_map(|head| Some(head[2].word()?.into()))
        .collect()
}
