//! Each event as a sentence that shows its working.

use super::event::{Claim, Event, Fate};
use super::rules::{Attempt, Choice, Dice, Throw};
use crate::game::{Names, SeatId, Sentence, count};
use crate::text;

pub fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
    Some(match *event {
        Event::RoundBegan { number, leader, players } => Sentence::round(format!(
            "Round {number}: {} leads, with {players} players left.",
            names[leader]
        )),
        Event::FinalBegan { finalists: [one, other] } => {
            Sentence::round(format!("The final: {} against {}.", names[one], names[other]))
        }
        Event::Crowned { seat, claim } => Sentence::good(crowning(names[seat].as_str(), claim)),
        Event::Spotlit { seat, attempt, fate } => spotlight(names[seat].as_str(), attempt, fate),
        Event::Battled { throws, loser } => battle(throws, loser, names),
        Event::Forfeited { seat } => {
            Sentence::bad(format!("{} has missed two prompts in a row, and forfeits.", names[seat]))
        }
        Event::NoScapegoat { suspect } => {
            Sentence::bad(format!("{} has no scapegoat, and is out.", names[suspect]))
        }
        Event::Deposed { leader, immune, by, roll } => Sentence::bad(format!(
            "{} is deposed, {}. {} now leads, and the Leader's roll is {roll}.",
            names[leader],
            downfall(immune),
            names[by]
        )),
        Event::RebellionWon { leader, roll, immune } => Sentence::bad(format!(
            "Rebellion! Every Rebel rolled higher than {roll}. {} is overthrown, {}.",
            names[leader],
            downfall(immune)
        )),
        _ => {
            let text = election(event, names)
                .or_else(|| immunity(event, names))
                .or_else(|| choices(event, names))
                .or_else(|| rolling(event, names));
            Sentence::plain(text?)
        }
    })
}

fn election(event: &Event, names: &Names) -> Option<String> {
    Some(match *event {
        Event::VoteOpened => "Everybody votes in secret for the first Leader.".into(),
        Event::Voted { seat, again: false } => format!("{} has voted.", names[seat]),
        Event::Voted { seat, again: true } => format!("{} has voted again.", names[seat]),
        Event::SecretVote { seat, candidate } => {
            format!("{} secretly votes for {}.", names[seat], names[candidate])
        }
        Event::Abstained { seat } => format!("{} abstains.", names[seat]),
        Event::Tallied { candidate, ref voters, void } => format!(
            "{} gets {}, from {}{}.",
            names[candidate],
            count(voters.len() as i64, "vote"),
            names.list(voters.iter().copied()),
            if void { ", but has left the game" } else { "" }
        ),
        Event::RolledOff { ref throws } => {
            let rolls =
                throws.iter().map(|throw| format!("{} rolls {}", names[throw.seat], throw.roll));
            format!("To break the tie, {} on a d{}.", text::list(rolls, "and"), throws.first()?.die)
        }
        Event::NamedLeaderAbsent { ref name } => {
            format!("The host named {name} as the first Leader, but no player has that name.")
        }
        _ => return None,
    })
}

fn immunity(event: &Event, names: &Names) -> Option<String> {
    let are = |seats: &[SeatId]| {
        let verb = if seats.len() == 1 { "is" } else { "are" };
        format!("{} {verb}", names.list(seats.iter().copied()))
    };
    let few = "With three players, there is no suspecting and no immunity";
    Some(match *event {
        Event::ImmunityCarried { ref seats } => format!("{} immune this round.", are(seats)),
        Event::FewLeft { ref cancelled } if cancelled.is_empty() => format!("{few}."),
        Event::FewLeft { ref cancelled } => {
            format!("{few}, so {} no longer immune.", are(cancelled))
        }
        Event::ImmunityCancelled { ref seats } => {
            format!(
                "A tie with a deposed Leader is worth nothing, so {} no longer immune.",
                are(seats)
            )
        }
        Event::RoundSkipped { leader } => format!(
            "Everybody but the Leader is immune, so the round is skipped. {} keeps the crown.",
            names[leader]
        ),
        _ => return None,
    })
}

fn choices(event: &Event, names: &Names) -> Option<String> {
    Some(match *event {
        Event::Chose { seat, again: false } => format!("{} has chosen.", names[seat]),
        Event::Chose { seat, again: true } => format!("{} has chosen again.", names[seat]),
        Event::SecretChoice { seat, choice } => {
            format!("{} secretly chooses to {}.", names[seat], choice.verb())
        }
        Event::FollowedByDefault { seat } => format!("{} follows by default.", names[seat]),
        Event::AnswerWithdrawn { seat } => {
            format!("The seat's secret answer is withdrawn, and {} decides afresh.", names[seat])
        }
        Event::ChoiceInherited { seat } => {
            format!("Choices are closed, so {} plays the one that was made.", names[seat])
        }
        Event::SuspectSought { leader } => {
            format!("All choices are in. {} may suspect somebody.", names[leader])
        }
        Event::Suspected { leader, suspect: None } => format!("{} suspects nobody.", names[leader]),
        Event::Suspected { leader, suspect: Some(suspect) } => {
            let Dice { suspect: die, standard: usual, .. } = Dice::ORIGINAL;
            return choices(&Event::SuspectMarked { leader, suspect, die, usual }, names);
        }
        Event::SuspectMarked { leader, suspect, die, usual } => format!(
            "{} suspects {}, who will roll a d{die} instead of a d{usual}.",
            names[leader], names[suspect]
        ),
        _ => return None,
    })
}

