//! From typed words or a pressed button to a move: whose it is, whether it may be sent, and sending it.

use std::time::Duration;

use rollbook_client::{Error, Play, Seat};
use rollbook_protocol::game::{Arg, Move, Scope};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::view::{Phase, View};
use rollbook_protocol::{InputId, MemberId, text};
use tokio::time::{Instant, timeout_at};

use super::{Errand, Table, first_word};
use crate::chat::{Button, Message, Row, Weight};
use crate::context::refused;
use crate::keys::fingerprint;
use crate::wording::{self, button, command, controls, help, one, plain, prompt};

const WITNESS_TIME: Duration = Duration::from_secs(2);
const EXPOSED: &str = "That move is secret, and everybody could read it, so it was not played. \
                       Send your move to me in private.";
const LATE: &str = "Too late: the game has moved on since that was chosen.";

/// As whom something is played.
#[derive(Clone)]
struct Actor {
    account: String,
    proxy: Option<MemberId>,
}

#[derive(Clone)]
struct Chosen {
    actor: Actor,
    words: Move,
    post: Option<String>,
}

/// A move that waits for its player to confirm it.
pub(super) struct Doubt {
    chosen: Chosen,
    prompt: u32,
    /// Its button's, so that an older button confirms nothing else.
    mark: String,
}

enum Read {
    Whole(Move, Option<String>),
    /// The next choices.
    Begun(Message),
}

fn has_verb(view: &View, words: &Move) -> bool {
    view.verbs().any(|verb| verb.name == words.verb)
}

fn is_secret(view: &View, words: &Move) -> bool {
    match view.verbs().find(|verb| verb.offers(words)) {
        Some(verb) => verb.secret,
        None => view.verbs().any(|verb| verb.name == words.verb && verb.secret),
    }
}

fn begins_a_secret(view: &View, typed: &str) -> bool {
    let word = first_word(typed).0;
    view.verbs().any(|verb| verb.secret && (verb.name == word || verb.aliases.contains(&word)))
}

fn question(view: &View, words: &Move) -> Option<String> {
    let verb = view.verbs().find(|verb| verb.offers(words))?;
    match TableVerb::of(words) {
        // Neither loses anything, and a chat's hosts seldom play.
        Some(TableVerb::Start) => None,
        Some(TableVerb::Leave) if view.table.phase == Phase::Lobby => None,
        _ => verb.confirm.clone(),
    }
}

impl Table {
    fn seat_of(&self, actor: &Actor) -> Result<Seat, Error> {
        let mut seat = self.seat(&actor.account)?;
        seat.act_for(&self.follower, actor.proxy)?;
        Ok(seat)
    }

    async fn view_of(&mut self, actor: &Actor) -> Result<View, Error> {
        if actor.proxy.is_none() {
            return Ok(self.look(&actor.account).await?.view);
        }
        let from = self.follower.state().seq() + 1;
        Ok(self.seat_of(actor)?.view_from(&mut self.follower, from).await?.view)
    }

