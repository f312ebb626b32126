//! Finding students and their code in what an instructor is given. Nothing here is built.

use super::{Files, Inbox, PICTURES, SYMMETRY, zip};
use crate::class::intake::{self, HandIn, SubmissionContents};
use crate::support::files;

#[test]
fn exercises_are_found_however_they_are_wrapped() {
    let windows = zip(&[("lab\\", b""), ("lab\\01_pictures\\src\\lib.rs", b"b")]);
    let twice = zip(&[("inner.ZIP", &zip(&[(PICTURES, b"c")]))]);
    let inbox = Inbox::with(&[
        ("ada/my work/v2/exercises/01_pictures/src/lib.rs", b"a"),
        ("ada/target/package/01_pictures/src/lib.rs", b"x"),
        ("ada/.git/01_pictures/src/lib.rs", b"x"),
        ("ada/__MACOSX/01_pictures/src/lib.rs", b"x"),
        ("bo.zip", &windows),
        ("cy.zip", &twice),
        ("di/Pictures/src/lib.rs", b"d"),
        ("di/2-symmetry.zip", &zip(&[("src/lib.rs", b"e")])),
        ("grader/solutions/01_pictures/src/lib.rs", b"f"),
        ("types/exercises/01_pictures/src/lib.rs", b"g"),
        (".DS_Store", b""),
    ]);
    std::fs::create_dir(inbox.path("empty")).unwrap();
    let all = [
        "ada 01=a",
        "bo 01=b",
        "cy 01=c",
        "di 01=d 02=e",
        "empty",
        "grader 01=f",
        "types 01=g",
    ];
    assert_eq!(inbox.outline(""), all);
    assert_eq!(inbox.contents("ada").notes, []);
    inbox.assert_note("empty", "no exercise was found");
}

#[test]
fn a_copy_of_the_course_gives_only_the_rust_sources_of_its_exercises() {
    let copy = zip(&[
        ("grader/exercises/01_pictures/src/lib.rs", b"a"),
        ("grader/exercises/01_pictures/src/solutions/mod.rs", b""),
        ("grader/exercises/01_pictures/src/._lib.rs", b""),
        ("grader/exercises/01_pictures/build.rs", b""),
        ("grader/exercises/01_pictures/Cargo.toml", b""),
        ("grader/.cargo/config.toml", b""),
        ("grader/.saved/1/exercises/01_pictures/src/lib.rs", b"x"),
        ("grader/fixtures/01_pictures/derived/stub/src/lib.rs", b"x"),
        ("grader/solutions/02_symmetry/src/lib.rs", b"x"),
        (
            "grader/grader/tests/toy/exercises/01_pictures/src/lib.rs",
            b"x",
        ),
    ]);
    let inbox = Inbox::with(&[("ada.zip", &copy)]);
    assert_eq!(inbox.outline(""), ["ada 01=a"]);
    let SubmissionContents { code, notes, .. } = inbox.contents("ada");
    let taken: Vec<_> = code.values().flat_map(|code| code.0.keys()).collect();
    assert_eq!(taken, ["src/lib.rs", "src/solutions/mod.rs"]);
    assert_eq!(notes, []);
}

#[test]
fn one_submission_is_told_from_a_class() {
    let handin = zip(&[(PICTURES, b"a"), (SYMMETRY, b"b")]);
    let class = zip(&[
        ("lab/ada.zip", &handin),
        ("lab/bo/pictures/src/lib.rs", b"c"),
    ]);
    let inbox = Inbox::with(&[
        ("handin.zip", &handin),
        ("wrapped.zip", &zip(&[("x/y/01_pictures/src/lib.rs", b"a")])),
        ("class.zip", &class),
        ("ada/exercises/01_pictures/src/lib.rs", b"a"),
        ("ada/docs/report.pdf", b""),
        ("mixed/exercises/01_pictures/src/lib.rs", b"a"),
        ("mixed/bo.zip", &handin),
        ("only/roster.csv", b""),
        ("broken.zip", b"PK"),
        ("class.tar", b""),
    ]);
    assert_eq!(inbox.outline("handin.zip"), ["handin 01=a 02=b"]);
    assert_eq!(inbox.outline("wrapped.zip"), ["wrapped 01=a"]);
    assert_eq!(inbox.outline("class.zip"), ["ada 01=a 02=b", "bo 01=c"]);
    assert_eq!(inbox.outline("ada"), ["ada 01=a"]);
    assert_eq!(
        inbox.outline("ada/exercises/01_pictures"),
        ["01_pictures 01=a"]
    );
    assert!(inbox.refusal("mixed").contains("`bo.zip`, like a class"));
    assert!(inbox.refusal("only").contains("holds no submissions"));
    assert!(
        inbox
            .refusal("broken.zip")
            .contains("broken.zip is damaged")
    );
    assert!(
        inbox
            .refusal("class.tar")
            .contains("neither a folder nor a .zip")
    );
}

