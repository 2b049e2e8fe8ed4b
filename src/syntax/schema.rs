//! The published JSON Schemas, and their verdicts in an author's words.

use jsonschema::{ValidationError, error::ValidationErrorKind as Kind};
use serde_json::Value;

use crate::model::{Code, Node, Problem, Problems, Shape, either, plural, quoted};

const TABLE: &str = include_str!("../../schemas/table.schema.json");

/// Compiled with the crate, so that no run pays to build it, and nothing is ever fetched.
#[jsonschema::validator(path = "schemas/table.schema.json", methods = { validate = false, evaluate = false })]
struct Validator;

/// One of the JSON Schemas (2020-12) that describe the JSON form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Schema {
    /// A whole table.
    Table,
    /// One card.
    Card,
    /// One plan.
    Plan,
}

impl Schema {
    /// The schema as a document that refers to no other.
    pub fn text(self) -> String {
        let (name, description) = match self {
            Self::Table => return TABLE.to_owned(),
            Self::Card => ("card", "A card: any JSON, which may carry a plan."),
            Self::Plan => ("plan", "What a card does when the house considers it."),
        };
        // The table's schema is the one source. The others are its definitions, under another head.
        let definitions = TABLE.find("\n  \"$defs\"").map_or("", |start| &TABLE[start..]);
        format!(
            r##"{{
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "A coupes {name}",
  "description": "{description}",
  "$ref": "#/$defs/{name}",{definitions}"##
        )
    }
}

fn parse(schema: &str) -> Value {
    serde_json::from_str(schema).unwrap_or_default()
}

/// Checks `value`, which stands for `node`, as the part of a table that `path` leads to. A number in the
/// path stands for a list.
pub fn check(node: Node<'_>, value: Value, path: &[&str], problems: &mut Problems) {
    let wrap =
        |inner: Value, key: &&str| if *key == "0" { vec![inner].into() } else { Value::from_iter([(*key, inner)]) };
    let table = path.iter().rev().fold(value, wrap);
    if problems.is_full() || Validator::is_valid(&table) {
        return;
    }
    let schema = parse(TABLE);
    for error in Validator::iter_errors(&table).take(crate::model::limits::ERRORS) {
        let segments: Vec<&str> = error.instance_path().as_str().split('/').skip(1).collect();
        let (mut parent, mut found) = (node, node);
        for segment in segments.iter().skip(path.len()) {
            (parent, found) = (found, found.child(segment).unwrap_or(found));
        }
        let key = segments.iter().rev().find(|segment| segment.parse::<usize>().is_err());
        word(&error, &schema, key.copied(), parent, found, problems);
    }
}

fn word(
    error: &ValidationError<'_>,
    schema: &Value,
    key: Option<&str>,
    parent: Node<'_>,
    node: Node<'_>,
    problems: &mut Problems,
) {
    let rule = error
        .schema_path()
        .as_str()
        .rsplit_once('/')
        .and_then(|(rule, _)| schema.pointer(rule))
        .unwrap_or(&Value::Null);
    let strings = |list: &Value| -> Vec<String> {
        let items = list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice);
        items.iter().filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let place = key.map_or_else(|| "a table".to_owned(), quoted);
    let owner =
        node.at("kind").text().map_or_else(|| if key.is_some() { "this".into() } else { place.clone() }, quoted);
    let wrong = |message: String| {
        let problem = Problem::new(Code::Schema, node.span(), message);
        if let Some(description) = rule["description"].as_str() { problem.help(description) } else { problem }
    };
    let sized = |bound: &str, limit: u64| {
        let bound = if rule["minItems"] == rule["maxItems"] { "" } else { bound };
        wrong(match key {
            Some("parameters") => {
                format!("{} takes {bound}{}", quoted(parent.kind()), plural(limit as usize, "parameter"))
            }
            _ => format!("{place} needs {bound}{}", plural(limit as usize, "item")),
        })
    };
    let problem = match error.kind() {
        Kind::AdditionalProperties { unexpected } => {
            let known: Vec<&String> = rule["properties"].as_object().into_iter().flat_map(|keys| keys.keys()).collect();
            let unexpected: crate::model::Set<&str> = unexpected.iter().map(String::as_str).collect();
            for (name, _) in node.members().filter(|(name, _)| unexpected.contains(name.characters())) {
                let unknown = || Problem::unknown("key", name.characters(), name.span(), &known);
                problems.add_with(|| Problem { code: Code::Schema, ..unknown() });
            }
            return;
        }
        Kind::Enum { options } => {
            let message = format!(
                "unknown {} {}",
                key.unwrap_or("value"),
                quoted(&super::Json::Node(node).inline().replace('"', ""))
            );
            Problem::new(Code::Schema, node.span(), message).suggest(node.characters(), strings(options))
        }
        Kind::Required { property } => {
            wrong(format!("{owner} needs the key {}", quoted(property.as_str().unwrap_or_default())))
        }
        Kind::Type { .. } | Kind::AnyOf { .. } => {
            let branches = rule["anyOf"].as_array().map_or(std::slice::from_ref(rule), Vec::as_slice);
            let types = branches.iter().flat_map(|branch| strings(&branch["type"]));
            let wanted = either(types.map(|name| type_words(&name)));
            wrong(format!("expected {wanted} for {place}, found {}", shape_words(node.shape())))
        }
        Kind::MinItems { limit } => sized("at least ", *limit),
        Kind::MaxItems { limit } => sized("at most ", *limit),
        Kind::Minimum { limit } => wrong(format!("{place} must be at least {limit}")),
        Kind::OneOfNotValid { .. } | Kind::OneOfMultipleValid { .. } => {
            let keys = rule["oneOf"].as_array().into_iter().flatten().flat_map(|branch| strings(&branch["required"]));
            wrong(format!("this needs either {}", either(keys.map(|name| quoted(&name)))))
        }
        _ => wrong(format!("{place}: {}", error.masked())),
    };
    problems.add(problem);
}

fn type_words(name: &str) -> &'static str {
    match name {
        "string" => "text",
        "array" => "a list",
        "object" => "an object",
        "integer" => "a whole number",
        "number" => "a number",
        "boolean" => "true or false",
        _ => "null",
    }
}

fn shape_words(shape: Shape) -> &'static str {
    match shape {
        Shape::Null => "null",
        Shape::False => "false",
        Shape::True => "true",
        Shape::Number => "a number",
        Shape::Text => "text",
        Shape::List => "a list",
        Shape::Object => "an object",
    }
}
