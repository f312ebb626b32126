//! Who handed in: whether a path holds a class or one submission, and what is whose.

use super::item::{Children, Folder, Item, Stored, Trouble};
use super::item::{has_extension, is_other_archive, split_extension};
use super::platform::{Label, Platform};
use super::{Entry, Roll, archive, search, shown};
use crate::course::Course;
use crate::support::files;
use anyhow::{Context, Result, bail, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

const MAX_WRAPPERS: usize = 4;

pub fn call(path: &Path, course: &Course) -> Result<Roll> {
    let real = (path.canonicalize()).with_context(|| format!("cannot find {}", path.display()))?;
    let name = files::name_of(&real).into_owned();
    let is_zip = !real.is_dir();
    ensure!(
        !is_zip || (has_extension(&name, "zip") && real.is_file()),
        "{} is neither a folder nor a .zip; unpack it, and name the folder",
        path.display()
    );
    let top = match is_zip {
        true => Item::File(Stored::OnDisk(real)),
        false => Item::Folder(Folder::OnDisk(real)),
    };
    let mut children = inside(&top).map_err(|trouble| trouble.about(path))?;
    let mut strays = Vec::new();
    if let Some((download, beside)) = wrapped_download(&children, MAX_WRAPPERS) {
        (children, strays) = (download, beside);
    }
    // Zipping a folder wraps it. In a folder on disk, a lone folder is a class of one.
    while let [(wrapper, folder @ Item::Folder(_))] = &children[..]
        && is_zip
        && Label::read(wrapper).is_none()
        && !is_one_submission(&children, course, path)?
    {
        children = inside(folder).map_err(|trouble| trouble.about(path))?;
    }
    let is_exercise = search::step_named(&name, course).is_some()
        && children.iter().any(|(name, _)| name == "src");
    if is_exercise || is_one_submission(&children, course, path)? {
        let mut entries = assign(vec![(name.clone(), top.clone())], path);
        if is_exercise {
            entries[0].parts = vec![(name, top)];
        }
        return Ok(Roll { entries, strays });
    }
    let (others, handed_in): (Children, Children) = children.into_iter().partition(is_stray);
    strays.extend(others.iter().map(|(name, _)| shown(name)));
    ensure!(
        !handed_in.is_empty(),
        "{} holds no submissions; it should have a folder or a zip for each student",
        path.display()
    );
    let entries = assign(handed_in, path);
    Ok(Roll { entries, strays })
}

fn inside(item: &Item) -> Result<Children, Trouble> {
    match item {
        Item::Folder(folder) => folder.children(),
        Item::File(zip) => {
            archive::open(zip, archive::CLASS, &mut archive::Cost::default())?.children()
        }
        Item::Unreadable(why) => Err(Trouble::Refused((*why).into())),
    }
}

/// The staff's own files, such as a roster. Any other file may be someone's work.
fn is_stray((name, item): &(String, Item)) -> bool {
    let (stem, extension) = split_extension(name);
    let tables = ["csv", "tsv", "xlsx", "ods", "json", "yml", "yaml", "toml"];
    let is_text = ["", "md", "txt"].contains(&&*extension)
        && ["readme", "notes", "roster"].contains(&&*stem.to_lowercase());
    let is_staffs = tables.contains(&&*extension) || is_text;
    is_staffs && matches!(item, Item::File(_)) && Label::read(name).is_none()
}

/// A platform's download that lies alone in a folder, and the names of the strays beside it.
fn wrapped_download(children: &Children, depth: usize) -> Option<(Children, Vec<String>)> {
    let (strays, rest): (Vec<_>, Vec<_>) = children.iter().partition(|child| is_stray(child));
    let [(name, item)] = &rest[..] else {
        return None;
    };
    let can_open = has_extension(name, "zip") || matches!(item, Item::Folder(_));
    if depth == 0 || !can_open || Label::read(name).is_some() {
        return None;
    }
    // What cannot be opened here is reported when it is read as a submission.
    let inner = inside(item).ok()?;
    let (download, mut beside) = match labels(&inner).iter().any(Option::is_some) {
        true => (inner, Vec::new()),
        false => wrapped_download(&inner, depth - 1)?,
    };
    beside.extend(strays.iter().map(|(name, _)| shown(name)));
    Some((download, beside))
}

/// Whether the exercises lie right here. Refuses if students seem to lie beside them.
fn is_one_submission(children: &Children, course: &Course, path: &Path) -> Result<bool> {
    let is_exercises = |(name, item): &&(String, Item)| {
        let is_zip = has_extension(name, "zip");
        (name == "exercises" && matches!(item, Item::Folder(_)))
            || (search::step_named(name, course).is_some() && (is_zip || item.holds("src")))
    };
    let (own, others): (Vec<_>, Vec<_>) = children.iter().partition(is_exercises);
    let Some((exercises, _)) = own.first() else {
        return Ok(false);
    };
    if (children.iter()).any(|(name, item)| name == "fixtures" && item.holds("course.toml")) {
        return Ok(true);
    }
    for child @ (name, _) in others {
        let is_the_courses = ["solutions", "grader", "target", "handin.zip"].contains(&&**name);
        if !is_the_courses && search::finds_exercises(child, course) {
            bail!(
                "{} holds `{}`, like one submission, and `{}`, like a class; move what is one \
                 student's into a folder of its own there",
                path.display(),
                shown(exercises),
                shown(name)
            );
        }
    }
    Ok(true)
}

fn labels(children: &Children) -> Vec<Option<Label<'_>>> {
    let mut labels: Vec<_> = children.iter().map(|(name, _)| Label::read(name)).collect();
    let is_canvas = |label: &Label| label.platform == Platform::Canvas;
    let canvas = || labels.iter().flatten().filter(|label| is_canvas(label));
    let ids: BTreeSet<_> = canvas().map(|label| label.id).collect();
    let people: BTreeSet<_> = canvas().map(|label| (label.id, label.student)).collect();
    let files: BTreeSet<_> = canvas()
        .map(|label| split_extension(label.file).0)
        .collect();
    let uploads: BTreeSet<_> = canvas().map(|label| (label.id, label.attachment)).collect();
    // Names such as `ada_2027_1_lab.zip` or `lab_2027_1_ada.zip` only look like Canvas's.
    if people.len() > ids.len() || files.len() > uploads.len() {
        for label in &mut labels {
            label.take_if(|label| is_canvas(label));
        }
    }
    labels
}

