//! What `check` and `run` say of a set-up that is wrong.

use rollbook_tests::wait_until;

use crate::club::Club;
use crate::mock::*;

#[test]
fn check_says_what_to_put_right() {
    let club = Club::prepare(&format!("threads = true\nhost_roles = [{HOST_ROLE}]"));
    let check = |token: &str| club.spawn("check", token).wait().never_says(TOKEN);
    let deny = |denied| club.discord.world().channels.get_mut(CHANNEL).unwrap().denied = denied;
    check(&format!(" Bot {TOKEN}\r\n")).ok().says("#games of Dice Club").says("can host");

    check("").exits(1).says("Set ROLLBOOK_DISCORD_TOKEN");
    check("an-old-one").exits(1).says("Discord refuses the token").never_says("an-old-one");
    assert_eq!(club.discord.take_refusals("401"), 1);
    deny(SEND_MESSAGES);
    check(TOKEN).exits(1).says("give the bot: Send Messages.");
    deny(CREATE_PUBLIC_THREADS);
    check(TOKEN).ok().says("no thread until you give the bot: Create Public Threads.");
    deny(VIEW_CHANNEL);
    let invitation =
        format!("{APPLICATION}&scope=bot+applications.commands&permissions={INVITED_WITH}");
    check(TOKEN).exits(1).says("cannot see channel").says(&invitation);
    assert!(include_str!("../../../docs/discord.md").contains(&format!("={INVITED_WITH}")));
    assert_eq!(club.discord.take_refusals("50001"), 1);
    deny(0);

    club.configure("#games", "");
    check(TOKEN).exits(1).says("id is a long number");
    club.configure("123", "");
    check(TOKEN).exits(1).says("Discord has no channel 123");
    assert_eq!(club.discord.take_refusals("10003"), 1);
    club.configure(CHANNEL, "host_roles = ['456']");
    club.discord.world().endpoint = Some("https://elsewhere.example".into());
    club.discord.world().gateway.identifies = 995;
    check(TOKEN).exits(1).says("no role 456").says("Interactions Endpoint URL").says("1,000 times");
}

#[test]
fn the_bridge_spares_its_token() {
    let mut club = Club::prepare("");
    club.spawn("run", "an-old-one").wait().exits(1).says("Discord refuses the token");
    assert_eq!(club.discord.take_refusals("401"), 1);

    club.discord.world().gateway.identifies = 995;
    let mut waiting = club.spawn("run", TOKEN);
    wait_until("it waits", || waiting.output().stderr.contains("too often today").then_some(()));
    drop(waiting);
    assert_eq!(club.discord.world().gateway.identifies, 995);

    club.discord.world().gateway.identifies = 0;
    club.start_bridge();
    club.discord.world().gateway.close(Some(4004));
    wait_until("it has ended", || club.bridge().has_ended().then_some(()));
    club.bridge().output().exits(1).says("Discord refuses the token");
}
