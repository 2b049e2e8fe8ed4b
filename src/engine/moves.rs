//! Moves: listing them, spelling them, and playing what someone typed.

use std::fmt;

use super::{
    Dice, Table,
    faults::Names,
    typing::{self, Loose, join_words},
};
use crate::{
    check::Answer,
    model::{Code, Error, Problem, Set, Tag, Value, quoted},
    run::{self, Faulted, Moves, Program, Taken},
};

/// A step that needs a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// Who decides; nobody, in a table with no players.
    pub player: Option<String>,
    /// The legal moves, in source order and then in the order of their lists.
    pub moves: Vec<Move>,
}

/// A legal move. Its `Display` is what [`Table::play`] takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The option's name, then its arguments.
    pub words: Vec<String>,
    /// The type of the value that must follow the words, if this is a question with no finite domain.
    pub answer: Option<Answer>,
    /// The question, if this answers one that has a prompt.
    pub prompt: Option<String>,
}

impl fmt::Display for Move {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let blank = self.answer.map_or("", |answer| if answer == Answer::Text { " <text>" } else { " <number>" });
        write!(formatter, "{}{blank}", join_words(&self.words))
    }
}

impl Names<'_, '_> {
    pub fn spell(self, program: &Program, played: run::Move<'_>) -> Move {
        let option = &program.options[played.option()];
        let answer = option.free.filter(|_| played.0.last() == Some(&Value::MISSING));
        let mut words = vec![option.name.clone()];
        words.extend(program.spelled(played).map(|argument| self.word(argument)));
        words.truncate(words.len() - usize::from(answer.is_some()));
        Move { words, answer, prompt: option.prompt.clone() }
    }

    /// The ways in which each word of a move may be typed.
    fn ways_to_type(self, program: &Program, played: run::Move<'_>) -> Vec<Vec<String>> {
        let mut ways = vec![vec![program.options[played.option()].name.clone()]];
        ways.extend(program.spelled(played).map(|argument| match argument {
            Value::TRUE => ["true", "yes", "y"].map(str::to_owned).into(),
            Value::FALSE => ["false", "no", "n"].map(str::to_owned).into(),
            card if card.tag() == Tag::Card => vec![self.word(card), self.label(self.definition(card))],
            other => vec![self.word(other)],
        }));
        ways
    }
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

    /// The moves as they are spelled. Different values can be spelled alike, as cards in place with one label are.
    fn listed(&self, moves: &Moves) -> Result<Vec<Move>, Error> {
        let spelled: Vec<Move> = moves.iter().map(|legal| self.names().spell(self.program(), legal)).collect();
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
        match self.find(&legal, &self.listed(&legal)?, text).map_err(|fault| self.error(*fault))? {
            Some((words, rest)) => self.play_move(run::Move(&words)).map(|()| typing::next_move(rest)),
            None => Err(self.refusal(text)),
        }
    }

    /// Plays one of the legal moves, each as likely as another, and says whether there was a decision.
    pub fn play_random(&mut self, dice: &mut Dice) -> Result<bool, Error> {
        let legal = self.legal_moves()?;
        if !legal.is_empty() {
            self.play_move(legal.get(dice.0.below(legal.len())))?;
        }
        Ok(!legal.is_empty())
    }

    /// Plays one of the moves that have just been listed.
    pub(crate) fn play_move(&mut self, played: run::Move<'_>) -> Result<(), Error> {
        self.clear_report();
        let (before, text) = (self.before(), self.names().spell(self.program(), played).to_string());
        self.code.program.step(&mut self.machine, Some(played)).map_err(|fault| self.error(*fault))?;
        self.spelled.push((self.machine.state.trail().len(), text));
        self.end_step(before, Some(played.player()));
        Ok(())
    }

    fn is_option(&self, word: &str) -> bool {
        let word = word.trim_end_matches(',').to_lowercase();
        self.program().options.iter().any(|option| option.name.to_lowercase() == word)
    }

    /// The one move that some text starts with, and the text after it.
    fn find<'a>(&mut self, legal: &Moves, spelled: &[Move], text: &'a str) -> Found<'a> {
        let typed = typing::words(text);
        let ends_a_move = |count: &usize| typed.get(*count).is_none_or(|next| self.is_option(&next.text));
        let whole = || spelled.iter().zip(legal.iter()).filter(|(spelled, _)| spelled.answer.is_none());
        let exactly = |spelled: &Move| {
            let start = typed.get(..spelled.words.len())?;
            start.iter().map(|word| &word.text).eq(&spelled.words).then_some(start.len())
        };
        let mut near: Vec<_> = whole().filter_map(|(spelled, played)| Some((exactly(spelled)?, played))).collect();
        let loose = Loose::new(&typed);
        if !near.iter().any(|(count, _)| ends_a_move(count)) {
            let spelling = |played| loose.spelling(&self.names().ways_to_type(self.program(), played));
            near = whole().filter_map(|(_, played)| Some((spelling(played)?, played))).collect();
        }
        let longest = near.iter().map(|&(count, _)| count).filter(ends_a_move).max();
        near.retain(|&(count, _)| Some(count) == longest);
        if let [(count, played)] = near[..] {
            return Ok(Some((played.0.to_vec(), typing::after(text, &typed, count))));
        }
        for (spelled, played) in spelled.iter().zip(legal.iter()) {
            let ways: Vec<Vec<String>> = spelled.words.iter().map(|word| vec![word.clone()]).collect();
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
