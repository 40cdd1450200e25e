//! `impact`: what a change to the code makes false, and what it bears on.

use super::*;
use crate::operations::for_forge;
use crate::operations::impact::{self, Impact};
use crate::operations::report::table as markdown_table;
use crate::operations::to_read::ToRead;
use crate::rules::Finding;
use crate::text::{safe, shorten};

#[derive(clap::Args)]
pub struct Args {
    /// A..B, A...B, HEAD for the last commit, or another commit for all since it; without it, what is staged
    range: Option<String>,
    /// Exit with 0 whatever is found
    #[arg(long)]
    exit_zero: bool,
}

pub fn impact(global: &Global, args: &Args) -> Result<Exit> {
    let range = args.range.as_deref();
    let parts = match global.parts() {
        Err(cause) if cause.lacks_store && range.is_none() => return Ok(check::nothing_to_check()),
        found => found?,
    };
    let mut impacts = impact::of(&parts, range)?;
    if matches!(terminal::format(), Format::Sarif | Format::Github | Format::Markdown) {
        parts.iter().zip(&mut impacts).try_for_each(|(context, impact)| for_forge::screen_impact(context, impact))?;
    }
    let (findings, both) = (findings_of(&impacts), || parts.iter().zip(&impacts));
    match terminal::format() {
        Format::Json => print_json(both().enumerate().map(|(number, (context, Impact { findings, to_read }))| {
            let files = context.place.instructions.as_ref().map(|found| found.files.len());
            match number {
                0 => report::merged([place_json(&context.place), json!({ "findings": findings, "to_read": to_read })]),
                _ => json!({ "instructions": { "files": files, "findings": findings, "to_read": to_read } }),
            }
        })),
        Format::Sarif => sarif::print("impact", both().map(|(context, impact)| (&context.place, &impact.findings[..]))),
        Format::Github => {
            both().for_each(|(context, impact)| github::print_impact(&context.place, impact));
            say(summary_of(&impacts) + ".");
        }
        Format::Markdown => terminal::document(&as_markdown(&impacts)),
        Format::Text | Format::Legacy => print(&impacts, range),
    }
    Ok(exit_with(!args.exit_zero && report::is_any_serious(&findings)))
}

fn findings_of(impacts: &[Impact]) -> Vec<Finding> {
    impacts.iter().flat_map(|impact| impact.findings.clone()).collect()
}

/// The best first.
fn likely_of(impacts: &[Impact]) -> Vec<&ToRead> {
    let mut likely = Vec::from_iter(impacts.iter().flat_map(Impact::likely));
    likely.sort_by(|one, other| other.score.total_cmp(&one.score));
    likely
}

/// It never says that nothing is made false, since most of that cannot be proven.
fn summary_of(impacts: &[Impact]) -> String {
    let (proven, changed): (Vec<Finding>, Vec<Finding>) =
        findings_of(impacts).into_iter().partition(Finding::proves_false);
    let false_notes = foldhash::HashSet::from_iter(proven.iter().map(|finding| &finding.note)).len();
    match (false_notes, changed.len() + likely_of(impacts).len()) {
        (0, 0) => "Nothing is proven false by this change".to_string(),
        (0, open) => format!("Nothing is proven false, but this change bears on {}", count(open, "statement")),
        (notes, 0) => format!("This change makes {} false", count(notes, "note")),
        (notes, open) => {
            format!("This change makes {} false, and bears on {}", count(notes, "note"), count(open, "more statement"))
        }
    }
}

pub fn is_worth_telling(impacts: &[Impact]) -> bool {
    !findings_of(impacts).is_empty() || !likely_of(impacts).is_empty()
}

pub fn print(impacts: &[Impact], range: Option<&str>) {
    let findings = findings_of(impacts);
    text::print(&findings);
    for entry in likely_of(impacts) {
        let place = Line::of(Tone::Strong, format!("{}:{}", entry.note, entry.line));
        table::print(vec![vec![place, Line::of(Tone::Name, "to read"), shorten(&entry.text, 200).into()]]);
        table::indented("    ", &Line::of(Tone::Dim, format!("see {}", entry.places())));
    }
    if !is_worth_telling(impacts) {
        return match range {
            Some(_) => say(summary_of(impacts) + "."),
            None => terminal::next_step(
                "Nothing is proven false by what is staged. For the last commit: ",
                &advice::command("impact HEAD"),
            ),
        };
    }
    let named = safe::argument(range.unwrap_or("HEAD"));
    let is_all_proven = likely_of(impacts).is_empty() && findings.iter().all(|finding| finding.fix.is_some());
    let command = match agents::usual_judge() {
        Some(agent) if !is_all_proven => format!("fix --range {named} --with {agent}"),
        _ if findings.iter().any(|finding| finding.fix.is_some()) => format!("fix --range {named}"),
        _ => format!("brief --range {named}"),
    };
    let end = range.and_then(|range| range.rsplit_once("..")).map_or("", |(_, end)| end);
    let when = match range {
        None => "After the commit".to_string(),
        Some(_) if end.is_empty() || end == "HEAD" => "Next".to_string(),
        Some(_) => format!("Next, on {}", safe::line(end)),
    };
    terminal::next_step(&format!("{}. {when}: ", summary_of(impacts)), &advice::command(command));
}

fn as_markdown(impacts: &[Impact]) -> String {
    let mut text = markdown::summary(&summary_of(impacts), &findings_of(impacts));
    let likely = likely_of(impacts);
    if !likely.is_empty() {
        let row = |entry: &ToRead| [format!("{}:{}", entry.note, entry.line), entry.text.clone(), entry.places()];
        text += &format!("\n{}", markdown_table(["To read", "Statement", "See"], likely.into_iter().map(row)));
    }
    text
}
