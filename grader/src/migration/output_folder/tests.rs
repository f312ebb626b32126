//! Upgrades the folders that earlier releases stored, and opens them as `grade` does.

use super::*;
use crate::class::assignment::class::{CheckedWork, Class};
use crate::class::assignment::lines::LineId;
use crate::class::output::OutputFolder;
use crate::class::output::work::StoredWork;
use crate::class::results::StudentResult;
use crate::support::words;
use serde_json::json;
use std::collections::BTreeMap;
use std::io::Cursor;

const FIRST_RELEASE: &[u8] = include_bytes!("../../../tests/zips/stored-by-bbf9809.zip");
const SECOND_RELEASE: &[u8] = include_bytes!("../../../tests/zips/stored-by-6c750f1.zip");

/// Unpacks the zip's folder `marks`.
fn unpacked(zip: &[u8]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(zip)).unwrap();
    for number in 0..zip.len() {
        let entry = zip.by_index(number).unwrap();
        let name = entry.enclosed_name().unwrap();
        if let Ok(name) = name.strip_prefix("marks") {
            let text = std::io::read_to_string(entry).unwrap();
            files::write_unsynced(&root.path().join(name), text).unwrap();
        }
    }
    root
}

fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = files::walk(folder, MAX_FILES).unwrap().into_iter();
    paths
        .map(|path| (files::relative(&path, folder), fs::read(&path).unwrap()))
        .collect()
}

fn edit(path: &Path, change: impl FnOnce(&mut Json)) {
    let mut json = read_json(path).unwrap();
    change(&mut json);
    fs::write(path, json.to_string()).unwrap();
}

fn row(result: &StudentResult) -> String {
    let grades = result.exercises.iter().map(|exercise| exercise.grade());
    let total = words::join(result.total(), "");
    let grades = words::join(grades, ",");
    format!("{},{grades},{total},{}", result.student, result.max())
}

/// Both the stored results and those that follow from the assignment must fit the old table.
#[track_caller]
fn assert_grades_are_kept(root: &Path) {
    let table = fs::read_to_string(root.join("grades.csv")).unwrap();
    let first_cells = |row: &str| words::join(row.split(',').take(5), ",");
    let old_rows = Vec::from_iter(table.lines().skip(1).map(first_cells));
    let output = OutputFolder::open(root).unwrap().unwrap();
    let stored = Vec::from_iter(output.read_results().map(Result::unwrap));
    assert_eq!(Vec::from_iter(stored.iter().map(row)), old_rows);

    let class = Class::of(&output.assignment).unwrap();
    let members = class.members().into_iter().zip(stored);
    let worked_out = members.map(|(member, stored)| {
        if let Some(work) = &stored.work {
            let summary = StoredWork::read(root, work).unwrap().summary().unwrap();
            let known = member.submission().unwrap().work.as_ref().unwrap();
            assert_eq!(summary.versions, known.versions);
        }
        row(&class.result(member, CheckedWork::of(stored), &output.run.marked_with))
    });
    assert_eq!(Vec::from_iter(worked_out), old_rows);
}

#[test]
fn no_grade_changes_and_the_old_files_are_kept() {
    for zip in [FIRST_RELEASE, SECOND_RELEASE] {
        let folder = unpacked(zip);
        let staff = folder.path().join(STAFF);
        let old_results = contents(&staff.join(RESULTS));
        assert!(upgrade_in_place(folder.path()).unwrap().is_some());
        assert_grades_are_kept(folder.path());
        assert_eq!(contents(&staff.join(ORIGINALS).join(RESULTS)), old_results);
        assert!(OBSOLETE.iter().all(|name| !staff.join(name).exists()));
        assert!(upgrade_in_place(folder.path()).unwrap().is_none());
    }
}

#[test]
fn stored_verdicts_are_converted() {
    let folder = unpacked(SECOND_RELEASE);
    upgrade_in_place(folder.path()).unwrap();
    let output = OutputFolder::open(folder.path()).unwrap().unwrap();
    let exercise = &output.read_result("bo").unwrap().exercises[0];
    let score = exercise.verdict.as_ref().map(|verdict| verdict.score());
    assert_eq!(score, Some(exercise.earned().unwrap()));
}

