//! A real table with scripted dice, for tests that read like the rulebook.

use std::any::Any;
use std::marker::PhantomData;

use super::Script;
use crate::game::{Board, Card, Fact, Game, Games, Outcome, Prompt};
use crate::present::story::Line;
use crate::record::{Lens, Pace, Roll};
use crate::sim::sandbox::Sandbox;
use crate::wire::Settings;
use crate::{Hash, MemberId, Refusal, SeatId};

/// A table of game `G`. People are given by name, and the host, who does not play, is "Host".
/// Any method panics if things do not go as it says.
///
/// ```text
/// let mut table = Rig::<MyGame>::new("Ann Bob", "goal=20");
/// table.dice("Bob").start();
/// table.dice("4/d6").play("Bob", "throw");
/// table.assert_said("Bob throws 4");
/// ```
#[derive(Clone)]
pub struct Rig<G> {
    sandbox: Sandbox<Script>,
    /// The first entry of the last step.
    step: usize,
    game: PhantomData<G>,
}

impl<G: Game> Rig<G> {
    /// A lobby. `players` and `options` are separated by spaces, as in `"hp=50 gifts=host"`.
    #[track_caller]
    pub fn new(players: &str, options: &str) -> Self {
        Self::try_new(players, options, Pace::Live).unwrap_or_else(|refusal| panic!("{refusal}"))
    }

    pub fn try_new(players: &str, options: &str, pace: Pace) -> Result<Self, Refusal> {
        let pairs =
            options.split_whitespace().map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let options = pairs.map(|(key, value)| (key.into(), value.into())).collect();
        let settings = Settings { game: G::info().id, options, pace, ..Settings::default() };
        let mut sandbox =
            Sandbox::open(&Games::default().with::<G>(), &settings, Hash::ZERO, false)?;
        for name in players.split_whitespace() {
            sandbox.join(name)?;
        }
        Ok(Self { sandbox: sandbox.with_dice(Script::default()), step: 0, game: PhantomData })
    }

    /// Scripts all the dice of the next step, separated by spaces: `87` for a roll, `87/d150` to
    /// check its die too, a name for a pick, and `?` for whatever the seed gives.
    pub fn dice(&mut self, script: &str) -> &mut Self {
        self.script().steps.extend(script.split_whitespace().map(String::from));
        self
    }

    /// Whether rolls that were not scripted come from the seed. Otherwise they fail the test.
    pub fn loose_dice(&mut self, loose: bool) -> &mut Self {
        self.script().loose = loose;
        self
    }

    /// Gives the host a seat under this name, which they then go by.
    #[track_caller]
    pub fn seat_host(&mut self, name: &str) -> &mut Self {
        let host = self.sandbox.person(self.sandbox.state().host()).expect("a host").clone();
        self.step(|sandbox| sandbox.join_as(&host, name).map(drop))
    }

    /// Puts a newcomer on the bench.
    #[track_caller]
    pub fn bench(&mut self, name: &str) -> &mut Self {
        self.step(|sandbox| sandbox.bench(name).map(drop))
    }

    #[track_caller]
    pub fn start(&mut self) -> &mut Self {
        let host = self.sandbox.state().host();
        self.step(|sandbox| sandbox.type_in(host, "start"))
    }

    /// Plays a move, a ruling or a table command such as `leave`.
    #[track_caller]
    pub fn play(&mut self, who: &str, words: &str) -> &mut Self {
        let member = self.member(who);
        self.step(|sandbox| sandbox.type_in(member, words))
    }

    /// Lets the deadline pass.
    #[track_caller]
    pub fn timeout(&mut self) -> &mut Self {
        self.step(Sandbox::wait)
    }

    /// Checks that a move is refused, for a reason that contains `reason`, and changes nothing.
    #[track_caller]
    pub fn assert_refused(&mut self, who: &str, words: &str, reason: &str) -> &mut Self {
        let (member, before) = (self.member(who), self.sandbox.state().clone());
        match self.sandbox.type_in(member, words) {
            Ok(()) => panic!("{who} was allowed to play `{words}`"),
            Err(refusal) => {
                assert!(refusal.reason.contains(reason), "`{words}` was refused with: {refusal}")
            }
        }
        assert!(before == *self.sandbox.state(), "the refused `{words}` changed the table");
        self
    }

    /// Checks that the last step's public story contains `text`.
    #[track_caller]
    pub fn assert_said(&mut self, text: &str) -> &mut Self {
        let said = self.said().join("\n");
        assert!(said.contains(text), "expected `{text}` in:\n{said}");
        self
    }

    /// What a spectator was told of the last step, rolls aside.
    pub fn said(&self) -> Vec<String> {
        self.sentences(Lens::default())
    }

    /// What one person was told of the last step, rolls aside.
    #[track_caller]
    pub fn said_to(&self, who: &str) -> Vec<String> {
        self.sentences(self.sandbox.state().lens(Some(self.member(who))))
    }

    /// The last step's rolls, secret ones too.
    pub fn rolls(&self) -> Vec<Roll> {
        let lines = self.lines(Lens { everything: true, ..Lens::default() });
        lines.into_iter().filter_map(|line| line.roll).collect()
    }

