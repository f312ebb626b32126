//! What `grader try` takes as input: a case's, what the grader prints, and the student's files.

use crate::support::{PICTURES, Run, TYPES, Toy, grader_in};

#[test]
fn a_visible_case_is_the_start_of_a_call() {
    let toy = Toy::solved();
    let run = toy.run("try 01 --case corner height=1 width=1");
    run.exits(0).says("crop(picture, height: 1, width: 1)");
    let run = Run::of(&mut toy.command(&["try", "01", "--case", "the flag"]));
    run.exits(0).says("mirror(picture)").says("3 7 . │ . 6");
    toy.run("try 01 crop --case flag").exits(0).says("corner");
    toy.run("try 01 --case any")
        .exits(0)
        .says("of its 5 inputs");
    let run = toy.run("try 02 --case dark --seed 9");
    run.exits(0).says("seed 9");
    let run = toy.run("try 01 --case flag");
    run.exits(2).says("mirror --case \"the flag\" crop --case");
    let run = toy.run("try 01 --case secret");
    run.exits(2).says("no visible case").never_says("stripe");
    toy.run("try 01 --seed 1").exits(2).says("required");
}

#[test]
fn printed_values_are_taken_and_errors_show_the_type() {
    let toy = Toy::solved();
    let shape = "Both(Dot(Point { row: 1, col: 2 }), Line { length: Metres(3) })";
    let run = Run::of(&mut toy.command(&["try", "03", "paired", &format!("shape={shape}")]));
    run.exits(0).says(&format!("result Both({shape}, Empty)"));
    let run = toy.run("try 03 unordered items=3");
    run.exits(2).says(r#"for example: items="{(1, 'b')}""#);
    toy.run("try 01 --grids").exits(0).says("@flag 4×4 [[1, 2");
}

#[test]
fn paths_are_the_students() {
    let toy = Toy::solved();
    let appends = "let old = std::fs::read_to_string(folder).unwrap_or_default();
        if !name.is_empty() { std::fs::write(folder, old.clone() + &name).unwrap(); }
        old.into()";
    toy.set_body(TYPES, "inside", appends);
    let case = "\n[[case]]\nname = \"lent\"\ncall = \"inside\"\nreturns = \"theirs\"\n\
                args = { folder = \"p.txt\", name = \"!\" }\n\
                files.\"p.txt\" = \"theirs\"\nfiles_after.\"p.txt\" = \"theirs!\"\n";
    toy.append("fixtures/03_types/cases.toml", case);
    toy.write("notes/deep/p.txt", "mine");
    let call = |words: &[&str]| {
        let words = [&["try", "03", "inside"], words].concat();
        Run::of(&mut grader_in(&toy.path("notes/deep"), &words))
    };
    let run = call(&["folder=p.txt", "name="]);
    run.exits(0).says("result \"mine\"").never_says("It wrote");
    let run = call(&["--case", "lent"]);
    run.exits(0).says("p.txt afterwards │ theirs!");
    let run = call(&["folder=./p.txt", "name=1"]);
    run.exits(0).says("It wrote ./p.txt").says(".saved");
    assert_eq!(toy.read("notes/deep/p.txt"), "mine1");
    assert_eq!(toy.read(".saved/1/p.txt"), "mine");
    call(&["--case", "lent", "folder=../../fixtures/new.txt"]).exits(0);
    assert_eq!(toy.read("fixtures/new.txt"), "!");
    let absolute = format!("folder={}", toy.path("notes/deep/p.txt").display());
    call(&[&absolute, "name="]).exits(0).never_says("It wrote");
    call(&[&absolute, "name=2"]).exits(0).says("It wrote");
    assert_eq!(toy.read(".saved/2/p.txt"), "mine1");
    toy.write("notes/deep/p.txt", b"\xff");
    call(&["folder=p.txt", "name="]).exits(2).says("not UTF-8");
}

#[test]
fn a_visible_case_with_the_same_input_shows_its_answer() {
    let toy = Toy::solved();
    let hidden = "\n[[case]]\nname = \"kept back\"\ncall = \"count_lit\"\nhidden = true\n\
                  args = { picture = [[77, 0]] }\nreturns = 1\n";
    toy.append("fixtures/01_pictures/cases.toml", hidden);
    let run = toy.run("try 01 count_lit picture=[[200,100],[3,0]]");
    run.exits(0).says("does what it expects: expected result 3");
    let run = toy.run("try 01 count_lit picture=[[77,0]]");
    run.exits(0).never_says("expect");
    let run = toy.run("try 01 --case corner height=1");
    run.exits(0).never_says("expect");
    toy.run("try 01 --case any").says("expected result");
    toy.set_body(PICTURES, "count_lit", "picture.len()");
    let run = toy.run("try 01 count_lit picture=[[200,100],[3,0]]");
    run.exits(0).says("result 2");
    run.says("\"three of four\" has this input, and expects something else: expected result 3");
}
