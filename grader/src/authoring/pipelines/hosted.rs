//! Pipelines that live in the students' repository.

use super::shared::{filled, rust_version};
use super::shared::{is_handout, place};
use crate::authoring::grader_package::Recipient;
use crate::authoring::handout;
use crate::checking::{Checker, Filter};
use crate::course::Course;
use crate::course::handout::inventory::Inventory;
use crate::course::handout::unfinished::WritingCommand;
use crate::support::tree::Tree;
use anyhow::{Result, ensure};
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
    /// The handout in `out`, or else the one that the course is. If there is none, writes one
    /// with these ready graders.
    pub(crate) fn handout(
        &self,
        checker: &Checker,
        only: &[String],
        out: Option<&Path>,
        binaries: Tree,
    ) -> Result<Handout> {
        let course = checker.course;
        let given = out.or(is_handout(&course.root).then_some(&course.root));
        let folder = place(course, given, self.name);
        let is_new = !given.is_some_and(is_handout)
            || WritingCommand::of(&folder) == Some(WritingCommand::Handout);
        if is_new {
            let ids = handout::with_prerequisites(course, &course.select(only)?)?;
            let (tree, _) = handout::assemble(checker, &ids, &[], binaries, Recipient::Students)?;
            handout::write(course, &folder, &tree)?;
        } else {
            let listed = Inventory::read(&folder);
            ensure!(
                binaries.iter().all(|(name, it)| listed.came_with(name, it)),
                "{} is a handout without these ready graders; \
                 write it again with `grader handout` and --binaries",
                folder.display()
            );
            handout::audit_folder(course, &folder)?;
        }
        Ok(Handout { folder, is_new })
    }

    /// The pipeline that checks these exercises of the handout in `folder`.
    pub fn pipeline(&self, checker: &Checker, folder: &Path, only: &[String]) -> Result<Vec<u8>> {
        let handout = Course::find(folder)?;
        let ids = handout.select(only)?;
        // A broken exercise is refused now, and not on every student's push.
        Filter::default().narrow(handout.exercises(&ids)?)?;
        let rust = rust_version(checker);
        let image = if rust == "stable" { "latest" } else { rust };
        let template = format!("{}.yml", self.name);
        filled(
            &template,
            &handout,
            &ids,
            &[("rust", rust), ("image", image)],
        )
    }
}
