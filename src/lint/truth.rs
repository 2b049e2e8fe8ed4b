//! Whether a condition can come out both ways.
//!
//! What it compares is taken as so many unknowns, and it is tried with a sample of each from every stretch
//! that its literals mark out. The unknowns are taken to be independent, which can only add outcomes.

use std::{cmp::Ordering, rc::Rc};

use super::source::{literal, may_hold_a_setting};
use crate::{
    check::{Comparison, Expression, Function, HouseFact, Kinds, Local, Query, Relation, Term},
    engine::Shared,
    model::{Map, Tag, Value},
};

/// A condition with more terms, or more combinations of samples, is left alone.
const MOST_TERMS: usize = 100;
const MOST_TRIALS: usize = 1_024;
/// A field with no more values than this is tried with each.
const FEW: usize = 16;

#[derive(Clone, Copy, PartialEq)]
enum Sample {
    Missing,
    Number(f64),
    Other(Value),
    /// Something that equals no literal.
    Unheard,
}

/// What an unknown can be.
struct Domain {
    /// Every value, if they are few.
    few: Option<Vec<Sample>>,
    numbers: std::ops::RangeInclusive<f64>,
    may_be_missing: bool,
}

#[derive(Clone, Copy)]
enum Side {
    Known(Sample),
    Unknown(usize),
}

enum Formula {
    Not(Box<Self>),
    /// With whether all the parts must hold, or any.
    Joined(bool, Vec<Self>),
    Exists(Side),
    Equal(Side, Side),
    Compare(Comparison, Option<u32>, Side, Side),
}

pub struct Judge<'t> {
    shared: &'t Shared,
    /// The definitions that have each plan.
    carriers: Vec<Vec<u32>>,
    /// By column, and by the plan whose cards are meant.
    domains: Map<(usize, Option<usize>), Rc<Domain>>,
}

/// The unknowns of one condition, each with the literals that it is compared with.
struct Unknowns<'c> {
    plan: Option<usize>,
    all: Vec<(&'c Term, Rc<Domain>, Vec<Sample>)>,
}

impl<'t> Judge<'t> {
    pub fn new(shared: &'t Shared) -> Self {
        let mut carriers = vec![Vec::new(); shared.rules.plans.len()];
        for (definition, &plan) in (0..).zip(shared.play.program.plan_of.iter()) {
            carriers.get_mut(plan as usize).into_iter().for_each(|cards| cards.push(definition));
        }
        Self { shared, carriers, domains: Map::default() }
    }

    /// The one way that a condition comes out, if it is sure to. With a `plan`, `this` is a card that has it.
    pub fn outcome(&mut self, condition: &Term, plan: Option<usize>) -> Option<bool> {
        let mut terms = 0..;
        if condition.any(&mut |_| terms.next() > Some(MOST_TERMS))
            || plan.is_some_and(|plan| self.carriers[plan].is_empty() || !condition.reads(Local::THIS))
        {
            return None;
        }
        let mut unknowns = Unknowns { plan, all: Vec::new() };
        let formula = self.formula(condition, &mut unknowns);
        let samples: Vec<Vec<Sample>> =
            unknowns.all.iter().map(|(_, domain, literals)| domain.samples(literals)).collect();
        let trials = samples
            .iter()
            .try_fold(1, |trials, samples| Some(trials * samples.len()).filter(|&all| all <= MOST_TRIALS))?;
        let mut outcomes = (0..trials).map(|mut trial| {
            let pick = |samples: &Vec<Sample>| (samples[trial % samples.len()], trial /= samples.len()).0;
            self.holds(&formula, &samples.iter().map(pick).collect::<Vec<_>>())
        });
        let first = outcomes.next()?;
        outcomes.all(|outcome| outcome == first).then_some(first)
    }

