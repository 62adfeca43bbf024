//! The reader of lists.
//!
//! The strongest separator that a list has is its only one: line breaks, tabs, `|`, semicolons,
//! commas, `or`, `/`, `and`, and at last spaces. Quotation marks and brackets keep an item whole.

use super::number::{is_digits, spelled_number, ungrouped};
use super::typed::{QUOTES, unquoted};
use super::{fold, one_line, quote};

const COMMAS: [&str; 4] = [",", "，", "、", "،"];
const BARS: [&str; 3] = ["|", "｜", "│"];
/// Words that show a line to be a sentence, and not items with spaces between.
const FILLERS: &str = "the of to from through thru between random or and - + .. ...";
const ADVICE: &str =
    "Put a comma between the items, and quotation marks around any that holds one.";

/// The items of a list as somebody typed or pasted it.
pub fn read_list(typed: &str) -> Result<Vec<String>, String> {
    read_list_among(typed, &[])
}

/// The same, where some items may be these people's names, which tells where those begin and end.
pub(crate) fn read_list_among(typed: &str, names: &[&str]) -> Result<Vec<String>, String> {
    let rows = rows(typed);
    let names: Vec<String> = names.iter().map(|name| fold(name)).collect();
    let items = match rows.as_slice() {
        [] => Vec::new(),
        [line] if tells_of_a_range(line) && !line.contains(", ") => {
            return Err("That is a range, and not a list. To draw a number, use roll 1-10.".into());
        }
        [line] => Span::of(sentence(line))?.items(&names)?,
        [all @ .., _] if all.iter().all(|row| COMMAS.iter().any(|comma| row.ends_with(comma))) => {
            Span::of(&rows.join(" "))?.items(&names)?
        }
        _ => column(&rows, typed.lines().any(|line| unbulleted(line.trim()) != line.trim()))?,
    };
    let items = items.iter().map(|item| match unquoted(&item.text) {
        Some(inner) if item.shape.chars().all(|c| c == HIDDEN) => {
            one_line(&inner.replace("\"\"", "\""))
        }
        _ => one_line(&item.text),
    });
    Ok(items.filter(|item| !fold(item).is_empty()).collect())
}

/// A list that [`read_list`] reads back.
pub(crate) fn write_list(items: &[String]) -> String {
    let quoted = items.iter().map(|item| {
        let pair = read_list(&format!("{item}, {item}"));
        let stands_alone = pair.is_ok_and(|pair| pair == [item.as_str(); 2])
            && read_list(&format!("{item}, x")).is_ok_and(|pair| pair == [item.as_str(), "x"])
            && read_list(&format!("x, {item}")).is_ok_and(|pair| pair == ["x", item.as_str()]);
        if stands_alone { item.clone() } else { format!("\"{}\"", item.replace('"', "\"\"")) }
    });
    quoted.collect::<Vec<_>>().join(", ")
}

/// The lines that say something, without bullets, fences or a table's rules. Tabs stay.
pub(crate) fn rows(typed: &str) -> Vec<String> {
    let is_frame = |line: &str| {
        let lower = line.to_lowercase();
        (line.starts_with("```") && !line.contains(' '))
            || (line.contains("---") && line.chars().all(|c| "-|: ".contains(c)))
            || ["[list]", "[list=1]", "[/list]", "[code]", "[/code]"].contains(&lower.as_str())
    };
    let lines = typed.split(['\n', '\r', '\u{2028}']).map(|line| {
        let cells = line.split('\t').map(one_line).filter(|cell| !cell.is_empty());
        cells.collect::<Vec<_>>().join("\t")
    });
    let lines: Vec<String> = lines.filter(|line| !line.is_empty() && !is_frame(line)).collect();
    let several = lines.len() > 1;
    lines.iter().map(|line| if several { unbulleted(line) } else { line.as_str() }.into()).collect()
}

fn is_numbering(word: &str) -> bool {
    word.strip_suffix(['.', ')']).is_some_and(is_digits)
        || matches!(word.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b')'])
}

fn unbulleted(line: &str) -> &str {
    match line.split_once([' ', '\t']) {
        Some(("-" | "*" | "+" | "–" | "—" | ">", rest)) => rest,
        Some((number, rest)) if is_numbering(number) => rest,
        _ => line.trim_start_matches("[*]").trim_start_matches(['•', '·', '◦', '・']).trim_start(),
    }
}

/// As "a number between 1 and 10" does.
fn tells_of_a_range(line: &str) -> bool {
    let lower = line.to_ascii_lowercase();
    let words: Vec<&str> = lower.trim_end_matches(['?', '.']).split(' ').collect();
    matches!(words[..], [.., "between", low, "and", high] if ungrouped(low).and(ungrouped(high)).is_some())
}

