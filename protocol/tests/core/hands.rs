//! A small game with one of everything that a table has to carry: a secret role, a secret choice,
//! open rolls, a public move, a second question and a ruling.

use rollbook_protocol::game::{
    Arg, Board, Bot, Card, Fact, Game, GameInfo, Gauge, Group, Move, Names, OptionSpec, Options,
    Outcome, PerSeat, Prompt, Refusal, SeatId, SeatSet, Sentence, To, Turn, Verb, Viewer,
};
use serde::{Deserialize, Serialize};

/// Each round all hide a hand and roll a d20. Left scores the roll, and right the rest of 21.
/// Its two versions differ only in the table's rules.
#[derive(Clone, Debug, PartialEq)]
pub struct Hands<const V: u32> {
    rounds: u32,
    round: u32,
    playing: SeatSet,
    answered: SeatSet,
    hands: PerSeat<Option<String>>,
    charms: PerSeat<Option<u32>>,
    scores: PerSeat<i64>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Charmed { seat: SeatId, charm: u32 },
    RoundBegan,
    Answered { seat: SeatId },
    Hid { seat: SeatId, hand: String },
    Withdrawn { seat: SeatId },
    Scored { seat: SeatId, points: i64 },
    Waved { seat: SeatId },
    Quit { seat: SeatId },
}

pub enum Action {
    Hide(SeatId, String),
    Wave(SeatId),
    ThinkAgain(SeatId),
    Award(SeatId, i64),
}

impl<const V: u32> Hands<V> {
    fn verbs(&self) -> [Verb; 3] {
        [
            Verb::new("hide", "Hide a hand.").word("hand", ["left", "right"]).secret(),
            Verb::new("wave", "Wave at somebody.").seats("player", self.playing, 1..=2),
            Verb::new("think-again", "Be asked again."),
        ]
    }

    fn award(&self) -> Verb {
        let award = Verb::new("award", "Give points.");
        award.seat("player", self.playing).number("points", -9..=9).text("reason")
    }
}

fn begin_round<const V: u32>(turn: &mut Turn<Hands<V>>) {
    if turn.round == turn.rounds || turn.playing.len() == 1 {
        let best = turn.playing.iter().max_by_key(|&seat| turn.scores[seat]);
        return turn.end(Outcome::Won(best.into_iter().collect()));
    }
    turn.emit(Event::RoundBegan);
    turn.ask();
}

fn score_if_all_in<const V: u32>(turn: &mut Turn<Hands<V>>) {
    if !turn.waiting_on().is_empty() && turn.playing.len() > 1 {
        return;
    }
    for seat in turn.playing {
        let roll = i64::from(turn.roll(seat, 1..=20, "throw"));
        let points = if turn.hands[seat].as_deref() == Some("right") { 21 - roll } else { roll };
        turn.emit(Event::Scored { seat, points });
    }
    begin_round(turn);
}

impl<const V: u32> Game for Hands<V> {
    type Action = Action;
    type Event = Event;

    fn info() -> GameInfo {
        let rounds = OptionSpec::number("rounds", 1..=100, 10, "How many rounds are played.");
        let info = GameInfo::new("hands", V, "Hands", "Hide a hand, and roll.");
        info.table_rules(V).seats(2..=8).option(rounds)
    }

    fn new(options: &Options, seats: usize) -> Self {
        let scores = PerSeat::new(seats, 0);
        Self {
            rounds: options.number("rounds"),
            round: 0,
            playing: scores.seats(),
            answered: SeatSet::EMPTY,
            hands: PerSeat::new(seats, None),
            charms: PerSeat::new(seats, None),
            scores,
        }
    }

    fn fold(&mut self, event: &Event) {
        match *event {
            Event::Charmed { seat, charm } => self.charms[seat] = Some(charm),
            Event::RoundBegan => {
                (self.round, self.answered) = (self.round + 1, SeatSet::EMPTY);
                self.hands.values_mut().for_each(|hand| *hand = None);
            }
            Event::Answered { seat } => self.answered.insert(seat),
            Event::Hid { seat, ref hand } => self.hands[seat] = Some(hand.clone()),
            Event::Withdrawn { seat } => {
                self.answered.remove(seat);
                self.hands[seat] = None;
            }
            Event::Scored { seat, points } => self.scores[seat] += points,
            Event::Waved { .. } => {}
            Event::Quit { seat } => self.playing.remove(seat),
        }
    }

