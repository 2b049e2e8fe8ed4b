//! The two forms, the formatter and the schemas.

use coupes::{Code, Form, Schema, Table, format};
use serde_json::{Value, json};

use crate::{
    generate::{self, Random, Size, seeds},
    support::meaning,
};

#[track_caller]
fn converted(source: &str, from: Form, to: Form) -> String {
    format("generated", source, from, to).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

#[test]
fn json_to_text_to_json_is_the_identity() {
    for seed in seeds(1_500) {
        let document = generate::document(&mut Random::new(seed));
        let text = converted(&document.to_string(), Form::Json, Form::Text);
        let json = converted(&text, Form::Text, Form::Json);
        assert_eq!(serde_json::from_str::<Value>(&json).unwrap(), document, "seed {seed}\n{text}");
        assert_eq!(converted(&text, Form::Text, Form::Text), text, "seed {seed}");
        assert_eq!(converted(&json, Form::Json, Form::Json), json, "seed {seed}");
    }
}

/// Puts numbered comments at spaces and line ends, wherever that leaves the meaning as it is.
fn commented(source: &str, form: Form, random: &mut Random) -> (String, Vec<String>) {
    let (mut text, mut comments, expected) = (source.to_owned(), Vec::new(), meaning(source, form));
    for number in 0..8 {
        let gaps: Vec<usize> =
            text.match_indices([' ', '\n']).map(|(position, _)| position).chain([0, text.len()]).collect();
        let (position, words) = (random.pick(&gaps), format!("note-{number}"));
        let comment = match (form, random.below(3)) {
            (Form::Text, 0) => format!("\n\n# {words}\n\n"),
            (Form::Text, _) => format!(" # {words}\n"),
            (Form::Json, 0) => format!(" /* {words} */"),
            (Form::Json, _) => format!(" // {words}\n"),
        };
        let candidate = [&text[..position], &comment, &text[position..]].concat();
        match format("commented", &candidate, form, Form::Json) {
            Ok(_) if meaning(&candidate, form) == expected => (text, ()) = (candidate, comments.push(words)),
            Err(error) if error.diagnostics()[0].places.is_empty() => panic!("{error}\n{candidate}"),
            _ => {}
        }
    }
    (text, comments)
}

#[test]
fn formatting_is_idempotent_and_keeps_meaning_and_comments() {
    let mut kept = 0;
    for seed in seeds(150) {
        let mut random = Random::new(seed);
        let (source, form) = match seed % 5 {
            0 => (random.pick(coupes::games()).source.to_owned(), Form::Text),
            1 => (generate::game(&mut random, Size { numbers: 3, suits: 2, copies: 1 }), Form::Text),
            2 => (format!("{:#}", generate::document(&mut random)), Form::Json),
            _ => (converted(&generate::document(&mut random).to_string(), Form::Json, Form::Text), Form::Text),
        };
        let (source, comments) = commented(&source, form, &mut random);
        for to in [Form::Json, Form::Text] {
            let once = converted(&source, form, to);
            let twice = converted(&once, to, to);
            assert!(once == twice, "seed {seed}\n{}", similar::TextDiff::from_lines(&once, &twice).unified_diff());
            assert_eq!(meaning(&once, to), meaning(&source, form), "seed {seed}");
            assert!(comments.iter().all(|words| once.matches(words).count() == 1), "seed {seed}\n{once}");
        }
        kept += comments.len();
    }
    assert!(kept > 800);
}

fn validator(schema: Schema) -> jsonschema::Validator {
    jsonschema::draft202012::new(&serde_json::from_str(&schema.text()).unwrap()).unwrap()
}

fn has_the_right_shape(table: &Value) -> bool {
    let is_shape = |found: &coupes::Diagnostic| matches!(found.code, Code::Schema | Code::Version);
    !Table::from_json(&table.to_string()).is_err_and(|error| error.diagnostics().iter().any(is_shape))
}

#[test]
fn the_schema_and_the_loader_accept_the_same_tables() {
    let (validator, mut verdicts) = (validator(Schema::Table), [0, 0]);
    for seed in seeds(2_000) {
        let mut random = Random::new(seed);
        let mut table = generate::document(&mut random);
        if !random.one_in(4) {
            generate::mutate(&mut table, &mut random);
        }
        let valid = validator.is_valid(&table);
        assert_eq!(has_the_right_shape(&table), valid, "seed {seed}\n{table}");
        verdicts[usize::from(valid)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 400), "{verdicts:?}");
}

#[test]
fn the_schemas_of_a_card_and_a_plan_agree_with_the_loader() {
    let (cards, plans) = (validator(Schema::Card), validator(Schema::Plan));
    for seed in seeds(200) {
        let mut random = Random::new(seed);
        let mut written = generate::house(&mut random, true)["cards"]["a"].take();
        generate::mutate(&mut written, &mut random);
        let accepted = has_the_right_shape(&json!({"cards": {"a": written}}));
        assert_eq!(cards.is_valid(&written), accepted, "{written}");
        assert_eq!(written["plan"].is_null() || plans.is_valid(&written["plan"]), accepted, "{written}");
    }
}

#[test]
fn content_comes_back_as_it_went_in() {
    let content = r#"{ "z": 123456789012345678901234567890, "a": [1.50, 1e400, "♣︎\u0000"], "plan": null }"#;
    let table = Table::from_json(&format!(r#"{{"cards": {{"odd": {content}}}, "house": ["odd"]}}"#)).unwrap();
    let json = table.to_json().unwrap();
    assert!(json.contains(content), "{json}");
    assert!(converted(&converted(&json, Form::Json, Form::Text), Form::Text, Form::Json).contains(content));
}

#[test]
fn words_that_could_run_together_stay_apart() {
    let plans = ["score 1 for (a in b)", "ask a as text among (each b in c) where a", "again tricks"];
    for text in plans.map(|plan| format!("plan p {{ {plan} }}\n")) {
        assert_eq!(converted(&converted(&text, Form::Text, Form::Json), Form::Json, Form::Text), text);
    }
}

#[test]
fn flat_fields_mean_the_same_however_they_are_spaced() {
    let values =
        ["0", "07", "12", "1.5", "-3", "1e3", "2C", "null", "true", "♥", "a-b", r#""""#, r#""a, b: c""#, r#""(x)""#];
    for value in values {
        let card = |source: String| crate::support::meaning(&source, coupes::Form::Text);
        assert_eq!(card(format!("card c (a: {value}, é: {value})")), card(format!("card c (\na:{value}\né:{value})")));
    }
    for fields in ["a: 1, b", r#"a: "x" "y""#, "a: b c", "a: ", "a: —"] {
        assert!(coupes::Table::from_text(&format!("card c ({fields})")).is_err(), "{fields}");
    }
}
