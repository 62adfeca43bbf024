//! The `room` commands and their options. The doc comments are the help.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Subcommand, ValueEnum};
use rollbook_protocol::summary::StandingsFormat;
use rollbook_protocol::wire::WebhookFormat;
use rollbook_protocol::{Name, PublicKey, text};

use crate::cli::args::{Table, webhook_format};
use crate::{Link, RoomLink};

#[derive(Subcommand)]
pub(in crate::cli) enum RoomCommand {
    /// Create a room, with you as its owner
    Create {
        /// What the room is called
        #[arg(required = true)]
        name: Vec<String>,
        /// For a server whose operator asks for one [env: ROLLBOOK_CREATE_KEY]
        #[arg(long, value_name = "KEY")]
        create_key: Option<String>,
    },
    /// List your rooms
    List,
    #[command(flatten)]
    Read(Reading),
    #[command(flatten)]
    Own(Own),
    #[command(flatten)]
    Run(Running),
    /// Open a table from one of the room's set-ups
    Start {
        #[command(flatten)]
        room: Room,
        /// As `room show` lists it
        #[arg(required = true, value_name = "NAME")]
        setup: Vec<String>,
    },
    /// As an owner: become the host of a table whose host has vanished
    TakeOver(Table),
    /// Save the room's log, and a transcript of each game
    Export {
        #[command(flatten)]
        room: Room,
        /// Where to write them. What an earlier export left there is not fetched again
        #[arg(short, long, value_name = "FOLDER")]
        output: PathBuf,
    },
    /// Recompute an exported room's standings from the dice up
    Audit {
        /// What `room export` wrote
        folder: PathBuf,
        /// The key that the server is known to have [default: the one that you have pinned]
        #[arg(long, value_name = "KEY")]
        server_key: Option<PublicKey>,
    },
}

#[derive(Args)]
pub(in crate::cli) struct Room {
    /// The room's code or link
    #[arg(value_name = "ROOM")]
    pub link: RoomLink,
}

#[derive(Args)]
pub(in crate::cli) struct Member {
    /// The room's code or link
    #[arg(value_name = "ROOM")]
    pub link: RoomLink,
    /// The member's name
    pub name: String,
}

#[derive(Args)]
pub(in crate::cli) struct Season {
    /// An earlier season, counting from 1
    #[arg(long = "season", value_name = "N", value_parser = text::number::<usize>)]
    pub number: Option<usize>,
}

#[derive(Args)]
pub(in crate::cli) struct Reason {
    /// Why. It is public
    #[arg(required = true, value_name = "REASON")]
    pub words: Vec<String>,
}

#[derive(Subcommand)]
pub(in crate::cli) enum Reading {
    /// Show a room's tables, where it is your move, and who leads
    Show(Room),
    /// Print a season's standings
    Standings {
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        season: Season,
        /// text, markdown, bbcode or csv
        #[arg(long, default_value = "text")]
        format: StandingsFormat,
    },
    /// List a season's games, newest first
    Games {
        #[command(flatten)]
        room: Room,
        #[command(flatten)]
        season: Season,
    },
    /// List everybody who has joined
    Members(Room),
    /// Show a member's record
    Member(Member),
}

#[derive(Subcommand)]
pub(in crate::cli) enum Own {
    /// Join a room, under the name that you will have at all its tables
    Join {
        #[command(flatten)]
        room: Room,
        /// What the room will call you
        #[arg(long)]
        name: Name,
    },
    /// Print the private link that lets another device be you in the room
    Link {
        #[command(flatten)]
        room: Room,
        /// Replace your key first, so that the old link and your other devices stop working
        #[arg(long)]
        rotate: bool,
    },
    /// Have the room's notices sent to a webhook, or be mentioned in them
    Notify(Notify),
    /// Accept a room's log as it now is, after its server was restored from a backup
    Trust(Room),
}

