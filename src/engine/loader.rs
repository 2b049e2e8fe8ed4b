//! From bytes to a table.

use std::path::Path;

use super::{Table, assembly::Ingredients, faults::mid_game, sizing};
use crate::{
    load::{self, Disk, NoFiles, Resolver},
    model::{Error, Item, OrderedSet, Problems, Span, Tree, with_deep_stack},
    run::Backend,
    syntax::Form,
};

/// Loads tables, with the caller's settings and the caller's source of included files.
///
/// ```
/// let table = coupes::Loader::new().set("draw", "1").open("klondike")?;
/// assert_eq!(table.title(), Some("Klondike"));
/// # Ok::<(), coupes::Error>(())
/// ```
#[derive(Clone)]
pub struct Loader<'r> {
    resolver: &'r dyn Resolver,
    settings: Vec<(String, String)>,
    fields: Vec<(String, String)>,
    backend: Option<Backend>,
    /// The test whose position is laid over the table.
    given: Option<String>,
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'r> Loader<'r> {
    /// A loader that reads from the file system.
    pub fn new() -> Self {
        Self::with_resolver(&Disk)
    }

    /// A loader that reads every file through `resolver`.
    pub fn with_resolver(resolver: &'r dyn Resolver) -> Self {
        Self { resolver, settings: Vec::new(), fields: Vec::new(), backend: None, given: None }
    }

    /// Changes one of the table's declared settings, or a card's field, as `smith.cost`. A table in mid-game refuses it.
    #[must_use]
    pub fn set(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        let changes = if name.contains('.') { &mut self.fields } else { &mut self.settings };
        changes.push((name, value.into()));
        self
    }

    /// Says what runs the table's plans, in place of [`Backend::from_environment`].
    #[must_use]
    pub fn backend(mut self, backend: Backend) -> Self {
        self.backend = Some(backend);
        self
    }

    /// Starts from the position that one of the table's tests gives.
    pub(crate) fn given(self, test: &str) -> Self {
        Self { given: Some(test.to_owned()), ..self }
    }

    /// Loads a file, in the form that its extension gives; or, if there is none, the bundled game of that name.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Table, Error> {
        let path = path.as_ref();
        let (bytes, form) = load::read_table(path, self.resolver)?;
        self.read(path, bytes, form)
    }

    /// Loads a table from memory. Errors name it `path`, and its includes are found beside that.
    pub fn read(&self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>, form: Form) -> Result<Table, Error> {
        let backend = self.backend.map_or_else(Backend::from_environment, Ok)?;
        with_deep_stack(|| {
            let (path, mut tree, mut problems) = (path.as_ref(), Tree::default(), Problems::default());
            let file = problems.keep(load::decode(&mut tree, &path.display().to_string(), bytes.into()));
            let loaded = file.and_then(|file| self.load(&mut tree, (file, form), path, &mut problems));
            let (root, shaping) = loaded.ok_or_else(|| Error::new(&tree, &problems.errors))?;
            let settings = self.settings.clone();
            let table =
                Ingredients { tree, root, settings, shaping, additions: Vec::new(), backend }.table(problems)?;
            let is_changed = !self.settings.is_empty() || !self.fields.is_empty();
            if is_changed && !table.is_opening() && self.given.is_none() {
                return Err(mid_game("settings").into());
            }
            Ok(table)
        })
    }

    fn load(
        &self,
        tree: &mut Tree,
        file: (Span, Form),
        path: &Path,
        problems: &mut Problems,
    ) -> Option<(Item, OrderedSet<String>)> {
        let work_out =
            |tree: &Tree, table: Item, problems: &mut Problems| sizing::work_out(tree, table, &self.settings, problems);
        let (mut root, shaping) = load::load(tree, file, path, self.resolver, &work_out, problems)?;
        for (name, value) in &self.fields {
            root = problems.keep(load::set_field(tree, root, name, value))?;
        }
        Some((self.given.as_ref().map_or(Some(root), |test| load::lay_over(tree, root, test, problems))?, shaping))
    }
}

impl Table {
    /// Loads a file, or the bundled game of that name. [`Loader`] has more ways.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Loader::new().open(path)
    }

    /// Loads JSON. It can include bundled decks and games, and no files.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        Loader::with_resolver(&NoFiles).read("<json>", json, Form::Json)
    }

    /// Loads the text form. It can include bundled decks and games, and no files.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        Loader::with_resolver(&NoFiles).read("<text>", text, Form::Text)
    }
}
