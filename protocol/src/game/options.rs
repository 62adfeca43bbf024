//! What a game says of itself before it is played, and the options that a host chooses.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::record::Pace;
use crate::{Refusal, limits, text};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameInfo {
    /// Lower case, with hyphens for spaces.
    pub id: String,
    /// Changed rules are a new version, registered beside the old.
    pub version: u32,
    pub title: String,
    /// One sentence.
    pub blurb: String,
    /// The rules page, in Markdown.
    pub rules: String,
    pub min_seats: usize,
    pub max_seats: usize,
    pub options: Vec<OptionSpec>,
    pub presets: Vec<Preset>,
    #[serde(skip)]
    pub(crate) table_rules: u32,
    #[serde(skip)]
    pub(crate) protocol: u32,
    #[serde(skip)]
    run_by_host: bool,
}

impl GameInfo {
    pub fn new(id: &str, version: u32, title: &str, blurb: &str) -> Self {
        Self {
            id: id.into(),
            version,
            title: title.into(),
            blurb: blurb.into(),
            rules: String::new(),
            min_seats: 2,
            max_seats: limits::SEATS,
            options: Vec::new(),
            presets: Vec::new(),
            table_rules: 1,
            protocol: 1,
            run_by_host: false,
        }
    }

    #[must_use]
    pub fn rules(self, markdown: &str) -> Self {
        Self { rules: markdown.into(), ..self }
    }

    #[must_use]
    pub fn seats(self, range: std::ops::RangeInclusive<usize>) -> Self {
        Self { min_seats: *range.start(), max_seats: limits::SEATS.min(*range.end()), ..self }
    }

    /// The version of the table's own rules that new tables get: 1 unless set, and 2 for proxy
    /// seats, narration and the rest. A release 1 program creates only versions that keep 1.
    #[must_use]
    pub fn table_rules(self, version: u32) -> Self {
        Self { table_rules: version, ..self }
    }

    /// For a game that older clients would misread: they are told to update before they sit down.
    #[must_use]
    pub fn needs_protocol(self, version: u32) -> Self {
        Self { protocol: version, ..self }
    }

    /// For a game that only its host's rulings move on. Its host can never hold a seat, and while
    /// nobody is waited on it has no deadline and stands still. The audit says who judged it.
    #[must_use]
    pub fn run_by_host(self) -> Self {
        Self { run_by_host: true, ..self }
    }

    /// Known only for this program's own games: it is not sent with the rest.
    #[doc(hidden)]
    pub fn is_run_by_host(&self) -> bool {
        self.run_by_host
    }

    #[must_use]
    pub fn option(mut self, option: OptionSpec) -> Self {
        self.options.push(option);
        self
    }

    /// Values that a host gets together with `preset=NAME`.
    #[must_use]
    pub fn preset(mut self, name: &str, help: &str, values: &[(&str, &str)]) -> Self {
        let values = values.iter().map(|&(key, value)| (key.into(), value.into())).collect();
        self.presets.push(Preset { name: name.into(), help: help.into(), values });
        self
    }

    /// Checks what a host typed, and fills in the preset and the defaults.
    pub fn resolve(
        &self,
        typed: &BTreeMap<String, String>,
        pace: Pace,
    ) -> Result<Options, Refusal> {
        let (presets, chosen): (Vec<_>, Vec<_>) =
            typed.iter().partition(|(key, _)| same_word(key, "preset"));
        let mut values = BTreeMap::new();
        for (key, value) in chosen {
            let spec = self.spec(key)?;
            if values.insert(spec.name.clone(), spec.read(value)?).is_some() {
                return Err(format!("The option `{}` is set twice.", spec.name).into());
            }
        }
        for (_, name) in presets {
            for (key, value) in &self.find_preset(name)?.values {
                values.entry(key.clone()).or_insert_with(|| value.clone());
            }
        }
        for spec in &self.options {
            let at_pace = spec.default_at_post.as_ref().filter(|_| pace == Pace::Post);
            values
                .entry(spec.name.clone())
                .or_insert_with(|| at_pace.unwrap_or(&spec.default).clone());
        }
        Ok(Options(values))
    }

    /// Accepts recorded options only if they are complete, and spelled as [`Self::resolve`] would.
    pub(crate) fn frozen(&self, recorded: &BTreeMap<String, String>) -> Result<Options, Refusal> {
        let options = self.resolve(recorded, Pace::Live)?;
        if options.0 != *recorded {
            return Err("The options are incomplete, or not in their recorded form.".into());
        }
        Ok(options)
    }

    fn spec(&self, key: &str) -> Result<&OptionSpec, Refusal> {
        self.options.iter().find(|spec| same_word(&spec.name, key)).ok_or_else(|| {
            let names = || self.options.iter().map(|spec| spec.name.as_str());
            let known = match self.options.as_slice() {
                [] => "It has none.".into(),
                _ => format!("It has {}.", text::list(names(), "and")),
            };
            let (typed, hint) = (text::quote(key), text::did_you_mean(key, names()));
            format!("{} has no option {typed}.{hint} {known}", self.title).into()
        })
    }

    fn find_preset(&self, name: &str) -> Result<&Preset, Refusal> {
        self.presets.iter().find(|preset| same_word(&preset.name, name)).ok_or_else(|| {
            let known = match self.presets.as_slice() {
                [] => "none".into(),
                presets => text::list(presets.iter().map(|preset| &preset.name), "and"),
            };
            format!("{} has no preset {}. It has {known}.", self.title, text::quote(name)).into()
        })
    }
}

