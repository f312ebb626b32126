//! Asks the compiler who calls whom. It lists the functions that a program would be made of, with
//! every name, trait and generic resolved, and the lines that their instructions come from.

mod listing;

pub(crate) use listing::How;

use super::rustc::LISTING;
use super::rustc::diagnostic::Diagnostic;
use super::{Builder, Built, Flavor, Recipe, harness};
use crate::course::rust::bodies::{Bodies, Spot};
use crate::course::rust::sources::LIB;
use crate::course::values::types::ItemPath;
use crate::course::{Function, FunctionKind, Sources};
use anyhow::{Context, Result, bail};
use listing::Listing;
use std::collections::BTreeMap;
use std::path::Path;

/// A function or a closure, with one choice of its type arguments.
pub(crate) struct Instance {
    /// Such as `pop<shapes::Circle>`.
    pub name: String,
    /// Where it starts, and where its instructions come from, if that is in the code asked about.
    pub start: Option<Spot>,
    pub spots: Vec<Spot>,
    /// Where it calls an address, as for a method of a `dyn Trait`.
    pub indirect_calls: Vec<Spot>,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub to: usize,
    pub how: How,
    pub at: Option<Spot>,
}

#[derive(Default)]
pub(crate) struct CallGraph {
    pub instances: Vec<Instance>,
    /// What the harness uses on the line of each function that it calls.
    starts: Vec<(ItemPath, Link)>,
}

impl Instance {
    /// Without its type arguments.
    pub fn bare_name(&self) -> &str {
        self.name.split('<').next().unwrap_or_default()
    }

    /// The compiler calls one `{closure#0}`, or `closure$0` for Microsoft's tools.
    pub fn is_closure(&self) -> bool {
        self.bare_name().contains(['{', '$'])
    }
}

impl CallGraph {
    pub fn start_of<'g>(&'g self, function: &'g Function) -> impl Iterator<Item = Link> {
        let own = self
            .starts
            .iter()
            .filter(|(path, _)| *path == function.path);
        own.map(|&(_, link)| link)
    }
}

impl Builder<'_> {
    /// Of the recipe's program, with `copy` of `code` as its crate. If that does not compile,
    /// nothing is known, and the graph is empty.
    pub(crate) fn call_graph(
        &self,
        recipe: &Recipe,
        code: &Bodies,
        copy: Sources,
    ) -> Result<CallGraph> {
        let recipe = recipe.with_copy(copy);
        let Built::Compiled(program) = unless_doubtful(self.build(&recipe, Flavor::Listed)?)?
        else {
            return Ok(CallGraph::default());
        };
        let mut texts = vec![read(&program.executable)?];
        if recipe.package.sources.0.contains_key(LIB) {
            let mut libraries = self.prerequisites_of(&recipe, Flavor::Listed)?;
            let _ = self.add_library(&recipe.package, &mut libraries)?;
            for library in libraries.everything() {
                if library.name == recipe.package.name {
                    texts.push(read(&library.file.with_extension(LISTING))?);
                }
            }
        }
        let listings = Vec::from_iter(texts.iter().map(|text| Listing::read(text)));
        let definitions = || {
            (listings.iter())
                .flat_map(|listing| listing.definitions.iter().map(move |one| (listing, one)))
        };
        let numbers = BTreeMap::from_iter(definitions().map(|(_, one)| one.symbol).zip(0..));
        let mut graph = CallGraph::default();
        for (listing, definition) in definitions() {
            let spot_at =
                |(path, line): (String, u32)| code.spot_at(&recipe.package.folder, &path, line);
            let spot = |note| listing.place(note).and_then(spot_at);
            let mut links = Vec::new();
            for &(symbol, how, note) in &definition.uses {
                let Some(&to) = numbers.get(symbol) else {
                    continue;
                };
                let place = note.and_then(|note| listing.place(note));
                let called = (place.as_ref())
                    .and_then(|(path, line)| harness::function_on(path, *line, &program.functions));
                let at = place.and_then(spot_at);
                let link = Link { to, how, at };
                graph
                    .starts
                    .extend(called.map(|function| (function.path.clone(), link)));
                links.push(link);
            }
            let start = definition.note.and_then(spot);
            let places = definition.places.iter().filter(|_| start.is_some());
            graph.instances.push(Instance {
                name: (definition.note.and_then(|note| listing.name(note))).unwrap_or_default(),
                spots: places.copied().filter_map(spot).collect(),
                indirect_calls: definition
                    .indirect_calls
                    .iter()
                    .copied()
                    .filter_map(spot)
                    .collect(),
                start,
                links,
            });
        }
        Ok(graph)
    }

    /// What the compiler refuses in `copy` of the recipe's crate.
    pub(crate) fn errors_in(&self, recipe: &Recipe, copy: Sources) -> Result<Vec<Diagnostic>> {
        let recipe = recipe.with_copy(copy);
        let built = match recipe.kind() {
            FunctionKind::Program => self.build(&recipe, Flavor::Listed)?.map(drop),
            _ => {
                let mut libraries = self.prerequisites_of(&recipe, Flavor::Listed)?;
                self.add_library(&recipe.package, &mut libraries)?.map(drop)
            }
        };
        Ok(unless_doubtful(built)?
            .failure()
            .map_or(Vec::new(), |failure| failure.errors.clone()))
    }
}

impl Recipe {
    fn with_copy(&self, sources: Sources) -> Self {
        let mut recipe = self.clone();
        (recipe.package.sources, recipe.package.being_edited) = (sources, false);
        recipe.optimize = false;
        recipe
    }
}

/// The code itself compiles, so a crash or a limit here must decide nothing.
fn unless_doubtful<T>(built: Built<T>) -> Result<Built<T>> {
    match built {
        Built::Failed(failure) if failure.is_doubtful() => {
            bail!(
                "the compiler could not finish inspecting {}; try again",
                failure.folder
            )
        }
        built => Ok(built),
    }
}

/// Only the compiler's limit on files bounds it.
fn read(listing: &Path) -> Result<String> {
    std::fs::read_to_string(listing).with_context(|| format!("cannot read {}", listing.display()))
}
