//! A folder of made-up submissions.

mod finding;
mod limits;
mod misplaced_work;
mod zip_methods;

use crate::class::intake::{self, HandIn, SubmissionContents};
use crate::course::Course;
use crate::support::files;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use zip::write::SimpleFileOptions;

const PICTURES: &str = "exercises/01_pictures/src/lib.rs";
const SYMMETRY: &str = "exercises/02_symmetry/src/lib.rs";

type Files<'f> = &'f [(&'f str, &'f [u8])];

fn zip(files: Files) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

struct Inbox {
    course: Course,
    folder: tempfile::TempDir,
}

impl Inbox {
    fn with(content: Files) -> Self {
        let toy = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/toy");
        let inbox = Self {
            course: Course::find(&toy).unwrap(),
            folder: tempfile::tempdir().unwrap(),
        };
        for (name, bytes) in content {
            files::write_unsynced(&inbox.path(name), bytes).unwrap();
        }
        inbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn entries(&self, name: &str) -> Vec<HandIn> {
        intake::find_submissions(&self.path(name), &self.course)
            .unwrap()
            .hand_ins
    }

    fn refusal(&self, name: &str) -> String {
        format!(
            "{:#}",
            intake::find_submissions(&self.path(name), &self.course).unwrap_err()
        )
    }

    /// A line for each student: `ada 01=CODE 02?`, where `?` is undecided.
    fn outline(&self, name: &str) -> Vec<String> {
        let line = |entry: &HandIn| {
            let SubmissionContents {
                code, undecided, ..
            } = entry.read(&self.course).unwrap();
            let mut line = entry.sender.name.clone();
            for exercise in &self.course.exercise_ids {
                if let Some(sources) = code.get(exercise) {
                    line += &format!(" {}={}", exercise.id, sources.text("src/lib.rs").unwrap());
                }
                if undecided.contains(exercise) {
                    line += &format!(" {}?", exercise.id);
                }
            }
            line
        };
        self.entries(name).iter().map(line).collect()
    }

    fn contents(&self, student: &str) -> SubmissionContents {
        let entries = self.entries("");
        let entry = entries.iter().find(|entry| entry.sender.name == student);
        entry.unwrap().read(&self.course).unwrap()
    }

    /// Hands in a zip that held `code` as its only exercise before it was damaged.
    #[track_caller]
    fn assert_code_or_empty_mark(&self, damaged: &[u8], code: &str) {
        std::fs::write(self.path("ada.zip"), damaged).unwrap();
        let contents = self.contents("ada");
        match contents.code.values().next() {
            Some(found) => assert_eq!(found.text("src/lib.rs").unwrap(), code),
            None => assert!(!contents.undecided.is_empty(), "{contents:?} {damaged:?}"),
        }
    }

    #[track_caller]
    fn assert_note(&self, student: &str, words: &str) {
        let notes = crate::support::words::join(self.contents(student).notes, "\n");
        assert!(notes.contains(words), "no {words:?} in:\n{notes}");
    }
}
