//! The table's own verbs, each described once.

use super::TableRules;
use crate::game::{Holds, Move, Scope, Verb};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableVerb {
    Start,
    AddBots,
    RemoveBot,
    Cap,
    Seat,
    AddPlayer,
    Narrate,
    Pause,
    Resume,
    Force,
    Extend,
    Nudge,
    Roll,
    Pick,
    Substitute,
    Kick,
    DropWitness,
    Mute,
    Unmute,
    Erase,
    Lock,
    Unlock,
    List,
    Unlist,
    HandOver,
    Abort,
    Post,
    Back,
    Consent,
    Leave,
    TakeOver,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum When {
    Lobby,
    Playing,
    Always,
}

pub(super) struct Description {
    pub verb: TableVerb,
    pub name: &'static str,
    pub when: When,
    pub since: TableRules,
    for_host: bool,
    help: &'static str,
    confirm: Option<&'static str>,
    needs_post: bool,
    holds: Option<Holds>,
    winds_down: bool,
}

const fn host(verb: TableVerb, name: &'static str, when: When, help: &'static str) -> Description {
    Description {
        verb,
        name,
        when,
        since: TableRules::One,
        for_host: true,
        help,
        confirm: None,
        needs_post: false,
        holds: None,
        winds_down: false,
    }
}

const fn member(
    verb: TableVerb,
    name: &'static str,
    when: When,
    help: &'static str,
) -> Description {
    Description { for_host: false, ..host(verb, name, when, help) }
}

impl Description {
    const fn confirm(self, question: &'static str) -> Self {
        Self { confirm: Some(question), ..self }
    }

    const fn since(self, since: TableRules) -> Self {
        Self { since, ..self }
    }

    const fn with_post(self) -> Self {
        Self { needs_post: true, ..self }
    }

    const fn holding(self, holds: Holds) -> Self {
        Self { holds: Some(holds), ..self }
    }

    const fn winds_down(self) -> Self {
        Self { winds_down: true, ..self }
    }
}

/// In the order of [`TableVerb`], which is the order that clients show them in.
const DESCRIPTIONS: [Description; 31] = {
    use TableRules::Two;
    use TableVerb::*;
    use When::*;
    [
        host(Start, "start", Lobby, "Start the game with those who have joined."),
        host(AddBots, "add-bots", Lobby, "Seat some bots."),
        host(RemoveBot, "remove-bot", Lobby, "Take a bot off the table."),
        host(Cap, "cap", Lobby, "Set the number of seats."),
        host(Seat, "seat", Lobby, "Seat somebody from the bench.").since(Two),
        host(AddPlayer, "add-player", Always, "Add somebody whose moves you will enter.")
            .holding(Holds::Name)
            .since(Two),
        host(Narrate, "narrate", Always, "Write a passage into the story.").since(Two).with_post(),
        host(Pause, "pause", Playing, "Stop the clock and all moves."),
        host(Resume, "resume", Playing, "Go on, with the time that was left.").winds_down(),
        host(
            Force,
            "force",
            Playing,
            "End this prompt now. Whoever has not answered gets the default.",
        )
        .confirm("End this prompt now? Whoever has not answered gets the default.")
        .winds_down(),
        host(Extend, "extend", Playing, "Move the deadline later."),
        host(Nudge, "nudge", Playing, "Remind those whom the table is waiting on."),
        host(Roll, "roll", Playing, "Roll the table's dice outside the rules, such as 2d6+1.")
            .holding(Holds::Dice),
        host(Pick, "pick", Playing, "Pick one from a list at random, such as Ann, Bob.")
            .holding(Holds::List),
        host(
            Substitute,
            "substitute",
            Playing,
            "Give a seat to a bot or to somebody on the bench, if its player agrees or is late.",
        )
        .confirm("Give the seat away? Its player cannot take it back."),
        host(Kick, "kick", Always, "Remove somebody from the table.")
            .confirm("Remove them? A player is out of the game for good.")
            .winds_down(),
        host(DropWitness, "drop-witness", Always, "Go on without one of the witnesses.")
            .confirm(
                "Drop this witness? From the start on, that is for good, and the audit flags it.",
            )
            .winds_down(),
        host(Mute, "mute", Always, "Keep somebody from chatting and posting."),
        host(Unmute, "unmute", Always, "Let them chat again."),
        host(Erase, "erase", Always, "Erase a chat message or a post, by its number.")
            .confirm("Erase this message for everybody, for good?")
            .winds_down(),
        host(Lock, "lock", Always, "Let nobody else join."),
        host(Unlock, "unlock", Always, "Let people join again."),
        host(List, "list", Always, "Show the table in the server's public list."),
        host(Unlist, "unlist", Always, "Take the table off the public list."),
        host(HandOver, "hand-over", Always, "Make somebody else the host.")
            .confirm("Hand the table over? Only the new host can hand it back."),
        host(Abort, "abort", Always, "End the table with no result, and reveal its seed.")
            .confirm("End the table for everybody, with no result?")
            .winds_down(),
        member(Post, "post", Playing, "Write a post without using your move.")
            .since(Two)
            .with_post(),
        member(Back, "back", Playing, "Have the table wait for you again."),
        member(
            Consent,
            "consent",
            Playing,
            "Say whether the host may give your seat to a substitute.",
        ),
        member(Leave, "leave", Always, "Give up your place for good.")
            .confirm("Give up your place for good?")
            .winds_down(),
        member(
            TakeOver,
            "take-over",
            Always,
            "As a room's owner, replace a host who has vanished.",
        )
        .since(Two)
        .winds_down(),
    ]
};

impl TableVerb {
    pub fn all() -> impl Iterator<Item = Self> {
        DESCRIPTIONS.iter().map(|description| description.verb)
    }

    /// Those that a table with these rules has.
    pub fn under(rules: TableRules) -> impl Iterator<Item = Self> {
        Self::all().filter(move |verb| verb.description().since <= rules)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|verb| verb.name() == name)
    }

    /// The verb of a move, if it is the table's.
    pub fn of(words: &Move) -> Option<Self> {
        (words.scope == Scope::Table).then(|| Self::named(&words.verb)).flatten()
    }

    pub fn name(self) -> &'static str {
        self.description().name
    }

    pub fn is_for_host(self) -> bool {
        self.description().for_host
    }

    pub fn needs_post(self) -> bool {
        self.description().needs_post
    }

    /// Whether it tidies a table or brings its end nearer, so that even a full one takes it.
    pub fn winds_down(self) -> bool {
        self.description().winds_down
    }

    /// The verb with no arguments.
    pub fn to_move(self) -> Move {
        Move { scope: Scope::Table, ..Move::new(self.name()) }
    }

    /// The verb as it is offered, with no slots yet.
    pub(crate) fn offer(self) -> Verb {
        let Description { name, help, confirm, needs_post, holds, .. } = *self.description();
        let confirm = confirm.map(Into::into);
        Verb { scope: Scope::Table, confirm, needs_post, holds, ..Verb::new(name, help) }
    }

    pub(super) fn description(self) -> &'static Description {
        &DESCRIPTIONS[self as usize]
    }
}

#[test]
fn each_verb_finds_its_own_description() {
    for description in &DESCRIPTIONS {
        assert_eq!(description.verb.name(), description.name);
    }
}
