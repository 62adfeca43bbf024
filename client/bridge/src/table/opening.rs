//! A table's task from end to end: creating the table, following it, and clearing up.

use std::cell::RefCell;
use std::rc::Rc;

use rollbook_client::{Error, Follower, Session};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::sleep;

use super::{Answer, Glance, Kept, Note, RETRY, Shared, Table, Task, witness};
use crate::chat::To;
use crate::context::{Context, is_not_found, may_pass};
use crate::keys::fingerprint;
use crate::room::Room;
use crate::wording::plain;

/// It fails only if the bridge cannot use its own files.
pub(super) async fn run(
    shared: Rc<Shared>,
    mut kept: Kept,
    answer: Answer,
    (glance, notes): (Rc<RefCell<Glance>>, UnboundedSender<Note>),
    mut inbox: UnboundedReceiver<Note>,
) -> Result<(), Error> {
    let context = &shared.context;
    let mut unanswered = Vec::new();
    let ended = match follow(context, &mut kept).await {
        Ok((follower, _witnessing)) => {
            let mut table = Table {
                shared: shared.clone(),
                kept,
                is_unsaved: false,
                follower,
                is_lost: false,
                glance,
                notes,
                jobs: Default::default(),
                doubts: Default::default(),
                verbs_seen: Default::default(),
                untold: Default::default(),
                public: Default::default(),
                private: Default::default(),
                clock: Default::default(),
            };
            if let Some(answer) = answer {
                answer.send(table.welcome()).ok();
            }
            let served = table.serve(&mut inbox).await;
            unanswered.extend(table.jobs.into_iter().map(|job| (job.errand, job.answer)));
            kept = table.kept;
            served
        }
        Err(error) => {
            if let Some(answer) = answer {
                answer.send(plain(error.to_string())).ok();
            }
            Err(error)
        }
    };
    if let Err(error @ Error::Home { .. }) = ended {
        return Err(error);
    }
    inbox.close();
    while let Ok(note) = inbox.try_recv() {
        if let Note::Errand(errand, answer) = note {
            unanswered.push((errand, answer));
        }
    }
    for (errand, answer) in unanswered {
        errand.forget(context)?;
        if let Some(answer) = answer {
            answer.send(plain("That table is no longer open.")).ok();
        }
    }
    let Some(error) = ended.err().filter(|_| kept.is_created) else { return kept.forget(context) };
    tracing::error!(table = %kept.code, "{error}");
    // The error itself can name files, which are no business of the channel's.
    let why = match &error {
        Error::Refused(refusal) => refusal.reason.as_str(),
        _ => "The server's record of it cannot be trusted. The bridge's log says why.",
    };
    let (code, to) = (kept.code.to_string(), To::Channel(None));
    let message = plain(format!("The bridge has stopped following table {code}. {why}"));
    shared.sender.send(fingerprint(&[&code, "stopped"], 12), &kept.channel, to, message).await.ok();
    // Any other is tried again at the next start.
    if is_not_found(&error) { kept.forget(context) } else { Ok(()) }
}

/// Gives the witness's task too, if the bridge is one.
async fn follow(context: &Context, kept: &mut Kept) -> Result<(Follower, Option<Task>), Error> {
    let mut may_exist = kept.is_created;
    loop {
        match try_to_follow(context, kept, &mut may_exist).await {
            Err(error) if may_pass(&error) && may_exist => sleep(RETRY).await,
            followed => return followed,
        }
    }
}

async fn try_to_follow(
    context: &Context,
    kept: &mut Kept,
    may_exist: &mut bool,
) -> Result<(Follower, Option<Task>), Error> {
    let Context { home, games, settings, .. } = context;
    if !kept.is_created {
        Room::enter(context, &kept.channel).await?.host(&kept.founder).await?;
        *may_exist = true;
        let key = context.keys.member(&kept.channel, &kept.founder.id);
        Session::create_for(home, games, &settings.server, kept.opening(context), &key).await?;
        if kept.setup.witnessed && settings.witness {
            witness::enlist(context, kept.code).await?;
        }
        kept.save_for_rematch(context, None)?;
        kept.is_created = true;
        kept.save(context)?;
        tracing::info!(table = %kept.code, game = kept.setup.settings.game, "A table is open");
    }
    let witnessing = match kept.setup.witnessed {
        true => witness::attend(context, kept.code).await?,
        false => None,
    };
    Ok((Follower::open(home, games, &settings.server, kept.code).await?, witnessing))
}
