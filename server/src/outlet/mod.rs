//! The writing side of a WebSocket, which a connection shares with the table that it follows.
//!
//! While the socket has room, the table's runner writes to it directly: waking each subscriber's
//! task would cost more than the move. The connection takes over whatever cannot be written at once.

mod feed;
#[cfg(test)]
mod tests;

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

use crate::lock;
use feed::Subscription;
pub(crate) use feed::{Feed, Mark, Position};

/// A long run of frames is written in pieces of about this size.
const WRITE_BYTES: usize = 16 * 1024;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

#[derive(Clone)]
pub(crate) struct Outlet(Arc<Mutex<Line>>);

struct Line<S: ?Sized = dyn Stream> {
    /// Whole frames, but for what has been written of the first. It is freed when it is empty.
    unsent: Vec<u8>,
    /// All the bytes written so far.
    written: u64,
    /// The connection's task will write, so the runner must not.
    taken_over: bool,
    /// An answer is coming, which can share a packet with the entries before it.
    answering: bool,
    subscription: Subscription,
    connection: Option<Waker>,
    stream: S,
}

impl Outlet {
    pub fn new(stream: impl Stream) -> Self {
        Self(Arc::new(Mutex::new(Line {
            unsent: Vec::new(),
            written: 0,
            taken_over: false,
            answering: false,
            subscription: Subscription::default(),
            connection: None,
            stream,
        })))
    }

    /// Says whether it is time to [`Self::flush`].
    pub fn queue(&self, frame: &Message) -> bool {
        let mut line = lock(&self.0);
        append(&mut line.unsent, frame);
        line.unsent.len() >= WRITE_BYTES
    }

    pub fn set_answering(&self, answering: bool) {
        lock(&self.0).answering = answering;
    }

    /// Writes at least what is queued now. It can be cancelled and called again.
    pub async fn flush(&self) -> io::Result<()> {
        let mut goal = None;
        poll_fn(|context| {
            let mut line = lock(&self.0);
            let goal = *goal.get_or_insert(line.written + line.unsent.len() as u64);
            match line.poll_write_all(context) {
                Poll::Pending if line.written >= goal && !line.unsent.is_empty() => Ok(()).into(),
                polled => polled,
            }
        })
        .await
    }

    /// Waits until there is something to flush, or the feed is cut.
    pub async fn needs_care(&self) {
        poll_fn(|context| {
            let mut line = lock(&self.0);
            if line.taken_over || !line.unsent.is_empty() || line.subscription.is_cut() {
                return Poll::Ready(());
            }
            line.connection.get_or_insert_with(|| context.waker().clone());
            Poll::Pending
        })
        .await
    }
}

impl Line {
    fn poll_write_all(&mut self, context: &mut Context) -> Poll<io::Result<()>> {
        if self.unsent.is_empty() && !self.taken_over {
            return Poll::Ready(Ok(()));
        }
        self.taken_over = true;
        while !self.unsent.is_empty() {
            let written = ready!(Pin::new(&mut self.stream).poll_write(context, &self.unsent))?;
            if written == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
            self.unsent.drain(..written);
            self.written += written as u64;
        }
        self.unsent = Vec::new();
        ready!(Pin::new(&mut self.stream).poll_flush(context))?;
        self.taken_over = false;
        Poll::Ready(Ok(()))
    }

    /// Writes what can be written without waiting. The connection meets any error again itself.
    fn write_or_wake(&mut self) {
        let nobody = &mut Context::from_waker(Waker::noop());
        if self.taken_over
            || self.answering
            || !matches!(self.poll_write_all(nobody), Poll::Ready(Ok(())))
        {
            self.wake();
        }
    }

    fn wake(&mut self) {
        if let Some(connection) = self.connection.take() {
            connection.wake();
        }
    }
}

fn append(bytes: &mut Vec<u8>, frame: &Message) {
    match frame {
        Message::Text(text) => append_parts(bytes, OpCode::Data(Data::Text), &[text.as_bytes()]),
        Message::Binary(data) => append_parts(bytes, OpCode::Data(Data::Binary), &[data]),
        Message::Ping(data) => append_parts(bytes, OpCode::Control(Control::Ping), &[data]),
        // tungstenite writes these itself.
        Message::Pong(_) | Message::Close(_) | Message::Frame(_) => {}
    }
}

fn append_parts(bytes: &mut Vec<u8>, opcode: OpCode, parts: &[&[u8]]) {
    let header = FrameHeader { opcode, ..Default::default() };
    let length: usize = parts.iter().map(|part| part.len()).sum();
    bytes.reserve(header.len(length as u64) + length);
    header.format(length as u64, bytes).expect("a vector takes any write");
    parts.iter().for_each(|part| bytes.extend_from_slice(part));
}

impl AsyncRead for Outlet {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_read(context, buffer)
    }
}

/// tungstenite's pongs and goodbyes join the queue whole, so that no frame lands inside another.
impl AsyncWrite for Outlet {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, bytes: &[u8]) -> Poll<io::Result<usize>> {
        lock(&self.0).unsent.extend_from_slice(bytes);
        Poll::Ready(Ok(bytes.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_shutdown(context)
    }
}
