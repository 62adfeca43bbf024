//! The original's worked example. It has 88 - 25 as 64, so Sundra's figures here are one lower.

use super::Table;

const TRIBUTES: [&str; 5] = ["Sundra", "Sawyer", "Aesop", "Alexander", "Mace"];
const ORDER: &str = "Sundra Sawyer Aesop Alexander";

#[test]
fn the_worked_example_plays_out_with_its_slip_corrected() {
    let stamina = |table: &Table| TRIBUTES.map(|tribute| table.gauge(tribute));
    let caught = "Alexander is at the back of the pack";
    let mut table = Table::new(&TRIBUTES.join(" "), "");
    table.dice(ORDER).start();

    table.run("Sundra", 12).play("Sundra", "pass");
    table.run("Sawyer", 6).play("Sawyer", "pass");
    table.run("Aesop", 21).play("Aesop", "pass");
    table.run("Alexander", 24).play("Alexander", "keep").play("Alexander", "pass");
    table.run("Mace", 6).dice("7 5 3 2").dice(ORDER).play("Mace", "pass");
    table.assert_said(caught).assert_said("two attacks from debris");
    assert_eq!((stamina(&table), table.threshold()), ([88, 94, 79, 76, 94], 60));
    assert_eq!(table.alive(), TRIBUTES.join(" "));

    table
        .run("Sundra", 25)
        .play("Sundra", "keep")
        .assert_said("88 - 25 = 63")
        .play("Sundra", "pass");
    table.run("Sawyer", 10).dice("6").play("Sawyer", "impede Sundra");
    table.assert_said("84 - 6 = 78").assert_said("63 - 5 = 58");
    table.run("Aesop", 5).dice("15").play("Aesop", "aid Sundra").play("Aesop", "keep");
    table.assert_said("74 - 15 = 59").assert_said("58 + 12 = 70");
    table.run("Alexander", 18).assert_said("76 - 18 = 58").play("Alexander", "pass");
    table.run("Mace", 8).dice("8 1 5 9 9 Sundra Sawyer Alexander").play("Mace", "aid Alexander");
    table.assert_said("The avalanche overwhelms Aesop").assert_said(caught).assert_said("Round 3");
    assert_eq!((stamina(&table), table.threshold()), ([70, 78, 59, 64, 78], 40));
    assert_eq!(table.alive(), "Sundra Sawyer Alexander Mace");
    assert_eq!(table.health("Alexander"), 14);
}
