//! Options as a set-up file has them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::text;

/// Each value is text, a number, true or false, or a list of lines.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "BTreeMap<String, Value>")]
pub(crate) struct WrittenOptions(pub BTreeMap<String, String>);

impl TryFrom<BTreeMap<String, Value>> for WrittenOptions {
    type Error = String;

    fn try_from(written: BTreeMap<String, Value>) -> Result<Self, String> {
        let options = written.into_iter().map(|(name, value)| {
            let text = match &value {
                Value::Array(lines) => {
                    lines.iter().map(line).collect::<Option<Vec<_>>>().map(|lines| lines.join("\n"))
                }
                value => line(value),
            };
            let kinds = "text, a number, true, false or a list of lines";
            let text = text.ok_or_else(|| format!("{} must be {kinds}", text::quote(&name)))?;
            Ok((name, text))
        });
        options.collect::<Result<_, _>>().map(Self)
    }
}

fn line(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}
