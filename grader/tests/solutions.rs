//! Every case of the course, on the solutions.

fn main() -> std::process::ExitCode {
    grader::cargo_test::solutions(env!("CARGO_MANIFEST_DIR"))
}
