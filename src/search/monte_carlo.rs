//! A Monte Carlo tree search over the worlds that a seat may be in.
//!
//! Each playout starts in one of them. One tree gathers the results of them all.

use std::time::Instant;

use super::{
    aim::{Aim, Finish, finishes},
    policy::Chooser,
    worlds::{World, Worlds},
};
use crate::{
    lower::Judges,
    model::{Code, Map, Value},
    run::{Faulted, Machine, Move, Program},
    state::{State, Stream, mix},
};

/// Past this many nodes the tree stops growing, so that wide decisions take bounded memory.
const MOST_NODES: usize = 500_000;
/// The operations that a step of a playout may take at first, since in some worlds a plan never ends. They are raised
/// if it runs out this many times for each that it does not, until as many are wasted as one real step may take.
const FIRST_ALLOWANCE: i64 = 20_000;
const PATIENCE: i64 = 8;
const EXPLORATION: f64 = 0.7;
/// A playout that is this long counts as a draw.
const LONGEST_PLAYOUT: u64 = 300;
/// How strongly a strategy draws the search to its own later moves, and the share of that which all moves get alike.
const GUIDANCE: f64 = 0.3;
const DOUBT: f64 = 0.2;
/// Among three or more players a strategy would take most of the time, and the tree is too wide to be of much use. So
/// one rival in so many follows it in a playout, and a node has children only after so many visits.
const CAREFUL_RIVALS: usize = 8;
const VISITS_IN_A_CROWD: f64 = 150.0;

/// How much to search, and with what help.
#[derive(Clone, Copy)]
pub struct Effort<'e> {
    pub playouts: usize,
    pub deadline: Option<Instant>,
    /// The strategy that guides it, and plays its playouts.
    pub judges: Option<&'e Judges>,
}

#[derive(Default)]
struct Node {
    children: Map<u64, usize>,
    visits: f64,
    /// The playouts in which its move was legal.
    chances: f64,
    reward: f64,
}

/// Its first nodes are the moves of the decision that is searched.
struct Tree<'t> {
    program: &'t Program,
    judges: Option<&'t Judges>,
    nodes: Vec<Node>,
    /// How often each of the first has been played.
    tries: Vec<usize>,
    chooser: Chooser,
    /// How each seat plays out. It has dice of its own, so that it plays alike after different first moves.
    seats: Vec<(Option<&'t Judges>, Stream)>,
    aim: Aim,
    finishes: Vec<Finish>,
    /// The nodes of the moves that are being chosen among.
    candidates: Vec<usize>,
    /// The nodes of a playout, each with whose move it is.
    path: Vec<(usize, Option<usize>)>,
}

/// The numbers of a seat's `count` moves, best first.
pub fn rank(
    program: &Program,
    worlds: Worlds,
    count: usize,
    Effort { playouts, deadline, judges }: Effort<'_>,
    dice: &mut Stream,
) -> Vec<usize> {
    let Worlds { mut machine, all } = worlds;
    let mut tree = Tree {
        nodes: (0..count).map(|_| Node::default()).collect(),
        program,
        judges,
        tries: vec![0; count],
        chooser: Chooser::default(),
        seats: Vec::new(),
        aim: Aim::default(),
        finishes: Vec::new(),
        candidates: Vec::new(),
        path: Vec::new(),
    };
    machine.state.set_recording(false);
    let (allowance, mut credit, mut wasted) = (machine.allowance, PATIENCE, 0);
    machine.allowance = allowance.min(FIRST_ALLOWANCE);
    let luck = dice.word();
    for world in
        all.iter().cycle().take(playouts).take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline))
    {
        // A world may be a position that the rules never allow, and then it counts for nothing.
        let overran =
            tree.playout(&mut machine, (&all, world), luck, dice).is_err_and(|fault| fault.code == Code::Limit);
        credit += if overran { -1 } else { PATIENCE };
        wasted += if overran { machine.allowance } else { 0 };
        if wasted > allowance {
            break;
        } else if credit == 0 {
            (machine.allowance, credit) = (allowance.min(machine.allowance.saturating_mul(8)), PATIENCE);
        }
    }
    let merit = |&number: &usize| (tree.nodes[number].visits, tree.nodes[number].reward);
    let mut ranked: Vec<usize> = (0..count).collect();
    // With no world to go by, any move is as good as another.
    if all.is_empty() {
        dice.shuffle(&mut ranked);
    }
    ranked.sort_by(|one, other| merit(other).partial_cmp(&merit(one)).unwrap_or(std::cmp::Ordering::Equal));
    ranked
}

