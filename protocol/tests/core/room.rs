//! A room's rules, its points and its audit.

use std::collections::HashMap;

use rollbook_protocol::audit::Verdict;
use rollbook_protocol::audit::room::{LogLine, RoomReport, audit_room};
use rollbook_protocol::record::{Pace, Signer};
use rollbook_protocol::room::{
    Action, Applied, Entry, Finisher, GameResult, Input, Role, Room, RoomMemberId, RoomReceipt,
    RoomRecord, Scheme, SignedText,
};
use rollbook_protocol::room_view::RoomQuery;
use rollbook_protocol::sandbox::{Person, Sandbox};
use rollbook_protocol::table::TableVerb;
use rollbook_protocol::wire::Setup;
use rollbook_protocol::{Hash, InputId, Refusal, SecretKey, TableCode, Token};

use crate::night::{MINUTE, Night, assert_has, games, hands};

const NAMES: [&str; 4] = ["Ann", "Bob", "Cy", "Di"];

fn signer(who: &str) -> Signer {
    let mut secret = [7; 32];
    secret[..who.len()].copy_from_slice(who.as_bytes());
    Signer::new(&SecretKey(secret))
}

fn join(name: &str) -> Action {
    Action::Join { name: name.parse().unwrap(), key: None }
}

fn reason() -> String {
    "because".into()
}

/// A room that Own founded, and that Ann, Bob, Cy and Di have joined as members 1 to 4.
struct Club {
    room: Room,
    records: Vec<RoomRecord>,
    server: Signer,
    transcripts: HashMap<TableCode, String>,
    inputs: u8,
}

impl Club {
    fn new() -> Self {
        let server = Night::lobby(&[]).server.clone();
        let found = Action::Found { name: "Dice Club".into() };
        let act = SignedText::sign(&signer("Own"), InputId([0; 16]), None, &found);
        let (room, first) = Room::found(act, server.public_key(), 0).unwrap();
        let mut club =
            Self { room, records: vec![first], server, transcripts: HashMap::new(), inputs: 0 };
        NAMES.iter().for_each(|name| _ = club.does(name, join(name)));
        club
    }

    fn sign(&mut self, who: &str, action: &Action) -> SignedText {
        self.inputs += 1;
        let seen = Some((self.room.next_seq() - 1, self.room.head()));
        SignedText::sign(&signer(who), InputId([self.inputs; 16]), seen, action)
    }

    fn apply(&mut self, input: Input) -> Result<(), Refusal> {
        let before = self.room.clone();
        match self.room.apply(1, input) {
            Ok(Applied::New(record)) => self.records.push(record),
            other => return other.map(drop).inspect_err(|_| assert!(before == self.room)),
        }
        Ok(())
    }

    #[track_caller]
    fn does(&mut self, who: &str, action: Action) -> &mut Self {
        let act = self.sign(who, &action);
        self.apply(Input::Act(act)).unwrap();
        self
    }

    #[track_caller]
    fn refuses(&mut self, who: &str, action: Action, why: &str) -> &mut Self {
        let act = self.sign(who, &action);
        assert_has(self.apply(Input::Act(act)).unwrap_err(), why);
        self
    }

    /// A table of the room with its four members seated, under a host who is no member.
    fn table(&mut self) -> Night {
        let mut setup = Setup::from(hands(Pace::Live));
        setup.room = Some(self.room.code());
        let mut table = Night(Sandbox::open(&games(), setup, self.room.head(), true).unwrap());
        self.does("Own", Action::OpenTable { table: table.state().charter().table });
        for name in NAMES {
            let person = Person { token: Token(table.fresh().0), signer: Some(signer(name)) };
            table.join_as(&person, name).unwrap();
        }
        table
    }

    /// Plays a game that `winner` wins, and records it.
    fn play(&mut self, winner: &str) -> TableCode {
        let mut table = self.table().started();
        NAMES
            .iter()
            .filter(|name| **name != winner)
            .for_each(|name| _ = table.host(&format!("kick {name}")));
        self.finish(&table)
    }

    fn finish(&mut self, table: &Night) -> TableCode {
        let result = self.room.result_of(table.state()).unwrap();
        self.transcripts.insert(result.table, table.transcript());
        self.apply(Input::Finished(result.clone())).unwrap();
        assert_has(self.apply(Input::Finished(result.clone())).unwrap_err(), "not open");
        result.table
    }

