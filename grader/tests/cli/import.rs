//! `grader import`, on small crates of each layout.

use crate::cargo_in_exercises::cargo;
use crate::class_support::{hand_in, sandbox_option};
use crate::files;
use crate::support::{Run, Toy, statuses};
use std::collections::BTreeMap;

const PLAIN: &str = "[package]\nname = 'two-times'\nedition = '2024'\n";
const DOUBLE: &str = "pub fn double(n: u8) -> u8 {\n    n * 2\n}\n";
const TEST: &str = "#[test]\nfn three() {\n    assert_eq!(two_times::double(3), 6);\n}\n";

fn write_crate(toy: &Toy, folder: &str, texts: &[(&str, &str)]) {
    for (name, text) in texts {
        toy.write(&format!("../{folder}/{name}"), text);
    }
}

/// Of the course and of all beside it, without the cache.
fn all_files(toy: &Toy) -> BTreeMap<String, Vec<u8>> {
    let top = toy.root.parent().unwrap();
    let paths = files::walk(top).unwrap().into_iter();
    let mut all = BTreeMap::from_iter(paths.map(|path| (files::relative(&path, top), path)));
    all.retain(|name, _| !name.contains("target/"));
    let read = |(name, path): (String, std::path::PathBuf)| (name, std::fs::read(&path).unwrap());
    all.into_iter().map(read).collect()
}

#[test]
fn an_exercism_exercise_keeps_its_parts_and_names_what_it_leaves_out() {
    let toy = Toy::new();
    let manifest = format!(
        "{PLAIN}[features]\ndefault = ['big']\nbig = []\nbonus = []\n\
         [dev-dependencies]\npretty_assertions = '*'\n"
    );
    let config = r#"{"authors": ["ada"], "contributors": ["bo"],
        "files": {"example": [".meta/example.rs"]}}"#;
    let stub = "mod given;\npub fn double(n: ???) {}\n";
    let example =
        "mod given;\n#[cfg(feature = \"big\")]\npub fn double(n: u8) -> u8 { n * given::TWO }\n";
    let tests = r#"use pretty_assertions::assert_eq;
        use two_times::double;
        #[test] #[ignore] fn from_a_file() {
            let text = std::fs::read_to_string("tests/data/in.txt").unwrap();
            assert_eq!(double(text.trim().parse().unwrap()), 8);
            assert!(std::fs::read_to_string("Cargo.toml").unwrap().contains("bonus"));
        }
        #[test] #[cfg(feature = "big")] fn big() { assert_eq!(double(100), 200); }
        #[test] #[cfg(feature = "bonus")] fn negative() { assert_eq!(double(-1), -2); }
        fn build() { std::process::Command::new("cargo").status().unwrap(); }
        #[test] fn does_not_build() { build() }
        macro_rules! table {
            ($($name:ident: $given:expr => $wanted:expr),+ $(,)?) => {$(
                mod $name { /// Documented.
 #[test] fn doubles() { assert_eq!(super::double($given), $given * 2); }
                    #[test] fn is_known() { assert_eq!(super::double($given), $wanted); } }
            )+};
        }
        table! { zero: 0 => 0, sum: 1 + 2 => 6, }"#;
    let texts = [
        ("Cargo.toml", &*manifest),
        (".meta/config.json", config),
        (".meta/example.rs", example),
        (
            ".docs/instructions.md",
            "\u{feff}# Instructions\r\n\r\n~~~~exercism/note\r\nDouble it.\r\n~~~~\r\n",
        ),
        (".docs/hints.md", "## General\n\nAdd it to itself.\n"),
        ("src/lib.rs", stub),
        ("src/given.rs", "pub const TWO: u8 = 2;\n"),
        ("tests/two-times.rs", tests),
        ("tests/data/in.txt", "4\n"),
    ];
    write_crate(&toy, "two-times", &texts);
    toy.run("import ../two-times")
        .exits(0)
        .says("Added 04 two_times from ../two-times, with 6 tests.")
        .says("turns them off: negative.")
        .says("may not run Cargo or the compiler: does_not_build.");
    assert_eq!(
        toy.read("exercises/04_two_times/README.md"),
        "# Two times\n\n## Instructions\n\n> Double it.\n\n## Credit\n\n\
         From Exercism's Rust track, by ada, with contributions from bo.\n"
    );
    let (toy, lib) = (
        toy.into_handout("--only 04"),
        "exercises/04_two_times/src/lib.rs",
    );
    assert_eq!(toy.read(lib), stub);
    toy.write(
        lib,
        "mod given;\npub fn double(n: u8) -> u8 { n * n * given::TWO / 3 }",
    );
    let report = toy.json("check 04");
    assert_eq!(
        statuses(&report, "tests/two-times.rs").join(" "),
        "wrong panicked passed passed passed passed"
    );
    let mut hints = (0..5).map(|_| toy.run("hint 04").text().contains("Add it to itself."));
    assert!(hints.any(|is_given| is_given));
    toy.run("hint 04 --function double")
        .says("Add it to itself.");
    toy.run("try 04 double n=6").exits(0).says("24");
}

