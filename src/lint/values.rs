//! Cards' values that look equal and are not.

use super::{Findings, is_bundled};
use crate::model::{Code, Map, Node, OrderedMap, OrderedSet, Problem, Shape, Span, Tree, comparable, plural, quoted};

/// Where something is first written, and how often.
#[derive(Clone, Copy)]
struct Use {
    span: Span,
    count: usize,
}

#[derive(Default)]
struct Census<'t> {
    /// Each field, as its key inside another field. The card itself is 0, and these count from 1.
    fields: OrderedSet<(usize, &'t str)>,
    texts: OrderedMap<(usize, &'t str), Use>,
    numbers: Map<usize, Use>,
}

pub fn lint(findings: &mut Findings<'_>) {
    let (tree, cards) = (&findings.table.shared.tree, &findings.table.shared.rules.cards);
    let mut census = Census::default();
    (0..cards.definition_count()).for_each(|definition| census.count(0, cards.content(tree, definition)));
    census.mixed_digits(tree, findings);
    census.lookalikes(tree, findings);
}

/// Of two uses that disagree, whether the first is the one to change: the author's own, and then the rarer.
fn is_odd(tree: &Tree, one: Use, other: Use) -> bool {
    let weight = |of: Use| (is_bundled(tree, of.span), of.count, std::cmp::Reverse(of.span));
    weight(one) < weight(other)
}

impl<'t> Census<'t> {
    fn count(&mut self, field: usize, value: Node<'t>) {
        let unused = Use { span: value.span(), count: 0 };
        match value.shape() {
            Shape::Text => self.texts.entry((field, value.characters())).or_insert(unused).count += 1,
            Shape::Number => self.numbers.entry(field).or_insert(unused).count += 1,
            _ => {}
        }
        value.items().for_each(|item| self.count(field, item));
        for (key, inner) in value.members().filter(|(key, _)| field > 0 || key.characters() != "plan") {
            let inner_field = self.fields.insert_full((field, key.characters())).0 + 1;
            self.count(inner_field, inner);
        }
    }

    fn name(&self, field: usize) -> String {
        let outward = std::iter::successors(Some(field), |field| Some(self.fields[field.checked_sub(1)?].0));
        let mut keys: Vec<&str> = outward.filter_map(|field| Some(self.fields[field.checked_sub(1)?].1)).collect();
        keys.reverse();
        if keys.is_empty() { "the content".into() } else { quoted(&keys.join(".")) }
    }

    fn mixed_digits(&self, tree: &Tree, findings: &mut Findings<'_>) {
        // Text such as "007" has no number that is spelled alike, so it is meant as text.
        let is_digits =
            |text: &str| !text.contains(['e', 'E']) && serde_json::from_str::<serde_json::Number>(text).is_ok();
        let mut digits: OrderedMap<usize, Use> = OrderedMap::default();
        for (&(field, text), used) in &self.texts {
            if self.numbers.contains_key(&field) && is_digits(text) {
                digits.entry(field).or_insert(Use { count: 0, ..*used }).count += used.count;
            }
        }
        for (field, text) in digits {
            findings.warn(|| {
                let number = self.numbers[&field];
                let mut sides =
                    [(text, "text", "as text, in quotes"), (number, "a number", "as numbers, without quotes")];
                sides.rotate_left(usize::from(!is_odd(tree, text, number)));
                let [(odd, odd_kind, _), (usual, usual_kind, fix)] = sides;
                let message = format!("{} holds numbers on some cards, and digits as text on others", self.name(field));
                Problem::new(Code::MixedDigits, odd.span, message)
                    .label(format!("{odd_kind}, {}", plural(odd.count, "time")))
                    .also(usual.span, format!("{usual_kind}, {}", plural(usual.count, "time")))
                    .help(format!("7 never equals \"7\"; write them all {fix}"))
            });
        }
    }

    fn lookalikes(&self, tree: &Tree, findings: &mut Findings<'_>) {
        let mut groups: OrderedMap<(usize, String), (&str, Use)> = OrderedMap::default();
        let mut rivals = Vec::new();
        for (&(field, text), &used) in &self.texts {
            let bare: String = comparable(text).split_whitespace().collect::<String>().to_lowercase();
            let (group, rival) = groups.insert_full((field, bare), (text, used));
            if let Some(rival) = rival {
                let (odd, usual) =
                    if is_odd(tree, used, rival.1) { ((text, used), rival) } else { (rival, (text, used)) };
                groups[group] = usual;
                rivals.push((field, odd, group));
            }
        }
        for (field, (odd, odd_use), group) in rivals {
            let (usual, usual_use) = groups[group];
            if comparable(odd) == comparable(usual) {
                continue;
            }
            findings.warn(|| {
                let (odd, usual, field) = (quoted(odd), quoted(usual), self.name(field));
                let message =
                    format!("{odd} and {usual} in {field} differ only in case or spacing, so they are not equal");
                Problem::new(Code::LookalikeValues, odd_use.span, message)
                    .label(format!("written {}", plural(odd_use.count, "time")))
                    .also(usual_use.span, format!("written {}", plural(usual_use.count, "time")))
                    .help(format!("if they are one value, write {usual} here too"))
            });
        }
    }
}
