//! Doing one thing at a table: move, host, leave, say and notify.

use std::io::Read;
use std::path::Path;

use rollbook_protocol::game::Scope;
use rollbook_protocol::view::{Phase, You};
use rollbook_protocol::wire::{Channel, NoticeSetting, Settings, Webhook, WebhookFormat};
use rollbook_protocol::{text, transcript};
use serde_json::{Value, json};

use super::args::{Move, Notify, Say};
use super::{Context, Failure, Outcome, lobby, out, show};
use crate::{Entry, Link, Play, Role, Session};

/// Far more than any server takes, and little enough to read from an endless file.
const POST_FILE_BYTES: u64 = 1 << 20;

fn member<'a>(context: &Context, session: &'a Session) -> Result<&'a You, Failure> {
    session.view().you.as_ref().ok_or_else(|| lobby::no_place(context, session))
}

/// Plays, and prints what came of it.
async fn perform(context: &Context, session: &mut Session, play: Play) -> Outcome {
    member(context, session)?;
    let sent = session.act(play)?;
    let seq = session.answer(sent).await?;
    let since = seq.map_or(usize::MAX, |seq| seq as usize);
    let entries: Vec<Entry> = session.story().entries(since, true).collect();
    let (view, now) = (session.view(), Some(session.now()));
    let mut lines: Vec<String> = entries.iter().flat_map(show::entry).collect();
    if lines.is_empty() {
        lines.push("Done.".into());
    }
    match &view.you {
        Some(you) if you.your_move => lines.extend(show::question(view, now)),
        Some(_) if view.table.phase == Phase::Playing => {
            lines.push(show::standing(&view.table, now))
        }
        _ => {}
    }
    let entries: Value = entries.iter().map(show::entry_json).collect();
    let status = show::status_json(session.about(), view, now);
    context.print(&show::merged(status, json!({ "accepted": seq, "entries": entries })), lines)
}

pub(super) async fn play_move(context: &Context, args: Move) -> Outcome {
    let mut play = Play::words(args.words.join(" "));
    if let Some(prompt) = args.prompt {
        play = play.prompt(prompt);
    }
    if let Some(post) = args.post_file.as_deref().map(read_post).transpose()?.or(args.post) {
        play = play.post(post);
    }
    let work = async |session: &mut Session| perform(context, session, play).await;
    context.at_table(&args.table.link, Role::Own, work).await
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
    let work = async |session: &mut Session| perform(context, session, Play::words("leave")).await;
    context.at_table(link, Role::Own, work).await
}

pub(super) async fn host(context: &Context, link: &Link, words: &str) -> Outcome {
    let work = async |session: &mut Session| {
        if !session.view().you.as_ref().is_some_and(|you| you.host) {
            let reason = "Only the table's host can do that, from the home that created it.";
            return Err(Failure::forbidden(reason));
        }
        match text::fold(words).as_str() {
            "" | "help" => list_powers(context, session),
            "rematch" => rematch(context, session).await,
            _ => perform(context, session, Play::words(words)).await,
        }
    };
    context.at_table(link, Role::Own, work).await
}

fn list_powers(context: &Context, session: &Session) -> Outcome {
    let view = session.view();
    let mut rows = show::verbs(view.verbs().filter(|verb| verb.scope != Scope::Seat));
    rows.push(vec!["rematch".into(), "Open a new table with the same options.".into()]);
    let json: Value = rows.iter().map(|row| json!({ "usage": row[0], "help": row[1] })).collect();
    let command = context.command(format!("host {} WORDS", session.about().table));
    let lines =
        [show::standing(&view.table, Some(session.now())), format!("With `{command}` you can:")];
    context.print(&json!({ "commands": json }), lines.into_iter().chain(show::columns("  ", rows)))
}

pub(super) async fn rematch(context: &Context, session: &mut Session) -> Outcome {
    let (about, table) = (session.about(), &session.view().table);
    let settings = Settings {
        game: about.game.clone(),
        options: about.options.clone(),
        pace: about.pace,
        turn_ms: about.turn_ms,
        seat_cap: Some(table.seat_cap),
        bots: table.players().filter(|player| player.bot).count() as u8,
        public: table.public,
    };
    let created = lobby::open_table(context, session.server(), &settings, None).await?;
    let announced = async {
        let sent = session.say(Channel::Table, &format!("Rematch: {}", created.link))?;
        session.answer(sent).await
    };
    if let Err(error) = announced.await {
        out::note(format!("The old table was not told of the new one. {error}"));
    }
    created.print(context)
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
        session.answer(sent).await?;
        context.print(&json!({ "table": session.about().table, "channel": channel }), [line])
    };
    context.at_table(&args.table.link, Role::Own, work).await
}

fn likely_format(url: &str) -> WebhookFormat {
    let url = url::Url::parse(url).ok();
    let domain = format!(".{}", url.as_ref().and_then(url::Url::domain).unwrap_or_default());
    if domain.ends_with(".discord.com") || domain.ends_with(".discordapp.com") {
        WebhookFormat::Discord
    } else if domain.ends_with(".slack.com") {
        WebhookFormat::Slack
    } else {
        WebhookFormat::Json
    }
}

/// Each with the sentence that confirms it.
fn notice_settings(args: &Notify) -> Vec<(NoticeSetting, &'static str)> {
    let webhook = args.webhook.as_deref().map(|pasted| {
        let url = pasted.trim().trim_matches(['<', '>']).to_owned();
        Webhook { format: args.format.unwrap_or_else(|| likely_format(&url)), url }
    });
    let mut settings = match (webhook, args.for_table) {
        (on @ Some(_), true) => {
            vec![(NoticeSetting::TableWebhook(on), "The table's webhook is set.")]
        }
        (on @ Some(_), false) => vec![(NoticeSetting::OwnWebhook(on), "Your webhook is set.")],
        (None, _) if !args.off => Vec::new(),
        (None, true) => vec![(NoticeSetting::TableWebhook(None), "The table's webhook is off.")],
        (None, false) => vec![
            (NoticeSetting::OwnWebhook(None), "Your webhook is off."),
            (NoticeSetting::Mention(None), "Notices no longer mention you."),
        ],
    };
    if let Some(pasted) = &args.mention {
        let id = pasted.trim().trim_matches(['<', '@', '!', '>']).into();
        settings.push((NoticeSetting::Mention(Some(id)), "Notices will mention you."));
    }
    settings
}

pub(super) async fn notify(context: &Context, args: Notify) -> Outcome {
    let work = async |session: &mut Session| {
        member(context, session)?;
        let mut done = Vec::new();
        for (setting, confirmation) in notice_settings(&args) {
            let sent = session.notify(setting)?;
            session.answer(sent).await?;
            done.push(confirmation.to_owned());
        }
        context.print(&json!({ "table": session.about().table, "done": done }), done.clone())
    };
    context.at_table(&args.table.link, Role::Own, work).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_webhooks_format_follows_from_its_host() {
        assert_eq!(likely_format("https://discord.com/api/webhooks/1/x"), WebhookFormat::Discord);
        assert_eq!(likely_format("https://hooks.slack.com/services/x"), WebhookFormat::Slack);
        assert_eq!(likely_format("https://notdiscord.com/discord.com"), WebhookFormat::Json);
    }
}
