//! Writes the pipelines that live in the students' repository, for GitHub and GitLab.

use super::scripts::{filled, is_handout, place, rust_version};
use crate::authoring::grader_package::Recipient;
use crate::authoring::handout::{self, Contents};
use crate::checking::{Checker, Filter};
use crate::course::Course;
use crate::course::handout::inventory::Inventory;
use crate::course::handout::unfinished::WritingCommand;
use crate::support::tree::Tree;
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};

/// A service that hosts repositories, and runs a pipeline on each push.
pub struct Host {
    /// The name of the service, which is also that of its template.
    name: &'static str,
    /// The path at which the service looks for the pipeline.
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

/// The handout that a pipeline is added to.
pub struct Repository {
    pub folder: PathBuf,
    /// Whether this command has written the handout.
    pub is_new: bool,
}

impl Host {
    /// Finds the handout in `out`, or else takes the course if that is one. If there is no handout,
    /// this writes one.
    pub fn handout(
        &self,
        checker: &Checker,
        only: &[String],
        out: Option<&Path>,
        ready_graders: Tree,
    ) -> Result<Repository> {
        let course = checker.course;
        let given = out.or(is_handout(&course.root).then_some(&course.root));
        let folder = place(course, given, self.name);
        let was_interrupted = WritingCommand::of(&folder) == Some(WritingCommand::Handout);
        let is_new = !given.is_some_and(is_handout) || was_interrupted;
        if is_new {
            let asked = course.select(only)?;
            let contents = Contents::new(course, &asked, ready_graders, Recipient::Students)?;
            handout::write(
                course,
                &folder,
                &contents.assemble(checker, |_, _| {})?.files,
            )?;
        } else {
            require_ready_graders(&folder, &ready_graders)?;
            handout::audit_folder(course, &folder)?;
        }
        Ok(Repository { folder, is_new })
    }

    /// Gives the pipeline that checks these exercises of the handout in `folder`.
    pub fn pipeline(&self, checker: &Checker, folder: &Path, only: &[String]) -> Result<Vec<u8>> {
        let handout = Course::find(folder)?;
        let ids = handout.select(only)?;
        // A broken exercise is refused here, and not on every student's push.
        Filter::default().narrow(handout.exercises(&ids)?)?;
        let rust = rust_version(checker);
        let image = if rust == "stable" { "latest" } else { rust };
        let values = [("rust", rust), ("image", image)];
        filled(&format!("{}.yml", self.name), &handout, &ids, &values)
    }
}

fn require_ready_graders(handout: &Path, ready_graders: &Tree) -> Result<()> {
    let inventory = Inventory::read(handout);
    let mut wanted = ready_graders.iter();
    ensure!(
        wanted.all(|(name, content)| inventory.came_with(name, content)),
        "{} is a handout without these ready graders; \
         write it again with `grader handout` and --binaries",
        handout.display()
    );
    Ok(())
}
