//! What each player is asked.

use super::rules::{Choice, Dice, Variant};
use super::state::{FollowTheLeader, Phase};
use crate::game::{Arg, Names, Prompt, SeatId, Verb};

pub fn prompt(game: &FollowTheLeader, seat: SeatId, names: &Names) -> Option<Prompt> {
    if !game.asked().contains(seat) {
        return None;
    }
    match game.phase {
        Phase::Vote => Some(vote(game, seat)),
        Phase::Choices => Some(choice(game, seat, names[game.leader?].as_str())),
        Phase::Suspicion => Some(suspicion(game)),
        Phase::Scapegoat => Some(scapegoat(game)),
        Phase::Rolling | Phase::Final => None,
    }
}

fn vote(game: &FollowTheLeader, seat: SeatId) -> Prompt {
    let vote = Verb::new("vote", "Vote in secret for another player to be the first Leader.");
    let verbs = [vote.alias("elect").seat("player", game.alive.without(seat)).secret()];
    if game.answered.contains(seat) {
        Prompt::new("You can change your vote until the last one is in.", verbs, "")
    } else {
        Prompt::new("Who should be the first Leader?", verbs, "abstain")
    }
}

fn choice(game: &FollowTheLeader, seat: SeatId, leader: &str) -> Prompt {
    let tug = |way| format!(", on a die {} {way} than the last", game.setup.dice.margin());
    let (rebel, follow) = match game.setup.variant {
        Variant::Classic => (". If every Rebel does, the Leader falls".into(), String::new()),
        Variant::TugOfWar => (tug("smaller"), tug("larger")),
        Variant::NoMercy => (" and seize the crown".into(), String::new()),
    };
    let rebel = Verb::new("rebel", format!("Roll higher than the Leader to survive{rebel}."));
    let follow = Verb::new("follow", format!("Roll lower than the Leader to survive{follow}."));
    let verbs = [
        rebel.alias("revolt").alias("r").secret(),
        follow.alias("follow-the-leader").alias("f").secret(),
    ];
    if game.answered.contains(seat) {
        Prompt::new("You can change your choice until the last one is in.", verbs, "")
    } else {
        let question = format!("{leader} leads. Do you rebel or follow?");
        Prompt::new(question, verbs, "follow, or forfeit on a second miss in a row")
    }
}

fn suspicion(game: &FollowTheLeader) -> Prompt {
    let help = format!("Make a player roll a d{}, which hinders a Rebel.", game.setup.dice.suspect);
    let mut suspect = Verb::new("suspect", help).alias("accuse").alias("sus");
    for seat in game.exposed() {
        let Some(round) = &game.previous else { break };
        let Some(attempt) = round.attempts[seat] else { continue };
        let chose = if attempt.choice == Choice::Rebel { "Rebelled" } else { "Followed" };
        suspect = suspect.note(Arg::Seat(seat), format!("{chose} in round {}.", round.number));
    }
    let verbs = [suspect.seat("player", game.exposed()), pass("Suspect nobody.")];
    let leads = "You are the Leader. The others roll against you.";
    Prompt::new("Whom do you suspect?", verbs, "pass")
        .without("rebel", leads)
        .without("follow", leads)
}

fn scapegoat(game: &FollowTheLeader) -> Prompt {
    let Dice { suspect_in_battle, battle, .. } = game.setup.dice;
    let help =
        format!("Roll your d{suspect_in_battle} against a player's d{battle}. The loser is out.");
    let mut blame = Verb::new("scapegoat", help).alias("blame").suggested(true);
    for seat in game.scapegoats() {
        let rolled = game.round.rolled().contains(seat);
        let note = if rolled { "Has rolled and survived." } else { "Has yet to roll." };
        blame = blame.note(Arg::Seat(seat), note);
    }
    let verbs = [blame.seat("player", game.scapegoats()), pass("Name nobody, and be out.")];
    Prompt::new("Your roll failed. Whom do you name as your scapegoat?", verbs, "pass")
}

fn pass(help: &str) -> Verb {
    Verb::new("pass", help).alias("skip").alias("nobody")
}