/// Without what makes a sentence of a list, as in "between Ann and Bob?".
fn sentence(mut line: &str) -> &str {
    for lead in ["one of ", "one from ", "from ", "between ", "among ", "either "] {
        let lower = line.to_ascii_lowercase();
        if lower.starts_with(lead) && lower.matches(lead).count() == 1 {
            line = &line[lead.len()..];
        }
    }
    for end in ['?', '.'] {
        line = line.strip_suffix(end).filter(|rest| !rest.contains(end)).unwrap_or(line);
    }
    let within = |[open, close]: [char; 2]| {
        let inner = line.strip_prefix(open)?.strip_suffix(close)?;
        (!inner.contains([open, close])).then_some(inner)
    };
    [['[', ']'], ['(', ')'], ['{', '}']].into_iter().find_map(within).unwrap_or(line)
}

/// An item on each row. Without bullets, a row that is itself a list could be meant either way.
fn column(rows: &[String], has_bullets: bool) -> Result<Vec<Span>, String> {
    let item = |row: &String| {
        let cells = Span::of(row)?.split(&[&["\t"][..], &BARS].concat());
        let [cell] = <[Span; 1]>::try_from(cells).map_err(|_| {
            format!("The row {} has more than one column. Paste a single column.", quote(row))
        })?;
        if !has_bullets && ungrouped(&cell.text).is_none() && cell.split(&COMMAS).len() > 1 {
            let row = quote(row);
            return Err(format!(
                "The row {row} could be one item or several. Give each item a line, with \
                 quotation marks around any that holds a comma."
            ));
        }
        Ok(cell)
    };
    rows.iter().map(item).collect()
}

const HIDDEN: char = '\0';

/// Part of a line.
#[derive(Clone)]
struct Span {
    text: String,
    /// The same bytes in lower case, but for those that no separator can be in, which are hidden.
    shape: String,
}

impl Span {
    fn of(text: &str) -> Result<Self, String> {
        let is_edge = |c: Option<char>| c.is_none_or(|c| " \t,，、،;；؛|｜│/".contains(c));
        let mut shape = String::new();
        while let Some(c) = text[shape.len()..].chars().next() {
            let (at, inside) = (shape.len(), shape.len() + c.len_utf8());
            let closers = QUOTES.iter().find(|(open, _)| *open == c);
            let end = match closers.filter(|_| is_edge(text[..at].chars().next_back())) {
                Some((_, closers)) => {
                    let undoubled = text[inside..].replace("\"\"", "\0\0");
                    let mut ends = undoubled.match_indices(|c| closers.contains(c));
                    let end = ends.find_map(|(at, closer)| {
                        let end = inside + at + closer.len();
                        is_edge(text[end..].chars().next()).then_some(end)
                    });
                    if end.is_none()
                        && !"'‘".contains(c)
                        && !undoubled.contains(|c| closers.contains(c))
                    {
                        return Err(format!("{} lacks its closing mark.", quote(&text[at..])));
                    }
                    end
                }
                None if c == '(' && !shape.ends_with(':') => {
                    text[at..].find(')').map(|end| at + end + 1)
                }
                None => None,
            };
            match end {
                Some(end) => shape.extend((at..end).map(|_| HIDDEN)),
                None => shape.push(c.to_ascii_lowercase()),
            }
        }
        Ok(Self { text: text.into(), shape })
    }

    fn part(&self, start: usize, end: usize) -> Self {
        let shape = self.shape[start..end].trim_start();
        let (start, shape) = (end - shape.len(), shape.trim_end());
        Self { text: self.text[start..start + shape.len()].into(), shape: shape.into() }
    }

    /// The parts that are not empty.
    fn split(&self, separators: &[&str]) -> Vec<Self> {
        let (mut parts, mut start) = (Vec::new(), 0);
        for (at, _) in self.shape.char_indices() {
            let here = separators.iter().find(|mark| self.shape[at..].starts_with(**mark));
            if let Some(mark) = here.filter(|_| at >= start) {
                parts.push(self.part(start, at));
                start = at + mark.len();
            }
        }
        parts.push(self.part(start, self.shape.len()));
        parts.retain(|part| !part.text.is_empty());
        parts
    }

    fn unclear(&self) -> String {
        format!("{} can be split in more than one way. {ADVICE}", quote(&self.text))
    }

    fn items(mut self, names: &[String]) -> Result<Vec<Self>, String> {
        let words: Vec<&str> = self.shape.split(' ').collect();
        if let [count, link @ ("from" | "of"), rest @ ..] = words.as_slice()
            && (is_digits(count)
                || (spelled_number(count).is_some() && self.text.starts_with(count)))
            && !rest.contains(link)
        {
            return Err(format!("{} begins with a count. Give only the list.", quote(&self.text)));
        }
        let several = |parts: Vec<Self>| (parts.len() > 1).then_some(parts);
        if let Some(cells) = several(self.split(&["\t"])).or_else(|| several(self.split(&BARS))) {
            return Ok(cells);
        }
        if let Some(parts) = several(self.split(&[";", "；", "؛"])) {
            let with_commas = parts.iter().filter(|part| part.split(&COMMAS).len() > 1).count();
            let is_even = with_commas == 0 || with_commas == parts.len();
            return if is_even { self.with_last(parts, names) } else { Err(self.unclear()) };
        }
        self.hide_thousands()?;
        if let Some((heading, rest)) = self.shape.split_once(": ")
            && !rest.contains(':')
            && !heading.contains(',')
            && heading != "rest"
            && !rest.starts_with(|c: char| c.is_ascii_digit())
            && !names.iter().any(|name| name.contains(':'))
        {
            let heading = quote(&self.text[..heading.len()]);
            return Err(format!(
                "{heading} could be a heading. Give only the list, or put quotation marks around \
                 that item."
            ));
        }
        if let Some(parts) = several(self.split(&COMMAS)) {
            return self.with_last(parts, names);
        }
        let links: [&[&str]; 3] = [
            &[" or ", " and/or ", " vs ", " vs. ", " versus "],
            &[" / ", " ／ ", " • ", " · "],
            &[" and ", " & "],
        ];
        match links.iter().find_map(|links| several(self.split(links))) {
            Some(parts) => Ok(parts),
            None if names.contains(&fold(&self.text)) => Ok(vec![self]),
            None if self.shape.contains(' ') => self.words(names),
            None if self.shape.contains("://") => Ok(vec![self]),
            None => Ok(self.split(&["/", "／"])),
        }
    }