/// A number that a move has in every world, whichever copies it takes there.
fn key(program: &Program, state: &State, played: Move<'_>) -> u64 {
    let add = |key: u64, word: u64| (key.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let of_item = |key: u64, &item: &Value| match state.as_card(item) {
        Some(card) => {
            let counters =
                state.counters_of(card).iter().filter(|counter| counter.is_integer() || **counter == Value::TRUE);
            let place = u64::from(state.definition(card)) << 32 | state.zone_of(card).unwrap_or_default() as u64;
            counters.fold(add(key, !place), |key, counter| add(key, counter.bits()))
        }
        None => add(key, item.bits()),
    };
    let of_argument = |key: u64, argument: Value| match state.pool.items(argument) {
        [] => of_item(key, &argument),
        items => items.iter().fold(mix(key), of_item),
    };
    program.spelled(played).fold(add(program.name_hashes[played.option()], played.0[1].bits()), of_argument)
}

impl Tree<'_> {
    /// Counts that the candidates are legal, and gives the number of the one that is most worth trying.
    fn most_promising(&mut self, dice: &mut Stream) -> usize {
        let nodes = self.candidates.iter().map(|&node| &self.nodes[node]);
        let (visits, reward) =
            nodes.fold((0.0, 0.0), |(visits, reward), node| (visits + node.visits, reward + node.reward));
        let (usual, even) = (reward / f64::max(visits, 1.0), DOUBT / self.candidates.len() as f64);
        let mut best = (f64::NEG_INFINITY, 0);
        for (number, &node) in self.candidates.iter().enumerate() {
            let Node { visits, chances, reward, .. } = &mut self.nodes[node];
            *chances += 1.0;
            let promise = if self.judges.is_some() {
                let prior = even + (1.0 - DOUBT) * f64::from(self.chooser.chances.all[number]);
                (*reward + usual) / (*visits + 1.0) + GUIDANCE * prior * chances.sqrt() / (*visits + 1.0)
            } else if *visits == 0.0 {
                (10 + dice.below(1 << 20)) as f64
            } else {
                // The fourth root stands in for the root of a logarithm, which is not the same on every platform.
                *reward / *visits + EXPLORATION * (chances.sqrt() / *visits).sqrt()
            };
            if promise > best.0 {
                best = (promise, number);
            }
        }
        best.1
    }

    fn child(&mut self, node: usize, key: u64) -> usize {
        let next = self.nodes.len();
        let child = *self.nodes[node].children.entry(key).or_insert(next);
        self.nodes.extend((child == next).then(Node::default));
        child
    }

    /// The number of the most promising of the chooser's moves, whose nodes are the candidates.
    fn select(&mut self, machine: &mut Machine, dice: &mut Stream) -> Faulted<usize> {
        if let Some(judges) = self.judges {
            self.chooser.chances.judge((self.program, judges), machine, self.chooser.moves.iter())?;
        }
        Ok(self.most_promising(dice))
    }

    /// Chooses the first move in one of the worlds. Each move then meets the same worlds and luck in the same order, so
    /// that what tells them apart is not chance.
    fn playout<'w>(
        &mut self,
        machine: &mut Machine,
        (all, mut world): (&'w [World], &'w World),
        luck: u64,
        dice: &mut Stream,
    ) -> Faulted<()> {
        self.candidates.clear();
        self.chooser.moves.truncate(0);
        for (node, words) in world.moves.iter().enumerate().filter_map(|(node, words)| Some((node, words.as_deref()?)))
        {
            self.candidates.push(node);
            self.chooser.moves.push(Move(words));
        }
        machine.state.restore(&world.position);
        let number = self.select(machine, dice)?;
        let (mut node, program, judges) = (self.candidates[number], self.program, self.judges);
        let tries = self.tries[node];
        self.tries[node] += 1;
        world = Some(&all[tries % all.len()]).filter(|paired| paired.moves[node].is_some()).unwrap_or(world);
        let (played, mut chance) =
            (Move(world.moves[node].as_deref().unwrap_or_default()), Stream::aside(luck, tries as u64));
        machine.state.restore(&world.position);
        machine.state.seed = chance.word();
        self.path.clear();
        self.path.push((node, played.player()));
        program.play(machine, played)?;
        let is_a_crowd = machine.rules.zones.players() > 2;
        let grows = if judges.is_some() && is_a_crowd { VISITS_IN_A_CROWD } else { 0.0 };
        while machine.move_count() > 0
            && self.nodes[node].visits > grows
            && (self.nodes.len() < MOST_NODES || !self.nodes[node].children.is_empty())
        {
            self.candidates.clear();
            self.chooser.moves.truncate(0);
            machine.list_moves(&mut self.chooser.moves);
            for number in 0..self.chooser.moves.len() {
                let child = self.child(node, key(program, &machine.state, self.chooser.moves.get(number)));
                self.candidates.push(child);
            }
            let number = self.select(machine, dice)?;
            let played = self.chooser.moves.get(number);
            node = self.candidates[number];
            self.path.push((node, played.player()));
            program.play(machine, played)?;
        }
        let rules = &machine.rules;
        let team = self.path[0].1.map_or(&[][..], |seat| rules.pool.items(rules.teams[seat]));
        self.seats.clear();
        for seat in 0..rules.zones.players().max(1) {
            let is_careful = team.contains(&Value::zone(seat)) || !is_a_crowd || chance.below(CAREFUL_RIVALS) == 0;
            self.seats.push((judges.filter(|_| is_careful), Stream::aside(chance.word(), 0)));
        }
        play_out(program, machine, LONGEST_PLAYOUT, |machine| {
            let (judges, dice) = &mut self.seats[machine.decider().unwrap_or(0)];
            self.chooser.choose(program, *judges, machine, dice)
        })?;
        finishes(&machine.rules, &machine.state, &mut self.finishes);
        self.aim.observe(&self.finishes);
        for &(node, seat) in &self.path {
            self.nodes[node].visits += 1.0;
            self.nodes[node].reward += self.aim.worth(self.finishes[seat.unwrap_or(0)]);
        }
        Ok(())
    }
}

/// Plays on from the decision that the machine has listed, until the game ends or `most` moves are made, and says
/// how many were. `choose` gives the number of each.
#[inline]
pub fn play_out(
    program: &Program,
    machine: &mut Machine,
    most: u64,
    mut choose: impl FnMut(&mut Machine) -> Faulted<usize>,
) -> Faulted<u64> {
    let mut played = 0;
    while machine.move_count() > 0 && played < most {
        let chosen = choose(machine)?;
        program.play_listed(machine, chosen)?;
        played += 1;
    }
    Ok(played)
}
