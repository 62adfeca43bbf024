//! The top of a room's standings, in one line.

use rollbook_client::RoomLink;
use rollbook_protocol::room_view::RoomView;
use rollbook_protocol::text::in_place;

use super::{link, strong, text};
use crate::chat::Line;

pub fn line(room: &RoomView, page: &RoomLink) -> Line {
    let has_points = room.standings.rows.iter().any(|row| row.score.points != 0);
    let rows = room.standings.rows.iter().filter(|row| !has_points || row.score.points != 0);
    let rows = rows
        .map(|row| format!("{}. {} ({})", row.rank, in_place(row.name.as_str()), row.score.points));
    let rows = Some(Vec::from_iter(rows).join(", ")).filter(|rows| !rows.is_empty());
    let rows = rows.unwrap_or("nobody has played yet".into());
    vec![strong("Standings"), text(format!(" in {}: {rows}. ", room.name)), link("Room", page)]
}
