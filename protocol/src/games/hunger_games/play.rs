//! The rules of combat, rounds, days and winning.

use super::check::{Action, Post};
use super::event::{Blow, Event};
use super::{HungerGames, Turn, sponsors};
use crate::game::{Outcome, SeatId, SeatSet, To};

pub(super) const WEAPON_BONUS: u8 = 2;
/// Of an [`exchange`].
pub(crate) const MEAN_DAMAGE: f64 = 3.3;

/// The damage of one d20 against another: their difference, if it is even.
pub(crate) fn exchange(attack: u8, defence: u8) -> u8 {
    let difference = attack.abs_diff(defence);
    if difference.is_multiple_of(2) { difference } else { 0 }
}

pub(super) fn start(turn: &mut Turn) {
    dawn(turn, 1);
    begin_round(turn);
}

pub(super) fn action(turn: &mut Turn, action: Action) {
    let waited_on = turn.yet_to_post;
    match action {
        Action::Post(seat, what) => post(turn, seat, what, false),
        Action::ForceGift(seat) => sponsors::force(turn, seat),
        Action::Orders(seat, orders) => {
            turn.emit_secret(To::Player(seat), Event::OrdersSet { seat, orders });
        }
        Action::Night => return night_by_host(turn),
        Action::Gift { seat, gift, name } => sponsors::send(turn, seat, gift, name),
        Action::NoGift(seat) => turn.emit(Event::NothingSent { seat }),
        Action::Health { seat, change, reason } => rule_on_health(turn, seat, change, reason),
    }
    go_on(turn, waited_on);
}

pub(super) fn quit(turn: &mut Turn, seat: SeatId) {
    if turn.living.contains(seat) {
        let waited_on = turn.yet_to_post;
        turn.emit(Event::Quit { seat });
        go_on(turn, waited_on);
    }
}

/// A round that waited on nobody is wholly automatic, and only its deadline ends it.
fn go_on(turn: &mut Turn, waited_on: SeatSet) {
    if !crown_survivor(turn) && !waited_on.is_empty() && turn.yet_to_post.is_empty() {
        end_round(turn);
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

fn begin_round(turn: &mut Turn) {
    turn.emit(Event::RoundBegan { round: turn.round + 1, day: turn.day });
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
    if turn.round >= turn.last_round_today {
        if !nightfall(turn, false) {
            return;
        }
        dawn(turn, turn.round + 1);
    }
    begin_round(turn);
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

/// Whether the game is over, with one player left.
fn crown_survivor(turn: &mut Turn) -> bool {
    let over = turn.living.len() == 1;
    if over {
        turn.end(Outcome::Won(turn.living.to_vec()));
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
