//! The loops that join the models to a terminal and a session.

use std::io;
use std::time::Duration;

use rollbook_protocol::InputId;
use rollbook_protocol::game::Games;
use tokio::time::sleep;

use super::desk::Request;
use super::live::Live;
use super::replay::Replay;
use super::terminal::Terminal;
use crate::cli::{Failure, stopped};
use crate::{Error, Play, Session, Update};

/// Often enough for a countdown in seconds to run evenly.
const TICK_MS: u64 = 250;
const REPLAY_STEP: Duration = Duration::from_millis(700);

#[derive(PartialEq)]
pub(crate) enum Stop {
    Quit,
    /// The game has ended. The screen can be run again, for the last rolls and the chat.
    Over,
    /// The host wants a new table like this one.
    Rematch,
}

/// A table on the whole screen, until this is dropped.
pub(crate) struct TableScreen {
    terminal: Terminal,
    live: Live,
}

fn unusable(error: io::Error) -> Failure {
    Failure::usage(format!("Cannot use the terminal: {error}. Try --plain."))
}

impl TableScreen {
    pub fn open(games: &Games, session: &Session) -> Result<Self, Failure> {
        let (about, view) = (session.about().clone(), session.view().clone());
        let live = Live::new(games, about, view, session.invite_link().to_string());
        Ok(Self { terminal: Terminal::take().map_err(unusable)?, live })
    }

    /// What the audit found. It is shown with the result.
    pub fn announce(&mut self, verdict: &str) {
        self.live.verdict = Some(verdict.into());
    }

    pub async fn run(&mut self, session: &mut Session) -> Result<Stop, Failure> {
        let mut heard = None;
        loop {
            while let Some(update) = heard.take().or_else(|| session.try_next()) {
                if matches!(update, Update::Over) {
                    return Ok(Stop::Over);
                }
                self.live.update(update, session.view(), session.now());
            }
            // A key answers what is on screen, so the model moves on only when it is drawn.
            if !self.terminal.is_behind() {
                self.live.tick(session.now());
                self.draw().map_err(unusable)?;
            }
            let roll_in =
                self.live.scene.tale.next_roll_at().map(|at| at.saturating_sub(session.now()));
            tokio::select! {
                biased;
                event = self.terminal.event() => match event.map(|event| self.live.handle(event)) {
                    None | Some(Some(Request::Quit)) => return Ok(Stop::Quit),
                    Some(Some(Request::Rematch)) => return Ok(Stop::Rematch),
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
        let sent = match &request {
            Request::Act { words, prompt, post } => {
                session.act(Play::words(words).prompt(*prompt).post(post))
            }
            Request::Say { to, text } => session.say(*to, text),
            Request::Join(name) => session.join(name),
            Request::Rematch | Request::Help | Request::Quit => return Ok(()),
        };
        match sent {
            Ok(id) => self.live.sent(request, Ok(id)),
            Err(Error::Refused(refusal)) => self.live.sent(request, Err(refusal)),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Gives the terminal back, and says what was sent and has not been answered.
    pub fn close(self) -> Vec<InputId> {
        self.live.desk.unanswered.into_keys().collect()
    }
}

pub(crate) async fn replay(mut replay: Replay) -> Result<(), Failure> {
    let mut terminal = Terminal::take().map_err(unusable)?;
    loop {
        if !terminal.is_behind() {
            terminal.draw(|frame| replay.draw(frame)).map_err(unusable)?;
        }
        tokio::select! {
            event = terminal.event() => {
                let Some(event) = event else { return Ok(()) };
                if replay.handle(event).map_err(|wrong| stopped(&wrong))?.is_break() {
                    return Ok(());
                }
            }
            () = sleep(REPLAY_STEP), if replay.is_playing => {
                replay.play_on().map_err(|wrong| stopped(&wrong))?;
            }
        }
    }
}
