//! Files as editors, spreadsheets and puzzle programs save them: each reads as the clean one does,
//! or gets a message that names the cause.

use crate::support::Toy;

const CASES: &str = "fixtures/01_pictures/cases.toml";
const COURSE: &str = "fixtures/course.toml";

#[test]
fn an_error_in_a_grid_file_points_at_its_line() {
    let toy = Toy::new();
    toy.write("grid.txt", "123\n45\n678\n");
    toy.run("add 01 mirror picture=grid.txt")
        .exits(2)
        .says("grid.txt:2:1")
        .says("ragged");
}

#[test]
fn a_broken_named_grid_is_refused_as_an_argument() {
    let toy = Toy::new();
    toy.replace(COURSE, "5 . . .", "5 . .");
    toy.run("add 01 mirror picture=@flag")
        .exits(2)
        .says("fixtures/course.toml:14:1")
        .says("ragged");
}

#[test]
fn a_number_in_quotes_is_refused_with_its_cure() {
    let toy = Toy::new();
    toy.replace(COURSE, "seed = 42", "seed = \"42\"");
    toy.run("check 01").exits(2).says("remove the quotes");
}

#[test]
fn spoilt_toml_is_refused_with_its_cause() {
    let toy = Toy::new();
    for file in [CASES, COURSE] {
        let clean = toy.read(file);
        for (text, cause) in [
            (clean.replace('\n', "\r"), "LF or CRLF line ends"),
            (format!("```toml\n{clean}```\n"), "backticks"),
            (clean.replacen(" = ", " =\u{a0}", 1), "plain spaces"),
        ] {
            toy.write(file, text);
            toy.run("check 01").exits(2).says(file).says(cause);
        }
        toy.write(file, format!("\u{feff}{}", clean.replace('\n', "\r\n")));
        toy.run("check 01 --solution").exits(0);
    }
}
