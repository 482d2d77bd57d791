fn main() -> std::process::ExitCode {
    grade::run()
}
