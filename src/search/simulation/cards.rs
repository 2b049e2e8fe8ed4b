//! Which cards were on offer, which were chosen, and what came of it.

use super::{Share, statistics::Z};
use crate::{
    check::Ending,
    engine::Table,
    model::{OrderedMap, Value},
    run::{Moves, Program},
    state::State,
};

/// What became of one card under one option. A move's card is that of its first argument which holds any.
#[derive(Clone, Debug, PartialEq)]
pub struct CardChoice {
    /// The option's name.
    pub option: String,
    /// The card's id.
    pub card: String,
    /// How often it was chosen, of the decisions that offered it and something else.
    pub chosen: Share,
    /// How often a player who chose it in a game won.
    pub with: Share,
    /// The same for one who could have, and never did.
    pub without: Share,
    /// What choosing it once adds to the chance of winning, against what the bot might have done instead, and half the
    /// width of that's 95% interval. There is none if no bot left it to chance.
    pub effect: Option<(f64, f64)>,
    /// How many more times a player chose it in a game than an even choice would have.
    pub favour: f64,
}

/// An option's name, by the first option that has it, and a card's definition.
type Subject = (usize, u32);

/// A subject's decisions, in one seat's game or in many.
#[derive(Clone, Copy, Default)]
struct Offers {
    offered: u64,
    chosen: u64,
    /// How often it would have been chosen by an even choice.
    even: f64,
    /// How much more often it was chosen than its chances say, and the variance of that.
    luck: f64,
    variance: f64,
}

impl Offers {
    fn add(&mut self, other: Self) {
        self.offered += other.offered;
        self.chosen += other.chosen;
        self.even += other.even;
        self.luck += other.luck;
        self.variance += other.variance;
    }
}

/// Many games of one subject.
#[derive(Clone, Copy, Default)]
pub struct Account {
    offers: Offers,
    with: Share,
    without: Share,
    /// The luck of the games that were won; and the squares of each game's luck, in those and in all.
    luck_in_wins: f64,
    squares_in_wins: f64,
    squares: f64,
}

pub type Accounts = OrderedMap<Subject, Account>;

impl Account {
    pub fn add(&mut self, other: Self) {
        self.offers.add(other.offers);
        self.with.add(other.with);
        self.without.add(other.without);
        self.luck_in_wins += other.luck_in_wins;
        self.squares_in_wins += other.squares_in_wins;
        self.squares += other.squares;
    }

    /// Since chance alone made the choices that its luck counts, how that goes with winning is what the choice causes.
    fn effect(&self) -> Option<(f64, f64)> {
        let (Offers { luck, variance, .. }, games) = (self.offers, self.with.of + self.without.of);
        let rate = (self.with.count + self.without.count) as f64 / games as f64;
        let spread = self.squares_in_wins * (1.0 - 2.0 * rate) + self.squares * rate * rate;
        (variance >= 10.0)
            .then(|| ((self.luck_in_wins - rate * luck) / variance, Z * spread.max(0.0).sqrt() / variance))
    }
}

/// The choices of the game that is being played.
pub struct Choices {
    /// For each option, the first that has its name.
    names: Vec<usize>,
    by_seat: OrderedMap<(usize, Subject), Offers>,
    /// For each subject of a decision: its moves' count, their chance, and whether one was chosen.
    decision: OrderedMap<Subject, (usize, f32, bool)>,
}

impl Choices {
    pub fn new(program: &Program) -> Self {
        let mut first = OrderedMap::default();
        let names =
            program.options.iter().enumerate().map(|(number, option)| *first.entry(&option.name).or_insert(number));
        Self { names: names.collect(), by_seat: OrderedMap::default(), decision: OrderedMap::default() }
    }

    pub fn note(&mut self, program: &Program, state: &State, moves: &Moves, chosen: usize, chances: Option<&[f32]>) {
        let mut definitions = Vec::new();
        for (number, legal) in moves.iter().enumerate() {
            let holder = program.spelled(legal).find(|&argument| state.cards_among(argument).next().is_some());
            definitions.extend(state.cards_among(holder.unwrap_or(Value::MISSING)).map(|card| state.definition(card)));
            definitions.sort_unstable();
            definitions.dedup();
            for definition in definitions.drain(..) {
                let (count, chance, is_chosen) =
                    self.decision.entry((self.names[legal.option()], definition)).or_default();
                *count += 1;
                *chance += chances.map_or(0.0, |chances| chances[number]);
                *is_chosen |= number == chosen;
            }
        }
        let seat = moves.get(chosen).player().unwrap_or(0);
        for (subject, (count, chance, is_chosen)) in
            self.decision.drain(..).filter(|(_, (count, ..))| *count < moves.len())
        {
            let chance = if chances.is_some() { f64::from(chance) } else { f64::from(u8::from(is_chosen)) };
            self.by_seat.entry((seat, subject)).or_default().add(Offers {
                offered: 1,
                chosen: is_chosen.into(),
                even: count as f64 / moves.len() as f64,
                luck: f64::from(u8::from(is_chosen)) - chance,
                variance: chance * (1.0 - chance),
            });
        }
    }

    /// Adds the game, which has ended, to the accounts.
    pub fn settle(&mut self, state: &State, accounts: &mut Accounts) {
        // A table with no players is won by nobody in particular.
        let winners =
            if state.winners().is_empty() && state.ending() == Some(Ending::Won) { &[0] } else { state.winners() };
        for ((seat, subject), offers) in self.by_seat.drain(..) {
            let game = Share { count: winners.contains(&(seat as u32)).into(), of: 1 };
            let (with, without) = if offers.chosen > 0 { (game, Share::default()) } else { (Share::default(), game) };
            let luck_in_wins = offers.luck * game.mean();
            let (squares_in_wins, squares) = (luck_in_wins * offers.luck, offers.luck * offers.luck);
            accounts.entry(subject).or_default().add(Account {
                offers,
                with,
                without,
                luck_in_wins,
                squares_in_wins,
                squares,
            });
        }
    }
}

impl Table {
    /// The options in the order of the rules, and each one's cards from best to worst.
    pub(super) fn card_choices(&self, accounts: &Accounts, seat_games: u64, is_random: bool) -> Vec<CardChoice> {
        // A strategy leaves too little to chance for effects to be measured, and shows instead what it thinks.
        let merit = |choice: &CardChoice| {
            if is_random { choice.effect.map_or(0.0, |(effect, _)| effect) } else { choice.favour }
        };
        let choice = |(&(option, definition), account): (&Subject, &Account)| {
            let Offers { offered, chosen, even, .. } = account.offers;
            let choice = CardChoice {
                option: self.shared.play.program.options[option].name.clone(),
                card: self.names().openly().word(self.machine.state.house_card(Some(definition))),
                chosen: Share { count: chosen, of: offered },
                with: account.with,
                without: account.without,
                effect: account.effect(),
                favour: (chosen as f64 - even) / seat_games as f64,
            };
            ((option, definition), choice)
        };
        let mut choices: Vec<(Subject, CardChoice)> = accounts.iter().map(choice).collect();
        choices.sort_by(|((one, first), ours), ((other, second), theirs)| {
            one.cmp(other).then(merit(theirs).total_cmp(&merit(ours))).then(first.cmp(second))
        });
        choices.into_iter().map(|(_, choice)| choice).collect()
    }
}