/// Gives each file or folder to a student.
fn assign(children: Children, path: &Path) -> Vec<Entry> {
    // Each with the name to use if another student has theirs.
    let mut entries: Vec<(Entry, String)> = Vec::new();
    let mut places = BTreeMap::new();
    for ((name, item), label) in children.iter().zip(labels(&children)) {
        let is_folder = matches!(item, Item::Folder(_));
        let entry = |student: &str, id: Option<&str>| Entry {
            // macOS may store a letter and its accent apart.
            student: student.nfc().collect(),
            platform_id: id.map(Into::into),
            late: false,
            path: match item {
                Item::File(Stored::OnDisk(own)) | Item::Folder(Folder::OnDisk(own)) => own.clone(),
                _ => path.to_owned(),
            },
            parts: Vec::new(),
        };
        let Some(label) = label else {
            let is_packed = !is_folder && (has_extension(name, "zip") || is_other_archive(name));
            let stem = split_extension(name).0.trim_end_matches(".tar");
            let mut entry = entry(if is_packed { stem } else { name }, None);
            let part = if is_folder { "" } else { name };
            entry.parts.push((part.into(), item.clone()));
            entries.push((entry, name.clone()));
            continue;
        };
        let place = *places.entry((label.platform, label.id)).or_insert_with(|| {
            let student = Some(label.student.trim()).filter(|name| !name.is_empty());
            let student = student.unwrap_or(label.id);
            let in_full = format!("{student} ({})", label.id);
            entries.push((entry(student, Some(label.id)), in_full));
            entries.len() - 1
        });
        let part = match label.file {
            "" if !is_folder => name,
            file => file,
        };
        entries[place].0.late |= label.late;
        entries[place].0.parts.push((part.into(), item.clone()));
    }
    with_distinct_names(entries)
}

fn with_distinct_names(entries: Vec<(Entry, String)>) -> Vec<Entry> {
    let mut bearers: BTreeMap<String, usize> = BTreeMap::new();
    for (entry, _) in &entries {
        *bearers.entry(entry.student.clone()).or_default() += 1;
    }
    let mut named = BTreeMap::new();
    for (mut entry, in_full) in entries {
        if bearers[&entry.student] > 1 {
            entry.student = in_full.nfc().collect();
        }
        let mut number = 1;
        while named.contains_key(&entry.student) {
            number += 1;
            entry.student = format!("{in_full} #{number}");
        }
        named.insert(entry.student.clone(), entry);
    }
    named.into_values().collect()
}
