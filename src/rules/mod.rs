//! Rules are pure: pages and evidence in, findings out. One file to a rule, and one line in `table.rs`.

pub mod advice;
pub mod broken_link;
pub mod changed;
pub mod contradicted;
pub mod dead_reference;
pub mod duplicate;
pub mod injection;
pub mod invalid;
pub mod moved_reference;
pub mod orphan_link;
pub mod orphan_note;
pub mod over_budget;
pub mod past_dated;
pub mod redundant;
pub mod secret;
pub mod stale;
pub mod unproven_reference;

mod apply;
mod conflict_copy;
mod finding;
mod keeps;
mod lead;
#[cfg(test)]
mod manual;
mod not_loaded;
mod reversal;
mod rule;
mod stance;
pub mod strict;
mod table;

pub use apply::{apply, errors, validate};
pub use finding::{Action, Category, Finding, Fix, Severity};
pub use keeps::name_for_secret;
pub use lead::further_sentences;
pub use stance::{Stance, part_ways};
pub use table::RULES;
