//! Rows of integers that are no grid.

use crate::fourth::{self, CODE, failing};

const RIGHT: &str = "pub fn same(rows: Vec<Vec<i32>>) -> Vec<Vec<i32>> {\n    rows\n}\n";

#[test]
fn they_are_read_written_and_shown_as_the_lists_that_they_are() {
    let all = ["[[0], [], [-1, 2]]", "[[0, -1], [2, 0]]", "[]", "[[]]"];
    let cases =
        all.map(|rows| format!("call = 'same', args = {{ rows = {rows} }}, returns = {rows}"));
    let toy = fourth::course(RIGHT, &cases.join("\n"));
    toy.run("add 04 same rows=[[0],[1,2]] --name 5")
        .exits(0)
        .never_says("warning");
    assert!(
        toy.read("fixtures/04_more/added.toml")
            .contains("returns = [[0], [1, 2]]")
    );

    let wrong = "rows.iter().map(|row| row.iter().map(|cell| cell.abs()).collect()).collect()";
    toy.write(CODE, RIGHT.replace("    rows\n", wrong));
    assert_eq!(failing(&toy), [1, 2]);
    toy.run("check 04 --all")
        .says("same(rows: [[0], [], [-1, 2]])")
        .says("yours [[0], [], [1, 2]]")
        .says("0 0[-1]")
        .never_says("stands for 0");
    let report = toy.json("check 04 --case 1");
    assert_eq!(
        report["exercises"][0]["cases"][0]["failure"]["actual"].to_string(),
        "[[0],[],[1,2]]"
    );
    toy.run("try 04 same rows=[[0],[1,2]]")
        .says("result [[0], [1, 2]]");
}
