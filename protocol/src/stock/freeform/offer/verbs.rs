//! Each of the host's verbs. The commonest form of one comes first.

use super::super::Freeform;
use super::super::event::{Peek, TEAMS};
use super::super::phrases::{
    Change, Counter, Counters, Deck, Marker, Phrase, Question, Terms, key,
};
use super::super::state::{Count, MOST_HELD};
use super::Menu;
use crate::game::{Arg, Holds, Names, SeatSet, Verb};
use crate::limits::MOVE_ARGS;

const NOBODY_IN: &str = "Nobody is still in.";
const IS_OPEN: &str = "A question is open. Reveal or cancel it first.";
/// One of them is always new, unless the table has all the counters it can.
const COUNTER_EXAMPLES: [&str; Counters::MOST] = [
    "lives = 3 (out at 0)",
    "points = 0",
    "HP = 2d6+10",
    "table pot = 0",
    "gold = 10",
    "mana = 5",
    "keys = 1",
    "luck = 1d6",
];

/// With room left for one more argument.
fn players(verb: Verb, among: SeatSet) -> Verb {
    verb.seats("players", among, 1..=MOVE_ARGS - 1)
}

pub(super) fn questions(game: &Freeform, menu: &mut Menu) {
    let (is_open, anybody) = (game.open.is_some(), !game.living.is_empty());
    let usual = game.usual.iter().map(|usual| Verb::new("ask", format!("Ask: {}", usual.text)));
    let asking = [
        Verb::new("ask", "Collect a secret answer in words.")
            .text("question")
            .read_with(Question::read)
            .example("Why you?"),
        Verb::new("ask-for-player", "Have each choose another player in secret.")
            .alias("vote")
            .alias("ask-for-a-player"),
        Verb::new("ask-for-player", "The same, with your own question.")
            .text("question")
            .example("Whom do you attack?"),
        Verb::new("ask-for-choice", "Have each choose from your list in secret.")
            .alias("poll")
            .alias("ask-for-a-choice")
            .text("question and choices")
            .read_with(Question::read_choices)
            .example("Which door? [red, green, blue]"),
        Verb::new("ask-for-number", "Have each choose a number in secret.")
            .alias("ask-for-a-number")
            .text("range and question")
            .read_with(Question::read_range)
            .example("How many? [1..10]"),
        Verb::new("ask-for-roll", "Have each roll a d100. Exactly one roll counts.")
            .alias("ask-for-a-roll"),
        Verb::new("ask-for-roll", "The same, with other dice.")
            .text("dice")
            .holding(Holds::Dice)
            .example("1d20 # initiative"),
    ];
    let why_not = if is_open { IS_OPEN } else { NOBODY_IN };
    let forms = usual.chain(asking).map(|verb| verb.addressable(game.living));
    menu.add_if(!is_open && anybody, why_not, forms);
    let which = if is_open { "open" } else { "next" };
    let only = Verb::new("only", format!("Put the {which} question to these players alone."));
    menu.add_if(anybody, NOBODY_IN, [players(only, game.living)]);

    let mut reveal = Verb::new("reveal", "Show all the answers at once.");
    if game.open.as_ref().is_some_and(|open| !open.waiting_on().is_empty()) {
        reveal = reveal.confirm("Not everybody has answered. Reveal now?");
    }
    let cancel = Verb::new("cancel", "Drop the question. Its answers stay sealed until the end.")
        .confirm("Drop the question, and all its answers?");
    menu.add_if(is_open, "No question is open.", [reveal, cancel]);

    let word = |word: &str| Arg::Word(word.into());
    let peek = Verb::new("peek", "Say in public what you will see from now on.")
        .word("what", Peek::WORDS)
        .note(word("off"), "Nothing before the players do.")
        .note(word("on"), "Answers, as they come.")
        .note(word("all"), "Answers, and what is dealt.");
    let automatic = Verb::new("auto-reveal", "Show the answers as soon as all are in.")
        .word("setting", ["on", "off"]);
    menu.add_if(!is_open, "That is chosen before a question is asked.", [peek, automatic]);
}

