use super::{Table, game, game_with_rolls};

#[test]
fn the_host_can_take_hp_away_in_public_with_a_reason() {
    let mut table = game("Ann Bob", "");
    table.play("Host", "health Ann, -30, writing Bob's moves for him");
    table.assert_said("The host takes Ann from 500 to 470 HP: writing Bob's moves for him");
    table.assert_refused("Host", "health Ann, -30", "REASON");
    table.assert_refused("Host", "health Ann, -501, too much", "from -500 to 500");
    table.assert_refused("Bob", "health Ann, -30, spite", "cannot play");
}

#[test]
fn the_host_can_give_hp_back_up_to_the_start() {
    let mut table = game("Ann Bob", "");
    assert_eq!(table.wound("Ann", 30).play("Host", "health Ann, +40, a mistake").gauge("Ann"), 500);
}

#[test]
fn a_ruling_can_kill_and_so_end_a_round_or_the_game() {
    let mut table = game("Ann Bob Cy", "");
    table.play("Ann", "pass").play("Bob", "pass").wound("Cy", 500).assert_said("Round 2");
    table.assert_refused("Host", "health Cy, 5, pity", "Cy is dead");
    assert_eq!(table.wound("Bob", 500).winners(), "Ann");
}

#[test]
fn the_host_decides_what_is_sent_and_names_it() {
    for (kind, hp, armed) in [
        ("food", 410, false),
        ("water", 410, false),
        ("medicine", 450, false),
        ("weapon", 400, true),
        ("tool", 400, false),
    ] {
        let mut table = game("Ann Bob", "gifts=host");
        table.wound("Ann", 100).play("Host", &format!("gift Ann, {kind}, from District 4"));
        table.assert_said(&format!("{kind} (from District 4)"));
        assert_eq!((table.gauge("Ann"), !table.card("Ann").tags.is_empty()), (hp, armed));
    }
}

#[test]
fn the_host_decides_whether_and_when() {
    let mut table = game_with_rolls("Ann Bob", "gifts=host rounds_per_day=3", "10 10");
    table.play("Host", "no-gift Ann").assert_said("Sponsors send Ann nothing.");
    table.finish_round("").finish_round("").play("Host", "gift Bob tool");
    assert_eq!(table.knows("Host"), [""; 0]);
    table.assert_refused("Host", "no-gift Ann", "no sponsor roll waiting").finish_round("1 1");
    assert!(!table.said().concat().contains("Sponsors send"));
}

#[test]
fn a_roll_still_waiting_at_nightfall_is_settled_by_the_table() {
    let mut table = game_with_rolls("Ann Bob Cy", "gifts=host rounds_per_day=1", "8 2 10");
    table.dice("2").play("Cy", "force-gift").finish_round("1 1 1");
    table
        .assert_said("send Ann medicine")
        .assert_said("Bob nothing")
        .assert_said("Cy food or water");
}

#[test]
fn a_forced_roll_goes_first_in_the_hosts_queue_and_must_be_answered() {
    let mut table = game_with_rolls("Ann Bob Cy", "gifts=host", "9 8 7");
    table.wound("Cy", 100).dice("2").play("Cy", "force-gift").dice("4").play("Bob", "force-gift");
    let queue = table.knows("Host");
    let heads: Vec<&str> = queue.iter().filter_map(|line| line.split(" (").next()).collect();
    assert_eq!(
        heads,
        ["Cy's sponsor roll: 2, forced", "Bob's sponsor roll: 4, forced", "Ann's sponsor roll: 9"]
    );
    assert_eq!(table.gauge("Cy"), 400);
    table.assert_refused("Host", "no-gift Cy", "must be sent").play("Host", "gift Cy water");
    assert_eq!(table.gauge("Cy"), 410);
}

#[test]
fn gifts_by_the_host_need_a_host_who_is_not_playing() {
    let mut table = Table::new("Ann Bob", "gifts=host");
    table.seat_host("Hal").assert_refused("Hal", "start", "cannot play");
    table.play("Hal", "leave").dice("1 1").start();
}

#[test]
fn handing_over_to_a_player_switches_to_the_gift_table() {
    let mut table = game_with_rolls("Ann Bob", "gifts=host", "9 1");
    table.wound("Ann", 100).wound("Bob", 100).dice("3").play("Bob", "force-gift");
    table.play("Host", "hand-over Ann").assert_said("the gift table sends the gifts");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (400, 410));
    assert_eq!(table.dice("8").play("Ann", "force-gift").gauge("Ann"), 450);
}

#[test]
fn a_new_host_who_is_not_playing_takes_over_the_queue() {
    let mut table = game("Ann Bob", "gifts=host");
    table.bench("Zed").play("Host", "hand-over Zed");
    assert_eq!(table.knows("Zed").len(), 2);
    table.play("Zed", "gift Ann, tool, a rope").assert_said("a tool (a rope)");
}
