//! Moves: listing them, and playing them.

use super::{
    Dice, Move, Table,
    listing::{Guise, Listing, choice, taken},
    spelling::Speller,
    steps::Played,
    typing,
};
use crate::{
    model::{Code, Error, Problem, Set, quoted},
    run::{self, Faulted, Moves, Taken},
    view::Seat,
};

/// A step that needs a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Who decides; nobody, in a table with no players.
    pub player: Option<String>,
    /// The legal moves, in source order and then in the order of their lists. A viewer is told only their own, and
    /// takes a card that they do not know by its place.
    pub moves: Vec<Move>,
}

impl Table {
    /// The legal moves; none if the next step needs no move.
    pub(crate) fn legal_moves(&mut self) -> Result<Moves, Error> {
        let mut moves = Moves::default();
        if !self.is_finished() {
            self.begin_step()?;
            if self.try_step(None).map_err(|fault| self.error(*fault))?.is_none() {
                self.machine.list_moves(&mut moves);
            }
        }
        Ok(moves)
    }

    /// Takes a step and takes it back, and says whether the plan then waited; nothing if the step needs a move.
    pub(super) fn try_step(&mut self, played: Option<run::Move<'_>>) -> Faulted<Option<bool>> {
        let place = self.machine.state.mark();
        if self.code.program.step(&mut self.machine, played)? == Taken::Decision {
            return Ok(None);
        }
        let state = &mut self.machine.state;
        let has_waited = state.waiting().is_some();
        state.unwatched(|state| state.step_back());
        state.rewind(&place);
        Ok(Some(has_waited))
    }

    pub(crate) fn speller(&self, legal: &Moves) -> Speller<'_, '_> {
        Speller::new(self.names().openly(), self.program(), legal)
    }

    pub(crate) fn speller_of(&self, listing: &Listing) -> Speller<'_, '_> {
        Speller::with_guises(self.names().openly(), self.program(), &listing.moves, listing.guises.clone())
    }

    /// Whether the decision that was listed last may be shown.
    pub(super) fn shows_the_moves(&self) -> bool {
        self.view().is_of(Seat(self.decider()))
    }

    /// The moves that have just been listed, as the viewer knows them if they are the viewer's.
    pub(crate) fn listing(&mut self, legal: Moves) -> Result<Listing, Error> {
        let is_own = self.shows_the_moves();
        let Some(viewer) = self.viewer.as_ref().filter(|_| is_own) else { return Ok(Listing::plain(legal)) };
        Listing::of_decider(&self.code.program, &mut self.machine, legal, Some(&viewer.memory))
            .map_err(|fault| self.error(*fault))
    }

    /// The same with every card that their player does not see given by its place.
    pub(super) fn listing_by_places(&mut self, legal: Moves) -> Result<Listing, Error> {
        Listing::of_decider(&self.code.program, &mut self.machine, legal, None).map_err(|fault| self.error(*fault))
    }

    /// The moves as they are spelled. Different values can be spelled alike, as cards in place with one label are.
    pub(super) fn spelled_out(&self, listing: &Listing) -> Result<Vec<Move>, Error> {
        let speller = self.speller_of(listing);
        let spelled: Vec<Move> = listing.moves.iter().map(|legal| speller.spell(legal)).collect();
        let mut seen = Set::default();
        let repeated = spelled.iter().find(|legal| !seen.insert((&legal.words, legal.answer.is_some())));
        if let Some(text) =
            repeated.map(|legal| if self.shows_the_moves() { legal.to_string() } else { "?".to_owned() })
        {
            let problem =
                Problem::unplaced(Code::Plan, format!("two different moves are both spelled {}", quoted(&text)));
            return Err(self.at_current(problem.help("give their cards ids, or their arguments values that differ")));
        }
        Ok(spelled)
    }

    /// The decision that the next step needs, if it needs one.
    ///
    /// ```
    /// let mut table = coupes::Table::open("hearts")?;
    /// table.advance()?;
    /// let decision = table.decision()?.expect("someone must lead");
    /// assert_eq!(decision.moves[0].to_string(), "play 2C");
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn decision(&mut self) -> Result<Option<Decision>, Error> {
        let legal = self.legal_moves()?;
        if legal.is_empty() {
            return Ok(None);
        }
        let listing = self.listing(legal)?;
        Ok(Some(Decision {
            player: self.decider().map(|seat| self.shared.rules.zones.name(seat).to_owned()),
            moves: if self.shows_the_moves() { self.spelled_out(&listing)? } else { Vec::new() },
        }))
    }

    /// The moves that led here from the opening, as [`Table::play`] takes them. A viewer is told none.
    pub fn moves_played(&self) -> impl Iterator<Item = &str> {
        self.spelled.iter().filter(|_| self.viewer.is_none()).map(|(_, text)| text.as_str())
    }

