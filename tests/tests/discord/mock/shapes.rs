//! The sizes and shapes that Discord takes. Where its OpenAPI description and its docs differ,
//! the stricter holds. Lengths are in UTF-16 units, the longest reading of "characters".

use std::collections::HashSet;
use std::ops::RangeInclusive;

use serde_json::Value;

pub const SUPPRESS_EMBEDS: u64 = 1 << 2;
pub const EPHEMERAL: u64 = 1 << 6;
pub const SILENT: u64 = 1 << 12;

type Checked<T = ()> = Result<T, String>;

fn require(holds: bool, otherwise: &str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

/// A field that is not modelled here cannot be vouched for.
fn only(object: &Value, fields: &str) -> Checked {
    let mut keys = object.as_object().ok_or("an object is needed")?.keys();
    let unknown = keys.find(|key| !fields.split(' ').any(|field| field == *key));
    unknown.map_or(Ok(()), |key| Err(format!("{key} is not known here")))
}

fn text<'a>(object: &'a Value, field: &str, length: RangeInclusive<usize>) -> Checked<&'a str> {
    let text = object[field].as_str().filter(|text| length.contains(&text.encode_utf16().count()));
    text.ok_or_else(|| format!("{field} must have {length:?} characters"))
}

fn maybe_text(object: &Value, field: &str, length: RangeInclusive<usize>) -> Checked {
    if object[field].is_null() { Ok(()) } else { text(object, field, length).map(drop) }
}

/// An absent list is an empty one.
fn list<'a>(object: &'a Value, field: &str, count: RangeInclusive<usize>) -> Checked<&'a [Value]> {
    let items = match &object[field] {
        Value::Null => Some(&[][..]),
        other => other.as_array().map(Vec::as_slice),
    };
    let items = items.filter(|items| count.contains(&items.len()));
    items.ok_or_else(|| format!("{field} must have {count:?} items"))
}

fn number(object: &Value, field: &str, range: RangeInclusive<u64>, default: u64) -> Checked<u64> {
    let number = if object[field].is_null() { Some(default) } else { object[field].as_u64() };
    let number = number.filter(|number| range.contains(number));
    number.ok_or_else(|| format!("{field} must be in {range:?}"))
}

fn distinct<'a>(what: &str, items: impl IntoIterator<Item = &'a Value>) -> Checked {
    let mut seen = HashSet::new();
    let mut items = items.into_iter().filter(|item| !item.is_null());
    require(items.all(|item| seen.insert(item.to_string())), &format!("{what} is repeated"))
}

pub fn flags(body: &Value, allowed: u64) -> Checked {
    let flags = number(body, "flags", 0..=u64::MAX, 0)?;
    require(flags & !allowed == 0, "flags has one that cannot be set here")
}

/// Only a message posted to a channel takes a nonce.
pub fn message(body: &Value, allowed_flags: u64, takes_nonce: bool) -> Checked {
    let nonce = if takes_nonce { " nonce enforce_nonce" } else { "" };
    only(body, &format!("content components allowed_mentions flags{nonce}"))?;
    maybe_text(body, "content", 0..=2000)?;
    maybe_text(body, "nonce", 0..=25)?;
    flags(body, allowed_flags)?;
    if !body["allowed_mentions"].is_null() {
        allowed_mentions(&body["allowed_mentions"])?;
    }
    let mut all = Vec::new();
    for row in list(body, "components", 0..=5)? {
        require(row["type"] == 1, "components must be in rows")?;
        let parts = list(row, "components", 1..=5)?;
        for part in parts {
            match part["type"].as_u64() {
                Some(2) => button(part)?,
                Some(3) if parts.len() == 1 => select(part)?,
                _ => return Err("a row holds buttons, or one select".into()),
            }
        }
        all.extend(parts);
    }
    distinct("custom_id", all.iter().map(|part| &part["custom_id"]))
}

fn allowed_mentions(allowed: &Value) -> Checked {
    only(allowed, "parse users roles")?;
    let parse = list(allowed, "parse", 0..=3)?;
    for kind in ["users", "roles"] {
        let ids = list(allowed, kind, 0..=100)?;
        distinct(kind, ids)?;
        let is_id = |id: &Value| id.as_str().is_some_and(|id| id.parse::<u64>().is_ok());
        require(ids.iter().all(is_id), "a mention needs a snowflake")?;
        require(ids.is_empty() || !parse.contains(&kind.into()), "parse excludes a list of ids")?;
    }
    Ok(())
}

