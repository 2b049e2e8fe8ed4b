//! What is told of a step, and of a game's end.

use std::fmt;

use crate::{
    check::Ending,
    model::{Place, plural, printable},
};

/// Lists of more cards than this are cut short.
const MOST_SHOWN: usize = 13;

/// How much a table reports of each step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Nothing, which is the default.
    None,
    /// What the step did.
    Effects,
    /// Also how each of its conditions came out.
    Reasons,
}

/// One step, taken or undone. All its text is printable, and holds nothing hidden from the viewer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// Which step of the table this is, from 1.
    pub number: u64,
    /// Whether it was taken, rather than undone.
    pub forward: bool,
    /// The label of the card that was considered.
    pub card: String,
    /// How many tricks that card is in.
    pub depth: usize,
    /// Who decided. An undone step does not say.
    pub player: Option<String>,
    /// The move, if it was a decision. Another player's secret one is `?`.
    pub played: Option<String>,
    /// What it did; for an undone step, what the undoing did.
    pub effects: Vec<Effect>,
    /// Where the card's plan is written. Only with [`Detail::Reasons`].
    pub plan: Option<Place>,
    /// How each condition came out. Only with [`Detail::Reasons`].
    pub explanations: Vec<Explanation>,
}

/// One thing that a step did. Cards are given by their labels, and hidden ones as `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it all")]
pub enum Effect {
    /// A trick was made. With `moved`, the counterparty was left with no cards.
    Trick { party: String, counterparty: String, cards: Vec<String>, moved: bool },
    /// A trick left the house.
    Untrick { cards: Vec<String> },
    /// Cards went from one place to another. Copies come from nowhere, and go there when undone.
    Move { cards: Vec<String>, from: Option<String>, to: Option<String> },
    /// A card was turned face up.
    Reveal { card: String },
    /// A pile was shuffled, or had its order restored.
    Shuffle { pile: String, undone: bool },
    /// A variable changed.
    Set { variable: String, value: String },
    /// A counter changed. `holder` is its player, pile or card.
    Counter { variable: String, holder: String, value: String },
    /// A score changed.
    Score { player: String, total: String },
    /// A plan said something.
    Say { text: String },
    /// A plan said something to some players.
    Whisper { text: String, to: Vec<String> },
    /// Cards were shown where they lie, to some players or else to everyone.
    Show { cards: Vec<String>, to: Option<Vec<String>> },
    /// The game ended.
    End { outcome: Outcome },
}

/// How one condition came out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The condition, in the text form.
    pub condition: String,
    /// Where it is written.
    pub place: Place,
    /// Whether it held.
    pub holds: bool,
    /// Each operand that was computed, in the text form, with its value.
    pub operands: Vec<(String, String)>,
}

/// Cards side by side, with commas if a label has spaces of its own.
pub(crate) fn card_list(cards: &[String]) -> String {
    let shown = &cards[..cards.len().min(MOST_SHOWN)];
    let list = shown.join(if shown.iter().any(|card| card.contains(' ')) { ", " } else { " " });
    match cards.len() - shown.len() {
        _ if cards.len() > 1 && cards.iter().all(|card| card == "?") => plural(cards.len(), "card"),
        0 => list,
        more => format!("{list} … {more} more"),
    }
}

fn hearers(players: &[String]) -> String {
    if players.is_empty() { "nobody".to_owned() } else { players.join(" and ") }
}

impl fmt::Display for Effect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trick { party, counterparty, cards, moved } => {
                write!(
                    formatter,
                    "{party} tricks {counterparty}{} [{}]",
                    if *moved { " by move" } else { "" },
                    card_list(cards)
                )
            }
            Self::Untrick { cards } => write!(formatter, "trick undone [{}]", card_list(cards)),
            Self::Move { cards, from: Some(from), to: None } => {
                write!(formatter, "{from} gives up {}", card_list(cards))
            }
            Self::Move { cards, to, .. } => {
                write!(formatter, "{} to {}", card_list(cards), to.as_deref().unwrap_or_default())
            }
            Self::Reveal { card } => write!(formatter, "{card} turned up"),
            Self::Shuffle { pile, undone } => {
                write!(formatter, "{pile} {}", if *undone { "unshuffled" } else { "shuffled" })
            }
            Self::Set { variable, value } => write!(formatter, "{variable} = {value}"),
            Self::Counter { variable, holder, value } => write!(formatter, "{variable}[{holder}] = {value}"),
            Self::Score { player, total } => write!(formatter, "{player} has {total}"),
            Self::Say { text } => write!(formatter, "“{text}”"),
            Self::Whisper { text, to } => write!(formatter, "“{text}” to {}", hearers(to)),
            Self::Show { cards, to: None } => write!(formatter, "{} shown", card_list(cards)),
            Self::Show { cards, to: Some(to) } => write!(formatter, "{} shown to {}", card_list(cards), hearers(to)),
            Self::End { outcome } => outcome.fmt(formatter),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", if self.holds { "yes" } else { "no" }, self.condition)?;
        let operands: Vec<String> =
            self.operands.iter().map(|(operand, value)| format!("{operand} is {value}")).collect();
        if operands.is_empty() { Ok(()) } else { write!(formatter, " ({})", operands.join(", ")) }
    }
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Outcome {
    /// What ended it.
    pub result: Ending,
    /// The players who won, in seat order.
    pub winners: Vec<String>,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.winners[..], self.result) {
            ([], Ending::Stuck) => write!(formatter, "stuck, with no legal move"),
            ([], result) => write!(formatter, "{result}"),
            (winners, _) => write!(formatter, "won by {}", printable(&winners.join(" and "))),
        }
    }
}
