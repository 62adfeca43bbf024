//! Input as people type it.

use rollbook_protocol::game::{Arg, Move, Scope};
use rollbook_protocol::record::Lens;
use rollbook_protocol::{TableCode, text};
use serde_json::Value;

use crate::night::{Night, assert_has};

fn game(players: &[&str]) -> Night {
    Night::lobby(players).started()
}

/// Checks that each typed line is read as its tidy form.
#[track_caller]
fn assert_reads(night: &Night, who: &str, lines: &[(&str, &str)]) {
    let view = night.view(who);
    for (typed, tidy) in lines {
        assert_eq!(view.parse(typed).map(|words| view.words(&words)).as_deref(), Ok(*tidy));
    }
}

#[test]
fn codes_ignore_case_and_stray_spaces() {
    let code = Night::lobby(&[]).state().charter().table;
    let (front, back) = (&code.to_string()[..5], &code.to_string()[5..]);
    let typed = format!(" {} {back}\u{a0}\r\n", front.to_lowercase());
    assert_eq!(typed.parse::<TableCode>(), Ok(code));
}

#[test]
fn verbs_and_names_ignore_case_and_stray_spaces() {
    let night = game(&["Ann", "Bob", "Cy"]);
    let moves = [
        ("  HIDE \t Left \r\n", "hide left"),
        ("/hide left.", "hide left"),
        ("ｈｉｄｅ\u{3000}ｌｅｆｔ", "hide left"),
        ("Think Again", "think-again"),
        ("think_again !", "think-again"),
        ("wave BOB ,cy,", "wave Bob, Cy"),
        ("wave bob cy", "wave Bob, Cy"),
        ("wave Bob; Cy", "wave Bob, Cy"),
        ("wave Bob，Cy", "wave Bob, Cy"),
        ("wave @bob", "wave Bob"),
        ("wave “Bob”", "wave Bob"),
        ("\u{feff}wave\u{a0}B\u{200b}ob", "wave Bob"),
    ];
    assert_reads(&night, "Ann", &moves);
    let commands = [
        ("Hand Over ann", "hand-over Ann"),
        ("award bob −3 Too  Slow, again", "award Bob, -3, Too Slow, again"),
        ("award bob; +3; fine", "award Bob, 3, fine"),
    ];
    assert_reads(&night, "Host", &commands);
    assert_eq!(night.view("Host").parse("Extend 1 MIN 30s").unwrap().args, [Arg::Number(90)]);
}

#[test]
fn numbers_times_and_links_read_as_the_page_reads_them() {
    let vectors: Value =
        serde_json::from_str(include_str!("../../../../tests/vectors/typed.json")).unwrap();
    let check = |kind: &str, read: fn(&str) -> Option<Value>| {
        for row in vectors[kind].as_array().unwrap() {
            assert_eq!(read(row[0].as_str().unwrap()).unwrap_or_default(), row[1], "{row}");
        }
    };
    check("numbers", |typed| Some(text::read_number(typed).ok()?.into()));
    check("times", |typed| Some((text::parse_duration(typed).ok()?.as_millis() as u64).into()));
    check("links", |typed| {
        Some(text::read_table_link(typed).ok()?.code.parse::<TableCode>().ok()?.to_string().into())
    });
}

#[test]
fn a_pick_is_among_the_things_that_were_meant_and_its_echo_reads_back() {
    let mut night = game(&["Mary Ann", "Bob"]);
    for (typed, echo, among) in [
        ("pick Ann or Bob", "pick Ann, Bob", "Ann and Bob:"),
        ("pick Ann | Bob | Cy", "pick Ann, Bob, Cy", "Ann, Bob and Cy:"),
        ("pick \"Jo Ann\" \"Bob Jr\"", "pick Jo Ann, Bob Jr", "Jo Ann and Bob Jr:"),
        ("pick Mary Ann Bob", "pick Mary Ann, Bob", "Mary Ann and Bob:"),
        ("pick\n- red door\n- blue door", "pick red door, blue door", "red door and blue door:"),
        ("pick Lee, Jo | Al", "pick \"Lee, Jo\", Al", "Lee‚ Jo and Al:"),
        ("pick x, \"a or b\"", "pick x, \"a or b\"", "x and a or b:"),
    ] {
        assert_reads(&night, "Host", &[(typed, echo), (echo, echo)]);
        night.host(typed).said(&format!("picks from {among}"));
    }
    night.refuses("Host", "pick \"Jo Ann\"", "at least two");
}

