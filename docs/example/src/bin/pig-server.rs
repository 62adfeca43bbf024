//! `rollbook-server`, with Pig beside the stock games.

fn main() -> std::process::ExitCode {
    rollbook_server::main(rollbook_pig::games())
}
