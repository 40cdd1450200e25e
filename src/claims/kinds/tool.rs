//! A tool that the project is said to use: "We use Jest", `npx jest`, or a server of `.mcp.json`.

use super::{Check, Finder, Kind, silent};
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::project::definitions::Code;
use crate::project::manifests::{self, is_lock, stated_in};
use crate::project::source::NameKind;
use crate::store::Page;
use crate::text::{Cue, pattern};

pub static KIND: Kind = Kind {
    name: "tool",
    labels: &[SERVER],
    finders: &[Finder::Page(find)],
    names: |claim| (claim.label != SERVER).then_some(NameKind::Symbol),
    check: Check::Each(|checker, claim| check(checker, claim).unwrap_or_else(silent)),
    is_anchor: |_| false,
    ..Kind::PLAIN
};

const SERVER: &str = "mcp-server";
const SERVERS: &str = ".mcp.json";

fn find(page: &Page) -> Vec<Claim> {
    if !pattern!("[etpo] uses? |still use|now use|ly use|ests (?:use|run)|npx |bunx |pnpm exec|mcp__|MCP server")
        .is_match(&page.text)
    {
        return Vec::new();
    }
    let is_shown =
        |at: usize| at >= page.body_start && crate::text::markdown::covering(&page.outline().fences, at).is_none();
    let found = |pattern: &'static regex::Regex, label: &'static str| {
        let names = pattern.captures_iter(&page.text).filter_map(|groups| groups.iter().skip(1).flatten().next());
        let words =
            names.filter(move |name| is_shown(name.start())).map(|name| Word::at(page, name.range(), Setting::Prose));
        words.map(move |word| word.claim(&KIND, &word.text.to_lowercase()).labelled(label).guessed(true))
    };
    let servers = pattern!(r"mcp__([A-Za-z0-9-]+(?:_[A-Za-z0-9-]+)*)__|`([a-z0-9_-]+)` MCP server");
    found(Cue::ToolInUse.pattern(), KIND.name).chain(found(servers, SERVER)).collect()
}

fn check(checker: &Checker, claim: &Claim) -> Option<Ruling> {
    let (project, name) = (checker.project?, claim.key.as_str());
    if claim.label == SERVER {
        let lists_it = |code: &Code| code.text.to_lowercase().contains(&format!("\"{name}\""));
        let is_elsewhere = project.ignores(SERVERS) || project.code(SERVERS).is_some_and(|code| lists_it(&code));
        let commit = project.last_to_end(SERVERS, lists_it).filter(|_| !is_elsewhere)?;
        return Some(Ruling::by(Verdict::Gone, commit, Proof::at(SERVERS)));
    }
    let mut own = manifests::own(project).iter();
    // The code may still get it in another way.
    let is_used = checker.mentions.of(name).iter().any(|mention| !is_lock(&mention.path));
    if is_used || !manifests::can_read_own(project) || own.clone().any(|(_, text)| text.to_lowercase().contains(name)) {
        return None;
    }
    own.find_map(|(path, _)| {
        let commit = project.last_to_end(path, |code| stated_in(path, &code.text, name).is_some())?;
        Some(Ruling::by(Verdict::Gone, commit, Proof::at(path)))
    })
}
