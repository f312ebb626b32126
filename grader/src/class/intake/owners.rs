//! Whose each file or folder of a class is.

use super::entry::HandIn;
use super::gradescope::{Submitter, Submitters};
use super::item::{
    FolderItem, NamedItems, SubmittedFile, SubmittedFolder, has_extension, is_other_archive,
    split_extension,
};
use super::platform::{Platform, PlatformLabel, anonymous_id};
use super::sender::{NameOrigin, Sender};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use unicode_normalization::UnicodeNormalization;

struct Owner {
    entry: HandIn,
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
        let part = match label.file {
            "" if !item.is_folder() => name,
            file => file,
        };
        let entry = &mut owners[place].entry;
        entry.late |= label.late;
        entry.parts.push((part.into(), item.clone()));
    }
    with_distinct_names(owners)
}

/// What a platform's name for it says of each child.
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

impl Owner {
    /// Of this one item.
    fn by_file_name(name: &str, item: &FolderItem, class: &Path) -> Self {
        let is_packed = !item.is_folder() && (has_extension(name, "zip") || is_other_archive(name));
        let stem = split_extension(name).0.trim_end_matches(".tar");
        let mut entry = empty_entry(if is_packed { stem } else { name }, item, class);
        let part = if item.is_folder() { "" } else { name };
        entry.parts.push((part.into(), item.clone()));
        Self {
            entry,
            full_name: name.into(),
        }
    }

    /// Of one of Gradescope's folders.
    fn by_submitter(who: &Submitter, folder: &str, item: &FolderItem, class: &Path) -> Self {
        let [name, email, number] = [&who.name, &who.email, &who.number].map(|text| {
            let text = text.as_deref().map(str::trim);
            text.filter(|it| !it.is_empty()).map(String::from)
        });
        let key = email.as_deref().or(number.as_deref()).unwrap_or(folder);
        let student = name.as_deref().unwrap_or(key);
        let mut owner = Self::by_file_name(folder, item, class);
        owner.full_name = format!("{student} ({key})");
        owner.entry.sender.name = student.nfc().collect();
        owner.entry.sender.origin = NameOrigin::Gradescope { email, number };
        owner
    }

    /// Of all that bears the label's id, with no parts yet.
    fn by_label(label: &PlatformLabel, first: &FolderItem, class: &Path) -> Self {
        let student = match label.student.trim() {
            "" => label.id,
            student => student,
        };
        let (origin, id) = match label.platform {
            _ if anonymous_id(label.id).is_some() => (NameOrigin::Anonymous, None),
            Platform::Canvas if student != label.id => (NameOrigin::Canvas, Some(label.id)),
            _ => (NameOrigin::Other, Some(label.id)),
        };
        let mut entry = empty_entry(student, first, class);
        entry.sender.platform_id = id.map(Into::into);
        entry.sender.origin = origin;
        Self {
            entry,
            full_name: format!("{student} ({})", label.id),
        }
    }
}

fn empty_entry(student: &str, item: &FolderItem, class: &Path) -> HandIn {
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
    for Owner { entry, .. } in &owners {
        *bearers.entry(entry.sender.name.clone()).or_default() += 1;
    }
    let mut named = BTreeMap::new();
    for Owner {
        mut entry,
        full_name,
    } in owners
    {
        if bearers[&entry.sender.name] > 1 {
            entry.sender.name = full_name.nfc().collect();
        }
        let mut number = 1;
        while named.contains_key(&entry.sender.name) {
            number += 1;
            entry.sender.name = format!("{full_name} #{number}");
        }
        named.insert(entry.sender.name.clone(), entry);
    }
    named.into_values().collect()
}
