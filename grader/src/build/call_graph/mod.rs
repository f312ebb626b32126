//! Asks the compiler who calls whom.
//!
//! The LLVM listing of an unoptimised build has the functions that a program would be made of, with
//! every name, trait and generic resolved, and the lines that their instructions come from. Nothing
//! simpler would do: MIR has no lines on stable Rust, and the `deprecated` lint cannot tell impls
//! apart.

mod listing;

pub(crate) use listing::How;

use super::rustc::LISTING;
use super::rustc::diagnostic::{Diagnostic, Location};
use super::{Builder, Built, Flavor, Recipe, harness};
use crate::course::rust::bodies::{Bodies, Spot};
use crate::course::rust::sources::LIB;
use crate::course::values::types::ItemPath;
use crate::course::{Function, FunctionKind, Sources};
use anyhow::{Context, Result, bail};
use listing::LlvmListing;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// A function or a closure, with one choice of its type arguments.
pub(crate) struct Instance {
    /// The name with its type arguments, such as `pop<shapes::Circle>`.
    pub name: String,
    /// Where it starts, if that is in the code asked about.
    pub start: Option<Spot>,
    /// Where its instructions come from.
    pub spots: Vec<Spot>,
    /// Where it calls an address, as for a method of a `dyn Trait`.
    pub indirect_calls: Vec<Spot>,
    pub links: Vec<Link>,
}

/// One instance's use of another.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// The position of the other among the graph's instances.
    pub to: usize,
    pub how: How,
    pub at: Option<Spot>,
}

#[derive(Default)]
pub(crate) struct CallGraph {
    pub instances: Vec<Instance>,
    /// Each test itself, and what the harness uses on the line of each function that it calls.
    starts: Vec<(ItemPath, Link)>,
}

impl Instance {
    /// The name without its type arguments.
    pub fn bare_name(&self) -> &str {
        self.name.split('<').next().unwrap_or_default()
    }

    /// The compiler calls a closure `{closure#0}`, or `closure$0` for Microsoft's tools.
    pub fn is_closure(&self) -> bool {
        self.bare_name().contains(['{', '$'])
    }
}

impl CallGraph {
    /// The links by which the harness calls `function`.
    pub fn start_of<'g>(&'g self, function: &'g Function) -> impl Iterator<Item = Link> {
        let own = self
            .starts
            .iter()
            .filter(|(path, _)| *path == function.path);
        own.map(|&(_, link)| link)
    }

    /// Joins the listings of a program, whose harness calls `functions`. `spot_at` finds a line
    /// in the code that is asked about.
    fn of(
        listings: &[LlvmListing],
        functions: &[Arc<Function>],
        spot_at: impl Fn(Location) -> Option<Spot>,
    ) -> Self {
        let all = listings.iter().flat_map(|listing| &listing.functions);
        let positions = BTreeMap::from_iter(all.map(|function| function.symbol).zip(0..));
        let tests = BTreeMap::from_iter(functions.iter().filter_map(|function| {
            Some((function.libtest_name()?.replace("r#", ""), &function.path))
        }));
        let mut graph = Self::default();
        for listing in listings {
            let spot = |id| listing.location(id).and_then(&spot_at);
            for listed in &listing.functions {
                let mut links = Vec::new();
                for used in &listed.uses {
                    let Some(&to) = positions.get(used.symbol) else {
                        continue;
                    };
                    let location = used.place.and_then(|id| listing.location(id));
                    let link = Link {
                        to,
                        how: used.how,
                        at: location.clone().and_then(&spot_at),
                    };
                    if let Some(Location { file, line }) = location
                        && let Some(called) = harness::function_on(&file, line, functions)
                    {
                        graph.starts.push((called.path.clone(), link));
                    }
                    links.push(link);
                }
                // The program's listing comes first, and the library's may have the same paths.
                if std::ptr::eq(listing, &listings[0])
                    && let Some(&test) = listed.metadata.and_then(|id| tests.get(&listing.path(id)))
                {
                    let to = graph.instances.len();
                    let (how, at) = (How::Call, None);
                    graph.starts.push((test.clone(), Link { to, how, at }));
                }
                let name = listed.metadata.and_then(|id| listing.name(id));
                let start = listed.metadata.and_then(spot);
                let places = listed.places.iter().filter(|_| start.is_some());
                let indirect_calls = listed.indirect_calls.iter();
                graph.instances.push(Instance {
                    name: name.unwrap_or_default(),
                    start,
                    spots: places.copied().filter_map(spot).collect(),
                    indirect_calls: indirect_calls.copied().filter_map(spot).collect(),
                    links,
                });
            }
        }
        graph
    }
}

impl Builder<'_> {
    /// The graph of the recipe's program, with `copy` of `code` as its crate. If the copy does not
    /// compile, nothing is known, and the graph is empty.
    pub(crate) fn call_graph(
        &self,
        recipe: &Recipe,
        code: &Bodies,
        copy: Sources,
    ) -> Result<CallGraph> {
        let recipe = recipe.with_copy(copy);
        let built = unless_doubtful(self.build(&recipe, Flavor::Listed)?)?;
        let Built::Compiled(program) = built else {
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
        let listings = Vec::from_iter(texts.iter().map(|text| LlvmListing::read(text)));
        let spot_at =
            |place: Location| code.spot_at(&recipe.package.folder, &place.file, place.line);
        Ok(CallGraph::of(&listings, &program.functions, spot_at))
    }

    /// What the compiler refuses in `copy` of the recipe's crate.
    pub(crate) fn errors_in(&self, recipe: &Recipe, copy: Sources) -> Result<Vec<Diagnostic>> {
        let recipe = recipe.with_copy(copy);
        let has_library = recipe.package.sources.0.contains_key(LIB);
        let built = if recipe.kind() == FunctionKind::Program || !has_library {
            self.build(&recipe, Flavor::Listed)?.map(drop)
        } else {
            let mut libraries = self.prerequisites_of(&recipe, Flavor::Listed)?;
            self.add_library(&recipe.package, &mut libraries)?.map(drop)
        };
        Ok(match unless_doubtful(built)? {
            Built::Compiled(()) => Vec::new(),
            Built::Failed(failure) => failure.errors,
        })
    }
}

impl Recipe {
    fn with_copy(&self, sources: Sources) -> Self {
        let mut recipe = self.clone();
        recipe.package.sources = sources;
        recipe.package.being_edited = false;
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

/// A listing may be long. Only the compiler's limit on files bounds it.
fn read(listing: &Path) -> Result<String> {
    std::fs::read_to_string(listing).with_context(|| format!("cannot read {}", listing.display()))
}
