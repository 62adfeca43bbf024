//! What a member sends: joins, moves, posts, chat and host commands, signed or not.

use rollbook_protocol::game::Bot;
use rollbook_protocol::record::{Place, Signer};
use rollbook_protocol::table::State;
use rollbook_protocol::view::Phase;
use rollbook_protocol::wire::{Channel, ClientMessage, Intent, Post, Submission};
use rollbook_protocol::{Entropy, Hash, InputId, PublicKey, Salt, SecretKey, Token};

use super::chance::Chance;
use super::witness::SimWitness;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Host,
    Player,
    /// And nothing else.
    Witness,
}

pub(super) struct Author {
    chance: Chance,
    pub token: Token,
    signer: Option<Signer>,
    part: Part,
    bot: Bot,
}

impl Author {
    pub fn new(chance: &Chance, token: Token, part: Part) -> Self {
        let signer = chance.one_in(3).then(|| Signer::new(&SecretKey(chance.bytes())));
        Self { chance: chance.clone(), token, signer, part, bot: Bot::new(Hash(chance.bytes())) }
    }

    pub fn key(&self) -> Option<PublicKey> {
        self.signer.as_ref().map(Signer::public_key)
    }

    /// An input, and the number of the message that it erases. Every text is its input's id.
    pub fn choose(
        &mut self,
        id: InputId,
        state: &State,
        messages: u64,
        witness: Option<&SimWitness>,
    ) -> Option<(ClientMessage, Option<u64>)> {
        let (me, hosts) = (state.member_with(&self.token.hash()), self.part == Part::Host);
        let (mut post, mut erases) = (None, None);
        let signs = self.signer.is_some();
        // Words cannot be signed, because it is the server that reads them.
        let words = |words: &str| match signs {
            true => state.view(me).parse(words).ok().map(Intent::Move),
            false => Some(Intent::Words(words.into())),
        };
        let new_name = || format!("P{}", &self.token.hash().to_string()[..6]);
        let in_lobby = state.phase() == Phase::Lobby;
        let unregistered = witness.filter(|witness| in_lobby && witness.member(state).is_none());
        let intent = match (state.phase(), me) {
            _ if unregistered.is_some()
                && (me.is_some() || self.part == Part::Witness)
                && self.chance.one_in(2) =>
            {
                let name = me.map_or_else(new_name, |me| state.name(me).into());
                unregistered?.at(state).intent(&name, self.key())
            }
            (Phase::Lobby, None) if self.part != Part::Witness => Intent::Join {
                name: new_name(),
                entropy: Entropy(self.chance.bytes()),
                key: self.key(),
            },
            (_, None) => return None,
            _ if self.chance.one_in(40) => {
                let text = id.to_string();
                return Some((ClientMessage::Say { id, to: Channel::Table, text }, None));
            }
            _ if hosts && messages > 0 && self.chance.one_in(20) => {
                let number = 1 + self.chance.below(messages as usize) as u64;
                erases = Some(number);
                words(&format!("erase {number}"))?
            }
            (Phase::Lobby, _)
                if hosts && state.players().len() == usize::from(state.seat_cap()) =>
            {
                words("start")?
            }
            (Phase::Playing, _) if hosts && state.hold().is_some() && self.chance.one_in(100) => {
                words(&format!("drop-witness {}", state.name(state.awaited_witnesses().next()?)))?
            }
            (Phase::Playing, _) if hosts && state.is_paused() => words("resume")?,
            (Phase::Playing, _) if hosts && self.chance.one_in(10) => words(self.chance.pick(&[
                "roll 2d6",
                "roll 2d6",
                "roll 100d6",
                "pause",
                "extend 1s",
            ]))?,
            (Phase::Playing, Some(me)) => {
                let seat = state.seat_of(me).filter(|&seat| state.waiting_on().contains(seat))?;
                let write = || Post { text: id.to_string(), salt: Salt(self.chance.bytes()) };
                post = self.chance.one_in(5).then(write);
                Intent::Move(state.bot_move(seat, &mut self.bot)?)
            }
            _ => return None,
        };
        let mut submission = Submission::new(id, me.map(|me| state.prompt_for(me)), intent);
        submission.post = post;
        if let Some(signer) = &self.signer {
            let count = me.and_then(|me| state.member(me)).map_or(0, |member| member.count);
            let (place, salt) =
                (Place { table: state.id(), by: me, count }, Salt(self.chance.bytes()));
            submission.sign(signer, &self.token, salt, place, (state.seq(), state.head())).ok()?;
        }
        Some((ClientMessage::Act(Box::new(submission)), erases))
    }
}