    fn standings(&self, season: usize) -> String {
        let view = self.room.view(&RoomQuery { season: Some(season), ..RoomQuery::default() });
        let rows = view.unwrap().standings.rows.into_iter();
        Vec::from_iter(rows.map(|row| format!("{}.{}:{}", row.rank, row.name, row.score.points)))
            .join(" ")
    }

    fn audit(&self) -> RoomReport {
        let last = self.records.last().unwrap();
        let receipt = RoomReceipt::sign(&self.server, self.room.code(), last.seq, last.hash);
        let lines = self.records.iter().cloned().map(LogLine::Record);
        let log = Vec::from_iter(lines.chain([LogLine::Receipt { receipt }]));
        audit_room(&games(), &log, None, &[], |table| {
            let text = self.transcripts.get(&table).ok_or(std::io::ErrorKind::NotFound)?;
            Ok(text.as_bytes())
        })
    }

    /// As a dishonest server would, changes the last entry and signs the outcome.
    fn forge_last(&mut self, change: impl FnOnce(&mut Input)) {
        let mut entry: Entry = serde_json::from_str(&self.records.pop().unwrap().raw).unwrap();
        change(&mut entry.input);
        self.records.push(RoomRecord::link(&self.records.last().unwrap().hash, &entry));
    }
}

#[test]
fn a_name_belongs_to_a_key() {
    let mut club = Club::new();
    club.refuses("Eve", join("A N N"), "The name Ann is taken");
    club.refuses("Eve", join("Bot 1"), "would refuse").refuses("Ann", join("Nan"), "as Ann");
    club.refuses("Eve", Action::Leave, "not a member");
    club.does("Ann", Action::Leave)
        .refuses("Eve", join("Ann"), "is taken")
        .does("Ann", join("Ann"));
    club.does("Ann", Action::Rename { name: "ANN".parse().unwrap() }).does("Own", join("Olga"));
    assert_eq!(club.room.members().all().len(), 5);

    club.does("Bob", Action::ReplaceKey { key: signer("Bob2").public_key() });
    club.refuses("Bob", Action::Leave, "has been replaced");
    club.does("Own", Action::Restore { member: RoomMemberId(2), key: signer("Bob3").public_key() });
    club.refuses("Bob2", Action::Leave, "has been replaced").does("Bob3", Action::Leave);
    assert_has(club.audit(), "Olga gives Bob a new key");
}

#[test]
fn an_action_counts_once_and_only_with_its_signature() {
    let mut club = Club::new();
    let act = club.sign("Eve", &join("Eve"));
    let forged = SignedText { text: act.text.replace("Eve", "Ivy"), ..act.clone() };
    assert_has(club.apply(Input::Act(forged)).unwrap_err(), "signature");
    for _ in 0..2 {
        club.apply(Input::Act(act.clone())).unwrap();
    }
    assert_eq!(club.records.len(), 6);
}

#[test]
fn an_invitation_admits_one() {
    let mut club = Club::new();
    let closed = Action::Configure { name: None, by_invitation: Some(true), anybody_hosts: None };
    club.refuses("Ann", closed.clone(), "Only an owner").does("Own", closed);
    club.refuses("Eve", join("Eve"), "by invitation");
    club.does("Own", Action::Invite { key: signer("link").public_key() });
    let invited = |name: &str| Action::Join {
        name: name.parse().unwrap(),
        key: Some(signer(name).public_key()),
    };
    club.does("link", invited("Eve")).refuses("link", invited("Fay"), "has been used");
    club.does("Eve", Action::Leave);
    club.does("Own", Action::Invite { key: signer("again").public_key() });
    club.does("again", invited("Eve"));
}

#[test]
fn a_set_up_is_not_too_deep_for_a_view_to_carry() {
    let nested = |depth| {
        let setup = (0..depth).fold(serde_json::json!(1), |inner, _| serde_json::json!([inner]));
        Action::SaveSetup { name: "Deep".into(), setup }
    };
    Club::new().does("Own", nested(16)).refuses("Own", nested(17), "16 levels");
}

