//! Converts an output folder of format 1, which bbf9809 and 6c750f1 wrote, into format 2.
//!
//! That format stored each student's result and no assignment, so the assignment is put together
//! from the results. They kept code only as text, and only that of the graded exercises. So work with
//! data files, or on other exercises, keeps its result until the cases change, and must then be given
//! again.

use super::format_2::FileStems;
use super::{RESULTS, RUN, read_json};
use crate::support::digest::Digest;
use crate::support::{files, words};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

/// It holds the rubrics and the staff's lines. bbf9809 had neither, and wrote no such file.
pub(super) const MARKING: &str = "marking.json";
const LIST_OF_LINES: &str = "staff/adjustments.csv";
// These notes stood for facts about a student.
const UNLISTED: &str = "not on the roster";
const IN_GROUP: &str = "may have handed in with a group";
const ANONYMOUS: &str = "may have handed in under an anonymous name";

type Texts = BTreeMap<String, String>;
type JsonObject = serde_json::Map<String, Json>;

#[derive(Deserialize)]
struct OldRun {
    exercises: Vec<OldColumn>,
    marked_with: Json,
    shard: Option<Json>,
    class: String,
    students: Vec<String>,
}

#[derive(Deserialize)]
struct OldColumn {
    id: String,
    name: String,
    max_score: u32,
}

#[derive(Deserialize)]
struct OldMarking {
    rubrics: BTreeMap<String, JsonObject>,
    lines: Vec<JsonObject>,
}

#[derive(Deserialize)]
struct OldResult {
    student: String,
    missing: bool,
    notes: Vec<String>,
    exercises: Vec<OldExercise>,
    #[serde(default)]
    total_entries: Vec<JsonObject>,
}

#[derive(Deserialize)]
struct OldExercise {
    id: String,
    name: String,
    state: Json,
    sources: Texts,
    /// It counts only if there is no `staff`.
    adjustment: Option<OldAdjustment>,
    staff: Option<OldMarks>,
}

#[derive(Deserialize)]
struct OldMarks {
    weight: Option<Json>,
    groups: Json,
    entries: Vec<JsonObject>,
}

