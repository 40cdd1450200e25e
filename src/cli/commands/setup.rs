//! `init`, `adopt` and `completions`: setting up a store and a machine.

use clap::CommandFactory;
use clap_complete::Shell;

use super::*;
use crate::agents::hooks::Host;
use crate::operations::adopt;
use crate::operations::setup;
use crate::operations::setup::agent_hooks;
use crate::operations::setup::hooks::Installed;
use crate::review::StoreRepo;

/// Git's bash completion calls `_git_memtriage` with the whole command line. Zsh finds ours by its name.
const FOR_GIT_IN_BASH: &str = r#"
_git_memtriage() {
    local at=1
    while [[ $at -lt $COMP_CWORD && ${COMP_WORDS[at]} != memtriage ]]; do at=$((at + 1)); done
    local COMP_WORDS=(git-memtriage "${COMP_WORDS[@]:at+1}") COMP_CWORD=$((COMP_CWORD - at))
    compopt +o nospace 2>/dev/null
    _git__memtriage git-memtriage "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD-1]}"
}
"#;

/// Not every version of fish looks for the completions of a git subcommand.
const FOR_GIT_IN_FISH: &str = r#"
function __git_memtriage_after_git
    set -l words (commandline -opc)
    set -e words[1..(contains -i -- memtriage $words)]
    complete -C "git-memtriage $words "(commandline -ct)
end
complete -c git -n '__fish_seen_subcommand_from memtriage' -f -a '(__git_memtriage_after_git)'
"#;

#[derive(clap::Args)]
pub struct InitArgs {
    /// Have your agents told what is false and what their own changes bear on, and their sessions saved for `undo`
    #[arg(long)]
    agent_hooks: bool,
    /// Take those hooks out again, and do nothing else
    #[arg(long, conflicts_with_all = ["agent_hooks", "impact_hook", "man"])]
    remove_agent_hooks: bool,
    /// Have each commit to the project say which notes it makes false
    #[arg(long)]
    impact_hook: bool,
    /// Install the man pages, which `git memtriage --help` needs
    #[arg(long, value_name = "DIR", num_args = 0..=1)]
    man: Option<Option<PathBuf>>,
}

pub fn init(global: &Global, args: &InitArgs) -> Result<Exit> {
    if args.remove_agent_hooks {
        for_each_host(agent_hooks::remove, |agent, _, file| format!("{agent} has none of our hooks now: {file}"))?;
        if terminal::is_json() {
            print_json([json!({})]);
        }
        return Ok(Exit::Done);
    }
    let has_extras = args.impact_hook || args.agent_hooks || args.man.is_some();
    let context = match global.store_alone() {
        Err(cause) if has_extras && (cause.lacks_store || global.instructions) => {
            install_extras(args, || setup::install_impact_hook(&global.parts()?[0]))?;
            if terminal::is_json() {
                print_json([json!({})]);
            }
            return Ok(Exit::Done);
        }
        Err(cause) if cause.lacks_store && global.parts().is_ok() => {
            say("The project has only instruction files, and they need no set-up.");
            terminal::next_step("To have your agents told what is false: ", &advice::command("init --agent-hooks"));
            if terminal::is_json() {
                print_json([json!({})]);
            }
            return Ok(Exit::Done);
        }
        found => found?,
    };
    StoreRepo::require_changeable(&context.place)?;
    context.load(&context.files())?;
    let store = prepare(&context)?;
    install_extras(args, || setup::install_impact_hook(&context))?;
    if terminal::is_json() {
        print_json([place_json(&context.place), json!({ "git_dir": store.repo.shared_dir().to_string_lossy() })]);
    } else {
        terminal::next_step("Next: ", &advice::command("fix"));
    }
    Ok(Exit::Done)
}

/// What the flags of `init` ask for. None of it needs a store.
fn install_extras(args: &InitArgs, impact_hook: impl FnOnce() -> Result<Installed>) -> Result<()> {
    if args.impact_hook {
        announce(impact_hook()?, "says which notes a commit makes false");
    }
    if args.agent_hooks {
        for_each_host(agent_hooks::install, |agent, host, file| {
            format!("{agent} runs the hooks in {file}. {}", host.remark)
        })?;
    }
    if let Some(folder) = args.man.clone().map(|folder| folder.unwrap_or_else(man_folder)) {
        std::fs::create_dir_all(&folder).at(&folder)?;
        clap_mangen::generate_to(Cli::command(), &folder).at(&folder)?;
        say(format!("The man pages are in {}", folders::abbreviate(&folder)));
    } else if !man_folder().join("git-memtriage.1").exists() {
        say("For `git memtriage --help`, install the man pages: git memtriage init --man");
    }
    Ok(())
}

