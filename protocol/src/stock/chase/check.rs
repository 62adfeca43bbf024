//! Which moves and rulings are legal, and why the others are not.

use super::Pack;
use super::event::{Aim, Deed, Held};
use super::pack::Step;
use crate::game::{Arg, Move, Names, Refusal, SeatId};

/// The largest change that one ruling makes, either way.
pub const MOST_CHANGE: i64 = 1000;

pub enum Action {
    Move(SeatId, Choice),
    Health { seat: SeatId, change: i32, reason: String },
    Stamina { seat: SeatId, change: i32, reason: String },
}

#[derive(Clone, Copy)]
pub enum Choice {
    Run,
    Secondary(Aim),
    Pass,
    Reroll(Held),
    Keep(Held),
}

impl Choice {
    pub fn words(self) -> Move {
        match self {
            Choice::Run => Move::new("run"),
            Choice::Secondary(aim) => Move::new(aim.deed.verb()).seat(aim.target),
            Choice::Pass => Move::new("pass"),
            Choice::Reroll(_) => Move::new("reroll"),
            Choice::Keep(_) => Move::new("keep"),
        }
    }
}

pub fn player_move(
    pack: &Pack,
    seat: SeatId,
    words: &Move,
    names: &Names,
) -> Result<Choice, Refusal> {
    if !pack.living.contains(seat) {
        return Err("You are dead, and can only watch.".into());
    }
    let (step, to_move) = (pack.tributes[seat].step, pack.to_move());
    if step != Step::Done && !to_move.contains(seat) {
        return Err(format!("It is {}'s turn.", names.list(to_move)).into());
    }
    let deed = Deed::ALL.into_iter().find(|deed| deed.verb() == words.verb);
    match (step, words.parts(), deed) {
        (Step::Done, _, Some(_)) if pack.tributes[seat].stamina <= 0 => {
            Err("You have no Stamina left to spend.".into())
        }
        (Step::Done, ..) => Err("Your turn is over for this round.".into()),
        (Step::Primary, ("run", []), _) => Ok(Choice::Run),
        (Step::Primary, ..) => Err("Your primary roll comes first: play `run`.".into()),
        (Step::Holding(held), ("reroll", []), _) => Ok(Choice::Reroll(held)),
        (Step::Holding(held), ("keep", []), _) => Ok(Choice::Keep(held)),
        (Step::Holding(_), ..) => Err("First settle your roll: play `reroll` or `keep`.".into()),
        (Step::Secondary, (_, &[Arg::Seat(target)]), Some(deed)) => {
            if target == seat {
                return Err(format!("You cannot {} yourself.", deed.verb()).into());
            }
            alive(pack, target, names)?;
            Ok(Choice::Secondary(Aim { deed, target }))
        }
        (Step::Secondary, ("pass", []), _) => Ok(Choice::Pass),
        (Step::Secondary, ("run", _), _) => Err("You have already run in this round.".into()),
        (Step::Secondary, ("reroll", _), _) if pack.tributes[seat].rerolls == 0 => {
            Err("You have no reroll left.".into())
        }
        (Step::Secondary, ("reroll" | "keep", _), _) => {
            Err("Your roll stands. A reroll is offered \
            once, right after a primary of 22 to 25, a secondary of 14 or 15 or a missed attack."
                .into())
        }
        (Step::Secondary, ..) => Err(words.unknown()),
    }
}

pub fn ruling(pack: &Pack, words: &Move, names: &Names) -> Result<Action, Refusal> {
    let (
        verb @ ("health" | "stamina"),
        &[Arg::Seat(seat), Arg::Number(change), Arg::Text(ref why)],
    ) = words.parts()
    else {
        return Err(words.unknown());
    };
    alive(pack, seat, names)?;
    if !(-MOST_CHANGE..=MOST_CHANGE).contains(&change) {
        return Err(format!("The change can be from -{MOST_CHANGE} to {MOST_CHANGE}.").into());
    }
    let (change, reason) = (change as i32, why.clone());
    Ok(match verb {
        "health" => Action::Health { seat, change, reason },
        _ => Action::Stamina { seat, change, reason },
    })
}

fn alive(pack: &Pack, seat: SeatId, names: &Names) -> Result<(), Refusal> {
    match (pack.living.contains(seat), pack.dead.contains(seat)) {
        (true, _) => Ok(()),
        (false, true) => Err(format!("{} is dead.", names[seat]).into()),
        (false, false) => Err(format!("{} has left the game.", names[seat]).into()),
    }
}
