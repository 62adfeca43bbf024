use futures_util::{FutureExt, StreamExt};
use tokio::io::{DuplexStream, duplex};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::Role;

use super::feed::BACKLOG_BYTES;
use super::*;

type Client = WebSocketStream<DuplexStream>;

async fn pair(room: usize) -> (Outlet, Client) {
    let (ours, theirs) = duplex(room);
    (Outlet::new(ours), WebSocketStream::from_raw_socket(theirs, Role::Client, None).await)
}

fn live_feed(outlet: &Outlet) -> Feed {
    let feed = outlet.feed();
    outlet.go_live(Position::default());
    feed
}

fn arrived(client: &mut Client) -> Vec<String> {
    let next = || Some(client.next().now_or_never()??.unwrap().to_text().unwrap().to_owned());
    std::iter::from_fn(next).collect()
}

#[tokio::test]
async fn a_live_frame_is_written_without_the_connection() {
    let (outlet, mut client) = pair(100).await;
    let mut feed = live_feed(&outlet);
    assert!(feed.push(Mark::Entry(0), &"first".into()) && feed.push_text(&[b"sec", b"ond"]));
    feed.flush();
    assert_eq!(arrived(&mut client), ["first", "second"]);
    assert!(outlet.needs_care().now_or_never().is_none());
}

#[tokio::test]
async fn live_frames_wait_for_the_history_before_them() {
    let (outlet, mut client) = pair(100).await;
    let mut feed = outlet.feed();
    assert!(feed.push(Mark::Entry(5), &"live".into()));
    feed.flush();
    drop(feed);
    assert_eq!(outlet.cut_at(), None);
    outlet.queue(&"history".into());
    outlet.go_live(Position { next_seq: 5, last_chat: 2 });
    outlet.flush().await.unwrap();
    assert_eq!(arrived(&mut client), ["history", "live"]);
    assert_eq!(outlet.cut_at(), Some(Position { next_seq: 6, last_chat: 2 }));
}

#[tokio::test]
async fn a_stalled_reader_is_cut_off_and_gets_whole_frames_up_to_there() {
    let (outlet, mut client) = pair(100).await;
    let (mut feed, frame) = (live_feed(&outlet), Message::text("x".repeat(1020)));
    let taken = (0..1000).take_while(|&seq| feed.push(Mark::Entry(seq), &frame)).count();
    assert_eq!(taken, BACKLOG_BYTES / 1024 + 1);
    drop(feed);
    assert_eq!(outlet.cut_at().unwrap().next_seq, taken as u64);
    let (flushed, read) =
        tokio::join!(outlet.flush(), (&mut client).take(taken).collect::<Vec<_>>());
    flushed.unwrap();
    assert!(read.into_iter().all(|message| message.unwrap() == frame));
    assert!(arrived(&mut client).is_empty());
}

#[tokio::test]
async fn a_feed_that_was_given_up_is_not_heard() {
    let (outlet, mut client) = pair(100).await;
    let mut feed = live_feed(&outlet);
    outlet.unsubscribe();
    assert!(!feed.push(Mark::Entry(0), &"late".into()));
    drop(feed);
    outlet.flush().await.unwrap();
    assert_eq!((arrived(&mut client).len(), outlet.cut_at()), (0, None));
}
