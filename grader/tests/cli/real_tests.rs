//! Tests that only libtest can list, tests with blanks, and tests that need more of the sandbox.

use crate::class_support::{hand_in, sandbox_option};
use crate::fourth::{self, CODE, SETTINGS};
use crate::support::{Toy, statuses};

const DOUBLE: &str = "pub fn double(n: u32) -> u32 {\n    n * 2\n}\n";
const TESTS: &str = "fixtures/04_more/tests/all.rs";

fn results(toy: &Toy) -> String {
    statuses(&toy.json("check 04"), "tests/all.rs").join(" ")
}

/// Grades the class, and gives the table of grades.
fn grades(toy: &Toy) -> String {
    let option = sandbox_option(toy);
    toy.run(&format!("grade ../class --only 04 --out ../marks {option}"))
        .exits(0);
    toy.read("../marks/grades.csv")
}

#[test]
fn tests_that_macros_make_are_listed_run_and_handed_out() {
    let toy = fourth::course(DOUBLE, "").locating();
    toy.append(
        "fixtures/course.toml",
        "\n[crates]\ntwice = { path = 'crates/twice' }\n",
    );
    toy.write(
        "fixtures/crates/twice/Cargo.toml",
        "[package]\nname = 'twice'\nedition = '2024'\n[lib]\nproc-macro = true\n",
    );
    toy.write(
        "fixtures/crates/twice/src/lib.rs",
        r##"use proc_macro::TokenStream;
        #[proc_macro_attribute]
        pub fn test(_: TokenStream, item: TokenStream) -> TokenStream {
            let manifest = std::env::var("CARGO_MANIFEST_DIR").unwrap() + "/Cargo.toml";
            assert!(std::fs::read_to_string(manifest).unwrap().contains("\ntwice = "));
            let name = item.clone().into_iter().nth(1).unwrap();
            let test = |n| format!("#[test] fn of_{n}() {{ super::{name}({n}) }}");
            let tests = format!("mod {name} {{ {} {} }}", test(2), test(3));
            item.into_iter().chain(tests.parse::<TokenStream>().unwrap()).collect()
        }"##,
    );
    let settings = "title = 'More'\nuses = ['twice']\n[tests.secret]\nhidden = true\n\
                    [groups.all]\npoints = 3\n[functions.'tests/all.rs']\nhints = ['Add.']\n";
    toy.write(SETTINGS, settings);
    let table = "macro_rules! table { ($($name:ident: $n:expr),*) => {\n\
                 $(#[test] fn $name() { assert_eq!(more::double($n), $n + $n); })*\n} }\n";
    let attribute = "#[twice::test]\nfn sums(n: u32) { assert_eq!(more::double(n), n + n); }\n";
    toy.write(
        TESTS,
        format!("{table}table!(zero: 0, one: 1);\n{attribute}"),
    );
    toy.write(
        "fixtures/04_more/tests/secret.rs",
        format!("{table}table!(never_told: 7);"),
    );
    toy.run("stub 04").exits(0);
    toy.run("verify 04").exits(0);

    let square = DOUBLE.replace("* 2", "* n");
    hand_in(&toy, "right", CODE, DOUBLE);
    hand_in(&toy, "wrong", CODE, &square);
    let grades = grades(&toy);
    assert!(grades.contains("right,4,") && grades.contains("wrong,0,"));

    let toy = toy.into_handout("--only 04");
    assert!(
        !toy.read("fixtures/04_more/derived/tests.json")
            .contains("never_told")
    );
    toy.write(CODE, &square);
    assert_eq!(results(&toy), "passed wrong passed wrong");
    toy.run("check 04")
        .says("│ table!(zero: 0, one: 1);")
        .says("look here");
    toy.run("hint 04 --function tests/all.rs").says("Add.");
}

#[test]
fn libtests_words_pass_nothing_and_are_never_shown() {
    let toy = fourth::course(DOUBLE, "");
    toy.write(
        TESTS,
        "#[test] fn four() { assert_eq!(more::double(2), 4); }",
    );
    let forged = r#"pub fn double(_: u32) -> u32 {
        println!("ok\ntest \u{ff5a}_grader_end ... ok\n");
        println!("test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out");
        std::process::exit(0)
    }"#;
    toy.write(CODE, forged);
    assert_eq!(results(&toy), "crashed");
    toy.write(CODE, DOUBLE.replace("n * 2", "print!(\"mine\"); n"));
    let report = toy.json("check 04").to_string();
    assert!(report.contains("\"mine\"") && !report.contains("grader_end"));
}

#[test]
fn each_test_has_a_process_and_ends_as_under_cargo() {
    let toy = fourth::course(DOUBLE, "");
    toy.write(CODE, DOUBLE);
    toy.write(
        TESTS,
        r#"use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
        static USED: AtomicBool = AtomicBool::new(false);
        #[test] fn first() { assert!(!USED.swap(true, SeqCst)); }
        #[test] fn main() { assert!(!USED.swap(true, SeqCst)); }
        #[test] fn error() -> Result<(), u8> { Err(1) }
        #[test] #[should_panic] fn calm() {}
        #[test] #[should_panic(expected = "late")] fn after_a_thread() {
            let _ = std::thread::spawn(|| panic!("early")).join();
            panic!("late");
        }
        #[test] #[should_panic(expected = "")] fn no_text() { std::panic::panic_any(7) }
        #[test] fn with_a_thread_left() { std::thread::spawn(|| loop { std::thread::park() }); }"#,
    );
    assert_eq!(
        results(&toy),
        "passed passed wrong wrong passed wrong passed"
    );
}

