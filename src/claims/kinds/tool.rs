//! A tool that the project is said to use: "We use Jest", `npx jest`, or a server of `.mcp.json`.

use crate::claims::checker::Checker;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::project::manifests::{Manifest, is_lock, stated_in};
use crate::project::{Code, Name, Project};
use crate::store::Page;
use crate::text::{Cue, markdown, pattern};

const SERVERS: &str = ".mcp.json";

pub fn find(page: &Page) -> Vec<Claim> {
    let mut claims = Vec::new();
    // These words are quicker to look for than the cue.
    if !pattern!("[etpo] uses? |still use|now use|ly use|ests (?:use|run)|npx |bunx |pnpm exec|mcp__|MCP server")
        .is_match(&page.text)
    {
        return claims;
    }
    let is_shown = |at: usize| at >= page.body_start && markdown::covering(&page.outline().fences, at).is_none();
    let mut add = |pattern: &regex::Regex, about: fn(String) -> About| {
        let names = pattern.captures_iter(&page.text).filter_map(|groups| groups.iter().skip(1).flatten().next());
        for name in names.filter(|name| is_shown(name.start())) {
            claims.push(
                Word::at(page, name.range(), Setting::Prose).claim(about(name.as_str().to_lowercase())).guessed(true),
            );
        }
    };
    add(Cue::ToolInUse.pattern(), About::Tool);
    add(pattern!(r"mcp__([A-Za-z0-9-]+(?:_[A-Za-z0-9-]+)*)__|`([a-z0-9_-]+)` MCP server"), About::McpServer);
    claims
}

pub fn check(checker: &Checker, name: &str) -> Option<Fact> {
    let project = checker.project?;
    // The code may still get it in another way.
    let is_used = checker.mentions().of(&Name::in_code(name)).iter().any(|mention| !is_lock(&mention.path));
    let may_list_it =
        |manifest: &Manifest| manifest.text.as_ref().is_none_or(|text| text.to_lowercase().contains(name));
    if is_used || project.manifests().iter().any(may_list_it) {
        return None;
    }
    project.manifests().iter().find_map(|Manifest { path, .. }| {
        let commit = project.commit_that_ended(path, |code| stated_in(path, &code.text, name).is_some())?;
        Some(Fact::proven_by(commit, Verdict::Gone, Proof::at(path)))
    })
}

pub fn check_server(project: &Project, name: &str) -> Option<Fact> {
    let lists_it = |code: &Code| code.text.to_lowercase().contains(&format!("\"{name}\""));
    let commit = project.commit_that_ended(SERVERS, lists_it)?;
    let may_be_there = project.ignores(SERVERS) || project.code(SERVERS).is_some_and(|code| lists_it(&code));
    (!may_be_there).then(|| Fact::proven_by(commit, Verdict::Gone, Proof::at(SERVERS)))
}
