//! Drawing the worlds that a seat's next decision may be in.

use super::{
    clues::Study,
    dealer::{Ban, Dealer, Dealing},
    episode::{Episode, Stage, keep_latest},
    gesture::Gesture,
    witness::Witness,
};
use crate::{
    model::Value,
    run::{Machine, Moves, Program},
    state::{Position, State, Stream},
};

/// The worlds in which a new episode is tried, and in which it is tried at most if it fits none of those.
const TRIALS: usize = 6;
const MOST_TRIALS: usize = 300;
/// How many episodes that tell something are kept.
const MOST_TELLING: usize = 24;
/// With so many more that set secrets, the oldest give way to so many samples of what they set.
const MOST_SECRET: usize = 40;
const SAMPLES: usize = 64;
/// The ways of the cards that were seen are found anew after so many worlds.
const WORLDS_A_TRACING: usize = 8;
/// One world in so many is dealt with no bans.
const UNGUIDED: usize = 16;
/// The steps that may be played again for each world that is wanted.
const WORK_A_WORLD: usize = 64;

/// What each of a seat's moves is in some world, if it is legal there.
pub type WorldMoves = Vec<Option<Vec<Value>>>;

pub struct World {
    /// Its plan is waiting at the decision.
    pub position: Position,
    pub moves: WorldMoves,
}

pub struct Worlds {
    /// Its pool has their values.
    pub machine: Machine,
    pub all: Vec<World>,
}

impl Worlds {
    /// The one world of a table that hides nothing. The machine has listed these moves.
    pub fn only(program: &Program, machine: &Machine, moves: &Moves) -> Self {
        let mut machine = machine.without_past();
        machine.state.deal = None;
        let moves = moves.iter().map(|legal| Some(legal.0.to_vec())).collect();
        let world =
            program.reach(&mut machine, None).ok().map(|_| World { position: machine.state.position().clone(), moves });
        Self { machine, all: Vec::from_iter(world) }
    }
}

/// Draws dealings for one decision.
struct Drawer<'a> {
    dealer: Dealer<'a>,
    /// By back; empty if there are none.
    bans: Vec<Ban>,
    passed_on: Vec<Ban>,
    dealing: Dealing,
    count: usize,
}

impl Drawer<'_> {
    fn ban(&mut self, episode: &Episode) {
        for &(back, ban) in &episode.bans {
            self.bans.resize(self.dealer.back_count(), 0);
            self.bans[back] |= ban;
        }
    }

    fn next(&mut self, dice: &mut Stream) {
        let bans = if dice.below(UNGUIDED) == 0 { &[][..] } else { &self.bans };
        if self.count.is_multiple_of(WORLDS_A_TRACING) {
            self.dealer.trace(bans, dice);
        }
        self.count += 1;
        bans.clone_into(&mut self.passed_on);
        self.dealer.deal(&mut self.passed_on, dice, &mut self.dealing);
    }
}

impl Witness {
    /// Up to `wanted` worlds for the decision that a state is at, at which the seat has these moves.
    ///
    /// If none is found in which every step looks as it did, they are those in which the fewest do not.
    pub fn worlds(
        &mut self,
        program: &Program,
        state: &State,
        moves: &Moves,
        wanted: usize,
        dice: &mut Stream,
    ) -> Worlds {
        let (rules, memory) = (self.machine.rules.clone(), &self.memory);
        let pointing = |card: u32| memory.pointing(&rules, state, card, state.place(card));
        let gestures: Vec<Gesture> = moves.iter().map(|legal| Gesture::of(program, state, legal, pointing)).collect();
        let mut machine = self.machine.without_past();
        let mut stage =
            Stage { program, machine: &mut machine, seat: memory.seat(), dice, legal: Moves::default(), work: 0 };
        let dealer = Dealer::new(memory.ledger());
        let mut drawer =
            Drawer { dealer, bans: Vec::new(), passed_on: Vec::new(), dealing: Dealing::default(), count: 0 };
        study(&mut self.episodes, &self.first_secrets, &mut stage, &mut drawer);
        self.episodes.retain(|episode| episode.sets_secrets || episode.is_telling == Some(true));
        keep_latest(&mut self.episodes, MOST_TELLING);
        self.episodes.iter().for_each(|episode| drawer.ban(episode));
        if self.episodes.len() > MOST_TELLING + MOST_SECRET {
            let oldest: Vec<Episode> = self.episodes.drain(..self.episodes.len() - MOST_TELLING).collect();
            self.first_secrets = secrets_after(&oldest, &self.first_secrets, &mut stage, &mut drawer);
            self.machine.state.pool.clone_from(&stage.machine.state.pool);
        }
        let mut judge = Judge { witness: self, gestures: &gestures, kept: Vec::new(), found: Vec::new(), wanted };
        let limit = stage.work + WORK_A_WORLD * wanted;
        if let Some(best) = judge.draw_afresh(&mut stage, &mut drawer, limit - WORK_A_WORLD * wanted / 2) {
            judge.wander(&mut stage, best, limit);
        }
        let (found, has_exact) = (judge.found.len(), judge.exact() > 0);
        let all = judge.found.drain(..if has_exact { judge.exact() } else { found }).map(|(_, world)| world).collect();
        machine.foreseen.clear();
        Worlds { machine, all }
    }
}

