//! What `init` installs. Each part keeps what the user has there already.

pub mod agent_hooks;
pub mod merge_driver;
pub mod pre_commit;

/// This program's path as a shell word, for where it is not on PATH.
fn program() -> String {
    let path = std::env::current_exe().map_or("git-memtriage".into(), |path| path.to_string_lossy().replace('\\', "/"));
    shell_words::quote(&path).into_owned()
}