pub(super) fn battles(game: &Freeform, menu: &mut Menu) {
    let terms =
        |verb: Verb| verb.text("terms").read_with(Terms::read).example("1d20 vs 1d12, best of 3");
    let battle = |help: String| Verb::new("battle", help).seats("player", game.living, 2..=2);
    let forms = [
        battle(format!("Two players roll: {}.", game.terms)),
        terms(battle("The same, with other terms for once.".into())),
    ];
    menu.add_if(game.living.len() >= 2, "A battle takes two who are still in.", forms);
    let all = Verb::new("battle-all", "Each battles the player they chose, in a random order.");
    let why_not = "It follows `ask-for-player` and `reveal`, once.";
    menu.add_if(!game.challengers().is_empty(), why_not, [all]);
    menu.add([terms(Verb::new("battle-rules", "Change the terms of all later battles."))]);
}

pub(super) fn progress(game: &Freeform, names: &Names, menu: &mut Menu) {
    let anybody = !game.living.is_empty();
    let out = |help| players(Verb::new("out", help).alias("eliminate"), game.living);
    let forms = [
        out("Put players out. Those who go together tie."),
        out("The same, with a reason.").text("reason").example("fell in the lava"),
    ];
    menu.add_if(anybody, NOBODY_IN, forms);
    let also = Verb::new("also-out", "Put more out, tied with the last to go.");
    let why_not = "It needs somebody who is out, and somebody who is in.";
    menu.add_if(anybody && !game.exits.is_empty(), why_not, [players(also, game.living)]);
    let (back, benched) =
        (Verb::new("back-in", "Bring players back in.").alias("in"), game.present - game.living);
    menu.add_if(!benched.is_empty(), "Nobody is out.", [players(back, benched)]);

    let round = |help: String| Verb::new("round", help).alias("next-round");
    let forms = [
        round(format!("Begin round {}.", game.round + 1)),
        round("The same, with a title.".into()).text("title").example("The final"),
    ];
    menu.add_if(game.open.is_none(), IS_OPEN, forms);

    let ending = |name, help: &str| Verb::new(name, help).confirm("End the game like this?");
    if game.living.len() == 1 {
        menu.add([ending("winner", &format!("End the game. {} wins.", names.list(game.living)))]);
    }
    let winner = ending("winner", "End the game, and name who won.").alias("winners");
    menu.add([players(winner, game.present)]);
    let survivors = ending("survivors-win", "End the game. All who are still in win.");
    menu.add_if(anybody, NOBODY_IN, [survivors]);
    let has_members = |&(team, _): &(u8, &str)| !(game.members_of(team) & game.present).is_empty();
    let teams: Vec<&str> = (0..).zip(TEAMS).filter(has_members).map(|(_, name)| name).collect();
    let team =
        ending("winning-team", "End the game. A whole team wins.").word("team", teams.clone());
    menu.add_if(!teams.is_empty(), "There are no teams.", [team]);
    menu.add([ending("no-winner", "End the game with no winner.")]);
}

pub(super) fn counters(game: &Freeform, menu: &mut Menu) {
    let first = game.first_count().map(|count| count.counter.name.as_str());
    let name = first.unwrap_or_default();
    let steps = [
        players(Verb::new("lose", format!("Take 1 from their {name}.")), game.living),
        players(Verb::new("gain", format!("Add 1 to their {name}.")), game.living),
    ];
    menu.add_if(first.is_some(), "The players have no counter. Try `counter lives 3`.", steps);
    for Counter { name, shared, .. } in game.counts.iter().map(|count| &count.counter) {
        let help = format!("Change {name} by a number or a roll: +1, -2d6 or =10.");
        let verb = Verb::new(&key(name), help);
        let by = |verb: Verb| verb.text("change").read_with(Change::read).example("-1");
        if *shared {
            menu.add([by(verb)]);
        } else {
            let all = verb.clone().word("players", ["everybody"]);
            let all = all.word_alias("all", "everybody").word_alias("everyone", "everybody");
            menu.add([by(players(verb, game.present)), by(all)]);
        }
    }
    let is_new = |example: &&str| {
        Counter::parse(example).is_some_and(|it| game.count(&key(&it.name)).is_none())
    };
    let example = COUNTER_EXAMPLES.into_iter().find(is_new);
    let add =
        Verb::new("counter", "Keep a number for each player, or with `table` first, just one.")
            .text("name and start")
            .read_with(Counter::read)
            .example(example.unwrap_or_default());
    menu.add_if(
        game.counts.len() < Counters::MOST,
        "The table has all the counters it can.",
        [add],
    );
    let is_spare =
        |count: &&Count| game.terms.counters().all(|word| game.count(word) != Some(count));
    let words = game.counts.iter().filter(is_spare).map(|count| key(&count.counter.name));
    let words: Vec<String> = words.collect();
    let drop = Verb::new("drop-counter", "Stop keeping a counter.")
        .word("counter", words.iter().map(String::as_str))
        .confirm("Drop the counter, and all its values?");
    menu.add_if(!words.is_empty(), "It needs a counter that `battle-rules` does not use.", [drop]);
}

