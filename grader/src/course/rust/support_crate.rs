//! Finds functions in the course's crate of rules or of generators.
//!
//! Those crates grow with the course while an exercise needs little of them, so only the file that
//! holds a function is parsed for it.

use super::api::{Api, CrateText, Declared};
use super::function::Function;
use super::source_file::SourceFile;
use super::sources::{LIB, Sources};
use crate::course::problem::{Problem, Span};
use memchr::memmem;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// Something that is read when it is first needed. A failure is kept too.
type ReadOnce<T> = OnceLock<Result<T, Problem>>;

#[derive(Debug)]
pub struct SupportCrate {
    pub name: &'static str,
    /// The crate's folder, from the course's root.
    pub folder: &'static str,
    /// What an error calls one of its functions.
    noun: &'static str,
    path: PathBuf,
    files: ReadOnce<SupportFiles>,
}

#[derive(Debug)]
struct SupportFiles {
    sources: Sources,
    /// What each file declares together with `lib.rs`, by the file's name.
    api_by_file: BTreeMap<String, ReadOnce<Api>>,
    whole_api: ReadOnce<Api>,
}

impl SupportCrate {
    pub fn new(root: &Path, folder: &'static str, name: &'static str, noun: &'static str) -> Self {
        Self {
            name,
            folder,
            noun,
            path: root.join(folder),
            files: OnceLock::new(),
        }
    }

    pub fn sources(&self) -> Result<&Sources, Problem> {
        Ok(&self.files()?.sources)
    }

    /// Finds the function that a fixture names at `place`.
    pub fn find(&self, name: &str, place: &Span) -> Result<Arc<Function>, Problem> {
        self.api_with(name)?.find(name, self.noun, place)
    }

    /// Gives these functions and those that stand beside them, each once and in a fixed order.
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

    fn files(&self) -> Result<&SupportFiles, Problem> {
        let read = || {
            let sources = Sources::read(&self.path)?;
            let names = sources.0.keys();
            Ok(SupportFiles {
                api_by_file: names.map(|name| (name.clone(), OnceLock::new())).collect(),
                whole_api: OnceLock::new(),
                sources,
            })
        };
        self.files.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    /// Reads enough of the crate to know the function `name`. In any doubt, and for every error,
    /// that is the whole crate.
    fn api_with(&self, name: &str) -> Result<&Api, Problem> {
        let files = self.files()?;
        if let Some(holder) = files.only_holder_of(name) {
            let read = || {
                let mut sources = files.sources.clone();
                sources.0.retain(|file, _| file == holder || file == LIB);
                self.read_api(sources)
            };
            let is_wanted =
                |declared: &Declared| declared.name == name && declared.callable.is_ok();
            if let Ok(api) = files.api_by_file[holder].get_or_init(read)
                && api.declared.iter().any(is_wanted)
            {
                return Ok(api);
            }
        }
        let read = || self.read_api(files.sources.clone());
        files
            .whole_api
            .get_or_init(read)
            .as_ref()
            .map_err(Clone::clone)
    }

    fn read_api(&self, sources: Sources) -> Result<Api, Problem> {
        if sources.0.is_empty() {
            return Ok(Api::default());
        }
        let own = CrateText {
            name: self.name,
            folder: self.folder.into(),
            sources,
        };
        Api::read(&own, &|| Ok(Vec::new()))
    }
}

impl SupportFiles {
    /// The name of the file that defines a public function, if only one does.
    fn only_holder_of(&self, function: &str) -> Option<&str> {
        let files = self.sources.rust_files();
        let mut holders = files.filter(|(_, file)| has_public_function(file, function));
        let (holder, _) = holders.next()?;
        holders.next().is_none().then_some(holder)
    }
}

fn has_public_function(file: &SourceFile, name: &str) -> bool {
    // The search for the name saves lexing most files.
    memmem::find(file, name.as_bytes()).is_some()
        && file.definitions().functions.iter().any(|function| {
            let qualifiers = &file.tokens().list[function.start..function.keyword];
            function.name.as_deref() == Some(name) && matches!(qualifiers, [word] if word.is("pub"))
        })
}
