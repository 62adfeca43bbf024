//! The options of checking a table's dice: auditing them, and witnessing them.

use std::path::PathBuf;

use clap::Args;
use rollbook_protocol::{PublicKey, text};

use crate::{Link, RoomLink};

#[derive(Args)]
pub(in crate::cli) struct Audit {
    /// A transcript, a folder of them, or a table's code or link
    #[arg(value_name = "FILE|FOLDER|TABLE")]
    pub source: PathBuf,
    /// The key that the server is known to have
    #[arg(long, value_name = "KEY")]
    pub server_key: Option<PublicKey>,
    /// A receipt that a player kept, from `rollbook receipt`. It can be given many times
    #[arg(long, value_name = "FILE")]
    pub receipt: Vec<PathBuf>,
    /// Show where this roll came from, and who could have known it. The first is 1
    #[arg(long, value_name = "N", value_parser = text::number::<usize>)]
    pub roll: Option<usize>,
    /// List the rolls with their numbers
    #[arg(long, conflicts_with = "roll")]
    pub rolls: bool,
}

#[derive(Args)]
pub(in crate::cli) struct Witness {
    /// The table's code or link
    #[arg(required_unless_present = "room", conflicts_with = "room")]
    pub table: Option<Link>,
    /// In place of a table: every witnessed table that this room opens
    #[arg(long)]
    pub room: Option<RoomLink>,
    /// What the table will call the witness [default: your name there, or in its room]
    #[arg(long)]
    pub name: Option<String>,
}
