//! Doing what people ask of a table, in the order in which they asked.

use rollbook_client::Error;
use rollbook_protocol::text::fold;
use rollbook_protocol::view::{Phase, Standing};
use rollbook_protocol::wire::Channel;
use tokio::task::spawn_local;
use tokio::time::sleep;

use super::kept::{Person, Privately};
use super::{Answer, Errand, RETRY, Table, first_word};
use crate::chat::{Account, Message, Row, To};
use crate::context::{may_pass, refused};
use crate::keys::fingerprint;
use crate::room::Room;
use crate::wording::{board, command, link, one, plain, prompt, text};

/// While the server is away.
const MOST_WAITING: usize = 500;

pub(super) struct Job {
    pub errand: Errand,
    /// Absent if it has had to wait, for a restart or for the server.
    pub answer: Answer,
}

impl Job {
    pub fn new(errand: Errand, answer: Answer) -> Self {
        Self { errand, answer }
    }
}

impl Table {
    /// For the host of a table that has just been made.
    pub(super) fn welcome(&self) -> Message {
        let first = match self.follower.state().is_run_by_host() {
            true => vec![text("You are the host, and judge the game. Once the players are in, ")],
            false => {
                vec![text("You are the host. To play too, "), command("join"), text(". Then ")]
            }
        };
        one([first, vec![command("start"), text(", or "), command("host"), text(" for more.")]]
            .concat())
    }

    /// Tells those who are waiting that the server is away.
    pub(super) fn apologise(&mut self) -> Result<(), Error> {
        while self.jobs.len() > MOST_WAITING
            && let Some(job) = self.jobs.pop_back()
        {
            self.finish(job, plain("The game's server is out of reach. Try again later."))?;
        }
        for answer in self.jobs.iter_mut().filter_map(|job| job.answer.take()) {
            let kept = "The game's server is out of reach. This will be sent when it is back.";
            answer.send(plain(kept)).ok();
        }
        Ok(())
    }

    pub(super) async fn run_errands(&mut self) -> Result<(), Error> {
        // A move would be refused until the bridge has resumed the game.
        while !self.is_held_up()
            && let Some(job) = self.jobs.front()
        {
            let (errand, has_waited) = (job.errand.clone(), job.answer.is_none());
            let message = match self.run(&errand, has_waited).await {
                Err(error) if may_pass(&error) => return Err(error),
                // It was paused just now, for a connection that had been lost earlier.
                Err(Error::Refused(_)) if self.catch_up().is_ok() && self.is_held_up() => break,
                Err(Error::Refused(refusal)) => prompt::refusal(&refusal),
                done => done?,
            };
            self.glance.borrow_mut().doubting = self.doubts.keys().cloned().collect();
            // Before the host hears that the game has started, it must be safe from a crash.
            self.mind_clock().await?;
            if let Some(job) = self.jobs.pop_front() {
                self.finish(job, self.with_a_way_back(&errand, message))?;
            }
        }
        Ok(())
    }

    /// A chat may show an answer in place of the pressed button's message, so it needs a way back.
    fn with_a_way_back(&self, errand: &Errand, mut answer: Message) -> Message {
        let is_fetched = !self.shared.context.service.pushes_prompts;
        if is_fetched && !errand.press.steps.is_empty() && answer.rows.is_empty() {
            let back = board::own_button(self.follower.about(), "Your move", "me");
            answer.rows.push(Row::Buttons(vec![back]));
        }
        answer
    }

    fn finish(&self, Job { errand, answer }: Job, message: Message) -> Result<(), Error> {
        errand.forget(&self.shared.context)?;
        match answer {
            Some(answer) => drop(answer.send(message)),
            None if message.is_empty() => {}
            None => {
                let (sender, channel) = (self.shared.sender.clone(), self.kept.channel.clone());
                let (key, to) =
                    (fingerprint(&[&errand.id.to_string()], 12), To::Account(errand.account));
                spawn_local(async move {
                    while sender
                        .send(key.clone(), &channel, to.clone(), message.clone())
                        .await
                        .is_err()
                    {
                        sleep(RETRY).await;
                    }
                });
            }
        }
        Ok(())
    }

    fn remember(&mut self, account: &Account) -> Result<(), Error> {
        let new = || Person { account: account.clone(), told: Privately::default() };
        self.is_unsaved |=
            self.kept.people.get(&account.id).is_none_or(|it| it.account != *account);
        self.kept.people.entry(account.id.clone()).or_insert_with(new).account = account.clone();
        self.update_glance();
        self.save()
    }

    async fn run(&mut self, errand: &Errand, has_waited: bool) -> Result<Message, Error> {
        let account = &errand.account.id;
        // They may have a new name, or have sat down from a browser with their key to the room.
        if self.member(account).is_some() {
            self.remember(&errand.account)?;
        }
        let (word, rest) = first_word(&errand.words);
        match (word.as_str(), rest) {
            _ if !errand.press.steps.is_empty() => {}
            ("join" | "in", "") => return self.sit_down(errand, false).await,
            ("bench", "") => return self.sit_down(errand, true).await,
            ("me" | "host" | "board" | "rules" | "link", "") if has_waited => {
                return Ok(plain("The game can be reached again. Ask once more."));
            }
            ("me", "") if self.member(account).is_some() => return self.own_panel(account).await,
            ("me" | "host", "") => return self.hosts_panel(errand).await,
            ("board", "") => return Ok(self.board()),
            ("rules", "") => {
                return Ok(board::rules(
                    self.follower.about(),
                    self.view(),
                    &self.follower.invite_link(),
                ));
            }
            ("link", "") => return self.private_link(account),
            ("say" | "team" | "whisper", _) => {
                if let Some(message) = self.say(errand, &word, rest).await? {
                    return Ok(message);
                }
            }
            _ => {}
        }
        self.play(errand, has_waited).await
    }

