//! The first page of `help`: the commands of an ordinary week, and then the rest by job.

use clap::CommandFactory;

use super::Cli;

const GROUPS: [(&str, &str); 6] = [
    ("Every week", "audit fix status diff drop keep sync undo"),
    ("Look closer", "show impact log validate stores"),
    ("Have it read", "judge brief review edit apply verify"),
    ("Tidy a store", "prune sweep compact classify archive quarantine restore promote demote graduate debt"),
    ("Share", "publish snapshot adopt"),
    ("Set up", "init completions"),
];

pub fn command() -> clap::Command {
    let command = Cli::command();
    let styles = command.get_styles();
    let (header, literal) = (*styles.get_header(), *styles.get_literal());
    let mut page = "{about-with-newline}\n{usage-heading} {usage}\n".to_string();
    for (title, names) in GROUPS {
        page += &format!("\n{header}{title}:{header:#}\n");
        for own in names.split(' ').filter_map(|name| command.find_subcommand(name)) {
            let about = own.get_about().map(ToString::to_string).unwrap_or_default();
            page += &format!("  {literal}{:<12}{literal:#} {about}\n", own.get_name());
        }
    }
    command.help_template(format!("{page}\n{header}Options:{header:#}\n{{options}}{{after-help}}"))
}

#[test]
fn each_command_is_in_one_group() {
    let mut grouped = Vec::from_iter(GROUPS.iter().flat_map(|(_, names)| names.split(' ')));
    let all = Cli::command();
    let mut shown = Vec::from_iter(all.get_subcommands().filter(|own| !own.is_hide_set()).map(|own| own.get_name()));
    grouped.sort_unstable();
    shown.sort_unstable();
    assert_eq!(grouped, shown);
}
