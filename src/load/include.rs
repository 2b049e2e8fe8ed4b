//! Follows a table's includes.

use std::path::{Path, PathBuf};

use super::{
    bundled::{DECKS, games},
    contents::Contents,
    deck::{Deck, Supply},
    files::{Resolver, decode, unreadable},
    merge::Merger,
    product,
};
use crate::{
    model::{Code, Item, Problem, Problems, Set, Shape, Span, Tree, descend, limits, quoted},
    syntax::{self, Form, Plans},
};

/// Reads the table in `file`, whose includes are found beside `path`.
pub fn load(
    tree: &mut Tree,
    file: Span,
    path: &Path,
    form: Form,
    resolver: &dyn Resolver,
    problems: &mut Problems,
) -> Option<Item> {
    let mut loader = Loader {
        tree,
        resolver,
        problems,
        open: Vec::new(),
        seen: Set::default(),
        files: 0,
        supply: Supply::default(),
    };
    loader.open.push((resolver.identify(path), None));
    loader.table(file, path, form).filter(|_| !loader.problems.failed())
}

struct Loader<'a> {
    tree: &'a mut Tree,
    resolver: &'a dyn Resolver,
    problems: &'a mut Problems,
    /// The tables being read, each with the include that led to it.
    open: Vec<(PathBuf, Option<Span>)>,
    seen: Set<PathBuf>,
    files: usize,
    supply: Supply,
}

impl Loader<'_> {
    fn table(&mut self, file: Span, path: &Path, form: Form) -> Option<Item> {
        let own = syntax::read_table(self.tree, file, form, Plans::Shared, self.problems)?;
        let Some(includes) = self.tree.node(own).get("include") else { return Some(own) };
        let includes = self.tree.children(includes.item).to_vec();
        let folder = path.parent().unwrap_or(Path::new(""));
        let (mut tables, mut decks) = (Vec::new(), Vec::new());
        for include in includes {
            self.files += 1;
            if self.files > limits::INCLUDES {
                self.problems.add(Problem::new(
                    Code::Limit,
                    include.span,
                    format!("the table passes the limit of {} includes", limits::INCLUDES),
                ));
                return None;
            } else if include.shape() == Shape::Text {
                tables.extend(descend(|| self.included_table(include, folder)));
            } else {
                decks.extend(self.deck(include, folder));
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

    fn included_table(&mut self, name: Item, folder: &Path) -> Option<Item> {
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
        let (bytes, bundled) =
            self.file(name, &path, &games().iter().map(|game| (game.name, game.source)).collect::<Vec<_>>())?;
        let shown = self.shown(name, &path, bundled).display().to_string();
        let file = decode(self.tree, &shown, bytes);
        let file = self.keep(name, file)?;
        self.open.push((identity, Some(name.span)));
        let table = self.table(file, &path, if bundled { Form::Text } else { Form::of(&path) });
        self.open.pop();
        table
    }

    fn deck(&mut self, request: Item, folder: &Path) -> Option<Deck> {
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
        let deck = Deck::new(self.tree, contents, request, &mut self.supply, self.problems);
        // A deck's cards may carry plans, so they are checked as a table's would be.
        let planned = deck.cards.iter().filter(|[_, card]| self.tree.node(*card).plan().is_some());
        let planned: Vec<Item> = planned.map(|[_, card]| *card).collect();
        let table = [self.tree.text(request.span, "house"), self.tree.list(request.span, &planned)];
        let table = self.tree.object(request.span, &table);
        syntax::check_table(self.tree, table, self.problems).then_some(deck)
    }
}
