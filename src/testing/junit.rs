//! A report as JUnit XML, which CI services read.

use std::fmt::Write;

use super::{TestReport, TestResult};
use crate::model::printable;

impl TestReport {
    /// The results as JUnit XML: a suite for each table, in which a broken table is an error.
    pub fn junit(&self) -> String {
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        _ = writeln!(xml, "<testsuites name=\"coupes\" {}>", totals(&self.results));
        for results in self.results.chunk_by(|one, other| one.table == other.table) {
            let table = escaped(&results[0].table.display().to_string());
            _ = writeln!(xml, "  <testsuite name=\"{table}\" {}>", totals(results));
            results.iter().for_each(|result| xml += &case(result, &table));
            xml += "  </testsuite>\n";
        }
        xml + "</testsuites>\n"
    }
}

fn totals(results: &[TestResult]) -> String {
    let failed = results.iter().filter(|result| result.failure().is_some()).count();
    let broken = results.iter().filter(|result| result.name.is_none()).count();
    let time = results.iter().map(|result| result.time).sum::<std::time::Duration>().as_secs_f64();
    format!(r#"tests="{}" failures="{}" errors="{broken}" time="{time:.3}""#, results.len(), failed - broken)
}

fn case(result: &TestResult, table: &str) -> String {
    let (name, time) = (escaped(result.name.as_deref().unwrap_or("loading")), result.time.as_secs_f64());
    let start = format!(r#"    <testcase name="{name}" classname="{table}" file="{table}" time="{time:.3}""#);
    let Some(failure) = result.failure() else { return start + "/>\n" };
    let (element, code) = (if result.name.is_some() { "failure" } else { "error" }, failure.error.code());
    let message = escaped(&failure.error.diagnostics()[0].message);
    let body = format!("{}\n{}{}", failure.error, failure.diff, failure.steps);
    let body: String = body.lines().map(|line| escaped(line) + "\n").collect();
    format!("{start}>\n      <{element} type=\"{code}\" message=\"{message}\">{body}</{element}>\n    </testcase>\n")
}

/// One line of text, without what XML reserves or forbids.
fn escaped(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
