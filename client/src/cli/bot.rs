//! A seat that plays itself.

use rollbook_protocol::game::Bot;
use rollbook_protocol::{Hash, RefusalKind, text};

use super::follow::interrupted;
use super::{Context, Exit, Failure, Outcome, lobby, out, room, show};
use crate::ui::wording;
use crate::{Link, Play, Role, Session, Update, random};

/// Refusals in a row after which a bot waits for the table to change.
const TRIES: u32 = 3;

/// A bot has a seat of its own, so one home can run several, unless it is named after its owner.
async fn role(context: &Context, link: &Link, name: Option<&str>) -> Result<Role, Failure> {
    let (home, Some(name)) = (context.home()?, name) else { return Ok(Role::Own) };
    let held = link.credentials.or(home.table(link.table)?.and_then(|known| known.credentials));
    let may_have_a_name = held.is_some() || !home.rooms()?.is_empty();
    let is_owner = async |session: &mut Session| {
        let in_room = room::own_name(context, session).await?;
        let is_name_in_room = in_room.is_some_and(|own| text::fold(&own) == text::fold(name));
        Ok(is_name_in_room || lobby::sits_as(session, name))
    };
    let own = may_have_a_name && context.looking_at(link, Role::Own, is_owner).await?;
    Ok(if own { Role::Own } else { Role::Bot(name.into()) })
}

pub(super) async fn bot(
    context: &Context,
    link: &Link,
    name: Option<&str>,
    bench: bool,
) -> Outcome {
    let work = async |session: &mut Session| {
        lobby::sit_down(context, session, name, bench).await?;
        if !context.json {
            let name =
                lobby::own_member(session).map_or(name.unwrap_or("It"), |own| own.name.as_str());
            out::line(format!("{name} is a bot at {}.", show::heading(session.about())));
        }
        tokio::select! {
            played = play(context, session) => played,
            () = interrupted() => Ok(Exit::Done),
        }
    };
    context.at_table(link, role(context, link, name).await?, work).await
}

async fn play(context: &Context, session: &mut Session) -> Outcome {
    let mut bot = Bot::new(Hash(random::bytes()));
    let (mut sent, mut refusals) = (None::<String>, 0);
    loop {
        match session.next().await? {
            Update::Over => break,
            Update::View => refusals = 0,
            Update::Answer { result, .. } => match (result, sent.take()) {
                (Ok(_), Some(words)) if !context.json => out::line(format!("Played: {words}")),
                (Ok(_), _) => {}
                (Err(refusal), _) => {
                    refusals += 1;
                    if refusal.kind != RefusalKind::Late && session.view().table.outcome.is_none() {
                        out::note(format!("Refused: {}", refusal.reason));
                    }
                }
            },
            Update::Lost { why } => out::note(wording::lost(&why)),
            Update::Back => out::note("Reconnected."),
            _ => continue,
        }
        let Some(own) = lobby::own_member(session) else {
            return Err(Failure::refused("The bot no longer has a place at this table."));
        };
        let is_away = own.away && session.view().table.outcome.is_none();
        if sent.is_some() || refusals >= TRIES {
            continue;
        }
        if let Some(words) = session.suggest(&mut bot) {
            sent = Some(session.view().words(&words));
            session.act(words)?;
        } else if is_away {
            sent = Some("back".into());
            session.act(Play::words("back"))?;
        }
    }
    let json = show::status_json(session.about(), session.view(), None);
    context.print(
        &json,
        [wording::state_of_play(&session.view().table, None)]
            .into_iter()
            .chain(show::placings(&session.view().table)),
    )
}
