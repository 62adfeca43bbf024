//! What needs no server. `tests/bridges/run` tries the rest against a real one.

use tokio::sync::oneshot;

use super::connection::{WrongPassword, read_assertion};
use super::frame::{Frame, Item};
use super::lines::{ChatLine, Outcome, Reader, Writer};
use super::queue::{Letter, Queue};
use super::requests::{Heard, hear, shows_registered};
use super::rooms::Rooms;
use super::{Config, plain};
use crate::chat::{Account, Button, Delivery, Message, Row, Span, Weight};

fn config(more: &str) -> Config {
    toml::from_str(&format!("name = 'Roll Bot'\n{more}")).unwrap()
}

/// The room `games`, where the bot has this rank.
fn rooms(rank: char) -> Rooms {
    let users = format!("6,{rank}Roll Bot, Ann, Mr Big@!,+Vic,!Mute,*Other");
    let init = format!(">games\n|init|chat\n|users|{users}\n|c:|1| Ann|.join\n|l| Ann");
    let Ok([Item::Entered(users)]) = <[Item; 1]>::try_from(Frame::parse(&init).items) else {
        panic!("the backlog was read")
    };
    let mut rooms = Rooms::new("Roll Bot");
    rooms.add("Games", users);
    rooms
}

fn note(rooms: &mut Rooms, line: &str) {
    Frame::parse(line).items.iter().for_each(|item| rooms.note("games", item));
}

fn text(words: &str) -> Message {
    Message { lines: vec![vec![Span::Text(words.into())]], ..Message::default() }
}

fn person(id: &str) -> Reader {
    Reader::Person { id: id.into(), is_in_pm: false }
}

fn write(rooms: &Rooms, reader: &Reader, message: Message) -> Vec<String> {
    let (room, has_html) = (rooms.get("games").unwrap(), rooms.takes_html("games"));
    let lines = Writer { room, bot: "rollbot", prefix: ".", has_html }.write(reader, &[message]);
    lines.iter().map(ChatLine::frame).collect()
}

#[test]
fn only_lines_meant_for_the_bot_are_requests() {
    let cases = [
        (">games\n|c:|1| Ann|/me in", "ann public join"),
        (">games\n|c:|1| ANN|/me  In!", "ann public join"),
        (">games\n|c:|1| Mr Big|/me out", "mrbig public leave"),
        (">games\n|c:|1|+Vic|.say a|b", "vic public host say a|b"),
        (">games\n|c:|1| Ann|/me in trouble", ""),
        (">games\n|c:|1| Ann|...well", ""),
        (">games\n|c:|1|*Other|.join", ""),
        (">games\n|c|~|.join", ""),
        (">elsewhere\n|c:|1| Ann|.join", ""),
        ("|pm| Ann| Roll Bot|suspect V\u{2060}ic", "ann suspect Vic"),
        ("|pm| Vic| Roll Bot| .start", "vic host start"),
        ("|pm| Ann| Roll Bot|/botmsg #games rebel", "ann rebel"),
        ("|pm| Ann| Roll Bot|/html rebel <i>[sent offline]</i>", ""),
        ("|pm| Roll Bot| Ann|help", ""),
        ("|pm| Mute| Roll Bot|say hello", "outsider"),
        ("|pm|@Zed| Roll Bot|/botmsg #games start", "outsider"),
    ];
    for (frame, expected) in cases {
        let Frame { room, items } = Frame::parse(frame);
        let heard = match hear(&config(""), &rooms('*'), &room, &items[0]) {
            None => String::new(),
            Some(Heard::Outsider(_)) => "outsider".into(),
            Some(Heard::Asked(asked)) => {
                let request = asked.request;
                assert_eq!(request.channel.as_deref(), Some("Games"));
                let public = if request.is_public { " public" } else { "" };
                let host = if request.trusted_in == ["Games"] { " host" } else { "" };
                format!("{}{public}{host} {}", request.account.id, request.words)
            }
        };
        assert_eq!(heard, expected, "{frame}");
    }
}

#[test]
fn whois_vouches_only_for_the_name_that_was_asked_about() {
    let whois = "<strong><small> </small>A&#x2f;n&apos;n</strong> <br />Rooms: games";
    assert!(shows_registered("ann", whois));
    assert!(!shows_registered("bob", whois));
    assert!(!shows_registered("ann", &whois.replace("<br />", "<br />(Unregistered)<br />")));
}

