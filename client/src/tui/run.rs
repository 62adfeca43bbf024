//! The loops that join the models to a terminal and a session.

use std::io;
use std::time::Duration;

use rollbook_protocol::InputId;
use rollbook_protocol::game::Games;
use rollbook_protocol::record::Mismatch;
use tokio::time::sleep;

use super::live::LiveTable;
use super::replay::Replay;
use super::terminal::Terminal;
use crate::ui::slash::Request;
use crate::ui::{bookmark, outgoing};
use crate::{Error, Session, Update};

/// Often enough for a countdown in seconds to run evenly.
const TICK_MS: u64 = 250;
const REPLAY_STEP: Duration = Duration::from_millis(700);

#[derive(PartialEq)]
pub(crate) enum Stop {
    Quit,
    /// The game has ended. The screen can be run again, for the last rolls and the chat.
    Over,
    /// They want to go on to a new table like this one.
    Rematch,
}

/// A table on the whole screen, until this is dropped.
pub(crate) struct TableScreen {
    terminal: Terminal,
    live: LiveTable,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ScreenError {
    #[error("Cannot use the terminal: {0}. Try --plain.")]
    Terminal(#[from] io::Error),
    #[error(transparent)]
    Session(#[from] Error),
    #[error("{0}")]
    Replay(Mismatch),
}

impl TableScreen {
    pub fn open(games: &Games, session: &Session) -> Result<Self, ScreenError> {
        let (about, view) = (session.about().clone(), session.view().clone());
        let mut live = LiveTable::new(games, about, view, session.invite_link().to_string());
        live.scene.room = session.room_line()?;
        live.come_back(bookmark::come_back(session)?);
        Ok(Self { terminal: Terminal::take()?, live })
    }

    /// What the audit found. It is shown with the result.
    pub fn announce(&mut self, verdict: &str) {
        self.live.verdict = Some(verdict.into());
    }

    pub async fn run(&mut self, session: &mut Session) -> Result<Stop, ScreenError> {
        let mut heard = None;
        loop {
            while let Some(update) = heard.take().or_else(|| session.try_next()) {
                if matches!(update, Update::Over) {
                    return Ok(Stop::Over);
                }
                let is_lost = matches!(update, Update::Lost { .. });
                self.live.update(update, session.view(), session.now());
                outgoing::leave_lost_proxy(session);
                if is_lost {
                    self.live.composer.report(self.live.outgoing.keep_latest(session));
                    self.keep(session)?;
                }
            }
            // A key answers what is on screen, so the model moves on only when it is drawn.
            if !self.terminal.is_behind() {
                self.live.tick(session.now());
                self.live.scene.read_dice(session.story().state(), session.records());
                self.draw()?;
            }
            let roll_in =
                self.live.scene.story.next_roll_at().map(|at| at.saturating_sub(session.now()));
            tokio::select! {
                biased;
                event = self.terminal.event() => match event.map(|event| self.live.handle(event)) {
                    None | Some(Some(Request::Quit)) => return Ok(Stop::Quit),
                    Some(Some(Request::Rematch)) => return Ok(Stop::Rematch),
                    Some(Some(Request::Proof(number))) => {
                        self.live.show_proof(number, session.story());
                    }
                    Some(Some(request)) => self.send(request, session)?,
                    Some(None) => {}
                },
                update = session.next() => heard = Some(update?),
                () = sleep(Duration::from_millis(roll_in.unwrap_or(TICK_MS).min(TICK_MS))) => {}
            }
        }
    }

    fn draw(&mut self) -> io::Result<()> {
        if self.live.rings_bell() {
            self.terminal.ring_bell()?;
        }
        self.terminal.draw(|frame| self.live.draw(frame))
    }

    fn send(&mut self, request: Request, session: &mut Session) -> Result<(), Error> {
        let sent = match request {
            Request::Withdraw => Ok(self.live.outgoing.withdraw(session)),
            _ => self.live.outgoing.send(session, &request, true),
        };
        match sent {
            Ok(report) => self.live.composer.report(report),
            Err(Error::Refused(refusal)) => self.live.refuse(Some(request), refusal),
            Err(error) => return Err(error),
        }
        if session.is_connected() { Ok(()) } else { self.keep(session) }
    }

    fn keep(&self, session: &Session) -> Result<(), Error> {
        bookmark::keep(session, self.live.composer.post.text(), &self.live.outgoing)
    }

    /// Gives the terminal back, and says what was sent and has not been answered.
    pub fn close(self, session: &Session) -> Result<Vec<InputId>, Error> {
        self.keep(session).map(|()| self.live.outgoing.ids())
    }
}

pub(crate) async fn replay(mut replay: Replay) -> Result<(), ScreenError> {
    let mut terminal = Terminal::take()?;
    loop {
        if !terminal.is_behind() {
            terminal.draw(|frame| replay.draw(frame))?;
        }
        tokio::select! {
            event = terminal.event() => {
                let Some(event) = event else { return Ok(()) };
                if replay.handle(event).map_err(ScreenError::Replay)?.is_break() {
                    return Ok(());
                }
            }
            () = sleep(REPLAY_STEP), if replay.is_playing => {
                replay.play_on().map_err(ScreenError::Replay)?;
            }
        }
    }
}
