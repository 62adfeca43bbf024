//! The reader of lengths of time, and how they are written.

use std::time::Duration;

use super::number::{is_digits, ungrouped};
use super::{quote, value};

const SECOND: u64 = 1_000_000_000;
const MINUTE: u64 = 60 * SECOND;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// Each unit's nanoseconds, and its names.
const UNITS: [(u64, &str); 10] = [
    (1, "ns nsec nanos"),
    (1000, "us µs usec"),
    (1_000_000, "ms msec millis millisecond milliseconds"),
    (SECOND, "s sec secs second seconds"),
    (MINUTE, "m min mins minute minutes"),
    (HOUR, "h hr hrs hour hours"),
    (DAY, "d day days"),
    (7 * DAY, "w wk wks week weeks"),
    (2_630_016 * SECOND, "month months"),
    (31_557_600 * SECOND, "y yr yrs year years"),
];

/// Reads `90s`, `5 min`, `1h 30m`, `1h30`, `1.5h`, `an hour` or `1:30:00`. A bare number is minutes.
pub fn parse_duration(typed: &str) -> Result<Duration, String> {
    let text = value(typed).to_lowercase();
    let text =
        ["+", "by ", "for "].iter().find_map(|lead| text.strip_prefix(lead)).unwrap_or(&text);
    let nanos = match text.split(':').collect::<Vec<_>>()[..] {
        [first, second] if is_digits(first) && is_digits(second) => {
            return Err(format!(
                "{} could be hours or minutes. Write it as 1h 30m or 1m 30s.",
                quote(typed)
            ));
        }
        [h, m, s] if is_digits(h) && is_sixtieths(m) && is_sixtieths(s) => {
            sum(&format!("{h}h {m}m {s}s"))
        }
        _ => times(text, MINUTE).or_else(|| sum(&in_figures(text))),
    };
    nanos
        .and_then(|nanos| u64::try_from(nanos).ok())
        .map(Duration::from_nanos)
        .ok_or_else(|| format!("{} is not a length of time. Try 90s, 5m, 12h or 2d.", quote(typed)))
}

fn is_sixtieths(text: &str) -> bool {
    text.len() == 2 && is_digits(text) && text < "60"
}

fn in_figures(text: &str) -> String {
    let amounts = [("half an ", "0.5"), ("half a ", "0.5"), ("an ", "1"), ("a ", "1")];
    let spelled = amounts.iter().find_map(|(words, figure)| {
        let unit = text.strip_prefix(words).filter(|unit| unit.starts_with(char::is_alphabetic))?;
        Some(format!("{figure}{unit}"))
    });
    spelled.unwrap_or_else(|| text.into()).replace(" and ", " ")
}

/// Amounts, each with a unit of its own.
fn sum(mut text: &str) -> Option<u128> {
    let (mut total, mut used) = (0, Vec::new());
    loop {
        let (amount, rest) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let (name, rest) =
            rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        let unit = match (name, used.last()) {
            ("", Some(&larger @ (HOUR | MINUTE))) if is_sixtieths(amount) => larger / 60,
            _ => UNITS.iter().find(|(_, names)| names.split(' ').any(|known| known == name))?.0,
        };
        if used.contains(&unit) {
            return None;
        }
        used.push(unit);
        total += times(amount.trim_end(), unit)?;
        text = rest.strip_prefix(". ").unwrap_or(rest).trim_start_matches([',', ' ']);
        if text.is_empty() {
            return Some(total);
        }
    }
}

/// An amount such as `90`, `1,000`, `1.5` or `1,5`, of a unit.
fn times(amount: &str, unit: u64) -> Option<u128> {
    let of_unit = |digits: &str| Some(u128::from(digits.parse::<u64>().ok()?) * u128::from(unit));
    // `1 500s` is more likely a slip than a number in thousands.
    if let Some(digits) = ungrouped(amount).filter(|_| !amount.contains(' ')) {
        return of_unit(&digits);
    }
    let (whole, fraction) = amount.split_once(['.', ','])?;
    let digits = format!("{whole}{fraction}");
    let could_be_thousands = ungrouped(&amount.replace('.', ",")).is_some();
    let is_clear = is_digits(&digits) && (1..=9).contains(&fraction.len()) && !could_be_thousands;
    is_clear.then(|| Some(of_unit(&digits)? / 10u128.pow(fraction.len() as u32)))?
}

/// A length of time in its two largest units: "45s", "1m 30s", "2d 4h".
pub fn duration(ms: u64) -> String {
    if ms < 1000 {
        return format!("{ms}ms");
    }
    in_units(ms / 1000, 2)
}

/// The same in as many units as it takes.
pub(crate) fn exact_duration(seconds: u64) -> String {
    if seconds == 0 { "0s".into() } else { in_units(seconds, 4) }
}

fn in_units(s: u64, most: usize) -> String {
    let units = [(s / 86_400, "d"), (s / 3600 % 24, "h"), (s / 60 % 60, "m"), (s % 60, "s")];
    let largest = units.into_iter().skip_while(|(n, _)| *n == 0).take(most);
    let parts = largest.filter(|(n, _)| *n > 0).map(|(n, unit)| format!("{n}{unit}"));
    parts.collect::<Vec<_>>().join(" ")
}
