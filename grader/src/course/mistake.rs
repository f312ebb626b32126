//! Known mistakes: wrong versions of a solution's functions, each with a hint.

use super::Course;
use super::document::{self, Table};
use super::edits::{self, Edit};
use super::exercise::Exercise;
use super::modules::{self, Module, range};
use super::problem::{Place, Problem, Problems, TextFile};
use super::sources::{LIB, Sources};
use serde::Deserialize;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use toml::Spanned;

/// In a solution's folder.
pub const MISTAKES_FILE: &str = "mistakes.toml";

/// Wrong versions of a solution's functions.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MistakeFile {
    #[serde(default)]
    pub mistake: Vec<MistakeEntry>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MistakeEntry {
    /// What `--mistake` calls it.
    #[cfg_attr(test, schemars(with = "String"))]
    name: Spanned<String>,
    /// The function whose answers give it away.
    #[cfg_attr(test, schemars(with = "String"))]
    function: Spanned<String>,
    /// Points at the cause without giving the answer.
    hint: String,
    /// Functions and methods that replace the solution's of the same name.
    #[cfg_attr(test, schemars(with = "String"))]
    code: Spanned<String>,
}

#[derive(Clone, Debug)]
pub struct Mistake {
    pub name: String,
    pub function: String,
    pub hint: String,
    pub place: Place,
    /// The solution, with the mistake made.
    pub sources: Sources,
}

impl Course {
    pub fn mistakes_path(&self, exercise: &Exercise) -> PathBuf {
        self.root
            .join(exercise.step().solution_folder())
            .join(MISTAKES_FILE)
    }

    pub fn mistakes(&self, exercise: &Exercise) -> Result<Vec<Mistake>, Problems> {
        let path = self.mistakes_path(exercise);
        match path.exists() {
            true => self.read_mistakes(exercise, &document::open(&self.root, &path)?),
            false => Ok(Vec::new()),
        }
    }

    pub fn read_mistakes(
        &self,
        exercise: &Exercise,
        file: &Arc<TextFile>,
    ) -> Result<Vec<Mistake>, Problems> {
        let mut problems = Problems::default();
        let mut table = Table::parse(file)?;
        let entries = table.take_tables("mistake", &mut problems);
        table.read::<MistakeFile>(&mut problems);
        let solution = self.solution(exercise.step())?;
        let modules = modules::parse_crate(&solution, &exercise.step().solution_folder())?;
        let mut mistakes: Vec<Mistake> = Vec::new();
        for entry in entries {
            let Some(entry) = entry.read::<MistakeEntry>(&mut problems) else {
                continue;
            };
            let place = Place::new(file, entry.name.span());
            let name = entry.name.into_inner();
            if mistakes.iter().any(|earlier| earlier.name == name) {
                let message = format!("two mistakes are named `{name}`");
                problems.add(place.problem(message, "rename one"));
            }
            let named_at = Place::new(file, entry.function.span());
            let function = entry.function.into_inner();
            problems.keep(exercise.api.find(&function, "function", &named_at));
            let sources = with_mistake(&solution, &modules, entry.code.get_ref())
                .map_err(|problem| problem.at(Place::new(file, entry.code.span())));
            mistakes.extend(problems.keep(sources).map(|sources| Mistake {
                name,
                function,
                hint: entry.hint.trim().into(),
                place,
                sources,
            }));
        }
        problems.or(mistakes)
    }
}

/// A function or method that can be replaced, under a name such as `Trait for Board::place`.
struct Replaceable {
    name: String,
    /// From its visibility to the end of its body, so that its doc comment stays.
    range: Range<usize>,
}

fn replaceable(module: &Module, item: &syn::Item) -> Vec<Replaceable> {
    let one = |owner: &str, visibility: &syn::Visibility, signature: &syn::Signature, body| {
        let start = match visibility {
            syn::Visibility::Inherited => range(signature).start,
            written => range(written).start,
        };
        Replaceable {
            name: format!("{owner}::{}", signature.ident),
            range: start..range(body).end,
        }
    };
    match item {
        syn::Item::Fn(function) => vec![one("", &function.vis, &function.sig, &*function.block)],
        syn::Item::Impl(block) => {
            let of_trait = block
                .trait_
                .as_ref()
                .map_or("", |(path, _)| module.text(path));
            let owner = format!("{of_trait} for {}", module.text(&block.self_ty));
            let methods = block.items.iter().filter_map(|item| match item {
                syn::ImplItem::Fn(method) => {
                    Some(one(&owner, &method.vis, &method.sig, &method.block))
                }
                _ => None,
            });
            methods.collect()
        }
        _ => Vec::new(),
    }
}

/// The solution with the functions in `code` put in place of its own, and other items added.
fn with_mistake(solution: &Sources, modules: &[Module], code: &str) -> Result<Sources, Problem> {
    let file = Arc::new(TextFile {
        path: String::new(),
        text: code.into(),
    });
    let wrong = Module::parse(file)?;
    let mut edits: Vec<Vec<Edit>> = vec![Vec::new(); modules.len()];
    let mut added = String::new();
    for item in &wrong.items {
        let mut is_new = true;
        for part in replaceable(&wrong, item) {
            for (module, edits) in modules.iter().zip(&mut edits) {
                let originals = module
                    .items
                    .iter()
                    .flat_map(|item| replaceable(module, item));
                for original in originals.filter(|original| original.name == part.name) {
                    edits.push((original.range, code[part.range.clone()].into()));
                    is_new = false;
                }
            }
        }
        if is_new {
            added += &format!("\n{}\n", wrong.text(item));
        }
    }
    if edits.iter().all(Vec::is_empty) {
        let help = "give it a function with the name of one in the solution";
        return Err(Problem::new("this code replaces nothing", help));
    }
    let mut sources = solution.clone();
    for (module, edits) in modules.iter().zip(edits) {
        let tail = if module.file_name == LIB { &*added } else { "" };
        let text = edits::apply(&module.file.text, edits) + tail;
        sources
            .0
            .insert(module.file_name.clone(), text.into_bytes());
    }
    Ok(sources)
}
