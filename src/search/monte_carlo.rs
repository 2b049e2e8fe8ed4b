//! A Monte Carlo tree search that sees only what the deciding player may see.
//!
//! Each playout starts by dealing the cards that are hidden from that player afresh, and by changing the
//! seed. One tree gathers the results of all these guesses.

use std::time::Instant;

use crate::{
    check::{Ending, Rules},
    engine::Shared,
    model::{Map, Value},
    run::{Faulted, Machine, Moves, Program},
    state::{Spot, State, Stream},
};

/// Past this many nodes the tree stops growing, so that wide decisions take bounded memory.
const MOST_NODES: usize = 500_000;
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
pub fn rank(
    shared: &Shared,
    machine: &Machine,
    playouts: usize,
    deadline: Option<Instant>,
    dice: &mut Stream,
) -> Vec<usize> {
    let (mut guess, mut tree, mut moves) = (machine.without_past(), vec![Node::default()], Moves::default());
    guess.state.set_recording(false);
    machine.list_moves(&mut moves);
    let playouts = 0..if moves.len() > 1 { playouts } else { 0 };
    for _ in playouts.take_while(|_| deadline.is_none_or(|deadline| Instant::now() < deadline)) {
        guess.state.restore(machine.state.position());
        redeal(&shared.rules, &mut guess.state, machine.decider(), dice);
        // A guess may be a position that the rules never allow, and then it counts for nothing.
        _ = playout(&shared.play.program, &mut guess, &mut tree, dice);
    }
    let merit = |number: &usize| {
        tree[0].children.get(moves.get(*number).0).map_or((0.0, 0.0), |&node| (tree[node].visits, tree[node].reward))
    };
    let mut ranked: Vec<usize> = (0..moves.len()).collect();
    ranked.sort_by(|one, other| merit(other).partial_cmp(&merit(one)).unwrap_or(std::cmp::Ordering::Equal));
    ranked
}

/// Whether a card is hidden from a seat. A table with no players hides what nobody sees.
pub fn is_hidden(rules: &Rules, state: &State, card: u32, seat: Option<usize>) -> bool {
    state
        .zone_of(card)
        .is_some_and(|zone| state.is_face_down(card) || !rules.zones.shows(zone, seat.unwrap_or(usize::MAX)))
}

/// Deals the hidden cards into the hidden places, in a way that does not depend on where they really are.
fn redeal(rules: &Rules, state: &mut State, seat: Option<usize>, dice: &mut Stream) {
    (state.seed, state.deal) = (dice.word(), None);
    let is_hidden = |card: u32| is_hidden(rules, state, card, seat);
    let mut hidden: Vec<u32> = (0..state.card_count() as u32).filter(|&card| is_hidden(card)).collect();
    dice.shuffle(&mut hidden);
    let (mut dealt, mut guesses) = (Vec::new(), Vec::from_iter(0..state.card_count() as u32));
    for zone in (0..state.layout().zone_count).filter(|&zone| state.cards(zone).any(is_hidden)) {
        for card in state.cards(zone) {
            let guessed = if is_hidden(card) { hidden.pop().unwrap_or(card) } else { card };
            dealt.push((guessed, zone, !state.is_face_down(card)));
            guesses[card as usize] = guessed;
        }
    }
    for (card, zone, face_up) in dealt {
        state.move_card(card, zone as u32, Spot::TOP);
        state.face(card, face_up);
    }
    // What holds a hidden card holds the guess at it, or it would give that card away.
    for word in state.holder_words() {
        let guessed = with_guesses(state, state.words()[word], &guesses);
        state.set_word(word, guessed);
    }
    for position in 0..state.stack().len() {
        state.stack_mut()[position] = with_guesses(state, state.stack()[position], &guesses);
    }
}

/// A card, or a list of cards, as it is guessed to be.
fn with_guesses(state: &mut State, value: Value, guesses: &[u32]) -> Value {
    let guess = |value: Value| state.as_card(value).map_or(value, |card| Value::card(guesses[card as usize] as usize));
    if state.pool.items(value).iter().all(|&item| guess(item) == item) {
        return guess(value);
    }
    let items: Vec<Value> = state.pool.items(value).iter().map(|&item| guess(item)).collect();
    state.pool.list(&items)
}

fn playout(program: &Program, machine: &mut Machine, tree: &mut Vec<Node>, dice: &mut Stream) -> Faulted<()> {
    let (mut node, mut path, mut moves) = (0, Vec::new(), Moves::default());
    program.advance(machine)?;
    while node == 0 || (tree[node].visits > 0.0 && (tree.len() < MOST_NODES || !tree[node].children.is_empty())) {
        moves.truncate(0);
        machine.list_moves(&mut moves);
        let mut best = None;
        for played in moves.iter() {
            let child = tree[node].children.get(played.0).copied().unwrap_or_else(|| {
                let child = tree.len();
                tree[node].children.insert(played.0.into(), child);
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
            best = best.filter(|&(record, _, _)| record >= promise).or(Some((promise, child, played)));
        }
        let Some((_, child, played)) = best else { break };
        path.push((child, played.player()));
        program.play(machine, played)?;
        node = child;
    }
    let mut chance = Stream::aside(dice.word(), 0);
    play_out(program, machine, LONGEST_PLAYOUT, |machine| chance.below(machine.move_count()))?;
    for (node, seat) in path {
        tree[node].visits += 1.0;
        tree[node].reward += match machine.state.ending() {
            Some(Ending::Drawn) | None => 0.5,
            Some(_) => f64::from(u8::from(machine.state.winners().iter().any(|&winner| Some(winner as usize) == seat))),
        };
    }
    Ok(())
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
