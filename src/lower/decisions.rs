//! Lowers decisions: listing offers from guards, and going on with the move that is played.

use super::{
    advice::List,
    builder::{MISSING, NONE},
    expand::free_locals,
    fold::needs_the_copy,
    lowerer::{Lowerer, Purpose, Scope},
    outlook::Decisions,
    plans::Context,
};
use crate::{
    check::{Action, Answer, Binder, Expression, Kinds, Local, Offer, Plan, Term, Type},
    ir::{Control, DecisionFacts, Exit, Frame, Helper, Label, Operand, OptionFacts, Signal, Test},
    model::{OrderedMap, Set, Value, descend},
    state::Point,
};

/// One decision, as it is being lowered. Its offers may be listed in several ways, and each option's plan is
/// written once, after them all.
struct Menu<'a, 'o> {
    frame: Frame,
    head: Point,
    /// By the calls that lead to each, and then its own address.
    options: OrderedMap<Vec<usize>, Pending<'a>>,
    path: Vec<usize>,
    /// The locals that have been bound since the head, each with its role in a move.
    bound: Vec<(Local, Role)>,
    /// The player that a `choose` names.
    player: Option<Term>,
    list: List,
    context: Context<'o>,
    /// The alternatives that the present listing is a trial of.
    trials: Vec<Value>,
    /// The signals that carry the decision's facts, which are known only at the end.
    signals: Vec<(u32, MakeSignal)>,
    /// Whether something other than an option's own parameters may repeat a move.
    may_repeat: bool,
    /// Who may not know that the plan came here.
    secrecy: Option<Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is no part of the move's spelling.
    Carried,
    Spelled {
        is_subset: bool,
        is_named: bool,
    },
}

type MakeSignal = fn(DecisionFacts) -> Signal;

/// An option whose plan is still to be written.
struct Pending<'a> {
    offer: &'a Offer,
    number: usize,
    entry: Label,
    scope: Scope,
    /// Which of the menu's bound locals it is passed, and those and its parameters as its scope has them.
    carried: Vec<usize>,
    arguments: Vec<Local>,
    /// Whether those may tell anything hidden.
    keeps_secrets: bool,
    is_tried: bool,
    trials: Set<Value>,
}

/// The names of the options that some part of a decision can offer.
type Names<'a> = Set<&'a str>;

impl<'a> Lowerer<'a> {
    pub fn decision(&mut self, plan: &'a Plan, scope: &mut Scope, context: Context<'_>) {
        let frame = self.code.frame();
        let ((head, entry), [listing, halt, after]) = (self.code.entry(frame), [(); 3].map(|()| self.code.label()));
        let mut menu = Menu {
            frame,
            head,
            options: OrderedMap::default(),
            path: Vec::new(),
            bound: Vec::new(),
            player: None,
            list: List::Legal,
            context: Context { fallback: None, ..context },
            trials: Vec::new(),
            signals: Vec::new(),
            may_repeat: false,
            secrecy: self.secrecy(),
        };
        let ahead = self.code.load(Control::Ahead.cell());
        self.code.branch(Test::Equal, ahead, Control::HALT.into(), halt, listing);
        self.code.start(halt);
        self.yield_at(&mut menu, Signal::Reached);
        self.code.start(entry);
        self.code.place(listing);
        self.restore_secrecy(menu.secrecy);
        self.lists(plan, scope, &mut menu);
        let looks_ahead = menu.options.values().any(|option| self.module.options[option.number].looks_ahead);
        menu.options.values().for_each(|option| self.module.options[option.number].may_repeat |= menu.may_repeat);
        let may_repeat = menu.options.values().any(|option| self.module.options[option.number].may_repeat);
        let Context { is_tried, keeps_secrets, .. } = context;
        let facts =
            DecisionFacts { head: menu.head, is_tried, looks_ahead, may_repeat, keeps_secrets, span: plan.span };
        menu.signals.iter().for_each(|&(signal, make)| self.module.signals[signal as usize] = make(facts));
        for option in menu.options.into_values() {
            self.option_plan(option, menu.context, menu.secrecy);
            self.code.jump(after);
        }
        self.code.start(after);
    }

    fn yield_at(&mut self, menu: &mut Menu<'a, '_>, make: MakeSignal) {
        let signal = self.signal(Signal::Done);
        menu.signals.push((signal, make));
        self.code.signal(signal, Some(menu.frame));
    }

    /// Lowers each of the lists that the program makes.
    fn lists(&mut self, plan: &'a Plan, scope: &mut Scope, menu: &mut Menu<'a, '_>) {
        let lists = if self.purpose == Purpose::Search { &List::ALL[..] } else { &List::ALL[..1] };
        let labels: Vec<Label> = lists.iter().map(|_| self.code.label()).collect();
        if let [only] = labels[..] {
            self.code.jump(only);
        } else {
            let value = self.code.load(Control::List.cell());
            self.code.end(Exit::Switch { value, cases: labels.clone(), default: labels[0] });
        }
        for (&list, label) in lists.iter().zip(labels) {
            self.code.start(label);
            menu.list = list;
            self.offers(plan, scope, menu, true);
            self.yield_at(menu, Signal::Listed);
        }
    }

