//! All that a reader needs to judge some words of the memory against today's code.

mod claims;
mod code;
mod history;
mod hunks;
mod passages;
mod question;
mod queue;
mod sheet;
mod sources;

use serde::Serialize;

use crate::claims::Checked;
use crate::decision::verdict::Extent;
use crate::error::Result;
use crate::text::{count, safe, secrets};
use queue::{Asked, Queue};
pub use queue::{Wanted, page_named};
pub use sheet::MOST_BYTES;
use sheet::{Exhibit, Sheet};
pub use sources::Sources;

const TASK: &str = include_str!("task.md");

#[derive(Serialize)]
pub struct Brief {
    /// Of a brief on several, the first.
    pub note: String,
    /// Changes with the note's text.
    pub version: String,
    pub bytes: usize,
    /// What did not fit.
    pub left_out: Vec<String>,
    #[serde(rename = "brief")]
    pub text: String,
    /// The pages that an answer may speak of.
    #[serde(skip)]
    pub subjects: Vec<Subject>,
}

pub struct Subject {
    pub part: usize,
    pub note: String,
    pub version: String,
}

#[derive(Default)]
pub struct Briefs {
    pub briefs: Vec<Brief>,
    /// How many more notes are due.
    pub left: usize,
}

pub fn write(parts: &[Sources], wanted: &Wanted) -> Result<Briefs> {
    let Queue { briefs, left } = Queue::of(parts, wanted)?;
    let Some(last) = parts.last().filter(|_| !briefs.is_empty()) else {
        return Ok(Briefs { briefs: Vec::new(), left });
    };
    last.context.ui.step("Writing the briefs");
    let briefer = Briefer { parts, log: history::Log::of(last.audit.project.as_deref()), passages: Default::default() };
    Ok(Briefs { briefs: briefs.iter().filter_map(|asked| briefer.brief(asked)).collect(), left })
}

/// What the briefs of one run share.
struct Briefer<'a> {
    parts: &'a [Sources<'a>],
    log: history::Log,
    passages: passages::Passages,
}

impl Briefer<'_> {
    fn brief(&self, all: &[Asked]) -> Option<Brief> {
        let subject = |Asked { part, question }: &Asked| Subject {
            part: *part,
            note: question.page.path.clone(),
            version: question.version(),
        };
        let (first, subjects) = (all.first()?, Vec::from_iter(all.iter().map(subject)));
        let (note, version) = (subjects[0].note.clone(), subjects[0].version.clone());
        let words = String::from_iter(all.iter().map(|asked| self.words_to_judge(asked)));
        let mut sheet = Sheet::for_text_of(words.len());
        let unasked: usize = all.iter().map(|asked| asked.question.left_over.len()).sum();
        sheet
            .left_out
            .extend((unasked > 0).then(|| format!("{} of the note, which stay due", count(unasked, "statement"))));
        let of_each = |exhibits: &dyn Fn(&Asked) -> Vec<Exhibit>| all.iter().flat_map(exhibits).collect();
        let rows = |asked: &Asked| claims::rows(&self.parts[asked.part], asked.question.page, &self.claims_of(asked));
        sheet.deciding("What git shows of the claims", of_each(&rows));
        sheet.deciding("The code that decides them", of_each(&|asked| self.deciding(asked)));
        if first.question.extent != Extent::Range {
            self.add_context(&mut sheet, first);
        }
        let task = TASK.replace("VERSION", &version).replace("\"NOTE\"", &serde_json::json!(note).to_string());
        let today = self.parts[first.part].context.clock.today;
        let text = secrets::mask(&format!("{task}\nToday is {today}.\n{words}{}", sheet.text())).into_owned();
        Some(Brief { note, version, bytes: text.len(), left_out: sheet.left_out, text, subjects })
    }

    fn words_to_judge(&self, Asked { part, question }: &Asked) -> String {
        let (sources, page) = (&self.parts[*part], question.page);
        let written =
            sources.audit.evidence.first_written(page).map(|written| sources.context.clock.day_of(written.time));
        let about = match (question.extent, written) {
            (Extent::Whole, Some(day)) => format!("Its oldest line is from {day} or before.\n\n"),
            (Extent::Whole, None) => String::new(),
            _ => "Only these statements of it are to be judged.\n\n".to_string(),
        };
        let words = sheet::fenced(&question.text(&sources.context.place.settings));
        format!("\n## The note {}, version {}\n\n{about}{words}", safe::line(&page.path), question.version())
    }

    fn claims_of(&self, Asked { part, question }: &Asked) -> Vec<&Checked> {
        let all = &self.parts[*part].audit.evidence.records.of(question.page).claims;
        all.iter().filter(|checked| question.covers(checked.claim.range.start)).collect()
    }

    /// The hunks that made a claim false or bear on a statement, and the manifests' lines.
    fn deciding(&self, asked: &Asked) -> Vec<Exhibit> {
        let (question, Some(project)) = (&asked.question, &self.parts[asked.part].audit.project) else {
            return Vec::new();
        };
        let mut exhibits = claims::deciding(project, &self.claims_of(asked));
        if let Some((before, after)) = question.between {
            for doubt in &question.doubts {
                for place in doubt.because.iter().take(2) {
                    let blobs = [before, after].map(|commit| project.id_at(commit, &place.path));
                    exhibits.extend(hunks::about(
                        project,
                        &place.path,
                        blobs,
                        &question.page.text[doubt.span.clone()],
                        1,
                    ));
                }
            }
        }
        exhibits
    }

    /// For a reader that cannot open the project itself.
    fn add_context(&self, sheet: &mut Sheet, asked: &Asked) {
        let (sources, page) = (&self.parts[asked.part], asked.question.page);
        let Some(project) = &sources.audit.project else { return };
        let (evidence, written) = (&sources.audit.evidence, sources.audit.evidence.first_written(page));
        let cited = code::Cited::of(project, &evidence.answers.mentions, page, &self.claims_of(asked), written);
        sheet.further("Its folders and files today", 3, cited.listings().into_iter().chain(cited.outlines()).collect());
        sheet.further("What it cites, as defined today", 2, cited.definitions());
        if asked.question.between.is_none() {
            sheet.further(
                "Later commits that share its words",
                2,
                self.log.about(page, written.map(|written| written.time), &sources.context.clock),
            );
            sheet.further("What has changed in its files", 2, cited.changes(&page.text));
            sheet.further("The lines of its files that are nearest to its words", 1, self.passages.of(&cited));
        }
    }
}
