//! Rewrites of a function. All but [`frames`] are optional, and none changes what the function does.
//!
//! They rely on this of the lowering: where a register is written once, that comes before every read of it.

mod copies;
mod dead;
mod frames;
mod jumps;
mod loops;
mod masks;
mod reuse;

use super::Function;

/// Readies a function for a back end, and with `optimise` makes it quicker.
pub fn finish(function: &mut Function, optimise: bool) {
    if optimise {
        jumps::straighten(function);
        reuse::reuse_results(function);
        masks::simplify_masks(function);
        dead::remove_unread(function);
        copies::compute_in_place(function);
        jumps::straighten(function);
    }
    frames::save_live_registers(function);
    if optimise {
        loops::test_at_the_end(function);
        jumps::straighten(function);
    }
}
