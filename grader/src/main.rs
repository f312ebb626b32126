fn main() -> std::process::ExitCode {
    grader::commands::main()
}
