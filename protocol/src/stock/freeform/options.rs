//! The set-up: what a host settles before the game, and can save to a file.

use serde::Deserialize;

use super::event::Peek;
use super::phrases::{Counters, Deck, Marker, Phrase, Question, Stake, Terms, clauses, key};
use super::state::MOST_HELD;
use crate::dice::notation::Dice;
use crate::game::{Fact, GameInfo, OptionSpec, Options, Refusal, WrittenOptions};
use crate::text;

const CARD_CHARS: usize = 4000;
const TITLE_CHARS: usize = 60;
const USUAL_BUTTONS: &str = "deal, ask, battle-all, battle, lose, out, round";
/// The verbs that a set-up can put first.
const BUTTONS: &str = "ask ask-for-player ask-for-choice ask-for-number ask-for-roll only battle \
    battle-all out back-in round lose gain give give-at-random someone order teams deal show \
    show-all secret-roll show-roll winner";

/// Each is a set-up file, and a preset of the same name.
pub(super) const THEMES: [(&str, &str); 5] = [
    ("secret-targets", include_str!("themes/secret-targets.json")),
    ("hot-potato", include_str!("themes/hot-potato.json")),
    ("avoidance", include_str!("themes/avoidance.json")),
    ("conquest", include_str!("themes/conquest.json")),
    ("hidden-type", include_str!("themes/hidden-type.json")),
];

pub(super) fn info() -> GameInfo {
    let blurb = "Any game that a host can think of: Rollbook keeps the books and proves the dice.";
    let text = OptionSpec::text;
    let card = "The host asks, and everybody answers in secret.\nThe last one in wins.";
    let question =
        "a question, then [player], [1-10], [a, b, c] or [roll d20] unless any text will do";
    let peek = "Whether the host sees answers as they come (on), and what is dealt too (all).";
    let options = [
        text("name", "one short line", "Hot Potato", read_title, "What the game is called."),
        text(
            "goal",
            "one line",
            "Be the last one in.",
            read_line,
            "What a player is trying to do.",
        ),
        text("card", "any text", card, |card| Ok(card.into()), "The rules card.").up_to(CARD_CHARS),
        text(
            "counters",
            "names and starts",
            "lives 3 out at 0, table pot 0",
            Counters::read,
            "Numbers to keep for each player, or for the table.",
        ),
        text(
            "markers",
            "a list of names",
            "crown, potato",
            read_markers,
            "Things for a player to hold.",
        ),
        text(
            "battle",
            "terms with commas between",
            "d20, best of 3, loser out",
            Terms::read,
            "How a battle goes, if not by the higher d100 with nothing at stake.",
        ),
        text(
            "question",
            question,
            "Whom do you attack? [player]",
            Question::read,
            "What `ask` alone asks.",
        ),
        text(
            "deck",
            "roles, a range or dice",
            "2 wolf, seer, rest villager",
            Deck::read,
            "What `deal` alone deals.",
        ),
        text(
            "secret-roll",
            "dice and a label",
            "1d6+2 fuse",
            read_secret_roll,
            "What `secret-roll` alone rolls.",
        ),
        text(
            "buttons",
            "a list of the host's words",
            "someone, battle, round",
            read_buttons,
            "The host's usual steps, which are shown first.",
        ),
        OptionSpec::flag("auto-reveal", false, "Show the answers as soon as all are in."),
        OptionSpec::choice("peek", &Peek::WORDS, "off", peek),
    ];
    let info = GameInfo::new("freeform", 1, "Free-form", blurb)
        .rules(include_str!("rules.md"))
        .seats(1..=64)
        .table_rules(2)
        .run_by_host();
    THEMES.into_iter().fold(options.into_iter().fold(info, GameInfo::option), with_preset)
}

fn with_preset(info: GameInfo, (name, file): (&str, &str)) -> GameInfo {
    #[derive(Deserialize)]
    struct File {
        options: WrittenOptions,
    }
    let File { options: WrittenOptions(options) } = serde_json::from_str(file).expect("a set-up");
    let values: Vec<(&str, &str)> = options.iter().map(|(k, v)| (k.as_str(), v.as_str())).collect();
    info.preset(name, &format!("{}: {}", options["name"], options["goal"]), &values)
}

