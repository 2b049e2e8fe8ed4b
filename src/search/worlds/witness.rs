//! Following a game for a bot.

use super::{
    episode::{Episode, Watched, keep_latest},
    gesture::Gesture,
    look::look,
    scene::{Scene, Secrets},
};
use crate::{
    check::{Action, Rules, Seen},
    engine::{Detail, Since, Table, choice},
    model::{Error, Value},
    run::{Faulted, Machine, Move, Program, Taken},
    state::{Holder, State},
    view::{Choice, Memory, Seat, View},
};

/// Past this many, the oldest of the episodes that set no secret are dropped.
const MOST_EPISODES: usize = 64;

#[derive(Clone)]
pub struct Witness {
    pub memory: Memory,
    /// Those that may matter to a world, in order.
    pub(super) episodes: Vec<Episode>,
    /// It starts at the last moment at which no plan could be keeping a secret.
    pub(super) current: Episode,
    /// What the words that hold secrets may be before the first episode.
    pub(super) first_secrets: Vec<Vec<Value>>,
    /// Worlds are made on it. Its pool has none of the values that the game has computed.
    pub(super) machine: Machine,
    secrets: Secrets,
    /// For each plan, whether it can set a variable that not everyone sees.
    sets_hidden: Vec<bool>,
}

/// Takes a step that some witnesses follow. The machine must be recording, and watched.
pub fn take_step(
    program: &Program,
    machine: &mut Machine,
    played: Option<Move<'_>>,
    witnesses: &mut [Witness],
) -> Faulted<Taken> {
    let (card, choice) =
        (machine.state.house().current(), played.map(|played| choice(program, &machine.state, played)));
    machine.state.clear_events();
    let taken = program.step(machine, played)?;
    for witness in witnesses.iter_mut().filter(|_| taken == Taken::Step) {
        let plan = card.map_or(usize::MAX, |card| program.plan_of[card as usize] as usize);
        witness.current.sets_secrets |= witness.sets_hidden.get(plan) == Some(&true);
        witness.follow(program, &machine.state, played.zip(choice.as_ref()));
    }
    Ok(taken)
}

impl Witness {
    /// A seat that comes to a position. What it cannot see there it knows only if that is the opening.
    pub fn new(seat: Seat, table: &Machine) -> Self {
        let (rules, state, mut machine) = (&*table.rules, &table.state, table.without_past());
        let (memory, mut secrets) = (Memory::new(seat, rules, state), Secrets::default());
        let (view, mut first_secrets) =
            (View::new(rules, state, Some(&memory)), vec![Value::MISSING; state.words().len()]);
        for holder in state.holders(rules) {
            let word = state.layout().word_of(holder);
            let is_known = state.is_opening() || view.held(holder).is_some_and(|value| view.knows_all_in(value));
            first_secrets[word] = if is_known { state.words()[word] } else { opening_value(rules, state, holder) };
            secrets.holders.extend((!is_known).then_some(holder));
        }
        let is_hidden = |action: &Action| matches!(*action, Action::Set { variable, .. } if rules.variables[variable].seen != Seen::Everyone);
        let sets_hidden = rules.routines_with(is_hidden);
        machine.state.deal = None;
        Self {
            current: Episode::at(Scene::new(rules, state, &memory, &secrets, &mut machine.state)),
            episodes: Vec::new(),
            sets_hidden: rules.plans.iter().map(|plan| sets_hidden[plan.routine]).collect(),
            memory,
            first_secrets: vec![first_secrets],
            machine,
            secrets,
        }
    }

    fn follow(&mut self, program: &Program, state: &State, played: Option<(Move<'_>, &Choice)>) {
        let (rules, seat) = (&*self.machine.rules, self.memory.seat());
        let impression = self.memory.follow(rules, state, played.map(|(_, choice)| choice));
        self.memory.settle();
        for &(holder, is_secret) in
            impression.written.iter().filter(|(holder, _)| seat.sees_holder(rules, state, *holder))
        {
            self.current.sets_secrets |= is_secret;
            _ = if is_secret { self.secrets.holders.insert(holder) } else { self.secrets.holders.remove(&holder) };
            if let Holder::CardCounter { slot, .. } = holder
                && is_secret
            {
                self.secrets.slots.insert(slot);
            }
        }
        let gesture = |(played, choice): (Move<'_>, &Choice)| match choice.is_secret && choice.mover != seat {
            true => Gesture::secret(played),
            false => Gesture::of(program, state, played, |card| impression.pointing_to(card)),
        };
        let (played, look) = (played.map(gesture), look(seat, rules, state));
        self.current.steps.push(Watched {
            played,
            shuffles: impression.shuffles,
            departures: impression.departures,
            look,
        });
        if state.waiting().is_none_or(|head| !program.keeps_secrets(head)) {
            let next = Episode::at(Scene::new(rules, state, &self.memory, &self.secrets, &mut self.machine.state));
            self.episodes.push(std::mem::replace(&mut self.current, next));
            keep_latest(&mut self.episodes, MOST_EPISODES);
        }
    }
}

/// What is taken for a hidden value that a position gives with no history.
fn opening_value(rules: &Rules, state: &State, holder: Holder) -> Value {
    match holder {
        Holder::PileCounter(place) => state.variable(rules.pile_counter(place).0),
        Holder::CardCounter { slot, .. } => state.opening_of(slot),
        Holder::Variable(_) | Holder::Score(_) | Holder::Picks => Value::MISSING,
    }
}

impl Table {
    /// A machine at this position that is ready for [`take_step`], and what some seats have made of the way to it. If
    /// an edit keeps that from being taken again, they know only the steps of the waiting plan.
    pub(crate) fn witnessed(&self, seats: &[Seat]) -> Result<(Machine, Vec<Witness>), Error> {
        let mut here = self.without_viewer();
        here.watch(Detail::None);
        here.witnessed_from(Since::History, seats).or_else(|_| here.witnessed_from(Since::Plan, seats))
    }

    fn witnessed_from(&self, since: Since, seats: &[Seat]) -> Result<(Machine, Vec<Witness>), Error> {
        let (mut again, moves) = self.rewound(since);
        let mut witnesses: Vec<Witness> = seats.iter().map(|&seat| Witness::new(seat, &again.machine)).collect();
        again.machine.state.watch(true);
        for text in &moves {
            let words = text.as_deref().map(|text| again.read_move(text, true)).transpose()?.map(|(_, words, _)| words);
            let taken =
                take_step(&self.shared.play.program, &mut again.machine, words.as_deref().map(Move), &mut witnesses);
            taken.map_err(|fault| again.error(*fault))?;
        }
        if !again.stands_as(self) {
            return Err(self.cannot_go_on("its moves now lead to another position", moves.len()));
        }
        let mut machine = again.machine.without_past();
        machine.state.watch(true);
        Ok((machine, witnesses))
    }
}
