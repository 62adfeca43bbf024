use super::game;
use crate::stock::chase::attack_table::tidy;

const TABLE: &str = "attack_table=0:5,2:3,6:1";

#[test]
fn each_row_takes_as_many_faces_as_its_weight() {
    let mut ran = game("Ann Bob Cy", TABLE);
    ran.run("Ann", 5);
    let damage = (1..=9).map(|face| {
        20 - ran.clone().dice(&format!("5 {face}/d9")).play("Ann", "attack Bob").health("Bob")
    });
    assert_eq!(damage.collect::<Vec<_>>(), [0, 0, 0, 0, 0, 2, 2, 2, 6]);
}

#[test]
fn no_damage_is_a_miss_that_may_be_rerolled() {
    let mut table = game("Ann Bob Cy", TABLE);
    table.run("Ann", 5).dice("5 1").play("Ann", "attack Bob").assert_said("A miss.");
    table.dice("9/d9").play("Ann", "reroll").assert_said("9 on the attack table. 6 damage");
}

#[test]
fn the_swarm_rolls_on_the_table_too() {
    let mut table = game("Ann Bob Cy", TABLE);
    assert_eq!(table.jog("Bob 6/d9 9/d9").health("Bob"), 12);
}

#[test]
fn a_table_reads_the_same_however_it_is_typed() {
    for typed in [
        "0:5,2:3,6:1",
        "0:5 2:3 6:1",
        " miss : 5 ; 2 = 3 ; 6 ;",
        "MISS x5, 2×3, 06*1",
        "0\t5\r\n2\t3\r\n\r\n6\t1\r\n",
        "0,5\n2,3\n6,1",
        "0,5 2,3 6,1",
        "0,5; 2,3; 6,1",
        "0 5, 2 3, 6 1",
        "Damage;Weight\r\n\"0\";\"5\"\r\n2;3\r\n6;1",
        "| Damage | Weight |\n|---|---|\n| Miss | 5 |\n| 2 | 3 |\n| 6 | 1 |",
        "- 0: 5\n- 2: 3\n- 6: 1",
        "0: 5%, 2: 3 %, 6: 1%",
        "０：５，２：３，６：１",
    ] {
        assert_eq!(tidy(typed).as_deref(), Ok("0:5,2:3,6:1"), "{typed}");
    }
    assert_eq!(tidy("0 0 4").as_deref(), Ok("0:1,0:1,4:1"));
    assert_eq!(tidy("0\t1,000\n2\t3").as_deref(), Ok("0:1000,2:3"));
    assert_eq!(tidy("0:1,500:2").as_deref(), Ok("0:1,500:2"));
}

#[test]
fn the_largest_table_is_accepted_in_its_recorded_form() {
    let largest = ["1000:10000"; 40].join(",");
    let mut table = game("Ann Bob Cy", &format!("attack_table={largest}"));
    assert_eq!(table.jog("Bob 400000/d400000").alive(), "Ann Cy");
}

#[test]
fn a_bad_table_is_refused_with_the_cause() {
    for (typed, cause) in [
        ("2:0", "weight `0` is not a whole number from 1 to 10000"),
        ("1001:1", "damage `1001`"),
        ("-2:1", "damage `-2`"),
        ("2.5:1", "damage `2.5`"),
        ("knife", "damage `knife`"),
        ("2:3:4", "weight `3:4`"),
        ("0:1,500", "thousands"),
        ("1,000:5", "thousands"),
        ("0,5,1\n2,3,1", "not two columns"),
        ("2:", "lacks its weight"),
        (",;", "and has 0"),
        (&"1,".repeat(41), "and has 41"),
    ] {
        let said = tidy(typed).unwrap_err();
        assert!(said.contains(cause), "{typed}: {said}");
    }
}
