//! `completions`: for `git-memtriage`, and for `git memtriage` through git's own completion.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::{Cli, terminal};
use crate::error::Exit;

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
pub struct Args {
    /// The shell to print them for
    shell: Shell,
}

pub fn run(args: &Args) -> Exit {
    let all = Cli::command();
    // The generators offer hidden commands too.
    let visible = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command = clap::Command::new("git-memtriage")
        .version(env!("CARGO_PKG_VERSION"))
        .args(all.get_arguments().cloned())
        .subcommands(visible);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "git-memtriage", &mut script);
    // The generator spells a name with a dash in two ways, and then never matches a subcommand.
    terminal::document(&String::from_utf8_lossy(&script).replace("git__subcmd__memtriage", "git__memtriage"));
    match args.shell {
        Shell::Bash => terminal::document(FOR_GIT_IN_BASH),
        Shell::Fish => terminal::document(FOR_GIT_IN_FISH),
        _ => {}
    }
    Exit::Done
}
