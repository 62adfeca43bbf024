//! The dice are as specified, and nothing but the game moves them on.

use rollbook_protocol::dice::{self, Stream};
use rollbook_protocol::record::{Event, Input, Lane, Roll};
use rollbook_protocol::{Entropy, Seed};

use crate::night::{DAY, Night, SECOND};

#[test]
fn the_dice_match_their_fixed_vectors() {
    const WIDE: u32 = 3_000_000_000;
    let seed = Seed(std::array::from_fn(|index| index as u8));
    let commitment = dice::commitment(&seed);
    let pool = dice::pool(&commitment, &[0xa1, 0xb2, 0xc3].map(|byte| Entropy([byte; 32])));
    assert_eq!(
        [commitment.to_string(), pool.to_string()],
        [
            "56c6fa17c7de634d63edad3d369e3529d2a684c83a2672e0e29c155026b828a9",
            "a3a00a726cc0a049ff433ba4f08e8bdc9f1589f9c6bfccc7f73c7ec59af0ff04"
        ]
    );
    let (lows, highs) =
        ([1, 1, 5, 1, 1, 1, 1, 1, 1, 1], [150, 150, 25, 20, 1, WIDE, WIDE, WIDE, WIDE, 10]);
    for (n, key, promise, open, secret, free) in [
        (
            0,
            "b2b967d4268f72d5f6ba0b815dd6828cf6a1f6671e098f74d9e34110d7864417",
            "ceb1b84aaec8e843b8159ff6ef4e8ce09724983e9cb78e97b5685385d38536c0",
            [102, 87, 14, 7, 1, 976806625, 1719058662, 2683694733, 1889156136, 1],
            39,
            414,
        ),
        (
            1,
            "4d46c9859a11c62333e03db45d4bcd9316b766270c66db67e611b34b639c50fc",
            "ae8000da2838f24068d84a20dd5b0c8c10e33640b8e6faf187912304fa37c084",
            [41, 30, 19, 10, 1, 2925449984, 2523745839, 2320411443, 909642085, 4],
            193,
            906,
        ),
        (
            300,
            "51c24909cdf2b321cd343771b65d2280b76e4d31f391abecaeebe4e35280d1ce",
            "ed154578bee7cece7dffa2021c3c7ac564ce074ab3f55af937e50b40d0418af5",
            [20, 122, 16, 16, 1, 1259901650, 1815250910, 852323295, 1983380781, 4],
            855,
            905,
        ),
    ] {
        let made = dice::key(&seed, n);
        assert_eq!([made.to_string(), dice::promise(&made).to_string()], [key, promise]);
        let mut stream = Stream::open(&made, &pool);
        assert_eq!(std::array::from_fn(|index| stream.draw(lows[index], highs[index])), open);
        assert_eq!(Stream::secret(&seed, n, &pool).draw(1, 1000), secret);
        assert_eq!(Stream::free(&seed, n, &pool).draw(1, 1000), free);
    }
}

fn values(rolls: Vec<Roll>) -> Vec<u32> {
    rolls.into_iter().map(|roll| roll.value).collect()
}

#[test]
fn a_table_rolls_each_lane_as_specified() {
    let mut night = Night::lobby(&["Ann", "Dee", "Bob"]);
    night.play("Dee", "leave").host("add-bots").host("remove-bot Bot 1").host("start");
    night.host("roll 2d6").play_round().host("pick a, b, c").play_round();

    let events = night.records.iter().flat_map(|record| record.entry().unwrap().events);
    let entropy = events.filter_map(|event| match event {
        Event::Joined { entropy, .. } => Some(entropy),
        _ => None,
    });
    let (seed, entropy) = (night.seed(), entropy.collect::<Vec<_>>());
    assert_eq!(entropy.len(), 3, "one who left again counts, and a bot does not");
    let pool = dice::pool(&dice::commitment(&seed), &entropy);

    let open = [0, 1].map(|n| Stream::open(&dice::key(&seed, n), &pool));
    let open = open.map(|mut stream| [stream.draw(1, 20), stream.draw(1, 20)]);
    assert_eq!(values(night.rolls(Lane::Open)), open.concat());
    let secret = [0, 1].map(|m| Stream::secret(&seed, m, &pool).draw(1, 1000));
    assert_eq!(values(night.rolls(Lane::Secret)), secret);
    let free = [(0, 6), (1, 6), (2, 3)];
    let free = free.map(|(f, sides)| Stream::free(&seed, f, &pool).draw(1, sides));
    assert_eq!(values(night.rolls(Lane::Free)), free);
}

/// Plays a whole game with `meddle` in the middle of each round, and compares it with a calm one.
#[track_caller]
fn assert_dice_unmoved(meddle: fn(&mut Night)) {
    let play = |meddle: fn(&mut Night)| {
        let mut night = Night::playing();
        while night.state().outcome().is_none() {
            meddle(night.play("Ann", "hide left"));
            night.play_round();
        }
        (night.rolls(Lane::Open), night.rolls(Lane::Secret), night.state().outcome().cloned())
    };
    let calm = play(|_| {});
    assert_eq!(calm.0.len(), 30);
    assert_eq!(play(meddle), calm);
}

#[test]
fn pauses_do_not_shift_the_dice() {
    assert_dice_unmoved(|night| {
        night.host("pause").after(DAY).host("resume").host("extend 5m");
        night.tick(Input::Dropped).unwrap();
        night.tick(Input::Returned).unwrap();
    });
}

#[test]
fn refusals_do_not_shift_the_dice() {
    assert_dice_unmoved(|night| {
        night.refuses("Bob", "wave Cy, Cy", "cannot play");
        night.refuses("Host", "roll 1000d6", "100 dice");
        night.tick(Input::Timeout).unwrap_err();
    });
}

#[test]
fn free_rolls_and_picks_do_not_shift_the_dice() {
    assert_dice_unmoved(|night| {
        night.host("roll 3d20").host("pick Ann, Bob");
    });
}

#[test]
fn downtime_and_rebuilding_do_not_shift_the_dice() {
    assert_dice_unmoved(|night| {
        night.restart().down_for(90 * SECOND).restart();
    });
}

#[test]
fn a_rebuilt_table_goes_on_byte_for_byte() {
    let mut steady = Night::playing();
    steady.host("roll d6").play("Ann", "hide right");
    let mut rebuilt = steady.clone();
    for night in [&mut steady, rebuilt.restart()] {
        night.host("roll d1000").play_round().run_out();
    }
    assert_eq!(rebuilt.records, steady.records);
}

#[test]
fn one_more_players_entropy_changes_the_dice() {
    let (mut few, mut more) = (Night::lobby(&["Ann", "Bob"]), Night::lobby(&["Ann", "Bob", "Cy"]));
    few.host("start");
    more.play("Cy", "leave").host("start");
    assert_eq!(few.seed(), more.seed());
    assert_ne!(few.rolls(Lane::Secret), more.rolls(Lane::Secret));
}

#[test]
fn nothing_is_rolled_before_the_start() {
    let mut night = Night::lobby(&["Ann", "Bob"]);
    night.refuses("Host", "roll d6", "has not started");
    night.refuses("Host", "pick Ann, Bob", "has not started");
}
