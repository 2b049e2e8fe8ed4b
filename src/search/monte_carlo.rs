//! A Monte Carlo tree search over the worlds that a seat may be in.
//!
//! Each playout starts in one of them, with a new seed. One tree gathers the results of them all.

use std::time::Instant;

use super::worlds::Worlds;
use crate::{
    check::Ending,
    model::{Code, Map, Value},
    run::{Faulted, Machine, Move, Moves, Program},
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

#[derive(Default)]
struct Node {
    children: Map<u64, usize>,
    visits: f64,
    /// The playouts in which its move was legal.
    chances: f64,
    reward: f64,
}

/// Its first nodes are the moves of the decision that is searched.
struct Tree {
    nodes: Vec<Node>,
    moves: Moves,
    /// The nodes of a playout, each with whose move it is.
    path: Vec<(usize, Option<usize>)>,
}

/// The numbers of a seat's `count` moves, best first.
pub fn rank(
    program: &Program,
    worlds: Worlds,
    count: usize,
    playouts: usize,
    deadline: Option<Instant>,
    dice: &mut Stream,
) -> Vec<usize> {
    let Worlds { mut machine, all } = worlds;
    let mut tree =
        Tree { nodes: (0..count).map(|_| Node::default()).collect(), moves: Moves::default(), path: Vec::new() };
    machine.state.set_recording(false);
    let (allowance, mut credit, mut wasted) = (machine.allowance, PATIENCE, 0);
    machine.allowance = allowance.min(FIRST_ALLOWANCE);
    for world in
        all.iter().cycle().take(playouts).take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline))
    {
        machine.state.restore(&world.position);
        machine.state.seed = dice.word();
        // A world may be a position that the rules never allow, and then it counts for nothing.
        let overran =
            tree.playout(program, &mut machine, &world.moves, dice).is_err_and(|fault| fault.code == Code::Limit);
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

impl Tree {
    /// Counts that a node's move is legal, and says how much it is worth trying.
    fn promise(&mut self, node: usize, dice: &mut Stream) -> f64 {
        let Node { visits, chances, reward, .. } = &mut self.nodes[node];
        *chances += 1.0;
        // The fourth root stands in for the root of a logarithm, which is not the same on every platform.
        if *visits == 0.0 {
            (10 + dice.below(1 << 20)) as f64
        } else {
            *reward / *visits + EXPLORATION * (chances.sqrt() / *visits).sqrt()
        }
    }

    fn child(&mut self, node: usize, key: u64) -> usize {
        let next = self.nodes.len();
        let child = *self.nodes[node].children.entry(key).or_insert(next);
        self.nodes.extend((child == next).then(Node::default));
        child
    }

    fn playout(
        &mut self,
        program: &Program,
        machine: &mut Machine,
        first: &[Option<Vec<Value>>],
        dice: &mut Stream,
    ) -> Faulted<()> {
        type Best<'m> = Option<(f64, usize, Move<'m>)>;
        fn better<'m>(best: Best<'m>, other: (f64, usize, Move<'m>)) -> Best<'m> {
            best.filter(|&(record, ..)| record >= other.0).or(Some(other))
        }
        let legal = first.iter().enumerate().filter_map(|(node, words)| Some((node, Move(words.as_deref()?))));
        let best = legal.fold(None, |best, (node, played)| better(best, (self.promise(node, dice), node, played)));
        let Some((_, mut node, played)) = best else { return Ok(()) };
        self.path.clear();
        self.path.push((node, played.player()));
        program.play(machine, played)?;
        let mut moves = std::mem::take(&mut self.moves);
        while self.nodes[node].visits > 0.0 && (self.nodes.len() < MOST_NODES || !self.nodes[node].children.is_empty())
        {
            moves.truncate(0);
            machine.list_moves(&mut moves);
            let best = moves.iter().fold(None, |best, played| {
                let child = self.child(node, key(program, &machine.state, played));
                better(best, (self.promise(child, dice), child, played))
            });
            let Some((_, child, played)) = best else { break };
            self.path.push((child, played.player()));
            program.play(machine, played)?;
            node = child;
        }
        self.moves = moves;
        let mut chance = Stream::aside(dice.word(), 0);
        play_out(program, machine, LONGEST_PLAYOUT, |machine| chance.below(machine.move_count()))?;
        for &(node, seat) in &self.path {
            self.nodes[node].visits += 1.0;
            self.nodes[node].reward += match machine.state.ending() {
                Some(Ending::Drawn) | None => 0.5,
                Some(_) => {
                    f64::from(u8::from(machine.state.winners().iter().any(|&winner| Some(winner as usize) == seat)))
                }
            };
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
    mut choose: impl FnMut(&Machine) -> usize,
) -> Faulted<u64> {
    let mut played = 0;
    while machine.move_count() > 0 && played < most {
        program.play_listed(machine, choose(machine))?;
        played += 1;
    }
    Ok(played)
}
