fn main() -> std::process::ExitCode {
    rollbook_server::main(rollbook_protocol::game::Games::stock())
}
