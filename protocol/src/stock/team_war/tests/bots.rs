//! Whole games by the bot and by random play.

use super::{TeamWar, War};
use crate::game::{Arg, Bot, Game, Games, Move};
use crate::record::bytes::hash;
use crate::sim::sandbox::Sandbox;
use crate::testing::Rig;
use crate::wire::Settings;
use crate::{Hash, MemberId, SeatId};

fn lobby(options: &[(&str, &str)], seed: usize) -> (Sandbox, Bot) {
    let options = options.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    let settings = Settings { game: "team-war".into(), options, ..Settings::default() };
    let seed = hash("team war", &[&(seed as u64).to_be_bytes()]);
    let sandbox = Sandbox::open(&Games::default().with::<TeamWar>(), &settings, seed, false);
    (sandbox.unwrap(), Bot::new(seed))
}

pub fn started(seats: usize, options: &[(&str, &str)], seed: usize) -> (Sandbox, Bot) {
    let (mut sandbox, bot) = lobby(options, seed);
    for seat in 0..seats {
        sandbox.join(&format!("P{seat}")).unwrap();
    }
    sandbox.type_in(sandbox.state().host(), "start").unwrap();
    (sandbox, bot)
}

pub fn war(sandbox: &Sandbox) -> &TeamWar {
    let game: &dyn std::any::Any = sandbox.state().any_game().unwrap();
    game.downcast_ref().unwrap()
}

/// Plays to the end, in random order. The bot plays the seats that `is_bot` names.
fn play_out(sandbox: &mut Sandbox, bot: &mut Bot, is_bot: impl Fn(&TeamWar, SeatId) -> bool) {
    while let Some(seat) = bot.pick(sandbox.state().waiting_on()) {
        let (state, war) = (sandbox.state(), war(sandbox));
        let words = if is_bot(war, seat) {
            state.bot_move(seat, bot)
        } else {
            bot.any_move(&war.prompt(seat, state.names()).unwrap())
        };
        sandbox.play(state.holder(seat), words.unwrap()).unwrap();
    }
}

/// A table of one person, Ann, and five bots.
fn ann_among_bots() -> (Sandbox, Bot, MemberId) {
    let (mut sandbox, bot) = lobby(&[("traits", "0")], 0);
    let (host, ann) = (sandbox.state().host(), sandbox.join("Ann").unwrap());
    sandbox.type_in(host, "add-bots 5").unwrap();
    sandbox.type_in(host, "start").unwrap();
    (sandbox, bot, ann)
}

#[test]
fn bots_leave_the_leader_claim_to_people_and_then_take_what_is_left() {
    let (mut sandbox, mut bot, ann) = ann_among_bots();
    let mut claim = |sandbox: &Sandbox| sandbox.state().bot_move(SeatId::new(1), &mut bot);
    assert_eq!(claim(&sandbox), None);
    sandbox.type_in(ann, "join red").unwrap();
    assert_eq!(claim(&sandbox), None);
    sandbox.type_in(ann, "lead").unwrap();
    assert_eq!(claim(&sandbox), Some(Move::new("lead").word("blue")));
}

#[test]
fn a_bot_leader_gives_no_order_while_people_are_deciding() {
    let table = super::war("Tank / Medic");
    let mut bot = Bot::new(Hash::ZERO);
    let mut verb = |people_are_deciding| {
        bot.people_are_deciding = people_are_deciding;
        table.game().bot(table.seat("RedLeader"), &mut bot).unwrap().verb
    };
    assert_eq!([verb(true), verb(false)], ["pass", "order"]);
}

#[test]
fn a_bot_leader_fills_the_gap_in_its_guard() {
    let mut table = super::new_war("Defender Shooter Medic Attacker / Tank Tank2 Tank3", "");
    table.play("RedLeader", "rally RedDefender, RedShooter, RedMedic").loose_dice(true).next_day();
    table.set_bars("RedShooter", 0);
    let guards = ["RedDefender", "RedMedic", "RedAttacker"].map(|who| table.seat(who));
    let rally = table.game().bot(table.seat("RedLeader"), &mut Bot::new(Hash::ZERO));
    assert_eq!(rally, Some(guards.into_iter().fold(Move::new("rally"), Move::seat)));
}

#[test]
fn a_bot_wastes_no_blow_on_somebody_whom_its_team_will_kill() {
    let mut table = super::new_war("Attacker Defender / Attacker Tank", "truce=1");
    table.set_bars("BlueAttacker", 2);
    let choice = |table: &Rig<TeamWar>| {
        table.game().bot(table.seat("RedAttacker"), &mut Bot::new(Hash::ZERO))
    };
    assert_eq!(choice(&table).unwrap().args, [Arg::Seat(table.seat("BlueAttacker"))]);
    table.play("RedDefender", "attack BlueAttacker");
    assert_eq!(choice(&table).unwrap().args, [Arg::Seat(table.seat("BlueTank"))]);
}

#[test]
fn the_likely_length_holds_for_the_median_game() {
    for (seats, teams, bars) in [(4, "2", "5"), (12, "2", "5"), (16, "8", "5"), (8, "2", "30")] {
        for by_bots in [true, false] {
            let games = (0..9).map(|seed| {
                let options = [("teams", teams), ("leader_bars", bars)];
                let (mut sandbox, mut bot) = started(seats, &options, seed);
                play_out(&mut sandbox, &mut bot, |_, _| by_bots);
                war(&sandbox).clone()
            });
            let mut games: Vec<TeamWar> = games.collect();
            games.sort_by_key(|game| game.day);
            let (days, likely) = (games[4].day, games[4].rules.likely_days());
            assert!(likely.contains(&days), "{days} days at {seats} seats is not in {likely:?}");
        }
    }
    let card = lobby(&[], 0).0.state().about().rules_card;
    assert!(card.iter().any(|fact| fact.value.starts_with("About 3 to 10 days")));
}
