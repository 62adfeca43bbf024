//! At the manual pace, a game that everybody is away from waits for its host.

use rollbook_protocol::Hash;
use rollbook_protocol::game::Bot;
use rollbook_protocol::record::{Input, Pace};
use rollbook_protocol::wire::Settings;

use crate::night::{DAY, Night, hands};

fn deserted(settings: Settings) -> Night {
    let mut night = Night::open(&Settings { pace: Pace::Manual, ..settings }, &["Ann", "Bob"]);
    night.host("start").host("force").host("force");
    night
}

#[test]
fn it_moves_only_on_force_until_it_has_lain_idle() {
    for game in ["hands", "hunger-games"] {
        let mut night = deserted(Settings { game: game.into(), ..Settings::default() });
        let (round, view) = (night.round(), night.state().table_view());
        assert!(view.waits_for_host && view.timer.deadline.is_none(), "{game}");
        assert_eq!(night.state().next_scheduled(), Some((night.now + 60 * DAY, Input::Timeout)));
        assert_eq!(night.host("force").round(), round + 1, "{game}");
    }
}

#[test]
fn bots_do_not_play_it_out_either() {
    let mut night = deserted(Settings { bots: 2, ..hands(Pace::Manual) });
    let now = night.now;
    assert!(night.table.move_a_bot(now, &mut Bot::new(Hash::ZERO), &Hash::ZERO).is_none());
    night.play("Ann", "back");
    assert!(!night.state().waits_for_host());
    assert_eq!(night.state().waiting_bots().count(), 2);
}

#[test]
fn the_other_paces_go_on() {
    let mut night = Night::playing();
    night.run_out().run_out();
    assert_eq!(night.state().next_scheduled(), night.state().next_due());
}
