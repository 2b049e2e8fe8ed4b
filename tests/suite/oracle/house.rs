//! The house, as its cards and brackets in the order in which they are written.

use super::{Evaluated, Fault, Json, Rules, items};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    Open,
    Close,
    Card(usize),
}

#[derive(Clone)]
pub struct House {
    tokens: Vec<Token>,
    /// The place of the current card among the tokens; past them all when there is none.
    place: usize,
    /// How many of the tokens after it are tricks that its plan has made.
    made: usize,
}

fn cards(tokens: &[Token]) -> impl DoubleEndedIterator<Item = usize> {
    tokens.iter().filter_map(|token| match token {
        Token::Card(definition) => Some(*definition),
        Token::Open | Token::Close => None,
    })
}

impl House {
    pub fn opening(rules: &Rules) -> Self {
        let card = |key: &Json| Token::Card(rules.definition(key).unwrap());
        Self { tokens: items(&rules.table["house"]).iter().map(card).collect(), place: 0, made: 0 }
    }

    pub fn flattened(&self) -> Vec<usize> {
        cards(&self.tokens).collect()
    }

    /// The place of the current card in the flattened house.
    pub fn index(&self) -> usize {
        cards(&self.tokens[..self.place]).count()
    }

    pub fn previous(&self) -> Option<usize> {
        cards(&self.tokens[..self.place]).next_back()
    }

    pub fn current(&self) -> Option<usize> {
        cards(&self.tokens[self.place..]).next()
    }

    pub fn next(&self) -> Option<usize> {
        cards(&self.tokens[self.place..]).nth(1)
    }

    pub fn trick(&mut self, definitions: Vec<usize>) {
        let cards = definitions.into_iter().map(Token::Card);
        for token in [Token::Open].into_iter().chain(cards).chain([Token::Close]) {
            self.made += 1;
            self.tokens.insert(self.place + self.made, token);
        }
    }

    pub fn advance(&mut self) {
        self.made = 0;
        self.place += 1;
        while matches!(self.tokens.get(self.place), Some(Token::Open | Token::Close)) {
            self.place += 1;
        }
    }

    /// Goes back to the nearest such card of the current list. The tricks made since then leave.
    pub fn go_back(&mut self, definition: usize) -> Evaluated<()> {
        let (end, mut depth, mut kept) = (self.place + self.made, 0, Vec::new());
        for place in (0..=end).rev() {
            match self.tokens[place] {
                Token::Close => depth += 1,
                Token::Open if depth == 0 => break,
                Token::Open => depth -= 1,
                Token::Card(_) if depth > 0 => {}
                Token::Card(card) => {
                    kept.insert(0, Token::Card(card));
                    if card == definition {
                        self.tokens.splice(place..=end, kept);
                        (self.place, self.made) = (place, 0);
                        return Ok(());
                    }
                }
            }
        }
        Err(Fault("not an earlier card of this list"))
    }

    pub fn written(&self, rules: &Rules) -> Json {
        let mut lists = vec![Vec::new()];
        for token in &self.tokens {
            match token {
                Token::Open => lists.push(Vec::new()),
                Token::Close => {
                    let trick = lists.pop().unwrap();
                    lists.last_mut().unwrap().push(Json::Array(trick));
                }
                Token::Card(definition) => lists.last_mut().unwrap().push(rules.keys[*definition].clone()),
            }
        }
        Json::Array(lists.remove(0))
    }
}
