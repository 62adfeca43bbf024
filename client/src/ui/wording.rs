//! Sentences about a table that every front end uses.

use rollbook_protocol::game::{Arg, Board, Move, Unavailable, Verb};
use rollbook_protocol::summary::condition;
use rollbook_protocol::text::{self, one_line};
use rollbook_protocol::view::{MemberView, Phase, TableView, View, You};
use rollbook_protocol::{MemberId, SeatId};

/// Most holds are over before anybody could read of them, so one is shown only after this long.
pub(crate) const HOLD_SHOWN_MS: u64 = 1000;

pub(crate) fn marks(member: &MemberView, view: &View) -> Vec<&'static str> {
    let is_you = view.you.as_ref().is_some_and(|you| you.member == member.id);
    let marks = [
        (is_you, "you"),
        (member.host, "host"),
        (member.bot, "bot"),
        (member.proxy, "proxy"),
        (view.table.witnesses.contains(&member.id), "witness"),
        (member.vacant, "vacant"),
        (member.away, "away"),
        (member.muted, "muted"),
    ];
    marks.into_iter().filter(|(applies, _)| *applies).map(|(_, mark)| mark).collect()
}

pub(crate) fn names<'a>(table: &'a TableView, seats: &[SeatId]) -> Vec<&'a str> {
    seats.iter().map(|&seat| table.seat_name(seat)).collect()
}

/// To the nearest second above, so that a full minute does not read as 59s.
pub(crate) fn time_left(ms: u64) -> String {
    text::duration(ms.div_ceil(1000).max(1).saturating_mul(1000))
}

/// What the table is waiting for, or how it ended.
pub(crate) fn state_of_play(table: &TableView, now: Option<u64>) -> String {
    let left = now.and_then(|now| table.time_left_ms(now));
    let left = left.map(|ms| format!(" ({} left)", time_left(ms))).unwrap_or_default();
    match table.phase {
        Phase::Lobby if lacks_witness(table) => "Waiting for a witness, and then the host.".into(),
        Phase::Lobby | Phase::Playing if table.hold.is_some() => {
            let waiting = waiting_for_witnesses(awaited_witnesses(table));
            let clock = if table.timer.deadline.is_some() { " The clock is stopped." } else { "" };
            format!("The table is {waiting}.{clock}")
        }
        Phase::Lobby => "Waiting for the host to start.".into(),
        Phase::Finished => one_line(table.result.as_deref().unwrap_or("The game has ended.")),
        Phase::Playing if table.paused.is_some() => format!("The game is paused{left}."),
        Phase::Playing if table.waits_for_host && !table.waiting_on.is_empty() => {
            "Everybody is away, so the game waits for its host to `force` it on.".into()
        }
        Phase::Playing if table.waiting_on.is_empty() && table.timer.deadline.is_none() => {
            "Waiting for the host.".into()
        }
        Phase::Playing if table.waiting_on.is_empty() => format!("Waiting for the deadline{left}."),
        Phase::Playing => {
            format!("Waiting on {}{left}.", text::list(names(table, &table.waiting_on), "and"))
        }
    }
}

pub(crate) fn member_names<'a>(table: &'a TableView, members: &[MemberId]) -> Vec<&'a str> {
    members.iter().filter_map(|&id| Some(table.member(id)?.name.as_str())).collect()
}

pub(crate) fn awaited_witnesses(table: &TableView) -> Vec<&str> {
    table.hold.as_ref().map(|hold| member_names(table, &hold.waiting_for)).unwrap_or_default()
}

pub(crate) fn waiting_for_witnesses<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = Vec::from_iter(names);
    let noun = if names.len() == 1 { "witness" } else { "witnesses" };
    format!("waiting for the {noun} {}", text::list(names, "and"))
}

pub(crate) fn is_awaited_witness(view: &View) -> bool {
    let both = view.you.as_ref().zip(view.table.hold.as_ref());
    both.is_some_and(|(you, hold)| hold.waiting_for.contains(&you.member))
}

