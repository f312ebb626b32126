//! Each command in a `console` block prints what the page shows.

use super::scenes::Scene;
use super::steps::{self, Step};
use super::{assert_none, manual, read};
use crate::skips::{Need, skip};
use crate::support::Toy;
use regex_lite::Regex;
use std::path::Path;

/// A line that stands for any lines.
const GAP: &str = "…";

/// The lines of an output, without the progress reports of a long command.
fn lines(output: &str) -> Vec<&str> {
    let progress = Regex::new(r"^\[\d+/\d+\]").unwrap();
    let lines = output.trim_matches('\n').lines().map(str::trim_end);
    lines.filter(|line| !progress.is_match(line)).collect()
}

/// Times and version numbers may differ.
fn agrees(shown: &str, printed: &str) -> bool {
    let varying = Regex::new(r"\d+(\.\d+)? m?s\b|\d+\.\d+\.\d+").unwrap();
    let [shown, printed] = [shown, printed].map(|text| varying.replace_all(text, "#"));
    fits(&lines(&shown), &lines(&printed))
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&GAP, rest)) => (0..=printed.len()).any(|gap| fits(rest, &printed[gap..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

/// Follows a page, and says where the output is not what it shows.
fn differences(page: &Path, originals: &Scene) -> Vec<String> {
    println!("{}", page.display());
    let text = read(page);
    let mut scene = None;
    let mut wrong = Vec::new();
    for step in steps::of(&text) {
        if let Step::Enter(name) = step {
            scene = Some(Scene::named(name, originals));
        }
        let scene = scene.as_mut().expect("the page needs `<!-- in: SCENE -->`");
        match step {
            Step::Enter(_) => {}
            Step::Prepare(script) => scene.prepare(script),
            Step::Write { file, text } => scene.write(file, text),
            Step::Edit { file, text } => scene.edit(file, text),
            Step::Type { command, shown } => {
                let printed = scene.type_in(command);
                if !agrees(&text[shown.clone()], &printed) {
                    wrong.push((command, shown, printed));
                }
            }
        }
    }
    if !wrong.is_empty() && std::env::var("SNAPSHOTS").is_ok_and(|action| action == "overwrite") {
        let mut mended = text.clone();
        for (_, shown, printed) in wrong.drain(..).rev() {
            let lines = lines(&printed).into_iter().flat_map(|line| [line, "\n"]);
            mended.replace_range(shown, &String::from_iter(lines));
        }
        std::fs::write(page, mended).unwrap();
    }
    let report = |(command, shown, printed)| {
        let (page, shown): (_, &str) = (page.display(), &text[shown]);
        format!("{page}: $ {command}\n--- shown\n{shown}--- printed\n{printed}")
    };
    wrong.into_iter().map(report).collect()
}

#[test]
fn every_command_prints_what_its_page_shows() {
    // The pages name the sandbox that they were run in.
    let toy = Toy::new();
    if !toy.run("doctor").stdout.contains("Landlock, seccomp") {
        return skip(Need::Landlock);
    }
    if toy
        .run("advice 02")
        .stderr
        .contains("clippy is not installed")
    {
        return skip(Need::Clippy);
    }
    let chosen = std::env::var("GRADER_PAGES").unwrap_or_default();
    let mut pages = manual();
    pages.retain(|page| page.to_string_lossy().contains(&chosen));
    assert!(!pages.is_empty(), "no page has `{chosen}` in its path");
    let originals = Scene::originals();
    let faults = pages.iter().flat_map(|page| differences(page, &originals));
    assert_none(&Vec::from_iter(faults));
}

#[test]
fn only_gaps_times_versions_and_progress_may_differ() {
    let printed = "[1/2] ada\ngrader 0.2.0\n3 cases\nIt took 0.25 ms.\n";
    assert!(agrees("grader 0.1.0\n3 cases\nIt took 1 ms.\n", printed));
    assert!(agrees("…\n3 cases\n…\n", printed));
    for shown in ["", "…\n4 cases\n…\n", "3 cases\n…\n", "…\n3 cases\n"] {
        assert!(!agrees(shown, printed), "{shown}");
    }
}
