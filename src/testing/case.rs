//! One test: reading it from its table, and setting up its run.

use std::{ops::Range, path::Path};

use crate::{
    engine::{Detail, Loader, Run, Table, recorded_moves, split_moves},
    load::{Resolver, read_text},
    model::{Code, Error, Map, Node, Problem, Span, quoted},
    report::{Style, trace},
};

/// The name of the one test that a table with no `tests` has.
const WHOLE_RUN: &str = "whole run";

/// A test as its table writes it.
#[derive(Clone, Copy)]
pub struct Case<'t> {
    pub name: &'t str,
    /// Its keys. The whole run has none.
    pub keys: Node<'t>,
    table: &'t Table,
}

/// A test that is ready to run, as often as is needed.
pub struct Trial {
    pub start: Table,
    pub run: Run,
}

impl<'t> Case<'t> {
    pub fn all(table: &'t Table) -> Result<Vec<Self>, Error> {
        let Some(tests) = table.root().get("tests") else {
            return Ok(vec![Self { name: WHOLE_RUN, keys: table.root().at("tests"), table }]);
        };
        let cases: Vec<Self> =
            tests.items().map(|keys| Self { name: keys.at("name").characters(), keys, table }).collect();
        let mut named: Map<&str, Span> = Map::default();
        for case in &cases {
            if let Some(first) = named.insert(case.name, case.span()) {
                let problem = Problem::twice(format!("the test name {}", quoted(case.name)), first, case.span());
                return Err(table.located(problem));
            }
        }
        Ok(cases)
    }

    pub fn span(self) -> Span {
        self.keys.at("name").span()
    }

    pub fn has_snapshot(self) -> bool {
        self.keys.get("expect").is_none() && self.keys.get("refuses").is_none()
    }

    /// How much of each step its snapshot tells.
    pub fn detail(self) -> Detail {
        if self.keys.flag("explain") { Detail::Reasons } else { Detail::Effects }
    }

    /// `path` is the table's. Settings and positions change what is compiled, so a test that has either loads it again.
    pub fn prepare(self, path: &Path, resolver: &dyn Resolver) -> Result<Trial, Error> {
        let (settings, is_given) = (self.keys.at("set").members(), self.keys.get("given").is_some());
        let mut start = if settings.len() == 0 && !is_given {
            self.table.clone()
        } else {
            let loader = settings.fold(Loader::with_resolver(resolver), |loader, (name, value)| {
                loader.set(name.characters(), value.characters())
            });
            if is_given { loader.given(self.name) } else { loader }.open(path)?
        };
        if let Some(most) = self.number("maxSteps")? {
            start.set_max_steps(most);
        }
        self.number("seed")?.filter(|_| !is_given).map(|seed| start.set_seed(seed)).transpose()?;
        self.keys.at("deal").text().map(|deal| start.set_deal(deal)).transpose()?;
        start.view_as(self.keys.at("as").text())?;
        let run = Run {
            moves: self.moves(path, resolver)?,
            random: self.keys.flag("random"),
            reverse: self.keys.flag("reverse"),
            steps: self.number("steps")?,
        };
        Ok(Trial { start, run })
    }

    /// Fails unless each move that the test `refuses` is illegal at the decision after its own moves.
    pub fn check_refusals(self, trial: &Trial) -> Result<(), Error> {
        let Some(refused) = self.keys.get("refuses") else { return Ok(()) };
        let mut table = trial.start.clone();
        Run { moves: trial.run.moves.clone(), ..Run::default() }.perform(&mut table, |_| Ok::<_, Error>(()))?;
        for written in refused.one_or_more() {
            let problem = |message: String| table.located(Problem::new(Code::Expectation, written.span(), message));
            match table.clone().play(written.characters()) {
                Ok(()) => {
                    return Err(problem(format!(
                        "{} is legal, and the test expects it to be refused",
                        quoted(written.characters())
                    )));
                }
                Err(error) if error.code() == Code::IllegalMove => {}
                Err(error) if error.code() == Code::GameOver => {
                    return Err(problem("the game is over by then, so no rule is what refuses this".into()));
                }
                // A misspelt move would be refused whatever the rules say.
                Err(error) if error.code() == Code::UnreadableMove => {
                    return Err(problem(error.diagnostics()[0].message.clone()));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn number(self, key: &str) -> Result<Option<u64>, Error> {
        let too_large = |node: Node<'_>| self.mistake(node, format!("expected a whole number up to {}", u64::MAX));
        self.keys.get(key).map(|node| node.whole().ok_or_else(|| too_large(node))).transpose()
    }

    fn moves(self, path: &Path, resolver: &dyn Resolver) -> Result<Vec<String>, Error> {
        match (self.keys.get("moves"), self.keys.get("movesFile")) {
            (Some(_), Some(file)) => Err(self.mistake(file, "a test takes `moves` or `movesFile`, not both".into())),
            (Some(moves), None) => Ok(moves.one_or_more().flat_map(|text| split_moves(text.characters())).collect()),
            (None, Some(file)) => {
                let folder = path.parent().unwrap_or(Path::new(""));
                Ok(recorded_moves(&read_text(&folder.join(file.characters()), resolver)?))
            }
            (None, None) => Ok(Vec::new()),
        }
    }

    fn mistake(self, node: Node<'_>, message: String) -> Error {
        self.table.located(Problem::new(Code::Request, node.span(), message))
    }
}

impl Trial {
    /// Runs a copy of the table, and calls `stepped` after each step.
    pub fn watched(&self, detail: Detail, mut stepped: impl FnMut(&mut Table)) -> Result<Table, Error> {
        let mut table = self.start.clone();
        table.watch(detail);
        self.run.perform(&mut table, |table| {
            stepped(table);
            Ok::<_, Error>(())
        })?;
        Ok(table)
    }

    /// The trace of some of the run's steps, counted from 0, with each condition's outcome and place.
    pub fn explained(&self, wanted: Range<usize>) -> String {
        let (mut steps, mut taken) = (Vec::new(), 0);
        let detail = |next: usize| if wanted.contains(&next) { Detail::Reasons } else { Detail::None };
        // A run that fails has been reported as such, and the steps before the failure still explain it.
        _ = self.watched(detail(0), |table| {
            steps.extend(table.last_step().cloned());
            taken += 1;
            table.watch(detail(taken));
        });
        trace(&steps, Style { places: true, ..Style::default() })
    }
}
