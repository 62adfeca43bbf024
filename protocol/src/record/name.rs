//! Checked names: of people and of tables.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::{limits, text};

/// A player's name: one short line in any script, without commas, which separate names in a move.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Name(Arc<str>);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn unchecked(name: &str) -> Self {
        Self(name.into())
    }

    pub(crate) fn looks_like_a_bots(&self) -> bool {
        let is_number = |rest: &str| rest.parse::<u16>().is_ok();
        text::looks(&self.0).iter().any(|look| look.strip_prefix("bot").is_some_and(is_number))
    }

    /// Whether it could pass for a bot, a host or the server.
    #[doc(hidden)]
    pub fn is_reserved(&self) -> bool {
        self.looks_like_a_bots()
            || ["host", "rollbook"].iter().any(|title| text::passes_for(&self.0, title))
    }
}

/// Stands in for a seat or member that the table lacks.
impl Default for Name {
    fn default() -> Self {
        Self::unchecked("somebody")
    }
}

/// Takes a name exactly as it is recorded. No check here depends on the Unicode version.
impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        if name.is_empty() {
            Err("A name cannot be empty.".into())
        } else if name.chars().count() > limits::NAME_CHARS {
            Err(format!("A name has at most {} characters.", limits::NAME_CHARS))
        } else if name.contains([',', '，', '、']) {
            Err("A name cannot hold a comma, because commas separate names in a move.".into())
        } else if name.chars().any(text::is_unsafe) || name.trim_matches(' ') != name {
            Err("A name cannot hold control characters, or begin or end with a space.".into())
        } else {
            Ok(Self(name.into()))
        }
    }
}

/// Takes a name as somebody typed it.
impl FromStr for Name {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        if text::fold(typed).is_empty() {
            return Err("A name needs at least one visible character.".into());
        }
        text::one_line(typed).try_into()
    }
}

impl From<Name> for String {
    fn from(name: Name) -> String {
        name.as_str().into()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A table's code: ten characters of Crockford's base 32, so 50 bits.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TableCode([u8; TableCode::LEN]);

impl TableCode {
    pub const LEN: usize = 10;
    const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";

    /// Spells out unpredictable bytes.
    pub fn from_random(bytes: &[u8; 32]) -> Self {
        Self(std::array::from_fn(|i| Self::ALPHABET[usize::from(bytes[i] % 32)]))
    }

    pub fn as_bytes(&self) -> &[u8; Self::LEN] {
        &self.0
    }
}

/// Ignores case, spaces and hyphens, and reads O as 0 and I or L as 1.
impl FromStr for TableCode {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let folded = text::fold(typed).to_ascii_uppercase();
        let digits = folded.bytes().filter(|&b| b != b'-').map(|b| match b {
            b'O' => b'0',
            b'I' | b'L' => b'1',
            other => other,
        });
        <[u8; Self::LEN]>::try_from(digits.collect::<Vec<u8>>())
            .ok()
            .filter(|code| code.iter().all(|b| Self::ALPHABET.contains(b)))
            .map(Self)
            .ok_or_else(|| {
                let typed = text::quote(typed);
                format!("{typed} is not a table code. A code has ten letters and digits.")
            })
    }
}

impl TryFrom<String> for TableCode {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        typed.parse()
    }
}

impl From<TableCode> for String {
    fn from(code: TableCode) -> String {
        code.0.iter().map(|&b| char::from(b)).collect()
    }
}

impl fmt::Display for TableCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from(*self))
    }
}

impl fmt::Debug for TableCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A room's code, which is written as a table's is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RoomCode(TableCode);

impl RoomCode {
    pub fn from_random(bytes: &[u8; 32]) -> Self {
        Self(TableCode::from_random(bytes))
    }

    pub fn as_bytes(&self) -> &[u8; TableCode::LEN] {
        self.0.as_bytes()
    }
}

impl FromStr for RoomCode {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        typed.parse().map(Self).map_err(|_: String| {
            format!("{} is not a room code. A code has ten letters and digits.", text::quote(typed))
        })
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_name_is_tidied() {
        assert_eq!(" Mary \t Ann ".parse::<Name>().unwrap().as_str(), "Mary Ann");
        assert_eq!("Zoe\u{308}".parse::<Name>().unwrap().as_str(), "Zoë");
        assert_eq!("李 小龍".parse::<Name>().unwrap().as_str(), "李 小龍");
    }

    #[test]
    fn a_bad_name_says_why() {
        assert!("\u{200d}\u{3164}".parse::<Name>().unwrap_err().contains("visible"));
        assert!("Ann, Bob".parse::<Name>().unwrap_err().contains("comma"));
        assert!("x".repeat(33).parse::<Name>().unwrap_err().contains("32"));
        assert!(Name::try_from("a\u{1b}[2J".to_owned()).unwrap_err().contains("control"));
    }

    #[test]
    fn a_code_is_read_as_people_copy_it() {
        let code: TableCode = "01ABCDEFG1".parse().unwrap();
        assert_eq!(" oiabc-defgl\n".parse(), Ok(code));
        assert!("01ABCDEFGU".parse::<TableCode>().is_err());
        assert!("01ABC".parse::<TableCode>().is_err());
    }
}
