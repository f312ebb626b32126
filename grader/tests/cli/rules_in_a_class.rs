//! What the rules say of one student's answers holds for no other answers.

use crate::class_support::{hand_in, sandbox_option, solution};
use crate::support::{PICTURES, SYMMETRY, Toy};

#[test]
fn each_student_fares_as_at_home() {
    let toy = Toy::solved();
    // Only a rule can tell these two apart.
    let case = "[[case]]\nname = 'any'\ncall = 'sprinkle'\ngroup = 'ruled'\n\
                args = { picture = [[0, 0]] }\nrules = ['one_more_is_lit']\n";
    toy.append("fixtures/02_symmetry/cases.toml", case);
    let right = solution(&toy, SYMMETRY);
    let wrong = right.replace(
        "*dark[chosen] = 9;",
        "if dark.len() != 2 { *dark[chosen] = 9; }",
    );
    let class = [&right, &right, &wrong, &wrong, &right, &wrong];
    for (number, code) in class.iter().enumerate() {
        hand_in(&toy, &format!("s{number}"), PICTURES, &toy.read(PICTURES));
        hand_in(&toy, &format!("s{number}"), SYMMETRY, code);
    }
    let option = sandbox_option(&toy);
    toy.run(&format!("grade ../class --only 02 --out ../marks {option}"))
        .exits(0);
    let at_home = class.map(|code| {
        toy.write(SYMMETRY, code);
        toy.json("check 02")["score"].to_string()
    });
    let table = toy.read("../marks/grades.csv");
    let graded = table
        .lines()
        .skip(1)
        .filter_map(|row| row.split(',').nth(1));
    assert_eq!(Vec::from_iter(graded), at_home);
    assert_ne!(at_home[0], at_home[2]);
}
