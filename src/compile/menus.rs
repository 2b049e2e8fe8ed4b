//! Compiles decisions: listing moves from guards, and playing the one that is picked.

use std::sync::Arc;

use super::{
    Code, Compiler, Flow, Mode, OptionInfo,
    conditions::Test,
    lists::Sequence,
    plans::{failure, is_certain},
    sets::Set,
    sieves::{Sieve, zone_mask},
    ways::has_way,
};
use crate::{
    check::{Action, Kinds, Offer, Plan, Term},
    machine::Machine,
    model::{self, Map, Value, descend},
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
    const ALL: [Self; 10] = [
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

    #[inline]
    pub fn index(self) -> usize {
        match self {
            Self::Legal => 0,
            Self::Detour => 1,
            Self::Links => 8,
            Self::AfterLink => 9,
            Self::Forced { hasty } => 2 + usize::from(hasty),
            Self::Worthy { hasty, after_detour } => 4 + usize::from(hasty) + 2 * usize::from(after_detour),
        }
    }
}

/// An option's plan, and the slots that a pick's arguments go in.
struct Body {
    slots: Box<[usize]>,
    plan: Code<Flow>,
}

/// The options of one decision.
#[derive(Default)]
struct Options {
    /// Each option's number in the program, by its address in the plan.
    numbers: Map<usize, usize>,
    first: usize,
    bodies: Arc<[Body]>,
}

impl Options {
    fn number(&self, plan: &Plan) -> usize {
        self.numbers[&std::ptr::from_ref(plan).addr()]
    }
}

/// Plays the script's next pick.
#[inline]
fn play_scripted(machine: &mut Machine, bodies: &[Body], first: usize) -> Flow {
    let body = &bodies[machine.script[machine.cursor].0 as usize - first];
    for (&slot, &argument) in body.slots.iter().zip(&machine.script[machine.cursor + 1..]) {
        machine.slots[slot] = argument;
    }
    machine.cursor += 1 + body.slots.len();
    (body.plan)(machine)
}

fn options_of(menu: &Plan) -> Vec<(&Plan, &Offer)> {
    match &menu.action {
        Action::Offer(offer) => vec![(menu, offer)],
        _ => menu.plans.iter().flat_map(options_of).collect(),
    }
}

/// The names that a menu can offer, unless it can offer one of them from two places at once.
fn distinct_names(menu: &Plan) -> Option<Vec<&str>> {
    if let Action::Offer(offer) = &menu.action {
        return Some(vec![&offer.name]);
    }
    let exclusive = matches!(menu.action, Action::If | Action::Otherwise | Action::Perform(..));
    let mut names = Vec::new();
    for plan in &menu.plans {
        let more = distinct_names(plan).filter(|more| exclusive || !more.iter().any(|name| names.contains(name)))?;
        names.extend(more);
    }
    Some(names)
}

impl Compiler<'_> {
    pub(super) fn decision(&mut self, menu: &Plan, sure: bool) -> Code<Flow> {
        let offers = options_of(menu);
        let mut options = Options { first: self.options.len(), ..Options::default() };
        self.register(menu, &mut Vec::new(), &mut options);
        let body = |(number, (plan, _)): (usize, &(&Plan, &Offer))| {
            let slots = self.options[options.first + number].slots.iter().map(|&(slot, _)| slot).collect();
            Body { slots, plan: self.plan_or_nothing(&plan.plans[0], sure) }
        };
        options.bodies = offers.iter().enumerate().map(body).collect();
        let sure = sure && offers.iter().all(|(plan, offer)| is_certain(&plan.plans[0]) && offer.free.is_none());
        let exact = sure && distinct_names(menu).is_some() && self.has_distinct_arguments(menu);
        self.retraces |= !exact;
        let lists = if self.mode == Mode::Search { &List::ALL[..] } else { &List::ALL[..1] };
        let lists: Box<[Code<()>]> =
            lists.iter().map(|&list| self.lister(menu, list, &options).unwrap_or_else(|| Box::new(|_| {}))).collect();
        let tiers = if exact { self.tiers(menu) } else { Vec::new() };
        let head = std::iter::successors(Some(menu), |plan| plan.plans.first())
            .find(|plan| !plan.terms.is_empty())
            .unwrap_or(menu);
        let (decider, Options { first, bodies, .. }, span) = (self.root(&head.terms[0]), options, menu.span);
        Box::new(move |machine| {
            if machine.cursor < machine.script.len() {
                return play_scripted(machine, &bodies, first);
            } else if machine.has_shuffled() {
                machine.fail(
                    model::Code::Step,
                    span,
                    "a step offers no option after a shuffle; give the decision a card of its own",
                    &[],
                );
                return Flow::Stop;
            }
            if machine.chance.is_some() {
                for ((hand, set), body) in tiers.iter().zip(&bodies[..]) {
                    let held = zone_mask(machine, machine.slots[*hand], 0) & set.fixed;
                    let mask = set.sieves.iter().fold(held, |mask, sieve| sieve.pass(machine, 0, mask));
                    if let Some(chance) = machine.chance.as_mut().filter(|_| mask != 0) {
                        let (count, bit) = chance.among(mask);
                        (machine.offers.picked, machine.slots[body.slots[0]]) = (count, set.universe.value(0, bit));
                        machine.asked = true;
                        return (body.plan)(machine);
                    }
                }
            }
            machine.offers.clear();
            lists[machine.offers.list](machine);
            machine.offers.decider = decider.get(machine);
            (machine.asked, machine.offers.sure, machine.offers.exact) = (true, sure, exact);
            match &mut machine.chance {
                _ if machine.offers.count == 0 => failure(machine, span),
                Some(chance) if exact => {
                    machine.offers.picked = machine.offers.count;
                    let (option, arguments, last) = machine.offers.get(chance.below(machine.offers.count));
                    let body = &bodies[option - first];
                    if let [slot] = *body.slots {
                        machine.slots[slot] = last;
                    } else {
                        body.slots
                            .iter()
                            .zip(arguments.iter().chain([&last]))
                            .for_each(|(&slot, &argument)| machine.slots[slot] = argument);
                    }
                    (body.plan)(machine)
                }
                _ => Flow::Wait,
            }
        })
    }

    /// The arguments of a lone option, or of the first few in a chain of `otherwise`, for as long as
    /// each is one mask of the hand in some slot. Chance picks from the first that is not empty, with no list made.
    fn tiers(&mut self, menu: &Plan) -> Vec<(usize, Set)> {
        let plans = if matches!(menu.action, Action::Otherwise) { &menu.plans[..] } else { std::slice::from_ref(menu) };
        let tier = |plan: &Plan| {
            let Action::Offer(offer) = &plan.action else { return None };
            let [parameter] = &offer.parameters[..] else { return None };
            let (collection, guard) = (self.fold(&parameter.collection), self.fold(&parameter.condition));
            let plain = self.quick && plan.terms[1].constant() == Some(Value::TRUE) && !self.may_fault(&guard);
            let mut set = plain.then(|| self.sifted(&collection, parameter.slot, &guard))??;
            let Some(&Sieve::Zone(hand)) = set.sieves.first() else { return None };
            set.sieves.remove(0);
            (set.in_order && set.universe.words == 1).then_some((hand, set))
        };
        plans.iter().map_while(tier).collect()
    }

    /// Numbers a menu's options. A pick carries the slots that were bound on the way to its option; a
    /// move's spelling has those of `for`.
    fn register(&mut self, menu: &Plan, bound: &mut Vec<(usize, bool)>, options: &mut Options) {
        let count = bound.len();
        match &menu.action {
            Action::Offer(offer) => {
                let used = |&(slot, spelled): &(usize, bool)| {
                    spelled || menu.plans[0].any(&mut |plan| plan.own_terms().any(|term| term.reads(slot)))
                };
                let parameters =
                    offer.parameters.iter().map(|parameter| parameter.slot).chain(offer.free.map(|(slot, _)| slot));
                let mut slots: Vec<(usize, bool)> =
                    bound.iter().copied().filter(used).chain(parameters.map(|slot| (slot, true))).collect();
                if offer.parameters.is_empty() && offer.free.is_none() {
                    slots.push((self.fresh_slot(), false));
                }
                options.numbers.insert(std::ptr::from_ref(menu).addr(), self.options.len());
                let (free, prompt) = (offer.free.map(|(_, answer)| answer), offer.prompt.clone());
                return self.options.push(OptionInfo {
                    name: offer.name.clone(),
                    slots,
                    free,
                    prompt,
                    span: menu.span,
                });
            }
            &Action::Let(slot) => return bound.push((slot, false)),
            &Action::For(slot) => bound.push((slot, true)),
            &Action::Perform(slot, _) => bound.push((slot, false)),
            _ => {}
        }
        menu.plans.iter().for_each(|plan| self.register(plan, bound, options));
        bound.truncate(count);
    }

    /// Whether no list that a menu takes arguments from can hold two that are spelled alike.
    fn has_distinct_arguments(&mut self, menu: &Plan) -> bool {
        let lists: Vec<&Term> = match &menu.action {
            Action::Offer(offer) => offer.parameters.iter().map(|parameter| &parameter.collection).collect(),
            Action::For(_) => vec![&menu.terms[0]],
            _ => Vec::new(),
        };
        let distinct = |list: &Term| {
            let list = self.fold(list);
            self.is_distinct(&list) && !(self.copies && list.of.member().own.kinds.meets(Kinds::CARD))
        };
        lists.into_iter().all(distinct)
            && (matches!(menu.action, Action::Offer(_))
                || menu.plans.iter().all(|plan| self.has_distinct_arguments(plan)))
    }

    /// Code that adds a menu's offers, or nothing if it has none on this list.
    fn lister(&mut self, menu: &Plan, list: List, options: &Options) -> Option<Code<()>> {
        let (terms, plans) = (&menu.terms, &menu.plans);
        let inner = |compiler: &mut Self, plan: &Plan| descend(|| compiler.lister(plan, list, options));
        Some(match &menu.action {
            Action::Offer(offer) => return self.offer(menu, offer, list, options.number(menu)),
            &Action::Let(slot) => {
                let value = self.root(&terms[0]);
                Box::new(move |machine| machine.slots[slot] = value.get(machine))
            }
            Action::If => match self.condition(&terms[0]) {
                Test::Always(holds) => return inner(self, &plans[usize::from(!holds)]),
                test => {
                    let branches = [inner(self, &plans[1]), inner(self, &plans[0])];
                    Box::new(move |machine| {
                        branches[usize::from(test.holds(machine))].iter().for_each(|branch| branch(machine))
                    })
                }
            },
            &Action::For(slot) => {
                let (collection, condition, body) =
                    (self.fold(&terms[0]), self.fold(&terms[1]), inner(self, &plans[0])?);
                let selection = self.selection(
                    &collection,
                    slot,
                    &condition,
                    if list == List::Legal { Sequence::Kept } else { Sequence::Any },
                );
                Box::new(move |machine| _ = selection.each(machine, |machine, _| (body(machine), true).1))
            }
            Action::Perform(..) => {
                let cases = plans.iter().map(|plan| inner(self, plan).unwrap_or_else(|| Box::new(|_| {}))).collect();
                self.performance(menu, cases, ())
            }
            Action::Otherwise => self.first_with_a_way(plans, list, options),
            _ => {
                let mut parts: Vec<Code<()>> = plans.iter().filter_map(|plan| inner(self, plan)).collect();
                if parts.len() <= 1 {
                    return parts.pop();
                }
                Box::new(move |machine| parts.iter().for_each(|part| part(machine)))
            }
        })
    }

    fn first_with_a_way(&mut self, plans: &[Plan], list: List, options: &Options) -> Code<()> {
        let lister = |compiler: &mut Self, plan: &Plan, list: List| {
            compiler.lister(plan, list, options).unwrap_or_else(|| Box::new(|_| {}))
        };
        let listers: Vec<Code<()>> = plans.iter().map(|plan| lister(self, plan, list)).collect();
        let earlier = &plans[..plans.len() - 1];
        if list == List::Legal && earlier.iter().flat_map(options_of).all(|(plan, _)| is_certain(&plan.plans[0])) {
            return Box::new(move |machine| {
                let before = machine.offers.count;
                listers.iter().find(|lister| (lister(machine), machine.offers.count > before).1);
            });
        }
        self.retraces = true;
        // Offers alone do not show a way through, nor does a list that advice has thinned.
        let trial = |plan: &Plan| -> Code<Flow> {
            let (legal, bodies, first) = (lister(self, plan, List::Legal), options.bodies.clone(), options.first);
            Box::new(move |machine| {
                if machine.cursor < machine.script.len() {
                    return play_scripted(machine, &bodies, first);
                }
                machine.offers.clear();
                legal(machine);
                machine.offers.sure = false;
                Flow::Wait
            })
        };
        let trials: Vec<Code<Flow>> = earlier.iter().map(trial).collect();
        Box::new(move |machine| {
            listers[trials.iter().position(|trial| has_way(machine, trial, &[])).unwrap_or(trials.len())](machine)
        })
    }
}
