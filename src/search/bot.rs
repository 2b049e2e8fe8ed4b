//! A bot's decision: the moves that its seat knows it has, and the worlds that it may be in.

use std::time::Instant;

use super::{
    monte_carlo::{self, Effort},
    worlds::{Witness, World, WorldMoves, Worlds},
};
use crate::{
    engine::{Detail, Dice, Listing, Move, Shared, Table},
    model::Error,
    run::{Faulted, Machine, Moves, Program},
    state::Stream,
    view::{Seat, hides_anything},
};

/// A world serves so many playouts, within the least and the most that are drawn.
const PLAYOUTS_A_WORLD: usize = 6;
const WORLDS: [usize; 2] = [8, 256];

/// A world as a table, and what each of the seat's moves is there.
pub type Guess = (Table, WorldMoves);

/// The moves of the decision that a machine has just listed, and their numbers from best to worst. There is no witness
/// in a table that hides nothing.
pub fn search(
    program: &Program,
    machine: &mut Machine,
    witness: Option<&mut Witness>,
    effort: Effort<'_>,
    dice: &mut Stream,
) -> Faulted<(Listing, Vec<usize>)> {
    let listing = listing(program, machine, witness.as_deref())?;
    let (count, wanted) = (listing.moves.len(), (effort.playouts / PLAYOUTS_A_WORLD).clamp(WORLDS[0], WORLDS[1]));
    if count == 1 {
        return Ok((listing, vec![0]));
    }
    let worlds = draw(program, machine, witness, &listing, wanted, dice);
    Ok((listing, monte_carlo::rank(program, worlds, count, effort, dice)))
}

fn listing(program: &Program, machine: &mut Machine, witness: Option<&Witness>) -> Faulted<Listing> {
    let mut legal = Moves::default();
    machine.list_moves(&mut legal);
    match witness {
        Some(witness) => Listing::of_decider(program, machine, legal, Some(&witness.memory)),
        None => Ok(Listing::plain(legal)),
    }
}

fn draw(
    program: &Program,
    machine: &Machine,
    witness: Option<&mut Witness>,
    listing: &Listing,
    count: usize,
    dice: &mut Stream,
) -> Worlds {
    match witness {
        Some(witness) => witness.worlds(program, &machine.state, &listing.moves, count, dice),
        None => Worlds::only(program, machine, &listing.moves),
    }
}

impl Table {
    /// A copy that is at its next decision, hides nothing and reports nothing, with the moves there.
    pub(super) fn at_decision(&self) -> Result<(Self, Moves), Error> {
        let mut table = self.without_viewer();
        table.watch(Detail::None);
        let moves = table.advance().and_then(|_| table.legal_moves());
        // The same mistake is worded for the viewer.
        let for_viewer = |error| {
            let mut seen = self.clone();
            seen.advance().and_then(|_| seen.decision()).err().unwrap_or(error)
        };
        Ok((table, moves.map_err(for_viewer)?))
    }

    /// Takes a table that has just listed its moves to the same position by way of all that its decider has seen.
    fn witness(&mut self) -> Result<Option<Witness>, Error> {
        if !hides_anything(&self.shared.rules) {
            return Ok(None);
        }
        let (machine, mut witnesses) = self.witnessed(&[Seat(self.decider())])?;
        self.machine = machine;
        self.shared.play.program.step(&mut self.machine, None).map_err(|fault| self.error(*fault))?;
        Ok(witnesses.pop())
    }

    /// The moves of a table that has just listed them, best first, as their player knows them.
    pub(super) fn ranked(
        mut self,
        playouts: usize,
        deadline: Option<Instant>,
        dice: &mut Dice,
    ) -> Result<Vec<Move>, Error> {
        let mut witness = self.witness()?;
        let Shared { play, rules, .. } = &*self.shared;
        let judges = rules.strategies.get_index_of(Self::TRAINED).map(|strategy| &play.judges[strategy]);
        let searched = search(
            &play.program,
            &mut self.machine,
            witness.as_mut(),
            Effort { playouts, deadline, judges },
            &mut dice.0,
        );
        let (listing, ranked) = searched.map_err(|fault| self.error(*fault))?;
        let speller = self.speller_of(&listing);
        Ok(ranked.into_iter().map(|number| speller.spell(listing.moves.get(number))).collect())
    }

    /// Up to `count` positions that the player who decides next cannot tell from this one, as a bot would draw them.
    /// They have other seeds and no history, and some may be the same.
    ///
    /// ```
    /// let mut table = coupes::Table::open("leduc")?;
    /// table.advance()?;
    /// let hand = |table: &coupes::Table, name| table.zone(name).unwrap().cards().next().unwrap().0.unwrap().label();
    /// let worlds = table.worlds(50, &mut coupes::Dice::of(&table))?;
    /// assert!(worlds.iter().all(|world| hand(world, "p1") == hand(&table, "p1")));
    /// assert!(worlds.iter().any(|world| hand(world, "p2") != hand(&table, "p2")));
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn worlds(&self, count: usize, dice: &mut Dice) -> Result<Vec<Self>, Error> {
        let (table, legal) = self.at_decision()?;
        if legal.is_empty() {
            return Ok(Vec::new());
        }
        Ok(table.worlds_and_moves(count, dice)?.1.into_iter().map(|(world, _)| world).collect())
    }

    /// The same for a table that has just listed its moves, with those as their player knows them, and what each is in
    /// each world.
    pub(super) fn worlds_and_moves(mut self, count: usize, dice: &mut Dice) -> Result<(Vec<Move>, Vec<Guess>), Error> {
        let (mut witness, program) = (self.witness()?, &self.shared.play.program);
        let listing = listing(program, &mut self.machine, witness.as_ref()).map_err(|fault| self.error(*fault))?;
        let Worlds { machine, all } = draw(program, &self.machine, witness.as_mut(), &listing, count, &mut dice.0);
        let as_table = |world: World| {
            let mut machine = machine.without_past();
            machine.state.restore(&world.position);
            machine.state.seed = dice.0.word();
            (self.in_place_of(machine), world.moves)
        };
        let speller = self.speller_of(&listing);
        Ok((listing.moves.iter().map(|legal| speller.spell(legal)).collect(), all.into_iter().map(as_table).collect()))
    }

    /// The move that a Monte Carlo search picks at the next decision. It goes only by what the deciding player knows,
    /// and is spelled as they would give it. The strategy [`Table::TRAINED`] guides it, if the table has one.
    pub fn bot_move(&self, playouts: usize, dice: &mut Dice) -> Result<Option<Move>, Error> {
        let (table, legal) = self.at_decision()?;
        if legal.is_empty() {
            return Ok(None);
        }
        Ok(table.ranked(playouts, None, dice)?.into_iter().next())
    }
}
