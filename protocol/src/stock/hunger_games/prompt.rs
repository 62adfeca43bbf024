//! What players and the host are offered.

use super::event::Gift;
use super::play::WEAPON_BONUS;
use super::rulings::{self, MOST_NAMED};
use super::{HungerGames, check, odds, sponsors};
use crate::game::{Arg, Move, Names, Prompt, Refusal, SeatId, Verb};
use crate::stock::chase::event::Menace;
use crate::stock::chase::{self, Pack};

pub(super) fn prompt(game: &HungerGames, seat: SeatId, names: &Names) -> Option<Prompt> {
    if !game.living.contains(seat) {
        return None;
    }
    let mut prompt = match &game.pack {
        Some(pack) => in_a_swarm(pack, seat, names),
        None if game.yet_to_post.contains(seat) => post(game, seat, names),
        None => {
            let (hp, next) = (game.tributes[seat].hp, game.round + 1);
            Prompt::new(format!("You have {hp} HP. Your next post is in round {next}."), [], "")
        }
    };
    prompt.verbs.extend(Prompt::new("", side_moves(game, seat), "").verbs);
    let verbs: &[&str] = if game.pack.is_some() { &["flee"] } else { &["attack", "flee"] };
    let check = |words: &Move| check::player_move(game, seat, words, names).err();
    Some(explain(explain(prompt, verbs, check), &["force-gift"], check))
}

/// Gives each of these verbs that is not offered the reason that it would be refused with.
fn explain(mut prompt: Prompt, verbs: &[&str], check: impl Fn(&Move) -> Option<Refusal>) -> Prompt {
    for &name in verbs {
        if prompt.verbs.iter().all(|verb| verb.name != name)
            && let Some(refusal) = check(&Move::new(name))
        {
            prompt = prompt.without(name, refusal.reason);
        }
    }
    prompt
}

fn in_a_swarm(pack: &Pack, seat: SeatId, names: &Names) -> Prompt {
    chase::show::prompt(pack, seat, names, "HP").unwrap_or_else(|| {
        let standing = match pack.living.contains(seat) {
            true => format!("{} The others are moving.", chase::show::standing(pack, seat)),
            false => "You are clear of the Swarm. The day goes on when it subsides.".into(),
        };
        Prompt::new(standing, [], "")
    })
}

fn post(game: &HungerGames, seat: SeatId, names: &Names) -> Prompt {
    let (hp, foes, targets) = (game.tributes[seat].hp, game.foes(seat), game.targets(seat));
    let weapon = match game.tributes[seat].armed {
        true => format!(", and your weapon adds {WEAPON_BONUS}"),
        false => String::new(),
    };
    let help = format!("Roll a d20 against theirs. An even difference is the damage{weapon}.");
    let mut attack = Verb::new("attack", help).alias("hit").alias("fight").alias("strike");
    for target in targets - foes {
        if let fighters @ 1.. = game.tributes[target].fight.len() {
            attack =
                attack.note(Arg::Seat(target), format!("You would join a fight of {fighters}."));
        }
    }
    let mut verbs = vec![attack.seat("target", targets)];
    let mut question = format!("You have {hp} HP. What do you do?");
    if !foes.is_empty() {
        let flee = Verb::new("flee", "Try to leave your fight. It works 5 times in 9.");
        verbs.push(flee.alias("escape").alias("run-away").alias("retreat"));
        question = format!("You have {hp} HP and face {}. What do you do?", names.list(foes));
    }
    verbs.push(Verb::new("pass", "Do nothing this round.").alias("skip").alias("wait"));
    Prompt::new(question, verbs, "pass")
}

/// The moves that are not a post.
fn side_moves(game: &HungerGames, seat: SeatId) -> Vec<Verb> {
    let mut verbs = Vec::new();
    if !game.has_forced(seat) {
        let help =
            "Once a day: trade your sponsor roll for a new one that is sure to bring a gift.";
        verbs.push(Verb::new("force-gift", help).without_post());
    }
    let orders =
        |help| Verb::new("orders", help).secret().seat("target", game.living.without(seat));
    verbs.push(orders("From the next round on, attack them every round."));
    verbs.push(
        orders("From the next round on, attack them until your HP is under a number, then flee.")
            .number("hp", 0..=game.setup.hp.into()),
    );
    if game.tributes[seat].orders.is_some() {
        verbs
            .push(Verb::new("cancel-orders", "Post for yourself from the next round on.").secret());
    }
    verbs
}

