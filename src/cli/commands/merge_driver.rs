//! `merge-driver`: git's merge of a Markdown file in a store. An index merges entry by entry; a note as any text.

use std::path::PathBuf;

use crate::error::{AtPath, Exit, Result};
use crate::folders;
use crate::git::{self, Repo};
use crate::store::index::is_index_like;
use crate::store::{index_merge, locate};
use crate::text::{encoding, paths};

#[derive(clap::Args)]
pub struct Args {
    base: PathBuf,
    /// Receives the result
    ours: PathBuf,
    theirs: PathBuf,
    /// The file's path in the repository
    #[arg(default_value = crate::store::INDEX)]
    path: String,
}

pub fn run(args: &Args) -> Result<Exit> {
    let [base, ours, theirs] = [&args.base, &args.ours, &args.theirs].map(|file| std::fs::read(file).at(file));
    let (base, ours, theirs) = (base?, ours?, theirs?);
    let place = locate::place_at(&folders::real(format!("./{}", paths::folder(&args.path)).as_ref()), None).ok();
    let is_log = place.as_ref().is_some_and(|place| place.settings.enforce_log == paths::name(&args.path));
    let has_index = place.is_none_or(|place| place.agent.has_index);
    let merge = |[base, ours, theirs]: [Vec<u8>; 3]| {
        let is_index =
            has_index && [&ours, &theirs].iter().any(|side| is_index_like(&args.path, &encoding::plain(side)));
        (is_log || is_index).then(|| index_merge::merge(&base, &ours, &theirs))
    };
    // Git hands over the files as they are stored, so those of a filter come encrypted.
    let merged = match Repo::around(&folders::real(".".as_ref()))? {
        Some(repo) => repo.through_filter(&args.path, [base, ours, theirs], merge)?,
        None => merge([base, ours, theirs]),
    };
    match merged {
        Some(merged) => std::fs::write(&args.ours, merged).at(&args.ours).map(|()| Exit::Done),
        None if git::run_merge_file(&args.base, &args.ours, &args.theirs)? => Ok(Exit::Done),
        None => Ok(Exit::Findings),
    }
}
