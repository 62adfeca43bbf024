//! Seated bots.

use rollbook_protocol::Hash;
use rollbook_protocol::game::Bot;
use rollbook_protocol::record::Pace;
use rollbook_protocol::wire::Settings;

use crate::night::{Night, hands};

#[test]
fn a_bot_whose_move_is_refused_holds_up_no_other() {
    let mut settings = Settings { bots: 3, ..hands(Pace::Live) };
    settings.options.insert("rounds".into(), "13".into());
    let mut night = Night::open(&settings, &[]).started();
    let (now, mut bot) = (night.now, Bot::new(Hash::ZERO));
    for _ in 0..3 {
        let fresh = night.fresh();
        let moved = night.table.move_a_bot(now, &mut bot, &fresh);
        night.records.extend(moved);
    }
    assert_eq!(night.waiting_on(), "Bot 1");
}
