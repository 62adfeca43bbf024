//! Which moves are legal, and why the others are not. No reason may rest on a pending secret.

use super::rules::{Choice, Variant};
use super::state::{FollowTheLeader, Phase};
use crate::game::{Arg, Move, Names, Refusal, SeatId};

pub enum Action {
    Vote { seat: SeatId, candidate: SeatId },
    Choose { seat: SeatId, choice: Choice },
    Suspect { leader: SeatId, suspect: Option<SeatId> },
    Scapegoat { suspect: SeatId, scapegoat: Option<SeatId> },
}

type Checked = Result<Action, Refusal>;

pub fn check(game: &FollowTheLeader, seat: SeatId, words: &Move, names: &Names) -> Checked {
    refuse_if(game.winner().is_some(), "The game is over.")?;
    refuse_if(!game.alive.contains(seat), "You are out of the game, but you can stay and watch.")?;
    let mover = Mover { game, seat, names };
    match words.parts() {
        ("vote", args) => mover.vote(args),
        ("rebel", []) => mover.choose(Choice::Rebel),
        ("follow", []) => mover.choose(Choice::Follow),
        ("suspect", args) => mover.suspect(args),
        ("scapegoat", args) => mover.scapegoat(args),
        ("pass", []) => mover.pass(),
        _ => Err(words.unknown()),
    }
}

fn refuse_if(wrong: bool, reason: &str) -> Result<(), Refusal> {
    if wrong { Err(reason.into()) } else { Ok(()) }
}

/// A living player who wants to move.
struct Mover<'a> {
    game: &'a FollowTheLeader,
    seat: SeatId,
    names: &'a Names,
}

impl Mover<'_> {
    fn vote(&self, args: &[Arg]) -> Checked {
        refuse_if(
            !self.game.held_vote,
            "This table has no vote: its first Leader was picked or named.",
        )?;
        refuse_if(self.game.phase != Phase::Vote, "The vote is over.")?;
        let candidate = self.other_player(args, "vote for")?;
        Ok(Action::Vote { seat: self.seat, candidate })
    }

    fn choose(&self, choice: Choice) -> Checked {
        let Self { game, seat, .. } = *self;
        refuse_if(game.phase == Phase::Vote, "The vote for the first Leader comes first.")?;
        refuse_if(self.leads(), "You are the Leader, so you neither rebel nor follow.")?;
        refuse_if(game.round.carried.contains(seat), "You are immune, and sit this round out.")?;
        refuse_if(game.phase != Phase::Choices, "This round's choices are closed.")?;
        Ok(Action::Choose { seat, choice })
    }

    fn suspect(&self, args: &[Arg]) -> Checked {
        self.check_suspects_exist()?;
        refuse_if(!self.leads(), "Only the Leader can suspect somebody.")?;
        let phase = self.game.phase;
        refuse_if(phase == Phase::Choices, "You can suspect somebody once all choices are in.")?;
        refuse_if(phase != Phase::Suspicion, "You have had your chance to suspect this round.")?;
        let suspect = self.exposed_player(args, "suspect")?;
        Ok(Action::Suspect { leader: self.seat, suspect: Some(suspect) })
    }

    fn scapegoat(&self, args: &[Arg]) -> Checked {
        self.check_suspects_exist()?;
        refuse_if(!self.is_cornered(), "Only a suspect whose roll fails can name a scapegoat.")?;
        let scapegoat = self.exposed_player(args, "scapegoat")?;
        Ok(Action::Scapegoat { suspect: self.seat, scapegoat: Some(scapegoat) })
    }

    fn pass(&self) -> Checked {
        let asked = self.game.asked().contains(self.seat);
        match self.game.phase {
            Phase::Vote if asked => Err("You cannot pass: vote for another player.".into()),
            Phase::Choices if asked => Err("You cannot pass: rebel or follow.".into()),
            Phase::Suspicion if asked => Ok(Action::Suspect { leader: self.seat, suspect: None }),
            Phase::Scapegoat if asked => {
                Ok(Action::Scapegoat { suspect: self.seat, scapegoat: None })
            }
            _ => {
                let awaited = self.names.list(self.game.unanswered());
                Err(format!("You have nothing to pass on. The table waits for {awaited}.").into())
            }
        }
    }

    fn leads(&self) -> bool {
        self.game.leader == Some(self.seat)
    }

    fn is_cornered(&self) -> bool {
        self.game.phase == Phase::Scapegoat && self.game.round.suspect == Some(self.seat)
    }

    fn check_suspects_exist(&self) -> Result<(), Refusal> {
        match self.game.setup.variant {
            Variant::TugOfWar => Err("Tug of War has no suspects or scapegoats.".into()),
            Variant::NoMercy => Err("No Mercy has no suspects or scapegoats.".into()),
            Variant::Classic => refuse_if(
                self.game.round.few,
                "A round that begins with three players has no suspects or scapegoats.",
            ),
        }
    }

    fn other_player(&self, args: &[Arg], verb: &str) -> Result<SeatId, Refusal> {
        let reason = match *args {
            [Arg::Seat(target)] if target == self.seat => format!("You cannot {verb} yourself."),
            [Arg::Seat(target)] if self.game.alive.contains(target) => return Ok(target),
            [Arg::Seat(target)] => format!("{} is out of the game.", self.names[target]),
            _ => format!("Name one player to {verb}."),
        };
        Err(reason.into())
    }

    fn exposed_player(&self, args: &[Arg], verb: &str) -> Result<SeatId, Refusal> {
        let target = self.other_player(args, verb)?;
        if self.game.exposed().contains(target) {
            return Ok(target);
        }
        let shield = if self.game.leader == Some(target) { "the Leader" } else { "immune" };
        Err(format!("You cannot {verb} {}, who is {shield}.", self.names[target]).into())
    }
}
