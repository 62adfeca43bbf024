//! Three nodes, each with a cable of its own to their database.

use rollbook_protocol::TableCode;
use rollbook_tests::{Output, Running, command, wait_until};

use crate::throwaway::{PASSWORD, Throwaway, signal};
use crate::wire::Wire;

pub fn spawn(words: &[&str]) -> Running {
    Running::spawn(command("rollbook-server").env("RUST_LOG", "trace").args(words))
}

pub struct Node {
    pub process: Running,
    pub port: u16,
    store: [String; 2],
}

impl Node {
    /// `store` is `--data` or `--database`, and its value.
    pub fn start(store: [&str; 2]) -> Self {
        Self::start_with(store, &[])
    }

    fn start_with(store: [&str; 2], flags: &[&str]) -> Self {
        let mut process = spawn(&[&store[..], &["--listen", "127.0.0.1:0"], flags].concat());
        let port = process.wait_for("listening on ").rsplit(':').next().unwrap().parse().unwrap();
        Self { process, port, store: store.map(String::from) }
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    /// An operator's command, on this node's store.
    pub fn run(&self, words: &[&str]) -> Output {
        spawn(&[words, &[&self.store[0], &self.store[1]]].concat()).wait().never_says(PASSWORD)
    }

    pub fn signal(&self, name: &str) {
        signal(self.process.id(), name);
    }

    pub fn wait_for_exit(&mut self) {
        wait_until("the node stops", || self.process.has_ended().then_some(()));
        self.process.output().ok().never_says(PASSWORD);
    }

    pub fn start_again(&mut self) {
        *self = Self::start([&self.store[0], &self.store[1]]);
    }
}

pub struct Cluster {
    pub nodes: Vec<Node>,
    pub cables: Vec<Wire>,
    pub database: Throwaway,
    /// Where the others reach each node, if not directly.
    inlet_ports: Vec<u16>,
}

impl Cluster {
    pub async fn start() -> Self {
        Self::on(Throwaway::start()).await
    }

    pub async fn on(database: Throwaway) -> Self {
        let (mut nodes, mut cables) = (Vec::new(), Vec::new());
        for _ in 0..3 {
            let cable = Wire::to(vec![database.port]).await;
            nodes.push(Node::start(["--database", &database.url_at(cable.port)]));
            cables.push(cable);
        }
        Self { nodes, cables, database, inlet_ports: Vec::new() }
    }

    /// Each node is reached by the others through a wire.
    pub async fn with_inlets() -> (Self, Vec<Wire>) {
        let (database, mut nodes, mut inlets) = (Throwaway::start(), Vec::new(), Vec::new());
        for _ in 0..3 {
            let inlet = Wire::to(vec![0]).await;
            let address = format!("127.0.0.1:{}", inlet.port);
            let flags = ["--advertise", &address, "--silence-time", "5s"];
            let node = Node::start_with(["--database", &database.url()], &flags);
            inlet.retarget(vec![node.port]);
            nodes.push(node);
            inlets.push(inlet);
        }
        let inlet_ports = inlets.iter().map(|inlet| inlet.port).collect();
        (Self { nodes, cables: Vec::new(), database, inlet_ports }, inlets)
    }

    pub fn ports(&self) -> Vec<u16> {
        self.nodes.iter().map(|node| node.port).collect()
    }

    /// Which node holds a table under a lease that has not lapsed.
    pub fn owner(&self, table: TableCode) -> Option<usize> {
        let address = self.database.sql(&format!(
            "SELECT address FROM rollbook.tables JOIN rollbook.nodes ON epoch = owner
             WHERE code = '{table}' AND NOT lapsed"
        ));
        let ports = if self.inlet_ports.is_empty() { &self.ports() } else { &self.inlet_ports };
        ports.iter().position(|port| address == format!("127.0.0.1:{port}"))
    }

    /// Checks the store, and that no node has panicked or logged the password.
    pub fn check(&mut self) {
        self.nodes[0].run(&["check"]).ok().says("None is damaged");
        for node in &mut self.nodes {
            node.process.output().never_says(PASSWORD).never_says("panicked");
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.nodes.iter_mut().for_each(|node| eprintln!("{}", node.process.output()));
        }
    }
}
