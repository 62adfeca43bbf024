//! Limits that are part of the format. A replay depends on them, so no operator can change them.

/// Seats at a table.
pub const SEATS: usize = 64;
/// People waiting on the bench at one time.
pub const BENCH: usize = 16;
/// Witnesses of one table's dice.
pub const WITNESSES: usize = 4;
/// Everybody who has ever joined one table, those who left included.
pub const MEMBERS: usize = 1024;
/// Characters in a name.
pub const NAME_CHARS: usize = 32;
/// Characters of free text in a move: a reason, a gift's name, a list to pick from.
pub const TEXT_CHARS: usize = 500;
/// Arguments in a move.
pub const MOVE_ARGS: usize = 16;
/// Dice in one roll, before any explodes.
pub const FREE_DICE: u32 = 100;
/// Sides of one of them.
pub const FREE_SIDES: u32 = 1_000_000;
/// Times that one die explodes.
pub const EXPLOSIONS: u32 = 10;
/// Characters in a roll's label.
pub const LABEL_CHARS: usize = 100;
/// Bytes of one encoded entry that a reader must accept.
pub const ENTRY_BYTES: usize = 8 << 20;

pub(crate) const MINUTE_MS: u64 = 60_000;
pub(crate) const DAY_MS: u64 = 24 * 60 * MINUTE_MS;

/// The shortest and longest time for a prompt, in milliseconds.
pub const TURN_MS: std::ops::RangeInclusive<u64> = 50..=30 * DAY_MS;
/// The shortest and longest time that a table may lie idle, in milliseconds.
pub const IDLE_MS: std::ops::RangeInclusive<u64> = 1000..=3650 * DAY_MS;
/// The latest time that an entry may bear: the end of the year 9999.
pub const LAST_TIME_MS: u64 = 253_402_300_799_999;
