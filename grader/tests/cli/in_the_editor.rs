//! `grader check --format cargo-json`, as rust-analyzer runs it on each save.

use crate::support::{PICTURES, Run, SYMMETRY, Toy};
use serde_json::Value as Json;

const SETTINGS: &str = ".vscode/settings.json";
const WRONG_CROP: &str = "let cut = |row: &Vec<u8>| row[..width].to_vec();
    picture[1..height].iter().map(cut).collect()";

/// A message that an editor would show.
#[derive(Debug)]
struct Mark {
    level: String,
    code: String,
    text: String,
    file: String,
    underlined: String,
}

fn save(toy: &Toy, file: &str) -> Run {
    let path = toy.path(file);
    let words = ["check", "--format", "cargo-json", path.to_str().unwrap()];
    Run::of(&mut toy.command(&words))
}

/// Also checks each field without which rust-analyzer would drop a line.
fn marks(toy: &Toy, run: &Run) -> Vec<Mark> {
    let parse = |line| serde_json::from_str::<Json>(line).unwrap();
    let lines = Vec::from_iter(run.stdout.lines().map(parse));
    let (last, messages) = lines.split_last().unwrap();
    assert_eq!(last["reason"], "build-finished");
    assert_eq!(last["success"], run.code == Some(0));
    let text = |field: &Json| field.as_str().unwrap().to_owned();
    let mut marks = Vec::new();
    for line in messages {
        if line["reason"] == "compiler-artifact" {
            continue;
        }
        assert_eq!(line["reason"], "compiler-message");
        let (target, message) = (&line["target"], &line["message"]);
        let texts = [&line["package_id"], &target["name"], &target["src_path"]];
        assert!(texts.into_iter().all(Json::is_string), "{line}");
        assert!(target["kind"].is_array() && message["children"].is_array());
        let spans = message["spans"].as_array().unwrap().iter();
        for span in spans.filter(|span| span["is_primary"] == true) {
            let number = |field: &Json| field.as_u64().unwrap() as usize;
            let [first, last, start, end] =
                ["line_start", "line_end", "column_start", "column_end"]
                    .map(|name| number(&span[name]));
            let file = text(&span["file_name"]);
            let source = toy.read(&file);
            let underlined = &source[number(&span["byte_start"])..number(&span["byte_end"])];
            assert_eq!(first, last);
            let source_line = source.lines().nth(first - 1).unwrap();
            let by_columns = source_line.chars().take(end - 1).skip(start - 1);
            assert_eq!(String::from_iter(by_columns), underlined);
            let quoted = &span["text"][0];
            assert_eq!(quoted["text"], source_line);
            assert!(quoted["highlight_start"] == start && quoted["highlight_end"] == end);
            marks.push(Mark {
                level: text(&message["level"]),
                code: message["code"]["code"].as_str().unwrap_or_default().into(),
                text: text(&message["message"]),
                file,
                underlined: underlined.into(),
            });
        }
    }
    marks
}

fn codes(marks: &[Mark]) -> Vec<&str> {
    marks.iter().map(|mark| &*mark.code).collect()
}

#[test]
fn the_failure_comes_first_and_then_the_faulty_line() {
    let toy = Toy::solved().locating();
    toy.set_body(PICTURES, "crop", WRONG_CROP);
    let second = "\n[[case]]\nname = \"one pixel\"\ncall = \"crop\"\nreturns = [[1]]\n\
                  args = { picture = \"@flag\", height = 1, width = 1 }\n";
    toy.append("fixtures/01_pictures/cases.toml", second);
    let run = save(&toy, PICTURES);
    let marks = marks(&toy, run.exits(1));
    let (failure, suspect) = (&marks[0], &marks[1]);
    assert_eq!(codes(&marks)[..2], ["grader::failure", "grader::suspect"]);
    assert!(failure.level == "error" && failure.underlined.starts_with("pub fn crop"));
    assert!(failure.text.contains("wrong answer") && failure.text.contains("expected"));
    assert!(
        suspect.file == PICTURES && suspect.underlined.contains('1'),
        "{suspect:?}"
    );
    assert!("picture[1..height]".contains(&suspect.underlined));
    assert!(
        codes(&marks)[2..]
            .iter()
            .all(|&code| code == "grader::remark"),
        "{marks:?}"
    );
    // The search has made the case's own hint needless.
    run.never_says("The height counts rows");

    toy.solve(PICTURES);
    let run = save(&toy, PICTURES);
    assert!(self::marks(&toy, run.exits(0)).is_empty());
    run.says("grader::score");
}

