//! Recordings of a call, line by line, and what a failure's message takes from them.

use crate::support::{PICTURES, Toy};
use serde_json::{Value as Json, json};

const COUNT: &str = "replay 01 count_lit picture=12/30";

fn steps(report: &Json) -> &[Json] {
    report["steps"].as_array().unwrap()
}

/// The texts that a variable takes, in order. It is `&` while it is lent mutably, and `→` once moved.
fn history(report: &Json, name: &str) -> String {
    let text = |step: &Json| {
        let listed = |key: &str| step[key].as_array().cloned().unwrap_or_default();
        match step["values"][name].as_str() {
            Some(text) => Some(text.to_owned()),
            None if listed("moved").contains(&json!(name)) => Some("→".into()),
            None => listed("borrowed")
                .iter()
                .any(|loan| loan["name"] == name)
                .then(|| "&".into()),
        }
    };
    let mut texts = Vec::from_iter(steps(report).iter().filter_map(text));
    texts.dedup();
    texts.join(" ")
}

fn line_of(toy: &Toy, file: &str, code: &str) -> usize {
    toy.read(file)
        .lines()
        .position(|line| line.contains(code))
        .unwrap()
        + 1
}

#[test]
fn every_way_to_change_a_variable_shows() {
    let toy = Toy::solved();
    let body = "struct Point { x: u8 }
    struct Reader(Box<dyn std::io::Read>);
    fn twice<T: Clone>(item: T) -> [T; 2] { [item.clone(), item] }
    fn first(list: &mut [u8]) -> &mut u8 { &mut list[0] }
    fn half(n: u8) -> Option<u8> { let odd = n.checked_sub(9)?; Some(odd) }
    let (mut point, reader) = (Point { x: 1 }, Reader(Box::new(std::io::empty())));
    point.x += 1;
    let mut row = Vec::new();
    row.push(7u8);
    let cell = first(&mut row);
    *cell = 8;
    let mut rows = vec![row];
    for inner in rows.iter_mut() { inner[0] = 9 }
    let (mut sum, late);
    sum = 0;
    let mut add = |n: u8| sum += n;
    add(3);
    let mut stack = vec![1, 2];
    while let Some(top) = stack.pop() { match top { 1 => sum += 1, _ => {} } }
    late = twice(\"é\"); let long = vec![0u8; 10_000_000];
    if half(1).is_some() { 0 } else if sum == 4 { 3 } else { 1 }";
    toy.set_body(PICTURES, "count_lit", &body.replace('\n', "\r\n"));
    toy.replace(PICTURES, "pub fn crop", "pub fn renamed");
    let report = toy.json(COUNT);
    for (name, texts) in [
        ("point", "Point { x: 1 } Point { x: 2 }"),
        ("reader", "<Reader>"),
        ("row", "[] [7] & [8] →"),
        ("cell", "7"),
        ("rows", "[[8]] & [[9]]"),
        ("sum", "0 & 0 3 4"),
        ("stack", "[1, 2] [1] []"),
        ("item", "\"é\" →"),
        ("late", "[\"é\", \"é\"]"),
    ] {
        assert_eq!(history(&report, name), texts, "{name}");
    }
    let long = history(&report, "long");
    assert!(long.len() < 500 && long.ends_with('…'), "{long}");
    let half = Vec::from_iter(
        steps(&report)
            .iter()
            .filter(|step| step["function"] == "half"),
    );
    assert_eq!((half.len(), &half[1]["depth"]), (2, &json!(2)));
    let last = steps(&report).last().unwrap();
    assert_eq!(
        (&last["returns"], &last["file"]),
        (&json!("3"), &json!(PICTURES))
    );
    assert_eq!(last["line"], line_of(&toy, PICTURES, "else if sum == 4"));
}

#[test]
fn code_that_refuses_its_probes_falls_back_to_lines() {
    let toy = Toy::solved();
    // Any probe on its line moves this assertion, and the error is reported in another file.
    toy.write(
        "exercises/01_pictures/src/own.in",
        "macro_rules! at_most { ($n:literal) => { const { assert!(column!() <= $n) } } }",
    );
    toy.replace(PICTURES, "use ", "include!(\"own.in\"); use ");
    toy.set_body(
        PICTURES,
        "count_lit",
        "let _ = 0;\n    let (a, b, c) = (1, 1, 1); at_most!(100);\n    a + b + c",
    );
    let report = toy.json(COUNT);
    assert_eq!(
        (&report["has_values"], steps(&report).len()),
        (&json!(false), 5)
    );
    toy.run(COUNT).says("Only lines are shown");
}

#[test]
fn a_long_call_is_replayed_up_to_its_panic() {
    let toy = Toy::solved();
    let body = "let mut sum = 0;
    for n in 0..20_000 { sum += n; }
    println!(\"done\");
    picture[sum].len()";
    toy.set_body(PICTURES, "count_lit", body);
    toy.run(COUNT)
        .says("30005 steps between its start and its end are left out")
        .says("step 40005 of 40005: the call panics: index out of bounds")
        .says("sum = 199990000")
        .says("─ printed")
        .says("done");
}

#[test]
fn an_endless_loop_is_named_with_what_stays_the_same() {
    let toy = Toy::solved().locating();
    // The first case has no rows to loop on, and finishes.
    let body = "let (mut row, mut lit) = (0, 0);
    while row < picture.len() {
        for cell in &picture[row] { lit += usize::from(*cell != 0); }
        if picture.len() < 4 { row += 1 }
    }
    lit";
    toy.set_body(PICTURES, "count_lit", body);
    let line = line_of(&toy, PICTURES, "while row");
    let named = format!("The loop on line {line} is still running after");
    let run = toy.run("check 01");
    run.says(&named)
        .says("stays the same: `picture = [[")
        .says("`row = 0`.");
    assert!(run.stdout.ends_with("Step through it: grader replay 01\n"));
    let run = toy.run("replay 01");
    run.exits(0)
        .says(&named)
        .says("cut at its limit of 100000 steps");
}

#[test]
fn a_panic_is_explained_with_its_variables_and_its_callers() {
    let toy = Toy::solved().locating();
    let body = "fn cell(list: &[u8], at: usize) -> u8 {
        list[at] // picture
    }
    let unused = 1;
    (0..unused).map(|n| cell(&[4], n + 1)).sum::<u8>().into()";
    toy.set_body(PICTURES, "count_lit", body);
    let line = line_of(&toy, PICTURES, "list[at]");
    let caller = line_of(&toy, PICTURES, "(0..unused)");
    toy.run("check 01")
        .says(&format!("On line {line}, `list = [4]`, `at = 1`."))
        .says("in `cell(list: [4], at: 1)`, called by `count_lit(picture")
        .says(&format!(")` on line {caller}."));
    toy.run("check 01 --no-locate").never_says("called by");
}