#[test]
fn owners_give_roles_and_a_room_always_has_one() {
    let (mut club, ann) = (Club::new(), RoomMemberId(1));
    let open = Action::OpenTable { table: "01ABCDEFGH".parse().unwrap() };
    club.refuses("Ann", open.clone(), "hosts").refuses("Own", Action::Leave, "needs an owner");
    club.does("Own", Action::SetRole { member: ann, role: Role::Host }).does("Ann", open);
    club.does("Own", Action::Ban { member: ann, reason: reason() }).refuses(
        "Ann",
        join("Ann"),
        "banned",
    );
    club.does("Own", Action::Unban { member: ann }).does("Own", Action::HandOver { member: ann });
    club.refuses("Own", Action::Uninvite, "Only an owner").does("Own", Action::Leave);
    club.refuses("Ann", Action::Unban { member: RoomMemberId(99) }, "no such member");
    assert_eq!(club.audit().verdict, Verdict::Complete);
}

#[test]
fn only_a_member_sits_under_a_members_name() {
    let club = Club::new();
    let seat = |name: &str, who, guests| {
        club.room.check_seat(&name.parse().unwrap(), Some(&signer(who).public_key()), guests)
    };
    assert_eq!((seat("Ann", "Ann", false), seat("Eve", "Eve", true)), (Ok(()), Ok(())));
    assert_has(seat("Bob", "Ann", false).unwrap_err(), "Your name in this room is Ann");
    assert_has(seat("Eve", "Eve", false).unwrap_err(), "for members");
    assert_has(seat("ann", "Eve", true).unwrap_err(), "Ann is a member");
}

/// The points of `ties` (so many members in each place), and then the host's.
fn points(scheme: Scheme, ties: &[u32]) -> Vec<i64> {
    let mut ids = (1..).map(RoomMemberId);
    let placings = (0..).zip(ties).map(|(place, &tied)| {
        let finisher =
            |_| Finisher { name: Default::default(), member: ids.next(), won: place == 0 };
        (0..tied).map(finisher).collect()
    });
    let game = GameResult {
        table: "01ABCDEFGH".parse().unwrap(),
        game: String::new(),
        title: None,
        last: Hash::ZERO,
        played_out: true,
        host: Some(RoomMemberId(0)),
        placings: placings.collect(),
    };
    scheme.score(&game).iter().map(|(_, score)| score.points).collect()
}

#[test]
fn each_scheme_gives_its_points() {
    assert_eq!(points(Scheme::Survivor, &[1; 10]), [97, 57, 7, 7, 7, 7, 7, 7, 7, 7, 21]);
    assert_eq!(points(Scheme::Survivor, &[1; 5]), [22, 2, 2, 2, 2, 6]);
    assert_eq!(points(Scheme::Survivor, &[1; 3]), [0; 4]);
    assert_eq!(points(Scheme::Places(vec![10, 6, 3]), &[1, 2, 1]), [10, 4, 4, 0, 0]);
    assert_eq!(points(Scheme::Wins, &[2, 1]), [1, 1, 0, 0]);
}

#[test]
fn seasons_keep_their_points_and_their_scheme() {
    let mut club = Club::new();
    club.play("Bob");
    let second = club.play("Cy");
    assert_eq!(club.standings(1), "1.Bob:1 1.Cy:1 3.Ann:0 3.Di:0");
    club.does("Own", Action::Void { table: second, reason: reason() });
    club.does("Own", Action::Adjust { member: RoomMemberId(4), points: 5, reason: reason() });
    club.does("Own", Action::SetScheme { scheme: Scheme::Places(vec![9, 3]) });
    assert_eq!(club.standings(1), "1.Bob:9 2.Di:6 3.Ann:1 3.Cy:1");

    club.does("Own", Action::NewSeason { name: None });
    club.does("Own", Action::SetScheme { scheme: Scheme::Wins }).play("Ann");
    let mut aborted = club.table();
    club.finish(aborted.host("abort"));
    assert_eq!(club.standings(1), "1.Bob:9 2.Di:6 3.Ann:1 3.Cy:1");
    assert_eq!(club.standings(2), "1.Ann:1 2.Bob:0 2.Cy:0 2.Di:0");

    let report = club.audit();
    assert_eq!((&report.verdict, report.games), (&Verdict::Complete, 4));
    assert_eq!((report.standings[0].score.games, report.seasons.len()), (1, 2));
    let mut stored = Room::reopen(&club.records[0]).unwrap();
    club.records[1..].iter().for_each(|record| drop(stored.absorb(record).unwrap()));
    assert!(stored == club.room);
}

