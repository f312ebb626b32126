//! A stub is judged without a build, and just as it is with one.

use crate::support::{PICTURES, SYMMETRY, TYPES, Toy};

#[test]
fn a_handouts_stubs_need_no_build_and_fare_as_they_do_with_one() {
    let toy = Toy::new().into_handout("");
    let builds = toy.path("target/grader/builds");
    let warm = toy.outside.path().join("builds");
    std::fs::rename(&builds, &warm).unwrap();
    let all = || {
        (
            toy.json("list"),
            toy.json("check 01-03"),
            toy.run("check 02").stdout,
        )
    };
    let unbuilt = all();
    assert!(!builds.exists());

    std::fs::rename(warm, &builds).unwrap();
    for file in [PICTURES, SYMMETRY, TYPES] {
        toy.append(file, "// Now it is built.\n");
    }
    assert_eq!(all(), unbuilt);
    assert_eq!(unbuilt.0["exercises"][2]["status"], "not_started");
}
