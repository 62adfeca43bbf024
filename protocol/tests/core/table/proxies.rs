//! Seats whose moves the host enters.

use rollbook_protocol::game::Move;
use rollbook_protocol::record::Pace;
use rollbook_protocol::table::proxy_token_hash;
use rollbook_protocol::wire::{Intent, Submission};
use rollbook_protocol::{Hash, InputId, Refusal, Salt};

use crate::night::{Night, assert_has};

fn with_dave() -> Night {
    let mut night = Night::newest(Pace::Post, &["Ann"]);
    night.host("add-player Dave Jr").said("The host adds Dave Jr, and will enter their moves.");
    night.started()
}

fn acting(night: &Night, sender: &str) -> Hash {
    proxy_token_hash(&night.who(sender).token.hash(), night.id("Dave Jr"))
}

/// Whether it made an entry.
fn send(night: &mut Night, token_hash: Hash, id: u8, intent: Intent) -> Result<bool, Refusal> {
    let (now, prompt) = (night.now, night.state().table_prompt());
    let sent = Submission::new(InputId([id; 16]), Some(prompt), intent);
    let record = night.table.submit(now, &token_hash, &sent, Salt([id; 16]))?;
    Ok(record.map(|record| night.records.push(record)).is_some())
}

fn hide() -> Intent {
    Intent::Move(Move::new("hide").word("right"))
}

#[test]
fn the_host_alone_enters_a_proxys_moves_and_the_audit_says_so() {
    let mut night = with_dave();
    let (by_ann, by_host) = (acting(&night, "Ann"), acting(&night, "Host"));
    assert_has(send(&mut night, by_ann, 1, hide()).unwrap_err(), "You have no seat");
    assert_eq!(send(&mut night, by_host, 1, hide()), Ok(true));
    assert_eq!(send(&mut night, by_host, 1, hide()), Ok(false), "a retry acts once");
    assert_eq!(night.waiting_on(), "Ann");

    let dave = &night.view("Ann").table.members[1];
    assert!(dave.proxy && !dave.bot);
    let report = night.host("abort").audit();
    assert_eq!(Vec::from_iter(report.proxies.iter().map(|name| name.as_str())), ["Dave Jr"]);
    assert_has(report, "That Dave Jr chose their own moves, or had secrets from the host");
}

#[test]
fn the_host_cannot_act_for_anybody_else() {
    let mut night = with_dave();
    let as_ann = proxy_token_hash(&night.who("Host").token.hash(), night.id("Ann"));
    assert_has(send(&mut night, as_ann, 1, hide()).unwrap_err(), "You have no seat");
}

#[test]
fn the_person_takes_the_seat_over_by_a_link_and_a_key() {
    let mut night = with_dave();
    let (by_host, link, dave) = (acting(&night, "Host"), night.stranger().token, night.stranger());
    send(&mut night, by_host, 1, Intent::Rekey { token: link, key: None }).unwrap();
    assert_eq!(send(&mut night, by_host, 2, hide()), Ok(true), "until the link is used");

    let own = Intent::Rekey { token: dave.token, key: dave.key() };
    assert_eq!(send(&mut night, link.hash(), 3, own.clone()), Ok(true));
    assert_eq!(send(&mut night, link.hash(), 3, own), Ok(false));
    assert_has(send(&mut night, by_host, 4, hide()).unwrap_err(), "You have no seat");
    assert!(!night.restart().view("Ann").table.members[1].proxy);
    let signed = night.prepare(&dave, hide()).unwrap();
    night.submit(&dave, &signed).unwrap();
    assert_eq!(night.audit().proxies.len(), 1);
}

#[test]
fn proxies_go_with_the_hosting_but_cannot_host() {
    let mut night = with_dave();
    let by_old_host = acting(&night, "Host");
    night.refuses("Host", "hand-over Dave Jr", "has not taken over");
    night.host("hand-over Ann");
    assert_has(send(&mut night, by_old_host, 1, hide()).unwrap_err(), "You have no seat");
    assert_eq!(night.play("Dave Jr", "hide left").waiting_on(), "Ann");
}

#[test]
fn a_proxy_added_later_waits_on_the_bench() {
    let mut night = with_dave();
    night.refuses("Host", "add-player ANN", "is taken");
    night.host("add-player Eve");
    night.play("Ann", "consent yes").host("substitute Ann, Eve").play("Eve", "hide left");
    assert_eq!(night.players(), "Eve, Dave Jr");
}
