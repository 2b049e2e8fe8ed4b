//! Moves: listing them, spelling them, and playing what someone typed.

use std::fmt;

use super::{Dice, Table, faults::Names};
use crate::{
    check::Answer,
    compile::{Attempt, Moves, Program, Turn},
    machine::Fault,
    model::{Code, Error, Problem, Set, Tag, Value, comparable, descend, limits, quoted},
    syntax::write_string,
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

pub fn join_words(words: &[String]) -> String {
    let mut text = String::new();
    for word in words {
        text.push_str(if text.is_empty() { "" } else { " " });
        let plain = !word.is_empty()
            && !word.contains(|character: char| {
                character.is_whitespace() || character.is_control() || "\";#".contains(character)
            });
        if plain { text.push_str(word) } else { write_string(&mut text, word) }
    }
    text
}

/// Splits at each character that `separates`, outside double quotes.
fn split_outside_quotes(text: &str, separates: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let (mut quoted, mut escaped) = (false, false);
    let parts = text.split(move |character| {
        quoted = (quoted ^ (character == '"' && !escaped)) && character != '\n';
        escaped = quoted && character == '\\' && !escaped;
        !quoted && separates(character)
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

pub fn words(text: &str) -> Vec<String> {
    let unquote = |word: &str| {
        word.starts_with('"').then(|| serde_json::from_str(word).ok()).flatten().unwrap_or_else(|| word.to_owned())
    };
    split_outside_quotes(text, char::is_whitespace).map(unquote).collect()
}

/// Splits a recorded game into moves, at semicolons and line ends. A line that starts with `#` is a comment.
///
/// ```
/// assert_eq!(coupes::split_moves("draw; name \"A; B\"\n# done\npass"), ["draw", "name \"A; B\"", "pass"]);
/// ```
pub fn split_moves(text: &str) -> Vec<String> {
    let lines = text.split(['\n', '\r']).filter(|line| !line.trim_start().starts_with('#'));
    lines.flat_map(|line| split_outside_quotes(line, |character| character == ';')).map(str::to_owned).collect()
}

/// Words as they are compared when no move is spelled exactly so: `Column 3` is `column[3]`. Numbers
/// stay apart, since `1 11` is not `11 1`.
pub fn loosely(words: &[String]) -> String {
    let text = comparable(&words.join(" ")).to_lowercase();
    let parts = text.split(|character: char| character.is_whitespace() || "[],".contains(character));
    parts.fold(String::new(), |loose, part| {
        let between_digits = loose.ends_with(char::is_numeric) && part.starts_with(char::is_numeric);
        loose + if between_digits { " " } else { "" } + part
    })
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

    /// Plays a move at the decision that is next. A refused move changes nothing; its error's code is
    /// [`Code::UnreadableMove`], [`Code::IllegalMove`] or [`Code::GameOver`].
    pub fn play(&mut self, text: &str) -> Result<(), Error> {
        if self.is_finished() {
            let ending = self
                .outcome()
                .map_or_else(|| "every card has been considered".to_owned(), |outcome| outcome.to_string());
            return Err(Error::plain(
                Code::GameOver,
                format!("{} comes after the game was over: {ending}", quoted(text)),
            ));
        }
        let (scripts, typed) = (self.scripts()?, words(text));
        if scripts.len() == 0 {
            return Err(Error::plain(
                Code::IllegalMove,
                format!("{} cannot be played here: the next step needs no move", quoted(text)),
            ));
        }
        let decider = self.decider();
        match self.find(&scripts, &self.listed(&scripts)?, &typed).map_err(|fault| self.error(*fault))? {
            Some(script) => self.play_script(&script, decider),
            None => Err(self.refusal(text, &typed)),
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

    /// The one script that is spelled as typed.
    fn find(&mut self, scripts: &Moves, spelled: &[Move], typed: &[String]) -> Result<Option<Vec<Value>>, Box<Fault>> {
        let whole = || spelled.iter().zip(scripts.iter()).filter(|(spelled, _)| spelled.answer.is_none());
        if let Some((_, script)) = whole().find(|(spelled, _)| spelled.words == typed) {
            return Ok(Some(script.to_vec()));
        }
        let loose = loosely(typed);
        let mut near = whole().filter(|(spelled, _)| loosely(&spelled.words) == loose);
        if let (Some((_, script)), None) = (near.next(), near.next()) {
            return Ok(Some(script.to_vec()));
        }
        for (spelled, script) in spelled.iter().zip(scripts.iter()) {
            let given = typed
                .split_at_checked(spelled.words.len())
                .filter(|(start, rest)| !rest.is_empty() && loosely(start) == loosely(&spelled.words));
            if let Some((answer, (_, rest))) = spelled.answer.zip(given)
                && let Some(script) = descend(|| self.answered(script, answer, typed, rest))?
            {
                return Ok(Some(script));
            }
        }
        Ok(None)
    }

    /// Fills in a free answer: the next word if another decision follows, and otherwise all that is left.
    fn answered(
        &mut self,
        open: &[Value],
        answer: Answer,
        typed: &[String],
        rest: &[String],
    ) -> Result<Option<Vec<Value>>, Box<Fault>> {
        for length in [1, rest.len()] {
            let (text, (program, machine)) = (rest[..length].join(" "), self.parts());
            let value = if answer == Answer::Text { machine.pool.text(&text) } else { machine.pool.read(&text) };
            if answer == Answer::Number && !matches!(value.tag(), Tag::Integer | Tag::Number) {
                continue;
            }
            let script = [&open[..open.len() - 1], &[value]].concat();
            machine.script.clone_from(&script);
            match program.attempt(machine)? {
                Attempt::Done => {
                    machine.unlogged(|machine| machine.step_back());
                    if length == rest.len() {
                        return Ok(Some(script));
                    }
                }
                Attempt::Waiting if length < rest.len() => {
                    let mut scripts = Moves::default();
                    program.ways(machine, &mut scripts)?;
                    let typed = [
                        self.names().spell(self.program(), &script).words,
                        typed[typed.len() - rest.len() + length..].to_vec(),
                    ]
                    .concat();
                    return self.find(&scripts, &self.spell_all(&scripts), &typed);
                }
                _ => {}
            }
        }
        Ok(None)
    }
}
