//! Doing one thing at a table: move, host, leave and say.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rollbook_protocol::game::{self, Holds, Scope};
use rollbook_protocol::record::{Action, Input};
use rollbook_protocol::view::{Phase, View};
use rollbook_protocol::wire::Channel;
use rollbook_protocol::{text, transcript};
use serde_json::{Value, json};

use super::args::{Move, Say, Sending};
use super::follow::interrupted;
use super::lobby::{member, witness_reminder};
use super::{Context, Failure, Outcome, out, rematch, show};
use crate::session::Manner;
use crate::ui::{bookmark, confirm, wording};
use crate::{Entry, Error, Link, Play, Role, Session};

/// How long a person has to stop a command after a warning. A question would hang their scripts.
const TIME_TO_STOP: Duration = Duration::from_secs(4);
/// Up and Enter, or a paste that held the command twice.
const REPEAT_MS: u64 = 2000;
/// How long a command stays to see a held move played. The move stands either way.
const WITNESS_TIME: Duration = Duration::from_secs(5);
/// Far more than any server takes, and little enough to read from an endless file.
const POST_FILE_BYTES: u64 = 1 << 20;

/// A move or command from the command line.
#[derive(Default)]
struct Order {
    typed: String,
    /// The same, as the shell cut it up.
    arguments: Vec<String>,
    prompt: Option<u32>,
    post: Option<String>,
    /// Warnings are printed, but not waited on.
    yes: bool,
}

impl Order {
    fn new(words: &[String], prompt: Option<u32>, sending: Sending) -> Result<Self, Failure> {
        let post = sending.post_file.as_deref().map(read_post).transpose()?.or(sending.post);
        Ok(Self { typed: words.join(" "), arguments: words.into(), prompt, post, yes: sending.yes })
    }

    /// Puts back the quotation marks that the shell took from a list's items, as in
    /// `pick "Mary Ann" "Bob Jr"`. A list that is one argument is left as it is.
    fn requote(&mut self, view: &View) {
        let Some((verb, rest)) = self.arguments.split_first() else { return };
        let is_list = view.verbs().any(|form| {
            form.name == text::fold(verb)
                && form.holds == Some(Holds::List)
                && rest.len() > form.slots.len()
        });
        let quoted = rest.iter().map(|argument| {
            let item = argument.trim_end_matches([',', ' ']);
            match item.contains(' ') {
                true => format!("\"{}\"{}", item.replace('"', "\"\""), &argument[item.len()..]),
                false => argument.clone(),
            }
        });
        if is_list {
            self.typed = format!("{verb} {}", quoted.collect::<Vec<_>>().join(" "));
        }
    }
}

/// Whether this member's last input was the same, a moment ago.
fn is_repeat(session: &Session, words: &game::Move) -> bool {
    let (table, me) = (session.story().state().id(), session.view().you.as_ref());
    let readings = session.records().iter().rev().flat_map(|record| record.read(&table));
    let mut fresh = readings.take_while(|reading| session.now() < reading.entry.at + REPEAT_MS);
    let own = fresh.find(
        |reading| matches!(&reading.entry.input, Input::Act(act) if act.by == me.map(|you| you.member)),
    );
    matches!(own.and_then(|reading| reading.action), Some(Action::Move { words: last, post: None }) if last == *words)
}

/// Says what was understood, and what the person may not have meant.
async fn forewarn(
    context: &Context,
    session: &Session,
    order: &Order,
    read: &game::Move,
) -> Result<(), Failure> {
    let understood = wording::understood(session.view(), &order.typed, read);
    if let Some(words) = understood.filter(|_| !context.json) {
        out::line(format!("Read as `{words}`."));
    }
    let may_stop = context.has_person() && !order.yes;
    let is_repeat = may_stop && order.prompt.is_none() && is_repeat(session, read);
    let repeat = is_repeat.then(|| "You did just the same a moment ago.".into());
    let Some(warning) = confirm::surprise(session.view(), session.chat(), read).or(repeat) else {
        return Ok(());
    };
    out::note(warning);
    if may_stop {
        let seconds = TIME_TO_STOP.as_secs();
        out::note(format!("Going ahead in {seconds}s. Ctrl-C stops it, and --yes does not wait."));
        if tokio::time::timeout(TIME_TO_STOP, interrupted()).await.is_ok() {
            return Err(Failure::refused("Nothing was sent."));
        }
    }
    Ok(())
}

/// Follows the table, for a few seconds at most, while `is_held` says so.
async fn sit_out(session: &mut Session, is_held: impl Fn(&View) -> bool) -> Result<(), Error> {
    let follow = async {
        while is_held(session.view()) {
            session.next().await?;
        }
        Ok(())
    };
    tokio::time::timeout(WITNESS_TIME, follow).await.unwrap_or(Ok(()))
}

