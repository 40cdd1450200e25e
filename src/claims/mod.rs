//! What a page says about the world, and whether it is so: claims, the facts about them, and the guards that cap those.

mod answers;
mod checked;
mod checker;
mod churn;
mod claim;
mod copies;
pub mod denials;
mod drift;
mod evidence;
mod fact;
mod find;
mod glob;
mod guards;
mod in_command;
mod kinds;
mod logs;
mod mark_syntax;
pub mod marks;
mod outdated_marks;
mod places;
pub mod receipts;
mod sentence;
mod tree;
mod web;
mod wiring;
mod word;
mod wording;

pub use answers::Answers;
pub use checked::Checked;
pub use claim::{About, Setting};
pub use evidence::{Evidence, Facts, Record, Records};
pub use fact::{Proof, Verdict};
pub use find::{Found, MOST_CLAIMS, claims_in};
pub use kinds::correction;
pub use logs::is_record;
pub use wording::Wording;
