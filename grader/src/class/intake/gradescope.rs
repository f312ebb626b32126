//! Gradescope's "Export submissions": numbered folders, and a file that says whose each is.

use super::item::{Children, Item};
use crate::support::files;
use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

const METADATA: &str = "submission_metadata.yml";
/// It holds the autograder's output for every attempt.
const MAX_METADATA_BYTES: u64 = 128 << 20;

/// By the name of their submission's folder. A group has several.
pub type Submitters = BTreeMap<String, Vec<Submitter>>;

#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
}

#[derive(Deserialize)]
pub struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    pub name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    pub number: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    pub email: Option<String>,
}

pub fn is_export(children: &Children) -> bool {
    children.iter().any(|(name, _)| name == METADATA)
        && children.iter().any(|(name, _)| is_submission(name))
}

fn is_submission(name: &str) -> bool {
    (name.strip_prefix("submission_")).is_some_and(|number| number.parse::<u64>().is_ok())
}

/// Takes the metadata out of `children`. There is no one unless they are an export.
pub fn take_submitters(children: &mut Children, class: &Path) -> Result<Submitters> {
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
            children.push((folder.clone(), Item::Unreadable("is not in the export")));
        }
    }
    Ok(submitters)
}

fn read(metadata: &Item) -> Result<Submitters> {
    let Item::File(file) = metadata else {
        return Err(anyhow!("{METADATA} is not a file"));
    };
    let bytes = (file.bytes(MAX_METADATA_BYTES)).map_err(|it| it.about(METADATA.as_ref()))?;
    let text = files::decode(&bytes).map_err(|error| error.context(METADATA))?;
    let all: BTreeMap<String, Submission> = serde_norway::from_str(&text)
        .map_err(|error| anyhow!("{METADATA} cannot be read: {error}"))?;
    ensure!(!all.is_empty(), "{METADATA} lists no one");
    Ok((all.into_iter().map(|(folder, it)| (folder, it.submitters))).collect())
}
