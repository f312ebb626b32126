//! Pipelines that live in the students' repository.

use super::placing::{is_handout, place};
use super::template::{filled, rust_version};
use crate::authoring::handout;
use crate::course::Course;
use crate::course::unfinished::Writer;
use crate::marking::{Filter, Marker};
use anyhow::Result;
use std::path::{Path, PathBuf};

pub struct Host {
    /// Also that of its template.
    name: &'static str,
    /// Where it looks for the pipeline.
    pub file: &'static str,
}

pub const GITHUB: Host = Host {
    name: "github",
    file: ".github/workflows/grader.yml",
};
pub const GITLAB: Host = Host {
    name: "gitlab",
    file: ".gitlab-ci.yml",
};

pub struct Handout {
    pub folder: PathBuf,
    /// Whether it was written just now.
    pub is_new: bool,
}

impl Host {
    /// The handout in `out`, or else the one that the course is. If there is none, writes one.
    pub fn handout(&self, marker: &Marker, only: &[String], out: Option<&Path>) -> Result<Handout> {
        let course = marker.course;
        let given = out.or(is_handout(&course.root).then_some(&course.root));
        let folder = place(course, given, self.name);
        let is_new = !given.is_some_and(is_handout) || Writer::of(&folder) == Some(Writer::Handout);
        if is_new {
            let steps = handout::with_prerequisites(course, &course.select(only)?)?;
            handout::write_from(course, &folder, &handout::assemble(marker, &steps, &[])?)?;
        }
        Ok(Handout { folder, is_new })
    }

    /// The pipeline that checks these exercises of the handout in `folder`.
    pub fn pipeline(&self, marker: &Marker, folder: &Path, only: &[String]) -> Result<Vec<u8>> {
        let handout = Course::find(folder)?;
        let steps = handout.select(only)?;
        // A broken exercise is refused now, and not on every student's push.
        Filter::default().narrow(handout.exercises(&steps)?)?;
        let rust = rust_version(marker);
        let image = if rust == "stable" { "latest" } else { rust };
        let template = format!("{}.yml", self.name);
        filled(
            &template,
            &handout,
            &steps,
            &[("rust", rust), ("image", image)],
        )
    }
}
