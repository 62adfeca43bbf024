fn main() -> std::process::ExitCode {
    rollbook_bridge::cli::main()
}
