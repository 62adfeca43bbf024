//! Transcripts as files: cut, edited, saved in other ways, or something else altogether.

use rollbook_protocol::audit::{Expected, audit};
use rollbook_protocol::transcript::{Transcript, Unreadable};
use serde_json::{Value, json};

use super::forger::{ANN_HIDES, FIRST_ROLLS, LAST, assert_fails, honest_game};
use super::honest::assert_incomplete;
use crate::night::{Night, assert_has, audit_text, games};

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn edited(edit: impl FnOnce(&mut Vec<Value>)) -> String {
    let mut lines = lines(&honest_game().transcript());
    edit(&mut lines);
    lines.iter().map(|line| format!("{line}\n")).collect()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_file_cut_at_any_byte_is_incomplete_or_unreadable() {
    let text = Night::lobby(&["Zoë"]).host("abort très tard").transcript();
    let (games, header) = (games(), text.find('\n').unwrap());
    for cut in 0..text.trim_end().len() {
        match Transcript::read(&text.as_bytes()[..cut]) {
            Ok(read) => assert_incomplete(&audit(&games, &read, &Expected::default()), ""),
            Err(error) => assert!(cut < header, "cut at {cut}: {error}"),
        }
    }
}

#[test]
fn a_longer_game_cut_in_or_after_any_line_is_incomplete() {
    let text = honest_game().transcript();
    let ends = text.trim_end().match_indices('\n').map(|(end, _)| end);
    let negative = text.find(":-3").unwrap() + 2;
    for cut in ends.flat_map(|end| [end, end + 40]).chain([negative]) {
        assert_incomplete(&audit_text(&text[..cut], &Expected::default()), "");
    }
    assert_incomplete(
        &audit_text(&text[..negative], &Expected::default()),
        "cut off after entry 9",
    );
}

#[test]
fn missing_entries_before_the_receipt_are_noticed() {
    let text = edited(|lines| drop(lines.remove(1 + LAST)));
    assert_incomplete(&audit_text(&text, &Expected::default()), "shows that entry 14 exists");
    let text = edited(|lines| drop(lines.remove(1 + ANN_HIDES)));
    assert_fails(
        &text,
        &Expected::default(),
        ANN_HIDES,
        "expected entry 6 here, but found entry 7",
    );
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let text = honest_game().transcript();
    let sorted = edited(|_| {});
    assert_ne!(sorted, text, "the keys are in another order");
    let pretty: String = lines(&text).iter().map(|line| format!("{line:#}\n")).collect();
    let saved = [
        sorted.into_bytes(),
        pretty.into_bytes(),
        text.replace("\":", "\" :\t").into_bytes(),
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        format!("\n\n{}", text.replace('\n', "  \n \n\n")).into_bytes(),
        text.trim_end().into(),
        text.replace('ë', "\\u00eb").into_bytes(),
        format!("\u{feff}{text}").into_bytes(),
        utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        utf16(&text, u16::to_be_bytes),
    ];
    let expected = audit_text(&text, &Expected::default()).to_string();
    for (index, bytes) in saved.iter().enumerate() {
        let report = audit(&games(), &Transcript::read(bytes).unwrap(), &Expected::default());
        assert_eq!(report.to_string(), expected, "way {index}");
    }
}

#[test]
fn readable_fields_must_agree_with_the_bytes() {
    let line = 1 + FIRST_ROLLS;
    for (pointer, value, explanation) in [
        ("/events/3/value", json!(21), "its readable event 4 is"),
        ("/events/3/who", json!("Bob"), "its readable event 4 is"),
        ("/events/4/event/points", json!(99), "its readable event 5 is"),
        ("/events/1/event/hand", json!("right"), "its readable event 2 is"),
        ("/events", json!([]), "its readable number of events is 0"),
        ("/input/by", json!(1), "its readable input is"),
        ("/at", json!(1), "its readable time is 1"),
    ] {
        let text = edited(|lines| *lines[line].pointer_mut(pointer).unwrap() = value);
        assert_fails(&text, &Expected::default(), FIRST_ROLLS, explanation);
    }
}

#[test]
fn the_header_and_the_hashes_must_agree_with_the_bytes() {
    let text = edited(|lines| lines[0]["game"] = json!("follow-the-leader"));
    assert_fails(&text, &Expected::default(), 0, "header names another table, game or key");
    let text = edited(|lines| lines[4]["raw"] = lines[3]["raw"].clone());
    assert_fails(&text, &Expected::default(), 3, "the chain gives the hash");
}

#[test]
fn another_kind_of_file_gets_a_clear_error() {
    let deep = "[".repeat(100_000);
    for (bytes, why) in [
        (&b""[..], "it is empty"),
        (b"\xef\xbb\xbf \r\n", "it is empty"),
        (b"Dear diary", "header"),
        (b"<!doctype html>", "header"),
        (b"{\"kind\":\"not_found\"}", "header"),
        (b"\x89PNG\r\n\x1a\n\0", "header"),
        (deep.as_bytes(), "header"),
    ] {
        let error = Transcript::read(bytes).unwrap_err();
        assert_has(&error, "not a Rollbook transcript");
        assert_has(&error, why);
    }
}

#[test]
fn a_later_kind_of_transcript_is_unsupported() {
    let error = Transcript::read(b"{\"rollbook_transcript\":2}").unwrap_err();
    assert!(matches!(error, Unreadable::Unsupported(2)), "{error}");
}

#[test]
fn a_bad_line_is_named() {
    let error = |text: String| Transcript::read(text.as_bytes()).unwrap_err().to_string();
    assert_eq!(
        error(edited(|lines| lines[3]["hash"] = json!("abc"))),
        "line 4 is not part of a transcript: expected 64 hex digits"
    );
    assert_has(error(honest_game().transcript() + "\nThe end"), "line 19 ");
}

#[test]
fn a_fence_around_a_transcript_is_named() {
    let text = Night::lobby(&["Ann"]).transcript();
    for (pasted, named) in [
        (format!("\n```json\n{text}```\n"), "Markdown code fence"),
        (format!("Here it is:\n```\n{text}```\n"), "Markdown code fence"),
        (format!("~~~\n{text}~~~"), "Markdown code fence"),
        (format!("{text}```\n"), "Markdown code fence"),
        (format!("[CODE]{text}[/CODE]"), "[code] tags"),
    ] {
        assert_has(Transcript::read(pasted.as_bytes()).unwrap_err(), named);
    }
}

#[test]
fn a_streamed_audit_gives_the_same_report_wherever_its_blocks_end() {
    use rollbook_protocol::audit::audit_streamed;
    use rollbook_protocol::transcript::Outline;

    let (games, expected) = (games(), Expected::default());
    let dice = Night::lobby(&["Zoë"]).host("abort 🎲🎲").transcript();
    let honest = honest_game().transcript();
    let lie = edited(|lines| drop(lines.remove(1 + ANN_HIDES)));
    let marks = [(&dice, "🎲"), (&honest, ":-3"), (&honest, "{\"receipt"), (&lie, "true")];
    for (text, mark) in marks {
        let (before, after) = text.split_at(text.find(mark).unwrap());
        let (header, before) = before.split_once('\n').unwrap();
        let wanted = audit_text(text, &expected).to_string();
        // The first block ends four bytes past 256 KiB.
        for (shift, is_wide) in [(0, false), (1, false), (2, false), (1, true)] {
            let (block, used) = match is_wide {
                true => (131_073, header.encode_utf16().count() + before.encode_utf16().count()),
                false => (262_148, header.len() + before.len()),
            };
            let padded = format!("{header}{}{before}{after}", "\n".repeat(block - used - shift));
            let bytes = if is_wide { utf16(&padded, u16::to_le_bytes) } else { padded.into() };
            let outline = Outline::read(&bytes[..]).unwrap();
            let report = audit_streamed(&games, &outline, || Ok(&bytes[..]), &expected).unwrap();
            assert_eq!(report.to_string(), wanted, "{mark} {shift} {is_wide}");
        }
    }
    let padded = honest.clone() + &"\n".repeat(600_000) + "The end";
    assert_has(Outline::read(padded.as_bytes()).unwrap_err(), "line 600018 ");
    let outline = Outline::read(honest.as_bytes()).unwrap();
    let changed = audit_streamed(&games, &outline, || Ok(padded.as_bytes()), &expected);
    assert_has(changed.unwrap_err(), "line 600018 ");
}
