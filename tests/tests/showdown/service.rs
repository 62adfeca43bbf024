//! The real Showdown server, with its throttle on, and a stand-in for its login server.
//!
//! By default it would listen everywhere, call its login server, fetch a list, and look up each
//! client's address. The settings and the hosts file below stop all that.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::UNIX_EPOCH;

use rollbook_tests::Running;
use serde_json::json;

pub const PASSWORD: &str = "p&ss wörd=1";

/// A room a test, and whether its bot has the rank. Room `x` has `Bot x`, and the owner `Host x`.
const ROOMS: [(&str, bool); 8] = [
    ("league", true),
    ("plain", false),
    ("hostile", true),
    ("names", true),
    ("crowd", true),
    ("backlog", true),
    ("ranked", true),
    ("unranked", false),
];

/// It says where it listens once it is ready, and ends when the tests do.
const HOOKS: &str = "
process.stdin.on('end', () => process.exit()).resume();
exports.startuphook = async () => {
    await IPTools.loadHostsAndRanges();
    Chat.loadPlugins();
    const { server } = require('../dist/server/sockets').PM.masterWorker.stream;
    if (!server.listening) await require('events').once(server, 'listening');
    console.log(`ready at ${server.address().address}:${server.address().port}`);
};";

/// One serves all the tests, since it takes seconds to start.
pub static SHOWDOWN: LazyLock<Showdown> = LazyLock::new(Showdown::start);

pub struct Showdown {
    /// Such as `127.0.0.1:41234`.
    pub address: String,
    pub login: String,
    _process: Running,
}

fn package() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("bridges/node_modules/pokemon-showdown")
}

impl Showdown {
    fn start() -> Self {
        let config = package().join("config");
        assert!(config.exists(), "tests/bridges/run installs Showdown and runs these tests");
        for folder in [package().join("logs"), config.join("chat-plugins")] {
            std::fs::create_dir_all(folder).unwrap();
        }
        let write = |name: &str, text: &str| std::fs::write(config.join(name), text).unwrap();
        openssl(&["genrsa", "-out", "test.key", "2048"], "");
        let public_key = openssl(&["rsa", "-in", "test.key", "-pubout"], "");

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let login = format!("http://{}/", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                std::thread::spawn(move || answer_login(stream));
            }
        });

        let settings = json!({
            "bindaddress": "127.0.0.1", "port": 0, "noNetRequests": true,
            "loginserver": login, "loginserverpublickey": public_key,
            "noguestsecurity": true, "noipchecks": true, "subprocesses": 0, "repl": false,
            "watchconfig": false, "backdoor": false, "consoleips": [],
        });
        write("config.js", &format!("Object.assign(exports, {settings});{HOOKS}"));
        write("hosts.csv", "RANGE,127.0.0.0,127.255.255.255,localhost/res\n");
        write("usergroups.csv", "Boss,~\n");
        let rooms = ROOMS.map(|(room, has_rank)| {
            let mut auth = HashMap::from([(format!("host{room}"), "#")]);
            auth.extend(has_rank.then(|| (format!("bot{room}"), "*")));
            json!({"title": room, "auth": auth})
        });
        write("chatrooms.json", &json!(rooms).to_string());

        let mut node = Command::new("node");
        let mut process = Running::spawn(node.current_dir(package()).arg("dist/server/index.js"));
        let address = process.wait_for("ready at ").replace("ready at ", "");
        assert!(address.starts_with("127.0.0.1:"), "{address}");
        Self { address, login: format!("{login}api/login"), _process: process }
    }
}

fn openssl(arguments: &[&str], input: &str) -> String {
    let mut command = Command::new("openssl");
    command.current_dir(package().join("config")).args(arguments);
    let pipe = std::process::Stdio::piped;
    let mut child = command.stdin(pipe()).stdout(pipe()).stderr(pipe()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn user_id(name: &str) -> String {
    name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

/// Says that the name is registered, and established ("autoconfirmed").
pub fn assertion(name: &str, challstr: &str) -> String {
    let challenge = challstr.split_once('|').expect("a key's id, then the challenge").1;
    let now = UNIX_EPOCH.elapsed().unwrap().as_secs();
    let data = format!("{challenge},{},4,{now},localhost", user_id(name));
    let signed = openssl(&["dgst", "-sha1", "-sign", "test.key", "-hex"], &data);
    format!("{data};{}", signed.split_whitespace().last().unwrap())
}

/// `POST /api/login`, as Showdown's `PROTOCOL.md` has it.
fn answer_login(mut stream: TcpStream) {
    let mut reader = BufReader::new(&stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    assert!(head[0].starts_with("POST /api/login "), "{head:?}");
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut body = vec![0; length.parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    let query = format!("form:?{}", String::from_utf8(body).unwrap());
    let form: HashMap<_, _> =
        reqwest::Url::parse(&query).unwrap().query_pairs().into_owned().collect();
    let reply = match form["pass"] == PASSWORD {
        true => {
            json!({"actionsuccess": true, "assertion": assertion(&form["name"], &form["challstr"])})
        }
        false => json!({"actionsuccess": false, "assertion": false}),
    };
    write!(stream, "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n]{reply}").ok();
}
