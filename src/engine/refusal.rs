//! Says why a typed move is not among the legal ones.

use std::cmp::Ordering;

use super::{Detail, Move, Table, deal::Aliases, listing::Listing, typing};
use crate::{
    check::Answer,
    ir::{Argument, OptionFacts},
    model::{Code, Error, OrderedSet, Problem, Span, Tag, Value, either, nearest, plural, quoted},
    run::{Log, Moves, Note, Rejection},
};

impl Table {
    /// The error for text that fits several moves, if it does.
    #[cold]
    pub(super) fn ambiguity(&self, listing: &Listing, spelled: &[Move], text: &str) -> Option<Error> {
        let meant = Some(self.meant(listing, spelled, &typing::words(text))).filter(|meant| meant.len() > 1)?;
        let problem =
            Problem::unplaced(Code::UnreadableMove, format!("cannot read {}: it fits several moves", quoted(text)));
        let moves = either(meant.into_iter().map(|(_, number)| quoted(&spelled[number].to_string())));
        Some(self.located(if self.shows_the_moves() { problem.help(format!("play {moves}")) } else { problem }))
    }

    #[cold]
    pub(super) fn refusal(&self, text: &str) -> Error {
        let (names, aliases) = (self.names(), Aliases::new(self.names()));
        let by_id = |(position, word): (usize, typing::Word)| match aliases.get(&word.text) {
            &[card] if position > 0 => names.rules.cards.key(names.tree, card as usize).characters().to_owned(),
            _ => word.text,
        };
        let typed: &[String] = &typing::words(text).into_iter().enumerate().map(by_id).collect::<Vec<_>>();
        let mut observed = self.clone();
        observed.watch(Detail::Reasons);
        let legal = observed.decision().ok().flatten().map(|decision| decision.moves).unwrap_or_default();
        let keeps_its_reasons = observed.keeps_its_reasons();
        let unexplained = || {
            keeps_its_reasons
                .then(|| Problem::unplaced(Code::IllegalMove, format!("{} is not legal here", quoted(text))))
        };
        let mut problem = observed
            .unreadable(text, typed)
            .or_else(unexplained)
            .or_else(|| observed.forbidden(text, typed))
            .unwrap_or_else(|| {
                let options = &observed.program().options;
                let span =
                    options.iter().find(|option| is_named(option, typed)).map_or(Span::default(), |option| option.span);
                Problem::new(
                    Code::IllegalMove,
                    span,
                    format!("{} is not legal: that option is not on offer here", quoted(text)),
                )
            });
        if problem.help.is_none() && self.shows_the_moves() {
            problem = problem.help(format!("play {}", either(legal.iter().map(|legal| quoted(&legal.to_string())))));
        }
        self.located(problem)
    }

    /// Whether why a move is not legal could tell the viewer anything hidden.
    fn keeps_its_reasons(&mut self) -> bool {
        let listing = self.legal_moves().and_then(|legal| self.listing(legal));
        !self.shows_the_moves() || listing.is_ok_and(|listing| listing.has_places())
    }

    fn unreadable(&self, text: &str, typed: &[String]) -> Option<Problem> {
        let (options, names) = (&self.program().options, self.names());
        let complain =
            |reason: String| Problem::unplaced(Code::UnreadableMove, format!("cannot read {}: {reason}", quoted(text)));
        let named: Vec<&OptionFacts> = options.iter().filter(|option| is_named(option, typed)).collect();
        let Some(first) = named.first() else {
            let word = typed.first().map_or("", String::as_str);
            let known: OrderedSet<&str> = options.iter().map(|option| option.name.as_str()).collect();
            return Some(complain(format!("no option is called {}", quoted(word))).suggest(word, known));
        };
        let arity = |option: &OptionFacts| option.spelled.iter().filter(|&&spelled| spelled).count();
        let continues = |option: &OptionFacts| {
            option.free.is_some() || options.iter().any(|next| is_named(next, &typed[1 + arity(option)..]))
        };
        let fits = |option: &OptionFacts| match typed.len().cmp(&(1 + arity(option))) {
            _ if option.is_subset.contains(&true) => true,
            Ordering::Less => false,
            Ordering::Equal => true,
            Ordering::Greater => continues(option),
        };
        if !named.iter().any(|option| fits(option)) {
            return Some(complain(format!("{} takes {}", quoted(&first.name), plural(arity(first), "argument"))));
        }
        if first.free == Some(Answer::Number)
            && typed.get(arity(first)).is_some_and(|word| word.parse::<serde_json::Number>().is_err())
        {
            return Some(complain("the answer must be a number, such as 12 or -0.5".into()));
        }
        let things = || names.rules.cards.ids(names.tree).chain(names.rules.zones.all.keys().map(String::as_str));
        let is_known = |word: &String| {
            let thing = word.rsplit_once('[').map_or(word.as_str(), |(pile, _)| pile);
            let loose = typing::loosely(thing.split('@').next().unwrap_or(thing));
            let plain = word.parse::<f64>().is_ok()
                || word.parse::<bool>().is_ok()
                || word.starts_with('[')
                || self.machine.state.pool.find_text(word).is_some();
            plain || things().any(|thing| [&loose, &typing::loosely(word)].contains(&&typing::loosely(thing)))
        };
        let unknown = typed[1..]
            .iter()
            .take(arity(first))
            .find(|word| first.free.is_none() && first.prompt.is_none() && !is_known(word))?;
        let problem = complain(format!("nothing is called {}", quoted(unknown)));
        Some(if nearest(unknown, things()).is_some() { problem.suggest(unknown, things()) } else { problem })
    }