#[derive(Deserialize)]
struct OldAdjustment {
    award: OldAward,
    reason: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum OldAward {
    Points(u32),
    Deduction(u32),
    Excused,
}

/// A submission as format 2 stores it. Its id is a digest of these fields, in this order.
#[derive(Serialize)]
struct RecoveredWork {
    exercises: Vec<RecoveredExercise>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct RecoveredExercise {
    id: RecoveredExerciseId,
    is_undecided: bool,
    is_exact: bool,
    files: Texts,
}

#[derive(Serialize)]
struct RecoveredExerciseId {
    number: u32,
    id: String,
    name: String,
}

/// The versions of a student's code that bear on one line.
struct LineDates {
    made_on: Json,
    present: String,
}

/// A result in format 2, and what else its old file says.
pub(super) struct UpgradedResult {
    pub result: Json,
    work: Option<RecoveredWork>,
    /// The keys are the ids of the lines.
    dates: HashMap<String, LineDates>,
    /// The lines that the result's plain adjustments stand for.
    lines: Vec<Json>,
}

/// What a folder's results add up to, in format 2.
pub(super) struct RecoveredAssignment {
    pub assignment: Json,
    /// The keys are the ids that the submissions are stored under.
    pub submissions: BTreeMap<String, Json>,
    pub notices: Vec<String>,
}

pub(super) fn recover_assignment(
    staff: &Path,
    known_as: &Path,
    stems: FileStems,
) -> Result<RecoveredAssignment> {
    let run: OldRun = serde_json::from_value(read_json(&staff.join(RUN))?)?;
    let mut course_versions = HashMap::new();
    let mut teamwork = None;
    let mut submissions = Vec::new();
    let mut stored_work = BTreeMap::new();
    let mut dates = HashMap::new();
    let mut lines = Vec::new();
    let mut changed_after_marking = Vec::new();
    for student in &run.students {
        let path = staff.join(RESULTS).join(stems.of(student) + ".json");
        // An interrupted run, or a damaged file, leaves someone to be graded anew.
        let Ok(upgraded) = read_json(&path).and_then(upgrade_result) else {
            continue;
        };
        let result = &upgraded.result;
        for exercise in result["exercises"].as_array().into_iter().flatten() {
            let id = exercise["id"].as_str().unwrap_or_default();
            course_versions.insert(id.to_owned(), exercise["basis"]["course"].clone());
        }
        if result["doubt"].get("groups").is_some() {
            teamwork = Some("groups");
        } else if result["missing"] == true {
            teamwork = Some("individuals");
        }
        if (upgraded.dates.values()).any(|dates| dates.made_on != dates.present) {
            changed_after_marking.push(student);
        }
        if let Some(work) = &upgraded.work {
            submissions.push(submission(student, result, work)?);
            stored_work.insert(work.id()?, serde_json::to_value(work)?);
        }
        dates.extend(upgraded.dates);
        lines.extend(upgraded.lines);
    }

    let mut rubrics = BTreeMap::new();
    if staff.join(MARKING).exists() {
        let marking: OldMarking = serde_json::from_value(read_json(&staff.join(MARKING))?)?;
        rubrics = marking.rubrics;
        // This file has every line, so those of the results would count twice.
        lines = marking.lines.into_iter().map(Json::Object).collect();
    }
    let exercises = run.exercises.iter().map(|column| {
        let mut rubric = json!({ "weight": 1, "extra_credit": false, "staff_groups": {} });
        for (key, value) in rubrics.remove(&column.id).unwrap_or_default() {
            rubric[key] = value;
        }
        json!({
            "id": column.id,
            "name": column.name,
            "max_score": column.max_score,
            "version": course_versions.remove(&column.id).unwrap_or("".into()),
            "rubric": rubric,
        })
    });
    let assignment = json!({
        "id": assignment_id(&run),
        "shard": run.shard,
        "exercises": Vec::from_iter(exercises),
        "options": { "generator_seed": run.marked_with["generator_seed"], "teamwork": teamwork },
        "has_private_inputs": false,
        "answers": { "same": [], "different": [], "dropped": {} },
        "submissions": { "all": submissions, "round": 1 },
        "ledger": ledger(lines, dates, &run, &known_as.join(LIST_OF_LINES))?,
    });
    let notice = words::listing(
        "The code of these students changed after it was marked, and their marks still count:",
        changed_after_marking,
    );
    Ok(RecoveredAssignment {
        assignment,
        submissions: stored_work,
        notices: Vec::from_iter(notice),
    })
}

/// The shards of one class must agree on their id.
fn assignment_id(run: &OldRun) -> String {
    let digest = match run.shard {
        Some(_) => Digest::of_bytes(&run.class),
        None => Digest::of_bytes(RandomState::new().hash_one(()).to_le_bytes()),
    };
    format!("a{}", &digest.to_string()[..12])
}

fn submission(student: &str, result: &Json, work: &RecoveredWork) -> Result<Json> {
    let is_anonymous = student
        .strip_prefix("anon_")
        .is_some_and(|id| id.len() == 5 && id.bytes().all(|byte| byte.is_ascii_alphanumeric()));
    let versions =
        (work.exercises.iter()).map(|exercise| (&exercise.id.id, code_version(&exercise.files)));
    Ok(json!({
        "sender": {
            "name": student,
            "platform_id": result["platform_id"],
            "origin": if is_anonymous { "anonymous" } else { "other" },
        },
        "late": result["late"],
        "round": 1,
        "work": { "id": work.id()?, "versions": BTreeMap::from_iter(versions) },
    }))
}

/// Marks that counted then are confirmed on the code of then, so that no grade changes. All lines are
/// taken to have come from the folder's own list.
fn ledger(
    lines: Vec<Json>,
    mut dates: HashMap<String, LineDates>,
    run: &OldRun,
    list: &Path,
) -> Result<Json> {
    let mut records = Vec::new();
    let mut held_lines = Vec::new();
    for mut line in lines {
        let id = line["id"].as_str().context("a line has no id")?.to_owned();
        let is_typed = id.starts_with('h') && line["replaces"] == json!([]);
        held_lines.push(json!({ "id": id, "written_id": (!is_typed).then_some(&id) }));
        line["seen"] = json!([]);
        let mut confirmed_on = Vec::new();
        if let Some(LineDates { made_on, present }) = dates.remove(&id) {
            line["code"] = made_on;
            if line["points"] != "comment" && line["points"] != "withdrawn" {
                confirmed_on.push(present);
            }
        }
        let covers = (line["exercise"] == "total")
            .then(|| Vec::from_iter(run.exercises.iter().map(|column| &column.id)));
        records.push(json!({
            "line": line,
            "given_at": list.display().to_string(),
            "kind": if is_typed { "unclaimed" } else { "identified" },
            "covers": covers,
            "confirmed_on": confirmed_on,
        }));
    }
    let real_path = files::resolved(list)?.display().to_string();
    let long_ago = json!({ "secs_since_epoch": 0, "nanos_since_epoch": 0 });
    Ok(json!({
        "records": records,
        "files": { real_path: { "modified": long_ago, "lines": held_lines } },
    }))
}

pub(super) fn upgrade_result(mut result: Json) -> Result<UpgradedResult> {
    let mut old = OldResult::deserialize(&result)?;
    let mut take_note = |text: &str| old.notes.extract_if(.., |note| note == text).count() > 0;
    let is_unlisted = take_note(UNLISTED);
    let doubt = match (take_note(ANONYMOUS), take_note(IN_GROUP)) {
        (true, _) => Some(json!({ "anonymous": { "name": old.student } })),
        (false, true) => Some(json!({ "groups": { "name": null } })),
        (false, false) => None,
    };
    let has_work = !old.missing && doubt.is_none();
    let work = has_work.then(|| RecoveredWork::of(&old)).transpose()?;
    result["is_unlisted"] = is_unlisted.into();
    result["doubt"] = json!(doubt);
    result["notes"] = json!(old.notes);
    result["work"] = json!(work.as_ref().map(RecoveredWork::id).transpose()?);
    if !old.total_entries.is_empty() {
        let covers = Vec::from_iter(old.exercises.iter().map(|exercise| &exercise.id));
        let subtotal = json!({ "covers": covers, "entries": entries(&old.total_entries) });
        result["total_marks"] = json!({ "subtotals": [subtotal] });
    }

    let mut dates = HashMap::new();
    let mut lines = Vec::new();
    for (place, exercise) in old.exercises.into_iter().enumerate() {
        let marks = match (exercise.staff, exercise.adjustment) {
            (Some(marks), _) => marks,
            (None, Some(adjustment)) => {
                let line = adjustment.line(&old.student, &exercise.id);
                let entries = Vec::from_iter(line.as_object().cloned());
                lines.push(line);
                OldMarks {
                    weight: None,
                    groups: json!({}),
                    entries,
                }
            }
            (None, None) => continue,
        };
        for entry in &marks.entries {
            let made_on = entry.get("code").filter(|code| !code.is_null()).cloned();
            if let (Some(Json::String(id)), Some(made_on)) = (entry.get("id"), made_on) {
                let present = code_version(&exercise.sources);
                dates.insert(id.clone(), LineDates { made_on, present });
            }
        }
        result["exercises"][place]["marks"] = json!({
            "weighting": { "weight": marks.weight.unwrap_or(1.into()), "extra_credit": false },
            "groups": marks.groups,
            "entries": entries(&marks.entries),
            "is_in_doubt": false,
        });
    }
    Ok(UpgradedResult {
        result,
        work,
        dates,
        lines,
    })
}

/// Format 1 counted a mark whatever had become of the code, so none is outdated.
fn entries(old_entries: &[JsonObject]) -> Vec<Json> {
    let upgrade = |old: &JsonObject| {
        let mut entry = json!({ "is_outdated": false });
        for key in ["id", "points", "reason", "group", "remark", "place"] {
            entry[key] = old.get(key).cloned().unwrap_or_default();
        }
        entry
    };
    old_entries.iter().map(upgrade).collect()
}

fn code_version(texts: &Texts) -> String {
    let digest = Digest::of_bytes(json!(texts).to_string());
    format!("v{}", &digest.to_string()[..10])
}

impl RecoveredWork {
    fn of(result: &OldResult) -> Result<Self> {
        let recover = |exercise: &OldExercise| {
            let is_whole = |(name, text): (&String, &String)| {
                name.ends_with(".rs") && !text.contains(char::REPLACEMENT_CHARACTER)
            };
            let was_read = exercise.state.get("fault").is_none() || !exercise.sources.is_empty();
            anyhow::Ok(RecoveredExercise {
                id: RecoveredExerciseId {
                    number: exercise.id.parse().context("an exercise has no number")?,
                    id: exercise.id.clone(),
                    name: exercise.name.clone(),
                },
                is_undecided: exercise.state == "undecided",
                is_exact: was_read && exercise.sources.iter().all(is_whole),
                files: exercise.sources.clone(),
            })
        };
        Ok(Self {
            exercises: result
                .exercises
                .iter()
                .map(recover)
                .collect::<Result<_>>()?,
            notes: result.notes.clone(),
        })
    }

    fn id(&self) -> Result<String> {
        Ok(Digest::of_bytes(serde_json::to_vec(self)?).to_string())
    }
}

impl OldAdjustment {
    /// The line gets the id that it would get if it were typed, so that it counts once when it is.
    fn line(&self, student: &str, exercise: &str) -> Json {
        let points = match self.award {
            OldAward::Points(points) => points.to_string(),
            OldAward::Deduction(points) => format!("-{points}"),
            OldAward::Excused => "excused".into(),
        };
        let [student, exercise, points, reason] =
            [student, exercise, &points, &self.reason].map(Json::from);
        let text = format!(
            r#"{{"id":"","replaces":[],"student":{student},"exercise":{exercise},"group":null,"remark":null,"points":{points},"reason":{reason},"place":null,"code":null}}"#
        );
        json!({
            "id": format!("h{}n1", &Digest::of_bytes(text).to_string()[..12]),
            "replaces": [],
            "student": student,
            "exercise": exercise,
            "points": points,
            "reason": reason,
        })
    }
}
