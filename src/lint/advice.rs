//! Advice that was not written for the rules that it now stands beside.

use super::Findings;
use crate::model::{Code, Problem};

pub fn lint(findings: &mut Findings<'_>) {
    let Some((span, fingerprint)) = findings.table.unproven_advice() else { return };
    let message = "this advice was not written for these rules, so only the hasty search follows it";
    let help = format!("if it can lose no win under them, write `advice for \"{fingerprint}\"`");
    // Its author needs to know even if the advice is a bundled game's.
    findings.problems.add(Problem::new(Code::UnprovenAdvice, span, message).help(help).warning());
}
