//! The students' feedback pages and the staff's `index.html`.

use crate::class_support::{COUNT, MIRROR, hand_in, pictures_with, sandbox_option, solution};
use crate::support::{PICTURES, Toy, digest};

fn hand_in_with(toy: &Toy, student: &str, old: &str, new: &str) {
    hand_in(toy, student, PICTURES, &pictures_with(toy, old, new));
}

fn grade(toy: &Toy, options: &str) {
    let sandbox = sandbox_option(toy);
    toy.run(&format!(
        "grade ../class --out ../marks --only 01 {sandbox} {options}"
    ))
    .exits(0)
    .says("index.html");
}

/// What a reader sees between two places in a page.
fn words_between(page: &str, start: &str, end: &str) -> String {
    let (_, rest) = page.split_once(start).expect(start);
    let (html, _) = rest.split_once(end).expect(end);
    let texts = html
        .split('<')
        .filter_map(|tag| Some(tag.split_once('>')?.1));
    let words: Vec<&str> = texts.flat_map(str::split_whitespace).collect();
    words.join(" ")
}

#[test]
fn a_student_sees_hidden_failures_only_once_they_are_revealed() {
    let toy = Toy::new();
    let tells =
        format!("println!(\"given {{picture:?}}\"); let _: Grid = {MIRROR}; picture.clone()");
    hand_in_with(&toy, "ada", MIRROR, &tells);
    toy.write(
        "../by-hand.csv",
        "student,exercise,points,reason\nada,01,3,Shown in class\n",
    );
    let secrets = ["secret stripe", "secret hint", "given [[171", ">172"];
    for (options, revealed) in [
        ("--adjustments ../by-hand.csv", false),
        ("--reveal", true),
        ("", false),
    ] {
        grade(&toy, options);
        let page = toy.read("../marks/students/ada.html");
        let index = toy.read("../marks/index.html");
        for secret in secrets {
            assert_eq!(page.contains(secret), revealed, "{secret} with {options:?}");
            assert!(index.contains(secret), "{secret} with {options:?}");
        }
        for shown in [
            "3 of 4 points",
            "(the cases earn 2)",
            "Shown in class",
            "<mark>2<small> differs",
            "given [[1, 2], [3, 0]]",
        ] {
            assert!(page.contains(shown), "no {shown} in {page}");
        }
    }
}

#[test]
fn the_index_counts_marks_mistakes_and_shared_answers() {
    let toy = Toy::new();
    hand_in(&toy, "right", PICTURES, &solution(&toy, PICTURES));
    hand_in_with(&toy, "dark-1", "!= 0", "== 0");
    hand_in_with(&toy, "dark-2", "!= 0", "< 1");
    hand_in_with(&toy, "more-1", COUNT, &format!("{COUNT} + 1"));
    hand_in_with(&toy, "more-2", COUNT, &format!("1 + {COUNT}"));
    hand_in_with(&toy, "alone", COUNT, &format!("{COUNT} + 2"));
    hand_in_with(&toy, "exits-1", COUNT, "std::process::exit(0)");
    hand_in_with(&toy, "exits-2", COUNT, "std::process::abort()");
    hand_in_with(&toy, "broken", COUNT, "let let");
    hand_in_with(&toy, "broken-twin", COUNT, "let let");
    grade(&toy, "");
    let index = toy.read("../marks/index.html");
    let marks = words_between(&index, "class=\"figures\"", "id=\"students\"");
    for said in [
        "75% median total",
        "01 pictures 15 9 1 2.5 of 4",
        "2 0 0 10 0 20 0 30 0 40 0 50 0 60 7 70 0 80 0 90 1 100%",
        "8 Does not compile 01 pictures 2 students",
        "2 Known mistake: counts-dark 01 pictures · count_lit 2 students",
        "1 Other wrong answers 01 pictures · count_lit 1 student",
        "1 Stopped: it ends the program with exit(0)",
    ] {
        assert!(marks.contains(said), "no {said} in {marks}");
    }
    assert_eq!(marks.matches("Shared wrong answers").count(), 1, "{marks}");
    // The students are numbered in the order of their names.
    assert!(
        index.contains("data-students=\"7-8\" data-why=\"01 pictures · Shared wrong answers\"")
    );
    let rates = words_between(&index, "id=\"cases\"", "<footer");
    assert!(rates.contains("three of four 1 7 2 10%"), "{rates}");
    assert!(
        rates.contains("a secret stripe (hidden) 8 0 2 80%"),
        "{rates}"
    );
    // The twins' code is stored once.
    assert_eq!(index.matches("    let let\n}").count(), 1);
}

