//! What our hooks do when an agent runs them. They are quick, change nothing in the project, and never fail a turn.

pub mod facts;
pub mod ledger;
mod own_work;
pub mod snapshots;
pub mod turn;
