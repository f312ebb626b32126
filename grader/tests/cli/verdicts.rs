//! What passes, what fails, and how programs are told.

use crate::support::Toy;

#[test]
fn solutions_copied_over_the_stubs_pass() {
    let toy = Toy::solved();
    toy.run("check 01-03")
        .exits(0)
        .says("3 of 3 exercises pass");
}
