//! Moves: listing them, spelling them, and playing what someone typed.

use std::fmt;

use super::{
    Dice, Table,
    faults::Names,
    typing::{self, Loose, join_words},
};
use crate::{
    check::Answer,
    compile::{Attempt, Moves, Program, Turn},
    machine::Fault,
    model::{Code, Error, Problem, Set, Tag, Value, descend, limits, quoted},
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
    pub fn spell(self, program: &Program, script: &[Value]) -> Move {
        let mut spelled = Move { words: Vec::new(), answer: None, prompt: None };
        for (option, arguments) in program.parts(script) {
            spelled.words.push(option.name.clone());
            spelled.words.extend(arguments.map(|argument| self.word(argument)));
            (spelled.answer, spelled.prompt) = (option.free, option.prompt.clone());
        }
        spelled.answer = spelled.answer.filter(|_| script.last() == Some(&Value::MISSING));
        spelled.words.truncate(spelled.words.len() - usize::from(spelled.answer.is_some()));
        spelled
    }

    /// The ways in which each word of a move may be typed.
    fn ways_to_type(self, program: &Program, script: &[Value]) -> Vec<Vec<String>> {
        let mut ways = Vec::new();
        for (option, arguments) in program.parts(script) {
            ways.push(vec![option.name.clone()]);
            ways.extend(arguments.map(|argument| match argument {
                Value::TRUE => ["true", "yes", "y"].map(str::to_owned).into(),
                Value::FALSE => ["false", "no", "n"].map(str::to_owned).into(),
                card if card.tag() == Tag::Card => vec![self.word(card), self.label(self.definition(card))],
                other => vec![self.word(other)],
            }));
        }
        ways
    }
}

impl Table {
    /// The legal moves as scripts; none if the next step needs no move.
    pub(crate) fn scripts(&mut self) -> Result<Moves, Error> {
        let (mut moves, (program, machine)) = (Moves::default(), self.parts());
        match program.turn(machine, &mut moves) {
            Ok(Turn::Stepped) => machine.unlogged(|machine| machine.step_back()),
            Ok(_) => {}
            Err(fault) => return Err(self.error(*fault)),
        }
        if moves.len() > limits::MOVES {
            let message = format!("this decision passes the limit of {} legal moves", limits::MOVES);
            return Err(self.at_current(Problem::unplaced(Code::Limit, message)));
        }
        // Listing takes the step back, and its new copies with it.
        let is_gone = |value: &Value| value.tag() == Tag::Card && value.index() >= self.machine.board.places.len();
        if moves.iter().flatten().any(is_gone) {
            let problem =
                Problem::unplaced(Code::Step, "a move cannot name a copy that a trick of the same step makes");
            return Err(self.at_current(problem.help("give the decision a card of its own")));
        }
        Ok(moves)
    }

    fn spell_all(&self, scripts: &Moves) -> Vec<Move> {
        scripts.iter().map(|script| self.names().spell(self.program(), script)).collect()
    }

    /// The scripts as moves. Different values can be spelled alike, as cards in place with one label are.
    fn listed(&self, scripts: &Moves) -> Result<Vec<Move>, Error> {
        let (moves, mut seen) = (self.spell_all(scripts), Set::default());
        let repeated = moves.iter().find(|legal| !seen.insert((&legal.words, legal.answer.is_some())));
        if let Some(text) = repeated.map(ToString::to_string) {
            let problem =
                Problem::unplaced(Code::Plan, format!("two different moves are both spelled {}", quoted(&text)));
            return Err(self.at_current(problem.help("give their cards ids, or their arguments values that differ")));
        }
        Ok(moves)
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
        let scripts = self.scripts()?;
        let moves = self.listed(&scripts)?;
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
        Some(self.machine.offers.decider.index_as(Tag::Zone)).filter(|&seat| seat < self.shared.rules.zones.players())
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
        let scripts = self.scripts()?;
        if scripts.len() == 0 {
            return Err(Error::plain(
                Code::IllegalMove,
                format!("{} cannot be played here: the next step needs no move", quoted(text)),
            ));
        }
        let decider = self.decider();
        match self.find(&scripts, &self.listed(&scripts)?, text).map_err(|fault| self.error(*fault))? {
            Some((script, rest)) => self.play_script(&script, decider).map(|()| typing::next_move(rest)),
            None => Err(self.refusal(text)),
        }
    }

