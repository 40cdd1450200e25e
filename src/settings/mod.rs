//! Settings: `MEMTRIAGE_*`, then the store's file, then the user's, as one value.

mod globs;
pub mod levels;

use std::path::Path;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::disk::read_regular;
use crate::error::{Error, Result};
use crate::folders;
use crate::text::{encoding, paths};
use globs::Globs;
use levels::Levels;

pub const STORE_FILE: &str = ".memtriage.toml";

/// A store can come from someone else, so its own file may not set these.
const USER_ONLY: [&str; 6] = ["online", "allow_private_hosts", "writer", "judge", "judge_timeout", "rules_file"];

/// Folders and files that must lie in the store, whoever sets them.
const IN_STORE: [&str; 6] =
    ["archive_dir", "quarantine_dir", "audit_dir", "sessions_dir", "lessons_dir", "enforce_log"];

/// Paths that only the user may point outside the store.
const ANYWHERE: [&str; 4] = ["workspace", "graduated_dir", "hygiene_report", "sweep_report"];

/// An empty string means "work it out".
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub stale_after_days: u32,
    pub unused_after_days: u32,
    pub timezone: String,
    pub trunk: String,
    pub strict: bool,
    pub personal_data: bool,
    pub lock_timeout: u64,
    pub online: bool,
    pub allow_private_hosts: bool,
    pub writer: String,
    pub writer_timeout: u64,
    pub judge: String,
    pub judge_timeout: u64,
    pub rules_file: String,
    pub workspace: String,
    pub graduated_dir: String,
    pub hygiene_report: String,
    pub sweep_report: String,
    pub archive_dir: String,
    pub quarantine_dir: String,
    pub audit_dir: String,
    pub sessions_dir: String,
    pub lessons_dir: String,
    pub enforce_log: String,
    /// The user's own login names and e-mail addresses, which `personal_data` lets pass.
    pub own_names: Vec<String>,
    /// Whether an agent is told, at the end of its turn, what its change bears on.
    pub end_of_turn: bool,
    #[serde(skip)]
    pub selection: Selection,
    /// What was wrong with the files, short of an error.
    #[serde(skip)]
    pub complaints: Vec<String>,
}

/// What is checked. The user's file and the store's add up.
#[derive(Clone, Default)]
pub struct Selection {
    pub exclude: Globs,
    pub include: Globs,
    pub rules: Levels,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            stale_after_days: 90,
            unused_after_days: 30,
            timezone: String::new(),
            trunk: String::new(),
            strict: false,
            personal_data: false,
            lock_timeout: 30,
            online: false,
            allow_private_hosts: false,
            writer: String::new(),
            writer_timeout: 120,
            judge: String::new(),
            judge_timeout: 600,
            rules_file: String::new(),
            workspace: String::new(),
            graduated_dir: String::new(),
            hygiene_report: "memory-hygiene-{date}.md".into(),
            sweep_report: "01-daily/{date}-memory-hygiene.md".into(),
            archive_dir: "archive".into(),
            quarantine_dir: "quarantine".into(),
            audit_dir: "audit".into(),
            sessions_dir: "sessions".into(),
            lessons_dir: "lessons".into(),
            enforce_log: "enforce-log.md".into(),
            own_names: Vec::from_iter(folders::home().file_name().map(|name| name.to_string_lossy().into_owned())),
            end_of_turn: true,
            selection: Selection::default(),
            complaints: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Author {
    User,
    Store,
}

struct Layers {
    values: Table,
    selection: Selection,
    complaints: Vec<String>,
}

impl Settings {
    pub fn load(store: &Path, strict_by_default: bool) -> Result<Self> {
        let defaults = Self { strict: strict_by_default, ..Self::default() };
        let values = Table::try_from(defaults).unwrap_or_default();
        let mut layers = Layers { values, selection: Selection::default(), complaints: Vec::new() };
        layers.add_file(&folders::config_file(), Author::User)?;
        layers.add_file(&store.join(STORE_FILE), Author::Store)?;
        layers.add_environment()?;
        let settings: Self = layers.values.try_into().map_err(|cause: toml::de::Error| {
            Error::new(format!("a setting is out of range: {}", cause.message()), "correct the value")
        })?;
        Ok(Self { selection: layers.selection, complaints: layers.complaints, ..settings })
    }

    /// Complains of each glob that matches none of the store's files.
    pub fn check_globs(&mut self, files: impl FnOnce() -> Vec<String>) {
        let Selection { exclude, include, .. } = &self.selection;
        if !exclude.is_empty() || !include.is_empty() {
            let files = files();
            self.complaints.extend([exclude, include].into_iter().flat_map(|globs| globs.unmatched(&files)));
        }
    }

