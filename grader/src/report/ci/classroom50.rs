//! `--format classroom50`: its `result.json`, version 1, which allows no other top-level key.

use super::Verdicts;
use super::shared::{self, ScoredGroup};
use crate::judge::verdict::ExerciseVerdict;
use crate::report::rubrics::Rubrics;
use crate::support::words::printable;
use serde_json::json;
use std::time::{SystemTime, UNIX_EPOCH};

/// The submission's identity comes from the runner's variables. Elsewhere it is `local`.
pub(super) fn render(verdicts: Verdicts, rubrics: &Rubrics) -> String {
    let groups: Vec<ScoredGroup> = match verdicts {
        Ok(verdicts) => verdicts
            .iter()
            .flat_map(|it| groups_of(it, rubrics))
            .collect(),
        Err(fault) => vec![ScoredGroup {
            name: "not marked".into(),
            hidden: false,
            passed: false,
            score: 0,
            max_score: 0,
            output: shared::fault_text(fault),
        }],
    };
    let tests = groups.iter().map(|group| {
        json!({
            "test-name": group.name,
            "passed": group.passed,
            "score": group.score,
            "max-score": group.max_score,
            "output": group.output,
        })
    });
    let given = |name: &str, otherwise: &str| {
        let value = std::env::var(name).ok().filter(|value| !value.is_empty());
        value.unwrap_or_else(|| otherwise.into())
    };
    let commit = given("COMMIT_URL", "local");
    let now = SystemTime::now().duration_since(UNIX_EPOCH);
    shared::json(&json!({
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
        "score": groups.iter().map(|group| group.score).sum::<u32>(),
        "max-score": groups.iter().map(|group| group.max_score).sum::<u32>(),
        "tests": tests.collect::<Vec<_>>(),
    }))
}

/// A test can only pass or fail, so a group that staff mark passes, and is worth nothing.
fn groups_of(verdict: &ExerciseVerdict, rubrics: &Rubrics) -> Vec<ScoredGroup> {
    let (id, mut groups) = (&verdict.step, shared::scored_groups(verdict));
    groups.extend(rubrics.of(id).staff_groups.iter().map(|group| ScoredGroup {
        name: printable(&format!("{id}: {}", group.test_name())),
        hidden: false,
        passed: true,
        score: 0,
        max_score: 0,
        output: shared::bounded(&group.explanation()),
    }));
    groups
}

/// Seconds since 1970 as `2027-01-05T09:00:00Z`.
fn utc(seconds: u64) -> String {
    let (mut year, mut month, mut day) = (1970_u64, 1, 1 + seconds / 86_400);
    loop {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = match month {
            2 => 28 + u64::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day <= length {
            break;
        }
        (year, month, day) = (year + month / 12, month % 12 + 1, day - length);
    }
    let (hour, minute, second) = (seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60);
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
