//! Events as sentences.

use super::event::{
    Choice, Cost, Deed, Drawback, Ending, Event, Foil, Hit, Landing, Maneuver, Side,
};
use super::terms::{Class, Team, Trait};
use crate::game::{Names, SeatId, Sentence, count};
use crate::text;

pub fn tell(event: &Event, names: &Names) -> Option<Sentence> {
    Some(match *event {
        Event::MusterBegan => Sentence::plain("Muster: the teams form up, and nobody attacks."),
        Event::DayBegan { day, .. } => Sentence::round(format!("Day {day}")),
        Event::Hit(hit) => Sentence::bad(tell_hit(hit, names)),
        Event::Lost { seat, bars: 0, .. } => {
            Sentence::plain(format!("{} has only 1 bar, and keeps it.", names[seat]))
        }
        Event::Saved { seat, medic } => Sentence::good(format!(
            "{} gives first aid, and {} lives on with 1 bar.",
            names[medic], names[seat]
        )),
        Event::Lost { seat, cost, bars, left } => {
            let (name, bars, cause) = (&names[seat], count(bars, "bar"), tell_cost(cost));
            Sentence::bad(format!("{name} loses {bars} {cause} and has {left} left."))
        }
        Event::Gained { seat, bars, now } => {
            Sentence::good(format!("{} gains {} and has {now}.", names[seat], count(bars, "bar")))
        }
        Event::Unlocked { seat, secret } => {
            Sentence::good(tell_unlocking(names[seat].as_str(), secret))
        }
        Event::Died { seat, killer: Some(killer) } => {
            Sentence::bad(format!("{} kills {}.", names[killer], names[seat]))
        }
        Event::Died { seat, killer: None } => Sentence::bad(format!("{} dies.", names[seat])),
        Event::Dismantled { team, .. } => {
            Sentence::bad(format!("{team} has lost its Leader and is dismantled."))
        }
        _ => Sentence::plain(
            tell_setup(event, names)
                .or_else(|| tell_play(event, names))
                .or_else(|| tell_sealed(event, names))?,
        ),
    })
}

fn tell_setup(event: &Event, names: &Names) -> Option<String> {
    Some(match *event {
        Event::EnlistingBegan { teams } => {
            let teams = text::list(Team::first(teams).map(|team| team.to_string()), "or");
            format!("Pick a team: {teams}. The first to claim Leader of a team gets it.")
        }
        Event::Enlisted { seat, team, dealt } => {
            format!("{} {} {team}.", names[seat], if dealt { "is dealt to" } else { "joins" })
        }
        Event::TookLead { seat, team, dealt } => {
            format!(
                "{} {} Leader of {team}.",
                names[seat],
                if dealt { "is drawn as" } else { "claims" }
            )
        }
        Event::AssigningBegan => "The teams are set. The Leaders assign the classes.".into(),
        Event::Assigned { troop, class, by } => {
            let makes = by.map_or("The die makes".into(), |by| format!("{} makes", names[by]));
            format!("{makes} {} {}.", names[troop], class.with_article())
        }
        Event::Reinforced { seat, bars, now } => {
            let (name, bars) = (&names[seat], count(bars, "bar"));
            format!("{name} gets {bars} of the smaller team's reserves and has {now}.")
        }
        Event::TraitDealt { troop, secret: None } => {
            format!("{} has no secret trait.", names[troop])
        }
        Event::TraitDealt { troop, secret: Some(secret) } => {
            format!("{}'s secret trait is {}: {}.", names[troop], secret.name(), secret.promise())
        }
        _ => return None,
    })
}

fn tell_play(event: &Event, names: &Names) -> Option<String> {
    Some(match *event {
        Event::TurnBegan { side: Side::Team(team) } => format!("It is {team}'s turn."),
        Event::TurnBegan { side: Side::Exiles } => "It is the exiles' turn.".into(),
        Event::TruceBegan { last_day } => {
            format!(
                "A truce holds: no Leader can be attacked before day {}.",
                last_day.saturating_add(1)
            )
        }
        Event::TruceEnded => "The truce is over. Leaders can be attacked.".into(),
        Event::Passed { seat, silent: false } => format!("{} passes.", names[seat]),
        Event::Moved { troop, class, deed, ordered_by } => {
            let order = ordered_by.map(|leader| format!("On {}'s Order, ", names[leader]));
            let deed = tell_deed(troop, class, deed, names);
            format!("{}{} {deed}.", order.unwrap_or_default(), names[troop])
        }
        Event::Maneuvered { leader, ref maneuver } => {
            format!("{} {}.", names[leader], tell_maneuver(maneuver, names))
        }
        Event::Warded { target, partner, .. } => {
            format!("{}, back-to-back with {}, wards it off.", names[partner], names[target])
        }
        Event::ShellsCounted { tank, shells } => {
            format!("{} now has {}.", names[tank], count(shells, "shell"))
        }
        Event::Ruled { seat, change: 0, now, ref reason } => {
            format!("The host rules that {} stays at {}: {reason}", names[seat], count(now, "bar"))
        }
        Event::Ruled { seat, change, now, ref reason } => {
            let (name, bars) = (&names[seat], count(change.unsigned_abs(), "bar"));
            let fate = if change < 0 { "loses" } else { "gains" };
            format!("The host rules that {name} {fate} {bars} and has {now}: {reason}")
        }
        Event::Scattered { ref survivors, may_join, .. } => {
            let join = may_join.map(|team| format!(", join {team}")).unwrap_or_default();
            format!(
                "{} may go into exile{join} or withdraw.",
                names.list(survivors.iter().copied())
            )
        }
        Event::Chose { seat, choice } => match choice {
            Choice::Exile => format!("{} goes into exile.", names[seat]),
            Choice::Join(team) => format!("{} goes over to {team}.", names[seat]),
            Choice::Withdraw => format!("{} withdraws from the war.", names[seat]),
        },
        Event::Succeeded { team, heir, bars } => {
            format!("{} takes over as Leader of {team}, with {}.", names[heir], count(bars, "bar"))
        }
        Event::Ended { ending } => match ending {
            Ending::LastTeam(team) => format!("{team} is the last team standing."),
            Ending::LastPlayer(seat) => format!("{} is the last one standing.", names[seat]),
            Ending::NoTeamLeft => "No team is left standing.".into(),
            Ending::Stalemate => "Nobody who is left can deal any damage.".into(),
            Ending::HeldTheField(team) => {
                format!("Nobody who is left can deal any damage, and {team} holds the field.")
            }
            Ending::DayLimit => "The last day is over.".into(),
        },
        _ => return None,
    })
}

