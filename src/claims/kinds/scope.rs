//! A glob that says when a rule is loaded. It is read as text, since such headers are often no valid YAML.

use crate::agents::instructions::owner_of;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Verdict};
use crate::claims::places;
use crate::claims::places::Start;
use crate::claims::word::Word;
use crate::project::Project;
use crate::store::Page;
use crate::text;
use crate::text::{paths, pattern};

/// The claim is the part before the first wildcard, which is what a move changes.
pub fn find(page: &Page) -> Vec<Claim> {
    let key = page.loading.and_then(|loading| loading.scope_key).unwrap_or_default().to_lowercase();
    let Some(field) = page.front.all(&key).next() else { return Vec::new() };
    let lines = text::start_of_line(&page.text, field.lines.start)..text::start_of_line(&page.text, field.lines.end);
    let field = Word::at(page, lines, Setting::Code);
    let value = field.text.split_once(':').unwrap_or_default().1;
    let globs = pattern!(r#"(?:\{[^{}\n]*\}|[^\s,"'\[\]])+"#).find_iter(value).map(|glob| glob.as_str());
    let claims = globs.filter_map(|glob| {
        let fixed = glob.find(['*', '?', '{', '[']).map_or(glob, |wild| paths::folder(&glob[..wild]));
        let about = About::Scope { folder: fixed.trim_start_matches('/').to_string(), glob: glob.to_string() };
        (!fixed.is_empty() && glob.contains('/') && !glob.starts_with('!')).then(|| field.narrowed(fixed).claim(about))
    });
    claims.collect()
}

pub fn check(project: &Project, page: &Page, claim: &Claim, folder: &str, glob: &str) -> Fact {
    let folder = paths::join(owner_of(&page.path), folder);
    let fact = places::check_within(project, &folder, claim.setting, Start::Root);
    if fact.verdict == Verdict::Unverifiable && !project.ignores(&folder) {
        return Fact::doubtful(format!("is not in the project, so {glob} matches nothing"));
    }
    fact
}
