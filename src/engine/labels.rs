//! What a card is called, from its content.

use std::sync::Arc;

use super::{Table, faults::Names};
use crate::{
    model::{Map, Node, Shape, Tag, Value, comparable, printable, shorten},
    syntax::Json,
};

const LONGEST: usize = 40;

/// A field by name in any letter case, on the card or in an object directly inside it.
pub fn field<'t>(card: Node<'t>, name: &str) -> Option<&'t str> {
    let own = |object: Node<'t>| {
        object
            .members()
            .find(|(key, value)| key.characters().eq_ignore_ascii_case(name) && !value.characters().is_empty())
    };
    let inner = || card.members().filter(|(key, _)| key.characters() != "plan").find_map(|(_, object)| own(object));
    own(card).or_else(inner).map(|(_, value)| value.characters())
}

impl Names<'_, '_> {
    /// Something short and printable, such as `J♣` or `The Hermit`.
    pub fn label(self, definition: u32) -> String {
        let (cards, definition) = (&self.rules.cards, definition as usize);
        let (card, id) = (cards.content(self.tree, definition), cards.key(self.tree, definition).text());
        let pattern = self.tree.node(self.root).at("layout").at("label").text();
        let label = pattern
            .and_then(|pattern| filled(pattern, |name| written(card, id, name)))
            .or_else(|| described(card))
            .filter(|label| !label.trim().is_empty());
        let content = || {
            let members = card.members().filter(|(key, _)| key.characters() != "plan");
            Json::Object(members.map(|(key, value)| (key.characters(), Json::Node(value))).collect()).inline()
        };
        let label = shorten(&comparable(&label.or(id.map(str::to_owned)).unwrap_or_else(content)), LONGEST);
        if self.namesakes.is_some_and(|namesakes| namesakes.contains(&(definition as u32))) {
            return format!("{label}#{}", printable(&id.map_or_else(content, str::to_owned)));
        }
        label
    }
}

impl Table {
    /// The layout's label for one copy, if that has parts that play can change and the card has them all.
    pub(super) fn live_label(&self, card: u32) -> Option<String> {
        let names = self.names();
        let (live, definition) = (&names.rules.live_labels, names.state.definition(card) as usize);
        let pattern =
            self.root().at("layout").at("label").text().filter(|_| !live.is_empty() && names.view().sees(card))?;
        // Only an observed program says who may not know what it has worked out.
        let code = if self.viewer.is_some() { self.observed()? } else { &self.shared.play };
        let (content, id) =
            (names.rules.cards.content(names.tree, definition), names.rules.cards.key(names.tree, definition).text());
        let mut machine = self.machine.without_past();
        let look_up = |name: &str| {
            let function = live.iter().position(|(known, _)| known == name).map(|part| code.labels[part]);
            let value = function
                .and_then(|function| code.program.evaluate(&mut machine, function, &[Value::card(card as usize)]).ok());
            let names = Names { state: &machine.state, ..names };
            match value.filter(|value| value.exists()) {
                _ if function.is_some() && !names.view().may_know(machine.secrecy()) => Some("?".to_owned()),
                Some(text) if text.tag() == Tag::Text => Some(names.word(text)),
                Some(value) => Some(names.openly().show(value)),
                None => written(content, id, name),
            }
        };
        filled(pattern, look_up).map(|label| shorten(&comparable(&label), LONGEST))
    }

    /// From now on, shows a card that shares its label with another by its id too: `Bolt#weak`.
    pub(crate) fn tell_namesakes_apart(&mut self) {
        let (names, mut holders) = (self.names(), Map::<String, Vec<u32>>::default());
        for definition in 0..names.rules.cards.definition_count() as u32 {
            holders.entry(names.label(definition)).or_default().push(definition);
        }
        self.namesakes = Some(Arc::new(holders.into_values().filter(|cards| cards.len() > 1).flatten().collect()));
    }
}

fn written(card: Node<'_>, id: Option<&str>, name: &str) -> Option<String> {
    field(card, name).or(id.filter(|_| name == "id")).map(str::to_owned)
}

/// A pattern with each `{name}` filled in, if there is something for them all.
fn filled(pattern: &str, mut look_up: impl FnMut(&str) -> Option<String>) -> Option<String> {
    let mut parts = pattern.split('{');
    let start = parts.next()?.to_owned();
    parts.try_fold(start, |label, part| {
        let (name, rest) = part.split_once('}')?;
        Some(label + &look_up(name)? + rest)
    })
}

fn described(card: Node<'_>) -> Option<String> {
    let named = ["label", "name", "title"].iter().find_map(|name| {
        card.members().find(|(key, value)| key.characters().eq_ignore_ascii_case(name) && value.is(Shape::Text))
    });
    let ranked = || {
        let (rank, suit) = (field(card, "rank")?, field(card, "suit")?);
        Some(if comparable(suit).chars().count() == 1 { format!("{rank}{suit}") } else { format!("{rank} of {suit}") })
    };
    let only = || {
        let mut fields = card.members().filter(|(key, _)| key.characters() != "plan");
        fields.next().filter(|_| fields.next().is_none())?.1.text()
    };
    let text = || card.text().or_else(only).or_else(|| ["name", "text"].iter().find_map(|name| field(card, name)));
    named.map(|(_, value)| value.characters().to_owned()).or_else(ranked).or_else(|| text().map(str::to_owned))
}
