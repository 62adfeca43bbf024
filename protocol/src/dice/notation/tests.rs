use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Hash;
use crate::dice::Stream;

fn read(typed: &str) -> String {
    Dice::typed(typed).unwrap_or_else(|why| panic!("{typed}: {why}")).to_string()
}

#[test]
fn dice_are_read_as_people_write_them() {
    for (recorded, spellings) in [
        ("2d6+1", &["2d6+1", "2 D6 + 1", "２Ｄ６＋１", "2d6 plus 1", "`2d6+1`", "[[2d6+1]]"][..]),
        ("2d6+1", &["2d6+1.", "2\u{a0}d\u{200b}6\u{3000}+1\u{200e}"]),
        ("1d20-1d4", &["d20 − d4", "d20–d4", "D20 — D4", "ｄ２０－ｄ４", "d20 + -d4"]),
        ("1d100", &["d%", "1D%", "100", "1-100", "1 – 100", "１－１００", "1 to 100", "1~100"]),
        ("5..10", &["5-10", "5..10", "(5-10)"]),
        ("0..9+1d6", &["0-9 + 1-6", "0-9+1-6", "0 - 9 + d6"]),
        ("2d6+1d4", &["2d6 + 1-4", "2d6+(1-4)", "2d6+1..4"]),
        ("2d6+1-4", &["2d6 + 1 - 4"]),
        ("1d20+5-2", &["d20+5-2"]),
        ("1-2d4", &["1-2d4"]),
        ("4d6kh3", &["4d6kh3", "4D6 KH 3", "4d6k3", "4d6 keep highest 3", "4 d 6 k h 3"]),
        ("2d20kl1", &["2d20kl1", "2d20kl", "dis", "d20 disadvantage", "Disadv d20"]),
        ("4d6dl1", &["4d6dl", "4d6d1", "4d6 drop lowest", "4d6 drop the lowest"]),
        ("4d6kl2", &["4d6 keep the lowest 2"]),
        ("1d20 # highest wins", &["d20 highest wins"]),
        ("4d6dh2", &["4d6dh2"]),
        ("2d20kh1+5", &["adv+5", "d20adv+5", "1d20+5 adv", "d20+5 with advantage", "adv 1d20+5"]),
        ("1d4+2d20kh1", &["d4+d20adv"]),
        ("3d6!", &["3d6!", "3d6 ！"]),
        ("4d6!kh3", &["4d6kh3!"]),
        ("4dF+1", &["4dF+1", "4df + 1", "4 d F+1"]),
        ("6d10>=8", &["6d10>=8", "6d10 ≥ 8", "6d10>7", "６ｄ１０＞＝８", "6d10 > = 8"]),
        ("6d10<=2+1", &["6d10<3+1"]),
        ("5d6=6", &["5d6=6"]),
        ("1d20+6 # dex save", &["1d20+6 dex save", "d20 + 6, dex save", "d20+6 (dex save)"]),
        ("1d20 # attack", &["1d20 # attack", "d20#attack", "ｄ２０ ＃ attack", "20 # attack"]),
        ("1d20 # drop kick", &["d20 drop kick"]),
        ("1d20 # to hit, vs AC 15!", &["d20 to hit, vs AC 15!"]),
        ("1d20 # 2d6 + adv", &["d20 # 2d6 + adv"]),
        ("1d20 # 攻撃（火）", &["1d20攻撃（火）"]),
    ] {
        for typed in spellings {
            assert_eq!(read(typed), recorded, "{typed}");
        }
        assert_eq!(Dice::recorded(recorded).unwrap().to_string(), recorded);
    }
}

#[test]
fn what_is_ambiguous_or_too_large_is_refused_with_an_example() {
    for (why, spellings) in [
        ("not dice. Try d20", &["", "two dice", "2 dice", "2d6+", "2d6 1", "d", "1d1,000"][..]),
        ("not dice. Try d20", &["d6*2", "d6 x2", "d6 × 2", "2d6r1", "2d6 ro1", "3d6!!", "d6²"]),
        ("not dice. Try d20", &["4d6 d2", "4d6-L", "d20 + dex", "d20+5>=15", "1.5d6", "-d6"]),
        ("not dice. Try d20", &["4dFkh3", "2d6 2d8", "(2d6)"]),
        ("a # before", &["1d8 sword + 2d6 fire", "d20 stealth +5", "d20 stealth with advantage"]),
        ("a # before", &["4d6 keep 3 lowest", "2d20 take the higher", "4d6 best 3", "d20 twice"]),
        ("a # before", &["3d6 exploding", "4d6 reroll 1s", "d20 stealth plus 5"]),
        ("Write 1..4", &["2d6+1-4"]),
        ("Try 1d20adv", &["d20+d4 adv", "2d20 adv"]),
        ("try 6d10!>=8", &["3d6!>5"]),
        ("100 dice. Try", &["101d6", "60d6+41dF", "0d6", "1+2", "100-1"]),
        ("too large. Try", &["99999999999d6"]),
        ("sides. Try", &["d0", "d1000001", "0"]),
        ("Try 1-100", &["10..5", "5-2000000"]),
        ("Try 3d6!", &["d1!"]),
        ("keep 5 of 4d6", &["4d6kh5"]),
        ("drop 4 of 4d6", &["4d6dl4"]),
        ("no 11", &["6d10>=11", "6d10>10"]),
    ] {
        for typed in spellings {
            let refusal = Dice::typed(typed).expect_err(typed);
            assert!(refusal.contains(why), "{typed}: {refusal}");
        }
    }
    assert!(Dice::typed(&format!("d6 {}", "a".repeat(101))).unwrap_err().contains("100 char"));
}

