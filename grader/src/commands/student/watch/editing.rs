//! The key that opens the student's editor at the line that the report points to.

use crate::build::rustc::diagnostic::Location;
use crate::course::Course;
use crate::student::editor::{Editor, Surface};
use crate::support::files;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::{Command, Stdio};

/// An editor that is ready to be started on a file.
pub struct Editing {
    command: Command,
    pub surface: Surface,
    /// The place that the student must go to by hand, as the editor cannot be told its line.
    untold: Option<Location>,
}

impl Editing {
    /// Without a place, it opens the exercise's code wherever the editor chooses.
    pub fn prepare(root: &Path, exercise: &str, place: Option<&Location>) -> Result<Self> {
        let editor = Editor::find()?;
        let file = match place {
            Some(place) => place.file.clone(),
            None => {
                let course = Course::find(root)?;
                let id = course.select_one(exercise)?;
                format!("{}/{}", id.exercise_folder(), course.roots(&id).built()[0])
            }
        };
        let file = std::path::absolute(root.join(file))?;
        Ok(Self {
            command: editor.command(&file, place.map(|place| place.line)),
            surface: editor.surface,
            untold: place.filter(|_| !editor.takes_a_line()).cloned(),
        })
    }

    /// Waits for an editor that needs the terminal, for which the full screen must be closed.
    /// Returns what there is to tell the student.
    pub fn open(mut self) -> Option<String> {
        match self.run() {
            Ok(()) => (self.untold).map(|place| format!("Go to line {} yourself.", place.line)),
            Err(error) => Some(format!("{error:#}")),
        }
    }

    fn run(&mut self) -> Result<()> {
        let command = &mut self.command;
        let name = files::name_of(command.get_program().as_ref()).into_owned();
        if self.surface == Surface::Window {
            // What it prints would spoil the screen.
            command
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null());
        }
        let mut editor = (command.spawn().ok()).with_context(|| {
            format!("cannot start {name}; name your editor in VISUAL or EDITOR")
        })?;
        match self.surface {
            Surface::Window => drop(std::thread::spawn(move || editor.wait())),
            Surface::Terminal => {
                let status = editor.wait()?;
                ensure!(status.success(), "{name} failed ({status})");
            }
        }
        Ok(())
    }
}
