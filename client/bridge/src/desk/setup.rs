//! Reads what a host wants of a table: `follow the leader turn=30s first_leader=vote`.

use rollbook_protocol::game::GameInfo;
use rollbook_protocol::record::Pace;
use rollbook_protocol::wire::{Settings, Setup};
use rollbook_protocol::{Refusal, text};

pub const EXAMPLES: [&str; 7] =
    ["pace=live", "pace=post", "pace=manual", "turn=1m", "seats=8", "bots=2", "guests=no"];

fn bare(name: &str) -> String {
    text::fold(name).replace(['-', '_'], "")
}

/// The game that the words begin with, by its id, its title or its initials, and the rest of them.
pub fn game<'a, 'b>(
    games: &'a [GameInfo],
    typed: &'b str,
) -> Result<(&'a GameInfo, &'b str), Refusal> {
    let ends = typed.match_indices(char::is_whitespace).map(|(at, _)| at).chain([typed.len()]);
    for end in ends.rev() {
        let name = bare(text::unwrapped(typed[..end].trim_end_matches(',')));
        let is_it = |game: &&GameInfo| {
            let initials = game.id.split('-').filter_map(|word| word.chars().next());
            let initials = Some(String::from_iter(initials)).filter(|initials| initials.len() > 1);
            name == bare(&game.id) || name == bare(&game.title) || initials == Some(name.clone())
        };
        if let [game] = Vec::from_iter(games.iter().filter(is_it))[..] {
            return Ok((game, typed[end..].trim()));
        }
    }
    let ids = text::list(games.iter().map(|game| &game.id), "or");
    Err(format!("Name a game: {ids}.").into())
}

pub fn new(games: &[GameInfo], typed: &str, is_witnessed: bool) -> Result<Setup, Refusal> {
    let (game, rest) = game(games, typed)?;
    let mut setup = Setup::from(Settings { game: game.id.clone(), ..Settings::default() });
    (setup.guests, setup.witnessed) = (true, is_witnessed);
    changed(games, setup, rest)
}

/// A value runs up to the next name, unless that is within its quotes. Words before the first name
/// are a preset.
fn pairs(typed: &str) -> Vec<(String, String)> {
    let mut pairs: Vec<(String, String)> = Vec::new();
    for word in typed.replace(" = ", "=").split_whitespace() {
        let is_quoted = pairs.last().is_some_and(|(_, value)| {
            value.chars().filter(|c| matches!(c, '"' | '“' | '”')).count() % 2 == 1
        });
        match (word.split_once('=').filter(|_| !is_quoted), pairs.last_mut()) {
            (Some((name, value)), _) => pairs.push((name.into(), value.into())),
            (None, Some((_, value))) => *value = format!("{value} {word}"),
            (None, None) => pairs.push(("preset".into(), word.into())),
        }
    }
    for (_, value) in &mut pairs {
        *value = text::unwrapped(value.trim().trim_end_matches(',')).into();
    }
    pairs
}

fn flag(name: &str, value: &str) -> Result<bool, Refusal> {
    match text::fold(value).as_str() {
        "yes" | "true" | "on" => Ok(true),
        "no" | "false" | "off" => Ok(false),
        _ => Err(format!("Set {} to yes or no.", text::quote(name)).into()),
    }
}

pub fn changed(games: &[GameInfo], mut setup: Setup, typed: &str) -> Result<Setup, Refusal> {
    let game = games.iter().find(|game| game.id == setup.settings.game);
    let pairs = pairs(typed);
    for (index, (name, value)) in pairs.iter().enumerate() {
        let (key, settings) = (bare(name), &mut setup.settings);
        if pairs[..index].iter().any(|(earlier, _)| bare(earlier) == key) {
            return Err(format!("The option {} is set twice.", text::quote(name)).into());
        }
        let is_the_games = game.is_some_and(|it| it.options.iter().any(|it| bare(&it.name) == key));
        match if is_the_games { "" } else { key.as_str() } {
            "pace" => {
                settings.pace = value.parse::<Pace>()?;
                // An earlier table's time belongs to its pace.
                let is_set = pairs.iter().any(|(name, _)| bare(name).starts_with("turn"));
                settings.turn_ms = settings.turn_ms.filter(|_| is_set);
            }
            "turn" | "turntime" => {
                let ms = text::parse_duration(value)?.as_millis();
                settings.turn_ms = Some(ms.try_into().unwrap_or(u64::MAX));
            }
            "seats" => settings.seat_cap = Some(text::number(value)?),
            "bots" => settings.bots = text::number(value)?,
            "guests" => setup.guests = flag(name, value)?,
            "witnessed" => setup.witnessed = flag(name, value)?,
            _ => {
                settings.options.retain(|earlier, _| bare(earlier) != key);
                settings.options.insert(name.clone(), value.clone());
            }
        }
    }
    Ok(setup)
}

#[cfg(test)]
mod tests {
    use rollbook_protocol::game::Games;

    use super::*;

    fn read(typed: &str) -> Result<Settings, String> {
        let games = Vec::from_iter(Games::stock().newest().map(|rules| rules.info().clone()));
        new(&games, typed, false).map(|setup| setup.settings).map_err(|refusal| refusal.reason)
    }

    #[test]
    fn a_table_is_read_as_people_type_it() {
        let clean = read("follow-the-leader turn=90s seats=8 first_leader=vote").unwrap();
        assert_eq!((clean.turn_ms, clean.seat_cap), (Some(90_000), Some(8)));
        assert_eq!(clean.options["first_leader"], "vote");
        for typed in [
            "Follow the  Leader, Turn-Time = 1m 30s, seats=8, first_leader=“vote”",
            "ftl first_leader= vote SEATS=8 turn=90s pace=live",
        ] {
            assert_eq!(read(typed), Ok(clean.clone()), "{typed}");
        }
        let themed = read("freeform hot potato title=\"2 + 2=4\"").unwrap().options;
        assert_eq!((&*themed["preset"], &*themed["title"]), ("hot potato", "2 + 2=4"));
        assert!(read("chess").unwrap_err().contains("follow-the-leader"));
        assert!(read("swarm bots=1 Bots=2").unwrap_err().contains("set twice"));
    }
}
