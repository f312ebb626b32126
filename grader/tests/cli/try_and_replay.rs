//! `grader try` and `grader replay`: calls that are made to be looked at.

use crate::support::{PICTURES, SYMMETRY, Toy};

/// Mirrors rightly, after a detour through the first cell of a copy.
const DETOUR: &str = "let mut copy = picture.clone();
    for value in [0, 8, 9] { copy[0][0] = value; grader_kit::show(&copy); }
    picture.iter().map(|row| row.iter().rev().copied().collect()).collect()";

#[test]
fn try_shows_the_result_and_all_that_was_printed() {
    let toy = Toy::solved();
    let body = "for n in 0..900 { println!(\"line {n} \\x1b[2J\"); } picture.len() + 40";
    toy.set_body(PICTURES, "count_lit", body);
    let run = toy.run("try 01 count_lit picture=12/30");
    run.exits(0).says("result 42").says("It took");
    assert_eq!(run.stdout.matches("│ line ").count(), 900);
    run.never_says("\x1b");
    let run = toy.run("try 01 count_lit picture=12/30 --solution");
    run.exits(0).says("result 3").never_says("It printed");
}

#[test]
fn try_draws_changed_arguments_and_passes_the_seed_on() {
    let toy = Toy::solved();
    let drawn = |seed: u32| {
        let run = toy.run(&format!("try 02 sprinkle picture=000/000 --seed {seed}"));
        run.exits(0).says(&format!("seed {seed}"));
        let (_, after) = run.stdout.split_once("picture afterwards").unwrap();
        let cells = after.chars().filter(|&c| c == '.' || c == '9');
        cells.take(6).position(|cell| cell == '9').unwrap()
    };
    for seed in [1, 7, 8] {
        assert_eq!(drawn(seed), grader_kit::Rng::new(seed).below(6));
    }
}

#[test]
fn try_says_why_there_is_no_answer() {
    let toy = Toy::new();
    let call = "try 01 count_lit picture=[[200,100]]";
    toy.run(call).exits(1).says("is not written yet");
    let overflows = "picture[0].iter().sum::<u8>().into()";
    toy.set_body(PICTURES, "count_lit", &format!("\n\n{overflows}"));
    let line = toy.read(PICTURES).lines().position(|l| l == overflows);
    let place = format!("{PICTURES}:{}", line.unwrap() + 1);
    toy.run(call).exits(1).says("with overflow").says(&place);
    toy.set_body(PICTURES, "count_lit", "println!(\"going in\"); loop {}");
    let run = toy.run(&format!("{call} --time-ms 50"));
    run.exits(1).says("going in").says("stopped after 50 ms");
    run.says("--time-ms 500");
    toy.set_body(PICTURES, "count_lit", "\"three\"");
    toy.run(call).exits(1).says("mismatched types");
}

#[test]
fn try_corrects_a_wrong_call() {
    let toy = Toy::new();
    let refused = |args: &str, cure: &str| {
        toy.run(args).exits(2).says(cure);
    };
    refused("try 01", "crop picture=… height=… width=…");
    refused("try 01 picture=1", "name a function");
    refused("try 01 miror", "did you mean `mirror`?");
    refused("try 01 crop picture=1 height=1", "lacks `width`");
    refused("try 01 mirror picture=1 --seed 3", "takes no generator");
}

#[test]
fn replay_needs_code_that_runs() {
    let toy = Toy::new();
    toy.run("replay 01").exits(1).says("is not written yet");
    toy.solve(PICTURES);
    toy.run("replay 01").exits(0).says("steps, line by line");
    toy.set_body(PICTURES, "mirror", "7");
    let run = toy.run("replay 01");
    run.exits(1).says("does not compile");
}

#[test]
fn replay_picks_the_search_that_goes_back_and_never_a_hidden_one() {
    let toy = Toy::solved();
    let only_for_four_rows = DETOUR.replace("[0, 8, 9]", "(1..=picture.len() as u8).chain([0])");
    toy.set_body(PICTURES, "mirror", &only_for_four_rows);
    toy.write(
        "fixtures/01_pictures/secret.toml",
        "hidden = true\n[[case]]\nname = \"tall\"\ncall = \"mirror\"\n\
         args = { picture = \"1/1/1/1/1/1\" }\nreturns = \"1/1/1/1/1/1\"\n",
    );
    let run = toy.run("replay 01");
    run.exits(0).says("the flag: mirror(picture)");
    run.says("4 steps: 3 values placed, 4 taken back.");
    run.says("took back 4 from (0, 0)").says("0 [.]2");
    toy.run("replay 01 --case two").exits(0).says("two rows");
    toy.run("replay 01 --case tall").exits(2);
}

#[test]
fn an_endless_search_is_replayed_up_to_the_cap() {
    let toy = Toy::solved();
    let body = "loop { picture[0][0] ^= 1; grader_kit::show(picture); }";
    toy.set_body(SYMMETRY, "sprinkle", body);
    let run = toy.run("replay 02 sprinkle picture=00/00");
    run.exits(0).says("10000 values placed, 10000 taken back");
    run.says("limit of 20000 frames").says("does not finish");
}

#[test]
fn the_page_holds_the_frames_and_keeps_text_as_text() {
    let toy = Toy::solved();
    toy.set_body(PICTURES, "mirror", DETOUR);
    let name = "</script><!--<img src=x> {replay}";
    toy.replace("fixtures/01_pictures/cases.toml", "two rows", name);
    toy.run("replay 01 --case img --html a.html").exits(0);
    let page = toy.read("a.html");
    assert!(!page.contains("<img") && !page.contains("://"));
    assert!(page.contains("<h1>&lt;/script&gt;&lt;!--&lt;img src=x&gt; {replay}: mirror(picture)"));
    assert!(page.contains("took back 8 and placed 9 at (0, 0)"));

    toy.run("replay 01 --html a.html").exits(0);
    let run = toy.run(&format!("replay 01 --html {PICTURES}"));
    run.exits(2).says("is not a replay");
    assert!(toy.read(PICTURES).contains(DETOUR));
}
