//! Telling one person: their prompt, their secrets, and what was said to them or their team.

use rollbook_client::{Error, PrivateView};
use rollbook_protocol::game::{Prompt, Verb};
use rollbook_protocol::view::{Phase, View};
use rollbook_protocol::wire::{Channel, ChatMessage};
use rollbook_protocol::{Line, MemberId};

use super::deputies::for_a_deputy;
use super::kept::Privately;
use super::{Note, Table, Task};
use crate::chat::{Delivery, Message, To};
use crate::keys::fingerprint;
use crate::wording::{prompt, strong, text};

/// How many ways to fill in its verbs are kept, for each account's suggestions.
const SUGGESTIONS: usize = 400;

/// For one person who has a place.
pub(super) struct Attendant {
    member: MemberId,
    _listening: Task,
    whispers: Vec<ChatMessage>,
    /// What has been sent, though the chat may have refused it. It is then kept for `me`.
    tried: Privately,
    /// The prompt that was last looked at, and the one that has reached them.
    looked_at: Option<u32>,
    prompted: Option<u32>,
    /// With the prompt that is in it.
    sending: Option<(Option<u32>, Task)>,
}

fn suggestions<'a>(view: &View, verbs: impl Iterator<Item = &'a Verb>) -> Vec<String> {
    let verbs = Vec::from_iter(verbs.cloned());
    let names = Vec::from_iter(verbs.iter().map(|verb| verb.name.clone()));
    let moves = Prompt::new("", verbs, "").moves(SUGGESTIONS);
    names.into_iter().chain(moves.iter().map(|words| view.words(words))).collect()
}

impl Table {
    fn is_prompted(&self, account: &str, member: MemberId) -> bool {
        let prompt = Some(self.follower.state().prompt_for(member));
        self.private.get(account).is_some_and(|attendant| attendant.prompted == prompt)
    }

    pub(super) fn note_whisper(&mut self, account: &str, message: ChatMessage) {
        let Some(attendant) = self.private.get_mut(account) else { return };
        let is_private = matches!(message.channel, Channel::Team | Channel::Private(_));
        if is_private && message.from != attendant.member && message.text.is_some() {
            attendant.whispers.push(message);
        }
    }

    pub(super) fn note_private(
        &mut self,
        account: &str,
        told: Privately,
        delivery: Option<Delivery>,
    ) {
        let Some(attendant) = self.private.get_mut(account) else { return };
        let Some((prompt, _)) = attendant.sending.take() else { return };
        let Some(delivery) = delivery else { return attendant.looked_at = None };
        attendant.prompted = prompt.or(attendant.prompted);
        attendant.tried.advance(told);
        if !matches!(delivery, Delivery::Refused(_)) {
            self.mark_told(account, told);
        }
    }

    fn mark_told(&mut self, account: &str, told: Privately) {
        if let Some(attendant) = self.private.get_mut(account) {
            attendant.tried.advance(told);
            attendant.whispers.retain(|said| said.cursor > told.chat);
        }
        if let Some(person) = self.kept.people.get_mut(account) {
            person.told.advance(told);
            self.is_unsaved = true;
        }
    }

    fn told(&self, account: &str) -> Privately {
        self.kept.people.get(account).map(|person| person.told).unwrap_or_default()
    }

    /// The account's view, with the secrets that it has not been told.
    pub(super) async fn look(&mut self, account: &str) -> Result<PrivateView, Error> {
        let from = self.told(account).entry.min(self.follower.state().seq() + 1);
        let mut seen = self.seat(account)?.view_from(&mut self.follower, from).await?;
        self.catch_up()?;
        // The end opens everybody's.
        if seen.view.table.phase == Phase::Finished {
            seen.secrets.clear();
        }
        let words = seen.view.verbs().flat_map(|verb| verb.aliases.iter().chain([&verb.name]));
        let missing =
            seen.view.you.iter().flat_map(|you| &you.question).flat_map(|it| &it.unavailable);
        self.verbs_seen.extend(words.chain(missing.map(|it| &it.verb)).cloned());
        let (view, mut glance) = (&seen.view, self.glance.borrow_mut());
        glance.lines.insert(account.into(), suggestions(view, view.verbs()));
        if view.you.as_ref().is_some_and(|you| you.host) {
            let deputys = for_a_deputy(view.clone(), false);
            glance.host_lines = suggestions(&deputys, deputys.verbs());
        }
        drop(glance);
        Ok(seen)
    }

    /// What the account has not been told, and how far that goes.
    fn news(&self, account: &str, seen: &PrivateView, asks: bool) -> (Message, Privately) {
        let mut told = Privately { entry: seen.view.table.seq + 1, ..self.told(account) };
        let stop = |line: &Line| if line.roll.is_some() { "." } else { "" };
        let secrets = seen.secrets.iter().map(|it| format!("{}{}", it.line.text, stop(&it.line)));
        let secrets = Vec::from_iter(secrets);
        let mut lines =
            Vec::from_iter((!secrets.is_empty()).then(|| vec![text(secrets.join(" "))]));
        for said in self.private.get(account).into_iter().flat_map(|it| &it.whispers) {
            let to = if said.channel == Channel::Team { "to your team" } else { "to you" };
            let words = said.text.as_deref().unwrap_or_default();
            lines.push(vec![strong(said.name.as_str()), text(format!(", {to}: {words}"))]);
            told.chat = said.cursor;
        }
        let mut message = Message::default();
        if let Some(you) = seen.view.you.as_ref().filter(|_| asks) {
            lines.extend(prompt::facts(&you.secrets));
            message = prompt::question(&seen.view, self.kept.code, self.follower.now());
        }
        message.lines.splice(..0, lines);
        (message, told)
    }

