//! The rules, played at a real table with scripted dice.

mod bots;

use super::TeamWar;

#[test]
fn it_passes_the_conformance_suite() {
    crate::testing::conformance::<TeamWar>();
}
