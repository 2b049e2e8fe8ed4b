//! Lowers strategies and measures. A strategy is a function of a move for each form of option.

use super::{
    constants::outer_scope,
    expand::{canonical, free_locals},
    lowerer::{Lowerer, Scope},
    safety::is_fixed,
};
use crate::{
    check::{Arithmetic, Expression, Function, Line, Local, Measure, Ruling, Strategy, Term, Type},
    ir::{Control, Signal},
    model::{OrderedMap, Span, Value, descend},
};

/// Weights are summed in millionths, since whole numbers are far quicker than exact decimals.
pub const WEIGHT_SCALE: f64 = 1e6;

/// A strategy's function for each form that it has a line for.
///
/// Each takes the mover and the form's parameters. It gives the move's weight, and then its precedence: only the moves
/// with the lowest are played. A survey's gives the value of each of its lines instead.
#[derive(Clone, Debug)]
pub struct Judges {
    pub functions: Vec<Option<u32>>,
    /// For each form, a function of the mover that works out once what is the same for all its moves, and how many values
    /// it gives. They are passed on after the parameters.
    pub preludes: Vec<Option<(u32, usize)>>,
    /// The precedence of a move that no line speaks of.
    pub unranked: i64,
}

fn number(value: i64, span: Span) -> Term {
    Term::literal(Value(value), span)
}

fn arithmetic(operation: Arithmetic, parts: Vec<Term>, span: Span) -> Term {
    Term::new(Expression::Arithmetic { operation, parts }, Type::NUMBER, span)
}

