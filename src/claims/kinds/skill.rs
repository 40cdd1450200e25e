//! A skill, a slash command or a subagent, by name.

use crate::agents::claude;
use crate::agents::instructions::loading_of;
use crate::claims::claim::{About, Claim, Setting};
use crate::claims::fact::{Fact, Proof, Verdict};
use crate::claims::word::Word;
use crate::folders;
use crate::project::Project;
use crate::store::Page;
use crate::text::paths;

pub fn find(word: Word, claims: &mut Vec<Claim>) -> bool {
    let is_type = word.before().trim_end_matches([' ', ':', '=', '"', '\'', '`']).ends_with("subagent_type");
    if !word.text.contains('/') && (is_type || word.is_called(&["skill", "subagent", "agent"])) {
        claims.push(word.claim(About::Skill(word.text.to_string())));
        return true;
    }
    let name = word.text.strip_prefix('/').unwrap_or_default();
    let is_command = !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_:".contains(&byte))
        && word.setting != Setting::Fence;
    if is_command {
        claims.push(word.claim(About::Skill(name.to_string())).guessed(word.setting == Setting::Prose));
    }
    is_command
}

pub fn check(project: Option<&Project>, name: &str) -> Fact {
    let unknown = Fact::unverifiable("may be built in, or come from a plugin");
    let files = [
        format!("skills/{name}/SKILL.md"),
        format!("commands/{}.md", name.replace(':', "/")),
        format!("agents/{name}.md"),
    ];
    let homes = project.map(|project| project.root.join(".claude")).into_iter().chain([claude::config_dir()]);
    if let Some(file) = homes.flat_map(|home| files.clone().map(|file| home.join(file))).find(|file| file.is_file()) {
        return Fact::holds(format!("is {}", folders::abbreviate(&file)));
    }
    let Some(project) = project else { return unknown };
    let in_project = files.map(|file| format!(".claude/{file}"));
    if let Some(path) = in_project.iter().find(|path| project.has_file(path)) {
        return Fact::holds_at(path);
    }
    // It may be in a subfolder of the commands, or among another agent's skills.
    let is_namesake = |file: &&String| {
        paths::without_extension(file).split('/').any(|part| part == name) && loading_of(file).is_some()
    };
    if let Some(file) = project.starting_with(".").iter().find(is_namesake) {
        return Fact::holds_at(file);
    }
    let removed = in_project.iter().filter_map(|path| Some((project.fate_of(path)?, path)));
    let Some((fate, path)) = removed.into_iter().find(|(_, path)| !project.ignores(path)) else { return unknown };
    // One that moved under its own name, into a plugin say, is still called so.
    if fate.is_unclear || (fate.survives && fate.last_path.split(['/', '.']).any(|part| part == name)) {
        return unknown;
    }
    // A skill or a subagent is called by the name in its header, whatever its file is.
    let is_called_so = |file: &&String| {
        let header = |text: String| Page::from_bytes(file, text.as_bytes()).front.get("name") == Some(name);
        (paths::name(file) == "SKILL.md" || (file.contains("agents/") && paths::is_markdown(file)))
            && project.text_of(file).is_some_and(header)
    };
    if let Some(file) = project.files.iter().find(is_called_so) {
        return Fact::holds_at(file);
    }
    Fact::proven_by(fate.commit, Verdict::Gone, Proof::at(path).and_saying(format!("was removed with {path}")))
}
