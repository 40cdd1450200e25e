//! A sealed HOME with a project, a store and a fixed day.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const TODAY: &str = "2026-12-25";
pub const BRANCH: &str = "memory-review/2026-12-25";
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_git-memtriage");

pub struct World {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
    pub store: PathBuf,
    pub env: Vec<(&'static str, String)>,
}

pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.all());
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.all().contains(text), "no {text:?} in:\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.all().contains(text), "{text:?} in:\n{}", self.all());
        self
    }

    pub fn all(&self) -> String {
        format!("{}{}", self.out, self.err)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON:\n{}", self.all()))
    }
}

/// Put together here, so that no scanner takes this file for a leak.
pub fn token() -> String {
    format!("{}_{}", "ghp", "R8kQ2vLx7NcT4mWz9BdY3sHf6JpA1uGe5KoV")
}

pub fn note_text(name: &str, body: &str) -> String {
    let stem = name.rsplit('/').next().unwrap().trim_end_matches(".md");
    let (kind, topic) = stem.split_once('_').unwrap_or(("reference", stem));
    format!("---\nname: {topic}\ndescription: About {}\ntype: {kind}\n---\n\n{body}\n", topic.replace('_', " "))
}

pub fn write(file: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(file.as_ref().parent().unwrap()).unwrap();
    fs::write(file, bytes).unwrap();
}

pub fn read(file: impl AsRef<Path>) -> String {
    fs::read_to_string(&file).unwrap_or_else(|cause| panic!("{}: {cause}", file.as_ref().display()))
}

pub fn slug(path: &Path) -> String {
    path.to_str().unwrap().replace(|character: char| !character.is_ascii_alphanumeric(), "-")
}

pub fn files_under(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if let Ok(bytes) = fs::read(&path) {
                found.insert(path.strip_prefix(root).unwrap().to_string_lossy().into_owned(), bytes);
            }
        }
    }
    found
}

pub fn rounds(quick: usize, long: usize) -> usize {
    if std::env::var_os("MEMTRIAGE_LONG").is_some() { long } else { quick }
}

/// A seeded source of choices.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

impl World {
    /// The store is where Claude Code keeps it, and not under git.
    pub fn new() -> Self {
        Self::with_git_defaults(&std::env::var("MEMTRIAGE_GIT_DEFAULTS").unwrap_or_default())
    }

    /// `defaults` names what git gives each new repository: `sha256`, `reftable`, both or none.
    pub fn with_git_defaults(defaults: &str) -> Self {
        let env = vec![
            ("GIT_DEFAULT_HASH", if defaults.contains("sha256") { "sha256" } else { "sha1" }.to_string()),
            ("GIT_DEFAULT_REF_FORMAT", if defaults.contains("reftable") { "reftable" } else { "files" }.to_string()),
        ];
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        let project = home.join("code/shop");
        let store = home.join(".claude/projects").join(slug(&project)).join("memory");
        let config = "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = \
            0\n[maintenance]\nauto = false\n";
        write(home.join(".gitconfig"), config);
        write(project.join("src/auth.rs"), "pub fn open_session() {\n    let lifetime = 30;\n}\n");
        write(project.join("src/cart.rs"), "pub fn add_to_cart() {}\n");
        write(project.join("scripts/import.py"), "def load_rows():\n    return []\n");
        let world = Self { _folder: folder, home, project, store, env };
        world.in_project("init -q");
        world.commit("Start the shop");
        world
    }

    pub fn with_store(path: &str) -> Self {
        let world = Self::new();
        Self { store: world.project.join(path), ..world }
    }

    pub fn hosted() -> Self {
        Self::with_store(".claude/memory")
    }

    pub fn shared() -> Self {
        let world = Self::new();
        let world = Self { store: world.home.join(".claude/memory-shared"), ..world };
        world.write(
            "MEMORY.md",
            "Above.\n<!-- BEGIN AUTO-GENERATED — do not edit -->\n## User\n\n- \
            [role](memories/user_role.md)\n\n<!-- END AUTO-GENERATED -->\nBelow.\n",
        );
        world.trusted("user_role.md", "created-at: 2026-01-01\ntrust-level: inferred\nlast-verified: 2026-01-02");
        world
    }

