//! The options of what somebody does at a table.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use rollbook_protocol::text;
use rollbook_protocol::wire::WebhookFormat;

use super::{Proxy, Table};
use crate::{Link, RoomLink};

#[derive(Args)]
pub(in crate::cli) struct Sending {
    /// A written post to go with it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub post: Option<String>,
    /// Read the post from a file, or from standard input with -
    #[arg(long, value_name = "FILE", conflicts_with = "post")]
    pub post_file: Option<PathBuf>,
    /// Do not wait after a warning
    #[arg(short, long)]
    pub yes: bool,
}

#[derive(Args)]
pub(in crate::cli) struct Move {
    #[command(flatten)]
    pub table: Table,
    /// Such as `rebel` or `suspect Ann`. `rollbook status` lists your moves
    #[arg(required = true)]
    pub words: Vec<String>,
    /// Refuse the move unless this prompt is still the open one
    #[arg(long, value_name = "N", value_parser = text::number::<u32>)]
    pub prompt: Option<u32>,
    #[command(flatten)]
    pub proxy: Proxy,
    #[command(flatten)]
    pub sending: Sending,
}

#[derive(Args)]
pub(in crate::cli) struct Say {
    #[command(flatten)]
    pub table: Table,
    /// The message
    #[arg(required = true)]
    pub text: Vec<String>,
    /// Say it to your team only
    #[arg(long)]
    pub team: bool,
    /// Say it to one person only
    #[arg(long, value_name = "NAME", conflicts_with = "team")]
    pub to: Option<String>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true).multiple(true)))]
pub(in crate::cli) struct Notify {
    #[command(flatten)]
    pub table: Table,
    /// Where to send your notices
    #[arg(long, value_name = "URL", group = "what")]
    pub webhook: Option<String>,
    /// json, discord or slack [default: what the URL suggests]
    #[arg(long, requires = "webhook", value_parser = webhook_format)]
    pub format: Option<WebhookFormat>,
    /// Post in this Discord thread or forum post, by its id
    #[arg(long, value_name = "ID", requires = "webhook", value_parser = text::number::<u64>)]
    pub thread: Option<u64>,
    /// Set the whole table's webhook, as its host, instead of your own
    #[arg(long = "table")]
    pub for_table: bool,
    /// Send the table's webhook a recap of each round too
    #[arg(long, requires = "webhook", requires = "for_table")]
    pub recaps: bool,
    /// Your Discord or Slack user id, to be mentioned by
    #[arg(long, value_name = "ID", group = "what")]
    pub mention: Option<String>,
    /// Turn off your webhook and mention, or with --table the table's webhook
    #[arg(long, group = "what", conflicts_with_all = ["webhook", "mention"])]
    pub off: bool,
}

#[derive(Clone)]
pub(in crate::cli) enum PrivateLink {
    Table(Link),
    Room(RoomLink),
}

pub(in crate::cli) fn private_link(pasted: &str) -> Result<PrivateLink, String> {
    match (pasted.parse(), pasted.contains("#key=")) {
        (Ok(link), false) => Ok(PrivateLink::Table(link)),
        (Err(why), false) => pasted.parse().map(PrivateLink::Room).map_err(|_| why),
        (_, true) => pasted.parse().map(PrivateLink::Room),
    }
}

pub(in crate::cli) fn webhook_format(typed: &str) -> Result<WebhookFormat, &'static str> {
    match text::fold(typed).as_str() {
        "json" => Ok(WebhookFormat::Json),
        "discord" => Ok(WebhookFormat::Discord),
        "slack" => Ok(WebhookFormat::Slack),
        _ => Err("Choose json, discord or slack."),
    }
}
