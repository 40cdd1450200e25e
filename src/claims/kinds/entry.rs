//! An entry of a drawn tree.

use crate::claims::claim::Claim;
use crate::claims::fact::{Fact, Verdict};
use crate::claims::places;
use crate::project::Project;
use crate::store::Page;
use crate::text::paths;

pub fn check(project: &Project, page: &Page, claim: &Claim, path: &str) -> Option<Fact> {
    // The root of a tree is often the project's own name.
    let below_root =
        path.split_once('/').filter(|(root, rest)| !rest.is_empty() && project.ending_with(root).next().is_none());
    let spellings = [path].into_iter().chain(below_root.map(|(_, rest)| rest));
    let check = |path| {
        places::check_at_home(project, page, path, claim.setting)
            .unwrap_or_else(|| places::check(Some(project), path, claim.setting))
    };
    let fact = spellings.map(check).find(|fact| fact.verdict != Verdict::Unverifiable)?;
    // The drawing is still right where all of it has moved into a subfolder.
    if let Some(new) =
        fact.moved_to().filter(|new| path.contains('/') && paths::ends_with(new, path.trim_end_matches('/')))
    {
        return Some(Fact::holds_at(new));
    }
    let (old, spelled) = (fact.path()?, &page.text[claim.range.clone()]);
    // Only a new name in the same folder fits the drawing.
    let is_same_shape =
        |new: &&str| paths::folder(new) == paths::folder(old) && project.has_file(new) != spelled.ends_with('/');
    let new = fact.moved_to().filter(is_same_shape).map(|new| spelled.replace(paths::name(old), paths::name(new)));
    Some(fact.replaced_by(new))
}