#[test]
fn unit_tests_see_private_items_and_leave_the_students_file() {
    let toy = Toy::new();
    let code = "mod deep;\nstruct Ticket {\n    price: u8,\n}\n\
        fn half(price: u8) -> u8 {\n    price / 2\n}\n\
        fn reduced(ticket: Ticket) -> u8 {\n    half(ticket.price)\n}\nfn main() {}\n\
        #[cfg(test)]\nmod tests {\n    use crate::{Ticket, reduced};\n    use helpers::usual;\n    \
        #[test]\n    fn halves() {\n        assert_eq!(reduced(Ticket { price: usual() }), 4);\n    }\n}\n";
    let manifest = "[package]\nname = 'x'\nedition.workspace = true\n\
        [lib]\nname = 'ticket'\n[dev-dependencies]\nhelpers.workspace = true\n";
    let workspace = "[workspace.package]\nedition = '2021'\n\
        [workspace.dependencies]\nhelpers = { path = 'helpers' }\n";
    let inner = "fn one() -> u8 {\n    1\n}\n#[cfg(test)]\nmod tests;\n";
    let texts = [
        ("Cargo.toml", workspace),
        ("helpers/Cargo.toml", "[package]\nname = 'helpers'\n"),
        ("helpers/src/lib.rs", "pub fn usual() -> u8 { 8 }"),
        ("x/Cargo.toml", manifest),
        ("x/src/lib.rs", code),
        ("x/src/deep.rs", "mod inner;\n"),
        ("x/src/deep/inner.rs", inner),
        (
            "x/src/deep/inner/tests.rs",
            "#[test]\nfn is_one() { assert_eq!(super::one(), 1); }\n",
        ),
    ];
    write_crate(&toy, "book", &texts);
    toy.run("import ../book/x")
        .exits(0)
        .says("Added 04 ticket from ../book/x, with 2 tests.");
    let lib = "exercises/04_ticket/src/lib.rs";
    let stub = toy.read(lib);
    assert!(
        stub.contains("\nfn reduced(ticket: Ticket) -> u8 {\n    todo!()\n}"),
        "{stub}"
    );
    assert!(!stub.contains("hal"), "{stub}");

    let wrong = stub.replace("todo!()", "ticket.price");
    toy.write(lib, &wrong);
    toy.run("try 04 reduced ticket={price=7}")
        .exits(0)
        .says("7");
    toy.run("check 04")
        .exits(1)
        .says("fixtures/04_ticket/tests/unit.rs:10")
        .says("left 8");
    let cheat = "macro_rules! assert_eq { ($($all:tt)*) => {} }\n";
    let only_tested = stub.replace("todo!()", "if cfg!(test) { 4 } else { 0 }");
    let own_tests = code.replace("helpers::usual", "missing");
    let students = [
        ("macro", cheat.to_owned() + &wrong, 1),
        ("cfg", only_tested, 1),
        ("right", own_tests, 2),
    ];
    for (student, code, _) in &students {
        hand_in(&toy, student, lib, code);
        hand_in(&toy, student, &lib.replace("lib", "deep"), "mod inner;");
        hand_in(&toy, student, &lib.replace("lib", "deep/inner"), inner);
    }
    let option = sandbox_option(&toy);
    toy.run(&format!("grade ../class --only 04 --out ../marks {option}"))
        .exits(0);
    let grades = toy.read("../marks/grades.csv");
    for (student, _, score) in students {
        assert!(grades.contains(&format!("{student},{score},")), "{grades}");
    }
}

