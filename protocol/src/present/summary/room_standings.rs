//! A season's standings, ready to paste or to open in a spreadsheet.

use std::str::FromStr;

use super::Format;
use crate::present::room_view::StandingRow;
use crate::room::Score;
use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StandingsFormat {
    Paste(Format),
    Csv,
}

impl FromStr for StandingsFormat {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        match typed.parse() {
            Ok(format) => Ok(Self::Paste(format)),
            Err(_) if text::fold(typed) == "csv" => Ok(Self::Csv),
            Err(_) => Err(format!(
                "{} is not a format. Choose text, markdown, bbcode or csv.",
                text::quote(typed)
            )),
        }
    }
}

impl StandingsFormat {
    /// No line begins with a name, so none is a formula if it is pasted into a spreadsheet.
    pub fn write(self, room: &str, season: &str, rows: &[StandingRow]) -> String {
        let heading = match self {
            Self::Paste(format) => format.strong(&format!("Standings of {room}, {season}")),
            Self::Csv => "rank,name,points,games,wins,hosted".into(),
        };
        let mut lines = vec![heading];
        lines.extend(rows.iter().map(|row| self.line(row)));
        if let (Self::Paste(format), []) = (self, rows) {
            lines.push(format.item("No game has counted yet."));
        }
        let written = lines.join("\n") + "\n";
        // Without the mark, Excel reads a file in the system's own code page.
        if self == Self::Csv && !written.is_ascii() {
            format!("\u{feff}{written}")
        } else {
            written
        }
    }

    fn line(self, StandingRow { rank, name, score }: &StandingRow) -> String {
        let Score { points, games, wins, hosted } = *score;
        match self {
            Self::Paste(format) => {
                let name = text::in_place(name.as_str());
                format.item(&format!("{rank}. {name}: {}", score_in_words(score)))
            }
            Self::Csv => format!("{rank},{},{points},{games},{wins},{hosted}", cell(name.as_str())),
        }
    }
}

/// "7 points, 2 wins in 3 games".
pub fn score_in_words(&Score { points, games, wins, hosted }: &Score) -> String {
    let [points, wins, games] = [(points, "point"), (wins, "win"), (games, "game")]
        .map(|(number, noun)| text::count(number, noun));
    let hosted = if hosted > 0 { format!(", {hosted} hosted") } else { String::new() };
    format!("{points}, {wins} in {games}{hosted}")
}

/// An apostrophe goes before whatever would begin a formula. In many countries a spreadsheet also
/// starts a cell at each semicolon.
fn cell(name: &str) -> String {
    let (mut cell, mut begins) = (String::new(), true);
    for c in name.chars() {
        let folded = text::fold(&c.to_string());
        if begins && folded.starts_with(['=', '+', '-', '@', '−']) {
            cell.push('\'');
        }
        begins = c == ';' || (begins && (folded.is_empty() || c == '"'));
        cell.push(c);
    }
    match cell.contains(['"', ';', ',']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: &str, name: &str) -> String {
        let score = Score { points: -3, games: 2, wins: 1, hosted: 0 };
        let row = StandingRow { rank: 1, name: name.parse().unwrap(), score };
        format.parse::<StandingsFormat>().unwrap().write("=Club", "Season 1", &[row])
    }

    #[test]
    fn a_name_is_never_a_formula() {
        for (name, cell) in [
            ("Mary-Ann", "Mary-Ann"),
            ("=1+1", "'=1+1"),
            ("+1", "'+1"),
            ("-A1", "'-A1"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("＝1", "'＝1"),
            ("a; =1", "\"a; '=1\""),
            ("\"=1\"", "\"\"\"'=1\"\"\""),
        ] {
            let expected = format!("rank,name,points,games,wins,hosted\n1,{cell},-3,2,1,0\n");
            let mark = if name.is_ascii() { "" } else { "\u{feff}" };
            assert_eq!(written(" CSV", name), format!("{mark}{expected}"));
        }
        let text = "Standings of =Club, Season 1\n1. =1: -3 points, 1 win in 2 games\n";
        assert_eq!(written("text", "=1"), text);
    }

    #[test]
    fn a_name_is_never_markup() {
        assert!(written("md", "*@all*").contains(r" \*＠all\*: "));
        assert!(written("bbcode", "[b]x").contains("\n1. ［b］x: "));
    }
}
