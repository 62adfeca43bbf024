//! How the players' dice fell, beside what fair dice would give.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::record::Roll;
use crate::{Name, Names, SeatId, text};

const BANDS: [&str; 5] = ["lowest", "low", "middle", "high", "highest"];
/// Fair dice stay within this many standard deviations 19 times in 20.
const USUAL: f64 = 1.96;

/// It counts the rolls that are a player's, on dice with more than one face.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Luck {
    pub rolls: u32,
    /// The fifths of each die's range, from the lowest.
    pub bands: Vec<Band>,
    /// In seat order.
    pub players: Vec<PlayerLuck>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Band {
    pub label: &'static str,
    pub rolled: u32,
    pub expected: f64,
}

/// A die's lowest face is 0 per cent, and its highest 100.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlayerLuck {
    pub name: Name,
    pub rolls: u32,
    pub average: u32,
    /// Where fair dice keep the average of these rolls, 19 times in 20.
    pub usual: [u32; 2],
}

#[derive(Default)]
struct Sums {
    rolls: u32,
    heights: f64,
    variance: f64,
}

impl Luck {
    /// `None` if no roll counts.
    pub fn of(rolls: impl Iterator<Item = impl Borrow<Roll>>, names: &Names) -> Option<Self> {
        let mut bands = Vec::from(BANDS.map(|label| Band { label, rolled: 0, expected: 0.0 }));
        let mut seats = BTreeMap::<SeatId, Sums>::new();
        for roll in rolls {
            let roll: &Roll = roll.borrow();
            let Some(seat) = roll.seat.filter(|_| roll.high > roll.low) else { continue };
            let (height, range) = (roll.value.saturating_sub(roll.low), roll.high - roll.low);
            let (faces, count) = (u64::from(range) + 1, BANDS.len() as u64);
            for (index, band) in (0..).zip(&mut bands) {
                let [from, to] = [index, index + 1].map(|edge| (edge * faces).div_ceil(count));
                band.rolled += u32::from((from..to).contains(&height.into()));
                band.expected += (to - from) as f64 / faces as f64;
            }
            let (sums, range) = (seats.entry(seat).or_default(), f64::from(range));
            sums.rolls += 1;
            sums.heights += f64::from(height) / range;
            sums.variance += (range + 2.0) / (12.0 * range);
        }
        let player = |(seat, Sums { rolls, heights, variance }): (SeatId, Sums)| {
            let per_cent = |share: f64| (100.0 * share.clamp(0.0, 1.0)).round() as u32;
            let margin = USUAL * variance.sqrt() / f64::from(rolls);
            let usual = [0.5 - margin, 0.5 + margin].map(per_cent);
            let average = per_cent(heights / f64::from(rolls));
            PlayerLuck { name: names[seat].clone(), rolls, average, usual }
        };
        let players: Vec<PlayerLuck> = seats.into_iter().map(player).collect();
        let rolls = players.iter().map(|player| player.rolls).sum();
        (rolls > 0).then_some(Self { rolls, bands, players })
    }
}

impl PlayerLuck {
    /// Such as "41% in 12 rolls: ordinary (33–67%)".
    pub fn in_words(&self) -> String {
        let Self { rolls, average, usual: [least, most], .. } = *self;
        let verdict = match average {
            _ if average < least => "unusually low",
            _ if average > most => "unusually high",
            _ => "ordinary",
        };
        format!("{average}% in {}: {verdict} ({least}–{most}%)", text::count(rolls, "roll"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Lane;

    fn luck(high: u32, values: impl IntoIterator<Item = u32>) -> Option<Luck> {
        let names = Names::new(1, "Ann".parse().unwrap());
        let seat = names.iter().next().map(|(seat, _)| seat);
        let roll = |value| Roll { low: 1, high, value, lane: Lane::Open, seat, why: String::new() };
        Luck::of(Vec::from_iter(values.into_iter().map(roll)).iter(), &names)
    }

    #[test]
    fn each_face_once_is_just_what_is_expected() {
        for sides in [2, 3, 6, 20, 101] {
            let luck = luck(sides, 1..=sides).unwrap();
            let is_even = |band: &Band| (f64::from(band.rolled) - band.expected).abs() < 1e-9;
            assert!(luck.bands.iter().all(is_even), "{luck:?}");
            assert_eq!((luck.rolls, luck.players[0].average), (sides, 50));
        }
        assert_eq!(luck(1, [1]), None);
    }

    #[test]
    fn bad_luck_is_called_so_only_once_it_is_rare() {
        let in_words = |rolls| luck(20, vec![4; rolls]).unwrap().players[0].in_words();
        assert_eq!(in_words(2), "16% in 2 rolls: ordinary (8–92%)");
        assert_eq!(in_words(4), "16% in 4 rolls: unusually low (20–80%)");
    }
}
