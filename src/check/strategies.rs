//! Resolves strategies and measures.
//!
//! Options that share a name may have different parameters. A line of a strategy applies to each *form* of its option in
//! which it makes sense, and is a mistake only if there is none.

use super::{Kinds, Local, Term, Type, resolver::Resolver};
use crate::model::{Code, Item, Node, OrderedMap, Problem, Problems, plural, quoted};

/// An option's name and the names of its parameters, wherever it is written so.
#[derive(Clone, Debug)]
pub struct OptionForm {
    pub name: String,
    /// The items of the `for` loops around it in a `choose`, and then its own.
    pub parameters: Vec<(String, Type)>,
    pub written: Vec<Item>,
}

/// A file that is read for its one strategy, and is no part of the table.
#[derive(Clone, Debug)]
pub struct Addition {
    /// What the strategy is called, whatever the file says.
    pub name: String,
    pub root: Item,
    pub is_a_survey: bool,
}

#[derive(Clone, Debug)]
pub struct Strategy {
    /// Whether it only asks what its lines come to, which may be anything. One that makes no sense is left out.
    pub is_a_survey: bool,
    /// The lines that apply to each form. They read the mover as [`Strategy::MOVER`], and the parameters after it.
    pub lines: Vec<Vec<Line>>,
}

impl Strategy {
    pub const MOVER: Local = Local(1);
}

#[derive(Clone, Debug)]
pub struct Line {
    /// Its place in the strategy.
    pub number: usize,
    pub ruling: Ruling,
    pub condition: Term,
}

#[derive(Clone, Debug)]
pub enum Ruling {
    Prefer,
    Avoid,
    Weigh(Term),
}

/// A number that is read at the end of each simulated game.
#[derive(Clone, Debug)]
pub struct Measure {
    /// Whether it is read for each player, as [`Strategy::MOVER`].
    pub is_by_player: bool,
    pub value: Term,
}

