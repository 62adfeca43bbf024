//! The rules of combat, rounds, days and winning.

use super::check::{Action, Post};
use super::event::{Blow, Event};
use super::{HungerGames, Turn, outbreak, sponsors};
use crate::game::{Outcome, SeatId, SeatSet, To};
use crate::stock::chase::{self, Chased};
use crate::stock::exchange::exchange;

pub(super) const WEAPON_BONUS: u8 = 2;

pub(super) fn start(turn: &mut Turn) {
    begin_day(turn);
}

pub(super) fn action(turn: &mut Turn, action: Action) {
    let waited_on = turn.waited_on();
    match action {
        Action::Post(seat, what) => post(turn, seat, what, false),
        Action::ForceGift(seat) => sponsors::force(turn, seat),
        Action::Orders(seat, orders) => {
            turn.emit_secret(To::Player(seat), Event::OrdersSet { seat, orders });
        }
        Action::Night => return night_by_host(turn),
        Action::Gift { seat, gift, name } => sponsors::send_by_host(turn, seat, gift, name),
        Action::NoGift(seat) => turn.emit(Event::NothingSent { seat }),
        Action::Health { seat, change, reason } => rule_on_health(turn, seat, change, reason),
        Action::Revive { seat, reason } => {
            turn.emit(Event::Revived { seat, hp: turn.revived_hp(), reason });
        }
        Action::Swarm(swarm, tributes) => return outbreak::begin(turn, swarm, tributes),
        Action::Chase(action) => return in_swarm(turn, |run| chase::play::action(run, action)),
        Action::Subside => return outbreak::end(turn, true),
    }
    go_on(turn, waited_on);
}

pub(super) fn silence(turn: &mut Turn, seat: SeatId) {
    match turn.pack {
        Some(_) => in_swarm(turn, |run| chase::play::silence(run, seat)),
        None => action(turn, Action::Post(seat, Post::Pass)),
    }
}

pub(super) fn quit(turn: &mut Turn, seat: SeatId) {
    if turn.living.contains(seat) {
        let waited_on = turn.waited_on();
        turn.emit(Event::Quit { seat });
        go_on(turn, waited_on);
    } else if !turn.version_1 {
        // So that nobody revives an empty seat.
        turn.emit(Event::Quit { seat });
    }
}

/// A round that waited on nobody is wholly automatic, and only its deadline ends it.
fn go_on(turn: &mut Turn, waited_on: SeatSet) {
    if turn.pack.is_some() {
        in_swarm(turn, |run| chase::round::go_on(run, waited_on, None));
    } else if !crown_survivor(turn) && !waited_on.is_empty() && turn.yet_to_post.is_empty() {
        end_round(turn);
    }
}

/// Plays a step of the chase, which may be its last or the game's.
fn in_swarm(turn: &mut Turn, step: impl FnOnce(&mut chase::Turn)) {
    step(&mut chase::Turn(turn));
    if !crown_survivor(turn) && turn.pack().is_over() {
        outbreak::end(turn, false);
    }
}

fn post(turn: &mut Turn, seat: SeatId, what: Post, on_orders: bool) {
    match what {
        Post::Attack(target) => attack(turn, seat, target, on_orders),
        Post::Flee => flee(turn, seat, on_orders),
        Post::Pass => turn.emit(Event::Passed { seat, on_orders }),
    }
}

fn attack(turn: &mut Turn, attacker: SeatId, defender: SeatId, on_orders: bool) {
    let attack = turn.roll(attacker, 1..=20, "attack") as u8;
    let defence = turn.roll(defender, 1..=20, "defence") as u8;
    let mut damage = exchange(attack, defence);
    if damage > 0 && turn.tributes[attacker].armed {
        damage += WEAPON_BONUS;
    }
    let hp = turn.tributes[defender].hp.saturating_sub(damage.into());
    turn.emit(Event::Attacked(Blow { attacker, defender, attack, defence, damage, hp, on_orders }));
    die_at_zero(turn, defender);
}

fn flee(turn: &mut Turn, seat: SeatId, on_orders: bool) {
    let mut roll = turn.roll(seat, 1..=10, "flee") as u8;
    while roll == 5 {
        roll = turn.roll(seat, 1..=10, "flee again") as u8;
    }
    turn.emit(match roll {
        ..5 => Event::FailedToFlee { seat, roll, on_orders },
        _ => Event::Fled { seat, roll, from: turn.foes(seat).to_vec(), on_orders },
    });
}

