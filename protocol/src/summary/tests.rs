use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::game::Bot;
use crate::sandbox::Sandbox;
use crate::wire::Settings;
use crate::{Hash, MemberId};

const FORMATS: [Format; 3] = [Format::Text, Format::Markdown, Format::BbCode];
const NAMES: [&str; 5] = ["Ann", "[img]x[/img]", "@everyone", "<b>*Di*</b>", "Ed"];

fn started() -> Sandbox {
    let settings = Settings { game: "follow-the-leader".into(), ..Settings::default() };
    let mut sandbox = Sandbox::open(&Games::stock(), &settings, Hash([7; 32]), false).unwrap();
    NAMES.iter().for_each(|name| _ = sandbox.join(name).unwrap());
    sandbox.type_in(MemberId(0), "start").unwrap();
    sandbox
}

fn play_one_move(sandbox: &mut Sandbox, bot: &mut Bot) {
    let state = sandbox.state();
    match state.waiting_on().first() {
        Some(seat) => sandbox.play(state.holder(seat), state.bot_move(seat, bot).unwrap()),
        None => sandbox.wait(),
    }
    .unwrap();
}

fn finished() -> Sandbox {
    let (mut sandbox, mut bot) = (started(), Bot::new(Hash::ZERO));
    while sandbox.state().outcome().is_none() {
        play_one_move(&mut sandbox, &mut bot);
    }
    sandbox
}

fn told(sandbox: &Sandbox, chat: &[ChatMessage], round: Option<u32>, format: Format) -> String {
    summary(&Games::stock(), &sandbox.records, chat, round, format).unwrap()
}

fn message(channel: Channel, text: Option<&str>) -> ChatMessage {
    let (name, text) = ("Ann".parse().unwrap(), text.map(Into::into));
    ChatMessage { cursor: 1, number: None, from: MemberId(1), name, channel, text, salt: None }
}

#[test]
fn a_running_game_is_told_as_a_spectator_sees_it_and_an_ended_one_in_full() {
    let mut sandbox = started();
    play_one_move(&mut sandbox, &mut Bot::new(Hash::ZERO));
    assert!(!sandbox.records.last().unwrap().openings.is_empty());
    let with_openings = told(&sandbox, &[], None, Format::Text);
    sandbox.records.iter_mut().for_each(|record| record.openings.clear());
    assert_eq!(with_openings, told(&sandbox, &[], None, Format::Text));
    assert!(!with_openings.contains("secretly"));
    assert!(told(&finished(), &[], None, Format::Text).contains("Ann secretly"));
}

#[test]
fn a_round_holds_its_own_lines_and_the_standings() {
    let sandbox = finished();
    let round = told(&sandbox, &[], Some(1), Format::Text);
    assert_eq!(round.matches("== Round ").count(), 1);
    assert!(round.contains("== Round 1:") && round.contains("== Standings =="), "{round}");
    assert!(!round.contains("Ann joins") && !round.contains("The seed was"));
    assert!(told(&sandbox, &[], Some(0), Format::Text).contains("Ann joins."));
    let refusal = summary(&Games::stock(), &sandbox.records, [], Some(999), Format::Text);
    assert!(refusal.unwrap_err().reason.starts_with("There is no round 999"));
}

#[test]
fn bbcode_has_the_rolls_in_a_spoiler_under_the_post_and_no_other_chat() {
    let sandbox = finished();
    let rolls = |record: &&Record| {
        let events = record.entry().unwrap().events;
        events.iter().any(|event| matches!(event, Event::Rolled(_)))
    };
    let seq = sandbox.records.iter().rfind(rolls).unwrap().seq;
    let chat = [
        message(Channel::Post(seq), Some("I strike.[/quote]")),
        message(Channel::Post(1), None),
        message(Channel::Private(MemberId(2)), Some("psst")),
    ];
    let text = told(&sandbox, &chat, None, Format::BbCode);
    assert!(text.contains("[quote][b]Ann writes:[/b]\nI strike.［/quote］[/quote]\n\n[spoiler]"));
    assert!(text.matches("writes:").count() == 1 && !text.contains("psst"));
}

#[test]
fn names_and_posts_act_as_no_markup() {
    let (sandbox, post) = (finished(), "# Hi <@123>\n- [x](y) `z`\n1. @here");
    for format in FORMATS {
        let text = told(&sandbox, &[message(Channel::Post(1), Some(post))], None, format);
        assert!(!text.contains(['@', '<']) && !text.contains("[img]"), "{text}");
    }
    let escaped = "\\# Hi ＜＠123\\>\n\\- ［x］(y) \\`z\\`\n1\\. ＠here";
    assert_eq!(Format::Markdown.escape(post), escaped);
    assert!(!told(&sandbox, &[], None, Format::Markdown).contains("*Di*"));
}

#[test]
fn a_format_is_read_as_typed() {
    assert_eq!(" BB Code".parse(), Ok(Format::BbCode));
    assert!("html".parse::<Format>().unwrap_err().contains("text, markdown or bbcode"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_special_character_is_left_active(text in "[\\\\*_`~|@<>\\[\\]a1 \n\u{1b}\u{200b}]{0,24}") {
        for format in FORMATS {
            let active = format.escape(&text).contains(['@', '<', '[', ']', '\u{1b}']);
            prop_assert!(!active);
        }
        let markdown = Format::Markdown.escape(&text);
        let mut chars = markdown.chars();
        while let Some(c) = chars.next() {
            prop_assert!(!"*_`~|>".contains(c));
            if c == '\\' {
                prop_assert!(chars.next().is_some_and(|next| next.is_ascii_punctuation()));
            }
        }
    }
}
