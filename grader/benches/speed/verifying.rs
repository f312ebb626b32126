//! An instructor's first wait: `verify` of the course, and the `handout` after it.

use crate::course::{Course, CourseCopy};
use crate::process;
use crate::table::Row;
use crate::testbed::Testbed;
use anyhow::Result;
use std::env::consts::EXE_SUFFIX;
use std::time::Duration;

const NAME: &str = "verify";

/// Each side has its own course, and an empty cache.
pub fn against_the_release(testbed: &Testbed) -> Result<Vec<Row>> {
    let checkout = &testbed.settings.release;
    let grader = checkout.join(format!("target/release/grader{EXE_SUFFIX}"));
    if !grader.is_file() {
        return Ok(Row::lacking(NAME, &grader, "SPEED_RELEASE"));
    }
    let released = Course::read(checkout.clone())?;
    let times = process::interleave(
        1,
        |_| time(&testbed.copy()?),
        |_| time(&CourseCopy::new(&released, &grader)?),
    )?;
    let work = "the first `verify` and `handout`, against the release".into();
    Ok(vec![Row::ratio(NAME, work, times, Some(0.5))])
}

fn time(copy: &CourseCopy) -> Result<Duration> {
    let folder = tempfile::tempdir()?;
    // The copy lacks the files that follow from the course. Writing them builds nothing.
    process::run(copy.grader().arg("stub"))?.exited(0)?;
    let verified = process::run(copy.grader().arg("verify"))?.exited(0)?;
    let handout = folder.path().join("handout");
    let written = process::run(copy.grader().arg("handout").arg(handout))?.exited(0)?;
    Ok(verified.time + written.time)
}
