//! Lost connections, lost answers and rate limits.

use std::time::Duration;

use rollbook_tests::wait_until;
use serde_json::json;

use crate::club::{Club, link_in, wait_for_pause};
use crate::mock::{CHANNEL, SEND_MESSAGES};

fn times_told(club: &Club, text: &str) -> usize {
    club.discord.world().public().map(|message| message.shown().matches(text).count()).sum()
}

fn under_way() -> Club {
    let club = Club::open("");
    club.sign_up("freeform", &["Ann"]);
    club.host().rb("start").says("Done");
    club.read("The game starts");
    club
}

#[test]
fn the_gateway_is_resumed_and_nothing_stale_or_repeated_is_obeyed() {
    let mut club = under_way();
    club.discord.world().gateway.close(None);
    club.host().rb("narrate Sent while it was cut off.").says("Done");
    club.discord.world().gateway.send(json!({"op": 7, "d": null}));
    club.wait("it has resumed twice", |world| (world.gateway.resumes >= 2).then_some(()));
    assert_eq!(club.discord.world().gateway.identifies, 1);

    club.host().rb("narrate Sent twice.").says("Done");
    club.discord.world().gateway.repeat_last();
    wait_until("the repeat is refused", || {
        (club.discord.take_refusals("40060") == 1).then_some(())
    });
    // Discord has told the host that this one failed.
    club.discord.world().lag = Duration::from_secs(4);
    club.host().rb("narrate Sent too late.");
    club.discord.world().lag = Duration::ZERO;
    wait_until("it is too late", || (club.discord.take_refusals("10062") == 1).then_some(()));

    // With the session gone it identifies again, and the mock minds how soon.
    club.discord.world().gateway.end_session();
    club.discord.world().gateway.close(Some(4000));
    club.wait("it has a new session", |world| {
        (world.gateway.identifies == 2 && world.gateway.heartbeats > 0).then_some(())
    });
    club.host().rb("narrate Sent last.").says("Done");
    club.read("Sent last.");
    let told = ["cut off", "Sent twice", "too late"].map(|text| times_told(&club, text));
    assert_eq!(told, [1, 1, 0]);

    // Discord gets its answer in time though the Rollbook server gives none.
    club.server.kill();
    club.host().rb("narrate Sent to a dead server.").says("out of reach");
    club.server.restart();
    club.read("Sent to a dead server.");
}

#[test]
fn rate_limits_refusals_and_lost_answers_drop_and_double_nothing() {
    let mut club = under_way();
    club.discord.world().rates.surprises = vec!["user", "shared", "global"];
    club.host().rb("narrate Refused three times.").says("Done");
    club.read("Refused three times.");
    assert!(club.discord.world().rates.surprises.is_empty());

    // Seven messages at once are more than a bucket holds.
    club.discord.world().rates.window = Duration::from_secs(2);
    let posts = [1, 2].map(|n| format!("narrate {} End of part {n}.", "*".repeat(3500)));
    posts.iter().for_each(|words| _ = club.host().rb(words).says("Done"));
    club.read("End of part 2.");
    let stars =
        club.discord.world().public().map(|it| it.content.matches("\\*").count()).sum::<usize>();
    assert_eq!(stars, 7000);

    let deny = |denied| club.discord.world().channels.get_mut(CHANNEL).unwrap().denied = denied;
    deny(SEND_MESSAGES);
    club.host().rb("narrate Kept until it was allowed.").says("Done");
    wait_until("it is forbidden", || (club.discord.take_refusals("50013") > 0).then_some(()));
    deny(0);
    club.read("Kept until it was allowed.");
    club.discord.take_refusals("50013");

    // While posts fail the clock stops. The bridge dies not knowing whether one was made.
    club.discord.world().rates.window = Duration::ZERO;
    club.discord.world().loses_answers = true;
    club.host().rb("narrate Posted once.").says("Done");
    club.wait("it has tried again", |world| (world.lost_answers >= 2).then_some(()));
    wait_for_pause(&link_in(&club.read("Sign-up is open"), "Play in a browser"));
    club.kill_bridge();
    club.discord.world().loses_answers = false;
    let repeats = club.discord.world().repeats;
    club.start_bridge();
    club.host().rb("narrate Posted after.").says("Done");
    club.read("Posted after.");
    assert!(club.discord.world().repeats > repeats);
    assert_eq!(["Refused three", "Posted once"].map(|text| times_told(&club, text)), [1, 1]);
}
