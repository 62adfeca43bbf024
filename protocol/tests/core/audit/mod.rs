//! The audit against honest records, dishonest ones and damaged files.

mod files;
pub mod forger;
mod honest;
mod lies;
mod witnessed_lies;
