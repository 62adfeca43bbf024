//! A notice in each receiver's format. Players' words stay plain text in all of them.

use rollbook_protocol::wire::WebhookFormat;
use serde_json::{Value, json};

use super::Notice;

/// Discord's limit on a message's `content`.
const DISCORD_CHARS: usize = 2000;
/// Slack's limit on the text of a section.
const SLACK_CHARS: usize = 3000;
/// Both services' ids are far shorter, and 64 mentions of this length fit in either limit.
pub(crate) const MENTION_CHARS: usize = 20;

impl Notice {
    pub(super) fn payload(&self, format: WebhookFormat) -> Value {
        match format {
            WebhookFormat::Discord => self.for_discord(),
            WebhookFormat::Slack => self.for_slack(),
            _ => json!(self),
        }
    }

    fn headline(&self) -> String {
        format!("{} {}: {}", self.game, self.table, self.text)
    }

    fn mentions(&self, valid: impl Fn(&str) -> bool) -> Vec<&str> {
        let mut ids: Vec<&str> = self
            .players
            .iter()
            .filter_map(|player| player.mention.as_deref())
            .filter(|id| valid(id))
            .collect();
        ids.sort_unstable();
        ids.dedup();
        ids.truncate(rollbook_protocol::limits::SEATS);
        ids
    }

    /// The only part with live markup. Both services write mentions and links alike.
    fn footer(&self, mentions: &[&str]) -> String {
        let link = self.url.iter().map(|url| format!("<{url}>"));
        mentions.iter().map(|id| format!("<@{id}>")).chain(link).collect::<Vec<_>>().join(" ")
    }

    fn for_discord(&self) -> Value {
        // One id that is no snowflake would have the whole message refused.
        let users = self.mentions(|id| id.parse::<i64>().is_ok());
        let footer = self.footer(&users);
        let escape = |c: char| match c {
            '@' => "@\u{200b}".into(),
            '\\' | '*' | '_' | '~' | '`' | '|' | '<' | '>' | '[' | ']' | '#' | '/' | ':' => {
                format!("\\{c}")
            }
            _ => c.to_string(),
        };
        let text = fit(&self.headline(), escape, DISCORD_CHARS.saturating_sub(footer.len() + 1));
        json!({ "content": format!("{text}\n{footer}").trim_end(), "allowed_mentions": { "parse": [], "users": users } })
    }

    fn for_slack(&self) -> Value {
        let footer = self.footer(&self.mentions(|id| id.starts_with(['U', 'W'])));
        let escape = |c: char| match c {
            '&' => "&amp;".into(),
            '<' => "&lt;".into(),
            '>' => "&gt;".into(),
            '@' => "@\u{200b}".into(),
            _ => c.to_string(),
        };
        let text = fit(&self.headline(), escape, SLACK_CHARS);
        let mut blocks = vec![
            json!({ "type": "section", "text": { "type": "plain_text", "text": text, "emoji": false } }),
        ];
        if !footer.is_empty() {
            blocks.push(json!({ "type": "section", "text": { "type": "mrkdwn", "text": footer, "verbatim": true } }));
        }
        // `text` is what a phone shows. It is read as markup, so it holds no player's words.
        json!({ "text": format!("{} {} {footer}", self.game, self.table).trim_end(), "blocks": blocks })
    }
}

/// Escapes `text`, and cuts it between characters so that it has at most `room` UTF-16 units.
fn fit(text: &str, escape: impl Fn(char) -> String, room: usize) -> String {
    let (mut fitted, mut used) = (String::new(), 0);
    for piece in text.chars().map(escape) {
        used += piece.encode_utf16().count();
        if used >= room {
            return fitted + "…";
        }
        fitted += &piece;
    }
    fitted
}

#[cfg(test)]
mod tests {
    use super::super::{Addressee, Kind};
    use super::*;

    fn notice(text: &str, mentions: impl IntoIterator<Item = String>) -> Notice {
        let addressee =
            |mention| Addressee { name: "Ann".parse().unwrap(), mention: Some(mention) };
        Notice {
            kind: Kind::YourMove,
            table: "0123456789".parse().unwrap(),
            game: "Swarm".into(),
            url: Some("https://dice.example/t/0123456789".into()),
            text: text.into(),
            players: mentions.into_iter().map(addressee).collect(),
            deadline: None,
        }
    }

    const HOSTILE: &str = "@everyone <@1> <!here> **b** [x](http://y) &";

    #[test]
    fn discord_gets_no_markup_and_only_the_mentions_that_players_set() {
        let payload = notice(HOSTILE, ["42".into(), "U123".into()]).payload(WebhookFormat::Discord);
        assert_eq!(
            payload["content"],
            "Swarm 0123456789\\: @\u{200b}everyone \\<@\u{200b}1\\> \\<!here\\> \\*\\*b\\*\\* \\[x\\](http\\:\\/\\/y) &\n\
             <@42> <https://dice.example/t/0123456789>"
        );
        assert_eq!(payload["allowed_mentions"], json!({ "parse": [], "users": ["42"] }));
    }

    #[test]
    fn slack_gets_players_words_only_as_plain_text() {
        let payload = notice(HOSTILE, ["42".into(), "U123".into()]).payload(WebhookFormat::Slack);
        let footer = "<@U123> <https://dice.example/t/0123456789>";
        assert_eq!(payload["text"], format!("Swarm 0123456789 {footer}"));
        assert_eq!(payload["blocks"][0]["text"]["type"], "plain_text");
        assert_eq!(
            payload["blocks"][0]["text"]["text"],
            "Swarm 0123456789: @\u{200b}everyone &lt;@\u{200b}1&gt; &lt;!here&gt; **b** [x](http://y) &amp;"
        );
        assert_eq!(payload["blocks"][1]["text"]["text"], footer);
    }

    #[test]
    fn the_longest_notice_fits_each_service_and_keeps_every_mention() {
        let length = |value: &Value| value.as_str().unwrap().encode_utf16().count();
        let text = "🎲<".repeat(2000);
        let discord = notice(&text, (0..64).map(|n| (i64::MAX - n).to_string()))
            .payload(WebhookFormat::Discord);
        assert!(length(&discord["content"]) <= 2000);
        assert_eq!(discord["content"].as_str().unwrap().matches("<@9").count(), 64);
        let slack =
            notice(&text, (0..64).map(|n| format!("U{n:019}"))).payload(WebhookFormat::Slack);
        assert!((0..2).all(|block| length(&slack["blocks"][block]["text"]["text"]) <= 3000));
    }
}
