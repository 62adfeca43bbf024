//! How each event changes a table's state. Only a forged record can make this fail.

use std::sync::Arc;

use super::state::{AWAY_AFTER, Pause, Seat};
use super::{Member, Standing, State, TableRules};
use crate::record::{Event, Input, Lane, Reading};
use crate::{Hash, MemberId, Name, PerSeat, SeatId, limits};

impl State {
    pub(crate) fn fold(&mut self, reading: &Reading, hash: Hash) -> Result<(), String> {
        let entry = &reading.entry;
        self.begin_entry(entry.seq, entry.at, &entry.input)?;
        for (event, _) in reading.events() {
            self.fold_event(event)?;
        }
        self.end_entry(hash);
        self.describe_hold(&entry.input, reading.action.as_ref());
        Ok(())
    }

    pub(crate) fn begin_entry(&mut self, seq: u64, at: u64, input: &Input) -> Result<(), String> {
        if self.outcome.is_some() {
            return Err("the table had already ended".into());
        }
        if !(self.at..=limits::LAST_TIME_MS).contains(&at) {
            return Err(format!("its time, {at}, cannot follow the last entry's, {}", self.at));
        }
        if matches!(input, Input::Open(_)) != (seq == 0) {
            return Err("only the first entry opens a table".into());
        }
        (self.seq, self.at) = (seq, at);
        if !matches!(input, Input::Downtime { .. } | Input::IdleWarning) {
            (self.active_at, self.closes_at) = (at, None);
        }
        if seq == 0 || matches!(input, Input::Act(act) if act.by == Some(self.host)) {
            self.host_acted_at = at;
        }
        if let Input::Share(share) = input {
            self.fold_share(share)?;
        }
        self.admitting = matches!(input, Input::Act(act) if act.by.is_none());
        if let Input::Act(act) = input
            && let Some(by) = act.by
        {
            let member = self.member_mut(by)?;
            member.count = member.count.saturating_add(1);
            if !member.bot {
                self.acted_at = at;
            }
            // Who is away is part of what a held input plays against.
            if let Some(seat) = self.seat_of(by).filter(|_| self.hold().is_none()) {
                (self.seats[seat].misses, self.seats[seat].overdue) = (0, false);
            }
        }
        Ok(())
    }

    pub(crate) fn end_entry(&mut self, hash: Hash) {
        self.head = hash;
        if self.seq == 0 {
            self.id = hash;
        }
    }

