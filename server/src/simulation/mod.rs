//! The real runners, connections and commit code, under seeded faults.
