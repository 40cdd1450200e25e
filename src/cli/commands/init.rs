//! `init`: puts the store under git, and installs the hook and the merge driver.

use std::path::PathBuf;

use serde_json::json;

use super::Context;
use crate::cli::{manual, report, terminal};
use crate::error::{Error, Exit, Result};
use crate::folders;
use crate::git::Repo;
use crate::operations::setup::pre_commit::{self, Installed};
use crate::operations::setup::{agent_hooks, merge_driver};
use crate::review::{Review, StoreRepo};
use crate::sync::Landing;

#[derive(clap::Args, Default)]
pub struct Args {
    /// Have Claude Code snapshot each of its sessions, so that `undo` can take one back
    #[arg(long)]
    agent_hooks: bool,
    /// Have each commit to the project say which notes it makes false
    #[arg(long)]
    impact_hook: bool,
    /// Install the man pages, which `git memtriage --help` needs
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    man: Option<Option<PathBuf>>,
}

pub fn run(context: &Context, args: &Args) -> Result<Exit> {
    StoreRepo::require_changeable(&context.place)?;
    context.load(&context.files())?;
    let store = prepare(context)?;
    if args.impact_hook {
        let project = context.place.project.as_deref().map(Repo::around).transpose()?.flatten();
        let project =
            project.ok_or_else(|| Error::new("the store has no project under git", "name it with --project DIR"))?;
        let path =
            context.place.prefix_in_project().unwrap_or_else(|| context.place.root.to_string_lossy().into_owned());
        announce(pre_commit::install(&project, "impact", &path)?, "says which notes a commit makes false");
    }
    if args.agent_hooks {
        terminal::say(format!("Claude Code snapshots each session: {}", folders::abbreviate(&agent_hooks::install()?)));
    }
    if let Some(folder) = args.man.clone().map(|folder| folder.unwrap_or_else(manual::default_folder)) {
        manual::install(&folder)?;
        terminal::say(format!("The man pages are in {}", folders::abbreviate(&folder)));
    } else if !manual::default_folder().join("git-memtriage.1").exists() {
        terminal::say("For `git memtriage --help`, install the man pages: git memtriage init --man");
    }
    if context.is_json() {
        report::print_json([
            report::place_json(&context.place),
            json!({ "git_dir": store.repo.shared_dir().to_string_lossy() }),
        ]);
    } else {
        terminal::next_step("Next: ", "git memtriage prune");
    }
    Ok(Exit::Done)
}

/// Everything that a review needs. Doing it again changes nothing.
pub fn prepare(context: &Context) -> Result<StoreRepo> {
    let place = &context.place;
    if StoreRepo::find(place, &crate::cli::terminal::Terminal)?.is_none() {
        crate::store::git_dir::create(&place.root)?;
    }
    let store = context.writable()?;
    if store.is_hosted() {
        terminal::say(format!("The store is kept by the repository at {}", folders::abbreviate(&store.repo.root)));
    } else {
        let mut review = Review::begin(&store, &context.clock)?;
        let (from, to) = (store.repo.head()?, review.base()?);
        Landing { seen: review.scan.tree, wanted: store.repo.commit(to)?.tree, from, to }.carry_out(&store)?;
        terminal::say(format!(
            "The store {} is under git; its history is in {}",
            folders::abbreviate(&place.root),
            folders::abbreviate(&store.repo.shared_dir())
        ));
    }
    merge_driver::install(&store.repo)?;
    announce(
        pre_commit::install(&store.repo, "pre-commit", if store.is_hosted() { &store.prefix } else { "." })?,
        "checks staged notes",
    );
    Ok(store)
}

fn announce(hook: Installed, purpose: &str) {
    match hook {
        Installed::Done => terminal::say(format!("A pre-commit hook {purpose}.")),
        Installed::ByHand(line) => {
            terminal::next_step("Your pre-commit hook was left as it is. Add this line to it: ", &line)
        }
    }
}