    /// The guard that turned the move away, or the place where its plan failed.
    fn forbidden(&mut self, text: &str, typed: &[String]) -> Option<Problem> {
        let mut log = Box::<Log>::default();
        log.rejections = Some(Vec::new());
        self.machine.log = Some(log);
        let legal = self.legal_moves().ok()?;
        let starts = |words: &[String]| typed.get(..words.len()).is_some_and(|start| loosely(start) == loosely(words));
        let speller = self.speller(&Moves::default());
        let spelled: Vec<Move> = legal.iter().map(|open| speller.spell(open)).collect();
        for (open, spelled) in legal.iter().zip(spelled) {
            if let Some(answer) = spelled.answer.filter(|_| starts(&spelled.words)) {
                self.machine.log.as_mut()?.rejections = Some(Vec::new());
                self.accepted(open, answer, &typed[spelled.words.len()..].join(" ")).ok()?;
                let Rejection { span, note, .. } = self.machine.log.as_mut()?.rejections.as_mut()?.pop()?;
                return Some(self.failed(text, span, note));
            }
        }
        let rejections = self.machine.log.as_mut()?.rejections.take()?;
        let (names, options) = (self.names(), &self.program().options);
        // Which copy was meant is left out, as it is from the rejections' words.
        let is_a_card = |word: &str| names.rules.cards.ids(names.tree).any(|id| id == word);
        let id = |word: &String| word.split('@').next().filter(|id| is_a_card(id)).unwrap_or(word).to_owned();
        let typed: &[String] = &typed.iter().map(id).collect::<Vec<_>>();
        let in_order = |words: &[String]| {
            let mut words: Vec<String> = words.iter().map(|word| typing::loosely(word)).collect();
            words.sort_unstable();
            words
        };
        let fit = |rejection: Rejection| {
            let (option, mut has_a_subset) = (&options[rejection.option], false);
            let mut words = vec![option.name.clone()];
            for Argument { value: argument, is_subset, is_named, .. } in option.parts_among(&rejection.arguments) {
                (is_named || names.state.cards_among(argument).all(|card| names.view().can_name(card))).then_some(())?;
                let items = if is_subset { names.state.pool.items(argument) } else { std::slice::from_ref(&argument) };
                words.extend(items.iter().map(|&item| names.word(item)));
                has_a_subset |= is_subset;
            }
            let fits = match typed.get(..words.len()) {
                _ if has_a_subset => in_order(typed) == in_order(&words),
                start => start.is_some_and(|start| loosely(start) == loosely(&words)),
            };
            fits.then_some((words.len(), rejection))
        };
        let (known, rejection) = rejections.into_iter().rev().filter_map(fit).max_by_key(|&(known, _)| known)?;
        let Rejection { option, arguments, note, span, was_tried } = rejection;
        let is_a_subset = options[option].is_subset.get(arguments.len()) == Some(&true);
        let stray = if is_a_subset { Some(typed[known..].join(" ")) } else { typed.get(known).cloned() };
        Some(match stray.filter(|_| note.is_none() && !was_tried) {
            Some(stray) => {
                let message = format!(
                    "{} is not legal: {} is not in {}",
                    quoted(text),
                    quoted(&stray),
                    quoted(&self.wording(span))
                );
                Problem::new(Code::IllegalMove, self.own_span(span, self.machine.state.house().current()), message)
            }
            None => self.failed(text, span, note),
        })
    }

    fn failed(&self, text: &str, span: Span, note: Option<Note>) -> Problem {
        let own = |span: Span| self.own_span(span, self.machine.state.house().current());
        let Some(note) = note else {
            return Problem::new(
                Code::IllegalMove,
                own(span),
                format!("{} is not legal: {} fails", quoted(text), quoted(&self.wording(span))),
            );
        };
        // Which part failed, and on what values, could give a hidden card away.
        let (blame, operands) =
            if self.view().may_know(note.secrecy) { (note.blame, &note.operands[..]) } else { (span, &[][..]) };
        let shown = operands
            .iter()
            .filter(|(operand, value)| (blame == note.span || blame.holds(*operand)) && value.tag() != Tag::Boolean);
        let values: Vec<String> = shown
            .map(|&(operand, value): &(Span, Value)| {
                format!("{} is {}", self.wording(operand), self.names().openly().show(value))
            })
            .collect();
        Problem::new(
            Code::IllegalMove,
            own(blame),
            format!("{} is not legal: {} does not hold", quoted(text), quoted(&self.wording(blame))),
        )
        .label(values.join(", "))
    }
}

fn is_named(option: &OptionFacts, typed: &[String]) -> bool {
    typed.first().is_some_and(|word| word.to_lowercase() == option.name.to_lowercase())
}

fn loosely(words: &[String]) -> String {
    typing::loosely(&words.join(" "))
}
