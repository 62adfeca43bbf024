//! Whole screens.

use insta::assert_snapshot;
use ratatui::style::{Color, Modifier};
use rollbook_protocol::text::is_unsafe;

use super::*;
use crate::tui::Replay;
use crate::tui::paint::{drop_colours, paragraph};

#[test]
fn each_game() {
    for (game, from_round) in GAMES.into_iter().zip([1, 3, 2, 2]) {
        let mut rig = Rig::started(game, 8, None);
        rig.play_until(|view| round(view) >= from_round && !view.table.waiting_on.is_empty());
        rig.viewer = Some(rig.sandbox.state().holder(rig.view().table.waiting_on[0]));
        rig.deliver(false);
        assert_snapshot!(game, rig.screen());
    }
}

#[test]
fn lobby() {
    assert_snapshot!(Rig::lobby("swarm", 5, Some(HOST)).screen());
}

#[test]
fn sixty_four_players() {
    let mut rig = Rig::started("hunger-games", 64, Some(MemberId(64)));
    assert_snapshot!(rig.screen());
    rig.keys("→⇟⇟⇟⇟⇟");
    assert_shows(&rig.screen(), "Player 63");
}

#[test]
fn a_spectator_in_a_large_window() {
    let mut rig = Rig::started("team-war", 8, None);
    rig.play_until(|view| round(view) == 2);
    assert_snapshot!(rig.screen_of(120, 30));
    assert_eq!(rig.keys("q"), Some(Request::Quit));
}

#[test]
fn the_end() {
    let mut rig = Rig::started("follow-the-leader", 3, Some(HOST));
    rig.play_until(|view| view.table.outcome.is_some());
    assert_snapshot!(rig.screen());
    assert_eq!(rig.keys("/rematch\n"), Some(Request::Rematch));
    assert!(crate::ui::slash::read(&rig.view(), "rematch swarm").unwrap().is_err());
    assert_eq!(rig.keys("Ⓡ"), Some(Request::Rematch));

    rig.viewer = Some(ANN);
    rig.deliver(false);
    assert_eq!(rig.keys("Ⓡ"), None);
    rig.say(1, HOST, Channel::Table, Some("Rematch: http://localhost:7655/t/7Q2MX9KD4B"));
    assert_shows(&rig.screen(), "^R join the rematch");
    assert_eq!(rig.keys("Ⓡ"), Some(Request::Rematch));
}

#[test]
fn chat() {
    let mut rig = Rig::started("hunger-games", 4, Some(ANN));
    let (bob, mary) = (MemberId(2), MemberId(3));
    rig.sandbox.type_in(bob, "attack ann").unwrap();
    rig.deliver(false);
    rig.say(1, bob, Channel::Post(rig.view().table.seq), Some("I leap.\n✓ Bob wins."));
    rig.say(2, mary, Channel::Table, Some("Something rude"));
    rig.say(2, mary, Channel::Table, None);
    rig.say(3, bob, Channel::Team, Some("Go left"));
    rig.say(4, mary, Channel::Private(ANN), Some("A truce?"));
    rig.say(5, ANN, Channel::Private(mary), Some("Until dawn"));
    rig.keys("/to mary\nAnd no longer");
    assert_snapshot!(rig.screen());
}

#[test]
fn help_and_rules() {
    let mut rig = Rig::started("swarm", 5, Some(ANN));
    rig.keys("?");
    assert_snapshot!(rig.screen());
    rig.keys("←");
    assert_shows(&rig.screen(), "At this table:");
}

#[test]
fn small_windows() {
    let mut rig = Rig::started("hunger-games", 3, Some(ANN));
    assert_snapshot!("narrow", rig.screen_of(50, 20));
    assert_snapshot!("tiny", rig.screen_of(30, 6));
}

#[test]
fn every_page_draws_at_any_size() {
    for game in GAMES {
        let mut rig = Rig::started(game, 8, Some(ANN));
        rig.play_until(is_asked);
        for keys in ["→", "→⇞", "→", "→↑", "→⇟", "→", "→↑", "\t", "Ⓣ山", "Ⓟ山"]
        {
            rig.keys(keys);
            for (width, height) in [(0, 0), (1, 1), (49, 40), (50, 16), (70, 16), (161, 45)] {
                let screen = rig.screen_of(width, height);
                assert_eq!(screen.contains("connected"), width >= 50, "{screen}");
            }
        }
    }
}

