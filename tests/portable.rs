//! The main job, and the ways of Windows and macOS, with no shell. It runs on every system.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

struct Shop {
    home: tempfile::TempDir,
    project: PathBuf,
    store: PathBuf,
}

impl Shop {
    /// A project in which one file has moved and one has gone since these notes were written.
    fn with(notes: &[(&str, &str)]) -> Self {
        let home = tempfile::tempdir().unwrap();
        let project = dunce::canonicalize(home.path()).unwrap().join("shop");
        let slug = project.to_str().unwrap().replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let store = home.path().join(".claude/projects").join(slug).join("memory");
        [&project.join("src"), &store].iter().for_each(|folder| fs::create_dir_all(folder).unwrap());
        fs::write(home.path().join(".gitconfig"), "[user]\nname = Tester\nemail = tester@example.com\n").unwrap();
        fs::write(project.join("src/auth.rs"), "pub fn open_session() {}\n").unwrap();
        fs::write(project.join("src/import.rs"), "pub fn load_rows() {}\n").unwrap();
        notes.iter().for_each(|(name, text)| fs::write(store.join(name), text).unwrap());
        let shop = Self { home, project, store };
        for step in
            ["init", "add -A", "commit -m Start", "mv src/auth.rs src/session.rs", "rm src/import.rs", "commit -m Tidy"]
        {
            assert_eq!(shop.run("git", step).0, 0, "{step}");
        }
        shop
    }

    fn run(&self, program: &str, arguments: &str) -> (i32, String) {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars()
            .filter(|(name, _)| ["GIT_", "XDG_", "CLAUDE_", "MEMTRIAGE_"].iter().any(|start| name.starts_with(start)))
        {
            command.env_remove(name);
        }
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.home.path()))).env("GIT_CONFIG_NOSYSTEM", "1");
        let done = command.current_dir(&self.project).args(arguments.split(' ')).output().unwrap();
        (done.status.code().unwrap(), String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned())
    }

    #[track_caller]
    fn triage(&self, arguments: &str, exit: i32) -> String {
        let (code, output) = self.run(env!("CARGO_BIN_EXE_git-memtriage"), arguments);
        assert_eq!(code, exit, "{arguments}: {output}");
        output
    }

    fn read(&self, note: &str) -> String {
        fs::read_to_string(self.store.join(note)).unwrap()
    }
}

#[test]
fn fix_sync_and_undo_with_backslashes_a_drive_and_an_open_file() {
    let note = "Login is in `src\\auth.rs`, or `Q:\\code\\shop\\src\\auth.rs`.\r\nRows come from `load_rows()`.\r\n";
    let shop = Shop::with(&[("MEMORY.md", "- [Login](user_login.md)\r\n"), ("user_login.md", note)]);
    assert!(shop.triage("audit", 1).contains("3 warnings"));
    shop.triage("fix", 0);
    let open = fs::File::open(shop.store.join("user_login.md")).unwrap();
    let (exit, output) = shop.run(env!("CARGO_BIN_EXE_git-memtriage"), "sync");
    drop(open);
    // Only some versions and file systems of Windows replace an open file.
    if cfg!(windows) && exit != 0 {
        assert!(output.contains("close any program") && shop.read("user_login.md") == note, "{output}");
        shop.triage("sync", 0);
    }
    let fixed = "Login is in `src\\session.rs`, or `Q:\\code\\shop\\src\\session.rs`.\r\nRows come from `load_rows()`.";
    assert!(shop.read("user_login.md").contains(&format!(").\r\n\r\n{fixed}")), "{}", shop.read("user_login.md"));
    shop.triage("audit", 0);
    shop.triage("undo", 0);
    assert_eq!(shop.read("user_login.md"), note);
}

#[test]
fn a_link_may_differ_from_its_note_in_case_or_normal_form() {
    let index = "- [Tea](USER_Tea.md)\n- [Caf\u{e9}](user_caf\u{e9}.md)\n";
    let shop = Shop::with(&[
        ("MEMORY.md", index),
        ("user_tea.md", "Likes tea.\n"),
        ("user_cafe\u{301}.md", "Works in a bar.\n"),
    ]);
    assert!(shop.triage("audit", 0).contains("2 notes: no findings"));
    shop.triage("init", 0);
    shop.triage("archive user_caf\u{e9}.md USER_TEA.md", 0);
    shop.triage("sync", 0);
    assert_eq!(shop.read("MEMORY.md"), "");
}

#[test]
fn a_name_that_windows_reserves_is_never_opened() {
    let shop = Shop::with(&[
        ("MEMORY.md", "- [Ports](user_ports.md)\n"),
        ("user_ports.md", "Logs go to `NUL`, `src/con.rs` or `aux/COM1`.\n"),
    ]);
    shop.triage("audit", 0);
}