    pub(super) async fn play(
        &mut self,
        errand: &Errand,
        has_waited: bool,
    ) -> Result<Message, Error> {
        let account = &errand.account.id;
        let doubt = self.doubts.remove(account);
        let mut actor = Actor { account: account.clone(), proxy: None };
        let mut typed = errand.words.as_str();
        match first_word(typed) {
            _ if !errand.press.steps.is_empty() => {}
            (word, mark) if word == "confirm" => {
                let doubt = doubt.filter(|doubt| mark.is_empty() || mark == doubt.mark);
                let doubt = doubt.ok_or(refused("Nothing is waiting to be confirmed."))?;
                return self.confirm(errand, doubt).await;
            }
            (word, rest) if word == "as" => {
                let (name, rest) =
                    rest.split_once(',').ok_or(refused("Type it as `as NAME, MOVE`."))?;
                (actor.proxy, typed) = (Some(self.view().find_member(name)?.id), rest);
            }
            _ => {}
        }
        let Some((actor, view, read)) = self.read_as_somebody(errand, actor, typed).await? else {
            return match self.is_for_another_bot(errand) {
                true => Ok(Message::default()),
                false => Err(self.no_place(account)),
            };
        };
        if self.follower.has_input(&errand.id) {
            return Ok(plain("That was played."));
        }
        let is_offered = matches!(&read, Ok(Read::Whole(words, _)) if has_verb(&view, words));
        if !is_offered && self.is_for_another_bot(errand) {
            return Ok(Message::default());
        }
        let has_moved_on = errand.press.prompt.is_some_and(|prompt| prompt != view.table.prompt);
        let (words, post) = match read {
            Ok(Read::Whole(words, post)) => (words, post),
            Ok(Read::Begun(message)) if !has_moved_on || !self.is_a_players(&view, errand) => {
                return Ok(message);
            }
            Err(_) if errand.is_public && begins_a_secret(&view, typed) => {
                return Err(refused(EXPOSED));
            }
            Err(error) if !has_moved_on => return Err(error),
            _ => return Err(refused(LATE)),
        };
        if errand.is_public && is_secret(&view, &words) {
            return Err(refused(EXPOSED));
        }
        // Their verbs, which say what is secret, are not on offer while their last move is held.
        let is_held = view.you.as_ref().is_some_and(|you| you.sent.is_some());
        if errand.is_public && is_held && words.scope == Scope::Seat {
            return Err(refused(
                "Your last move is waiting for the witnesses, so that was not played.",
            ));
        }
        let answers_a_prompt =
            words.scope == Scope::Seat || TableVerb::of(&words) == Some(TableVerb::Force);
        if has_moved_on && (answers_a_prompt || has_waited) {
            return Err(refused(LATE));
        }
        let chosen = Chosen { actor, words, post };
        let Some(question) = question(&view, &chosen.words) else {
            return self.submit(errand, &view, chosen).await;
        };
        let mark = fingerprint(&[&errand.id.to_string()], 4);
        let yes = button("Confirm", format!("@{} confirm {mark}", self.kept.code));
        let line = vec![
            wording::strong(view.words(&chosen.words)),
            wording::text(format!(": {question}")),
        ];
        self.doubts.insert(account.clone(), Doubt { chosen, prompt: view.table.prompt, mark });
        Ok(Message {
            rows: vec![Row::Buttons(vec![Button { weight: Weight::Dangerous, ..yes }])],
            typed: vec![vec![wording::text("If so, type "), command("confirm")]],
            ..one(line)
        })
    }

    /// Others may share the prefix.
    fn is_for_another_bot(&self, errand: &Errand) -> bool {
        let word = first_word(&errand.words).0;
        let is_known = self.verbs_seen.contains(&word) || help::commands(true).any(|it| it == word);
        errand.is_public && !is_known && TableVerb::named(&word).is_none()
    }

    fn is_a_players(&self, view: &View, errand: &Errand) -> bool {
        errand.press.begun(view.verbs()).iter().any(|begun| begun.form.scope == Scope::Seat)
    }

    /// As the sender's own if they have such a verb, and otherwise as the host's if they are trusted.
    async fn read_as_somebody(
        &mut self,
        errand: &Errand,
        own: Actor,
        typed: &str,
    ) -> Result<Option<(Actor, View, Result<Read, Error>)>, Error> {
        let is_there = |view: &View| match errand.press.steps.is_empty() {
            false => !errand.press.begun(view.verbs()).is_empty(),
            true => [typed, &first_word(typed).0].iter().any(|typed| {
                let is_named = view.verbs().any(|verb| verb.name == **typed);
                is_named
                    || view.parse_with_post(typed).is_ok_and(|(words, _)| has_verb(view, &words))
            }),
        };
        let mut found = None;
        if self.member(&own.account).is_some() {
            found = Some((self.view_of(&own).await?, own));
        }
        if found.as_ref().is_none_or(|(view, _)| !is_there(view))
            && let Some((account, view)) = self.deputys_view(errand).await?
        {
            // The table can then say why a command is not to be had now.
            let is_a_command =
                TableVerb::named(&first_word(typed).0).is_some_and(TableVerb::is_for_host);
            if is_there(&view) || is_a_command {
                found = Some((view, Actor { account, proxy: None }));
            }
        }
        let Some((view, actor)) = found else { return Ok(None) };
        let read = self.read(errand, &actor, &view, typed).await;
        Ok(Some((actor, view, read)))
    }