/// Keeps the worlds that are most like what the seat has seen.
struct Judge<'w> {
    witness: &'w Witness,
    gestures: &'w [Gesture],
    kept: Vec<Value>,
    /// Each after how many of its steps look different, fewest first.
    found: Vec<(usize, World)>,
    wanted: usize,
}

impl Judge<'_> {
    fn exact(&self) -> usize {
        self.found.partition_point(|(flaws, _)| *flaws == 0)
    }

    /// The world of a dealing, unless it has more than so many flaws.
    fn world(&mut self, stage: &mut Stage<'_>, dealing: &Dealing, most: usize) -> Option<(usize, World)> {
        self.kept.clone_from(any_of(&self.witness.first_secrets, stage.dice));
        let add = |flaws: usize, episode| {
            Some(flaws + play(stage, episode, dealing, &mut self.kept).unwrap_or(1)).filter(|&flaws| flaws <= most)
        };
        let flaws =
            self.witness.episodes.iter().try_fold(0, add)? + stage.play(&self.witness.current, dealing, &self.kept)?;
        let (has_odd_moves, world) = arrive(stage, self.gestures)?;
        Some((flaws + usize::from(has_odd_moves), world)).filter(|(flaws, _)| *flaws <= most)
    }

    fn keep(&mut self, (flaws, world): (usize, World)) {
        self.found.insert(self.found.partition_point(|(others, _)| *others <= flaws), (flaws, world));
        self.found.truncate(self.wanted);
    }

    /// If this does not find enough worlds, it gives the dealer as it was at the best of them, with its flaws.
    fn draw_afresh<'l>(
        &mut self,
        stage: &mut Stage<'_>,
        drawer: &mut Drawer<'l>,
        limit: usize,
    ) -> Option<(usize, Dealer<'l>)> {
        let (mut best, mut attempts) = (None::<(usize, Dealer<'l>)>, 0);
        while self.exact() < self.wanted && (attempts < TRIALS || stage.work < limit) {
            attempts += 1;
            drawer.next(stage.dice);
            let Some((flaws, world)) =
                self.world(stage, &drawer.dealing, if self.exact() > 0 { 0 } else { usize::MAX })
            else {
                continue;
            };
            if best.as_ref().is_none_or(|(fewest, _)| flaws < *fewest) {
                best = Some((flaws, drawer.dealer.clone()));
            }
            self.keep((flaws, world));
        }
        best.filter(|_| self.exact() < self.wanted)
    }

    /// Goes on from a world by exchanging two cards at a time, wherever that makes it no worse.
    fn wander(&mut self, stage: &mut Stage<'_>, (mut flaws, mut dealer): (usize, Dealer<'_>), limit: usize) {
        let (mut dealing, mut next_kept) = (Dealing::default(), stage.work);
        while stage.work < limit
            && let Some(pair) = dealer.any_pair(stage.dice)
        {
            dealer.exchange(pair);
            dealer.connect(&mut dealing);
            match self.world(stage, &dealing, flaws) {
                Some(world) if world.0 < flaws || stage.work >= next_kept => {
                    flaws = world.0;
                    self.keep(world);
                    next_kept = stage.work + limit.saturating_sub(stage.work) / (self.wanted - self.exact()).max(1);
                }
                Some(_) => {}
                None => dealer.exchange(pair),
            }
        }
    }
}

/// Plays an episode, and keeps the secrets that it leaves.
fn play(stage: &mut Stage<'_>, episode: &Episode, dealing: &Dealing, kept: &mut Vec<Value>) -> Option<usize> {
    let flaws = stage.play(episode, dealing, kept);
    if episode.sets_secrets {
        stage.machine.state.words().clone_into(kept);
    }
    flaws
}

