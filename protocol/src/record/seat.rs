//! Who is who at a table, and collections indexed by seat.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{Name, limits};

/// A player's place in a game. Seats are numbered from 0, in joining order, at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct SeatId(u8);

impl SeatId {
    /// # Panics
    /// If `index` is 64 or more.
    pub const fn new(index: usize) -> Self {
        assert!(index < limits::SEATS, "a table has at most 64 seats");
        Self(index as u8)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl TryFrom<u8> for SeatId {
    type Error = &'static str;

    fn try_from(index: u8) -> Result<Self, Self::Error> {
        if usize::from(index) < limits::SEATS { Ok(Self(index)) } else { Err("no such seat") }
    }
}

/// A person or bot at a table: its host, a player or a substitute. The first host is member 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct MemberId(pub u16);

impl MemberId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of seats. It iterates in seat order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SeatSet(u64);

impl SeatSet {
    pub const EMPTY: SeatSet = SeatSet(0);

    pub const fn one(seat: SeatId) -> Self {
        Self(1 << seat.0)
    }

    pub const fn contains(self, seat: SeatId) -> bool {
        self.0 >> seat.0 & 1 == 1
    }

    pub fn insert(&mut self, seat: SeatId) {
        self.0 |= 1 << seat.0;
    }

    pub fn remove(&mut self, seat: SeatId) {
        self.0 &= !(1 << seat.0);
    }

    #[must_use]
    pub const fn without(self, seat: SeatId) -> Self {
        Self(self.0 & !(1 << seat.0))
    }

    #[must_use]
    pub fn filter(self, mut keep: impl FnMut(SeatId) -> bool) -> Self {
        self.iter().filter(|&seat| keep(seat)).collect()
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn first(self) -> Option<SeatId> {
        self.iter().next()
    }

    pub fn iter(self) -> Seats {
        Seats(self.0)
    }

    pub fn to_vec(self) -> Vec<SeatId> {
        self.iter().collect()
    }
}

/// The seats of a [`SeatSet`].
#[derive(Clone, Debug)]
pub struct Seats(u64);

impl Iterator for Seats {
    type Item = SeatId;

    fn next(&mut self) -> Option<SeatId> {
        let seat = (self.0 != 0).then(|| SeatId(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(seat)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.0.count_ones() as usize;
        (left, Some(left))
    }
}

impl IntoIterator for SeatSet {
    type Item = SeatId;
    type IntoIter = Seats;

    fn into_iter(self) -> Seats {
        self.iter()
    }
}

impl FromIterator<SeatId> for SeatSet {
    fn from_iter<I: IntoIterator<Item = SeatId>>(seats: I) -> Self {
        Self(seats.into_iter().fold(0, |bits, seat| bits | 1 << seat.0))
    }
}

impl std::ops::BitOr for SeatSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitAnd for SeatSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl std::ops::Sub for SeatSet {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// One value for each seat.
///
/// Indexing never panics: a seat that the table lacks, which only a forged event can name, gets a
/// spare value that no iterator visits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PerSeat<T> {
    values: Vec<T>,
    spare: T,
}

impl<T: Clone> PerSeat<T> {
    pub fn new(seats: usize, value: T) -> Self {
        Self { values: vec![value.clone(); seats.min(limits::SEATS)], spare: value }
    }
}

impl<T> PerSeat<T> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn seats(&self) -> SeatSet {
        self.seats_where(|_| true)
    }

    pub fn seats_where(&self, mut keep: impl FnMut(&T) -> bool) -> SeatSet {
        self.iter().filter(|(_, value)| keep(value)).map(|(seat, _)| seat).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = (SeatId, &T)> {
        self.values.iter().enumerate().map(|(index, value)| (SeatId::new(index), value))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.values.iter_mut()
    }
}

impl<T> Index<SeatId> for PerSeat<T> {
    type Output = T;

    fn index(&self, seat: SeatId) -> &T {
        self.values.get(seat.index()).unwrap_or(&self.spare)
    }
}

impl<T> IndexMut<SeatId> for PerSeat<T> {
    fn index_mut(&mut self, seat: SeatId) -> &mut T {
        self.values.get_mut(seat.index()).unwrap_or(&mut self.spare)
    }
}

/// The name of whoever holds each seat.
pub type Names = PerSeat<Name>;

impl Names {
    /// "Ann, Bob and Cy", or "nobody".
    pub fn list(&self, seats: impl IntoIterator<Item = SeatId>) -> String {
        crate::text::list(seats.into_iter().map(|seat| self[seat].as_str()), "and")
    }
}
