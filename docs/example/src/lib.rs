//! Pig: throw as often as you dare, but a 1 loses the pot. `docs/new-game.md` walks through it.

use rollbook_protocol::game::{
    Board, Bot, Card, Game, GameInfo, Games, Gauge, Group, Icon, Move, Names, OptionSpec, Options,
    Outcome, PerSeat, Prompt, Refusal, SeatId, SeatSet, Sentence, Turn, Verb,
};
use serde::{Deserialize, Serialize};

/// So that the game ends even if everybody falls silent.
const ROUNDS: u32 = 20;

pub fn games() -> Games {
    Games::stock().with::<Pig>()
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pig {
    goal: u32,
    scores: PerSeat<u32>,
    playing: SeatSet,
    round: u32,
    /// Those who have not had their turn this round.
    to_come: SeatSet,
    thrower: Option<SeatId>,
    pot: u32,
}

pub enum Action {
    Throw(SeatId),
    Hold(SeatId),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    RoundBegan { round: u32 },
    TurnBegan { seat: SeatId },
    Threw { seat: SeatId, die: u32, pot: u32 },
    Held { seat: SeatId, pot: u32, score: u32 },
    Quit { seat: SeatId },
}

impl Game for Pig {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        GameInfo::new("pig", 1, "Pig", "Throw as often as you dare, but a 1 loses the pot.")
            .rules(include_str!("rules.md"))
            .seats(2..=8)
            .option(OptionSpec::number("goal", 10..=200, 50, "The score that wins."))
    }

    fn new(options: &Options, seats: usize) -> Self {
        let (goal, scores) = (options.number("goal"), PerSeat::new(seats, 0));
        let playing = scores.seats();
        Self { goal, scores, playing, round: 0, to_come: SeatSet::EMPTY, thrower: None, pot: 0 }
    }

    fn fold(&mut self, event: &Event) {
        match *event {
            Event::RoundBegan { round } => (self.round, self.to_come) = (round, self.playing),
            Event::TurnBegan { seat } => {
                (self.thrower, self.pot) = (Some(seat), 0);
                self.to_come.remove(seat);
            }
            Event::Threw { pot, .. } => self.pot = pot,
            Event::Held { seat, score, .. } => (self.scores[seat], self.pot) = (score, 0),
            Event::Quit { seat } => {
                self.playing.remove(seat);
                self.to_come.remove(seat);
            }
        }
    }

    fn start(turn: &mut Turn<Self>) {
        turn.emit(Event::RoundBegan { round: 1 });
        let first = turn.pick(turn.playing, "first turn");
        begin_turn(turn, first);
    }

    fn check(&self, seat: SeatId, words: &Move, _: &Names) -> Result<Action, Refusal> {
        match words.parts() {
            _ if self.thrower != Some(seat) => Err("It is not your turn.".into()),
            ("throw", []) => Ok(Action::Throw(seat)),
            ("hold", []) => Ok(Action::Hold(seat)),
            _ => Err(words.unknown()),
        }
    }

    fn play(turn: &mut Turn<Self>, action: Action) {
        match action {
            Action::Throw(seat) => {
                let die = turn.roll(seat, 1..=6, "throw");
                let pot = if die == 1 { 0 } else { turn.pot + die };
                turn.emit(Event::Threw { seat, die, pot });
                if die == 1 { pass_the_die(turn) } else { turn.ask() }
            }
            Action::Hold(seat) => {
                let (pot, score) = (turn.pot, turn.scores[seat] + turn.pot);
                turn.emit(Event::Held { seat, pot, score });
                if score >= turn.goal {
                    turn.end(Outcome::Won(vec![seat]))
                } else {
                    pass_the_die(turn)
                }
            }
        }
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        Self::play(turn, Action::Hold(seat));
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        turn.emit(Event::Quit { seat });
        if turn.playing.len() == 1 {
            turn.end(Outcome::Won(turn.playing.to_vec()));
        } else if turn.thrower == Some(seat) {
            pass_the_die(turn);
        }
    }

    fn waiting_on(&self) -> SeatSet {
        self.thrower.into_iter().collect()
    }

    fn prompt(&self, seat: SeatId, _: &Names) -> Option<Prompt> {
        let verbs = [
            Verb::new("throw", "Add a d6 to the pot. A 1 loses it."),
            Verb::new("hold", "Add the pot to your score, and pass the die."),
        ];
        let question = format!("The pot holds {}. Throw or hold?", self.pot);
        (self.thrower == Some(seat)).then(|| Prompt::new(question, verbs, "hold"))
    }

    fn board(&self, _: &Names) -> Board {
        let cards = self.scores.iter().map(|(seat, &score)| {
            Card::new(seat)
                .out(!self.playing.contains(seat))
                .gauge(Gauge::new("Score", score, self.goal))
                .tag_if(self.thrower == Some(seat), Icon::Dice, "has the die")
        });
        Board::new(format!("Round {}", self.round), self.round, [Group::new("", cards)])
            .fact("Pot", self.pot)
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        Some(match *event {
            Event::RoundBegan { round } => Sentence::round(format!("Round {round}")),
            Event::Threw { seat, die: 1, .. } => {
                Sentence::bad(format!("{} throws a 1, and loses the pot.", names[seat]))
            }
            Event::Threw { seat, die, pot } => {
                Sentence::plain(format!("{} throws a {die}. The pot holds {pot}.", names[seat]))
            }
            Event::Held { seat, pot, score } => {
                Sentence::good(format!("{} holds {pot}, and now has {score}.", names[seat]))
            }
            Event::TurnBegan { .. } | Event::Quit { .. } => return None,
        })
    }

    fn bot(&self, seat: SeatId, _: &mut Bot) -> Option<Move> {
        let enough = self.pot >= 20 || self.scores[seat] + self.pot >= self.goal;
        Some(Move::new(if enough { "hold" } else { "throw" }))
    }
}

fn begin_turn(turn: &mut Turn<Pig>, seat: Option<SeatId>) {
    if let Some(seat) = seat {
        turn.emit(Event::TurnBegan { seat });
        turn.ask();
    }
}

fn pass_the_die(turn: &mut Turn<Pig>) {
    if turn.to_come.is_empty() && turn.round == ROUNDS {
        let best = turn.playing.iter().map(|seat| turn.scores[seat]).max();
        let ahead = turn.playing.filter(|seat| Some(turn.scores[seat]) == best);
        let winner = if ahead.len() == 1 { ahead.first() } else { turn.pick(ahead, "tie") };
        return turn.end(Outcome::Won(winner.into_iter().collect()));
    }
    if turn.to_come.is_empty() {
        turn.emit(Event::RoundBegan { round: turn.round + 1 });
    }
    let further_on = turn.to_come.iter().find(|&seat| Some(seat) > turn.thrower);
    begin_turn(turn, further_on.or(turn.to_come.first()));
}
