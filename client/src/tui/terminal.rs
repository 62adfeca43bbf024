//! The real terminal, which is given back as it was found however the program ends.

use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossterm::event::{
    self, DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode, KeyModifiers,
};
use crossterm::terminal::{
    EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use crossterm::{cursor, execute, style};
use futures_util::stream::{BoxStream, StreamExt};
use ratatui::Frame;
use ratatui::backend::CrosstermBackend;
use tokio::sync::mpsc;

use super::paint::drop_colours;

/// How soon the thread that reads keys notices that nobody wants them.
const READER_PATIENCE: Duration = Duration::from_millis(100);

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

fn restore() {
    if IS_TAKEN.swap(false, Ordering::SeqCst) {
        // Either may fail on a terminal that has hung up, and then nobody is there to tell.
        let plain = style::SetAttribute(style::Attribute::Reset);
        execute!(io::stdout(), plain, LeaveAlternateScreen, cursor::Show, DisableBracketedPaste)
            .ok();
        disable_raw_mode().ok();
    }
}

/// Before the message is printed, or it would vanish with the screen.
fn restore_on_panic() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
    });
}

#[cfg(unix)]
fn stop_signals() -> io::Result<BoxStream<'static, ()>> {
    use futures_util::stream::{poll_fn, select_all};
    use tokio::signal::unix::{SignalKind as Kind, signal};
    let kinds = [Kind::terminate(), Kind::hangup(), Kind::interrupt(), Kind::quit()];
    let signals: Vec<_> = kinds.into_iter().map(signal).collect::<io::Result<_>>()?;
    let streams = signals.into_iter().map(|mut signal| poll_fn(move |cx| signal.poll_recv(cx)));
    Ok(select_all(streams).boxed())
}

#[cfg(windows)]
fn stop_signals() -> io::Result<BoxStream<'static, ()>> {
    let mut closed = tokio::signal::windows::ctrl_close()?;
    Ok(futures_util::stream::poll_fn(move |cx| closed.poll_recv(cx)).boxed())
}

/// On a thread of its own, because crossterm never returns from reading a terminal that hung up.
fn read_events() -> mpsc::Receiver<Event> {
    let (sender, events) = mpsc::channel(256);
    std::thread::spawn(move || -> io::Result<()> {
        while !sender.is_closed() {
            if event::poll(READER_PATIENCE)? {
                let event = event::read()?;
                if !event.is_key_release() {
                    sender.blocking_send(event).ok();
                }
            }
        }
        Ok(())
    });
    events
}

pub(super) struct Terminal {
    /// Its own drop prints if it cannot show the cursor, which panics after a hang-up.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    events: mpsc::Receiver<Event>,
    signals: BoxStream<'static, ()>,
    has_colour: bool,
}

impl Terminal {
    pub fn take() -> io::Result<Self> {
        let backend = CrosstermBackend::new(BufWriter::with_capacity(1 << 16, io::stdout()));
        let terminal = Self {
            signals: stop_signals()?,
            screen: ManuallyDrop::new(ratatui::Terminal::new(backend)?),
            events: read_events(),
            has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        };
        restore_on_panic();
        IS_TAKEN.store(true, Ordering::SeqCst);
        enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen)?;
        // Old Windows consoles lack it, and pasted text then comes as keys.
        execute!(io::stdout(), EnableBracketedPaste).ok();
        Ok(terminal)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        if !IS_TAKEN.load(Ordering::SeqCst) {
            return Err(io::Error::other("another thread has panicked"));
        }
        self.screen.draw(|frame| {
            draw(frame);
            if !self.has_colour {
                drop_colours(frame.buffer_mut());
            }
        })?;
        Ok(())
    }

    pub fn ring_bell(&mut self) -> io::Result<()> {
        self.screen.backend_mut().write_all(b"\x07")
    }

    /// None means that it is time to stop. It is cancel-safe.
    pub async fn event(&mut self) -> Option<Event> {
        let event = tokio::select! {
            biased;
            _ = self.signals.next() => None,
            event = self.events.recv() => event,
        }?;
        let key = event.as_key_event().map(|key| (key.code, key.modifiers));
        if key == Some((KeyCode::Char('l'), KeyModifiers::CONTROL)) {
            // Resizing has everything drawn afresh.
            let area = self.screen.get_frame().area();
            self.screen.resize(area).ok();
        }
        Some(event)
    }

    /// Whether more keys are waiting, so that a frame drawn now would be stale at once.
    pub fn is_behind(&self) -> bool {
        !self.events.is_empty()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}