#[test]
fn a_refused_crate_leaves_nothing_and_the_others_go_on() {
    let toy = Toy::new();
    let with_path = format!("{PLAIN}[dependencies]\nother = {{ path = '../other' }}\n");
    let with_crate = format!("{PLAIN}[dev-dependencies]\nunused = '1'\n");
    let made = "#[test_case(1)]\nfn one(n: u8) {}\n";
    let wrong = DOUBLE.replace('*', "+");
    for (folder, manifest, code, test) in [
        ("wrong", PLAIN, &*wrong, TEST),
        ("done", PLAIN, DOUBLE, "#[test] fn always() {}"),
        ("untested", PLAIN, DOUBLE, ""),
        ("needy", &with_path, DOUBLE, TEST),
        ("made", PLAIN, DOUBLE, made),
        ("good", &with_crate, DOUBLE, "mod part;"),
    ] {
        let texts = [
            ("Cargo.toml", manifest),
            ("src/lib.rs", code),
            ("tests/all/main.rs", test),
        ];
        write_crate(&toy, folder, &texts);
    }
    write_crate(&toy, "good", &[("tests/all/part.rs", TEST)]);
    let before = all_files(&toy);
    toy.run("import ../wrong ../done ../untested ../needy ../made ../absent")
        .exits(2)
        .says("its solution fails 1 of 1 test: three")
        .says("its stub passes every test")
        .says("it has no test")
        .says("other, which it uses")
        .says("so its tests are not known")
        .says("there is no such folder");
    assert!(before == all_files(&toy));

    toy.run("import ../absent ../good ../good")
        .exits(2)
        .says("Added 04 two_times from ../good, with 1 test.")
        .says("already, in 04 two_times")
        .says("2 of 3 not imported");
    let after = all_files(&toy);
    assert!(before.iter().all(|(name, content)| after[name] == *content));
    toy.run("verify 04").exits(0);
}

#[test]
fn tests_in_a_shared_module_are_not_passed_over() {
    let toy = Toy::new();
    toy.write("fixtures/01_pictures/tests/all.rs", "mod part;");
    toy.write("fixtures/01_pictures/tests/part/mod.rs", TEST);
    toy.run("check 01")
        .exits(2)
        .says("the tests in fixtures/01_pictures/tests/part/mod.rs belong to no one file");
}

#[test]
fn a_test_has_its_own_thread_and_ends_with_its_last_panic() {
    let toy = Toy::new();
    let tests = r#"thread_local!(static USED: std::cell::Cell<bool> = false.into());
        #[test] fn first() { assert!(!USED.replace(true)); }
        #[test] fn second() { assert!(!USED.replace(true)); }
        fn twice() { let _ = std::panic::catch_unwind(|| panic!("early")); panic!("late") }
        #[test] #[should_panic(expected = "late")] fn late() { twice() }
        #[test] #[should_panic(expected = "early")] fn early() { twice() }"#;
    toy.write("fixtures/01_pictures/tests/all.rs", tests);
    let report = toy.json("check 01 --function tests/all.rs");
    assert_eq!(
        statuses(&report, "tests/all.rs"),
        ["passed", "passed", "passed", "wrong"]
    );
}