#[test]
fn a_record_holds_one_spelling_or_what_release_1_sends() {
    assert_eq!(Dice::recorded("2 D6 + 1").unwrap().to_string(), "2d6+1");
    assert_eq!(Dice::recorded("100").unwrap().to_string(), "1d100");
    for (sent, recorded) in [("4d6dl", "4d6dl1"), ("1..6", "1d6"), ("d6 luck", "1d6 # luck")] {
        assert_eq!(Dice::recorded(sent), Err(format!("Send that roll as `{recorded}`.")));
    }
}

fn told(typed: &str, faces: &[u32]) -> String {
    let mut left = faces.iter().copied();
    let throw = Dice::typed(typed).unwrap().throw(|_| left.next().unwrap());
    assert_eq!(throw.faces, faces);
    throw.told()
}

#[test]
fn the_working_shows_every_die() {
    assert_eq!(told("d20", &[14]), "1d20: 14");
    assert_eq!(
        told("4d6kh3+2 strength", &[6, 1, 1, 4]),
        "4d6kh3+2 (strength): (6, 1, 1 dropped, 4) + 2 = 13"
    );
    assert_eq!(told("dis - d4", &[17, 3, 4]), "2d20kl1-1d4: (17 dropped, 3) - (4) = -1");
    assert_eq!(told("2d6!dl", &[6, 6, 2, 5]), "2d6!dl1: (6!, 6!, 2 dropped, 5) = 17");
    assert_eq!(told("4dF", &[1, 2, 3, 3]), "4dF: (-1, 0, +1, +1) = 1");
    assert_eq!(told("3d10>=8", &[8, 7, 10]), "3d10>=8: (8 hit, 7, 10 hit) = 2");
}

#[test]
fn a_die_explodes_at_most_ten_times() {
    let throw = Dice::typed("2d6!").unwrap().throw(|range| *range.end());
    assert_eq!((throw.faces.len(), throw.total), (22, 132));
}

/// The chance of each total, from every way that the dice can fall.
fn chances(typed: &str) -> BTreeMap<i64, f64> {
    let (dice, mut chances) = (Dice::typed(typed).unwrap(), BTreeMap::new());
    // An odometer of each die's face and highest face.
    let mut path: Vec<(u32, u32)> = Vec::new();
    loop {
        let (mut depth, mut chance) = (0, 1.0);
        let throw = dice.throw(|range| {
            chance /= f64::from(range.end() - range.start() + 1);
            if depth == path.len() {
                path.push(range.into_inner());
            }
            depth += 1;
            path[depth - 1].0
        });
        *chances.entry(throw.total).or_default() += chance;
        while path.pop_if(|(face, highest)| face == highest).is_some() {}
        match path.last_mut() {
            Some((face, _)) => *face += 1,
            None => return chances,
        }
    }
}

#[test]
fn distributions_are_exactly_the_textbook_ones() {
    let best_three = [1, 4, 10, 21, 38, 62, 91, 122, 148, 167, 172, 160, 131, 94, 54, 21];
    let odd = || (0..20).map(|n| 2 * n + 1);
    for (typed, lowest, ways) in [
        ("2d6+1", 3, vec![1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]),
        ("4d6kh3", 3, best_three.to_vec()),
        ("4d6dl", 3, best_three.to_vec()),
        ("4d6dh", 3, best_three.into_iter().rev().collect()),
        ("adv", 1, odd().collect()),
        ("dis", 1, odd().rev().collect()),
        ("d%", 1, vec![1; 100]),
        ("0-9", 0, vec![1; 10]),
        ("4dF", -4, vec![1, 4, 10, 16, 19, 16, 10, 4, 1]),
        // The terms of (7 + 3)^4, (4 + 2)^3 and (5 + 1)^3.
        ("4d10>=8", 0, vec![2401, 4116, 2646, 756, 81]),
        ("3d6<=2", 0, vec![64, 96, 48, 8]),
        ("3d6=6", 0, vec![125, 75, 15, 1]),
        ("d4-d4", -3, vec![1, 2, 3, 4, 3, 2, 1]),
    ] {
        let (all, found): (i32, _) = (ways.iter().sum(), chances(typed));
        assert_eq!(found.len(), ways.len(), "{typed}");
        for (total, ways) in (lowest..).zip(ways) {
            let expected = f64::from(ways) / f64::from(all);
            assert!((found[&total] - expected).abs() < 1e-12, "{typed} gives {total}");
        }
    }
}

