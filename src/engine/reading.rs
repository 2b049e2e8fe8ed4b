//! Finding the move that someone typed.

use super::{
    Move, Table,
    listing::Listing,
    typing::{self, Loose, Part, Word},
};
use crate::{
    check::Answer,
    model::{Code, Error, Tag, Value, quoted},
    run::{self, Faulted, Moves},
};

impl Table {
    /// The legal moves, the one that some text starts with, and the text after it.
    pub(crate) fn read_move<'a>(
        &mut self,
        text: &'a str,
        is_scripted: bool,
    ) -> Result<(Moves, Vec<Value>, &'a str), Error> {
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
        let names_any = is_scripted || self.viewer.is_none() || !self.shows_the_moves();
        let listing = if names_any { Listing::plain(legal.clone()) } else { self.listing(legal.clone())? };
        let spelled = self.spelled_out(&listing)?;
        if let Some((words, rest)) = self.find(&listing, &spelled, text).map_err(|fault| self.error(*fault))? {
            return Ok((legal, words, rest));
        }
        let (by_places, typed) = (self.listing_by_places(legal.clone())?, typing::words(text));
        let meant =
            if names_any && by_places.has_places() { self.meant_loosely(&by_places, &typed, true) } else { Vec::new() };
        match (self.ambiguity(&listing, &spelled, text), meant.first()) {
            (None, Some(&(count, number))) => {
                Ok((legal, by_places.moves.get(number).0.to_vec(), typing::after(text, &typed, count)))
            }
            (ambiguity, _) => Err(ambiguity.unwrap_or_else(|| self.refusal(text))),
        }
    }

    fn is_option(&self, word: &str) -> bool {
        let word = word.trim_end_matches(',').to_lowercase();
        self.program().options.iter().any(|option| option.name.to_lowercase() == word)
    }

    /// The moves that some words may start with: how many words each takes, and its number.
    pub(super) fn meant(&self, listing: &Listing, spelled: &[Move], typed: &[Word]) -> Vec<(usize, usize)> {
        let exactly = |(number, legal): (usize, &Move)| {
            let start = typed.get(..legal.words.len()).filter(|_| legal.answer.is_none())?;
            start.iter().map(|word| &word.text).eq(&legal.words).then_some((start.len(), number))
        };
        let exact = self.longest_of(spelled.iter().enumerate().filter_map(exactly).collect(), typed);
        if exact.is_empty() { self.meant_loosely(listing, typed, false) } else { exact }
    }

    fn meant_loosely(&self, listing: &Listing, typed: &[Word], names_any: bool) -> Vec<(usize, usize)> {
        let (loose, speller) = (Loose::new(typed), self.speller_of(listing));
        let whole =
            listing.moves.iter().enumerate().filter(|(_, legal)| self.program().options[legal.option()].free.is_none());
        let near = whole
            .filter_map(|(number, legal)| Some((loose.spelling(&speller.ways_to_type(legal, names_any))?, number)));
        self.longest_of(near.collect(), typed)
    }

    /// Those that take the most words, where what is left could be another move.
    fn longest_of(&self, mut near: Vec<(usize, usize)>, typed: &[Word]) -> Vec<(usize, usize)> {
        let ends_a_move = |count: &usize| typed.get(*count).is_none_or(|next| self.is_option(&next.text));
        let longest = near.iter().map(|&(count, _)| count).filter(ends_a_move).max();
        near.retain(|&(count, _)| Some(count) == longest);
        near
    }

    /// The one move that some text starts with, and the text after it.
    fn find<'a>(&mut self, listing: &Listing, spelled: &[Move], text: &'a str) -> Found<'a> {
        let (legal, typed) = (&listing.moves, typing::words(text));
        if let [(count, number)] = self.meant(listing, spelled, &typed)[..] {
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
