//! The commands that each put one action in a room's log.

use rollbook_protocol::record::Signer;
use rollbook_protocol::room::{Action, Role, RoomMemberId, Scheme};
use rollbook_protocol::room_view::RoomQuery;
use rollbook_protocol::{Name, SecretKey, text};
use serde_json::json;

use super::args::{Entry, Hosting, Member, RoleName, Running};
use super::own::print_secret_link;
use super::{in_room, key, tables};
use crate::cli::{Context, Failure, Outcome, rematch};
use crate::{Error, RoomClient, RoomLink, Session, random};

/// How many words of a reason could still be part of a name.
const NAME_WORDS: usize = 3;

impl Running {
    fn link(&self) -> &RoomLink {
        use Running::*;
        match self {
            Leave(room) | Invite(room) | Uninvite(room) => &room.link,
            Rename { room, .. } | Save { room, .. } | Forget { room, .. } => &room.link,
            Set { room, .. } | Scheme { room, .. } | Season { room, .. } => &room.link,
            Void { room, .. } => &room.link,
            Unban(member) | Restore(member) | HandOver(member) => &member.link,
            Role { member, .. } | Ban { member, .. } | Adjust { member, .. } => &member.link,
        }
    }
}

pub(super) async fn run(context: &Context, command: Running) -> Outcome {
    let link = command.link().clone();
    let work = async |client: &mut RoomClient| {
        let (own, fresh) = (key(context, client, &link).await?, SecretKey(random::bytes()));
        let (action, done) = action(context, client, command, &fresh).await?;
        let seq = client.act(&own, &action).await?;
        let given = match action {
            Action::Invite { .. } => RoomLink { invitation: Some(fresh), ..client.link() },
            Action::Restore { .. } => RoomLink { key: Some(fresh), ..client.link() },
            _ => {
                let json = json!({ "room": link.room, "accepted": seq, "done": done });
                return context.print(&json, [done]);
            }
        };
        print_secret_link(context, &given, &done)
    };
    in_room(context, &link, work).await
}

fn line(words: &[String]) -> String {
    text::one_line(&words.join(" "))
}

async fn find(client: &mut RoomClient, typed: Member) -> Result<(RoomMemberId, Name), Failure> {
    let query = RoomQuery { member: Some(typed.name), take: Some(0), ..RoomQuery::default() };
    let found = client.view(query).await?.member.map(|found| (found.member.id, found.member.name));
    found.ok_or_else(|| Failure::refused("The room has no such member."))
}

/// `Mary Jane spams` must not ban Mary.
async fn check_name_ends(
    client: &mut RoomClient,
    typed: &Member,
    reason: &[String],
) -> Result<(), Failure> {
    let mut name = typed.name.clone();
    for word in reason.iter().take(NAME_WORDS) {
        name = format!("{name} {word}");
        let query = RoomQuery { member: Some(name.clone()), take: Some(0), ..RoomQuery::default() };
        let found = match client.view(query).await {
            Err(Error::Refused(_)) => None,
            view => view?.member,
        };
        // The search ignores spaces, so `Ann a` finds Anna.
        if found.is_some_and(|found| found.member.name.as_str().contains(' ')) {
            let name = text::quote(&name);
            return Err(Failure::usage(format!(
                "{name} is a member's name too. Put quotation marks around the name, and around \
                 the reason."
            )));
        }
    }
    Ok(())
}

