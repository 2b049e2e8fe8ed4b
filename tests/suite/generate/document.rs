//! Documents made from the published schema, so they hold every kind that it has. They have a table's
//! shape, and their names mean nothing.

use std::sync::LazyLock;

use serde_json::{Map, Value, json};

use super::Random;

static SCHEMA: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(&coupes::Schema::Table.text()).unwrap());

/// Every word of the grammar is tried as a name.
static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let quoted = include_str!("../../../grammar/coupes.pest").split('"');
    let is_word = |text: &&str| text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    quoted.filter(is_word).chain(["null", "suit", "rank", "top", "name", "literal", "kind", "path", "this"]).collect()
});

#[rustfmt::skip]
const AWKWARD: [&str; 30] = [
    "", " ", "a", "5-coins", "7", "-1", "1e3", "1e", "007", "1.5", "a.b", "a b", "a-", "-a", "a--b", "♣", "♣\u{FE0E}", "é",
    "e\u{301}", "\"", "\\", "\n", "\u{1b}[2J", "\u{2028}", "# no", "// no", "row[1]", "row[a b]", "🂡", "\u{A0}",
];

fn text(random: &mut Random) -> String {
    if random.one_in(2) { random.pick(&AWKWARD) } else { random.pick(&WORDS) }.to_owned()
}

pub fn document(random: &mut Random) -> Value {
    instance(&SCHEMA, 7, random)
}

fn names(list: &Value) -> Vec<&str> {
    list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice).iter().filter_map(Value::as_str).collect()
}

fn instance(schema: &Value, depth: usize, random: &mut Random) -> Value {
    if let Some(pointer) = schema["$ref"].as_str() {
        return match pointer {
            "#/$defs/optionalPlan" if random.one_in(8) => Value::Null,
            "#/$defs/optionalPlan" | "#/$defs/plan" if depth == 0 => json!({"kind": "draw"}),
            "#/$defs/optionalPlan" | "#/$defs/plan" => instance(&SCHEMA["$defs"]["plan"]["then"], depth, random),
            "#/$defs/condition" if depth == 0 || random.one_in(8) => random.one_in(2).into(),
            "#/$defs/condition" => instance(&SCHEMA["$defs"]["term"], depth, random),
            _ => instance(SCHEMA.pointer(&pointer[1..]).unwrap(), depth, random),
        };
    } else if let Some(only) = schema.get("const") {
        return only.clone();
    } else if schema.get("else").is_some_and(|other| other.get("if").is_none()) && schema["type"].is_null() {
        return instance(&schema[random.pick(&["then", "else"])], depth, random);
    } else if let Some(options) = schema["enum"].as_array() {
        return random.pick(options);
    } else if let Some(cases) = schema["allOf"].as_array() {
        let case = &cases[random.below(cases.len())];
        let kinds = &case["if"]["properties"]["kind"];
        let mut term = instance(&case["then"], depth, random);
        term["kind"] = random.pick(&names(kinds.get("enum").unwrap_or(&kinds["const"]))).into();
        return term;
    }
    let branches = schema["anyOf"].as_array().map_or(std::slice::from_ref(schema), Vec::as_slice);
    let mut types = match branches.iter().flat_map(|branch| names(&branch["type"])).collect::<Vec<_>>() {
        _ if schema["properties"].get("kind").is_some() => vec!["object"],
        types if types.is_empty() => vec!["null", "boolean", "number", "string", "array", "object", "object", "object"],
        types => types,
    };
    if depth == 0 && types.len() > 1 && types.contains(&"string") {
        types.retain(|name| !["array", "object"].contains(name));
    }
    match random.pick(&types) {
        chosen if schema["if"]["type"] == chosen => instance(&schema["then"], depth.saturating_sub(1), random),
        chosen if schema["else"]["if"]["type"] == chosen => {
            instance(&schema["else"]["then"], depth.saturating_sub(1), random)
        }
        "null" => Value::Null,
        "boolean" => true.into(),
        "integer" => schema.get("maximum").cloned().unwrap_or_else(|| (1 + random.below(9)).into()),
        "number" => random.pick(&[json!(0), json!(1), json!(2), json!(3), json!(-4), json!(2.5), json!(1e30)]),
        "string" => text(random).into(),
        "array" => {
            let least = schema["minItems"].as_u64().unwrap_or(0) as usize;
            let more = if schema.get("maxItems").is_some() || depth == 0 { 0 } else { random.below(4) };
            (0..least + more).map(|_| instance(&schema["items"], depth.saturating_sub(1), random)).collect()
        }
        _ => object(schema, depth.saturating_sub(1), random),
    }
}

fn object(schema: &Value, depth: usize, random: &mut Random) -> Value {
    let mut wanted = names(&schema["required"]);
    let alternatives: Vec<&str> =
        schema["oneOf"].as_array().into_iter().flatten().flat_map(|branch| names(&branch["required"])).collect();
    wanted.extend((!alternatives.is_empty()).then(|| random.pick(&alternatives)));
    let known = schema["properties"].as_object().cloned().unwrap_or_default();
    let odds = known.len().div_ceil(5).max(2);
    wanted.extend(known.keys().map(String::as_str).filter(|key| !alternatives.contains(key) && random.one_in(odds)));
    wanted.extend(wanted.clone().into_iter().flat_map(|key| names(&schema["dependentRequired"][key])));
    let mut members = Map::new();
    if schema["additionalProperties"] != false {
        for _ in 0..usize::from(schema.get("minProperties").is_some()) + random.below(depth.min(3) + 1) {
            let key = Some(text(random)).filter(|key| !known.contains_key(key));
            members.extend(key.map(|key| (key, instance(&schema["additionalProperties"], depth, random))));
        }
    }
    for (key, property) in known.iter().filter(|(key, _)| wanted.contains(&key.as_str())) {
        // Of the two ways to write a path, the text form gives back the list only where it is needed.
        let value = match instance(property, depth, random) {
            Value::Array(keys) if key == "path" => keys.into_iter().chain([json!("v1.2")]).collect(),
            value => value,
        };
        members.insert(key.clone(), value);
    }
    members.into()
}

/// Changes one thing somewhere in a document, which mostly breaks its shape.
pub fn mutate(value: &mut Value, random: &mut Random) {
    let mut children: Vec<&mut Value> = match value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(members) => members.values_mut().collect(),
        _ => Vec::new(),
    };
    if !children.is_empty() && !random.one_in(5) {
        let position = random.below(children.len());
        return mutate(children[position], random);
    }
    match (random.below(3), &mut *value) {
        (0, Value::Array(items)) => _ = items.pop(),
        (0, Value::Object(members)) if !members.is_empty() => {
            _ = members.remove(&random.pick(&members.keys().cloned().collect::<Vec<_>>()));
        }
        (1, Value::Array(items)) => items.push(instance(&Value::Null, 1, random)),
        (1, Value::Object(members)) => _ = members.insert(text(random), instance(&Value::Null, 1, random)),
        _ => *value = instance(&Value::Null, 1, random),
    }
}
