//! The case that an instructor asks for, and the file that it goes into.

use crate::course::{Api, ExerciseId, Function, Problem, TextFile};
use anyhow::{Result, ensure};
use std::sync::Arc;
use toml_edit::DocumentMut;

/// The case that is asked for.
#[derive(clap::Args)]
pub struct NewCase {
    /// The function to call
    function: String,
    /// VALUE is TOML, bare text, or - for standard input; a grid may also be @name or a file
    #[arg(value_name = "NAME=VALUE")]
    pub arguments: Vec<String>,
    /// What the case shows [default: made from its arguments]
    #[arg(long, value_name = "TEXT")]
    pub(super) name: Option<String>,
    /// The seed for a `&mut Rng` parameter [default: the course's]
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u32>,
    /// Shown to a student who fails the case
    #[arg(long, value_name = "TEXT")]
    pub(super) hint: Option<String>,
    /// The group whose points it counts for [default: the function's name]
    #[arg(long, value_name = "NAME")]
    pub(super) group: Option<String>,
    /// Keep the case from students
    #[arg(long)]
    hidden: bool,
    /// Expect any answer that obeys this rule, not the solution's own; may be repeated
    #[arg(long = "rule", value_name = "NAME")]
    pub(super) rules: Vec<String>,
    /// Expect a panic, whose message holds TEXT if that is given
    #[arg(long, value_name = "TEXT", num_args = 0..=1, require_equals = true,
        default_missing_value = "", conflicts_with_all = ["rules", "any_error"])]
    pub(super) panics: Option<String>,
    /// Expect any `Err`, not the solution's own
    #[arg(long, conflicts_with = "rules")]
    pub(super) any_error: bool,
    /// How far off a float may be, however large it is
    #[arg(long, value_name = "X")]
    pub(super) abs_tolerance: Option<f64>,
    /// A file in the exercise's fixture folder [default: added.toml, or added_hidden.toml]
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
}

/// What a file must say before the case.
pub(super) struct FileHeader {
    pub text: String,
    /// Whether the case needs a `hidden` key of its own.
    pub case_hides_itself: bool,
}

impl NewCase {
    pub(super) fn function_in(&self, api: &Api, id: &ExerciseId) -> Result<Arc<Function>, Problem> {
        let name = &self.function;
        match api.named(name) {
            Some(declared) => declared.callable.clone(),
            None => Err(Problem::new(
                format!("{id} has no function named `{name}`"),
                api.suggest(name),
            )),
        }
    }

    /// Gives the path of the case's file, from the course's root.
    pub(super) fn path(&self, id: &ExerciseId) -> Result<String> {
        let folder = id.fixture_folder() + "/";
        let default = if self.hidden { "added_hidden" } else { "added" };
        let given = self.file.as_deref().unwrap_or(default).replace('\\', "/");
        let name = given.trim_start_matches("./");
        let name = name.strip_prefix(&folder).unwrap_or(name);
        let name = name.strip_suffix(".toml").unwrap_or(name);
        let is_odd = |part: &str| {
            let reserved = ["", "exercise", "derived", "target", "fixtures"];
            reserved.contains(&&*part.to_lowercase()) || part.starts_with('.') || part.contains(':')
        };
        ensure!(
            !name.split('/').any(is_odd),
            "{given:?} cannot hold cases; give --file a name inside {folder}, such as edges.toml"
        );
        Ok(format!("{folder}{name}.toml"))
    }

    /// Gives what must stand before the case in a file that holds `old` so far.
    pub(super) fn opening(&self, old: &TextFile) -> Result<FileHeader> {
        if old.text.is_empty() && self.hidden && self.file.is_none() {
            return Ok(FileHeader {
                text: "hidden = true\n\n".into(),
                case_hides_itself: false,
            });
        }
        let document: DocumentMut = old.text.parse()?;
        let file_is_hidden = document.get("hidden").and_then(|item| item.as_bool()) == Some(true);
        ensure!(
            self.hidden || !file_is_hidden,
            "{} hides all its cases; add --hidden, or choose another --file",
            old.path
        );
        ensure!(
            !document.get("case").is_some_and(|cases| cases.is_array()),
            "{} lists its cases as `case = [...]`, which `[[case]]` cannot follow; choose another --file",
            old.path
        );
        let mut text = old.text.clone();
        while !text.is_empty() && !text.ends_with("\n\n") {
            text.push('\n');
        }
        Ok(FileHeader {
            text,
            case_hides_itself: self.hidden && !file_is_hidden,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::{Args, FromArgMatches};

    fn request(flags: &str) -> NewCase {
        let words = ["add", "mirror"]
            .into_iter()
            .chain(flags.split_whitespace());
        let command = NewCase::augment_args(clap::Command::new("add"));
        NewCase::from_arg_matches(&command.try_get_matches_from(words).unwrap()).unwrap()
    }

    fn header(flags: &str, text: &str) -> Result<FileHeader> {
        request(flags).opening(&TextFile {
            path: "cases.toml".into(),
            text: text.into(),
        })
    }

    #[test]
    fn a_case_file_lies_in_the_exercise_s_fixtures() {
        let id = ExerciseId::from_folder_name("01_any").unwrap();
        for (flags, name) in [
            ("", "added"),
            ("--hidden", "added_hidden"),
            ("--file edges", "edges"),
            (r"--file .\fixtures\01_any\more\edges.toml", "more/edges"),
        ] {
            assert_eq!(
                request(flags).path(&id).unwrap(),
                format!("fixtures/01_any/{name}.toml")
            );
        }
        for name in [
            "Exercise",
            "../x",
            "/x",
            "derived/x",
            "c:x",
            "fixtures/02_other/x",
        ] {
            let refusal = request(&format!("--file {name}")).path(&id).unwrap_err();
            assert!(refusal.to_string().contains("cannot hold cases"), "{name}");
        }
    }

    #[test]
    fn hidden_and_visible_cases_stay_apart() {
        let new_file = header("--hidden", "").unwrap();
        assert_eq!(new_file.text, "hidden = true\n\n");
        assert!(!new_file.case_hides_itself);
        assert!(
            header("--hidden --file cases", "")
                .unwrap()
                .case_hides_itself
        );
        assert!(
            !header("--hidden", "hidden = true")
                .unwrap()
                .case_hides_itself
        );
        let refusal = header("", "hidden = true").err().unwrap();
        assert!(refusal.to_string().contains("hides all its cases"));
    }

    #[test]
    fn a_case_follows_an_empty_line_and_no_inline_list() {
        assert_eq!(header("", "# the end").unwrap().text, "# the end\n\n");
        assert!(header("", "case = []").is_err());
    }
}