#[test]
fn a_number_is_never_cut_short_at_a_comma_or_a_space() {
    let mut night = game(&["Ann", "Bob"]);
    let rulings = [
        ("award Bob, -1,000, mine", "award Bob, -1000, mine"),
        ("award Bob -1,500 mine", "award Bob, -1500, mine"),
        ("award Bob -1 000 mine", "award Bob, -1000, mine"),
        ("award Bob,-1,000,mine", "award Bob, -1000, mine"),
        ("award Bob, -1, 500 bees", "award Bob, -1, 500 bees"),
        ("award Bob,-1,2 bees", "award Bob, -1, 2 bees"),
    ];
    assert_reads(&night, "Host", &rulings);
    for typed in ["award Bob -1 500 bees", "award Bob,-1,500,bees", "award Bob -1,5 bees"] {
        night.refuses("Host", typed, "one number or two");
    }
    for rest in ["d6 trap", "% mine", "x 3 trap", "+ 5 trap", "1/2 trap"] {
        night.refuses("Host", &format!("award Bob -2 {rest}"), "part of the number");
    }
    assert_reads(&night, "Host", &[("award Bob -2, d6 trap", "award Bob, -2, d6 trap")]);
    night.refuses("Host", "award Bob 1.000 mine", "two ways");
    night.refuses("Host", "award Bob - 5 mine", "not a whole number");
}

#[test]
fn times_and_dice_are_read_as_chats_write_them() {
    let mut night = game(&["Ann", "Bob"]);
    let commands = [
        ("extend 5", "extend 5m"),
        ("`extend 1h30`", "extend 1h 30m"),
        ("roll 1d20–2", "roll 1d20-2"),
    ];
    assert_reads(&night, "Host", &commands);
    night.refuses("Host", "extend 1 30m", "not a length of time");
    night.refuses("Host", "extend 1.5s", "whole number of seconds");
}

#[test]
fn ranks_emoji_accents_and_small_words_do_not_hide_a_name() {
    let night = game(&["Ann", "Andy", "👩‍🚀 Zoe", "Zoey", "René"]);
    let moves = [
        ("wave +Ann", "wave Ann"),
        ("wave Zoe", "wave 👩‍🚀 Zoe"),
        ("wave rene", "wave René"),
        ("wave at **Ann**", "wave Ann"),
        ("wave Ann and Zoey", "wave Ann, Zoey"),
        ("||wave %Andy & [b]Ann[/b]||", "wave Andy, Ann"),
    ];
    assert_reads(&night, "Zoey", &moves);
    game(&["🎲 Al", "Al 🎯"]).refuses("🎲 Al", "wave al", "could be 🎲 Al or Al 🎯");
}

#[test]
fn a_verb_or_a_word_can_have_other_names() {
    let mut view = game(&["Ann", "Bob"]).view("Ann");
    let verbs = &mut view.you.as_mut().unwrap().question.as_mut().unwrap().verbs;
    verbs[0] = verbs[0].clone().alias("tuck-away").alias("wave").word_alias("port", "left");
    assert_eq!(view.parse("Tuck away PORT"), view.parse("hide left"));
    assert_eq!(view.parse("wave Bob").unwrap().verb, "wave");
}

#[test]
fn a_command_that_is_not_open_is_refused_alike_however_it_is_spelled() {
    let mut night = game(&["Ann", "Bob"]);
    night.refuses("Host", "Add Bots 2", "already started");
    night.refuses("Ann", "hand over Bob", "Only the host can use `hand-over`");
    night.refuses("Ann", "hand_over Bob", "Only the host can use `hand-over`");
}

#[test]
fn a_unique_prefix_names_a_player_and_an_ambiguous_one_lists_the_candidates() {
    let mut night = game(&["Cy", "Barbara", "Barnaby", "Bob"]);
    assert_reads(
        &night,
        "Cy",
        &[("wave barb", "wave Barbara"), ("wave bo barn", "wave Bob, Barnaby")],
    );
    night.refuses("Cy", "wave bar", "`bar` could be Barbara or Barnaby.");
    night.refuses("Cy", "wave Bob, b", "could be Barbara, Barnaby or Bob.");
    night.refuses("Host", "kick bar", "could be Barbara or Barnaby.");
    assert_has(night.view("Cy").table.find_member("bar").unwrap_err(), "Barbara or Barnaby");
}

#[test]
fn an_exact_name_always_wins() {
    let night = game(&["Anna", "Ann", "Ann Lee", "Lee", "Ann!"]);
    let moves = [
        ("wave ann", "wave Ann"),
        ("wave Ann!", "wave Ann!"),
        ("wave Ann Lee", "wave Ann Lee"),
        ("wave Ann, Lee", "wave Ann, Lee"),
    ];
    assert_reads(&night, "Lee", &moves);
}

#[test]
fn an_exact_name_wins_even_where_it_cannot_be_used() {
    let mut night = game(&["Ann", "Anna", "Deena", "Bob"]);
    night.bench("Dee").unwrap();
    night.refuses("Bob", "wave Dee", "Dee has no seat");
    night.play("Ann", "leave").refuses("Host", "kick Ann", "Ann has left");
    assert_has(night.view("Bob").table.find_member("ann").unwrap_err(), "Ann has left");
}

