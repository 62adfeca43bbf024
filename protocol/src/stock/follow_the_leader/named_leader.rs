//! Finds the player whom a host named before anybody had joined. A replay depends on the answer, so
//! the spellings that count as alike are listed here, and no Unicode table is asked.

use crate::game::{Names, SeatId, SeatSet};

/// The player with exactly this name, or else the only one whose name is spelled alike.
pub fn find(named: &str, names: &Names) -> Option<SeatId> {
    let only = |seats: SeatSet| seats.first().filter(|_| seats.len() == 1);
    let plain = plain_spelling(named);
    only(names.seats_where(|name| name.as_str() == named)).or_else(|| {
        let alike = names.seats_where(|name| plain_spelling(name.as_str()) == plain);
        only(alike).filter(|_| !plain.is_empty())
    })
}

fn plain_spelling(name: &str) -> String {
    let is_noise = |c: &char| {
        matches!(c, ' ' | '@' | '"' | '“' | '”' | '\u{200c}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}')
    };
    let letters = name.chars().map(narrow).filter(|c| !is_noise(c)).map(lower);
    letters.collect::<String>().replace('ß', "ss").replace(['‘', '’'], "'").replace('ς', "σ")
}

/// Full-width forms as ASCII.
fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
        _ => c,
    }
}

/// For the Latin, Greek and Cyrillic alphabets.
fn lower(c: char) -> char {
    let code = u32::from(c);
    let lowered = match c {
        'A'..='Z' | 'À'..='Ö' | 'Ø'..='Þ' => code + 32,
        '\u{391}'..='\u{3a1}' | '\u{3a3}'..='\u{3ab}' | '\u{410}'..='\u{42f}' => code + 32,
        '\u{400}'..='\u{40f}' => code + 80,
        // Each capital is followed by its small letter.
        'Ā'..='į' | 'Ĳ'..='ķ' | 'Ŋ'..='ŷ' | 'Ơ'..='ơ' | 'Ș'..='ț' => code | 1,
        '\u{490}'..='\u{4bf}' | '\u{1e00}'..='\u{1e95}' | '\u{1ea0}'..='\u{1eff}' => code | 1,
        'Ĺ'..='ň' | 'Ź'..='ž' | 'Ư' => code + code % 2,
        'Ÿ' => 0xff,
        '\u{386}' => 0x3ac,
        '\u{388}'..='\u{38a}' => code + 37,
        '\u{38c}' => 0x3cc,
        '\u{38e}' | '\u{38f}' => code + 63,
        _ => code,
    };
    char::from_u32(lowered).unwrap_or(c)
}

#[test]
fn whatever_is_lowered_agrees_with_unicode() {
    let changed: Vec<char> = ('\0'..'\u{2000}').filter(|&c| lower(c) != c).collect();
    assert!(changed.len() > 300);
    for capital in changed {
        assert_eq!(capital.to_lowercase().to_string(), lower(capital).to_string());
    }
}
