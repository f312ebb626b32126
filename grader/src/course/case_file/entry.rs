//! A file of cases, as it is written.

#![expect(
    dead_code,
    reason = "a key that is read by type is listed for the schema, and for \"did you mean\""
)]

use crate::course::document::ReadByType;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

/// Cases for one exercise.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub struct CaseFile {
    /// Keeps every case in this file from students.
    pub hidden: bool,
    /// Named grids, which this file can use as "@name".
    pub grids: BTreeMap<String, ReadByType>,
    pub case: Vec<CaseEntry>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct CaseEntry {
    /// What the case shows.
    #[cfg_attr(test, schemars(with = "String"))]
    pub name: Spanned<String>,
    /// The function.
    #[cfg_attr(test, schemars(with = "String"))]
    pub call: Spanned<String>,
    /// The arguments, by parameter name. A `&mut Rng` is left out.
    pub args: Option<BTreeMap<String, ReadByType>>,
    /// The seed for a `&mut Rng` parameter.
    #[cfg_attr(test, schemars(with = "Option<u32>"))]
    pub seed: Option<Spanned<u32>>,
    /// The expected result.
    pub returns: Option<ReadByType>,
    /// The expected state of `&mut` arguments, by parameter name.
    pub after: Option<BTreeMap<String, ReadByType>>,
    /// Rules from fixtures/rules that the answer must obey.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "Vec<String>"))]
    pub rules: Vec<Spanned<String>>,
    /// Files in the call's working folder: text by file name.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub files: BTreeMap<Spanned<String>, String>,
    /// Files that must be there afterwards: text by file name.
    #[serde(default)]
    #[cfg_attr(test, schemars(with = "BTreeMap<String, String>"))]
    pub files_after: BTreeMap<Spanned<String>, String>,
    /// How far off a float may be, absolutely or as a share.
    #[cfg_attr(test, schemars(with = "Option<f64>"))]
    pub tolerance: Option<Spanned<f64>>,
    /// Asks for generated inputs.
    #[cfg_attr(test, schemars(with = "Option<GenerateEntry>"))]
    pub generate: Option<Spanned<GenerateEntry>>,
    /// The group whose points the case counts for; the function's name if left out.
    pub group: Option<String>,
    /// Keeps the case from students.
    #[serde(default)]
    pub hidden: bool,
    /// Shown when the case gets a wrong answer or panics.
    pub hint: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct GenerateEntry {
    /// A function in solutions/generators.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub from: Option<Spanned<String>>,
    /// How many inputs; 30 if left out.
    #[cfg_attr(test, schemars(with = "Option<usize>"))]
    pub count: Option<Spanned<usize>>,
    /// Picks other inputs for this case.
    #[serde(default)]
    pub seed: u64,
    /// The generator's own arguments, by parameter name.
    pub with: Option<BTreeMap<String, ReadByType>>,
}
