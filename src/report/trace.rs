//! The trace: a line for each step.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::style::{Ink, Style, padding};
use crate::engine::{Effect, Step};

const LINE: usize = 100;
/// Deeper nesting is given as a number.
const DEEPEST_DRAWN: usize = 8;

/// Steps as aligned lines: the direction, the step's number, the card inside its tricks, and what happened.
pub fn trace(steps: &[Step], style: Style) -> String {
    let nesting = |step: &Step| {
        if step.depth <= DEEPEST_DRAWN { "│ ".repeat(step.depth) } else { format!("│×{} ", step.depth) }
    };
    let decided = |step: &Step| match (&step.player, &step.played) {
        (Some(player), Some(played)) => format!("{player}: {played}"),
        (_, played) => played.clone().unwrap_or_default(),
    };
    let widest = |width: &dyn Fn(&Step) -> usize| steps.iter().map(width).max().unwrap_or(0);
    let numbers = widest(&|step| step.number.max(1).ilog10() as usize + 1);
    let (cards, moves) =
        (widest(&|step| nesting(step).width() + step.card.width()), widest(&|step| decided(step).width()).min(32));
    let mut text = String::new();
    for step in steps {
        let (nesting, decided) = (nesting(step), decided(step));
        let margin = numbers + cards + 6;
        let mut line = format!(
            "{} {}  {}{}{}  ",
            if step.forward { style.paint(Ink::Faint, "→") } else { style.paint(Ink::Yellow, "←") },
            style.paint(Ink::Faint, &format!("{:>numbers$}", step.number)),
            style.paint(Ink::Cyan, &nesting),
            step.card,
            padding(&step.card, cards - nesting.width()),
        );
        let mut column = margin;
        if !decided.is_empty() {
            _ = write!(line, "{}{}  ", style.paint(Ink::Bold, &decided), padding(&decided, moves));
            column += moves + 2;
        }
        // Variables are bookkeeping, which only an explanation needs.
        let effects = step.effects.iter().filter(|effect| step.plan.is_some() || !matches!(effect, Effect::Set { .. }));
        for (position, effect) in effects.enumerate() {
            let (words, ink) = worded(effect, step.forward);
            if position > 0 && column + words.width() > LINE {
                _ = write!(line, "\n{:margin$}", "");
                column = margin;
            } else if position > 0 {
                line.push_str("; ");
            }
            line.push_str(&style.paint(ink, &words));
            column += words.width() + 2;
        }
        _ = writeln!(text, "{}", line.trim_end());
        let at = |place| if style.places { format!("  {place}") } else { String::new() };
        let reasons = step.explanations.iter().map(|explanation| format!("{explanation}{}", at(&explanation.place)));
        let unconditional = step
            .plan
            .iter()
            .filter(|_| step.explanations.is_empty() && style.places)
            .map(|plan| format!("plan{}", at(plan)));
        reasons
            .chain(unconditional)
            .for_each(|reason| _ = writeln!(text, "{:margin$}{}", "", style.paint(Ink::Faint, &format!("· {reason}"))));
    }
    text
}

fn worded(effect: &Effect, forward: bool) -> (String, Option<Ink>) {
    match effect {
        Effect::Trick { .. } => (format!("+ {effect}"), Some(Ink::Green)),
        Effect::Untrick { .. } => (format!("- {effect}"), Some(Ink::Red)),
        Effect::End { .. } => (effect.to_string(), Some(Ink::Bold)),
        Effect::Say { .. } | Effect::Whisper { .. } | Effect::Show { .. } => (effect.to_string(), Some(Ink::Cyan)),
        _ => (effect.to_string(), (!forward).then_some(Ink::Yellow)),
    }
}
