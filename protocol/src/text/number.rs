//! The reader of whole numbers.

use super::{quote, value};

const BETWEEN_THOUSANDS: [char; 5] = [',', ' ', '\'', '’', '_'];

/// Reads `5`, `+5`, `−5`, `#5`, `5.00`, `1,000` or `1 000`. It refuses `1.000` and `1,5`, whose
/// meaning depends on the country.
pub fn read_number(typed: &str) -> Result<i64, String> {
    let text = value(typed);
    let text = text.strip_prefix('#').unwrap_or(&text);
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start();
    let whole = unsigned.strip_suffix(".0").or(unsigned.strip_suffix(".00")).unwrap_or(unsigned);
    let digits = ungrouped(whole).ok_or_else(|| match ungrouped(&whole.replace('.', ",")) {
        Some(digits) => format!(
            "{} can be read in two ways. If you mean {sign}{digits}, write that.",
            quote(typed)
        ),
        None => format!("{} is not a whole number.", quote(typed)),
    })?;
    format!("{sign}{digits}").parse().map_err(|_| format!("{} is too large.", quote(typed)))
}

/// [`read_number`] for a flag of any integer type.
pub fn number<N: TryFrom<i64>>(typed: &str) -> Result<N, String> {
    N::try_from(read_number(typed)?).map_err(|_| format!("{} is out of range.", quote(typed)))
}

/// From `one` to `twelve`.
pub(crate) fn spelled_number(word: &str) -> Option<u32> {
    let all = "one two three four five six seven eight nine ten eleven twelve".split(' ');
    (1..).zip(all).find(|(_, it)| word.eq_ignore_ascii_case(it)).map(|(number, _)| number)
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

/// The digits, if they stand alone or in thousands.
pub(super) fn ungrouped(text: &str) -> Option<String> {
    let Some(mark) = text.chars().find(|c| BETWEEN_THOUSANDS.contains(c)) else {
        return is_digits(text).then(|| text.into());
    };
    let groups: Vec<&str> = text.split(mark).collect();
    let in_thousands = groups[0].len() <= 3
        && !text.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (in_thousands && groups.iter().all(|group| is_digits(group))).then(|| groups.concat())
}