pub(super) fn rulings(game: &HungerGames, names: &Names) -> Prompt {
    let (waiting, most) = (game.waiting_for_host(), i64::from(game.setup.hp));
    let mut verbs = gifts(game);
    if game.pack.is_none() {
        let night = Verb::new("night", "End the day now. The round goes on at dawn.");
        verbs.push(night.alias("nightfall").confirm(match game.day < game.setup.day_limit {
            true => "End the day now, and settle every sponsor roll?",
            false => "This is the last day. End the game now, so that the most HP wins?",
        }));
    }
    verbs.push(
        Verb::new("health", "Take HP away (-10) or give it back (10), in public.")
            .alias("hp")
            .seat("player", game.living)
            .number("change", -most..=most)
            .text("reason")
            .example("a fall from a tree"),
    );
    if !game.version_1 {
        let help = format!("Bring a dead tribute back with {} HP, in public.", game.revived_hp());
        let revive = Verb::new("revive", help).alias("resurrect").seat("player", game.revivable());
        verbs.push(revive.text("reason").example("the cannon fired in error"));
        verbs.extend(swarms(game));
    }
    let question = match waiting.len() {
        0 => "You may step in at any time.".into(),
        rolls => format!("Sponsor rolls waiting for you: {rolls}."),
    };
    let prompt = Prompt::new(question, verbs, "").due(!waiting.is_empty());
    let check = |words: &Move| rulings::check(game, words, names).err();
    explain(prompt, &["gift", "night", "revive", "swarm"], check)
}

fn gifts(game: &HungerGames) -> Vec<Verb> {
    let waiting = game.waiting_for_host();
    let (to, help) = match game.version_1 {
        true => (waiting, "Answer a sponsor roll with a gift"),
        false if waiting.is_empty() => (game.living, "Send a tribute a gift"),
        false => (game.living, "Answer a sponsor roll, or send any tribute a gift"),
    };
    let gift = |help: String| {
        let verb = Verb::new("gift", help).alias("give").alias("send").seat("player", to);
        let verb =
            verb.word("kind", Gift::BY_HOST.map(|(word, _)| word)).word_alias("meds", "medicine");
        let noted = Gift::BY_HOST.into_iter().fold(verb, |verb, (word, gift)| {
            verb.note(Arg::Word(word.into()), effect(gift, game.setup.hp))
        });
        noted.suggested(!waiting.is_empty())
    };
    let nothing = Verb::new("no-gift", "Answer a sponsor roll with nothing.").suggested(true);
    vec![
        gift(format!("{help}.")),
        gift(format!("{help}, with its name or your reason.")).text("name").example("a silver bow"),
        nothing.seat("player", waiting.filter(|seat| !game.has_forced(seat))),
    ]
}

fn effect(gift: Gift, starting_hp: u32) -> String {
    match gift {
        Gift::Weapon => format!("Adds {WEAPON_BONUS} to every hit that does damage."),
        Gift::Tool => "Changes only the story.".into(),
        _ => format!("Restores up to {} HP.", sponsors::healing(gift, starting_hp)),
    }
}

fn swarms(game: &HungerGames) -> Vec<Verb> {
    if let Some(pack) = &game.pack {
        let subside = Verb::new("subside", "Call the Swarm off, and go on with the day.");
        return vec![chase::show::ruling(pack, "Stamina"), subside.confirm("Call the Swarm off?")];
    }
    let swarm = |whom: &str, odds: &str, names_kind: bool| {
        let odds = format!("If they are unhurt and careful, {odds}.");
        let verb = Verb::new("swarm", format!("Set a Swarm on {whom}. {odds}"))
            .confirm(format!("{odds} Set a Swarm on {whom}?"));
        if !names_kind {
            return verb;
        }
        let verb = verb
            .word("kind", Menace::ALL.map(Menace::word))
            .word_alias("spider", "spider-elephant");
        Menace::ALL.into_iter().fold(verb, |verb, kind| {
            let attacks = chase::narrate::attacks(kind);
            verb.note(
                Arg::Word(kind.word().into()),
                format!("The last in the pack takes {attacks}."),
            )
        })
    };
    let all = odds::told(game.living.len());
    let mut verbs = Vec::from([false, true].map(|kind| swarm("all the living", &all, kind)));
    let some = match game.living.len() {
        ..=2 => all,
        living => {
            let sizes = [3, 6, 12].into_iter().filter(|&size| size <= living);
            let odds = sizes.map(odds::told).collect::<Vec<_>>().join("; ");
            format!("{odds}. Two alone both die")
        }
    };
    verbs.extend([false, true].map(|kind| {
        swarm("those named", &some, kind).seats("player", game.living, 2..=MOST_NAMED)
    }));
    verbs
}
