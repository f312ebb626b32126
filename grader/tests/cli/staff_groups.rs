//! Weights, extra credit and groups that staff mark, in every command but `grade`.

use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use serde_json::json;

pub const SETTINGS: &str = "fixtures/01_pictures/exercise.toml";
pub const STYLE: &str = "
[staff_groups.style]
points = 3
remarks.long = { points = -1, text = \"Split this function.\" }
";
const SENTENCE: &str = "Marked by staff, outside this score: style (3 points).";

fn make_extra_credit(toy: &Toy, folder: &str) {
    let file = format!("fixtures/{folder}/exercise.toml");
    toy.write(&file, format!("extra_credit = true\n{}", toy.read(&file)));
}

fn add_rubric(toy: &Toy) {
    toy.replace(SETTINGS, "blocks", "weight = 1.5\nblocks");
    toy.append(SETTINGS, STYLE);
}

#[test]
fn reports_name_the_group_and_keep_the_score_of_the_cases() {
    let toy = Toy::new();
    toy.solve(PICTURES);
    let plain = toy.json("list");
    assert_eq!(plain.as_object().unwrap().len(), 4);
    toy.run("list").never_says("staff").never_says("weight");
    add_rubric(&toy);
    let own = plain["exercises"][0]["score"].as_f64().unwrap();
    let max = plain["max_score"].as_f64().unwrap() + own / 2.0;
    let totals = format!(
        "Staff mark 3 more points. With weights: {} of {max} points, and staff mark 4.5 more.",
        own * 1.5
    );

    toy.run("check 01").exits(0).says(SENTENCE);
    toy.run("check 01-03").exits(1).says(SENTENCE).says(&totals);
    toy.run("list")
        .says("+3 by staff, weight 1.5")
        .says(&totals);
    let (list, check) = (toy.json("list"), toy.json("check 01-03"));
    for report in [list, check] {
        let (first, second) = (&report["exercises"][0], &report["exercises"][1]);
        assert_eq!(report["score"], plain["score"]);
        assert_eq!(report["max_score"], plain["max_score"]);
        assert_eq!(report["staff_points"], 3);
        assert_eq!(report["weighted"]["max_score"].as_f64(), Some(max));
        assert_eq!(first["weight"], 1.5);
        assert_eq!(
            first["staff_groups"],
            json!([{ "name": "style", "max_score": 3 }])
        );
        assert_eq!(second.get("weight").or(second.get("staff_groups")), None);
    }
    toy.run("verify 01")
        .says("nothing to verify: 01 pictures: style (3 points)");
}

#[test]
fn ci_formats_show_the_group_as_text_and_without_points() {
    let toy = Toy::solved();
    toy.append(SETTINGS, "[staff_groups.'<b> ##[x]']\npoints = 3\n");
    let points = &toy.json("check 01")["max_score"];
    let run = |format: &str| {
        let mut command = toy.command(&["check", "01", "--format", format]);
        let run = Run::of(command.env("GITHUB_STEP_SUMMARY", toy.path("../summary.md")));
        run.exits(0).never_says("##[");
        run
    };
    run("junit")
        .says("failures=\"0\" errors=\"0\" skipped=\"1\"")
        .says("(marked by staff)\"><skipped")
        .never_says("<b>");
    run("github").says("::notice title=Marked by staff::");
    let note = "Marked by staff, outside this score:\n01 pictures: <b> ##[x] (3 points)";
    assert!(
        toy.read("../summary.md")
            .contains(&format!("```text\n{note}\n```"))
    );

    let results = run("gradescope").json();
    assert_eq!(results["score"], *points);
    assert!(results["output"].as_str().unwrap().contains(note));

    let result = run("classroom50").json();
    assert_eq!([&result["score"], &result["max-score"]], [points; 2]);
    let last = result["tests"].as_array().unwrap().last().unwrap();
    assert_eq!(
        last["test-name"],
        "01 pictures: <b> ##[x] (marked by staff)"
    );
    assert_eq!(last["passed"], true);
}

/// The exercises are worth 4, 2 and 9.
#[test]
fn every_total_has_the_weights_and_the_extra_credit() {
    let toy = Toy::new();
    toy.solve(PICTURES);
    toy.solve(SYMMETRY);
    add_rubric(&toy);
    make_extra_credit(&toy, "02_symmetry");
    let totals = "6 of 13 points. The maximum leaves out 2 points of extra credit. \
                  Staff mark 3 more points. With weights: 8 of 15 points";
    toy.run("list").says("extra credit · 03").says(totals);
    toy.run("check 01-03").says(totals);
    toy.run("check 02")
        .says("2 of 2 points")
        .says("Extra credit.");
    for report in [toy.json("list"), toy.json("check 01-03")] {
        assert_eq!([&report["score"], &report["max_score"]], [6, 13]);
        assert_eq!(report["extra_credit_points"], 2);
        assert_eq!(report["exercises"][1]["extra_credit"], true);
        assert_eq!(report["exercises"][1]["max_score"], 2);
    }

    // Without names, these cover the course.
    let results = toy.run("check --format gradescope").json();
    let sum = |key: &str| -> f64 {
        let tests = results["tests"].as_array().unwrap().iter();
        tests.map(|test| test[key].as_f64().unwrap()).sum()
    };
    assert_eq!(results["score"], 8);
    assert_eq!([sum("score"), sum("max_score")], [8.0, 15.0]);
    let notes = results["output"].as_str().unwrap();
    assert!(notes.starts_with("This score is not the whole grade."));
    assert!(notes.contains("style (4.5 points)"), "{notes}");
    toy.run("ci gradescope")
        .says("Give the autograder 15 points. With extra credit, a score can reach 17.")
        .says("style (4.5 points) Enable manual grading");

    // In tenths, and never above the maximum.
    for (names, wanted) in [("", [80, 150]), ("01-02", [60, 60]), ("02", [2, 2])] {
        let result = toy
            .run(&format!("check {names} --format classroom50"))
            .json();
        let whole = |part: &serde_json::Value| {
            ["score", "max-score"].map(|key| part[key].as_u64().unwrap())
        };
        assert_eq!(whole(&result), wanted);
        let mut tests = result["tests"].as_array().unwrap().iter().map(whole);
        assert!(tests.all(|[score, max]| score <= max));
    }
}

#[test]
fn verify_warns_of_extra_credit_that_a_required_exercise_needs() {
    let toy = Toy::new();
    make_extra_credit(&toy, "01_pictures");
    toy.run("verify 01-02")
        .says("02 symmetry is required, and builds on 01 pictures")
        .says("Extra credit, outside the maximum: 01 pictures");
}

#[test]
fn a_handout_and_its_update_have_the_rubric_but_no_remarks() {
    let toy = Toy::new();
    toy.run("handout ../students --only 01").exits(0);
    add_rubric(&toy);
    make_extra_credit(&toy, "01_pictures");
    toy.run("handout ../newer --only 01").exits(0);
    let toy = toy.into_neighbour("students");
    toy.run("update ../newer").exits(0);
    toy.run("list")
        .exits(0)
        .says("+3 by staff, weight 1.5, extra credit");
    assert!(!toy.read(SETTINGS).contains("Split"));
}

#[test]
fn a_group_of_the_staff_cannot_have_the_name_of_a_group_of_cases() {
    let toy = Toy::new();
    toy.write(
        SETTINGS,
        "title = 'Pictures'\nstaff_groups.mirror.points = 1\n",
    );
    let run = toy.run("check 01");
    run.exits(2).says(&format!("{SETTINGS}:2")).says("1 error;");
    run.says("give the staff's group another name");
}