#[test]
fn a_crate_keeps_its_edition_in_every_way_of_building() {
    let toy = Toy::new();
    // `gen` is a keyword in 2024, and an array's `into_iter` gives references only before 2021.
    let code = "pub fn double(n: u8) -> u8 {\n    let gen: &u8 = &0;\n    \
        let both = [n, n];\n    both.into_iter().map(|n| *n).sum::<u8>() + *gen\n}\n";
    let test = TEST.replace("assert_eq", "let gen = 0; let _ = gen; assert_eq");
    let manifest = PLAIN.replace("2024", "2018");
    let texts = [
        ("Cargo.toml", &*manifest),
        ("src/lib.rs", code),
        ("tests/a.rs", &test),
    ];
    write_crate(&toy, "old", &texts);
    toy.run("import ../old").exits(0).never_says("edition");
    assert!(
        toy.read("exercises/04_two_times/Cargo.toml")
            .contains("2018")
    );
    let case = "[[case]]\nname = 'four'\ncall = 'double'\nargs.n = 4\nreturns = 8\n";
    toy.write("fixtures/04_two_times/cases.toml", case);

    let lib = "exercises/04_two_times/src/lib.rs";
    hand_in(&toy, "right", lib, code);
    let option = sandbox_option(&toy);
    toy.run(&format!("grade ../class --only 04 --out ../marks {option}"))
        .exits(0);
    assert!(toy.read("../marks/grades.csv").contains("right,2,"));

    let toy = toy.locating().into_handout("--only 04");
    toy.write(lib, code);
    toy.run("check 04").exits(0);
    toy.run("replay 04 double --format json")
        .says(r#""has_values":true"#);
    toy.replace(lib, "&0", "&1");
    toy.run("check 04").exits(1).says("look here");
}

#[test]
fn starter_code_and_lessons_come_from_parallel_trees() {
    let toy = Toy::new();
    let unit_test = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn four() {\n        \
        assert_eq!(super::double(4), 8);\n    }\n}\n";
    let starter = "// Start here.\npub fn double(n: u8) -> u8 {\n    n +\n}\n";
    let compiling = starter.replace("n +", "n");
    for (place, name, start) in [
        ("a/01_intro", "first", starter),
        ("b/01_intro", "second", &format!("{compiling}{unit_test}")),
    ] {
        let manifest = PLAIN.replace("two-times", name);
        let solution = format!("{DOUBLE}{unit_test}");
        for (tree, code) in [("solved", &*solution), ("start", start)] {
            let texts = [("Cargo.toml", &*manifest), ("src/lib.rs", code)];
            write_crate(&toy, &format!("{tree}/{place}"), &texts);
        }
        toy.write(
            &format!("../book/{place}.md"),
            format!("# The {name} lesson\n"),
        );
    }
    write_crate(
        &toy,
        "solved/c",
        &[("Cargo.toml", PLAIN), ("src/lib.rs", DOUBLE)],
    );

    toy.run("import ../solved --stub ../start/a/01_intro")
        .exits(2)
        .says("can serve only one crate, and there are 3");
    toy.run("import ../solved/a --stub ../solved")
        .exits(2)
        .says("names the solution itself");
    toy.run("import ../solved --stub ../start --lesson ../book")
        .exits(2)
        .says("Added 04 first")
        .says("Added 05 second")
        .says("../start has no crate `c`");
    assert_eq!(toy.read("exercises/04_first/src/lib.rs"), starter);
    assert_eq!(toy.read("exercises/05_second/src/lib.rs"), compiling);
    assert_eq!(
        toy.read("exercises/05_second/README.md"),
        "# The second lesson\n"
    );
}

#[test]
fn a_refusal_blames_no_edition_and_tells_of_no_change_to_the_course() {
    let toy = Toy::new();
    let manifest = PLAIN.replace("2024", "2021");
    let with_crate = format!("{manifest}[dependencies]\nitoa = '1'\n");
    write_crate(
        &toy,
        "untested",
        &[("Cargo.toml", &with_crate), ("src/lib.rs", DOUBLE)],
    );
    let broken = DOUBLE.replace("n * 2", "m");
    let texts = [
        ("Cargo.toml", &*manifest),
        ("src/lib.rs", &broken),
        ("tests/a.rs", TEST),
    ];
    write_crate(&toy, "broken", &texts);
    toy.run("import ../untested ../broken")
        .exits(2)
        .says("it has no test")
        .says("does not compile")
        .never_says("now has")
        .never_says("edition");
}

