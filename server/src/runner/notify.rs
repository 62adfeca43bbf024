//! When a table gives notice, and to whom.

use rollbook_protocol::record::{Event, Record};
use rollbook_protocol::table::State;
use rollbook_protocol::wire::NoticeSetting;
use rollbook_protocol::{Hash, MemberId, Refusal, RefusalKind, SeatSet, text};

use super::Runner;
use crate::notices::{Addressee, Courier, Kind, Notice};
use crate::store::NoticeSettings;

/// The people whom a table is waiting on, and at which prompt.
#[derive(Clone, Default)]
pub(super) struct Awaited(Vec<(MemberId, u32)>);

impl NoticeSettings {
    fn go_anywhere(&self) -> bool {
        self.table.is_some() || !self.own.is_empty()
    }
}

fn people_awaited(state: &State) -> Vec<MemberId> {
    let seats = if state.is_paused() { SeatSet::EMPTY } else { state.waiting_on() - state.away() };
    seats.iter().map(|seat| state.holder(seat)).filter(|&member| !state.is_bot(member)).collect()
}

impl Runner {
    pub(super) fn set_notices(
        &mut self,
        token_hash: &Hash,
        setting: NoticeSetting,
    ) -> Result<(), Refusal> {
        let member = self.member(token_hash)?;
        if let NoticeSetting::TableWebhook(Some(webhook))
        | NoticeSetting::OwnWebhook(Some(webhook)) = &setting
        {
            self.hub.courier.check(webhook)?;
        }
        let settings = &mut self.cover.notices;
        match setting {
            NoticeSetting::TableWebhook(_) if member != self.table.state().host() => {
                return Err(Refusal::new(
                    RefusalKind::Forbidden,
                    "Only the host can set the table's webhook.",
                ));
            }
            NoticeSetting::TableWebhook(webhook) => settings.table = webhook,
            NoticeSetting::OwnWebhook(Some(webhook)) => drop(settings.own.insert(member, webhook)),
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

    pub(super) fn awaited(&self) -> Awaited {
        if !self.cover.notices.go_anywhere() {
            return Awaited::default();
        }
        let state = self.table.state();
        Awaited(
            people_awaited(state)
                .into_iter()
                .map(|member| (member, state.table_prompt()))
                .collect(),
        )
    }

    /// When to warn of the running deadline, unless that has been done.
    pub(super) fn warning_due(&self) -> Option<u64> {
        let (state, settings) = (self.table.state(), &self.cover.notices);
        let deadline = state.running_deadline().filter(|_| settings.go_anywhere())?;
        let unwarned = settings.warned_of != Some(deadline.saturating_sub(self.cover.down));
        state.timer().warn_at().filter(|_| unwarned)
    }

    /// The notices that this step calls for. They are sent once it is stored.
    pub(super) fn draft_notices(
        &mut self,
        before: &Awaited,
        records: &[Record],
        now: u64,
    ) -> Vec<(Notice, Vec<MemberId>)> {
        if !self.cover.notices.go_anywhere() {
            return Vec::new();
        }
        let warn = self.warning_due().is_some_and(|due| due <= now);
        let state = self.table.state();
        if warn {
            self.cover.notices.warned_of =
                state.running_deadline().map(|deadline| deadline.saturating_sub(self.cover.down));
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
        let mut drafts = Vec::new();

        let newly = self.awaited().0.into_iter().filter(|awaited| !before.0.contains(awaited));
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

    fn notice(&self, kind: Kind, text: String, people: &[MemberId]) -> Notice {
        let state = self.table.state();
        let addressee = |id: &MemberId| Addressee {
            name: state.name(*id),
            mention: self.cover.notices.mentions.get(id).cloned(),
        };
        Notice {
            kind,
            table: self.code,
            game: state.about().title,
            url: self.hub.config.public_url.as_ref().map(|base| format!("{base}/t/{}", self.code)),
            text,
            players: people.iter().map(addressee).collect(),
            deadline: state.running_deadline(),
        }
    }

    pub(super) fn send_notices(&self, drafts: Vec<(Notice, Vec<MemberId>)>) {
        let settings = &self.cover.notices;
        for (notice, people) in drafts {
            for (member, addressee) in people.iter().zip(&notice.players) {
                if let Some(own) = settings.own.get(member) {
                    self.hub
                        .courier
                        .send(own, Notice { players: vec![addressee.clone()], ..notice.clone() });
                }
            }
            if let Some(webhook) = &settings.table {
                self.hub.courier.send(webhook, notice);
            }
        }
    }
}
