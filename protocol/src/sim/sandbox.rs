//! A table in memory with the people at it, all made from one seed.

use crate::game::{Games, Move};
use crate::record::bytes::hash;
use crate::record::{Credential, Input, Place, Receipt, Record, Share, Signer};
use crate::table::{DiceSource, Fair, State, Table, proxy_token_hash};
use crate::wire::{Intent, Post, Setup, Submission};
use crate::witness::Witness;
use crate::{
    Entropy, Hash, InputId, MemberId, PublicKey, Refusal, Salt, SecretKey, Seed, TableCode, Token,
};

/// Midnight on 1 January 2030.
const FIRST_TIME_MS: u64 = 1_893_456_000_000;

/// Somebody's credentials.
#[derive(Clone)]
pub struct Person {
    pub token: Token,
    pub signer: Option<Signer>,
}

impl Person {
    pub fn key(&self) -> Option<PublicKey> {
        self.signer.as_ref().map(Signer::public_key)
    }
}

#[derive(Clone)]
pub struct Sandbox<D = Fair> {
    pub table: Table<D>,
    /// Every entry so far, with all its openings.
    pub records: Vec<Record>,
    pub now: u64,
    pub server: Signer,
    /// Whether the witnesses answer each hold at once. Otherwise they wait for [`Self::answer`].
    pub witnesses_answer: bool,
    witnesses: Vec<Witness>,
    /// By member.
    people: Vec<Option<Person>>,
    signing: bool,
    seed: Hash,
    drawn: u64,
}

impl Sandbox {
    /// `signing`: whether people have keys.
    pub fn open(
        games: &Games,
        setup: impl Into<Setup>,
        seed: Hash,
        signing: bool,
    ) -> Result<Self, Refusal> {
        let part = |label: &str| hash("sandbox", &[&seed.0, label.as_bytes()]).0;
        let server = Signer::new(&SecretKey(hash("sandbox server", &[]).0));
        let host = Person {
            token: Token(part("token")),
            signer: signing.then(|| Signer::new(&SecretKey(part("key")))),
        };
        let credential = Credential { token_hash: host.token.hash(), key: host.key() };
        let charter = setup.into().charter(
            games,
            TableCode::from_random(&part("code")),
            server.public_key(),
            credential,
        )?;
        let (table, first) = Table::open(games, charter, Seed(part("seed")), FIRST_TIME_MS)?;
        let (records, people) = (vec![first], vec![Some(host)]);
        Ok(Self {
            table,
            records,
            now: FIRST_TIME_MS,
            server,
            witnesses_answer: true,
            witnesses: Vec::new(),
            people,
            signing,
            seed,
            drawn: 0,
        })
    }

    pub(crate) fn with_dice<D>(self, dice: D) -> Sandbox<D> {
        let Self {
            table,
            records,
            now,
            server,
            witnesses_answer,
            witnesses,
            people,
            signing,
            seed,
            drawn,
        } = self;
        Sandbox {
            table: table.with_dice(dice),
            records,
            now,
            server,
            witnesses_answer,
            witnesses,
            people,
            signing,
            seed,
            drawn,
        }
    }
}

impl<D: DiceSource> Sandbox<D> {
    pub fn state(&self) -> &State {
        self.table.state()
    }

    /// 32 bytes that this sandbox has not given before.
    pub fn fresh(&mut self) -> Hash {
        self.drawn += 1;
        hash("sandbox draw", &[&self.seed.0, &self.drawn.to_be_bytes()])
    }

    pub fn person(&self, member: MemberId) -> Option<&Person> {
        self.people.get(member.index())?.as_ref()
    }

    pub fn stranger(&mut self) -> Person {
        let key = SecretKey(self.fresh().0);
        let signer = self.signing.then(|| Signer::new(&key));
        Person { token: Token(self.fresh().0), signer }
    }

    /// Seats a newcomer.
    pub fn join(&mut self, name: &str) -> Result<MemberId, Refusal> {
        let person = self.stranger();
        self.join_as(&person, name)
    }

    pub fn join_as(&mut self, person: &Person, name: &str) -> Result<MemberId, Refusal> {
        let entropy = Entropy(self.fresh().0);
        self.admit(person, Intent::Join { name: name.into(), entropy, key: person.key() })
    }

    pub fn bench(&mut self, name: &str) -> Result<MemberId, Refusal> {
        let person = self.stranger();
        self.admit(&person, Intent::Bench { name: name.into(), key: person.key() })
    }

    /// Makes a newcomer a witness.
    pub fn witness(&mut self, name: &str) -> Result<Witness, Refusal> {
        let person = self.stranger();
        self.witness_as(&person, name)
    }

    pub fn witness_as(&mut self, person: &Person, name: &str) -> Result<Witness, Refusal> {
        let witness = Witness::new(&Seed(self.fresh().0), self.state().id());
        self.admit(person, witness.intent(name, person.key()))?;
        self.witnesses.push(witness.clone());
        Ok(witness)
    }

