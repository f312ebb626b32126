//! Work in a file that is not built: the student is warned, and it is never a silent 0.

use crate::class_support::{COUNT, beside, pictures_with, sandbox_option, solution};
use crate::inbox::{Inbox, zip};
use crate::support::{PICTURES, SYMMETRY, Toy, copy_folder};

const STUB: &str = include_str!("../toy/exercises/01_pictures/src/lib.rs");
const WORK: &str = include_str!("../toy/solutions/01_pictures/src/lib.rs");

const PLACES: [&str; 10] = [
    "exercises/01_pictures/src/main.rs",
    "exercises/01_pictures/src/lib (conflicted copy).rs",
    "exercises/01_pictures/src/lib.rs (conflicted copy)",
    "exercises/01_pictures/src/lib.rs.txt",
    "exercises/01_pictures/src/lib-1.rs",
    "exercises/01_pictures/src/bin/mine.rs",
    "exercises/01_pictures/lib.rs",
    "exercises/01_pictures/answer.txt",
    "exercises/01_pictures copy/src/lib.rs",
    "lib.rs",
];

fn submission(lib: &str, place: &str, content: impl AsRef<[u8]>) -> Inbox {
    let files = [(PICTURES, lib.as_bytes()), (place, content.as_ref())];
    Inbox::with(&[("ada.zip", &zip(&files))])
}

#[test]
fn work_beside_the_stub_gets_an_empty_mark_and_a_note() {
    for place in PLACES {
        let inbox = submission(STUB, place, WORK);
        assert_eq!(inbox.outline(""), ["ada 01?"], "{place}");
        inbox.assert_note("ada", &format!("{place} has code for"));
        let files = [(SYMMETRY, &b"s"[..]), (place, WORK.as_bytes())];
        let without_lib = Inbox::with(&[("ada.zip", &zip(&files))]);
        assert_eq!(without_lib.outline(""), ["ada 01? 02=s"], "{place}");
    }
}

#[test]
fn a_stub_is_one_as_long_as_no_function_is_written() {
    for lib in [
        STUB.replace('\n', "\r\n"),
        STUB.replace("dark", "black") + "// see main.rs",
        STUB.replace("todo!()", "todo!(\"later\");") + "use std::fmt;",
        format!("{STUB} #[cfg(test)] mod tests {{ #[test] fn mirror() {{ f() }} }}"),
        String::new(),
    ] {
        let inbox = submission(&lib, PLACES[0], WORK);
        assert_eq!(inbox.outline(""), ["ada 01?"], "{lib}");
    }
}

#[test]
fn work_is_seen_though_it_would_not_compile() {
    let utf16 = WORK.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let deep = format!("fn crop() {}{}", "{".repeat(200_000), "}".repeat(200_000));
    let texts = [
        WORK.replacen('}', "", 1),
        format!("fn main() {{ {WORK} }}"),
        deep,
    ];
    for content in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let inbox = submission(STUB, PLACES[3], content);
        assert_eq!(inbox.outline(""), ["ada 01?"]);
    }
}

#[test]
fn a_file_without_work_on_the_exercise_leaves_the_zero() {
    for place in PLACES {
        for content in [
            STUB,
            "fn main() { println!(\"fn mirror() {{ 1 }}\"); pictures::crop(); }",
            "// fn mirror() { 1 }",
            "#[test] fn mirror() { assert!(true) }",
            "struct Mine; impl Mine { fn crop(&self) -> u8 { 1 } }",
            "To do: write fn mirror(picture), it's `easy`.",
        ] {
            let inbox = submission(STUB, place, content);
            let marked = [format!("ada 01={STUB}")];
            assert_eq!(inbox.outline(""), marked, "{place}: {content}");
        }
    }
    let renamed = submission(STUB, PLACES[0], WORK.replace("fn ", "fn my_"));
    renamed.assert_note("ada", PLACES[0]);
}

#[test]
fn no_file_beside_started_work_empties_its_mark() {
    let wrong = STUB.replacen("todo!()", "vec![]", 1);
    let marked = [format!("ada 01={wrong}")];
    for place in PLACES {
        let inbox = submission(&wrong, place, WORK);
        assert_eq!(inbox.outline(""), marked, "{place}");
        inbox.assert_note("ada", place);
        let huge = submission(&wrong, place, vec![b' '; 3 << 20]);
        assert!(huge.outline("")[0].starts_with(&marked[0]), "{place}");
    }
    let same = submission(&wrong, PLACES[1], &wrong);
    assert_eq!(same.contents("ada").notes, [""; 0]);
}

#[test]
fn a_module_is_not_misplaced() {
    for (lib, place) in [
        ("mod mine; pub use mine::*;", "src/mine.rs"),
        ("pub mod a { pub mod b; }", "src/a/b/mod.rs"),
        ("#[path = \"../my work.rs\"] pub mod a;", "my work.rs"),
        ("include!(\"lib.rs.txt\");", "src/lib.rs.txt"),
        (
            "macro_rules! m { ($m:ident) => { mod $m; } } m!(a);",
            "src/a.rs",
        ),
    ] {
        let inbox = submission(lib, &format!("exercises/01_pictures/{place}"), WORK);
        let contents = inbox.contents("ada");
        assert_eq!(contents.notes, [""; 0], "{lib}");
        assert!(
            contents
                .code
                .values()
                .any(|code| code.0.contains_key(place))
        );
    }
}

