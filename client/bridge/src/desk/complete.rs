//! Suggestions for a half-typed line. They come from memory, since a chat wants them at once.

use rollbook_protocol::game::{GameInfo, OptionKind};
use rollbook_protocol::text::fold;

use super::{Desk, setup};
use crate::chat::Request;
use crate::table::first_word;
use crate::wording::help;

const MOST: usize = 25;
const CHARS: usize = 100;

fn options(game: &GameInfo) -> Vec<String> {
    let mut all = Vec::from_iter(game.presets.iter().map(|it| format!("preset={}", it.name)));
    for option in &game.options {
        let values = match &option.kind {
            OptionKind::Choice { among } => among.clone(),
            OptionKind::Flag => vec!["true".into(), "false".into()],
            _ => vec![option.default.clone()],
        };
        all.extend(values.iter().map(|value| format!("{}={value}", option.name)));
    }
    all.extend(setup::EXAMPLES.map(String::from));
    all
}

impl Desk {
    pub(super) fn complete(&self, request: &Request) -> Vec<String> {
        let (games, typed) = (self.games.borrow(), request.words.trim_start());
        let (word, rest) = first_word(typed);
        let mut lines = Vec::new();
        for table in self.table_for(request, None, typed) {
            let glance = table.glance();
            lines.extend(glance.lines.get(&request.account.id).into_iter().flatten().cloned());
            if request.trusted_in.contains(&table.channel) {
                lines.extend(glance.host_lines.iter().cloned());
            }
        }
        lines.extend(help::commands(!request.trusted_in.is_empty()).map(String::from));
        if matches!(word.as_str(), "new" | "games" | "rules") {
            lines.extend(games.iter().map(|game| format!("{word} {}", game.id)));
        }
        if word == "new"
            && let Some((before, _)) = typed.rsplit_once(' ')
            && let Ok((game, _)) = setup::game(&games, rest)
            && before.contains(' ')
        {
            lines.extend(options(game).iter().map(|option| format!("{before} {option}")));
        }
        let (begun, mut found) = (fold(typed), Vec::new());
        for line in lines {
            if fold(&line).starts_with(&begun)
                && line.chars().count() <= CHARS
                && !found.contains(&line)
            {
                found.push(line);
            }
        }
        found.truncate(MOST);
        found
    }
}
