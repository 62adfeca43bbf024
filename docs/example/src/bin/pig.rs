//! `rollbook`, able to audit and simulate Pig too.

fn main() -> std::process::ExitCode {
    rollbook_client::cli::main(rollbook_pig::games())
}
