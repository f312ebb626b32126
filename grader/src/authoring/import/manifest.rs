//! What a crate's `Cargo.toml` says, with its default features and its workspace's part filled in.

use crate::support::files;
use anyhow::{Context, Result, bail};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use toml::{Table, Value};

pub const NAME: &str = "Cargo.toml";

pub struct CrateManifest {
    /// The library's name, as code spells it.
    pub name: String,
    pub edition: String,
    pub authors: Vec<String>,
    pub description: Option<String>,
    /// The library's first file, from the crate's folder.
    pub root: String,
    /// The first file of its program, if it has one.
    pub program_root: String,
    pub is_proc_macro: bool,
    /// The default features, and those that they turn on.
    pub features: BTreeSet<String>,
    pub dependencies: Vec<Dependency>,
    pub tests: Vec<CargoTarget>,
}

#[derive(Clone)]
pub struct Dependency {
    pub name: String,
    /// Its entry in the manifest, in the long form.
    pub source: Table,
    /// Its folder, if it is given by a path.
    pub folder: Option<PathBuf>,
    pub is_for_tests: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct CargoTarget {
    pub name: Option<String>,
    pub path: Option<String>,
    pub required_features: Vec<String>,
    proc_macro: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct WrittenManifest {
    package: Table,
    lib: CargoTarget,
    bin: Vec<CargoTarget>,
    test: Vec<CargoTarget>,
    features: BTreeMap<String, Vec<String>>,
    dependencies: Table,
    dev_dependencies: Table,
    workspace: Option<Box<WrittenManifest>>,
}

impl CrateManifest {
    /// Whether `folder` has a manifest that is more than a workspace's. A broken one counts, so
    /// that importing it says what is wrong.
    pub fn is_in(folder: &Path) -> bool {
        let path = folder.join(NAME);
        let is_workspace =
            |written: WrittenManifest| written.package.is_empty() && written.workspace.is_some();
        path.is_file() && !WrittenManifest::read(&path).is_ok_and(is_workspace)
    }

    /// Reads the file at `path`, which is a manifest of the crate in `folder`.
    pub fn read(folder: &Path, path: &Path) -> Result<Self> {
        let written = WrittenManifest::read(path)?;
        let Some(package) = written.package.get("name").and_then(Value::as_str) else {
            bail!("its {NAME} names no package; for a workspace, name the folders of its members");
        };
        let of_workspace = |above: &Path| {
            let workspace = WrittenManifest::read(&above.join(NAME)).ok()?.workspace?;
            Some((above.to_owned(), *workspace))
        };
        let workspace = folder.ancestors().find_map(of_workspace);
        let (workspace_folder, workspace) = workspace.unwrap_or_default();
        let field = |key: &str| match written.package.get(key)? {
            Value::Table(_) => workspace.package.get(key),
            value => Some(value),
        };
        let text = |key| Some(field(key)?.as_str()?.to_owned());

        let features = written.default_features();
        let mut dependencies = Vec::new();
        for (table, is_for_tests) in [
            (&written.dependencies, false),
            (&written.dev_dependencies, true),
        ] {
            for (name, source) in table {
                let mut source = long_form(source);
                let mut base = folder;
                if source.remove("workspace").is_some() {
                    let inherited = workspace.dependencies.get(name).with_context(|| {
                        format!("`{name}` is to come from a workspace, and none above it has that")
                    })?;
                    let own = std::mem::replace(&mut source, long_form(inherited));
                    add_features(&mut source, features_of(&own));
                    source.extend(own.into_iter().filter(|(key, _)| key == "optional"));
                    base = &workspace_folder;
                }
                let passed_on = features.iter().filter_map(|entry| {
                    let (of, feature) = entry.split_once('/')?;
                    (of.trim_end_matches('?') == name).then(|| feature.to_owned())
                });
                add_features(&mut source, passed_on.collect());
                let is_on = features.contains(name) || features.contains(&format!("dep:{name}"));
                if source.remove("optional") != Some(true.into()) || is_on {
                    let path = source.get("path").and_then(Value::as_str);
                    dependencies.push(Dependency {
                        name: name.clone(),
                        folder: path.map(|path| base.join(path)),
                        source,
                        is_for_tests,
                    });
                }
            }
        }
        let name = written.lib.name.as_deref().unwrap_or(package);
        let root = written.lib.path.as_deref().unwrap_or("src/lib.rs");
        let program_root = match &written.bin[..] {
            [
                CargoTarget {
                    path: Some(path), ..
                },
            ] => path,
            _ => "src/main.rs",
        };
        Ok(Self {
            name: name.replace('-', "_"),
            edition: text("edition").unwrap_or("2015".into()),
            authors: strings(field("authors")),
            description: text("description"),
            root: root.trim_start_matches("./").into(),
            program_root: program_root.trim_start_matches("./").into(),
            is_proc_macro: written.lib.proc_macro,
            features,
            dependencies,
            tests: written.test,
        })
    }
}

impl WrittenManifest {
    fn read(path: &Path) -> Result<Self> {
        toml::from_str(&files::read_text(path)?)
            .with_context(|| format!("cannot read {}", path.display()))
    }

    fn default_features(&self) -> BTreeSet<String> {
        let mut waiting = Vec::from_iter(self.features.get("default").map(|_| "default"));
        let mut on = BTreeSet::new();
        while let Some(feature) = waiting.pop() {
            if on.insert(feature.to_owned()) {
                let implied = self.features.get(feature).into_iter().flatten();
                waiting.extend(implied.map(String::as_str));
                // `rand/std` turns `rand` on, and `rand?/std` does not.
                waiting.extend(feature.split_once('/').map(|(dependency, _)| dependency));
            }
        }
        on
    }
}

pub fn long_form(source: &Value) -> Table {
    match source {
        Value::Table(table) => table.clone(),
        version => Table::from_iter([("version".into(), version.clone())]),
    }
}

pub fn features_of(source: &Table) -> Vec<String> {
    strings(source.get("features"))
}

pub fn add_features(source: &mut Table, mut more: Vec<String>) {
    let known = features_of(source);
    more.retain(|feature| !known.contains(feature));
    if !more.is_empty() {
        source.insert("features".into(), [known, more].concat().into());
    }
}

fn strings(list: Option<&Value>) -> Vec<String> {
    let items = list.and_then(Value::as_array).into_iter().flatten();
    items.flat_map(Value::as_str).map(String::from).collect()
}
