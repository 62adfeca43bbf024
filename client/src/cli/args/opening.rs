//! The options that say what a new table is to be.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use rollbook_protocol::record::Pace;
use rollbook_protocol::text;

use crate::RoomLink;

#[derive(Args)]
pub(in crate::cli) struct GameChoice {
    /// As `rollbook games` names it
    #[arg(required_unless_present = "file", conflicts_with = "file")]
    pub game: Vec<String>,
    /// Start from a file that `rollbook setup` wrote. Other options change what it says
    #[arg(long = "setup", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// One of the game's options, or preset=NAME. It can be given many times
    #[arg(long, value_name = "KEY=VALUE", value_parser = option)]
    pub set: Vec<(String, String)>,
    /// live (a minute a prompt), post (a day) or manual (the host moves things on). The default is live
    #[arg(long)]
    pub pace: Option<Pace>,
    /// An older version of the game's rules, in place of the newest
    #[arg(long, value_name = "N", value_parser = text::number::<u32>)]
    pub rules: Option<u32>,
    #[command(flatten)]
    pub dice: DiceChoice,
}

#[derive(Args, Default, PartialEq)]
pub(in crate::cli) struct DiceChoice {
    /// Dice that not even the server's operator can foresee. Such a table needs a witness
    #[arg(long)]
    pub witnessed: bool,
    /// Ordinary dice, where the set-up or the game before had witnessed ones
    #[arg(long, conflicts_with = "witnessed")]
    pub not_witnessed: bool,
}

#[derive(Args, Default, PartialEq)]
pub(in crate::cli) struct TableChoice {
    /// Seat this many bots
    #[arg(long, value_name = "N", value_parser = text::number::<u8>)]
    pub bots: Option<u8>,
    /// The time for a prompt, such as 90s, 5m or 2d. A bare number is minutes
    #[arg(long, value_name = "DURATION", value_parser = text::parse_duration)]
    pub turn_time: Option<Duration>,
    /// Let no more than this many play
    #[arg(long, value_name = "N", value_parser = text::number::<u8>)]
    pub seats: Option<u8>,
}

#[derive(Args, Default, PartialEq)]
pub(in crate::cli) struct Changes {
    /// As the host: another game to play
    pub game: Vec<String>,
    /// One of the game's options to change, or preset=NAME. It can be given many times
    #[arg(long, value_name = "KEY=VALUE", value_parser = option)]
    pub set: Vec<(String, String)>,
    /// live, post or manual
    #[arg(long)]
    pub pace: Option<Pace>,
    /// Another version of the game's rules
    #[arg(long, value_name = "N", value_parser = text::number::<u32>)]
    pub rules: Option<u32>,
    #[command(flatten)]
    pub dice: DiceChoice,
    #[command(flatten)]
    pub table: TableChoice,
}

#[derive(Args)]
pub(in crate::cli) struct Create {
    #[command(flatten)]
    pub setup: GameChoice,
    #[command(flatten)]
    pub table: TableChoice,
    /// Open it in this room, for its members. Give its code or link
    #[arg(long)]
    pub room: Option<RoomLink>,
    /// In a room: also seat people who are not its members
    #[arg(long, requires = "room")]
    pub guests: bool,
    /// Show the table in the server's public list
    #[arg(long)]
    pub public: bool,
    /// For a server whose operator asks for one [env: ROLLBOOK_CREATE_KEY]
    #[arg(long, value_name = "KEY")]
    pub create_key: Option<String>,
}

#[derive(Args)]
pub(in crate::cli) struct Simulate {
    #[command(flatten)]
    pub setup: GameChoice,
    /// How many play each game
    #[arg(long, value_name = "N", value_parser = text::number::<usize>)]
    pub players: usize,
    /// How many games to play
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = game_count)]
    pub games: u32,
    /// The same seed gives the same games
    #[arg(long, value_name = "TEXT", default_value = "rollbook")]
    pub seed: String,
    /// Write each game's signed transcript into this folder
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
}

fn game_count(typed: &str) -> Result<u32, String> {
    Some(text::number(typed)?).filter(|&games| games > 0).ok_or("Play at least one game.".into())
}

fn option(typed: &str) -> Result<(String, String), &'static str> {
    let (key, value) = typed.split_once('=').ok_or("Write it as KEY=VALUE.")?;
    Ok((key.trim().into(), value.trim().into()))
}
