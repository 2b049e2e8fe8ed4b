//! A table's cards, piles and variables, as its viewer is shown them.

use std::fmt;

use super::{Table, labels::field};
use crate::{
    check::Family,
    model::{Node, with_deep_stack},
    state::{CLOSE, Holder, OPEN},
    syntax::{Json, plan_as_text},
};

/// A card of a table.
#[derive(Clone, Copy)]
pub struct Card<'t> {
    table: &'t Table,
    definition: u32,
    /// Which copy it is, if it lies in a hand or pile.
    copy: Option<u32>,
}

impl<'t> Card<'t> {
    fn node(self) -> Node<'t> {
        self.table.shared.rules.cards.content(&self.table.shared.tree, self.definition as usize)
    }

    /// Its id; none if it is written in place.
    pub fn id(self) -> Option<&'t str> {
        self.table.shared.rules.cards.key(&self.table.shared.tree, self.definition as usize).text()
    }

    /// A number that it shares with its copies, and with no other card of the table.
    pub fn key(self) -> u32 {
        self.definition
    }

    /// Something short and printable from its content, such as `J♣` or `The Hermit`.
    pub fn label(self) -> String {
        self.live_label().unwrap_or_else(|| self.table.names().label(self.definition))
    }

    /// Its label, if the layout has that show this copy's counters or what it gives.
    pub fn live_label(self) -> Option<String> {
        self.table.live_label(self.copy?)
    }

    /// Whether the viewer knows it only from memory, since it is out of sight.
    pub fn is_remembered(self) -> bool {
        self.copy.is_some_and(|copy| !self.table.view().sees(copy))
    }

    /// The name of its colour, from the layout's field, a field `colour` or `color`, or a red suit's sign.
    pub fn colour(self) -> Option<&'t str> {
        let named = self.table.root().at("layout").at("colour").text();
        let own = named.into_iter().chain(["colour", "color"]).find_map(|name| field(self.node(), name));
        own.or_else(|| field(self.node(), "suit").filter(|suit| suit.starts_with(['♥', '♦', '♡', '♢'])).map(|_| "red"))
    }

    /// Its content as JSON on one line, exactly as it went in but without its plan.
    pub fn content(self) -> String {
        let fields = self.node().members().filter(|(key, _)| key.characters() != "plan");
        let without_plan = || Json::Object(fields.map(|(key, value)| (key.characters(), Json::Node(value))).collect());
        with_deep_stack(|| self.node().get("plan").map_or(Json::Node(self.node()), |_| without_plan()).inline())
    }

    /// Its plan in the text form, in lines of at most `width` columns where they can be broken.
    pub fn plan(self, width: usize) -> Option<String> {
        with_deep_stack(|| self.table.plan_node(self.definition).map(|plan| plan_as_text(plan, width)))
    }
}

impl fmt::Debug for Card<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Card").field(&self.label()).finish()
    }
}

/// One item of the flattened house.
#[derive(Clone, Copy, Debug)]
pub enum HouseItem<'t> {
    /// A card that has been considered, or is still to be.
    Card(Card<'t>),
    /// The card that the next step considers.
    Current(Card<'t>),
    /// A trick starts.
    Open,
    /// A trick ends.
    Close,
}

/// How a pile's cards are fanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Spread {
    /// Only the top card shows.
    None,
    /// In a row.
    Right,
    /// In a column.
    Down,
}

/// A player's hand, or a pile.
#[derive(Clone, Copy)]
pub struct Zone<'t> {
    table: &'t Table,
    index: usize,
}

impl<'t> Zone<'t> {
    /// Its name, such as `p1` or `column[3]`.
    pub fn name(self) -> &'t str {
        self.table.shared.rules.zones.name(self.index)
    }

    /// Whether it is a player's hand.
    pub fn is_hand(self) -> bool {
        self.index < self.table.shared.rules.zones.players()
    }

    /// Its cards from bottom to top, each with whether it is face down. One that the viewer does not know
    /// is `None`. Where the viewer cannot tell the order of some, those come first.
    pub fn cards(self) -> impl Iterator<Item = (Option<Card<'t>>, bool)> {
        self.cards_from(0)
    }

    /// The same without the lowest `start` cards, which cost nothing to leave out.
    pub fn cards_from(self, start: usize) -> impl Iterator<Item = (Option<Card<'t>>, bool)> {
        let table = self.table;
        let card = move |card: u32| Card { table, definition: table.machine.state.definition(card), copy: Some(card) };
        table.view().laid(self.index, start).map(move |laid| (laid.card.map(card), laid.is_face_down))
    }

    /// How the table's layout fans it. By default a square of a grid is not fanned, and all else is in a row.
    pub fn spread(self) -> Spread {
        let (zones, spreads) = (&self.table.shared.rules.zones, self.table.root().at("layout").at("spread"));
        let family = if self.is_hand() { "players" } else { self.name().split('[').next().unwrap_or_default() };
        match spreads.get(self.name()).or(spreads.get(family)).map(Node::characters) {
            Some("down") => Spread::Down,
            Some("none") => Spread::None,
            None if zones.family_of(self.index).axes.len() == 2 => Spread::None,
            _ => Spread::Right,
        }
    }
}

impl fmt::Debug for Zone<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Zone").field(&self.name()).finish()
    }
}

