//! Looking at a room: show, list, standings, games and members.

use std::time::{Duration, UNIX_EPOCH};

use rollbook_protocol::record::Signer;
use rollbook_protocol::room_view::{PastGame, RoomQuery, RoomTable, RoomView};
use rollbook_protocol::summary::{StandingsFormat, score_in_words};
use rollbook_protocol::view::Phase;
use rollbook_protocol::{Name, text};
use serde_json::json;

use super::args::Reading;
use super::running::scheme_in_words;
use super::{in_room, key_if_any, standing};
use crate::cli::{Context, Exit, Failure, Outcome, out, show};
use crate::ui::wording;
use crate::{RoomClient, RoomLink};

/// How many leaders and past games `show` gives.
const GLANCE: usize = 5;

pub(super) async fn run(context: &Context, command: Reading) -> Outcome {
    let link = match &command {
        Reading::Show(room) | Reading::Members(room) => &room.link,
        Reading::Standings { room, .. } | Reading::Games { room, .. } => &room.link,
        Reading::Member(member) => &member.link,
    };
    let work = async |client: &mut RoomClient| match &command {
        Reading::Show(_) => {
            let view = glance(client, link).await?;
            print_room(context, &view, &client.link())
        }
        Reading::Standings { season, format, .. } => {
            standings(context, client, season.number, *format).await
        }
        Reading::Games { season, .. } => games(context, client, season.number).await,
        Reading::Members(_) => members(context, client).await,
        Reading::Member(member) => record(context, client, &member.name).await,
    };
    in_room(context, link, work).await
}

async fn glance(client: &mut RoomClient, link: &RoomLink) -> Result<RoomView, Failure> {
    let key = key_if_any(client, link).await?.map(|key| Signer::new(&key).public_key());
    Ok(client.view(RoomQuery { key, take: Some(GLANCE), ..RoomQuery::default() }).await?)
}

fn season_name(view: &RoomView) -> &str {
    view.seasons.get(view.season.wrapping_sub(1)).map_or("", String::as_str)
}

fn is_your_move(view: &RoomView, table: &RoomTable) -> bool {
    view.you.as_ref().is_some_and(|you| table.waiting_on.contains(&you.id))
}

fn table_row(view: &RoomView, table: &RoomTable) -> Vec<String> {
    let is_seated = view.you.as_ref().is_some_and(|you| table.seated.contains(&you.id));
    let state = match table.phase {
        _ if is_your_move(view, table) => "YOUR MOVE",
        Phase::Lobby if is_seated => "you have a seat",
        Phase::Lobby if table.locked => "locked",
        Phase::Lobby if table.players.len() >= table.seat_cap.into() => "full",
        Phase::Lobby => "open to join",
        _ if is_seated => "you are playing",
        _ => "playing",
    };
    let state = match table.awaited_witnesses.as_slice() {
        [] if table.witnessed => format!("{state}, witnessed"),
        [] => state.into(),
        names => wording::waiting_for_witnesses(names.iter().map(Name::as_str)),
    };
    let seats = format!("{} of {} seats", table.players.len(), table.seat_cap);
    let host = format!("host {}", table.host);
    vec![table.table.to_string(), table.title.clone(), host, seats, state]
}

fn day(ms: u64) -> String {
    /// The end of 9999, past which no date can be written.
    const LAST_MS: u64 = 253_402_300_799_000;
    let time = UNIX_EPOCH + Duration::from_millis(ms.min(LAST_MS));
    humantime::format_rfc3339_seconds(time).to_string().chars().take(10).collect()
}

fn game_row(game: &PastGame) -> Vec<String> {
    let winners = game.placings.iter().flatten().filter(|finisher| finisher.won);
    let result = match &game.void {
        Some(reason) => format!("void: {reason}"),
        None if !game.played_out => "not played out".into(),
        None => format!("won by {}", text::list(winners.map(|it| it.name.as_str()), "and")),
    };
    let lost = if game.lost { " (the server no longer has its record)" } else { "" };
    vec![
        game.table.to_string(),
        day(game.at),
        game.title.as_ref().unwrap_or(&game.game).clone(),
        result + lost,
    ]
}

fn section(heading: &str, rows: impl IntoIterator<Item = Vec<String>>) -> Vec<String> {
    let rows = show::columns("  ", rows);
    let heading = (!rows.is_empty()).then(|| format!("\n{}:", text::one_line(heading)));
    heading.into_iter().chain(rows).collect()
}

fn print_room(context: &Context, view: &RoomView, link: &RoomLink) -> Outcome {
    let entry = if view.by_invitation { "by invitation" } else { "open to whoever has its link" };
    let members = text::count(view.present as i64, "member");
    let mut lines = vec![
        format!("{}, room {}: {link}", text::one_line(&view.name), view.room),
        format!("It has {members}, and is {entry}."),
    ];
    let named = view.you.as_ref().filter(|you| you.is_named);
    lines.extend(named.map(|you| format!("You are {} ({}).", you.name, standing(you))));
    lines.extend(view.tables.is_empty().then(|| "No table is open.".into()));
    lines.extend(section("Tables", view.tables.iter().map(|table| table_row(view, table))));
    let leaders = view.standings.rows.iter();
    lines.extend(section(
        &format!("{} ({})", season_name(view), scheme_in_words(&view.scheme)),
        leaders.map(|row| {
            vec![row.rank.to_string(), row.name.to_string(), score_in_words(&row.score)]
        }),
    ));
    lines.extend(section("Latest games", view.games.rows.iter().map(game_row)));
    lines.extend(section("Set-ups", view.setups.keys().map(|name| vec![name.clone()])));
    let waiting = view.tables.iter().find(|table| is_your_move(view, table));
    let next = match waiting.or(view.tables.iter().find(|table| table.phase == Phase::Lobby)) {
        _ if named.is_none() => Some(format!("room join {} --name NAME", view.room)),
        table => table.map(|table| format!("play {}", table.table)),
    };
    lines.extend(next.map(|words| format!("\nNext: {}", context.command(words))));
    context.print(&show::merged(json!(view), json!({ "url": link.to_string() })), lines)
}

