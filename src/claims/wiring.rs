//! What makes an agent run or load something, and is no page: the command of a hook or of an MCP server, and a link in a
//! folder of skills.

use serde_json::Value;

use super::checker::Checker;
use super::claim::Setting;
use super::fact::Fact;
use super::places::{self, Start};
use crate::agents::AGENTS;
use crate::agents::instructions::is_skill_folder;
use crate::project::Project;
use crate::text::{self, paths, pattern};

/// A path in such a file that a commit removed or moved.
pub struct Broken {
    pub file: String,
    pub line: usize,
    pub path: String,
    /// What follows from it, as the end of a sentence.
    pub effect: &'static str,
    pub fact: Fact,
}

pub(super) fn check(checker: &Checker) -> Vec<Broken> {
    let Some(project) = checker.project.filter(|_| checker.store.place.instructions.is_some()) else {
        return Vec::new();
    };
    let settings = AGENTS.iter().flat_map(|agent| agent.commands_in).filter(|file| project.has_file(file));
    let mut all = Vec::from_iter(settings.flat_map(|file| in_settings(project, file)).chain(in_links(project)));
    all.retain(|broken| broken.fact.is_false() && !checker.store.place.settings.selection.exclude.has(&broken.file));
    all.into_iter().map(|broken| Broken { fact: checker.cite(broken.fact), ..broken }).collect()
}

fn in_settings(project: &Project, file: &str) -> Vec<Broken> {
    let text = project.text_of(file).unwrap_or_default();
    let settings: Value = serde_json::from_str(&text).or_else(|_| toml::from_str(&text)).unwrap_or_default();
    let mut found = Vec::new();
    for command in commands_in(&settings) {
        // A command that looks for its script first, or that changes the folder, may work without it.
        if pattern!(r"\[ +!? *-[efx] |\btest -[efx] |\bcd |\|\|").is_match(command) {
            continue;
        }
        let from_root =
            pattern!(r#""?\$\{?(?:\w+_PROJECT_DIR|workspaceFolder)\}?"?/|"?\$\(git rev-parse --show-toplevel\)"?/"#);
        for word in from_root.replace_all(command, "./").split([' ', '"', '\'', ';', '&']) {
            let is_script = word.contains('/') && text::file_kind::is_code(word);
            if is_script && !paths::is_absolute(word) && !word.contains(['$', '*']) {
                let path = word.trim_start_matches("./");
                found.push(Broken {
                    file: file.to_string(),
                    line: text::line_of(&text, text.find(path).unwrap_or_default()),
                    path: path.to_string(),
                    effect: "the command fails",
                    fact: places::check_within(project, path, Setting::Code, Start::Root),
                });
            }
        }
    }
    found
}

fn commands_in(settings: &Value) -> Vec<&str> {
    let is_command = |key: &str| ["command", "args", "bash"].contains(&key);
    let mut commands = Vec::new();
    let mut waiting = vec![("", settings)];
    while let Some((key, value)) = waiting.pop() {
        match value {
            Value::String(command) if is_command(key) => commands.push(command.as_str()),
            Value::Array(items) => waiting.extend(items.iter().map(|item| (key, item))),
            Value::Object(table) if !table.contains_key("cwd") => {
                waiting.extend(table.iter().map(|(key, value)| (&**key, value)))
            }
            _ => {}
        }
    }
    commands
}

fn in_links(project: &Project) -> Vec<Broken> {
    let links = project.starting_with(".").iter().filter(|path| is_skill_folder(path) || path.ends_with("/skills"));
    let broken = links.filter_map(|link| {
        let target = paths::normalize(&paths::join(paths::folder(link), &project.target_of_link(link)?))?;
        let fact = places::check_within(project, &format!("{target}/"), Setting::Code, Start::Root);
        Some(Broken { file: link.clone(), line: 1, path: target, effect: "this link loads nothing", fact })
    });
    broken.collect()
}