#[test]
fn the_audit_fails_if_a_game_is_missing_or_changed() {
    let mut club = Club::new();
    let (first, second) = (club.play("Ann"), club.play("Bob"));
    let honest = club.transcripts.remove(&first).unwrap();
    assert_has(club.audit(), &format!("FAILED: in room {} (Dice Club), entry 6", club.room.code()));

    club.transcripts.insert(first, club.transcripts[&second].clone());
    assert_has(club.audit(), "does not end with the entry that the room recorded");
    club.transcripts.insert(first, honest.replace("\"Cy\"", "\"Cv\""));
    assert_has(club.audit(), "fails its audit");

    club.transcripts.remove(&first);
    club.apply(Input::Lost { table: first }).unwrap();
    assert_has(club.audit(), "INCOMPLETE");
}

#[test]
fn the_audit_names_a_table_that_went_before_its_result() {
    let mut club = Club::new();
    let mut game = club.table().started();
    NAMES[1..].iter().for_each(|name| _ = game.host(&format!("kick {name}")));
    let table = game.state().charter().table;
    club.apply(Input::Lost { table }).unwrap();
    assert_has(club.audit(), &format!("deleted before any result, or never created: {table}"));
    assert_eq!(club.audit().verdict, Verdict::Complete);
    club.transcripts.insert(table, game.transcript());
    assert_has(club.audit(), "was played to its end, and the log has no result for it");
}

#[test]
fn a_guest_seat_cannot_be_claimed_once_it_is_winning() {
    let mut club = Club::new();
    let mut table = club.table();
    let guest = Person { token: Token([1; 32]), signer: Some(signer("Eve")) };
    table.join_as(&guest, "Eve").unwrap();
    let claim = club.sign("Ann", &Action::ReplaceKey { key: signer("Eve").public_key() });
    club.room.apply(table.now + 2 * MINUTE, Input::Act(claim)).unwrap();
    let member = |name| club.room.member_at(table.state(), table.id(name));
    assert_eq!((member("Eve"), member("Ann")), (None, Some(RoomMemberId(1))));
}

#[test]
fn a_host_who_has_played_gets_no_points_for_hosting() {
    for (plays, host) in [(false, Some(RoomMemberId(1))), (true, None)] {
        let mut club = Club::new();
        let mut table = club.table();
        table.host("hand-over Ann");
        if !plays {
            table.host("leave");
        }
        table.host("start");
        if plays {
            table.host("consent yes").host("substitute Ann bot");
        }
        while table.state().outcome().is_none() {
            table.run_out();
        }
        assert_eq!(club.room.result_of(table.state()).unwrap().host, host);
    }
}

#[test]
fn the_audit_catches_a_server_that_lies_in_the_log() {
    let mut club = Club::new();
    club.play("Ann");
    club.forge_last(|input| {
        let Input::Finished(result) = input else { panic!() };
        result.placings.reverse();
    });
    assert_has(club.audit(), "has other placings");

    let mut club = Club::new();
    club.does("Own", Action::Adjust { member: RoomMemberId(1), points: 5, reason: reason() });
    club.forge_last(|input| {
        let Input::Act(act) = input else { panic!() };
        act.text = act.text.replace('5', "500");
    });
    assert_has(club.audit(), "The signature is not this key's");
    club.forge_last(|input| {
        let Input::Act(act) = input else { panic!() };
        act.text = "\"throw_a_party\"".into();
    });
    assert_has(club.audit(), "Update Rollbook");
}

#[test]
fn only_an_owner_takes_over_and_only_from_a_silent_host() {
    for (who, verdict) in [("Own", "PASSED"), ("Ann", "taken over by somebody who was no owner")] {
        let mut club = Club::new();
        let mut table = club.table();
        let owner = Person { token: Token([1; 32]), signer: Some(signer("Own")) };
        table.join_as(&owner, "Own").unwrap();
        let (member, take_over) = (table.id(who), TableVerb::TakeOver.to_move());
        assert_has(table.0.play(member, take_over.clone()).unwrap_err(), "try in 5m");
        table.host("lock").after(5 * MINUTE).bench("Eve").unwrap();
        table.0.play(member, take_over).unwrap();
        club.finish(table.host("abort"));
        assert_has(club.audit(), verdict);
    }
    let mut alone = Night::newest(Pace::Live, &["Ann"]);
    alone.after(5 * MINUTE).refuses("Ann", "take-over", "Only a room's table");
}
