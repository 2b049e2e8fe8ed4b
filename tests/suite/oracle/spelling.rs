//! Which candidates are one move, and the words that tell the others apart.

use super::{menus::Candidate, position::Position, text, value::Value};

/// A list's items, or any other value alone.
fn parts(argument: &Value) -> &[Value] {
    if let Value::List(items) = argument { items } else { std::slice::from_ref(argument) }
}

/// Whether two candidates have one name, and arguments that pair off. A subset's items may be in any order.
fn pair_off(one: &Candidate<'_>, other: &Candidate<'_>, are_a_pair: &impl Fn(&Value, &Value) -> bool) -> bool {
    let are_paired = |((ours, is_subset), (theirs, _)): (&(Value, bool), &(Value, bool))| {
        let mut left = parts(theirs).to_vec();
        let is_paired = |item: &Value| {
            let found =
                left.iter().take(if *is_subset { usize::MAX } else { 1 }).position(|other| are_a_pair(item, other));
            found.map(|place| left.remove(place)).is_some()
        };
        parts(ours).iter().all(is_paired) && left.is_empty()
    };
    (&one.plan()["name"], one.is_free, one.arguments.len())
        == (&other.plan()["name"], other.is_free, other.arguments.len())
        && one.arguments.iter().zip(&other.arguments).all(are_paired)
}

impl<'r> Position<'r> {
    /// Whether no spelling could tell two candidates apart.
    pub fn read_alike(&self, one: &Candidate<'r>, other: &Candidate<'r>) -> bool {
        pair_off(one, other, &|one, other| self.are_interchangeable(one, other))
    }

    pub fn spell(&self, candidate: &Candidate<'r>, legal: &[Candidate<'r>]) -> Vec<String> {
        let have_the_same_ids = |one: &Value, other: &Value| self.rules.word(one) == self.rules.word(other);
        let rivals: Vec<_> = legal.iter().filter(|other| pair_off(candidate, other, &have_the_same_ids)).collect();
        let mut words = vec![text(&candidate.plan()["name"]).to_owned()];
        for (position, (argument, is_subset)) in candidate.arguments.iter().enumerate() {
            let others =
                rivals.iter().filter(|_| rivals.len() > 1).flat_map(|rival| parts(&rival.arguments[position].0));
            let others: Vec<&Value> = others.collect();
            let each: Vec<String> = parts(argument).iter().map(|item| self.word_among(item, &others)).collect();
            match argument {
                Value::List(_) if !is_subset => words.push(format!("[{}]", each.join(","))),
                _ => words.extend(each),
            }
        }
        words
    }

    /// A card has its pile if another copy lies elsewhere, and its place if one in that pile differs.
    fn word_among(&self, item: &Value, others: &[&Value]) -> String {
        let (mut word, place) = (self.rules.word(item), |value: &Value| self.find(value.card().ok()??));
        let Some((pile, _)) = place(item) else { return word };
        let copies: Vec<_> = others.iter().filter(|other| self.equal(item, other)).collect();
        let is_beside = |other: &Value| place(other).is_some_and(|(theirs, _)| theirs == pile);
        if !copies.iter().all(|other| is_beside(other)) {
            word += &format!("@{}", self.rules.piles[pile].name);
        }
        if copies.iter().any(|other| is_beside(other) && !self.are_interchangeable(item, other)) {
            let lowest = self.piles[pile].iter().position(|&other| self.are_interchangeable(item, &other.into()));
            word += &format!("@{}", lowest.unwrap() + 1);
        }
        word
    }
}
