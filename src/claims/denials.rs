//! The denials of a page that new files have ended, without a look at history.

use super::claim::{About, Claim};
use super::find::claims_in;
use super::is_record;
use super::kinds::lack;
use crate::project::Project;
use crate::store::Page;
use crate::text::paths;

/// The offset of each, and the first of the new files that ends it.
pub fn ended_by<'a>(added: &[&'a str], page: &Page, project: &Project) -> Vec<(usize, &'a str)> {
    let may_name_one = ["no `", "` does", "` is not", "` has not"].iter().any(|sign| page.text.contains(sign));
    let ending = |claim: &Claim| match &claim.about {
        About::NoPath(denied) => added
            .iter()
            .copied()
            .find(|path| path == denied || paths::below(path, denied.trim_end_matches('/')).is_some()),
        About::Lack(lacking) => {
            let is_one = |path: &&str| lack::is_one(project, *lacking, path);
            let had_one = project.sources().filter(is_one).any(|path| !added.contains(&path));
            added.iter().copied().find(is_one).filter(|_| !had_one)
        }
        _ => None,
    };
    let claims = if may_name_one { claims_in(page) } else { lack::find(page) };
    let ended = claims.iter().filter_map(|claim| Some((claim.range.start, ending(claim)?)));
    ended.filter(|(offset, _)| !is_record(page, *offset)).collect()
}