    pub fn trusted(&self, name: &str, fields: &str) {
        let text = note_text(name, &format!("Something long enough to know of {name}, whatever it may be."));
        self.write(
            &format!("memories/{name}"),
            text.replace("\n---\n", &format!("\nsource-machine: desk\n{fields}\n---\n")),
        );
    }

    /// A dead reference, a move, a passed date, an orphan of each kind, and one good note.
    pub fn rotten(self) -> Self {
        self.note("project_import.md", "The import runs from `scripts/import.py`.");
        self.note("feedback_auth.md", "Ask before you change `src/auth.rs`.");
        self.note("project_freeze.md", "Merges are frozen until 2026-11-30.");
        self.note("user_role.md", "Leads the payments team.");
        self.append("MEMORY.md", "- [plan](project_plan.md) — next steps\n");
        self.write("reference_board.md", note_text("reference_board.md", "Tickets live on the team board."));
        self.in_project("rm -q scripts/import.py");
        self.in_project("mv src/auth.rs src/session.rs");
        self.in_project("commit -qm 'Drop the importer'");
        self
    }

    /// A committed `CLAUDE.md`, one of whose paths has moved since.
    pub fn guided(self) -> Self {
        self.change(&[("CLAUDE.md", "# Shop\n\nBe brief.\n\nTotals are in `src/cart.rs`.\n")]);
        self.sh("git mv src/cart.rs src/basket.rs; git commit -qm Basket");
        self
    }

    pub fn guide(&self) -> String {
        read(self.project.join("CLAUDE.md"))
    }

    /// Gives the project a bare remote, and returns its path.
    pub fn project_remote(&self) -> PathBuf {
        self.sh("git init -q --bare ~/project.git; git remote add origin ~/project.git; git push -qu origin main");
        self.home.join("project.git")
    }

    pub fn initialized(self) -> Self {
        self.ok("init");
        self
    }

    /// Writes a note and its index line.
    pub fn note(&self, name: &str, body: &str) {
        self.write(name, note_text(name, body));
        self.append("MEMORY.md", &format!("- [{}]({name}) — a note\n", name.trim_end_matches(".md")));
    }

    /// A listed note with no frontmatter.
    pub fn bare_note(&self, name: &str, body: &str) {
        self.note(name, "");
        self.write(name, format!("{body}\n"));
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        write(self.store.join(path), bytes);
    }

    pub fn append(&self, path: &str, text: &str) {
        fs::create_dir_all(&self.store).unwrap();
        fs::File::options()
            .create(true)
            .append(true)
            .open(self.store.join(path))
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        read(self.store.join(path))
    }

    pub fn has(&self, path: &str) -> bool {
        self.store.join(path).exists()
    }

    /// The Markdown files of the store.
    pub fn notes(&self) -> BTreeMap<String, Vec<u8>> {
        files_under(&self.store)
            .into_iter()
            .filter(|(path, _)| path.contains(".md") && !path.starts_with(".git"))
            .collect()
    }

    pub fn commit(&self, message: &str) {
        self.in_project("add -A");
        self.in_project(&format!("commit -qm '{message}'"));
    }

    /// Writes these files of the project, removes those without a text, and commits.
    pub fn change(&self, files: &[(&str, &str)]) {
        for (path, text) in files {
            if text.is_empty() {
                fs::remove_file(self.project.join(path)).unwrap()
            } else {
                write(self.project.join(path), text)
            }
        }
        self.commit("Change the shop");
    }

    /// Makes every note look as if it was written half a year ago.
    pub fn age_notes(&self) {
        self.sh(&format!("find '{}' -name '*.md' -exec touch -t 202606011200 {{}} +", self.store.display()));
    }

