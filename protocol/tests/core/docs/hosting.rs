//! The commands in docs/hosting.md.

use std::collections::BTreeSet;

use rollbook_protocol::record::Pace;

use super::rows;
use crate::night::Night;

const HOSTING: &str = include_str!("../../../../docs/hosting.md");

#[test]
fn the_commands_that_are_listed_are_those_that_a_table_offers() {
    let tables = ["### In the lobby", "### During the game", "### At any time", "### For players"];
    let rows = tables.into_iter().flat_map(|heading| rows(HOSTING, heading));
    let forms = rows.flat_map(|row| row[0].split(", ").map(String::from).collect::<Vec<_>>());
    let verbs = forms.map(|form| form.split(' ').next().unwrap().to_owned());
    // Names begin with a capital, and a rematch is the client's doing.
    let listed = verbs.filter(|verb| verb.starts_with(char::is_lowercase) && verb != "rematch");

    let playing = || Night::newest(Pace::Live, &["Ann", "Bob", "Cy"]).started();
    let (mut lobby, mut deserted) = (Night::newest(Pace::Live, &["Ann"]), playing());
    lobby.bench("Dee").unwrap();
    lobby.host("add-bots");
    deserted.run_out().run_out().host("mute Bob").host("lock").host("list").host("pause");
    let views = [lobby, playing(), deserted, Night::witnessed(true)]
        .map(|night| ["Host", "Ann"].map(|who| night.view(who)));
    let commands = views.into_iter().flatten().flat_map(|view| view.you.unwrap().commands);
    assert_eq!(listed.collect::<BTreeSet<_>>(), commands.map(|verb| verb.name).collect());
}
