//! Who may do what and where, and what becomes of their words.

use rollbook_tests::{Person, wait_until};

use crate::club::{Club, labels, link_in};
use crate::mock::*;

#[test]
fn a_table_has_a_thread_in_which_words_stay_text() {
    let club = Club::open("threads = true");
    let (name, mut host) = ("**@everyone** _x_", club.host());
    let words = format!(
        "<@{}> <@&{HOST_ROLE}> @here ||a|| `b` \\* [c](https://d.example) discord.gg/e",
        host.account.id
    );
    let (board, _) = club.sign_up("freeform turn=10m name=\"# <@1> ~~f~~\"", &[name, "Bob"]);
    let thread = club.read("Sign-up is open").channel;
    assert_eq!((&*board.channel, &thread), (CHANNEL, &board.id));
    assert_eq!(club.discord.world().channels[&thread].name, "# <@1> ~~f~~");
    let mut user = club.user(name);
    (host.channel, user.channel) = (thread.clone(), thread.clone());

    host.rb("start").says("Done");
    host.rb("ask Why?").says("Done");
    let call = club.read("Waiting on «<@");
    let panel = user.press(&call, "Your move").says("Why?");
    user.press(&panel, "Answer").write(&words).says(&words);
    assert!(club.discord.world().public().all(|it| !it.content.contains("d.example")));
    let doubt = host.rb("reveal").says("Not everybody has answered");
    host.press(&doubt, "Confirm").says("Done");
    assert_eq!(club.read(&words).channel, thread);

    user.command("say", "").write(&format!("> Said {words}")).says("Sent");
    user.rb("whisper Bob, Between us").says("Sent");
    let whisper = club.wait("Bob is told", |world| {
        world.messages.iter().find(|it| it.content.contains("to you: Between us")).cloned()
    });
    assert_eq!(whisper.only_for, Some(club.user("Bob").account.id));
    let mut panel = host.rb("host").answer();
    let mut narrating = host.press(&panel, "Narrate");
    // From a menu, it takes one more press.
    if narrating.callback()["type"] != 9 {
        panel = narrating.answer();
        narrating = host.press(&panel, &labels(&panel)[0]);
    }
    narrating.write(&format!("{}\n# Told {words}", "*g* ".repeat(900))).answer();
    club.read(&format!("# Told {words}"));
    club.read(&format!("> Said {words}"));
    club.read(name);
    let world = club.discord.world();
    assert_eq!(world.public().map(|it| it.shown().matches("*g*").count()).sum::<usize>(), 900);
    let mut pinged: Vec<_> = world.messages.iter().flat_map(|message| &message.pinged).collect();
    pinged.retain(|id| ![&user.account.id, &club.user("Bob").account.id].contains(id));
    assert_eq!(pinged, [""; 0]);
    assert!(world.messages.iter().all(|message| !message.shown().contains("«block»")));
    drop(world);

    // A moderator deletes the board and the thread, and the game goes on in the channel.
    host.channel = CHANNEL.into();
    club.discord.world().messages.retain(|message| message.id != board.id);
    club.discord.world().channels.remove(&thread);
    let (mut lost_board, mut lost_thread) = (0, 0);
    host.rb("ask And now?").says("Done");
    wait_until("the bot has missed both", || {
        lost_board += club.discord.take_refusals("10008");
        lost_thread += club.discord.take_refusals("10003");
        let world = club.discord.world();
        let here = || world.public().filter(|it| it.channel == CHANNEL);
        let is_back = here().any(|it| it.content.contains("[Watch]"))
            && here().any(|it| it.pinged.len() == 2);
        (is_back && world.refusals.is_empty()).then_some(())
    });
    assert_eq!((lost_board, lost_thread), (1, 1));
}

#[test]
fn hosts_are_known_by_role_or_permission_and_players_by_id() {
    let club = Club::open("");
    let (mut ann, mut manager) = (club.user("Ann"), club.user("Max"));
    manager.account.permissions = MANAGE_GUILD;
    ann.account.permissions = SEND_MESSAGES;
    ann.command("new", "swarm").says("Only those whom this chat trusts");
    assert_eq!(manager.suggestions("new", "foll"), ["follow-the-leader"]);
    assert_eq!(ann.suggestions("rb", "sta"), ["standings"]);
    ann.rb("help").says("«`/rb join`»");
    manager.channel = OTHER_CHANNEL.into();
    manager.command("new", "swarm").says(&format!("Games are played in «<#{CHANNEL}>»"));
    manager.channel = CHANNEL.into();
    manager.command("new", "freeform turn=10m").says("You are the host");

    ann.command("join", "").says("You are in, as Ann.");
    club.host().rb("start").says("Done");
    manager.rb("ask-for-choice Which door? red, blue").says("Done");
    let mut impostor = club.user("Mallory");
    (impostor.account.name, ann.account.name) = ("Ann".into(), "Annie".into());
    impostor.rb("answer red").says("You have no seat");
    ann.command("move", "").says("Which door?");
    assert_eq!(ann.suggestions("rb", "answer b"), ["answer blue"]);

    for _ in 0..2 {
        club.discord.world().chat(&ann.account.id, CHANNEL, &format!("<@{BOT}> answer red"));
    }
    assert_eq!(club.read("nothing was played").pinged, [ann.account.id.clone()]);
    let link = link_in(&ann.command("link", "").answer(), "Your private link");
    let elsewhere = Person::without_a_server();
    assert_eq!(elsewhere.status(&link)["waiting_on"][0], "Ann");
    elsewhere.run(&format!("move {link} answer blue")).ok();
    manager.rb("reveal").says("Done");
    club.read("Ann answers: blue");
    let world = club.discord.world();
    assert_eq!(world.public().filter(|it| it.content.contains("nothing was played")).count(), 1);
    assert!(world.public().all(|it| !it.content.contains(&link)));
}
