//! Each language's parser, and the nodes of its tree that define a name.
//!
//! The grammars' own tags queries leave out constants, fields and variants, and take longer to compile than most audits.

use crate::text::file_kind::Language;

pub struct Grammar {
    pub language: tree_sitter::Language,
    /// Functions, methods and types: `kind`, or `kind:field` where the name is not in the field `name`.
    pub definitions: &'static str,
    /// The same for what has a value, and may be one function's own.
    pub variables: &'static str,
}

const C_DEFINITIONS: &str = "function_definition:declarator type_definition:declarator struct_specifier union_specifier \
    enum_specifier class_specifier namespace_definition alias_declaration enumerator preproc_def preproc_function_def";
const C_VARIABLES: &str = "declaration:declarator field_declaration:declarator";

const SCRIPT_DEFINITIONS: &str = "function_declaration generator_function_declaration function_signature \
    class_declaration abstract_class_declaration method_definition method_signature abstract_method_signature \
    field_definition:property public_field_definition interface_declaration property_signature type_alias_declaration \
    enum_declaration enum_assignment enum_body internal_module export_specifier:alias pair:key assignment_expression:left";

pub fn of(language: Language) -> Grammar {
    let (parser, definitions, variables) = match language {
        Language::C => (tree_sitter_c::LANGUAGE, C_DEFINITIONS, C_VARIABLES),
        Language::Cpp => (tree_sitter_cpp::LANGUAGE, C_DEFINITIONS, C_VARIABLES),
        Language::CSharp => (
            tree_sitter_c_sharp::LANGUAGE,
            "class_declaration struct_declaration interface_declaration enum_declaration record_declaration \
            delegate_declaration method_declaration property_declaration event_declaration local_function_statement \
            enum_member_declaration",
            "variable_declarator",
        ),
        Language::Go => (
            tree_sitter_go::LANGUAGE,
            "function_declaration method_declaration type_spec type_alias field_declaration method_elem",
            "const_spec var_spec",
        ),
        Language::Java => (
            tree_sitter_java::LANGUAGE,
            "class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration \
            method_declaration enum_constant",
            "variable_declarator",
        ),
        Language::JavaScript => (tree_sitter_javascript::LANGUAGE, SCRIPT_DEFINITIONS, "variable_declarator"),
        Language::TypeScript => {
            (tree_sitter_typescript::LANGUAGE_TYPESCRIPT, SCRIPT_DEFINITIONS, "variable_declarator")
        }
        Language::Tsx => (tree_sitter_typescript::LANGUAGE_TSX, SCRIPT_DEFINITIONS, "variable_declarator"),
        Language::Php => (
            tree_sitter_php::LANGUAGE_PHP,
            "function_definition method_declaration class_declaration interface_declaration trait_declaration \
            enum_declaration enum_case property_element const_element:",
            "",
        ),
        Language::Python => (
            tree_sitter_python::LANGUAGE,
            "function_definition class_definition type_alias_statement:left",
            "assignment:left",
        ),
        Language::Ruby => (tree_sitter_ruby::LANGUAGE, "method singleton_method class module alias", "assignment:left"),
        Language::Rust => (
            tree_sitter_rust::LANGUAGE,
            "function_item function_signature_item struct_item enum_item union_item type_item trait_item mod_item \
            macro_definition const_item static_item enum_variant field_declaration associated_type",
            "let_declaration:pattern",
        ),
    };
    Grammar { language: parser.into(), definitions, variables }
}