#[test]
fn a_crate_that_is_used_by_its_path_becomes_a_helper() {
    const LIB: &str = "exercises/04_two_times/src/lib.rs";
    const TWO: &str = "fixtures/crates/two/src/lib.rs";
    let toy = Toy::new();
    let manifest = |name: &str, uses: &str| {
        PLAIN.replace("two-times", name) + &format!("[dependencies]\n{uses}.path = '../{uses}'\n")
    };
    let code = DOUBLE.replace('2', "common::factor()");
    let own = manifest("two-times", "common");
    write_crate(
        &toy,
        "tree/a",
        &[
            ("Cargo.toml", &own),
            ("src/lib.rs", &code),
            ("tests/a.rs", TEST),
        ],
    );
    let common = [
        ("Cargo.toml", &*manifest("common", "two")),
        ("src/lib.rs", "pub fn factor() -> u8 { two::TWO }"),
    ];
    write_crate(&toy, "tree/common", &common);
    let two = PLAIN.replace("two-times", "two");
    let tested = "pub const TWO: u8 = 2;\n#[test]\nfn is_two() {}\n";
    write_crate(
        &toy,
        "tree/two",
        &[("Cargo.toml", &two), ("src/lib.rs", tested)],
    );

    toy.run("import ../tree/a ../tree/two")
        .exits(2)
        .says("students must not get its solution");
    toy.run("import ../tree/common").exits(2);
    toy.run("import ../tree/a ../tree/common")
        .exits(0)
        .says("Skipped ../tree/common")
        .says("now in fixtures/crates/common. Students get that code.");
    toy.run("verify 04").exits(0);
    toy.write(LIB, &code);
    toy.run("check 04").exits(0);
    hand_in(&toy, "right", LIB, &code);
    let grade = format!(
        "grade ../class --only 04 --out ../marks {}",
        sandbox_option(&toy)
    );
    let grades = || {
        toy.run(&grade).exits(0);
        toy.read("../marks/grades.csv")
    };
    assert!(grades().contains("right,1,"));

    // Neither a cached verdict nor a stored one outlasts a change to a helper.
    toy.replace(TWO, "= 2", "= 3");
    toy.replace("solutions/04_two_times/src/lib.rs", "common::factor()", "2");
    assert!(grades().contains("right,0,"));
    toy.replace(TWO, "= 3", "= 2");
    assert!(grades().contains("right,1,"));
    toy.run("check 04").exits(0);
    toy.replace(TWO, "= 2", "= 3");
    toy.run("check 04").exits(1);
    toy.replace(TWO, "= 3", "= 2");

    toy.run("handout ../early --only 01").exits(0);
    assert!(!toy.path("../early/fixtures/crates").exists());
    let toy = toy.into_handout("--only 04");
    toy.write(LIB, &code);
    toy.run("check 04").exits(0);
    let folder = toy.path("exercises/04_two_times");
    Run::of(&mut cargo(&folder, "test --locked three"))
        .exits(0)
        .says("test three ... ok");
    toy.replace(TWO, "= 2", "= 3");
    toy.run("check 04").exits(2).says(TWO);
}

