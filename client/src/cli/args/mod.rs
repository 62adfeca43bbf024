//! The commands and their options. The doc comments are the help.

mod checking;
mod opening;
mod playing;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use rollbook_protocol::summary::{Format, read_split};
use rollbook_protocol::{PublicKey, text};

pub(super) use self::checking::{Audit, Witness};
pub(super) use self::opening::{Changes, Create, GameChoice, Simulate, TableChoice};
use self::playing::private_link;
pub(super) use self::playing::{Move, Notify, PrivateLink, Say, Sending, webhook_format};
use super::room::RoomCommand;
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

#[derive(Args)]
pub(super) struct Proxy {
    /// As the host: be this player, whom you added with `add-player`
    #[arg(long = "as", value_name = "NAME")]
    pub proxy: Option<String>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Create a table, with you as its host
    Create(Create),
    /// Take a seat at a table
    Join {
        #[command(flatten)]
        table: Table,
        /// What the table will call you [default: your name in its room, or in the game before]
        #[arg(long)]
        name: Option<String>,
        /// Wait on the bench, as a substitute
        #[arg(long)]
        bench: bool,
        /// At a witnessed table: be one of its witnesses too, and so trust nobody with the dice
        #[arg(long)]
        witness: bool,
    },
    /// Play at a table until its game ends
    Play {
        #[command(flatten)]
        table: Table,
        /// Join under this name first
        #[arg(long)]
        name: Option<String>,
        /// At a witnessed table: be one of its witnesses too, and so trust nobody with the dice
        #[arg(long)]
        witness: bool,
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
    /// Witness a table's dice until its game ends. Run again, it carries on
    Witness(Witness),
    /// Run your table: start, pause, resume, rulings, rematch and more
    Host {
        #[command(flatten)]
        table: Table,
        /// Such as `start` or `extend 5m`. Without any, it lists what you can do now
        words: Vec<String>,
        #[command(flatten)]
        sending: Sending,
    },
    /// Play again: open a table like this one as its host, or else join the one that was opened
    Rematch {
        #[command(flatten)]
        table: Table,
        #[command(flatten)]
        changes: Changes,
    },
    /// Keep a community's names, seasons and standings
    #[command(subcommand)]
    Room(RoomCommand),
    /// Make one move
    Move(Move),
    /// Show the board, who is waited on, and your moves
    Status {
        #[command(flatten)]
        table: Table,
        #[command(flatten)]
        proxy: Proxy,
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
        /// The bot's name. With your own, it plays your seat [default: your own]
        #[arg(long)]
        name: Option<String>,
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
        #[arg(long, value_name = "N", value_parser = text::number::<u32>)]
        round: Option<u32>,
        /// text, markdown or bbcode
        #[arg(long, default_value = "text")]
        format: Format,
        /// Only a few lines: what mattered, who is out, and who is still in
        #[arg(long)]
        recap: bool,
        /// Cut it between entries into parts of at most N characters [default: 2000, for Discord]
        #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "discord", value_parser = read_split)]
        split: Option<usize>,
    },
    /// Save a table's transcript
    Export {
        #[command(flatten)]
        table: Table,
        /// Where to write it, instead of standard output
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Save a table's game and options, to create another like it
    Setup {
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
        #[arg(long, value_name = "SEQ", value_parser = text::number::<u64>)]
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
        #[command(flatten)]
        proxy: Proxy,
    },
    /// Take over a place from its private link
    Adopt {
        /// What `rollbook link`, `rollbook room link` or the browser gave you
        #[arg(value_parser = private_link)]
        link: PrivateLink,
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_options_are_consistent() {
        <super::Cli as clap::CommandFactory>::command().debug_assert();
    }
}