pub(crate) fn lacks_witness(table: &TableView) -> bool {
    table.witnessed && table.witnesses.is_empty()
}

/// Who witnesses the dice, at a table that has witnessed ones.
pub(crate) fn witnesses(table: &TableView) -> Option<String> {
    table.witnessed.then(|| match member_names(table, &table.witnesses) {
        names if !names.is_empty() => format!("Dice witnessed by {}.", text::list(names, "and")),
        _ if table.phase == Phase::Lobby => "The dice are to be witnessed, by nobody yet.".into(),
        _ => "No witness remains, so the server's operator can foresee the dice.".into(),
    })
}

/// The viewer's own held move, and what a host can do about a hold.
pub(crate) fn about_hold(view: &View) -> Vec<String> {
    let Some(you) = view.you.as_ref().filter(|_| view.table.hold.is_some()) else {
        return Vec::new();
    };
    let sent = you.sent.as_ref().map(|words| {
        format!("Sent: `{}`. It is fixed, and plays once it is witnessed.", one_line(words))
    });
    let gone =
        "If a witness is gone for good, the host can `drop-witness NAME`, which the audit flags.";
    sent.into_iter().chain(you.host.then(|| gone.into())).collect()
}

pub(crate) fn idle_warning(table: &TableView, now: u64) -> Option<String> {
    let closes_at = table.closes_at.filter(|_| table.outcome.is_none())?;
    let left = time_left(closes_at.saturating_sub(now));
    Some(format!("This table lies idle, and closes in {left} unless somebody acts."))
}

pub(crate) fn lost(why: &str) -> String {
    format!("Lost the server ({why}). Reconnecting…")
}

/// What typed words were taken to mean, unless that is just what was typed.
pub(crate) fn understood(view: &View, typed: &str, read: &Move) -> Option<String> {
    // A verb that is not on offer is read only far enough for the table to refuse it.
    view.verbs().find(|verb| verb.name == read.verb)?;
    let words = one_line(&view.words(read));
    (text::fold(&words) != text::fold(typed)).then_some(words)
}

/// The game's verbs that cannot be used now, and then the table's.
pub(crate) fn unavailable(view: &View) -> (&[Unavailable], &[Unavailable]) {
    let Some(you) = &view.you else { return (&[], &[]) };
    (you.question.as_ref().map_or(&[][..], |asked| &asked.unavailable), &you.unavailable)
}

/// Whether this is somebody without a seat who could take one. Some games need a host who only
/// judges.
pub(crate) fn could_join(table: &TableView, you: &You) -> bool {
    table.phase == Phase::Lobby
        && table.players().all(|player| player.id != you.member)
        && you.unavailable.iter().all(|missing| missing.verb != "join")
}

/// What the game says of choosing `arg` for this verb.
pub(crate) fn note<'a>(verb: &'a Verb, arg: &Arg) -> Option<&'a str> {
    verb.notes.iter().find(|note| note.arg == *arg).map(|note| note.text.as_str())
}

/// Each player's place, name and fate, best first. Those who tie share a place, such as "2=".
/// A table that ended before it had a game has none worth showing.
pub(crate) fn placings(table: &TableView) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for tied in table.placings.iter().filter(|_| table.board.is_some()).flatten() {
        let place = format!("{}{}", rows.len() + 1, if tied.len() > 1 { "=" } else { "." });
        rows.extend(tied.iter().map(|placed| {
            let seat = table.member(placed.member).and_then(|member| member.seat);
            let card =
                table.board.iter().flat_map(Board::cards).find(|card| Some(card.seat) == seat);
            let fate = placed.fate.clone().or_else(|| card.map(condition)).unwrap_or_default();
            [place.clone(), placed.name.to_string(), one_line(&fate)]
        }));
    }
    rows
}