/// One band of a drawn table.
#[derive(Clone, Debug)]
pub enum Layout<'t> {
    /// Zones side by side. `None` is a gap.
    Row(Vec<Option<Zone<'t>>>),
    /// A family of piles with two axes, row by row from the top. The first axis runs right, and the second up.
    Grid(Vec<Vec<Zone<'t>>>),
}

impl Table {
    /// The table's `title`.
    pub fn title(&self) -> Option<&str> {
        self.root().at("title").text()
    }

    /// The table's `description`.
    pub fn description(&self) -> Option<&str> {
        self.root().at("description").text()
    }

    /// The card that the next step considers.
    pub fn current(&self) -> Option<Card<'_>> {
        self.machine.state.house().current().map(|definition| Card { table: self, definition, copy: None })
    }

    /// The whole house, flattened.
    pub fn house(&self) -> impl Iterator<Item = HouseItem<'_>> {
        let mut positions = 0..;
        self.machine
            .state
            .house()
            .tokens()
            .map(move |token| self.house_item(token, token < CLOSE && positions.next() == Some(self.index())))
    }

    /// At most `most` items on each side of the current card, however long the house, and whether more
    /// lie before and after them.
    pub fn house_near(&self, most: usize) -> (bool, Vec<HouseItem<'_>>, bool) {
        let (mut past, mut future) = self.machine.state.house().around();
        let mut items: Vec<HouseItem<'_>> =
            past.by_ref().take(most).map(|token| self.house_item(token, false)).collect();
        items.reverse();
        items.extend(
            future
                .by_ref()
                .take(most.saturating_add(1))
                .enumerate()
                .map(|(position, token)| self.house_item(token, position == 0)),
        );
        (past.next().is_some(), items, future.next().is_some())
    }

    /// How many items of the flattened house lie before the current card, and how many there are in all.
    pub fn house_extent(&self) -> (usize, usize) {
        (self.machine.state.house().around().0.size_hint().0, self.machine.state.house().token_count())
    }

    fn house_item(&self, token: u32, current: bool) -> HouseItem<'_> {
        match token {
            OPEN => HouseItem::Open,
            CLOSE => HouseItem::Close,
            definition if current => HouseItem::Current(Card { table: self, definition, copy: None }),
            definition => HouseItem::Card(Card { table: self, definition, copy: None }),
        }
    }

    /// The players' names, in seat order.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        self.zones().take_while(|zone| zone.is_hand()).map(Zone::name)
    }

    /// Every hand, then every pile.
    pub fn zones(&self) -> impl Iterator<Item = Zone<'_>> {
        (0..self.shared.rules.zones.all.len()).map(|index| Zone { table: self, index })
    }

    pub(super) fn zone_at(&self, index: usize) -> Zone<'_> {
        Zone { table: self, index }
    }

    /// The hand or pile of this name.
    pub fn zone(&self, name: &str) -> Option<Zone<'_>> {
        self.shared.rules.zones.all.get_index_of(name).map(|index| Zone { table: self, index })
    }

    /// Each variable's name, and its value as people read it.
    pub fn variables(&self) -> Vec<(&str, String)> {
        let names = self.names();
        let shown = |variable: usize| match names.rules.variables[variable].index {
            Some(index) => names.show_counter(variable, index),
            None => names.show_held(Holder::Variable(variable)),
        };
        names.rules.variables.keys().enumerate().map(|(variable, name)| (name.as_str(), shown(variable))).collect()
    }

    /// Each player's name and score, in exact decimal digits. A table that keeps no score has none.
    pub fn scores(&self) -> Vec<(&str, String)> {
        let players = self.players().filter(|_| self.shared.is_scored);
        let state = &self.machine.state;
        players.enumerate().map(|(seat, name)| (name, state.pool.spell(state.score(seat)))).collect()
    }

    /// How to draw the hands and piles: the rows that the table's layout gives, or else a band for each.
    pub fn layout(&self) -> Vec<Layout<'_>> {
        let (zones, rows) = (&self.shared.rules.zones, self.root().at("layout").get("rows"));
        let zone = |index: usize| Zone { table: self, index };
        let grid = |family: &Family| {
            let [(_, _), (_, heights)] = &family.axes[..] else { return None };
            let row = |y: usize| family.zones.clone().skip(y).step_by(heights.len()).map(zone).collect();
            Some(Layout::Grid((0..heights.len()).rev().map(row).collect()))
        };
        let Some(rows) = rows else {
            let bands = |family| {
                grid(family).map_or_else(
                    || family.zones.clone().map(|index| Layout::Row(vec![Some(zone(index))])).collect(),
                    |grid| vec![grid],
                )
            };
            return zones.families.iter().flat_map(bands).collect();
        };
        let family = |name: &str| {
            if name == "players" { Some(0) } else { zones.family_names.get(name).copied() }
                .map(|family| &zones.families[family])
        };
        let members = |name: Node<'_>| match family(name.characters()) {
            Some(family) => family.zones.clone().map(|index| Some(zone(index))).collect(),
            None => vec![self.zone(name.characters())],
        };
        let band = |row: Node<'_>| {
            let only = row.items().next().filter(|_| row.items().len() == 1);
            only.and_then(|name| grid(family(name.characters())?))
                .unwrap_or_else(|| Layout::Row(row.items().flat_map(members).collect()))
        };
        rows.items().map(band).collect()
    }
}
