//! Follows a table's includes.

use std::path::{Path, PathBuf};

use super::{
    bundled::{DECKS, tables},
    contents::Contents,
    deck::{Deck, Supply},
    files::{Resolver, decode, unreadable},
    merge::Merger,
    product,
    sizes::{Sizes, WorkOut},
};
use crate::{
    model::{Code, Item, OrderedSet, Problem, Problems, Set, Shape, Span, Tree, descend, limits, quoted},
    syntax::{self, Form, Plans},
};

/// Reads the table in `file`, whose includes are found beside `path`. It also gives the settings that have shaped it.
pub fn load(
    tree: &mut Tree,
    (file, form): (Span, Form),
    path: &Path,
    resolver: &dyn Resolver,
    work_out: WorkOut<'_>,
    problems: &mut Problems,
) -> Option<(Item, OrderedSet<String>)> {
    let open = vec![(resolver.identify(path), None)];
    let (seen, tables, supply) = Default::default();
    let mut loader = Loader { tree, resolver, problems, open, seen, tables, files: 0, supply };
    // Any table may give the settings that shape another, so all are read before any is built.
    let source = loader.source(file, path, form).filter(|_| !loader.problems.failed())?;
    let mut sizes = Sizes::new(loader.tree, &loader.tables, work_out, loader.problems);
    let table = loader.table(&source, &mut sizes).filter(|_| !loader.problems.failed())?;
    Some((table, sizes.read))
}

/// A table as its file has it.
struct Source {
    own: Item,
    folder: PathBuf,
    includes: Vec<Include>,
}

enum Include {
    Table(Source),
    Deck(Item),
}

struct Loader<'a> {
    tree: &'a mut Tree,
    resolver: &'a dyn Resolver,
    problems: &'a mut Problems,
    /// The tables being read, each with the include that led to it.
    open: Vec<(PathBuf, Option<Span>)>,
    seen: Set<PathBuf>,
    /// Those that have been read, each after all that it includes.
    tables: Vec<Item>,
    files: usize,
    supply: Supply,
}

impl Loader<'_> {
    fn source(&mut self, file: Span, path: &Path, form: Form) -> Option<Source> {
        let own = syntax::read_table(self.tree, file, form, Plans::Shared, self.problems)?;
        let (folder, mut includes) = (path.parent().unwrap_or(Path::new("")), Vec::new());
        for include in self.tree.children(self.tree.node(own).at("include").item).to_vec() {
            self.files += 1;
            if self.files > limits::INCLUDES {
                let message = format!("the table passes the limit of {} includes", limits::INCLUDES);
                self.problems.add(Problem::new(Code::Limit, include.span, message));
                return None;
            } else if include.shape() == Shape::Text {
                includes.extend(descend(|| self.included_table(include, folder)).map(Include::Table));
            } else {
                includes.push(Include::Deck(include));
            }
        }
        self.tables.push(own);
        Some(Source { own, folder: folder.to_owned(), includes })
    }

    fn table(&mut self, source: &Source, sizes: &mut Sizes<'_>) -> Option<Item> {
        let own = sizes.table(self.tree, source.own, self.problems)?;
        if self.tree.node(own).get("include").is_none() {
            return Some(own);
        }
        let (mut tables, mut decks) = (Vec::new(), Vec::new());
        for include in &source.includes {
            match include {
                Include::Table(table) => tables.extend(descend(|| self.table(table, sizes))),
                Include::Deck(request) => decks.extend(self.deck(*request, &source.folder, sizes)),
            }
        }
        (!self.problems.failed()).then(|| Merger::merge(self.tree, &tables, own, decks, self.problems))
    }

    /// Reads the file that `name` gives, or else the bundled one of that name, and says whether it is bundled.
    fn file(&mut self, name: Item, path: &Path, bundled: &[(&str, &str)]) -> Option<(Vec<u8>, bool)> {
        let written = self.tree.node(name).characters();
        let file = match (self.resolver.read(path), bundled.iter().find(|(known, _)| *known == written)) {
            (Ok(bytes), _) => Ok((bytes, false)),
            (Err(_), Some(&(_, source))) => Ok((source.into(), true)),
            (Err(error), None) if written.contains('.') => Err(unreadable(path, &error)),
            (Err(error), None) => {
                Err(unreadable(path, &error).suggest(written, bundled.iter().map(|(known, _)| known)))
            }
        };
        self.keep(name, file)
    }

    /// A problem with a file as a whole is shown where the file is named.
    fn keep<T>(&mut self, name: Item, result: Result<T, Problem>) -> Option<T> {
        self.problems.keep(
            result.map_err(|problem| if problem.labels.is_empty() { problem.also(name.span, "") } else { problem }),
        )
    }

    /// The path by which errors name a file.
    fn shown(&self, name: Item, path: &Path, bundled: bool) -> PathBuf {
        if bundled { self.tree.node(name).characters().into() } else { path.to_owned() }
    }

    fn included_table(&mut self, name: Item, folder: &Path) -> Option<Source> {
        let path = folder.join(self.tree.node(name).characters());
        let identity = self.resolver.identify(&path);
        if let Some(first) = self.open.iter().position(|(open, _)| *open == identity) {
            let problem = Problem::new(
                Code::Include,
                name.span,
                format!("{} includes itself", quoted(&path.display().to_string())),
            );
            let steps = self.open[first + 1..].iter().filter_map(|(_, span)| *span).take(5);
            self.problems
                .add(steps.fold(problem.label("this closes the cycle"), |problem, span| {
                    problem.also(span, "by way of this")
                }));
            return None;
        } else if !self.seen.insert(identity.clone()) {
            // Two includes may share a third, which counts once.
            return None;
        }
        let (bytes, bundled) = self.file(name, &path, &tables().collect::<Vec<_>>())?;
        let shown = self.shown(name, &path, bundled).display().to_string();
        let file = decode(self.tree, &shown, bytes);
        let file = self.keep(name, file)?;
        self.open.push((identity, Some(name.span)));
        let table = self.source(file, &path, if bundled { Form::Text } else { Form::of(&path) });
        self.open.pop();
        table
    }

    fn deck(&mut self, request: Item, folder: &Path, sizes: &mut Sizes<'_>) -> Option<Deck> {
        let request = sizes.request(self.tree, request, self.problems)?;
        let contents = match self.tree.node(request).get("deck").map(|name| name.item) {
            None => Contents::Values(self.problems.keep(product::cards(
                self.tree,
                request,
                limits::CARDS - self.supply.total,
            ))?),
            Some(name) => {
                let path = folder.join(self.tree.node(name).characters());
                let (bytes, bundled) = self.file(name, &path, &DECKS)?;
                let shown = self.shown(name, &path, bundled);
                let contents = Contents::read(self.tree, &shown, bytes, request, self.problems);
                self.keep(name, contents)?
            }
        };
        let mut deck = Deck::new(self.tree, contents, request, &mut self.supply, self.problems);
        if let Some(condition) = self.tree.node(request).get("condition").map(|condition| condition.item) {
            sizes.thin(self.tree, &mut deck, condition, self.problems)?;
        }
        // A deck's cards may carry plans, so they are checked as a table's would be.
        let planned = deck.cards.iter().filter(|[_, card]| self.tree.node(*card).plan().is_some());
        let planned: Vec<Item> = planned.map(|[_, card]| *card).collect();
        let table = [self.tree.text(request.span, "house"), self.tree.list(request.span, &planned)];
        let table = self.tree.object(request.span, &table);
        syntax::check_table(self.tree, table, self.problems).then_some(deck)
    }
}