#[derive(Args)]
#[command(group(ArgGroup::new("what").required(true).multiple(true)))]
pub(in crate::cli) struct Notify {
    #[command(flatten)]
    pub room: Room,
    /// As an owner: where to send the notices of the room and all its tables
    #[arg(long, value_name = "URL", group = "what")]
    pub webhook: Option<String>,
    /// json, discord or slack [default: what the URL suggests]
    #[arg(long, requires = "webhook", value_parser = webhook_format)]
    pub format: Option<WebhookFormat>,
    /// Post in this Discord thread or forum post, by its id
    #[arg(long, value_name = "ID", requires = "webhook", value_parser = text::number::<u64>)]
    pub thread: Option<u64>,
    /// Your Discord or Slack user id, to be mentioned by
    #[arg(long, value_name = "ID", group = "what")]
    pub mention: Option<String>,
    /// Turn off the room's webhook
    #[arg(long, group = "what", conflicts_with = "webhook")]
    pub no_webhook: bool,
    /// Stop being mentioned
    #[arg(long, group = "what", conflicts_with = "mention")]
    pub no_mention: bool,
}

#[derive(Subcommand)]
pub(in crate::cli) enum Running {
    /// Change your name. Your points stay yours
    Rename {
        #[command(flatten)]
        room: Room,
        /// Your new name
        name: Name,
    },
    /// Leave the room. Your name and points stay yours
    Leave(Room),
    /// As a host: keep a table's game and options as one of the room's set-ups
    Save {
        #[command(flatten)]
        room: Room,
        /// What to call the set-up
        name: String,
        /// The table's code or link
        table: Link,
    },
    /// As a host: drop a set-up
    Forget {
        #[command(flatten)]
        room: Room,
        /// As `room show` lists it
        #[arg(required = true, value_name = "NAME")]
        setup: Vec<String>,
    },
    /// As an owner: change the room's name, who may join, or who may host
    #[command(group(ArgGroup::new("what").required(true).multiple(true)))]
    Set {
        #[command(flatten)]
        room: Room,
        /// What the room is called
        #[arg(long, group = "what")]
        name: Option<String>,
        /// Who may join
        #[arg(long, group = "what", ignore_case = true)]
        entry: Option<Entry>,
        /// Who may open tables
        #[arg(long, group = "what", ignore_case = true)]
        hosting: Option<Hosting>,
    },
    /// As an owner: set a member's role
    Role {
        #[command(flatten)]
        member: Member,
        #[arg(ignore_case = true)]
        role: RoleName,
    },
    /// As an owner: print a link that admits one person
    Invite(Room),
    /// As an owner: withdraw every invitation that has not been used
    Uninvite(Room),
    /// As an owner: ban a member
    Ban {
        #[command(flatten)]
        member: Member,
        #[command(flatten)]
        reason: Reason,
    },
    /// As an owner: lift a ban
    Unban(Member),
    /// As an owner: print a new private link for somebody who has lost their key
    Restore(Member),
    /// As an owner: make a member an owner, and yourself a host
    HandOver(Member),
    /// As an owner: choose how the present season is scored
    Scheme {
        #[command(flatten)]
        room: Room,
        /// wins, survivor, or the points for each place, such as 10,6,3
        #[arg(required = true)]
        scheme: Vec<String>,
    },
    /// As an owner: start a new season, and keep the old
    Season {
        #[command(flatten)]
        room: Room,
        /// What to call it
        name: Vec<String>,
    },
    /// As an owner: give or take points in the present season
    Adjust {
        #[command(flatten)]
        member: Member,
        /// Such as 5 or -3
        #[arg(value_parser = text::number::<i64>)]
        points: i64,
        #[command(flatten)]
        reason: Reason,
    },
    /// As an owner: stop a game counting
    Void {
        #[command(flatten)]
        room: Room,
        /// The table's code or link
        table: Link,
        #[command(flatten)]
        reason: Reason,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(in crate::cli) enum Entry {
    Open,
    Invitation,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(in crate::cli) enum Hosting {
    Hosts,
    Anybody,
}

#[derive(Clone, Copy, ValueEnum)]
pub(in crate::cli) enum RoleName {
    Member,
    Host,
    Owner,
}
