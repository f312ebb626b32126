//! Makes a file of unit tests a module of a copy of the student's crate, where it sees private
//! items. The crate is not built with `cfg(test)`, so it is the code that everyone else gets.

use crate::course::rust::sources::{LIB, Sources};
use crate::course::values::types::{ItemPath, Type};
use crate::course::{Function, paths::TESTS_FOLDER};
use std::sync::Arc;

/// The name of that module, and of the folder that holds its files.
const MODULE: &str = "grader_tests";

/// The file that the student's crate lacks, although the tests belong in its module.
pub struct MissingFile(pub String);

/// The file of the module at this path from the crate's root.
fn file_of(sources: &Sources, module: &[String]) -> Result<String, MissingFile> {
    if module.is_empty() {
        return Ok(LIB.into());
    }
    let stem = format!("src/{}", module.join("/"));
    let names = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
    let found = names.iter().find(|name| sources.0.contains_key(*name));
    found.cloned().ok_or_else(|| MissingFile(names[0].clone()))
}

/// Adds `tests`, whose file `root` becomes a child of `parent`.
pub fn add(
    sources: &mut Sources,
    parent: &[String],
    tests: Sources,
    root: &str,
) -> Result<(), MissingFile> {
    let append = |sources: &mut Sources, depth: usize, line: String| {
        let name = file_of(sources, &parent[..depth])?;
        sources.append(&name, &format!("\n{line}\n"));
        Ok::<_, MissingFile>(name)
    };
    // The harness stands at the root, and the modules on the way may be private.
    for (depth, child) in parent.iter().enumerate() {
        let line = format!("pub(crate) use self::r#{child}::{MODULE};");
        append(sources, depth, line)?;
    }
    let line = format!("#[path = \"{MODULE}/{root}\"] pub(crate) mod {MODULE};");
    let host = append(sources, parent.len(), line)?;
    let folder = host.rsplit_once('/').map_or("", |(folder, _)| folder);
    for (name, content) in tests.0 {
        let path = format!("{folder}/{MODULE}/{name}");
        sources.0.insert(path, content);
    }
    Ok(())
}

/// The test as the harness reaches it.
pub fn from_the_root(test: &Arc<Function>) -> Arc<Function> {
    Arc::new(Function {
        kind: test.kind,
        name: test.name.clone(),
        path: ItemPath {
            crate_name: test.path.crate_name.clone(),
            within: format!("{MODULE}::{}", test.path.within),
        },
        signature: String::new(),
        place: test.place.clone(),
        params: Vec::new(),
        returns: Type::Tuple(Vec::new()),
    })
}

/// The flag that lets messages and panics name the tests by their place in the course, for the
/// crate in `folder`.
pub fn renaming(sources: &Sources, folder: &str) -> Option<String> {
    let tests = format!("/{MODULE}/{TESTS_FOLDER}/");
    let (host, _) = sources.0.keys().find_map(|name| name.split_once(&tests))?;
    let (_, exercise) = folder.split_once('/')?;
    Some(format!(
        "--remap-path-prefix={folder}/{host}/{MODULE}=fixtures/{exercise}"
    ))
}
