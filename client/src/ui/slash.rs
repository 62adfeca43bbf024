//! What a person can type besides a move: the commands that begin with a slash.

use rollbook_protocol::game::{Scope, Slot, Verb};
use rollbook_protocol::view::{Phase, TableView, View, You};
use rollbook_protocol::wire::Channel;
use rollbook_protocol::{MemberId, Refusal, text};

use super::wording::could_join;

/// What a typed line asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Request {
    Act {
        words: String,
        prompt: u32,
        post: String,
    },
    Say {
        to: Channel,
        text: String,
    },
    Join(String),
    /// Keep this for the next move that can carry a post.
    Post(String),
    /// Be this proxy from now on, or the host again.
    ActFor(Option<MemberId>),
    /// Become one of the table's witnesses.
    Witness,
    /// Show this roll's proof, or the latest's.
    Proof(Option<usize>),
    Withdraw,
    Status,
    Rematch,
    Help,
    Quit,
}

enum Takes {
    Person(&'static str, fn(&TableView, &You) -> Vec<MemberId>),
    Text(&'static str),
}

struct Command {
    /// The first is the one that is listed.
    names: &'static [&'static str],
    takes: &'static [Takes],
    help: &'static str,
    is_offered: fn(&TableView, &You) -> bool,
    read: fn(&View, &str) -> Result<Request, Refusal>,
}

const CHANGED_REMATCH: &str = "This keeps the game and its options. To change them, quit and run \
                               `rollbook rematch TABLE GAME --set OPTION=VALUE`.";

const COMMANDS: [Command; 14] = [
    Command {
        names: &["/join"],
        takes: &[Takes::Text("name")],
        help: "Take a seat, and play too.",
        is_offered: could_join,
        read: |_, name| Ok(Request::Join(name.into())),
    },
    Command {
        names: &["/witness"],
        takes: &[],
        help: "Witness the dice, and so trust nobody with them.",
        is_offered: |table, you| {
            table.witnessed && table.phase == Phase::Lobby && !table.witnesses.contains(&you.member)
        },
        read: |_, _| Ok(Request::Witness),
    },
    Command {
        names: &["/rematch", "rematch"],
        takes: &[],
        help: "Go on to a new table with the same options.",
        is_offered: may_rematch,
        read: |view, rest| match view.you.as_ref().is_some_and(|you| may_rematch(&view.table, you))
        {
            true if rest.is_empty() => Ok(Request::Rematch),
            true => Err(CHANGED_REMATCH.into()),
            false => Err("A rematch can follow once the game has ended.".into()),
        },
    },
    Command {
        names: &["/as"],
        takes: &[Takes::Person("player", proxies)],
        help: "See and play as somebody whose moves you enter.",
        is_offered: |table, you| {
            (you.host || is_proxy(table, you)) && !proxies(table, you).is_empty()
        },
        read: |view, name| match name {
            "" => Err("Write it as `/as NAME`, or `/host` to be the host again.".into()),
            name => Ok(Request::ActFor(Some(view.table.find_member(name)?.id))),
        },
    },
    Command {
        names: &["/host"],
        takes: &[],
        help: "Be the host again.",
        is_offered: is_proxy,
        read: |_, _| Ok(Request::ActFor(None)),
    },
    Command {
        names: &["/say", "/chat"],
        takes: &[Takes::Text("message")],
        help: "Chat with the table.",
        is_offered: |_, _| true,
        read: |_, text| Ok(say(Channel::Table, text)),
    },
    Command {
        names: &["/team"],
        takes: &[Takes::Text("message")],
        help: "Chat with your team.",
        is_offered: |_, you| you.has_team,
        read: |_, text| Ok(say(Channel::Team, text)),
    },
    Command {
        names: &["/to", "/msg", "/whisper"],
        takes: &[Takes::Person("name", other_people), Takes::Text("message")],
        help: "Chat with one person.",
        is_offered: |table, you| !other_people(table, you).is_empty(),
        read: |view, rest| {
            let rest = format!("{rest} ");
            addressee(&view.table, &rest).map(|(to, text)| say(Channel::Private(to), text))
        },
    },
    Command {
        names: &["/post"],
        takes: &[Takes::Text("post")],
        help: "Write a post to go with your next public move.",
        is_offered: |_, you| you.seat.is_some() || you.referee,
        read: |_, text| Ok(Request::Post(text.into())),
    },
    Command {
        names: &["/withdraw", "/unsend"],
        takes: &[],
        help: "Take back what has not been sent.",
        is_offered: |_, _| true,
        read: |_, _| Ok(Request::Withdraw),
    },
    Command {
        names: &["/status", "/board", "/moves"],
        takes: &[],
        help: "Show the whole board.",
        is_offered: |_, _| true,
        read: |_, _| Ok(Request::Status),
    },
    Command {
        names: &["/proof", "/dice"],
        takes: &[],
        help: "Show where the latest roll came from, or with a number that roll.",
        is_offered: |table, _| table.phase != Phase::Lobby,
        read: |_, number| {
            let number = (!number.is_empty()).then(|| text::number(number.trim_start_matches('#')));
            Ok(Request::Proof(number.transpose()?))
        },
    },
    Command {
        names: &["/help", "/?", "help", "?"],
        takes: &[],
        help: "Show what you can type and press.",
        is_offered: |_, _| true,
        read: |_, _| Ok(Request::Help),
    },
    Command {
        names: &["/quit", "/exit", "/q", "quit", "exit"],
        takes: &[],
        help: "Stop following the table. You keep your place.",
        is_offered: |_, _| true,
        read: |_, _| Ok(Request::Quit),
    },
];

fn may_rematch(table: &TableView, _: &You) -> bool {
    table.phase == Phase::Finished
}

fn other_people(table: &TableView, you: &You) -> Vec<MemberId> {
    let others = table.members.iter().filter(|other| !other.bot && other.id != you.member);
    others.map(|other| other.id).collect()
}

fn is_proxy(table: &TableView, you: &You) -> bool {
    table.member(you.member).is_some_and(|own| own.proxy)
}

fn proxies(table: &TableView, you: &You) -> Vec<MemberId> {
    let others = table.members.iter().filter(|other| other.proxy && other.id != you.member);
    others.map(|other| other.id).collect()
}

fn say(to: Channel, text: &str) -> Request {
    Request::Say { to, text: text.trim().into() }
}

/// Those that are of use now, described as the table describes its own verbs.
pub(crate) fn verbs(view: &View) -> Vec<Verb> {
    let Some(you) = &view.you else { return Vec::new() };
    let describe = |command: &Command| {
        let mut verb = Verb::new(command.names[0], command.help);
        verb.scope = Scope::Table;
        command.takes.iter().fold(verb, |mut verb, takes| match takes {
            Takes::Text(label) => verb.text(label),
            Takes::Person(label, among) => {
                let (label, among) = ((*label).into(), among(&view.table, you));
                verb.slots.push(Slot::Member { label, among });
                verb
            }
        })
    };
    COMMANDS.iter().filter(|command| (command.is_offered)(&view.table, you)).map(describe).collect()
}

/// `None` for a line that is a move. A game's verb keeps its name: `/join red` can be a move.
pub(crate) fn read(view: &View, line: &str) -> Option<Result<Request, Refusal>> {
    let line = line.trim();
    let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    let first = text::fold(first);
    let command = COMMANDS.iter().find(|command| command.names.contains(&first.as_str()))?;
    let is_verb = view.verbs().any(|verb| verb.name == first.trim_start_matches('/'));
    let is_offered = view.you.as_ref().is_some_and(|you| (command.is_offered)(&view.table, you));
    (!is_verb || first.starts_with('/') && is_offered).then(|| (command.read)(view, rest.trim()))
}

/// Splits `Mary Ann, hello` or `mary hello` into a person and a message. Of the ways to read the
/// name, the longest whole one wins, so that a message never goes to Mary instead of Mary Ann.
fn addressee<'a>(table: &TableView, typed: &'a str) -> Result<(MemberId, &'a str), Refusal> {
    let cuts = typed.match_indices([' ', ',', ':']).map(|(at, _)| (&typed[..at], &typed[at + 1..]));
    let cuts: Vec<(&str, &str)> = cuts.collect();
    let is_whole = |(name, _): &&(&str, &str)| {
        table.members.iter().any(|member| text::fold(member.name.as_str()) == text::fold(name))
    };
    let cut = cuts.iter().rfind(is_whole).or(cuts.first());
    let (name, text) = cut.ok_or("Write it as `/to NAME, TEXT`.")?;
    Ok((table.find_member(name)?.id, text))
}
