//! The leaves of sled's tree, which hold the keys and values, and the changes to them.

use super::messages::number;

pub(super) struct Leaf<'a> {
    /// The page of the leaf to its right, or 0.
    pub next: u64,
    /// Its keys are in `low..high`. The last leaf's `high` is empty.
    pub low: &'a [u8],
    pub high: &'a [u8],
    /// Left out of each of its keys, and of those in its changes.
    pub prefix: &'a [u8],
    pub pairs: Vec<(&'a [u8], &'a [u8])>,
}

fn string<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = usize::try_from(number(bytes)?).ok()?;
    bytes.split_off(..length)
}

impl<'a> Leaf<'a> {
    /// `None` for an inner node.
    pub fn read(mut node: &'a [u8]) -> Option<Self> {
        let bytes = &mut node;
        let (next, _merging_child) = (number(bytes)?, number(bytes)?);
        let (_merging, prefix) = (bytes.split_off_first()?, *bytes.split_off_first()?);
        let (low, high) = (string(bytes)?, string(bytes)?);
        bytes.split_off_first().filter(|is_inner| **is_inner == 0)?;
        let keys: Vec<_> = (0..number(bytes)?).map(|_| string(bytes)).collect::<Option<_>>()?;
        let pairs =
            keys.into_iter().map(|key| Some((key, string(bytes)?))).collect::<Option<_>>()?;
        Some(Self { next, low, high, prefix: low.get(..prefix.into())?, pairs })
    }
}

/// A key, and its new value or its removal. `None` for a change to the tree's shape.
pub(super) fn change(mut bytes: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    match bytes.split_off_first()? {
        0 => Some((string(&mut bytes)?, Some(string(&mut bytes)?))),
        1 => Some((string(&mut bytes)?, None)),
        _ => None,
    }
}