impl<'t> Resolver<'t, '_> {
    /// The number of an option's form, given its own parameters.
    pub fn form_of(&mut self, option: Node<'t>, own: &[(&'t str, Type)]) -> usize {
        let (name, parameters) = (option.at("name").characters(), [&self.scope.looped[..], own].concat());
        let entry = self.forms.entry((name, parameters.iter().map(|&(name, _)| name).collect()));
        let number = entry.index();
        let form = entry.or_insert_with(|| OptionForm {
            name: name.to_owned(),
            parameters: parameters.iter().map(|&(name, of)| (name.to_owned(), of)).collect(),
            written: Vec::new(),
        });
        form.parameters.iter_mut().zip(parameters).for_each(|((_, known), (_, of))| *known = known.join(of));
        if form.written.last().is_none_or(|last| last.span != option.span()) {
            form.written.push(option.item);
        }
        number
    }

    pub fn strategies(&mut self, additions: &[Addition]) -> OrderedMap<String, Strategy> {
        let mut strategies = OrderedMap::default();
        for (name, lines) in self.table.at("strategies").members() {
            if ["random", "mcts"].contains(&name.characters()) {
                let problem = Problem::new(
                    Code::Duplicate,
                    name.span(),
                    format!("the bot {} is built in", quoted(name.characters())),
                );
                self.problems.add(problem.help("choose another name"));
            }
            self.needs_format_2 = true;
            strategies.insert(name.characters().to_owned(), self.strategy(lines, false));
        }
        // What an addition says is not saved.
        let needs_format_2 = self.needs_format_2;
        for Addition { name, root, is_a_survey } in additions {
            let file = self.table.tree.node(*root);
            let mut held = file.at("strategies").members();
            match (held.len(), held.next()) {
                (1, Some((_, lines))) => _ = strategies.insert(name.clone(), self.strategy(lines, *is_a_survey)),
                (count, _) => {
                    let message = format!("a bot's file holds one strategy, and this has {count}");
                    self.problems.add(Problem::new(Code::Request, file.span(), message));
                }
            }
        }
        self.needs_format_2 = needs_format_2;
        strategies
    }

    /// Lets the additions' strategies use the definitions beside them.
    pub fn add_definitions(&mut self, additions: &[Addition]) {
        let files = additions.iter().map(|addition| self.table.tree.node(addition.root));
        for (name, body) in files.flat_map(|file| file.at("definitions").members()) {
            let first = *self.definitions.entry(name.characters()).or_insert(body);
            if !first.same_value(body) {
                self.problems.add(Problem::twice(
                    format!("the name {}", quoted(name.characters())),
                    first.span(),
                    name.span(),
                ));
            }
        }
    }

    fn strategy(&mut self, written: Node<'t>, is_a_survey: bool) -> Strategy {
        let mut lines = vec![Vec::new(); self.forms.len()];
        for (number, line) in written.items().enumerate() {
            let option = line.at("option");
            let forms = self.forms.keys().enumerate().filter(|(_, (name, _))| *name == option.characters());
            let forms: Vec<usize> = forms.map(|(form, _)| form).collect();
            if forms.is_empty() {
                self.problems.add(Problem::unknown("option", option.characters(), option.span(), &self.offered));
            }
            let (mut applies, mut mistakes) = (is_a_survey, None);
            for form in forms {
                match self.line(line, form, is_a_survey) {
                    Ok((ruling, condition)) => {
                        lines[form].push(Line { number, ruling, condition });
                        applies = true;
                    }
                    Err(problems) => _ = mistakes.get_or_insert(problems),
                }
            }
            for problem in mistakes.filter(|_| !applies).unwrap_or_default().errors {
                self.problems.add(problem);
            }
        }
        Strategy { is_a_survey, lines }
    }

    fn line(&mut self, line: Node<'t>, form: usize, is_a_survey: bool) -> Result<(Ruling, Term), Problems> {
        let (others, routines) = (std::mem::take(self.problems), self.routines.all.len());
        let resolved = self.unit(|resolver| {
            resolver.bind_player((!resolver.is_declared("me")).then_some("me"), line);
            let ((_, names), form) = resolver.forms.get_index(form).expect("the form was found by its name");
            let parameters: Vec<_> = names.iter().zip(&form.parameters).map(|(&name, &(_, of))| (name, of)).collect();
            for (name, of) in parameters {
                let (_, term) = resolver.unnamed(of, line.span());
                resolver.scope.locals.push((name, term));
            }
            let ruling = match line.kind() {
                "prefer" => Ruling::Prefer,
                "avoid" => Ruling::Avoid,
                _ => Ruling::Weigh(
                    resolver.typed(line.at("value"), if is_a_survey { Kinds::ANY } else { Kinds::NUMBER }),
                ),
            };
            (ruling, resolver.condition_of(line))
        });
        self.check_pending_routines();
        let problems = std::mem::replace(self.problems, others);
        if !problems.failed() {
            return Ok(resolved);
        }
        // A definition that was wrong for these arguments must be found so again by the next line.
        self.routines.all.truncate(routines);
        self.routines.known.retain(|_, routine| *routine < routines);
        Err(problems)
    }

    fn is_declared(&self, name: &str) -> bool {
        self.variables.contains_key(name)
            || self.settings.contains_key(name)
            || self.definitions.contains_key(name)
            || self.zones.all.contains_key(name)
    }

    fn bind_player(&mut self, name: Option<&'t str>, holder: Node<'t>) {
        let (_, player) = self.unnamed(Type::one(self.zones.families[0].sort()), holder.span());
        self.scope.locals.extend(name.map(|name| (name, player)));
    }

    pub fn measures(&mut self) -> OrderedMap<String, Measure> {
        let mut measures = OrderedMap::default();
        for (name, measure) in self.table.at("measures").members() {
            let mut parameters = measure.at("parameters").items();
            if parameters.len() > 1 {
                let message =
                    format!("a measure takes a player or nothing, not {}", plural(parameters.len(), "parameter"));
                self.problems.add(Problem::new(Code::Type, name.span(), message));
                continue;
            }
            let player = parameters.next().map(Node::characters);
            let value = self.unit(|resolver| {
                resolver.bind_player(player, name);
                resolver.typed(measure.at("value"), Kinds::NUMBER | Kinds::BOOLEAN)
            });
            self.needs_format_2 = true;
            measures.insert(name.characters().to_owned(), Measure { is_by_player: player.is_some(), value });
        }
        measures
    }
}
