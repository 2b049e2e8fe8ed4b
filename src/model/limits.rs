//! The sizes past which coupes refuses a table, rather than run out of time or memory.

/// Bytes of input, with every included file counted.
pub const INPUT_BYTES: usize = 256 << 20;
/// How deep tricks may nest in the house.
pub const TRICK_DEPTH: usize = 1_000;
/// How deep plans, and the values inside them, may nest.
pub const PLAN_DEPTH: usize = 100;
/// How deep brackets may nest. It leaves room for the deepest house inside a saved history.
pub const BRACKET_DEPTH: usize = 1_200;
/// Cards in the house, in one hand or pile, or in one deck; also items in one list.
pub const CARDS: usize = 10_000_000;
/// The default for steps in one run, and for operations in one step.
pub const STEPS: u64 = 10_000_000;
/// Moves that a run with no bound on its steps plays at random.
pub const RANDOM_MOVES: u64 = 100_000;
/// Legal moves that are listed at one decision.
pub const MOVES: usize = 1_000_000;
/// Changes and cards that a history may hold.
pub const CHANGES: usize = 30_000_000;
/// Bytes of the lists and decimals that a run has computed and still needs.
pub const VALUE_BYTES: usize = 256 << 20;
/// How many decisions ahead a way through a plan is looked for.
pub const LOOKAHEAD: usize = 1_000;
/// How deep named plans and definitions may call one another.
pub const CALL_DEPTH: usize = 1_000;
/// Terms that writing out calls may add to a table's plans.
pub const PLAN_TERMS: usize = 1_000_000;
/// Piles in one table, and values that the ranges of one text stand for.
pub const PILES: usize = 1_000_000;
/// Counters that each card has.
pub const CARD_COUNTERS: usize = 1_000;
/// Cards that `create` makes in one game, with those that have been destroyed.
pub const TOKENS: usize = 1_000_000;
/// Files that one table includes, directly or not.
pub const INCLUDES: usize = 1_000;
/// Errors reported at once.
pub const ERRORS: usize = 20;
/// The items of one list or object in a JSON file.
pub const ITEMS: usize = 20_000_000;
/// The keys and values of a table's JSON files.
pub const VALUES: usize = 64_000_000;