    /// Keeps the comma of `1,000` from being a separator, as it is in `1,2,3`.
    fn hide_thousands(&mut self) -> Result<(), String> {
        let is_spaced = self.shape.contains(' ');
        let mut shape = String::new();
        for run in self.shape.split_inclusive(|c: char| !c.is_ascii_digit() && c != ',') {
            let digits = run.trim_matches(|c: char| !c.is_ascii_digit());
            let groups: Vec<&str> = digits.split(',').collect();
            let has_zeros =
                groups[1..].iter().any(|group| group.len() == 3 && group.starts_with('0'));
            let is_number = ungrouped(digits).is_some() && (has_zeros || groups[0].len() < 3);
            match groups.len() {
                2.. if is_spaced && is_number => {
                    shape += &run.replacen(digits, &digits.replace(',', "_"), 1);
                }
                2.. if is_spaced || has_zeros => {
                    let digits = quote(digits);
                    return Err(format!(
                        "{digits} could be one number or several. Put a space after each comma \
                         that stands between two items."
                    ));
                }
                _ => shape += run,
            }
        }
        self.shape = shape;
        Ok(())
    }

    /// Reads the `or` or `and` that comes before the last item in a sentence.
    fn with_last(&self, mut parts: Vec<Self>, names: &[String]) -> Result<Vec<Self>, String> {
        let Some(last) = parts.pop() else { return Ok(parts) };
        let is_name = |part: &Self| names.contains(&fold(&part.text));
        let lead =
            ["or ", "and ", "and/or ", "& "].into_iter().find(|lead| last.shape.starts_with(lead));
        let (either, both) = (last.split(&[" or ", " and/or "]), last.split(&[" and ", " & "]));
        let is_pattern = |link: &str| parts.iter().any(|part| part.shape.contains(link));
        let tail = match lead {
            Some(lead) => vec![last.part(lead.len(), last.shape.len())],
            None if is_name(&last) => vec![last],
            None if either.len() > 1 && is_pattern(" or ") => return Err(self.unclear()),
            None if either.len() > 1 => either,
            None if both.len() == 1 || is_pattern(" and ") || is_pattern(" & ") => vec![last],
            None if both.iter().all(is_name) => both,
            None => {
                let last = quote(&last.text);
                return Err(format!(
                    "{last} could be one item or two. Put a comma between two, or quotation marks \
                     around one."
                ));
            }
        };
        parts.extend(tail);
        Ok(parts)
    }

    /// Items with only spaces between them.
    fn words(&self, names: &[String]) -> Result<Vec<Self>, String> {
        let (words, mut items) = (self.split(&[" "]), Vec::new());
        let is_name = |words: &[Self]| names.contains(&fold(&Self::joined(words).text));
        let is_spelled = |word: &Self| word.text.contains(char::is_alphanumeric);
        // Among words, a sign such as `->` or a heading such as `winner:` may be no item.
        let is_stray = |word: &Self| {
            let is_sign = !is_spelled(word) && !word.shape.contains(HIDDEN);
            let is_versus = word.shape == "v" && words.len() == 3 && words[1].shape == "v";
            (is_sign && words.iter().any(is_spelled)) || word.shape.ends_with(':') || is_versus
        };
        let mut rest = words.as_slice();
        while let Some(word) = rest.first() {
            let longest = rest.len().min(crate::limits::NAME_CHARS / 2);
            let length = (2..=longest).rfind(|&length| is_name(&rest[..length])).unwrap_or(1);
            let (taken, later) = rest.split_at(length);
            let is_filler = FILLERS.split(' ').any(|filler| filler == word.shape)
                || is_numbering(&word.shape)
                || (is_stray(word) && !is_name(taken));
            if (length == 1 && is_filler) || (length > 1 && taken.chunks(1).all(is_name)) {
                return Err(self.unclear());
            }
            items.push(Self::joined(taken));
            rest = later;
        }
        Ok(items)
    }

    fn joined(words: &[Self]) -> Self {
        let join = |part: fn(&Self) -> &str| words.iter().map(part).collect::<Vec<_>>().join(" ");
        Self { text: join(|word| &word.text), shape: join(|word| &word.shape) }
    }
}
