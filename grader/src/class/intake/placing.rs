//! Decides what is the code of each exercise, or that a person has to.

use super::entry::Contents;
use super::item::{Stored, Trouble, shown, within};
use super::search::{Candidate, Costs, Found, Refusal};
use crate::course::Course;
use crate::course::sources::{LIB, MAX_BYTES, MAX_FILES, Sources};
use crate::course::step::Step;
use crate::support::words;
use anyhow::Result;
use std::collections::BTreeSet;

const MAX_CANDIDATES: usize = 20;
const MAX_LOOSE_FILES: usize = 50;
/// In one note, or refused in one submission.
const MAX_NAMES: usize = 10;

struct Unread {
    path: String,
    trouble: Trouble,
}

pub fn place(mut found: Found, course: &Course) -> Result<Contents> {
    let mut contents = Contents::default();
    if let Some(limit) = found.gave_up {
        contents.undecided.extend(course.steps.iter().cloned());
        let note = format!("the submission holds more than the limit of {limit}; none was read");
        contents.notes.push(note);
        return Ok(contents);
    }
    for (step, folders) in std::mem::take(&mut found.candidates) {
        let has_root = |(_, files): &(String, Candidate)| files.iter().any(|(name, _)| name == LIB);
        let (crates, rootless): (Vec<_>, Vec<_>) = folders.into_iter().partition(has_root);
        for (folder, files) in rootless {
            let in_full = |(name, file)| (format!("{folder}/{name}"), file);
            found.loose.extend(files.into_iter().map(in_full));
        }
        choose(&step, &crates, &mut contents, &mut found.refusals)?;
    }
    for refusal in &found.refusals {
        if let Costs::Exercise(step) = &refusal.costs {
            contents.code.remove(step);
            contents.undecided.insert(step.clone());
        }
    }
    hold_back_zeros(&found, course, &mut contents)?;
    contents.notes.extend(notes(&found));
    if contents == Contents::default() {
        contents.notes.push("no exercise was found".into());
    }
    Ok(contents)
}

/// Takes the code if all candidates agree on it.
fn choose(
    step: &Step,
    crates: &[(String, Candidate)],
    contents: &mut Contents,
    refusals: &mut Vec<Refusal>,
) -> Result<()> {
    let mut chosen: Option<Sources> = None;
    let mut differ = crates.len() > MAX_CANDIDATES;
    for (folder, files) in crates {
        if differ {
            break;
        }
        match (read(folder, files), &chosen) {
            (Ok(sources), None) => chosen = Some(sources),
            (Ok(sources), Some(first)) => differ = !is_duplicate(first, &sources),
            (Err(Unread { path, trouble }), _) => match trouble {
                Trouble::Machine(error) => return Err(error.into()),
                Trouble::Refused(why) => {
                    let costs = Costs::Exercise(step.clone());
                    refusals.push(Refusal { path, why, costs });
                }
            },
        }
    }
    if differ {
        let (number, names) = (crates.len(), names(crates.iter().map(|(name, _)| name)));
        let note = format!("{step} has {number} candidates; keep one of {names}");
        contents.notes.push(note);
        contents.undecided.insert(step.clone());
    } else if let Some(sources) = chosen {
        contents.code.insert(step.clone(), sources);
    }
    Ok(())
}

/// Files that are not UTF-8 have no text to compare, so their bytes must agree.
fn is_duplicate(a: &Sources, b: &Sources) -> bool {
    a == b || (a.same_code(b) && a.0.keys().all(|name| a.text(name).is_some()))
}

fn read(folder: &str, files: &Candidate) -> Result<Sources, Unread> {
    let about = |path: &str, trouble| Unread {
        path: path.into(),
        trouble,
    };
    let refused = |why| Err(about(folder, Trouble::Refused(why)));
    if files.len() > MAX_FILES {
        return refused(format!(
            "holds more than the limit of {MAX_FILES} Rust files"
        ));
    }
    let (mut sources, mut total) = (Sources::default(), 0);
    for (name, file) in files {
        let content = file.bytes(MAX_BYTES);
        let content = content.map_err(|trouble| about(&format!("{folder}/{name}"), trouble))?;
        total += content.len() as u64;
        within(total, MAX_BYTES).map_err(|trouble| about(folder, trouble))?;
        let is_folder_too = |(other, _): &(String, Stored)| other.starts_with(&format!("{name}/"));
        let has_twin = sources.0.get(name).is_some_and(|twin| *twin != content);
        if has_twin || files.iter().any(is_folder_too) {
            return refused(format!("holds {} twice", shown(name)));
        }
        sources.0.insert(name.clone(), content);
    }
    Ok(sources)
}

/// An exercise without work earns 0, unless the work may be in what could not be placed.
fn hold_back_zeros(found: &Found, course: &Course, contents: &mut Contents) -> Result<()> {
    let is_opaque = |refusal: &Refusal| matches!(refusal.costs, Costs::Anything);
    let only_other_files =
        contents.code.is_empty() && contents.undecided.is_empty() && !found.others.is_empty();
    let mut could_be_anything = only_other_files
        || found.refusals.iter().any(is_opaque)
        || found.loose.len() > MAX_LOOSE_FILES;
    let mut loose_functions = BTreeSet::new();
    for (_, file) in found.loose.iter().take(MAX_LOOSE_FILES) {
        match file.bytes(MAX_BYTES) {
            Ok(bytes) => loose_functions.extend(functions(&bytes)),
            Err(Trouble::Refused(_)) => could_be_anything = true,
            Err(Trouble::Machine(error)) => return Err(error.into()),
        }
    }
    if !could_be_anything && loose_functions.is_empty() {
        return Ok(());
    }
    for step in &course.steps {
        let stub = course.stub(step)?.rust_only();
        let has_work = (contents.code.get(step)).is_some_and(|code| !code.same_code(&stub));
        let mut wanted = stub.0.values().flat_map(|bytes| functions(bytes));
        if !has_work && (could_be_anything || wanted.any(|name| loose_functions.contains(&name))) {
            contents.code.remove(step);
            contents.undecided.insert(step.clone());
        }
    }
    Ok(())
}

/// The words after `fn`. The code need not parse.
fn functions(code: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(code);
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let pairs = words.windows(2).filter(|pair| pair[0] == "fn");
    pairs.map(|pair| pair[1].into()).collect()
}

fn notes(found: &Found) -> Vec<String> {
    let (first, rest) = (found.refusals).split_at(found.refusals.len().min(MAX_NAMES));
    let in_words = |refusal: &Refusal| format!("{} {}", shown(&refusal.path), refusal.why);
    let mut notes: Vec<String> = first.iter().map(in_words).collect();
    let mut list = |what: &str, paths: Vec<&String>| {
        if !paths.is_empty() {
            notes.push(format!("{what}: {}", names(paths.into_iter())));
        }
    };
    list("also refused", rest.iter().map(|one| &one.path).collect());
    list(
        "not placed, as an exercise is a folder of its name with src/lib.rs",
        found.loose.iter().map(|(path, _)| path).collect(),
    );
    list("not Rust, so not taken", found.others.iter().collect());
    notes
}

fn names<'n>(paths: impl ExactSizeIterator<Item = &'n String>) -> String {
    let more = paths.len().saturating_sub(MAX_NAMES);
    let first = words::join(paths.take(MAX_NAMES).map(|path| shown(path)), ", ");
    match more {
        0 => first,
        _ => format!("{first} and {more} more"),
    }
}
