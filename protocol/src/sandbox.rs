//! A table in memory with the people at it, all made from one seed.

use crate::bytes::hash;
use crate::game::{Games, Move};
use crate::record::{Charter, Credential, Input, Place, Receipt, Record, Signer, Versions};
use crate::table::{State, Table};
use crate::wire::{Intent, Settings, Submission};
use crate::{
    Entropy, Hash, InputId, MemberId, PublicKey, Refusal, Salt, SecretKey, Seed, TableCode, Token,
};

/// Midnight on 1 January 2030.
const FIRST_TIME_MS: u64 = 1_893_456_000_000;

impl Settings {
    /// Checks the game and its options, and fills in the defaults.
    #[doc(hidden)]
    pub fn charter(
        &self,
        games: &Games,
        table: TableCode,
        server_key: PublicKey,
        host: Credential,
    ) -> Result<Charter, Refusal> {
        let info = games.find(&self.game)?.info();
        Ok(Charter {
            versions: Versions::CURRENT,
            table,
            server_key,
            game: info.id.clone(),
            rules: info.version,
            options: info.resolve(&self.options, self.pace)?.0,
            pace: self.pace,
            turn_ms: self.turn_ms.or(self.pace.default_turn_ms()),
            idle_ms: self.pace.default_idle_ms(),
            seat_cap: self.seat_cap.unwrap_or(info.max_seats as u8),
            public: self.public,
            bots: self.bots,
            host,
        })
    }
}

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
pub struct Sandbox {
    pub table: Table,
    /// Every entry so far, with all its openings.
    pub records: Vec<Record>,
    pub now: u64,
    pub server: Signer,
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
        settings: &Settings,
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
        let charter = settings.charter(
            games,
            TableCode::from_random(&part("code")),
            server.public_key(),
            credential,
        )?;
        let (table, first) = Table::open(games, charter, Seed(part("seed")), FIRST_TIME_MS)?;
        let (records, people) = (vec![first], vec![Some(host)]);
        Ok(Self { table, records, now: FIRST_TIME_MS, server, people, signing, seed, drawn: 0 })
    }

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
        let (id, salt) = (InputId(self.fresh().first_half()), Salt(self.fresh().first_half()));
        let state = self.state();
        let by = state.member_with(&person.token.hash());
        let mut submission = Submission::new(id, by.map(|by| state.prompt_for(by)), intent);
        submission.salt = Some(salt);
        if let Some(signer) = &person.signer {
            let count = by.and_then(|by| state.member(by)).map_or(0, |member| member.count);
            let place = Place { table: state.id(), by, count };
            submission.sign(signer, &person.token, salt, place, (state.seq(), state.head()))?;
        }
        Ok(submission)
    }

    pub fn submit(&mut self, person: &Person, submission: &Submission) -> Result<(), Refusal> {
        let salt = Salt(self.fresh().first_half());
        let record = self.table.submit(self.now, &person.token.hash(), submission, salt)?;
        self.records.extend(record);
        Ok(())
    }

    pub fn play(&mut self, member: MemberId, words: Move) -> Result<(), Refusal> {
        let person = self.person(member).ok_or("That member is a bot.")?.clone();
        let submission = self.prepare(&person, Intent::Move(words))?;
        self.submit(&person, &submission)
    }

    /// Plays a move or command as it would be typed.
    pub fn type_in(&mut self, member: MemberId, typed: &str) -> Result<(), Refusal> {
        let words = self.state().view(Some(member)).parse(typed)?;
        self.play(member, words)
    }

    pub fn tick(&mut self, input: Input) -> Result<(), Refusal> {
        self.records.push(self.table.tick(self.now, input)?);
        Ok(())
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
