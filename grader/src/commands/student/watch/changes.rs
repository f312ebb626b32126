//! Notices saves. The files themselves say whether anything has changed, however an editor
//! saves; events from the system only say when to look.

use crate::course::ExerciseId;
use crate::support::digest::Digest;
use crate::support::files;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

const EXERCISES: &str = "exercises";
const FOLDERS: [&str; 3] = [EXERCISES, "fixtures", "solutions"];

/// An editor that saves by renaming takes several steps.
const SETTLING: Duration = Duration::from_millis(30);
const POLLING: Duration = Duration::from_millis(250);
/// A drive may accept a watcher and never tell it anything.
const POLLING_BESIDE_EVENTS: Duration = Duration::from_secs(2);

pub struct SaveWatcher {
    root: PathBuf,
    /// There is none if the files are polled.
    watcher: Option<RecommendedWatcher>,
    events: Receiver<()>,
    next_look: Instant,
    /// The state of each entry of the watched folders, at the last look.
    known: BTreeMap<PathBuf, Digest>,
}

/// Something has changed among the exercises, the fixtures or the solutions.
pub struct NoticedSave {
    /// The exercises in whose own folders something has changed.
    pub exercises: Vec<ExerciseId>,
}

impl SaveWatcher {
    /// Listens to the system's events if it can, and polls if it cannot.
    pub fn listening(root: &Path) -> Self {
        let (sender, events) = channel();
        Self {
            watcher: listen(root, sender).ok(),
            events,
            ..Self::polling(root)
        }
    }

    pub fn polling(root: &Path) -> Self {
        Self {
            root: root.into(),
            watcher: None,
            events: channel().1,
            next_look: Instant::now(),
            known: look(root),
        }
    }

    /// Returns what has changed since the last call, if anything has.
    pub fn take_save(&mut self) -> Option<NoticedSave> {
        let now = Instant::now();
        if self.events.try_iter().count() > 0 {
            self.next_look = self.next_look.min(now + SETTLING);
        }
        if now < self.next_look {
            return None;
        }
        let before = std::mem::replace(&mut self.known, look(&self.root));
        let pause = match self.watcher {
            Some(_) => POLLING_BESIDE_EVENTS,
            None => POLLING,
        };
        // On a slow drive, looking must leave time for the keys.
        self.next_look = Instant::now() + pause.max(now.elapsed() * 4);
        if before == self.known {
            return None;
        }
        let changed = self.known.iter().filter(|&(path, digest)| {
            path.starts_with(self.root.join(EXERCISES)) && before.get(path) != Some(digest)
        });
        let exercises = changed
            .filter_map(|(path, _)| ExerciseId::from_folder_name(&files::name_of(path)))
            .collect();
        Some(NoticedSave { exercises })
    }
}

fn listen(root: &Path, sender: Sender<()>) -> notify::Result<RecommendedWatcher> {
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        if !event.is_ok_and(|event| event.kind.is_access()) {
            // Nobody listens once watch mode is over.
            let _ = sender.send(());
        }
    })?;
    for folder in [EXERCISES, "fixtures"] {
        watcher.watch(&root.join(folder), RecursiveMode::Recursive)?;
    }
    Ok(watcher)
}

/// What cannot be read counts as empty, as the check will say what is wrong with it.
fn look(root: &Path) -> BTreeMap<PathBuf, Digest> {
    let mut known = BTreeMap::new();
    for folder in FOLDERS {
        let entries = files::list(&root.join(folder)).unwrap_or_default();
        for entry in entries.into_iter().filter(|entry| matters(entry)) {
            let paths = if entry.is_dir() {
                files::walk_readable(&entry)
            } else {
                vec![entry.clone()]
            };
            let states = paths.iter().filter(|path| matters(path)).map(|path| {
                let metadata = path.metadata().ok();
                let stamp = metadata.map(|metadata| (metadata.len(), metadata.modified().ok()));
                // Some drives keep times too coarsely to tell two saves apart.
                let is_code =
                    folder == EXERCISES && path.extension().is_some_and(|end| end == "rs");
                let text = is_code.then(|| files::read_text(path).ok()).flatten();
                (path, stamp, text)
            });
            known.insert(entry, Digest::of(Vec::from_iter(states)));
        }
    }
    known
}

/// What editors and Cargo leave beside the code does not matter.
fn matters(path: &Path) -> bool {
    let name = files::name_of(path);
    !(name.ends_with(['~', '#']) || name == "target" || name == "Cargo.lock")
}
