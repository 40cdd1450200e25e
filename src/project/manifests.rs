//! The versions that the project's manifests and lock files state.

use super::Project;
use crate::text::paths;

const MANIFESTS: &str = "package.json package-lock.json Cargo.toml Cargo.lock pyproject.toml requirements.txt \
    poetry.lock uv.lock Gemfile.lock go.mod .tool-versions rust-toolchain.toml rust-toolchain .nvmrc .node-version .python-version \
    .ruby-version";

/// Each manifest that names a dependency or a runtime, with what it says. `None` where one cannot be read.
pub fn versions_of<'a>(project: &'a Project, name: &str) -> Option<Vec<(&'a String, Stated)>> {
    let is_manifest = |path: &&String| MANIFESTS.split(' ').any(|file| file == paths::name(path));
    let mut stated = Vec::new();
    for path in project.files.iter().filter(is_manifest).filter(|path| !path.contains("node_modules/")) {
        stated.extend(stated_in(paths::name(path), &project.text_of(path)?, name).map(|version| (path, version)));
    }
    Some(stated)
}

/// A version as a manifest asks for it.
pub struct Stated {
    pub numbers: Vec<u64>,
    /// How many of the numbers cannot differ in what is installed.
    pub fixed: usize,
}

pub fn numbers(version: &str) -> Vec<u64> {
    version.split('.').map_while(|part| part.parse().ok()).collect()
}

impl Stated {
    /// `bare_is_exact` is false for Cargo, where "1.2" means "^1.2".
    fn read(requirement: &str, bare_is_exact: bool) -> Option<Self> {
        let requirement = requirement.trim();
        let (operator, version) = requirement.split_at(requirement.find(|first: char| first.is_ascii_digit())?);
        let numbers = numbers(version.split(['-', '+', ' ', ';']).next()?);
        let caret = if numbers.first() == Some(&0) { 2 } else { 1 };
        let fixed = match operator.trim().trim_end_matches('v') {
            _ if requirement.contains("||") => 0,
            "" if !bare_is_exact => caret,
            "" | "=" | "==" => 3,
            "^" | "~=" | "~>" => caret,
            "~" => 2,
            _ => 0,
        };
        Some(Self { fixed: fixed.min(numbers.len()), numbers }).filter(|stated| stated.fixed > 0)
    }
}

fn in_toml(table: &toml::Table, name: &str) -> Option<String> {
    table.iter().find_map(|(key, value)| match value.as_table()?.get(name).filter(|_| key.ends_with("dependencies")) {
        Some(entry) => entry.as_str().or_else(|| entry.get("version")?.as_str()).map(String::from),
        None => in_toml(value.as_table()?, name),
    })
}

/// `django==4.2` in a requirements file or a list of dependencies.
fn in_requirements(text: &str, name: &str) -> Option<String> {
    let entries = text.split(['\n', '"', '\'']).map(|entry| entry.trim().to_lowercase());
    entries
        .filter_map(|entry| entry.strip_prefix(name).map(String::from))
        .find(|rest| rest.trim_start().starts_with(['=', '~', '>']) && rest.contains(char::is_numeric))
}

fn stated_in(file: &str, text: &str, name: &str) -> Option<Stated> {
    let json = || serde_json::from_str::<serde_json::Value>(text).ok();
    let line_of = |start: &str| {
        text.lines().find_map(|line| line.trim().trim_start_matches("require ").strip_prefix(start).map(String::from))
    };
    let requirement = match (file, name) {
        ("package.json", _) => {
            let (package, groups) = (json()?, ["dependencies", "devDependencies", "engines"]);
            groups.iter().find_map(|group| package[group][name].as_str())?.to_string()
        }
        ("package-lock.json", _) => {
            json()?["packages"][format!("node_modules/{name}")]["version"].as_str()?.to_string()
        }
        ("Cargo.toml", _) => in_toml(&text.parse().ok()?, name)?,
        ("Cargo.lock" | "poetry.lock" | "uv.lock", _) => {
            let entries: Vec<&str> = text.split(&format!("\nname = \"{name}\"\nversion = \"")).collect();
            let [_, only] = entries[..] else { return None };
            only.split('"').next()?.to_string()
        }
        ("pyproject.toml", _) => in_toml(&text.parse().ok()?, name).or_else(|| in_requirements(text, name))?,
        ("requirements.txt", _) => in_requirements(text, name)?,
        ("Gemfile.lock", _) => {
            text.lines().find_map(|line| line.strip_prefix(&format!("    {name} ("))?.strip_suffix(')'))?.to_string()
        }
        ("go.mod", "go") => format!("~{}", line_of("go ")?),
        (".tool-versions", _) => line_of(&format!("{} ", if name == "node" { "nodejs" } else { name }))?,
        ("rust-toolchain.toml", "rust") => line_of("channel")?.replace(['"', '='], ""),
        (".nvmrc" | ".node-version", "node") | (".python-version", "python") => text.to_string(),
        (".ruby-version", "ruby") | ("rust-toolchain", "rust") => text.to_string(),
        _ => return None,
    };
    Stated::read(&requirement, file != "Cargo.toml")
}
