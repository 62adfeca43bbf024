//! A question, with the answers that it takes in brackets: `Which door? [red, blue]`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Phrase, after, check_range, key, range, recorded_range};
use crate::dice::notation::Dice;
use crate::text;

const CHOICES: usize = 25;
const CHOICE_CHARS: usize = 60;
const ASKING: &str =
    "which what who whom where when how do does is are will would should pick choose";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Question {
    pub text: String,
    pub kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Text,
    Player,
    Choice(Vec<String>),
    Number {
        low: i64,
        high: i64,
    },
    /// In the dice's recorded spelling.
    Roll(String),
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (question, answers) = text.strip_suffix(']')?.rsplit_once('[')?;
    Some((question.trim_end_matches(' '), answers))
}

/// As `Pick a door red, blue` and `Which door, red or blue` do.
fn begins_with_a_question(choices: &[String]) -> bool {
    let Some((first, others)) = choices.split_first() else { return false };
    let words = |choice: &String| choice.split(' ').count();
    let is_asking = |(word, _)| ASKING.split(' ').any(|asking| asking.eq_ignore_ascii_case(word));
    first.split_once(' ').is_some_and(is_asking)
        || others.iter().all(|other| words(other) + 1 < words(first))
}

impl Question {
    /// `otherwise` serves if there is no text.
    fn new(text: &str, otherwise: &str, kind: Kind) -> Self {
        let text = Some(text::one_line(text)).filter(|text| !text.is_empty());
        Self { text: text.unwrap_or_else(|| otherwise.into()), kind }
    }

    pub fn roll(dice: &Dice) -> Self {
        let text = match dice.label.as_str() {
            "" => format!("Roll {}.", dice.sum()),
            label => format!("Roll {} ({label}).", dice.sum()),
        };
        Self { text, kind: Kind::Roll(dice.to_string()) }
    }

    fn of_choices(text: &str, list: &str) -> Result<Self, String> {
        let list = list.trim_end_matches(['?', '？']).replace(", or ", ", ").replace(" or ", ", ");
        let mut choices = text::read_list(&list)?;
        // `Pick one` is no list, though `A B C` is.
        let is_a_word = |choice: &String| choice.chars().filter(|c| c.is_alphabetic()).count() > 1;
        if choices.len() > 1
            && choices.join(" ") == text::one_line(&list)
            && choices.iter().any(is_a_word)
        {
            return Err(
                "Put the choices last, with commas between, as in Which door? red, blue.".into()
            );
        }
        for choice in choices.iter_mut().filter(|choice| choice.contains(',')) {
            let refusal =
                |_| format!("{} holds a comma, which no choice can.", text::quote(choice));
            *choice = text::read_number(choice).map_err(refusal)?.to_string();
        }
        let spelling = |choice: &String| text::fold(choice).replace(['-', '_', '.', '!'], "");
        for (index, choice) in choices.iter().enumerate() {
            if choices[..index].iter().any(|earlier| spelling(earlier) == spelling(choice)) {
                return Err(format!("{} is too like another choice.", text::quote(choice)));
            }
        }
        Ok(Self::new(text, "Choose one.", Kind::Choice(choices)))
    }

    fn of_range(text: &str, (low, high): (i64, i64)) -> Self {
        Self::new(text, "Choose a number.", Kind::Number { low, high })
    }

    /// For `Which door? red or blue`, `Pick: a, b`, or a list alone.
    pub fn read_choices(typed: &str) -> Result<String, String> {
        let asked = typed.trim_end_matches(['?', '？']);
        let mark = asked.rmatch_indices(['?', '？']).chain(asked.match_indices([':', '：'])).next();
        let halves = || asked.split_at(mark.map_or(0, |(at, mark)| at + mark.len()));
        let (text, list) = bracketed(typed).unwrap_or_else(halves);
        let question = Self::of_choices(text, list)?;
        if matches!(&question.kind, Kind::Choice(all) if list == asked && begins_with_a_question(all))
        {
            return Err(
                "End the question with ? before the choices, as in Which door? red, blue. \
                        Choices alone go in [brackets]."
                    .into(),
            );
        }
        question.check().map(|()| question.to_string())
    }

