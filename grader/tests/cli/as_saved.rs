//! Files as editors, spreadsheets and puzzle programs save them: each reads as the clean one does,
//! or gets a message that names the cause.

use crate::support::Toy;
use grader::course::grid_text::parse;

const CASES: &str = "fixtures/01_pictures/cases.toml";
const COURSE: &str = "fixtures/course.toml";
const CSV: &str = "1,0,0,4\n0,3,2,0\n0,0,0,1\n4,0,3,0\n";

#[test]
fn grids_that_read_as_the_clean_one() {
    let clean = [[1, 0, 0, 4], [0, 3, 2, 0], [0, 0, 0, 1], [4, 0, 3, 0]].map(Vec::from);
    for text in [
        CSV.into(),
        CSV.replace('0', ""),
        CSV.replace(',', ";"),
        CSV.replace(',', "\t"),
        CSV.replace(',', "\u{a0}"),
        CSV.replace('\n', "\r\n"),
        CSV.replace('\n', "\r"),
        format!("```csv\n{CSV}```\n"),
        format!("#A An author\n#1 of 3, EASY!\n{CSV}"),
        format!("  ```\n{CSV}  ```\n"),
        "1.║.4\n.3║2.\n——\u{a0}——\n..║.1\n4.║3.".into(),
        "1.|.4\n.3|2.\n-----\n..|.1\n4.|3.".into(),
        "1 . |. 4 \n. 3 |2 . \n----+----\n. . |. 1 \n4 . |3 . \n".into(),
    ] {
        assert_eq!(parse(&text), Ok(clean.to_vec()), "{text:?}");
    }
}

#[test]
fn grids_that_are_refused_at_their_line() {
    let rows = CSV.replace(',', "");
    for (text, line, cause) in [
        (CSV.replace("\n4", "\n#DIV/0!"), 3, "a spreadsheet's error"),
        (CSV.replacen('1', "#N/A", 1), 0, "a spreadsheet's error"),
        (CSV.replace('2', "2.0"), 1, "a cell is a whole number"),
        (CSV.replace('\n', ",\n"), 0, "ends with a separator"),
        (format!("{CSV},,,\n"), 4, "only separators"),
        (format!("sep=,\n{CSV}"), 0, "remove titles"),
        (format!("Week 1\n{rows}"), 0, "\"Week 1\" is not a row"),
        (format!("Day 1\n{rows}Day 2\n{rows}"), 0, "several grids"),
        (
            format!("#A\n[Start]\n{rows}[Now]\n{rows}"),
            1,
            "several grids",
        ),
    ] {
        let error = parse(&text).expect_err(&text);
        let said = format!("{} {}", error.message, error.help);
        assert!(
            said.contains(cause) && error.line == line,
            "{text:?}: {error:?}"
        );
    }
}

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
