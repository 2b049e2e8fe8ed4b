//! The fingerprint of a table's rules, which advice must carry for a verdict of `lost` to rest on it.

use super::{Table, counters, terms::Terms};
use crate::{
    model::{Node, Number, Shape, Span, with_deep_stack},
    state::{CLOSE, OPEN},
    syntax::{FLAGS, path_keys},
};

/// The keys of a table that are rules as they are written.
const RULES: [&str; 6] = ["order", "hands", "zones", "settings", "definitions", "plans"];
/// The advice that only orders the search, or that only the hasty search follows.
const HARMLESS: [&str; 3] = ["rush", "doubt", "cost"];

/// FNV-1a, since a fingerprint must be the same on every platform and in every release.
struct Digest(u64);

impl Digest {
    fn word(&mut self, word: &str) {
        // No text holds the last byte, so words cannot run together.
        for byte in word.bytes().chain([0xFF]) {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    }

    /// Takes in what a node means, leaving out all that differs between the forms.
    fn node(&mut self, node: Node<'_>) {
        let node = node.expanded();
        self.word(&(node.shape() as u8).to_string());
        match node.shape() {
            Shape::Null | Shape::False | Shape::True | Shape::Text => self.word(node.characters()),
            Shape::Number => self.word(&Number::parse(node.characters()).to_string()),
            Shape::List => node.items().for_each(|item| self.node(item)),
            Shape::Object => {
                let mut members: Vec<_> = node.members().map(|(key, value)| (key.characters(), value)).collect();
                let is_a_setting = node.get("default").is_some();
                let is_unsaid = |key: &str, value: Node<'_>| {
                    !node.kind().is_empty() && FLAGS.contains(&key) && value.is(Shape::False)
                };
                members.retain(|&(key, value)| !(is_unsaid(key, value) || (is_a_setting && key == "fixed")));
                members.sort_by_key(|&(key, _)| key);
                for (key, value) in members {
                    self.word(key);
                    if key == "path" && node.kind() == "field" {
                        path_keys(value).iter().for_each(|key| self.word(key));
                    } else {
                        self.node(value);
                    }
                }
            }
        }
        self.word("");
    }
}

impl Table {
    /// Six hexadecimal digits that stand for the rules: the cards and how many there are of each, the players, piles,
    /// plans, definitions and settings, the house, and the variables' opening values. Where the cards lie, layout,
    /// tests, advice, comments and form make no difference.
    ///
    /// ```
    /// use coupes::Table;
    ///
    /// let fingerprint = Table::open("klondike")?.fingerprint();
    /// assert_eq!(Table::from_text("include klondike  title \"Mine\"")?.fingerprint(), fingerprint);
    /// assert_ne!(Table::from_text("include klondike  let fits(card, pile) = true")?.fingerprint(), fingerprint);
    /// # Ok::<(), coupes::Error>(())
    /// ```
    pub fn fingerprint(&self) -> String {
        let mut opening = self.without_viewer();

        while opening.step_back() == Ok(true) {}
        let digest = with_deep_stack(|| opening.digest());
        format!("{:06x}", (digest ^ digest >> 24 ^ digest >> 48) & 0xFF_FFFF)
    }

    fn digest(&self) -> u64 {
        let (mut digest, names, rules) = (Digest(0xCBF2_9CE4_8422_2325), self.names(), &self.shared.rules);
        for key in RULES {
            digest.node(self.root().at(key));
        }
        ["indexed", "teams", "seenBy"]
            .into_iter()
            .filter_map(|key| self.root().get(key))
            .for_each(|rules| digest.node(rules));
        counters::write(&mut Terms::new(names)).ok().flatten().inspect(|counters| digest.word(&counters.inline()));
        let mut zones: Vec<&String> = rules.zones.all.keys().collect();
        zones[rules.zones.players()..].sort();
        zones.into_iter().for_each(|name| digest.word(name));
        let mut copies = vec![0_usize; rules.cards.definition_count()];
        for card in (0..rules.zones.all.len()).flat_map(|zone| names.state.cards(zone)) {
            copies[names.state.definition(card) as usize] += 1;
        }
        for (definition, copies) in copies.into_iter().enumerate() {
            digest.node(rules.cards.key(names.tree, definition));
            digest.node(rules.cards.content(names.tree, definition));
            digest.word(&copies.to_string());
        }
        for token in self.machine.state.house().tokens().filter(|token| ![OPEN, CLOSE].contains(token)) {
            digest.word(&token.to_string());
        }
        for (variable, name) in rules.variables.keys().enumerate() {
            digest.word(name);
            digest.word(
                &Terms::new(names).write(names.state.variable(variable)).map(|json| json.inline()).unwrap_or_default(),
            );
        }
        digest.0
    }

    /// The first advice that must be sound and was not written for these rules, with their fingerprint.
    pub(crate) fn unproven_advice(&self) -> Option<(Span, String)> {
        let mut entries = self.root().at("advice").items().filter(|entry| !HARMLESS.contains(&entry.kind())).peekable();
        entries.peek()?;
        let fingerprint = self.fingerprint();
        let entry = entries.find(|entry| entry.at("for").characters() != fingerprint)?;
        Some((entry.get("for").unwrap_or(entry).span(), fingerprint))
    }
}