    fn formula<'c>(&mut self, term: &'c Term, unknowns: &mut Unknowns<'c>) -> Formula {
        let truth = Side::Known(Sample::Other(Value::TRUE));
        let (left, right) = match &term.expression {
            Expression::Unary { function: Function::Not, operand } => {
                return Formula::Not(Box::new(self.formula(operand, unknowns)));
            }
            Expression::All { parts } | Expression::Any { parts } => {
                let parts = parts.iter().map(|part| self.formula(part, unknowns)).collect();
                return Formula::Joined(matches!(term.expression, Expression::All { .. }), parts);
            }
            Expression::Unary { function: Function::Exists, operand } => {
                return Formula::Exists(self.side(operand, unknowns));
            }
            Expression::Relation { left, right, .. } if self.is_tried(term, unknowns.plan) => {
                (self.side(left, unknowns), self.side(right, unknowns))
            }
            _ => (self.side(term, unknowns), truth),
        };
        if let (Side::Unknown(unknown), Side::Known(known)) | (Side::Known(known), Side::Unknown(unknown)) =
            (left, right)
        {
            unknowns.all[unknown].2.push(known);
        }
        match term.expression {
            Expression::Relation { relation: Relation::Ordered(comparison, order), .. }
                if self.is_tried(term, unknowns.plan) =>
            {
                Formula::Compare(comparison, order, left, right)
            }
            _ => Formula::Equal(left, right),
        }
    }

    /// Whether samples can stand for all the values of a comparison's sides. If not, it is an unknown itself.
    fn is_tried(&mut self, comparison: &Term, plan: Option<usize>) -> bool {
        let sides = comparison.parts();
        let is_ranked =
            matches!(comparison.expression, Expression::Relation { relation: Relation::Ordered(_, Some(_)), .. });
        (!is_ranked && sides.iter().any(|side| self.known(side).is_some()))
            || sides.iter().all(|side| self.known(side).is_some() || self.domain(side, plan).few.is_some())
    }

    fn side<'c>(&mut self, term: &'c Term, unknowns: &mut Unknowns<'c>) -> Side {
        if let Some(sample) = self.known(term) {
            return Side::Known(sample);
        }
        // Two settings that have one value now are not the same thing.
        let is_same =
            |other: &Term| other == term && ![other, term].iter().any(|term| may_hold_a_setting(self.shared, term));
        Side::Unknown(unknowns.all.iter().position(|(other, ..)| is_same(other)).unwrap_or_else(|| {
            unknowns.all.push((term, self.domain(term, unknowns.plan), Vec::new()));
            unknowns.all.len() - 1
        }))
    }

    fn known(&self, term: &Term) -> Option<Sample> {
        self.sample(literal(self.shared, term)?)
    }

    /// Nothing for a number with more digits than a float keeps, which could pass for its neighbour.
    fn sample(&self, value: Value) -> Option<Sample> {
        let (pool, digits) = (&self.shared.rules.pool, f64::DIGITS);
        match value.tag() {
            Tag::Missing => Some(Sample::Missing),
            Tag::Integer => (value.0.unsigned_abs() < 10u64.pow(digits)).then_some(Sample::Number(value.0 as f64)),
            Tag::Number => (pool.spell(value).len() <= digits as usize && pool.as_decimal(value).is_some())
                .then(|| Sample::Number(pool.as_float(value))),
            _ => Some(Sample::Other(value)),
        }
    }

    fn domain(&mut self, term: &Term, plan: Option<usize>) -> Rc<Domain> {
        Rc::new(match term.expression {
            Expression::Field { ref holder, column } if holder.kinds() == Kinds::CARD => {
                let plan = plan.filter(|_| holder.any_copy().is(Local::THIS));
                if !self.domains.contains_key(&(column, plan)) {
                    let field = &self.shared.rules.columns[column];
                    let domain = match plan {
                        Some(plan) => self.domain_of(self.carriers[plan].iter().map(|&card| field.get(card))),
                        None => self.domain_of(field.values().chain([Value::MISSING])),
                    };
                    self.domains.insert((column, plan), Rc::new(domain));
                }
                return self.domains[&(column, plan)].clone();
            }
            Expression::Unary { function: Function::Count, .. }
            | Expression::House(HouseFact::Count)
            | Expression::Query { query: Query::Tally, .. } => {
                let may_be_missing = term.parts().first().is_some_and(|list| list.constant().is_none());
                Domain { numbers: 0.0..=f64::MAX, may_be_missing, ..Domain::ANY }
            }
            _ if term.is_condition() => {
                Domain { few: Some([Value::FALSE, Value::TRUE].map(Sample::Other).into()), ..Domain::ANY }
            }
            _ => Domain::ANY,
        })
    }

    fn domain_of(&self, values: impl Iterator<Item = Value>) -> Domain {
        let (mut few, mut low, mut high, mut may_be_missing) = (Vec::new(), f64::MAX, f64::MIN, false);
        for value in values {
            let Some(sample) = self.sample(value) else { return Domain::ANY };
            few.extend((few.len() <= FEW && !few.contains(&sample)).then_some(sample));
            match sample {
                Sample::Number(number) => (low, high) = (low.min(number), high.max(number)),
                _ => may_be_missing = true,
            }
        }
        Domain { few: (few.len() <= FEW).then_some(few), numbers: low..=high, may_be_missing }
    }

    fn holds(&self, formula: &Formula, samples: &[Sample]) -> bool {
        let value = |side: Side| match side {
            Side::Known(sample) => sample,
            Side::Unknown(unknown) => samples[unknown],
        };
        match *formula {
            Formula::Not(ref part) => !self.holds(part, samples),
            Formula::Joined(all, ref parts) => parts.iter().all(|part| self.holds(part, samples) == all) == all,
            Formula::Exists(side) => value(side) != Sample::Missing,
            Formula::Equal(left, right) => value(left) != Sample::Missing && value(left) == value(right),
            Formula::Compare(comparison, order, left, right) => {
                self.compare(value(left), value(right), order).is_some_and(|found| comparison.holds(found))
            }
        }
    }

    fn compare(&self, left: Sample, right: Sample, order: Option<u32>) -> Option<Ordering> {
        let rank = |sample: Sample| {
            let listed = &self.shared.rules.orders[order? as usize].values;
            match sample {
                Sample::Other(value) => listed.get_index_of(&value),
                Sample::Number(number) if number.fract() == 0.0 => listed.get_index_of(&Value(number as i64)),
                _ => None,
            }
        };
        match (rank(left).zip(rank(right)), left, right) {
            (Some((left, right)), ..) => Some(left.cmp(&right)),
            (None, Sample::Number(left), Sample::Number(right)) => left.partial_cmp(&right),
            _ => None,
        }
    }
}

impl Domain {
    const ANY: Self = Self { few: None, numbers: f64::MIN..=f64::MAX, may_be_missing: true };

    fn samples(&self, literals: &[Sample]) -> Vec<Sample> {
        if let Some(few) = &self.few {
            return few.clone();
        }
        let around = |literal: &Sample| match *literal {
            Sample::Number(number) => {
                let near = [number.next_down(), number, number.next_up(), *self.numbers.start()];
                near.into_iter().filter(|near| self.numbers.contains(near)).map(Sample::Number).collect()
            }
            other => vec![other],
        };
        let strays = if self.may_be_missing {
            vec![Sample::Missing, Sample::Unheard]
        } else {
            vec![Sample::Number(*self.numbers.start())]
        };
        strays.into_iter().chain(literals.iter().flat_map(around)).collect()
    }
}
