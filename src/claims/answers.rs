//! What the claims of all pages ask of the project and of the network. Each kind of question takes one pass.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::claim::{About, Claim};
use super::fact::Fact;
use super::web;
use crate::project::{Mentions, Name, Project, Removals};
use crate::settings::Settings;

#[derive(Default)]
pub struct Answers {
    /// The files that have each name today.
    pub mentions: Mentions,
    /// The commit that removed each name that is missing.
    pub removals: Removals,
    /// With `--online`, what each address answered.
    pub(super) addresses: HashMap<About, Fact>,
}

impl Answers {
    pub fn to(claims: &[&Claim], project: Option<&Project>, settings: &Settings) -> Self {
        let mut answers = Self::default();
        if settings.online {
            answers.addresses = web::check(claims.iter().map(|claim| &claim.about), settings.allow_private_hosts);
        }
        let Some(project) = project else { return answers };
        let paths = claims.iter().filter(|claim| claim.path_or_entry().is_some() || claim.is_link());
        project.follow_renames_of(
            paths.map(|claim| claim.about.thing().trim_start_matches("./").trim_end_matches(['/', '*'])),
        );

        let names: BTreeSet<Name> = claims.iter().filter_map(|claim| name_to_find(project, &claim.about)).collect();
        answers.mentions = Mentions::find(project, &names);

        let cited = claims.iter().filter_map(|claim| name_that_may_be_gone(project, &claim.about));
        let missing: BTreeSet<Name> = cited.filter(|name| answers.mentions.place_of(name).is_none()).cloned().collect();
        answers.removals = Removals::find(project, &missing);
        answers
    }
}

fn name_to_find(project: &Project, about: &About) -> Option<Name> {
    match about {
        About::Home(home) => Some(home.symbol.clone()),
        About::Value(value) => Some(value.name.clone()),
        About::Quote { word, .. } => Some(word.clone()),
        About::Tool(tool) => Some(Name::in_code(tool)),
        About::Configured(entry) if entry.row.is_kept_by_code => Some(Name::in_code(&entry.name)),
        _ => name_that_may_be_gone(project, about).cloned(),
    }
}

fn name_that_may_be_gone<'a>(project: &Project, about: &'a About) -> Option<&'a Name> {
    match about {
        About::Name(name) => Some(name),
        About::Subcommand { program, name } if program.as_ref().is_none_or(|program| project.has_program(program)) => {
            Some(name)
        }
        _ => None,
    }
}
