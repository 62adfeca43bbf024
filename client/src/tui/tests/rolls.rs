//! Time: rolls that appear one by one, the countdown and the connection.

use super::*;

/// The last choice of round 1 has just come in, and with it several rolls.
fn rolling(players: usize) -> Rig {
    let mut rig = Rig::started("follow-the-leader", players, None);
    rig.play_until(|view| round(view) == 1);
    while rig.view().table.revealed_by < rig.sandbox.now + 2 * rig.view().table.reveal_ms {
        rig.deliver(false);
        rig.step();
    }
    rig.deliver(true);
    rig
}

fn rolls_shown(rig: &Rig) -> usize {
    let rows = rig.live.scene.story.rows(&rig.live.scene.chat, 200, usize::MAX);
    rows.iter().filter(|row| row.to_string().starts_with('✓')).count()
}

#[test]
fn rolls_come_one_by_one_and_the_board_waits_for_them() {
    let mut rig = rolling(6);
    let (table, before, board) =
        (rig.view().table, rolls_shown(&rig), rig.live.scene.story.view().clone());
    assert_ne!(board.table.board, table.board);
    let rolls = (table.revealed_by - rig.sandbox.now) / table.reveal_ms;
    for shown in 0..rolls {
        rig.live.tick(rig.sandbox.now + (shown + 1) * table.reveal_ms - 1);
        assert_eq!(rolls_shown(&rig), before + shown as usize);
        assert_eq!(rig.live.scene.story.view(), &board);
    }
    insta::assert_snapshot!("rolling", rig.screen());
    rig.live.tick(table.revealed_by);
    assert_eq!(rolls_shown(&rig), before + rolls as usize);
    assert_eq!(rig.live.scene.story.view().table, table);
}

#[test]
fn rolls_that_arrive_late_are_still_shown_in_time() {
    let mut rig = Rig::started("hunger-games", 4, None);
    rig.sandbox.type_in(ANN, "attack bob").unwrap();
    let revealed_by = rig.view().table.revealed_by;
    rig.sandbox.now = revealed_by - 1;
    rig.deliver(true);
    assert!(rig.live.scene.story.is_rolling());
    rig.live.tick(revealed_by);
    assert!(!rig.live.scene.story.is_rolling());
}

#[test]
fn space_skips_the_rolls() {
    let mut rig = rolling(6);
    rig.keys(" ");
    assert_eq!(rig.live.scene.story.view(), &rig.view());
}

#[test]
fn other_peoples_rolls_do_not_hold_up_a_move() {
    let mut rig = Rig::started("hunger-games", 4, Some(ANN));
    rig.sandbox.type_in(MemberId(2), "attack mary").unwrap();
    rig.deliver(true);
    assert!(rig.live.scene.story.is_rolling());
    assert_shows(&rig.screen(), "YOUR MOVE");
}

#[test]
fn a_roll_is_marked_as_checked_only_once_it_is() {
    let mut rig = Rig::started("hunger-games", 4, None);
    rig.sandbox.type_in(ANN, "attack bob").unwrap();
    rig.deliver(false);
    let mut entries: Vec<_> = rig.story.entries(0, false).collect();
    assert_shows(&rig.screen(), "✓ Ann, attack");
    entries.iter_mut().flat_map(|entry| &mut entry.lines).for_each(|told| told.checked = false);
    rig.update(Update::Retold(entries));
    assert_shows(&rig.screen(), "? Ann, attack");
    assert!(!rig.screen().contains("✓ Ann"));
}

#[test]
fn the_countdown_warns_once() {
    let mut rig = Rig::started("hunger-games", 4, Some(ANN));
    let warn_at = rig.view().table.warn_at().unwrap();
    rig.live.tick(warn_at - 1000);
    assert_shows(&rig.screen(), "16s left");
    assert!(!rig.screen().contains("HURRY") && !rig.live.rings_bell());
    rig.live.tick(warn_at);
    assert_shows(&rig.screen(), "HURRY");
    assert!(rig.live.rings_bell() && !rig.live.rings_bell());
}

#[test]
fn a_lost_connection_shows_until_it_is_back() {
    let mut rig = Rig::started("hunger-games", 4, Some(ANN));
    let before = rig.screen();
    rig.update(Update::Lost { why: "it has gone silent".into() });
    assert_shows(&rig.screen(), "OFFLINE");
    let request = rig.keys("pass\n").unwrap();
    let id = rollbook_protocol::InputId([1; 16]);
    rig.live.outgoing.note_sent(id, request, None, 0);
    let offline = rig.screen();
    assert_shows(&offline, "Not sent yet: `pass`");
    assert_shows(&offline, "left, stopped");
    rig.live.tick(rig.sandbox.now + 30_000);
    assert_eq!(rig.screen(), offline);
    rig.update(Update::Answer { id, result: Ok(None) });
    rig.update(Update::Back);
    assert_eq!(rig.screen(), before);
}
