//! TLS to the database: Rollbook connects exactly where `psql` does.

use std::fs;
use std::process::Command;

use rollbook_tests::{Running, command};

use crate::throwaway::{PASSWORD, Throwaway};

const KEY: &str = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
const CA: &str = "basicConstraints=critical,CA:TRUE";

struct Site(Throwaway);

impl Site {
    fn openssl(&self, flags: &str) {
        let mut openssl = Command::new("openssl");
        Running::spawn(openssl.current_dir(self.0.file("")).args(flags.split_whitespace()))
            .wait()
            .ok();
    }

    /// Without extensions, OpenSSL 3.0 makes a certificate of version 1.
    fn issue(&self, name: &str, subject: &str, issuer: &str, extensions: &str, days: i32) {
        self.openssl(&format!("req -new {KEY} -subj /CN={subject} -keyout {name}.key -out csr"));
        fs::write(self.0.file("extensions"), extensions).unwrap();
        let extended = if extensions.is_empty() { "" } else { "-extfile extensions" };
        let signer = match issuer == name {
            true => format!("-signkey {name}.key"),
            false => format!("-CA {issuer}.pem -CAkey {issuer}.key -CAcreateserial"),
        };
        self.openssl(&format!(
            "x509 -req -in csr -text -days {days} {extended} {signer} -out {name}.pem"
        ));
    }

    fn serve(&mut self, chain: &[&str]) {
        let read =
            |name: &str, kind: &str| fs::read(self.0.file(&format!("{name}.{kind}"))).unwrap();
        let certificates: Vec<u8> = chain.iter().flat_map(|name| read(name, "pem")).collect();
        fs::write(self.0.file("localhost.pem"), certificates).unwrap();
        fs::write(self.0.file("localhost.key"), read(chain[0], "key")).unwrap();
        self.0.restart();
    }

    #[track_caller]
    fn expect(&self, connects: bool, host: &str, query: &str, variables: &[(&str, &str)]) {
        let url = format!("postgres://rollbook:{PASSWORD}@{host}:{}/postgres?{query}", self.0.port);
        let run = |program: &mut Command| {
            program.current_dir(self.0.file("")).env("HOME", self.0.file(""));
            Running::spawn(program.envs(variables.iter().copied())).wait()
        };
        let psql = run(Command::new("psql").args(["-Xc", "SELECT", &url]));
        assert_eq!(psql.code == Some(0), connects, "{psql}");
        let ours = run(command("rollbook-server").args(["check", "--database", &url]));
        assert_eq!(ours.stderr.contains("no Rollbook data"), connects, "{variables:?} {ours}");
    }

    #[track_caller]
    fn verifies(&self, connects: bool, host: &str, root: &str) {
        self.expect(connects, host, &format!("sslmode=verify-full&sslrootcert={root}.pem"), &[]);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_certificates_of_the_manual_are_checked_as_libpq_checks_them() {
    let mut site = Site(Throwaway::start());
    site.openssl("req -new -x509 -nodes -text -subj /CN=localhost -keyout own.key -out own.pem");
    site.issue("ca", "ca", "ca", CA, 1);
    site.issue("twin", "ca", "twin", CA, 1);
    site.issue("middle", "middle", "ca", CA, 1);
    site.issue("direct", "localhost", "ca", "", 1);
    site.issue("indirect", "localhost", "middle", "", 1);
    for (chain, root) in
        [(&["own"][..], "own"), (&["direct"], "ca"), (&["indirect", "middle"], "ca")]
    {
        site.serve(chain);
        site.expect(true, "localhost", "sslmode=require", &[]);
        site.verifies(true, "localhost", root);
        site.verifies(false, "127.0.0.1", root);
        site.verifies(false, "localhost", "twin");
        site.expect(true, "127.0.0.1", &format!("sslmode=verify-ca&sslrootcert={root}.pem"), &[]);
    }
    fs::write(site.0.file("data/postgresql.auto.conf"), "ssl_max_protocol_version = 'TLSv1.2'")
        .unwrap();
    site.serve(&["direct"]);
    site.verifies(true, "localhost", "ca");

    site.issue("expired", "localhost", "ca", "", -1);
    site.issue("plain", "plain", "ca", "", 1);
    site.issue("forged", "localhost", "plain", "", 1);
    site.issue("renamed", "localhost", "ca", "subjectAltName=DNS:elsewhere.test", 1);
    site.issue("client", "localhost", "ca", "extendedKeyUsage=clientAuth", 1);
    site.issue("last", "last", "ca", &format!("{CA},pathlen:0"), 1);
    site.issue("beyond", "beyond", "last", CA, 1);
    site.issue("deep", "localhost", "beyond", "", 1);
    let refused: [&[&str]; 6] = [
        &["expired"],
        &["indirect"],
        &["forged", "plain"],
        &["renamed"],
        &["client"],
        &["deep", "beyond", "last"],
    ];
    for chain in refused {
        site.serve(chain);
        site.verifies(false, "localhost", "ca");
    }
    site.issue("address", "127.0.0.1", "ca", "subjectAltName=DNS:elsewhere.test", 1);
    site.serve(&["address"]);
    site.verifies(true, "127.0.0.1", "ca");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sslmode_and_variable_means_what_it_does_to_libpq() {
    let mut site = Site(Throwaway::start());
    let modes = ["disable", "allow", "prefer", "require"];
    for (rule, connects) in
        [("hostssl", [false, true, true, true]), ("hostnossl", [true, true, true, false])]
    {
        fs::write(site.0.file("data/pg_hba.conf"), format!("{rule} all all all scram-sha-256"))
            .unwrap();
        site.0.restart();
        for (mode, connects) in modes.into_iter().zip(connects) {
            site.expect(connects, "localhost", &format!("sslmode={mode}"), &[]);
            site.expect(connects, "localhost", "", &[("PGSSLMODE", mode)]);
        }
    }
    site.expect(true, "localhost", "sslmode=disable", &[("PGSSLMODE", "require")]);
    site.expect(false, "localhost", "", &[("PGCHANNELBINDING", "require")]);
    site.expect(true, "localhost", "sslmode=prefer&sslrootcert=other.pem", &[]);

    fs::write(site.0.file("data/pg_hba.conf"), "host all all all scram-sha-256").unwrap();
    site.0.restart();
    fs::create_dir(site.0.file(".postgresql")).unwrap();
    for (root, connects) in [("root.pem", true), ("other.pem", false)] {
        site.expect(connects, "localhost", "sslmode=require", &[("PGSSLROOTCERT", root)]);
        fs::copy(site.0.file(root), site.0.file(".postgresql/root.crt")).unwrap();
        site.expect(connects, "localhost", "sslmode=require", &[]);
        site.expect(connects, "localhost", "", &[("PGSSLMODE", "verify-full")]);
    }
}
