//! The solver's search: best first, and exhaustive if it is left to run.
//!
//! A position costs its key, its parent and its move. To expand one, the search loads the nearest
//! ancestor that still has a snapshot, mostly the parent, and replays from there.

use super::{
    frontier::Frontier,
    seen::Seen,
    snapshots::Snapshots,
    walker::{Undo, Walker},
};
use crate::{
    lower::List,
    model::{OrderedSet, Value},
    run::{Faulted, Move, Moves},
};

/// Detours in a row past which one more is an ordinary move, so that an endless one cannot hang an expansion.
const LONGEST_DETOUR: u32 = 256;

/// Moves that are tried between looks at the budget, when decisions are wide.
const TRIES: usize = 4_096;

/// Says whether a search that has so many positions and bytes must stop.
pub type IsSpent<'a> = &'a dyn Fn(u64, usize) -> bool;

#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    /// Which of the edges leads here from the parent.
    edge: u32,
}

pub enum Status {
    Open,
    /// With the moves from the start.
    Won(Moves),
    Exhausted,
    /// It stopped inside an expansion, and cannot go on.
    Spent,
}

pub struct BestFirst<'s> {
    walker: Walker<'s>,
    nodes: Vec<Node>,
    /// Each distinct edge: how many detours and how long a link, in one word; then the link's words, and a move's.
    edges: OrderedSet<Box<[Value]>>,
    edge: Vec<Value>,
    seen: Seen,
    open: Frontier,
    snapshots: Snapshots,
    /// The node that the walker is at, and its depth.
    at: (u32, u32),
    /// The forced moves before the first node.
    opening: Moves,
    winner: Option<u32>,
    moves: Moves,
    path: Vec<u32>,
    detours: Vec<Undo>,
    states: u64,
    tries: usize,
    is_spent: bool,
}

impl<'s> BestFirst<'s> {
    pub fn new(mut walker: Walker<'s>) -> Faulted<Self> {
        walker.played = Some(Moves::default());
        walker.go(None, true)?;
        let opening = walker.played.take().unwrap_or_default();
        let mut search = Self {
            snapshots: Snapshots::new(&walker.machine.state),
            walker,
            nodes: Vec::new(),
            edges: OrderedSet::default(),
            edge: Vec::new(),
            seen: Seen::default(),
            open: Frontier::default(),
            at: (0, 0),
            opening,
            winner: None,
            moves: Moves::default(),
            path: Vec::new(),
            detours: Vec::new(),
            states: 0,
            tries: 0,
            is_spent: false,
        };
        search.add(0, &[], &[])?;
        search.arrive(0, 0);
        Ok(search)
    }

    pub fn states(&self) -> u64 {
        self.states
    }

    pub fn bytes(&self) -> usize {
        self.seen.bytes()
            + size_of_val(&self.nodes[..])
            + self.open.bytes()
            + 80 * self.edges.len()
            + self.snapshots.bytes()
            + self.moves.bytes()
            + self.walker.machine.state.bytes()
    }

