//! Prompts, the board and what each viewer knows in secret.

use std::cmp::Reverse;

use super::event::Gift;
use super::{HungerGames, narrate, sponsors};
use crate::game::{Board, Card, Fact, Gauge, Group, Icon, Names, Prompt, SeatId, SeatSet, Verb};

pub(super) fn prompt(game: &HungerGames, seat: SeatId, names: &Names) -> Option<Prompt> {
    if !game.living.contains(seat) {
        return None;
    }
    let (hp, foes) = (game.tributes[seat].hp, game.foes(seat));
    if !game.yet_to_post.contains(seat) {
        let question = format!("You have posted in round {}, and have {hp} HP.", game.round);
        return Some(Prompt::new(question, side_moves(game, seat), ""));
    }
    let attack = "Roll a d20 against theirs. An even difference is the damage.";
    let mut verbs = vec![Verb::new("attack", attack).seat("target", game.targets(seat))];
    let mut question = format!("You have {hp} HP. What do you do?");
    if !foes.is_empty() {
        verbs.push(Verb::new("flee", "Try to leave your fight. It works 5 times in 9."));
        question = format!("You have {hp} HP and face {}. What do you do?", names.list(foes));
    }
    verbs.push(Verb::new("pass", "Do nothing this round."));
    verbs.extend(side_moves(game, seat));
    Some(Prompt::new(question, verbs, "pass"))
}

/// The moves that are not a post.
fn side_moves(game: &HungerGames, seat: SeatId) -> Vec<Verb> {
    let mut verbs = Vec::new();
    if !game.has_forced(seat) {
        let help =
            "Once a day: trade your sponsor roll for a new one that is sure to bring a gift.";
        verbs.push(Verb::new("force-gift", help));
    }
    let orders =
        |help| Verb::new("orders", help).secret().seat("target", game.living.without(seat));
    verbs.push(orders("From the next round on, attack them every round."));
    verbs.push(
        orders("From the next round on, attack them until your HP is under a number, then flee.")
            .number("hp", 0..=game.setup.hp.into()),
    );
    if game.tributes[seat].orders.is_some() {
        verbs
            .push(Verb::new("cancel-orders", "Post for yourself from the next round on.").secret());
    }
    verbs
}

pub(super) fn rulings(game: &HungerGames) -> Prompt {
    let (waiting, most) = (game.waiting_for_host(), i64::from(game.setup.hp));
    let gift = |help| {
        let kinds = Gift::BY_HOST.map(|(word, _)| word);
        Verb::new("gift", help).seat("player", waiting).word("kind", kinds)
    };
    let verbs = [
        gift("Answer a sponsor roll with a gift."),
        gift("Answer a sponsor roll with a gift that you name.").text("name"),
        Verb::new("no-gift", "Answer a sponsor roll with nothing.")
            .seat("player", waiting.filter(|seat| !game.has_forced(seat))),
        Verb::new("night", "End the day now. The round goes on at dawn."),
        Verb::new("health", "Take HP away (-10) or give it back (10), in public.")
            .seat("player", game.living)
            .number("change", -most..=most)
            .text("reason"),
    ];
    let question = match waiting.len() {
        0 => "You may step in at any time.".into(),
        rolls => format!("Sponsor rolls waiting for you: {rolls}."),
    };
    Prompt::new(question, verbs, "")
}

pub(super) fn board(game: &HungerGames, names: &Names) -> Board {
    let group = |name: &str, seats: SeatSet| {
        Group::new(name, seats.iter().map(|seat| card(game, seat, names)))
    };
    // Each fight is listed once, by its first member.
    let firsts = game.living.filter(|seat| game.tributes[seat].fight.first() == Some(seat));
    let fights = firsts.iter().zip(1..);
    let fights = fights.map(|(seat, n)| group(&format!("Fight {n}"), game.tributes[seat].fight));
    let others = [
        group("Not fighting", game.living.filter(|seat| game.foes(seat).is_empty())),
        group("Out", game.tributes.seats() - game.living),
    ];
    let title = format!("Day {}, round {}", game.day, game.round);
    Board::new(title, game.round, fights.chain(others))
        .fact("Alive", format!("{} of {}", game.living.len(), game.tributes.len()))
        .fact("Night falls", format!("after round {}", game.last_round_today))
        .fact("Last day", game.setup.day_limit)
        .fact("Gifts", if game.setup.host_sends_gifts { "by the host" } else { "by the table" })
}

fn card(game: &HungerGames, seat: SeatId, names: &Names) -> Card {
    let tribute = &game.tributes[seat];
    let card = Card::new(seat).gauge(Gauge::new("HP", tribute.hp, game.setup.hp));
    if !game.living.contains(seat) {
        let (icon, fate) = if tribute.quit { (Icon::Flag, "left") } else { (Icon::Skull, "dead") };
        return card.out(true).tag(icon, fate);
    }
    let card = card.tag_if(tribute.armed, Icon::Sword, "armed");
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
