//! Placings for a game that ranks nobody itself.

use crate::night::Night;

fn placings(night: &Night) -> Option<String> {
    let places = night.state().table_view().placings?;
    let names = places.iter().map(|tied| tied.iter().map(|placed| placed.name.as_str()));
    Some(names.map(|tied| Vec::from_iter(tied).join(" ")).collect::<Vec<_>>().join(" > "))
}

#[test]
fn winners_come_first_then_those_still_in_then_the_rest() {
    let mut night = Night::playing();
    assert_eq!(placings(night.host("kick Ann")), None);
    assert_eq!(placings(night.clone().host("abort")).unwrap(), "Bob Cy > Ann");
    assert_eq!(placings(night.host("kick Cy")).unwrap(), "Bob > Ann Cy");
}

#[test]
fn a_lobby_that_ends_is_one_tie() {
    assert_eq!(placings(Night::lobby(&["Ann", "Bob"]).host("abort")).unwrap(), "Ann Bob");
    assert_eq!(placings(Night::lobby(&[]).host("abort")).unwrap(), "");
}
