use super::{MISSES, game};

#[test]
fn survivors_tie_and_the_others_follow_by_the_round_that_they_fell_in() {
    let mut table = game("Ann Bob Cy Di Ed Flo", "step=30 mercy=false");
    table.play("Host", "kick Flo").slay("Ed").set_stamina("Bob", 90).jog(MISSES);
    table.set_stamina("Cy", 35).set_stamina("Di", 20).jog(MISSES);
    assert_eq!(table.placings(), "Ann Bob > Cy Di > Ed > Flo");
    assert_eq!(
        table.fates(),
        [
            "Ann: survived with 90 Stamina",
            "Bob: survived with 80 Stamina",
            "Cy: overwhelmed in round 2, with 30 Stamina",
            "Di: overwhelmed in round 2, with 15 Stamina",
            "Ed: killed by the host's ruling in round 1",
            "Flo: left in round 1",
        ]
    );
}

#[test]
fn an_aborted_game_ranks_the_living_by_stamina_and_names_the_killers() {
    let mut table = game("Ann Bob Cy Di Ed", "health=2");
    table.run("Ann", 5).dice("5 7 5").play("Ann", "attack Bob").set_stamina("Cy", 70);
    table.jog("7 5").play("Host", "abort");
    assert_eq!(table.placings(), "Di Ed > Ann > Bob Cy");
    assert_eq!(
        table.fates()[2..],
        [
            "Ann: still running with 90 Stamina",
            "Bob: killed by Ann in round 1",
            "Cy: killed by the avalanche in round 1"
        ]
    );
}
