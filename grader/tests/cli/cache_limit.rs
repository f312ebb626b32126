//! The cache stays within its limit, and nothing is taken from a command that runs.

use crate::files;
use crate::support::{PICTURES, Run, Toy};

const LIMIT_MB: u64 = 7;

fn check(toy: &Toy, args: &[&str]) -> Run {
    Run::of(
        toy.command(args)
            .env("GRADER_CACHE_MB", LIMIT_MB.to_string()),
    )
}

fn cache_bytes(toy: &Toy) -> u64 {
    let all = files::walk(&toy.path("target/grader")).unwrap();
    all.iter().map(|file| file.metadata().unwrap().len()).sum()
}

/// Each edit adds 300 KB to the program.
fn edit(toy: &Toy, number: u8) {
    toy.solve(PICTURES);
    let ballast =
        format!("static A: [u8; 300_000] = [{number}; 300_000]; std::hint::black_box(&A);");
    toy.replace(PICTURES, "let cut", &format!("{ballast} let cut"));
}

#[test]
fn edits_do_not_grow_it_past_its_limit_while_others_check() {
    let toy = Toy::solved().with_own_cache();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..10 {
                check(&toy, &["check", "03", "--format", "json"]).exits(0);
            }
        });
        for number in 1..=20 {
            edit(&toy, number);
            check(&toy, &["check", "01"]).exits(0);
        }
    });
    assert!(cache_bytes(&toy) <= LIMIT_MB << 20, "{}", cache_bytes(&toy));
}
