//! The project's code: its files, its history and its definitions, and who wrote a line when.

mod authorship;
mod by_name;
pub mod code;
mod comments;
pub mod config;
mod declarations;
mod history;
pub mod manifests;
mod mentions;
mod moves;
mod name;
mod quotable;
pub mod receipt;
mod removals;
mod renames;
mod search;
mod snapshot;
pub mod source;
pub mod successor;
mod syntax;
mod trunk;
mod versions;
mod word_search;

pub use authorship::{Authorship, SLACK_SECONDS, Written};
pub use code::Code;
pub use history::History;
pub use mentions::{Mention, Mentions};
pub use moves::Fate;
pub use name::{Name, NameKind};
pub use removals::{Removal, Removals};
pub use snapshot::{Project, is_on_this_machine};
pub use trunk::Trunk;
