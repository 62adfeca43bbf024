//! Each event as a sentence, with its working.

use super::event::{Blow, Event, Gift, Orders};
use super::play::WEAPON_BONUS;
use crate::game::{Names, SeatId, Sentence};
use crate::stock::chase::{self, event::Event as ChaseEvent};

pub(super) fn event(event: &Event, names: &Names) -> Option<Sentence> {
    Some(match *event {
        Event::Dawned { day, .. } => {
            Sentence::plain(format!("Day {day} dawns, and everybody rolls in secret for sponsors."))
        }
        Event::RoundBegan { round, day } => Sentence::round(format!("Round {round}, day {day}")),
        Event::Attacked(blow) => attack(blow, names),
        Event::Fled { seat, roll, ref from, on_orders } => Sentence::good(format!(
            "{} flees from {}: {roll} succeeds. Neither side can attack the other until the next \
             round is over.",
            poster(seat, on_orders, names),
            names.list(from.iter().copied())
        )),
        Event::FailedToFlee { seat, roll, on_orders } => Sentence::bad(format!(
            "{} tries to flee: {roll} fails, as it takes 6 or more.",
            poster(seat, on_orders, names)
        )),
        Event::Passed { seat, on_orders } => {
            Sentence::plain(format!("{} passes.", poster(seat, on_orders, names)))
        }
        Event::Died { seat } => Sentence::bad(format!("{} dies.", names[seat])),
        Event::NightFell { day, by_host } => {
            let how = if by_host { "The host calls nightfall" } else { "Night falls" };
            Sentence::plain(format!("{how} on day {day}."))
        }
        Event::DayLimitReached { most_hp, ref leaders } => Sentence::plain(format!(
            "That was the last day. The most HP is {most_hp}, held by {}.{}",
            names.list(leaders.iter().copied()),
            if leaders.len() > 1 { " A random pick breaks the tie." } else { "" }
        )),
        Event::GiftForced { seat } => {
            Sentence::plain(format!("{} forces a gift, with a new secret roll.", names[seat]))
        }
        Event::GiftSent { seat, gift: kind, ref name, restored, hp }
        | Event::GiftGiven { seat, gift: kind, ref name, restored, hp } => {
            let by_host = matches!(event, Event::GiftGiven { .. });
            let sends = if by_host { "The host sends" } else { "Sponsors send" };
            let name = if name.is_empty() { String::new() } else { format!(" ({name})") };
            let (what, effect) = (gift(kind), effect(kind, restored, hp));
            Sentence::good(format!("{sends} {} {what}{name}{effect}.", names[seat]))
        }
        Event::NothingSent { seat } => {
            Sentence::plain(format!("Sponsors send {} nothing.", names[seat]))
        }
        Event::GiftsLeftToTable => {
            Sentence::plain("The host is now a player, so the gift table sends the gifts.")
        }
        Event::OrdersSet { seat, orders: given } => Sentence::plain(match given {
            Some(given) => format!("{}'s standing orders: {}.", names[seat], orders(given, names)),
            None => format!("{} cancels their standing orders.", names[seat]),
        }),
        Event::OrdersWithdrawn { seat } => {
            Sentence::plain(format!("{} starts with no standing orders.", names[seat]))
        }
        Event::HealthRuled { seat, before, hp, ref reason } => {
            let text = format!("The host takes {} from {before} to {hp} HP: {reason}", names[seat]);
            if hp < before { Sentence::bad(text) } else { Sentence::good(text) }
        }
        Event::Revived { seat, hp, ref reason } => {
            Sentence::good(format!("The host revives {} with {hp} HP: {reason}", names[seat]))
        }
        Event::SwarmStruck { swarm, ref tributes } => Sentence::bad(format!(
            "The {} falls upon {}. The day stands still while they run. Whoever ends a round at \
             or under the threshold dies, and only deaths make a Swarm subside.",
            chase::narrate::swarm(swarm),
            names.list(tributes.iter().copied())
        )),
        // No heading, so that the Games' rounds keep their numbers in a summary.
        Event::Swarm(ChaseEvent::RoundBegan { round, threshold }) => {
            Sentence::plain(format!("Swarm round {round}: stay above {threshold} Stamina."))
        }
        Event::Swarm(ref event) => chase::narrate::event(event, names, "HP"),
        Event::SwarmEnded { ref survivors, by_host } => {
            let how = if by_host { "The host calls the Swarm off. " } else { "" };
            let who = match survivors.as_slice() {
                [] => "Nobody".into(),
                seats => names.list(seats.iter().copied()),
            };
            Sentence::plain(format!("{how}{who} got away, and the day goes on."))
        }
        // The table tells of these itself.
        Event::Quit { .. } | Event::SponsorRolled { .. } => return None,
    })
}

fn poster(seat: SeatId, on_orders: bool, names: &Names) -> String {
    format!("{}{}", names[seat], if on_orders { ", on standing orders," } else { "" })
}

fn attack(blow: Blow, names: &Names) -> Sentence {
    let Blow { attack, defence, damage, hp, .. } = blow;
    let (attacker, defender) =
        (poster(blow.attacker, blow.on_orders, names), &names[blow.defender]);
    let difference = attack.abs_diff(defence);
    let rolls = format!("{attacker} attacks {defender}: {attack} against {defence}");
    if difference == 0 {
        return Sentence::plain(format!("{rolls}. Equal rolls do no damage."));
    }
    if damage == 0 {
        return Sentence::plain(format!("{rolls}. The difference, {difference}, is odd: a miss."));
    }
    let weapon = if damage > difference {
        format!(", and a weapon adds {WEAPON_BONUS}")
    } else {
        String::new()
    };
    Sentence::bad(format!(
        "{rolls}. The difference, {difference}, is even{weapon}: {defender} loses {damage} HP and \
         has {hp} left."
    ))
}

pub(super) fn gift(gift: Gift) -> &'static str {
    match gift {
        Gift::FoodOrWater => "food or water",
        Gift::Food => "food",
        Gift::Water => "water",
        Gift::Medicine => "medicine",
        Gift::Weapon => "a weapon",
        Gift::Tool => "a tool",
    }
}

fn effect(gift: Gift, restored: u32, hp: u32) -> String {
    match gift {
        Gift::Tool => String::new(),
        Gift::Weapon => format!(": being armed adds {WEAPON_BONUS} to every damaging hit"),
        _ if restored == 0 => format!(", but {hp} HP is already full"),
        _ => format!(": {} + {restored} = {hp} HP", hp.saturating_sub(restored)),
    }
}

pub(super) fn orders(orders: Orders, names: &Names) -> String {
    let target = &names[orders.target];
    match orders.flee_under {
        0 => format!("attack {target}, and never flee"),
        hp => format!("attack {target} until under {hp} HP, then flee"),
    }
}