/// A plan is told only as it is carried out. Until then, its team finds it among their secrets.
fn tell_sealed(event: &Event, names: &Names) -> Option<String> {
    Some(match *event {
        Event::Revealed { first: Some(team) } => {
            format!("The moves are revealed, and {team} is drawn to go first.")
        }
        Event::Revealed { first: None } => "The moves are revealed.".into(),
        Event::StruckInFalling { troop } => format!("{} strikes even as they fall.", names[troop]),
        Event::Foiled { seat, ref plan, by } => {
            let why = match by {
                Foil::OwnFall => "is out of the fight",
                Foil::Loss => "finds somebody in it gone",
                Foil::FullGuard => "finds the Leader with three guards",
                Foil::NoTroops => "no longer has the troops for it",
            };
            format!("{} had sealed {}, but {why}.", names[seat], plan.describe(names))
        }
        _ => return None,
    })
}

fn tell_deed(troop: SeatId, class: Class, deed: Deed, names: &Names) -> String {
    let targets = names.list(deed.attacked());
    match deed {
        Deed::Attack(_) if class == Class::Attacker => {
            format!("makes a Regular Attack on {targets}")
        }
        Deed::Attack(_) if class == Class::Medic => format!("makes a Weak Attack on {targets}"),
        Deed::Attack(_) => format!("attacks {targets}"),
        Deed::Special(_) => {
            format!("makes a Special Attack on {targets}, and will take double next")
        }
        Deed::LongRange(..) => format!("takes a Long-Range Shot at {targets}"),
        Deed::PointBlank(_) => {
            format!("shoots {targets} Point Blank, and will take double from them")
        }
        Deed::Fire(_) => format!("fires at {targets}"),
        Deed::Defend(ward) => format!("defends {}", names[ward]),
        Deed::Aim(target) => format!("aims at {}", names[target]),
        Deed::Heal(patient) if patient == troop => "heals themselves".into(),
        Deed::Heal(patient) => format!("heals {}", names[patient]),
        Deed::TweakBars(tank) => format!("tweaks {}'s armour", names[tank]),
        Deed::TweakShells(tank) => format!("tweaks {} for 2 more shells", names[tank]),
    }
}

fn tell_maneuver(maneuver: &Maneuver, names: &Names) -> String {
    let list = |seats: &[SeatId]| names.list(seats.iter().copied());
    match *maneuver {
        Maneuver::Rally(ref guards) => format!("rallies {} to stand guard", list(guards)),
        Maneuver::BackToBack(one, other) => format!("sets {} back-to-back", list(&[one, other])),
        Maneuver::DefenderSwap(one, other) => format!("has {} swap posts", list(&[one, other])),
        Maneuver::DriveBy => "calls a Drive-by".into(),
        Maneuver::CannonBall { defender, target } => {
            format!("launches {} at {} as a Cannon Ball", names[defender], names[target])
        }
        Maneuver::Ambush { ref attackers, tank } => {
            format!("sends {} to ambush {}", list(attackers), names[tank])
        }
    }
}

/// Such as "Cy, defending Bob, loses 4 bars (6 + 1 for Veteran, split to 4) and has 12 left."
fn tell_hit(hit: Hit, names: &Names) -> String {
    let (taker, target) = (&names[hit.taker], &names[hit.target]);
    let who = match hit.landing {
        _ if hit.taker == hit.target => taker.to_string(),
        Landing::Guard => format!("{taker}, guarding {target},"),
        _ => format!("{taker}, defending {target},"),
    };
    let steps = [
        hit.veteran.then(|| " + 1 for Veteran".into()),
        (hit.landing == Landing::Split).then(|| format!(", split to {}", hit.share)),
        hit.doubled.map(|drawback| match drawback {
            Drawback::Special => ", doubled after a Special".into(),
            Drawback::PointBlank => ", doubled after a Point Blank".into(),
        }),
        hit.thick_skin.then(|| ", less 1 for Thick Skin".into()),
    ];
    let steps: String = steps.into_iter().flatten().collect();
    let working = if steps.is_empty() { steps } else { format!(" ({}{steps})", hit.base) };
    format!("{who} loses {}{working} and has {} left.", count(hit.damage, "bar"), hit.left)
}

fn tell_cost(cost: Cost) -> &'static str {
    match cost {
        Cost::Counter => "to the counterattack",
        Cost::Launch => "in the launch",
        Cost::Chaos => "in the chaos",
        Cost::LastStand => "to the Last Stand",
    }
}

fn tell_unlocking(name: &str, secret: Trait) -> String {
    let effect = match secret {
        Trait::SecondWind => "",
        Trait::Veteran => ": their attacks now deal 1 more",
        Trait::ThickSkin => ": blows now deal them 1 less",
        Trait::LastStand => ": their killer loses 2 bars, but not the last",
    };
    format!("{name} unlocks {}{effect}.", secret.name())
}
