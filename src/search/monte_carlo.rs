//! A Monte Carlo tree search that sees only what the deciding player may see.
//!
//! Each playout starts by dealing the cards that are hidden from that player afresh, and by changing the
//! seed. One tree gathers the results of all these guesses.

use super::{
    Searched, fresh, reach_decision,
    simulate::{evenly, play_out},
};
use crate::{
    check::{Ending, Rules},
    compile::{Moves, Program},
    engine::Shared,
    machine::{Machine, Stream},
    model::{Map, Tag, Value},
};

const EXPLORATION: f64 = 0.7;
/// A playout that is this long counts as a draw.
const LONGEST_PLAYOUT: u64 = 300;

#[derive(Default)]
struct Node {
    children: Map<Box<[Value]>, usize>,
    visits: f64,
    /// The playouts in which its move was legal.
    chances: f64,
    reward: f64,
}

/// The numbers of the moves, best first. The machine has just listed them.
pub fn rank(shared: &Shared, machine: &Machine, moves: &Moves, playouts: usize, dice: &mut Stream) -> Vec<usize> {
    let (seat, start) = (machine.offers.decider.index_as(Tag::Zone), fresh(machine));
    let (mut guess, mut tree) = (start.clone(), vec![Node::default()]);
    for _ in 0..if moves.len() > 1 { playouts } else { 0 } {
        guess.take_position(&start);
        redeal(&shared.rules, &mut guess, seat, dice);
        // A guess may be a position that the rules never allow, and then it counts for nothing.
        _ = playout(&shared.program, &mut guess, &mut tree, dice);
    }
    let merit = |number: &usize| {
        tree[0].children.get(moves.get(*number)).map_or((0.0, 0.0), |&node| (tree[node].visits, tree[node].reward))
    };
    let mut ranked: Vec<usize> = (0..moves.len()).collect();
    ranked.sort_by(|one, other| merit(other).partial_cmp(&merit(one)).unwrap_or(std::cmp::Ordering::Equal));
    ranked
}

/// Whether a card is hidden from a seat. A table with no players hides what nobody sees.
pub fn is_hidden(rules: &Rules, machine: &Machine, card: u32, seat: usize) -> bool {
    let zone = machine.board.places[card as usize] as usize;
    zone < machine.board.piles.len() && (machine.board.is_face_down(card) || !rules.zones.shows(zone, seat))
}

/// Deals the hidden cards into the hidden places, in a way that does not depend on where they really are.
fn redeal(rules: &Rules, machine: &mut Machine, seat: usize, dice: &mut Stream) {
    (machine.seed, machine.deal) = (dice.word(), None);
    let mut hidden: Vec<u32> =
        (0..machine.board.places.len() as u32).filter(|&card| is_hidden(rules, machine, card, seat)).collect();
    dice.shuffle(&mut hidden);
    let mut replace = |card: u32| {
        (
            if is_hidden(rules, machine, card, seat) { hidden.pop().unwrap_or(card) } else { card },
            machine.board.is_face_down(card),
        )
    };
    let piles: Vec<Vec<(u32, bool)>> =
        (0..machine.board.piles.len()).map(|zone| machine.board.cards(zone).map(&mut replace).collect()).collect();
    for (zone, pile) in piles.into_iter().enumerate() {
        let board = &mut machine.board;
        let mut cards: Vec<u32> = pile.iter().map(|&(card, _)| card).collect();
        if rules.zones.family_of(zone).sorted {
            cards.sort_unstable_by_key(|&card| board.definitions[card as usize]);
        }
        board.replace(zone, &cards);
        for (card, face_down) in pile {
            if board.is_face_down(card) != face_down {
                board.turn_over(card);
            }
        }
    }
}

fn playout(program: &Program, machine: &mut Machine, tree: &mut Vec<Node>, dice: &mut Stream) -> Searched<()> {
    let (mut node, mut path, mut moves) = (0, Vec::new(), Moves::default());
    machine.chance = None;
    while node == 0 || tree[node].visits > 0.0 {
        moves.truncate(0);
        reach_decision(program, machine, &mut moves)?;
        let mut best = None;
        for script in moves.iter() {
            let child = tree[node].children.get(script).copied().unwrap_or_else(|| {
                let child = tree.len();
                tree[node].children.insert(script.into(), child);
                tree.push(Node::default());
                child
            });
            let Node { visits, chances, reward, .. } = &mut tree[child];
            *chances += 1.0;
            // The fourth root stands in for the root of a logarithm, which is not the same on every platform.
            let promise = if *visits == 0.0 {
                (10 + dice.below(1 << 20)) as f64
            } else {
                *reward / *visits + EXPLORATION * (chances.sqrt() / *visits).sqrt()
            };
            best = best.filter(|&(record, _, _)| record >= promise).or(Some((promise, child, script)));
        }
        let Some((_, child, script)) = best else { break };
        path.push((child, machine.offers.decider.index_as(Tag::Zone)));
        program.play(machine, script)?;
        node = child;
    }
    machine.chance = Some(Stream::aside(dice.word(), 0));
    play_out(program, machine, LONGEST_PLAYOUT, |_| {}, evenly)?;
    for (node, seat) in path {
        tree[node].visits += 1.0;
        tree[node].reward += match machine.ending {
            Some(Ending::Drawn) | None => 0.5,
            Some(_) => f64::from(u8::from(machine.winners.iter().any(|&winner| winner as usize == seat))),
        };
    }
    Ok(())
}
