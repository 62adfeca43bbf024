//! Every limit that an operator can move. Those of the format are in `rollbook_protocol::limits`.

mod limiter;

use std::str::FromStr;
use std::time::Duration;

use clap::Args;
use rollbook_protocol::text::parse_duration;
use rollbook_protocol::{Refusal, RefusalKind};

pub(crate) use limiter::{Address, Limiter, Rate, Ticket};

/// Each is set well above real use. An IPv6 /64 counts as one address.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Limits")]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one message from a client
    #[arg(long, env = "ROLLBOOK_MAX_MESSAGE_BYTES", value_name = "N", default_value_t = 65_536, value_parser = number::<usize>)]
    pub max_message_bytes: usize,

    /// Characters in a name. The format allows no more than 32
    #[arg(long, env = "ROLLBOOK_MAX_NAME_CHARS", value_name = "N", default_value_t = rollbook_protocol::limits::NAME_CHARS, value_parser = number::<usize>)]
    pub max_name_chars: usize,

    /// Characters in a chat message
    #[arg(long, env = "ROLLBOOK_MAX_CHAT_CHARS", value_name = "N", default_value_t = 2_000, value_parser = number::<usize>)]
    pub max_chat_chars: usize,

    /// Characters in a written post
    #[arg(long, env = "ROLLBOOK_MAX_POST_CHARS", value_name = "N", default_value_t = 10_000, value_parser = number::<usize>)]
    pub max_post_chars: usize,

    /// Chat messages and posts at one table
    #[arg(long, env = "ROLLBOOK_MAX_CHAT_MESSAGES", value_name = "N", default_value_t = 50_000, value_parser = number::<u64>)]
    pub max_chat_messages: u64,

    /// Bytes of chat and posts at one table
    #[arg(long, env = "ROLLBOOK_MAX_CHAT_BYTES", value_name = "N", default_value_t = 16 << 20, value_parser = number::<u64>)]
    pub max_chat_bytes: u64,

    /// Entries at one table. Past it, the game is brought to an end
    #[arg(long, env = "ROLLBOOK_MAX_ENTRIES", value_name = "N", default_value_t = 200_000, value_parser = number::<u64>)]
    pub max_entries: u64,

    /// Stored bytes of those entries. Past it, the same
    #[arg(long, env = "ROLLBOOK_MAX_TABLE_BYTES", value_name = "N", default_value_t = 32 << 20, value_parser = number::<u64>)]
    pub max_table_bytes: u64,

    /// Stored bytes of a table whose transcript, summary or timeline is served over HTTP
    #[arg(long, env = "ROLLBOOK_MAX_TRANSCRIPT_BYTES", value_name = "N", default_value_t = 128 << 20, value_parser = number::<usize>)]
    pub max_transcript_bytes: usize,

    /// Unfinished tables
    #[arg(long, env = "ROLLBOOK_MAX_TABLES", value_name = "N", default_value_t = 100_000, value_parser = number::<usize>)]
    pub max_tables: usize,

    /// Unfinished tables created from one address since the server started
    #[arg(
        long,
        env = "ROLLBOOK_MAX_TABLES_PER_ADDRESS",
        value_name = "N",
        default_value_t = 1_000,
        value_parser = number::<usize>
    )]
    pub max_tables_per_address: usize,

    /// Rooms
    #[arg(long, env = "ROLLBOOK_MAX_ROOMS", value_name = "N", default_value_t = 20_000, value_parser = number::<usize>)]
    pub max_rooms: usize,

    /// Stored bytes of a room's log. Its owners can go on to twice that
    #[arg(long, env = "ROLLBOOK_MAX_ROOM_BYTES", value_name = "N", default_value_t = 128 << 20, value_parser = number::<u64>)]
    pub max_room_bytes: u64,

    /// Rooms founded a day from one address
    #[arg(long, env = "ROLLBOOK_ROOMS_PER_DAY", value_name = "N", default_value_t = 50, value_parser = number::<u32>)]
    pub rooms_per_day: u32,

    /// Stored bytes of actions in rooms an hour from one address
    #[arg(long, env = "ROLLBOOK_ROOM_BYTES_PER_HOUR", value_name = "N", default_value_t = 2 << 20, value_parser = number::<u64>)]
    pub room_bytes_per_hour: u64,

    /// Open connections
    #[arg(long, env = "ROLLBOOK_MAX_CONNECTIONS", value_name = "N", default_value_t = 20_000, value_parser = number::<usize>)]
    pub max_connections: usize,

    /// Open connections from one address
    #[arg(
        long,
        env = "ROLLBOOK_MAX_CONNECTIONS_PER_ADDRESS",
        value_name = "N",
        default_value_t = 1_000,
        value_parser = number::<usize>
    )]
    pub max_connections_per_address: usize,

    /// Messages a minute from one address. A subscription or an HTTP export counts as five
    #[arg(long, env = "ROLLBOOK_INPUTS_PER_MINUTE", value_name = "N", default_value_t = 60_000, value_parser = number::<u32>)]
    pub inputs_per_minute: u32,

    /// Tables created a minute from one address
    #[arg(long, env = "ROLLBOOK_CREATIONS_PER_MINUTE", value_name = "N", default_value_t = 300, value_parser = number::<u32>)]
    pub creations_per_minute: u32,

    /// Wrong table codes, room codes or creation keys a minute from one address
    #[arg(long, env = "ROLLBOOK_GUESSES_PER_MINUTE", value_name = "N", default_value_t = 60, value_parser = number::<u32>)]
    pub guesses_per_minute: u32,

    /// Bytes of chat and posts an hour from one address
    #[arg(long, env = "ROLLBOOK_CHAT_BYTES_PER_HOUR", value_name = "N", default_value_t = 32 << 20, value_parser = number::<u64>)]
    pub chat_bytes_per_hour: u64,

    /// Stored bytes of entries an hour from one address, with the bots and timeouts at its tables
    #[arg(long, env = "ROLLBOOK_RECORD_BYTES_PER_HOUR", value_name = "N", default_value_t = 512 << 20, value_parser = number::<u64>)]
    pub record_bytes_per_hour: u64,

    /// The time to send an HTTP request's headers
    #[arg(long, env = "ROLLBOOK_HANDSHAKE_TIME", value_name = "DURATION", default_value = "10s", value_parser = timeout)]
    pub handshake_time: Duration,

    /// The time that a client may go without answering a ping, or without reading
    #[arg(long, env = "ROLLBOOK_SILENCE_TIME", value_name = "DURATION", default_value = "30s", value_parser = timeout)]
    pub silence_time: Duration,

    /// The time after which a witness that has not answered counts as missing, and is given notice
    #[arg(long, env = "ROLLBOOK_WITNESS_GRACE", value_name = "DURATION", default_value = "10s", value_parser = timeout)]
    pub witness_grace: Duration,

    /// The time after which a new live table that lies idle is closed
    #[arg(long, env = "ROLLBOOK_IDLE_TIME_LIVE", value_name = "DURATION", default_value = "14d", value_parser = parse_duration)]
    pub idle_time_live: Duration,

    /// The same at the post and manual paces
    #[arg(long, env = "ROLLBOOK_IDLE_TIME_POST", value_name = "DURATION", default_value = "60d", value_parser = parse_duration)]
    pub idle_time_post: Duration,

    /// Free disk space below which nothing more is written
    #[arg(long, env = "ROLLBOOK_MIN_FREE_BYTES", value_name = "N", default_value_t = 8 << 20, value_parser = number::<u64>)]
    pub min_free_bytes: u64,
}

impl Limits {
    /// Often enough for a proxy's idle timeout, and for a missed ping to be forgiven.
    pub(crate) fn heartbeat(&self) -> Duration {
        (self.silence_time / 3).clamp(Duration::from_millis(10), Duration::from_secs(10))
    }
}

/// Also as people write it, such as 1,000.
fn number<N: FromStr + TryFrom<i64>>(typed: &str) -> Result<N, String> {
    typed.parse().or_else(|_| rollbook_protocol::text::number(typed))
}

fn timeout(typed: &str) -> Result<Duration, String> {
    let allowed = Duration::from_millis(100)..=Duration::from_secs(3600);
    Some(parse_duration(typed)?)
        .filter(|time| allowed.contains(time))
        .ok_or("it must be from 100ms to 1h".into())
}

pub(crate) fn reached(reason: impl Into<String>) -> Refusal {
    Refusal::new(RefusalKind::Limit, reason)
}

/// Refuses a text that has more than `most` characters.
pub(crate) fn check_length(what: &str, text: &str, most: usize) -> Result<(), Refusal> {
    match text.chars().count() {
        length if length > most => {
            Err(reached(format!("A {what} has at most {most} characters, and this has {length}.")))
        }
        _ => Ok(()),
    }
}