pub(super) fn markers(game: &Freeform, menu: &mut Menu) {
    let words: Vec<String> = game.markers.iter().map(|(marker, _)| key(marker)).collect();
    let what = match &game.markers[..] {
        [(only, _)] => format!("the {only}"),
        _ => "a marker".into(),
    };
    let verbs = [
        Verb::new("give", format!("Hand {what} to a player.")).seat("player", game.living),
        Verb::new("give-at-random", format!("Hand {what} to a random player.")),
        Verb::new("take", format!("Take {what} from its holder.")),
    ];
    let forms = verbs.into_iter().flat_map(|verb| {
        let named = verb.clone().word("marker", words.iter().map(String::as_str));
        (words.len() == 1).then_some(verb).into_iter().chain([named])
    });
    let why_not = "It needs a marker, and a player who is in. Try `marker NAME, crown`.";
    menu.add_if(!words.is_empty() && !game.living.is_empty(), why_not, forms);
    let add = Verb::new("marker", "Hand a player a new marker.")
        .seat("player", game.living)
        .text("name")
        .read_with(Marker::read)
        .example("crown");
    menu.add_if(words.len() < MOST_HELD, "The table has all the markers it can.", [add]);
}

/// Picks, orders and teams.
pub(super) fn lots(game: &Freeform, menu: &mut Menu) {
    let verbs = [
        Verb::new("someone", "Pick one of those still in, at random.").alias("somebody"),
        Verb::new("order", "Put those still in into a random order.").alias("shuffle"),
        players(Verb::new("team", "Put players in a team.").word("team", TEAMS), game.living),
    ];
    menu.add_if(!game.living.is_empty(), NOBODY_IN, verbs);
    let most = game.living.len().min(TEAMS.len()) as i64;
    let teams = Verb::new("teams", "Draw even teams, each with its own chat.");
    menu.add_if(
        most >= 2,
        "Teams take two who are still in.",
        [teams.number("how many", 2..=most)],
    );
    let has_teams = game.teams.iter().any(|(_, team)| team.is_some());
    menu.add_if(has_teams, "There are no teams.", [Verb::new("no-teams", "Break up the teams.")]);
}

pub(super) fn secrets(game: &Freeform, menu: &mut Menu) {
    let fitting =
        game.theme.deck.iter().filter(|it| it.check_goes_round(game.living.len()).is_ok());
    let deal = Verb::new("deal", "Deal secret roles (2 wolf, rest villager) or numbers (1-100).")
        .text("deck")
        .read_with(Deck::read)
        .example("1x wolf, rest villager");
    let usual = fitting.map(|deck| Verb::new("deal", format!("Deal in secret: {deck}.")));
    menu.add_if(!game.living.is_empty(), NOBODY_IN, usual.chain([deal]));
    let holders: SeatSet = game.hidden().filter_map(|held| held.holder).collect();
    let verbs = [
        players(Verb::new("show", "Show what these players were dealt."), holders),
        Verb::new("show-all", "Show all that was dealt.").confirm("Show everybody's secrets?"),
    ];
    menu.add_if(!holders.is_empty(), "Nobody holds a secret.", verbs);

    let roll = |dice: &str| Verb::new("secret-roll", format!("Roll {dice} for your eyes only."));
    menu.add(game.theme.secret_roll.iter().map(|dice| roll(&dice.sum())));
    menu.add([roll("dice").text("dice").holding(Holds::Dice).example("1d6+2 # fuse")]);
    let show = Verb::new("show-roll", "Show your secret rolls.");
    let has_rolled = game.hidden().any(|held| held.holder.is_none());
    menu.add_if(has_rolled, "You have no secret roll.", [show]);
}