/// The same students come of a download when it is zipped, unpacked, or alone in a folder.
fn download(files: Files, outline: &[&str]) -> Vec<(String, bool)> {
    let inbox = Inbox::with(&[("in/all.zip", &zip(files)), ("in/grades.csv", b"")]);
    for (name, content) in files {
        files::write_unsynced(&inbox.path("out/all").join(name), content).unwrap();
    }
    for form in ["in/all.zip", "in", "out/all", "out"] {
        assert_eq!(inbox.outline(form), outline, "{form}");
    }
    let roll = intake::find_submissions(&inbox.path("in"), &inbox.course).unwrap();
    assert_eq!(roll.strays, ["grades.csv"]);
    let facts = |entry: HandIn| (entry.sender.platform_id.unwrap(), entry.late);
    roll.hand_ins.into_iter().map(facts).collect()
}

#[test]
fn a_moodle_download_is_read_as_it_comes() {
    let [a, b, c] = [b"a", b"b", b"c"].map(|code| zip(&[(PICTURES, code)]));
    let facts = download(
        &[
            ("Ada King_5012_assignsubmission_file/lab.zip", &a),
            (
                "Ada King_5012_assignsubmission_onlinetext/onlinetext.html",
                b"",
            ),
            ("Ada King_5013_assignsubmission_file_/lab.zip", &b),
            (
                "Zoe\u{308} O'Neil_7_assignsubmission_file_lab_1_2_x.zip",
                &c,
            ),
            ("李明_8_assignsubmission_file_/symmetry/src/lib.rs", b"d"),
        ],
        &[
            "Ada King (5012) 01=a",
            "Ada King (5013) 01=b",
            "Zoë O'Neil 01=c",
            "李明 02=d",
        ],
    );
    assert_eq!(
        facts,
        ["5012", "5013", "7", "8"].map(|id| (id.into(), false))
    );
}

#[test]
fn a_canvas_download_is_read_as_it_comes() {
    let [a, b, c] = [b"a", b"b", b"c"].map(|code| zip(&[(PICTURES, code)]));
    let facts = download(
        &[
            ("kingada_4411_90210_lab.zip", &a),
            (
                "kingada_4411_90211_02_symmetry-1.zip",
                &zip(&[("src/lib.rs", b"s")]),
            ),
            ("kingada_LATE_4412_90212_lab-2.zip", &b),
            ("late_4413_90213_lab.zip", &c),
            ("wuli_late_4414_link.html", b""),
        ],
        &[
            "4413 01=c",
            "kingada (4411) 01=a 02=s",
            "kingada (4412) 01=b",
            "wuli 01? 02? 03?",
        ],
    );
    let expected = [
        ("4413", true),
        ("4411", false),
        ("4412", true),
        ("4414", true),
    ];
    assert_eq!(facts, expected.map(|(id, late)| (id.into(), late)));
}

#[test]
fn students_with_like_names_stay_apart() {
    let [a, b] = [b"a", b"b"].map(|code| zip(&[(PICTURES, code)]));
    for (first, second, names) in [
        ("ada.zip", "ada/lab.zip", ["ada 01=b", "ada.zip 01=a"]),
        (
            "a_2027_1_x.zip",
            "b_2027_1_x.zip",
            ["a_2027_1_x 01=a", "b_2027_1_x 01=b"],
        ),
        (
            "2027_1_a.zip",
            "2027_1_b.zip",
            ["2027_1_a 01=a", "2027_1_b 01=b"],
        ),
        (
            "lab_1_2_a.zip",
            "lab_1_2_b.zip",
            ["lab_1_2_a 01=a", "lab_1_2_b 01=b"],
        ),
    ] {
        assert_eq!(Inbox::with(&[(first, &a), (second, &b)]).outline(""), names);
    }
}

