//! Lines as Discord's Markdown, in which all text stays text.

use crate::chat::{Line, Span};

/// Of Discord's 2,000, with room for a backslash at the start.
const MESSAGE_UNITS: usize = 1990;
/// Escaped, a run of so many characters still fits in a message.
const RUN_CHARS: usize = 400;

/// Discord does not say how it counts characters, so this is the longest count.
pub fn units(text: &str) -> usize {
    text.encode_utf16().count()
}

/// For labels and titles, which Discord shows as they are.
pub fn clip(text: &str, most: usize) -> String {
    if units(text) <= most {
        return text.into();
    }
    let mut used = 1;
    let fits = |c: &char| {
        used += c.len_utf16();
        used <= most
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    let (mut chars, mut before) = (text.chars().peekable(), None::<char>);
    while let Some(c) = chars.next() {
        let is_markup = match c {
            '\\' | '*' | '_' | '~' | '`' | '|' | '<' | '[' | ']' => true,
            // As in an address or an emoji's name.
            ':' => chars.peek().is_some_and(|next| *next != ' '),
            // An invitation needs no scheme to become a link.
            '/' => before.is_none_or(|before| !before.is_ascii_digit() && before != ' '),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(if c.is_control() { ' ' } else { c });
        // A backslash does not stop a mention.
        escaped.extend((c == '@').then_some('\u{200b}'));
        before = Some(c);
    }
    escaped
}

/// Keeps a line from being a heading, a quotation or a list.
fn escape_start(line: &str) -> String {
    let rest = line.trim_start();
    let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let marked = match rest.starts_with(['#', '>', '-', '+']) {
        true => rest,
        false if after_digits.len() < rest.len() && after_digits.starts_with('.') => after_digits,
        false => return line.into(),
    };
    format!("{}\\{marked}", &line[..line.len() - marked.len()])
}

fn runs(text: &str) -> Vec<String> {
    text.chars().collect::<Vec<_>>().chunks(RUN_CHARS).map(String::from_iter).collect()
}

/// A span's Markdown, in pieces between which a message may end.
fn pieces(span: &Span) -> Vec<String> {
    match span {
        Span::Text(text) => {
            text.split_inclusive(' ').flat_map(runs).map(|it| escape(&it)).collect()
        }
        Span::Strong(text) => {
            let strong = |run: &String| match run.trim() {
                "" => escape(run),
                _ => format!("**{}**", escape(run)),
            };
            runs(text).iter().map(strong).collect()
        }
        Span::Mention(account) => vec![format!("<@{}>", account.id)],
        // The angle brackets keep Discord from fetching the page, which may be a private one.
        Span::Link { label, url } => {
            let url = url.replace('(', "%28").replace(')', "%29").replace('>', "%3E");
            vec![format!("[{}](<{url}>)", escape(label))]
        }
        // Nothing is markup in code, and a backslash would show.
        Span::Command(words) => {
            let words = clip(words, RUN_CHARS).replace('`', "'").replace('@', "@\u{200b}");
            vec![format!("`/{} {words}`", super::commands::ANYTHING)]
        }
    }
}

/// The content of as many messages as it takes, and at least one. A line is broken only if it is
/// longer than a message.
pub fn contents(lines: &[Line]) -> Vec<String> {
    let mut broken = Vec::new();
    for line in lines {
        let mut part = String::new();
        for piece in line.iter().flat_map(pieces) {
            if units(&part) + units(&piece) >= MESSAGE_UNITS {
                broken.push(std::mem::take(&mut part));
            }
            part += &piece;
        }
        broken.push(part);
    }
    let (mut contents, mut content) = (Vec::new(), String::new());
    for line in broken.iter().map(|line| escape_start(line)) {
        if units(&content) + units(&line) > MESSAGE_UNITS {
            contents.push(std::mem::take(&mut content));
        }
        content = content + &line + "\n";
    }
    let all = contents.iter().chain([&content]).map(|content| content.trim().to_owned());
    let all: Vec<String> = all.filter(|content| !content.is_empty()).collect();
    if all.is_empty() { vec![String::new()] } else { all }
}

/// One message: as much of the lines as leaves room for `end`, which is Markdown.
pub fn shortened(lines: &[Line], end: &str) -> String {
    let mut content = String::new();
    for line in lines {
        let (mut pieces, mut part) = (line.iter().flat_map(pieces).peekable(), String::new());
        let room = MESSAGE_UNITS.saturating_sub(units(&content) + units(end));
        while let Some(piece) = pieces.next_if(|piece| units(&part) + units(piece) < room) {
            part += &piece;
        }
        content += &escape_start(&part);
        if pieces.peek().is_some() {
            content += "…\n";
            break;
        }
        content.push('\n');
    }
    content + end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Span {
        Span::Text(text.into())
    }

    #[test]
    fn text_makes_no_markup_even_across_spans() {
        for (line, expected) in [
            (vec![text("Ann: 3/5 (of 20), 1-2.")], "Ann: 3/5 (of 20), 1-2."),
            (vec![text("\\*a* _b_ ||c|| `d`")], r"\\\*a\* \_b\_ \|\|c\|\| \`d\`"),
            (vec![text("<@"), text("1> @"), text("here")], "\\<@\u{200b}1> @\u{200b}here"),
            (vec![text("[a](http:"), text("//b) c.gg"), text("/d")], r"\[a\](http:\/\/b) c.gg\/d"),
            (vec![text(" "), text("# a\n> b")], r"\# a > b"),
            (vec![text("1"), text("2. a")], r"12\. a"),
            (vec![Span::Strong("a\\".into()), Span::Strong(String::new())], r"**a\\**"),
            (vec![Span::Command("kick `a`".into())], "`/rb kick 'a'`"),
        ] {
            assert_eq!(contents(&[line]), [expected]);
        }
    }

    #[test]
    fn what_is_too_long_is_split_and_nothing_is_lost() {
        let names = vec![vec![text("Ann rolls.")]; 500];
        let long =
            ["*".repeat(3000), "🎲".repeat(3000), "# ".repeat(3000)].map(|it| vec![text(&it)]);
        let all = contents(&[names, long.to_vec()].concat());
        assert!(
            all.iter().all(|it| (1..=MESSAGE_UNITS).contains(&units(it)) && !it.starts_with('#'))
        );
        let count = |what: &str| all.iter().map(|it| it.matches(what).count()).sum::<usize>();
        assert_eq!(["Ann rolls.", "\\*", "🎲", "#"].map(count), [500, 3000, 3000, 3000]);
        assert_eq!((clip("🎲🎲🎲", 6), clip("🎲🎲🎲", 4)), ("🎲🎲🎲".into(), "🎲…".into()));
    }
}