    /// Lowers the listing of some part of a decision. With `is_first`, nothing has been offered before it.
    fn offers(&mut self, plan: &'a Plan, scope: &mut Scope, menu: &mut Menu<'a, '_>, is_first: bool) -> Names<'a> {
        self.depth += 1;
        let names = if self.grow(1, 0, plan.span) {
            descend(|| self.offers_of(plan, scope, menu, is_first))
        } else {
            Names::default()
        };
        self.depth -= 1;
        names
    }

    fn offers_of(&mut self, plan: &'a Plan, scope: &mut Scope, menu: &mut Menu<'a, '_>, is_first: bool) -> Names<'a> {
        let (bound, mut names) = (menu.bound.len(), Names::default());
        match &plan.action {
            Action::Offer(offer) => {
                self.offer(offer, plan, scope, menu);
                names.insert(&offer.name);
            }
            Action::Let { local, value } => {
                let value = self.carried(value, scope, menu);
                scope.set(*local, value);
                return names;
            }
            Action::Sequence { plans } => names = self.offers_of_all(plans, scope, menu, is_first),
            Action::Choose { by, plans } => {
                let player = by.as_ref().map(|by| self.carried(by, scope, menu)).or_else(|| menu.player.clone());
                let outer = std::mem::replace(&mut menu.player, player);
                names = self.offers_of_all(plans, scope, menu, is_first);
                menu.player = outer;
            }
            Action::If { condition, then, otherwise } => {
                self.if_else(condition, scope, &mut |lowerer, scope, holds| {
                    names.extend(lowerer.offers(if holds { then } else { otherwise }, scope, menu, is_first));
                })
            }
            Action::For { binder, body } => {
                let (list, binder) = (&binder.list, self.written_out_binder(binder, scope));
                let role = self.role_of_item(list, &binder);
                menu.may_repeat |= self.may_be_spelled_alike(&binder.list);
                menu.bound.push((binder.item, role));
                self.each_where(&binder, self.visit(&binder.list), &mut |lowerer, _| {
                    names.extend(lowerer.offers(body, scope, menu, false))
                });
            }
            Action::Otherwise { alternatives } => names = self.first_with_a_way(alternatives, scope, menu, is_first),
            Action::Call(call) => {
                let arguments: Vec<Term> =
                    call.arguments.iter().map(|argument| self.carried(argument, scope, menu)).collect();
                names = self.offers_of_routine(call.routine, arguments, plan, menu, is_first);
            }
            Action::Perform(performance) => {
                let card = self.carried(&performance.card, scope, menu);
                self.performance(card, performance, scope, plan.span, &mut |lowerer, case, arguments| {
                    names.extend(lowerer.offers_of_routine(case.routine, arguments, plan, menu, is_first));
                });
            }
            _ => unreachable!("checking lets nothing else stand among options"),
        }
        menu.bound.truncate(bound);
        names
    }

    fn offers_of_all(
        &mut self,
        plans: &'a [Plan],
        scope: &mut Scope,
        menu: &mut Menu<'a, '_>,
        is_first: bool,
    ) -> Names<'a> {
        let mut names = Names::default();
        for plan in plans {
            for name in self.offers(plan, scope, menu, is_first && names.is_empty()) {
                menu.may_repeat |= !names.insert(name);
            }
        }
        names
    }

    fn offers_of_routine(
        &mut self,
        routine: usize,
        arguments: Vec<Term>,
        site: &Plan,
        menu: &mut Menu<'a, '_>,
        is_first: bool,
    ) -> Names<'a> {
        menu.path.push(std::ptr::from_ref(site).addr());
        let names = self.offers(self.rules.plan(routine), &mut Scope::new(arguments), menu, is_first);
        menu.path.pop();
        names
    }

    /// Computes a value on the way to some options, whose moves carry it if their plans need it.
    fn carried(&mut self, term: &Term, scope: &mut Scope, menu: &mut Menu<'a, '_>) -> Term {
        let (count, term) = (self.local_count, self.computed_once(term, scope));
        if let Expression::Local(local) = term.expression
            && local.0 > count
        {
            menu.bound.push((local, Role::Carried));
        }
        term
    }

