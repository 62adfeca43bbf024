//! Placings, fates, and the roles that the simulator counts.

use super::{TeamWar, War, new_war, war, war_with};
use crate::game::{Game, Names, Tone};
use crate::stock::team_war::event::Event;

#[test]
fn teams_are_placed_by_how_long_they_stood_and_quitters_last() {
    let mut table = war("Attacker Tank / Medic Shooter Tank / Medic Tank");
    table.play("RedAttacker", "special BlueLeader");
    table.play("BlueMedic", "join red").play("BlueShooter", "exile").play("BlueTank", "withdraw");
    table.play("Host", "kick RedTank").set_bars("GreenTank", 0).next_day();
    table.play("RedAttacker", "special GreenLeader");
    assert_eq!(
        table.placings(),
        "RedLeader RedAttacker BlueMedic > BlueShooter > GreenLeader GreenMedic GreenTank > \
         BlueLeader BlueTank > RedTank"
    );
    let names = Names::new(table.board().cards().count(), "X".parse().unwrap());
    for (who, fate) in [
        ("RedAttacker", "Red's Attacker, standing with 7 bars"),
        ("RedTank", "Red's Tank, left on day 1"),
        ("BlueShooter", "Blue's Shooter, survived in exile"),
        ("BlueTank", "Blue's Tank, withdrew on day 1"),
        ("GreenLeader", "Green's Leader, killed by X on day 2"),
        ("GreenMedic", "Green's Medic, outlived their Leader"),
        ("GreenTank", "Green's Tank, died on day 1"),
    ] {
        assert_eq!(table.game().fate(table.seat(who), &names).unwrap(), fate);
    }
}

#[test]
fn teams_that_draw_share_a_place() {
    let mut table = new_war("Medic / Medic", "order=free day_limit=1");
    assert_eq!(table.end_turn().placings(), "RedLeader RedMedic BlueLeader BlueMedic");
}

#[test]
fn each_team_is_counted_once_by_its_size_and_by_the_first_draw() {
    let mut table = new_war("Medic Tank / Medic", "");
    table.dice("2/d2").timeout().dice("1/d2").timeout();
    let roles = |who| table.game().roles(table.seat(who));
    assert_eq!(roles("RedLeader"), ["Leader", "Team that moves later", "Larger team"]);
    assert_eq!(roles("BlueLeader"), ["Leader", "Team that moves first", "Smaller team"]);
    assert_eq!(roles("RedTank"), ["Tank"]);
}

#[test]
fn the_rounds_of_a_summary_are_the_days() {
    let mut table = war_with("Medic / Medic", "muster=true", "");
    assert_eq!(table.board().round, 0);
    assert_eq!(table.end_turn().assert_said("Day 1").board().round, 1);
    let muster = TeamWar::narrate(&Event::MusterBegan, &Names::new(0, Default::default()));
    assert_ne!(muster.unwrap().tone, Tone::Round);
}
