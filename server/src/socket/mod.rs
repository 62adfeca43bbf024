//! The writing side of a WebSocket, which a connection shares with the table that it follows.
//!
//! While the socket has room, the table's runner writes to it directly: waking each subscriber's
//! task would cost more than the move. The connection takes over whatever cannot be written at once.

pub(crate) mod frame;
mod sender;
#[cfg(test)]
mod tests;
pub(crate) mod views;

use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::FrameHeader;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Control, Data, OpCode};

use crate::locks::lock;
use sender::Subscription;
pub(crate) use sender::{Advance, FrameSender, Position};

/// A long run of frames is written in pieces of about this size.
const WRITE_BYTES: usize = 16 * 1024;

pub(crate) trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<S: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for S {}

#[derive(Clone)]
pub(crate) struct SocketWriter(Arc<Mutex<WriterState>>);

struct WriterState<S: ?Sized = dyn Stream> {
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

impl SocketWriter {
    pub fn new(stream: impl Stream) -> Self {
        Self(Arc::new(Mutex::new(WriterState {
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
        let mut state = lock(&self.0);
        append(&mut state.unsent, frame);
        state.unsent.len() >= WRITE_BYTES
    }

    pub fn set_answering(&self, answering: bool) {
        lock(&self.0).answering = answering;
    }

    /// Writes at least what is queued now. It can be cancelled and called again.
    pub async fn flush(&self) -> io::Result<()> {
        let mut goal = None;
        poll_fn(|context| {
            let mut state = lock(&self.0);
            let goal = *goal.get_or_insert(state.written + state.unsent.len() as u64);
            match state.poll_write_all(context) {
                Poll::Pending if state.written >= goal && !state.unsent.is_empty() => Ok(()).into(),
                polled => polled,
            }
        })
        .await
    }

    /// Waits until there is something to flush, or the sender is cut.
    pub async fn needs_care(&self) {
        poll_fn(|context| {
            let mut state = lock(&self.0);
            if state.taken_over || !state.unsent.is_empty() || state.subscription.is_cut() {
                return Poll::Ready(());
            }
            state.connection.get_or_insert_with(|| context.waker().clone());
            Poll::Pending
        })
        .await
    }
}

impl WriterState {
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

impl AsyncRead for SocketWriter {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut lock(&self.0).stream).poll_read(context, buffer)
    }
}

/// tungstenite's pongs and goodbyes join the queue whole, so that no frame lands inside another.
impl AsyncWrite for SocketWriter {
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
