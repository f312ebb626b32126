//! Says whose each file or folder of a class is, and so makes each student's hand-in.

use super::gradescope::{Submitter, Submitters};
use super::item::{
    FolderItem, NamedItems, SubmittedFile, SubmittedFolder, has_extension, is_other_archive, shown,
    stem,
};
use super::placing::{self, SubmissionContents};
use super::platform::{Platform, PlatformLabel, anonymous_id};
use super::search;
use super::sender::{NameOrigin, Sender};
use crate::course::Course;
use crate::support::files;
use anyhow::{Context, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

/// One student's submission, not yet read.
#[derive(Clone, Debug)]
pub struct HandIn {
    pub sender: Sender,
    pub late: bool,
    /// The path of its own folder or file, or else of the one that holds it.
    pub path: PathBuf,
    /// Its files and folders. The submission's own folder adds no name to the paths within.
    pub(super) parts: NamedItems,
}

impl HandIn {
    /// Takes a folder that is known to be one student's, however much it looks like a class.
    pub fn single(folder: &Path) -> Self {
        let whole = FolderItem::Folder(SubmittedFolder::OnDisk(folder.to_owned()));
        Self {
            sender: Sender::named(&files::name_of(folder)),
            late: false,
            path: folder.to_owned(),
            parts: vec![(String::new(), whole)],
        }
    }

    /// Fails only for a fault of the machine. What is wrong with the submission is in the notes.
    pub fn read(&self, course: &Course) -> Result<SubmissionContents> {
        let read = || placing::place(search::search(&self.parts, course)?, course);
        read().with_context(|| format!("cannot read {}", shown(&self.path.to_string_lossy())))
    }
}

struct Owner {
    hand_in: HandIn,
    /// The name to use if another student has theirs.
    full_name: String,
}

/// Gives each of the `children` of `class` to a student.
pub fn assign(children: NamedItems, submitters: &Submitters, class: &Path) -> Vec<HandIn> {
    let mut owners = Vec::new();
    let mut places = BTreeMap::new();
    for ((name, item), label) in children.iter().zip(labels(&children)) {
        if let Some(group) = submitters.get(name).filter(|group| !group.is_empty()) {
            owners.extend((group.iter()).map(|who| Owner::by_submitter(who, name, item, class)));
            continue;
        }
        let Some(label) = label else {
            owners.push(Owner::by_file_name(name, item, class));
            continue;
        };
        let place = *places.entry((label.platform, label.id)).or_insert_with(|| {
            owners.push(Owner::by_label(&label, item, class));
            owners.len() - 1
        });
        let part = label
            .file
            .unwrap_or(if item.is_folder() { "" } else { name });
        let hand_in = &mut owners[place].hand_in;
        hand_in.late |= label.late;
        hand_in.parts.push((part.into(), item.clone()));
    }
    with_distinct_names(owners)
}

/// Reads what a platform's name for it says of each child.
pub fn labels(children: &NamedItems) -> Vec<Option<PlatformLabel<'_>>> {
    let mut labels: Vec<_> = children
        .iter()
        .map(|(name, _)| PlatformLabel::read(name))
        .collect();
    let is_canvas = |label: &PlatformLabel| label.platform == Platform::Canvas;
    let canvas = || labels.iter().flatten().filter(|label| is_canvas(label));
    let ids: BTreeSet<_> = canvas().map(|label| label.id).collect();
    let people: BTreeSet<_> = canvas().map(|label| (label.id, label.student)).collect();
    let files: BTreeSet<_> = canvas()
        .map(|label| stem(label.file.unwrap_or_default()))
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

impl Owner {
    /// Makes the owner of this one item.
    fn by_file_name(name: &str, item: &FolderItem, class: &Path) -> Self {
        let is_packed = !item.is_folder() && (has_extension(name, "zip") || is_other_archive(name));
        let stem = stem(name).trim_end_matches(".tar");
        let mut hand_in = empty_hand_in(if is_packed { stem } else { name }, item, class);
        let part = if item.is_folder() { "" } else { name };
        hand_in.parts.push((part.into(), item.clone()));
        Self {
            hand_in,
            full_name: name.into(),
        }
    }

    /// Makes an owner of one of Gradescope's folders.
    fn by_submitter(who: &Submitter, folder: &str, item: &FolderItem, class: &Path) -> Self {
        let [name, email, number] = [&who.name, &who.email, &who.number].map(|text| {
            let text = text.as_deref().map(str::trim);
            text.filter(|text| !text.is_empty()).map(String::from)
        });
        let key = email.as_deref().or(number.as_deref()).unwrap_or(folder);
        let student = name.as_deref().unwrap_or(key);
        let mut owner = Self::by_file_name(folder, item, class);
        owner.full_name = format!("{student} ({key})");
        owner.hand_in.sender.name = student.nfc().collect();
        owner.hand_in.sender.origin = NameOrigin::Gradescope { email, number };
        owner
    }

    /// Makes the owner of all that bears the label's id, with no parts yet.
    fn by_label(label: &PlatformLabel, first: &FolderItem, class: &Path) -> Self {
        let student = match label.student.trim() {
            "" => label.id,
            student => student,
        };
        let (origin, id) = match label.platform {
            _ if anonymous_id(label.id).is_some() => (NameOrigin::Anonymous, None),
            Platform::Canvas if student != label.id => (NameOrigin::Canvas, Some(label.id)),
            Platform::Canvas | Platform::Moodle => (NameOrigin::Other, Some(label.id)),
        };
        let mut hand_in = empty_hand_in(student, first, class);
        hand_in.sender.platform_id = id.map(Into::into);
        hand_in.sender.origin = origin;
        Self {
            hand_in,
            full_name: format!("{student} ({})", label.id),
        }
    }
}

fn empty_hand_in(student: &str, item: &FolderItem, class: &Path) -> HandIn {
    HandIn {
        // macOS may store a letter and its accent apart.
        sender: Sender::named(&String::from_iter(student.nfc())),
        late: false,
        path: match item {
            FolderItem::File(SubmittedFile::OnDisk(own))
            | FolderItem::Folder(SubmittedFolder::OnDisk(own)) => own.clone(),
            _ => class.to_owned(),
        },
        parts: Vec::new(),
    }
}

fn with_distinct_names(owners: Vec<Owner>) -> Vec<HandIn> {
    let mut bearers: BTreeMap<String, usize> = BTreeMap::new();
    for Owner { hand_in, .. } in &owners {
        *bearers.entry(hand_in.sender.name.clone()).or_default() += 1;
    }
    let mut named = BTreeMap::new();
    for Owner {
        mut hand_in,
        full_name,
    } in owners
    {
        if bearers[&hand_in.sender.name] > 1 {
            hand_in.sender.name = full_name.nfc().collect();
        }
        let mut number = 1;
        while named.contains_key(&hand_in.sender.name) {
            number += 1;
            hand_in.sender.name = format!("{full_name} #{number}");
        }
        named.insert(hand_in.sender.name.clone(), hand_in);
    }
    named.into_values().collect()
}
