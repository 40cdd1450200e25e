//! The user's folders, and paths as people write them.

use std::env;
use std::path::{Path, PathBuf};

use crate::text::digest;

pub fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}

pub fn from_env(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn ours(variable: &str, default: &str) -> PathBuf {
    let base = from_env(variable).filter(|folder| folder.is_absolute());
    base.unwrap_or_else(|| home().join(default)).join("memtriage")
}

pub fn config_file() -> PathBuf {
    ours("XDG_CONFIG_HOME", ".config").join("config.toml")
}

pub fn cache() -> PathBuf {
    ours("XDG_CACHE_HOME", ".cache")
}

/// A folder for one store that outlives the store's own folder.
pub fn data_of(store: &Path) -> PathBuf {
    ours("XDG_DATA_HOME", ".local/share").join(digest(&[&store.to_string_lossy()], 16))
}

pub fn expand_home(path: &str) -> PathBuf {
    match path.strip_prefix("~/") {
        Some(rest) => home().join(rest),
        None if path == "~" => home(),
        None => PathBuf::from(path),
    }
}

/// The path with `~` for the home folder.
pub fn abbreviate(path: &Path) -> String {
    match path.strip_prefix(real(&home())) {
        Ok(rest) if home().parent().is_some() => format!("~/{}", rest.display()),
        _ => path.display().to_string(),
    }
}

/// The absolute path with links resolved, also one that leads to a file that is not there yet.
pub fn real(path: &Path) -> PathBuf {
    follow(path, 40)
}

fn follow(path: &Path, most_links: usize) -> PathBuf {
    if let Ok(resolved) = dunce::canonicalize(path) {
        return resolved;
    }
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_path_buf());
    match (absolute.parent(), absolute.file_name(), absolute.read_link()) {
        (Some(parent), _, Ok(target)) if most_links > 0 => follow(&parent.join(target), most_links - 1),
        (Some(parent), Some(name), _) => follow(parent, most_links).join(name),
        _ => absolute,
    }
}

/// `path` below `root`, with forward slashes.
pub fn relative(path: &Path, root: &Path) -> Option<String> {
    let parts = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy());
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// The folders directly in `folder`, sorted.
pub fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
    found.sort();
    found
}

pub fn host_name() -> String {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    return rustix::system::uname().nodename().to_string_lossy().into_owned();
    #[cfg(not(any(target_os = "linux", target_os = "macos")))]
    env::var("COMPUTERNAME").or_else(|_| env::var("HOSTNAME")).unwrap_or_default()
}
