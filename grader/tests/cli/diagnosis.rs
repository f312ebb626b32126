//! The likely cause of a failure, in the instructor's course and in a handout alike.

use crate::support::{PICTURES, SYMMETRY, TYPES, Toy};

fn with_and_without_solutions(test: impl Fn(&Toy)) {
    let toy = Toy::solved();
    let solved = [PICTURES, SYMMETRY].map(|file| (file, toy.read(file)));
    toy.append(
        "fixtures/02_symmetry/cases.toml",
        "[[case]]\nname = 'two dark pixels'\ncall = 'sprinkle'\nargs = { picture = [[0, 0], [1, 1]] }\n\
         after = { picture = [[9, 0], [1, 1]] }\n",
    );
    test(&toy);
    let students = toy.into_handout("--only 02");
    for (file, text) in solved {
        students.write(file, text);
    }
    test(&students);
}

#[test]
fn a_known_mistake_is_recognised_however_it_is_written() {
    with_and_without_solutions(|toy| {
        let hint = "You reversed the order of the rows. Reverse each row.";
        toy.set_body(
            PICTURES,
            "mirror",
            "let mut rows = picture.clone(); rows.reverse(); rows",
        );
        toy.run("check 01").exits(1).says(hint);
        let report = toy.json("check 01");
        let first = &report["exercises"][0]["cases"][0];
        assert_eq!(
            (&first["hints"][0], &first["mistake"]),
            (&hint.into(), &"upside-down".into())
        );

        toy.set_body(PICTURES, "mirror", "picture.clone()");
        toy.run("check 01")
            .exits(1)
            .says("Yours is the input `picture`, unchanged.")
            .never_says("A guess");
    });
}

#[test]
fn the_first_step_that_differs_is_shown_at_its_line() {
    with_and_without_solutions(|toy| {
        toy.set_body(
            SYMMETRY,
            "sprinkle",
            "let at = Rng::new(1).below(2);\npicture[0][at] = 9;",
        );
        toy.run("check 02").exits(1).says(&format!(
            "afresh, with Rng::new(1). Pass on the `rng` that you were given. {SYMMETRY}:13"
        ));
    });
}

#[test]
fn a_function_that_fails_through_another_points_there() {
    let toy = Toy::solved();
    toy.set_body(
        PICTURES,
        "mirror",
        "picture.iter().map(|row| vec![0; row.len()]).collect()",
    );
    toy.set_body(
        PICTURES,
        "count_lit",
        "mirror(picture).concat().iter().filter(|&&pixel| pixel > 0).count()",
    );
    toy.run("check 01 --all")
        .exits(1)
        .says("It calls `mirror`, which fails too.")
        .never_says("dark pixels");
}

#[test]
fn a_panic_in_an_earlier_exercise_shows_the_call_too() {
    let toy = Toy::solved();
    toy.set_body(
        SYMMETRY,
        "is_symmetric",
        "pictures::crop(picture, 9, 9) == *picture",
    );
    let call = format!("check the arguments that you give it here: {SYMMETRY}:8");
    toy.run("check 02")
        .exits(1)
        .says(&format!("{PICTURES}:14"))
        .says(&call);
}

#[test]
fn a_constant_answer_identifies_no_mistake() {
    let toy = Toy::solved();
    toy.append(
        "solutions/01_pictures/mistakes.toml",
        "[[mistake]]\nname = 'none'\nfunction = 'count_lit'\nhint = 'You never count.'\n\
         code = 'pub fn count_lit(_: &Grid) -> usize { 0 }'\n\
         [[mistake]]\nname = 'twin'\nfunction = 'mirror'\nhint = 'You use reverse.'\n\
         code = 'pub fn mirror(picture: &Grid) -> Grid { let mut all = picture.clone(); all.reverse(); all }'\n",
    );
    toy.set_body(PICTURES, "count_lit", "0");
    toy.run("check 01")
        .exits(1)
        .says("same answer to all 6 visible inputs")
        .never_says("A guess")
        .never_says("You never count");
    toy.run("verify 01")
        .says("`none` gives one answer to every visible case")
        .says("cannot tell `twin` from `upside-down`")
        .never_says("counts-dark");
}

#[test]
fn an_answer_that_is_printed_is_not_returned() {
    let toy = Toy::solved();
    toy.set_body(TYPES, "ended", "println!(\"{text}{end}\"); String::new()");
    toy.run("check 03")
        .exits(1)
        .says("It prints the right answer");

    let shown = "struct Shown<'a>(&'a str, char);
    impl std::fmt::Display for Shown<'_> {
        fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result {
            println!(\"{}{}\", self.0, self.1);
            Ok(())
        }
    }\n";
    toy.set_body(TYPES, "ended", "Shown(text, end).to_string()");
    toy.append(TYPES, shown);
    (toy.run("check 03").exits(1))
        .says("This line prints to the screen")
        .never_says("only what it returns");
}
