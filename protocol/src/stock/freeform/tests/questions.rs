use super::*;

#[test]
fn answers_stay_sealed_until_the_reveal_and_can_be_changed() {
    let mut table = table("Ann Bob Cy", "");
    table.play("Host", "ask Ann, Bob or Cy: who wins?");
    table.assert_said("The host asks everybody: Ann, Bob or Cy: who wins?");
    assert_eq!(table.waiting_on(), "Ann Bob Cy");
    table.play("Ann", "answer Cy").play("Ann", "answer Bob, I think");
    assert_eq!(table.said_to("Host"), ["Ann has answered again."]);
    assert_eq!(secrets(&table, "Ann"), ["Your answer: Bob, I think"]);
    table.play("Bob", "answer bob, i think").play("Cy", "answer me");
    assert_eq!(table.said(), ["Cy has answered."]);
    assert!(secrets(&table, "Host").is_empty() && table.prompt("Host").unwrap().due);
    table.assert_refused("Host", "ask Another?", "Reveal or cancel it first");
    table.play("Host", "reveal").assert_said("Ann answers: Bob, I think\nBob answers: bob");
    table.assert_said("Tally: Bob, I think ×2, me ×1.");
    table.assert_refused("Ann", "answer Cy", "no question open");
    table.play("Host", "ask").assert_said("who wins?");
}

#[test]
fn an_answer_is_of_the_kind_that_was_asked_for() {
    let mut table = table("Ann Bob", "");
    table.play("Host", "ask-for-choice Which door? Red, dark blue or the one on the far left");
    table.assert_refused("Ann", "answer green", "Choose red, dark-blue or");
    table.play("Ann", "answer Dark Blue").play("Bob", "answer the one on the far left");
    table.play("Host", "reveal").assert_said("Tally: dark blue ×1, the one on the far left ×1.");

    table.play("Host", "ask for number Pick one from 1 to 10.").assert_said("(1 to 10)");
    table.assert_refused("Ann", "answer 11", "from 1 to 10");
    table.play("Ann", "answer 7").play("Bob", "answer 7");
    table.play("Host", "reveal").assert_said("Tally: 7 ×2.");

    table.play("Host", "vote Who goes?").assert_refused("Ann", "answer Ann", "other than yourself");
    table.play("Ann", "answer bob").play("Host", "reveal").assert_said("Bob gave no answer.");
    assert_eq!(tags(&table, "Ann"), ["→ Bob"]);
}

#[test]
fn ask_takes_the_kind_of_answer_in_brackets_or_in_words() {
    let mut table = table("Ann Bob", "");
    table.play("Host", "ask Which door? [red,blue]").assert_refused(
        "Ann",
        "answer green",
        "Choose",
    );
    table.play("Host", "cancel").play("Host", "ask Who dies? [Player]");
    table.assert_refused("Ann", "answer Ann", "other than yourself");
    table.play("Host", "cancel").play("Host", "ask for a roll").assert_said("Roll 1d100.");
}

#[test]
fn answers_that_differ_in_case_or_closing_marks_are_tallied_together() {
    let mut table = table("Ann Bob Cy Di Ed", "");
    table.play("Host", "ask Dinner?").play("Ann", "answer Pizza.").play("Bob", "answer pizza!");
    table.play("Cy", "answer Éclair").play("Di", "answer éclair").play("Ed", "answer PIZZA");
    table.play("Host", "reveal").assert_said("Tally: Pizza. ×3, Éclair ×2.");
}

#[test]
fn a_question_can_be_for_some() {
    let mut table = table("Ann Bob Cy", "");
    table.play("Host", "only Ann and Cy").play("Host", "ask Ready?");
    table.assert_said("asks Ann and Cy").assert_refused("Bob", "answer yes", "not for you");
    table.play("Host", "only Bob, Cy");
    assert_eq!(table.waiting_on(), "Bob Cy");
    table.play("Host", "cancel").play("Host", "out Cy").play("Host", "ask Now?");
    assert_eq!(table.waiting_on(), "Ann Bob");
}