    /// Plays one of the legal moves, each as likely as another, and says whether there was a decision.
    pub fn play_random(&mut self, dice: &mut Dice) -> Result<bool, Error> {
        let scripts = self.scripts()?;
        (scripts.len() > 0)
            .then(|| self.play_script(scripts.get(dice.0.below(scripts.len())), self.decider()))
            .transpose()
            .map(|played| played.is_some())
    }

    pub(crate) fn play_script(&mut self, script: &[Value], decider: Option<usize>) -> Result<(), Error> {
        let before = self.begin_step()?;
        let text = self.names().spell(self.program(), script).to_string();
        let (program, machine) = self.parts();
        program.play(machine, script).map_err(|fault| self.error(*fault))?;
        self.spelled.push((self.machine.trail.len(), text));
        self.end_step(before, Some(decider));
        Ok(())
    }

    fn is_option(&self, word: &str) -> bool {
        let word = word.trim_end_matches(',').to_lowercase();
        self.program().options.iter().any(|option| option.name.to_lowercase() == word)
    }

    /// The one script that some text starts with, and the text after it.
    fn find<'a>(&mut self, scripts: &Moves, spelled: &[Move], text: &'a str) -> Found<'a> {
        let typed = typing::words(text);
        let ends_a_move = |count: &usize| typed.get(*count).is_none_or(|next| self.is_option(&next.text));
        let whole = || spelled.iter().zip(scripts.iter()).filter(|(spelled, _)| spelled.answer.is_none());
        let exactly = |spelled: &Move| {
            let start = typed.get(..spelled.words.len())?;
            start.iter().map(|word| &word.text).eq(&spelled.words).then_some(start.len())
        };
        let mut near: Vec<_> = whole().filter_map(|(spelled, script)| Some((exactly(spelled)?, script))).collect();
        let loose = Loose::new(&typed);
        if !near.iter().any(|(count, _)| ends_a_move(count)) {
            let spelling = |script| loose.spelling(&self.names().ways_to_type(self.program(), script));
            near = whole().filter_map(|(_, script)| Some((spelling(script)?, script))).collect();
        }
        let longest = near.iter().map(|&(count, _)| count).filter(ends_a_move).max();
        near.retain(|&(count, _)| Some(count) == longest);
        if let [(count, script)] = near[..] {
            return Ok(Some((script.to_vec(), typing::after(text, &typed, count))));
        }
        for (spelled, script) in spelled.iter().zip(scripts.iter()) {
            let ways: Vec<Vec<String>> = spelled.words.iter().map(|word| vec![word.clone()]).collect();
            let given = spelled.answer.and_then(|answer| Some((answer, loose.spelling(&ways)?)));
            if let Some((answer, count)) = given.filter(|&(_, count)| count < typed.len())
                && let Some(found) = descend(|| self.answered(script, answer, typing::after(text, &typed, count)))?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Fills in a free answer: the next word if another decision follows, and otherwise all that is left.
    fn answered<'a>(&mut self, open: &[Value], answer: Answer, text: &'a str) -> Found<'a> {
        let typed = typing::words(text);
        let first_word = (typed[0].text.clone(), typing::after(text, &typed, 1));
        let all = typing::answer(text, |word| self.is_option(word));
        for (is_all, (given, rest)) in [(false, first_word), (true, all)] {
            let (program, machine) = self.parts();
            let value = if answer == Answer::Text { machine.pool.text(&given) } else { machine.pool.read(&given) };
            if answer == Answer::Number && !matches!(value.tag(), Tag::Integer | Tag::Number) {
                continue;
            }
            let script = [&open[..open.len() - 1], &[value]].concat();
            machine.script.clone_from(&script);
            match program.attempt(machine)? {
                Attempt::Done => {
                    machine.unlogged(|machine| machine.step_back());
                    if is_all {
                        return Ok(Some((script, rest)));
                    }
                }
                Attempt::Waiting if !is_all && !rest.is_empty() => {
                    let mut scripts = Moves::default();
                    program.ways(machine, &mut scripts)?;
                    let longer = format!("{} {rest}", self.names().spell(self.program(), &script));
                    let found = self.find(&scripts, &self.spell_all(&scripts), &longer)?;
                    return Ok(found.map(|(script, left)| (script, &rest[rest.len() - left.len()..])));
                }
                _ => {}
            }
        }
        Ok(None)
    }
}

type Found<'a> = Result<Option<(Vec<Value>, &'a str)>, Box<Fault>>;
