//! A skill, a slash command or a subagent, by name.

use super::{Check, Finder, Kind, take};
use crate::agents::claude;
use crate::agents::instructions::loading_of;
use crate::claims::{Checker, Claim, Proof, Ruling, Setting, Verdict, Word};
use crate::folders;
use crate::store::Page;
use crate::text::paths;

pub static KIND: Kind = Kind {
    name: "skill",
    finders: &[Finder::Word(|word, claims| take(find(word), claims))],
    check: Check::Each(check),
    ..Kind::PLAIN
};

fn find(word: Word) -> Option<Claim> {
    if !word.text.contains('/') && word.is_called(&["skill", "subagent", "agent"]) {
        return Some(word.claim(&KIND, word.text));
    }
    let name = word.text.strip_prefix('/')?;
    let is_command = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_:".contains(&byte));
    (is_command && word.setting != Setting::Fence)
        .then(|| word.claim(&KIND, name).guessed(word.setting == Setting::Prose))
}

fn check(checker: &Checker, claim: &Claim) -> Ruling {
    let (name, unknown) = (&claim.key, Ruling::unverifiable("may be built in, or come from a plugin"));
    let files = [
        format!("skills/{name}/SKILL.md"),
        format!("commands/{}.md", name.replace(':', "/")),
        format!("agents/{name}.md"),
    ];
    let homes = checker.project.map(|project| project.root.join(".claude")).into_iter().chain([claude::config_dir()]);
    if let Some(file) = homes.flat_map(|home| files.clone().map(|file| home.join(file))).find(|file| file.is_file()) {
        return Ruling::holds(format!("is {}", folders::abbreviate(&file)));
    }
    let Some(project) = checker.project else { return unknown };
    let in_project = files.map(|file| format!(".claude/{file}"));
    if let Some(path) = in_project.iter().find(|path| project.has_file(path)) {
        return Ruling::holds_at(path);
    }
    // It may be in a subfolder of the commands, or among another agent's skills.
    let is_namesake = |file: &&String| {
        paths::without_extension(file).split('/').any(|part| part == name) && loading_of(file).is_some()
    };
    if let Some(file) = project.starting_with(".").iter().find(is_namesake) {
        return Ruling::holds_at(file);
    }
    let removed = in_project.iter().filter_map(|path| Some((project.past().removal_of(project, path)?, path)));
    let Some((removal, path)) = removed.into_iter().find(|(_, path)| !project.ignores(path)) else { return unknown };
    // One that moved under its own name, into a plugin say, is still called so.
    if removal.is_unclear || (removal.lives && removal.last.split(['/', '.']).any(|part| part == name)) {
        return unknown;
    }
    // A skill is called by the name in its header, whatever its folder is.
    let is_called_so = |file: &&String| {
        let header = |text: String| Page::from_bytes(file, text.as_bytes()).front.get("name") == Some(name.as_str());
        paths::name(file) == "SKILL.md" && project.text_of(file).is_some_and(header)
    };
    if let Some(file) = project.files.iter().find(is_called_so) {
        return Ruling::holds_at(file);
    }
    if !project.quoted_in_source(vec![format!("/{name}")], checker.memo).is_empty() {
        return Ruling::unverifiable("may be a command of the project's own program");
    }
    Ruling::by(Verdict::Gone, removal.commit, Proof::at(path).and_saying(format!("was removed with {path}")))
}
