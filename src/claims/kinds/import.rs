//! `@path` in an instruction file, which loads that file from the importing file's folder.

use super::correction::Correction;
use crate::claims::checked::Checked;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::Fact;
use crate::claims::places;
use crate::claims::places::Start;
use crate::claims::word::Word;
use crate::project::Project;
use crate::store::Page;
use crate::store::instructions::{imports_in, kiro_imports_in};
use crate::text::paths;

pub fn find(page: &Page) -> Vec<Claim> {
    if !page.loading.is_some_and(|loading| loading.has_imports) {
        return Vec::new();
    }
    // Without an extension it is a person or a package.
    let words = imports_in(page).map(|range| Word::at(page, range, Setting::Prose));
    words
        .filter(|word| paths::extension(word.text).is_some())
        .map(|word| word.claim(About::Import(word.text.to_string())))
        .collect()
}

/// Kiro's imports start from the root, like any path.
pub fn find_kiro(page: &Page) -> Vec<Claim> {
    let words = kiro_imports_in(page).map(|range| Word::at(page, range, Setting::Link));
    words.map(|word| word.claim(About::Path(word.text.to_string()))).collect()
}

pub fn check(project: &Project, page: &Page, claim: &Claim, path: &str) -> Option<Fact> {
    Some(match paths::normalize(&paths::join(paths::folder(&page.path), path)) {
        Some(file) if !paths::is_absolute(path) => places::check_within(project, &file, claim.setting, Start::Root),
        _ => Fact::unverifiable("lies outside the project"),
    })
}

pub fn correction(page: &Page, checked: &Checked) -> Option<Correction> {
    let path = paths::from_folder(paths::folder(&page.path), checked.fact.moved_to()?);
    // An import ends at the first space.
    if path.contains(char::is_whitespace) {
        return None;
    }
    let new = if checked.text.starts_with("./") && !path.starts_with("../") { format!("./{path}") } else { path };
    Correction::replacing(page, &checked.claim.range, new)
}