    pub fn walker(&self) -> &Walker<'s> {
        &self.walker
    }

    /// Expands up to `count` more nodes.
    pub fn advance(&mut self, count: usize, is_spent: IsSpent<'_>) -> Faulted<Status> {
        self.tries = 0;
        for _ in 0..count {
            if self.winner.is_some() || self.is_spent {
                break;
            }
            let Some(node) = self.open.pop() else { return Ok(Status::Exhausted) };
            self.go_to(node)?;
            self.expand(is_spent)?;
        }
        self.winner.map_or(Ok(if self.is_spent { Status::Spent } else { Status::Open }), |winner| {
            self.solution(winner).map(Status::Won)
        })
    }

    /// Makes the walker's position that of a node, for good.
    fn arrive(&mut self, node: u32, depth: u32) {
        self.walker.machine.state.forget();
        self.walker.keys.settle();
        self.snapshots.save(node, depth, &self.walker.machine.state, &self.walker.keys);
        self.at = (node, depth);
    }

    fn go_to(&mut self, mut node: u32) -> Faulted<()> {
        while node != self.at.0 && !self.snapshots.has(node) {
            self.path.push(node);
            node = self.nodes[node as usize].parent;
        }
        if node != self.at.0 {
            self.at = (node, self.snapshots.load(node, &mut self.walker.machine.state, &mut self.walker.keys));
        }
        while let Some(node) = self.path.pop() {
            self.follow(node)?;
            self.arrive(node, self.at.1 + 1);
        }
        Ok(())
    }

    /// Plays the edge that leads to a node from its parent.
    fn follow(&mut self, node: u32) -> Faulted<()> {
        let edge = &self.edges[self.nodes[node as usize].edge as usize];
        let (link, played) = edge[1..].split_at(edge[0].index());
        for _ in 0..edge[0].0 >> 32 {
            self.walker.detour()?;
        }
        if !link.is_empty() {
            self.walker.go(Some(Move(link)), false)?;
        }
        self.walker.go((!played.is_empty()).then_some(Move(played)), true).map(|_| ())
    }

    fn solution(&mut self, winner: u32) -> Faulted<Moves> {
        self.go_to(0)?;
        let path: Vec<u32> = std::iter::successors(Some(winner), |&node| Some(self.nodes[node as usize].parent))
            .take_while(|&node| node != 0)
            .collect();
        self.walker.played = Some(self.opening.clone());
        path.into_iter().rev().try_for_each(|node| self.follow(node))?;
        Ok(self.walker.played.take().unwrap_or_default())
    }

    fn expand(&mut self, is_spent: IsSpent<'_>) -> Faulted<()> {
        let (solver, hasty) = (self.walker.solver, self.walker.hasty);
        if solver.has_detour && self.walker.advised {
            self.take_detours(is_spent)?;
        }
        if solver.has_links && self.walker.advised {
            let mut links = Moves::default();
            self.walker.list(List::Links, &mut links)?;
            for link in links.iter() {
                let undo = self.walker.go(Some(link), false)?;
                self.try_moves(List::AfterLink, 0, link.0, is_spent)?;
                self.walker.back(&undo);
            }
        }
        self.try_moves(List::Worthy { hasty, after_detour: false }, 0, &[], is_spent)
    }

    /// Tries the moves that each run of the detour leads to. A position on the way counts as met: all
    /// that can be done from it can be done from here, with the detours played later.
    fn take_detours(&mut self, is_spent: IsSpent<'_>) -> Faulted<()> {
        while let Some(undo) = self.walker.detour()? {
            self.detours.push(undo);
            let count = self.detours.len() as u32;
            if count == LONGEST_DETOUR || self.walker.machine.state.is_over() {
                self.detours.push(self.walker.go(None, true)?);
                self.add(count, &[], &[])?;
                break;
            } else if !self.seen.insert(self.walker.key()) {
                break;
            }
            self.states += 1;
            self.try_moves(List::Worthy { hasty: self.walker.hasty, after_detour: true }, count, &[], is_spent)?;
        }
        self.detours.drain(..).rev().for_each(|undo| self.walker.back(&undo));
        Ok(())
    }

    /// The first in the list goes in last, so that among equals it comes out first.
    fn try_moves(&mut self, list: List, detours: u32, link: &[Value], is_spent: IsSpent<'_>) -> Faulted<()> {
        let mut moves = std::mem::take(&mut self.moves);
        if self.walker.machine.state.is_over() {
            self.add(detours, link, &[])?;
        } else {
            self.walker.list(list, &mut moves)?;
        }
        for played in moves.iter().rev() {
            self.tries += 1;
            self.is_spent |= self.tries.is_multiple_of(TRIES) && is_spent(self.states, self.bytes() + moves.bytes());
            if self.is_spent {
                break;
            }
            let undo = self.walker.go(Some(played), false)?;
            // Most moves lead somewhere already met, which shows before any forced move is sought.
            if !self.seen.contains(self.walker.key()) {
                let forced = self.walker.go(None, true)?;
                self.add(detours, link, played.0)?;
                self.walker.back(&forced);
            }
            self.walker.back(&undo);
        }
        moves.truncate(0);
        self.moves = moves;
        Ok(())
    }

    /// Adds the walker's position as a child of the node that is being expanded, if it is new.
    #[inline]
    fn add(&mut self, detours: u32, link: &[Value], played: &[Value]) -> Faulted<()> {
        if !self.seen.insert(self.walker.key()) {
            return Ok(());
        }
        let node = self.nodes.len() as u32;
        self.states += 1;
        if self.walker.has_won() {
            self.winner = Some(node);
        } else if !self.walker.machine.state.is_over()
            && let Some(cost) = self.walker.cost()?
        {
            self.open.push(cost, node);
        }
        self.edge.clear();
        self.edge.push(Value(i64::from(detours) << 32 | link.len() as i64));
        self.edge.extend(link.iter().chain(played));
        let edge =
            self.edges.get_index_of(&self.edge[..]).unwrap_or_else(|| self.edges.insert_full(self.edge[..].into()).0);
        self.nodes.push(Node { parent: self.at.0, edge: edge as u32 });
        Ok(())
    }
}
