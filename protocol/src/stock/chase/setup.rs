//! The numbers that a chase runs by.

use super::attack_table::AttackTable;
use super::event::Menace;

#[derive(Clone, Debug, PartialEq)]
pub struct Setup {
    pub swarm: Menace,
    pub stamina: i32,
    pub threshold: i32,
    pub step: i32,
    pub health: u32,
    pub rerolls: u8,
    pub mercy: bool,
    pub in_turns: bool,
    pub attack_table: Option<AttackTable>,
}

impl Setup {
    /// The original's numbers, with one reroll and mercy.
    pub fn standard(swarm: Menace, health: u32, in_turns: bool) -> Self {
        Self {
            swarm,
            stamina: 100,
            threshold: 60,
            step: 20,
            health,
            rerolls: 1,
            mercy: true,
            in_turns,
            attack_table: None,
        }
    }
}