    pub(crate) fn fold_event(&mut self, event: &Event) -> Result<(), String> {
        match event {
            Event::Opened { commitment, promise } => {
                (self.dice.commitment, self.dice.promise) = (*commitment, *promise);
            }
            Event::Joined { member, name, entropy } => {
                self.admit(*member, name, Standing::Player, false)?;
                self.dice.entropy.push(*entropy);
            }
            Event::BotSeated { member, name } => {
                self.admit(*member, name, Standing::Player, true)?
            }
            Event::Benched { member, name, bot } => {
                self.admit(*member, name, Standing::Bench, *bot)?
            }
            Event::CredentialSet { member, credential } => {
                let at = self.at;
                self.member_mut(*member)?.set_credential(*credential, at);
            }
            Event::Left { member, .. } => {
                let leaver = self.member_mut(*member)?;
                leaver.standing = Standing::Out;
                if let Some(seat) = leaver.seat {
                    self.seats[seat].vacant = false;
                }
                self.lobby.retain(|player| player != member);
            }
            Event::Started { seats, pool } => self.start(seats, *pool)?,
            Event::KeyRevealed { next_promise, .. } => {
                self.dice.promise = *next_promise;
                self.dice.keys += 1;
            }
            Event::Rolled(roll) => match roll.lane {
                Lane::Open => self.allow_for_reveal(),
                Lane::Secret => self.dice.secret_rolls += 1,
                Lane::Free => self.dice.free_rolls += 1,
            },
            Event::Game(bytes) => {
                if let Some(game) = &mut self.game {
                    game.0
                        .fold(&bytes.0)
                        .map_err(|error| format!("a game event cannot be read: {error}"))?;
                }
            }
            Event::Ended { outcome } => {
                self.outcome = Some(outcome.clone());
                (self.timer, self.pause) = (Default::default(), None);
                self.close_hold();
            }
            Event::Asked { prompt } => (self.prompt, self.last_prompt) = (*prompt, *prompt),
            Event::AskedAgain { seat, prompt } => {
                (self.seats[*seat].prompt, self.last_prompt) = (*prompt, *prompt);
            }
            Event::TimerSet(timer) => self.timer = *timer,
            Event::Missed { seat, away, overdue } => {
                self.seats[*seat].misses = if *away { AWAY_AFTER } else { 1 };
                self.seats[*seat].overdue |= overdue;
                self.seats[*seat].vacant = self.table_rules() >= TableRules::Two
                    && self.seat_of(self.holder(*seat)).is_none();
            }
            Event::ConsentSet { member, consents } => {
                self.member_mut(*member)?.consents = *consents
            }
            Event::Substituted { seat, outgoing, incoming } => {
                self.substitute(*seat, *outgoing, *incoming)?;
            }
            Event::HostChanged { host } => {
                self.refereed &= self.member_mut(*host)?.seat.is_none();
                let new_host = self.member_mut(*host)?;
                if matches!(new_host.standing, Standing::Bench | Standing::Witness) {
                    new_host.standing = Standing::Out;
                }
                let stays = self.is_witness(self.host) && self.host != *host;
                let old_host = self.member_mut(self.host)?;
                if stays && old_host.standing == Standing::Out {
                    old_host.standing = Standing::Witness;
                }
                (self.host, self.host_acted_at) = (*host, self.at);
            }
            Event::SeatCapSet { seats } => self.seat_cap = *seats,
            Event::LockSet { locked } => self.locked = *locked,
            Event::ListingSet { public } => self.public = *public,
            Event::Paused { by_host } => {
                let at = self.pause.map_or(self.at, |pause| pause.at);
                self.pause = Some(Pause { at, by_host: *by_host });
            }
            Event::Resumed { .. } => self.pause = None,
            Event::MuteSet { member, muted } => self.member_mut(*member)?.muted = *muted,
            Event::DowntimeAllowed { ms } => {
                self.active_at = self.active_at.saturating_add(*ms);
                self.closes_at = self.closes_at.map(|at| at.saturating_add(*ms));
            }
            Event::IdleWarned { closes_in_ms } => {
                self.closes_at = Some(self.at.saturating_add(*closes_in_ms));
            }
            Event::WitnessJoined { member, name, key, promise } => {
                if *member == self.next_member() {
                    self.admit(*member, name, Standing::Witness, false)?;
                }
                self.member_mut(*member)?;
                self.swear_in(*member, key, *promise)?;
            }
            Event::WitnessDropped { member, .. } => {
                self.sworn(*member).ok_or("it drops somebody who is no witness")?;
                self.witnesses.remaining.retain(|witness| witness.member != *member);
            }
            Event::Held { hold } => self.open_hold(*hold)?,
            Event::Released { .. } => {
                self.hold().ok_or("it releases an input that was never held")?;
                self.close_hold();
            }
            Event::Sealed { .. }
            | Event::SeedRevealed { .. }
            | Event::Back { .. }
            | Event::Extended { .. }
            | Event::Forced
            | Event::Nudged { .. }
            | Event::Erased { .. }
            | Event::FreeRoll { .. }
            | Event::FreePick { .. } => {}
        }
        Ok(())
    }

    fn member_mut(&mut self, id: MemberId) -> Result<&mut Member, String> {
        self.members.get_mut(id.index()).ok_or_else(|| format!("there is no member {}", id.0))
    }

    fn admit(
        &mut self,
        id: MemberId,
        name: &Name,
        standing: Standing,
        bot: bool,
    ) -> Result<(), String> {
        if standing == Standing::Player {
            if !self.seats.is_empty() || self.lobby.len() >= limits::SEATS {
                return Err("it seats somebody where there is no seat".into());
            }
            self.lobby.push(id);
        }
        if id.index() == self.members.len() && id.index() < limits::MEMBERS {
            // A person's first input is the one that admits them.
            let (count, proxy) = ((!bot).into(), !bot && !self.admitting);
            self.members.push(Member { count, bot, proxy, ..Member::new(standing) });
        }
        self.member_mut(id)?.standing = standing;
        Arc::make_mut(&mut self.roster).name_member(id, name);
        Ok(())
    }

    fn start(&mut self, players: &[MemberId], pool: Hash) -> Result<(), String> {
        if players != self.lobby || players.is_empty() {
            return Err("it starts the game with others than those in the lobby".into());
        }
        self.lobby.clear();
        self.dice.pool = pool;
        self.refereed = !players.contains(&self.host);
        self.seats = PerSeat::new(players.len(), Seat::new(self.host));
        for (index, &player) in players.iter().enumerate() {
            self.seats[SeatId::new(index)].holder = player;
            self.member_mut(player)?.seat = Some(SeatId::new(index));
        }
        Arc::make_mut(&mut self.roster).seat(players);
        let known = self.edition.game.as_ref();
        self.game = known.map(|(rules, options)| (rules.begin)(options, players.len()));
        Ok(())
    }

    fn substitute(
        &mut self,
        seat: SeatId,
        outgoing: MemberId,
        incoming: MemberId,
    ) -> Result<(), String> {
        let leaving = self.member_mut(outgoing)?;
        (leaving.standing, leaving.seat) = (Standing::Out, None);
        let arriving = self.member_mut(incoming)?;
        (arriving.standing, arriving.seat) = (Standing::Player, Some(seat));
        self.seats[seat] = Seat { prompt: self.seats[seat].prompt, ..Seat::new(incoming) };
        Arc::make_mut(&mut self.roster).substitute(self.seq, seat, incoming);
        Ok(())
    }
}
