//! The cores and the disk that a run uses.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CpuSet, sched_setaffinity};
use tempfile::TempDir;

use crate::process::field;

/// 10,000 connections, and some to spare.
const OPEN_FILES: u64 = 11_000;

#[derive(Clone, Copy)]
pub enum Cores {
    Server,
    All,
}

pub struct Machine {
    pub description: String,
    cores: Vec<usize>,
    scratch: PathBuf,
}

impl Machine {
    /// Keeps the first core for servers, and moves this process, the load, to the last.
    pub fn claim(scratch: &Path) -> Result<Self> {
        let allowed = field("/proc/self/status", "Cpus_allowed_list");
        let cores = parse_cores(&allowed.context("the benchmark needs Linux")?)?;
        let [_, .., load] = cores[..] else { bail!("the benchmark needs two cores") };
        let (load, own) = (load.to_string(), std::process::id().to_string());
        run(Command::new("taskset").args(["-a", "-p", "-c", &load, &own]))?;

        let maximum = getrlimit(Resource::Nofile).maximum;
        ensure!(
            maximum.is_none_or(|most| most >= OPEN_FILES),
            "the benchmark needs {OPEN_FILES} open files: raise `ulimit -Hn`"
        );
        setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;

        let model = field("/proc/cpuinfo", "model name").unwrap_or("unknown processor".into());
        let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease")?;
        let description = format!("{model}, {} cores, Linux {}", cores.len(), kernel.trim());
        Ok(Self { description, cores, scratch: scratch.into() })
    }

    /// A command that runs on these cores, with nothing of our environment but the PATH.
    pub fn command(&self, cores: Cores, program: impl AsRef<OsStr>) -> Command {
        let cores = match cores {
            Cores::Server => &self.cores[..1],
            Cores::All => &self.cores,
        };
        let list: Vec<_> = cores.iter().map(usize::to_string).collect();
        let mut command = Command::new("taskset");
        command.args(["-c", &list.join(",")]).arg(program).stdin(Stdio::null());
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command
    }

    /// Shares the items out among all the cores, and says whether each holds.
    pub fn all_hold<T: Sync>(&self, items: &[T], holds: impl Fn(&T) -> bool + Sync) -> bool {
        let shares = items.chunks(items.len().div_ceil(self.cores.len()).max(1));
        let check = |core: usize, share: &[T]| {
            let mut only = CpuSet::new();
            only.set(core);
            sched_setaffinity(None, &only).is_ok() && share.iter().all(&holds)
        };
        std::thread::scope(|scope| {
            let spawn = |(&core, share)| scope.spawn(move || check(core, share));
            let threads: Vec<_> = self.cores.iter().zip(shares).map(spawn).collect();
            threads.into_iter().all(|thread| thread.join().unwrap_or(false))
        })
    }

    pub fn folder(&self) -> Result<TempDir> {
        let made = tempfile::Builder::new().prefix("rollbook-bench-").tempdir_in(&self.scratch);
        made.with_context(|| format!("cannot make a folder in {}", self.scratch.display()))
    }
}

/// A program that was built with this one.
pub fn built(name: &str) -> Result<PathBuf> {
    let path = std::env::current_exe()?.with_file_name(name);
    ensure!(path.exists(), "{} is missing: use tests/bench/run", path.display());
    Ok(path)
}

/// Runs a command to its end, and gives what it printed.
pub fn run(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "{command:?} ended with {}: {said}", output.status);
    Ok(output.stdout)
}

/// Such as `0-3,8`.
fn parse_cores(list: &str) -> Result<Vec<usize>> {
    let mut cores = Vec::new();
    for range in list.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        cores.extend(first.parse::<usize>()?..=last.parse()?);
    }
    Ok(cores)
}

#[test]
fn a_list_of_cores_has_ranges_and_single_ones() {
    assert_eq!(parse_cores("0-2,8").unwrap(), [0, 1, 2, 8]);
}
