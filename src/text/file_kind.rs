//! What a file is, by its name. This is the one list of extensions.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::paths;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Code,
    /// Keys and values.
    Config,
    Markup,
    /// Tables, notebooks, plain text and databases. They are large, and nothing else uses what they define.
    Data,
    Prose,
    /// Logs, locks and what a build leaves.
    Output,
    Media,
    Unknown,
}

/// The languages that have a parser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    Cpp,
    CSharp,
    Go,
    Java,
    JavaScript,
    Php,
    Python,
    Ruby,
    Rust,
    Tsx,
    TypeScript,
}

/// The signs that start a comment.
#[derive(Clone, Copy, PartialEq)]
pub enum Comments {
    Slashes,
    Hash,
    /// `--`, and the other two.
    Dashes,
    SlashesOrHash,
}

#[derive(Clone, Copy)]
pub struct FileKind {
    pub role: Role,
    pub comments: Comments,
    pub language: Option<Language>,
    /// A word that ends so is a file's name, and not `object.method`.
    pub is_telling: bool,
    /// A program may make such a file as it runs.
    pub may_be_made: bool,
}

const UNKNOWN: FileKind = FileKind {
    role: Role::Unknown,
    comments: Comments::SlashesOrHash,
    language: None,
    is_telling: false,
    may_be_made: false,
};

const fn kind(role: Role, comments: Comments) -> FileKind {
    FileKind { role, comments, is_telling: true, ..UNKNOWN }
}

const fn parsed(language: Language, comments: Comments) -> FileKind {
    FileKind { language: Some(language), ..kind(Role::Code, comments) }
}

impl FileKind {
    /// For an extension that is also a common name of a member, as in `rows.map`.
    const fn ambiguous(self) -> Self {
        Self { is_telling: false, ..self }
    }

    const fn made(self) -> Self {
        Self { may_be_made: true, ..self }
    }
}

/// Extensions, and the whole names of files that have none.
const KINDS: &[(&str, FileKind)] = {
    use Comments::{Dashes, Hash, Slashes, SlashesOrHash};
    &[
        ("c", parsed(Language::C, Slashes)),
        ("cc cpp cxx h hh hpp", parsed(Language::Cpp, Slashes)),
        ("cs", parsed(Language::CSharp, Slashes)),
        ("go", parsed(Language::Go, Slashes)),
        ("java", parsed(Language::Java, Slashes)),
        ("js jsx cjs mjs", parsed(Language::JavaScript, Slashes)),
        ("php", parsed(Language::Php, SlashesOrHash)),
        ("py pyi", parsed(Language::Python, Hash)),
        ("rb rake", parsed(Language::Ruby, Hash)),
        ("rs", parsed(Language::Rust, Slashes)),
        ("tsx", parsed(Language::Tsx, Slashes)),
        ("ts cts mts", parsed(Language::TypeScript, Slashes)),
        ("astro css dart gradle kt kts less proto ron scala scss svelte swift vue wgsl zig", kind(Role::Code, Slashes)),
        ("bash ex exs gd mk pl sh zsh", kind(Role::Code, Hash)),
        ("Dockerfile Gemfile Jenkinsfile Justfile justfile Makefile Procfile Rakefile", kind(Role::Code, Hash)),
        ("hs lua sql", kind(Role::Code, Dashes)),
        (
            "bat clj csproj erb fish graphql hbs jl ml mod nix prisma ps1 sass service sln tf",
            kind(Role::Code, SlashesOrHash),
        ),
        ("cfg conf ini toml yaml yml", kind(Role::Config, Hash)),
        ("properties", kind(Role::Config, Hash).ambiguous()),
        ("env", kind(Role::Config, Hash).made()),
        ("json", kind(Role::Config, Slashes).made()),
        ("jsonc", kind(Role::Config, Slashes)),
        ("htm html xml", kind(Role::Markup, Slashes)),
        ("ipynb tsv txt", kind(Role::Data, SlashesOrHash)),
        ("csv", kind(Role::Data, SlashesOrHash).made()),
        ("db key pem sqlite sqlite3", kind(Role::Data, SlashesOrHash).ambiguous().made()),
        ("md mdx rst", kind(Role::Prose, SlashesOrHash)),
        ("adoc markdown mdc", kind(Role::Prose, SlashesOrHash).ambiguous()),
        ("lock", kind(Role::Output, SlashesOrHash)),
        ("jsonl", kind(Role::Output, SlashesOrHash).made()),
        ("log", kind(Role::Output, SlashesOrHash).ambiguous().made()),
        ("diff map patch tsbuildinfo", kind(Role::Output, SlashesOrHash).ambiguous()),
        ("png svg", kind(Role::Media, SlashesOrHash)),
        ("drawio excalidraw mermaid mmd plantuml puml", kind(Role::Media, SlashesOrHash).ambiguous()),
        ("gif ico jpeg jpg pdf ttf webp woff woff2 zip", kind(Role::Media, SlashesOrHash).ambiguous()),
    ]
};

impl FileKind {
    pub fn of(path: &str) -> Self {
        static BY_ENDING: LazyLock<HashMap<&str, FileKind>> = LazyLock::new(|| {
            KINDS.iter().flat_map(|(endings, kind)| endings.split(' ').map(|ending| (ending, *kind))).collect()
        });
        let name = paths::name(path);
        match paths::extension(name) {
            _ if name.starts_with(".env") => kind(Role::Config, Comments::Hash).ambiguous(),
            _ if name == "CMakeLists.txt" => kind(Role::Code, Comments::Hash),
            // `README.MD` is Markdown, but `Math.PL` in a note is no file.
            Some(extension) if extension.contains(char::is_uppercase) => {
                BY_ENDING.get(&*extension.to_ascii_lowercase()).map_or(UNKNOWN, |kind| kind.ambiguous())
            }
            Some(extension) => BY_ENDING.get(extension).copied().unwrap_or(UNKNOWN),
            None if name.ends_with("file") => BY_ENDING.get(name).copied().unwrap_or(UNKNOWN),
            None => Self { comments: Comments::Hash, ..UNKNOWN },
        }
    }
}

/// Whether a word is surely a file's name.
pub fn is_file_name(path: &str) -> bool {
    FileKind::of(path).is_telling
}

/// Whether a file is code, and no document, picture, setting or data.
pub fn is_code(path: &str) -> bool {
    FileKind::of(path).role == Role::Code
}
