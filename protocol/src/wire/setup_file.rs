//! A set-up as a small JSON file that people can edit, and that a browser reads unaided.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Settings, Setup};
use crate::game::WrittenOptions;
use crate::present::view::About;
use crate::record::Pace;
use crate::{Refusal, RefusalKind, text, transcript};

/// No server takes a longer message unless it is told to.
const MOST_BYTES: usize = 64 << 10;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a set-up in braces")]
struct File<Options: Default> {
    game: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rules: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pace: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    turn_ms: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seat_cap: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bots: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    public: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    witnessed: Option<bool>,
    #[serde(default)]
    options: Options,
}

impl Setup {
    /// Reads a set-up file. Its game and options are checked when a table is made from it.
    pub fn read(file: &[u8]) -> Result<Self, Refusal> {
        if file.len() > MOST_BYTES {
            let reason = format!("A set-up file has at most {MOST_BYTES} bytes.");
            return Err(Refusal::new(RefusalKind::Limit, reason));
        }
        let malformed = |why: &str| {
            let reason = format!("That is not a set-up file: {}.", text::one_line(why));
            Refusal::new(RefusalKind::Malformed, reason)
        };
        let bytes = transcript::utf8(file);
        let json = str::from_utf8(&bytes).map_err(|_| malformed("save it as UTF-8"))?;
        let file: File<WrittenOptions> = serde_json::from_str(json).map_err(|error| {
            malformed(transcript::wrapping(&bytes).unwrap_or(&error.to_string()))
        })?;
        let settings = Settings {
            game: file.game,
            options: file.options.0,
            pace: file.pace.map(|pace| pace.parse::<Pace>()).transpose()?.unwrap_or_default(),
            turn_ms: file.turn_ms,
            seat_cap: file.seat_cap,
            bots: file.bots.unwrap_or_default(),
            public: file.public.unwrap_or_default(),
        };
        Ok(Self {
            rules: file.rules,
            witnessed: file.witnessed.unwrap_or_default(),
            ..settings.into()
        })
    }

    /// Takes in the options that a host has changed in play.
    #[doc(hidden)]
    pub fn keep_changes(&mut self, board: Option<&crate::game::Board>) {
        self.settings.options.extend(board.iter().flat_map(|it| it.changed_options.clone()));
    }

    /// Another table like this one, under the game's newest rules.
    pub fn of(about: &About) -> Self {
        let About { game, mut options, pace, turn_ms, .. } = about.clone();
        options.retain(|_, value| !value.is_empty());
        let settings = Settings { game, options, pace, turn_ms, ..Settings::default() };
        Self { witnessed: about.is_witnessed(), ..settings.into() }
    }

    /// What [`Self::read`] reads back.
    pub fn to_file(&self) -> String {
        let Settings { game, options, pace, turn_ms, seat_cap, bots, public } = &self.settings;
        let options = options.iter().map(|(name, value)| {
            let has_lines = value.contains('\n');
            (
                name,
                if has_lines { value.split('\n').collect() } else { Value::from(value.as_str()) },
            )
        });
        let file = File {
            game: game.clone(),
            rules: self.rules,
            pace: Some(pace.to_string()),
            turn_ms: *turn_ms,
            seat_cap: *seat_cap,
            bots: Some(*bots).filter(|&bots| bots > 0),
            public: public.then_some(true),
            witnessed: self.witnessed.then_some(true),
            options: options.collect::<BTreeMap<_, _>>(),
        };
        serde_json::to_string_pretty(&file).expect("text and numbers") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = r#"{"game": "freeform", "pace": "Manual", "bots": 2, "witnessed": true,
        "options": {"name": "Café", "card": ["One.", "", "Two."], "auto-reveal": true, "n": 3}}"#;

    #[test]
    fn a_file_is_read_however_it_was_saved() {
        let setup = Setup::read(FILE.as_bytes()).unwrap();
        let values: Vec<&str> = setup.settings.options.values().map(String::as_str).collect();
        assert_eq!(values, ["true", "One.\n\nTwo.", "3", "Café"]);
        assert_eq!((setup.settings.pace, setup.settings.bots), (Pace::Manual, 2));
        assert!(setup.witnessed);
        let windows = format!("\u{feff}{}\r\n", FILE.replace('\n', "\r\n"));
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for saved in [windows.as_bytes(), &utf16, setup.to_file().as_bytes()] {
            assert_eq!(Setup::read(saved).as_ref(), Ok(&setup));
        }
    }

    #[test]
    fn a_bad_file_is_refused_with_the_place() {
        for (file, why) in [
            (&b"{\"game\": \"swarm\",\n}"[..], "trailing comma at line 2"),
            (b"{\"gmae\": \"swarm\"}", "unknown field `gmae`"),
            (b"{\"game\": \"swarm\", \"options\": {\"hp\": {}}}", "`hp` must be text"),
            (b"{\"game\": \"caf\xe9\"}", "UTF-8"),
            (&[b' '; MOST_BYTES + 1], "at most"),
        ] {
            let refusal = Setup::read(file).unwrap_err();
            assert!(refusal.reason.contains(why), "{refusal}");
        }
    }
}