    /// Whose decision was listed last.
    pub(crate) fn decider(&self) -> Option<usize> {
        self.machine.decider()
    }

    /// The move of the last step, if it had one.
    pub(super) fn move_of_last_step(&self) -> Option<&str> {
        let state = &self.machine.state;
        let last =
            self.spelled.last().filter(|(after, _)| *after == state.trail().len() && state.last_step_is_recorded());
        last.map(|(_, text)| text.as_str())
    }

    /// Plays a move at the decision that is next; several written as one are played in turn. A refused move changes
    /// nothing; its error's code is [`Code::UnreadableMove`], [`Code::IllegalMove`] or [`Code::GameOver`].
    ///
    /// A card that the player does not see may be given by its place, as in `steal bob[2]`. A viewer's own move must
    /// give it so, unless they know it.
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        let (start, mut rest) = (self.steps_taken(), self.play_first(text)?);
        while !rest.is_empty() {
            match self.advance().and_then(|_| self.play_first(rest)) {
                Ok(later) => rest = later,
                Err(error) => {
                    while self.steps_taken() > start && self.step_back()? {}
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// Plays the move that some text starts with, and gives the text of those after it.
    pub(super) fn play_first<'a>(&mut self, text: &'a str) -> Result<&'a str, Error> {
        self.play_typed(text, false)
    }

    /// The same for moves that may name any card, whoever the viewer is.
    pub(super) fn play_scripted<'a>(&mut self, text: &'a str) -> Result<&'a str, Error> {
        self.play_typed(text, true)
    }

    fn play_typed<'a>(&mut self, text: &'a str, is_scripted: bool) -> Result<&'a str, Error> {
        let (legal, words, rest) = self.read_move(text, is_scripted)?;
        self.play_move(&legal, run::Move(&words)).map(|()| typing::next_move(rest))
    }

    /// Plays one of the legal moves, each as likely as another, and says whether there was a decision.
    pub fn play_random(&mut self, dice: &mut Dice) -> Result<bool, Error> {
        let legal = self.legal_moves()?;
        if !legal.is_empty() {
            self.play_move(&legal, legal.get(dice.0.below(legal.len())))?;
        }
        Ok(!legal.is_empty())
    }

    /// Plays one of the moves that have just been listed.
    pub(crate) fn play_move(&mut self, legal: &Moves, played: run::Move<'_>) -> Result<(), Error> {
        let text = if legal.iter().any(|listed| listed == played) || !self.machine.state.layout().has_copies {
            self.speller(legal).spell(played)
        } else {
            // Its id would mean another copy.
            let listing = self.listing_by_places(legal.clone())?;
            self.speller_of(&listing).spell(played)
        };
        let seen = self.viewer.is_some().then(|| self.seen_before(legal, played)).transpose()?.flatten();
        let choice = self.viewer.is_some().then(|| choice(self.program(), &self.machine.state, played));
        self.clear_report();
        let before = self.before();
        self.code.program.step(&mut self.machine, Some(played)).map_err(|fault| self.error(*fault))?;
        self.spelled.push((self.machine.state.trail().len(), text.to_string()));
        self.end_step(before, Some(Played { words: played, choice, seen }));
        Ok(())
    }

    /// A move as the viewer sees it; nothing if that depends on what it turns over.
    fn seen_before(&mut self, legal: &Moves, played: run::Move<'_>) -> Result<Option<String>, Error> {
        let view = self.view();
        if self.program().options[played.option()].is_secret && !view.is_of(Seat(played.player())) {
            return Ok(Some("?".to_owned()));
        } else if self.shows_the_moves() {
            let listing = self.listing(legal.clone())?;
            // A place in a sorted pile was only a way to choose.
            let is_in_sorted = |zone: usize| self.shared.rules.zones.family_of(zone).sorted;
            let is_blind = |card: u32| matches!(listing.guises.get(&card), Some(&Guise::Place { zone: Some(zone), .. }) if is_in_sorted(zone));
            let is_spelled = !taken(self.program(), &self.machine.state, played).any(is_blind);
            return Ok(is_spelled.then(|| self.speller_of(&listing).spell(played).to_string()));
        }
        let is_in_sight =
            |played: &run::Move<'_>| taken(self.program(), &self.machine.state, *played).all(|card| view.sees(card));
        // Copies are told apart only from those that the viewer sees.
        let mut in_sight = Moves::default();
        legal.iter().filter(is_in_sight).for_each(|listed| in_sight.push(listed));
        Ok(is_in_sight(&played).then(|| self.speller(&in_sight).spell(played).to_string()))
    }
}
