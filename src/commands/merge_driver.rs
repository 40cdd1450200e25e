//! `merge-driver`: git's merge of a Markdown file in a store. An index merges entry by entry; a note as any text.

use std::path::PathBuf;

use crate::error::{AtPath, Exit, Result};
use crate::store::index::is_index_like;
use crate::store::index_merge;
use crate::text::{encoding, paths};
use crate::{folders, git, locate};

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
    if is_log || (has_index && [&ours, &theirs].iter().any(|side| is_index_like(&args.path, &encoding::plain(side)))) {
        std::fs::write(&args.ours, index_merge::merge(&base, &ours, &theirs)).at(&args.ours)?;
        return Ok(Exit::Done);
    }
    Ok(if git::run_merge_file(&args.base, &args.ours, &args.theirs)? { Exit::Done } else { Exit::Findings })
}