    pub fn command(&self, program: &str) -> Command {
        let path = format!("{}:{}", Path::new(PROGRAM).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program);
        command
            .env_clear()
            .env("HOME", &self.home)
            .env("TMPDIR", self.home.parent().unwrap())
            .current_dir(&self.project);
        command.envs([
            ("PATH", path.as_str()),
            ("TZ", "UTC"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
            ("MEMTRIAGE_TODAY", TODAY),
            ("TERM", "xterm"),
            ("NO_COLOR", "1"),
        ]);
        command.envs(self.env.iter().cloned());
        command
    }

    pub fn finish(command: &mut Command, input: &str) -> Ran {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
        let done = child.wait_with_output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        assert!(!err.contains("panicked"), "{err}");
        Ran { code: done.status.code().unwrap_or(-1), out, err }
    }

    pub fn answer(&self, arguments: &str, input: &str) -> Ran {
        Self::finish(self.command(PROGRAM).args(shell_words::split(arguments).unwrap()), input)
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.answer(arguments, "")
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Ran {
        self.run(arguments).exits(0)
    }

    #[track_caller]
    pub fn land(&self, arguments: &str) {
        self.ok(arguments);
        self.ok("sync");
    }

    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }

    pub fn shell(&self, script: &str) -> Ran {
        Self::finish(self.command("sh").args(["-c", script]), "")
    }

    /// A script that must not fail.
    #[track_caller]
    pub fn sh(&self, script: &str) {
        self.shell(&format!("set -e; {script}")).exits(0);
    }

    /// Sets up the filter `crypt`. Like git-crypt it lets plain text through on the way out.
    pub fn cipher(&self, is_salted: bool) {
        let salt = if is_salted { "$$" } else { "" };
        write(self.home.join("encrypt"), format!("echo ENC{salt}; base64\n"));
        let decrypt = "t=$(mktemp); cat >$t\nif head -1 $t | grep -q ^ENC; then tail -n +2 $t | tr -d '\\r' | base64 -d; else cat $t; fi; rm $t\n";
        write(self.home.join("decrypt"), decrypt);
        self.sh("git config --global filter.crypt.clean 'sh ~/encrypt'; git config --global filter.crypt.smudge 'sh ~/decrypt'");
    }

    pub fn try_git(&self, folder: &Path, arguments: &str) -> Ran {
        Self::finish(self.command("git").current_dir(folder).args(shell_words::split(arguments).unwrap()), "")
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.try_git(&self.store, arguments).exits(0).out.trim().to_string()
    }

    #[track_caller]
    pub fn in_project(&self, arguments: &str) -> String {
        self.try_git(&self.project, arguments).exits(0).out.trim().to_string()
    }

    /// "rule note" for each error and warning, sorted.
    pub fn warnings(&self) -> Vec<String> {
        self.findings(|finding| finding["severity"] != "hint")
    }

    pub fn findings(&self, is_wanted: impl Fn(&Value) -> bool) -> Vec<String> {
        let audit = self.json("audit");
        let wanted = audit["findings"].as_array().unwrap().iter().filter(|finding| is_wanted(finding));
        let mut found: Vec<String> = wanted
            .map(|finding| format!("{} {}", finding["rule"].as_str().unwrap(), finding["note"].as_str().unwrap()))
            .collect();
        found.sort();
        found
    }

    pub fn finding(&self, rule: &str) -> Value {
        self.json("audit")["findings"]
            .as_array()
            .unwrap()
            .iter()
            .find(|finding| finding["rule"] == rule)
            .unwrap_or_else(|| panic!("no {rule}"))
            .clone()
    }

    /// The subjects of the open review's decisions.
    pub fn decisions(&self) -> Vec<String> {
        column(&self.json("status")["decisions"], "subject")
    }

    pub fn editor(&mut self, script: &str) {
        write(self.home.join("my editor.sh"), script);
        self.env.retain(|(name, _)| *name != "GIT_EDITOR");
        self.env.push(("GIT_EDITOR", "sh \"$HOME/my editor.sh\" --wait".into()));
    }

    /// Gives the store a bare remote, and returns another machine with a clone of it.
    pub fn second_machine(&self) -> Self {
        let remote = self.home.join("remote.git");
        if !remote.exists() {
            self.git(&format!("init -q --bare {}", remote.display()));
            self.git(&format!("remote add origin {}", remote.display()));
            self.ok("sync");
        }
        let other = Self::new();
        other.in_project(&format!("clone -q {} {}", remote.display(), other.store.display()));
        other
    }
}

pub fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap_or_default().to_string()).collect()
}
