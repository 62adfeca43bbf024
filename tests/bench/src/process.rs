//! Servers as child processes, and what /proc says of them.

use std::fs::{File, read_to_string};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};

/// The unit of times in /proc, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

/// Dropping it is `kill -9`.
pub struct Process {
    child: Child,
    /// Such as `127.0.0.1:7655`.
    pub address: String,
}

impl Process {
    /// Returns once the server says where it listens. Its log goes into `folder`.
    pub fn listening(mut command: Command, folder: &Path) -> Result<Self> {
        let log = folder.join("log");
        command
            .stdout(Stdio::piped())
            .stderr(File::options().create(true).append(true).open(&log)?);
        let mut process = Self { child: command.spawn()?, address: String::new() };
        for line in BufReader::new(process.child.stdout.as_mut().context("no pipe")?).lines() {
            if let Some(address) = line?.strip_prefix("listening on http://") {
                process.address = address.into();
                return Ok(process);
            }
        }
        bail!("{command:?} did not start: {}", read_to_string(log)?)
    }

    /// For a program that listens nowhere.
    pub fn client(mut command: Command) -> Result<Self> {
        Ok(Self { child: command.stdout(Stdio::null()).spawn()?, address: String::new() })
    }

    pub fn cpu(&self) -> Result<Duration> {
        Ok(Stat::of(self.child.id())?.cpu)
    }

    pub fn resident_mib(&self) -> Result<f64> {
        mib(self.child.id(), "VmRSS")
    }

    pub fn peak_mib(&self) -> Result<f64> {
        mib(self.child.id(), "VmHWM")
    }
}

/// One of the sizes in a process's status.
pub fn mib(pid: u32, name: &str) -> Result<f64> {
    let kib = field(&format!("/proc/{pid}/status"), name)?;
    Ok(kib.trim_end_matches(" kB").parse::<f64>()? / 1024.0)
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The value of a `name: value` line.
pub fn field(path: &str, name: &str) -> Result<String> {
    let text = read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let mut fields = text.lines().filter_map(|line| line.split_once(':'));
    let (_, value) = fields
        .find(|(key, _)| key.trim() == name)
        .with_context(|| format!("{path} has no {name}"))?;
    Ok(value.trim().into())
}

#[derive(Debug, PartialEq)]
pub struct Stat {
    pub parent: u32,
    /// User and system time of all its threads.
    pub cpu: Duration,
    /// The same of the children that it has waited for.
    pub children_cpu: Duration,
}

impl Stat {
    pub fn of(pid: u32) -> Result<Self> {
        Self::parse(&read_to_string(format!("/proc/{pid}/stat"))?).context("unreadable /proc")
    }

    pub fn own() -> Result<Self> {
        Self::of(std::process::id())
    }

    fn parse(stat: &str) -> Option<Self> {
        // proc(5) numbers the fields from 1. The second is a name, which may hold anything.
        let fields: Vec<_> = stat.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u32>().ok();
        Some(Self {
            parent: field(4)?,
            cpu: TICK * (field(14)? + field(15)?),
            children_cpu: TICK * (field(16)? + field(17)?),
        })
    }
}

#[test]
fn cpu_is_user_and_system_time() {
    let stat = Stat::parse("9 (a) b) S 7 9 9 0 -1 4194304 81 0 0 0 120 30 4 1 20 0 3").unwrap();
    let ms = Duration::from_millis;
    assert_eq!(stat, Stat { parent: 7, cpu: ms(1500), children_cpu: ms(50) });
}
