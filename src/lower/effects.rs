//! Lowers the plans that change the table.

use super::{
    builder::{MISSING, NONE},
    lists::Visit,
    lowerer::{Lowerer, Scope},
    plans::Context,
};
use crate::{
    check::{Ending, Expression, Function, Kinds, Library, Route, Sort, Term},
    ir::{Creation, Helper, Instruction, Operand, Passed, Signal, Test},
    model::{Span, Tag, Value},
};

/// The turns of a loop that a change counts as, so that fuel bounds the history too.
const WEIGHT_OF_A_CHANGE: usize = 32;

impl Lowerer<'_> {
    fn operand(&mut self, term: &Term, scope: &mut Scope) -> Operand {
        let term = self.written_out(term, scope);
        self.value(&term)
    }

    pub fn act(&mut self, helper: Helper, arguments: &[Operand], span: Span) -> Operand {
        self.unmetered += WEIGHT_OF_A_CHANGE;
        self.code.call(helper, arguments, span)
    }

    /// Calls a helper with the values of some terms, and then some constants.
    pub fn effect(&mut self, helper: Helper, terms: &[&Term], constants: &[Value], scope: &mut Scope, span: Span) {
        let mut arguments: Vec<Operand> = terms.iter().map(|term| self.operand(term, scope)).collect();
        arguments.extend(constants.iter().map(|&constant| Operand::from(constant)));
        self.act(helper, &arguments, span);
    }

    pub fn trick(&mut self, sides: [&Option<Term>; 2], moves: bool, scope: &mut Scope, span: Span) {
        let [party, counterparty] = sides.map(|side| match side {
            // True stands for the house, so whatever may be true is first shown to be a pile.
            Some(side) if !side.kinds().within(Kinds::ZONE) => {
                self.operand(&side.clone().apply(Function::Named, side.of), scope)
            }
            Some(side) => self.operand(side, scope),
            None => Value::TRUE.into(),
        });
        self.act(Helper::Trick, &[party, counterparty, Value::boolean(moves).into()], span);
    }

    pub fn movement(&mut self, cards: &Term, to: &Term, route: Route, scope: &mut Scope) {
        let written = self.written_out(cards, scope);
        let destination = self.written_out(to, scope);
        let (helper, cards) = match written.operand_of(Function::Stack) {
            Some(lowest) => (Helper::MoveStack, self.value(lowest)),
            None if written.kinds() == Kinds::LIST && !written.parts().is_empty() => self.moved_list(&written),
            None if cards.kinds().meets(Kinds::LIST | Kinds::ZONE) => (Helper::MoveCards, self.value(&written)),
            None if route == Route::default() => (Helper::LayCard, self.value(&written)),
            None => (Helper::MoveCard, self.value(&written)),
        };
        let arguments = [cards, self.value(&destination), route.word().into(), Value(to.span.packed()).into()];
        self.act(helper, &arguments, written.span);
    }

    /// A list that is only moved need not become a value. It gives the helper that moves it, and what that takes.
    fn moved_list(&mut self, cards: &Term) -> (Helper, Operand) {
        let set = self.set(cards).filter(|set| set.universe.holds(Tag::Card) && set.in_order);
        let names_cards = cards.any(&mut |part| part.constant().is_some() && part.of.items.kinds.meets(Kinds::CARD));
        match set.filter(|_| !names_cards) {
            Some(set) => (Helper::MoveMasked, self.mask(cards, set.universe)),
            None => {
                (Helper::MoveStacked, self.pushed(cards, |lowerer, push| lowerer.stream(cards, Visit::InOrder, push)))
            }
        }
    }

    pub fn transfer(
        &mut self,
        count: Option<&Term>,
        [from, to]: [&Term; 2],
        route: Route,
        scope: &mut Scope,
        context: Context<'_>,
        span: Span,
    ) {
        let helper = if to.kinds() == Kinds::LIST { Helper::Deal } else { Helper::Transfer };
        let route = Route { up_to: route.up_to || count.is_none(), ..route };
        let count = count.map_or(Value(i64::MAX).into(), |count| self.operand(count, scope));
        let (from, to) = (self.operand(from, scope), self.written_out(to, scope));
        if route.up_to {
            let to = self.value(&to);
            self.act(helper, &[count, from, to, route.word().into()], span);
            return;
        }
        let next = self.code.label();
        self.or_fail(span, context, |lowerer, failed| {
            // Where the cards go is not asked if there are too few.
            if !lowerer.is_safe(&to) {
                let has_enough = lowerer.code.call(Helper::CanTake, &[count, from], span);
                lowerer.code.leave_unless(Test::Equal, has_enough, Value::TRUE.into(), failed);
            }
            let to = lowerer.value(&to);
            let had_enough = lowerer.act(helper, &[count, from, to, route.word().into()], span);
            lowerer.branch_on(had_enough, next, failed);
        });
        self.code.start(next);
    }

    pub fn assignment(&mut self, variable: usize, index: Option<&Term>, value: &Term, scope: &mut Scope) {
        let index = index.map(|index| self.computed_once(index, scope));
        let stored = self.operand(value, scope);
        if value.kinds().meets(Kinds::NUMBER) {
            let total = index
                .clone()
                .map_or(Expression::Variable(variable), |index| Expression::Counter { variable, index: index.into() });
            self.refuse_a_blank(&Term::new(total, value.of, value.span), value, stored, scope);
        }
        match index {
            Some(index) => {
                let at = self.value(&index);
                self.act(Helper::SetCounter, &[Operand::number(variable), at, stored], index.span);
            }
            None => {
                self.unmetered += WEIGHT_OF_A_CHANGE;
                self.code.emit(Instruction::Assign { word: self.layout.variable(variable), value: stored });
            }
        }
    }

    /// Stored arithmetic may not be missing because of a card's blank field, nor turn a running total into missing.
    fn refuse_a_blank(&mut self, total: &Term, value: &Term, stored: Operand, scope: &mut Scope) {
        fn has_arithmetic(term: &Term) -> bool {
            match &term.expression {
                Expression::Conditional { then, otherwise, .. } => has_arithmetic(then) || has_arithmetic(otherwise),
                expression => matches!(expression, Expression::Arithmetic { .. }),
            }
        }
        // Folding would hide a blank field of a card that is named.
        let quickness = (std::mem::take(&mut self.folds), std::mem::take(&mut self.optimises));
        let value = self.written_out(value, scope);
        if has_arithmetic(&value) {
            let sound = self.code.label();
            self.code.leave_unless(Test::Equal, stored, MISSING, sound);
            self.within_query(|lowerer| lowerer.refuse_blank_fields(&value, false));
            let reads_itself = value.any(&mut |part| part.variable() == total.variable());
            if reads_itself && matches!(value.expression, Expression::Arithmetic { .. }) {
                let total = self.value(total);
                self.leave_if_missing(total, sound);
                self.code.call(Helper::LostTotal, &[], value.span);
            }
            self.code.place(sound);
        }
        (self.folds, self.optimises) = quickness;
    }

    fn refuse_blank_fields(&mut self, term: &Term, is_in_arithmetic: bool) {
        match &term.expression {
            Expression::Field { holder, column } if is_in_arithmetic => {
                let holder = self.value(holder);
                self.code.call(Helper::Blank, &[holder, Operand::number(*column)], term.span);
            }
            Expression::Arithmetic { parts, .. } => parts.iter().for_each(|part| self.refuse_blank_fields(part, true)),
            Expression::Conditional { condition, then, otherwise } => {
                self.either(
                    |lowerer, yes, no| lowerer.branch(condition, yes, no),
                    |lowerer, holds| {
                        lowerer.refuse_blank_fields(if holds { then } else { otherwise }, is_in_arithmetic);
                        NONE
                    },
                );
            }
            _ => {}
        }
    }

    pub fn creation(&mut self, card: &Term, to: &Term, face_up: bool, scope: &mut Scope) {
        let model = self.written_out(card, scope);
        let creation = Creation { face_up, is_named: self.only_names_cards(&model) };
        let arguments =
            [self.value(&model), self.operand(to, scope), creation.word().into(), Value(to.span.packed()).into()];
        self.act(Helper::Create, &arguments, card.span);
    }

    /// True stands for everyone, so whatever else may be true is first shown to be a player.
    fn audience(&mut self, players: Option<&Term>, scope: &mut Scope) -> Term {
        match players {
            Some(players) if players.kinds().meets(Kinds::BOOLEAN) => self
                .written_out(&Term::library(Library::Listed, vec![players.clone()], players.of, players.span), scope),
            Some(players) => self.written_out(players, scope),
            None => Term::literal(Value::TRUE, Span::default()),
        }
    }

    pub fn speech(&mut self, values: &[Term], audience: Option<&Term>, scope: &mut Scope, span: Span) {
        if audience.is_some() {
            self.code.call(Helper::Inform, &[], span);
        }
        for value in values {
            let value = self.operand(value, scope);
            self.code.call(Helper::Push, &[value], span);
        }
        let audience = self.audience(audience, scope);
        let arguments = [Operand::number(values.len()), self.value(&audience)];
        self.act(Helper::Say, &arguments, audience.span);
    }

    /// Where nobody is watching, cards that can be shown without an error are not even found.
    pub fn showing(&mut self, cards: &Term, audience: Option<&Term>, scope: &mut Scope) {
        let (cards, audience, after) =
            (self.written_out(cards, scope), self.audience(audience, scope), self.code.label());
        let is_watched = self.act(Helper::Inform, &[], cards.span);
        let seats = self.rules.zones.families[0].sort();
        let is_seat = |sort: Sort| sort.kinds == Kinds::ZONE && seats.low <= sort.low && sort.high <= seats.high;
        let are_seats = audience.constant() == Some(Value::TRUE)
            || is_seat(if audience.kinds() == Kinds::LIST { audience.of.items } else { audience.of.own });
        let are_cards = cards.kinds() == Kinds::CARD || cards.of.member().own.kinds == Kinds::CARD;
        if self.optimises && are_seats && are_cards && self.is_safe(&cards) && self.is_safe(&audience) {
            self.code.leave_unless(Test::Equal, is_watched, Value::TRUE.into(), after);
        }
        let by_place = !cards.any(&mut |part| match part.expression {
            Expression::Local(_) | Expression::Variable(_) | Expression::Counter { .. } | Expression::Constant(_) => {
                (part.kinds() | part.of.items.kinds).meets(Kinds::CARD)
            }
            Expression::Field { .. } | Expression::House(_) => true,
            _ => false,
        });
        let arguments = [
            self.value(&cards),
            self.value(&audience),
            Value(audience.span.packed()).into(),
            Value::boolean(by_place).into(),
        ];
        self.code.call(Helper::Show, &arguments, cards.span);
        self.code.place(after);
    }

    pub fn ending(&mut self, ending: Ending, players: Option<&Term>, scope: &mut Scope, span: Span) {
        let named = players.map_or(MISSING, |players| self.operand(players, scope));
        self.act(Helper::End, &[ending.word().into(), named, Value::boolean(players.is_some()).into()], span);
        self.code.signal(Signal::DONE, None);
    }
}
