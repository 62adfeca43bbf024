use futures_util::{FutureExt, StreamExt};
use tokio::io::{DuplexStream, duplex};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::Role;

use tokio_tungstenite::tungstenite::protocol::frame::coding::Data;

use super::sender::BACKLOG_BYTES;
use super::*;

type Client = WebSocketStream<DuplexStream>;

async fn pair(room: usize) -> (SocketWriter, Client) {
    let (ours, theirs) = duplex(room);
    (SocketWriter::new(ours), WebSocketStream::from_raw_socket(theirs, Role::Client, None).await)
}

fn live_sender(writer: &SocketWriter) -> FrameSender {
    let sender = writer.sender();
    writer.go_live(Position::default());
    sender
}

fn arrived(client: &mut Client) -> Vec<String> {
    let next = || Some(client.next().now_or_never()??.unwrap().to_text().unwrap().to_owned());
    std::iter::from_fn(next).collect()
}

#[tokio::test]
async fn a_live_frame_is_written_without_the_connection() {
    let (writer, mut client) = pair(100).await;
    let mut sender = live_sender(&writer);
    assert!(
        sender.push(Advance::Entry(0), &"first".into())
            && sender.push_parts(Data::Text, &[b"sec", b"ond"])
    );
    sender.flush();
    assert_eq!(arrived(&mut client), ["first", "second"]);
    assert!(writer.needs_care().now_or_never().is_none());
}

#[tokio::test]
async fn live_frames_wait_for_the_history_before_them() {
    let (writer, mut client) = pair(100).await;
    let mut sender = writer.sender();
    assert!(sender.push(Advance::Entry(5), &"live".into()));
    sender.flush();
    drop(sender);
    assert_eq!(writer.cut_at(), None);
    writer.queue(&"history".into());
    writer.go_live(Position { next_seq: 5, last_chat: 2 });
    writer.flush().await.unwrap();
    assert_eq!(arrived(&mut client), ["history", "live"]);
    assert_eq!(writer.cut_at(), Some(Position { next_seq: 6, last_chat: 2 }));
}

#[tokio::test]
async fn a_stalled_reader_is_cut_off_and_gets_whole_frames_up_to_there() {
    let (writer, mut client) = pair(100).await;
    let (mut sender, frame) = (live_sender(&writer), Message::text("x".repeat(1020)));
    let taken = (0..1000).take_while(|&seq| sender.push(Advance::Entry(seq), &frame)).count();
    assert_eq!(taken, BACKLOG_BYTES / 1024 + 1);
    drop(sender);
    assert_eq!(writer.cut_at().unwrap().next_seq, taken as u64);
    let (flushed, read) =
        tokio::join!(writer.flush(), (&mut client).take(taken).collect::<Vec<_>>());
    flushed.unwrap();
    assert!(read.into_iter().all(|message| message.unwrap() == frame));
    assert!(arrived(&mut client).is_empty());
}

#[tokio::test]
async fn a_sender_that_was_given_up_is_not_heard() {
    let (writer, mut client) = pair(100).await;
    let mut sender = live_sender(&writer);
    writer.unsubscribe();
    assert!(!sender.push(Advance::Entry(0), &"late".into()));
    drop(sender);
    writer.flush().await.unwrap();
    assert_eq!((arrived(&mut client).len(), writer.cut_at()), (0, None));
}
