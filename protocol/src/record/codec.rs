//! The bincode encoding, with limits and with one byte string for each value.

use bincode::config::standard;
use serde::{Serialize, de::DeserializeOwned};

use crate::limits;

/// Bytes that are not the encoding of the expected value.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DecodeError(String);

impl DecodeError {
    /// Whether an enum's tag is past its last variant, as one that a later release appended is.
    pub fn is_unknown_variant(&self) -> bool {
        self.0.contains("expected variant index")
    }
}

/// # Panics
/// If `value` uses a serde feature that bincode lacks, such as `flatten`.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(512);
    bincode::serde::encode_into_std_write(value, &mut bytes, standard())
        .expect("the type encodes as bincode");
    bytes
}

/// Accepts only what [`encode`] would write.
pub fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    let value = decode_prefix(bytes)?;
    if encode(&value) != bytes {
        return Err(DecodeError("the bytes are not in canonical form".into()));
    }
    Ok(value)
}

/// Reads a value from the start of `bytes` and ignores the rest.
pub fn decode_prefix<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    // bincode allocates what a length prefix claims, up to its limit, and counts a one-byte
    // number as eight. So a short input gets a small limit.
    const SHORT: usize = 64 * 1024;
    let decoded = if bytes.len() <= SHORT {
        bincode::serde::borrow_decode_from_slice(bytes, standard().with_limit::<{ 8 * SHORT }>())
    } else {
        let config = standard().with_limit::<{ 8 * limits::ENTRY_BYTES }>();
        bincode::serde::borrow_decode_from_slice(bytes, config)
    };
    decoded.map(|(value, _)| value).map_err(|error| DecodeError(error.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_length_prefix_is_an_error() {
        let bytes = [253, 255, 255, 255, 255, 255, 255, 255, 127];
        assert!(decode::<String>(&bytes).is_err());
        assert!(decode::<Vec<u64>>(&bytes).is_err());
        assert!(decode::<crate::Blob>(&bytes).is_err());
    }

    #[test]
    fn only_the_shortest_form_with_nothing_after_it_is_accepted() {
        assert_eq!(decode::<u64>(&[7]).unwrap(), 7);
        assert!(decode::<u64>(&[251, 7, 0]).is_err());
        assert!(decode::<u64>(&[7, 0]).is_err());
    }

    #[test]
    fn an_appended_variant_is_told_from_other_bad_bytes() {
        use crate::record::Event;
        assert!(decode::<Event>(&[200]).unwrap_err().is_unknown_variant());
        assert!(!decode::<Event>(&[0]).unwrap_err().is_unknown_variant());
    }

    #[test]
    fn numbers_are_encoded_as_documented() {
        assert_eq!(encode(&250u64), [250]);
        assert_eq!(encode(&300u64), [251, 44, 1]);
        assert_eq!(encode(&70_000u64), [252, 112, 17, 1, 0]);
        assert_eq!(encode(&-3i64), [5]);
        assert_eq!(encode(&255u8), [255]);
    }
}
