//! Gradescope's "Export submissions": numbered folders, and a file that says whose each is.

use super::item::{FolderItem, NamedItems, shown};
use crate::support::files;
use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

const METADATA: &str = "submission_metadata.yml";
/// It holds the autograder's output for every attempt.
const MAX_METADATA_BYTES: u64 = 128 << 20;

/// The people who handed in, by the name of their submission's folder. A group has several.
pub type Submitters = BTreeMap<String, Vec<Submitter>>;

#[derive(Deserialize)]
struct ExportedSubmission {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize, PartialEq)]
pub struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    pub name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    pub number: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    pub email: Option<String>,
}

pub fn is_export(children: &NamedItems) -> bool {
    children.iter().any(|(name, _)| name == METADATA)
        && children.iter().any(|(name, _)| is_submission(name))
}

fn is_submission(name: &str) -> bool {
    (name.strip_prefix("submission_")).is_some_and(|number| number.parse::<u64>().is_ok())
}

/// Takes the metadata out of `children`. There is no one unless they are an export.
pub fn take_submitters(children: &mut NamedItems, class: &Path) -> Result<Submitters> {
    let place = children.iter().position(|(name, _)| name == METADATA);
    let Some(place) = place.filter(|_| is_export(children)) else {
        return Ok(Submitters::new());
    };
    let submitters = read(&children.remove(place).1).map_err(|error| {
        anyhow!(
            "{}: {error:#}; export the submissions again, or remove that file to grade them \
             under their folders' names",
            class.display()
        )
    })?;
    // Work that Gradescope has and the export lacks must not count as missing.
    for folder in submitters.keys() {
        if !children.iter().any(|(name, _)| name == folder) {
            children.push((
                folder.clone(),
                FolderItem::Unreadable("is not in the export"),
            ));
        }
    }
    Ok(submitters)
}

fn read(metadata: &FolderItem) -> Result<Submitters> {
    let FolderItem::File(file) = metadata else {
        return Err(anyhow!("{METADATA} is not a file"));
    };
    let bytes = (file.bytes(MAX_METADATA_BYTES)).map_err(|error| error.about(METADATA.as_ref()))?;
    let text = files::decode(&bytes).map_err(|error| error.context(METADATA))?;
    parse(&text)
}

/// Ruby ends a document with `...` if some text in it ends in an empty line. A file that is joined
/// from several has such lines in its middle, and all of its parts count.
fn parse(text: &str) -> Result<Submitters> {
    let text = with_explicit_starts(text);
    let mut all = Submitters::new();
    for document in serde_norway::Deserializer::from_str(&text) {
        let part = Option::<BTreeMap<String, ExportedSubmission>>::deserialize(document)
            .map_err(|error| anyhow!("{METADATA} cannot be read: {error}"))?;
        for (folder, ExportedSubmission { submitters }) in part.into_iter().flatten() {
            ensure!(
                all.get(&folder).is_none_or(|known| *known == submitters),
                "{METADATA} lists {} twice, for different people",
                shown(&folder)
            );
            all.insert(folder, submitters);
        }
    }
    ensure!(!all.is_empty(), "{METADATA} lists no one");
    Ok(all)
}

/// The parser knows YAML 1.1, where a later document must start with `---`. So that replaces each
/// `...`, unless an entry goes on below it. No text can hold such a line, and each line keeps its
/// number.
fn with_explicit_starts(text: &str) -> String {
    let is_blank = |text: &str| text.trim_start().chars().next().is_none_or(|c| c == '#');
    let is_end = |line: &str| line.strip_prefix("...").is_some_and(is_blank);
    let mut lines = Vec::from_iter(text.lines());
    let mut entry_goes_on = false;
    for line in lines.iter_mut().rev() {
        if is_end(line) {
            *line = if entry_goes_on { "" } else { "---" };
        } else if !is_blank(line) {
            entry_goes_on = line.starts_with(' ');
        }
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::parse;

    /// One entry, as Ruby writes it. Each document numbers its anchors from 1.
    fn entry(number: u32, name: &str) -> String {
        format!(
            "submission_{number}:\n  :first: &1\n  - :name: {name}\n  :submitters: *1\n  \
             :results:\n    output: |+\n      a\n      ...\n\n"
        )
    }

    fn names(text: &str) -> Vec<String> {
        let submitters = parse(text).unwrap().into_values().flatten();
        submitters.filter_map(|one| one.name).collect()
    }

    #[test]
    fn every_part_counts_however_documents_are_marked() {
        let entries = [entry(1, "Ada"), entry(2, "Bo"), entry(3, "Cy")];
        let marks = [
            "...\n",
            "...\n...\n",
            "... # end\n\n",
            "---\n",
            "...\n---\n",
            "...\n%YAML 1.1\n---\n",
        ];
        for between in marks {
            for end in ["", "...", "...\n"] {
                let text = format!("---\n{}{end}", entries.join(between));
                assert_eq!(names(&text), ["Ada", "Bo", "Cy"], "{text}");
                assert_eq!(names(&text.replace('\n', "\r\n")), ["Ada", "Bo", "Cy"]);
            }
        }
        let within = "submission_1:\n  :output: |+\n    a\n\n...\n  :submitters:\n  - :name: Ada\n";
        assert_eq!(names(within), ["Ada"]);
    }

    #[test]
    fn a_later_part_is_held_to_the_same_rules() {
        let after_ada = |more: &str| format!("{}...\n{more}", entry(1, "Ada"));
        let refusal = |text: &str| parse(text).err().unwrap().to_string();
        assert_eq!(names(&after_ada(&entry(1, "Ada"))), ["Ada"]);
        assert!(refusal(&after_ada(&entry(1, "Bo"))).contains("submission_1 twice"));
        assert!(refusal(&after_ada("submission_2: 5")).contains("line 11"));
        assert!(refusal("---\n...\n").contains("lists no one"));
    }
}
