//! Sorting seats into places.

use crate::game::{SeatId, SeatSet};

/// From the highest key down, with equal keys together.
pub(super) fn tiers<K: Ord>(seats: SeatSet, key: impl Fn(SeatId) -> K) -> Vec<SeatSet> {
    let mut seats = seats.to_vec();
    seats.sort_by_key(|&seat| std::cmp::Reverse(key(seat)));
    let tied = seats.chunk_by(|&one, &other| key(one) == key(other));
    tied.map(|tied| tied.iter().copied().collect()).collect()
}
