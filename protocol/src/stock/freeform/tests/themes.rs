//! Each example is started from its file and played to its end, by the host's first buttons.

use super::super::options::THEMES;
use super::Freeform;
use crate::audit::{Expected, Verdict, audit};
use crate::game::{Bot, Game, Games};
use crate::sandbox::Sandbox;
use crate::transcript::Transcript;
use crate::wire::{Settings, Setup};
use crate::{Hash, SeatId};

struct Evening {
    table: Sandbox,
    bot: Bot,
}

fn games() -> Games {
    Games::default().with::<Freeform>()
}

impl Evening {
    /// Plays rounds until one player is left.
    fn of(theme: &str, round: impl Fn(&mut Self)) {
        let file = THEMES.iter().find(|(name, _)| *name == theme).unwrap().1;
        let setup = Setup::read(file.as_bytes()).unwrap();
        let mut table = Sandbox::open(&games(), setup, Hash([3; 32]), false).unwrap();
        for name in ["Ann", "Bob", "Cy", "Di", "Ed", "Flo"] {
            table.join(name).unwrap();
        }
        let mut evening = Self { table, bot: Bot::new(Hash([4; 32])) };
        evening.say("start");
        for _ in 0..200 {
            round(&mut evening);
            if evening.living().len() == 1 {
                evening.tap("winner");
                return evening.check_the_end();
            }
            evening.tap("round");
        }
        panic!("{theme} does not end");
    }

    fn check_the_end(&self) {
        let placings = self.table.state().placings().unwrap();
        assert_eq!((placings[0].len(), placings.concat().len()), (1, 6));
        let text = Transcript::write(&games(), &self.table.records, Some(&self.table.receipt()));
        let transcript = Transcript::read(text.unwrap().as_bytes()).unwrap();
        assert_eq!(audit(&games(), &transcript, &Expected::default()).verdict, Verdict::Complete);
    }

    fn game(&self) -> &Freeform {
        let game: &dyn std::any::Any = self.table.state().any_game().unwrap();
        game.downcast_ref().unwrap()
    }

    fn living(&self) -> Vec<SeatId> {
        self.game().living.to_vec()
    }

    fn name(&self, seat: SeatId) -> String {
        self.table.state().names()[seat].to_string()
    }

    fn say(&mut self, words: &str) {
        let said = self.table.type_in(self.table.state().host(), words);
        said.unwrap_or_else(|refusal| panic!("{words}: {refusal}"));
    }

    /// The same, for a verb that must be among the few that are put first.
    fn tap(&mut self, words: &str) {
        let prompt = self.game().rulings(self.table.state().names()).unwrap();
        let first = prompt.verbs.iter().filter(|verb| verb.suggested);
        let first: Vec<&str> = first.map(|verb| verb.name.as_str()).collect();
        let verb = words.split(' ').next().unwrap();
        assert!(first.len() <= 4 && first.contains(&verb), "{verb} is not among {first:?}");
        self.say(words);
    }

    fn ask_and_reveal(&mut self) {
        self.tap("ask");
        for seat in self.table.state().waiting_on() {
            let words = self.table.state().bot_move(seat, &mut self.bot).unwrap();
            self.table.play(self.table.state().holder(seat), words).unwrap();
        }
        self.tap("reveal");
    }

    fn rival_of(&mut self, seat: SeatId) -> SeatId {
        self.bot.pick(self.game().living.without(seat)).unwrap()
    }

    fn battle(&mut self, first: SeatId, second: SeatId, terms: &str) {
        self.tap(&format!("battle {}, {}{terms}", self.name(first), self.name(second)));
    }
}

#[test]
fn secret_targets_and_conquest() {
    for theme in ["secret-targets", "conquest"] {
        Evening::of(theme, |evening| {
            evening.ask_and_reveal();
            evening.tap("battle-all");
        });
    }
}

#[test]
fn hot_potato() {
    Evening::of("hot-potato", |evening| {
        let holder = |evening: &Evening| evening.game().markers[0].1.unwrap();
        evening.tap("secret-roll");
        evening.tap("give-at-random");
        for _ in 0..evening.game().held[0].card.parse::<u8>().unwrap() {
            let rival = evening.rival_of(holder(evening));
            evening.battle(holder(evening), rival, "");
        }
        evening.tap("show-roll");
        evening.tap(&format!("out {}", evening.name(holder(evening))));
    });
}

#[test]
fn avoidance() {
    Evening::of("avoidance", |evening| {
        evening.ask_and_reveal();
        evening.say("roll d4");
        let events = evening.table.records.last().unwrap().entry().unwrap().events;
        let Some(crate::record::Event::FreeRoll { total, .. }) = events.last() else { panic!() };
        let (game, danger) = (evening.game(), Some(super::super::event::Answer::Number(*total)));
        match game.living.filter(|seat| game.shown[seat] == danger).to_vec()[..] {
            [alone] => evening.tap(&format!("out {}: alone on {total}", evening.name(alone))),
            ref several => {
                several.chunks_exact(2).for_each(|two| evening.battle(two[0], two[1], ""))
            }
        }
    });
}

#[test]
fn hidden_type() {
    Evening::of("hidden-type", |evening| {
        if evening.game().round == 1 {
            evening.tap("deal");
        }
        evening.tap("someone");
        let picked = evening.game().picked.unwrap();
        let rival = evening.rival_of(picked);
        let types = [picked, rival].map(|seat| evening.game().held[seat.index()].card.clone());
        let beats = |a: &str, b: &str| "fire grass water fire".contains(&format!("{a} {b}"));
        match (beats(&types[0], &types[1]), beats(&types[1], &types[0])) {
            (true, _) => evening.battle(picked, rival, ", d150 vs d100"),
            (_, true) => evening.battle(rival, picked, ", d150 vs d100"),
            _ => evening.battle(picked, rival, ""),
        }
    });
}

#[test]
fn a_preset_is_its_file_and_a_saved_set_up_gives_the_same_table() {
    let about =
        |setup: Setup| Sandbox::open(&games(), setup, Hash::ZERO, false).unwrap().state().about();
    for (name, file) in THEMES {
        let options = [("preset".into(), name.into())].into();
        let preset =
            about(Settings { game: "freeform".into(), options, ..Settings::default() }.into());
        assert_eq!(about(Setup::read(file.as_bytes()).unwrap()), preset);
        assert_eq!(about(Setup::read(Setup::of(&preset).to_file().as_bytes()).unwrap()), preset);
        assert_eq!(preset.title, preset.options["name"]);
    }
}

#[test]
fn a_rules_card_has_room_for_4000_characters() {
    let open = |chars| {
        let options = [("card".into(), "é".repeat(chars))].into();
        let settings = Settings { game: "freeform".into(), options, ..Settings::default() };
        Sandbox::open(&games(), settings, Hash::ZERO, false).map(|table| table.state().about())
    };
    assert!(open(4000).unwrap().rules_card.iter().any(|fact| fact.value.len() == 8000));
    assert!(open(4001).unwrap_err().reason.contains("room for 4000"));
}
