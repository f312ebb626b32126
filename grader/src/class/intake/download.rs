//! Tells whether a path holds a class or one submission, and finds the hand-ins in it.

use super::errors::ReadError;

use super::item::{
    FolderItem, NamedItem, NamedItems, SubmittedFile, SubmittedFolder, extension, has_extension,
    shown, stem,
};
use super::owners::{HandIn, assign, labels};
use super::platform::PlatformLabel;
use super::{gradescope, search, unzipping};
use crate::course::Course;
use crate::support::files;
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;

const MAX_WRAPPERS: usize = 4;

#[derive(Debug)]
pub struct Download {
    /// They are sorted by their senders' names.
    pub hand_ins: Vec<HandIn>,
    /// The names of files beside the submissions that are no one's, such as a roster.
    pub strays: Vec<String>,
}

pub fn find_submissions(path: &Path, course: &Course) -> Result<Download> {
    let real = (path.canonicalize()).with_context(|| format!("cannot find {}", path.display()))?;
    let name = files::name_of(&real).into_owned();
    let is_zip = !real.is_dir();
    ensure!(
        !is_zip || (has_extension(&name, "zip") && real.is_file()),
        "{} is neither a folder nor a .zip; unpack it, and name the folder",
        path.display()
    );
    let top = match is_zip {
        true => FolderItem::File(SubmittedFile::OnDisk(real)),
        false => FolderItem::Folder(SubmittedFolder::OnDisk(real)),
    };
    let mut children = inside(&top).map_err(|error| error.about(path))?;
    let mut strays = Vec::new();
    if let Some(wrapped) = wrapped_download(&children, MAX_WRAPPERS) {
        children = wrapped.children;
        strays = wrapped.strays;
    }
    // Zipping a folder wraps it. In a folder on disk, a lone folder is a class of one.
    while let [(wrapper, folder @ FolderItem::Folder(_))] = &children[..]
        && is_zip
        && PlatformLabel::read(wrapper).is_none()
        && !is_one_submission(&children, course, path)?
    {
        children = inside(folder).map_err(|error| error.about(path))?;
    }
    let submitters = gradescope::take_submitters(&mut children, path)?;
    let is_exercise = search::exercise_named(&name, course).is_some()
        && children.iter().any(|(name, _)| name == "src");
    if is_exercise || is_one_submission(&children, course, path)? {
        let mut hand_ins = assign(vec![(name.clone(), top.clone())], &submitters, path);
        if is_exercise {
            hand_ins[0].parts = vec![(name, top)];
        }
        return Ok(Download { hand_ins, strays });
    }
    let (others, handed_in): (NamedItems, NamedItems) = children.into_iter().partition(is_stray);
    strays.extend(others.iter().map(|(name, _)| shown(name)));
    ensure!(
        !handed_in.is_empty(),
        "{} holds no submissions; it should have a folder or a zip for each student",
        path.display()
    );
    let hand_ins = assign(handed_in, &submitters, path);
    Ok(Download { hand_ins, strays })
}

fn inside(item: &FolderItem) -> Result<NamedItems, ReadError> {
    match item {
        FolderItem::Folder(folder) => folder.children(),
        FolderItem::File(zip) => {
            unzipping::open(zip, unzipping::CLASS, &mut unzipping::ZipCost::default())?.children()
        }
        FolderItem::Unreadable(why) => Err(ReadError::Refused((*why).into())),
    }
}

/// Says whether it is one of the staff's own files, such as a roster. Any other file may be someone's work.
fn is_stray((name, item): &NamedItem) -> bool {
    let extension = extension(name);
    let tables = ["csv", "tsv", "xlsx", "ods", "json", "yml", "yaml", "toml"];
    let is_text = ["", "md", "txt"].contains(&&*extension)
        && ["readme", "notes", "roster"].contains(&&*stem(name).to_lowercase());
    let is_staffs = tables.contains(&&*extension) || is_text;
    is_staffs && matches!(item, FolderItem::File(_)) && PlatformLabel::read(name).is_none()
}

/// A platform's download that lies alone in a folder.
struct WrappedDownload {
    children: NamedItems,
    /// The names of the staff's files beside it.
    strays: Vec<String>,
}

fn wrapped_download(children: &NamedItems, depth: usize) -> Option<WrappedDownload> {
    let (strays, rest): (Vec<_>, Vec<_>) = children.iter().partition(|child| is_stray(child));
    let [(name, item)] = &rest[..] else {
        return None;
    };
    let can_open = has_extension(name, "zip") || item.is_folder();
    if depth == 0
        || !can_open
        || gradescope::is_export(children)
        || PlatformLabel::read(name).is_some()
    {
        return None;
    }
    // What cannot be opened here is reported when it is read as a submission.
    let inner = inside(item).ok()?;
    let is_download = gradescope::is_export(&inner) || labels(&inner).iter().any(Option::is_some);
    let mut wrapped = if is_download {
        WrappedDownload {
            children: inner,
            strays: Vec::new(),
        }
    } else {
        wrapped_download(&inner, depth - 1)?
    };
    wrapped
        .strays
        .extend(strays.iter().map(|(name, _)| shown(name)));
    Some(wrapped)
}

/// Says whether the exercises lie right here. Refuses if students seem to lie beside them.
fn is_one_submission(children: &NamedItems, course: &Course, path: &Path) -> Result<bool> {
    let is_exercises = |(name, item): &&NamedItem| {
        let is_zip = has_extension(name, "zip");
        (name == "exercises" && item.is_folder())
            || (search::exercise_named(name, course).is_some() && (is_zip || item.holds("src")))
    };
    let (own, others): (Vec<_>, Vec<_>) = children.iter().partition(is_exercises);
    let Some((exercises, _)) = own.first() else {
        return Ok(false);
    };
    if children.iter().any(search::is_fixtures) {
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
