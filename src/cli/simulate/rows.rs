//! Each game as a row of CSV.

use std::io;

use coupes::{Results, Row, Statistics};

use super::series::Series;

/// Text that a spreadsheet would take for a formula goes after an apostrophe.
fn text(cell: &str) -> String {
    let is_a_formula = cell.trim_start().starts_with(['=', '+', '-', '@']) && cell.parse::<f64>().is_err();
    if is_a_formula || cell.starts_with(['\t', '\r']) { format!("'{cell}") } else { cell.to_owned() }
}

/// Its cells, each after the name of its column.
fn cells(series: &Series, statistics: &Statistics, row: &Row) -> Vec<(String, String)> {
    let result = Results::ALL.into_iter().find(|&(result, _)| result == row.result).map_or("", |(_, name)| name);
    let winners = Vec::from_iter(row.winners.iter().map(|&seat| statistics.seats[seat].name.as_str())).join(" ");
    let own = [
        ("seed", row.seed.to_string()),
        ("result", result.to_owned()),
        ("winners", winners),
        ("moves", row.moves.to_string()),
    ];
    let mut cells = own.map(|(column, cell)| (column.to_owned(), cell)).to_vec();
    for (number, seat) in statistics.seats.iter().enumerate() {
        let count = statistics.seating.len();
        cells.push((
            format!("bot[{}]", seat.name),
            statistics.seating[(number + count - row.rotation) % count].to_string(),
        ));
        cells.extend(series.is_scored.then(|| (format!("score[{}]", seat.name), row.scores[number].to_string())));
    }
    for (measure, value) in statistics.measures.iter().zip(&row.measures) {
        cells.push((measure.name.clone(), value.map(|value| value.to_string()).unwrap_or_default()));
    }
    cells
}

pub fn as_csv(series: &Series) -> io::Result<String> {
    let named = |statistics: &Statistics| {
        Vec::from_iter(statistics.rows.iter().take(1).flat_map(|row| cells(series, statistics, row)))
    };
    // A setting may add seats, so the batch with most columns names them.
    let widest = series.batches.iter().map(|batch| named(&batch.statistics)).max_by_key(Vec::len).unwrap_or_default();
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer
        .write_record(series.varied.iter().chain(widest.iter().map(|(column, _)| column)).map(|column| text(column)))?;
    for batch in &series.batches {
        for row in &batch.statistics.rows {
            let mut cells = cells(series, &batch.statistics, row).into_iter().peekable();
            let filled = widest.iter().map(|(column, _)| cells.next_if(|(own, _)| own == column).unwrap_or_default().1);
            writer.write_record(batch.value.iter().cloned().chain(filled).map(|cell| text(&cell)))?;
        }
    }
    String::from_utf8(writer.into_inner().map_err(|error| error.into_error())?).map_err(io::Error::other)
}
