//! A skip is shown outside CI, and fails in CI unless it is named.

use crate::support::Run;
use std::process::Command;

#[test]
fn a_skip_fails_unless_it_is_permitted() {
    let test = "strict_skips::needs_python";
    let run = |allowed: Option<&str>| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([test, "--exact", "--ignored"]);
        command.env_remove("GRADER_ALLOWED_SKIPS");
        Run::of(command.envs(allowed.map(|names| ("GRADER_ALLOWED_SKIPS", names))))
    };
    for allowed in [None, Some("root, python")] {
        let note = format!("SKIPPED for lack of `python`: all or part of {test}");
        run(allowed).exits(0).says(&note);
    }
    for allowed in ["", "root,python3"] {
        let cure = "install python3, or add `python` to GRADER_ALLOWED_SKIPS";
        run(Some(allowed)).exits(101).says(cure);
    }
}

#[test]
#[ignore = "the test above runs it"]
fn needs_python() {
    crate::skips::skip(crate::skips::Need::Python);
}