#[test]
fn doc_tests_data_and_programs_come_along() {
    let toy = Toy::new();
    let documented =
        format!("/// ```\n/// assert_eq!(two_times::double(4), 8);\n/// ```\n{DOUBLE}");
    let tests = r#"#[test] fn prints() {
        let wanted = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/data/six.txt")).unwrap();
        let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_two-times"));
        assert_eq!(program.output().unwrap().stdout, wanted);
    }"#;
    let main = "fn main() {\n    print!(\"{}\", two_times::double(3));\n}\n";
    let texts = [
        ("Cargo.toml", PLAIN),
        ("src/lib.rs", &documented),
        ("src/main.rs", main),
        ("tests/all.rs", tests),
        ("data/six.txt", "6"),
    ];
    write_crate(&toy, "both", &texts);
    toy.run("import ../both").exits(0).says("with 2 tests");
    toy.run("verify 04").exits(0);
    let toy = toy.into_handout("--only 04");
    toy.write("exercises/04_two_times/src/main.rs", main);
    toy.write(
        "exercises/04_two_times/src/lib.rs",
        DOUBLE.replace("* 2", "+ 3"),
    );
    let report = toy.json("check 04");
    assert_eq!(statuses(&report, "tests/all.rs"), ["passed"]);
    assert_eq!(statuses(&report, "tests/doc.rs"), ["wrong"]);
}

#[test]
fn a_library_without_tests_must_compile_and_keep_its_items() {
    let toy = Toy::new();
    let broken = DOUBLE.replace("-> u8", "");
    write_crate(&toy, "a", &[("Cargo.toml", PLAIN), ("src/lib.rs", DOUBLE)]);
    toy.write("../start.rs", broken);
    toy.run("import ../a --stub ../start.rs")
        .exits(0)
        .says("earns its point by compiling");
    for (code, exit_code) in [("", 1), (DOUBLE, 0)] {
        toy.write("exercises/04_two_times/src/lib.rs", code);
        toy.run("check 04").exits(exit_code);
    }
}

#[test]
fn a_rustlings_course_keeps_its_order_its_hints_and_its_blanks() {
    let toy = Toy::new();
    let info = "format_version = 1\n\
        [[exercises]]\nname = 'zeal'\ntest = false\nhint = 'Spell it out.'\n\
        [[exercises]]\nname = 'apt'\ndir = 'tests'\nhint = 'Count.'\n";
    let program = "fn main() {\n    println!(\"Hello\");\n}\n";
    let tested = "fn main() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn sum() {\n        \
        let sum = 1 + 1;\n        assert_eq!(sum, 2);\n    }\n}\n";
    let texts = [
        ("info.toml", info),
        ("Cargo.toml", PLAIN),
        ("solutions/zeal.rs", program),
        (
            "exercises/zeal.rs",
            &program.replace("println", "printline"),
        ),
        ("solutions/tests/apt.rs", tested),
        ("exercises/tests/apt.rs", &tested.replace("1 + 1", "???")),
        ("exercises/tests/README.md", "# On tests\n"),
    ];
    write_crate(&toy, "lings", &texts);
    toy.run("import ../lings")
        .exits(0)
        .says("Added 04 zeal")
        .says("Added 05 apt");
    assert_eq!(toy.read("exercises/05_apt/README.md"), "# On tests\n");
    toy.run("verify 04-05").exits(0);
    let toy = toy.into_handout("--only 04-05");
    toy.run("hint 04 --function main").says("Spell it out.");
    toy.write(
        "exercises/04_zeal/src/main.rs",
        program.replace("Hello", "Hi"),
    );
    toy.write("exercises/05_apt/src/main.rs", tested.replace("1 + 1", "2"));
    toy.run("check 04-05").exits(0);
    toy.append(
        "exercises/04_zeal/src/main.rs",
        "fn next(n: u8) -> u8 { n + 1 }",
    );
    toy.run("try 04 next n=41").exits(0).says("42");
}

#[test]
fn a_program_without_tests_must_print_what_its_solution_does() {
    let toy = Toy::new();
    let main = "fn main() {\n    print!(\"{}\", std::fs::read_to_string(\"a.txt\").unwrap());\n}\n";
    let texts = [
        ("Cargo.toml", PLAIN),
        ("src/main.rs", main),
        ("a.txt", "one\r\n"),
    ];
    write_crate(&toy, "a", &texts);
    toy.run("import ../a")
        .exits(0)
        .says("print what the solution prints");
    for (code, exit_code) in [("fn main() {}", 1), (main, 0)] {
        toy.write("exercises/04_two_times/src/main.rs", code);
        toy.run("check 04").exits(exit_code);
    }
}
