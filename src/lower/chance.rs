//! Lowers shuffles and picks. A way that comes to either has got through.

use super::{
    builder::NONE,
    lists::Visit,
    lowerer::{Lowerer, Scope},
    plans::Context,
};
use crate::{
    check::{Arithmetic, Binder, Expression, Term},
    ir::{Bitwise, Control, Helper, Operand, Signal},
    model::{Span, Tag},
};

impl Lowerer<'_> {
    fn stop_if_looking(&mut self) {
        let (looking, real) = (self.code.load(Control::Looking.cell()), self.code.label());
        self.code.leave_if_equal(looking, NONE, real);
        self.code.signal(Signal::THROUGH, None);
        self.code.start(real);
    }

    pub fn shuffle(&mut self, pile: &Term, scope: &mut Scope, span: Span) {
        self.stop_if_looking();
        self.effect(Helper::Shuffle, &[pile], &[], scope, span);
    }

    /// Binds a random one of the items that meet a condition, and fails if none does.
    pub fn pick(&mut self, binder: &Binder, context: Context<'_>, span: Span) {
        let (list, is_unconditional) = (&binder.list, self.is_unconditional(binder));
        let go_on_unless_equal = |lowerer: &mut Self, start: Operand, end: Operand| {
            let next = lowerer.code.label();
            lowerer.or_fail(span, context, |lowerer, failed| {
                lowerer.code.leave_if_equal(start, end, failed);
                lowerer.code.jump(next);
            });
            lowerer.code.start(next);
            lowerer.stop_if_looking();
        };
        let item = match &list.expression {
            Expression::Constant(items) if is_unconditional && items.tag() == Tag::List => {
                let count = Operand::number(self.machine.state.pool.items(*items).len());
                go_on_unless_equal(self, NONE, count);
                let position = self.act(Helper::Roll, &[count], span);
                self.code.call(Helper::ItemAt, &[(*items).into(), position], span)
            }
            Expression::Range { low, high } if is_unconditional => {
                let (start, end) = self.range(low, high, list);
                go_on_unless_equal(self, start, end);
                let count = self.calculate(Arithmetic::Subtract, end, start, span);
                let position = self.act(Helper::Roll, &[count], span);
                self.code.bitwise(Bitwise::Add, start, position)
            }
            _ => {
                let start = self.pushed(list, |lowerer, push| lowerer.each_where(binder, Visit::InOrder, push));
                let end = self.code.call(Helper::Height, &[], span);
                go_on_unless_equal(self, start, end);
                self.act(Helper::Pick, &[start], span)
            }
        };
        self.bind(binder.item, item);
        self.naming_locals.extend(self.only_names_cards(list).then_some(binder.item));
        // Nobody sees how chance came out, but by what the plan does with it.
        self.take_for_secret(binder.item);
    }
}