fn read_line(typed: &str) -> Result<String, String> {
    Ok(typed.replace('\n', " "))
}

fn read_title(typed: &str) -> Result<String, String> {
    if typed.chars().count() > TITLE_CHARS {
        return Err(format!("It has room for {TITLE_CHARS} characters."));
    }
    read_line(typed)
}

fn read_markers(typed: &str) -> Result<String, String> {
    let markers = clauses(typed).map(|name| Marker::read(&name)).collect::<Result<Vec<_>, _>>()?;
    let is_repeated = |at: usize| markers[..at].iter().any(|other| key(other) == key(&markers[at]));
    if markers.len() > MOST_HELD || (0..markers.len()).any(is_repeated) {
        return Err(format!("A table has up to {MOST_HELD} markers, all different."));
    }
    Ok(markers.join(", "))
}

fn read_secret_roll(typed: &str) -> Result<String, String> {
    let recorded = Dice::recorded(typed).ok().filter(|dice| dice.to_string() == typed);
    let dice = recorded.map_or_else(|| Dice::typed(typed), Ok)?;
    Deck::Dice(dice.clone()).check().map(|()| dice.to_string())
}

fn read_buttons(typed: &str) -> Result<String, String> {
    let buttons = clauses(typed).map(|verb| key(&verb)).map(|verb| {
        if BUTTONS.split(' ').any(|known| known == verb) {
            return Ok(verb);
        }
        Err(format!(
            "{} is not among {}.",
            text::quote(&verb),
            text::list(BUTTONS.split(' '), "and")
        ))
    });
    Ok(buttons.collect::<Result<Vec<_>, _>>()?.join(", "))
}

#[derive(Debug, PartialEq)]
pub(super) struct Theme {
    pub counters: Counters,
    pub markers: Vec<String>,
    pub terms: Terms,
    pub question: Option<Question>,
    pub deck: Option<Deck>,
    pub secret_roll: Option<Dice>,
    pub buttons: Vec<String>,
    pub automatic: bool,
    pub peek: Peek,
}

pub(super) fn given<'a>(options: &'a Options, name: &str) -> Option<&'a str> {
    Some(options.text(name)).filter(|text| !text.is_empty())
}

impl Theme {
    pub fn new(options: &Options) -> Self {
        let given = |name| given(options, name);
        let items = |list: &str| list.split(", ").map(String::from).collect();
        Self {
            counters: given("counters").and_then(Counters::parse).unwrap_or_default(),
            markers: given("markers").map(items).unwrap_or_default(),
            terms: given("battle").and_then(Terms::parse).unwrap_or_default().over(&Terms::plain()),
            question: given("question").and_then(Question::parse),
            deck: given("deck").and_then(Deck::parse),
            secret_roll: given("secret-roll").and_then(|dice| Dice::recorded(dice).ok()),
            buttons: items(given("buttons").unwrap_or(USUAL_BUTTONS)),
            automatic: options.flag("auto-reveal"),
            peek: Peek::named(options.text("peek")),
        }
    }

    pub fn check(&self) -> Result<(), Refusal> {
        let has_counter = |word: &&String| self.counters.0.iter().any(|it| it.answers_to(word));
        let marker = match &self.terms.stake {
            Some(Stake::Marker(marker)) => Some(marker),
            _ => None,
        };
        let marker = marker.filter(|word| !self.markers.iter().any(|it| key(it) == key(word)));
        match (self.terms.counters().find(|word| !has_counter(word)), marker) {
            (Some(word), _) => Err(format!("The battle needs `{word}` among the counters.").into()),
            (_, Some(word)) => Err(format!("The battle needs `{word}` among the markers.").into()),
            _ => Ok(()),
        }
    }
}

/// The host's own card, and then what the table will do for them. The board has the rest.
pub(super) fn rules_card(options: &Options) -> Vec<Fact> {
    let facts = [
        ("Rules", "card"),
        ("Counters", "counters"),
        ("Markers", "markers"),
        ("Question", "question"),
        ("Deck", "deck"),
    ];
    let facts = facts.map(|(label, name)| Some(Fact::new(label, given(options, name)?)));
    let battle = Fact::new("Battle at the start", Theme::new(options).terms);
    let judge = Fact::new("Judged by", "the host");
    facts.into_iter().flatten().chain([battle, judge]).collect()
}
