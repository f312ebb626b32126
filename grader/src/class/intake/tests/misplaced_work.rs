//! Work in a file that is not built is never a silent 0.

use super::{Inbox, PICTURES, SYMMETRY, zip};

const STUB: &str = include_str!("../../../../tests/toy/exercises/01_pictures/src/lib.rs");
const WORK: &str = include_str!("../../../../tests/toy/solutions/01_pictures/src/lib.rs");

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
    assert_eq!(same.contents("ada").notes, []);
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
        assert_eq!(contents.notes, [], "{lib}");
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
    let [stub, work] = [STUB, WORK].map(str::as_bytes);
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
    assert_eq!(inbox.contents("ada").notes, []);
    inbox.assert_note("di", "2 candidates; keep one of b/01_pictures, c/01");
}
