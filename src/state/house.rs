//! The house, flat, with a gap at the current card so that a step costs what it changes.

/// The brackets around a trick. Any other token is a card's definition.
pub const OPEN: u32 = u32::MAX;
pub const CLOSE: u32 = u32::MAX - 1;

#[derive(Clone, Debug, Default)]
pub struct House {
    /// The tokens before the current card.
    past: Vec<u32>,
    /// The current card and the tokens after it, last first.
    future: Vec<u32>,
    /// The tricks of the plan that is under way.
    made: Vec<u32>,
    made_cards: usize,
    made_tricks: usize,
    cards: usize,
    index: usize,
    depth: usize,
}

fn is_card(token: &u32) -> bool {
    *token < CLOSE
}

fn card_count(tokens: &[u32]) -> usize {
    tokens.iter().filter(|token| is_card(token)).count()
}

/// The cards of `tokens` that are in none of their tricks.
fn outermost(tokens: &[u32]) -> impl DoubleEndedIterator<Item = u32> + use<> {
    let mut depth = 0isize;
    let outside = |token: &u32| {
        depth += isize::from(*token == OPEN) - isize::from(*token == CLOSE);
        depth == 0 && is_card(token)
    };
    tokens.iter().copied().filter(outside).collect::<Vec<_>>().into_iter()
}

impl House {
    /// A house whose current card is the token at `gap`. Tricks straight after it are those of its waiting plan.
    pub fn new(mut past: Vec<u32>, gap: usize) -> Self {
        let mut future: Vec<u32> = past.drain(gap..).rev().collect();
        let current = future.pop();
        let count = |bracket: u32| past.iter().filter(|&&token| token == bracket).count();
        let (index, depth) = (card_count(&past), count(OPEN) - count(CLOSE));
        let cards = index + card_count(&future) + usize::from(current.is_some());
        let mut house = Self { cards, past, future, index, depth, ..Self::default() };
        house.take_back_tricks();
        house.future.extend(current);
        house
    }

    pub fn take_position(&mut self, other: &Self) {
        self.past.clone_from(&other.past);
        self.future.clone_from(&other.future);
        self.made.clone_from(&other.made);
        (self.cards, self.index, self.depth) = (other.cards, other.index, other.depth);
        (self.made_cards, self.made_tricks) = (other.made_cards, other.made_tricks);
    }

    #[inline]
    pub fn current(&self) -> Option<u32> {
        self.future.last().copied()
    }

    #[inline]
    pub fn previous(&self) -> Option<u32> {
        self.past.iter().copied().rfind(is_card)
    }

    #[inline]
    pub fn next(&self) -> Option<u32> {
        self.made.iter().chain(self.future.iter().rev().skip(1)).copied().find(is_card)
    }

    /// The current card's position among the cards.
    #[inline]
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many tricks the current card is in.
    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn card_count(&self) -> usize {
        self.cards + self.made_cards
    }

    pub fn token_count(&self) -> usize {
        self.past.len() + self.future.len() + self.made.len()
    }

    pub fn has_tricks(&self) -> bool {
        self.token_count() > self.card_count()
    }

    pub fn tokens(&self) -> impl Iterator<Item = u32> {
        let (rest, current) = self.future.split_at(self.future.len().saturating_sub(1));
        self.past.iter().chain(current).chain(&self.made).chain(rest.iter().rev()).copied()
    }

    pub fn cards(&self) -> impl Iterator<Item = u32> {
        self.tokens().filter(is_card)
    }

    /// The tokens before the current card, nearest first, and those from it on.
    pub fn around(&self) -> (impl Iterator<Item = u32>, impl Iterator<Item = u32>) {
        let (rest, current) = self.future.split_at(self.future.len().saturating_sub(1));
        (self.past.iter().rev().copied(), current.iter().chain(&self.made).chain(rest.iter().rev()).copied())
    }

    /// The current card, then the card that made the trick it is in, and so on outward.
    pub fn makers(&self) -> Vec<u32> {
        let (mut makers, mut depth, mut wanted) = (Vec::from_iter(self.current()), 0usize, false);
        for &token in self.past.iter().rev() {
            match token {
                CLOSE => depth += 1,
                OPEN if depth == 0 => wanted = true,
                OPEN => depth -= 1,
                card if depth == 0 && std::mem::take(&mut wanted) => makers.push(card),
                _ => {}
            }
        }
        makers
    }

    #[inline]
    pub fn make_trick(&mut self, cards: impl Iterator<Item = u32>) {
        self.made.push(OPEN);
        let before = self.made.len();
        self.made.extend(cards);
        self.made_cards += self.made.len() - before;
        self.made.push(CLOSE);
        self.made_tricks += 1;
    }

    /// Gives the running plan back the tricks that these tokens are.
    pub fn remake(&mut self, tokens: &[u32]) {
        for trick in tokens.split_inclusive(|&token| token == CLOSE) {
            self.make_trick(trick.iter().copied().filter(is_card));
        }
    }

    pub fn tricks_made(&self) -> usize {
        self.made_tricks
    }

