//! What a player can do: answer, and roll.

use super::super::Freeform;
use super::super::phrases::{Kind, key};
use super::super::state::Open;
use crate::game::{Holds, Prompt, SeatId, Verb};

/// What the host asked for, if anything, is its first verb.
pub(in super::super) fn prompt(game: &Freeform, seat: SeatId) -> Prompt {
    let roll = Verb::new("roll", "Roll any dice in public, with a label if you like.")
        .text("dice")
        .holding(Holds::Dice)
        .example("1d20+6 # dex save");
    let Some(open) = game.open.as_ref().filter(|open| open.asked.contains(seat)) else {
        let (state, why) = match &game.open {
            _ if !game.living.contains(seat) => ("You are out.", "You are out."),
            Some(_) => ("The host is asking others.", "That question is not for you."),
            None => ("The host has the floor.", "The host has no question open."),
        };
        return Prompt::new(state, [roll], "").without("answer", why);
    };
    let (text, has_answered) = (&open.question.text, open.answered.contains(seat));
    let owes = open.waiting_on().contains(seat);
    match open.dice() {
        Some(_) if has_answered => Prompt::new("You have made the roll that counts.", [roll], "")
            .without("answer", "The host asked for a roll, and you have made it."),
        Some(dice) => {
            let asked = Verb::new("roll", format!("Roll {dice}. This one counts.")).suggested(true);
            Prompt::new(text, [asked, roll], "roll")
                .without("answer", "The host asked for a roll. Play `roll`.")
        }
        None => {
            let change = if has_answered { " (You can still change your answer.)" } else { "" };
            let verbs = [answer(game, open, seat).suggested(!has_answered), roll];
            Prompt::new(format!("{text}{change}"), verbs, if owes { "no answer" } else { "" })
        }
    }
}

fn answer(game: &Freeform, open: &Open, seat: SeatId) -> Verb {
    let help = if open.host_sees {
        "Only the host sees your answer until the reveal, and you can change it."
    } else {
        "Nobody sees your answer until the reveal, and you can change it."
    };
    let verb = Verb::new("answer", help).secret();
    match &open.question.kind {
        Kind::Text | Kind::Roll(_) => verb.text("text"),
        Kind::Number { low, high } => verb.number("number", *low..=*high),
        Kind::Player if game.living.len() == 1 => verb.seat("player", game.living),
        Kind::Player => verb.seat("player", game.living.without(seat)),
        Kind::Choice(choices) => {
            let words: Vec<String> = choices.iter().map(|choice| key(choice)).collect();
            verb.word("choice", words.iter().map(String::as_str))
        }
    }
}
