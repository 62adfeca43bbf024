//! When a table gives notice, and to whom.

use rollbook_protocol::record::{Action, Event};
use rollbook_protocol::table::{State, TableVerb};
use rollbook_protocol::wire::{Channel, NoticeSetting};
use rollbook_protocol::{Hash, MemberId, Refusal, RefusalKind, SeatSet, text};

use super::Runner;
use super::step::Batch;
use crate::notices::{Addressee, Courier, DeadWebhook, Kind, Notice};
use crate::store::{NoticeSettings, StoredWebhook};

/// The people whom a table is waiting on, each with the prompt.
#[derive(Clone, Default)]
pub(super) struct Awaited {
    players: Vec<(MemberId, u32)>,
    /// The host, if a ruling is due.
    referee: Option<(MemberId, u32)>,
}

impl NoticeSettings {
    pub(crate) fn go_anywhere(&self) -> bool {
        self.table.is_some() || !self.own.is_empty()
    }
}

fn people_awaited(state: &State) -> Vec<MemberId> {
    let seats = if state.is_paused() { SeatSet::EMPTY } else { state.waiting_on() - state.away() };
    seats.iter().map(|seat| state.holder(seat)).filter(|&member| !state.is_bot(member)).collect()
}

/// What the host has written into the story in this batch, unless it is erased already.
fn narrations(state: &State, batch: &Batch) -> impl Iterator<Item = String> {
    batch.chat.iter().filter_map(move |stored| {
        let Channel::Post(seq) = stored.message.channel else { return None };
        let reading =
            batch.records.iter().find(|record| record.seq == seq)?.read(&state.id()).ok()?;
        let is_narration = matches!(&reading.action, Some(Action::Move { words, .. })
            if TableVerb::of(words) == Some(TableVerb::Narrate));
        stored.message.text.clone().filter(|_| is_narration)
    })
}

impl Runner {
    /// The table's own, or else its room's.
    pub(super) fn webhook(&self) -> Option<&StoredWebhook> {
        self.meta.notices.table.as_ref().or(self.room_webhook())
    }

    fn gives_notice(&self) -> bool {
        self.meta.notices.go_anywhere() || self.room_webhook().is_some()
    }

    fn mention(&self, member: &MemberId) -> Option<&String> {
        self.meta.notices.mentions.get(member).or_else(|| self.room.as_ref()?.mentions.get(member))
    }

    pub(super) fn set_notices(
        &mut self,
        token_hash: &Hash,
        setting: NoticeSetting,
    ) -> Result<(), Refusal> {
        let member = self.member(token_hash)?;
        if let NoticeSetting::TableWebhook(Some(webhook))
        | NoticeSetting::OwnWebhook(Some(webhook)) = &setting
        {
            self.services.courier.check(webhook)?;
        }
        let settings = &mut self.meta.notices;
        match setting {
            NoticeSetting::TableWebhook(_) if member != self.table.state().host() => {
                return Err(Refusal::new(
                    RefusalKind::Forbidden,
                    "Only the host can set the table's webhook.",
                ));
            }
            NoticeSetting::TableWebhook(webhook) => settings.table = webhook.map(Into::into),
            NoticeSetting::OwnWebhook(Some(webhook)) => {
                drop(settings.own.insert(member, webhook.into()))
            }
            NoticeSetting::OwnWebhook(None) => drop(settings.own.remove(&member)),
            NoticeSetting::Mention(Some(typed)) => {
                drop(settings.mentions.insert(member, Courier::read_mention(&typed)?))
            }
            NoticeSetting::Mention(None) => drop(settings.mentions.remove(&member)),
            _ => {
                return Err(Refusal::new(
                    RefusalKind::Malformed,
                    "This server does not know that setting.",
                ));
            }
        }
        Ok(())
    }

    /// Turns a dead webhook off, and tells whose it was.
    pub(super) fn drop_webhook(&mut self, batch: &mut Batch, dead: &DeadWebhook) {
        let settings = &mut self.meta.notices;
        let is_it = |webhook: &StoredWebhook| webhook.url == dead.url;
        let mut owners = Vec::new();
        if settings.table.take_if(|webhook| is_it(webhook)).is_some() {
            owners.push((self.table.state().host(), "The table's", "Set"));
        }
        if let Some(room) = &mut self.room
            && room.webhook.take_if(|webhook| is_it(webhook)).is_some()
        {
            room.rooms.drop_webhook(room.code, dead.url.clone());
            owners.push((self.table.state().host(), "The room's", "An owner can set"));
        }
        settings.own.retain(|&member, webhook| {
            owners.extend(is_it(webhook).then_some((member, "Your", "Set")));
            !is_it(webhook)
        });
        for (owner, whose, set) in owners {
            let text = format!(
                "{whose} webhook is turned off, because {}. {set} a new one to get notices again.",
                dead.why
            );
            self.tell_member(batch, owner, text);
        }
    }

    pub(super) fn awaited(&self) -> Awaited {
        if !self.gives_notice() {
            return Awaited::default();
        }
        let state = self.table.state();
        let at_prompt = |member| (member, state.table_prompt());
        let rulings =
            state.you(state.host()).filter(|you| you.referee).and_then(|you| you.question);
        Awaited {
            players: people_awaited(state).into_iter().map(at_prompt).collect(),
            referee: rulings.filter(|rulings| rulings.due).map(|_| at_prompt(state.host())),
        }
    }

