//! A grid that is refused is refused for its true reason, at its place.

use crate::support::Toy;

#[test]
fn an_argument_with_a_stray_letter_is_not_taken_for_a_path() {
    let toy = Toy::new();
    let add = |value: &str| toy.run(&format!("add 01 mirror picture={value}"));
    for grid in ["12../3x../..../....", "1xx4x32xxxx14x3x"] {
        add(grid).exits(2).says("\"x\" is not a cell");
    }
    for path in ["grids/mine", "2026-01-05.txt"] {
        add(path).exits(2).says(&format!("cannot read {path}"));
    }
    toy.write("name.txt", "@flag\n");
    add("name.txt").exits(0);
    assert!(
        toy.read("fixtures/01_pictures/added.toml")
            .contains("\"@flag\"")
    );
}
