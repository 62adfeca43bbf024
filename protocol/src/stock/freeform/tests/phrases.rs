use super::super::phrases::{Change, Counter, Counters, Deck, Marker, Phrase, Question, Terms};
use super::*;
use crate::table::TableVerb;

fn reads<P: Phrase>(cases: &[(&str, &str)]) {
    for (typed, recorded) in cases {
        assert_eq!(P::read(typed).as_deref(), Ok(*recorded), "{typed}");
        assert!(P::recorded(recorded).is_ok(), "{recorded}");
    }
}

#[test]
fn phrases_are_read_as_people_write_them() {
    reads::<Counters>(&[
        ("3 lives, out at 0; HP: 2D6 + 10", "lives = 3 (out at 0), HP = 2d6+10"),
        ("points\ntable pot=５", "points = 0, table pot = 5"),
        ("gold 1,000,lives 3,2 keys", "gold = 1000, lives = 3, keys = 2"),
        ("gems = 1-6, keys = 6-1, odd = 2-6+1d4", "gems = 1d6, keys = 6-1, odd = 2..6+1d4"),
        ("3 lives each, Score starts at 0", "lives = 3, Score = 0"),
        ("gold at risk 5", "gold at risk = 5"),
        ("12,500 gold, table pot 1 000", "gold = 12500, table pot = 1000"),
    ]);
    reads::<Terms>(&[
        (
            "Loser loses a life, Low wins, D20 vs. 2d6",
            "1d20 vs 2d6, lowest wins, loser loses 1 life",
        ),
        ("d[Army] vs 100, winner takes all army", "d(army) vs 1d100, winner takes all army"),
        ("d(HP)", "d(hp)"),
        ("Both roll a d20, best 2 out of 3, loser dies", "1d20, best of 3, loser out"),
        ("first to three, winner steals 2 gold", "best of 5, winner takes 2 gold"),
        ("loser loses 1-6 gold", "loser loses 1d6 gold"),
        ("win by 1,000,winner takes 2,500 gold", "win by 1000, winner takes 2500 gold"),
        ("loser loses 5 HP", "loser loses 5 hp"),
        ("winner takes 5 hit points", "winner takes 5 hit-points"),
        ("loser loses 1 life.", "loser loses 1 life"),
    ]);
    reads::<Change>(&[("−1,000", "-1000"), ("= 2 500", "=2500"), ("+ D6 + 1", "+1d6+1")]);
    reads::<Change>(&[("-1-6", "-1d6"), ("=5-10", "=5..10"), ("+1-6 # loot", "+1d6 # loot")]);
    reads::<Deck>(&[
        ("Two wolves, seven of hearts", "2x wolves, 1x seven of hearts"),
        ("1 wolf, the rest are villagers", "1x wolf, rest villagers"),
        ("restorer, everyone else is a villager", "1x restorer, rest villager"),
        ("Mafia: 1, Town: 2", "1x Mafia, 2x Town"),
        ("wolf (2), villagers for the rest", "2x wolf, rest villagers"),
        ("numbers 1-100", "1..100"),
        ("Two Face, One Ring, Two Wolves", "1x Two Face, 1x One Ring, 2x Wolves"),
        ("Card (1), Card (2)", "1x Card (1), 1x Card (2)"),
        ("wolf: 2, rest villager", "2x wolf, rest villager"),
        ("rest: villager, 2 wolf", "2x wolf, rest villager"),
        ("1-100 each", "1..100"),
        ("1-6 seat", "1..6 # seat"),
        ("1 to 1 000 #lot number", "1..1000 # lot number"),
        ("1-6 + 2", "each 1d6+2"),
        ("2 wolf, seer x2, 7 of hearts", "2x wolf, 2x seer, 1x 7 of hearts"),
        ("any of fire or water", "any of fire, water"),
        ("any of fire, water or grass", "any of fire, water, grass"),
        ("1 – 100", "1..100"),
        ("2d6", "each 2d6"),
        ("1, 2, 3", "1x 1, 1x 2, 1x 3"),
    ]);
    reads::<Question>(&[
        ("Your move [max 50 words]", "Your move (max 50 words)"),
        ("Who?[Player]", "Who? [player]"),
        ("[-5 to 5]", "Choose a number. [-5..5]"),
        ("Sign? [rock,paper]", "Sign? [rock, paper]"),
        ("Sign? [rock, paper or lizard]", "Sign? [rock, paper, lizard]"),
        ("Jump! [roll d20]", "Jump! [roll 1d20]"),
    ]);
    assert_eq!(Question::read_choices("Red or blue?").unwrap(), "Choose one. [Red, blue]");
    assert_eq!(Question::read_range("1-10 How many?").unwrap(), "How many? [1..10]");
    assert!(Question::read_choices("Which? yes, YES!").unwrap_err().contains("too like"));
    for run_on in
        ["Which door, red or blue?", "Do you cooperate or defect?", "Take a door red, blue"]
    {
        assert!(Question::read_choices(run_on).unwrap_err().contains("End the question"));
    }
    assert_eq!(Question::read_choices("[do it, wait]").unwrap(), "Choose one. [do it, wait]");
    assert!(Deck::read("1-2 wolves, rest villagers").unwrap_err().contains("fixed number"));
    assert!(Deck::read("2 wolves 1 seer rest villager").unwrap_err().contains("Put commas"));
    assert_eq!(Question::read_choices("Bid? 1,000 or 2,500").unwrap(), "Bid? [1000, 2500]");
    assert!(Question::read_choices("Who? Lee, Jo; Day, Al").unwrap_err().contains("holds a comma"));
    for no_list in ["Red or blue? Pick one", "Which door (red/blue)?", "Describe it [one word]"] {
        assert!(Question::read_choices(no_list).unwrap_err().contains("with commas"));
    }
    assert_eq!(Question::read_choices("Door? A B C").unwrap(), "Door? [A, B, C]");
    assert!(Change::read("-5+2").unwrap_err().contains("two ways"));
    assert!(Terms::read("winner gets 1 gold").unwrap_err().contains("a battle's terms"));
    assert!(Marker::read("sword; shield").is_err());
    assert!(Terms::read("lowest wins, highest wins").unwrap_err().contains("once"));
}

#[test]
fn no_counter_can_take_the_name_of_a_verb() {
    let prompt = table("Ann Bob", "").prompt("Host").unwrap();
    let own = prompt.verbs.iter().map(|verb| verb.name.as_str());
    let missing = prompt.unavailable.iter().map(|missing| missing.verb.as_str());
    let tables = TableVerb::under(crate::table::TableRules::Two).map(|verb| verb.name());
    for verb in own.chain(missing).chain(tables) {
        assert!(Counter::recorded(&format!("{verb} = 1")).is_err(), "{verb}");
    }
}