fn rule_on_health(turn: &mut Turn, seat: SeatId, change: i64, reason: String) {
    let before = turn.tributes[seat].hp;
    let hp = (i64::from(before) + change).clamp(0, turn.setup.hp.into()) as u32;
    turn.emit(Event::HealthRuled { seat, before, hp, reason });
    die_at_zero(turn, seat);
}

fn die_at_zero(turn: &mut Turn, seat: SeatId) {
    if turn.tributes[seat].hp == 0 {
        turn.emit(Event::Died { seat });
    }
}

/// Summaries are cut where a round begins, so since version 2 the dawn comes after that.
fn begin_day(turn: &mut Turn) {
    let (round, day) = (turn.round + 1, turn.day + 1);
    if turn.version_1 {
        dawn(turn, round);
        turn.emit(Event::RoundBegan { round, day });
    } else {
        turn.emit(Event::RoundBegan { round, day });
        dawn(turn, round);
    }
    open_round(turn);
}

fn open_round(turn: &mut Turn) {
    while turn.living.len() > 1
        && let Some(seat) = one_of(turn, turn.under_orders(), "next standing order")
    {
        post(turn, seat, turn.ordered_post(seat), true);
    }
    if !crown_survivor(turn) {
        turn.ask();
    }
}

impl HungerGames {
    fn under_orders(&self) -> SeatSet {
        self.yet_to_post.filter(|seat| self.tributes[seat].orders.is_some())
    }

    fn ordered_post(&self, seat: SeatId) -> Post {
        let tribute = &self.tributes[seat];
        match tribute.orders {
            Some(orders) if tribute.hp < orders.flee_under => {
                if tribute.fight.is_empty() {
                    Post::Pass
                } else {
                    Post::Flee
                }
            }
            Some(orders) if self.targets(seat).contains(orders.target) => {
                Post::Attack(orders.target)
            }
            _ => Post::Pass,
        }
    }
}

pub(super) fn end_round(turn: &mut Turn) {
    if turn.round < turn.last_round_today {
        turn.emit(Event::RoundBegan { round: turn.round + 1, day: turn.day });
        open_round(turn);
    } else if nightfall(turn, false) {
        begin_day(turn);
    }
}

/// The round in progress becomes the new day's first, so that nobody loses a post.
fn night_by_host(turn: &mut Turn) {
    if nightfall(turn, true) {
        dawn(turn, turn.round);
    }
}

/// Whether another day follows.
fn nightfall(turn: &mut Turn, by_host: bool) -> bool {
    turn.emit(Event::NightFell { day: turn.day, by_host });
    for seat in turn.unsettled {
        sponsors::settle_by_table(turn, seat);
    }
    let goes_on = turn.day < turn.setup.day_limit;
    if !goes_on {
        crown_healthiest(turn);
    }
    goes_on
}

fn dawn(turn: &mut Turn, first_round: u32) {
    let last_round = first_round + turn.setup.rounds_per_day - 1;
    turn.emit(Event::Dawned { day: turn.day + 1, last_round });
    for seat in turn.living {
        sponsors::roll(turn, seat);
    }
}

/// Whether the game is over, with one player left or, after a Swarm, none.
fn crown_survivor(turn: &mut Turn) -> bool {
    let over = turn.is_decided();
    if over {
        let winner = turn.living.first();
        turn.end(winner.map_or(Outcome::NoSurvivors, |seat| Outcome::Won(vec![seat])));
    }
    over
}

fn crown_healthiest(turn: &mut Turn) {
    let most_hp = turn.living.iter().map(|seat| turn.tributes[seat].hp).max().unwrap_or(0);
    let leaders = turn.living.filter(|seat| turn.tributes[seat].hp == most_hp);
    turn.emit(Event::DayLimitReached { most_hp, leaders: leaders.to_vec() });
    let winner = one_of(turn, leaders, "winner");
    turn.end(Outcome::Won(winner.into_iter().collect()));
}

/// A random pick, with no roll if there is no choice.
fn one_of(turn: &mut Turn, among: SeatSet, why: &str) -> Option<SeatId> {
    if among.len() > 1 { turn.pick(among, why) } else { among.first() }
}