    async fn sit_down(&mut self, errand: &Errand, on_the_bench: bool) -> Result<Message, Error> {
        let (shared, channel) = (self.shared.clone(), self.kept.channel.clone());
        // A guest's name is not in the room, but the table would refuse it.
        let taken = Vec::from_iter(self.view().members.iter().map(|it| it.name.clone()));
        let member =
            Room::enter(&shared.context, &channel).await?.member(&errand.account, &taken).await?;
        self.remember(&errand.account)?;
        // Looking reads the table to its end, where an earlier try may have got to.
        self.look(&errand.account.id).await?;
        let there = self.member(&errand.account.id).and_then(|id| self.follower.state().member(id));
        let wanted = if on_the_bench { Standing::Bench } else { Standing::Player };
        if !self.follower.has_input(&errand.id)
            && there.is_none_or(|there| there.standing != wanted)
        {
            let (mut seat, name) = (self.seat(&errand.account.id)?, member.name.as_str());
            seat.with_id(errand.id);
            let id = if on_the_bench { seat.bench(name)? } else { seat.join(name)? };
            seat.answer(&mut self.follower, id).await?;
            self.catch_up()?;
        }
        let place = if on_the_bench { "on the bench" } else { "in" };
        Ok(plain(format!("You are {place}, as {}.", member.name)))
    }

    async fn own_panel(&mut self, account: &str) -> Result<Message, Error> {
        let seen = self.look(account).await?;
        let mut message = self.news_to_answer_with(account, &seen, true);
        if seen.view.you.as_ref().is_none_or(|you| you.question.is_none()) {
            message.lines.push(vec![text(match seen.view.table.phase {
                Phase::Lobby => "The game has not started.",
                Phase::Finished => "The game has ended.",
                _ if seen.view.table.paused.is_some() => "The game is paused.",
                _ => "Nothing is asked of you now.",
            })]);
        }
        prompt::add_commands(&mut message, &seen.view, self.kept.code);
        Ok(message)
    }

    async fn hosts_panel(&mut self, errand: &Errand) -> Result<Message, Error> {
        if self.host().as_ref() == Some(&errand.account.id) {
            return self.own_panel(&errand.account.id).await;
        }
        let Some((_, view)) = self.deputys_view(errand).await? else {
            return Err(self.no_place(&errand.account.id));
        };
        let mut message = prompt::question(&view, self.kept.code, self.follower.now());
        message.lines.insert(0, vec![text("You can act for this table's host.")]);
        prompt::add_commands(&mut message, &view, self.kept.code);
        Ok(message)
    }

    pub(super) fn no_place(&self, account: &str) -> Error {
        refused(match self.view().phase {
            _ if self.member(account).is_some() => "You are not this table's host.",
            Phase::Lobby => "You have no seat at this table. Take one with `join`.",
            _ => "You have no seat at this table. Offer to stand in with `bench`.",
        })
    }

    fn private_link(&self, account: &str) -> Result<Message, Error> {
        Ok(one(match self.seat(account)?.private_link(&self.follower) {
            Some(own) => vec![
                link("Your private link", own),
                text(" Whoever has it can play as you in this room, so keep it to yourself."),
            ],
            None => vec![link("Open the table in a browser", self.follower.invite_link())],
        }))
    }

    /// `None` if the word is a verb of the game's.
    async fn say(
        &mut self,
        errand: &Errand,
        word: &str,
        rest: &str,
    ) -> Result<Option<Message>, Error> {
        let account = &errand.account.id;
        if self.member(account).is_none() {
            return Ok(None);
        }
        let view = self.look(account).await?.view;
        if view.verbs().any(|verb| fold(&verb.name) == word) {
            return Ok(None);
        }
        if errand.is_public && word != "say" {
            return Err(refused(
                "Everybody could read that, so it was not sent. Send it in private.",
            ));
        }
        let (to, words) = match word {
            "say" => (Channel::Table, rest),
            "team" => (Channel::Team, rest),
            _ => {
                let named = rest.split_once(',').or_else(|| rest.split_once(' '));
                let (name, words) = named.ok_or(refused("Type it as `whisper NAME, TEXT`."))?;
                let host = self.host().and_then(|host| self.kept.people.get(&host));
                // A host with no seat has no name at the table.
                let is_host = host.is_some_and(|host| fold(&host.account.name) == fold(name));
                let to = match view.table.find_member(name) {
                    Ok(player) if fold(player.name.as_str()) == fold(name) => player.id,
                    _ if is_host => self.follower.state().host(),
                    found => found?.id,
                };
                (Channel::Private(to), words)
            }
        };
        let mut seat = self.seat(account)?;
        let id = seat.with_id(errand.id).say(&self.follower, to, words)?;
        seat.answer(&mut self.follower, id).await?;
        let is_for_all = to == Channel::Table;
        Ok(Some(plain(if is_for_all {
            "Sent to the table's page, for those in a browser."
        } else {
            "Sent."
        })))
    }
}
