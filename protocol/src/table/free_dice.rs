//! What a host can write after `roll` and `pick`.

use crate::dice::notation::{Dice, PlainSum};

/// What is typed at a table under rules 1. A sum means there what it always did.
pub(super) fn read_plain_sum(typed: &str) -> Result<String, String> {
    let sum = typed.parse().or_else(|_| plain_sum(&Dice::typed(typed)?.to_string()))?;
    Ok(sum.to_string())
}

/// The only dice that such a table rolls.
pub(super) fn plain_sum(recorded: &str) -> Result<PlainSum, String> {
    recorded.parse().map_err(|why| match Dice::recorded(recorded) {
        Ok(_) => {
            "This table runs release 1's rules, which roll only plain sums with no label, such \
                  as 2d6+1. A table with the newest rules rolls that."
                .into()
        }
        Err(_) => why,
    })
}

/// Splits a list at its commas, or at its spaces if it has no comma.
pub(super) fn candidates(list: &str) -> Result<Vec<String>, String> {
    const COMMAS: [char; 3] = [',', '，', '、'];
    let separators: &[char] = if list.contains(COMMAS) { &COMMAS } else { &[' '] };
    let items =
        list.split(separators).map(|item| item.trim_matches(' ')).filter(|item| !item.is_empty());
    let items: Vec<String> = items.map(Into::into).collect();
    if items.len() < 2 {
        return Err("A pick needs at least two things to pick from, such as Ann, Bob.".into());
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dice_are_read_as_people_write_them() {
        for (typed, written, highest) in [
            ("2d6+1", "2d6+1", 13),
            ("2 D6 + 1", "2d6+1", 13),
            ("d20 − d4", "1d20-1d4", 16),
            ("100", "1d100", 100),
        ] {
            let dice: PlainSum = typed.parse().unwrap();
            assert_eq!((dice.to_string().as_str(), dice.total(|sides| sides)), (written, highest));
        }
    }

    #[test]
    fn an_old_table_is_given_only_what_it_can_replay() {
        for (typed, recorded) in [("ｄ％", "1d100"), ("1–6", "1d6"), ("d20+1-4", "1d20+1-4")] {
            assert_eq!(read_plain_sum(typed).as_deref(), Ok(recorded));
        }
        for typed in ["4d6kh3", "adv", "3d6!", "4dF", "5-10", "d20 attack"] {
            assert!(read_plain_sum(typed).unwrap_err().contains("release 1's rules"), "{typed}");
        }
    }

    #[test]
    fn bad_dice_say_why() {
        for (typed, why) in [
            ("two dice", "not dice"),
            ("2d6+", "not dice"),
            ("2d6 1", "not dice"),
            ("99999999999d6", "not dice"),
            ("101d6", "100 dice"),
            ("1+2", "100 dice"),
            ("d0", "sides"),
        ] {
            assert!(typed.parse::<PlainSum>().unwrap_err().contains(why), "{typed}");
        }
    }

    #[test]
    fn a_list_is_split_at_commas_or_else_at_spaces() {
        assert_eq!(candidates("Mary Ann, Bob,").unwrap(), ["Mary Ann", "Bob"]);
        assert_eq!(candidates("heads tails").unwrap(), ["heads", "tails"]);
        assert!(candidates("Ann").is_err());
    }
}
