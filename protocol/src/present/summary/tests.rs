use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::game::Bot;
use crate::record::Pace;
use crate::sim::sandbox::Sandbox;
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
    asked(sandbox, chat, Wanted { round, format, ..Wanted::default() })
}

fn asked(sandbox: &Sandbox, chat: &[ChatMessage], wanted: Wanted) -> String {
    summary(&Games::stock(), &sandbox.records, chat, wanted).unwrap()
}

/// Two players at a table of release 1's rules, under a host who does not play.
fn duel(game: &str, pace: Pace) -> Sandbox {
    let settings = Settings { game: game.into(), pace, ..Settings::default() };
    let games = Games::stock().only(game, Some(1)).unwrap();
    let mut sandbox = Sandbox::open(&games, &settings, Hash([7; 32]), false).unwrap();
    ["Ann", "مريم"].iter().for_each(|name| _ = sandbox.join(name).unwrap());
    sandbox.type_in(MemberId(0), "start").unwrap();
    sandbox
}

fn section<'a>(text: &'a str, heading: &str) -> Vec<&'a str> {
    let (_, rest) = text.split_once(&format!("== {heading} ==\n\n")).expect(text);
    rest.lines().take_while(|line| !line.is_empty()).collect()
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
    let refusal = summary(
        &Games::stock(),
        &sandbox.records,
        [],
        Wanted { round: Some(999), ..Wanted::default() },
    );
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
    assert!(text.contains("[quote][b]Ann writes:[/b]\nI strike.［/quote］[/quote]\n\n"));
    let under_post = text.split_once("I strike.").unwrap().1;
    assert!(under_post.matches("[spoiler]").count() >= 1 && !under_post.contains("]\n\n[spoiler]"));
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
fn a_rounds_standings_hold_nothing_of_the_next_though_one_entry_has_both() {
    let mut sandbox = duel("hunger-games", Pace::Post);
    let (ann, other) = (MemberId(1), MemberId(2));
    sandbox.type_in(ann, "pass").unwrap();
    sandbox.type_in(ann, "orders مريم").unwrap();
    sandbox.type_in(other, "pass").unwrap();
    let is_hurt = |sandbox: &Sandbox| {
        let board = sandbox.state().table_view().board.unwrap();
        board.cards().any(|card| card.gauges[0].value < card.gauges[0].full)
    };
    // Ann's standing orders are played in the entry that ends the round before.
    while !is_hurt(&sandbox) {
        sandbox.type_in(other, "pass").unwrap();
    }
    let round = sandbox.state().table_view().board.unwrap().round;
    let (past, now) = (Some(round - 1), Some(round));
    let [past, now] = [past, now].map(|round| told(&sandbox, &[], round, Format::Text));
    assert_eq!(past.matches("500/500").count(), 2, "{past}");
    assert_eq!(now.matches("500/500").count(), 1, "{now}");
    let deadline = |text: &str| text.lines().last().unwrap().to_owned();
    assert!(deadline(&now).starts_with("Next deadline: ") && deadline(&now).ends_with(" UTC."));
    assert_eq!(deadline(&past), deadline(&now));
}

#[test]
fn a_choice_comes_before_its_rolls_and_a_name_keeps_its_place() {
    let mut sandbox = duel("hunger-games", Pace::Live);
    sandbox.type_in(MemberId(1), "attack مريم").unwrap();
    let name = "\u{200e}مريم\u{200e}";
    let text = told(&sandbox, &[], Some(1), Format::Text);
    let at = |part: &str| text.find(part).expect(&text);
    assert!(at(&format!("Ann attacks {name}: ")) < at("(Rolls: Ann, attack: "));
    assert!(text.contains(&format!("\n{name}: ")) && !text.contains("deadline"), "{text}");

    let reading = sandbox.records.last().unwrap().read(&sandbox.state().id()).unwrap();
    let story = sandbox.state().roster().lines(&reading);
    assert_eq!(story[0].text, format!("Ann chooses: attack {name}."));
    assert!(story[0].choice && story[2].text.starts_with(&format!("{name}, defence: ")));
}

#[test]
fn a_finished_game_ends_with_everybodys_placing() {
    let sandbox = finished();
    let (text, table) = (told(&sandbox, &[], None, Format::Text), sandbox.state().table_view());
    let (placings, winner) = (section(&text, "Placings"), &table.placings.unwrap()[0][0]);
    assert_eq!(placings.len(), NAMES.len(), "{text}");
    assert!(
        placings[0].starts_with(&format!("1st: {}", Format::Text.escape(winner.name.as_str())))
    );
    assert!(!told(&sandbox, &[], Some(1), Format::Text).contains("Placings"));
}

