//! Who uses each command. `--help` lists the commands by their users, and the students' grader knows
//! the names of the staff's commands, so that it can say where to get them.

use anyhow::anyhow;
use clap::Command;
use clap::error::{ContextKind, ContextValue, ErrorKind};

#[derive(Clone, Copy, PartialEq)]
enum Users {
    Students,
    Instructors,
    Ci,
}

impl Users {
    const ALL: [Self; 3] = [Self::Students, Self::Instructors, Self::Ci];

    fn of_command(name: &str) -> Self {
        match name {
            "add" | "bless" | "stub" | "verify" | "new" | "import" | "init" | "handout" => {
                Self::Instructors
            }
            "grade" | "merge" | "ci" => Self::Ci,
            _ => Self::Students,
        }
    }

    fn heading(self) -> &'static str {
        match self {
            Self::Students => "Commands for students:",
            Self::Instructors => "Commands for instructors:",
            Self::Ci => "Commands for grading a class, and for CI:",
        }
    }
}

/// Gives the program a help page with a list of commands for each kind of user. clap itself can
/// only put all commands under one heading.
pub fn with_grouped_help(program: Command) -> Command {
    let header = *program.get_styles().get_header();
    let literal = *program.get_styles().get_literal();
    let names = program.get_subcommands().map(Command::get_name);
    let width = names.map(str::len).max().unwrap_or_default();

    let mut lists = String::new();
    for users in Users::ALL {
        let mut rows = String::new();
        for command in program.get_subcommands() {
            let name = command.get_name();
            if Users::of_command(name) == users && !command.is_hide_set() {
                let about = command.get_about().cloned().unwrap_or_default();
                rows += &format!("  {literal}{name:width$}{literal:#}  {about}\n");
            }
        }
        if !rows.is_empty() {
            lists += &format!("{header}{}{header:#}\n{rows}\n", users.heading());
        }
    }
    program.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n\
         {lists}{header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}

/// The error to show in place of clap's, if the call names a staff command that the program lacks.
pub fn missing_staff_command(program: &Command, refusal: &clap::Error) -> Option<anyhow::Error> {
    let Some(ContextValue::String(name)) = refusal.get(ContextKind::InvalidSubcommand) else {
        return None;
    };
    let is_missing = refusal.kind() == ErrorKind::InvalidSubcommand
        && Users::of_command(name) != Users::Students
        && program.find_subcommand(name).is_none();
    is_missing.then(|| {
        anyhow!(
            "`grader {name}` is for staff, and this grader was built from a students' handout, \
             which leaves it out; take a ready grader from a release, or run \
             `cargo install --path grader --locked --force` in the grader's own repository"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn program(commands: &[&'static str]) -> Command {
        let commands = commands.iter().map(|name| Command::new(name).about("Do"));
        Command::new("grader").subcommands(commands)
    }

    fn cure(program: &Command, call: &str) -> Option<String> {
        let refusal = program.clone().try_get_matches_from(call.split(' '));
        missing_staff_command(program, &refusal.unwrap_err()).map(|error| error.to_string())
    }

    #[test]
    fn help_has_a_list_for_each_kind_of_user_that_has_commands() {
        let help = with_grouped_help(program(&["grade", "check", "try"])).render_help();
        let lists = "\n\nCommands for students:\n  check  Do\n  try    Do\n\n\
                     Commands for grading a class, and for CI:\n  grade  Do\n\nOptions:\n  -h";
        assert!(help.to_string().contains(lists), "{help}");
    }

    #[test]
    fn the_students_grader_says_where_a_staff_command_is() {
        let students = program(&["check"]);
        for call in [
            "grader grade work --out x",
            "grader grade -h",
            "grader help grade",
        ] {
            let cure = cure(&students, call).unwrap();
            assert!(cure.starts_with("`grader grade` is for staff"), "{call}");
        }
        assert_eq!(cure(&students, "grader chekc"), None);
        let staff = program(&["grade"]).subcommand(program(&["github"]).name("ci"));
        assert_eq!(cure(&staff, "grader ci grade"), None);
    }

    #[cfg(feature = "staff")]
    #[test]
    fn every_staff_command_is_known_as_one() {
        use crate::commands::staff::StaffCommand;
        use clap::Subcommand;
        for command in StaffCommand::augment_subcommands(program(&[])).get_subcommands() {
            let name = command.get_name();
            assert!(Users::of_command(name) != Users::Students, "{name}");
        }
    }
}
