//! What each player is asked.

use super::rules::{BATTLE_DIE, SUSPECTED_DIE, SUSPECTS_BATTLE_DIE, Variant};
use super::state::{FollowTheLeader, Phase};
use crate::game::{Names, Prompt, SeatId, Verb};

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
    let verbs = [vote.seat("player", game.alive.without(seat)).secret()];
    if game.answered.contains(seat) {
        Prompt::new("You can change your vote until the last one is in.", verbs, "")
    } else {
        Prompt::new("Who should be the first Leader?", verbs, "abstain")
    }
}

fn choice(game: &FollowTheLeader, seat: SeatId, leader: &str) -> Prompt {
    let (rebel, follow) = match game.variant {
        Variant::Classic => (". If every Rebel does, the Leader falls", ""),
        Variant::TugOfWar => {
            (", on a die 20 smaller than the last", ", on a die 20 larger than the last")
        }
        Variant::NoMercy => (" and seize the crown", ""),
    };
    let verbs = [
        Verb::new("rebel", format!("Roll higher than the Leader to survive{rebel}.")).secret(),
        Verb::new("follow", format!("Roll lower than the Leader to survive{follow}.")).secret(),
    ];
    if game.answered.contains(seat) {
        Prompt::new("You can change your choice until the last one is in.", verbs, "")
    } else {
        let question = format!("{leader} leads. Do you rebel or follow?");
        Prompt::new(question, verbs, "follow, or forfeit on a second miss in a row")
    }
}

fn suspicion(game: &FollowTheLeader) -> Prompt {
    let help = format!("Make a player roll a d{SUSPECTED_DIE}, which hinders a Rebel.");
    let suspect = Verb::new("suspect", help).seat("player", game.exposed());
    Prompt::new("Whom do you suspect?", [suspect, Verb::new("pass", "Suspect nobody.")], "pass")
}

fn scapegoat(game: &FollowTheLeader) -> Prompt {
    let help = format!(
        "Roll your d{SUSPECTS_BATTLE_DIE} against a player's d{BATTLE_DIE}. The loser is out."
    );
    let verbs = [
        Verb::new("scapegoat", help).seat("player", game.scapegoats()),
        Verb::new("pass", "Name nobody, and be out."),
    ];
    Prompt::new("Your roll failed. Whom do you name as your scapegoat?", verbs, "pass")
}
