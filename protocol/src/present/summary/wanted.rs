//! Which summary somebody asks for.

use super::Format;
use crate::{Refusal, text};

/// The most that a Discord message holds.
pub const DISCORD_CHARS: usize = 2000;
/// Room for a post's frame with the longest name, and some of its text.
const SHORTEST_PART: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// The whole game if absent. Round 0 is all that came before the first.
    pub round: Option<u32>,
    pub format: Format,
    /// Only a few lines.
    pub recap: bool,
    /// Cut it into [`super::parts`] of at most this many UTF-16 units, which is how Discord counts.
    pub split: Option<usize>,
}

impl Wanted {
    /// Reads the parameters `format`, `round`, `recap` and `split`.
    pub fn from_query<'a>(get: impl Fn(&str) -> Option<&'a str>) -> Result<Self, Refusal> {
        let round = get("round").map(text::number).transpose();
        Ok(Self {
            round: round.map_err(|_| "The round must be a whole number.")?,
            format: get("format").map(str::parse::<Format>).transpose()?.unwrap_or_default(),
            recap: match get("recap") {
                Some("" | "true" | "1") => true,
                Some("false" | "0") | None => false,
                Some(_) => return Err("`recap` is true or false.".into()),
            },
            split: get("split").map(read_split).transpose()?,
        })
    }
}

/// Reads `discord`, or a number of characters.
pub fn read_split(typed: &str) -> Result<usize, String> {
    if matches!(text::fold(typed).as_str(), "" | "discord") {
        return Ok(DISCORD_CHARS);
    }
    text::number(typed).ok().filter(|&most| most >= SHORTEST_PART).ok_or_else(|| {
        let typed = text::quote(typed);
        format!("{typed} is no length to split at. Give `discord`, or {SHORTEST_PART} or more.")
    })
}
