//! Messages and modals as Discord's JSON, and what their components mean when they come back.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::markdown::{self, clip, units};
use crate::chat::{Ask, Button, Message, Row, Span, Weight};

const CUSTOM_ID_UNITS: usize = 100;

/// As many messages as it takes, with the rows under the last.
pub fn messages(message: &Message) -> Vec<Value> {
    let mentioned = message.lines.iter().flatten().filter_map(|span| match span {
        Span::Mention(account) => Some(&account.id),
        _ => None,
    });
    let mentioned: BTreeSet<&String> = mentioned.collect();
    let contents = markdown::contents(&message.lines);
    let last = contents.len() - 1;
    let body = |(index, content): (usize, &String)| {
        let users = mentioned.iter().filter(|id| content.contains(&format!("<@{id}>")));
        body(content, if index == last { &message.rows } else { &[] }, users.copied().collect())
    };
    contents.iter().enumerate().map(body).collect()
}

/// One message however long the board is, which notifies nobody.
pub fn board(Message { lines, rows, .. }: &Message) -> Value {
    let content = match (&markdown::contents(lines)[..], lines.split_last()) {
        // Its last line has the links.
        ([_, _, ..], Some((last, rest))) => {
            let more = vec![Span::Text("All of it: ".into()), Span::Command("board".into())];
            markdown::shortened(rest, &markdown::contents(&[more, last.clone()])[0])
        }
        (contents, _) => contents[0].clone(),
    };
    body(&content, rows, Vec::new())
}

/// Markdown of the adapter's own.
pub fn plain(content: &str) -> Value {
    body(content, &[], Vec::new())
}

fn body(content: &str, rows: &[Row], users: Vec<&String>) -> Value {
    let rows: Vec<Value> = rows.iter().enumerate().map(row).collect();
    json!({"content": content, "components": rows, "allowed_mentions": {"parse": [], "users": users}})
}

fn row((index, row): (usize, &Row)) -> Value {
    let components = match row {
        Row::Buttons(buttons) => buttons.iter().map(button).collect(),
        Row::Menu { label, options } => vec![json!({
            "type": 3,
            "custom_id": format!("menu {index}"),
            "placeholder": clip(label, 150),
            "options": options.iter().map(option).collect::<Vec<_>>(),
        })],
    };
    json!({"type": 1, "components": components})
}

fn button(button: &Button) -> Value {
    let style = match button.weight {
        Weight::Suggested => 1,
        Weight::Plain => 2,
        Weight::Dangerous => 4,
    };
    json!({"type": 2, "style": style, "label": clip(&button.label, 80), "custom_id": custom_id(button)})
}

fn option(button: &Button) -> Value {
    let mut option = json!({"label": clip(&button.label, 100), "value": custom_id(button)});
    if !button.help.is_empty() {
        option["description"] = clip(&button.help, 100).into();
    }
    option
}

/// It holds all that a press needs, so a button outlasts a restart, and a modal can open at once.
fn custom_id(Button { command, ask, .. }: &Button) -> String {
    let Some(Ask { label, max, is_long }) = ask else { return command.clone() };
    let start = format!("{command}|{max}|{}|", u8::from(*is_long));
    let label = clip(label, CUSTOM_ID_UNITS.saturating_sub(units(&start)));
    start + &label
}

/// The command of a pressed button or a picked option, and what it asks for first.
pub fn pressed(custom_id: &str) -> (&str, Option<Ask>) {
    let mut parts = custom_id.splitn(4, '|');
    let command = parts.next().unwrap_or_default();
    let mut ask = || {
        let (max, is_long) = (parts.next()?.parse().ok()?, parts.next()? == "1");
        Some(Ask { max, is_long, label: parts.next()?.into() })
    };
    (command, ask())
}

/// It comes back with the command as its `custom_id`.
pub fn modal(command: &str, ask: &Ask) -> Value {
    let style = if ask.is_long { 2 } else { 1 };
    let input = json!({"type": 4, "custom_id": "text", "style": style, "max_length": ask.max});
    let label = json!({"type": 18, "label": clip(&ask.label, 45), "component": input});
    json!({"custom_id": command, "title": "Rollbook", "components": [label]})
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_of_64_long_names_is_one_message_that_keeps_its_links() {
        let names = Span::Text(format!("{}, ", "_".repeat(32)).repeat(64));
        let link = Span::Link { label: "Watch".into(), url: "https://a/(b)".into() };
        let lines = vec![vec![Span::Strong("Swarm".into())], vec![names], vec![link]];
        let body = board(&Message { lines, ..Message::default() });
        let content = body["content"].as_str().unwrap();
        assert!((1900..=2000).contains(&units(content)) && content.starts_with("**Swarm**\n\\_"));
        assert!(content.ends_with("…\nAll of it: `/rb board`\n[Watch](<https://a/%28b%29>)"));
    }

    #[test]
    fn the_longest_button_still_says_what_to_ask() {
        let ask = Ask { label: "A|".repeat(22), max: 4000, is_long: true };
        for (command, label) in [("say".into(), ask.label.as_str()), ("x".repeat(90), "A…")] {
            let (help, weight) = (String::new(), Weight::Plain);
            let button =
                Button { label: "Go".into(), command, help, weight, ask: Some(ask.clone()) };
            let id = custom_id(&button);
            assert!(units(&id) <= CUSTOM_ID_UNITS);
            assert_eq!(pressed(&id), (&*button.command, Some(Ask { label: label.into(), ..ask })));
        }
    }
}
