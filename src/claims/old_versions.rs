//! The version of a dependency or a runtime that the project states.

use super::verdict::Ruling;
use super::{Proof, Verdict};
use crate::project::Project;
use crate::text::paths;

/// A version as a manifest asks for it.
struct Stated {
    numbers: Vec<u64>,
    /// How many of the numbers cannot differ in what is installed.
    fixed: usize,
}

fn numbers(version: &str) -> Vec<u64> {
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
    let (requirement, bare_is_exact) = match (file, name) {
        ("package.json", _) => {
            let package = json()?;
            (
                ["dependencies", "devDependencies", "engines"]
                    .iter()
                    .find_map(|group| package[group][name].as_str())?
                    .to_string(),
                true,
            )
        }
        ("package-lock.json", _) => {
            (json()?["packages"][format!("node_modules/{name}")]["version"].as_str()?.to_string(), true)
        }
        ("Cargo.toml", _) => (in_toml(&text.parse().ok()?, name)?, false),
        ("Cargo.lock" | "poetry.lock" | "uv.lock", _) => {
            let mut entries =
                text.split(&format!("\nname = \"{name}\"\nversion = \"")).skip(1).map(String::from).collect::<Vec<_>>();
            (entries.pop().filter(|_| entries.is_empty())?.split('"').next()?.to_string(), true)
        }
        ("pyproject.toml", _) => (in_toml(&text.parse().ok()?, name).or_else(|| in_requirements(text, name))?, true),
        ("requirements.txt", _) => (in_requirements(text, name)?, true),
        ("Gemfile.lock", _) => (
            text.lines().find_map(|line| line.strip_prefix(&format!("    {name} ("))?.strip_suffix(')'))?.to_string(),
            true,
        ),
        ("go.mod", "go") => (format!("~{}", line_of("go ")?), true),
        (".tool-versions", _) => (line_of(&format!("{} ", if name == "node" { "nodejs" } else { name }))?, true),
        ("rust-toolchain.toml", "rust") => (line_of("channel")?.replace(['"', '='], ""), true),
        (".nvmrc" | ".node-version", "node")
        | (".python-version", "python")
        | (".ruby-version", "ruby")
        | ("rust-toolchain", "rust") => (text.to_string(), true),
        _ => return None,
    };
    Stated::read(&requirement, bare_is_exact)
}

const MANIFESTS: [&str; 17] = [
    "Gemfile.lock",
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "requirements.txt",
    "go.mod",
    ".tool-versions",
    "rust-toolchain.toml",
    "rust-toolchain",
    ".nvmrc",
    ".node-version",
    ".python-version",
    ".ruby-version",
    "package-lock.json",
    "Cargo.lock",
    "poetry.lock",
    "uv.lock",
];

pub fn check(project: &Project, name: &str, version: &str) -> Ruling {
    let name = name.trim_end_matches(".js");
    // Patch releases come and go without anyone being misled.
    let claimed: Vec<u64> = numbers(version).into_iter().take(2).collect();
    let manifests =
        project.files.iter().filter(|path| MANIFESTS.contains(&paths::name(path)) && !path.contains("node_modules/"));
    let Some(texts) = manifests.map(|path| Some((path, project.text_of(path)?))).collect::<Option<Vec<_>>>() else {
        return Ruling::unverifiable("may be in a manifest that cannot be read");
    };
    let answers: Vec<(&String, Stated)> =
        texts.iter().filter_map(|(path, text)| Some((*path, stated_in(paths::name(path), text, name)?))).collect();
    let agrees = |stated: &Stated| claimed.iter().zip(&stated.numbers[..stated.fixed]).all(|(one, other)| one == other);
    let Some((path, first)) = answers.first() else { return Ruling::unverifiable("is in no manifest of the project") };
    if answers.iter().all(|(_, stated)| agrees(stated)) {
        return Ruling::holds_at(path);
    }
    if answers.iter().any(|(_, stated)| agrees(stated) || stated.numbers.first() != first.numbers.first()) {
        return Ruling::unverifiable("has more than one answer in the project");
    }
    let actual = first.numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(".");
    Ruling::new(
        Verdict::Contradicted,
        Proof { detail: Some(format!("is out of date: {path} says {actual}")), ..Proof::at(path) },
    )
}
