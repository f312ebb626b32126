//! The toy course with a fourth exercise that a test writes.

use crate::support::Toy;

pub const CODE: &str = "exercises/04_more/src/lib.rs";
pub const SOLUTION: &str = "solutions/04_more/src/lib.rs";
pub const CASES: &str = "fixtures/04_more/cases.toml";
pub const SETTINGS: &str = "fixtures/04_more/exercise.toml";

/// Each line of `cases` has the keys of one case, as an inline table does. It is named by its line.
pub fn course(solution: &str, cases: &str) -> Toy {
    let toy = Toy::new();
    toy.write("exercises/04_more/README.md", "# More\n");
    toy.write(SOLUTION, solution);
    write_cases(&toy, cases);
    toy
}

pub fn write_cases(toy: &Toy, cases: &str) {
    let case = |(keys, line): (&str, usize)| {
        let table: toml::Table = format!("case = [{{ name = '{line}', {keys} }}]")
            .parse()
            .unwrap();
        let keys = table["case"][0].as_table().unwrap().iter();
        "[[case]]\n".to_owned()
            + &String::from_iter(keys.map(|(key, value)| format!("{key} = {value}\n")))
    };
    toy.write(
        CASES,
        String::from_iter(cases.trim().lines().zip(1..).map(case)),
    );
}

/// The lines of the cases that do not pass.
pub fn failing(toy: &Toy) -> Vec<usize> {
    let report = toy.json("check 04");
    let cases = report["exercises"][0]["cases"].as_array().unwrap().iter();
    let failing = cases.filter(|case| case["status"] != "passed");
    let mut lines =
        Vec::from_iter(failing.map(|case| case["name"].as_str().unwrap().parse().unwrap()));
    lines.sort();
    lines
}
