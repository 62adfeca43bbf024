//! Copies of the table that only fold events: one with every secret, and some with a viewer's.

use crate::game::{Bot, Games, Tone};
use crate::present::view::TableView;
use crate::record::Lens;
use crate::sim::sandbox::Sandbox;
use crate::table::State;
use crate::table::replica::Replica;
use crate::{MemberId, SeatId, SeatSet};

#[derive(Clone, Copy)]
enum Post {
    Spectator,
    Host,
    Seat(SeatId),
}

struct Watcher {
    post: Post,
    lens: Lens,
    replica: Replica,
}

pub(super) struct Watchers {
    all_seeing: Replica,
    viewers: Vec<Watcher>,
    rounds: u32,
}

impl Watchers {
    pub fn new(games: &Games, sandbox: &Sandbox, rng: &mut Bot) -> Self {
        let fresh = Replica::new(games, &sandbox.records[0]).expect("a first entry");
        let seats = sandbox.state().names().seats();
        let first = rng.pick(seats).expect("a seat");
        let second = rng.pick(seats.without(first)).map(Post::Seat);
        let outsider = if rng.chance(50) { Post::Spectator } else { Post::Host };
        let posts = [outsider, Post::Seat(first)].into_iter().chain(second);
        let viewers =
            posts.map(|post| Watcher { post, lens: Lens::default(), replica: fresh.clone() });
        Self { viewers: viewers.collect(), all_seeing: fresh, rounds: 0 }
    }

    /// Each watching member, with the table as they know it.
    pub fn members(&self) -> impl Iterator<Item = (MemberId, &State)> {
        self.viewers.iter().filter_map(|viewer| Some((viewer.lens.member?, viewer.replica.state())))
    }

    pub fn catch_up(&mut self, games: &Games, sandbox: &Sandbox) {
        let live = sandbox.state();
        let new = &sandbox.records[self.all_seeing.ledger().next_seq() as usize..];
        if new.is_empty() {
            return;
        }
        for record in new {
            let reading = self.all_seeing.accept(record).expect("the record is sound");
            for line in live.roster().lines(&reading) {
                assert!(!line.text.trim().is_empty(), "a sentence is empty");
                self.rounds += u32::from(line.tone == Tone::Round);
            }
        }
        assert!(self.all_seeing.state() == live, "the fold of the events is not the live state");
        let shown = live.table_view();
        self.check_board(live, &shown);
        for viewer in &mut self.viewers {
            viewer.catch_up(games, sandbox);
            let known = viewer.replica.state();
            assert_eq!(
                known.table_view(),
                shown,
                "a viewer's fold gives another board than the server's"
            );
            if let Some(member) = viewer.lens.member {
                assert_eq!(
                    known.you(member),
                    live.you(member),
                    "a viewer's fold gives another prompt than the server's"
                );
            }
        }
    }

    fn check_board(&self, live: &State, shown: &TableView) {
        let (board, seats) = (shown.board.as_ref().expect("a board"), live.names().seats());
        let carded: SeatSet = board.cards().map(|card| card.seat).collect();
        assert!(
            carded == seats && board.cards().count() == seats.len(),
            "each seat must have one card"
        );
        assert_eq!(board.round, self.rounds, "the board's round must count the round headings");
        let winners = live.outcome().map_or(&[][..], |outcome| outcome.winners());
        // A vacant seat is still in the game until its prompt ends.
        for seat in (live.waiting_on() | winners.iter().copied().collect()) - live.vacant() {
            let name = &live.names()[seat];
            assert!(
                live.seat_of(live.holder(seat)) == Some(seat),
                "{name} has left, yet is waited on or wins"
            );
        }
    }
}

impl Watcher {
    fn catch_up(&mut self, games: &Games, sandbox: &Sandbox) {
        let live = sandbox.state();
        let member = match self.post {
            Post::Spectator => None,
            Post::Host => Some(live.host()),
            Post::Seat(seat) => Some(live.holder(seat)),
        };
        let lens = Lens { everything: false, ..live.lens(member) };
        if lens != self.lens {
            self.lens = lens;
            self.replica = Replica::new(games, &sandbox.records[0]).expect("a first entry");
        }
        for record in &sandbox.records[self.replica.ledger().next_seq() as usize..] {
            let accepted = if record.openings.is_empty() {
                self.replica.accept(record)
            } else {
                self.replica.accept(&record.through(&lens, &record.entry().expect("an entry")))
            };
            accepted.expect("a viewer can fold what they may see");
        }
    }
}