impl Lowerer<'_> {
    pub fn judges(&mut self, strategy: &Strategy) -> Judges {
        let last = strategy.lines.iter().flatten().map(|line| line.number as i64).max();
        let unranked = 2 * last.map_or(0, |last| last + 1);
        let (mut functions, mut preludes) = (Vec::new(), Vec::new());
        for (form, lines) in self.rules.forms.iter().zip(&strategy.lines) {
            let (mut scope, mut arguments) = self.arguments(form.parameters.iter().map(|&(_, of)| of));
            let mut terms = match strategy.is_a_survey {
                true => self.answers(lines, &mut scope),
                false => vec![self.weight(lines, &mut scope, &arguments), self.precedence(lines, unranked, &mut scope)],
            };
            let mut common = OrderedMap::default();
            for term in terms.iter_mut().filter(|_| !strategy.is_a_survey && arguments.len() > 1) {
                self.take_out_common(term, arguments[0], &mut common);
            }
            let (locals, parts): (Vec<Local>, Vec<Term>) = common.into_values().unzip();
            preludes.push((!parts.is_empty()).then(|| (self.function_of(&arguments[..1], &parts), parts.len())));
            arguments.extend(locals);
            functions.push((!lines.is_empty()).then(|| self.function_of(&arguments, &terms)));
        }
        Judges { functions, preludes, unranked }
    }

    /// Puts locals in place of the queries that read no local but the mover, where that can raise no error.
    fn take_out_common(&mut self, term: &mut Term, mover: Local, common: &mut OrderedMap<Term, (Local, Term)>) {
        let is_a_query =
            matches!(term.expression, Expression::Query { .. }) || term.operand_of(Function::Count).is_some();
        if is_a_query
            && self.turns(term) > 0
            && free_locals(term).iter().all(|&local| local == mover)
            && self.is_safe(term)
        {
            let (local, _) =
                common.entry(canonical(term, &[mover])).or_insert_with(|| (self.fresh_local(), term.clone()));
            term.expression = Expression::Local(*local);
        }
        term.parts_mut().into_iter().for_each(|part| descend(|| self.take_out_common(part, mover, common)));
    }

    pub fn measure(&mut self, measure: &Measure) -> u32 {
        let (mut scope, arguments) = self.arguments([].into_iter());
        let term = self.written_out(&measure.value, &mut scope);
        self.function_of(&arguments, &[term])
    }

    /// Locals for a player, and then for values of some types, and the scope in which lines read them.
    fn arguments(&mut self, others: impl Iterator<Item = Type>) -> (Scope, Vec<Local>) {
        let (mut scope, mut arguments) = (outer_scope(), Vec::new());
        for of in [Type::one(self.rules.zones.families[0].sort())].into_iter().chain(others) {
            let mut local = Local(Strategy::MOVER.0 + arguments.len());
            self.rename(&mut local, of, &mut scope);
            arguments.push(local);
        }
        (scope, arguments)
    }

    /// A function that gives the values of some written-out terms.
    fn function_of(&mut self, arguments: &[Local], terms: &[Term]) -> u32 {
        self.pass_arguments(terms.len().max(arguments.len()));
        self.new_function(|lowerer| {
            for (number, &local) in arguments.iter().enumerate() {
                let argument = lowerer.code.load(Control::argument(number));
                lowerer.bind(local, argument);
            }
            for (number, result) in lowerer.values(terms).into_iter().enumerate() {
                lowerer.code.store(Control::argument(number), result);
            }
            lowerer.code.signal(Signal::DONE, None);
        })
    }

    fn answers(&mut self, lines: &[Line], scope: &mut Scope) -> Vec<Term> {
        let answer = |line: &Line| match &line.ruling {
            Ruling::Weigh(value) => self.written_out(value, scope),
            Ruling::Prefer | Ruling::Avoid => self.written_out(&line.condition, scope),
        };
        lines.iter().map(answer).collect()
    }

    fn weight(&mut self, lines: &[Line], scope: &mut Scope, arguments: &[Local]) -> Term {
        let mut parts = Vec::new();
        for line in lines {
            let Ruling::Weigh(value) = &line.ruling else { continue };
            let (span, value) = (value.span, self.written_out(value, scope));
            let (condition, scaled) = (self.written_out(&line.condition, scope), self.scaled(value, WEIGHT_SCALE));
            parts.push(self.folded(Term::conditional(condition, scaled, number(0, span), span)));
        }
        // The lines that read only the move's own parameters can be looked up as one.
        let (fixed, mut parts): (Vec<Term>, Vec<Term>) =
            parts.into_iter().partition(|part| is_fixed(part, &arguments[1..]));
        parts.push(self.total(fixed));
        self.total(parts)
    }

    fn total(&mut self, mut parts: Vec<Term>) -> Term {
        match parts.len() {
            0 => number(0, Span::default()),
            1 => parts.remove(0),
            _ => {
                let span = parts[0].span;
                self.folded(arithmetic(Arithmetic::Add, parts, span))
            }
        }
    }

    fn folded(&mut self, mut term: Term) -> Term {
        self.fold(&mut term);
        term
    }

    /// A number times a factor, which takes in any constants that it starts with. One that is missing counts as 0.
    fn scaled(&mut self, term: Term, factor: f64) -> Term {
        let (span, pool) = (term.span, &self.machine.state.pool);
        let constant = |term: &Term| term.constant().filter(|value| value.exists()).map(|value| pool.as_float(value));
        let whole = |factor: f64| number(factor.round().clamp(-1e17, 1e17) as i64, span);
        match &term.expression {
            _ if let Some(value) = constant(&term) => whole(factor * value),
            Expression::Arithmetic { operation: Arithmetic::Subtract, parts }
                if parts.len() == 2 && constant(&parts[0]) == Some(0.0) =>
            {
                self.scaled(parts[1].clone(), -factor)
            }
            Expression::Arithmetic { operation: Arithmetic::Multiply, parts }
                if let Some(first) = constant(&parts[0]) =>
            {
                let rest = match &parts[1..] {
                    [only] => only.clone(),
                    several => arithmetic(Arithmetic::Multiply, several.to_vec(), span),
                };
                self.scaled(rest, factor * first)
            }
            _ => {
                let local = self.fresh_local();
                let value = Term::local(local, term.of, span);
                let product = arithmetic(Arithmetic::Multiply, vec![whole(factor), value.clone()], span);
                let result =
                    Term::conditional(value.apply(Function::Exists, Type::BOOLEAN), product, number(0, span), span);
                Term::letting(local, term, result, span)
            }
        }
    }

    /// Twice the number of the first `prefer` that holds, and one more if an `avoid` does.
    fn precedence(&mut self, lines: &[Line], unranked: i64, scope: &mut Scope) -> Term {
        let [mut preferred, mut avoided] = [unranked, 0].map(|value| number(value, Span::default()));
        for line in lines.iter().rev() {
            let (rest, value) = match line.ruling {
                Ruling::Prefer => (&mut preferred, 2 * line.number as i64),
                Ruling::Avoid => (&mut avoided, 1),
                Ruling::Weigh(_) => continue,
            };
            let (condition, span) = (self.written_out(&line.condition, scope), line.condition.span);
            *rest = self.folded(Term::conditional(condition, number(value, span), rest.clone(), span));
        }
        self.total(vec![preferred, avoided])
    }
}
