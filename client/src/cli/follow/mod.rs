//! Following a table to its end, on the whole screen or line by line: play and watch.

mod printer;
mod typed;

use std::io::{BufRead, IsTerminal};
use std::time::Duration;

use rollbook_protocol::audit::{Expected, Report, Verdict};
use rollbook_protocol::view::Phase;
use serde_json::json;
use tokio::sync::mpsc;

use self::printer::Printer;
use self::typed::Dialogue;
use super::rematch::Onward;
use super::{Context, Exit, Failure, Outcome, audit, lobby, out, rematch, rolls, room, show};
use crate::tui::{Stop, TableScreen};
use crate::ui::wording;
use crate::{Link, Role, Session, Update};

/// How long `/quit` waits for answers to what was typed before it.
const LAST_ANSWERS: Duration = Duration::from_secs(10);

/// How following a table ended.
enum Followed {
    Exit(Exit),
    Rematch(Onward),
}

/// On the whole screen, it goes on from one table to its rematch.
pub(super) async fn play(
    context: &Context,
    link: Link,
    name: Option<String>,
    witness: bool,
    plain: bool,
) -> Outcome {
    let mut next = Onward { link, plays: name.is_some(), name, witness };
    loop {
        let work = async |session: &mut Session| {
            arrive(context, session, &next).await?;
            follow(context, session, plain).await
        };
        match context.at_table(&next.link, Role::Own, work).await? {
            Followed::Exit(exit) => return Ok(exit),
            Followed::Rematch(onward) => next = onward,
        }
    }
}

async fn arrive(context: &Context, session: &mut Session, place: &Onward) -> Result<(), Failure> {
    let view = session.view();
    if place.plays {
        lobby::sit_down(context, session, place.name.as_deref(), false).await?;
    } else if view.you.is_none() && view.table.phase != Phase::Finished {
        let known = match room::name_at(context, session, None).await {
            Ok(None) => rematch::earlier_name(context, session).await,
            in_room => in_room,
        };
        let name = known.and_then(|name| name.ok_or(lobby::no_place(context, session)));
        let name = name.map_err(|mut failure| {
            let watch = context.command(format!("watch {}", place.link.table));
            failure.reason += &format!("\nTo look on: {watch}");
            failure
        })?;
        lobby::take_place(session, &name, false).await?;
    }
    if session.view().table.phase == Phase::Lobby && !place.plays {
        session.usual_name = room::own_name(context, session).await.ok().flatten();
    }
    if place.witness {
        lobby::also_witness(context, session).await?;
    }
    Ok(())
}

pub(super) async fn watch(context: &Context, link: &Link, plain: bool) -> Outcome {
    let work = async |session: &mut Session| follow(context, session, plain).await;
    context.at_table(link, Role::Spectator, work).await.map(|followed| match followed {
        Followed::Exit(exit) => exit,
        Followed::Rematch(_) => Exit::Done,
    })
}

async fn follow(
    context: &Context,
    session: &mut Session,
    plain: bool,
) -> Result<Followed, Failure> {
    if context.is_full_screen(plain) {
        return full_screen(context, session).await;
    }
    let mut dialogue = Dialogue::open(context.json, session)?;
    let exit = tokio::select! {
        followed = line_by_line(context, session, &mut dialogue) => followed?,
        () = interrupted() => Exit::Done,
    };
    dialogue.keep(session)?;
    if let Some(reminder) = lobby::witness_reminder(context, session) {
        dialogue.printer.say("note", reminder);
    }
    Ok(Followed::Exit(exit))
}

