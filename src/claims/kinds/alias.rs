//! A module by the alias that bundlers give the source folder: `@/lib/cart`.

use super::{Check, Finder, Kind, path, silent, take};
use crate::claims::{Checker, Claim, Ruling, Setting, Verdict, Word};
use crate::text::{paths, pattern};

pub static KIND: Kind = Kind {
    name: "alias",
    finders: &[Finder::Word(|word, claims| take(find(word), claims))],
    check: Check::Each(|checker, claim| check(checker, claim).unwrap_or_else(silent)),
    ..Kind::PLAIN
};

const ENDINGS: [&str; 8] = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".svelte"];

fn find(word: Word) -> Option<Claim> {
    let module =
        word.text.strip_prefix("@/").filter(|module| !module.is_empty() && !module.contains(['*', '<', '{', ':']));
    Some(word.claim(&KIND, module?.trim_end_matches('/')).guessed(true))
}

fn check(checker: &Checker, claim: &Claim) -> Option<Ruling> {
    let project = checker.project?;
    let configs =
        ["tsconfig.json", "tsconfig.app.json", "jsconfig.json"].into_iter().flat_map(|name| project.ending_with(name));
    let root_of = |config: &str| {
        let text = project.code(config)?;
        let target = pattern!(r#""@/\*" *: *\[\s*"([^"*]*)\*""#).captures(&text.text)?;
        paths::normalize(&paths::join(paths::folder(config), &target[1]))
    };
    let mut roots: Vec<String> = configs.filter_map(root_of).collect();
    roots.extend(roots.is_empty().then(|| "src".to_string()));
    let candidates = roots
        .iter()
        .flat_map(|root| ENDINGS.map(|ending| (root, ending, paths::join(root, &format!("{}{ending}", claim.key)))));
    let rulings: Vec<_> = candidates
        .map(|(root, ending, file)| (root, ending, path::check_within(project, &file, Setting::Code, true)))
        .collect();
    let held = rulings.iter().find(|(.., ruling)| ruling.verdict == Verdict::Holds);
    let (root, ending, ruling) = held.or_else(|| rulings.iter().find(|(.., ruling)| ruling.verdict.is_false()))?;
    let new = ruling.proof.moved_to.as_deref().and_then(|new| paths::below(new, root));
    let new = new.map(|new| format!("@/{}", if ending.is_empty() { new } else { paths::without_extension(new) }));
    Some(ruling.clone().replaced_by(new))
}
