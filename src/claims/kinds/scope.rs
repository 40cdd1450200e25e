//! A glob that says when a rule is loaded. It is read as text, since such headers are often no valid YAML.

use super::{Finder, Kind, path};
use crate::agents::instructions::owner_of;
use crate::claims::{Checker, Claim, Ruling, Setting, Verdict, Word};
use crate::store::Page;
use crate::text::{self, paths, pattern};

pub static KIND: Kind =
    Kind { name: "scope", finders: &[Finder::Page(find)], check_in_page, repair: path::KIND.repair, ..Kind::PLAIN };

/// The claim is the part before the first wildcard, which is what a move changes. Its value is the whole glob.
fn find(page: &Page) -> Vec<Claim> {
    let key = page.loading.and_then(|loading| loading.scope_key).unwrap_or_default().to_lowercase();
    let Some(field) = page.front.all(&key).next() else { return Vec::new() };
    let lines = text::start_of_line(&page.text, field.lines.start)..text::start_of_line(&page.text, field.lines.end);
    let field = Word::at(page, lines, Setting::Code);
    let value = field.text.split_once(':').unwrap_or_default().1;
    let globs = pattern!(r#"(?:\{[^{}\n]*\}|[^\s,"'\[\]])+"#).find_iter(value).map(|glob| glob.as_str());
    let claims = globs.filter_map(|glob| {
        let fixed = glob.find(['*', '?', '{', '[']).map_or(glob, |wild| paths::folder(&glob[..wild]));
        (!fixed.is_empty() && glob.contains('/') && !glob.starts_with('!'))
            .then(|| field.narrowed(fixed).claim(&KIND, fixed.trim_start_matches('/')).saying(glob))
    });
    claims.collect()
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    let (project, folder) = (checker.project?, paths::join(owner_of(&page.path), &claim.key));
    let ruling = path::check_within(project, &folder, claim.setting, true);
    let is_unknown = ruling.verdict == Verdict::Unverifiable && !project.ignores(&folder);
    Some(if is_unknown {
        Ruling::doubtful(format!("is not in the project, so {} matches nothing", claim.value))
    } else {
        ruling
    })
}
