//! Conditions as operations on masks, so that a guard tries all its candidates at once.
//!
//! A condition that comes here cannot fault, so its parts may be computed in any order, or not at all.

use super::{
    builder::{ALL, NONE},
    expand::canonical,
    lists::Visit,
    loops::Extent,
    lowerer::{Hoisted, Lowerer},
    safety::is_fixed,
    sets::Universe,
};
use crate::{
    check::{Binder, Expression, Function, Kinds, Local, Query, Term, Type},
    ir::{Bitwise, Cell, Helper, Operand},
    model::{OrderedMap, Tag, Value, bits, descend},
    state::{CardWord, Word},
};

/// A condition is split by cases only if they are this few.
const MOST_CASES: usize = 8;

/// A condition on an item, and what the item can be.
#[derive(Clone, Copy)]
struct Question<'t> {
    condition: &'t Term,
    item: Local,
    universe: Universe,
}

impl Lowerer<'_> {
    /// Those members of `within` that meet a condition as `item`.
    pub fn sieve(&mut self, condition: &Term, item: Local, universe: Universe, within: Operand) -> Operand {
        let question = Question { condition, item, universe };
        if within == NONE || condition.constant().is_some() {
            return if condition.constant() == Some(Value::TRUE) { within } else { NONE };
        } else if !condition.reads(item) {
            return self.select(condition, within, NONE);
        }
        let is_whole = self.has_sieve_table(condition, item, universe) || self.by_top_card(question).is_some();
        if let Some(composed) = (!is_whole).then(|| descend(|| self.composed(question, within))).flatten() {
            return composed;
        }
        let Some(depth) = self.steady_in(condition, Some(item)) else { return self.whole(question, within) };
        let key = Hoisted::Sieve(canonical(condition, &[item]), universe.first, universe.candidates);
        let is_quick = is_whole || self.has_own_sieve(question);
        if !is_quick && universe.holds(Tag::Card) {
            // Asking of every card would cost more than asking of a few each time round.
            return self.whole(question, within);
        }
        let meeting =
            self.before_loop(depth, key, |lowerer| lowerer.whole(question, Value::mask(universe.candidates).into()));
        self.code.bitwise(Bitwise::And, within, meeting)
    }

    /// A binder without the items that no item of the next one goes with, if those are many and quickly found.
    pub fn thinned_by(&mut self, binder: &Binder, next: &Binder) -> Option<Binder> {
        let universe = self.set(&binder.list)?.universe;
        let has_fewer =
            self.longest(&next.list)?.saturating_mul(2) < self.longest(&binder.list)? && !next.list.reads(binder.item);
        let (span, item) = (next.condition.span, Term::local(next.item, next.list.of.member(), next.list.span));
        let goes_on = Expression::Query { query: Query::Some, binder: next.clone().into(), value: item.into() };
        let parts = vec![binder.condition.clone(), Term::condition(goes_on, span)];
        let condition = Term::condition(Expression::All { parts }, span);
        let is_quick = has_fewer
            && next.condition.reads(binder.item)
            && self.has_sieve_table(&next.condition, binder.item, universe)
            && self.is_safe(&condition);
        is_quick.then(|| Binder { condition, ..binder.clone() })
    }

    /// A condition that is made of others.
    fn composed(&mut self, Question { condition, item, universe }: Question<'_>, within: Operand) -> Option<Operand> {
        Some(match &condition.expression {
            Expression::Unary { function: Function::Not, operand } => {
                let meeting = self.sieve(operand, item, universe, within);
                self.code.bitwise(Bitwise::AndNot, within, meeting)
            }
            Expression::All { parts } => {
                // What can be looked up goes first, to leave fewer for the rest.
                let (quick, slow): (Vec<&Term>, _) =
                    parts.iter().partition(|part| self.has_sieve_table(part, item, universe));
                quick.into_iter().chain(slow).fold(within, |left, part| self.sieve(part, item, universe, left))
            }
            Expression::Any { parts } => parts.iter().fold(NONE, |found, part| {
                let left = self.code.bitwise(Bitwise::AndNot, within, found);
                let more = self.sieve(part, item, universe, left);
                self.code.bitwise(Bitwise::Or, found, more)
            }),
            Expression::Conditional { condition, then, otherwise } if !condition.reads(item) => self.either(
                |lowerer, yes, no| lowerer.branch(condition, yes, no),
                |lowerer, holds| lowerer.sieve(if holds { then } else { otherwise }, item, universe, within),
            ),
            Expression::Conditional { condition, then, otherwise } => {
                let chosen = self.sieve(condition, item, universe, within);
                let others = self.code.bitwise(Bitwise::AndNot, within, chosen);
                let (first, second) =
                    (self.sieve(then, item, universe, chosen), self.sieve(otherwise, item, universe, others));
                self.code.bitwise(Bitwise::Or, first, second)
            }
            Expression::Query { query: Query::Every, binder, value } => {
                let binder = Binder { condition: binder.condition.clone().negated(), ..(**binder).clone() }.into();
                let against = Term::condition(
                    Expression::Query { query: Query::Some, binder, value: value.clone() },
                    condition.span,
                );
                self.sieve(&against.negated(), item, universe, within)
            }
            _ => return None,
        })
    }

    /// Whether the state has a mask that answers a question, or nearly.
    fn has_own_sieve(&mut self, Question { condition, item, universe }: Question<'_>) -> bool {
        let (of_cards, of_zones) = (universe.holds(Tag::Card), universe.holds(Tag::Zone));
        match &condition.expression {
            Expression::Unary { function: Function::FaceUp, operand } => of_cards && operand.is(item),
            Expression::Unary { function: Function::Empty, operand } => of_zones && operand.is(item),
            Expression::Contains { list, item: card } if list.is(item) => {
                of_zones && !self.layout.has_copies && !card.reads(item)
            }
            Expression::Contains { list, item: sought } => {
                let is_set = sought.is(item)
                    && !list.reads(item)
                    && self.set(list).is_some_and(|set| set.universe.first == universe.first);
                is_set && !(of_cards && self.layout.has_copies)
            }
            Expression::Query { query: Query::Some, binder, .. } => {
                binder.list.is(item)
                    && of_zones
                    && !binder.condition.reads(item)
                    && self.layout.masks_cards
                    && self.universe(Type::CARD).is_some()
            }
            _ => false,
        }
    }

    /// A condition that is not taken apart.
    fn whole(&mut self, question: Question<'_>, within: Operand) -> Operand {
        let Question { condition, item, universe } = question;
        let meeting = if let Some(meeting) = self.tabulated_sieve(condition, item, universe) {
            meeting
        } else if let Some((card, of_card)) = self.by_top_card(question) {
            self.topped(card, &of_card, universe)
        } else if self.has_own_sieve(question) {
            self.own_sieve(question)
        } else if let Expression::Query { query: Query::Some, binder, .. } = &condition.expression
            && !binder.list.reads(item)
        {
            return self.related(binder, question, within);
        } else {
            return self.by_cases(question, within).unwrap_or_else(|| self.one_by_one(question, within));
        };
        self.code.bitwise(Bitwise::And, within, meeting)
    }

    fn own_sieve(&mut self, Question { condition, item, universe }: Question<'_>) -> Operand {
        match &condition.expression {
            Expression::Unary { function: Function::FaceUp, .. } => self.complement(Word::FaceDown),
            Expression::Unary { .. } => self.complement(Word::Occupied),
            Expression::Contains { list, item: card } if list.is(item) => {
                let card = self.value(card);
                let zone = self.of_card(card, CardWord::Zone);
                self.bit(zone, universe.first)
            }
            Expression::Contains { list, .. } => self.mask(list, universe),
            Expression::Query { binder, .. } => {
                let cards = self.cards_of(&zones_in(universe));
                self.holding(binder.item, &binder.condition, cards)
            }
            _ => unreachable!("no other condition has a mask of its own"),
        }
    }

    fn complement(&mut self, word: Word) -> Operand {
        self.before_loops(Hoisted::Complement(word as usize), |lowerer| {
            let mask = lowerer.code.load(Cell::State(word as usize));
            lowerer.code.bitwise(Bitwise::AndNot, ALL, mask)
        })
    }

    /// The zones of those of some cards that meet a condition.
    fn holding(&mut self, card: Local, condition: &Term, cards: Operand) -> Operand {
        let universe = self.universe(Type::CARD).expect("there are masks of cards");
        let meeting = self.sieve(condition, card, universe, cards);
        self.code.call(Helper::ZonesOf, &[meeting], condition.span)
    }

    /// A condition that knows a pile only by its top card, as a condition on a local that is that card.
    fn by_top_card(&mut self, Question { condition, item, universe }: Question<'_>) -> Option<(Local, Term)> {
        let is_top = |part: &Term| part.operand_of(Function::Top).is_some_and(|pile| pile.is(item));
        let is_possible =
            universe.holds(Tag::Zone) && self.universe(Type::CARD).is_some() && self.are_linked(&zones_in(universe));
        if !is_possible || !condition.any(&mut |part| is_top(part)) {
            return None;
        }
        let card = self.fresh_local();
        let of_card = self.substituted(condition, &mut |part| {
            let top = Term::local(card, Type::CARD, part.span);
            match part.operand_of(Function::Empty) {
                Some(pile) if pile.is(item) => Some(top.apply(Function::Exists, Type::BOOLEAN).negated()),
                _ => is_top(part).then_some(top),
            }
        });
        (!of_card.reads(item)).then_some((card, of_card))
    }

    /// The zones whose top card, which is missing in an empty one, meets a condition.
    fn topped(&mut self, card: Local, condition: &Term, universe: Universe) -> Operand {
        let tops = self.tops_of(&zones_in(universe));
        let topped = self.holding(card, condition, tops);
        let of_none =
            self.substituted(condition, &mut |part| part.is(card).then(|| Term::literal(Value::MISSING, part.span)));
        let empty = self.complement(Word::Occupied);
        let empty = self.sieve(&of_none, card, universe, empty);
        self.code.bitwise(Bitwise::Or, topped, empty)
    }

    /// `any other in list where …`: each of the list's items lets some candidates through.
    fn related(&mut self, binder: &Binder, question: Question<'_>, within: Operand) -> Operand {
        let found = self.code.variable(NONE);
        self.each(&binder.list, Visit::AnyOrder, &mut |lowerer, other| {
            lowerer.bind(binder.item, other);
            let more = lowerer.sieve(&binder.condition, question.item, question.universe, within);
            lowerer.code.update(found, Bitwise::Or, more);
        });
        found.into()
    }

    /// A condition that reads the pile of a card's suit, or the like, is split into a case for each pile.
    fn by_cases(&mut self, Question { condition, item, universe }: Question<'_>, within: Operand) -> Option<Operand> {
        let mut selector = None;
        condition.visit(&mut |part| {
            if selector.is_none()
                && part.kinds() == Kinds::ZONE
                && !part.is(item)
                && part.reads(item)
                && is_fixed(part, &[item])
            {
                selector = Some(part);
            }
        });
        let selector = selector?;
        let (program, mut cases) = (self.plain_program(selector, &[item]), OrderedMap::<Value, u64>::default());
        for bit in bits(universe.candidates) {
            *cases.entry(self.try_out(&program, &[universe.value(bit)]).ok()?).or_default() |= 1 << bit;
        }
        let mut conditions = Vec::new();
        for (&zone, &candidates) in cases.iter().take(MOST_CASES + 1) {
            let case = self.substituted(condition, &mut |part| {
                (part == selector).then(|| Term { of: part.of, ..Term::literal(zone, part.span) })
            });
            let universe = Universe { candidates, ..universe };
            // If the cases would go one by one anyway, there is nothing to gain.
            (cases.len() <= MOST_CASES && self.has_sieve_table(&case, item, universe)).then_some(())?;
            conditions.push((case, universe));
        }
        let meeting = conditions.into_iter().fold(NONE, |found, (case, universe)| {
            let more = self.tabulated_sieve(&case, item, universe).unwrap_or(NONE);
            self.code.bitwise(Bitwise::Or, found, more)
        });
        Some(self.code.bitwise(Bitwise::And, within, meeting))
    }

    fn one_by_one(&mut self, Question { condition, item, universe }: Question<'_>, within: Operand) -> Operand {
        let found = self.code.variable(NONE);
        let extent =
            Extent { most_turns: Some(universe.candidates.count_ones() as usize), acts: false, span: condition.span };
        self.each_bit(within, universe.first, extent, &mut |lowerer, candidate| {
            lowerer.bind(item, candidate);
            let bit = lowerer.bit(candidate, universe.first);
            let meeting = lowerer.select(condition, bit, NONE);
            lowerer.code.update(found, Bitwise::Or, meeting);
        });
        found.into()
    }
}

fn zones_in(universe: Universe) -> Vec<usize> {
    bits(universe.candidates).map(|bit| universe.value(bit).index()).collect()
}
