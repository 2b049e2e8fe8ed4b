//! Names a sheet's columns, and leaves only the rows below its header.

use super::{
    Clauses,
    grid::{Grid, is_filled},
    number::is_digits,
    top::Top,
};
use crate::model::{Code, Item, Map, Problem, Set, Span, Tree, plural, quoted, same_name};

#[derive(Clone, Copy)]
pub struct Column {
    pub name: Item,
    pub position: usize,
    pub is_id: bool,
}

pub fn take(tree: &mut Tree, grid: &mut Grid, clauses: &Clauses) -> Result<Vec<Column>, Problem> {
    // Text that is copied from a README or a chat comes with its code fence.
    grid.keep_rows(|_, cells| cells.len() > 1 || !tree.node(cells[0]).characters().starts_with("```"));
    let position = match (clauses.header, &clauses.columns) {
        (Some((number, span)), _) => {
            let position = grid.rows.iter().position(|row| row.number as u64 == number);
            Some(
                position
                    .ok_or_else(|| Problem::new(Code::Include, span, format!("row {number} of the sheet is empty")))?,
            )
        }
        (None, Some(_)) => None,
        (None, None) if grid.rows.is_empty() => {
            return Err(Problem::new(Code::Include, grid.file, "the deck is empty, without even a header row"));
        }
        (None, None) => Some(Top::new(tree, grid, clauses).header()?),
    };
    let header = position.and_then(|position| grid.rows.drain(..=position).next_back());
    let written = header.as_ref().map_or(Vec::new(), |row| grid.cells(row).to_vec());
    remove_repeats(tree, grid, &written);
    let (names, span) = match (&clauses.columns, header) {
        (None, Some(row)) => (written, row.span),
        (given, _) => (given.clone().unwrap_or_default(), clauses.span),
    };
    let mut columns = columns(tree, &names)?;
    check_unnamed(tree, grid, &names, span, clauses)?;
    for (name, asked) in &clauses.wanted {
        let text = |column: &Column| tree.node(column.name).characters();
        let exact = columns.iter().position(|column| text(column) == name);
        let Some(found) = exact.or_else(|| columns.iter().position(|column| same_name(text(column), name))) else {
            return Err(Problem::new(Code::Include, span, format!("the sheet has no column {}", quoted(name)))
                .label("if this is not the header, add `header` or `columns`")
                .also(*asked, "asked for here")
                .suggest(name, columns.iter().map(text)));
        };
        columns[found].is_id |= clauses.ids.contains(name);
    }
    Ok(columns)
}

/// A header comes again where exports were joined, or at the top of each printed page.
fn remove_repeats(tree: &Tree, grid: &mut Grid, header: &[Item]) {
    let text = |cell: &Item| tree.node(*cell).characters();
    if header.iter().filter(|&&name| is_filled(name)).count() > 1 {
        grid.keep_rows(|_, cells| !cells.iter().map(text).eq(header.iter().map(text)));
    }
}

fn columns(tree: &mut Tree, names: &[Item]) -> Result<Vec<Column>, Problem> {
    let has_plan = names.iter().any(|&name| tree.node(name).characters() == "plan");
    let (mut columns, mut seen) = (Vec::new(), Map::default());
    for (position, &cell) in names.iter().enumerate() {
        let written = tree.node(cell).characters();
        let name = if !has_plan && same_name(written, "plan") { "plan" } else { written }.to_owned();
        if name.is_empty() {
            continue;
        }
        columns.push(Column { name: tree.text(cell.span, &name), position, is_id: false });
        if let Some(first) = seen.insert(name.clone(), cell.span) {
            return Err(Problem::twice(format!("the column {}", quoted(&name)), first, cell.span)
                .help("rename one, or name the columns with `header` and `columns`"));
        }
    }
    Ok(columns)
}

/// Refuses a cell that would be lost. An empty name in `columns` is text, and so leaves its column out on purpose.
fn check_unnamed(tree: &Tree, grid: &Grid, names: &[Item], header: Span, clauses: &Clauses) -> Result<(), Problem> {
    let first_named = names.iter().position(|&name| is_filled(name)).unwrap_or(0);
    let index = first_named.checked_sub(1).filter(|&position| is_index(tree, grid, position));
    for row in &grid.rows {
        for (position, &cell) in grid.cells(row).iter().enumerate() {
            if is_filled(cell) && !names.get(position).is_some_and(|&name| is_filled(name)) && index != Some(position) {
                let count = plural(names.iter().filter(|&&name| is_filled(name)).count(), "column");
                let (label, help) = match clauses.columns {
                    Some(_) => (format!("this names {count}"), r#"name every column in `columns`; "" leaves one out"#),
                    None => (
                        format!("this is read as the header, with {count}"),
                        "name every column and quote cells that hold the delimiter, or give the right row with `header`",
                    ),
                };
                return Err(Problem::new(Code::Include, cell.span, "this cell is under no column's name")
                    .also(header, label)
                    .help(help));
            }
        }
    }
    Ok(())
}

/// Whether a column only numbers the rows, as a data frame's export does.
fn is_index(tree: &Tree, grid: &Grid, position: usize) -> bool {
    let numbers = grid.column(&grid.rows, position).map(|cell| tree.node(cell).characters());
    let mut seen = Set::default();
    // The numbering starts again where frames were joined.
    numbers.clone().all(is_digits) && (numbers.clone().next() == Some("0") || { numbers }.all(|text| seen.insert(text)))
}
