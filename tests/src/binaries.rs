//! Finding the binaries, and building them if need be.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// `ROLLBOOK_BIN_DIR` names a folder of binaries to test instead of building any.
static FOLDER: LazyLock<PathBuf> =
    LazyLock::new(|| std::env::var_os("ROLLBOOK_BIN_DIR").map_or_else(build, PathBuf::from));

/// `rollbook` or `rollbook-server`, with none of this environment's Rollbook settings.
pub fn command(binary: &str) -> Command {
    let mut command =
        Command::new(FOLDER.join(format!("{binary}{}", std::env::consts::EXE_SUFFIX)));
    remove_variables(&mut command, &["ROLLBOOK_"]);
    command
}

/// The same program and arguments, which abort if they allocate more than this, on Linux.
pub fn with_memory_cap(command: &Command, mebibytes: u64) -> Command {
    let mut capped = Command::new("sh");
    capped.arg("-c").arg(format!("ulimit -d {} && exec \"$0\" \"$@\"", mebibytes * 1024));
    // Each thread's stack counts, and a large machine would start many.
    capped.arg(command.get_program()).args(command.get_args()).env("TOKIO_WORKER_THREADS", "2");
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => capped.env(name, value),
            None => capped.env_remove(name),
        };
    }
    capped
}

fn remove_variables(command: &mut Command, starts: &[&str]) {
    for (name, _) in std::env::vars_os() {
        if starts.iter().any(|start| name.to_string_lossy().starts_with(start)) {
            command.env_remove(name);
        }
    }
}

/// Cargo does not build one package's binaries for another's tests, and old ones would mislead.
fn build() -> PathBuf {
    // A test runs from TARGET/PROFILE/deps.
    let test = std::env::current_exe().expect("the test has a path");
    let folder = test.ancestors().nth(2).expect("the test is in a target folder");
    let profile = folder.file_name().and_then(|name| name.to_str()).filter(|name| *name != "debug");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    cargo.args(["build", "--workspace", "--bins", "--profile", profile.unwrap_or("dev")]);
    cargo.arg("--target-dir").arg(folder.parent().expect("the profile is in a target folder"));
    // With a test among the targets, features are as they were, and the libraries are reused.
    let name =
        test.file_name().and_then(|name| name.to_str()?.rsplit_once('-')).unwrap_or_default().0;
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name);
    if source.with_extension("rs").exists() || source.join("main.rs").exists() {
        cargo.args(["--test", name]);
    }
    // Build scripts watch these, so inheriting this test's would rebuild half the dependencies.
    remove_variables(&mut cargo, &["CARGO_PKG_", "CARGO_MANIFEST_", "OUT_DIR"]);
    let built = cargo.output().expect("cargo runs");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    folder.into()
}
