//! A module by the alias that bundlers give the source folder: `@/lib/cart`.

use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Verdict};
use crate::claims::places;
use crate::claims::places::Start;
use crate::claims::word::Word;
use crate::project::Project;
use crate::text::{paths, pattern};

/// What a bundler tries after a module's name.
const ENDINGS: [&str; 8] = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".svelte"];

const CONFIGS: [&str; 3] = ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"];

pub fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    match word.text.strip_prefix("@/") {
        Some(module) if !module.is_empty() && !module.contains(['*', '<', '{', ':']) => {
            claims.push(word.claim(About::Alias(module.trim_end_matches('/').to_string())).guessed(true));
            true
        }
        _ => false,
    }
}

pub fn check(project: &Project, module: &str) -> Option<Fact> {
    let mut first_false = None;
    for root in roots_of(project) {
        for ending in ENDINGS {
            let file = paths::join(&root, &format!("{module}{ending}"));
            let fact = places::check_within(project, &file, Setting::Code, Start::Root);
            if fact.verdict == Verdict::Holds {
                return Some(fact);
            }
            if fact.is_false() && first_false.is_none() {
                let new = fact.moved_to().and_then(|new| paths::below(new, &root));
                let new =
                    new.map(|new| format!("@/{}", if ending.is_empty() { new } else { paths::without_extension(new) }));
                first_false = Some(fact.replaced_by(new));
            }
        }
    }
    first_false
}

/// The folders that `@/` stands for.
fn roots_of(project: &Project) -> Vec<String> {
    let root_of = |config: &str| {
        let code = project.code(config)?;
        let target = pattern!(r#""@/\*" *: *\[\s*"([^"*]*)\*""#).captures(&code.text)?;
        paths::normalize(&paths::join(paths::folder(config), &target[1]))
    };
    let roots: Vec<String> =
        CONFIGS.into_iter().flat_map(|name| project.ending_with(name)).filter_map(root_of).collect();
    if roots.is_empty() { vec!["src".to_string()] } else { roots }
}