    /// When to warn of the running deadline, unless that has been done.
    pub(super) fn warning_due(&self) -> Option<u64> {
        let (state, settings) = (self.table.state(), &self.meta.notices);
        let deadline = state.running_deadline().filter(|_| self.gives_notice())?;
        let unwarned = settings.warned_of != Some(deadline.saturating_sub(self.meta.down));
        state.timer().warn_at().filter(|_| unwarned)
    }

    /// Whether the open hold's witnesses are still to be told, should they go missing.
    pub(super) fn owes_witness_notice(&self) -> bool {
        let hold = self.table.state().hold().filter(|_| self.gives_notice());
        hold.is_some_and(|hold| self.meta.notices.warned_of != Some(hold.seq))
    }

    /// The notices that this step calls for. They are sent once it is stored.
    pub(super) fn draft_notices(
        &mut self,
        before: &Awaited,
        batch: &Batch,
    ) -> Vec<(Notice, Vec<MemberId>)> {
        if !self.gives_notice() {
            return Vec::new();
        }
        let (records, now) = (&batch.records, batch.time.now);
        let warn = self.warning_due().is_some_and(|due| due <= now);
        let missing = self.owes_witness_notice() && self.missing_at().is_some_and(|at| at <= now);
        let state = self.table.state();
        if missing {
            self.meta.notices.warned_of = state.hold().map(|hold| hold.seq);
        }
        if warn {
            self.meta.notices.warned_of =
                state.running_deadline().map(|deadline| deadline.saturating_sub(self.meta.down));
        }
        let everybody = || {
            state
                .present()
                .filter(|(_, member)| !member.is_bot())
                .map(|(id, _)| id)
                .collect::<Vec<_>>()
        };
        let names = |people: &[MemberId]| {
            text::list(people.iter().map(|&id| String::from(state.name(id))), "and")
        };
        let left = state
            .running_deadline()
            .map(|deadline| format!(" {} left.", text::duration(deadline.saturating_sub(now))));
        let left = left.unwrap_or_default();
        let narrated = narrations(state, batch).map(|text| (Kind::Narration, text, everybody()));
        let mut drafts: Vec<_> = narrated.collect();

        let Awaited { players, referee } = self.awaited();
        if let Some((host, _)) = referee.filter(|_| referee != before.referee) {
            // The host's question can hold a secret, so it is not repeated.
            drafts.push((Kind::RulingDue, "A ruling by the host is due.".into(), vec![host]));
        }
        let newly = players.into_iter().filter(|awaited| !before.players.contains(awaited));
        let newly: Vec<MemberId> = newly.map(|(member, _)| member).collect();
        drafts.push((Kind::YourMove, format!("Your move, {}.{left}", names(&newly)), newly));
        if warn {
            let late = people_awaited(state);
            drafts.push((
                Kind::DeadlineWarning,
                format!("Time is running out for {}.{left}", names(&late)),
                late,
            ));
        }
        if missing {
            let witnesses: Vec<MemberId> = state.awaited_witnesses().collect();
            let text =
                format!("The game stands still until {} can witness a roll.", names(&witnesses));
            drafts.push((Kind::WitnessMissing, text, witnesses));
        }
        for event in
            records.iter().filter_map(|record| record.entry().ok()).flat_map(|entry| entry.events)
        {
            drafts.extend(match event {
                Event::Nudged { seats } => {
                    let nudged: Vec<MemberId> = seats
                        .iter()
                        .map(|&seat| state.holder(seat))
                        .filter(|&id| !state.is_bot(id))
                        .collect();
                    Some((
                        Kind::Nudge,
                        format!("The host is waiting for {}.{left}", names(&nudged)),
                        nudged,
                    ))
                }
                Event::IdleWarned { closes_in_ms } => {
                    let text = format!(
                        "This table lies idle, and closes in {} unless somebody acts.",
                        text::duration(closes_in_ms)
                    );
                    Some((Kind::IdleWarning, text, everybody()))
                }
                Event::Ended { .. } => {
                    state.table_view().result.map(|result| (Kind::Result, result, everybody()))
                }
                _ => None,
            });
        }
        let wanted = drafts.into_iter().filter(|(.., people)| !people.is_empty());
        wanted.map(|(kind, text, people)| (self.notice(kind, text, &people), people)).collect()
    }

    pub(super) fn notice(&self, kind: Kind, text: String, people: &[MemberId]) -> Notice {
        let state = self.table.state();
        let addressee = |id: &MemberId| Addressee {
            name: state.name(*id),
            mention: self.mention(id).filter(|_| !kind.is_story()).cloned(),
        };
        Notice {
            kind,
            table: self.code,
            game: state.about().title,
            url: self
                .services
                .config
                .public_url
                .as_ref()
                .map(|base| format!("{base}/t/{}", self.code)),
            text,
            players: people.iter().map(addressee).collect(),
            deadline: state.running_deadline(),
        }
    }

    pub(super) fn send_notices(&self, drafts: Vec<(Notice, Vec<MemberId>)>) {
        let settings = &self.meta.notices;
        for (notice, people) in drafts {
            for (member, addressee) in people.iter().zip(&notice.players) {
                if let Some(own) = settings.own.get(member) {
                    self.services.courier.send(
                        &own.into(),
                        Notice { players: vec![addressee.clone()], ..notice.clone() },
                    );
                }
            }
            // A room hears every result, also of a table that has a webhook of its own.
            if let Some(rooms) = self.room_webhook()
                && notice.kind == Kind::Result
                && self.webhook() != Some(rooms)
            {
                self.services.courier.send(&rooms.into(), notice.clone());
            }
            if let Some(webhook) = self.webhook() {
                self.services.courier.send(&webhook.into(), notice);
            }
        }
    }
}
