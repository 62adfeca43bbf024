//! The program itself, and its config file.

use rollbook_tests::{Output, Running, Server, command};
use tempfile::TempDir;

fn bridge(config: &str, words: &str) -> Output {
    bridge_in(&tempfile::tempdir().unwrap(), config, words)
}

fn bridge_in(folder: &TempDir, config: &str, words: &str) -> Output {
    std::fs::write(folder.path().join("bridge.toml"), config).unwrap();
    Running::spawn(command("rollbook-bridge").current_dir(folder.path()).arg(words)).wait()
}

/// With no token in the environment, the adapter contacts nothing.
fn config(server: &str) -> String {
    let channel = "[[channel]]\r\nid = \"1\"\r\nname = \"Dice Club\"";
    format!("\u{feff}server = \"{server}\"\r\n{channel}\r\n[discord]\r\n")
}

#[test]
fn a_bad_config_file_is_refused_with_its_line_and_without_its_values() {
    let good = config("localhost:1");
    bridge(&format!("{good}token = \"hunter2\""), "run")
        .exits(1)
        .says("line 6: unknown field `token`")
        .never_says("hunter2");
    bridge(&good.replace("[discord]", ""), "run").exits(1).says("[showdown] or a [discord]");
    bridge(&good.replace("server =", "sever ="), "check").exits(1).says("unknown field `sever`");
}

#[test]
fn check_says_what_is_wrong() {
    let server = Server::start();
    let folder = tempfile::tempdir().unwrap();
    let found =
        bridge_in(&folder, &config(server.url()), "check").exits(1).says("follow-the-leader");
    found.says("Dice Club has the room").says("--public-url").says("WRONG");
    bridge_in(&folder, &config(server.url()), "rooms").ok().says("#key=");
    bridge(&config(server.url()), "rooms").exits(1).says("No bridge has used");
    let guarded = Server::start_with(&["--create-key", "sesame"]);
    bridge(&config(guarded.url()), "check").exits(1).says("creation key");
}
