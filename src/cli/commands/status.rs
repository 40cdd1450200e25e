//! `status`: the open review, numbered.

use super::Context;
use crate::cli::report::{self, decisions};
use crate::cli::terminal;
use crate::error::{Error, Exit, Result};
use crate::git::Commit;
use crate::review::{Branch, StoreRepo, snapshot};
use crate::text::count;

pub fn run(context: &Context) -> Result<Exit> {
    let store = StoreRepo::open(&context.place, &crate::cli::terminal::Terminal)?;
    snapshot::warn_of_deletion(&store)?;
    let branch = Branch::find(&store)?;
    if branch.as_ref().map(|branch| branch.is_squashed_in(&store)).transpose()? == Some(true) {
        terminal::notice("your branch has all that this review changes; to close it: git memtriage sync");
    }
    let (name, open) = branch.map(|branch| (branch.name, branch.decisions)).unwrap_or_default();
    if context.is_json() {
        report::print_json([report::place_json(&context.place), decisions::json(&name, &open, 0)]);
    } else if open.is_empty() {
        say_none_is_open();
    } else {
        terminal::paged(&context.place.root, || decisions::print_new(&name, &open, 0));
    }
    Ok(Exit::Done)
}

pub fn say_none_is_open() {
    terminal::next_step("No review is open. To start one: ", "git memtriage prune");
}

pub fn require_numbers(open: &[Commit], numbers: &[usize]) -> Result<()> {
    match numbers.iter().find(|number| !(1..=open.len()).contains(number)) {
        Some(number) => Err(Error::new(
            format!("there is no decision {number}: the open review has {}", count(open.len(), "decision")),
            "`git memtriage status` numbers them",
        )),
        None => Ok(()),
    }
}
