//! Makes each viewer's view from a table's state.

use super::story::Line;
use super::view::{About, HoldView, MemberView, Paused, Phase, TableView, View, You};
use crate::game::Fact;
use crate::record::{Mismatch, Reading, Timer};
use crate::table::State;
use crate::table::replica::{Replica, survive};
use crate::{MemberId, text};

impl Replica {
    /// What a member or spectator is shown. For an unknown game it has no board and no question.
    pub fn view(&self, member: Option<MemberId>) -> Result<View, Mismatch> {
        survive(self.state().seq(), || self.state().view(member))
    }

    /// Tells an entry that has been accepted.
    pub fn lines(&self, reading: &Reading) -> Result<Vec<Line>, Mismatch> {
        survive(reading.entry.seq, || self.state().roster().lines(reading))
    }
}

impl State {
    /// The host's name for the game, or else its own.
    pub fn title(&self) -> String {
        let Some((rules, _)) = &self.edition.game else { return self.charter().game.clone() };
        self.given_title().unwrap_or_else(|| rules.info().title.clone())
    }

    pub fn about(&self) -> About {
        let charter = self.charter();
        let pace = match charter.turn_ms {
            Some(ms) => format!("{}, {} a prompt", charter.pace, text::duration(ms)),
            None => format!("{}, the host moves things on", charter.pace),
        };
        let (known, options) = (self.edition.game.as_ref(), charter.game_options());
        let goal = known.and_then(|(rules, options)| (rules.goal)(options));
        let warning = known.and_then(|(rules, options)| (rules.warning)(options, None));
        let mut rules_card = Vec::from_iter(goal.map(|goal| Fact::new(About::GOAL, goal)));
        rules_card.extend(warning.map(|warning| Fact::new(About::WARNING, warning)));
        rules_card.push(Fact::new("Pace", pace));
        rules_card.extend(self.is_witnessed().then(About::witnessed));
        let set = options.iter().filter(|(_, value)| !value.is_empty());
        let own = known.and_then(|(rules, options)| (rules.rules_card)(options));
        rules_card.extend(
            own.unwrap_or_else(|| set.map(|(name, value)| Fact::new(name, value)).collect()),
        );
        let length = known.and_then(|(rules, options)| (rules.likely_length)(options));
        rules_card.extend(length.map(|length| Fact::new("Likely length", length)));
        rules_card.push(Fact::new("Closes if idle for", text::duration(charter.idle_ms)));
        About {
            table: charter.table,
            game: charter.game.clone(),
            rules: charter.rules,
            title: self.title(),
            options,
            pace: charter.pace,
            turn_ms: charter.turn_ms,
            rules_card,
        }
    }

    /// What a member, or a spectator, is shown.
    pub fn view(&self, member: Option<MemberId>) -> View {
        View { table: self.table_view(), you: member.and_then(|id| self.you(id)) }
    }

    pub fn table_view(&self) -> TableView {
        let players = self.players();
        let others = self.present().map(|(id, _)| id).filter(|id| !players.contains(id));
        let (away, vacant, waits_for_host) = (self.away(), self.vacant(), self.waits_for_host());
        let seated = Some(players.len()).filter(|&seated| seated > 0);
        let in_lobby = self.edition.game.as_ref().filter(|_| self.phase() == Phase::Lobby);
        let has_sent = self.hold().and_then(|hold| self.seat_of(hold.by?));
        let members = players.iter().copied().chain(others).filter_map(|id| {
            let member = self.member(id)?;
            Some(MemberView {
                id,
                name: self.name(id),
                standing: member.standing,
                seat: member.seat,
                host: id == self.host(),
                bot: member.is_bot(),
                keyed: member.is_keyed(),
                away: self.seat_of(id).is_some_and(|seat| away.contains(seat)),
                muted: member.muted,
                proxy: self.is_proxy(id),
                vacant: member.seat.is_some_and(|seat| vacant.contains(seat)),
            })
        });
        TableView {
            seq: self.seq(),
            phase: self.phase(),
            paused: self.pause.map(|pause| Paused { at: pause.at, by_host: pause.by_host }),
            seat_cap: self.seat_cap,
            locked: self.locked,
            public: self.public,
            members: members.collect(),
            prompt: self.prompt,
            waiting_on: self.waiting_on().iter().filter(|&seat| Some(seat) != has_sent).collect(),
            timer: Timer {
                deadline: self.timer.deadline.filter(|_| !waits_for_host),
                ..self.timer
            },
            reveal_ms: self.reveal_ms(),
            revealed_by: self.revealed_by,
            closes_at: self.closes_at,
            board: self.any_game().map(|game| game.board(self.names())),
            outcome: self.outcome().cloned(),
            result: self
                .outcome()
                .map(|outcome| crate::present::story::result(outcome, self.names())),
            placings: self.placings(),
            warning: in_lobby.and_then(|(rules, options)| (rules.warning)(options, seated)),
            waits_for_host: waits_for_host || self.awaits_ruling(),
            room: self.room(),
            guests: self.admits_guests(),
            witnessed: self.is_witnessed(),
            witnesses: self.witnesses().collect(),
            hold: self.hold().map(|hold| HoldView {
                n: hold.n,
                seq: hold.seq,
                since: hold.since,
                by: hold.by,
                waiting_for: self.awaited_witnesses().collect(),
            }),
        }
    }

    pub fn you(&self, id: MemberId) -> Option<You> {
        let member = self.member(id).filter(|_| self.is_present(id))?;
        let (seat, viewer) = (self.seat_of(id), self.viewer(id));
        let held = self.hold().filter(|hold| hold.by == Some(id));
        let may_move = held.is_none() && (seat.is_none() || !self.is_paused());
        let asked = viewer.zip(self.live_game()).filter(|_| may_move);
        let told = viewer.zip(self.any_game());
        let commands = self.commands(id);
        Some(You {
            member: id,
            seat,
            host: id == self.host(),
            referee: self.is_referee(id),
            count: member.count,
            prompt: self.prompt_for(id),
            your_move: may_move && seat.is_some_and(|seat| self.waiting_on().contains(seat)),
            question: asked.and_then(|(viewer, game)| game.prompt(viewer, self.names())),
            unavailable: self.missing_commands(id, &commands),
            commands,
            secrets: told
                .map(|(viewer, game)| game.secrets(viewer, self.names()))
                .unwrap_or_default(),
            has_team: self.teammates(id).len() > 1,
            sent: held.and_then(|hold| hold.words.as_ref()).map(|it| self.view(None).words(it)),
        })
    }
}