#[test]
fn a_wrong_password_is_told_from_a_passing_refusal() {
    assert_eq!(read_assertion("Bot", r#"]{"assertion":"a,b;c"}"#).unwrap(), "a,b;c");
    for (reply, is_final) in [
        (r#"]{"actionsuccess":false,"assertion":false}"#, true),
        (r#"]{"actionerror":"Wrong password."}"#, true),
        (r#"]{"actionsuccess":true,"assertion":";;Try later."}"#, false),
        ("<html>", false),
    ] {
        assert_eq!(read_assertion("Bot", reply).unwrap_err().is::<WrongPassword>(), is_final);
    }
}

#[test]
fn bad_settings_are_named() {
    config("hosts = ' '\nprefix = '-r'").validate().unwrap();
    for line in ["prefix = '/'", "prefix = ''", "hosts = 'voice'", "address = 'x'", "login = ''"] {
        let error = config(line).validate().unwrap_err().to_string();
        assert!(error.contains(&format!("{} must", line.split(' ').next().unwrap())), "{error}");
    }
}

#[test]
fn players_words_set_off_nothing_in_plain_text() {
    for (words, expected) in [
        ("/ban Zed", "• /ban Zed"),
        (" !dt\n/ban Zed", "• !dt /ban Zed"),
        (">> 1", "• >> 1"),
        (".kick Zed", "• .kick Zed"),
        ("a **b** [[c]] <<d>> Spoiler: e", "a *¦*b*¦* [¦[c]] <¦<d>> Spoiler¦: e"),
        ("ann, Anna and mr big\u{3164}", "a¦nn, Anna and m¦r big\u{fffd}"),
    ] {
        let expected = format!("games|{}", expected.replace('¦', "\u{2060}"));
        assert_eq!(write(&rooms(' '), &Reader::Room, text(words)), [expected]);
    }
    assert_eq!(write(&rooms(' '), &person("ann"), text("/ban Vic")), ["|/pm ann, • /ban Vic"]);
}

#[test]
fn long_text_is_split_with_nothing_lost() {
    let words = format!("{} {}", "word ".repeat(300), "/🎲".repeat(900));
    let lines = plain::pack(&text(&words).lines, ".");
    assert!(lines.iter().all(|line| line.encode_utf16().count() <= 1000 && !line.starts_with('/')));
    assert_eq!(lines.concat().replace([' ', '•'], ""), words.replace(' ', ""));
}

#[test]
fn a_box_escapes_everything_and_leaves_mentions_to_a_line_of_their_own() {
    let mut message = text("<i>\"Click here\"");
    message.lines.push(vec![Span::Mention(Account { id: "ann".into(), name: "Ann".into() })]);
    let (label, help, command) = ("Here".into(), "\">".into(), "rebel".into());
    let button = Button { label, help, command, weight: Weight::Plain, ask: None };
    message.rows.push(Row::Buttons(vec![button]));
    let expected = "games|/addhtmlbox <div>&lt;i&gt;&quot;Click &#104;ere&quot;</div>\
        <div style=\"margin-top:4px\"><button class=\"button\" title=\"&quot;&gt;\" name=\"send\" \
        value=\"/msgroom games, /botmsg rollbot, #games rebel\">&#72;ere</button></div>";
    assert_eq!(write(&rooms('*'), &Reader::Room, message), [expected, "games|Ann"]);
}

#[test]
fn a_board_is_edited_until_it_is_out_of_sight() {
    let mut rooms = rooms('*');
    let board = |rooms: &Rooms| write(rooms, &Reader::Board("AB12".into()), text("x")).concat();
    assert!(board(&rooms).starts_with("games|/adduhtml ab12p0, "));
    note(&mut rooms, "|c:|1|*Roll Bot|/uhtml ab12p0,x");
    assert!(board(&rooms).starts_with("games|/changeuhtml ab12p0, "));
    note(&mut rooms, &"|c:|1| Ann|hello\n".repeat(31));
    assert!(board(&rooms).starts_with("games|/adduhtml ab12p0, "));
    note(&mut rooms, "|N| Roll Bot|rollbot");
    assert_eq!(board(&rooms), "");
}

fn post(queue: &mut Queue, reader: Reader, words: &str) -> oneshot::Receiver<Delivery> {
    let (done, delivered) = oneshot::channel();
    queue.push(Letter::new("games", reader, text(words), Some(done)));
    delivered
}

fn drain(queue: &mut Queue, rooms: &Rooms) -> Vec<String> {
    let next = || {
        let line = queue.next_line(rooms, ".")?;
        queue.settle(Outcome::Echoed(String::new()));
        Some(line.text)
    };
    std::iter::from_fn(next).collect()
}

#[test]
fn prompts_go_first_and_wait_for_an_absent_player() {
    let (mut rooms, mut queue) = (rooms(' '), Queue::default());
    let _news = ["one", "two"].map(|words| post(&mut queue, Reader::Room, words));
    for id in ["vic", "vic", "ann"] {
        queue.push(Letter::new("games", person(id), text("Done."), None));
    }
    drop(post(&mut queue, person("ann"), "Withdrawn."));
    let mut prompts = ["zed", "ann"].map(|id| post(&mut queue, person(id), "Choose."));
    let expected = ["/pm ann, Done. Choose.", "one", "two", "/pm vic, Done."];
    assert_eq!(drain(&mut queue, &rooms), expected);
    assert!(prompts[0].try_recv().is_err() && matches!(prompts[1].try_recv(), Ok(Delivery::Done)));

    note(&mut rooms, "|J| Zed");
    assert_eq!(drain(&mut queue, &rooms), ["/pm zed, Choose."]);
}

#[test]
fn refused_html_goes_as_text() {
    let (rooms, mut queue) = (rooms('*'), Queue::default());
    let _delivered = post(&mut queue, person("ann"), "Choose.");
    assert!(queue.next_line(&rooms, ".").unwrap().text.starts_with("/sendprivatehtmlbox ann, "));
    queue.settle(Outcome::Refused("Access denied.".into()));
    assert_eq!(drain(&mut queue, &rooms), ["/pm ann, Choose."]);
}