async fn full_screen(context: &Context, session: &mut Session) -> Result<Followed, Failure> {
    let mut screen = TableScreen::open(&context.games, session)?;
    let (mut exit, mut last_words) = (Exit::Done, Vec::new());
    let mut stop = screen.run(session).await?;
    if stop == Stop::Over {
        let report = audit::audit_table(context, session, Expected::default()).await?;
        let (verdict, audited) = verdict(&report);
        if audited == Exit::Done {
            screen.announce(&verdict);
            stop = screen.run(session).await?;
        }
        let table = &session.view().table;
        let result = vec![wording::state_of_play(table, None)];
        (exit, last_words) = (audited, [result, show::placings(table), vec![verdict]].concat());
        let standings = table.room.map(|room| context.command(format!("room standings {room}")));
        last_words.extend(standings.map(|command| format!("For the standings: {command}")));
    } else if session.view().you.is_some() {
        let back = context.command(format!("play {}", session.about().table));
        last_words.push(format!("You keep your place. To come back: {back}"));
        last_words.extend(lobby::witness_reminder(context, session));
    }
    let unanswered = screen.close(session)?;
    out::lines(last_words);
    for sent in unanswered {
        session.answer(sent).await?;
    }
    Ok(match stop {
        Stop::Rematch => Followed::Rematch(rematch::onward(context, session).await?),
        _ => Followed::Exit(exit),
    })
}

/// Ctrl-C is leaving on purpose, which must not look to the server like a lost connection.
pub(super) async fn interrupted() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

/// A thread of its own reads the lines, because a read from a terminal cannot be cancelled.
fn typed_lines(wanted: bool) -> mpsc::Receiver<String> {
    let (lines, typed) = mpsc::channel(1);
    let read = move || {
        for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            if lines.blocking_send(String::from_utf8_lossy(&line).into()).is_err() {
                return;
            }
        }
        // Ctrl-D quits. A script that has run out of lines still sees the game to its end.
        if std::io::stdin().is_terminal() {
            lines.blocking_send("/quit".into()).ok();
        }
    };
    if wanted {
        std::thread::spawn(read);
    }
    typed
}

async fn line_by_line(
    context: &Context,
    session: &mut Session,
    dialogue: &mut Dialogue,
) -> Outcome {
    let mut typed = typed_lines(session.view().you.is_some());
    let mut quit_by = None;
    while !out::is_broken() && (quit_by.is_none() || !dialogue.outgoing.is_empty()) {
        let is_rereading = session.is_rereading();
        let warn_in = dialogue.printer.warn_in(session);
        let hold_in = dialogue.printer.hold_in(session);
        let give_up = tokio::time::sleep_until(quit_by.unwrap_or_else(tokio::time::Instant::now));
        tokio::select! {
            biased;
            update = session.next() => match update? {
                Update::Over => return conclude(context, session, &dialogue.printer).await,
                update => dialogue.hear(update, session)?,
            },
            Some(line) = typed.recv(), if quit_by.is_none() && !is_rereading => {
                if dialogue.obey(&line, session)?.is_break() {
                    quit_by = Some(tokio::time::Instant::now() + LAST_ANSWERS);
                }
            }
            () = tokio::time::sleep(warn_in.unwrap_or_default()), if warn_in.is_some() => {
                dialogue.printer.warn(session);
            }
            () = tokio::time::sleep(hold_in.unwrap_or_default()), if hold_in.is_some() => {
                dialogue.printer.tell_hold(session);
            }
            () = give_up, if quit_by.is_some() => {
                return Err(crate::Error::Unconfirmed { server: session.server().clone() }.into());
            }
        }
    }
    Ok(Exit::Done)
}

/// The seed is out, so every roll and ruling can now be checked.
async fn conclude(context: &Context, session: &mut Session, printer: &Printer) -> Outcome {
    let report = audit::audit_table(context, session, Expected::default()).await?;
    let (verdict, exit) = verdict(&report);
    let luck = session.story().rolls().luck(session.story().state());
    let lines = [rolls::chart(luck.as_ref()), vec![String::new(), verdict]].concat();
    printer.emit("audit", json!({ "audit": report, "luck": luck }), lines);
    Ok(exit)
}

fn verdict(report: &Report) -> (String, Exit) {
    let unsupported = "The chain and every roll were checked. To check the rulings too, update Rollbook, or use a program that has this game.";
    match report.verdict {
        Verdict::Unsupported { .. } => (unsupported.into(), Exit::Done),
        Verdict::Failed(_) => (report.headline(), Exit::Refused),
        _ => {
            let judging = report.judged_by_host.then(|| "The judging was the host's.".into());
            let lines = [Some(report.headline()), judging, report.tell_witnessing()];
            let lines = lines.into_iter().flatten().chain(report.flags.clone());
            (Vec::from_iter(lines).join("\n"), Exit::Done)
        }
    }
}
