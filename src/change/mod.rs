//! Which statements a change to the code bears on. Nothing here is proof: it picks what a reader should look at.

mod edits;
mod index;
mod rank;
mod tally;
mod terms;

pub use edits::{Diff, MOST_READ, Touched, Version};
pub use index::Index;
pub use rank::{Bearing, Because, MOST_LIKELY, rank};
