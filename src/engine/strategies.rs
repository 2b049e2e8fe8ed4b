//! Giving a table a strategy from elsewhere.

use std::path::Path;

use super::{Since, Table};
use crate::{
    check::Addition,
    load::{self, Resolver},
    model::{Code, Error, Problem, Problems, with_deep_stack},
    syntax::{self, Form, Plans},
};

impl Table {
    /// What a bundled game's trained strategy is called.
    pub const TRAINED: &str = "trained";

    /// The names of its strategies.
    pub fn strategies(&self) -> impl Iterator<Item = &str> {
        self.shared.rules.strategies.keys().map(String::as_str)
    }

    /// The table with the one strategy of a text, under a name that errors use too. It is not saved with the table.
    ///
    /// ```
    /// use coupes::{Form, Table};
    ///
    /// let table = Table::open("hearts")?.with_strategy("low", "strategy a { weigh play by -card.number }", Form::Text)?;
    /// assert!(table.strategies().eq(["low"]));
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn with_strategy(&self, name: &str, source: &str, form: Form) -> Result<Self, Error> {
        self.with_addition(name, source, form, false)
    }

    /// The same from a file, under its path.
    pub fn with_strategy_file(&self, path: impl AsRef<Path>, resolver: &dyn Resolver) -> Result<Self, Error> {
        let path = path.as_ref();
        self.with_strategy(&path.display().to_string(), &load::read_text(path, resolver)?, Form::of(path))
    }

    /// The table with the strategy [`Table::TRAINED`], if it has the title of a bundled game that ships with one, and
    /// that suits its rules. A strategy of its own by that name stays.
    #[must_use]
    pub fn with_bundled_strategy(&self) -> Self {
        let bundled = self.title().and_then(load::trained_strategy);
        let bundled = bundled.filter(|_| !self.shared.rules.strategies.contains_key(Self::TRAINED));
        bundled
            .and_then(|source| self.with_strategy(Self::TRAINED, source, Form::Text).ok())
            .unwrap_or_else(|| self.clone())
    }

    pub(crate) fn with_addition(&self, name: &str, source: &str, form: Form, is_a_survey: bool) -> Result<Self, Error> {
        let mut ingredients = self.shared.ingredients();
        let loaded = with_deep_stack(|| {
            let (tree, mut problems) = (&mut ingredients.tree, Problems::default());
            let file = problems.keep(tree.add_file(name, source.to_owned()));
            let root = file.and_then(|file| syntax::read_table(tree, file, form, Plans::Shared, &mut problems));
            let root = root.ok_or_else(|| Error::new(tree, &problems.errors))?;
            ingredients.additions.push(Addition { name: name.to_owned(), root, is_a_survey });
            ingredients.table(problems)
        })?;
        self.retaken_on(loaded)
    }

    /// Brings another loading of the same table to this position.
    fn retaken_on(&self, loaded: Self) -> Result<Self, Error> {
        let ((start, moves), (mut table, _)) =
            (self.without_viewer().rewound(Since::History), loaded.rewound(Since::History));
        (table.machine.state.seed, table.machine.allowance) = (start.seed(), self.machine.allowance);
        table.machine.state.deal.clone_from(&start.machine.state.deal);
        for played in &moves {
            table.retake(played.as_deref())?;
        }
        if !table.stands_as(self) {
            let message = "this table's history no longer leads to its position, so it cannot take a strategy";
            return Err(Problem::unplaced(Code::History, message).into());
        }
        table.view_as(self.viewer())?;
        table.watch(self.detail);
        table.namesakes.clone_from(&self.namesakes);
        Ok(table)
    }
}
