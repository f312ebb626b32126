//! Every case of the course, on the code in `exercises/`.

fn main() -> std::process::ExitCode {
    grader::cargo_test::exercises(env!("CARGO_MANIFEST_DIR"))
}
