//! Moves: listing them, spelling them, and playing what someone typed.

use super::{
    Dice, Move, Table,
    spelling::Speller,
    typing::{self, Loose, Part, Word},
};
use crate::{
    check::Answer,
    model::{Code, Error, Problem, Set, Tag, Value, quoted},
    run::{self, Faulted, Moves, Taken},
};

/// A step that needs a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Who decides; nobody, in a table with no players.
    pub player: Option<String>,
    /// The legal moves, in source order and then in the order of their lists.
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
    fn try_step(&mut self, played: Option<run::Move<'_>>) -> Faulted<Option<bool>> {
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
        Speller::new(self.names(), self.program(), legal)
    }

    /// The moves as they are spelled. Different values can be spelled alike, as cards in place with one label are.
    fn listed(&self, moves: &Moves) -> Result<Vec<Move>, Error> {
        let speller = self.speller(moves);
        let spelled: Vec<Move> = moves.iter().map(|legal| speller.spell(legal)).collect();
        let mut seen = Set::default();
        let repeated = spelled.iter().find(|legal| !seen.insert((&legal.words, legal.answer.is_some())));
        if let Some(text) = repeated.map(ToString::to_string) {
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
        let moves = self.listed(&legal)?;
        Ok((!moves.is_empty()).then(|| Decision {
            player: self.decider().map(|seat| self.shared.rules.zones.name(seat).to_owned()),
            moves,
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
        if self.is_finished() {
            let ending = self
                .outcome()
                .map_or_else(|| "every card has been considered".to_owned(), |outcome| outcome.to_string());
            return Err(Error::plain(
                Code::GameOver,
                format!("{} comes after the game was over: {ending}", quoted(text)),
            ));
        }
        let legal = self.legal_moves()?;
        if legal.is_empty() {
            return Err(Error::plain(
                Code::IllegalMove,
                format!("{} cannot be played here: the next step needs no move", quoted(text)),
            ));
        }
        let spelled = self.listed(&legal)?;
        match self.find(&legal, &spelled, text).map_err(|fault| self.error(*fault))? {
            Some((words, rest)) => self.play_move(&legal, run::Move(&words)).map(|()| typing::next_move(rest)),
            None => Err(self.ambiguity(&legal, &spelled, text).unwrap_or_else(|| self.refusal(text))),
        }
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
        self.clear_report();
        let (before, text) = (self.before(), self.speller(legal).spell(played).to_string());
        let in_sight = self.in_sight(played);
        self.code.program.step(&mut self.machine, Some(played)).map_err(|fault| self.error(*fault))?;
        self.spelled.push((self.machine.state.trail().len(), text));
        self.end_step(before, Some((played.player(), in_sight)));
        Ok(())
    }

    fn is_option(&self, word: &str) -> bool {
        let word = word.trim_end_matches(',').to_lowercase();
        self.program().options.iter().any(|option| option.name.to_lowercase() == word)
    }

    /// The moves that some words may start with: how many words each takes, and its number.
    pub(super) fn meant(&self, legal: &Moves, spelled: &[Move], typed: &[Word]) -> Vec<(usize, usize)> {
        let ends_a_move = |count: &usize| typed.get(*count).is_none_or(|next| self.is_option(&next.text));
        let whole = || (0..legal.len()).filter(|&number| spelled[number].answer.is_none());
        let exactly = |number: usize| {
            let start = typed.get(..spelled[number].words.len())?;
            start.iter().map(|word| &word.text).eq(&spelled[number].words).then_some((start.len(), number))
        };
        let mut near: Vec<_> = whole().filter_map(exactly).collect();
        if !near.iter().any(|(count, _)| ends_a_move(count)) {
            let (loose, speller) = (Loose::new(typed), self.speller(legal));
            near = whole()
                .filter_map(|number| Some((loose.spelling(&speller.ways_to_type(legal.get(number)))?, number)))
                .collect();
        }
        let longest = near.iter().map(|&(count, _)| count).filter(ends_a_move).max();
        near.retain(|&(count, _)| Some(count) == longest);
        near
    }

    /// The one move that some text starts with, and the text after it.
    fn find<'a>(&mut self, legal: &Moves, spelled: &[Move], text: &'a str) -> Found<'a> {
        let typed = typing::words(text);
        if let [(count, number)] = self.meant(legal, spelled, &typed)[..] {
            return Ok(Some((legal.get(number).0.to_vec(), typing::after(text, &typed, count))));
        }
        let loose = Loose::new(&typed);
        for (spelled, played) in spelled.iter().zip(legal.iter()) {
            let ways: Vec<Part> = spelled.words.iter().map(|word| Part::Word(vec![word.clone()])).collect();
            let given = spelled.answer.and_then(|answer| Some((answer, loose.shortest_spelling(&ways)?)));
            if let Some((answer, count)) = given.filter(|&(_, count)| count < typed.len())
                && let Some(found) = self.answered(played, answer, typing::after(text, &typed, count))?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Fills in a free answer: the next word if another move follows it, and otherwise all that is left.
    fn answered<'a>(&mut self, open: run::Move<'_>, answer: Answer, text: &'a str) -> Found<'a> {
        let typed = typing::words(text);
        if typed.get(1).is_some_and(|next| self.is_option(&next.text))
            && let Some(words) = self.accepted(open, answer, &typed[0].text)?
            && (answer == Answer::Number || self.try_step(Some(run::Move(&words)))? == Some(true))
        {
            return Ok(Some((words, typing::after(text, &typed, 1))));
        }
        let (given, rest) = typing::answer(text, |word| self.is_option(word));
        Ok(self.accepted(open, answer, &given)?.map(|words| (words, rest)))
    }

    /// A question's move with this answer, if that is legal.
    pub(super) fn accepted(&mut self, open: run::Move<'_>, answer: Answer, given: &str) -> Faulted<Option<Vec<Value>>> {
        let pool = &mut self.machine.state.pool;
        let value = if answer == Answer::Text { pool.text(given) } else { pool.read(given) };
        if answer == Answer::Number && !matches!(value.tag(), Tag::Integer | Tag::Number) {
            return Ok(None);
        }
        let words = [&open.0[..open.0.len() - 1], &[value]].concat();
        Ok(self.code.program.accepts(&mut self.machine, run::Move(&words))?.then_some(words))
    }
}

type Found<'a> = Faulted<Option<(Vec<Value>, &'a str)>>;
