//! What everybody sees.

use crate::game::{Board, Card, Gauge, Group, Icon, Names, SeatId, SeatSet};
use crate::stock::chase::{Cause, Pack, show};

pub(super) fn board(pack: &Pack, names: &Names) -> Board {
    let group = |name, seats: SeatSet| {
        Group::new(name, pack.ladder(seats).into_iter().map(|seat| card(pack, seat)))
    };
    let (living, title) = match (pack.subsided, pack.round) {
        (true, round) => ("Survivors", format!("Round {round}: the Swarm has subsided")),
        (false, round) => ("The pack", format!("Round {round}: stay above {}", pack.threshold)),
    };
    let groups = [group(living, pack.living), group("Out", pack.tributes.seats() - pack.living)];
    show::with_facts(Board::new(title, pack.round, groups), pack, names)
}

fn card(pack: &Pack, seat: SeatId) -> Card {
    let tribute = &pack.tributes[seat];
    let health = Gauge::new("Health", tribute.health, pack.setup.health);
    let card = Card::new(seat).gauge(show::stamina(pack, seat)).gauge(health);
    let (icon, fate) = match tribute.exit.map(|exit| exit.cause) {
        None => return show::with_tags(card, pack),
        Some(Cause::Left) => (Icon::Flag, "left"),
        Some(Cause::Overwhelmed) => (Icon::Skull, "overwhelmed"),
        Some(Cause::Wounds(_)) => (Icon::Skull, "died of wounds"),
    };
    card.out(true).tag(icon, fate)
}
