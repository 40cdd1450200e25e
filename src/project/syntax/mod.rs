//! What a file defines, as its language's parser reads it.

mod grammars;
#[cfg(test)]
mod tests;

use std::ops::{ControlFlow, Range};
use std::time::Duration;

use foldhash::HashMap;
use tree_sitter::{Node, ParseOptions, ParseState, Parser, Tree};

use super::declarations::SHORTEST_LOCAL;
use crate::clock::Stopwatch;
use crate::error::OrLog;
use crate::text::file_kind::Language;
use crate::text::pattern;

/// A tree takes some thirty times the memory of its text.
const MOST_BYTES: usize = 1 << 20;

/// Text that is not in its language can take a parser minutes.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Syntax {
    /// In the order in which they start.
    pub definitions: Vec<Defined>,
    /// The tests that stand among the code.
    pub tests: Vec<Range<usize>>,
    /// The parser understood all of the file.
    pub is_whole: bool,
}

pub struct Defined {
    pub name: Range<usize>,
    pub end: usize,
    pub is_top_level: bool,
}

/// How one kind of node defines a name.
#[derive(Clone, Copy)]
struct Shape {
    /// Empty for the first named child.
    field: &'static str,
    is_variable: bool,
}

/// The definition that a node lies in.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    File,
    Type,
    Function,
}

impl Syntax {
    /// `None` for a file that is too large, or takes too long.
    pub fn of(language: Language, text: &str) -> Option<Self> {
        let grammar = grammars::of(language);
        let tree = parse(&grammar.language, text)?;
        let mut shapes = HashMap::default();
        for (list, is_variable) in [(grammar.definitions, false), (grammar.variables, true)] {
            for row in list.split_whitespace() {
                let (kind, field) = row.split_once(':').unwrap_or((row, "name"));
                shapes.insert(kind, Shape { field, is_variable });
            }
        }
        let mut syntax = Self { is_whole: !tree.root_node().has_error(), ..Self::default() };
        let mut cursor = tree.walk();
        let mut waiting = vec![(tree.root_node(), Scope::File)];
        while let Some((node, scope)) = waiting.pop() {
            if let Some(shape) = shapes.get(node.kind()) {
                syntax.add(node, *shape, scope, text);
            }
            let inner = match node.kind() {
                kind if is_function(kind) => Scope::Function,
                "declaration_list" | "class_body" | "class_definition" | "class" if scope == Scope::File => Scope::Type,
                _ => scope,
            };
            // What the parser could not read defines nothing.
            let children =
                node.named_children(&mut cursor).filter(|child| child.child_count() > 0 && !child.is_error());
            waiting.extend(children.map(|child| (child, inner)));
        }
        syntax.definitions.sort_by_key(|definition| definition.name.start);
        Some(syntax)
    }

    fn add(&mut self, node: Node, shape: Shape, scope: Scope, text: &str) {
        let names: Vec<Node> = match shape.field {
            "" => node.named_child(0).into_iter().collect(),
            field => node.children_by_field_name(field, &mut node.walk()).collect(),
        };
        for holder in names.into_iter().filter(|holder| is_definition(node, *holder, text)) {
            let Some(name) = name_in(holder, !shape.is_variable) else { continue };
            let is_passing = shape.is_variable && scope == Scope::Function && !has_function_value(node);
            if is_passing && (name.byte_range().len() < SHORTEST_LOCAL || node.kind() == "assignment") {
                continue;
            }
            // The variants of `enum { A, B }` share one node.
            let end = if node.kind() == "enum_body" { name.end_byte() } else { node.end_byte() };
            let is_member =
                pattern!("field|propert|variant|enum_(?:body|ass|con|case|mem)|enumerator|pair").is_match(node.kind());
            self.definitions.push(Defined {
                name: name.byte_range(),
                end,
                is_top_level: scope == Scope::File && !is_member,
            });
            if is_test(node, &text[name.byte_range()], text) {
                self.tests.push(node.byte_range());
            }
        }
    }
}

fn parse(language: &tree_sitter::Language, text: &str) -> Option<Tree> {
    if text.len() > MOST_BYTES {
        return None;
    }
    let mut parser = Parser::new();
    parser.set_language(language).or_log()?;
    let watch = Stopwatch::start();
    let mut may_go_on =
        |_: &ParseState| if watch.has_run(PATIENCE) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut may_go_on)))
}

fn is_function(kind: &str) -> bool {
    (kind.contains("function") || kind.contains("method") || kind.contains("lambda") || kind.contains("constructor"))
        && !kind.ends_with("invocation")
        || kind == "func_literal"
}

fn has_function_value(node: Node) -> bool {
    ["value", "right"].iter().filter_map(|field| node.child_by_field_name(field)).any(|value| is_function(value.kind()))
}

/// Some kinds of node also stand for a use, a prototype or an import. `holder` is the child that has the name.
fn is_definition(node: Node, holder: Node, text: &str) -> bool {
    let is_whole = |child: Node| !child.is_error() && !child.is_missing();
    if holder.has_error() || !node.children(&mut node.walk()).all(is_whole) {
        return false;
    }
    match node.kind() {
        "struct_specifier" | "union_specifier" | "enum_specifier" | "class_specifier" => {
            node.child_by_field_name("body").is_some()
        }
        "pair" | "assignment_expression" => has_function_value(node),
        "declaration" | "field_declaration" => !declarators(holder).any(|part| part.kind() == "function_declarator"),
        "variable_declarator" => !pattern!(r"^[^=]*= *(?:await import|require)\(").is_match(&text[node.byte_range()]),
        _ => true,
    }
}

/// In C a name lies inside its pointers, brackets and parameters: `*rows[8]`.
fn declarators(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(Some(node), |outer| match outer.kind() {
        "reference_declarator" | "parenthesized_declarator" => outer.named_child(0),
        _ => outer.child_by_field_name("declarator"),
    })
}

/// The last part of `Shelf::count` or `exports.count`. To assign to `self.count` defines nothing.
fn name_in(holder: Node, may_be_qualified: bool) -> Option<Node> {
    let mut node = declarators(holder).last()?;
    while node.named_child_count() > 0 && may_be_qualified {
        node = ["name", "property"].iter().find_map(|field| node.child_by_field_name(field)).or(node.named_child(0))?;
    }
    let kind = node.kind();
    (kind.ends_with("identifier") && node.named_child_count() == 0 || ["constant", "name"].contains(&kind))
        .then_some(node)
}

/// `test_total`, or what has an attribute such as `#[test]`, `#[cfg(test)]` or `@Test`.
fn is_test(node: Node, name: &str, text: &str) -> bool {
    let above = text[..node.start_byte()].trim_end().rsplit('\n').take(3);
    let attributes = above.take_while(|line| line.trim_start().starts_with("#["));
    let first_line = text[node.byte_range()].lines().next();
    name.starts_with("test_")
        || attributes
            .chain(first_line)
            .any(|line| pattern!(r"#\[(?:cfg\(|\w+::)?test\b|@Test\b|\[(?:Test|Fact)\]").is_match(line))
}
