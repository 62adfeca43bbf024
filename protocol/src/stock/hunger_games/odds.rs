//! What a Swarm is likely to do to the arena.

/// Tributes, their mean deaths in tenths, and the percentage of Swarms that kill them all. It is
/// measured between bots with HP to spare, and the tests hold it to the rules.
const TOLLS: [(usize, usize, usize); 13] = [
    (2, 12, 20),
    (3, 22, 17),
    (4, 32, 16),
    (5, 33, 3),
    (6, 38, 2),
    (7, 39, 0),
    (8, 41, 0),
    (12, 44, 0),
    (16, 48, 0),
    (24, 53, 0),
    (32, 57, 0),
    (48, 59, 0),
    (64, 68, 0),
];

/// The mean deaths in tenths, and the percentage of Swarms that kill all.
pub(super) fn toll(tributes: usize) -> (usize, usize) {
    let above = TOLLS.partition_point(|row| row.0 < tributes).clamp(1, TOLLS.len() - 1);
    let (low, high) = (TOLLS[above - 1], TOLLS[above]);
    let tributes = tributes.clamp(low.0, high.0);
    let between = |a, b| (a * (high.0 - tributes) + b * (tributes - low.0)) / (high.0 - low.0);
    (between(low.1, high.1), between(low.2, high.2))
}

/// Such as "about 4 of 6 die, and 2 Swarms in 100 kill them all".
pub(super) fn told(tributes: usize) -> String {
    let (tenths, percent) = toll(tributes);
    let all = match percent {
        0 => "under 1 Swarm in 100 kills".into(),
        _ => format!("{percent} Swarms in 100 kill"),
    };
    let (deaths, die) = if tenths < 15 { (1, "dies") } else { ((tenths + 5) / 10, "die") };
    format!("about {deaths} of {tributes} {die}, and {all} them all")
}
