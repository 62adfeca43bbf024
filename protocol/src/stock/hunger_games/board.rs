//! The board, and what each viewer knows in secret.

use std::cmp::Reverse;

use super::placings::Cause;
use super::{HungerGames, narrate, sponsors};
use crate::game::{Board, Card, Fact, Gauge, Group, Icon, Names, SeatId, SeatSet};
use crate::stock::chase::{Pack, show};

pub(super) fn board(game: &HungerGames, names: &Names) -> Board {
    let title = format!("Day {}, round {}", game.day, game.round);
    let out = group(game, "Out", game.tributes.seats() - game.living, names);
    let alive = format!("{} of {}", game.living.len(), game.tributes.len());
    if let Some(pack) = &game.pack {
        let title = format!("{title}: Swarm round {}, stay above {}", pack.round, pack.threshold);
        let clear = group(game, "Clear of the Swarm", game.living - pack.living, names);
        let board = Board::new(title, game.round, [runners(game, pack), clear, out]);
        return show::with_facts(board.fact("Alive", alive), pack, names);
    }
    // Each fight is listed once, by its first member.
    let firsts = game.living.filter(|seat| game.tributes[seat].fight.first() == Some(seat));
    let fights = firsts.iter().zip(1..);
    let fights = fights
        .map(|(seat, n)| group(game, &format!("Fight {n}"), game.tributes[seat].fight, names));
    let others =
        group(game, "Not fighting", game.living.filter(|seat| game.foes(seat).is_empty()), names);
    Board::new(title, game.round, fights.chain([others, out]))
        .fact("Alive", alive)
        .fact("Night falls", format!("after round {}", game.last_round_today))
        .fact("Last day", game.setup.day_limit)
        .fact("Gifts", if game.setup.host_sends_gifts { "by the host" } else { "by the table" })
}

fn runners(game: &HungerGames, pack: &Pack) -> Group {
    let card = |seat| show::with_tags(bare_card(game, seat).gauge(show::stamina(pack, seat)), pack);
    Group::new("Running from the Swarm", pack.ladder(pack.living).into_iter().map(card))
}

fn group(game: &HungerGames, name: &str, seats: SeatSet, names: &Names) -> Group {
    Group::new(name, seats.iter().map(|seat| card(game, seat, names)))
}

fn bare_card(game: &HungerGames, seat: SeatId) -> Card {
    let tribute = &game.tributes[seat];
    let card = Card::new(seat).gauge(Gauge::new("HP", tribute.hp, game.setup.hp));
    card.tag_if(tribute.armed && game.living.contains(seat), Icon::Sword, "armed")
}

fn card(game: &HungerGames, seat: SeatId, names: &Names) -> Card {
    let (tribute, card) = (&game.tributes[seat], bare_card(game, seat));
    if let Some(exit) = tribute.exit {
        let left = exit.cause == Cause::Left;
        let (icon, fate) = if left { (Icon::Flag, "left") } else { (Icon::Skull, "dead") };
        return card.out(true).tag(icon, fate);
    }
    let card = card.tag_if(game.has_forced(seat), Icon::Star, "forced a gift today");
    match tribute.apart & game.living {
        SeatSet::EMPTY => card,
        apart => card.tag(Icon::Shield, format!("safe from {}", names.list(apart))),
    }
}

pub(super) fn own_secrets(game: &HungerGames, seat: SeatId, names: &Names) -> Vec<Fact> {
    let roll = sponsor_roll(game, seat).map(|roll| Fact::new("Sponsor roll", roll));
    let orders = game.tributes[seat].orders.map(|orders| {
        let mut told = narrate::orders(orders, names);
        if !game.living.contains(orders.target) {
            told += " (the target is out, so you pass: change or cancel them)";
        }
        Fact::new("Standing orders", told)
    });
    roll.into_iter().chain(orders).collect()
}

/// Forced rolls first, as they came, and then the rest from the highest down.
pub(super) fn sponsor_queue(game: &HungerGames, names: &Names) -> Vec<Fact> {
    let mut rest = game.unsettled.filter(|seat| !game.has_forced(seat)).to_vec();
    rest.sort_by_key(|&seat| Reverse(game.tributes[seat].sponsor_roll));
    let fact = |seat: SeatId| {
        Some(Fact::new(format!("{}'s sponsor roll", names[seat]), sponsor_roll(game, seat)?))
    };
    game.forced.iter().copied().chain(rest).filter_map(fact).collect()
}

fn sponsor_roll(game: &HungerGames, seat: SeatId) -> Option<String> {
    let (roll, forced) = (game.tributes[seat].sponsor_roll?, game.has_forced(seat));
    let gift = sponsors::gift_for(roll, forced).map_or("nothing", narrate::gift);
    let forced = if forced { ", forced" } else { "" };
    let unless = if game.setup.host_sends_gifts { ", unless the host rules first" } else { "" };
    Some(format!("{roll}{forced} ({gift} at nightfall{unless})"))
}