/// With the sentence that confirms it. `fresh` is for an action that gives somebody a key.
async fn action(
    context: &Context,
    client: &mut RoomClient,
    command: Running,
    fresh: &SecretKey,
) -> Result<(Action, String), Failure> {
    let key = Signer::new(fresh).public_key();
    Ok(match command {
        Running::Rename { name, .. } => {
            (Action::Rename { name: name.clone() }, format!("You are now {name}."))
        }
        Running::Leave(_) => (Action::Leave, "You have left. Your name stays yours.".into()),
        Running::Save { name, table, .. } => {
            let like = async |session: &mut Session| Ok(rematch::setup_like(session));
            let mut setup = context.looking_at(&table, crate::Role::Spectator, like).await?;
            setup.room = None;
            let name = text::one_line(&name);
            let done = format!("The set-up {name} is saved.");
            (Action::SaveSetup { name, setup: json!(setup) }, done)
        }
        Running::Forget { setup, .. } => {
            let (name, _) = tables::find_setup(client, &setup).await?;
            (Action::ForgetSetup { name: name.clone() }, format!("The set-up {name} is gone."))
        }
        Running::Set { name, entry, hosting, .. } => {
            let action = Action::Configure {
                name: name.as_deref().map(text::one_line),
                by_invitation: entry.map(|entry| entry == Entry::Invitation),
                anybody_hosts: hosting.map(|hosting| hosting == Hosting::Anybody),
            };
            (action, "The room is changed.".into())
        }
        Running::Role { member, role } => {
            let (member, name) = find(client, member).await?;
            let (role, word) = match role {
                RoleName::Member => (Role::Member, "a member"),
                RoleName::Host => (Role::Host, "a host"),
                RoleName::Owner => (Role::Owner, "an owner"),
            };
            (Action::SetRole { member, role }, format!("{name} is now {word}."))
        }
        Running::Invite(_) => {
            let advice = "This link admits one person, in a browser or by `rollbook room join`.";
            (Action::Invite { key }, advice.into())
        }
        Running::Uninvite(_) => (Action::Uninvite, "No earlier invitation works now.".into()),
        Running::Ban { member, reason } => {
            check_name_ends(client, &member, &reason.words).await?;
            let (member, name) = find(client, member).await?;
            (Action::Ban { member, reason: line(&reason.words) }, format!("{name} is banned."))
        }
        Running::Unban(member) => {
            let (member, name) = find(client, member).await?;
            (Action::Unban { member }, format!("{name} is a member again."))
        }
        Running::Restore(member) => {
            let (member, name) = find(client, member).await?;
            let advice = format!(
                "Send this link to {name} alone, to open in a browser or give to `rollbook adopt`.\n\
                 Their old key no longer works."
            );
            (Action::Restore { member, key }, advice)
        }
        Running::HandOver(member) => {
            let (member, name) = find(client, member).await?;
            (Action::HandOver { member }, format!("{name} is now an owner, and you are a host."))
        }
        Running::Scheme { scheme, .. } => {
            let scheme = read_scheme(&line(&scheme)).map_err(Failure::usage)?;
            let done = format!("This season is scored afresh: {}.", scheme_in_words(&scheme));
            (Action::SetScheme { scheme }, done)
        }
        Running::Season { name, .. } => {
            let name = Some(line(&name)).filter(|name| !name.is_empty());
            (Action::NewSeason { name }, "A new season has begun.".into())
        }
        Running::Adjust { member, points, reason } => {
            let (member, name) = find(client, member).await?;
            let action = Action::Adjust { member, points, reason: line(&reason.words) };
            (action, format!("{name} gets {points:+}."))
        }
        Running::Void { table, reason, .. } => {
            let (table, reason) = (table.table, line(&reason.words));
            (Action::Void { table, reason }, format!("Game {table} no longer counts."))
        }
    })
}

fn read_scheme(typed: &str) -> Result<Scheme, String> {
    let place = |points: &str| match points.len() > 1 && points.starts_with('0') {
        // It could be the end of 1,000.
        true => None,
        false => text::read_number(points).ok(),
    };
    let plain = text::plain(typed);
    let places = plain.split([',', ';', '/', ' ']).filter(|points| !points.is_empty());
    match (text::fold(typed).as_str(), places.map(place).collect()) {
        ("wins", _) => Ok(Scheme::Wins),
        ("survivor", _) => Ok(Scheme::Survivor),
        (_, Some(places)) => Ok(Scheme::Places(places)),
        (_, None) => Err(format!(
            "{} is not a scheme. Choose wins or survivor, or give each place's points in plain \
             digits, such as 10,6,3.",
            text::quote(typed)
        )),
    }
}

pub(super) fn scheme_in_words(scheme: &Scheme) -> String {
    match scheme {
        Scheme::Wins => "a point for a win".into(),
        Scheme::Survivor => "the Survivor formula".into(),
        Scheme::Places(points) => {
            format!("{} by place", text::list(points.iter().map(i64::to_string), "and"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scheme_is_read_as_it_is_typed() {
        for typed in ["10,6,0", "10, 6, 0,", "10 6 0", "10/6/0"] {
            assert_eq!(read_scheme(typed), Ok(Scheme::Places(vec![10, 6, 0])));
        }
        assert_eq!(read_scheme("Survivor"), Ok(Scheme::Survivor));
        assert!(read_scheme("1,000, 500").is_err() && read_scheme("win").is_err());
    }
}
