//! Where a judge runs. An agent loads memory, runs hooks and writes files, so it gets a copy of the committed code.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::agents::{self, AGENTS};
use crate::error::{AtPath, Result};
use crate::project::Project;
use crate::project::source::MOST_SOURCE_BYTES;
use crate::shell::{self, AtEnd};
use crate::text::{paths, pattern, secrets};
use crate::{disk, git};

/// Set for all that a judge starts. Our own hooks are silent where they see it.
pub const UNDER_JUDGE: &str = "MEMTRIAGE_UNDER_JUDGE";

pub struct Scratch {
    line: String,
    code: PathBuf,
    policy: PathBuf,
    _removal: AtEnd,
}

impl Scratch {
    /// `named` is an agent's name, or a command line. `memory` are the instruction files, whatever their names.
    pub fn prepare(named: &str, project: Option<&Project>, memory: &[&str]) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("memtriage-judge-").tempdir().at(&std::env::temp_dir())?;
        let _removal = AtEnd::removing(folder.path()).at(folder.path())?;
        let folder = folder.keep();
        let (code, policy) = (folder.join("project"), folder.join("policy.toml"));
        std::fs::create_dir(&code).at(&code)?;
        if let Some(project) = project {
            copy_code(project, memory, &code)?;
        }
        git::init_without_history(&code)?;
        let mut presets = AGENTS.iter().filter_map(|agent| agent.judge.as_ref());
        let line = match presets.find(|preset| preset.names.contains(&named.trim())) {
            Some(preset) => {
                disk::write(&policy, preset.policy.as_bytes())?;
                preset.line.to_string()
            }
            None => with_programs_from(&std::env::current_dir().at(".".as_ref())?, named),
        };
        Ok(Self { line, code, policy, _removal })
    }

    pub fn command(&self) -> Command {
        let mut command = shell::script(&self.line);
        command.arg("judge").arg(&self.policy).current_dir(&self.code).env(UNDER_JUDGE, "1");
        git::leave_repository(&mut command);
        for leads_back in ["CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "MEMTRIAGE_STORE", "MEMTRIAGE_PROJECT", "OLDPWD"]
        {
            command.env_remove(leads_back);
        }
        command
    }
}

/// The files that a brief may quote, with their secrets masked. One that is too large to be source is left out.
fn copy_code(project: &Project, memory: &[&str], into: &Path) -> Result<()> {
    let Some(repo) = project.repo() else { return Ok(()) };
    for (path, blob) in project.quotable_files() {
        if agents::steers_an_agent(path)
            || memory.contains(&path)
            || !paths::stays_inside(path)
            || !repo.has_object(blob)?
        {
            continue;
        }
        let Some(bytes) = repo.read_small(blob, MOST_SOURCE_BYTES)? else { continue };
        let text = crate::text::encoding::plain(&bytes);
        let masked = secrets::mask(&text);
        let (file, folder) = (into.join(path), into.join(paths::folder(path)));
        std::fs::create_dir_all(&folder).at(&folder)?;
        std::fs::write(&file, if masked == text { &bytes } else { masked.as_bytes() }).at(&file)?;
    }
    Ok(())
}

/// The command line, with each program or script that it names by a relative path found from the user's folder.
fn with_programs_from(folder: &Path, line: &str) -> String {
    let start_of_command = pattern!(concat!(
        r"(?<lead>(?:^|[|;&(])\s*(?:\w+=\S*\s+)*(?<runner>(?:(?:ba|z)?sh|python[0-9.]*|node|ruby|perl|(?:uv|deno|bun) run)\s+)?)",
        r#"(?<word>"[^"]*"|'[^']*'|[^\s|;&()<>]+)"#,
    ));
    let anchored = start_of_command.replace_all(line, |groups: &regex::Captures| {
        let path = groups["word"].trim_matches(['"', '\'']);
        // A bare name is looked for on PATH, unless it is the script of an interpreter.
        let is_path = path.contains('/') || groups.name("runner").is_some();
        if is_path && Path::new(path).is_relative() && folder.join(path).is_file() {
            format!("{}{}/{}", &groups["lead"], shell_words::quote(&folder.to_string_lossy()), &groups["word"])
        } else {
            groups[0].to_string()
        }
    });
    anchored.into_owned()
}