    #[track_caller]
    pub fn game(&self) -> &G {
        let game: &dyn Any = self.sandbox.state().any_game().expect("the game has started");
        game.downcast_ref().expect("the table plays this game")
    }

    #[track_caller]
    pub fn seat(&self, who: &str) -> SeatId {
        let mut names = self.sandbox.state().names().iter();
        names
            .find(|(_, name)| name.as_str() == who)
            .unwrap_or_else(|| panic!("{who} has no seat"))
            .0
    }

    #[track_caller]
    pub fn board(&self) -> Board {
        Game::board(self.game(), self.sandbox.state().names())
    }

    #[track_caller]
    pub fn card(&self, who: &str) -> Card {
        let seat = self.seat(who);
        self.board().cards().find(|card| card.seat == seat).expect("every seat has a card").clone()
    }

    /// The value of the first gauge on a player's card.
    #[track_caller]
    pub fn gauge(&self, who: &str) -> i64 {
        self.card(who).gauges.first().expect("the card has a gauge").value
    }

    /// The names of those who are not out, in seat order and separated by spaces.
    #[track_caller]
    pub fn alive(&self) -> String {
        let seats: crate::SeatSet =
            self.board().cards().filter(|card| !card.out).map(|card| card.seat).collect();
        self.spell(seats)
    }

    /// In seat order, separated by spaces.
    pub fn waiting_on(&self) -> String {
        self.spell(self.sandbox.state().waiting_on())
    }

    /// In the outcome's order, separated by spaces.
    #[track_caller]
    pub fn winners(&self) -> String {
        self.spell(self.outcome().expect("the game has ended").winners().iter().copied())
    }

    /// Best first, as in `"Ann > Bob Cy > Di"`.
    #[track_caller]
    pub fn placings(&self) -> String {
        let places = self.sandbox.state().placings().expect("the table has ended");
        let tied = places.iter().map(|tied| tied.iter().map(|placed| placed.name.as_str()));
        tied.map(|names| names.collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join(" > ")
    }

    /// In the order of the placings, each as in `"Ann: killed by Bob on day 3"`.
    #[track_caller]
    pub fn fates(&self) -> Vec<String> {
        let places = self.sandbox.state().placings().expect("the table has ended");
        let placed = places.into_iter().flatten();
        placed
            .map(|placed| format!("{}: {}", placed.name, placed.fate.unwrap_or_default()))
            .collect()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.sandbox.state().outcome()
    }

    #[track_caller]
    pub fn prompt(&self, who: &str) -> Option<Prompt> {
        self.sandbox.state().you(self.member(who))?.question
    }

    /// The number of the prompt that somebody's next move would answer.
    #[track_caller]
    pub fn prompt_number(&self, who: &str) -> u32 {
        self.sandbox.state().prompt_for(self.member(who))
    }

    /// Up to 200 of a player's legal moves, as words.
    #[track_caller]
    pub fn moves(&self, who: &str) -> Vec<String> {
        self.sandbox.state().view(Some(self.member(who))).moves(200)
    }

    #[track_caller]
    pub fn secrets(&self, who: &str) -> Vec<Fact> {
        self.sandbox.state().you(self.member(who)).map(|you| you.secrets).unwrap_or_default()
    }

    /// Whether the table waits on nobody present, and so only lingers for a moment.
    pub fn is_lingering(&self) -> bool {
        self.sandbox.state().timer().brief
    }

    fn script(&mut self) -> &mut Script {
        &mut self.sandbox.table.dice
    }

    #[track_caller]
    fn step(
        &mut self,
        step: impl FnOnce(&mut Sandbox<Script>) -> Result<(), Refusal>,
    ) -> &mut Self {
        self.step = self.sandbox.records.len();
        if let Err(refusal) = step(&mut self.sandbox) {
            panic!("refused: {refusal}");
        }
        let unused = std::mem::take(&mut self.script().steps);
        assert!(
            unused.is_empty(),
            "the dice {unused:?} were not rolled in:\n{}",
            self.said().join("\n")
        );
        self
    }

    #[track_caller]
    fn member(&self, who: &str) -> MemberId {
        let state = self.sandbox.state();
        let named = state.members().filter(|(id, _)| state.name(*id).as_str() == who).last();
        named.unwrap_or_else(|| panic!("nobody is called {who}")).0
    }

    fn spell(&self, seats: impl IntoIterator<Item = SeatId>) -> String {
        let names = self.sandbox.state().names();
        seats.into_iter().map(|seat| names[seat].as_str()).collect::<Vec<_>>().join(" ")
    }

    fn sentences(&self, lens: Lens) -> Vec<String> {
        self.lines(lens)
            .into_iter()
            .filter(|line| line.roll.is_none())
            .map(|line| line.text)
            .collect()
    }

    fn lines(&self, lens: Lens) -> Vec<Line> {
        let state = self.sandbox.state();
        let told = self.sandbox.records[self.step..].iter().flat_map(|record| {
            let seen = record.through(&lens, &record.entry().expect("an entry"));
            state.roster().lines(&seen.read(&state.id()).expect("a sound record"))
        });
        told.collect()
    }
}