    /// The offers of the first alternative that has an option which can get to its own end.
    fn first_with_a_way(
        &mut self,
        alternatives: &'a [Plan],
        scope: &mut Scope,
        menu: &mut Menu<'a, '_>,
        is_first: bool,
    ) -> Names<'a> {
        let (after, outer, mut names) = (self.code.label(), menu.context, Names::default());
        let before = if is_first { NONE } else { self.code.load(Control::MoveCount.cell()) };
        for (position, plan) in alternatives.iter().enumerate() {
            let (next, is_last) = (self.code.label(), position + 1 == alternatives.len());
            menu.context.is_tried = outer.is_tried || !is_last;
            // Offers alone do not show a way if their plans can fail, nor does a list that advice has thinned.
            let needs_a_trial = !is_last && (menu.list != List::Legal || outer.outlooks.has_a_risky_option(plan));
            if needs_a_trial {
                self.trial(plan, scope, menu, next);
            }
            names.extend(self.offers(plan, scope, menu, is_first));
            if !is_last && !needs_a_trial {
                let count = self.code.load(Control::MoveCount.cell());
                self.code.leave_if_equal(count, before, next);
            }
            self.code.jump(after);
            self.code.start(next);
        }
        menu.context = outer;
        self.code.place(after);
        names
    }

    /// Goes on if an alternative has a way, and otherwise to a block.
    fn trial(&mut self, plan: &'a Plan, scope: &mut Scope, menu: &mut Menu<'a, '_>, otherwise: Label) {
        let (tag, frame) = (self.fresh_tag(), self.code.frame());
        let [inside, passed, failed] = [(); 3].map(|()| self.code.entry(frame));
        let signal = self.signal(Signal::Probe { tag, inside: inside.0, passed: passed.0, failed: failed.0 });
        self.code.signal(signal, Some(frame));
        self.code.start(inside.1);
        let list = std::mem::replace(&mut menu.list, List::Legal);
        menu.trials.push(tag);
        self.offers(plan, scope, menu, true);
        menu.trials.pop();
        menu.list = list;
        self.yield_at(menu, Signal::Listed);
        self.code.start(failed.1);
        self.code.jump(otherwise);
        self.code.start(passed.1);
    }

    /// Lowers one option's guards, with the advice on it.
    fn offer(&mut self, offer: &'a Offer, plan: &Plan, scope: &mut Scope, menu: &mut Menu<'a, '_>) {
        let mut parameters: Vec<Binder> =
            offer.parameters.iter().map(|binder| self.written_out_binder(binder, scope)).collect();
        for (written, binder) in offer.parameters.iter().zip(&mut parameters) {
            if self.folds && !tells_copies_apart(offer, written.item) {
                self.forget_copies(&mut binder.list);
            }
        }
        let mut locals: Vec<Local> = parameters.iter().map(|binder| binder.item).collect();
        if let Some((mut answer, kind)) = offer.free {
            self.rename(&mut answer, Type::any(if kind == Answer::Text { Kinds::TEXT } else { Kinds::NUMBER }), scope);
            locals.push(answer);
        }
        let key = [&menu.path[..], &[std::ptr::from_ref(plan).addr()]].concat();
        if !menu.options.contains_key(&key) {
            let roles = offer
                .parameters
                .iter()
                .zip(&parameters)
                .map(|(checked, binder)| self.role_of_item(&checked.list, binder));
            let own: Vec<_> =
                locals.iter().copied().zip(roles.chain([Role::Spelled { is_subset: false, is_named: true }])).collect();
            let pending = self.register(offer, plan, scope, &own, menu);
            menu.options.insert(key.clone(), pending);
        }
        let pending = &mut menu.options[&key];
        pending.trials.extend(&menu.trials);
        let (option, after) = (pending.number, self.code.label());
        let mut words: Vec<Operand> =
            pending.carried.iter().map(|&position| self.locals[&menu.bound[position].0].0).collect();
        let mut condition = self.written_out(&offer.condition, scope);
        self.advise(offer, menu.list, &mut condition, &mut parameters, scope);
        if condition.constant() == Some(Value::FALSE) && self.folds {
            return;
        }
        self.option_guard(&condition, option, &words, after);
        let player = offer.by.as_ref().map(|by| self.written_out(by, scope)).or_else(|| menu.player.clone());
        words.insert(0, player.map_or(MISSING, |player| self.value(&player)));
        self.parameters(option, &parameters, &mut words);
        self.code.place(after);
    }

    /// `list` is the binder's as it was checked.
    fn role_of_item(&mut self, list: &Term, binder: &Binder) -> Role {
        let is_named = self.only_names_cards(&binder.list);
        self.naming_locals.extend(is_named.then_some(binder.item));
        Role::Spelled { is_subset: list.of.items.is_subset(), is_named }
    }

    fn register(
        &mut self,
        offer: &'a Offer,
        plan: &Plan,
        scope: &Scope,
        parameters: &[(Local, Role)],
        menu: &mut Menu<'a, '_>,
    ) -> Pending<'a> {
        let mut read = Set::default();
        offer.body.visit(&mut |plan| {
            let meanings = plan.terms().into_iter().flat_map(free_locals).filter_map(|local| scope.get(local));
            read.extend(meanings.flat_map(free_locals));
        });
        let is_carried =
            |&position: &usize| menu.bound[position].1 != Role::Carried || read.contains(&menu.bound[position].0);
        let carried: Vec<usize> = (0..menu.bound.len()).filter(is_carried).collect();

        let own = carried.iter().map(|&position| menu.bound[position]).chain(parameters.iter().copied());
        let (arguments, mut roles): (Vec<Local>, Vec<Role>) = own.unzip();
        if parameters.is_empty() {
            roles.push(Role::Carried);
        }
        self.pass_arguments(roles.len());
        let (Context { outlooks, may_fail_after, may_fail_ever, is_tried, .. }, (body, entry)) =
            (menu.context, self.code.entry(menu.frame));
        let outlook = outlooks.of(&offer.body, Decisions::AreTried);
        let looks_ahead = outlook.may_fail_with(may_fail_after);
        let risks = |(position, binder): (usize, &Binder)| {
            Some((carried.len() + position, outlooks.risks_of_performing(&offer.body, binder.item, may_fail_after)?))
        };
        let risky_plans = offer.parameters.iter().enumerate().filter(|_| looks_ahead).find_map(risks);
        let ahead = if looks_ahead && outlooks.asks(&offer.body) { self.fresh_tag() } else { Control::HALT };
        let (name, prompt, free) = (offer.name.clone(), offer.prompt.clone(), offer.free.map(|(_, answer)| answer));
        let mut positions: Vec<usize> = (0..roles.len()).filter(|&position| roles[position] != Role::Carried).collect();
        self.module.options.push(OptionFacts {
            name,
            form: offer.form,
            parameters: positions.split_off(positions.len() - self.rules.forms[offer.form].parameters.len()),
            body,
            spelled: roles.iter().map(|&role| role != Role::Carried).collect(),
            is_subset: roles.iter().map(|role| matches!(role, Role::Spelled { is_subset: true, .. })).collect(),
            is_named: roles.iter().map(|role| matches!(role, Role::Spelled { is_named: true, .. })).collect(),
            is_secret: offer.is_secret,
            free,
            prompt,
            looks_ahead,
            may_repeat: false,
            always_gets_through: free.is_some() || !outlook.may_fail_with(may_fail_ever),
            risky_plans,
            ahead,
            span: plan.span,
        });
        let number = self.module.options.len() - 1;
        let keeps_secrets = (self.hides_anything && (offer.is_secret || !carried.is_empty()))
            || offer.parameters.iter().any(|binder| self.may_be_hidden(&binder.list));
        Pending {
            offer,
            number,
            entry,
            scope: scope.clone(),
            carried,
            arguments,
            keeps_secrets,
            is_tried,
            trials: Set::default(),
        }
    }

    fn option_plan(&mut self, mut option: Pending<'a>, context: Context<'_>, secrecy: Option<Operand>) {
        self.code.start(option.entry);
        for (number, &local) in option.arguments.iter().enumerate() {
            let argument = self.code.load(Control::argument(number));
            self.bind(local, argument);
            // What a move carries was worked out with the moves, and nothing says from what.
            if !self.module.options[option.number].spelled[number] {
                self.take_for_secret(local);
            }
        }
        self.restore_secrecy(secrecy);
        if option.offer.is_secret {
            self.glimpse_with(Helper::KeepSecret, &[]);
        }
        let keeps_secrets = context.keeps_secrets || option.keeps_secrets;
        self.plan(
            &option.offer.body,
            &mut option.scope,
            Context { is_tried: option.is_tried, keeps_secrets, ..context },
        );
        let mut trials = Vec::from_iter(option.trials);
        trials.sort_unstable();
        trials.into_iter().for_each(|tag| self.end_of_alternative(tag));
        let ahead = self.module.options[option.number].ahead;
        if ahead != Control::HALT {
            self.if_sought([Control::Ahead, Control::AheadCalls], ahead, |lowerer| {
                lowerer.code.store(Control::Ahead.cell(), Control::HALT.into())
            });
        }
    }
}

/// Whether it could matter to an option which copy of a card one of its parameters is.
fn tells_copies_apart(offer: &Offer, parameter: Local) -> bool {
    let guards = offer.parameters.iter().flat_map(|binder| [&binder.list, &binder.condition]);
    let advice = offer.advice.iter().map(|(_, condition)| condition);
    let mut terms: Vec<&Term> = guards.chain(advice).chain(&offer.by).collect();
    offer.body.visit(&mut |plan| terms.extend(plan.terms()));
    terms.into_iter().any(|term| needs_the_copy(term, parameter))
}
