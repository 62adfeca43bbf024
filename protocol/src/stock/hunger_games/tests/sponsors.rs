use super::{Table, game, game_with_rolls};

/// Ann, 100 HP down and with this sponsor roll, on a day of one round.
fn hurt_with_roll(roll: u8) -> Table {
    let mut table = game_with_rolls("Ann Bob", "rounds_per_day=1", &format!("{roll} 1"));
    table.wound("Ann", 100);
    table
}

#[test]
fn each_player_rolls_a_d10_at_the_start_that_only_they_and_the_host_see() {
    let table = game_with_rolls("Ann Bob", "", "3/d10 9/d10");
    assert_eq!(table.knows("Ann"), ["Sponsor roll: 3 (nothing at nightfall)"]);
    assert_eq!(table.knows("Bob"), ["Sponsor roll: 9 (medicine at nightfall)"]);
    assert_eq!(
        table.knows("Host"),
        [
            "Bob's sponsor roll: 9 (medicine at nightfall)",
            "Ann's sponsor roll: 3 (nothing at nightfall)"
        ]
    );
    assert!(table.rolls().iter().all(|roll| roll.lane == crate::record::Lane::Secret));
}

#[test]
fn nothing_public_depends_on_a_sponsor_roll() {
    let [low, high] = ["1 1", "10 1"].map(|rolls| game_with_rolls("Ann Bob", "", rolls));
    assert_eq!((low.board(), low.said_to("Bob")), (high.board(), high.said_to("Bob")));
    assert_eq!(low.prompt("Bob"), high.prompt("Bob"));
}

#[test]
fn a_host_who_plays_sees_only_their_own_roll() {
    let mut table = Table::new("Ann", "");
    table.seat_host("Hal").dice("10 2").start();
    assert_eq!(table.knows("Hal"), ["Sponsor roll: 2 (nothing at nightfall)"]);
}

#[test]
fn the_living_roll_again_at_the_end_of_each_night() {
    let mut table = game("Ann Bob Cy", "rounds_per_day=1");
    table.wound("Cy", 500).finish_round("6/d10 10/d10");
    assert_eq!(table.knows("Bob"), ["Sponsor roll: 10 (a weapon at nightfall)"]);
    assert_eq!(table.knows("Cy"), [""; 0]);
}

#[test]
fn the_gift_table_settles_each_roll_at_the_next_nightfall() {
    for roll in 1..=10 {
        let (sent, hp) = match roll {
            1..=5 => ("nothing", 400),
            6 | 7 => ("food or water: 400 + 10 = 410 HP", 410),
            8 | 9 => ("medicine: 400 + 50 = 450 HP", 450),
            _ => ("a weapon", 400),
        };
        let mut table = hurt_with_roll(roll);
        assert_eq!(table.gauge("Ann"), 400);
        table.finish_round("1 1").assert_said(&format!("Sponsors send Ann {sent}"));
        assert_eq!(table.gauge("Ann"), hp);
    }
}

#[test]
fn healing_is_rounded_up() {
    let mut table = game_with_rolls("Ann Bob", "hp=51 rounds_per_day=1", "6 8");
    table.wound("Ann", 21).wound("Bob", 21).finish_round("1 1");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (32, 36));
}

#[test]
fn healing_never_goes_above_the_start() {
    let mut table = game_with_rolls("Ann Bob", "rounds_per_day=1", "9 7");
    table
        .wound("Ann", 3)
        .finish_round("1 1")
        .assert_said("497 + 3 = 500")
        .assert_said("already full");
    assert_eq!((table.gauge("Ann"), table.gauge("Bob")), (500, 500));
}

#[test]
fn a_weapon_adds_two_to_damaging_hits_only_and_does_not_stack() {
    let mut table = game_with_rolls("Ann Bob", "rounds_per_day=1", "10 1");
    table.finish_round("10 1").finish_round("1 1");
    for (dice, hp) in [("8 5", 500), ("5 5", 500), ("7 5", 496)] {
        table.finish_round("1 1").dice(dice).play("Ann", "attack Bob");
        assert_eq!(table.gauge("Bob"), hp);
    }
    table.assert_said("is even, and a weapon adds 2: Bob loses 4 HP");
    table.dice("7 5 1 1").play("Bob", "attack Ann");
    assert_eq!(table.gauge("Ann"), 498);
}

#[test]
fn a_forced_gift_is_settled_at_once_and_is_at_least_food() {
    for roll in 1..=10 {
        let mut table = hurt_with_roll(1);
        table.dice(&format!("{roll}/d10")).play("Ann", "force-gift");
        let armed = table.card("Ann").tags.iter().any(|tag| tag.text == "armed");
        let expected = match roll {
            1..=7 => (410, false),
            8 | 9 => (450, false),
            _ => (400, true),
        };
        assert_eq!((table.gauge("Ann"), armed), expected);
        assert_eq!(table.rolls()[0].lane, crate::record::Lane::Secret);
    }
}

#[test]
fn a_forced_roll_replaces_the_pending_one_even_if_worse() {
    let mut table = hurt_with_roll(9);
    table.dice("2").play("Ann", "force-gift").finish_round("1 1");
    assert_eq!(table.gauge("Ann"), 410);
}

#[test]
fn forcing_a_gift_is_not_a_post() {
    let mut table = game("Ann Bob Cy", "");
    table.dice("1").play("Ann", "force-gift");
    table.play("Bob", "pass").dice("1").play("Bob", "force-gift");
    assert_eq!(table.waiting_on(), "Ann Cy");
}

#[test]
fn a_gift_can_be_forced_once_a_day() {
    let mut table = game("Ann Bob", "rounds_per_day=2");
    table.dice("1").play("Ann", "force-gift").assert_refused("Ann", "force-gift", "already");
    table.finish_round("").assert_refused("Ann", "force-gift", "already");
    table.finish_round("1 1").dice("1").play("Ann", "force-gift");
}