#[test]
fn a_stub_is_no_second_candidate() {
    let (stub, work) = (STUB.as_bytes(), WORK.as_bytes());
    let inbox = Inbox::with(&[
        ("ada/a/01_pictures/src/lib.rs", stub),
        ("ada/b/01_pictures/src/lib.rs", work),
        ("ada/week1.zip", &zip(&[(PICTURES, stub)])),
        ("bo/a/01_pictures/src/lib.rs", work),
        ("bo/b/01_pictures/src/lib.rs", work),
        ("bo/b/01_pictures/src/scratch.rs", b"fn main() {}"),
        ("cy/a/01_pictures/src/lib.rs", stub),
        ("cy/b/01_pictures/src/lib.rs", stub),
        ("cy/b/01_pictures/src/main.rs", work),
        ("di/a/01_pictures/src/lib.rs", stub),
        ("di/b/01_pictures/src/lib.rs", work),
        ("di/c/01_pictures/src/lib.rs", b"other"),
    ]);
    let [ada, bo] = ["ada", "bo"].map(|name| format!("{name} 01={WORK}"));
    assert_eq!(inbox.outline(""), [&ada, &bo, "cy 01?", "di 01?"]);
    assert_eq!(inbox.contents("ada").notes, [""; 0]);
    inbox.assert_note("di", "2 candidates; keep one of b/01_pictures, c/01");
}

#[test]
fn check_warns_also_from_memory_and_until_it_is_mended() {
    let toy = Toy::new().into_handout("");
    toy.run("check 01").exits(1).never_says("Warning");
    for place in PLACES {
        toy.write(place, WORK);
        for _ in 0..2 {
            let run = toy.run("check 01");
            run.exits(1).says(&format!("Warning: {place} has code for"));
            run.says(&format!("into {PICTURES}"));
        }
        toy.run("check 02").never_says("Warning");
        std::fs::remove_file(toy.path(place)).unwrap();
        toy.run("check 01").never_says("Warning");
    }
    toy.write(PLACES[1], WORK);
    let note = &toy.json("check 01")["exercises"][0]["notes"][0];
    assert!(note.as_str().unwrap().starts_with(PLACES[1]), "{note}");
    toy.write(PICTURES, WORK);
    toy.run("check 01").exits(0).never_says("Warning");
    toy.replace(PICTURES, "pixel != 0", "pixel > 0");
    let run = toy.run("check 01");
    run.exits(0).says("has another version of count_lit");
}

#[test]
fn a_function_that_two_exercises_have_is_taken_for_the_likelier() {
    let toy = Toy::new();
    toy.append("solutions/02_symmetry/src/lib.rs", "pub fn crop() {}\n");
    for place in [PLACES[0], PLACES[8]] {
        toy.write(place, WORK);
    }
    toy.run("check 02").exits(1).never_says("Warning");
    toy.write(PLACES[9], "fn crop() { 1 }");
    toy.run("check 02")
        .says("Warning: lib.rs has code for crop");
}

#[test]
fn handin_warns_and_its_zip_is_marked_as_the_folder_is() {
    let toy = Toy::new();
    let class = beside(&toy, "class");
    let mut table = String::from("student,01,total,max\n");
    let mut hand_in = |student: &str, mark: &str| {
        let folder = class.join(format!("{student}-folder/exercises"));
        copy_folder(&toy.path("exercises"), &folder);
        table += &format!("{student}-folder,{mark},{mark},4\n{student}-zip,{mark},{mark},4\n");
        toy.run(&format!("handin --output ../class/{student}-zip.zip"))
    };
    toy.write(PLACES[3], solution(&toy, PICTURES));
    let run = hand_in("ada", "");
    run.exits(0).says("Packed 4 source files");
    run.says(&format!("Warning: {} has code for", PLACES[3]));
    toy.write(PICTURES, pictures_with(&toy, COUNT, "0"));
    hand_in("bo", "3").says("has another version of count_lit");

    toy.run("grade ../class --only 01 --no-sandbox --out ../marks");
    let grades = toy.read("../marks/grades.csv");
    let cells = |row: &str| row.split(',').take(4).collect::<Vec<_>>().join(",") + "\n";
    assert_eq!(grades.lines().map(cells).collect::<String>(), table);
    assert_eq!(grades.matches("lib.rs.txt has code for").count(), 2);
}

#[test]
fn gradescope_gives_no_mark_and_says_why() {
    let toy = Toy::new();
    if !sandbox_option(&toy).is_empty() {
        return;
    }
    toy.write(PLACES[0], WORK);
    toy.write("exercises/02_symmetry/src/main.rs", "fn main() {}");
    copy_folder(&toy.path("exercises"), &beside(&toy, "upload/exercises"));
    let run = toy.run("ci gradescope-run ../upload ../out/results.json visible --only 01-02");
    run.says("01 pictures is not graded");
    run.says("02 symmetry: The code is as it was handed out");
    let results = toy.read("../out/results.json");
    assert!(results.contains("01 pictures: not marked"), "{results}");
    assert!(results.contains("src/main.rs has code for mirror"));
}
