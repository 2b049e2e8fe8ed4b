//! Writes out a term's calls, and gives its locals numbers that no other has.
//!
//! A definition's arguments take the places of its parameters, so one that it never reads is never computed.

use super::lowerer::{Lowerer, Scope};
use crate::{
    check::{Binder, Expression, Kinds, Local, Routine, Term, Type},
    model::{Value, descend},
};

/// How many terms one is made of, and how deep.
fn measure(term: &Term) -> (usize, usize) {
    term.parts().into_iter().map(measure).fold((1, 1), |(size, depth), part| (size + part.0, depth.max(part.1 + 1)))
}

impl Lowerer<'_> {
    /// A term as it is lowered: written out, and folded if constants are.
    pub fn written_out(&mut self, term: &Term, scope: &mut Scope) -> Term {
        let mut term = term.clone();
        self.expand(&mut term, scope);
        term
    }

    pub fn written_out_binder(&mut self, binder: &Binder, scope: &mut Scope) -> Binder {
        let mut binder = binder.clone();
        self.expand_binder(&mut binder, scope);
        binder
    }

    fn expand_binder(&mut self, binder: &mut Binder, scope: &mut Scope) {
        self.expand(&mut binder.list, scope);
        self.rename(&mut binder.item, binder.list.of.member(), scope);
        self.expand(&mut binder.condition, scope);
    }

    pub fn rename(&mut self, local: &mut Local, of: Type, scope: &mut Scope) {
        let fresh = self.fresh_local();
        scope.set(std::mem::replace(local, fresh), Term::local(fresh, of, Default::default()));
    }

    fn expand(&mut self, term: &mut Term, scope: &mut Scope) {
        self.depth += 1;
        if self.grow(1, 0, term.span) {
            descend(|| self.expand_within_limits(term, scope));
        }
        if self.too_large.is_some() {
            *term = Term::literal(Value::MISSING, term.span);
        }
        self.depth -= 1;
    }

    fn expand_within_limits(&mut self, term: &mut Term, scope: &mut Scope) {
        let span = term.span;
        match &mut term.expression {
            Expression::Local(local) => {
                let meaning = scope.get(*local).expect("a local is bound before it is read");
                let (size, depth) = measure(meaning);
                if self.grow(size - 1, depth - 1, span) {
                    *term = meaning.clone().at(span);
                }
                return;
            }
            Expression::Call(call) if !call.recursive => {
                call.arguments.iter_mut().for_each(|argument| self.expand(argument, scope));
                let Routine::Value(body) = &self.rules.routines[call.routine] else {
                    unreachable!("a value calls only values")
                };
                *term = self.written_out(body, &mut Scope::new(std::mem::take(&mut call.arguments))).at(span);
                return;
            }
            Expression::Let { local, value, result } => {
                self.expand(value, scope);
                // What costs nothing to compute again is not kept.
                if matches!(value.expression, Expression::Constant(_) | Expression::Local(_)) {
                    scope.set(*local, (**value).clone());
                    *term = self.written_out(result, scope).at(span);
                    return;
                }
                self.rename(local, value.of, scope);
                self.expand(result, scope);
            }
            Expression::Query { binder, value, .. } => {
                self.expand_binder(binder, scope);
                self.expand(value, scope);
            }
            Expression::Run { upper, lower, piles, condition } => {
                self.expand(piles, scope);
                self.rename(upper, Type::CARD, scope);
                self.rename(lower, Type::CARD, scope);
                self.expand(condition, scope);
            }
            Expression::Join { lists } => {
                // Which parts are single piles is settled by their types as they were checked.
                for list in lists {
                    if list.kinds() == Kinds::ZONE {
                        *list = Term::new(
                            Expression::List { items: vec![list.clone()] },
                            Type::list(list.of.own),
                            list.span,
                        );
                    }
                    self.expand(list, scope);
                }
            }
            _ => term.parts_mut().into_iter().for_each(|part| self.expand(part, scope)),
        }
        if self.folds && self.too_large.is_none() {
            self.fold(term);
        }
    }

    /// A copy in which each outermost part that `replace` has an answer for is replaced, folded again.
    pub fn substituted(&mut self, term: &Term, replace: &mut impl FnMut(&Term) -> Option<Term>) -> Term {
        fn substitute(
            lowerer: &mut Lowerer<'_>,
            term: &mut Term,
            replace: &mut impl FnMut(&Term) -> Option<Term>,
        ) -> bool {
            if let Some(replacement) = replace(term) {
                *term = replacement;
                return true;
            }
            let changed =
                term.parts_mut().into_iter().fold(false, |changed, part| substitute(lowerer, part, replace) | changed);
            if changed {
                lowerer.fold(term);
            }
            changed
        }
        let mut term = term.clone();
        substitute(self, &mut term, replace);
        term
    }
}

/// A copy whose own locals, after those that are `given`, are numbered by where they are bound. Terms that differ only
/// in those numbers come out equal.
pub fn canonical(term: &Term, given: &[Local]) -> Term {
    fn renumber(term: &mut Term, bound: &mut Vec<Local>) {
        let count = bound.len();
        bound.extend(term.bound_locals());
        let renamed = |local: &mut Local| {
            if let Some(position) = bound.iter().rposition(|other| other == local) {
                *local = canonical_local(position);
            }
        };
        match &mut term.expression {
            Expression::Local(local) | Expression::Let { local, .. } => renamed(local),
            Expression::Query { binder, .. } => renamed(&mut binder.item),
            Expression::Run { upper, lower, .. } => [upper, lower].into_iter().for_each(renamed),
            _ => {}
        }
        term.parts_mut().into_iter().for_each(|part| renumber(part, bound));
        bound.truncate(count);
    }
    let mut term = term.clone();
    renumber(&mut term, &mut given.to_vec());
    term
}

pub fn canonical_local(position: usize) -> Local {
    Local(usize::MAX - position)
}

/// The locals that a term reads and does not bind.
pub fn free_locals(term: &Term) -> Vec<Local> {
    let (mut bound, mut free) = (Vec::new(), Vec::new());
    term.visit(&mut |part| match part.expression {
        Expression::Local(local) if !bound.contains(&local) => free.push(local),
        _ => bound.extend(part.bound_locals()),
    });
    free
}