#[test]
fn exploding_dice_have_their_exact_chances() {
    let one = chances("d6!");
    assert_eq!(one.len(), 5 * 11 + 1);
    for (total, chance) in one {
        let rolls = ((total - 1) / 6 + 1) as i32;
        assert!((chance * 6f64.powi(rolls) - 1.0).abs() < 1e-9, "{total}");
    }
    let mean: f64 = chances("2d6!").iter().map(|(&total, chance)| total as f64 * chance).sum();
    assert!((mean - 8.4 * (1.0 - 6f64.powi(-11))).abs() < 1e-9, "{mean}");
}

#[test]
fn the_tables_dice_fit_the_exact_distribution() {
    const THROWS: u32 = 10_000;
    let (dice, mut stream) = (Dice::typed("4d6kh3").unwrap(), Stream::from_hash(Hash([5; 32])));
    let mut seen = BTreeMap::<i64, f64>::new();
    for _ in 0..THROWS {
        let throw = dice.throw(|range| stream.draw(*range.start(), *range.end()));
        *seen.entry(throw.total).or_default() += 1.0;
    }
    let misfit = chances("4d6kh3").into_iter().map(|(total, chance)| {
        let expected = chance * f64::from(THROWS);
        (seen[&total] - expected).powi(2) / expected
    });
    // Chi-squared with 15 degrees of freedom passes this once in a thousand.
    assert!(misfit.sum::<f64>() < 37.7);
}

fn any_dice() -> impl Strategy<Value = Dice> {
    let keep = proptest::option::of((0..4usize, 1..9u32));
    let target = proptest::option::of((0..3usize, 1..2000u32));
    let pool = (2..9u32, 2..2000u32, any::<bool>(), keep, target).prop_map(
        |(count, sides, explodes, keep, target)| {
            let keep = keep.map(|(which, number)| (KEEPS[which].0, number.min(count - 1)));
            let target = target.map(|(which, face)| (COMPARISONS[which].0, face.min(sides)));
            Value::Pool(Pool { count, sides, explodes, keep, target })
        },
    );
    let range = (2..50u32, 1..50u32).prop_map(|(low, more)| Value::Range(low, low + more));
    let rolled = prop_oneof![3 => pool, 1 => range, 1 => (1..9u32).prop_map(Value::Fate)];
    let terms = proptest::collection::vec((any::<bool>(), rolled), 1..4);
    let number = proptest::option::of((any::<bool>(), any::<u32>().prop_map(Value::Number)));
    (terms, number, "|attack|dex save|d6 # 2").prop_map(|(terms, number, label)| {
        let terms = terms.into_iter().chain(number).enumerate();
        let terms = terms.map(|(at, (minus, value))| Term { negative: minus && at > 0, value });
        Dice { terms: terms.collect(), label }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn case_spacing_dashes_and_width_change_nothing(dice in any_dice(), style: [u8; 32]) {
        let mut styles = style.into_iter().cycle();
        let restyled = tokens::tokens(&dice.sum()).into_iter().map(|token| {
            let style = usize::from(styles.next().unwrap());
            let wide = |c| char::from_u32(c as u32 + 0xfee0).unwrap();
            let text = match style % 4 {
                0 => token.text.to_uppercase(),
                1 => token.text.chars().map(wide).collect(),
                _ => token.text.replace('-', ["-", "−", "–", "—"][style / 4 % 4]),
            };
            format!("{text}{}", ["", " ", "\u{a0} ", "\u{3000}"][style / 16 % 4])
        });
        let typed = format!("{} # {}", restyled.collect::<String>(), dice.label);
        prop_assert_eq!(Dice::typed(&typed), Ok(dice.clone()), "{}", typed);
        prop_assert_eq!(Dice::recorded(&dice.to_string()), Ok(dice));
    }

    #[test]
    fn whatever_is_read_can_be_replayed_and_rolled(
        typed in "([0-9]{1,2}|[0-9]?d[0-9]|kh|dl|adv|[-+!#%<>=.(), dF]|\\PC){0,6}",
    ) {
        if let Ok(dice) = Dice::typed(&typed) {
            prop_assert_eq!(Dice::recorded(&dice.to_string()), Ok(dice.clone()));
            let throw = dice.throw(|range| *range.end());
            prop_assert!(throw.faces.len() as u64 <= 11 * dice.count());
            prop_assert!(throw.told().ends_with(&throw.total.to_string()));
        }
    }

    #[test]
    fn a_plain_sum_means_what_it_did_in_release_1(
        typed in "[1-9]?[dD][1-9][0-9]?( [-+] ([1-9]?d[1-9]|[0-9]{1,3})){0,3}",
    ) {
        let (old, new) = (typed.parse::<PlainSum>().unwrap(), Dice::typed(&typed).unwrap());
        prop_assert_eq!(new.to_string(), old.to_string());
        prop_assert_eq!(new.throw(|range| *range.end()).total, old.total(|sides| sides));
    }
}
