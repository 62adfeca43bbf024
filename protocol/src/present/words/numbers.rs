//! Where a number ends in a line whose commas and spaces also separate arguments.

use super::line::TypedLine;
use crate::text;

/// The numbers that could begin at word `at`, each with the index of the word after it. If another
/// number is due next, `1,100` may be either, and the rest of the line decides.
pub(super) fn numbers_at(
    line: &TypedLine,
    at: usize,
    before_number: bool,
) -> Result<Vec<(i64, usize)>, String> {
    let begins_with_digit =
        |at| text::plain(line.word(at)).starts_with(|c: char| c.is_ascii_digit());
    let is_group = |at| {
        let word = text::value(line.word(at));
        word.len() == 3 && word.bytes().all(|b| b.is_ascii_digit())
    };
    let goes_on = |&last: &usize| match line.gap_after(last) {
        _ if !line.word(last).ends_with(char::is_numeric) => false,
        "," => begins_with_digit(last + 1),
        " " => is_group(last + 1),
        _ => false,
    };
    let last = at + (at..line.len()).take_while(goes_on).count();
    let short = text::read_number(line.word(at)).map(|number| (number, at + 1));
    if last == at {
        let short = short?;
        if !before_number && line.gap_after(at) == " " && goes_on_reckoning(line.rest(at + 1)) {
            return Err(format!(
                "{} could be part of the number. Give one whole number, and then a comma.",
                text::quote(line.word(at + 1))
            ));
        }
        return Ok(vec![short]);
    }
    let run = line.between(at, last);
    let long = text::read_number(run).map(|number| (number, last + 1));
    let only_commas = at > 1 && line.gap_after(at - 1) == "," && line.gap_after(at) == ",";
    match long {
        Ok(long) if line.word(at + 1).starts_with('0') => Ok(vec![long]),
        long if before_number => Ok([short?].into_iter().chain(long).collect()),
        Err(_) if only_commas => Ok(vec![short?]),
        Ok(long) if line.gap_after(at) == "," && !only_commas => Ok(vec![long]),
        _ => Err(format!(
            "{} could be one number or two. Write one without a break, or put a comma and a space \
             after the first.",
            text::quote(run)
        )),
    }
}

/// As `d6`, `%`, `x 3`, `+ 5` and `1/2` do after a number.
fn goes_on_reckoning(rest: &str) -> bool {
    let rest = text::plain(rest).to_ascii_lowercase();
    let is_digit = |c: char| c.is_ascii_digit();
    let operand = rest.strip_prefix(['d', 'x', '×', '*', '+', '-']);
    let denominator = rest.trim_start_matches(is_digit).strip_prefix('/');
    rest.starts_with('%')
        || operand.or(denominator).is_some_and(|it| it.trim_start().starts_with(is_digit))
}