    async fn read(
        &mut self,
        errand: &Errand,
        actor: &Actor,
        view: &View,
        typed: &str,
    ) -> Result<Read, Error> {
        let (press, mut typed) = (&errand.press, typed.to_owned());
        if !press.steps.is_empty() {
            let forms = press.begun(view.verbs());
            let whole = forms.iter().find(|begun| controls::is_whole(begun));
            let asking = forms.iter().find(|begun| controls::ask(begun).is_some());
            match (whole, asking) {
                _ if forms.is_empty() => return Err(refused("That is not open to you now.")),
                (_, Some(begun)) if !typed.is_empty() => {
                    let gap = if begun.words.args.is_empty() { " " } else { ", " };
                    typed = format!("{}{gap}{typed}", view.words(&begun.words));
                }
                (Some(begun), _) if press.is_finished() || forms.iter().all(controls::is_whole) => {
                    return Ok(Read::Whole(begun.words.clone(), None));
                }
                _ => return Ok(Read::Begun(prompt::next_step(view, press, &forms))),
            }
        }
        let (mut words, post) = view.parse_with_post(&typed)?;
        // A game can have its own way of reading text, which no view holds.
        if has_verb(view, &words) && words.args.iter().any(|arg| matches!(arg, Arg::Text(_))) {
            let read =
                self.seat_of(actor)?.understand(&self.follower, &text::one_line(&typed)).await?;
            words = if read.verb == words.verb { read } else { words };
        }
        // A deputy has only what their view offers, and the host's commands.
        let is_a_command = TableVerb::of(&words).is_some_and(TableVerb::is_for_host);
        if actor.account != errand.account.id && !is_a_command && !has_verb(view, &words) {
            return Err(refused("That is not open to you now."));
        }
        Ok(Read::Whole(words, post))
    }

    async fn confirm(&mut self, errand: &Errand, doubt: Doubt) -> Result<Message, Error> {
        let is_own = doubt.chosen.actor.account == errand.account.id;
        let chosen = doubt.chosen.clone();
        let prompt = doubt.prompt;
        // Kept until it is done, in case the server is lost meanwhile.
        self.doubts.insert(errand.account.id.clone(), doubt);
        let view = self.view_of(&chosen.actor).await?;
        let is_of_a_prompt = chosen.words.scope == Scope::Seat
            || TableVerb::of(&chosen.words) == Some(TableVerb::Force);
        let done = match () {
            () if self.follower.has_input(&errand.id) => plain("That was played."),
            () if !is_own && !errand.is_trusted => return Err(self.no_place(&errand.account.id)),
            () if is_of_a_prompt && view.table.prompt != prompt => plain(LATE),
            () => self.submit(errand, &view, chosen).await?,
        };
        self.doubts.remove(&errand.account.id);
        Ok(done)
    }

    async fn submit(
        &mut self,
        errand: &Errand,
        view: &View,
        chosen: Chosen,
    ) -> Result<Message, Error> {
        let Chosen { actor, words, post } = chosen;
        let (echo, is_a_command) = (view.words(&words), words.scope == Scope::Table);
        let (account, seq) = (&errand.account.id, self.follower.state().seq());
        let is_deputy_playing = actor.account != *account && self.plays(account);
        if is_deputy_playing {
            self.check_players_command(&words)?;
        }
        let is_a_move = words.scope == Scope::Seat;
        let play = Play::from(words).post(post.unwrap_or_default());
        self.send_input(&actor, errand.id, view, play).await?;
        if is_deputy_playing {
            self.tell_of_deputy(errand, &echo);
        }
        let mut message = Message::default();
        if actor.account == *account && actor.proxy.is_none() && self.member(account).is_some() {
            let seen = self.look(account).await?;
            let asks = seen
                .view
                .you
                .as_ref()
                .is_some_and(|you| you.your_move || you.referee && !is_a_command);
            // Where it costs a line, a host who types is not shown every ruling after each one.
            let is_wanted = !errand.press.steps.is_empty()
                || seen.view.you.as_ref().is_some_and(|you| you.your_move);
            message = self.news_to_answer_with(account, &seen, asks && is_wanted);
        }
        let stop = if echo.ends_with(['.', '!', '?']) { "" } else { "." };
        // The channel hears of it only with the next prompt.
        let is_untold = is_a_move && self.view().prompt == view.table.prompt;
        let outcome = if is_untold { self.untold.first_after(seq) } else { String::new() };
        let done = wording::text(format!("Done: {echo}{stop} {outcome}"));
        match message.lines.first_mut() {
            Some(line) => line.insert(0, done),
            None => message.lines.push(vec![done]),
        }
        Ok(message)
    }

    async fn send_input(
        &mut self,
        actor: &Actor,
        id: InputId,
        view: &View,
        play: Play,
    ) -> Result<(), Error> {
        let mut seat = self.seat_of(actor)?;
        let id = seat.with_id(id).act(&self.follower, view, play)?;
        seat.answer(&mut self.follower, id).await?;
        // What comes of a held move is known only once the witnesses have answered.
        let until = Instant::now() + WITNESS_TIME;
        while self.follower.state().hold().is_some()
            && let Ok(update) = timeout_at(until, self.follower.next()).await
        {
            self.take_update(update?)?;
        }
        self.catch_up()
    }
}
