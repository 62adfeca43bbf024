//! The messages in sled's log, and finding them again after damage.
//!
//! The log is a file of segments, which are reused in any order. Each has a header with its number,
//! and then messages: a CRC-32, a kind, a length, the segment's number, a page's number and a body.

use std::ops::Range;

pub(in crate::store) const SEGMENT_BYTES: u64 = 512 << 10;
pub(super) const SEGMENT_HEADER_BYTES: usize = 20;
/// No message begins this near a segment's end.
pub(super) const MAX_HEADER_BYTES: usize = 32;
const CRC_POLYNOMIAL: u32 = 0xedb8_8320;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Cancelled,
    /// The segment holds no more.
    Cap,
    /// The messages up to the position in its body count together or not at all.
    Batch,
    Free,
    /// A page that is no part of the tree.
    OtherPage,
    /// All of a page of the tree.
    Node,
    /// A change to one.
    Change,
}

pub(super) struct Message {
    pub kind: Kind,
    pub segment: u64,
    pub page: u64,
    /// Within the segment.
    pub body: Range<usize>,
}

pub(super) struct SegmentHeader {
    pub number: u64,
    /// sled takes the segments before this one to be whole.
    pub first_unstable: u64,
}

impl SegmentHeader {
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (crc, fields) = bytes.get(..SEGMENT_HEADER_BYTES)?.split_first_chunk()?;
        let segment =
            |bytes: &[u8; 8]| (i64::from_le_bytes(*bytes) ^ i64::MAX).max(0) as u64 / SEGMENT_BYTES;
        let (number, first_unstable) =
            (segment(fields.first_chunk()?), segment(fields.last_chunk()?));
        (u32::from_le_bytes(*crc) == !crc32fast::hash(fields))
            .then_some(Self { number, first_unstable })
    }
}

/// Takes a number in sled's form of varying length.
pub(super) fn number(bytes: &mut &[u8]) -> Option<u64> {
    let mut byte = || bytes.split_off_first().copied().map(u64::from);
    Some(match byte()? {
        small @ 0..=240 => small,
        high @ 241..=248 => 240 + 256 * (high - 241) + byte()?,
        249 => 2288 + 256 * byte()? + byte()?,
        length => (0..length - 247).try_fold(0, |sum, place| Some(sum | byte()? << (8 * place)))?,
    })
}

impl Message {
    /// Nothing is checked yet. The kinds for pages in files of their own never occur.
    fn parse(bytes: &[u8], at: usize) -> Option<Self> {
        let kind = match bytes.get(at + 4)? {
            1 => Kind::Cancelled,
            2 => Kind::Cap,
            3 => Kind::Batch,
            4 => Kind::Free,
            5 | 6 => Kind::OtherPage,
            8 => Kind::Node,
            10 => Kind::Change,
            _ => return None,
        };
        let rest = &mut &bytes[at + 5..];
        let (length, segment, page) = (number(rest)?, number(rest)?, number(rest)?);
        let start = bytes.len() - rest.len();
        let length = usize::try_from(length).ok().filter(|&length| length <= rest.len())?;
        Some(Self { kind, segment, page, body: start..start + length })
    }

    /// The bits in which its checksum is wrong.
    fn error(&self, bytes: &[u8], at: usize) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        crc.update(&bytes[self.body.clone()]);
        crc.update(&bytes[at + 4..self.body.start]);
        !crc.finalize() ^ u32::from_le_bytes(std::array::from_fn(|index| bytes[at + index]))
    }

    pub fn read(bytes: &[u8], at: usize, segment: u64) -> Option<Self> {
        Self::parse(bytes, at).filter(|it| it.segment == segment && it.error(bytes, at) == 0)
    }

    /// The first whole message from `at` on that is not left over from before `segment`, and its place.
    pub fn seek(bytes: &[u8], mut at: usize, segment: u64) -> Option<(usize, Self)> {
        while at < bytes.len() {
            match Self::parse(bytes, at).filter(|it| it.error(bytes, at) == 0) {
                Some(old) if old.segment < segment => at = old.body.end,
                Some(message) => return Some((at, message)),
                None => at += 1,
            }
        }
        None
    }

    /// If one flipped bit is all that is wrong with the message, puts it back. Gives the message,
    /// the byte's place and the bit.
    pub fn mend(bytes: &mut [u8], at: usize, segment: u64) -> Option<(Self, usize, u8)> {
        let header =
            (at..at + MAX_HEADER_BYTES).flat_map(|place| (0..8).map(move |bit| (place, 1 << bit)));
        let in_body = Self::parse(bytes, at).filter(|it| it.segment == segment);
        let in_body = in_body.and_then(|it| it.flipped_bit(it.error(bytes, at), at));
        in_body.into_iter().chain(header).find_map(|(place, bit)| {
            bytes[place] ^= bit;
            let message = Self::read(bytes, at, segment);
            if message.is_none() {
                bytes[place] ^= bit;
            }
            Some((message?, place, bit))
        })
    }

    /// Each bit spoils a CRC in a way of its own, which follows from how many bits come after it.
    fn flipped_bit(&self, error: u32, at: usize) -> Option<(usize, u8)> {
        let places = self.body.clone().chain(at + 4..self.body.start).rev();
        let bits = places.flat_map(|place| (0..8).rev().map(move |bit| (place, 1 << bit)));
        let errors = std::iter::successors(Some(CRC_POLYNOMIAL), |error| {
            Some((error >> 1) ^ if error & 1 == 1 { CRC_POLYNOMIAL } else { 0 })
        });
        bits.zip(errors).find(|(_, caused)| *caused == error).map(|(bit, _)| bit)
    }
}