fn any_of<'s>(secrets: &'s [Vec<Value>], dice: &mut Stream) -> &'s Vec<Value> {
    &secrets[dice.below(secrets.len())]
}

/// Some of the secrets that episodes may have left, to stand for them from now on.
fn secrets_after(
    episodes: &[Episode],
    first_secrets: &[Vec<Value>],
    stage: &mut Stage<'_>,
    drawer: &mut Drawer<'_>,
) -> Vec<Vec<Value>> {
    let mut samples = Vec::new();
    for _ in 0..SAMPLES {
        drawer.next(stage.dice);
        let mut kept = any_of(first_secrets, stage.dice).clone();
        let flaws = episodes.iter().map(|episode| play(stage, episode, &drawer.dealing, &mut kept).unwrap_or(1));
        samples.push((flaws.sum::<usize>(), kept));
    }
    let fewest = samples.iter().map(|(flaws, _)| *flaws).min();
    samples.into_iter().filter(|(flaws, _)| Some(*flaws) == fewest).map(|(_, kept)| kept).collect()
}

/// Finds out, for each new episode, whether it tells anything, and what.
fn study(episodes: &mut [Episode], first_secrets: &[Vec<Value>], stage: &mut Stage<'_>, drawer: &mut Drawer<'_>) {
    let mut new: Vec<usize> = (0..episodes.len()).filter(|&number| episodes[number].is_telling.is_none()).collect();
    let (mut fitting, mut has_failed) = (vec![None; episodes.len()], vec![false; episodes.len()]);
    let (mut kept, limit) = (Vec::new(), stage.work + MOST_TRIALS * new.len());
    let mut untried = new.clone();
    for trial in 1..=MOST_TRIALS {
        let Some(&last) = untried.last().filter(|_| trial <= TRIALS || stage.work < limit) else { break };
        drawer.next(stage.dice);
        kept.clone_from(any_of(first_secrets, stage.dice));
        for (number, episode) in episodes[..=last].iter().enumerate() {
            let is_tried = untried.contains(&number);
            let before = (is_tried && fitting[number].is_none()).then(|| kept.clone());
            if is_tried || episode.sets_secrets {
                match (play(stage, episode, &drawer.dealing, &mut kept), before) {
                    (Some(0), Some(before)) => fitting[number] = Some((drawer.dealing.clone(), before)),
                    (Some(0), None) => {}
                    (_, _) => has_failed[number] = true,
                }
            }
        }
        untried.retain(|&number| trial < TRIALS || fitting[number].is_none());
    }
    for number in new.drain(..) {
        // One that fits no world that was tried cannot tell any from another.
        let (is_telling, bans) = fitting[number].take().map_or((false, Vec::new()), |(dealing, kept)| {
            let (dealer, episode, is_telling) = (&drawer.dealer, &episodes[number], has_failed[number]);
            let mut study = Study { stage, dealer, episode, dealing, kept: &kept, is_telling };
            let bans = study.bans();
            (study.is_telling, bans)
        });
        (episodes[number].is_telling, episodes[number].bans) = (Some(is_telling), bans);
    }
}

/// The world that a stage has come to, if the seat has any of its moves there, and whether it has other moves too or
/// lacks some.
fn arrive(stage: &mut Stage<'_>, gestures: &[Gesture]) -> Option<(bool, World)> {
    stage.list().then_some(())?;
    let (count, state) = (stage.legal.len(), &mut stage.machine.state);
    let mut is_used = vec![false; count];
    let mut find = |(number, gesture): (usize, &Gesture)| {
        let start = if gesture.is_blind() { stage.dice.below(count) } else { number };
        let mut fit = |at: usize| Some((at, gesture.fit(stage.program, state, stage.legal.get(at))?));
        let order = (0..count).map(|step| (start + step) % count);
        let unused = order.clone().filter(|&at| !is_used[at]).find_map(&mut fit);
        let (at, words) = unused.or_else(|| order.filter(|&at| is_used[at]).find_map(fit))?;
        is_used[at] = true;
        Some(words)
    };
    let moves: WorldMoves = gestures.iter().enumerate().map(&mut find).collect();
    let is_odd = moves.contains(&None) || is_used.contains(&false);
    (moves.iter().any(Option::is_some) && stage.program.reach(stage.machine, None).is_ok())
        .then(|| (is_odd, World { position: stage.machine.state.position().clone(), moves }))
}
