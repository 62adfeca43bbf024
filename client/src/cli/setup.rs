//! What a table is to be, from a set-up file and the command line.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::Path;

use rollbook_protocol::game::Games;
use rollbook_protocol::text;
use rollbook_protocol::wire::{Settings, Setup};

use super::Failure;
use super::args::{Changes, GameChoice, TableChoice};

/// More than a set-up may have, and little enough to read from an endless file.
const FILE_BYTES: u64 = 1 << 20;

fn read(path: &Path) -> Result<Setup, Failure> {
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(FILE_BYTES).read_to_end(&mut bytes));
    read.map_err(|error| Failure::file("read", path, error))?;
    Setup::read(&bytes).map_err(|refusal| Failure::file("use", path, refusal))
}

impl GameChoice {
    pub fn setup(self) -> Result<Setup, Failure> {
        let setup = match &self.file {
            Some(path) => read(path)?,
            None => Settings { game: self.game.join(" "), ..Settings::default() }.into(),
        };
        self.change(setup)
    }

    fn change(self, mut setup: Setup) -> Result<Setup, Failure> {
        let mut options = BTreeMap::new();
        for (key, value) in self.set {
            if options.insert(key.clone(), value.clone()).is_some_and(|other| other != value) {
                let key = text::quote(&key);
                return Err(Failure::refused(format!("The option {key} is set twice.")));
            }
        }
        let settings = &mut setup.settings;
        let bare = |key: &str| text::fold(key).replace(['-', '_'], "");
        settings.options.retain(|saved, _| options.keys().all(|key| bare(key) != bare(saved)));
        settings.options.extend(options);
        // The file's time for a prompt belongs to the file's pace.
        if let Some(pace) = self.pace.filter(|&pace| pace != settings.pace) {
            (settings.pace, settings.turn_ms) = (pace, None);
        }
        setup.rules = self.rules.or(setup.rules);
        setup.witnessed = (setup.witnessed || self.dice.witnessed) && !self.dice.not_witnessed;
        Ok(setup)
    }
}

impl TableChoice {
    pub fn change(self, mut setup: Setup) -> Setup {
        let turn_ms =
            self.turn_time.map(|time| u64::try_from(time.as_millis()).unwrap_or(u64::MAX));
        let settings = &mut setup.settings;
        settings.turn_ms = turn_ms.or(settings.turn_ms);
        settings.seat_cap = self.seats.or(settings.seat_cap);
        settings.bots = self.bots.unwrap_or(settings.bots);
        setup
    }
}

impl Changes {
    pub fn change(self, games: &Games, mut setup: Setup) -> Result<Setup, Failure> {
        let Self { game, set, pace, rules, dice, table } = self;
        let (typed, settings) = (game.join(" "), &mut setup.settings);
        let id = games.find(&typed).map_or(typed.as_str(), |rules| rules.info().id.as_str());
        if !game.is_empty() && id != settings.game {
            (settings.game, settings.seat_cap, setup.rules) = (id.into(), None, None);
            settings.options.clear();
        }
        // Every option is spelled out, which would leave a preset nothing to set.
        if set.iter().any(|(key, _)| text::fold(key) == "preset") {
            settings.options.clear();
        }
        Ok(table.change(GameChoice { game, file: None, set, pace, rules, dice }.change(setup)?))
    }
}
