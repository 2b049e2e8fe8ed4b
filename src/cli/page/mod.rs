//! Self-contained web pages: data as JSON, and a fixed script that draws it.

mod charts;
mod interned;
mod recording;
mod sequence;

use std::{io, path::Path};

use coupes::{Run, Table, printable};
use serde::Serialize;

use super::{
    output::{Failure, note},
    simulate::Series,
};

/// The parts of one kind of page that are the same for every table.
struct Kind {
    body: &'static str,
    styles: &'static [&'static str],
    scripts: &'static [&'static str],
}

const RUN: Kind = Kind {
    body: include_str!("run.html"),
    styles: &[include_str!("run.css"), include_str!("cards.css")],
    scripts: &[include_str!("replay.js"), include_str!("cards.js"), include_str!("run.js")],
};

const CHARTS: Kind = Kind {
    body: include_str!("charts.html"),
    styles: &[include_str!("charts.css")],
    scripts: &[include_str!("charts.js")],
};

/// Performs the run on the table that was read from `source`, and writes the page that replays it.
pub fn write_run(path: &Path, source: &Path, table: Table, run: &Run) -> Result<(), Failure> {
    write(path, &RUN, &title(&table, source), &recording::record(table, run)?)
}

/// Writes the page that charts many games of the table that was read from `source`.
pub fn write_charts(path: &Path, source: &Path, table: &Table, series: &Series) -> Result<(), Failure> {
    write(path, &CHARTS, &title(table, source), &charts::charts(series))
}

fn title(table: &Table, source: &Path) -> String {
    let file = source.file_name().filter(|name| *name != "-").map_or("A table".into(), |name| name.to_string_lossy());
    printable(table.title().unwrap_or(&file)).into_owned()
}

fn write(path: &Path, kind: &Kind, title: &str, data: &impl Serialize) -> Result<(), Failure> {
    // With no `<` in it, no text can end the element that holds the data.
    let data = serde_json::to_string(data).map_err(io::Error::from)?.replace('<', "\\u003c");
    let page = format!(
        include_str!("page.html"),
        title = title.replace('&', "&amp;").replace('<', "&lt;"),
        style = [include_str!("page.css"), &kind.styles.concat()].concat(),
        body = kind.body,
        data = data,
        script = [include_str!("page.js"), &kind.scripts.concat()].concat(),
    );
    coupes::write_file(path, &page)?;
    note(&format!("wrote {}", printable(&path.display().to_string())));
    Ok(())
}
