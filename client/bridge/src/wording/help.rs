//! What the bridge says of itself and of the server's games.

use rollbook_client::ServerUrl;
use rollbook_protocol::game::GameInfo;

use super::{button, command, controls, joined, link, one, strong, text};
use crate::chat::{Message, Service, Span};

const FOR_PLAYERS: [(&str, &str); 11] = [
    ("join", "takes a seat"),
    ("me", "shows your moves and secrets"),
    ("board", "shows the game"),
    ("rules", "explains it"),
    ("link", "lets you carry on in a browser"),
    ("say TEXT", "talks to those in a browser"),
    ("team TEXT", "talks to your team"),
    ("whisper NAME, TEXT", "talks to one player"),
    ("bench", "offers you as a substitute"),
    ("leave", "gives up your seat"),
    ("standings", "shows the points"),
];

const FOR_HOSTS: [(&str, &str); 5] = [
    ("games", "lists the games"),
    ("new GAME option=value", "opens sign-up"),
    ("start", "starts the game"),
    ("host", "shows every other command"),
    ("rematch", "opens the last game again"),
];

/// A chat that pushes messages counts their lines.
pub fn help(is_trusted: bool, service: Service) -> Message {
    let all = [("To play:", &FOR_PLAYERS[..]), ("To host:", &FOR_HOSTS[..])];
    let mut message = Message::default();
    for (heading, commands) in all.into_iter().take(1 + usize::from(is_trusted)) {
        let parts =
            commands.iter().map(|(words, does)| vec![command(words), text(format!(" {does}"))]);
        match service.pushes_prompts {
            true => {
                message.lines.push([vec![strong(heading), text(" ")], joined(parts, ", ")].concat())
            }
            false => message.lines.extend([vec![strong(heading)]].into_iter().chain(parts)),
        }
    }
    message
}

/// The first word of each command.
pub fn commands(is_trusted: bool) -> impl Iterator<Item = &'static str> {
    let all = FOR_PLAYERS.iter().chain(FOR_HOSTS.iter().filter(move |_| is_trusted));
    all.filter_map(|(words, _)| words.split(' ').next()).chain(["help"])
}

pub fn games(games: &[GameInfo]) -> Message {
    let listed = games.iter().map(|game| vec![strong(&game.id), text(format!(": {}", game.blurb))]);
    let buttons = games.iter().map(|game| button(&game.title, format!("games {}", game.id)));
    Message {
        lines: listed.collect(),
        rows: controls::pack("Options of", buttons.collect(), Message::ROWS),
        typed: vec![vec![command("games GAME"), text(" shows a game's options.")]],
    }
}

pub fn rules_link(server: &ServerUrl, game: &str) -> Span {
    let game: String = url::form_urlencoded::byte_serialize(game.as_bytes()).collect();
    link("Rules", format!("{server}/rules/{game}"))
}

pub fn game(game: &GameInfo, server: &ServerUrl) -> Message {
    let GameInfo { id, title, blurb, min_seats, max_seats, .. } = game;
    let about = text(format!(": {blurb} For {min_seats} to {max_seats}. "));
    let mut message = one(vec![strong(title), about, rules_link(server, id)]);
    let options = game.options.iter().map(|option| format!("{}={}", option.name, option.default));
    let of_the_table =
        ["pace=live", "turn=1m", "seats=NUMBER", "bots=0", "guests=yes", "witnessed=no"];
    let options = Vec::from_iter(options.chain(of_the_table.map(String::from))).join(", ");
    let example = command(format!("new {id} option=value"));
    message.lines.push(vec![example, text(format!(" takes: {options}"))]);
    if !game.presets.is_empty() {
        let presets = Vec::from_iter(game.presets.iter().map(|preset| preset.name.as_str()));
        let example = command(format!("new {id} PRESET"));
        message.lines.push(vec![example, text(format!(" takes: {}", presets.join(", ")))]);
    }
    message
}
