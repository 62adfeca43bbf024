//! A person's own place in a room: create, join, link, adopt, notify and trust.

use rollbook_protocol::room_view::{RoomMemberView, RoomQuery};
use rollbook_protocol::wire::RoomNotice;
use rollbook_protocol::{SecretKey, text};
use serde_json::json;

use super::args::{Notify, Own};
use super::{in_room, key, standing};
use crate::cli::lobby::{self, qr_code};
use crate::cli::{Context, Failure, Outcome, notify, out, show};
use crate::{RoomClient, RoomLink};

pub(super) async fn run(context: &Context, command: Own) -> Outcome {
    match command {
        Own::Join { room, .. } if room.link.key.is_some() => Err(Failure::usage(
            "That is a member's private link. If it is yours, give it to `rollbook adopt`.",
        )),
        Own::Join { room, name } => {
            let join = async |client: &mut RoomClient| {
                let member = client.join(name, room.link.invitation).await?;
                print_place(context, client, &member, None).await
            };
            in_room(context, &room.link, join).await
        }
        Own::Link { room, rotate } => link(context, &room.link, rotate).await,
        Own::Notify(args) => set_notices(context, args).await,
        Own::Trust(room) => {
            let trust = async |client: &mut RoomClient| {
                let receipt = client.trust_afresh().await?;
                let (room, seq) = (receipt.room, receipt.seq);
                let line = format!("Room {room} is trusted as it now is, up to entry {seq}.");
                context.print(&json!({ "room": room, "receipt": receipt }), [line])
            };
            in_room(context, &room.link, trust).await
        }
    }
}

pub(super) async fn create(
    context: &Context,
    name: &[String],
    create_key: Option<String>,
) -> Outcome {
    let (name, create_key) = (text::one_line(&name.join(" ")), lobby::create_key(create_key));
    let (home, server) = (context.home()?, context.server()?);
    let client = RoomClient::found(&home, &server, &name, create_key.as_deref()).await?;
    let (room, link) = (client.code(), client.link());
    client.close().await;
    let mut lines = vec![format!("You own {name}, room {room}.")];
    lines.extend(lobby::invitation(link.server.as_ref(), &link));
    lines.push("\nNext:".into());
    let steps = [
        ("To take a name there:", format!("room join {room} --name NAME")),
        ("To open a table:", format!("create GAME --room {room}")),
    ];
    let steps = steps.map(|(what, words)| vec![what.into(), context.command(words)]);
    lines.extend(show::columns("  ", steps));
    context.print(&json!({ "room": room, "url": link.to_string(), "name": name }), lines)
}

async fn print_place(
    context: &Context,
    client: &mut RoomClient,
    member: &RoomMemberView,
    more: Option<&str>,
) -> Outcome {
    let (room, url) = (client.code(), client.link().to_string());
    let title = client.view(RoomQuery { take: Some(0), ..RoomQuery::default() }).await?.name;
    let (name, title) = (&member.name, text::one_line(&title));
    let mut lines = vec![format!("You are {name} ({}) in {title}, room {room}.", standing(member))];
    lines.extend(more.map(Into::into));
    lines.push(format!("Next: {}", context.command(format!("room show {room}"))));
    context.print(&json!({ "room": room, "url": url, "name": name, "role": member.role }), lines)
}

/// The link is alone on standard output, for scripts.
pub(super) fn print_secret_link(context: &Context, link: &RoomLink, advice: &str) -> Outcome {
    if !context.json {
        out::note(advice);
    }
    let json = json!({ "room": link.room, "link": link.to_string() });
    context.print(&json, [link.to_string()].into_iter().chain(qr_code(link)))
}

async fn link(context: &Context, link: &RoomLink, rotate: bool) -> Outcome {
    let print = async |client: &mut RoomClient| {
        let mut own = key(context, client, link).await?;
        // This refuses a key that no longer works, and keeps one that is about to be replaced.
        if rotate || link.key.is_none() {
            client.adopt(own).await?;
        }
        if rotate {
            own = client.replace_key(&own).await?;
        }
        let advice = "Whoever has this link can act as you in the room, so keep it to yourself.\n\
                      Open it in a browser, or give it to `rollbook adopt`.";
        print_secret_link(context, &RoomLink { key: Some(own), ..client.link() }, advice)
    };
    in_room(context, link, print).await
}

pub(in crate::cli) async fn adopt(context: &Context, link: &RoomLink, rotate: bool) -> Outcome {
    let key: SecretKey = link.key.ok_or_else(|| {
        Failure::usage(
            "That is no private link: a room's ends in #key=…. Get one with `rollbook room link ROOM`.",
        )
    })?;
    let adopt = async |client: &mut RoomClient| {
        let member = client.adopt(key).await?;
        let more = if rotate {
            client.replace_key(&key).await?;
            "The link and your other devices no longer work."
        } else if member.is_restored {
            client.replace_key(&key).await?;
            "You now have a key that the owner never saw, and the link is spent."
        } else {
            "The other device still works. To stop it, do this again with --rotate."
        };
        print_place(context, client, &member, Some(more)).await
    };
    in_room(context, link, adopt).await
}

async fn set_notices(context: &Context, args: Notify) -> Outcome {
    let webhook = args.webhook.as_deref().map(|url| notify::webhook(url, args.format, args.thread));
    let mention = args.mention.as_deref().map(notify::mention);
    let settings = [
        webhook.map(|on| (RoomNotice::RoomWebhook(Some(on)), "The room's webhook is set.")),
        args.no_webhook.then_some((RoomNotice::RoomWebhook(None), "The room's webhook is off.")),
        mention.map(|id| (RoomNotice::Mention(Some(id)), "Notices will mention you.")),
        args.no_mention.then_some((RoomNotice::Mention(None), "Notices no longer mention you.")),
    ];
    let work = async |client: &mut RoomClient| {
        let (key, mut done) = (key(context, client, &args.room.link).await?, Vec::new());
        for (setting, confirmation) in settings.iter().flatten() {
            client.notify(&key, setting).await?;
            done.push(String::from(*confirmation));
        }
        context.print(&json!({ "room": client.code(), "done": done }), done.clone())
    };
    in_room(context, &args.room.link, work).await
}