    /// For `1-10 How many?`, or `Pick a number from 1 to 10.`
    pub fn read_range(typed: &str) -> Result<String, String> {
        let words: Vec<&str> = typed.split_whitespace().collect();
        let range_at = |at: usize| {
            [3, 1].into_iter().find_map(|length| {
                let run = words.get(at..at + length)?.join(" ");
                Some((range(run.trim_matches(['(', ')', ',', '.', ':', '?', '!']))?, length))
            })
        };
        let within: Vec<_> = (0..words.len()).filter_map(range_at).collect();
        let marked = bracketed(typed).and_then(|(text, answers)| Some((text, range(answers)?)));
        let question = match (marked, range_at(0), &within[..]) {
            (Some((text, range)), ..) => Self::of_range(text, range),
            (_, Some((range, length)), _) => Self::of_range(&words[length..].join(" "), range),
            (.., [(range, _)]) => Self::of_range(typed, *range),
            _ => return Err("Begin with the range, as in 1-10 How many do you take?".into()),
        };
        question.check().map(|()| question.to_string())
    }
}

impl Phrase for Question {
    fn parse(text: &str) -> Option<Self> {
        let Some((question, answers)) = bracketed(text) else {
            return Some(Self { text: text.into(), kind: Kind::Text });
        };
        let kind = match (answers, recorded_range(answers)) {
            ("player", _) => Kind::Player,
            (_, Some((low, high))) => Kind::Number { low, high },
            _ if answers.contains(", ") => {
                Kind::Choice(answers.split(", ").map(Into::into).collect())
            }
            _ => Kind::Roll(Dice::recorded(answers.strip_prefix("roll ")?).ok()?.to_string()),
        };
        Some(Self { text: question.into(), kind })
    }

    fn typed(typed: &str) -> Result<Self, String> {
        let line = text::one_line(typed);
        let Some((text, answers)) = bracketed(&line) else {
            return Ok(Self { text: line, kind: Kind::Text });
        };
        if ["player", "aplayer"].contains(&text::fold(answers).as_str()) {
            return Ok(Self::new(text, "Choose a player.", Kind::Player));
        }
        if let Some(dice) = after(answers, &["roll "]).filter(|dice| !dice.contains(',')) {
            let Self { text: otherwise, kind } = Self::roll(&Dice::typed(dice)?);
            return Ok(Self::new(text, &otherwise, kind));
        }
        let is_a_list =
            answers.contains([',', '，', '、', ';', '/', '|']) || answers.contains(" or ");
        match range(answers) {
            Some(range) => Ok(Self::of_range(text, range)),
            None if is_a_list => Self::of_choices(text, answers),
            // A remark, which in square brackets would pass for the answers.
            None => Ok(Self { text: format!("{text} ({answers})"), kind: Kind::Text }),
        }
    }

    fn check(&self) -> Result<(), String> {
        match &self.kind {
            _ if self.text.is_empty() || self.text.contains('\n') => {
                Err("A question is one line.".into())
            }
            Kind::Number { low, high } => check_range(*low, *high),
            Kind::Choice(choices) => {
                let is_odd = |(index, choice): (usize, &String)| {
                    !(1..=CHOICE_CHARS).contains(&choice.chars().count())
                        || choice.contains([',', '[', ']', '\n'])
                        || choice.contains(" or ")
                        || choices[..index].iter().any(|earlier| key(earlier) == key(choice))
                };
                if !(2..=CHOICES).contains(&choices.len()) || choices.iter().enumerate().any(is_odd)
                {
                    return Err(format!(
                        "Give 2 to {CHOICES} different choices of up to {CHOICE_CHARS} characters, \
                         as in Which door? red, green, blue."
                    ));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = &self.text;
        match &self.kind {
            Kind::Text => f.write_str(text),
            Kind::Player => write!(f, "{text} [player]"),
            Kind::Choice(choices) => write!(f, "{text} [{}]", choices.join(", ")),
            Kind::Number { low, high } => write!(f, "{text} [{low}..{high}]"),
            Kind::Roll(dice) => write!(f, "{text} [roll {dice}]"),
        }
    }
}