#[test]
fn the_saved_exercise_is_checked_and_a_stub_is_not_red() {
    let toy = Toy::new();
    let marks = marks(&toy, save(&toy, SYMMETRY).exits(1));
    let is_calm = |mark: &Mark| mark.level == "note" && mark.file == SYMMETRY;
    assert!(marks.iter().all(is_calm), "{marks:?}");
    let failures = marks.iter().filter(|mark| mark.code == "grader::failure");
    assert_eq!(failures.count(), 1, "{marks:?}");

    toy.write("scratch.rs", "fn main() {}");
    assert!(self::marks(&toy, save(&toy, "scratch.rs").exits(0)).is_empty());
}

#[test]
fn a_hidden_failure_is_marked_without_its_input() {
    let toy = Toy::solved();
    let hidden = "\n[[case]]\nname = \"kept back\"\ncall = \"count_lit\"\nhidden = true\n\
                  args = { picture = [[77, 0]] }\nreturns = 987654\n";
    toy.append("fixtures/01_pictures/cases.toml", hidden);
    let run = save(&toy, PICTURES);
    let marks = marks(&toy, run.exits(1));
    assert!(
        marks.len() == 1 && marks[0].text.contains("a hidden one"),
        "{marks:?}"
    );
    run.never_says("987654").never_says("kept back");
}

#[test]
fn the_compiler_is_heard_once_whatever_becomes_of_cargo_or_the_course() {
    let toy = Toy::solved();
    toy.append(PICTURES, "fn é() -> u8 { true }\n");
    let only_the_error = |marks: &[Mark]| {
        let errors = Vec::from_iter(marks.iter().filter(|mark| mark.code == "E0308"));
        assert!(
            errors.len() == 1 && errors[0].underlined == "true",
            "{marks:?}"
        );
    };
    let manifest = "exercises/01_pictures/Cargo.toml";
    toy.write(manifest, "[package");
    let without_cargo = marks(&toy, save(&toy, PICTURES).exits(1));
    only_the_error(&without_cargo);
    assert!(codes(&without_cargo).contains(&"grader::not_checked"));

    toy.write(
        "Cargo.toml",
        "[workspace]\nmembers = [\"exercises/01_pictures\"]\n",
    );
    toy.write(
        manifest,
        "[package]\nname = \"pictures\"\nedition = \"2024\"\n",
    );
    toy.replace(
        PICTURES,
        "use grader_kit::Grid;",
        "type Grid = Vec<Vec<u8>>;",
    );
    toy.append(PICTURES, "#[test]\nfn own() { absent(); }\n");
    let run = save(&toy, PICTURES);
    let with_cargo = marks(&toy, run.exits(1));
    assert!(codes(&with_cargo).contains(&"E0425"), "{with_cargo:?}");
    assert!(codes(&with_cargo).contains(&"E0308"), "{with_cargo:?}");
    let repeated =
        |line: &&str| line.contains(r#""package_id":"grader""#) && line.contains("E0308");
    assert_eq!(run.stdout.lines().find(repeated), None);

    toy.append("fixtures/course.toml", "[broken");
    let damaged = marks(&toy, save(&toy, PICTURES).exits(2));
    assert!(codes(&damaged).contains(&"E0308"), "{damaged:?}");
    let fault = damaged
        .iter()
        .find(|mark| mark.code == "grader::not_checked");
    assert!(fault.unwrap().text.contains("course.toml"));
}

#[test]
fn a_handout_has_the_settings_and_an_update_keeps_the_students_own() {
    let toy = Toy::new().into_handout("--only 01");
    let handed_out = toy.read(SETTINGS);
    assert!(handed_out.contains(r#"["grader", "check", "--format", "cargo-json", "$saved_file"]"#));
    let new = toy.outside.path().join("new");
    std::fs::create_dir(&new).unwrap();
    let inventory = toy.read(".handout");
    let names = inventory
        .lines()
        .map(|line| line.split_once(' ').unwrap().1.trim());
    for name in names.chain([".handout"]) {
        std::fs::create_dir_all(new.join(name).parent().unwrap()).unwrap();
        std::fs::copy(toy.path(name), new.join(name)).unwrap();
    }
    toy.write(SETTINGS, "{ \"mine\": 1 }");
    toy.run("update ../new").exits(0);
    assert_eq!(toy.read(SETTINGS), "{ \"mine\": 1 }");

    // An earlier handout came without the file.
    let others = inventory
        .split_inclusive('\n')
        .filter(|line| !line.contains(SETTINGS));
    toy.write(".handout", String::from_iter(others));
    toy.run("update ../new").exits(0).says(SETTINGS);
    assert_eq!(toy.read(SETTINGS), handed_out);
    assert_eq!(toy.read(&format!(".saved/1/{SETTINGS}")), "{ \"mine\": 1 }");
}