#[test]
fn a_recap_is_a_few_lines_and_tells_each_loss_once() {
    let sandbox = finished();
    let recap = |round| asked(&sandbox, &[], Wanted { round, recap: true, ..Wanted::default() });
    let rounds: Vec<String> =
        (1..=sandbox.state().table_view().board.unwrap().round).map(Some).map(recap).collect();
    let game = recap(None);
    for text in rounds.iter().chain([&game]) {
        assert!(text.lines().filter(|line| !line.is_empty()).count() <= 10, "{text}");
        assert!(!text.contains("Rolls") && !text.contains("secretly"), "{text}");
    }
    let losses = rounds.iter().flat_map(|text| text.lines());
    let losses = losses.filter_map(|line| line.strip_prefix("Out this round: "));
    assert_eq!(
        losses.flat_map(|line| line.split(" and ")).flat_map(|part| part.split(", ")).count(),
        4
    );
    assert!(rounds[0].contains("Still in: ") && game.contains(" wins.") && game.contains("1st: "));

    let mut following = Recaps::new(&Games::stock(), &sandbox.records[0]).unwrap();
    let followed = sandbox.records.iter().flat_map(|record| following.add(record).unwrap());
    let followed: Vec<String> = followed.collect();
    assert_eq!(followed.len(), rounds.len());
    for (followed, asked) in followed.iter().zip(&rounds) {
        assert!(followed.lines().all(|line| asked.contains(line)), "{followed}\n{asked}");
    }
}

#[test]
fn a_wars_recap_goes_by_days_and_teams() {
    let settings = Settings { game: "team-war".into(), ..Settings::default() };
    let mut sandbox = Sandbox::open(&Games::stock(), &settings, Hash([7; 32]), false).unwrap();
    (1..=8).for_each(|n| _ = sandbox.join(&format!("Pat {n}")).unwrap());
    sandbox.type_in(MemberId(0), "start").unwrap();
    let mut bot = Bot::new(Hash::ZERO);
    while sandbox.state().outcome().is_none() {
        play_one_move(&mut sandbox, &mut bot);
    }
    let recap = |round| asked(&sandbox, &[], Wanted { round, recap: true, ..Wanted::default() });
    let (first, game) = (recap(Some(1)), recap(None));
    assert!(first.contains("Red: Pat") && first.contains("Blue: Pat"), "{first}");
    let is_a_teams = |line: &str| line.ends_with(" win.") && line.contains(": Pat");
    assert!(game.contains(" days.") && game.lines().any(is_a_teams), "{game}");
}

#[test]
fn a_split_summary_loses_nothing_and_cuts_between_entries() {
    let sandbox = finished();
    let chat =
        [message(Channel::Post(9), Some(&format!("{CUT}\n{}", "🎲 [b]a_b[/b]. ".repeat(400))))];
    for (format, most) in FORMATS.into_iter().flat_map(|format| [(format, 200), (format, 2000)]) {
        let wanted = Wanted { format, split: Some(most), ..Wanted::default() };
        let text = asked(&sandbox, &chat, wanted);
        assert_eq!(text.matches('🎲').count(), 400);
        for part in parts(&text) {
            assert!((1..most).contains(&part.encode_utf16().count()), "{part}");
            assert!(
                format != Format::BbCode
                    || nests(&part.replace("spoiler]", "i]").replace("u]", "i]"))
            );
        }
    }
    let whole = told(&sandbox, &[], None, Format::Text);
    let split = asked(&sandbox, &[], Wanted { split: Some(2000), ..Wanted::default() });
    let lines = |text: &str| -> Vec<String> {
        text.lines().filter(|line| !line.is_empty() && *line != CUT).map(Into::into).collect()
    };
    assert!(parts(&split).count() > 1 && lines(&split) == lines(&whole));
    assert!(parts(&split).all(|part| !part.starts_with("(Rolls") && !part.ends_with("==")));
}

#[test]
fn a_writer_gives_its_text_as_it_goes() {
    let (sandbox, games) = (finished(), Games::stock());
    let mut writer = Writer::new(&games, &sandbox.records[0], true, Wanted::default()).unwrap();
    let mut text = String::new();
    for record in &sandbox.records {
        writer.add(record, None).unwrap();
        text += &writer.take();
    }
    let rest = writer.finish().unwrap();
    assert!(rest.starts_with("\n\n== Standings"), "{rest}");
    assert_eq!(text + &rest, told(&sandbox, &[], None, Format::Text));
}

