use rollbook_pig::Pig;
use rollbook_protocol::testing::{Rig, conformance};

#[test]
fn pig_conforms() {
    conformance::<Pig>();
}

#[test]
fn a_one_loses_the_pot_and_the_turn() {
    let mut table = Rig::<Pig>::new("Ann Bob", "");
    table.dice("Bob").start().assert_refused("Ann", "throw", "not your turn");
    table.dice("6/d6").play("Bob", "throw").assert_said("Bob throws a 6. The pot holds 6.");
    table.dice("1").play("Bob", "throw");
    assert_eq!((table.gauge("Bob"), table.waiting_on().as_str()), (0, "Ann"));
}

#[test]
fn silence_holds_and_the_goal_wins() {
    let mut table = Rig::<Pig>::new("Ann Bob", "goal=10");
    table.dice("Ann").start();
    table.dice("6").play("Ann", "throw").dice("4").play("Ann", "throw").timeout();
    assert_eq!(table.winners(), "Ann");
}