    fn start(turn: &mut Turn<Self>) {
        for seat in turn.playing {
            let charm = turn.roll_secret(To::Seat(seat), seat, 1..=1000, "charm");
            turn.emit_secret(To::SeatAndReferee(seat), Event::Charmed { seat, charm });
        }
        begin_round(turn);
    }

    fn check(&self, seat: SeatId, words: &Move, _: &Names) -> Result<Action, Refusal> {
        match words.parts() {
            _ if !self.verbs().iter().any(|verb| verb.offers(words)) => Err(words.unknown()),
            ("hide", [Arg::Word(hand)]) => Ok(Action::Hide(seat, hand.clone())),
            ("wave", _) => Ok(Action::Wave(seat)),
            _ => Ok(Action::ThinkAgain(seat)),
        }
    }

    fn is_secret(action: &Action) -> bool {
        matches!(action, Action::Hide(..))
    }

    fn play(turn: &mut Turn<Self>, action: Action) {
        match action {
            Action::Hide(seat, hand) => {
                turn.emit(Event::Answered { seat });
                turn.emit_secret(To::Player(seat), Event::Hid { seat, hand });
                score_if_all_in(turn);
            }
            Action::Wave(seat) => turn.emit(Event::Waved { seat }),
            Action::ThinkAgain(seat) => {
                turn.emit(Event::Withdrawn { seat });
                turn.ask_again(seat);
            }
            Action::Award(seat, points) => turn.emit(Event::Scored { seat, points }),
        }
    }

    fn play_default(turn: &mut Turn<Self>, seat: SeatId) {
        turn.emit(Event::Answered { seat });
        score_if_all_in(turn);
    }

    fn quit(turn: &mut Turn<Self>, seat: SeatId) {
        turn.emit(Event::Quit { seat });
        score_if_all_in(turn);
    }

    fn substitute(turn: &mut Turn<Self>, seat: SeatId) {
        turn.emit(Event::Withdrawn { seat });
    }

    fn waiting_on(&self) -> SeatSet {
        self.playing - self.answered
    }

    fn prompt(&self, seat: SeatId, _: &Names) -> Option<Prompt> {
        self.playing.contains(seat).then(|| Prompt::new("Which hand?", self.verbs(), "hide left"))
    }

    fn rulings(&self, _: &Names) -> Option<Prompt> {
        Some(Prompt::new("Any ruling?", [self.award()], ""))
    }

    fn check_ruling(&self, words: &Move, _: &Names) -> Result<Action, Refusal> {
        match words.parts() {
            ("award", &[Arg::Seat(seat), Arg::Number(points @ -9..=9), Arg::Text(_)]) => {
                Ok(Action::Award(seat, points))
            }
            _ => Err(words.unknown()),
        }
    }

    fn board(&self, _: &Names) -> Board {
        let card = |(seat, &score)| {
            Card::new(seat).out(!self.playing.contains(seat)).gauge(Gauge::new("Score", score, 100))
        };
        Board::new("Hands", self.round, [Group::new("", self.scores.iter().map(card))])
    }

    fn secrets(&self, viewer: Viewer, names: &Names) -> Vec<Fact> {
        let charm = |seat| Some(Fact::new(format!("{}'s charm", names[seat]), self.charms[seat]?));
        match viewer {
            Viewer::Referee => self.playing.iter().filter_map(charm).collect(),
            Viewer::Seat(seat) => {
                let hand = self.hands[seat].as_ref().map(|hand| Fact::new("Hand", hand));
                charm(seat).into_iter().chain(hand).collect()
            }
        }
    }

    /// In a game of 13 rounds, the first seat's bot has a bug.
    fn bot(&self, seat: SeatId, bot: &mut Bot) -> Option<Move> {
        match (self.rounds, seat.index()) {
            (13, 0) => Some(Move::new("cheat")),
            (13, _) => Some(Move::new("hide").word("left")),
            _ => bot.any_move(&self.prompt(seat, bot.names())?),
        }
    }

    fn narrate(event: &Event, names: &Names) -> Option<Sentence> {
        Some(Sentence::plain(match event {
            Event::Charmed { seat, charm } => format!("{}'s charm is {charm}.", names[*seat]),
            Event::Hid { seat, hand } => format!("{} hides the {hand} hand.", names[*seat]),
            Event::Scored { seat, points } => format!("{} scores {points}.", names[*seat]),
            _ => return None,
        }))
    }
}
