//! Prompts and the board.

use super::check::MOST_CHANGE;
use super::event::{Deed, Held};
use super::state::Step;
use super::{Swarm, narrate, play};
use crate::game::{Board, Card, Gauge, Group, Icon, Names, Prompt, SeatId, SeatSet, Verb, count};

pub(super) fn prompt(game: &Swarm, seat: SeatId, names: &Names) -> Option<Prompt> {
    if !game.to_move().contains(seat) {
        return None;
    }
    let (tribute, threshold) = (&game.tributes[seat], game.threshold);
    let standing =
        format!("You have {} Stamina and must end the round above {threshold}.", tribute.stamina);
    Some(match tribute.step {
        Step::Primary => {
            let run = Verb::new("run", "Make your primary roll, and spend 5 to 25 Stamina.");
            Prompt::new(format!("{standing} Run!"), [run], "run, then pass")
        }
        Step::Secondary => {
            let targets = game.living.without(seat);
            let deeds =
                Deed::ALL.map(|deed| Verb::new(deed.verb(), help(deed)).seat("target", targets));
            let verbs = deeds.into_iter().chain([Verb::new("pass", "Save your Stamina.")]);
            Prompt::new(format!("{standing} Spend some on another tribute?"), verbs, "pass")
        }
        Step::Holding(held) => {
            let left = count(tribute.rerolls, "reroll");
            let verbs = [
                Verb::new("reroll", format!("Roll again, for better or worse. You have {left}.")),
                Verb::new("keep", "Let it stand, and save your reroll."),
            ];
            Prompt::new(format!("{standing} {} Reroll it?", stakes(held, names)), verbs, "keep")
        }
        Step::Done => return None,
    })
}

fn help(deed: Deed) -> &'static str {
    match deed {
        Deed::Aid => "Spend 5 to 15 Stamina. They gain three quarters of it.",
        Deed::Impede => "Spend 5 to 15 Stamina. They lose three quarters of it.",
        Deed::Attack => "Spend 5 to 15 Stamina, hit or miss, to attack their health.",
    }
}

fn stakes(held: Held, names: &Names) -> String {
    match held {
        Held::Primary { roll } => format!("This run would cost you {roll}."),
        Held::Secondary { aim, roll } => {
            let (target, effect) = (&names[aim.target], play::effect(roll));
            match aim.deed {
                Deed::Aid => format!("It would cost you {roll} to give {target} {effect}."),
                Deed::Impede => format!("It would cost you {roll} to take {effect} from {target}."),
                Deed::Attack => format!("It would cost you {roll} to attack {target}."),
            }
        }
        Held::Miss { target } => format!("Your attack on {} missed.", names[target]),
    }
}

pub(super) fn rulings(game: &Swarm) -> Prompt {
    let verb = |name, what| {
        Verb::new(name, format!("Take {what} away (-5) or give it (5), in public."))
            .seat("player", game.living)
            .number("change", -MOST_CHANGE..=MOST_CHANGE)
            .text("reason")
    };
    let verbs = [verb("health", "health"), verb("stamina", "Stamina")];
    Prompt::new("You may step in at any time.", verbs, "")
}

pub(super) fn board(game: &Swarm, names: &Names) -> Board {
    let group = |name, seats: SeatSet| {
        Group::new(name, game.ladder(seats).into_iter().map(|seat| card(game, seat)))
    };
    let (pack, title) = match (game.subsided, game.round) {
        (true, round) => ("Survivors", format!("Round {round}: the Swarm has subsided")),
        (false, round) => ("The pack", format!("Round {round}: stay above {}", game.threshold)),
    };
    let groups = [group(pack, game.living), group("Out", game.tributes.seats() - game.living)];
    let mut board = Board::new(title, game.round, groups)
        .fact("Swarm", narrate::swarm(game.setup.swarm))
        .fact("Threshold", game.threshold)
        .fact("Dead", format!("{} of {}", game.dead.len(), game.starters().len()));
    if game.setup.mercy {
        board = board.fact("Mercy", format!("at {} dead", game.deaths_for_mercy()));
    }
    let unfinished = game.unfinished();
    let to_come = game.order.iter().copied().filter(|&seat| unfinished.contains(seat));
    if game.setup.in_turns && !unfinished.is_empty() {
        board = board.fact("Still to move", names.list(to_come));
    }
    board
}

fn card(game: &Swarm, seat: SeatId) -> Card {
    let tribute = &game.tributes[seat];
    let card = Card::new(seat)
        .gauge(Gauge::new("Stamina", tribute.stamina, game.setup.stamina).danger(game.threshold))
        .gauge(Gauge::new("Health", tribute.health, game.setup.health));
    if game.dead.contains(seat) {
        let fate = if tribute.health == 0 { "died of wounds" } else { "overwhelmed" };
        return card.out(true).tag(Icon::Skull, fate);
    }
    if !game.living.contains(seat) {
        return card.out(true).tag(Icon::Flag, "left");
    }
    if game.subsided {
        return card;
    }
    let has_run = !matches!(tribute.step, Step::Primary | Step::Holding(Held::Primary { .. }));
    card.tag_if(tribute.stamina <= game.threshold, Icon::Warning, "needs aid")
        .tag_if(has_run, Icon::Check, "has run")
        .tag_if(tribute.rerolls > 0, Icon::Dice, &count(tribute.rerolls, "reroll"))
}
