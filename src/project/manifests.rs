//! The versions that the project's manifests and lock files state.

use std::sync::{Arc, LazyLock, OnceLock};

use foldhash::HashSet;

use super::{Project, source};
use crate::once_map::OnceMap;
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

pub struct Manifest {
    pub path: String,
    /// `None` where it cannot be read.
    pub text: Option<String>,
}

/// One manifest's word on a dependency or a runtime.
pub struct Requirement {
    pub path: String,
    pub stated: Stated,
}

#[derive(Default)]
pub(super) struct Manifests {
    own: OnceLock<Vec<Manifest>>,
    locks: OnceLock<Vec<Manifest>>,
    programs: OnceLock<Vec<String>>,
    dependencies: OnceMap<String, bool>,
    requirements: OnceMap<String, Option<Arc<Vec<Requirement>>>>,
}

impl Manifest {
    fn states(&self, name: &str) -> Option<Stated> {
        stated_in(&self.path, self.text.as_ref()?, name)
    }
}

impl Project {
    /// The manifests without the lock files, which are large.
    pub fn manifests(&self) -> &[Manifest] {
        self.read.manifests.own.get_or_init(|| self.read_manifests(|path| !is_lock(path)))
    }

    fn read_manifests(&self, is_wanted: fn(&str) -> bool) -> Vec<Manifest> {
        let wanted = self.files.iter().filter(|path| is_manifest(path) && is_wanted(path));
        wanted.map(|path| Manifest { path: path.clone(), text: self.text_of(path) }).collect()
    }

    /// Whether a manifest, and not only a lock file, states a version for the name.
    pub fn depends_on(&self, name: &str) -> bool {
        self.read.manifests.dependencies.get_or(name, || self.manifests().iter().any(|own| own.states(name).is_some()))
    }

    /// What each manifest and lock file states for the name. `None` where one cannot be read.
    pub fn requirements_for(&self, name: &str) -> Option<Arc<Vec<Requirement>>> {
        self.read.manifests.requirements.get_or(name, || {
            let locks = self.read.manifests.locks.get_or_init(|| self.read_manifests(is_lock));
            let mut requirements = Vec::new();
            for manifest in self.manifests().iter().chain(locks) {
                manifest.text.as_ref()?;
                requirements
                    .extend(manifest.states(name).map(|stated| Requirement { path: manifest.path.clone(), stated }));
            }
            requirements.sort_by(|one, other| one.path.cmp(&other.path));
            Some(Arc::new(requirements))
        })
    }

    /// Whether the project builds or installs a program of that name.
    pub fn has_program(&self, name: &str) -> bool {
        self.read.manifests.programs.get_or_init(|| programs(self)).iter().any(|own| own == name)
    }
}

fn programs(project: &Project) -> Vec<String> {
    let keys = |table: &serde_json::Value| {
        Vec::from_iter(table.as_object().into_iter().flat_map(|table| table.keys().cloned()))
    };
    let mut programs = Vec::new();
    for Manifest { path, text } in project.manifests() {
        let text = text.as_deref().unwrap_or_default();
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
    table.iter().find_map(|(key, value)| match value.as_table()?.get(name) {
        Some(entry) if key.ends_with("dependencies") => {
            entry.as_str().or_else(|| entry.get("version")?.as_str()).map(String::from)
        }
        _ => in_toml(value.as_table()?, name),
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
