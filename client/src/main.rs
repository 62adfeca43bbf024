//! The `rollbook` command.

fn main() -> std::process::ExitCode {
    rollbook_client::cli::main(rollbook_protocol::game::Games::stock())
}
