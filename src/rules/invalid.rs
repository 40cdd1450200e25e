use super::finding::{Action, Category, Finding, Severity};
use super::rule::{Check, Rule};
use super::strict::{self, Grade};
use crate::settings::Settings;
use crate::store::Page;
use crate::store::frontmatter::Block;
use crate::store::page::{Fault, MOST_LINE_BYTES, MOST_NOTE_BYTES};
use crate::text::markdown::covering;

pub static RULE: Rule = Rule {
    name: "invalid",
    severity: Severity::Error,
    category: Category::Flagged,
    finds: "Frontmatter that never closes, conflict markers, and a note that is empty, binary, UTF-16 without a BOM, \
        unreadable or past a size limit. Under `strict`, the failures of the validator's table.",
    why: "The agent loads the damage as if it were memory.",
    example: "the frontmatter has no closing ---",
    checks: &[Check::Page(check)],
};

const WIDE: &str = "the file is UTF-16 without a BOM, which no agent can read; convert it with `iconv -f UTF-16LE -t \
    UTF-8` (or UTF-16BE), or save it as UTF-8";

pub fn check(note: &Page, settings: &Settings) -> Vec<Finding> {
    let finding = |line: usize, subject: &str, message: String| {
        RULE.finding(note, line, subject, message, &[Action::Quarantine, Action::Edit])
    };
    if let Some(fault) = &note.fault {
        let (line, message) = match fault {
            Fault::Unreadable(cause) => (1, format!("the file {cause}")),
            Fault::Binary => (1, "the file is binary: it holds NUL bytes".to_string()),
            Fault::Wide => (1, WIDE.to_string()),
            Fault::TooLarge => (1, format!("the note is larger than the limit of {} MB", MOST_NOTE_BYTES >> 20)),
            Fault::LineTooLong(line) => {
                (*line, format!("the line is longer than the limit of {} KB", MOST_LINE_BYTES >> 10))
            }
        };
        return vec![finding(line, "file", message)];
    }
    let mut findings = Vec::new();
    if note.text.trim().is_empty() && !crate::store::is_index(&note.path) && note.loading.is_none() {
        findings.push(finding(1, "file", "the note is empty".into()));
    }
    if let Block::Unclosed { open } = note.front.block {
        findings.push(finding(open + 1, "frontmatter", "the frontmatter has no closing ---".into()));
    }
    findings.extend(note.front.excess.clone().map(|excess| finding(1, "frontmatter", excess)));
    findings.extend(conflict(note).map(|start| {
        finding(note.line_at(start), "conflict markers", "the note holds the conflict markers of a merge".into())
    }));
    let failures = strict::defects_under(note, settings).into_iter().filter(|defect| defect.grade != Grade::Semantic);
    findings.extend(failures.map(|defect| finding(defect.line, defect.subject, defect.message)));
    findings
}

/// Both ends of a conflict. A fence may show one as an example, unless its fence is part of the conflict.
fn conflict(note: &Page) -> Option<usize> {
    let (text, fences) = (&note.text, &note.outline().fences);
    let starts_line = |at: &usize| {
        (*at == 0 || text[..*at].ends_with('\n'))
            && text[at + 7..].chars().next().is_none_or(|next| " \n".contains(next))
    };
    let markers = |marker: &str| Vec::from_iter(memchr::memmem::find_iter(text.as_bytes(), marker).filter(starts_line));
    let ends = markers(">>>>>>>");
    markers("<<<<<<<").into_iter().find(|&start| {
        let end = ends.get(ends.partition_point(|&end| end < start));
        end.is_some_and(|end| !covering(fences, start).is_some_and(|fence| fence.contains(end)))
    })
}
