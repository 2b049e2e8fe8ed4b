//! Words the machine's faults, with the names that the table gives its cards and piles.

use crate::{
    check::{Column, Rules},
    lower::Mistake,
    model::{Code, Item, Problem, Set, Span, Tag, Tree, Value, quoted, shorten},
    run::Fault,
    state::State,
    view::{Memory, View},
};

/// What it takes to say what a value is.
#[derive(Clone, Copy)]
pub struct Names<'t, 'm> {
    pub tree: &'t Tree,
    pub root: Item,
    pub rules: &'t Rules,
    pub state: &'m State,
    /// The definitions whose labels need their ids too.
    pub namesakes: Option<&'t Set<u32>>,
    /// That of the player whom values are shown to, if they are shown to one.
    pub memory: Option<&'m Memory>,
}

impl<'t, 'm> Names<'t, 'm> {
    /// Names that show everything.
    pub fn new(tree: &'t Tree, root: Item, rules: &'t Rules, state: &'m State) -> Self {
        Self { tree, root, rules, state, namesakes: None, memory: None }
    }

    pub fn view(&self) -> View<'_> {
        View::new(self.rules, self.state, self.memory)
    }

    /// For values that have been made known, wherever their cards lie.
    pub fn openly(self) -> Self {
        Self { memory: None, ..self }
    }

    pub fn mistake(self, mistake: Mistake) -> Problem {
        match mistake {
            Mistake::Problem(problem) => problem,
            Mistake::Fault(fault) => self.problem(*fault),
        }
    }

    pub fn problem(self, fault: Fault) -> Problem {
        let mut values = fault.values.iter().map(|&value| match value.tag() {
            Tag::Card | Tag::Zone => quoted(&self.word(value)),
            _ => self.show(value),
        });
        let mut parts = fault.message.split("{}");
        let first = parts.next().unwrap_or_default().to_owned();
        let message = parts.fold(first, |message, part| message + &values.next().unwrap_or_else(|| "{}".into()) + part);
        let id = |definition: u32| self.word(self.state.house_card(Some(definition)));
        let mut problem = Problem::new(fault.code, fault.span, message);
        let culprit = self.culprit(&fault);
        let Some((&current, outer)) =
            fault.makers.split_first().filter(|_| !matches!(fault.code, Code::Request | Code::Plan))
        else {
            return problem;
        };
        problem = problem.label(format!("while considering {}", quoted(&id(current))));
        if let Some(definition) = culprit {
            let written = self.rules.cards.content(self.tree, definition as usize).span();
            // Where the plan is at the card, the reader has seen both already.
            if self.tree.file(written).1 != self.tree.file(fault.span).1
                || (definition != current && fault.code != Code::Step)
            {
                problem = problem.also(written, format!("this is {}", quoted(&id(definition))));
            }
        }
        match Self::cycle(&fault.makers).filter(|_| fault.code == Code::Limit && !outer.is_empty()) {
            Some(cycle) => {
                let ids: Vec<String> = cycle.iter().rev().map(|&definition| id(definition)).collect();
                problem.help(format!("these cards trick one another in, in a loop: {}", shorten(&ids.join(" → "), 400)))
            }
            None => Problem { help: fault.help.map(str::to_owned), ..problem },
        }
    }

    /// The card whose value a fault is about: one that it names, or else one that has its last value in a field that
    /// is read there. Of several, which would all be at fault, it is the current card or else the first.
    fn culprit(self, fault: &Fault) -> Option<u32> {
        let &value = fault.values.last().filter(|value| value.exists() && fault.code != Code::Request)?;
        if value.tag() == Tag::Card {
            return Some(self.definition(value));
        }
        let written = self.tree.source(fault.span).to_lowercase();
        let is_read = |column: &&Column| written.contains(&column.name.to_lowercase());
        let mut columns: Vec<&Column> = self.rules.columns.iter().filter(is_read).collect();
        if fault.code == Code::Step {
            // Such a fault is about its last operand, as a division is about its divisor.
            columns.sort_by_key(|column| std::cmp::Reverse(written.rfind(&column.name.to_lowercase())));
            columns.truncate(1);
        }
        if columns.is_empty() && value.tag() == Tag::Text {
            columns.extend(&self.rules.columns);
        }
        let mut cards = fault.makers.iter().copied().take(1).chain(0..self.rules.cards.definition_count() as u32);
        cards.find(|&definition| columns.iter().any(|column| column.get(definition) == value))
    }

    /// The innermost stretch of makers that ends with the card it starts with.
    fn cycle(makers: &[u32]) -> Option<&[u32]> {
        (1..makers.len())
            .find_map(|end| Some(&makers[makers[..end].iter().position(|&maker| maker == makers[end])?..=end]))
    }

    /// A value as a move spells it, before any quoting.
    pub fn word(self, value: Value) -> String {
        self.word_within(value, 4)
    }

    fn word_within(self, value: Value, depth: usize) -> String {
        match value.tag() {
            Tag::List if depth > 0 => {
                let items = self.state.pool.items(value).iter().map(|&item| self.word_within(item, depth - 1));
                format!("[{}]", items.collect::<Vec<_>>().join(","))
            }
            Tag::Card => {
                let definition = self.definition(value);
                self.rules
                    .cards
                    .key(self.tree, definition as usize)
                    .text()
                    .map_or_else(|| self.label(definition), str::to_owned)
            }
            Tag::Zone => self.rules.zones.name(value.index()).to_owned(),
            Tag::Missing | Tag::List | Tag::Object => self.show_within(value, depth, usize::MAX).replace(", ", ","),
            _ => self.state.pool.spell(value),
        }
    }

    pub fn definition(self, card: Value) -> u32 {
        self.state.as_card(card).map_or(0, |card| self.state.definition(card))
    }

    /// A value as people read it. A card that is not known is a question mark.
    pub fn show(self, value: Value) -> String {
        shorten(&self.show_within(value, 3, 20), 200)
    }

    fn show_within(self, value: Value, depth: usize, most: usize) -> String {
        let pool = &self.state.pool;
        let inner = |value: Value| self.show_within(value, depth - 1, most);
        let joined = |parts: Vec<String>, all: usize| parts.join(", ") + if all > most { ", …" } else { "" };
        match value.tag() {
            Tag::Missing => "missing".into(),
            Tag::Text => format!("\"{}\"", pool.spell(value)),
            Tag::Card if self.view().knows(value.index() as u32) => self.label(self.definition(value)),
            Tag::Card => "?".into(),
            Tag::List | Tag::Object if depth == 0 => "…".into(),
            Tag::List => format!(
                "[{}]",
                joined(pool.items(value).iter().take(most).map(|&item| inner(item)).collect(), pool.items(value).len())
            ),
            Tag::Object => {
                let members = pool
                    .members(value)
                    .iter()
                    .take(most)
                    .map(|&(key, value)| format!("{}: {}", pool.spell(key), inner(value)));
                format!("{{{}}}", joined(members.collect(), pool.members(value).len()))
            }
            _ => self.word(value),
        }
    }
}

pub fn mid_game(what: &str) -> Problem {
    Problem::unplaced(Code::Request, format!("the {what} of a table in mid-game cannot be changed"))
        .help("step back to its opening first, with `run --reverse`")
}

/// For problems whose place may be unknown.
pub fn placed(problem: Problem, span: Option<Span>) -> Problem {
    span.into_iter().fold(problem, |problem, span| problem.also(span, ""))
}