    /// The same, for an answer. It takes the place of anything that is on its way.
    pub(super) fn news_to_answer_with(
        &mut self,
        account: &str,
        seen: &PrivateView,
        asks: bool,
    ) -> Message {
        let (message, told) = self.news(account, seen, asks);
        self.mark_told(account, told);
        if let (Some(attendant), Some(you)) = (self.private.get_mut(account), &seen.view.you) {
            let prompt = (asks && you.your_move).then_some(you.prompt);
            (attendant.sending, attendant.looked_at, attendant.prompted) = (None, prompt, prompt);
        }
        message
    }

    fn attend(&mut self, account: &str, member: MemberId) -> Result<(), Error> {
        if self.private.get(account).is_some_and(|attendant| attendant.member == member) {
            return Ok(());
        }
        let tried = self.told(account);
        let mut listener = self.seat(account)?.listen(&self.follower, tried.chat);
        let (notes, id) = (self.notes.clone(), account.to_owned());
        let _listening = Task::spawn(async move {
            loop {
                let message = listener.next().await;
                notes.send(Note::Whisper { account: id.clone(), message }).ok();
            }
        });
        let (whispers, looked_at, prompted, sending) = (Vec::new(), None, None, None);
        let attendant =
            Attendant { member, _listening, whispers, tried, looked_at, prompted, sending };
        self.private.insert(account.into(), attendant);
        Ok(())
    }

    fn needs_a_look(&mut self, account: &str, member: MemberId) -> bool {
        let (state, is_awaited) = (self.follower.state(), self.awaits(member));
        // A table that waits for its witnesses waits on no player, but its prompt is still open.
        let has_answered = !is_awaited && !self.view().waiting_on.is_empty();
        let Some(attendant) = self.private.get_mut(account) else { return false };
        let prompt = Some(state.prompt_for(member));
        // A prompt that is still on its way is withdrawn once it has closed.
        attendant.sending.take_if(|(sent, _)| sent.is_some() && (*sent != prompt || has_answered));
        if has_answered {
            attendant.prompted = None;
        }
        // The host's view is looked at for its suggestions.
        let is_asked = (is_awaited || member == state.host()) && !state.is_paused();
        let has_missed = is_awaited && attendant.prompted != prompt;
        let (lens, tried) = (state.lens(Some(member)), attendant.tried);
        let mut latest =
            self.untold.secrets.iter().rev().take_while(|(seq, _)| *seq >= tried.entry);
        attendant.sending.is_none()
            && (is_asked && (attendant.looked_at != prompt || has_missed)
                || attendant.whispers.last().is_some_and(|said| said.cursor > tried.chat)
                || latest.any(|(_, audience)| lens.admits(audience)))
    }

    pub(super) async fn tell_people(&mut self) -> Result<(), Error> {
        let mut present = self.present();
        self.private.retain(|account, _| present.iter().any(|(there, _)| there == account));
        if !*self.shared.is_connected.borrow() {
            // A prompt that rode in an answer may have been lost with the connection.
            for attendant in self.private.values_mut() {
                (attendant.looked_at, attendant.prompted) = (None, None);
            }
        }
        present.sort_by_key(|(_, member)| !self.awaits(*member));
        for (account, member) in present {
            self.attend(&account, member)?;
            let is_worth_it = self.view().phase != Phase::Finished && self.is_view_current();
            if is_worth_it
                && *self.shared.is_connected.borrow()
                && self.needs_a_look(&account, member)
            {
                self.tell_person(account).await?;
            }
        }
        Ok(())
    }

    async fn tell_person(&mut self, account: String) -> Result<(), Error> {
        let seen = self.look(&account).await?;
        let Some(you) = &seen.view.you else { return Ok(()) };
        let is_new = you.your_move && !self.is_prompted(&account, you.member);
        let asks = is_new && self.shared.context.service.pushes_prompts;
        let (message, told) = self.news(&account, &seen, asks);
        let key = fingerprint(&[&self.kept.code.to_string(), &account, &format!("{told:?}")], 12);
        let person = self.kept.people.get(&account).filter(|_| !message.is_empty());
        let task = person.map(|person| {
            let (to, account) = (To::Account(person.account.clone()), account.clone());
            self.send(key, (to, message), move |delivery| Note::Private { account, told, delivery })
        });
        let Some(attendant) = self.private.get_mut(&account) else { return Ok(()) };
        attendant.looked_at = Some(you.prompt);
        if is_new && (!asks || task.is_none()) {
            attendant.prompted = Some(you.prompt);
        }
        match task {
            Some(task) => attendant.sending = Some((asks.then_some(you.prompt), task)),
            None => attendant.tried.advance(told),
        }
        Ok(())
    }
}