/// Plays, and prints what came of it.
async fn perform(context: &Context, session: &mut Session, mut order: Order) -> Outcome {
    order.requote(session.view());
    let prompt = order.prompt.unwrap_or(member(context, session)?.prompt);
    let read = session.view().parse(&order.typed).ok();
    if let Some(read) = &read {
        forewarn(context, session, &order, read).await?;
    }
    let understood = read.map(|read| session.view().words(&read));
    let sent = session
        .act(Play::words(order.typed).prompt(prompt).post(order.post.unwrap_or_default()))?;
    let seq = session.answer_or_tell(sent, |why| out::note(wording::lost(why))).await?;
    let is_held = |view: &View| view.table.hold.as_ref().is_some_and(|hold| Some(hold.seq) >= seq);
    sit_out(session, is_held).await?;
    bookmark::mark_seen(session)?;
    let since = seq.map_or(usize::MAX, |seq| seq as usize);
    let entries: Vec<Entry> = session.story().entries(since, true).collect();
    let (view, now) = (session.view(), Some(session.now()));
    let mut lines: Vec<String> = entries.iter().flat_map(show::entry).collect();
    if lines.is_empty() && view.you.iter().all(|you| you.sent.is_none()) {
        lines.push("Done.".into());
    }
    match &view.you {
        _ if view.table.hold.is_some() => {
            lines.push(wording::state_of_play(&view.table, now));
            lines.extend(wording::about_hold(view));
        }
        Some(you) if you.your_move => lines.extend(show::question(view, now)),
        Some(you) if view.table.phase == Phase::Playing => {
            lines.push(wording::state_of_play(&view.table, now));
            lines.extend(you.referee.then(|| show::question(view, now)).into_iter().flatten());
        }
        _ => lines.extend(show::placings(&view.table)),
    }
    lines.extend(witness_reminder(context, session));
    let entries: Value = entries.iter().map(show::entry_json).collect();
    let status = show::status_json(session.about(), view, now);
    let done = json!({ "accepted": seq, "entries": entries, "understood": understood });
    context.print(&show::merged(status, done), lines)
}

pub(super) async fn play_move(context: &Context, args: Move) -> Outcome {
    let order = Order::new(&args.words, args.prompt, args.sending)?;
    let work = async |session: &mut Session| {
        args.proxy.take_up(session).await?;
        perform(context, session, order).await
    };
    context.visit(&args.table.link, Role::Own, Manner::BRIEF_ACT, work).await
}

fn read_post(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        std::io::stdin().take(POST_FILE_BYTES).read_to_end(&mut bytes)
    } else {
        std::fs::File::open(path)
            .and_then(|file| file.take(POST_FILE_BYTES).read_to_end(&mut bytes))
    };
    if read.map_err(|error| Failure::file("read", path, error))? as u64 == POST_FILE_BYTES {
        return Err(Failure::file("read", path, "it is far too long for a post"));
    }
    String::from_utf8(transcript::utf8(&bytes).into())
        .map_err(|_| Failure::file("read", path, "it is not text. Save it as UTF-8"))
}

pub(super) async fn leave(context: &Context, link: &Link) -> Outcome {
    let order = Order { typed: "leave".into(), ..Order::default() };
    let work = async |session: &mut Session| perform(context, session, order).await;
    context.visit(link, Role::Own, Manner::BRIEF_ACT, work).await
}

pub(super) async fn host(
    context: &Context,
    link: &Link,
    words: &[String],
    sending: Sending,
) -> Outcome {
    let (order, word) = (Order::new(words, None, sending)?, text::fold(&words.concat()));
    let only_lists = matches!(word.as_str(), "" | "help");
    let work = async |session: &mut Session| {
        if !session.view().you.as_ref().is_some_and(|you| you.host) {
            let reason = "Only the table's host can do that, from the home that created it.";
            return Err(Failure::forbidden(reason));
        }
        match word.as_str() {
            _ if only_lists => list_powers(context, session),
            "rematch" => rematch::open(context, session, Default::default()).await?.print(context),
            _ => perform(context, session, order).await,
        }
    };
    // A host who can no longer witness must still be able to free the table.
    let withholds_shares =
        ["abort", "dropwitness"].iter().any(|verb| word.replace(['-', '_'], "").starts_with(verb));
    let acting = Manner { withholds_shares, ..Manner::BRIEF_ACT };
    let manner = if only_lists { Manner::BRIEF_LOOK } else { acting };
    context.visit(link, Role::Own, manner, work).await
}

fn list_powers(context: &Context, session: &Session) -> Outcome {
    let view = session.view();
    let powers = || view.verbs().filter(|verb| verb.scope != Scope::Seat);
    let mut rows = show::verbs(view, powers());
    rows.push(vec!["rematch".into(), "Open a new table with the same options.".into()]);
    let usable = rows.iter().filter(|row| !row[0].is_empty());
    let commands: Value = usable.map(|row| json!({ "usage": row[0], "help": row[1] })).collect();
    let ruling = view.you.iter().filter(|you| you.referee).find_map(|you| you.question.as_ref());
    let rulings = ruling.iter().flat_map(|asked| &asked.unavailable);
    let missing: Vec<_> = rulings.chain(wording::unavailable(view).1).collect();

    let mut lines = vec![wording::state_of_play(&view.table, Some(session.now()))];
    lines.extend(ruling.map(|asked| text::one_line(&asked.question)));
    let command = context.command(format!("host {} WORDS", session.about().table));
    lines.push(format!("With `{command}` you can:"));
    lines.extend(show::columns("  ", rows));
    lines.extend(show::unavailable(missing.iter().copied()));
    context.print(&json!({ "commands": commands, "unavailable": missing }), lines)
}

pub(super) async fn say(context: &Context, args: Say) -> Outcome {
    let work = async |session: &mut Session| {
        member(context, session)?;
        let table = &session.view().table;
        let (channel, to) = match &args.to {
            Some(name) => {
                table.find_member(name).map(|to| (Channel::Private(to.id), to.name.as_str()))?
            }
            None if args.team => (Channel::Team, "your team"),
            None => (Channel::Table, "the table"),
        };
        let line = format!("Sent to {to}.");
        let sent = session.say(channel, &args.text.join(" "))?;
        session.answer_or_tell(sent, |why| out::note(wording::lost(why))).await?;
        context.print(&json!({ "table": session.about().table, "channel": channel }), [line])
    };
    context.visit(&args.table.link, Role::Own, Manner::BRIEF_ACT, work).await
}