#[test]
fn names_may_have_spaces_and_any_script() {
    let night = game(&["Mary Ann Lee", "李 小龍", "Ζωή", "مريم", "🎲"]);
    let moves = [
        ("wave mary ann lee 李 小龍", "wave Mary Ann Lee, 李 小龍"),
        ("wave 李、ΖΩΉ", "wave 李 小龍, Ζωή"),
        ("wave مريم 🎲", "wave مريم, 🎲"),
    ];
    assert_reads(&night, "🎲", &moves);
}

#[test]
fn every_listed_move_reads_back_whatever_the_names() {
    for names in [
        ["A; B", "A", "B", "A;"],
        ["@Ann", "Ann", "\"Ann\"", "Ann."],
        ["wave", "left", "bot", "7"],
        ["...", "-", "'", "a b c d e f g h i j k l m n o p"],
    ] {
        let night = game(&names);
        let view = night.view(names[0]);
        for words in view.you.as_ref().unwrap().question.as_ref().unwrap().moves(100) {
            assert_eq!(view.parse(&view.words(&words)), Ok(words), "among {names:?}");
        }
    }
}

#[test]
fn a_line_that_can_be_split_in_two_ways_asks_for_commas() {
    game(&["A", "A B", "B C", "C"]).refuses("A", "wave A B C", "Put commas between the names");
}

#[test]
fn names_that_differ_only_by_case_spacing_invisible_characters_or_form_clash() {
    let mut night = Night::lobby(&["Zoë Lee"]);
    for name in [
        "ZOË LEE",
        " zoë   lee ",
        "ZoëLee",
        "Zoe\u{308} Lee",
        "Zo\u{200d}ë Lee\u{fe0f}",
        "Ｚoë Lee",
        "Z\u{43e}ë Lee",
        "\u{396}oë L\u{435}e",
    ] {
        assert_has(night.join(name).unwrap_err(), "The name Zoë Lee is taken");
        assert_has(night.bench(name).unwrap_err(), "The name Zoë Lee is taken");
    }
    assert_has(night.join("host").unwrap_err(), "Only the host can be called Host");
    assert_has(night.join("RollBook").unwrap_err(), "The server signs");
    for name in ["Zoe Lee", "Ian", "lan", "Ghost", "Νίκος", "แดง", "แตง"] {
        night.join(name).unwrap();
    }
    for name in ["\u{406}an", "νίκος"] {
        assert_has(night.join(name).unwrap_err(), "is taken");
    }
}

#[test]
fn no_name_can_clash_with_a_bot_that_is_seated_later() {
    let mut night = Night::lobby(&[]);
    for name in ["Bot\u{200d} 1", "Ｂot 1", "𝐁ot 12"] {
        assert_has(night.join(name).unwrap_err(), "like a bot's");
    }
    night.join("Bôt 1").unwrap();
}

#[test]
fn a_typo_gets_a_suggestion() {
    let mut night = game(&["Ann", "Barbara"]);
    night.refuses("Ann", "hied left", "Did you mean `hide`?");
    night.refuses("Ann", "hide rihgt", "Did you mean `right`?");
    night.refuses(
        "Ann",
        "wave Barbra",
        "No player here is called `Barbra`. Did you mean `Barbara`?",
    );
    night.refuses("Host", "puase", "Did you mean `pause`?");
    night.refuses("Host", "award Barbra 3 well played", "Did you mean `Barbara`?");
    night.refuses("Ann", "wave", "Write it as `wave PLAYER, …`");
    night.refuses("Ann", " ", "needs at least a verb");
}

#[test]
fn no_terminal_escape_gets_into_the_story_or_a_refusal() {
    let mut night = game(&["A\u{1b}[2Jnn\u{202e}", "Bob"]);
    assert_eq!(night.players(), "A[2Jnn, Bob");
    night.refuses("Bob", "wave \u{1b}]0;x\u{7}", "called `]0;x`");
    let (host, abort) = (night.state().host(), Move { scope: Scope::Table, ..Move::new("abort") });
    let raw = abort.with(Arg::Text("\u{1b}[2J".into()));
    assert_has(night.0.play(host, raw).unwrap_err(), "one line");
    night.host("pick \u{9b}a\r\nb c").host("abort \u{1b}[31mred");
    let story = night.story(Lens::default()).concat();
    assert_has(&story, "picks from a and b c");
    assert_has(&story, "aborts the game: [31mred");
}

#[test]
fn a_huge_line_or_an_endless_split_is_refused() {
    let mut night = game(&["a", "a a", "a a a", "a a a a"]);
    night.refuses("a", &"wave ".repeat(1000), "far too long");
    night.refuses("a", &format!("wave {}", "a ".repeat(1900)), "Write it as");
}