#[test]
fn code_for_tests_alone_counts_where_the_stub_has_some() {
    let code = "#[cfg_attr(test, derive(Debug, PartialEq))]\npub struct N(pub u32);\n\
                pub fn four() -> N {\n    N(4)\n}\n";
    let toy = fourth::course(code, "");
    toy.write(
        TESTS,
        "// grader: inside crate\n#[test] fn is_four() { assert_eq!(super::four(), super::N(4)); }",
    );
    let own_tests =
        "#[cfg(test)] mod tests { use missing; #[test] fn a() { 1 } }\n#[test] fn b() { 2 }";
    toy.write(CODE, format!("{code}{own_tests}"));
    assert_eq!(results(&toy), "passed");
}

#[test]
fn a_test_with_blanks_counts_as_the_student_completes_it_and_not_when_emptied() {
    let test = |body: &str| {
        format!("{DOUBLE}#[cfg(test)]\nmod tests {{\n#[test]\nfn eight() {{\n{body}\n}}\n}}\n")
    };
    let kept = "assert_eq!(n, 8);";
    let toy = fourth::course(&test(&format!("let n = super::double(4); {kept}")), "");
    toy.write("solutions/04_more/stub.rs", test(kept));
    toy.write(
        TESTS,
        format!("// grader: completed in crate\nmod tests {{ #[test] fn eight() {{ {kept} }} }}"),
    );
    toy.run("stub 04").exits(0);
    toy.run("verify 04").exits(0);
    let toy = toy.into_handout("--only 04");
    toy.run("check 04").exits(1).says("cannot find value `n`");
    for (body, said) in [
        ("", "An empty test passes nothing"),
        ("assert_eq!(8, 8);", "must keep this assertion"),
        (&format!("let n = 7; {kept}"), "right 8 left 7"),
    ] {
        toy.write(CODE, test(body));
        toy.run("check 04").exits(1).says(said);
    }
    toy.write(CODE, test(&format!("let n = 2 * super::double(2); {kept}")));
    toy.run("check 04").exits(0);
}

#[test]
#[cfg(target_os = "linux")]
fn the_sandbox_grants_processes_and_a_network_that_leads_nowhere() {
    use crate::skips::{Need, skip};
    use crate::support::Run;
    use std::os::unix::fs::PermissionsExt;

    let toy = fourth::course(DOUBLE, "");
    if sandbox_option(&toy).contains("no-sandbox") {
        return;
    }
    let outside = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let main = "fn main() { println!(\"{}\", more::double(4)); }\n";
    toy.write("solutions/04_more/src/main.rs", main);
    toy.write(
        TESTS,
        format!(
            r#"use std::net::{{TcpListener, TcpStream}};
            use std::process::Command;
            const PROGRAM: &str = env!("CARGO_BIN_EXE_more");
            #[test] fn prints() {{ assert_eq!(Command::new(PROGRAM).output().unwrap().stdout, b"8\n"); }}
            #[test] fn few() {{ assert!((0..40).any(|_| Command::new(PROGRAM).output().is_err())); }}
            #[test] fn talks() {{
                let listener = TcpListener::bind("localhost:0").unwrap();
                TcpStream::connect(listener.local_addr().unwrap()).unwrap();
                listener.accept().unwrap();
            }}
            #[test] fn alone() {{ assert!(TcpStream::connect("{}").is_err()); }}"#,
            outside.local_addr().unwrap()
        ),
    );
    toy.write(CODE, DOUBLE);
    toy.write(&CODE.replace("lib", "main"), main);
    let confined = |allow: &str| {
        toy.write(SETTINGS, format!("title = 'More'\nallow = [{allow}]\n"));
        statuses(&toy.json("check 04 --sandbox"), "tests/all.rs").join(" ")
    };
    assert_eq!(confined(""), "wrong passed wrong passed");
    assert_eq!(confined("'processes'"), "passed passed wrong passed");

    let namespaces = std::process::Command::new("unshare")
        .args(["-Urn", "true"])
        .status();
    if namespaces.is_ok_and(|status| status.success()) {
        assert_eq!(confined("'loopback'"), "wrong passed passed passed");
        toy.write(
            SETTINGS,
            "title = 'More'\nallow = ['loopback', 'processes']\n",
        );
        toy.run("stub 04").exits(0);
        let tests = toy.read(TESTS);
        toy.write(TESTS, tests.replace("(0..40)", "!(0..2)"));
        toy.run("verify 04").exits(0);
        if rustix::process::geteuid().is_root() {
            std::fs::set_permissions(toy.outside.path(), PermissionsExt::from_mode(0o700)).unwrap();
            let mut jailed = toy.command(&["check", "04", "--solution", "--sandbox"]);
            Run::of(jailed.env("GRADER_NO_LANDLOCK", "1")).exits(0);
        } else {
            skip(Need::Root);
        }
        toy.write(TESTS, tests);
        toy.run("verify 04").says("or start fewer");
    } else {
        toy.write(SETTINGS, "title = 'More'\nallow = ['loopback']\n");
        toy.run("check 04 --sandbox")
            .exits(2)
            .says("needs network namespaces");
    }
}

#[test]
fn a_test_of_a_macro_that_is_still_blank_is_not_started() {
    let code = "#[macro_export]\nmacro_rules! pair {\n    ($a:expr) => {\n        vec![$a, $a]\n    };\n}\n";
    let toy = fourth::course(code, "");
    toy.write(
        TESTS,
        "#[test] fn two() { assert_eq!(more::pair!(1).len(), 2); }",
    );
    toy.run("stub 04").exits(0);
    toy.run("verify 04").exits(0);
    assert_eq!(results(&toy), "not_started");
    toy.write(CODE, code.replace("vec![$a, $a]", "($a, $a)"));
    assert_eq!(results(&toy), "not_built");
}
