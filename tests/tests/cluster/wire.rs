//! A TCP proxy: a load balancer in front of the nodes, or a cable to the database.

use std::sync::{Arc, Mutex};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;

/// What does not flow is held back, and arrives late if it flows again.
#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Both,
    /// Requests arrive, and their answers do not.
    Outward,
    Neither,
}

pub struct Wire {
    pub port: u16,
    /// The first of these that answers gets each connection.
    targets: Arc<Mutex<Vec<u16>>>,
    flow: watch::Sender<Flow>,
    connections: Arc<Mutex<Vec<JoinHandle<()>>>>,
}

impl Wire {
    pub async fn to(targets: Vec<u16>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let wire = Self {
            port: listener.local_addr().unwrap().port(),
            targets: Arc::new(Mutex::new(targets)),
            flow: watch::Sender::new(Flow::Both),
            connections: Arc::default(),
        };
        let (targets, connections) = (wire.targets.clone(), wire.connections.clone());
        let flow = wire.flow.subscribe();
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let carried = carry(near, targets.lock().unwrap().clone(), flow.clone());
                connections.lock().unwrap().push(tokio::spawn(carried));
            }
        });
        wire
    }

    pub fn set(&self, flow: Flow) {
        self.flow.send_replace(flow);
    }

    /// Drops its connections if its first choice changes.
    pub fn retarget(&self, targets: Vec<u16>) {
        if std::mem::replace(&mut *self.targets.lock().unwrap(), targets.clone())[0] != targets[0] {
            self.connections.lock().unwrap().drain(..).for_each(|carried| carried.abort());
        }
    }
}

async fn carry(near: TcpStream, targets: Vec<u16>, flow: watch::Receiver<Flow>) {
    for port in targets {
        let Ok(far) = TcpStream::connect(("127.0.0.1", port)).await else { continue };
        let _ = (near.set_nodelay(true), far.set_nodelay(true));
        let ((from_near, to_near), (from_far, to_far)) = (near.into_split(), far.into_split());
        tokio::join!(
            pour(from_near, to_far, flow.clone(), |flow| *flow != Flow::Neither),
            pour(from_far, to_near, flow, |flow| *flow == Flow::Both),
        );
        return;
    }
}

async fn pour(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    mut flow: watch::Receiver<Flow>,
    is_open: fn(&Flow) -> bool,
) {
    let mut buffer = vec![0; 16 * 1024];
    loop {
        let length = from.read(&mut buffer).await.unwrap_or(0);
        let is_gone = flow.wait_for(is_open).await.is_err();
        if is_gone || length == 0 || to.write_all(&buffer[..length]).await.is_err() {
            return;
        }
    }
}
