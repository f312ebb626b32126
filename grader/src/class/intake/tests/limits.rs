//! Links, damage and sizes in submissions: each costs one student a look, and no one else anything.

use super::{Inbox, PICTURES, SYMMETRY, zip};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::io::Cursor;
use zip::write::SimpleFileOptions;

#[cfg(unix)]
#[test]
fn links_in_folders_are_not_followed() {
    let elsewhere = Inbox::with(&[(PICTURES, b"theirs")]);
    let inbox = Inbox::with(&[("ada/02_symmetry/src/lib.rs", b"a")]);
    for (link, target) in [
        ("ada/01_pictures/src/lib.rs", PICTURES),
        ("bo/01_pictures", "exercises/01_pictures"),
        ("cy/exercises", "exercises"),
        ("di", ""),
    ] {
        std::fs::create_dir_all(inbox.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(elsewhere.path(target), inbox.path(link)).unwrap();
    }
    let all = ["ada 01? 02=a", "bo 01?", "cy 01? 02? 03?", "di 01? 02? 03?"];
    assert_eq!(inbox.outline(""), all);
    inbox.assert_note("ada", "01_pictures/src/lib.rs is a link");
    inbox.assert_note("di", "di is a link");
}

#[test]
fn links_and_odd_paths_in_zips_are_refused_by_name() {
    let mut linked = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default();
    linked
        .add_symlink(PICTURES, "../../other.rs", options)
        .unwrap();
    let long = format!("exercises/01_pictures/src/{}.rs", "x".repeat(300));
    let deep = "d/".repeat(5_000) + PICTURES;
    let inbox = Inbox::with(&[
        ("ada.zip", &linked.finish().unwrap().into_inner()),
        (
            "bo.zip",
            &zip(&[
                (PICTURES, b"b"),
                ("01_pictures/src/../../../up.rs", b""),
                (SYMMETRY, b"b"),
            ]),
        ),
        ("cy.zip", &zip(&[(PICTURES, b"c"), (&long, b"")])),
        ("di.zip", &zip(&[(&deep, b"d")])),
        (
            "ed.zip",
            &zip(&[(PICTURES, b"e"), (&PICTURES.replace('/', "\\"), b"f")]),
        ),
        (
            "fay.zip",
            &zip(&[(PICTURES, b"f"), (&format!("{PICTURES}/a.rs"), b"")]),
        ),
        (
            "gus.zip",
            &zip(&[(PICTURES, b"g"), ("a\n\x1b[2J.pdf", b"")]),
        ),
    ]);
    let all = [
        "ada 01?",
        "bo 01? 02=b",
        "cy 01=c",
        "di 01? 02? 03?",
        "ed 01?",
        "fay 01?",
        "gus 01=g",
    ];
    assert_eq!(inbox.outline(""), all);
    inbox.assert_note("ada", "lib.rs is a link");
    inbox.assert_note("bo", "../../../up.rs has a path that is not safe");
    inbox.assert_note("cy", "has a path that is too long");
    inbox.assert_note("di", "more than 40 folders deep");
    inbox.assert_note("ed", "holds src/lib.rs twice");
    inbox.assert_note("gus", "a\\n\\u{1b}[2J.pdf");
}

#[test]
fn sizes_counts_and_nesting_are_bounded() {
    let many = |count: usize, name: fn(usize) -> String| {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let stored =
            SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        for path in (0..count).map(name).chain([PICTURES.into()]) {
            zip.start_file(path, stored).unwrap();
        }
        zip.finish().unwrap().into_inner()
    };
    let nested = |depth| {
        (1..depth).fold(zip(&[(PICTURES, b"n")]), |inner, _| {
            zip(&[("z.zip", &inner)])
        })
    };
    let inbox = Inbox::with(&[
        (
            "big.zip",
            &zip(&[(PICTURES, &vec![b' '; 3 << 20]), (SYMMETRY, b"b")]),
        ),
        ("built.zip", &many(10_001, |n| format!("target/{n}"))),
        ("entries.zip", &many(50_000, |n| format!("target/{n}"))),
        ("files.zip", &many(10_001, |n| format!("{n}.txt"))),
        ("huge.zip", b""),
        (
            "modules.zip",
            &many(200, |n| PICTURES.replace("lib", &n.to_string())),
        ),
        ("nest3.zip", &nested(3)),
        ("nest4.zip", &nested(4)),
        ("zips.zip", &many(50, |n| format!("{n}.zip"))),
    ]);
    let huge = std::fs::File::options()
        .write(true)
        .open(inbox.path("huge.zip"));
    huge.unwrap().set_len(513 << 20).unwrap();
    for (student, taken, note) in [
        ("big", 1, "lib.rs is larger than the limit of 2 MiB"),
        ("built", 1, ""),
        ("entries", 0, "limit of 50000 files"),
        ("files", 0, "limit of 10000 files"),
        ("huge", 0, "limit of 512 MiB"),
        ("modules", 0, "limit of 200 Rust files"),
        ("nest3", 1, ""),
        ("nest4", 0, "inside 3 other zips"),
        ("zips", 0, "limit of 50 zips"),
    ] {
        let contents = inbox.contents(student);
        assert_eq!(contents.code.len(), taken, "{student}");
        assert_eq!(contents.undecided.is_empty(), note.is_empty(), "{student}");
        assert!(
            crate::support::words::join(&contents.notes, "").contains(note),
            "{contents:?}"
        );
    }
}

#[test]
fn a_damaged_zip_gives_the_right_code_or_a_note() {
    let code = "pub fn mirror() {}\n".repeat(9);
    let whole = zip(&[(PICTURES, code.as_bytes())]);
    let inbox = Inbox::with(&[]);
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(42);
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= rng.random_range(1..=u8::MAX);
        for damaged in [&changed[..], &whole[..at]] {
            inbox.assert_code_or_empty_mark(damaged, &code);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_matters_only_if_the_code_names_it() {
    let inbox = Inbox::with(&[("ada/01_pictures/src/lib.rs", b"a")]);
    for (link, target) in [("src/gone.rs", "nowhere"), ("a", "."), ("src/b", ".")] {
        std::os::unix::fs::symlink(target, inbox.path("ada/01_pictures").join(link)).unwrap();
    }
    assert_eq!(inbox.outline(""), ["ada 01=a"]);

    std::fs::write(inbox.path("ada/01_pictures/src/lib.rs"), "mod gone;").unwrap();
    assert_eq!(inbox.outline(""), ["ada 01?"]);
    inbox.assert_note("ada", "src/gone.rs is a link");
}
