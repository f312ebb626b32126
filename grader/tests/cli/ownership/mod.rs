//! Holds what the replay says of values, moves and loans against the truth.

mod programs;

use crate::support::{PICTURES, Run, Toy};
use programs::{HELPERS, Line, State, Writer};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

const COUNT: &str = "replay 01 count_lit picture=12/30";
const PROGRAMS_IN_A_CRATE: u32 = 6;
const STATEMENTS: usize = 12;

/// How many variables the compared steps have, by what is said of them.
#[derive(Debug, Default)]
struct Counts {
    with_a_value: usize,
    moved: usize,
    lent_mutably: usize,
    not_used_again: usize,
    unknown: usize,
}

fn names<'j>(step: &'j Json, key: &str) -> BTreeSet<&'j str> {
    let listed = step[key].as_array().into_iter().flatten();
    listed.map(|name| name.as_str().unwrap()).collect()
}

fn lent(step: &Json, mutable: bool) -> BTreeSet<&str> {
    let loans = step["borrowed"].as_array().into_iter().flatten();
    let chosen = loans.filter(|loan| loan["mutable"] == mutable);
    chosen.map(|loan| loan["name"].as_str().unwrap()).collect()
}

/// `GRADER_OWNERSHIP_CRATES=20` compares more programs, and `--nocapture` shows the counts.
#[test]
fn every_value_is_what_the_plain_program_prints_at_that_place() {
    let crates = std::env::var("GRADER_OWNERSHIP_CRATES").map_or(2, |count| count.parse().unwrap());
    let toy = Toy::solved();
    let mut counts = Counts::default();
    for first in (0..crates).map(|number| number * PROGRAMS_IN_A_CRATE) {
        compare(&toy, first..first + PROGRAMS_IN_A_CRATE, &mut counts);
    }
    println!("{counts:?}");
    assert!(
        counts.moved > 20 && counts.lent_mutably > 20 && counts.unknown == 0,
        "{counts:?}"
    );
}

fn compare(toy: &Toy, seeds: std::ops::Range<u32>, counts: &mut Counts) {
    let calls = String::from_iter(seeds.clone().map(|seed| format!("program_{seed}(); ")));
    let mut lines = Vec::from_iter(seeds.flat_map(|seed| Writer::function(seed, STATEMENTS)));
    let programs = String::from_iter(lines.iter().map(|line| format!("{}\n", line.code)));
    let caller = format!("pub fn count_lit(_: &Vec<Vec<u8>>) -> usize {{ {calls}3 }}");
    toy.write(PICTURES, format!("{programs}{HELPERS}\n{caller}\n"));
    let report = toy.json(COUNT);
    let steps = report["steps"].as_array().unwrap();
    assert_eq!(report["total_steps"], steps.len(), "{}", report["notes"]);

    let mut shown = String::new();
    let mut probes = BTreeMap::new();
    for step in steps {
        let at = step["line"].as_u64().unwrap() as usize - 1;
        let Some(Line {
            states: Some(states),
            code,
        }) = lines.get(at)
        else {
            continue;
        };
        let in_state = |state| {
            BTreeSet::from_iter(states.keys().copied().filter(|name| states[name] == state))
        };
        let moved = &names(step, "moved") | &names(step, "maybe_moved");
        let said = [moved, lent(step, true), lent(step, false)];
        let truth = [State::Moved, State::LentMutably, State::Shared].map(in_state);
        assert_eq!(said, truth, "before `{code}` in {step}\n{programs}");
        counts.moved += said[0].len();
        counts.lent_mutably += said[1].len();
        counts.not_used_again += names(step, "not_used_again").len();
        counts.unknown += names(step, "unknown").len();

        let mut probe = String::new();
        for (name, value) in step["values"].as_object().unwrap() {
            counts.with_a_value += 1;
            let value = value.as_str().unwrap();
            if value == "<closure>" {
                probe += &format!("let _ = &{name}; ");
            } else {
                shown += &format!("{at} {name} {value}\n");
                probe += &format!("println!(\"{at} {name} {{:?}}\", &{name}); ");
            }
        }
        assert!(
            states
                .keys()
                .all(|name| !names(step, "not_used_again").contains(name)),
            "{step}"
        );
        probes.insert(at, probe);
    }
    for (at, probe) in probes {
        lines[at].code.insert_str(0, &probe);
    }
    let programs = String::from_iter(lines.iter().map(|line| format!("{}\n", line.code)));
    let printed = run_plainly(toy, &format!("{programs}{HELPERS}\nfn main() {{ {calls}}}"));
    assert_eq!(printed.lines().count(), shown.lines().count());
    for (truth, said) in printed.lines().zip(shown.lines()) {
        let start_of_long_value = said.strip_suffix('…');
        assert!(
            truth == said || start_of_long_value.is_some_and(|start| truth.starts_with(start)),
            "{truth}\n{said}"
        );
    }
}

/// The compiler refuses this program if a variable that has a value in the replay cannot be used.
fn run_plainly(toy: &Toy, code: &str) -> String {
    toy.write("../plain.rs", code);
    let mut rustc = Command::new("rustc");
    rustc.args(["--edition=2024", "-Awarnings", "plain.rs"]);
    Run::of(rustc.current_dir(toy.path(".."))).exits(0);
    Run::of(&mut Command::new(toy.path("../plain"))).stdout
}

#[test]
fn a_move_and_a_loan_name_their_lines_and_their_takers() {
    let toy = Toy::solved();
    let code = "pub fn count_lit(picture: &Vec<Vec<u8>>) -> usize {
        let (word, spare) = (String::from(\"aaa\"), String::new());
        let kept = word;
        if picture.is_empty() { drop(spare); }
        let mut list = vec![1];
        let b = &mut list;
        b.push(2);
        b.push(kept.len());
        list[9]
    }";
    toy.write(PICTURES, code);
    let report = toy.json(COUNT);
    let mut steps = report["steps"].as_array().unwrap().iter();
    let step = steps.find(|step| step["line"] == 7).unwrap();
    assert_eq!(
        [&step["moved"], &step["maybe_moved"]],
        [&json!(["word"]), &json!(["spare"])]
    );
    let loan = json!({"name": "list", "mutable": true, "by": "b", "line": 6, "until": 8});
    assert_eq!(step["borrowed"], json!([loan]));
    toy.run(COUNT)
        .says("→word: moved to kept on line 3")
        .says("list = [1, 2, 3]")
        .says("b: not used again");
}

#[test]
fn a_refused_program_gets_the_same_picture() {
    let toy = Toy::solved();
    let body = "let mut list = vec![1];\nlet first = &list[0];\n\nlist.push(2);\n*first";
    toy.write(PICTURES, format!("pub fn f() -> u8 {{\n{body}\n}}"));
    toy.run("check 01")
        .says("the life of `list`:")
        .says("2 ● let mut list = vec![1];  starts")
        .says("3 & let first = &list[0];    is lent, shared")
        .says("4 ║\n")
        .says("5 ✗ list.push(2);            this use clashes")
        .says("6 ╨ *first                   the loan is still needed");
}