    /// The shares that this table, or a copy of it, waits for.
    pub fn shares_due(&self, state: &State) -> Vec<Share> {
        let Some(hold) = state.hold() else { return Vec::new() };
        let share = |id| {
            let witness =
                self.witnesses.iter().find(|witness| witness.member(state) == Some(id))?;
            Some(witness.share(id, hold))
        };
        state.awaited_witnesses().filter_map(share).collect()
    }

    pub fn answer(&mut self, share: &Share) -> Result<(), Refusal> {
        self.records.extend(self.table.share(self.now, share)?);
        Ok(())
    }

    /// Keeps the table's new entry, and has any hold answered.
    pub fn keep(&mut self, record: Option<Record>) -> Result<(), Refusal> {
        self.records.extend(record);
        if !self.witnesses_answer {
            return Ok(());
        }
        self.shares_due(self.state()).iter().try_for_each(|share| self.answer(share))
    }

    fn admit(&mut self, person: &Person, intent: Intent) -> Result<MemberId, Refusal> {
        let submission = self.prepare(person, intent)?;
        self.submit(person, &submission)?;
        let member =
            self.state().member_with(&person.token.hash()).ok_or("The join left no member.")?;
        self.people.resize(self.people.len().max(member.index() + 1), None);
        self.people[member.index()] = Some(person.clone());
        Ok(member)
    }

    /// What a person's client would send now.
    pub fn prepare(&mut self, person: &Person, intent: Intent) -> Result<Submission, Refusal> {
        self.prepare_with_post(person, intent, None)
    }

    fn prepare_with_post(
        &mut self,
        person: &Person,
        intent: Intent,
        post: Option<Post>,
    ) -> Result<Submission, Refusal> {
        let (id, salt) = (InputId(self.fresh().first_half()), Salt(self.fresh().first_half()));
        let state = self.state();
        let by = state.member_with(&person.token.hash());
        let mut submission = Submission::new(id, by.map(|by| state.prompt_for(by)), intent);
        (submission.salt, submission.post) = (Some(salt), post);
        if let Some(signer) = &person.signer {
            let count = by.and_then(|by| state.member(by)).map_or(0, |member| member.count);
            let place = Place { table: state.id(), by, count };
            submission.sign(signer, &person.token, salt, place, (state.seq(), state.head()))?;
        }
        Ok(submission)
    }

    pub fn submit(&mut self, person: &Person, submission: &Submission) -> Result<(), Refusal> {
        self.submit_with(&person.token.hash(), submission)
    }

    fn submit_with(&mut self, token_hash: &Hash, submission: &Submission) -> Result<(), Refusal> {
        let salt = Salt(self.fresh().first_half());
        let record = self.table.submit(self.now, token_hash, submission, salt)?;
        self.keep(record)
    }

    /// A proxy's move is entered by the host.
    pub fn play(&mut self, member: MemberId, words: Move) -> Result<(), Refusal> {
        self.play_with_post(member, words, None)
    }

    fn play_with_post(
        &mut self,
        member: MemberId,
        words: Move,
        text: Option<String>,
    ) -> Result<(), Refusal> {
        let post = text.map(|text| Post { text, salt: Salt(self.fresh().first_half()) });
        let is_proxy = self.state().is_proxy(member);
        let sender = if is_proxy { self.state().host() } else { member };
        let person = self.person(sender).ok_or("That member is a bot.")?.clone();
        if is_proxy {
            let (id, prompt) =
                (InputId(self.fresh().first_half()), self.state().prompt_for(member));
            let sent =
                Submission { post, ..Submission::new(id, Some(prompt), Intent::Move(words)) };
            return self.submit_with(&proxy_token_hash(&person.token.hash(), member), &sent);
        }
        let submission = self.prepare_with_post(&person, Intent::Move(words), post)?;
        self.submit(&person, &submission)
    }

    /// Plays a move or command as it would be typed.
    pub fn type_in(&mut self, member: MemberId, typed: &str) -> Result<(), Refusal> {
        let (words, post) = self.state().view(Some(member)).parse_with_post(typed)?;
        self.play_with_post(member, words, post)
    }

    pub fn tick(&mut self, input: Input) -> Result<(), Refusal> {
        let record = self.table.tick(self.now, input)?;
        self.keep(Some(record))
    }

    /// Jumps the clock to whatever is due next, and applies it.
    pub fn wait(&mut self) -> Result<(), Refusal> {
        let (due, input) = self.state().next_due().ok_or("The table has ended.")?;
        self.now = self.now.max(due);
        self.tick(input)
    }

    pub fn receipt(&self) -> Receipt {
        let state = self.state();
        Receipt::sign(&self.server, state.charter().table, state.seq(), state.head())
    }
}