#[test]
fn names_closed_by_a_colon_are_those_who_are_asked() {
    let mut table = table("Ann Bob Cy Quinn", "");
    let everybody = "Ann Bob Cy Quinn";
    for (typed, asked, said) in [
        ("ask Ann, Bob: Which door?", "Ann Bob", "asks Ann and Bob: Which door?"),
        ("ask cy: Ready?", "Cy", "asks Cy: Ready?"),
        ("ask @Ann @Cy： Well?", "Ann Cy", ": Well?"),
        ("ask Ann, Bob and Qui: Time: 9 or 10?", "Ann Bob Quinn", ": Time: 9 or 10?"),
        ("ask Bob & Cy:", "Bob Cy", ": Time: 9 or 10?"),
        ("vote Ann, Bob:", "Ann Bob", "Choose a player."),
        ("ask-for-choice Ann: Which? red, blue", "Ann", "asks Ann: Which?"),
        ("ask-for-number Ann, Cy: 1-10", "Ann Cy", "(1 to 10)"),
        ("ask-for-roll Bob: d20", "Bob", "1d20"),
        ("ask Ann, hurry: Why?", everybody, "everybody: Ann, hurry: Why?"),
        ("ask Everybody: Ann: guilty?", everybody, "everybody: Ann: guilty?"),
        ("ask Q: Why?", everybody, "everybody: Q: Why?"),
        ("ask Round 2: Why?", everybody, "everybody: Round 2: Why?"),
        ("ask Ann vs Bob: who wins?", everybody, "everybody: Ann vs Bob: who wins?"),
        ("ask Ann is out: why?", everybody, "everybody: Ann is out: why?"),
        ("ask Ann, how are you?", everybody, "everybody: Ann, how are you?"),
    ] {
        table.play("Host", typed).assert_said(said);
        assert_eq!(table.waiting_on(), asked, "{typed}");
        table.play("Host", "cancel");
    }
    table.assert_refused("Host", "ask Ann, Bbo: Well?", "No player here is called");
    table.assert_refused("Host", "ask Ann, Zed: Well?", "No player here is called");
    table.assert_refused("Host", "ask Ann, Ann: Well?", "Ann is named twice");
    table.play("Host", "out Cy").assert_refused("Host", "ask Ann, Cy: Well?", "Cy is out");
}

#[test]
fn a_word_of_a_sentence_is_no_slip_for_a_name() {
    let mut table = table("Ann Bob Ori", "");
    table.play("Host", "ask Ann or Bob: who wins?").assert_said("asks everybody");
}

#[test]
fn the_host_says_beforehand_whether_they_see_answers_and_when_all_do() {
    let mut table = table("Ann Bob", "");
    table.play("Host", "peek on").play("Host", "auto-reveal on").play("Host", "ask Well?");
    table.assert_said("the host sees answers as they come; shown as soon as all are in");
    table.assert_refused("Host", "peek off", "before a question").play("Ann", "answer yes");
    assert_eq!(secrets(&table, "Host"), ["Ann's answer: yes"]);
    assert_eq!(table.said_to("Bob"), ["Ann has answered."]);
    table.play("Bob", "answer no").assert_said("Ann answers: yes");
}

#[test]
fn a_substitute_answers_afresh() {
    let mut table = table("Ann Bob", "");
    table.bench("Di").play("Host", "ask Well?").play("Ann", "answer mine");
    table.play("Ann", "consent yes").play("Host", "substitute Ann, Di");
    assert_eq!((table.waiting_on().as_str(), secrets(&table, "Di").len()), ("Di Bob", 0));
}

#[test]
fn of_a_roll_that_was_asked_for_exactly_one_counts() {
    let mut table = table("Ann Bob Cy", "");
    table.dice("6 1 5 4").play("Ann", "roll 4d6dl strength");
    table.assert_said("Ann rolls 4d6dl1 (strength): (6, 1 dropped, 5, 4) = 15.");
    table.play("Host", "ask-for-roll d20 initiative");
    table.dice("99").play("Ann", "roll d100").assert_said("not the roll that counts");
    table.dice("3/d20").play("Ann", "roll").assert_said("It counts.");
    table.dice("20").play("Ann", "roll d20").assert_said("not the roll that counts");
    table.dice("11").play("Bob", "roll 1D20").assert_said("It counts.");
    table.dice("7").timeout().assert_said("The rolls that count: Bob 11, Cy 7, Ann 3.");
}
