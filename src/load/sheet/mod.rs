//! Decks in sheets, whether delimited text or a workbook: a header, then a card on each row.

mod archive;
mod clauses;
mod column;
mod delimited;
mod delimiter;
mod grid;
mod header;
mod number;
mod page;
mod quotes;
mod records;
mod top;
mod totals;
mod workbook;

pub use archive::Packaging;
pub use clauses::Clauses;
pub use delimited::read_delimited;
pub use delimiter::{has_usual_header, splits_into_cells};
pub use workbook::read_workbook;

use self::{grid::Grid, header::Column};
use crate::model::{Code, Item, Problem, Problems, Tree, limits};

/// A sheet's cards, as two lists with an object for each row.
pub struct Sheet {
    pub cards: Item,
    /// The cells that make the ids, as they are written: the id of `+1` is not `1`.
    pub id_cells: Item,
}

impl Sheet {
    pub fn new(tree: &mut Tree, mut grid: Grid, clauses: &Clauses, problems: &mut Problems) -> Result<Self, Problem> {
        let columns = header::take(tree, &mut grid, clauses)?;
        // A wide header above short rows makes far more fields than the file has cells.
        if columns.len().saturating_mul(grid.rows.len()) > grid.cell_count() + limits::CARDS {
            let message = format!("this sheet passes the limit of {} empty cells", limits::CARDS);
            return Err(Problem::new(Code::Limit, grid.rows[0].span, message));
        }
        totals::remove(tree, &mut grid, &columns, clauses)?;
        let id_columns: Vec<Column> = columns.iter().filter(|column| column.is_id).copied().collect();
        // Typing leaves a word or plain digits as written, and then the cards themselves will do.
        let may_change = |cell: Item| {
            let text = tree.node(cell).characters();
            number::truth(text).is_some() || (!text.starts_with(char::is_alphabetic) && !number::is_digits(text))
        };
        let ids_may_change = id_columns.iter().any(|column| grid.column(&grid.rows, column.position).any(may_change));
        let id_cells = ids_may_change.then(|| objects(tree, &grid, &id_columns));
        column::give_types(tree, &mut grid, &columns, clauses, problems)?;
        let cards = objects(tree, &grid, &columns);
        Ok(Self { cards, id_cells: id_cells.unwrap_or(cards) })
    }
}

fn objects(tree: &mut Tree, grid: &Grid, columns: &[Column]) -> Item {
    let (mut objects, mut members) = (Vec::with_capacity(grid.rows.len()), Vec::new());
    for row in &grid.rows {
        members.clear();
        for column in columns {
            members.extend([column.name, grid.cell(row, column.position)]);
        }
        objects.push(tree.object(row.span, &members));
    }
    tree.list(grid.file, &objects)
}
