//! Runs what the manual shows, and the examples.

use std::{fs, path::PathBuf};

use coupes::{Disk, Form, Loader, Run, Table, Tester};
use serde_json::{Value, json};

use crate::support::{Folder, meaning, repository};

fn files(folder: &str, extensions: &[&str]) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|found| extensions.iter().any(|wanted| found == *wanted)))
        .collect()
}

#[test]
fn every_table_in_the_manual_loads_and_paired_forms_mean_the_same() {
    let mut pairs = 0;
    for page in [files("", &["md"]), files("docs", &["md"])].concat() {
        let text = fs::read_to_string(&page).unwrap();
        let pieces: Vec<&str> = text.split("```").collect();
        for (position, block) in pieces.iter().enumerate().skip(1).step_by(2) {
            let (source, form) = match block.split_once('\n') {
                Some(("coupes", source)) => (source, Form::Text),
                Some(("json", source)) => (source, Form::Json),
                _ => continue,
            };
            // Its includes are found among the examples.
            let table = Loader::with_resolver(&Disk).read(repository("examples/manual"), source, form);
            let warnings = table.unwrap_or_else(|error| panic!("{}: {error}\n{source}", page.display())).warnings();
            assert_eq!(warnings, [], "{source}");
            let follows = form == Form::Json && position > 2 && pieces[position - 1].trim().is_empty();
            if let Some(text_form) = follows.then(|| pieces[position - 2].strip_prefix("coupes\n")).flatten() {
                assert_eq!(meaning(text_form, Form::Text), meaning(source, form), "{}", page.display());
                pairs += 1;
            }
        }
    }
    assert!(pairs >= 3);
}

#[test]
fn each_construct_of_the_reference_means_the_same_in_both_forms() {
    let (page, mut heading, mut rows) = (fs::read_to_string(repository("docs/language.md")).unwrap(), "", 0);
    for line in page.lines() {
        let cells: Vec<&str> = line.split('|').map(|cell| cell.trim().trim_matches('`')).collect();
        match cells[..] {
            ["", sort, "JSON", ..] => heading = sort,
            ["", text, written, ..] if !heading.is_empty() && text != "---" => {
                let written: Value = serde_json::from_str(written).unwrap();
                let (text, table) = match heading {
                    "Plan" => (format!("plan p {{ {text} }}"), json!({"definitions": {"p": {"plan": written}}})),
                    "Value" => (format!("let v = {text}"), json!({"definitions": {"v": {"value": written}}})),
                    _ => (text.to_owned(), written),
                };
                assert_eq!(meaning(&text, Form::Text), meaning(&table.to_string(), Form::Json));
                rows += 1;
            }
            [""] => heading = "",
            _ => {}
        }
    }
    assert!(rows > 80);
}

#[test]
fn the_examples_are_formatted_and_run_through_and_back() {
    for path in files("examples", &["json", "coupes"]) {
        let (source, form) = (fs::read_to_string(&path).unwrap(), Form::of(&path));
        assert_eq!(coupes::format("example", &source, form, form).unwrap(), source, "{}", path.display());
        let mut table = Table::open(&path).unwrap();
        let opening = table.to_json().unwrap();
        Run { reverse: true, ..Run::default() }.perform(&mut table, |_| Ok::<_, coupes::Error>(())).unwrap();
        assert_eq!((table.to_json().unwrap(), table.warnings()), (opening, Vec::new()));
    }
}

#[test]
fn the_tests_that_the_manual_shows_pass() {
    let folder = Folder::new();
    for page in ["language", "recipes", "testing"] {
        let text = fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap();
        let tables = text.split("```").filter_map(|block| block.strip_prefix("coupes\n"));
        for (number, table) in tables.filter(|table| table.contains("moves:")).enumerate() {
            folder.write(&format!("{page}-{number}.coupes"), table);
            assert_eq!(Table::from_text(table).unwrap().lints(), [], "{table}");
        }
    }
    let report = Tester::default().run(&[folder.path("")]);
    let failures: Vec<_> =
        report.results.iter().filter_map(|result| result.failure()).map(|failure| &failure.error).collect();
    assert!(failures.is_empty() && report.results.len() > 15, "{failures:#?}");
}