    pub fn zone(&self) -> Option<tz::TimeZone> {
        crate::clock::zone_named(&self.timezone)
    }
}

impl Layers {
    fn add_file(&mut self, file: &Path, author: Author) -> Result<()> {
        if !file.exists() {
            return Ok(());
        }
        let origin = file.display().to_string();
        let bytes =
            read_regular(file).map_err(|cause| Error::new(format!("{origin} {cause}"), "repair or remove the file"))?;
        let text = encoding::plain(&bytes);
        let table: Table = text.parse().map_err(|cause: toml::de::Error| {
            let line = crate::text::line_of(&text, cause.span().map_or(0, |span| span.start));
            let next = "write each setting as key = value, with text in double quotes";
            Error::new(format!("{origin}:{line}: {}", cause.message()), next)
        })?;
        for (key, value) in table {
            let place_of = |words: &str| {
                let line = text.lines().position(|line| !line.trim_start().starts_with('#') && line.contains(words));
                format!("{origin}:{}", line.unwrap_or(0) + 1)
            };
            match (key.to_lowercase().replace('-', "_").as_str(), &value) {
                ("rules", Value::Table(rules)) => {
                    for (rule, level) in rules {
                        self.complaints.extend(self.selection.rules.set(rule, level, &place_of(rule))?);
                    }
                }
                ("rules", _) => {
                    let cause = format!("{}: `rules` cannot be {value}", place_of(&key));
                    return Err(Error::new(cause, "write [rules], and below it lines such as stale = \"off\""));
                }
                (name @ ("exclude" | "include"), _) => self.add_globs(name, &value, author, place_of)?,
                (name, _) => self.set(name, value, &origin, author)?,
            }
        }
        Ok(())
    }

    fn add_globs(&mut self, key: &str, value: &Value, author: Author, place_of: impl Fn(&str) -> String) -> Result<()> {
        let globs = if key == "exclude" { &mut self.selection.exclude } else { &mut self.selection.include };
        for glob in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let Some(glob) = glob.as_str() else {
                let cause = format!("{}: `{key}` cannot be {value}", place_of(key));
                return Err(Error::new(cause, "give a list such as [\"legacy/**\"]"));
            };
            globs.add(glob, place_of(glob), author == Author::User)?;
        }
        Ok(())
    }

    fn add_environment(&mut self) -> Result<()> {
        for key in ["exclude", "include"] {
            let variable = format!("MEMTRIAGE_{}", key.to_uppercase());
            for glob in std::env::var(&variable).unwrap_or_default().split(',').filter(|glob| !glob.is_empty()) {
                self.add_globs(key, &glob.trim().into(), Author::User, |_| variable.clone())?;
            }
        }
        for key in self.values.keys().cloned().collect::<Vec<_>>() {
            let variable = format!("MEMTRIAGE_{}", key.to_uppercase());
            if let Some(value) = std::env::var(&variable).ok().filter(|value| !value.is_empty()) {
                self.set(&key, Value::String(value), &variable, Author::User)?;
            }
        }
        Ok(())
    }

    fn set(&mut self, key: &str, value: Value, origin: &str, author: Author) -> Result<()> {
        let Some(current) = self.values.get(key) else {
            let known = self.values.keys().map(String::as_str).chain(["exclude", "include", "rules"]);
            let nearest = known.min_by_key(|known| crate::text::diff::distance(known, key)).unwrap_or_default();
            self.complaints.push(format!("{origin}: unknown setting `{key}`; did you mean `{nearest}`?"));
            return Ok(());
        };
        let wrong = |wanted: &str| Error::new(format!("{origin}: `{key}` cannot be {value}"), format!("give {wanted}"));
        let value = like(current, &value).ok_or_else(|| {
            wrong(match current {
                Value::Boolean(_) => "true or false",
                Value::Integer(_) => "a whole number, 0 or more",
                Value::Array(_) => "a list such as [\"me\", \"me@example.com\"]",
                _ => "text in double quotes",
            })
        })?;
        let text = value.as_str().unwrap_or_default();
        let inside = paths::stays_inside(text);
        let leaves_store = !inside && (ANYWHERE.contains(&key) || IN_STORE.contains(&key));
        if author == Author::Store && (USER_ONLY.contains(&key) || leaves_store) {
            let file = folders::abbreviate(&folders::config_file());
            self.complaints.push(format!("{origin}: ignored `{key}`: a store may not set it to that; use {file}"));
            return Ok(());
        }
        if key == "timezone" && !text.is_empty() && crate::clock::zone_named(text).is_none() {
            return Err(wrong("a name such as \"Asia/Seoul\""));
        }
        let value = match IN_STORE.contains(&key) {
            true if !inside => return Err(wrong("a relative path inside the store")),
            true => Value::String(paths::normalize(text).unwrap_or_default()),
            // Anchored here, so that a store's file cannot reach into the project.
            false if author == Author::Store && ["workspace", "graduated_dir"].contains(&key) => {
                Value::String(Path::new(origin).with_file_name(text).display().to_string())
            }
            false => value,
        };
        self.values.insert(key.to_string(), value);
        Ok(())
    }
}

/// `value` in the type of `model`; people quote numbers, and the environment has only text.
fn like(model: &Value, value: &Value) -> Option<Value> {
    match (model, value) {
        (Value::Integer(_), Value::Integer(number)) => u32::try_from(*number).ok().map(Value::from),
        (Value::Integer(_), Value::String(text)) => text.trim().parse::<u32>().ok().map(Value::from),
        (Value::Boolean(_), Value::String(text)) => match text.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true.into()),
            "false" | "no" | "off" | "0" => Some(false.into()),
            _ => None,
        },
        (Value::Array(_), Value::String(text)) => Some(text.split(',').map(str::trim).collect::<Vec<_>>().into()),
        _ => model.same_type(value).then(|| value.clone()),
    }
}
