use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const NAMES: [&str; 5] = ["Ann", "Bob", "Cy", "Mary Ann", "Tom and Jerry"];

#[test]
fn a_list_is_read_as_people_type_and_paste_it() {
    for (items, spellings) in [
        (
            "Ann¦Bob",
            &[
                "Ann or Bob",
                "Ann OR Bob?",
                "between Ann and Bob.",
                "Ann/Bob",
                "Ann vs. Bob",
                "Ann and/or Bob",
            ][..],
        ),
        (
            "Ann¦Bob¦Cy",
            &[
                "Ann | Bob | Cy",
                "| Ann | Bob | Cy |",
                "Ann Bob Cy",
                "Ann,Bob,Cy,",
                "Ann; Bob; Cy",
                "Ann, Bob or Cy",
                "Ann, Bob, and Cy",
                "Ann, Bob & Cy",
                "Ann / Bob / Cy",
                "Ann、Bob，Cy",
                "Ann، Bob، Cy",
                "Ann ｜ Bob ｜ Cy",
                "Ann • Bob • Cy",
                "Ann／Bob／Cy",
                "a) Ann\nb) Bob\nC) Cy",
                "Ann\tBob\tCy\r\n",
                "Ann\r\nBob\r\n\r\nCy",
                "- Ann\n- Bob\n- Cy",
                "1. Ann\n2) Bob\n•Cy",
                "[list]\n[*]Ann\n[*]Bob\n[*]Cy\n[/list]",
                "```\nAnn\nBob\nCy\n```",
                "Ann, Bob,\nCy",
                "[\"Ann\", \"Bob\", \"Cy\"]",
                "one of 'Ann', 'Bob', 'Cy'",
                "| Ann |\n|---|\n| Bob |\n| Cy |",
            ],
        ),
        (
            "Mary Ann¦Bob Jr",
            &["\"Mary Ann\" \"Bob Jr\"", "“Mary Ann” or “Bob Jr”", "Mary Ann\nBob Jr"],
        ),
        ("Mary Ann¦Bob", &["Mary Ann Bob", "Mary Ann or Bob"]),
        (
            "Lee, Jo¦Day, Al",
            &[
                "\"Lee, Jo\",\"Day, Al\"",
                "Lee, Jo; Day, Al",
                "Lee, Jo | Day, Al",
                "Lee, Jo\tDay, Al",
                "- Lee, Jo\n- Day, Al",
            ],
        ),
        ("1,000¦2,500", &["1,000, 2,500", "1,000 or 2,500", "1,000 2,500", "1,000\n2,500"]),
        ("🍕¦🍔", &["🍕 🍔"]),
        ("->¦Ann", &["\"->\" Ann", "->, Ann"]),
        ("100¦200¦3", &["100,200,3", "100, 200, 3"]),
        ("fish and chips¦pie", &["fish and chips or pie", "fish and chips, pie"]),
        ("Cy¦Tom and Jerry", &["Cy, Tom and Jerry"]),
        ("axe (big, red)¦O'Neil's bow", &["axe (big, red), O'Neil's bow"]),
        ("Two of Hearts¦Ace", &["Two of Hearts, Ace"]),
        ("under 5¦between 5 and 10", &["under 5, \"between 5 and 10\""]),
        ("2 of hearts¦3 of clubs", &["2 of hearts, 3 of clubs"]),
        ("the \"Kid\"¦6\" nail", &["\"the \"\"Kid\"\"\",6\" nail"]),
    ] {
        for typed in spellings {
            let read = read_list_among(typed, &NAMES).map(|items| items.join("¦"));
            assert_eq!(read.as_deref(), Ok(items), "{typed}");
        }
    }
}

#[test]
fn a_list_that_could_be_meant_in_two_ways_is_refused() {
    for (typed, why) in [
        ("pie, fish and chips", "one item or two"),
        ("Ann, Bob; Cy", "more than one way"),
        ("Ann, Bob\nCy, Di", "one item or several"),
        ("Ann\t5\nBob\t3", "more than one column"),
        ("\"Mary Ann, Bob", "closing mark"),
        ("1,000,2,000", "one number or several"),
        ("1,5 2,5", "one number or several"),
        ("1 to 10", "more than one way"),
        ("1. Ann 2. Bob", "more than one way"),
        ("a) red b) blue", "more than one way"),
        ("Ann -> Bob", "more than one way"),
        ("Ann \\ Bob", "more than one way"),
        ("Ann v Bob", "more than one way"),
        ("🍕 pizza 🍔 burger", "more than one way"),
        ("winner: Ann Bob", "a heading"),
        ("who goes first: Ann, Bob", "a heading"),
        ("between 1 and 10", "a range"),
        ("a number between 1 and 1,000?", "a range"),
        ("a number from 1-10", "more than one way"),
        ("1 through 6", "more than one way"),
        ("a random player", "more than one way"),
        ("two of Ann, Bob, Cy", "a count"),
        ("the red door the blue door", "more than one way"),
        ("2 from Ann, Bob, Cy", "a count"),
    ] {
        let said = read_list_among(typed, &NAMES).unwrap_err();
        assert!(said.contains(why), "{typed}: {said}");
    }
    assert!(read_list_among("Mary Ann Bob", &["Mary", "Ann", "Mary Ann"]).is_err());
}

#[test]
fn lengths_of_time_are_written_short_or_exactly() {
    assert_eq!(duration(90_000), "1m 30s");
    assert_eq!(duration(86_400_000 + 5000), "1d");
    assert_eq!(exact_duration(86_400 + 5), "1d 5s");
}

#[test]
fn a_link_that_mail_has_wrapped_is_mended() {
    let (token, key) = ("ab".repeat(32), "cd".repeat(32));
    let link = format!("http://[::1]:7655/t/7Q2MX9KD4B#seat={token}.{key}");
    for cut in [40, 60, link.len() - 65, link.len() - 64, link.len() - 1] {
        let pasted = format!("Yours: <{}\r\n{}> a secret", &link[..cut], &link[cut..]);
        assert_eq!(read_link(&pasted).as_ref(), Ok(&link), "{pasted}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_written_list_reads_back(items in prop::collection::vec("(a|é|1|000| |,|;|\"|\\||\\.| or | and ){1,6}", 2..5)) {
        let items: Vec<String> = items.iter().map(|item| one_line(&format!("x{item}"))).collect();
        prop_assert_eq!(read_list(&write_list(&items)), Ok(items));
    }

    #[test]
    fn no_text_upsets_a_reader(typed in "(1|0|,|\\.|:| |\n|\t|\"|“|”|'|\\(|\\)|\\[|]|、|é|h|-|/t/|://|#seat=| or ){0,14}") {
        _ = (read_list(&typed), read_number(&typed), parse_duration(&typed), read_table_link(&typed));
    }
}
