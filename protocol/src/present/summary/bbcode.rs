//! The few tags that a player's own post may keep on a forum.

use std::ops::Range;

/// Of tags within tags. Forums refuse or flatten deep quotes, and the post is in one already.
const DEEPEST: usize = 8;
const DEEPEST_QUOTE: usize = 2;
/// Of a colour, or of the name in a quote.
const VALUE_CHARS: usize = 32;

struct Tag {
    at: Range<usize>,
    name: &'static str,
    closes: bool,
}

/// Where `post` has `[b]`, `[i]`, `[color]` and `[quote]` tags that pair up and nest, in order.
pub(super) fn balanced_tags(post: &str) -> Vec<Range<usize>> {
    let (mut open, mut kept) = (Vec::<Tag>::new(), Vec::new());
    for tag in post.match_indices('[').filter_map(|(at, _)| tag_at(post, at)) {
        if !tag.closes {
            open.push(tag);
        } else if let Some(opening) = open.pop_if(|opening| opening.name == tag.name) {
            let quotes = || open.iter().filter(|outer| outer.name == "quote").count();
            if open.len() < DEEPEST && (tag.name != "quote" || quotes() < DEEPEST_QUOTE) {
                kept.extend([opening.at, tag.at]);
            }
        }
    }
    kept.sort_by_key(|at| at.start);
    kept
}

fn tag_at(post: &str, start: usize) -> Option<Tag> {
    let length = post[start + 1..].find(['[', ']'])?;
    let at = start..start + length + 2;
    let inside = post[at.clone()].strip_prefix('[')?.strip_suffix(']')?;
    let (closes, inside) = inside.strip_prefix('/').map_or((false, inside), |rest| (true, rest));
    let (name, value) =
        inside.split_once('=').map_or((inside, None), |(n, value)| (n, Some(value)));
    let name =
        ["b", "i", "color", "quote"].into_iter().find(|known| known.eq_ignore_ascii_case(name))?;
    let is_plain = |value: &str, allowed: fn(char) -> bool| {
        (1..=VALUE_CHARS).contains(&value.chars().count()) && value.chars().all(allowed)
    };
    let value = value.map(|value| {
        value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).unwrap_or(value)
    });
    let is_sound = match (name, closes, value) {
        ("color", false, Some(colour)) => match colour.strip_prefix('#') {
            Some(hex) => matches!(hex.len(), 3 | 6) && is_plain(hex, |c| c.is_ascii_hexdigit()),
            None => is_plain(colour, |c| c.is_ascii_alphabetic()),
        },
        ("color", false, None) => false,
        ("quote", false, Some(who)) => is_plain(who, |c| c.is_alphanumeric() || " -_.".contains(c)),
        (.., value) => value.is_none(),
    };
    is_sound.then_some(Tag { at, name, closes })
}
