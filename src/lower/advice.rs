//! Lowers advice to the solver: its lists are an option's guards rewritten, and its measures are functions.

use super::{
    constants::outer_scope,
    lowerer::{Lowerer, Scope},
};
use crate::{
    check::{Binder, Counsel, Expression, Function, Kinds, Offer, Term},
    ir::Control,
    model::{Span, Value},
};

/// Which of a decision's moves to list. All but the first follow the table's advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    Legal,
    /// Moves that may be played with no alternative kept.
    Forced {
        hasty: bool,
    },
    /// Moves worth trying, apart from detours; or only those that the repeated detour is for.
    Worthy {
        hasty: bool,
        after_detour: bool,
    },
    /// The detour that is repeated.
    Detour,
    /// The detours that are played once, and the moves that they are for.
    Links,
    AfterLink,
}

impl List {
    pub(super) const ALL: [Self; 10] = [
        Self::Legal,
        Self::Detour,
        Self::Forced { hasty: false },
        Self::Forced { hasty: true },
        Self::Worthy { hasty: false, after_detour: false },
        Self::Worthy { hasty: true, after_detour: false },
        Self::Worthy { hasty: false, after_detour: true },
        Self::Worthy { hasty: true, after_detour: true },
        Self::Links,
        Self::AfterLink,
    ];

    /// Its place among them all.
    #[inline]
    pub fn number(self) -> usize {
        match self {
            Self::Legal => 0,
            Self::Detour => 1,
            Self::Forced { hasty } => 2 + usize::from(hasty),
            Self::Worthy { hasty, after_detour } => 4 + usize::from(hasty) + 2 * usize::from(after_detour),
            Self::Links => 8,
            Self::AfterLink => 9,
        }
    }
}

/// The functions that say how far a position is from won.
#[derive(Clone, Debug, Default)]
pub struct Measures {
    pub hopeless: Vec<u32>,
    pub costs: Vec<u32>,
    pub pile_costs: Vec<PileCost>,
}

/// A part of the measure that is counted for each of some piles.
#[derive(Clone, Debug)]
pub struct PileCost {
    pub zones: Vec<usize>,
    /// It takes the pile.
    pub function: u32,
    /// Whether it reads only that pile's cards, and so can be remembered.
    pub is_local: bool,
}

impl Lowerer<'_> {
    /// What advice asks of an option's moves for them to be on a list.
    fn demands(&self, offer: &Offer, list: List, span: Span) -> Vec<Term> {
        let said = |wanted: &[Counsel]| -> Vec<Term> {
            offer.advice.iter().filter(|(counsel, _)| wanted.contains(counsel)).map(|(_, term)| term.clone()).collect()
        };
        let advice = &self.rules.advice;
        let is_detour = advice.detour.as_ref().is_some_and(|(name, _)| *name == offer.name);
        let unless = |is_wanted: bool, counsel: &[Counsel]| -> Vec<Term> {
            [Term::literal(Value::boolean(is_wanted), span)]
                .into_iter()
                .chain(said(counsel).into_iter().map(Term::negated))
                .collect()
        };
        let any = |counsel: &[Counsel]| vec![Term::condition(Expression::Any { parts: said(counsel) }, span)];
        match list {
            List::Legal => Vec::new(),
            List::Detour => unless(is_detour, &[]),
            List::Links => [any(&[Counsel::Link]), unless(true, &[Counsel::Skip])].concat(),
            List::AfterLink => unless(advice.after_links.contains(&offer.name), &[Counsel::Skip]),
            List::Forced { hasty } => any(&[Counsel::Safe, Counsel::Rush][..=usize::from(hasty)]),
            List::Worthy { hasty, after_detour } => {
                let is_after = advice.detour.as_ref().is_some_and(|(_, names)| names.contains(&offer.name));
                unless(
                    if after_detour { is_after } else { !is_detour },
                    &[Counsel::Link, Counsel::Skip, Counsel::Doubt][..2 + usize::from(hasty)],
                )
            }
        }
    }

    /// Adds each of advice's demands to the first of an option's written-out guards that can ask it.
    pub fn advise(
        &mut self,
        offer: &Offer,
        list: List,
        condition: &mut Term,
        parameters: &mut [Binder],
        scope: &mut Scope,
    ) {
        for demand in self.demands(offer, list, condition.span) {
            let demand = self.written_out(&demand, scope);
            for part in if let Expression::All { parts } = demand.expression { parts } else { vec![demand] } {
                let guard = match parameters.iter_mut().rfind(|binder| part.reads(binder.item)) {
                    Some(binder) => &mut binder.condition,
                    None if part.constant() == Some(Value::FALSE) => return *condition = part,
                    None => &mut *condition,
                };
                *guard = Term::condition(Expression::All { parts: vec![guard.clone(), part] }, guard.span);
                self.fold(guard);
            }
        }
    }

    pub fn measures(&mut self) -> Measures {
        let advice = &self.rules.advice;
        let mut measures = Measures {
            hopeless: advice.hopeless.iter().map(|condition| self.value_function(condition)).collect(),
            ..Measures::default()
        };
        for (binder, cost) in &advice.costs {
            match binder {
                Some(binder) => measures.pile_costs.push(self.pile_cost(binder, cost)),
                None => measures.costs.push(self.value_function(cost)),
            }
        }
        measures
    }

    fn pile_cost(&mut self, binder: &Binder, cost: &Term) -> PileCost {
        let mut scope = outer_scope();
        let Binder { item, list, condition } = self.written_out_binder(binder, &mut scope);
        let (cost, nothing) = (self.written_out(cost, &mut scope), Term::literal(Value(0), cost.span));
        let (of, span) = (cost.of.join(nothing.of), cost.span);
        let mut cost = Term::new(
            Expression::Conditional { condition: condition.into(), then: cost.into(), otherwise: nothing.into() },
            of,
            span,
        );
        self.fold(&mut cost);
        let reads_more = cost.any(&mut |part| match &part.expression {
            Expression::Local(_) => false,
            Expression::Field { holder, .. } => holder.kinds().meets(Kinds::ZONE),
            Expression::Variable(_) | Expression::Counter { .. } | Expression::House(_) | Expression::Call(_) => true,
            Expression::Unary { function: Function::Points | Function::FirstCopy, .. } => true,
            _ => {
                (part.kinds() | part.of.items.kinds).meets(Kinds::ZONE)
                    || (part.constant().is_some() && part.kinds() == Kinds::CARD)
            }
        });
        let function = self.result_function(|lowerer| {
            let pile = lowerer.code.load(Control::argument(0));
            lowerer.bind(item, pile);
            lowerer.value(&cost)
        });
        PileCost { zones: self.fixed_zones(&[list]).unwrap_or_default(), function, is_local: !reads_more }
    }
}
