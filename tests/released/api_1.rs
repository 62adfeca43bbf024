//! Uses every public item of release 1, with its exact fields, signature and traits. If this stops
//! compiling, a program written against that release has broken too. Never edit it.

use {rollbook_client as c, rollbook_protocol as p, rollbook_server as s};

use p::game::count as _;
use p::view::Standing as _;
use p::Line as _;
use p::game::Names as _;
use p::game::PerSeat as _;
use p::game::Refusal as _;
use p::game::SeatId as _;
use p::game::SeatSet as _;
use p::record::Outcome as _;

// BadHex
const _: () = { const fn f<T: Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::BadHex>() };

// Blob
const _: fn(p::Blob) = |it| match it { p::Blob { 0: v0 } => { let _: (Vec<u8>, ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::Blob>() };

// Entropy
const _: fn(p::Entropy) = |it| match it { p::Entropy { 0: v0 } => { let _: ([u8; 32], ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::Entropy>() };

// Hash
const _: fn(p::Hash) = |it| match it { p::Hash { 0: v0 } => { let _: ([u8; 32], ) = (v0, ); } };
const _: p::Hash = p::Hash::ZERO;
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::Hash>() };

// InputId
const _: fn(p::InputId) = |it| match it { p::InputId { 0: v0 } => { let _: ([u8; 16], ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::InputId>() };

// MemberId
const _: fn(p::MemberId) = |it| match it { p::MemberId { 0: v0 } => { let _: (u16, ) = (v0, ); } };
const _: () = { const fn f(a: p::MemberId) -> usize { <p::MemberId>::index(a) } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::MemberId>() };

// Name
const _: () = { fn f(a: &p::Name) -> &str { <p::Name>::as_str(a) } };
const _: () = { const fn f<T: From<p::Name>>() {} f::<String>() };
const _: () = { const fn f<T: Clone + Default + Eq + PartialEq + Send + Sync + TryFrom<String> + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::Name>() };
const _: fn(p::Names) -> p::PerSeat<p::Name> = |a| a;

// PerSeat
const _: () = { fn f<T: Clone>(a: usize, b: T) -> p::PerSeat<T> { <p::PerSeat<T>>::new(a, b) } };
const _: () = { fn f<T>(a: &p::PerSeat<T>) -> usize { <p::PerSeat<T>>::len(a) } };
const _: () = { fn f<T>(a: &p::PerSeat<T>) -> bool { <p::PerSeat<T>>::is_empty(a) } };
const _: () = { fn f<T>(a: &p::PerSeat<T>) -> p::SeatSet { <p::PerSeat<T>>::seats(a) } };
const _: () = { fn f<T>(a: &p::PerSeat<T>, b: impl FnMut(&T) -> bool) -> p::SeatSet { <p::PerSeat<T>>::seats_where(a, b) } };
const _: () = { fn f<T>(a: &p::PerSeat<T>) -> impl Iterator<Item = (p::SeatId, &T)> { <p::PerSeat<T>>::iter(a) } };
const _: () = { fn f<T>(a: &mut p::PerSeat<T>) -> impl Iterator<Item = &mut T> { <p::PerSeat<T>>::values_mut(a) } };
const _: () = { fn f(a: &p::PerSeat<p::Name>, b: impl IntoIterator<Item = p::SeatId>) -> String { <p::PerSeat<p::Name>>::list(a, b) } };
const _: () = { const fn f<T: Clone>() {} f::<p::PerSeat<u8>>() };
const _: () = { const fn f<T: std::fmt::Debug>() {} f::<p::PerSeat<u8>>() };
const _: () = { const fn f<T: PartialEq>() {} f::<p::PerSeat<u8>>() };
const _: () = { const fn f<T: Eq>() {} f::<p::PerSeat<u8>>() };
const _: () = { const fn f<T: std::ops::Index<p::SeatId>>() {} f::<p::PerSeat<u8>>() };
const _: () = { const fn f<T: std::ops::IndexMut<p::SeatId>>() {} f::<p::PerSeat<u8>>() };

// PublicKey
const _: fn(p::PublicKey) = |it| match it { p::PublicKey { 0: v0 } => { let _: ([u8; 32], ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::PublicKey>() };

// Refusal
const _: fn(p::Refusal) = |it| match it { p::Refusal { kind: v0, reason: v1, alternatives: v2, .. } => { let _: (p::RefusalKind, String, Vec<String>, ) = (v0, v1, v2, ); } };
const _: () = { fn f(a: p::RefusalKind, b: impl Into<String>) -> p::Refusal { <p::Refusal>::new(a, b) } };
const _: () = { fn f(a: impl Into<String>) -> p::Refusal { <p::Refusal>::illegal(a) } };
const _: () = { const fn f<T: Clone + Eq + From<&'static str> + From<String> + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::Refusal>() };

// RefusalKind
const _: fn(p::RefusalKind) = |it| match it {
    p::RefusalKind::Illegal {  } => {}
    p::RefusalKind::Late {  } => {}
    p::RefusalKind::Stale {  } => {}
    p::RefusalKind::Forbidden {  } => {}
    p::RefusalKind::NotFound {  } => {}
    p::RefusalKind::Malformed {  } => {}
    p::RefusalKind::Limit {  } => {}
    p::RefusalKind::Unavailable {  } => {}
    p::RefusalKind::Damaged {  } => {}
    p::RefusalKind::Other {  } => {}
    _ => {}
};
const _: () = { const fn f<T: From<p::RefusalKind>>() {} f::<&'static str>() };
const _: () = { const fn f<T: Clone + Copy + Eq + From<String> + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::RefusalKind>() };

// Salt
const _: fn(p::Salt) = |it| match it { p::Salt { 0: v0 } => { let _: ([u8; 16], ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::Salt>() };

// SeatId
const _: () = { const fn f(a: usize) -> p::SeatId { <p::SeatId>::new(a) } };
const _: () = { const fn f(a: p::SeatId) -> usize { <p::SeatId>::index(a) } };
const _: () = { const fn f<T: FromIterator<p::SeatId>>() {} f::<p::SeatSet>() };
const _: () = { const fn f<T: std::ops::Index<p::SeatId>>() {} f::<p::PerSeat<u8>>() };
const _: () = { const fn f<T: std::ops::IndexMut<p::SeatId>>() {} f::<p::PerSeat<u8>>() };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + TryFrom<u8> + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::SeatId>() };

// SeatSet
const _: p::SeatSet = p::SeatSet::EMPTY;
const _: () = { const fn f(a: p::SeatId) -> p::SeatSet { <p::SeatSet>::one(a) } };
const _: () = { const fn f(a: p::SeatSet, b: p::SeatId) -> bool { <p::SeatSet>::contains(a, b) } };
const _: () = { fn f(a: &mut p::SeatSet, b: p::SeatId) { <p::SeatSet>::insert(a, b) } };
const _: () = { fn f(a: &mut p::SeatSet, b: p::SeatId) { <p::SeatSet>::remove(a, b) } };
const _: () = { const fn f(a: p::SeatSet, b: p::SeatId) -> p::SeatSet { <p::SeatSet>::without(a, b) } };
const _: () = { fn f(a: p::SeatSet, b: impl FnMut(p::SeatId) -> bool) -> p::SeatSet { <p::SeatSet>::filter(a, b) } };
const _: () = { const fn f(a: p::SeatSet) -> usize { <p::SeatSet>::len(a) } };
const _: () = { const fn f(a: p::SeatSet) -> bool { <p::SeatSet>::is_empty(a) } };
const _: () = { fn f(a: p::SeatSet) -> Option<p::SeatId> { <p::SeatSet>::first(a) } };
const _: () = { fn f(a: p::SeatSet) -> p::Seats { <p::SeatSet>::iter(a) } };
const _: () = { fn f(a: p::SeatSet) -> Vec<p::SeatId> { <p::SeatSet>::to_vec(a) } };
const _: () = { const fn f<T: Clone + Copy + Default + Eq + FromIterator<p::SeatId> + IntoIterator + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::ops::BitAnd + std::ops::BitOr + std::ops::Sub + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::SeatSet>() };

// Seats
const _: () = { const fn f<T: Clone + Iterator + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::Seats>() };

// SecretKey
const _: fn(p::SecretKey) = |it| match it { p::SecretKey { 0: v0 } => { let _: ([u8; 32], ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::SecretKey>() };

// Seed
const _: fn(p::Seed) = |it| match it { p::Seed { 0: v0 } => { let _: ([u8; 32], ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::Seed>() };

// Signature
const _: fn(p::Signature) = |it| match it { p::Signature { 0: v0 } => { let _: ([u8; 64], ) = (v0, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::Signature>() };

// TableCode
const _: usize = p::TableCode::LEN;
const _: () = { fn f(a: &[u8; 32]) -> p::TableCode { <p::TableCode>::from_random(a) } };
const _: () = { fn f(a: &p::TableCode) -> &[u8; 10] { <p::TableCode>::as_bytes(a) } };
const _: () = { const fn f<T: From<p::TableCode>>() {} f::<String>() };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + TryFrom<String> + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::TableCode>() };

// Token
const _: fn(p::Token) = |it| match it { p::Token { 0: v0 } => { let _: ([u8; 32], ) = (v0, ); } };
const _: () = { fn f(a: &p::Token) -> p::Hash { <p::Token>::hash(a) } };
const _: () = { const fn f<T: Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::Token>() };

// Expected
const _: fn(p::audit::Expected) = |it| match it { p::audit::Expected { server_key: v0, receipts: v1, .. } => { let _: (Option<p::PublicKey>, Vec<p::record::Receipt>, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::audit::Expected>() };

// HostAction
const _: fn(p::audit::HostAction) = |it| match it { p::audit::HostAction { seq: v0, host: v1, words: v2, .. } => { let _: (u64, p::Name, String, ) = (v0, v1, v2, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::audit::HostAction>() };

// Report
const _: fn(p::audit::Report) = |it| match it { p::audit::Report { verdict: v0, table: v1, game: v2, server_key: v3, result: v4, replayed: v5, entries: v6, open_rolls: v7, secret_rolls: v8, free_rolls: v9, signed_inputs: v10, timeouts: v11, downtime_ms: v12, keyless: v13, bots: v14, host_actions: v15, checked: v16, not_proved: v17, .. } => { let _: (p::audit::Verdict, p::TableCode, String, p::PublicKey, Option<String>, bool, u32, u32, u32, u32, u32, u32, u64, Vec<p::Name>, Vec<p::Name>, Vec<p::audit::HostAction>, Vec<String>, Vec<String>, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, ); } };
const _: () = { fn f(a: &p::audit::Report) -> String { <p::audit::Report>::headline(a) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::audit::Report>() };

// Verdict
const _: fn(p::audit::Verdict) = |it| match it {
    p::audit::Verdict::Complete {  } => {}
    p::audit::Verdict::Incomplete { why: v0 } => { let _: (String, ) = (v0, ); }
    p::audit::Verdict::Failed { 0: v0 } => { let _: (p::record::Mismatch, ) = (v0, ); }
    p::audit::Verdict::Unsupported { why: v0 } => { let _: (String, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::audit::Verdict>() };
const _: () = { fn f(a: &p::game::Games, b: &p::transcript::Transcript, c: &p::audit::Expected) -> p::audit::Report { p::audit::audit(a, b, c) } };

// Stream
const _: () = { fn f(a: &p::Hash, b: &p::Hash) -> p::dice::Stream { <p::dice::Stream>::open(a, b) } };
const _: () = { fn f(a: &p::Seed, b: u64, c: &p::Hash) -> p::dice::Stream { <p::dice::Stream>::secret(a, b, c) } };
const _: () = { fn f(a: &p::Seed, b: u64, c: &p::Hash) -> p::dice::Stream { <p::dice::Stream>::free(a, b, c) } };
const _: () = { fn f(a: p::Hash) -> p::dice::Stream { <p::dice::Stream>::from_hash(a) } };
const _: () = { fn f(a: &mut p::dice::Stream, b: u32, c: u32) -> u32 { <p::dice::Stream>::draw(a, b, c) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::dice::Stream>() };
const _: () = { fn f(a: &p::Seed) -> p::Hash { p::dice::commitment(a) } };
const _: () = { fn f(a: &p::Seed, b: u64) -> p::Hash { p::dice::key(a, b) } };
const _: () = { fn f(a: &p::Hash, b: &[p::Entropy]) -> p::Hash { p::dice::pool(a, b) } };
const _: () = { fn f(a: &p::Hash) -> p::Hash { p::dice::promise(a) } };

// Arg
const _: fn(p::game::Arg) = |it| match it {
    p::game::Arg::Seat { 0: v0 } => { let _: (p::SeatId, ) = (v0, ); }
    p::game::Arg::Member { 0: v0 } => { let _: (p::MemberId, ) = (v0, ); }
    p::game::Arg::Word { 0: v0 } => { let _: (String, ) = (v0, ); }
    p::game::Arg::Number { 0: v0 } => { let _: (i64, ) = (v0, ); }
    p::game::Arg::Text { 0: v0 } => { let _: (String, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Arg>() };

// Board
const _: fn(p::game::Board) = |it| match it { p::game::Board { title: v0, round: v1, facts: v2, groups: v3, .. } => { let _: (String, u32, Vec<p::game::Fact>, Vec<p::game::Group>, ) = (v0, v1, v2, v3, ); } };
const _: () = { fn f(a: impl Into<String>, b: u32, c: impl IntoIterator<Item = p::game::Group>) -> p::game::Board { <p::game::Board>::new(a, b, c) } };
const _: () = { fn f(a: p::game::Board, b: impl Into<String>, c: impl ToString) -> p::game::Board { <p::game::Board>::fact(a, b, c) } };
const _: () = { fn f(a: &p::game::Board) -> impl Iterator<Item = &p::game::Card> { <p::game::Board>::cards(a) } };
const _: () = { const fn f<T: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Board>() };

// Bot
const _: () = { fn f(a: p::Hash) -> p::game::Bot { <p::game::Bot>::new(a) } };
const _: () = { fn f(a: &p::game::Bot) -> &p::Names { <p::game::Bot>::names(a) } };
const _: () = { fn f(a: &p::game::Bot) -> bool { <p::game::Bot>::people_are_deciding(a) } };
const _: () = { fn f(a: &mut p::game::Bot, b: usize) -> usize { <p::game::Bot>::below(a, b) } };
const _: () = { fn f(a: &mut p::game::Bot, b: usize) -> bool { <p::game::Bot>::chance(a, b) } };
const _: () = { fn f<T>(a: &mut p::game::Bot, b: impl IntoIterator<Item = T>) -> Option<T> { <p::game::Bot>::pick::<T>(a, b) } };
const _: () = { fn f(a: &mut p::game::Bot, b: &p::game::Prompt) -> Option<p::game::Move> { <p::game::Bot>::any_move(a, b) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Bot>() };

// Card
const _: fn(p::game::Card) = |it| match it { p::game::Card { seat: v0, role: v1, out: v2, gauges: v3, tags: v4, .. } => { let _: (p::SeatId, String, bool, Vec<p::game::Gauge>, Vec<p::game::Tag>, ) = (v0, v1, v2, v3, v4, ); } };
const _: () = { fn f(a: p::SeatId) -> p::game::Card { <p::game::Card>::new(a) } };
const _: () = { fn f(a: p::game::Card, b: impl Into<String>) -> p::game::Card { <p::game::Card>::role(a, b) } };
const _: () = { fn f(a: p::game::Card, b: bool) -> p::game::Card { <p::game::Card>::out(a, b) } };
const _: () = { fn f(a: p::game::Card, b: p::game::Gauge) -> p::game::Card { <p::game::Card>::gauge(a, b) } };
const _: () = { fn f(a: p::game::Card, b: p::game::Icon, c: impl Into<String>) -> p::game::Card { <p::game::Card>::tag(a, b, c) } };
const _: () = { fn f(a: p::game::Card, b: bool, c: p::game::Icon, d: &str) -> p::game::Card { <p::game::Card>::tag_if(a, b, c, d) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Card>() };

// Fact
const _: fn(p::game::Fact) = |it| match it { p::game::Fact { label: v0, value: v1, .. } => { let _: (String, String, ) = (v0, v1, ); } };
const _: () = { fn f(a: impl Into<String>, b: impl ToString) -> p::game::Fact { <p::game::Fact>::new(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Fact>() };

/// A game that has only what release 1 requires.
#[derive(Clone, Debug, PartialEq)]
struct Least;

impl p::game::Game for Least {
    type Action = ();
    type Event = ();
    fn info() -> p::game::GameInfo { unreachable!() }
    fn new(_: &p::game::Options, _: usize) -> Self { unreachable!() }
    fn fold(&mut self, _: &Self::Event) { unreachable!() }
    fn start(_: &mut p::game::Turn<'_, '_, Self>) { unreachable!() }
    fn check(&self, _: p::SeatId, _: &p::game::Move, _: &p::Names) -> Result<Self::Action, p::Refusal> { unreachable!() }
    fn play(_: &mut p::game::Turn<'_, '_, Self>, _: Self::Action) { unreachable!() }
    fn play_default(_: &mut p::game::Turn<'_, '_, Self>, _: p::SeatId) { unreachable!() }
    fn quit(_: &mut p::game::Turn<'_, '_, Self>, _: p::SeatId) { unreachable!() }
    fn waiting_on(&self) -> p::SeatSet { unreachable!() }
    fn prompt(&self, _: p::SeatId, _: &p::Names) -> Option<p::game::Prompt> { unreachable!() }
    fn board(&self, _: &p::Names) -> p::game::Board { unreachable!() }
    fn narrate(_: &Self::Event, _: &p::Names) -> Option<p::game::Sentence> { unreachable!() }
}

const _: () = { fn f<G: p::game::Game>() -> p::game::GameInfo { G::info() } };
const _: () = { fn f<G: p::game::Game>(a: &p::game::Options) -> Result<(), p::Refusal> { G::check_options(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::game::Options, b: usize, c: bool) -> Result<(), p::Refusal> { G::check_start(a, b, c) } };
const _: () = { fn f<G: p::game::Game>(a: &p::game::Options) -> Option<String> { G::likely_length(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::game::Options, b: usize) -> G { G::new(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut G, b: &G::Event) { G::fold(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>) { G::start(a) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: p::SeatId, c: &p::game::Move, d: &p::Names) -> Result<G::Action, p::Refusal> { G::check(a, b, c, d) } };
const _: () = { fn f<G: p::game::Game>(a: &G::Action) -> bool { G::is_secret(a) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: G::Action) { G::play(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::SeatId) { G::play_default(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>) { G::time_up(a) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::SeatId) { G::quit(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::SeatId) { G::substitute(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &G) -> p::SeatSet { G::waiting_on(a) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: p::SeatId, c: &p::Names) -> Option<p::game::Prompt> { G::prompt(a, b, c) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: &p::Names) -> Option<p::game::Prompt> { G::rulings(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: &p::game::Move, c: &p::Names) -> Result<G::Action, p::Refusal> { G::check_ruling(a, b, c) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>) { G::referee_left(a) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: &p::Names) -> p::game::Board { G::board(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: p::game::Viewer, c: &p::Names) -> Vec<p::game::Fact> { G::secrets(a, b, c) } };
const _: () = { fn f<G: p::game::Game>(a: &G::Event, b: &p::Names) -> Option<p::game::Sentence> { G::narrate(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: p::SeatId) -> p::SeatSet { G::team(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: p::SeatId) -> Vec<String> { G::roles(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &G, b: p::SeatId, c: &mut p::game::Bot) -> Option<p::game::Move> { G::bot(a, b, c) } };

// GameInfo
const _: fn(p::game::GameInfo) = |it| match it { p::game::GameInfo { id: v0, version: v1, title: v2, blurb: v3, rules: v4, min_seats: v5, max_seats: v6, options: v7, presets: v8, .. } => { let _: (String, u32, String, String, String, usize, usize, Vec<p::game::OptionSpec>, Vec<p::game::Preset>, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, ); } };
const _: () = { fn f(a: &str, b: u32, c: &str, d: &str) -> p::game::GameInfo { <p::game::GameInfo>::new(a, b, c, d) } };
const _: () = { fn f(a: p::game::GameInfo, b: &str) -> p::game::GameInfo { <p::game::GameInfo>::rules(a, b) } };
const _: () = { fn f(a: p::game::GameInfo, b: std::ops::RangeInclusive<usize>) -> p::game::GameInfo { <p::game::GameInfo>::seats(a, b) } };
const _: () = { fn f(a: p::game::GameInfo, b: p::game::OptionSpec) -> p::game::GameInfo { <p::game::GameInfo>::option(a, b) } };
const _: () = { fn f(a: p::game::GameInfo, b: &str, c: &str, d: &[(&str, &str)]) -> p::game::GameInfo { <p::game::GameInfo>::preset(a, b, c, d) } };
const _: () = { fn f(a: &p::game::GameInfo, b: &std::collections::BTreeMap<String, String>, c: p::record::Pace) -> Result<p::game::Options, p::Refusal> { <p::game::GameInfo>::resolve(a, b, c) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::GameInfo>() };

// Games
const _: () = { fn f<G: p::game::Game>(a: p::game::Games) -> p::game::Games { <p::game::Games>::with::<G>(a) } };
const _: () = { fn f<'s>(a: &'s p::game::Games, b: &str, c: u32) -> Option<&'s p::game::Rules> { <p::game::Games>::exact(a, b, c) } };
const _: () = { fn f(a: &p::game::Games) -> impl Iterator<Item = &p::game::Rules> { <p::game::Games>::newest(a) } };
const _: () = { fn f<'s>(a: &'s p::game::Games, b: &str) -> Result<&'s p::game::Rules, p::Refusal> { <p::game::Games>::find(a, b) } };
const _: () = { fn f() -> p::game::Games { <p::game::Games>::stock() } };
const _: () = { const fn f<T: Clone + Default + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Games>() };

// Gauge
const _: fn(p::game::Gauge) = |it| match it { p::game::Gauge { label: v0, value: v1, full: v2, danger: v3, .. } => { let _: (String, i64, i64, Option<i64>, ) = (v0, v1, v2, v3, ); } };
const _: () = { fn f(a: &str, b: impl Into<i64>, c: impl Into<i64>) -> p::game::Gauge { <p::game::Gauge>::new(a, b, c) } };
const _: () = { fn f(a: p::game::Gauge, b: impl Into<i64>) -> p::game::Gauge { <p::game::Gauge>::danger(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Gauge>() };

// Group
const _: fn(p::game::Group) = |it| match it { p::game::Group { name: v0, team: v1, cards: v2, .. } => { let _: (String, Option<u8>, Vec<p::game::Card>, ) = (v0, v1, v2, ); } };
const _: () = { fn f(a: impl Into<String>, b: impl IntoIterator<Item = p::game::Card>) -> p::game::Group { <p::game::Group>::new(a, b) } };
const _: () = { fn f(a: p::game::Group, b: u8) -> p::game::Group { <p::game::Group>::team(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Group>() };

// Icon
const _: fn(p::game::Icon) = |it| match it {
    p::game::Icon::Crown {  } => {}
    p::game::Icon::Shield {  } => {}
    p::game::Icon::Sword {  } => {}
    p::game::Icon::Target {  } => {}
    p::game::Icon::Skull {  } => {}
    p::game::Icon::Star {  } => {}
    p::game::Icon::Dice {  } => {}
    p::game::Icon::Check {  } => {}
    p::game::Icon::Warning {  } => {}
    p::game::Icon::Flag {  } => {}
    p::game::Icon::Plain {  } => {}
    _ => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Icon>() };

// Move
const _: fn(p::game::Move) = |it| match it { p::game::Move { scope: v0, verb: v1, args: v2 } => { let _: (p::game::Scope, String, Vec<p::game::Arg>, ) = (v0, v1, v2, ); } };
const _: () = { fn f(a: &str) -> p::game::Move { <p::game::Move>::new(a) } };
const _: () = { fn f(a: p::game::Move, b: p::game::Arg) -> p::game::Move { <p::game::Move>::with(a, b) } };
const _: () = { fn f(a: p::game::Move, b: p::SeatId) -> p::game::Move { <p::game::Move>::seat(a, b) } };
const _: () = { fn f(a: p::game::Move, b: &str) -> p::game::Move { <p::game::Move>::word(a, b) } };
const _: () = { fn f(a: &p::game::Move) -> (&str, &[p::game::Arg]) { <p::game::Move>::parts(a) } };
const _: () = { fn f(a: &p::game::Move) -> p::Refusal { <p::game::Move>::unknown(a) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Move>() };

// OptionKind
const _: fn(p::game::OptionKind) = |it| match it {
    p::game::OptionKind::Number { min: v0, max: v1 } => { let _: (i64, i64, ) = (v0, v1, ); }
    p::game::OptionKind::Flag {  } => {}
    p::game::OptionKind::Choice { among: v0 } => { let _: (Vec<String>, ) = (v0, ); }
    p::game::OptionKind::Text { form: v0, example: v1 } => { let _: (String, String, ) = (v0, v1, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::OptionKind>() };

// OptionSpec
const _: fn(p::game::OptionSpec) = |it| match it { p::game::OptionSpec { name: v0, help: v1, kind: v2, default: v3, default_at_post: v4, .. } => { let _: (String, String, p::game::OptionKind, String, Option<String>, ) = (v0, v1, v2, v3, v4, ); } };
const _: () = { fn f(a: &str, b: std::ops::RangeInclusive<i64>, c: i64, d: &str) -> p::game::OptionSpec { <p::game::OptionSpec>::number(a, b, c, d) } };
const _: () = { fn f(a: &str, b: bool, c: &str) -> p::game::OptionSpec { <p::game::OptionSpec>::flag(a, b, c) } };
const _: () = { fn f(a: &str, b: &[&str], c: &str, d: &str) -> p::game::OptionSpec { <p::game::OptionSpec>::choice(a, b, c, d) } };
const _: () = { fn f(a: &str, b: &str, c: &str, d: fn(&str) -> Result<String, String>, e: &str) -> p::game::OptionSpec { <p::game::OptionSpec>::text(a, b, c, d, e) } };
const _: () = { fn f(a: p::game::OptionSpec, b: &str) -> p::game::OptionSpec { <p::game::OptionSpec>::default_at_post(a, b) } };
const _: () = { fn f(a: &p::game::OptionSpec) -> String { <p::game::OptionSpec>::allows(a) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::OptionSpec>() };

// Options
const _: () = { fn f<'s>(a: &'s p::game::Options, b: &str) -> &'s str { <p::game::Options>::text(a, b) } };
const _: () = { fn f<N: std::str::FromStr>(a: &p::game::Options, b: &str) -> N { <p::game::Options>::number::<N>(a, b) } };
const _: () = { fn f(a: &p::game::Options, b: &str) -> bool { <p::game::Options>::flag(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Options>() };

// Outcome
const _: fn(p::game::Outcome) = |it| match it {
    p::game::Outcome::Won { 0: v0 } => { let _: (Vec<p::SeatId>, ) = (v0, ); }
    p::game::Outcome::Survived { 0: v0 } => { let _: (Vec<p::SeatId>, ) = (v0, ); }
    p::game::Outcome::Draw {  } => {}
    p::game::Outcome::NoSurvivors {  } => {}
    p::game::Outcome::Aborted { 0: v0 } => { let _: (String, ) = (v0, ); }
    p::game::Outcome::Closed {  } => {}
    p::game::Outcome::Restored {  } => {}
    _ => {}
};
const _: () = { fn f(a: &p::game::Outcome) -> &[p::SeatId] { <p::game::Outcome>::winners(a) } };
const _: () = { fn f(a: &p::game::Outcome) -> &'static str { <p::game::Outcome>::label(a) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Outcome>() };

// Preset
const _: fn(p::game::Preset) = |it| match it { p::game::Preset { name: v0, help: v1, values: v2, .. } => { let _: (String, String, std::collections::BTreeMap<String, String>, ) = (v0, v1, v2, ); } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Preset>() };

// Prompt
const _: fn(p::game::Prompt) = |it| match it { p::game::Prompt { question: v0, verbs: v1, default: v2, .. } => { let _: (String, Vec<p::game::Verb>, String, ) = (v0, v1, v2, ); } };
const _: () = { fn f(a: impl Into<String>, b: impl IntoIterator<Item = p::game::Verb>, c: impl Into<String>) -> p::game::Prompt { <p::game::Prompt>::new(a, b, c) } };
const _: () = { fn f(a: &p::game::Prompt, b: &p::game::Move) -> bool { <p::game::Prompt>::offers(a, b) } };
const _: () = { fn f(a: &p::game::Prompt, b: usize) -> Vec<p::game::Move> { <p::game::Prompt>::moves(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Prompt>() };

// Rules
const _: () = { fn f<G: p::game::Game>() -> p::game::Rules { <p::game::Rules>::of::<G>() } };
const _: () = { fn f(a: &p::game::Rules) -> &p::game::GameInfo { <p::game::Rules>::info(a) } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Rules>() };

// Scope
const _: fn(p::game::Scope) = |it| match it {
    p::game::Scope::Seat {  } => {}
    p::game::Scope::Table {  } => {}
    p::game::Scope::Referee {  } => {}
};
const _: () = { const fn f<T: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Scope>() };

// Sentence
const _: fn(p::game::Sentence) = |it| match it { p::game::Sentence { text: v0, tone: v1, .. } => { let _: (String, p::game::Tone, ) = (v0, v1, ); } };
const _: () = { fn f(a: impl Into<String>) -> p::game::Sentence { <p::game::Sentence>::plain(a) } };
const _: () = { fn f(a: impl Into<String>) -> p::game::Sentence { <p::game::Sentence>::good(a) } };
const _: () = { fn f(a: impl Into<String>) -> p::game::Sentence { <p::game::Sentence>::bad(a) } };
const _: () = { fn f(a: impl Into<String>) -> p::game::Sentence { <p::game::Sentence>::round(a) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Sentence>() };

// Slot
const _: fn(p::game::Slot) = |it| match it {
    p::game::Slot::Seats { label: v0, among: v1, min: v2, max: v3 } => { let _: (String, Vec<p::SeatId>, usize, usize, ) = (v0, v1, v2, v3, ); }
    p::game::Slot::Member { label: v0, among: v1 } => { let _: (String, Vec<p::MemberId>, ) = (v0, v1, ); }
    p::game::Slot::Word { label: v0, among: v1 } => { let _: (String, Vec<String>, ) = (v0, v1, ); }
    p::game::Slot::Number { label: v0, min: v1, max: v2 } => { let _: (String, i64, i64, ) = (v0, v1, v2, ); }
    p::game::Slot::Duration { label: v0, min: v1, max: v2 } => { let _: (String, i64, i64, ) = (v0, v1, v2, ); }
    p::game::Slot::Text { label: v0, max: v1 } => { let _: (String, usize, ) = (v0, v1, ); }
    _ => {}
};
const _: () = { fn f(a: &p::game::Slot) -> &str { <p::game::Slot>::label(a) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Slot>() };

// Tag
const _: fn(p::game::Tag) = |it| match it { p::game::Tag { icon: v0, text: v1, .. } => { let _: (p::game::Icon, String, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Tag>() };

// To
const _: fn(p::game::To) = |it| match it {
    p::game::To::Nobody {  } => {}
    p::game::To::Player { 0: v0 } => { let _: (p::SeatId, ) = (v0, ); }
    p::game::To::Seat { 0: v0 } => { let _: (p::SeatId, ) = (v0, ); }
    p::game::To::SeatAndReferee { 0: v0 } => { let _: (p::SeatId, ) = (v0, ); }
    p::game::To::Seats { 0: v0 } => { let _: (p::SeatSet, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::To>() };

// Tone
const _: fn(p::game::Tone) = |it| match it {
    p::game::Tone::Round {  } => {}
    p::game::Tone::Good {  } => {}
    p::game::Tone::Bad {  } => {}
    p::game::Tone::Roll {  } => {}
    p::game::Tone::Table {  } => {}
    p::game::Tone::Result {  } => {}
    p::game::Tone::Plain {  } => {}
    _ => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Tone>() };

// Turn
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: G::Event) { <p::game::Turn<'_, '_, G>>::emit(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::game::To, c: G::Event) { <p::game::Turn<'_, '_, G>>::emit_secret(a, b, c) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: impl Into<Option<p::SeatId>>, c: std::ops::RangeInclusive<u32>, d: &str) -> u32 { <p::game::Turn<'_, '_, G>>::roll(a, b, c, d) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::game::To, c: impl Into<Option<p::SeatId>>, d: std::ops::RangeInclusive<u32>, e: &str) -> u32 { <p::game::Turn<'_, '_, G>>::roll_secret(a, b, c, d, e) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: impl IntoIterator<Item = p::SeatId>, c: &str) -> Option<p::SeatId> { <p::game::Turn<'_, '_, G>>::pick(a, b, c) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::game::To, c: impl IntoIterator<Item = p::SeatId>, d: &str) -> Option<p::SeatId> { <p::game::Turn<'_, '_, G>>::pick_secret(a, b, c, d) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>) { <p::game::Turn<'_, '_, G>>::ask(a) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::SeatId) { <p::game::Turn<'_, '_, G>>::ask_again(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::game::Turn<'_, '_, G>, b: p::SeatId) -> bool { <p::game::Turn<'_, '_, G>>::is_away(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::game::Turn<'_, '_, G>, b: p::game::Outcome) { <p::game::Turn<'_, '_, G>>::end(a, b) } };
const _: () = { const fn f<T: std::ops::Deref>() {} f::<p::game::Turn<'_, '_, Least>>() };

// Verb
const _: fn(p::game::Verb) = |it| match it { p::game::Verb { scope: v0, name: v1, help: v2, slots: v3, secret: v4, .. } => { let _: (p::game::Scope, String, String, Vec<p::game::Slot>, bool, ) = (v0, v1, v2, v3, v4, ); } };
const _: () = { fn f(a: &str, b: impl Into<String>) -> p::game::Verb { <p::game::Verb>::new(a, b) } };
const _: () = { fn f(a: p::game::Verb) -> p::game::Verb { <p::game::Verb>::secret(a) } };
const _: () = { fn f(a: p::game::Verb, b: &str, c: impl IntoIterator<Item = p::SeatId>) -> p::game::Verb { <p::game::Verb>::seat(a, b, c) } };
const _: () = { fn f(a: p::game::Verb, b: &str, c: impl IntoIterator<Item = p::SeatId>, d: std::ops::RangeInclusive<usize>) -> p::game::Verb { <p::game::Verb>::seats(a, b, c, d) } };
const _: () = { fn f<'a>(a: p::game::Verb, b: &str, c: impl IntoIterator<Item = &'a str>) -> p::game::Verb { <p::game::Verb>::word(a, b, c) } };
const _: () = { fn f(a: p::game::Verb, b: &str, c: std::ops::RangeInclusive<i64>) -> p::game::Verb { <p::game::Verb>::number(a, b, c) } };
const _: () = { fn f(a: p::game::Verb, b: &str) -> p::game::Verb { <p::game::Verb>::text(a, b) } };
const _: () = { fn f(a: &p::game::Verb) -> String { <p::game::Verb>::usage(a) } };
const _: () = { fn f(a: &p::game::Verb, b: &p::game::Move) -> bool { <p::game::Verb>::offers(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Verb>() };

// Viewer
const _: fn(p::game::Viewer) = |it| match it {
    p::game::Viewer::Seat { 0: v0 } => { let _: (p::SeatId, ) = (v0, ); }
    p::game::Viewer::Referee {  } => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::game::Viewer>() };
const _: usize = p::limits::BENCH;
const _: usize = p::limits::ENTRY_BYTES;
const _: u32 = p::limits::FREE_DICE;
const _: u32 = p::limits::FREE_SIDES;
const _: std::ops::RangeInclusive<u64> = p::limits::IDLE_MS;
const _: u64 = p::limits::LAST_TIME_MS;
const _: usize = p::limits::MEMBERS;
const _: usize = p::limits::MOVE_ARGS;
const _: usize = p::limits::NAME_CHARS;
const _: usize = p::limits::SEATS;
const _: usize = p::limits::TEXT_CHARS;
const _: std::ops::RangeInclusive<u64> = p::limits::TURN_MS;

// Act
const _: fn(p::record::Act) = |it| match it { p::record::Act { id: v0, by: v1, count: v2, prompt: v3, body: v4, extension: v5, proof: v6 } => { let _: (p::InputId, Option<p::MemberId>, u32, u32, p::record::Body, p::Blob, Option<p::record::Proof>, ) = (v0, v1, v2, v3, v4, v5, v6, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Act>() };

// Action
const _: fn(p::record::Action) = |it| match it {
    p::record::Action::Join { name: v0, entropy: v1, credential: v2 } => { let _: (p::Name, p::Entropy, p::record::Credential, ) = (v0, v1, v2, ); }
    p::record::Action::Bench { name: v0, credential: v1 } => { let _: (p::Name, p::record::Credential, ) = (v0, v1, ); }
    p::record::Action::Rekey { credential: v0 } => { let _: (p::record::Credential, ) = (v0, ); }
    p::record::Action::Move { words: v0, post: v1 } => { let _: (p::game::Move, Option<p::Hash>, ) = (v0, v1, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Action>() };

// Audience
const _: fn(p::record::Audience) = |it| match it { p::record::Audience { member: v0, seats: v1, referee: v2 } => { let _: (Option<p::MemberId>, Vec<p::SeatId>, bool, ) = (v0, v1, v2, ); } };
const _: () = { const fn f<T: Clone + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Audience>() };

// Body
const _: fn(p::record::Body) = |it| match it {
    p::record::Body::Open { salt: v0, action: v1 } => { let _: (p::Salt, p::Blob, ) = (v0, v1, ); }
    p::record::Body::Sealed { 0: v0 } => { let _: (p::Hash, ) = (v0, ); }
};
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Body>() };

// Charter
const _: fn(p::record::Charter) = |it| match it { p::record::Charter { versions: v0, table: v1, server_key: v2, game: v3, rules: v4, options: v5, pace: v6, turn_ms: v7, idle_ms: v8, seat_cap: v9, public: v10, bots: v11, host: v12 } => { let _: (p::record::Versions, p::TableCode, p::PublicKey, String, u32, std::collections::BTreeMap<String, String>, p::record::Pace, Option<u64>, u64, u8, bool, u8, p::record::Credential, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Charter>() };

// Credential
const _: fn(p::record::Credential) = |it| match it { p::record::Credential { token_hash: v0, key: v1 } => { let _: (p::Hash, Option<p::PublicKey>, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Credential>() };

// Entry
const _: fn(p::record::Entry) = |it| match it { p::record::Entry { seq: v0, at: v1, input: v2, events: v3 } => { let _: (u64, u64, p::record::Input, Vec<p::record::Event>, ) = (v0, v1, v2, v3, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Entry>() };

// Event
const _: fn(p::record::Event) = |it| match it {
    p::record::Event::Opened { commitment: v0, promise: v1 } => { let _: (p::Hash, p::Hash, ) = (v0, v1, ); }
    p::record::Event::Joined { member: v0, name: v1, entropy: v2 } => { let _: (p::MemberId, p::Name, p::Entropy, ) = (v0, v1, v2, ); }
    p::record::Event::Started { seats: v0, pool: v1 } => { let _: (Vec<p::MemberId>, p::Hash, ) = (v0, v1, ); }
    p::record::Event::KeyRevealed { key: v0, next_promise: v1 } => { let _: (p::Hash, p::Hash, ) = (v0, v1, ); }
    p::record::Event::Rolled { 0: v0 } => { let _: (p::record::Roll, ) = (v0, ); }
    p::record::Event::Game { 0: v0 } => { let _: (p::Blob, ) = (v0, ); }
    p::record::Event::Sealed { seal: v0, audience: v1 } => { let _: (p::Hash, p::record::Audience, ) = (v0, v1, ); }
    p::record::Event::Ended { outcome: v0 } => { let _: (p::game::Outcome, ) = (v0, ); }
    p::record::Event::SeedRevealed { seed: v0 } => { let _: (p::Seed, ) = (v0, ); }
    p::record::Event::Asked { prompt: v0 } => { let _: (u32, ) = (v0, ); }
    p::record::Event::AskedAgain { seat: v0, prompt: v1 } => { let _: (p::SeatId, u32, ) = (v0, v1, ); }
    p::record::Event::TimerSet { 0: v0 } => { let _: (p::record::Timer, ) = (v0, ); }
    p::record::Event::Missed { seat: v0, away: v1, overdue: v2 } => { let _: (p::SeatId, bool, bool, ) = (v0, v1, v2, ); }
    p::record::Event::Back { seat: v0 } => { let _: (p::SeatId, ) = (v0, ); }
    p::record::Event::BotSeated { member: v0, name: v1 } => { let _: (p::MemberId, p::Name, ) = (v0, v1, ); }
    p::record::Event::Benched { member: v0, name: v1, bot: v2 } => { let _: (p::MemberId, p::Name, bool, ) = (v0, v1, v2, ); }
    p::record::Event::CredentialSet { member: v0, credential: v1 } => { let _: (p::MemberId, p::record::Credential, ) = (v0, v1, ); }
    p::record::Event::Left { member: v0, name: v1, removed: v2 } => { let _: (p::MemberId, p::Name, bool, ) = (v0, v1, v2, ); }
    p::record::Event::ConsentSet { member: v0, consents: v1 } => { let _: (p::MemberId, bool, ) = (v0, v1, ); }
    p::record::Event::Substituted { seat: v0, outgoing: v1, incoming: v2 } => { let _: (p::SeatId, p::MemberId, p::MemberId, ) = (v0, v1, v2, ); }
    p::record::Event::HostChanged { host: v0 } => { let _: (p::MemberId, ) = (v0, ); }
    p::record::Event::SeatCapSet { seats: v0 } => { let _: (u8, ) = (v0, ); }
    p::record::Event::LockSet { locked: v0 } => { let _: (bool, ) = (v0, ); }
    p::record::Event::ListingSet { public: v0 } => { let _: (bool, ) = (v0, ); }
    p::record::Event::Paused { by_host: v0 } => { let _: (bool, ) = (v0, ); }
    p::record::Event::Resumed { by_host: v0 } => { let _: (bool, ) = (v0, ); }
    p::record::Event::Extended { ms: v0 } => { let _: (u64, ) = (v0, ); }
    p::record::Event::Forced {  } => {}
    p::record::Event::Nudged { seats: v0 } => { let _: (Vec<p::SeatId>, ) = (v0, ); }
    p::record::Event::MuteSet { member: v0, muted: v1 } => { let _: (p::MemberId, bool, ) = (v0, v1, ); }
    p::record::Event::Erased { message: v0 } => { let _: (u64, ) = (v0, ); }
    p::record::Event::FreeRoll { dice: v0, total: v1 } => { let _: (String, i64, ) = (v0, v1, ); }
    p::record::Event::FreePick { among: v0, picked: v1 } => { let _: (Vec<String>, String, ) = (v0, v1, ); }
    p::record::Event::DowntimeAllowed { ms: v0 } => { let _: (u64, ) = (v0, ); }
    p::record::Event::IdleWarned { closes_in_ms: v0 } => { let _: (u64, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Event>() };

// Input
const _: fn(p::record::Input) = |it| match it {
    p::record::Input::Open { 0: v0 } => { let _: (Box<p::record::Charter>, ) = (v0, ); }
    p::record::Input::Act { 0: v0 } => { let _: (Box<p::record::Act>, ) = (v0, ); }
    p::record::Input::Timeout {  } => {}
    p::record::Input::Downtime { ms: v0 } => { let _: (u64, ) = (v0, ); }
    p::record::Input::Dropped {  } => {}
    p::record::Input::Returned {  } => {}
    p::record::Input::IdleWarning {  } => {}
    p::record::Input::IdleClose {  } => {}
    p::record::Input::Restored {  } => {}
    _ => {}
};
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Input>() };

// Lane
const _: fn(p::record::Lane) = |it| match it {
    p::record::Lane::Open {  } => {}
    p::record::Lane::Secret {  } => {}
    p::record::Lane::Free {  } => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Lane>() };

// Lens
const _: fn(p::record::Lens) = |it| match it { p::record::Lens { member: v0, seat: v1, referee: v2, everything: v3 } => { let _: (Option<p::MemberId>, Option<p::SeatId>, bool, bool, ) = (v0, v1, v2, v3, ); } };
const _: () = { fn f(a: &p::record::Lens, b: &p::record::Audience) -> bool { <p::record::Lens>::admits(a, b) } };
const _: () = { const fn f<T: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::hash::Hash + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Lens>() };

// Mismatch
const _: fn(p::record::Mismatch) = |it| match it { p::record::Mismatch { seq: v0, what: v1 } => { let _: (u64, String, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Mismatch>() };

// Opening
const _: fn(p::record::Opening) = |it| match it { p::record::Opening { place: v0, salt: v1, bytes: v2 } => { let _: (u32, p::Salt, p::Blob, ) = (v0, v1, v2, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Opening>() };

// Pace
const _: fn(p::record::Pace) = |it| match it {
    p::record::Pace::Live {  } => {}
    p::record::Pace::Post {  } => {}
    p::record::Pace::Manual {  } => {}
};
const _: () = { fn f(a: p::record::Pace) -> Option<u64> { <p::record::Pace>::default_turn_ms(a) } };
const _: () = { fn f(a: p::record::Pace) -> u64 { <p::record::Pace>::default_idle_ms(a) } };
const _: () = { const fn f<T: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<p::record::Pace>() };

// Place
const _: fn(p::record::Place) = |it| match it { p::record::Place { table: v0, by: v1, count: v2 } => { let _: (p::Hash, Option<p::MemberId>, u32, ) = (v0, v1, v2, ); } };
const _: () = { fn f(a: &p::record::Place, b: &p::Salt, c: &[u8]) -> p::Hash { <p::record::Place>::seal(a, b, c) } };
const _: () = { fn f(a: &p::record::Place, b: u32, c: &p::Hash, d: &p::Hash, e: &p::InputId, f: &[u8]) -> p::Hash { <p::record::Place>::digest(a, b, c, d, e, f) } };
const _: () = { const fn f<T: Clone + Copy + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Place>() };

// Proof
const _: fn(p::record::Proof) = |it| match it { p::record::Proof { seen: v0, signature: v1 } => { let _: (u64, p::Signature, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Proof>() };

// Reading
const _: fn(p::record::Reading) = |it| match it { p::record::Reading { entry: v0, action: v1, .. } => { let _: (p::record::Entry, Option<p::record::Action>, ) = (v0, v1, ); } };
const _: () = { fn f(a: &p::record::Reading) -> impl Iterator<Item = (&p::record::Event, bool)> { <p::record::Reading>::events(a) } };
const _: () = { fn f(a: &p::record::Reading) -> bool { <p::record::Reading>::has_secrets(a) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Reading>() };

// Receipt
const _: fn(p::record::Receipt) = |it| match it { p::record::Receipt { table: v0, seq: v1, hash: v2, key: v3, signature: v4 } => { let _: (p::TableCode, u64, p::Hash, p::PublicKey, p::Signature, ) = (v0, v1, v2, v3, v4, ); } };
const _: () = { fn f(a: &p::record::Signer, b: p::TableCode, c: u64, d: p::Hash) -> p::record::Receipt { <p::record::Receipt>::sign(a, b, c, d) } };
const _: () = { fn f(a: &p::record::Receipt) -> bool { <p::record::Receipt>::is_signed(a) } };
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Receipt>() };

// Record
const _: fn(p::record::Record) = |it| match it { p::record::Record { seq: v0, hash: v1, raw: v2, openings: v3 } => { let _: (u64, p::Hash, p::Blob, Vec<p::record::Opening>, ) = (v0, v1, v2, v3, ); } };
const _: () = { fn f(a: &p::record::Record, b: &p::record::Lens, c: &p::record::Entry) -> p::record::Record { <p::record::Record>::through(a, b, c) } };
const _: () = { fn f(a: &p::record::Record, b: &p::Hash) -> Result<p::record::Reading, p::record::Mismatch> { <p::record::Record>::read(a, b) } };
const _: () = { fn f(a: &p::Hash, b: &p::record::Entry, c: Vec<p::record::Opening>) -> p::record::Record { <p::record::Record>::link(a, b, c) } };
const _: () = { fn f(a: &p::record::Record) -> Result<p::record::Entry, p::record::Mismatch> { <p::record::Record>::entry(a) } };
const _: () = { fn f(a: &p::record::Record, b: u64, c: &p::Hash) -> Result<(), p::record::Mismatch> { <p::record::Record>::check_link(a, b, c) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Record>() };

// Roll
const _: fn(p::record::Roll) = |it| match it { p::record::Roll { low: v0, high: v1, value: v2, lane: v3, seat: v4, why: v5 } => { let _: (u32, u32, u32, p::record::Lane, Option<p::SeatId>, String, ) = (v0, v1, v2, v3, v4, v5, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Roll>() };

// Signer
const _: () = { fn f(a: &p::SecretKey) -> p::record::Signer { <p::record::Signer>::new(a) } };
const _: () = { fn f(a: &p::record::Signer) -> p::PublicKey { <p::record::Signer>::public_key(a) } };
const _: () = { fn f(a: &p::record::Signer, b: &p::Hash) -> p::Signature { <p::record::Signer>::sign(a, b) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Signer>() };

// Timer
const _: fn(p::record::Timer) = |it| match it { p::record::Timer { began: v0, deadline: v1, brief: v2 } => { let _: (u64, Option<u64>, bool, ) = (v0, v1, v2, ); } };
const _: () = { fn f(a: &p::record::Timer) -> Option<u64> { <p::record::Timer>::warn_at(a) } };
const _: () = { const fn f<T: Clone + Copy + Default + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Timer>() };

// Verifier
const _: () = { fn f(a: &p::PublicKey) -> Option<p::record::Verifier> { <p::record::Verifier>::new(a) } };
const _: () = { fn f(a: &p::record::Verifier, b: &p::Hash, c: &p::Signature) -> bool { <p::record::Verifier>::verifies(a, b, c) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Verifier>() };

// Versions
const _: fn(p::record::Versions) = |it| match it { p::record::Versions { format: v0, dice: v1, secrecy: v2 } => { let _: (u32, u32, u32, ) = (v0, v1, v2, ); } };
const _: p::record::Versions = p::record::Versions::CURRENT;
const _: () = { fn f(a: &[u8]) -> Option<p::record::Versions> { <p::record::Versions>::of_first_entry(a) } };
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::record::Versions>() };
const _: () = { fn f(a: &p::Hash, b: &[u8]) -> p::Hash { p::record::entry_hash(a, b) } };
const _: () = { fn f(a: &p::Hash, b: u64, c: &p::record::Opening) -> p::Hash { p::record::event_seal(a, b, c) } };
const _: () = { fn f(a: &p::Salt, b: &str) -> p::Hash { p::record::post_hash(a, b) } };

// Rig
const _: () = { fn f<G: p::game::Game>(a: &str, b: &str) -> p::testing::Rig<G> { <p::testing::Rig<G>>::new(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &str, b: &str, c: p::record::Pace) -> Result<p::testing::Rig<G>, p::Refusal> { <p::testing::Rig<G>>::try_new(a, b, c) } };
const _: () = { fn f<'s, G: p::game::Game>(a: &'s mut p::testing::Rig<G>, b: &str) -> &'s mut p::testing::Rig<G> { <p::testing::Rig<G>>::dice(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::testing::Rig<G>, b: bool) -> &mut p::testing::Rig<G> { <p::testing::Rig<G>>::loose_dice(a, b) } };
const _: () = { fn f<'s, G: p::game::Game>(a: &'s mut p::testing::Rig<G>, b: &str) -> &'s mut p::testing::Rig<G> { <p::testing::Rig<G>>::seat_host(a, b) } };
const _: () = { fn f<'s, G: p::game::Game>(a: &'s mut p::testing::Rig<G>, b: &str) -> &'s mut p::testing::Rig<G> { <p::testing::Rig<G>>::bench(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::testing::Rig<G>) -> &mut p::testing::Rig<G> { <p::testing::Rig<G>>::start(a) } };
const _: () = { fn f<'s, G: p::game::Game>(a: &'s mut p::testing::Rig<G>, b: &str, c: &str) -> &'s mut p::testing::Rig<G> { <p::testing::Rig<G>>::play(a, b, c) } };
const _: () = { fn f<G: p::game::Game>(a: &mut p::testing::Rig<G>) -> &mut p::testing::Rig<G> { <p::testing::Rig<G>>::timeout(a) } };
const _: () = { fn f<'s, G: p::game::Game>(a: &'s mut p::testing::Rig<G>, b: &str, c: &str, d: &str) -> &'s mut p::testing::Rig<G> { <p::testing::Rig<G>>::assert_refused(a, b, c, d) } };
const _: () = { fn f<'s, G: p::game::Game>(a: &'s mut p::testing::Rig<G>, b: &str) -> &'s mut p::testing::Rig<G> { <p::testing::Rig<G>>::assert_said(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> Vec<String> { <p::testing::Rig<G>>::said(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> Vec<String> { <p::testing::Rig<G>>::said_to(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> Vec<p::record::Roll> { <p::testing::Rig<G>>::rolls(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> &G { <p::testing::Rig<G>>::game(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> p::SeatId { <p::testing::Rig<G>>::seat(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> p::game::Board { <p::testing::Rig<G>>::board(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> p::game::Card { <p::testing::Rig<G>>::card(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> i64 { <p::testing::Rig<G>>::gauge(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> String { <p::testing::Rig<G>>::alive(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> String { <p::testing::Rig<G>>::waiting_on(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> String { <p::testing::Rig<G>>::winners(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> Option<&p::game::Outcome> { <p::testing::Rig<G>>::outcome(a) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> Option<p::game::Prompt> { <p::testing::Rig<G>>::prompt(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> u32 { <p::testing::Rig<G>>::prompt_number(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> Vec<String> { <p::testing::Rig<G>>::moves(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>, b: &str) -> Vec<p::game::Fact> { <p::testing::Rig<G>>::secrets(a, b) } };
const _: () = { fn f<G: p::game::Game>(a: &p::testing::Rig<G>) -> bool { <p::testing::Rig<G>>::is_lingering(a) } };
const _: () = { const fn f<T: Clone>() {} f::<p::testing::Rig<Least>>() };
const _: () = { fn f<G: p::game::Game>() { p::testing::conformance::<G>() } };

// Transcript
const _: () = { fn f(a: &p::game::Games, b: &[p::record::Record], c: Option<&p::record::Receipt>) -> Result<String, p::record::Mismatch> { <p::transcript::Transcript>::write(a, b, c) } };
const _: () = { fn f(a: &[u8]) -> Result<p::transcript::Transcript, p::transcript::Unreadable> { <p::transcript::Transcript>::read(a) } };
const _: () = { fn f(a: &p::transcript::Transcript) -> p::TableCode { <p::transcript::Transcript>::table(a) } };
const _: () = { fn f(a: &p::transcript::Transcript) -> &[p::record::Record] { <p::transcript::Transcript>::records(a) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::transcript::Transcript>() };

// Unreadable
const _: fn(p::transcript::Unreadable) = |it| match it {
    p::transcript::Unreadable::NotATranscript { 0: v0 } => { let _: (&'static str, ) = (v0, ); }
    p::transcript::Unreadable::Unsupported { 0: v0 } => { let _: (u64, ) = (v0, ); }
    p::transcript::Unreadable::BadLine { line: v0, why: v1 } => { let _: (usize, String, ) = (v0, v1, ); }
    _ => {}
};
const _: () = { const fn f<T: Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::transcript::Unreadable>() };

// About
const _: fn(p::view::About) = |it| match it { p::view::About { table: v0, game: v1, rules: v2, title: v3, options: v4, pace: v5, turn_ms: v6, rules_card: v7, .. } => { let _: (p::TableCode, String, u32, String, std::collections::BTreeMap<String, String>, p::record::Pace, Option<u64>, Vec<p::game::Fact>, ) = (v0, v1, v2, v3, v4, v5, v6, v7, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::view::About>() };

// MemberView
const _: fn(p::view::MemberView) = |it| match it { p::view::MemberView { id: v0, name: v1, standing: v2, seat: v3, host: v4, bot: v5, keyed: v6, away: v7, muted: v8, .. } => { let _: (p::MemberId, p::Name, p::view::Standing, Option<p::SeatId>, bool, bool, bool, bool, bool, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::view::MemberView>() };

// Paused
const _: fn(p::view::Paused) = |it| match it { p::view::Paused { at: v0, by_host: v1, .. } => { let _: (u64, bool, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::view::Paused>() };

// Phase
const _: fn(p::view::Phase) = |it| match it {
    p::view::Phase::Lobby {  } => {}
    p::view::Phase::Playing {  } => {}
    p::view::Phase::Finished {  } => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::view::Phase>() };

// TableView
const _: fn(p::view::TableView) = |it| match it { p::view::TableView { seq: v0, phase: v1, paused: v2, seat_cap: v3, locked: v4, public: v5, members: v6, prompt: v7, waiting_on: v8, timer: v9, reveal_ms: v10, revealed_by: v11, closes_at: v12, board: v13, outcome: v14, result: v15, .. } => { let _: (u64, p::view::Phase, Option<p::view::Paused>, u8, bool, bool, Vec<p::view::MemberView>, u32, Vec<p::SeatId>, p::record::Timer, u64, u64, Option<u64>, Option<p::game::Board>, Option<p::game::Outcome>, Option<String>, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, ); } };
const _: () = { fn f(a: &p::view::TableView, b: p::MemberId) -> Option<&p::view::MemberView> { <p::view::TableView>::member(a, b) } };
const _: () = { fn f(a: &p::view::TableView, b: p::SeatId) -> Option<&p::view::MemberView> { <p::view::TableView>::holder(a, b) } };
const _: () = { fn f(a: &p::view::TableView, b: p::SeatId) -> &str { <p::view::TableView>::seat_name(a, b) } };
const _: () = { fn f(a: &p::view::TableView) -> impl Iterator<Item = &p::view::MemberView> { <p::view::TableView>::players(a) } };
const _: () = { fn f<'s>(a: &'s p::view::TableView, b: &str) -> Result<&'s p::view::MemberView, p::Refusal> { <p::view::TableView>::find_member(a, b) } };
const _: () = { fn f(a: &p::view::TableView, b: u64) -> Option<u64> { <p::view::TableView>::time_left_ms(a, b) } };
const _: () = { fn f(a: &p::view::TableView) -> Option<u64> { <p::view::TableView>::warn_at(a) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::view::TableView>() };

// View
const _: fn(p::view::View) = |it| match it { p::view::View { table: v0, you: v1, .. } => { let _: (p::view::TableView, Option<p::view::You>, ) = (v0, v1, ); } };
const _: () = { fn f(a: &p::view::View) -> impl Iterator<Item = &p::game::Verb> { <p::view::View>::verbs(a) } };
const _: () = { fn f(a: &p::view::View, b: &str) -> Result<p::game::Move, p::Refusal> { <p::view::View>::parse(a, b) } };
const _: () = { fn f(a: &p::view::View, b: &p::game::Move) -> String { <p::view::View>::words(a, b) } };
const _: () = { fn f(a: &p::view::View, b: usize) -> Vec<String> { <p::view::View>::moves(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::view::View>() };

// You
const _: fn(p::view::You) = |it| match it { p::view::You { member: v0, seat: v1, host: v2, referee: v3, count: v4, prompt: v5, your_move: v6, question: v7, commands: v8, secrets: v9, has_team: v10, .. } => { let _: (p::MemberId, Option<p::SeatId>, bool, bool, u32, u32, bool, Option<p::game::Prompt>, Vec<p::game::Verb>, Vec<p::game::Fact>, bool, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::view::You>() };
const _: &str = p::wire::BINCODE;

// Channel
const _: fn(p::wire::Channel) = |it| match it {
    p::wire::Channel::Table {  } => {}
    p::wire::Channel::Team {  } => {}
    p::wire::Channel::Private { 0: v0 } => { let _: (p::MemberId, ) = (v0, ); }
    p::wire::Channel::Post { 0: v0 } => { let _: (u64, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Channel>() };

// ChatMessage
const _: fn(p::wire::ChatMessage) = |it| match it { p::wire::ChatMessage { cursor: v0, number: v1, from: v2, name: v3, channel: v4, text: v5, salt: v6 } => { let _: (u64, Option<u64>, p::MemberId, p::Name, p::wire::Channel, Option<String>, Option<p::Salt>, ) = (v0, v1, v2, v3, v4, v5, v6, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::ChatMessage>() };

// ClientMessage
const _: fn(p::wire::ClientMessage) = |it| match it {
    p::wire::ClientMessage::Create { 0: v0 } => { let _: (Box<p::wire::Create>, ) = (v0, ); }
    p::wire::ClientMessage::Subscribe { 0: v0 } => { let _: (p::wire::Subscribe, ) = (v0, ); }
    p::wire::ClientMessage::Act { 0: v0 } => { let _: (Box<p::wire::Submission>, ) = (v0, ); }
    p::wire::ClientMessage::Say { id: v0, to: v1, text: v2 } => { let _: (p::InputId, p::wire::Channel, String, ) = (v0, v1, v2, ); }
    p::wire::ClientMessage::Notify { id: v0, setting: v1 } => { let _: (p::InputId, p::wire::NoticeSetting, ) = (v0, v1, ); }
    p::wire::ClientMessage::Receipt {  } => {}
    p::wire::ClientMessage::Games {  } => {}
    p::wire::ClientMessage::Tables {  } => {}
    p::wire::ClientMessage::Ping {  } => {}
    _ => {}
};
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::ClientMessage>() };

// Create
const _: fn(p::wire::Create) = |it| match it { p::wire::Create { id: v0, token: v1, key: v2, settings: v3, create_key: v4 } => { let _: (p::InputId, p::Token, Option<p::PublicKey>, p::wire::Settings, Option<String>, ) = (v0, v1, v2, v3, v4, ); } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Create>() };

// Delivered
const _: fn(p::wire::Delivered) = |it| match it { p::wire::Delivered { record: v0, told: v1 } => { let _: (p::record::Record, Option<p::wire::Told>, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Delivered>() };

// Intent
const _: fn(p::wire::Intent) = |it| match it {
    p::wire::Intent::Join { name: v0, entropy: v1, key: v2 } => { let _: (String, p::Entropy, Option<p::PublicKey>, ) = (v0, v1, v2, ); }
    p::wire::Intent::Bench { name: v0, key: v1 } => { let _: (String, Option<p::PublicKey>, ) = (v0, v1, ); }
    p::wire::Intent::Rekey { token: v0, key: v1 } => { let _: (p::Token, Option<p::PublicKey>, ) = (v0, v1, ); }
    p::wire::Intent::Move { 0: v0 } => { let _: (p::game::Move, ) = (v0, ); }
    p::wire::Intent::Words { 0: v0 } => { let _: (String, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Intent>() };
const _: &str = p::wire::JSON;

// Listing
const _: fn(p::wire::Listing) = |it| match it { p::wire::Listing { table: v0, game: v1, title: v2, phase: v3, pace: v4, players: v5, seat_cap: v6, locked: v7, created_at: v8 } => { let _: (p::TableCode, String, String, p::view::Phase, p::record::Pace, u8, u8, bool, u64, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Listing>() };

// NoticeSetting
const _: fn(p::wire::NoticeSetting) = |it| match it {
    p::wire::NoticeSetting::TableWebhook { 0: v0 } => { let _: (Option<p::wire::Webhook>, ) = (v0, ); }
    p::wire::NoticeSetting::OwnWebhook { 0: v0 } => { let _: (Option<p::wire::Webhook>, ) = (v0, ); }
    p::wire::NoticeSetting::Mention { 0: v0 } => { let _: (Option<String>, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::NoticeSetting>() };
const _: &str = p::wire::PATH;

// Post
const _: fn(p::wire::Post) = |it| match it { p::wire::Post { text: v0, salt: v1 } => { let _: (String, p::Salt, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Post>() };

// ServerMessage
const _: fn(p::wire::ServerMessage) = |it| match it {
    p::wire::ServerMessage::Hello { server_key: v0, now: v1, version: v2, public_url: v3 } => { let _: (p::PublicKey, u64, String, Option<String>, ) = (v0, v1, v2, v3, ); }
    p::wire::ServerMessage::Created { id: v0, about: v1 } => { let _: (p::InputId, Box<p::view::About>, ) = (v0, v1, ); }
    p::wire::ServerMessage::Subscribed { about: v0 } => { let _: (Box<p::view::About>, ) = (v0, ); }
    p::wire::ServerMessage::Entry { 0: v0 } => { let _: (Box<p::wire::Delivered>, ) = (v0, ); }
    p::wire::ServerMessage::Receipt { 0: v0 } => { let _: (p::record::Receipt, ) = (v0, ); }
    p::wire::ServerMessage::CaughtUp { seq: v0 } => { let _: (u64, ) = (v0, ); }
    p::wire::ServerMessage::View { 0: v0 } => { let _: (Box<p::view::View>, ) = (v0, ); }
    p::wire::ServerMessage::Accepted { id: v0, seq: v1 } => { let _: (p::InputId, u64, ) = (v0, v1, ); }
    p::wire::ServerMessage::Refused { id: v0, refusal: v1 } => { let _: (Option<p::InputId>, p::Refusal, ) = (v0, v1, ); }
    p::wire::ServerMessage::Done { id: v0 } => { let _: (p::InputId, ) = (v0, ); }
    p::wire::ServerMessage::Chat { 0: v0 } => { let _: (p::wire::ChatMessage, ) = (v0, ); }
    p::wire::ServerMessage::Games { 0: v0 } => { let _: (Vec<p::game::GameInfo>, ) = (v0, ); }
    p::wire::ServerMessage::Tables { 0: v0 } => { let _: (Vec<p::wire::Listing>, ) = (v0, ); }
    p::wire::ServerMessage::Heartbeat { now: v0 } => { let _: (u64, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::ServerMessage>() };

// Settings
const _: fn(p::wire::Settings) = |it| match it { p::wire::Settings { game: v0, options: v1, pace: v2, turn_ms: v3, seat_cap: v4, bots: v5, public: v6 } => { let _: (String, std::collections::BTreeMap<String, String>, p::record::Pace, Option<u64>, Option<u8>, u8, bool, ) = (v0, v1, v2, v3, v4, v5, v6, ); } };
const _: () = { const fn f<T: Clone + Default + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Settings>() };

// Signed
const _: fn(p::wire::Signed) = |it| match it { p::wire::Signed { count: v0, seen: v1, signature: v2 } => { let _: (u32, u64, p::Signature, ) = (v0, v1, v2, ); } };
const _: () = { const fn f<T: Clone + Copy + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Signed>() };

// Submission
const _: fn(p::wire::Submission) = |it| match it { p::wire::Submission { id: v0, prompt: v1, intent: v2, post: v3, salt: v4, signed: v5 } => { let _: (p::InputId, Option<u32>, p::wire::Intent, Option<p::wire::Post>, Option<p::Salt>, Option<p::wire::Signed>, ) = (v0, v1, v2, v3, v4, v5, ); } };
const _: () = { fn f(a: p::InputId, b: Option<u32>, c: p::wire::Intent) -> p::wire::Submission { <p::wire::Submission>::new(a, b, c) } };
const _: () = { fn f(a: &mut p::wire::Submission, b: &p::record::Signer, c: &p::Token, d: p::Salt, e: p::record::Place, f: (u64, p::Hash)) -> Result<(), p::Refusal> { <p::wire::Submission>::sign(a, b, c, d, e, f) } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Submission>() };

// Subscribe
const _: fn(p::wire::Subscribe) = |it| match it { p::wire::Subscribe { table: v0, from: v1, token: v2, chat_after: v3 } => { let _: (p::TableCode, Option<u64>, Option<p::Token>, Option<u64>, ) = (v0, v1, v2, v3, ); } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Subscribe>() };

// Told
const _: fn(p::wire::Told) = |it| match it { p::wire::Told { at: v0, input: v1, events: v2, lines: v3, .. } => { let _: (u64, serde_json::Value, Vec<serde_json::Value>, Vec<p::Line>, ) = (v0, v1, v2, v3, ); } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Told>() };

// Webhook
const _: fn(p::wire::Webhook) = |it| match it { p::wire::Webhook { url: v0, format: v1 } => { let _: (String, p::wire::WebhookFormat, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::Webhook>() };

// WebhookFormat
const _: fn(p::wire::WebhookFormat) = |it| match it {
    p::wire::WebhookFormat::Json {  } => {}
    p::wire::WebhookFormat::Discord {  } => {}
    p::wire::WebhookFormat::Slack {  } => {}
    _ => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<p::wire::WebhookFormat>() };

// Config
const _: fn(s::Config) = |it| match it { s::Config { data: v0, database: v1, advertise: v2, listen: v3, public_url: v4, create_key: v5, webhook_hosts: v6, limits: v7, .. } => { let _: (std::path::PathBuf, Option<String>, Option<String>, String, Option<String>, Option<String>, Vec<String>, s::Limits, ) = (v0, v1, v2, v3, v4, v5, v6, v7, ); } };
const _: () = { fn f(a: impl Into<std::path::PathBuf>) -> s::Config { <s::Config>::new(a) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<s::Config>() };

// Limits
const _: fn(s::Limits) = |it| match it { s::Limits { max_message_bytes: v0, max_name_chars: v1, max_chat_chars: v2, max_post_chars: v3, max_chat_messages: v4, max_entries: v5, max_transcript_bytes: v6, max_tables: v7, max_tables_per_address: v8, max_connections: v9, max_connections_per_address: v10, inputs_per_minute: v11, creations_per_minute: v12, guesses_per_minute: v13, handshake_time: v14, silence_time: v15, idle_time_live: v16, idle_time_post: v17, min_free_bytes: v18, .. } => { let _: (usize, usize, usize, usize, u64, u64, usize, usize, usize, usize, usize, u32, u32, u32, std::time::Duration, std::time::Duration, std::time::Duration, std::time::Duration, u64, ) = (v0, v1, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, v17, v18, ); } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<s::Limits>() };

// Server
const _: () = { async fn f(a: s::Config, b: p::game::Games) -> Result<s::Server, s::StartError> { <s::Server>::start(a, b).await } };
const _: () = { fn f(a: &s::Server) -> std::net::SocketAddr { <s::Server>::address(a) } };
const _: () = { fn f(a: &s::Server) -> String { <s::Server>::url(a) } };
const _: () = { fn f(a: &s::Server) -> p::PublicKey { <s::Server>::key(a) } };
const _: () = { async fn f(a: s::Server) { <s::Server>::stop(a).await } };
const _: () = { const fn f<T: Send + Sync + Unpin>() {} f::<s::Server>() };

// StartError
const _: () = { const fn f<T: Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<s::StartError>() };
const _: () = { fn f(a: p::game::Games) -> std::process::ExitCode { s::main(a) } };

// Connection
const _: () = { async fn f(a: &c::ServerUrl, b: c::Encoding) -> Result<c::Connection, c::Error> { <c::Connection>::open(a, b).await } };
const _: () = { fn f(a: &c::Connection) -> p::PublicKey { <c::Connection>::server_key(a) } };
const _: () = { async fn f(a: &mut c::Connection, b: &p::wire::ClientMessage) -> Result<(), c::Error> { <c::Connection>::send(a, b).await } };
const _: () = { async fn f(a: &mut c::Connection) -> Result<p::wire::ServerMessage, c::Error> { <c::Connection>::receive(a).await } };
const _: () = { async fn f(a: c::Connection) { <c::Connection>::close(a).await } };
const _: () = { const fn f<T: Send + Sync + Unpin>() {} f::<c::Connection>() };

// Credentials
const _: fn(c::Credentials) = |it| match it { c::Credentials { token: v0, key: v1, .. } => { let _: (p::Token, Option<p::SecretKey>, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Credentials>() };

// Encoding
const _: fn(c::Encoding) = |it| match it {
    c::Encoding::Bincode {  } => {}
    c::Encoding::Json {  } => {}
    _ => {}
};
const _: () = { const fn f<T: Clone + Copy + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Encoding>() };

// Entry
const _: fn(c::Entry) = |it| match it { c::Entry { seq: v0, at: v1, live: v2, lines: v3, .. } => { let _: (u64, u64, bool, Vec<c::StoryLine>, ) = (v0, v1, v2, v3, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Entry>() };

// Error
const _: fn(c::Error) = |it| match it {
    c::Error::Refused { 0: v0 } => { let _: (p::Refusal, ) = (v0, ); }
    c::Error::Mismatch { table: v0, mismatch: v1, evidence: v2 } => { let _: (p::TableCode, p::record::Mismatch, Option<std::path::PathBuf>, ) = (v0, v1, v2, ); }
    c::Error::KeyChanged { server: v0, pinned: v1, offered: v2 } => { let _: (c::ServerUrl, p::PublicKey, p::PublicKey, ) = (v0, v1, v2, ); }
    c::Error::Unreachable { server: v0, why: v1 } => { let _: (c::ServerUrl, String, ) = (v0, v1, ); }
    c::Error::Unconfirmed { server: v0 } => { let _: (c::ServerUrl, ) = (v0, ); }
    c::Error::Garbled { server: v0, why: v1 } => { let _: (c::ServerUrl, String, ) = (v0, v1, ); }
    c::Error::Home { path: v0, why: v1 } => { let _: (std::path::PathBuf, String, ) = (v0, v1, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + From<p::Refusal> + Send + Sync + Unpin + std::error::Error + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Error>() };

// Home
const _: () = { fn f(a: impl AsRef<std::path::Path>) -> Result<c::Home, c::Error> { <c::Home>::open(a) } };
const _: () = { fn f(a: &c::Home) -> Result<Vec<c::KnownTable>, c::Error> { <c::Home>::tables(a) } };
const _: () = { fn f(a: &c::Home, b: p::TableCode) -> Result<Option<c::KnownTable>, c::Error> { <c::Home>::table(a, b) } };
const _: () = { fn f(a: &c::Home, b: &c::ServerUrl) -> Result<Option<p::PublicKey>, c::Error> { <c::Home>::pinned_key(a, b) } };
const _: () = { fn f(a: &c::Home, b: &c::ServerUrl, c: p::PublicKey) -> Result<(), c::Error> { <c::Home>::pin(a, b, c) } };
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Home>() };

// KnownTable
const _: fn(c::KnownTable) = |it| match it { c::KnownTable { table: v0, server_key: v1, server: v2, credentials: v3, receipt: v4, .. } => { let _: (p::TableCode, p::PublicKey, c::ServerUrl, Option<c::Credentials>, Option<p::record::Receipt>, ) = (v0, v1, v2, v3, v4, ); } };
const _: () = { const fn f<T: Clone + PartialEq + Send + Sync + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::KnownTable>() };

// Link
const _: fn(c::Link) = |it| match it { c::Link { server: v0, table: v1, credentials: v2, .. } => { let _: (Option<c::ServerUrl>, p::TableCode, Option<c::Credentials>, ) = (v0, v1, v2, ); } };
const _: () = { fn f(a: &c::ServerUrl, b: p::TableCode) -> c::Link { <c::Link>::invite(a, b) } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<c::Link>() };

// Play
const _: () = { fn f(a: impl Into<String>) -> c::Play { <c::Play>::words(a) } };
const _: () = { fn f(a: c::Play, b: u32) -> c::Play { <c::Play>::prompt(a, b) } };
const _: () = { fn f(a: c::Play, b: impl Into<String>) -> c::Play { <c::Play>::post(a, b) } };
const _: () = { const fn f<T: Clone + From<p::game::Move> + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Play>() };

// Role
const _: fn(c::Role) = |it| match it {
    c::Role::Own {  } => {}
    c::Role::Spectator {  } => {}
    c::Role::Bot { 0: v0 } => { let _: (String, ) = (v0, ); }
    c::Role::Holder { 0: v0 } => { let _: (c::Credentials, ) = (v0, ); }
    _ => {}
};
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Role>() };

// ServerUrl
const _: () = { fn f(a: &c::ServerUrl) -> bool { <c::ServerUrl>::is_loopback(a) } };
const _: () = { const fn f<T: From<c::ServerUrl>>() {} f::<String>() };
const _: () = { const fn f<T: Clone + Default + Eq + Ord + PartialEq + PartialOrd + Send + Sync + TryFrom<String> + Unpin + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::panic::RefUnwindSafe + std::panic::UnwindSafe + std::str::FromStr>() {} f::<c::ServerUrl>() };

// Session
const _: () = { async fn f(a: &c::Home, b: &p::game::Games, c: &c::ServerUrl, d: &p::wire::Settings, e: Option<&str>) -> Result<c::Session, c::Error> { <c::Session>::create(a, b, c, d, e).await } };
const _: () = { fn f(a: &mut c::Session, b: impl Into<c::Play>) -> Result<p::InputId, c::Error> { <c::Session>::act(a, b) } };
const _: () = { fn f(a: &mut c::Session, b: &str) -> Result<p::InputId, c::Error> { <c::Session>::join(a, b) } };
const _: () = { fn f(a: &mut c::Session, b: &str) -> Result<p::InputId, c::Error> { <c::Session>::bench(a, b) } };
const _: () = { fn f(a: &mut c::Session) -> Result<p::InputId, c::Error> { <c::Session>::rekey(a) } };
const _: () = { fn f(a: &mut c::Session) -> Result<(), c::Error> { <c::Session>::adopt(a) } };
const _: () = { fn f(a: &mut c::Session, b: p::wire::Channel, c: &str) -> Result<p::InputId, c::Error> { <c::Session>::say(a, b, c) } };
const _: () = { fn f(a: &mut c::Session, b: p::wire::NoticeSetting) -> Result<p::InputId, c::Error> { <c::Session>::notify(a, b) } };
const _: () = { async fn f(a: &c::Home, b: &p::game::Games, c: &c::ServerUrl, d: p::TableCode, e: c::Role) -> Result<c::Session, c::Error> { <c::Session>::open(a, b, c, d, e).await } };
const _: () = { async fn f(a: &mut c::Session) -> Result<c::Update, c::Error> { <c::Session>::next(a).await } };
const _: () = { fn f(a: &mut c::Session) -> Option<c::Update> { <c::Session>::try_next(a) } };
const _: () = { async fn f(a: &mut c::Session, b: p::InputId) -> Result<Option<u64>, c::Error> { <c::Session>::answer(a, b).await } };
const _: () = { async fn f(a: c::Session) -> Result<(), c::Error> { <c::Session>::close(a).await } };
const _: () = { fn f(a: &c::Session) -> &p::view::About { <c::Session>::about(a) } };
const _: () = { fn f(a: &c::Session) -> &p::view::View { <c::Session>::view(a) } };
const _: () = { fn f(a: &c::Session) -> impl DoubleEndedIterator<Item = &p::wire::ChatMessage> { <c::Session>::chat(a) } };
const _: () = { fn f(a: &c::Session) -> &[p::record::Record] { <c::Session>::records(a) } };
const _: () = { fn f(a: &c::Session) -> Option<p::record::Receipt> { <c::Session>::receipt(a) } };
const _: () = { fn f(a: &c::Session) -> u64 { <c::Session>::now(a) } };
const _: () = { fn f(a: &c::Session) -> bool { <c::Session>::is_connected(a) } };
const _: () = { fn f(a: &c::Session) -> &c::ServerUrl { <c::Session>::server(a) } };
const _: () = { fn f(a: &c::Session) -> p::PublicKey { <c::Session>::server_key(a) } };
const _: () = { fn f(a: &c::Session) -> c::Link { <c::Session>::invite_link(a) } };
const _: () = { fn f(a: &c::Session) -> Option<c::Link> { <c::Session>::private_link(a) } };
const _: () = { fn f(a: &c::Session, b: &mut p::game::Bot) -> Option<p::game::Move> { <c::Session>::suggest(a, b) } };
const _: () = { async fn f(a: &mut c::Session) -> Result<String, c::Error> { <c::Session>::transcript(a).await } };
const _: () = { const fn f<T: Send + Sync + Unpin>() {} f::<c::Session>() };

// StoryLine
const _: fn(c::StoryLine) = |it| match it { c::StoryLine { line: v0, checked: v1, .. } => { let _: (p::Line, bool, ) = (v0, v1, ); } };
const _: () = { const fn f<T: Clone + Eq + PartialEq + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::StoryLine>() };

// Update
const _: fn(c::Update) = |it| match it {
    c::Update::Entry { 0: v0 } => { let _: (c::Entry, ) = (v0, ); }
    c::Update::Retold { 0: v0 } => { let _: (Vec<c::Entry>, ) = (v0, ); }
    c::Update::View {  } => {}
    c::Update::Chat { 0: v0 } => { let _: (p::wire::ChatMessage, ) = (v0, ); }
    c::Update::Answer { id: v0, result: v1 } => { let _: (p::InputId, Result<Option<u64>, p::Refusal>, ) = (v0, v1, ); }
    c::Update::Lost { why: v0 } => { let _: (String, ) = (v0, ); }
    c::Update::Back {  } => {}
    c::Update::Over {  } => {}
    _ => {}
};
const _: () = { const fn f<T: Clone + Send + Sync + Unpin + std::fmt::Debug + std::panic::RefUnwindSafe + std::panic::UnwindSafe>() {} f::<c::Update>() };
const _: () = { fn f(a: p::game::Games) -> std::process::ExitCode { c::cli::main(a) } };

// Those that come from a hidden module.
const _: [p::view::Standing; 3] = [p::view::Standing::Player, p::view::Standing::Bench, p::view::Standing::Out];
const _: fn(p::Line) -> (String, p::game::Tone, bool, usize, Option<p::record::Roll>) = |it| (it.text, it.tone, it.secret, it.event, it.roll);