fn rolling(event: &Event, names: &Names) -> Option<String> {
    Some(match *event {
        Event::LeaderRerolled { leader, roll } | Event::LeaderRolled { leader, roll } => {
            let throw = Throw { seat: leader, die: Dice::ORIGINAL.standard, roll };
            leaders_throw(throw, Dice::ORIGINAL.leaders_rolls().into_inner(), names)
        }
        Event::LeaderThrew { throw, least, most } => leaders_throw(throw, (least, most), names),
        Event::Scapegoated { suspect, scapegoat } => {
            format!("{} names {} as scapegoat.", names[suspect], names[scapegoat])
        }
        Event::Unmasked { seat, choice } => {
            format!("{} had chosen to {}, and never gets to roll.", names[seat], choice.verb())
        }
        Event::RebellionFailed { leader, roll } => format!(
            "Not every Rebel rolled higher than {roll}, so {} stays in the game.",
            names[leader]
        ),
        _ => return None,
    })
}

fn leaders_throw(throw: Throw, (least, most): (u32, u32), names: &Names) -> String {
    let (name, Throw { die, roll, .. }) = (&names[throw.seat], throw);
    if (least..=most).contains(&roll) {
        format!("{name}, the Leader, rolls {roll} on a d{die}. Rebels need more, Followers less.")
    } else {
        format!(
            "{name} rolls {roll} on a d{die}, which is not from {least} to {most}, and rolls again."
        )
    }
}

fn spotlight(name: &str, attempt: Attempt, fate: Fate) -> Sentence {
    let Attempt { choice, die, roll, against } = attempt;
    let chooses = match choice {
        Choice::Rebel => "rebels",
        Choice::Follow => "follows",
    };
    let working =
        format!("{name} {chooses}, rolls {roll} on a d{die} against the Leader's {against}");
    match fate {
        Fate::Survives => Sentence::good(format!("{working}, and survives.")),
        Fate::Immune => Sentence::good(format!("{working}, and is immune this round and next.")),
        Fate::Coup => Sentence::good(format!("{working}, and seizes the crown.")),
        Fate::Cornered => Sentence::bad(format!("{working}, and fails, but may name a scapegoat.")),
        Fate::Out if attempt.ties() => {
            Sentence::bad(format!("{working}, and is out: with three players, a tie fails."))
        }
        Fate::Out => Sentence::bad(format!("{working}, and is out.")),
    }
}

fn battle(throws: [Throw; 2], loser: Option<SeatId>, names: &Names) -> Sentence {
    let [one, other] =
        throws.map(|Throw { seat, die, roll }| format!("{} rolls {roll} on a d{die}", names[seat]));
    match loser {
        Some(loser) => Sentence::bad(format!("{one} and {other}, so {} is out.", names[loser])),
        None => Sentence::plain(format!("{one} and {other}, so both roll again.")),
    }
}

fn downfall(immune: bool) -> &'static str {
    if immune { "but is immune and stays in the game" } else { "and is out" }
}

fn crowning(name: &str, claim: Claim) -> String {
    let takes_crown = |rank: &str, roll: u32, shared: bool| {
        let (has, pick) = if shared { ("shares", " by a random pick") } else { ("has", "") };
        format!("{name} {has} the {rank} surviving roll, {roll}, and takes the crown{pick}.")
    };
    match claim {
        Claim::Picked => format!("{name} is picked as the first Leader."),
        Claim::Named => format!("The host has named {name} as the first Leader."),
        Claim::PickedForLackOfVotes => {
            format!("There is no vote to count, so {name} is picked as the first Leader.")
        }
        Claim::Elected => format!("{name} has the most votes, and is the first Leader."),
        Claim::WonRollOff => format!("{name} rolls highest, and is the first Leader."),
        Claim::StandIn => format!("The Leader has left, so {name} is picked to lead the round."),
        Claim::HighestRoll { roll, shared } => takes_crown("highest", roll, shared),
        Claim::LowestRoll { roll, shared } => {
            format!("Peaceful Handover: nobody rebelled. {}", takes_crown("lowest", roll, shared))
        }
        Claim::Kept => format!("Nobody who rolled has survived, so {name} keeps the crown."),
        Claim::PickedForLackOfHeirs => {
            format!(
                "Neither the Leader nor anybody who rolled is left, so {name} is picked to lead."
            )
        }
        Claim::KeptAfterCoup => format!("{name} seized the crown last, and keeps it."),
    }
}