#[test]
fn a_link_in_markdown_has_no_backslash() {
    for (text, escaped) in [
        ("See https://example.com/a_b_c?x=1&y=2.", "See <https://example.com/a_b_c?x=1&y=2>."),
        ("(www.example.com/~a#b) *x*", "(<https://www.example.com/~a#b>) \\*x\\*"),
        ("http://x.org/a_(b)>@here", "<http://x.org/a_(b)>\\>＠here"),
        ("(see http://x.org/a_(b))", "(see <http://x.org/a_(b)>)"),
        ("https://x.org/@everyone", "<https://x.org/%40everyone>"),
    ] {
        assert_eq!(Format::Markdown.escape(text), escaped);
    }
}

/// A post as it stands inside its frame.
fn on_a_forum(post: &str) -> String {
    let framed = Format::BbCode.post("A", post);
    framed.strip_prefix("[quote][b]A[/b]\n").unwrap().strip_suffix("[/quote]").unwrap().into()
}

/// Whether every bracket belongs to one of the four tags, and those nest.
fn nests(text: &str) -> bool {
    let mut open = Vec::new();
    let sound = text.split('[').skip(1).all(|rest| {
        let Some((tag, _)) = rest.split_once(']') else { return false };
        let name = tag.split('=').next().unwrap().to_lowercase();
        match name.strip_prefix('/') {
            Some(name) => open.pop().as_deref() == Some(name),
            None => {
                open.push(name.clone());
                ["b", "i", "color", "quote"].contains(&name.as_str())
            }
        }
    });
    sound && open.is_empty() && text.matches('[').count() == text.matches(']').count()
}

#[test]
fn a_post_keeps_only_its_sound_tags() {
    for (post, kept) in [
        ("[B]a[/b] [url=x]b[/url]", "[B]a[/b] ［url=x］b［/url］"),
        ("[b][i]a[/b][/i]", "［b］[i]a［/b］[/i]"),
        ("[/quote]a[quote]", "［/quote］a［quote］"),
        ("[color=red;top:0]a[/color]", "［color=red;top:0］a［/color］"),
        (
            "[quote][quote][quote]a[/quote][/quote][/quote]",
            "[quote][quote]［quote］a［/quote］[/quote][/quote]",
        ),
    ] {
        assert_eq!(on_a_forum(post), kept);
    }
}

#[test]
fn a_query_is_read_or_refused() {
    let read = |query: &'static [(&'static str, &'static str)]| {
        Wanted::from_query(|key| query.iter().find(|pair| pair.0 == key).map(|pair| pair.1))
    };
    let wanted = Wanted { round: Some(2), format: Format::Text, recap: true, split: Some(2000) };
    assert_eq!(read(&[("round", "2"), ("recap", "true"), ("split", "discord")]), Ok(wanted));
    assert!(read(&[("split", "10")]).is_err() && read(&[("round", "-1")]).is_err());
}

#[test]
fn a_format_is_read_as_typed() {
    assert_eq!(" BB Code".parse(), Ok(Format::BbCode));
    assert!("html".parse::<Format>().unwrap_err().contains("text, markdown or bbcode"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn no_post_breaks_a_forums_layout(post in "(\\[/?(b|I|quote|color|spoiler|url)(=red|=\"A b\"|=)?]|\\[|]|a|\n|\u{200b}|http://a){0,16}") {
        prop_assert!(nests(&on_a_forum(&post)), "{}", on_a_forum(&post));
    }

    #[test]
    fn balanced_tags_pass_unchanged(tags in prop::collection::vec((0..5usize, "[a-z]{1,3}"), 0..6)) {
        let pairs = [("b", "b"), ("I", "i"), ("color=red", "color"), ("color=#0aF", "color"), ("quote=\"Ann\"", "quote")];
        prop_assume!(tags.iter().filter(|(tag, _)| *tag == 4).count() <= 2);
        let post = tags.iter().fold("x\ny".to_owned(), |inner, (tag, word)| {
            format!("[{}]{inner} {word}[/{}]{word}", pairs[*tag].0, pairs[*tag].1)
        });
        prop_assert_eq!(on_a_forum(&post), post);
    }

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