/// A broken file of one agent does not stop the others.
fn for_each_host(change: fn(&Host) -> Result<PathBuf>, words: fn(&str, &Host, &str) -> String) -> Result<()> {
    let mut failures = Vec::new();
    for (agent, host) in agent_hooks::hosts_here() {
        match change(host) {
            Ok(file) => say(words(agent.name, host, &folders::abbreviate(&file)).trim_end()),
            Err(cause) => failures.push(cause),
        }
    }
    deciding::conclude(failures)
}

/// `man` searches beside each `bin` folder of PATH. The user's own come first.
fn man_folder() -> PathBuf {
    let program = std::env::current_exe().unwrap_or_default();
    let searched: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    let is_searched = |folder: &PathBuf| folder.ends_with("bin") && searched.contains(folder);
    let beside_program = program.parent().map(Path::to_path_buf).filter(is_searched);
    let local = folders::home().join(".local/bin");
    Some(local.clone()).filter(is_searched).or(beside_program).unwrap_or(local).with_file_name("share").join("man/man1")
}

/// Everything that a review needs. Doing it again changes nothing.
fn prepare(context: &Context) -> Result<StoreRepo> {
    let store = setup::put_under_git(context)?;
    if store.is_hosted() {
        say(format!("The store is kept by the repository at {}", folders::abbreviate(&store.repo.root)));
    } else {
        let history = folders::abbreviate(&store.repo.shared_dir());
        say(format!(
            "The store {} is under git; its history is in {history}",
            folders::abbreviate(&context.place.root)
        ));
    }
    announce(setup::install_checks(&store)?, "checks staged notes");
    Ok(store)
}

/// `init`, for a store that is not under git yet.
pub fn prepare_if_needed(context: &Context) -> Result<()> {
    if context.is_store() && context.find_repo()?.is_none() {
        StoreRepo::require_changeable(&context.place)?;
        context.load(&context.files())?;
        prepare(context)?;
    }
    Ok(())
}

fn announce(hook: Installed, purpose: &str) {
    let Installed::ByHand(line) = hook else { return say(format!("A pre-commit hook {purpose}.")) };
    terminal::next_step("Your pre-commit hook was left as it is. Add this line to it: ", &line);
}

pub fn adopt(global: &Global, folder: &Path) -> Result<Exit> {
    let stranded = adopt::find_stranded(folder)?;
    let context = match global.store_in_review() {
        found if global.store.is_some() => found?,
        Ok(context) if context.place.project.is_some() => context,
        _ => global.context_at(adopt::new_home(global.project.as_deref())?),
    };
    if context.place.root == stranded.place.root {
        let cause = format!("{} is this project's own store", context.place.root.display());
        return Err(Error::new(cause, "run `adopt` in the project's new folder"));
    }
    StoreRepo::require_changeable(&context.place)?;
    let store = if context.find_repo()?.is_none() { prepare(&context)? } else { context.writable()? };
    let mut review = Review::begin(&store, &context.clock)?;
    let present = adopt::run(&mut review, &stranded)?;
    let (mut work, added) = (Work::default(), review.added());
    let summary = format!("{} to adopt; {present} here already.", count(added.len(), "note"));
    work.note_added(added.into_iter().map(|decision| decision.message).collect());
    work.finish_with(&context, |_| say(summary))
}

/// For `git-memtriage`, and for `git memtriage` through git's own completion.
pub fn completions(shell: Shell) -> Exit {
    let all = Cli::command();
    // The generators offer hidden commands too.
    let visible = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let bare = clap::Command::new("git-memtriage").version(env!("CARGO_PKG_VERSION"));
    let mut command = bare.args(all.get_arguments().cloned()).subcommands(visible);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "git-memtriage", &mut script);
    // The generator spells a name with a dash in two ways, and then never matches a subcommand.
    terminal::document(&String::from_utf8_lossy(&script).replace("git__subcmd__memtriage", "git__memtriage"));
    match shell {
        Shell::Bash => terminal::document(FOR_GIT_IN_BASH),
        Shell::Fish => terminal::document(FOR_GIT_IN_FISH),
        _ => {}
    }
    Exit::Done
}
