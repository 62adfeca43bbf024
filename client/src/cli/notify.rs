//! Where notices go.

use rollbook_protocol::wire::{NoticeSetting, Webhook, WebhookFormat};
use serde_json::json;

use super::args::Notify;
use super::{Context, Outcome, lobby};
use crate::Session;

/// Discord takes the thread from the URL's query.
fn in_thread(webhook: &str, thread: u64) -> Option<String> {
    let mut url = url::Url::parse(webhook).ok()?;
    let others = url.query_pairs().into_owned().filter(|(key, _)| key != "thread_id");
    let others: Vec<(String, String)> = others.collect();
    url.query_pairs_mut()
        .clear()
        .extend_pairs(others)
        .append_pair("thread_id", &thread.to_string());
    Some(url.into())
}

fn likely_format(url: &str) -> WebhookFormat {
    let url = url::Url::parse(url).ok();
    let domain = format!(".{}", url.as_ref().and_then(url::Url::domain).unwrap_or_default());
    if domain.ends_with(".discord.com") || domain.ends_with(".discordapp.com") {
        WebhookFormat::Discord
    } else if domain.ends_with(".slack.com") {
        WebhookFormat::Slack
    } else {
        WebhookFormat::Json
    }
}

pub(super) fn webhook(pasted: &str, format: Option<WebhookFormat>, thread: Option<u64>) -> Webhook {
    let url = pasted.trim().trim_matches(['<', '>']).to_owned();
    let url = thread.and_then(|thread| in_thread(&url, thread)).unwrap_or(url);
    Webhook { format: format.unwrap_or_else(|| likely_format(&url)), url }
}

pub(super) fn mention(pasted: &str) -> String {
    pasted.trim().trim_matches(['<', '@', '!', '>']).into()
}

/// Each with the sentence that confirms it.
fn notice_settings(args: &Notify) -> Vec<(NoticeSetting, &'static str)> {
    let webhook = args.webhook.as_deref().map(|pasted| {
        let Webhook { format, url } = webhook(pasted, args.format, args.thread);
        let url = if args.recaps && !url.ends_with("#recaps") { url + "#recaps" } else { url };
        Webhook { format, url }
    });
    let mut settings = match (webhook, args.for_table) {
        (on @ Some(_), true) => {
            vec![(NoticeSetting::TableWebhook(on), "The table's webhook is set.")]
        }
        (on @ Some(_), false) => vec![(NoticeSetting::OwnWebhook(on), "Your webhook is set.")],
        (None, _) if !args.off => Vec::new(),
        (None, true) => vec![(NoticeSetting::TableWebhook(None), "The table's webhook is off.")],
        (None, false) => vec![
            (NoticeSetting::OwnWebhook(None), "Your webhook is off."),
            (NoticeSetting::Mention(None), "Notices no longer mention you."),
        ],
    };
    if let Some(pasted) = &args.mention {
        settings.push((NoticeSetting::Mention(Some(mention(pasted))), "Notices will mention you."));
    }
    settings
}

pub(super) async fn notify(context: &Context, args: Notify) -> Outcome {
    let work = async |session: &mut Session| {
        lobby::member(context, session)?;
        let mut done = Vec::new();
        for (setting, confirmation) in notice_settings(&args) {
            let sent = session.notify(setting)?;
            session.answer(sent).await?;
            done.push(confirmation.to_owned());
        }
        context.print(&json!({ "table": session.about().table, "done": done }), done.clone())
    };
    let has_place = |session: &Session| session.view().you.is_some();
    let role = super::witness::own_or_apart(context, &args.table.link, has_place).await?;
    context.looking_at(&args.table.link, role, work).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_takes_the_place_of_any_in_the_url() {
        let url = in_thread("https://discord.com/api/webhooks/1/x?thread_id=2&wait=true", 3);
        assert_eq!(url.unwrap(), "https://discord.com/api/webhooks/1/x?wait=true&thread_id=3");
    }

    #[test]
    fn a_webhooks_format_follows_from_its_host() {
        assert_eq!(likely_format("https://discord.com/api/webhooks/1/x"), WebhookFormat::Discord);
        assert_eq!(likely_format("https://hooks.slack.com/services/x"), WebhookFormat::Slack);
        assert_eq!(likely_format("https://notdiscord.com/discord.com"), WebhookFormat::Json);
    }
}
