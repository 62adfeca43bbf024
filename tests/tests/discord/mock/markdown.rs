//! What a client would make of a message. It errs towards finding markup.

/// The text that a reader sees, with whatever would be more than text set in `«` and `»`.
pub fn shown(content: &str) -> String {
    content.lines().map(line).collect::<Vec<_>>().join("\n")
}

fn line(line: &str) -> String {
    let start = line.trim_start();
    let after_number = start.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < start.len() && after_number.starts_with(". ");
    let is_block = ["#", ">", "- ", "-# ", "+ "].iter().any(|mark| start.starts_with(mark));
    let mut shown = String::from(if is_block || is_numbered { "«block»" } else { "" });
    let mut rest = line;
    while let Some(first) = rest.chars().next() {
        let escaped = rest.strip_prefix('\\').and_then(|rest| rest.chars().next());
        let length = if let Some(plain) = escaped.filter(char::is_ascii_punctuation) {
            shown.push(plain);
            2
        } else if let Some(length) = markup(rest) {
            shown += &format!("«{}»", &rest[..length]);
            length
        } else {
            shown.extend(Some(first).filter(|c| *c != '\u{200b}'));
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    shown
}

/// The length of the markup that this begins with.
fn markup(text: &str) -> Option<usize> {
    let begins =
        |marks: &[&str]| marks.iter().find(|mark| text.starts_with(**mark)).map(|m| m.len());
    if begins(&["http://", "https://", "discord.gg/", "@everyone", "@here"]).is_some() {
        Some(text.find(' ').unwrap_or(text.len()))
    } else if text.starts_with('<') {
        Some(text.find('>')? + 1)
    } else if let Some(length) = text.strip_prefix('`').and_then(|code| code.find('`')) {
        Some(length + 2)
    } else if text.starts_with('[') {
        let middle = text.find("](")?;
        Some(middle + text[middle..].find(')')? + 1)
    } else {
        begins(&["**", "*", "_", "~~", "||", "`"])
    }
}

/// Whom a message notifies: users' ids, `&` and a role's, or `everyone`. A backslash stops none.
pub fn pinged(content: &str, allowed: &serde_json::Value) -> Vec<String> {
    let has = |field: &str, item: &str| {
        allowed[field].as_array().is_some_and(|items| items.contains(&item.into()))
    };
    let parses = |kind: &str| allowed.is_null() || has("parse", kind);
    let ids = content.split("<@").skip(1).filter_map(|rest| Some(rest.split_once('>')?.0));
    let ids = ids.map(|id| id.trim_start_matches('!')).filter(|id| match id.strip_prefix('&') {
        Some(role) => parses("roles") || has("roles", role),
        None => parses("users") || has("users", id),
    });
    let everyone =
        parses("everyone") && (content.contains("@everyone") || content.contains("@here"));
    ids.chain(everyone.then_some("everyone")).map(Into::into).collect()
}