    /// The cards of the running plan's latest trick.
    pub fn last_trick(&self) -> &[u32] {
        let open = self.made.iter().rposition(|&token| token == OPEN);
        open.map_or(&[], |open| &self.made[open + 1..self.made.len() - 1])
    }

    pub fn unmake_last(&mut self) {
        self.unmake(self.made.len() - self.last_trick().len() - 2);
    }

    #[inline]
    pub fn made(&self) -> &[u32] {
        &self.made
    }

    #[inline]
    pub fn unmake(&mut self, length: usize) {
        if length < self.made.len() {
            self.made_cards -= card_count(&self.made[length..]);
            self.made_tricks -= self.made[length..].iter().filter(|&&token| token == OPEN).count();
            self.made.truncate(length);
        }
    }

    /// Ends a step: its tricks go in, and the next card becomes current.
    #[inline]
    pub fn advance(&mut self) {
        self.past.extend(self.future.pop());
        self.index += 1;
        if !self.made.is_empty() {
            self.cards += std::mem::take(&mut self.made_cards);
            self.made_tricks = 0;
            self.future.extend(self.made.drain(..).rev());
        }
        while let Some(bracket) = self.future.pop_if(|token| !is_card(token)) {
            self.depth = if bracket == OPEN { self.depth + 1 } else { self.depth - 1 };
            self.past.push(bracket);
        }
    }

    /// Makes the previous card current, with its tricks as those of a plan that has not ended.
    #[inline]
    pub fn retreat(&mut self) {
        while let Some(bracket) = self.past.pop_if(|token| !is_card(token)) {
            self.depth = if bracket == OPEN { self.depth - 1 } else { self.depth + 1 };
            self.future.push(bracket);
        }
        self.take_back_tricks();
        self.future.extend(self.past.pop());
        self.index -= 1;
    }

    /// Takes the tricks that come next for the running plan's. None of their cards has been considered, so they hold
    /// no tricks of their own.
    #[inline]
    fn take_back_tricks(&mut self) {
        while self.future.last() == Some(&OPEN) {
            let start = self.future.iter().rposition(|&token| token == CLOSE).unwrap_or(0);
            let cards = self.future.len() - start - 2;
            self.made.extend(self.future.drain(start..).rev());
            self.cards -= cards;
            self.made_cards += cards;
            self.made_tricks += 1;
        }
    }

    /// Ends a step by going back to the nearest such card of the current list. If tricks lie between,
    /// they leave, and the stretch from that card to the current one is added to `kept`.
    pub fn go_back(&mut self, target: u32, kept: &mut Vec<u32>) -> bool {
        let (mut start, mut depth) = (self.past.len(), 0usize);
        while depth > 0 || self.past.get(start).copied().or(self.current()) != Some(target) {
            match start.checked_sub(1).map(|before| self.past[before]) {
                Some(CLOSE) => depth += 1,
                Some(OPEN) if depth > 0 => depth -= 1,
                Some(OPEN) | None => return false,
                Some(_) => {}
            }
            start -= 1;
        }
        let stretch = &self.past[start..];
        self.index -= card_count(stretch);
        if stretch.iter().all(is_card) {
            self.future.extend(stretch.iter().rev());
        } else {
            kept.extend(stretch.iter().chain(self.future.last()));
            self.cards -= card_count(stretch) - outermost(stretch).count();
            self.future.extend(outermost(stretch).rev());
        }
        self.past.truncate(start);
        true
    }

    /// Gives a stretch that went back the cards that now stand in its places, where both are `correctable`.
    pub fn correct(&self, stretch: &mut [u32], correctable: impl Fn(u32) -> bool) {
        let (mut ahead, mut depth) = (self.future.iter().rev(), 0);
        for token in stretch {
            match *token {
                OPEN => depth += 1,
                CLOSE => depth -= 1,
                card if depth == 0 => {
                    let now = ahead.next().filter(|now| is_card(now) && correctable(card) && correctable(**now));
                    *token = now.copied().unwrap_or(card);
                }
                _ => {}
            }
        }
    }

    /// Whether [`House::go_on`] can be done with these.
    pub fn can_go_on(&self, index: usize, stretch: &[u32]) -> bool {
        let (distance, ahead) = (index - self.index, self.future.iter().rev().copied());
        if stretch.is_empty() {
            return ahead.take(distance.saturating_add(1)).filter(is_card).count() > distance;
        }
        let whole = card_count(stretch) - 1 == distance && stretch.last().is_some_and(is_card);
        whole && ahead.take(outermost(stretch).count()).eq(outermost(stretch))
    }

    /// Undoes [`House::go_back`]: the card at `index` is current again.
    #[inline]
    pub fn go_on(&mut self, index: usize, stretch: &[u32]) {
        if let Some((_, passed)) = stretch.split_last() {
            let listed = outermost(passed).count();
            self.future.truncate(self.future.len() - listed);
            self.past.extend(passed);
            self.cards += card_count(passed) - listed;
        } else {
            (self.index..index).for_each(|_| self.past.extend(self.future.pop()));
        }
        self.index = index;
    }
}
