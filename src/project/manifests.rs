//! The versions that the project's manifests and lock files state.

use std::sync::LazyLock;

use foldhash::HashSet;

use super::{Project, source};
use crate::cache::Memo;
use crate::text::paths;

const MANIFESTS: &str = "package.json package-lock.json Cargo.toml Cargo.lock pyproject.toml requirements.txt \
    poetry.lock uv.lock Gemfile.lock go.mod .tool-versions rust-toolchain.toml rust-toolchain .nvmrc .node-version .python-version \
    .ruby-version Directory.Packages.props";

pub fn is_manifest(path: &str) -> bool {
    static NAMES: LazyLock<HashSet<&str>> = LazyLock::new(|| MANIFESTS.split(' ').collect());
    let name = paths::name(path);
    (NAMES.contains(name) || name.ends_with(".csproj")) && !source::is_installed(path)
}

pub fn is_lock(path: &str) -> bool {
    paths::name(path).contains("lock")
}

/// The path and text of each manifest, read once. `None` where one cannot be read.
pub fn all(project: &Project) -> Option<&[(String, String)]> {
    project.manifests.get_or_init(|| each(project, is_manifest).collect()).as_deref()
}

/// The same without the lock files, which are large, and without what cannot be read.
pub fn own(project: &Project) -> &[(String, String)] {
    project.own_manifests.get_or_init(|| each(project, is_own).flatten().collect())
}

pub fn can_read_own(project: &Project) -> bool {
    own(project).len() == project.files.iter().filter(|path| is_own(path)).count()
}

fn is_own(path: &str) -> bool {
    is_manifest(path) && !is_lock(path)
}

fn each(project: &Project, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = Option<(String, String)>> {
    project.files.iter().filter(move |path| is_wanted(path)).map(|path| Some((path.clone(), project.text_of(path)?)))
}

impl Project {
    /// Whether a manifest, and not only a lock file, states a version for the name.
    pub fn depends_on(&self, name: &str, memo: &Memo) -> bool {
        let states = |(path, text): &(String, String)| stated_in(path, text, name).is_some();
        let own = own(self);
        let is_stated = || memo.recall(("depends", name, own), || own.iter().any(states));
        *self.dependencies.borrow_mut().entry(name.to_string()).or_insert_with(is_stated)
    }
}

/// The programs that the project builds or installs.
pub fn programs(project: &Project) -> Vec<String> {
    let keys = |table: &serde_json::Value| {
        Vec::from_iter(table.as_object().into_iter().flat_map(|table| table.keys().cloned()))
    };
    let mut programs = Vec::new();
    for (path, text) in own(project) {
        let manifest: serde_json::Value =
            toml::from_str(text).or_else(|_| serde_json::from_str(text)).unwrap_or_default();
        let (bin, is_crate) = (&manifest["bin"], project.has_file(&paths::join(paths::folder(path), "src/main.rs")));
        programs
            .extend([bin, &manifest["project"]["scripts"], &manifest["tool"]["poetry"]["scripts"]].map(keys).concat());
        let named =
            bin.as_array().into_iter().flatten().chain((bin.is_string() || bin.is_object()).then_some(&manifest));
        let named = named.chain(is_crate.then_some(&manifest["package"])).filter_map(|table| table["name"].as_str());
        programs.extend(named.map(|name| paths::name(name).to_string()));
    }
    for path in &project.files {
        match (paths::name(paths::folder(path)), paths::name(path)) {
            ("bin" | "scripts", _) => programs.push(paths::stem(path).to_string()),
            (folder, "main.go" | "__main__.py") => programs.push(folder.to_string()),
            _ => {}
        }
    }
    programs.extend(project.root.file_name().map(|name| name.to_string_lossy().into_owned()));
    programs
}

/// A version as a manifest asks for it.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Stated {
    pub numbers: Vec<u64>,
    /// How many of the numbers cannot differ in what is installed.
    pub fixed: usize,
    /// It is `>= 20`, and any later version will do.
    pub is_floor: bool,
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
            "~" | ">=" => 2,
            _ => 0,
        };
        let is_floor = operator.trim() == ">=";
        Some(Self { fixed: fixed.min(numbers.len()), numbers, is_floor }).filter(|stated| stated.fixed > 0)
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

/// What a manifest says of a dependency or a runtime, whose name is in lower case.
pub fn stated_in(path: &str, text: &str, name: &str) -> Option<Stated> {
    let file = paths::name(path);
    let is_about_runtime =
        !is_lock(path) && (file.starts_with(['.', 'r']) || file.ends_with("proj") || file.ends_with("props"));
    let is_key = |at: usize| {
        text[..at].ends_with(['"', '\'', '\n', '/', ' ', '.'])
            && !text[at + name.len()..].starts_with(|next: char| next.is_alphanumeric() || next == '_')
            || at == 0
    };
    // Most words before a number are no dependency, and a manifest is slow to parse.
    if !is_about_runtime && !memchr::memmem::find_iter(text.to_ascii_lowercase().as_bytes(), name).any(is_key) {
        return None;
    }
    let json = || serde_json::from_str::<serde_json::Value>(text).ok();
    let line_of = |start: &str| {
        text.lines().find_map(|line| line.trim().trim_start_matches("require ").strip_prefix(start).map(String::from))
    };
    let requirement = match (file, name) {
        ("package.json", _) => {
            let (package, groups) = (json()?, ["dependencies", "devDependencies", "engines"]);
            let manager =
                package["packageManager"].as_str().and_then(|manager| manager.strip_prefix(name)?.strip_prefix('@'));
            manager.or_else(|| groups.iter().find_map(|group| package[group][name].as_str()))?.to_string()
        }
        ("package-lock.json", _) => {
            json()?["packages"][format!("node_modules/{name}")]["version"].as_str()?.to_string()
        }
        ("Cargo.toml", "rust") => format!(">={}", line_of("rust-version")?.replace(['"', '='], "").trim()),
        ("pyproject.toml", "python") if text.contains("requires-python") => {
            line_of("requires-python")?.split(['"', ',']).nth(1)?.to_string()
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
        _ if file.ends_with("proj") || file.ends_with("props") => {
            text.to_lowercase().split(&format!("include=\"{name}\" version=\"")).nth(1)?.split('"').next()?.to_string()
        }
        _ => return None,
    };
    Stated::read(&requirement, file != "Cargo.toml")
}
