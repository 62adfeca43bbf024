//! What there is to play: games and rules.

use rollbook_protocol::game::{GameInfo, OptionSpec};
use rollbook_protocol::text::{self, one_line};
use serde_json::json;

use super::{Context, Failure, Outcome, show};
use crate::session::find_game;

/// The server's if one is named, and otherwise this program's own.
async fn on_offer(context: &Context) -> Result<Vec<GameInfo>, Failure> {
    if context.named_server()?.is_none() {
        return Ok(context.games.newest().map(|rules| rules.info().clone()).collect());
    }
    let mut connection = context.connect().await?;
    let games = connection.games().await?;
    connection.close().await;
    Ok(games)
}

fn find(games: &[GameInfo], typed: &str) -> Result<GameInfo, Failure> {
    find_game(games, typed).cloned().ok_or_else(|| {
        let ids = || games.iter().map(|game| game.id.as_str());
        let (hint, known) = (text::did_you_mean(typed, ids()), text::list(ids(), "and"));
        let typed = text::quote(typed);
        Failure::refused(format!("There is no game {typed}.{hint} The games are {known}."))
    })
}

fn option_rows(option: &OptionSpec) -> [Vec<String>; 2] {
    let at_post = option.default_at_post.as_ref();
    let at_post = at_post.map(|value| format!(" At the post pace the default is {value}."));
    let allows = option.allows();
    let allows =
        format!("It takes {}.{}", allows.trim_end_matches('.'), at_post.unwrap_or_default());
    [
        vec![format!("{}={}", option.name, option.default), option.help.clone()],
        vec![String::new(), allows],
    ]
}

fn describe(game: &GameInfo) -> Vec<String> {
    let GameInfo { id, title, blurb, min_seats, max_seats, version, .. } = game;
    let heading = one_line(&format!(
        "{id}: {title}, for {min_seats} to {max_seats} players (rules {version})"
    ));
    let presets = game.presets.iter().map(|p| vec![format!("preset={}", p.name), p.help.clone()]);
    let rows = game.options.iter().flat_map(option_rows).chain(presets);
    let opening = [heading, format!("  {}", one_line(blurb))];
    opening.into_iter().chain(show::columns("    ", rows)).chain([String::new()]).collect()
}

pub(super) async fn games(context: &Context, only: Option<&str>) -> Outcome {
    let mut games = on_offer(context).await?;
    if let Some(typed) = only {
        games = vec![find(&games, typed)?];
    }
    let advice =
        "Options show their defaults. Change one with `rollbook create GAME --set KEY=VALUE`.";
    let lines = games.iter().flat_map(describe).chain([advice.into()]);
    context.print(&json!({ "games": games }), lines)
}

pub(super) async fn rules(context: &Context, typed: &str) -> Outcome {
    let game = find(&on_offer(context).await?, typed)?;
    context.print(&game, [game.rules.clone()])
}
