//! Following a table to its end, on the whole screen or line by line: play and watch.

mod screen;
mod typed;

use std::io::{BufRead, IsTerminal};
use std::time::Duration;

use rollbook_protocol::audit::{Expected, Report, Verdict};
use rollbook_protocol::view::Phase;
use serde_json::json;
use tokio::sync::mpsc;

use self::screen::Screen;
pub(crate) use self::typed::addressee;
use super::{Context, Exit, Outcome, audit, lobby, out, show};
use crate::tui::{Stop, TableScreen};
use crate::{Link, Role, Session, Update};

/// How long `/quit` waits for answers to what was typed before it.
const LAST_ANSWERS: Duration = Duration::from_secs(10);

pub(super) async fn play(
    context: &Context,
    link: &Link,
    name: Option<String>,
    plain: bool,
) -> Outcome {
    let work = async |session: &mut Session| {
        let view = session.view();
        match name {
            Some(name) => lobby::take_place(session, &name, false).await?,
            None if view.you.is_some() || view.table.phase == Phase::Finished => {}
            None => {
                let table = link.table;
                let mut failure = lobby::no_place(context, session);
                failure.reason +=
                    &format!("\nTo look on: {}", context.command(format!("watch {table}")));
                return Err(failure);
            }
        }
        follow(context, session, plain).await
    };
    context.at_table(link, Role::Own, work).await
}

pub(super) async fn watch(context: &Context, link: &Link, plain: bool) -> Outcome {
    let work = async |session: &mut Session| follow(context, session, plain).await;
    context.at_table(link, Role::Spectator, work).await
}

async fn follow(context: &Context, session: &mut Session, plain: bool) -> Outcome {
    if context.is_full_screen(plain) {
        return full_screen(context, session).await;
    }
    tokio::select! {
        followed = line_by_line(context, session) => followed,
        () = interrupted() => Ok(Exit::Done),
    }
}

async fn full_screen(context: &Context, session: &mut Session) -> Outcome {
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
        (exit, last_words) = (audited, vec![show::standing(&session.view().table, None), verdict]);
    } else if session.view().you.is_some() {
        let back = context.command(format!("play {}", session.about().table));
        last_words.push(format!("You keep your place. To come back: {back}"));
    }
    let unanswered = screen.close();
    out::lines(last_words);
    for sent in unanswered {
        session.answer(sent).await?;
    }
    if stop == Stop::Rematch { super::act::rematch(context, session).await } else { Ok(exit) }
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

async fn line_by_line(context: &Context, session: &mut Session) -> Outcome {
    let mut screen = Screen::new(context.json, session);
    let mut typed = typed_lines(session.view().you.is_some());
    let mut quit_by = None;
    while !out::is_broken() && (quit_by.is_none() || screen.unanswered > 0) {
        let warn_in = screen.warn_in(session);
        let give_up = tokio::time::sleep_until(quit_by.unwrap_or_else(tokio::time::Instant::now));
        tokio::select! {
            biased;
            update = session.next() => match update? {
                Update::Over => return conclude(context, session, &screen).await,
                update => screen.show(update, session),
            },
            Some(line) = typed.recv(), if quit_by.is_none() => {
                if typed::obey(&line, session, &mut screen).is_break() {
                    quit_by = Some(tokio::time::Instant::now() + LAST_ANSWERS);
                }
            }
            () = tokio::time::sleep(warn_in.unwrap_or_default()), if warn_in.is_some() => {
                screen.warn(session);
            }
            () = give_up, if quit_by.is_some() => {
                return Err(crate::Error::Unconfirmed { server: session.server().clone() }.into());
            }
        }
    }
    Ok(Exit::Done)
}

/// The seed is out, so every roll and ruling can now be checked.
async fn conclude(context: &Context, session: &mut Session, screen: &Screen) -> Outcome {
    let report = audit::audit_table(context, session, Expected::default()).await?;
    let (verdict, exit) = verdict(&report);
    screen.emit("audit", json!({ "audit": report }), [String::new(), verdict]);
    Ok(exit)
}

fn verdict(report: &Report) -> (String, Exit) {
    let unsupported =
        "The chain and every roll were checked. This program does not know the game's rules.";
    match report.verdict {
        Verdict::Unsupported { .. } => (unsupported.into(), Exit::Done),
        Verdict::Failed(_) => (report.headline(), Exit::Refused),
        _ => (report.headline(), Exit::Done),
    }
}