/// Equal but for case, spaces, hyphens and underscores.
pub(crate) fn same_word(a: &str, b: &str) -> bool {
    a == b || text::fold(a).replace(['-', '_'], "") == text::fold(b).replace(['-', '_'], "")
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Preset {
    pub name: String,
    pub help: String,
    pub values: BTreeMap<String, String>,
}

/// Turns a typed value into its recorded form, or says in a sentence what is wrong with it.
pub(super) type Reader = fn(&str) -> Result<String, String>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OptionSpec {
    pub name: String,
    pub help: String,
    pub kind: OptionKind,
    pub default: String,
    pub default_at_post: Option<String>,
    #[serde(skip)]
    reader: Option<Reader>,
    #[serde(skip)]
    most_chars: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OptionKind {
    Number {
        min: i64,
        max: i64,
    },
    Flag,
    Choice {
        among: Vec<String>,
    },
    /// `form` says what the text must look like.
    Text {
        form: String,
        example: String,
    },
}

impl OptionSpec {
    fn new(name: &str, help: &str, kind: OptionKind, default: String) -> Self {
        let (name, help) = (name.into(), help.into());
        Self { name, help, kind, default, default_at_post: None, reader: None, most_chars: None }
    }

    pub fn number(
        name: &str,
        range: std::ops::RangeInclusive<i64>,
        default: i64,
        help: &str,
    ) -> Self {
        let (min, max) = range.into_inner();
        Self::new(name, help, OptionKind::Number { min, max }, default.to_string())
    }

    pub fn flag(name: &str, default: bool, help: &str) -> Self {
        Self::new(name, help, OptionKind::Flag, default.to_string())
    }

    pub fn choice(name: &str, among: &[&str], default: &str, help: &str) -> Self {
        let among = among.iter().map(|&choice| choice.into()).collect();
        Self::new(name, help, OptionKind::Choice { among }, default.into())
    }

    /// Empty by default. `reader` gets any other value and gives its recorded form, which it must
    /// then accept unchanged.
    pub fn text(name: &str, form: &str, example: &str, reader: Reader, help: &str) -> Self {
        let kind = OptionKind::Text { form: form.into(), example: example.into() };
        Self { reader: Some(reader), ..Self::new(name, help, kind, String::new()) }
    }

    /// Gives a text room for this many characters, and not the usual 500.
    #[must_use]
    pub fn up_to(self, chars: usize) -> Self {
        Self { most_chars: Some(chars), ..self }
    }

    #[must_use]
    pub fn default_at_post(self, default: &str) -> Self {
        Self { default_at_post: Some(default.into()), ..self }
    }

    /// The values that it takes, in words.
    pub fn allows(&self) -> String {
        match &self.kind {
            OptionKind::Number { min, max } => format!("a whole number from {min} to {max}"),
            OptionKind::Flag => "true or false".into(),
            OptionKind::Choice { among } => text::list(among, "or"),
            OptionKind::Text { form, example } => format!("{form}, such as {example}"),
        }
    }

    fn read(&self, typed: &str) -> Result<String, Refusal> {
        let (folded, value) = (text::fold(typed), text::value(typed));
        let room = self.most_chars.unwrap_or(limits::TEXT_CHARS);
        let read = match &self.kind {
            OptionKind::Number { min, max } => {
                let number = text::read_number(typed).ok().filter(|n| (min..=max).contains(&n));
                number.map(|n| n.to_string()).ok_or_else(String::new)
            }
            OptionKind::Flag => match text::fold(&value).as_str() {
                "true" | "yes" | "y" | "on" | "1" => Ok("true".into()),
                "false" | "no" | "n" | "off" | "0" => Ok("false".into()),
                _ => Err(String::new()),
            },
            OptionKind::Choice { among } => {
                let choice = [typed, &value]
                    .into_iter()
                    .find_map(|word| among.iter().find(|choice| same_word(choice, word)).cloned());
                choice.ok_or_else(|| text::did_you_mean(typed, among.iter().map(String::as_str)))
            }
            OptionKind::Text { .. } if folded.is_empty() => Ok(String::new()),
            OptionKind::Text { .. } if typed.chars().count() > room => {
                Err(format!(" It has room for {room} characters."))
            }
            OptionKind::Text { .. } => {
                let tidy = text::paragraphs(typed);
                self.reader
                    .map_or(Ok(tidy.clone()), |read| read(&tidy))
                    .map_err(|why| format!(" {why}"))
            }
        };
        read.map_err(|hint| {
            let (name, typed, allows) = (&self.name, text::quote(typed), self.allows());
            format!("The option `{name}` cannot be {typed}. It takes {allows}.{hint}").into()
        })
    }
}

/// A checked value for each of a game's options. Asking for one that the game did not declare, or
/// as the wrong kind, is a bug in the game and panics.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options(pub(crate) BTreeMap<String, String>);

impl Options {
    /// A choice or a text.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).unwrap_or_else(|| panic!("the game declares no option `{name}`"))
    }

    /// A number, as any integer type that holds the option's range.
    pub fn number<N: std::str::FromStr>(&self, name: &str) -> N {
        self.text(name).parse().unwrap_or_else(|_| panic!("the option `{name}` is no such number"))
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name) == "true"
    }
}
