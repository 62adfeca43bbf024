//! follow_the_leader
