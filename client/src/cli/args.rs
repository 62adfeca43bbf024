//! The commands and their options. The doc comments are the help.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser, Subcommand};
use rollbook_protocol::record::Pace;
use rollbook_protocol::summary::Format;
use rollbook_protocol::wire::WebhookFormat;
use rollbook_protocol::{PublicKey, text};

use crate::{Link, ServerUrl};

const FIRST_GAME: &str = "\
A first game, with rollbook-server running:
  rollbook create follow-the-leader --bots 4
  rollbook play TABLE --name Ann     (then type: start)

Exit codes: 0 done; 1 refused, or a check failed; 2 wrong usage, unreadable file or no server;
3 the audit found nothing wrong, but the game is incomplete.";

/// Play, host and audit dice games whose every roll can be checked.
#[derive(Parser)]
#[command(name = "rollbook", version, after_help = FIRST_GAME)]
pub(super) struct Cli {
    #[command(flatten)]
    pub common: Common,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub(super) struct Common {
    /// The server [env: ROLLBOOK_SERVER] [default: the table's own, or http://127.0.0.1:7655]
    #[arg(long, global = true, value_name = "URL")]
    #[allow(rustdoc::bare_urls, rustdoc::broken_intra_doc_links)]
    pub server: Option<ServerUrl>,
    /// The folder with one person's seats and receipts [env: ROLLBOOK_HOME]
    #[arg(long, global = true, value_name = "DIR")]
    pub home: Option<PathBuf>,
    /// Print JSON, for programs
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Table {
    /// The table's code or link
    #[arg(value_name = "TABLE")]
    pub link: Link,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Create a table, with you as its host
    Create(Create),
    /// Take a seat at a table
    Join {
        #[command(flatten)]
        table: Table,
        /// What the table will call you
        #[arg(long)]
        name: String,
        /// Wait on the bench, as a substitute
        #[arg(long)]
        bench: bool,
    },
    /// Play at a table until its game ends
    Play {
        #[command(flatten)]
        table: Table,
        /// Join under this name first
        #[arg(long)]
        name: Option<String>,
        /// Go line by line, even on a terminal
        #[arg(long)]
        plain: bool,
    },
    /// Follow a table as a spectator
    Watch {
        #[command(flatten)]
        table: Table,
        /// Go line by line, even on a terminal
        #[arg(long)]
        plain: bool,
    },
    /// Run your table: start, pause, resume, rulings, rematch and more
    Host {
        #[command(flatten)]
        table: Table,
        /// Such as `start` or `extend 5m`. Without any, it lists what you can do now
        words: Vec<String>,
    },
    /// Make one move
    Move(Move),
    /// Show the board, who is waited on, and your moves
    Status {
        #[command(flatten)]
        table: Table,
    },
    /// List your tables, and where it is your move
    Tables {
        /// List the server's public tables instead
        #[arg(long, conflicts_with = "all")]
        public: bool,
        /// Include those that have ended, and those that you only watched
        #[arg(long)]
        all: bool,
    },
    /// Give up your place at a table for good
    Leave {
        #[command(flatten)]
        table: Table,
    },
    /// Have a bot take a seat and play until the game ends
    Bot {
        #[command(flatten)]
        table: Table,
        /// The bot's name. With your own, it plays your seat
        #[arg(long)]
        name: String,
        /// Wait on the bench, as a substitute
        #[arg(long)]
        bench: bool,
    },
    /// Send a chat message
    Say(Say),
    /// Show a table's chat and posts
    Chat {
        #[command(flatten)]
        table: Table,
    },
    /// Have notices sent to a webhook, or be mentioned in them
    Notify(Notify),
    /// List the games, or one game's options
    Games {
        /// Show only this game
        game: Option<String>,
    },
    /// Print a game's rules
    Rules {
        /// As `rollbook games` names it
        #[arg(required = true)]
        game: Vec<String>,
    },
    /// Print a round or the whole game, ready to paste
    Summary {
        #[command(flatten)]
        table: Table,
        /// Only this round. Round 0 is all before the first
        #[arg(long, value_name = "N")]
        round: Option<u32>,
        /// text, markdown or bbcode
        #[arg(long, default_value = "text")]
        format: Format,
    },
    /// Save a table's transcript
    Export {
        #[command(flatten)]
        table: Table,
        /// Where to write it, instead of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Replay a game from its seed, and check every roll and ruling
    Audit(Audit),
    /// Tell a game again
    Replay {
        /// A transcript, or a table's code or link
        #[arg(value_name = "FILE|TABLE")]
        source: PathBuf,
        /// Stop after this entry. On the whole screen, open there
        #[arg(long, value_name = "SEQ")]
        to: Option<u64>,
        /// Print it all, even on a terminal
        #[arg(long)]
        plain: bool,
    },
    /// Write the latest receipt that you kept, for an auditor
    Receipt {
        #[command(flatten)]
        table: Table,
        /// Where to write it, instead of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Have bots play many games, to see what house rules do
    Simulate(Simulate),
    /// Print the private link that moves your place to another device
    Link {
        #[command(flatten)]
        table: Table,
    },
    /// Take over a place from its private link
    Adopt {
        /// What `rollbook link` or the browser gave you
        link: Link,
        /// Change the credentials, so that the old device and the link stop working
        #[arg(long)]
        rotate: bool,
    },
    /// Show a server's key, or accept a new one
    Trust {
        /// The key to expect from now on, as its operator gave it to you
        key: Option<PublicKey>,
    },
    /// Print a completion script for your shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub(super) struct Setup {
    /// As `rollbook games` names it
    #[arg(required = true)]
    pub game: Vec<String>,
    /// One of the game's options, or preset=NAME. It can be given many times
    #[arg(long, value_name = "KEY=VALUE", value_parser = option)]
    pub set: Vec<(String, String)>,
    /// live (a minute a prompt), post (a day) or manual (the host moves things on)
    #[arg(long, default_value = "live")]
    pub pace: Pace,
}

#[derive(Args)]
pub(super) struct Create {
    #[command(flatten)]
    pub setup: Setup,
    /// Seat this many bots
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub bots: u8,
    /// The time for a prompt, such as 90s, 5m or 2d
    #[arg(long, value_name = "DURATION", value_parser = text::parse_duration)]
    pub turn_time: Option<Duration>,
    /// Let no more than this many play
    #[arg(long, value_name = "N")]
    pub seats: Option<u8>,
    /// Show the table in the server's public list
    #[arg(long)]
    pub public: bool,
    /// For a server whose operator asks for one [env: ROLLBOOK_CREATE_KEY]
    #[arg(long, value_name = "KEY")]
    pub create_key: Option<String>,
}

#[derive(Args)]
pub(super) struct Move {
    #[command(flatten)]
    pub table: Table,
    /// Such as `rebel` or `suspect Ann`. `rollbook status` lists your moves
    #[arg(required = true)]
    pub words: Vec<String>,
    /// Refuse the move unless this prompt is still the open one
    #[arg(long, value_name = "N")]
    pub prompt: Option<u32>,
    /// A written post to go with the move
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub post: Option<String>,
    /// Read the post from a file, or from standard input with -
    #[arg(long, value_name = "FILE", conflicts_with = "post")]
    pub post_file: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Say {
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
pub(super) struct Notify {
    #[command(flatten)]
    pub table: Table,
    /// Where to send your notices
    #[arg(long, value_name = "URL", group = "what")]
    pub webhook: Option<String>,
    /// json, discord or slack [default: what the URL suggests]
    #[arg(long, requires = "webhook", value_parser = webhook_format)]
    pub format: Option<WebhookFormat>,
    /// Set the whole table's webhook, as its host, instead of your own
    #[arg(long = "table")]
    pub for_table: bool,
    /// Your Discord or Slack user id, to be mentioned by
    #[arg(long, value_name = "ID", group = "what")]
    pub mention: Option<String>,
    /// Turn off your webhook and mention, or with --table the table's webhook
    #[arg(long, group = "what", conflicts_with_all = ["webhook", "mention"])]
    pub off: bool,
}

#[derive(Args)]
pub(super) struct Audit {
    /// A transcript, a folder of them, or a table's code or link
    #[arg(value_name = "FILE|FOLDER|TABLE")]
    pub source: PathBuf,
    /// The key that the server is known to have
    #[arg(long, value_name = "KEY")]
    pub server_key: Option<PublicKey>,
    /// A receipt that a player kept, from `rollbook receipt`. It can be given many times
    #[arg(long, value_name = "FILE")]
    pub receipt: Vec<PathBuf>,
}

#[derive(Args)]
pub(super) struct Simulate {
    #[command(flatten)]
    pub setup: Setup,
    /// How many play each game
    #[arg(long, value_name = "N")]
    pub players: usize,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    pub games: u32,
    /// The same seed gives the same games
    #[arg(long, value_name = "TEXT", default_value = "rollbook")]
    pub seed: String,
    /// Write each game's signed transcript into this folder
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
}

fn option(typed: &str) -> Result<(String, String), &'static str> {
    let (key, value) = typed.split_once('=').ok_or("Write it as KEY=VALUE.")?;
    Ok((key.trim().into(), value.trim().into()))
}

fn webhook_format(typed: &str) -> Result<WebhookFormat, &'static str> {
    match text::fold(typed).as_str() {
        "json" => Ok(WebhookFormat::Json),
        "discord" => Ok(WebhookFormat::Discord),
        "slack" => Ok(WebhookFormat::Slack),
        _ => Err("Choose json, discord or slack."),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_options_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
