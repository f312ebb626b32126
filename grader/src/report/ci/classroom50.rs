//! `--format classroom50`: its `result.json`, version 1, which allows no other top-level key.

use super::plain_text;
use super::scoresheet::Scoresheet;
use crate::support::points::Points;
use crate::support::words::{join, printable};
use serde::Serialize;
use serde_json::json;
use std::time::{SystemTime, UNIX_EPOCH};

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct Classroom50Test {
    test_name: String,
    passed: bool,
    score: Points,
    max_score: Points,
    output: String,
}

/// A scoresheet as Classroom 50 takes it: in whole numbers, with no score above its maximum.
pub(crate) struct Classroom50Result {
    score: Points,
    max_score: Points,
    tests: Vec<Classroom50Test>,
}

/// The factor that makes every number whole. It goes by the weights alone, so it is the same for a
/// whole class. A weight has two decimals at most.
fn scale(sheet: &Scoresheet) -> Points {
    let makes_whole = |scale: &Points| {
        let mut weightings = sheet.tests.iter().map(|test| test.weighting);
        weightings.all(|weighting| weighting.in_total(*scale).is_whole())
    };
    let scale = [1, 10].map(Points::from).into_iter().find(makes_whole);
    scale.unwrap_or(100.into())
}

/// The highest score that the service takes. Where all is extra credit, a maximum of 0 would leave
/// no score at all.
fn ceiling(sheet: &Scoresheet) -> Points {
    match sheet.max_score() {
        Points::ZERO => sheet.best_score(),
        max_score => max_score,
    }
}

/// Says how the service's numbers differ from the points of a grade, for any submission.
pub(crate) fn limits(sheet: &Scoresheet) -> Vec<String> {
    let scale = scale(sheet);
    let mut limits = Vec::new();
    if scale != Points::ONE {
        limits.push(format!(
            "Classroom 50 takes only whole numbers, so its scores are {scale} times the points."
        ));
    }
    if sheet.best_score() > ceiling(sheet) {
        limits.push(
            "Classroom 50 takes no score above the maximum, so there extra credit only makes up \
             for lost points."
                .into(),
        );
    }
    limits
}

/// Writes `release-body.md`, which students read. The service's own has no place for notes, and would
/// show a group that staff mark as passed.
pub(crate) fn release_body(sheet: &Scoresheet) -> String {
    let lines = sheet.tests.iter().map(|test| {
        let sign = if test.passed { "✓" } else { "✗" };
        format!(
            "{sign} {}: {} of {}",
            test.name(),
            test.score(),
            test.best_score()
        )
    });
    let parts = [sheet.notes(), limits(sheet), vec![join(lines, "\n")]].concat();
    let text = plain_text::fenced(&parts.join("\n\n"));
    format!(
        "### The cases earn {} of {} points\n\n{text}",
        sheet.score(),
        sheet.max_score()
    )
}

impl Classroom50Result {
    pub fn of(sheet: &Scoresheet) -> Self {
        let scale = scale(sheet);
        let tests = sheet.tests.iter().map(|test| Classroom50Test {
            test_name: test.name(),
            passed: test.passed,
            score: scale * test.score(),
            max_score: scale * test.best_score(),
            output: test.output.clone(),
        });
        // A test can only pass or fail, and a failed one would fail the student's commit.
        let by_staff = sheet.by_staff.iter().map(|test| Classroom50Test {
            test_name: printable(&format!("{}: {}", test.id, test.group.test_name())),
            passed: true,
            score: Points::ZERO,
            max_score: Points::ZERO,
            output: plain_text::bounded(&format!("Outside this score: {}.", test.line())),
        });
        Self {
            score: scale * sheet.score().min(ceiling(sheet)),
            max_score: scale * ceiling(sheet),
            tests: tests.chain(by_staff).collect(),
        }
    }

    /// The service itself records an error as 0 of 0.
    pub(super) fn not_graded(fault: &str) -> Self {
        Self {
            score: Points::ZERO,
            max_score: Points::ZERO,
            tests: vec![Classroom50Test {
                test_name: "not marked".into(),
                passed: false,
                score: Points::ZERO,
                max_score: Points::ZERO,
                output: plain_text::not_graded(fault),
            }],
        }
    }

    /// The submission's identity comes from the runner's variables. Elsewhere it is `local`.
    pub fn json(&self) -> String {
        let given = |name: &str, otherwise: &str| {
            let value = std::env::var(name).ok().filter(|value| !value.is_empty());
            value.unwrap_or_else(|| otherwise.into())
        };
        let commit = given("COMMIT_URL", "local");
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        plain_text::json(&json!({
            "schema": "classroom50/result/v1",
            "classroom": given("CLASSROOM", "local"),
            "assignment": given("ASSIGNMENT", "local"),
            "assignment_type": given("ASSIGNMENT_TYPE", "individual"),
            "owner": given("OWNER", "local"),
            "submission": given("SUBMISSION_TAG", "submit/local"),
            "commit": commit,
            "release": given("RELEASE_URL", "local"),
            "review": given("REVIEW_URL", &commit),
            // The runner replaces it with the commit's time.
            "datetime": utc(now.unwrap_or_default().as_secs()),
            "score": self.score,
            "max-score": self.max_score,
            "tests": self.tests,
        }))
    }
}

/// Writes seconds since 1970 in the form `2027-01-05T09:00:00Z`.
fn utc(seconds: u64) -> String {
    let mut year: u64 = 1970;
    let mut month = 1;
    let mut day = 1 + seconds / 86_400;
    loop {
        let is_leap =
            year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = match month {
            2 => 28 + u64::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day <= length {
            break;
        }
        day -= length;
        year += month / 12;
        month = month % 12 + 1;
    }
    let hour = seconds / 3_600 % 24;
    let minute = seconds / 60 % 60;
    let second = seconds % 60;
    format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z")
}

#[cfg(test)]
mod tests {
    #[test]
    fn times_are_those_that_date_gives() {
        assert_eq!(super::utc(0), "1970-01-01T00:00:00Z");
        assert_eq!(super::utc(951_868_799), "2000-02-29T23:59:59Z");
        assert_eq!(super::utc(1_798_761_599), "2026-12-31T23:59:59Z");
        assert_eq!(super::utc(4_107_542_400), "2100-03-01T00:00:00Z");
    }
}