#[test]
fn candidates_that_differ_are_named_and_copies_are_one() {
    let inbox = Inbox::with(&[
        ("ada/old/01_pictures/src/lib.rs", b"a"),
        ("ada/new/01_pictures/src/lib.rs", b"b"),
        ("ada/old/02_symmetry/src/lib.rs", b"c\r\n"),
        ("ada/handin.zip", &zip(&[(SYMMETRY, b"c\n")])),
        ("bo/a/pictures/src/lib.rs", b"a\xff"),
        ("bo/b/pictures/src/lib.rs", b"b\xff"),
    ]);
    assert_eq!(inbox.outline(""), ["ada 01? 02=c\n", "bo 01?"]);
    inbox.assert_note("ada", "keep one of new/01_pictures, old/01_pictures");
}

#[test]
fn what_cannot_be_placed_is_named_and_is_no_zero() {
    let stub = include_bytes!("../../../../tests/toy/exercises/02_symmetry/src/lib.rs");
    let inbox = Inbox::with(&[
        ("ada/01_pictures/src/lib.rs", b"a"),
        ("ada/02_symmetry/src/lib.rs", stub),
        ("ada/lib-1.rs", b"pub fn sprinkle( // and fn mirror"),
        ("bo/01_pictures/src/main.rs", b"fn mirror() {}"),
        ("cy.tar.gz", b""),
        ("di.zip", b"not a zip"),
        ("ed/01_pictures/src/lib.rs", b"e"),
        ("ed/scratch.rs", b"fn main() {}"),
        ("ed/report.pdf", b""),
        ("fay.pdf", b""),
    ]);
    let unread = ["cy", "di", "fay.pdf"].map(|name| format!("{name} 01? 02? 03?"));
    let [cy, di, fay] = unread.each_ref().map(String::as_str);
    assert_eq!(
        inbox.outline(""),
        ["ada 01=a 02?", "bo 01?", cy, di, "ed 01=e", fay]
    );
    inbox.assert_note("ada", "src/lib.rs: lib-1.rs");
    inbox.assert_note("bo", "01_pictures/src/main.rs");
    inbox.assert_note("cy", "cy.tar.gz is not a zip");
    inbox.assert_note("di", "di.zip is damaged");
    inbox.assert_note("ed", "not taken: report.pdf");
}

#[test]
fn a_submission_may_be_wrapped_in_a_folder_named_target() {
    let tag = b"Signature: 8a477f597d28d172789f06886806bc55";
    let inbox = Inbox::with(&[
        ("ada/target/exercises/01_pictures/src/lib.rs", b"a"),
        ("bo.zip", &zip(&[("target/01_pictures/src/lib.rs", b"b")])),
        ("cy/01_pictures/src/lib.rs", b"c"),
        ("cy/01_pictures/src/target/CACHEDIR.TAG", tag),
        ("cy/01_pictures/src/target/01_pictures/src/lib.rs", b"x"),
        ("target/01_pictures/src/lib.rs", b"d"),
    ]);
    let all = ["ada 01=a", "bo 01=b", "cy 01=c", "target 01=d"];
    assert_eq!(inbox.outline(""), all);
}

#[test]
fn a_gradescope_export_is_read_under_its_submitters_names() {
    const METADATA: &str = include_str!("../../../../tests/zips/submission_metadata.yml");
    let export = |metadata: &str, code: [&str; 2]| {
        let path = |number| format!("assignment_5_export/submission_{number}/{PICTURES}");
        let list = "assignment_5_export/submission_metadata.yml";
        let [one, two] = code.map(str::as_bytes);
        zip(&[
            (&path(1), one),
            (&path(2), two),
            (list, metadata.as_bytes()),
        ])
    };
    let inbox = Inbox::with(&[
        ("good.zip", &export(METADATA, ["a", "b"])),
        (
            "bad.zip",
            &export(&METADATA.replace("'007'", "[7"), ["a", "b"]),
        ),
    ]);
    let expected = [
        "Bo Li (bo@uni.example) 01=a",
        "Bo Li (li@uni.example) 01=b",
        "Lost Work 01? 02? 03?",
        "Zoë King 01=a",
    ];
    assert_eq!(inbox.outline("good.zip"), expected);
    let refusal = inbox.refusal("bad.zip");
    assert!(refusal.contains("submission_metadata.yml") && refusal.contains("line 5"));
}