#[test]
fn an_interrupted_upgrade_is_finished_by_the_next() {
    // It stops while the new files are being written.
    let folder = unpacked(SECOND_RELEASE);
    let staff = folder.path().join(STAFF);
    files::write(&staff.join(BEING_WRITTEN).join("results/ada.json"), "{").unwrap();
    upgrade_in_place(folder.path()).unwrap();
    assert_grades_are_kept(folder.path());

    // It stops at one of the files that are being moved into place, as a folder is in the way.
    for name in [RUN, "results/ada.json", "results/dan.json"] {
        let folder = unpacked(SECOND_RELEASE);
        let staff = folder.path().join(STAFF);
        let old_results = contents(&staff.join(RESULTS));
        write_aside(&staff, folder.path()).unwrap();
        assert_eq!(contents(&staff.join(RESULTS)), old_results);
        keep_original(&staff, name.as_ref()).unwrap();
        fs::remove_file(staff.join(name)).unwrap();
        fs::create_dir(staff.join(name)).unwrap();
        assert!(upgrade_in_place(folder.path()).is_err());
        fs::remove_dir(staff.join(name)).unwrap();
        assert!(upgrade_in_place(folder.path()).unwrap().is_some());
        assert_grades_are_kept(folder.path());
        assert_eq!(contents(&staff.join(ORIGINALS).join(RESULTS)), old_results);
    }
}

#[test]
fn a_folder_that_is_only_read_stays_as_it_is() {
    let folder = unpacked(SECOND_RELEASE);
    let before = contents(folder.path());
    let copy = upgraded_copy(folder.path()).unwrap().unwrap().folder;
    assert_eq!(contents(folder.path()), before);
    fs::write(copy.path().join("grades.csv"), &before["grades.csv"]).unwrap();
    assert_grades_are_kept(copy.path());
    assert!(upgraded_copy(copy.path()).unwrap().is_none());
}

#[test]
fn students_keep_the_names_of_their_files() {
    let folder = unpacked(SECOND_RELEASE);
    let staff = folder.path().join(STAFF);
    fs::remove_file(staff.join(format_2::TRANSLITERATION_MARKER)).unwrap();
    let [old, new] = ["zoe-king", "zo-king"]
        .map(|slug| staff.join(format!("results/{slug}+1870636c373daab1.json")));
    fs::rename(old, &new).unwrap();
    upgrade_in_place(folder.path()).unwrap();
    assert_grades_are_kept(folder.path());
    let output = OutputFolder::open(folder.path()).unwrap().unwrap();
    assert_eq!(output.result_path("Zoë King"), new);
}

#[test]
fn a_plain_adjustment_counts_once_beside_the_file_of_all_lines() {
    let folder = unpacked(SECOND_RELEASE);
    edit(&folder.path().join("staff/results/ada.json"), |result| {
        result["exercises"][1]["staff"].take();
        result["exercises"][1]["adjustment"] =
            json!({ "award": { "deduction": 1 }, "reason": "late" });
    });
    upgrade_in_place(folder.path()).unwrap();
    let output = OutputFolder::open(folder.path()).unwrap().unwrap();
    let lines = output
        .assignment
        .ledger
        .records
        .iter()
        .map(|record| &record.line);
    assert_eq!(
        lines.filter(|line| line.content.reason == "late").count(),
        1
    );
}

#[test]
fn an_adjustment_gets_the_id_of_the_line_that_it_was_typed_as() {
    let folder = unpacked(FIRST_RELEASE);
    upgrade_in_place(folder.path()).unwrap();
    let output = OutputFolder::open(folder.path()).unwrap().unwrap();
    let line = &output.assignment.ledger.records[0].line;
    assert_eq!(line.id, LineId::of_typed(&line.content, None, 1));
}

#[test]
fn notes_that_stood_for_facts_become_those() {
    let folder = unpacked(FIRST_RELEASE);
    let results = folder.path().join("staff/results");
    let other_note = "a.zip has a password";
    edit(&results.join("right.json"), |result| {
        result["notes"] = json!(["not on the roster", other_note]);
    });
    edit(&results.join("absent.json"), |result| {
        result["notes"] = json!(["may have handed in with a group"]);
    });
    upgrade_in_place(folder.path()).unwrap();
    let output = OutputFolder::open(folder.path()).unwrap().unwrap();
    let right = output.read_result("right").unwrap();
    assert!(right.is_unlisted && right.submission_notes.len() == 1);
    assert_eq!(right.staff_notes(), ["not on the roster", other_note]);
    let absent = output.read_result("absent").unwrap();
    assert!(absent.doubt.is_some() && absent.submission_notes.is_empty());
}

#[test]
fn a_damaged_result_does_not_keep_the_others_from_opening() {
    let folder = unpacked(FIRST_RELEASE);
    fs::write(folder.path().join("staff/results/broken.json"), "[1").unwrap();
    upgrade_in_place(folder.path()).unwrap();
    let output = OutputFolder::open(folder.path()).unwrap().unwrap();
    assert!(output.read_result("broken").is_err());
    assert!(output.read_result("right").unwrap().total().is_some());
}
