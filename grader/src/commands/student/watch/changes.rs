//! Notices saves. The files themselves say whether anything has changed, however an editor
//! saves; events from the system only say when to look.

use crate::support::digest::Digest;
use crate::support::files;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const EXERCISES: &str = "exercises";
const FOLDERS: [&str; 3] = [EXERCISES, "fixtures", "solutions"];

/// An editor that saves by renaming takes several steps.
const SETTLING: Duration = Duration::from_millis(30);
const POLLING: Duration = Duration::from_millis(250);
/// A drive may accept a watcher and never tell it anything.
const POLLING_BESIDE_EVENTS: Duration = Duration::from_secs(2);

pub struct Changes {
    root: PathBuf,
    watcher: Option<RecommendedWatcher>,
    events: Receiver<()>,
    next_look: Instant,
    /// By the entries of the watched folders.
    known: BTreeMap<PathBuf, Digest>,
}

impl Changes {
    pub fn new(root: &Path, poll: bool) -> Self {
        let (sender, events) = channel();
        let watch = || -> notify::Result<_> {
            let mut watcher =
                notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                    if !event.is_ok_and(|event| event.kind.is_access()) {
                        // Nobody listens once watch mode is over.
                        let _ = sender.send(());
                    }
                })?;
            for folder in [EXERCISES, "fixtures"] {
                watcher.watch(&root.join(folder), RecursiveMode::Recursive)?;
            }
            Ok(watcher)
        };
        Self {
            root: root.into(),
            watcher: if poll { None } else { watch().ok() },
            events,
            next_look: Instant::now(),
            known: look(root),
        }
    }

    /// If anything has changed since the last time: the exercise folders that have.
    pub fn take(&mut self) -> Option<Vec<String>> {
        let now = Instant::now();
        if self.events.try_iter().count() > 0 {
            self.next_look = self.next_look.min(now + SETTLING);
        }
        if now < self.next_look {
            return None;
        }
        let before = std::mem::replace(&mut self.known, look(&self.root));
        let pause = (self.watcher.as_ref()).map_or(POLLING, |_| POLLING_BESIDE_EVENTS);
        // On a slow drive, looking must leave time for the keys.
        self.next_look = Instant::now() + pause.max(now.elapsed() * 4);
        let changed = self.known.iter().filter(|&(path, digest)| {
            path.starts_with(self.root.join(EXERCISES)) && before.get(path) != Some(digest)
        });
        let folders = changed.map(|(path, _)| files::name_of(path).into());
        (before != self.known).then(|| folders.collect())
    }
}

/// What cannot be read counts as empty: the check will say what is wrong with it.
fn look(root: &Path) -> BTreeMap<PathBuf, Digest> {
    let mut known = BTreeMap::new();
    for folder in FOLDERS {
        let entries = files::list(&root.join(folder)).unwrap_or_default();
        for entry in entries.into_iter().filter(|entry| matters(entry)) {
            let paths = match entry.is_dir() {
                true => files::walk_readable(&entry),
                false => vec![entry.clone()],
            };
            let paths = paths.iter().filter(|path| matters(path));
            let states = paths.map(|path| {
                let stamp = path.metadata().ok().map(|m| (m.len(), m.modified().ok()));
                // Some drives keep times too coarsely to tell two saves apart.
                let is_code =
                    folder == EXERCISES && path.extension().is_some_and(|end| end == "rs");
                let text = is_code.then(|| files::read_text(path).ok());
                (path, stamp, text)
            });
            known.insert(entry, Digest::of(states.collect::<Vec<_>>()));
        }
    }
    known
}

/// Not what editors and Cargo leave beside the code.
fn matters(path: &Path) -> bool {
    let name = files::name_of(path);
    !(name.ends_with(['~', '#']) || name == "target" || name == "Cargo.lock")
}