#[test]
fn anyones_text_stays_text() {
    const MARKUP: &str = "--><u id='x'>";
    let toy = Toy::new();
    let loud = format!("println!(\"{MARKUP}\\0\"); panic!(\"{MARKUP}\")");
    hand_in_with(&toy, "loud", COUNT, &loud);
    hand_in_with(
        &toy,
        "broken",
        COUNT,
        &format!("compile_error!(\"{MARKUP}\")"),
    );
    let cases = "fixtures/01_pictures/cases.toml";
    toy.replace(
        cases,
        "\"three of four\"",
        &format!("\"{MARKUP}\"\nhint = \"`{MARKUP}` {MARKUP}\""),
    );
    toy.write(
        "../roster.csv",
        format!("student\nloud\nbroken\nx{MARKUP}\n"),
    );
    toy.write(
        "../by-hand.csv",
        format!("student,exercise,points,reason\nloud,01,1,{MARKUP}\n"),
    );
    grade(&toy, "--roster ../roster.csv --adjustments ../by-hand.csv");
    let hash = digest(&format!("x{MARKUP}"));
    let missing = format!("x-u-id-x+{}", &hash[..16]);
    for name in [
        "index",
        "students/loud",
        "students/broken",
        &format!("students/{missing}"),
    ] {
        let page = toy.read(&format!("../marks/{name}.html"));
        assert!(page.contains("--&gt;&lt;u id='x'&gt;"), "{name}");
        assert!(!page.contains("<u id") && !page.contains('\0'), "{name}");
        assert!(page.contains("default-src 'none'"), "{name}");
        assert_eq!(
            page.matches("<script").count(),
            if name == "index" { 3 } else { 0 }
        );
    }
}

/// The first table whose caption starts so, from its caption on.
fn table<'p>(page: &'p str, caption: &str) -> &'p str {
    let (_, rest) = page
        .split_once(&format!("<caption>{caption}"))
        .expect(caption);
    rest.split_once("</table>").unwrap().0
}

#[test]
fn a_grid_is_a_table_whose_marked_cells_are_named() {
    let toy = Toy::new();
    hand_in_with(
        &toy,
        "ragged",
        MIRROR,
        "let _: Vec<u8> = reversed(&picture[0]); vec![vec![2, 9], vec![0]]",
    );
    hand_in_with(
        &toy,
        "empty",
        MIRROR,
        "let _: Vec<u8> = reversed(&picture[0]); vec![]",
    );
    hand_in_with(
        &toy,
        "huge",
        MIRROR,
        "let _: Vec<u8> = reversed(&picture[0]); vec![vec![1; 70]; 64]",
    );
    grade(&toy, "");
    let page = |name: &str| {
        toy.read(&format!("../marks/students/{name}.html"))
            .replace('\n', "")
    };
    let ragged = page("ragged");
    assert_eq!(
        table(&ragged, "yours"),
        r#"</caption><colgroup><colgroup span="2"><thead><tr><td><th scope="col">0<th scope="col">1<tbody>
<tr><th scope="row">0<td>2<td><mark>9<small> differs</small></mark>
<tr><th scope="row">1<td><td><mark>×<small> missing</small></mark>"#
            .replace('\n', "")
    );
    assert!(ragged.contains("Row 1 of yours has 1 cell, and should have 2."));
    assert!(page("empty").contains("<b>yours</b><br>(no rows)"));
    let huge = page("huge");
    let huge = table(&huge, "yours (part of 64 rows of 70)");
    assert_eq!(
        huge.matches("<td><mark>").count() + huge.matches("<td>1").count(),
        64 * 64
    );
}

#[test]
fn the_failing_function_is_marked_and_its_line_is_linked() {
    let toy = Toy::new();
    hand_in_with(
        &toy,
        "ada",
        COUNT,
        "let _ = '}';\n    picture[9].len() // }",
    );
    grade(&toy, "");
    let page = toy.read("../marks/students/ada.html");
    for part in [
        r##"<a href="#line-01-0-20">exercises/01_pictures/src/lib.rs:20</a>"##,
        r#"<span data-line="18" class="failing"><span class="k">pub fn </span>count_lit("#,
        r#"<span data-line="20" class="failing here" id="line-01-0-20">"#,
        r#"<span data-line="21" class="failing">}"#,
    ] {
        assert!(page.contains(part), "no {part} in {page}");
    }
    assert!(!page.contains("crop("));
    assert!(
        toy.read("../marks/index.html")
            .contains(r#"data-failing="18 19 20 21""#)
    );
}

#[test]
fn a_result_without_a_verdict_shows_its_stored_text() {
    let toy = Toy::new();
    hand_in_with(&toy, "ada", ".rev()", "");
    let sandbox = sandbox_option(&toy);
    toy.run(&format!(
        "grade ../class --out ../marks --only 01 --shard 0/1 {sandbox}"
    ))
    .exits(0);
    let file = "../marks/staff/results/ada.json";
    let mut result: serde_json::Value = serde_json::from_str(&toy.read(file)).unwrap();
    result["exercises"][0]
        .as_object_mut()
        .unwrap()
        .remove("verdict")
        .unwrap();
    toy.write(file, result.to_string());
    toy.run("merge ../marks --out ../merged").exits(0);
    for (name, is_staff) in [("students/ada", false), ("index", true)] {
        let page = toy.read(&format!("../merged/{name}.html"));
        assert!(
            page.contains("<pre tabindex=\"0\">✗ mirror: two rows\n"),
            "{page}"
        );
        assert!(
            page.contains("<pre tabindex=\"0\">✗ mirror: the flag\n"),
            "{page}"
        );
        assert!(page.contains("[2 1]") && !page.contains("<caption>"));
        assert_eq!(page.contains("secret"), is_staff);
    }
}
