//! Sharing playouts among a decision's moves by heats: each move in a heat has as many, and the better half goes on.
//!
//! A strategy is too sure of itself to say which moves to try. Here it says only which start, and settles near ties.

/// There are no more starters than have so many playouts each.
const PLAYOUTS_A_STARTER: usize = 24;
/// How much better, of a game's whole worth, another move must look to be put before one that the strategy is sure of.
const HEAD_START: f64 = 0.025;

pub struct Heats {
    /// How likely the strategy is to play each move.
    chances: Vec<f32>,
    /// All the moves, those that are still running first.
    order: Vec<usize>,
    running: usize,
    playouts_a_heat: usize,
    /// The playouts of this heat so far.
    played: usize,
}

impl Heats {
    pub fn new(chances: Vec<f32>, playouts: usize) -> Self {
        let mut order: Vec<usize> = (0..chances.len()).collect();
        order.sort_by(|&one, &other| chances[other].total_cmp(&chances[one]));
        let running = order.len().min((playouts / PLAYOUTS_A_STARTER).max(2));
        let heats = running.next_power_of_two().ilog2().max(1) as usize;
        Self { chances, order, running, playouts_a_heat: playouts / heats, played: 0 }
    }

    /// The move to play out next. `worth` gives a move's mean worth so far.
    pub fn next(&mut self, worth: impl Fn(usize) -> f64) -> usize {
        if self.running > 2 && self.played >= self.playouts_a_heat && self.played.is_multiple_of(self.running) {
            self.sort(worth);
            (self.running, self.played) = (self.running.div_ceil(2), 0);
        }
        self.played += 1;
        self.order[(self.played - 1) % self.running]
    }

    /// The moves from best to worst.
    pub fn ranking(mut self, worth: impl Fn(usize) -> f64) -> Vec<usize> {
        self.sort(worth);
        self.order
    }

    fn sort(&mut self, worth: impl Fn(usize) -> f64) {
        
        let merit = |number: usize| worth(number) + HEAD_START * f64::from(self.chances[number]);
        self.order[..self.running].sort_by(|&one, &other| merit(other).total_cmp(&merit(one)));
    }
}
