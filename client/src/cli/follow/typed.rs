//! What a player types: a move, or a command that begins with a slash.

use std::ops::ControlFlow;

use rollbook_protocol::view::TableView;
use rollbook_protocol::wire::Channel;
use rollbook_protocol::{InputId, MemberId, Refusal, text};
use serde_json::json;

use super::Screen;
use crate::cli::{Failure, show};
use crate::{Play, Session};

const COMMANDS: [(&str, &str); 7] = [
    ("/say TEXT", "Chat with the table."),
    ("/team TEXT", "Chat with your team."),
    ("/to NAME, TEXT", "Chat with one person."),
    ("/post TEXT", "Write a post to go with your next move."),
    ("/status", "Show the board and your moves."),
    ("/help", "Show this list."),
    ("/quit", "Stop following the table. You keep your seat."),
];

/// Breaks if the player wants to quit.
pub(super) fn obey(line: &str, session: &mut Session, screen: &mut Screen) -> ControlFlow<()> {
    let line = text::one_line(line);
    let (first, rest) = line.split_once(' ').unwrap_or((&line, ""));
    let first = text::fold(first);
    let is_verb = session.view().verbs().any(|verb| verb.name == first);
    let sent = match first.as_str() {
        "/quit" | "/exit" | "/q" => return ControlFlow::Break(()),
        "quit" | "exit" if !is_verb => return ControlFlow::Break(()),
        "" => Ok(None),
        "/say" | "/chat" => say(session, Channel::Table, rest),
        "/team" => say(session, Channel::Team, rest),
        "/to" | "/msg" | "/whisper" => addressee(&session.view().table, rest)
            .map_err(Failure::from)
            .and_then(|(to, text)| say(session, Channel::Private(to), text)),
        "/post" => {
            (screen.post, screen.posting) = (Some(rest.into()), None);
            let note = if rest.is_empty() {
                "Your next move has no post."
            } else {
                "That will go with your next move."
            };
            screen.say("note", note.into());
            Ok(None)
        }
        "/status" | "/board" | "/moves" => {
            let lines = show::status(session.about(), session.view(), Some(session.now()));
            screen.status(session, lines);
            Ok(None)
        }
        "/help" | "/?" | "help" | "?" if !is_verb => {
            help(session, screen);
            Ok(None)
        }
        _ => play(&line, session, screen),
    };
    match sent {
        Ok(Some(_)) if !session.is_connected() => {
            screen.unanswered += 1;
            screen.say("note", "That will be sent when the server is back.".into());
        }
        Ok(sent) => screen.unanswered += usize::from(sent.is_some()),
        Err(failure) => screen.refuse(&failure),
    }
    ControlFlow::Continue(())
}

fn say(session: &mut Session, to: Channel, text: &str) -> Result<Option<InputId>, Failure> {
    Ok(Some(session.say(to, text)?))
}

fn play(
    line: &str,
    session: &mut Session,
    screen: &mut Screen,
) -> Result<Option<InputId>, Failure> {
    let post = screen.post.clone().unwrap_or_default();
    let sent = session.act(Play::words(line).prompt(screen.prompt()).post(post))?;
    screen.posting = screen.post.is_some().then_some(sent);
    Ok(Some(sent))
}

fn help(session: &Session, screen: &Screen) {
    let mut rows = show::verbs(session.view().verbs());
    rows.extend(COMMANDS.map(|(usage, help)| vec![usage.into(), help.into()]));
    screen.emit("help", json!({ "commands": rows }), show::columns("  ", rows.clone()));
}

/// Splits `Mary Ann, hello` or `mary hello` into a person and a message. Of the ways to read the
/// name, the longest whole one wins, so that a message never goes to Mary instead of Mary Ann.
pub(crate) fn addressee<'a>(
    table: &TableView,
    typed: &'a str,
) -> Result<(MemberId, &'a str), Refusal> {
    let cuts = typed.match_indices([' ', ',', ':']).map(|(at, _)| (&typed[..at], &typed[at + 1..]));
    let cuts: Vec<(&str, &str)> = cuts.collect();
    let is_whole = |(name, _): &&(&str, &str)| {
        table.members.iter().any(|member| text::fold(member.name.as_str()) == text::fold(name))
    };
    let cut = cuts.iter().rfind(is_whole).or(cuts.first());
    let (name, text) = cut.ok_or("Write it as `/to NAME, TEXT`.")?;
    Ok((table.find_member(name)?.id, text))
}
