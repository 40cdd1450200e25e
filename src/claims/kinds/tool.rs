//! A tool that the project is said to use: "We use Jest", or `npx jest`.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::project::Name;
use crate::project::config::{self, Standing};
use crate::project::manifests::is_lock;
use crate::store::Page;
use crate::text::{Cue, pattern};

pub fn find(page: &Page) -> Vec<Claim> {
    // These words are quicker to look for than the cue.
    if !pattern!("[etpo] uses? |still use|now use|ly use|ests (?:use|run)|ted (?:with|by)|npx |bunx |pnpm exec")
        .is_match(&page.text)
    {
        return Vec::new();
    }
    let groups = Cue::ToolInUse.pattern().captures_iter(&page.text);
    let names = groups
        .filter_map(|groups| groups.iter().skip(1).flatten().next())
        .filter(|name| page.is_prose_at(name.start()));
    let claim = |name: regex::Match| {
        Word::at(page, name.range(), Setting::Prose).claim(About::Tool(name.as_str().to_lowercase()))
    };
    names.map(|name| claim(name).guessed(true)).collect()
}

pub fn check(checker: &Checker, name: &str) -> Option<Fact> {
    let (project, row) = (checker.project?, config::row("dependency"));
    // The code may still get it in another way, or a package of a longer name may bring it.
    let is_used = checker.mentions().of(&Name::in_code(name)).iter().any(|mention| !is_lock(&mention.path));
    let may_list_it = |path: &String| project.text_of(path).is_none_or(|text| text.to_lowercase().contains(name));
    if is_used || project.files_of(row).iter().any(may_list_it) {
        return None;
    }
    let Standing::Ended(ending) = project.standing_of(row, name, None, || i64::MIN) else { return None };
    Some(Fact::proven_by(ending.commit, Verdict::Gone, Proof::at(&ending.path)))
}