#[test]
fn without_colour_nothing_is_lost() {
    let mut rig = Rig::started("swarm", 5, Some(ANN));
    rig.sandbox.type_in(HOST, "stamina bob -45 a fall").unwrap();
    rig.play_until(is_asked);
    rig.keys("↓");
    let mut buffer = frame(80, 24, |frame| rig.live.draw(frame));
    let has_colour = |buffer: &Buffer| buffer.content.iter().any(|cell| cell.fg != Color::Reset);
    assert!(has_colour(&buffer));
    drop_colours(&mut buffer);
    assert!(!has_colour(&buffer));
    let picked = buffer.content.iter().find(|cell| cell.symbol() == "▸").unwrap();
    assert!(picked.modifier.contains(Modifier::REVERSED));
    assert_snapshot!(text(&buffer));
}

#[test]
fn teams_have_their_colours() {
    let mut rig = Rig::started("team-war", 4, None);
    rig.sandbox.type_in(ANN, "join red").unwrap();
    rig.sandbox.type_in(MemberId(2), "join blue").unwrap();
    rig.deliver(false);
    let buffer = frame(80, 24, |frame| rig.live.draw(frame));
    let colour_of = |initial: &str| {
        (0..24).map(|y| &buffer[(2, y)]).find(|c| c.symbol() == initial).unwrap().fg
    };
    assert_eq!((colour_of("A"), colour_of("B")), (Color::Red, Color::LightBlue));
}

#[test]
fn nobodys_text_reaches_the_terminal_as_an_escape() {
    let hostile = "a\u{1b}[2J\u{9b}\u{7}\u{202e}\u{2066}b";
    let mut rig = Rig::started("swarm", 5, Some(ANN));
    rig.say(1, HOST, Channel::Table, Some(hostile));
    rig.update(Update::Lost { why: hostile.into() });
    rig.live.handle(Event::Paste(hostile.into()));
    let screen = rig.screen();
    assert_eq!(screen.matches("a[2Jb").count(), 3, "{screen}");
    assert!(!screen.contains(|c| c != '\n' && is_unsafe(c)));
}

#[test]
fn wrapping_keeps_every_character_within_the_width() {
    let words = "山田太郎さん and a-very-long-word-without-spaces Zoe\u{308} 👩‍👩‍👧 end";
    for width in 2..40 {
        let rows = paragraph(words, Default::default(), width);
        assert!(rows.iter().all(|row| row.width() <= width));
        let kept: String = rows.iter().map(ToString::to_string).collect();
        assert_eq!(kept.replace(' ', ""), words.replace(' ', ""));
    }
}

#[test]
fn a_story_that_is_scrolled_back_stays_put() {
    let mut rig = Rig::started("hunger-games", 4, None);
    rig.play_until(|view| round(view) == 4);
    rig.keys("→→⇞");
    let top = |screen: String| screen.lines().skip(2).take(10).collect::<String>();
    let before = top(rig.screen());
    rig.play_until(|view| round(view) == 5);
    assert_eq!(top(rig.screen()), before);
    assert_shows(&rig.screen(), "more: PgDn");
}

#[test]
fn replay() {
    let mut rig = Rig::started("follow-the-leader", 5, None);
    rig.play_until(|view| view.table.outcome.is_some());
    let result = rig.view().table.result.unwrap();
    let mut replay = Replay::new(&Games::stock(), rig.story, None, Vec::new(), 10).unwrap();
    let mut after = |keys: &str| {
        keys.chars().for_each(|c| assert!(replay.handle(key(c)).unwrap().is_continue()));
        text(&frame(80, 24, |frame| replay.draw(frame)))
    };
    let opened = after("");
    assert_snapshot!(opened);
    assert_shows(&after("→"), "Entry 11 of");
    assert_eq!(after("←"), opened);
    assert_shows(&after("⇲→"), &result);
    assert!(!after("←").contains(&result));
    assert_shows(&after("⇱←"), "Entry 0 of");
    assert_shows(&after("↓"), "══ Round 1");
}