fn button(button: &Value) -> Checked {
    text(button, "label", 1..=80)?;
    if number(button, "style", 1..=5, 0)? == 5 {
        only(button, "type style label disabled url")?;
        let url = text(button, "url", 1..=512)?;
        require(url.starts_with("http://") || url.starts_with("https://"), "url must be one")
    } else {
        only(button, "type style label disabled custom_id")?;
        text(button, "custom_id", 1..=100).map(drop)
    }
}

fn select(select: &Value) -> Checked {
    only(select, "type custom_id placeholder options min_values max_values")?;
    text(select, "custom_id", 1..=100)?;
    maybe_text(select, "placeholder", 0..=150)?;
    let options = list(select, "options", 1..=25)?;
    let most = number(select, "max_values", 1..=options.len() as u64, 1)?;
    number(select, "min_values", 0..=most, 1)?;
    for option in options {
        only(option, "label value description")?;
        text(option, "label", 1..=100)?;
        text(option, "value", 1..=100)?;
        maybe_text(option, "description", 0..=100)?;
    }
    distinct("value", options.iter().map(|option| &option["value"]))
}

pub fn modal(modal: &Value) -> Checked {
    only(modal, "custom_id title components")?;
    text(modal, "custom_id", 1..=100)?;
    text(modal, "title", 1..=45)?;
    let labels = list(modal, "components", 1..=5)?;
    for label in labels {
        require(label["type"] == 18, "a modal's inputs must be in labels")?;
        only(label, "type label description component")?;
        text(label, "label", 1..=45)?;
        maybe_text(label, "description", 1..=100)?;
        let input = &label["component"];
        require(input["type"] == 4, "a label needs a text input")?;
        only(input, "type custom_id style required placeholder value min_length max_length")?;
        text(input, "custom_id", 1..=100)?;
        number(input, "style", 1..=2, 0)?;
        maybe_text(input, "placeholder", 0..=100)?;
        maybe_text(input, "value", 0..=4000)?;
        let most = number(input, "max_length", 1..=4000, 4000)?;
        number(input, "min_length", 0..=most, 0)?;
    }
    distinct("custom_id", labels.iter().map(|label| &label["component"]["custom_id"]))
}

pub fn choices(holder: &Value) -> Checked {
    list(holder, "choices", 0..=25)?.iter().try_for_each(|choice| {
        only(choice, "name value")?;
        text(choice, "name", 1..=100)?;
        text(choice, "value", 0..=100).map(drop)
    })
}

pub fn thread(body: &Value) -> Checked {
    only(body, "name auto_archive_duration")?;
    text(body, "name", 1..=100)?;
    let minutes = number(body, "auto_archive_duration", 0..=u64::MAX, 60)?;
    require([60, 1440, 4320, 10080].contains(&minutes), "auto_archive_duration is not offered")
}

pub fn commands(commands: &Value) -> Checked {
    let commands =
        commands.as_array().filter(|all| all.len() <= 100).ok_or("100 commands at most")?;
    distinct("name", commands.iter().map(|command| &command["name"]))?;
    commands.iter().try_for_each(|command| {
        only(command, "type name description options")?;
        number(command, "type", 1..=1, 1)?;
        require(described(command, true)? <= 8000, "a command has 8,000 characters at most")
    })
}

/// Checks a command or an option and all that is under it, and counts their characters.
fn described(item: &Value, may_have_subcommands: bool) -> Checked<usize> {
    let name = text(item, "name", 1..=32)?;
    let fits = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || "-_'".contains(c);
    require(name.chars().all(fits), "name must be one lower-case word")?;
    let mut size = name.len() + text(item, "description", 1..=100)?.len();
    let options = list(item, "options", 0..=25)?;
    distinct("name", options.iter().map(|option| &option["name"]))?;
    let is_required = |option: &Value| option["required"] == true;
    require(options.is_sorted_by_key(|it| !is_required(it)), "required options come first")?;
    let subcommands = options.iter().filter(|option| option["type"] == 1).count();
    let allowed = if may_have_subcommands { options.len() } else { 0 };
    require(subcommands == 0 || subcommands == allowed, "a subcommand is out of place")?;
    for option in options {
        if option["type"] == 1 {
            only(option, "type name description options")?;
        } else {
            only(option, "type name description required autocomplete choices max_length")?;
            number(option, "type", 3..=3, 0)?;
            number(option, "max_length", 1..=6000, 6000)?;
            choices(option)?;
            let has_both = option["autocomplete"] == true && !option["choices"].is_null();
            require(!has_both, "autocomplete excludes choices")?;
        }
        size += described(option, false)?;
    }
    Ok(size)
}
