//! A PostgreSQL of a test's own, on loopback, with a password and a certificate for `localhost`.
//! The cluster's tests include this file too.

use std::fs::{self, File};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};

pub const PASSWORD: &str = "open-sesame";
const NOBODY: u32 = 65534;

pub struct Throwaway {
    pub port: u16,
    process: Option<Child>,
    binaries: PathBuf,
    folder: tempfile::TempDir,
}

fn binaries() -> PathBuf {
    let configured = Command::new("pg_config").arg("--bindir").output().ok();
    let configured: Option<PathBuf> =
        configured.map(|said| String::from_utf8_lossy(&said.stdout).trim().into());
    let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let mut folders =
        configured.into_iter().chain(debian.map(|version| version.path().join("bin")));
    let found = folders.find(|folder: &PathBuf| folder.join("initdb").exists());
    found.expect("PostgreSQL is not installed. On Debian: apt-get install postgresql")
}

#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

pub fn signal(process: u32, name: &str) {
    run(Command::new("sh").args(["-c", &format!("kill -{name} {process}")]));
}

impl Throwaway {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        // PostgreSQL refuses to run as root.
        if folder.path().metadata().unwrap().uid() == 0 {
            chown(folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        let mut database = Self { port: 0, process: None, binaries: binaries(), folder };
        fs::write(database.file("password"), PASSWORD).unwrap();
        let flags = "-D data -U rollbook -A scram-sha-256 --pwfile password --no-sync --no-locale";
        run(database.command(&database.binaries.join("initdb")).args(flags.split(' ')));
        let signed = "-CA root.pem -CAkey root.key -addext subjectAltName=DNS:localhost \
            -addext basicConstraints=CA:FALSE";
        for (name, more) in [("root", ""), ("other", ""), ("localhost", signed)] {
            let flags = format!(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN={name} \
                 -keyout {name}.key -out {name}.pem {more}"
            );
            run(database.command(Path::new("openssl")).args(flags.split_whitespace()));
        }
        // Another process may take the port first.
        for _ in 0..5 {
            database.port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
            if database.launch() {
                return database;
            }
        }
        panic!("PostgreSQL does not start: {}", database.log());
    }

    /// `root.pem` signed its certificate, and `other.pem` did not.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Through this port, with the certificate checked.
    pub fn url_at(&self, port: u16) -> String {
        let tls = format!("sslmode=verify-full&sslrootcert={}", self.file("root.pem").display());
        format!("postgres://rollbook:{PASSWORD}@localhost:{port}/postgres?{tls}")
    }

    pub fn url(&self) -> String {
        self.url_at(self.port)
    }

    #[track_caller]
    pub fn sql(&self, sql: &str) -> String {
        let flags = ["-XAt", "-v", "ON_ERROR_STOP=1", "-c", sql];
        run(Command::new(self.binaries.join("psql")).args(flags).arg(self.url()))
    }

    /// Stops it without a checkpoint, so that it must recover from its log.
    pub fn crash(&mut self) {
        if let Some(mut process) = self.process.take() {
            signal(process.id(), "QUIT");
            process.wait().unwrap();
        }
    }

    pub fn restart(&mut self) {
        self.crash();
        // An outgoing connection may have been given the port meanwhile.
        assert!((0..200).any(|_| self.launch()), "PostgreSQL does not start: {}", self.log());
    }

    fn log(&self) -> String {
        fs::read_to_string(self.file("log")).unwrap_or_default()
    }

    fn command(&self, program: &Path) -> Command {
        let (mut command, owner) = (Command::new(program), self.folder.path().metadata().unwrap());
        command.current_dir(self.folder.path());
        if owner.uid() == NOBODY {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    fn launch(&mut self) -> bool {
        let flags = format!(
            "-D data -h 127.0.0.1 -p {} -c unix_socket_directories= -c shared_buffers=16MB -l \
             -c ssl_cert_file=../localhost.pem -c ssl_key_file=../localhost.key",
            self.port
        );
        let mut command = self.command(&self.binaries.join("postgres"));
        command.args(flags.split_whitespace()).stderr(File::create(self.file("log")).unwrap());
        self.process = Some(command.spawn().unwrap());
        let began = Instant::now();
        while !self.log().contains("ready to accept connections") {
            assert!(began.elapsed() < Duration::from_secs(90), "PostgreSQL hangs: {}", self.log());
            std::thread::sleep(Duration::from_millis(50));
            if self.process.take_if(|process| process.try_wait().unwrap().is_some()).is_some() {
                return false;
            }
        }
        true
    }
}

impl Drop for Throwaway {
    fn drop(&mut self) {
        self.crash();
    }
}
