//! Files beside the code: those that it takes in count everywhere, and the rest block nothing.

use crate::class_support::beside;
use crate::support::{PICTURES, Toy, copy_folder};

const FOLDER: &str = "exercises/01_pictures";

/// Checks 01, and has it graded both from its folder and from the zip.
fn assert_full_marks_every_way(toy: &Toy) {
    toy.run("check 01").exits(0).never_says("Warning");
    copy_folder(&toy.path(FOLDER), &beside(toy, "class/ada").join(FOLDER));
    let run = toy.run("handin --output ../class/bo.zip");
    run.exits(0)
        .says("01 pictures 3 of 3")
        .never_says("Warning");
    toy.run("grade ../class --only 01 --no-sandbox --out ../marks")
        .exits(0);
    let table = toy.read("../marks/grades.csv");
    assert!(table.contains("\nada,4,4,4,"), "{table}");
    assert!(table.ends_with("\nbo,4,4,4,,\n"), "{table}");
}

#[test]
fn large_and_many_files_block_nothing() {
    let toy = Toy::solved();
    for name in ["slides.pdf", "src/data.txt", "src/old.rs"] {
        toy.write(&format!("{FOLDER}/{name}"), vec![b' '; 3 << 20]);
    }
    for number in 0..300 {
        toy.write(&format!("{FOLDER}/notes/{number}/day.md"), "a note");
        toy.write(&format!("{FOLDER}/src/draft{number}.rs"), "");
    }
    let test = "#[cfg(test)] mod tests { const DATA: &str = include_str!(\"data.txt\"); }\n";
    toy.append(PICTURES, &format!("mod z;\n{test}"));
    toy.write(&format!("{FOLDER}/src/z.rs"), "");
    toy.run("list").exits(0);
    assert_full_marks_every_way(&toy);
}

#[cfg(unix)]
#[test]
fn links_and_unreadable_files_block_nothing() {
    let toy = Toy::solved();
    for (link, target) in [("src/gone.rs", "nowhere"), ("a", "."), ("src/b", ".")] {
        std::os::unix::fs::symlink(target, toy.path(FOLDER).join(link)).unwrap();
    }
    toy.write(&format!("{FOLDER}/closed.txt"), "");
    crate::support::set_mode(&toy.path(FOLDER).join("closed.txt"), 0);
    toy.run("check 01").exits(0).never_says("Warning");
    toy.run("handin").exits(0).says("Packed 3 source files");
}

#[test]
fn included_files_are_handed_in_and_marked() {
    let toy = Toy::solved();
    let code = r#"
        #[path = "../more/zero.rs"] mod zero;
        const _: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/types/a.csv"));
        const _: u8 = zero::inner::ZERO;
    "#;
    toy.append(PICTURES, code);
    for (name, content) in [
        ("more/zero.rs", "pub mod inner;"),
        ("more/inner.rs", "pub const ZERO: u8 = include!(\"0.txt\");"),
        ("more/0.txt", "0"),
        ("types/a.csv", ""),
    ] {
        toy.write(&format!("{FOLDER}/{name}"), content);
    }
    assert_full_marks_every_way(&toy);

    toy.write(&format!("{FOLDER}/types/a.csv"), vec![b' '; 3 << 20]);
    let run = toy.run("check 01");
    run.exits(2).says("types/a.csv").says("2 MiB");
}