pub(super) async fn list(context: &Context) -> Outcome {
    let (mut rooms, mut rows, mut failed) = (Vec::new(), Vec::new(), Vec::new());
    let mut failures = Vec::new();
    let known = context.home()?.rooms()?.into_iter();
    for known in known.filter(|known| known.key.is_some() && known.receipt.is_some()) {
        let link = RoomLink::of(&known.server, known.room);
        let look =
            async |client: &mut RoomClient| Ok((glance(client, &link).await?, client.link()));
        match in_room(context, &link, look).await {
            Ok((view, public)) => {
                let Some(you) = &view.you else { continue };
                let waiting = view.tables.iter().filter(|table| is_your_move(&view, table));
                let waiting: Vec<String> = waiting.map(|table| table.table.to_string()).collect();
                let state = match waiting.as_slice() {
                    [] => format!("{} open", text::count(view.tables.len() as i64, "table")),
                    tables => format!("YOUR MOVE at {}", text::list(tables, "and")),
                };
                let place = format!("{} ({})", you.name, standing(you));
                rows.push(vec![view.room.to_string(), view.name.clone(), place, state]);
                let (room, name, url) = (view.room, &view.name, public.to_string());
                rooms.push(
                    json!({ "room": room, "url": url, "name": name, "you": you, "your_move": waiting }),
                );
            }
            Err(failure) => {
                out::note(format!("Room {}: {}", known.room, failure.reason));
                failed.push(json!({ "room": known.room, "error": failure.json() }));
                failures.push(failure);
            }
        }
    }
    // One server that is gone for good must not make this fail for ever.
    let counts = |failure: &&Failure| failure.is_alarming() || rows.is_empty();
    let exit = failures.iter().find(counts).map_or(Exit::Done, |failure| failure.exit);
    let nothing = (rows.is_empty() && failed.is_empty())
        .then(|| "You are in no room. See `rollbook room join` or `rollbook room create`.".into());
    let lines = show::columns("", rows).into_iter().chain(nothing);
    context.print(&json!({ "rooms": rooms, "failed": failed }), lines).map(|_| exit)
}

async fn standings(
    context: &Context,
    client: &mut RoomClient,
    season: Option<usize>,
    format: StandingsFormat,
) -> Outcome {
    let query = RoomQuery { season, ..RoomQuery::default() };
    let view = client.view_with_all(query, |view| &mut view.standings).await?;
    let json = json!({
        "room": view.room,
        "season": view.season,
        "seasons": view.seasons,
        "scheme": view.scheme,
        "standings": view.standings.rows,
    });
    context.print(&json, [format.write(&view.name, season_name(&view), &view.standings.rows)])
}

async fn games(context: &Context, client: &mut RoomClient, season: Option<usize>) -> Outcome {
    let query = RoomQuery { season, ..RoomQuery::default() };
    let view = client.view_with_all(query, |view| &mut view.games).await?;
    let mut lines = show::columns("", view.games.rows.iter().map(game_row));
    if lines.is_empty() {
        lines.push(format!("No game has ended in {}.", text::one_line(season_name(&view))));
    }
    let json = json!({ "room": view.room, "season": view.season, "games": view.games.rows });
    context.print(&json, lines)
}

async fn members(context: &Context, client: &mut RoomClient) -> Outcome {
    let view = client.view_with_all(RoomQuery::default(), |view| &mut view.members).await?;
    let members = &view.members.rows;
    let rows = members.iter().map(|member| vec![member.name.to_string(), standing(member).into()]);
    context.print(&json!({ "room": view.room, "members": members }), show::columns("", rows))
}

async fn record(context: &Context, client: &mut RoomClient, name: &str) -> Outcome {
    let query = RoomQuery { member: Some(name.into()), ..RoomQuery::default() };
    let view = client.view_with_all(query, |view| &mut view.games).await?;
    let record = view.member.as_ref();
    let record = record.ok_or_else(|| Failure::refused("The room has no such member."))?;
    let mut lines = vec![format!("{} ({})", record.member.name, standing(&record.member))];
    let scores = view.seasons.iter().zip(&record.scores);
    let scores = scores.map(|(season, score)| vec![season.clone(), score_in_words(score)]);
    lines.extend(section("Seasons", scores));
    let adjustments = view.adjustments.rows.iter().map(|it| {
        vec![day(it.at), format!("{:+}", it.points), format!("by {}", it.by), it.reason.clone()]
    });
    lines.extend(section("Adjustments this season", adjustments));
    lines.extend(section("Games", view.games.rows.iter().map(game_row)));
    let json = json!({
        "room": view.room,
        "member": record,
        "games": view.games.rows,
        "adjustments": view.adjustments.rows,
    });
    context.print(&json, lines)
}
