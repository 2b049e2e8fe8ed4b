//! The fields that plans read, each gathered once into a column, and their declared orders.

use std::sync::Arc;

use super::{Catalogue, Type, Zones, catalogue::member};
use crate::model::{
    Code, Map, Node, OrderedMap, OrderedSet, Pool, Problem, Problems, Shape, Span, Tag, Value, comparable, quoted,
    same_name,
};

/// A field's values, from least to greatest.
#[derive(Clone, Debug)]
pub struct Order {
    pub field: String,
    pub values: Arc<OrderedSet<Value>>,
    /// Whether any two texts compare by their characters. The values are then those that the cards have.
    pub is_by_code_point: bool,
}

/// One field of every card and pile.
#[derive(Clone, Debug)]
pub struct Column {
    pub name: String,
    /// The field's path, for reading it from an object.
    pub keys: Arc<[Value]>,
    /// Values by definition, when many cards have the field.
    dense: Arc<[Value]>,
    /// Definitions and their values, in order, when few have.
    sparse: Arc<[(u32, Value)]>,
    /// Values by zone, for the axes of piles; empty if none has it.
    pub zones: Arc<[Value]>,
    pub of: Type,
    /// Whether any card or pile has the field, even as null.
    pub found: bool,
}

impl Column {
    #[inline]
    pub fn get(&self, definition: u32) -> Value {
        match self.dense.get(definition as usize) {
            Some(&value) => value,
            None => self
                .sparse
                .binary_search_by_key(&definition, |&(holder, _)| holder)
                .map_or(Value::MISSING, |at| self.sparse[at].1),
        }
    }

    /// The values of the cards that have the field.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.dense.iter().copied().chain(self.sparse.iter().map(|&(_, value)| value)).filter(|value| value.exists())
    }
}

pub struct Fields<'t> {
    table: Node<'t>,
    /// For each key at the top of a card, in lower case, the definitions that have it. Built when first needed.
    holders: Option<OrderedMap<String, Vec<u32>>>,
    /// The keys of the objects inside cards and literals. Gathered when first needed.
    inner_keys: Option<OrderedSet<&'t str>>,
    known: Map<(Vec<&'t str>, bool), usize>,
    distinct: Map<usize, OrderedSet<Value>>,
    pub columns: Vec<Column>,
    pub orders: Vec<Order>,
}

impl<'t> Fields<'t> {
    pub fn new(table: Node<'t>, cards: &Catalogue, pool: &mut Pool, problems: &mut Problems) -> Self {
        let order = |(field, listed): (Node<'_>, Node<'_>)| {
            let mut values: OrderedMap<Value, Span> = OrderedMap::default();
            for value in listed.items() {
                if let Some(first) = values.insert(pool.datum(value), value.span()) {
                    problems.add(Problem::twice(quoted(value.characters()), first, value.span()));
                }
            }
            let (field, is_by_code_point) = (field.characters(), listed.is(Shape::Text));
            let values =
                if is_by_code_point { sorted_texts(table, field, cards, pool) } else { values.into_keys().collect() };
            Order { field: field.to_owned(), values: Arc::new(values), is_by_code_point }
        };
        let orders = table.at("order").members().map(order).collect();
        Self {
            table,
            holders: None,
            inner_keys: None,
            known: Map::default(),
            distinct: Map::default(),
            columns: Vec::new(),
            orders,
        }
    }

    /// The column of a path. With `nested`, its one key is also sought in each object directly inside a card.
    pub fn column(
        &mut self,
        keys: &[&'t str],
        nested: bool,
        cards: &Catalogue,
        zones: &Zones,
        pool: &mut Pool,
        problems: &mut Problems,
    ) -> usize {
        if let Some(&column) = self.known.get(&(keys.to_vec(), nested)) {
            return column;
        }
        let (tree, mut found) = (self.table.tree, false);
        // Scanning every card is quickest for a few columns, and quadratic for many.
        let candidates = if nested || self.columns.len() < 8 {
            (0..cards.definition_count() as u32).collect()
        } else {
            self.holders(cards).get(&keys[0].to_lowercase()).cloned().unwrap_or_default()
        };
        let (mut sparse, mut of) = (Vec::new(), Type::NONE);
        let mut recent: Map<&str, Value> = Map::default();
        for definition in candidates {
            let card = cards.content(tree, definition as usize);
            let direct = keys.iter().try_fold(card, |holder, key| member(holder, key)).filter(|_| keys[0] != "plan");
            let value = if nested && direct.is_none_or(|value| value.is(Shape::Null)) {
                inner(card, keys[0], problems).or(direct)
            } else {
                direct
            };
            let Some(value) = value else { continue };
            // Normalising text is slow, and a field's values mostly repeat.
            let value = match value.text().filter(|text| !text.is_ascii()) {
                Some(text) => *recent.entry(text).or_insert_with(|| pool.text(text)),
                None => pool.datum(value),
            };
            (found, of) = (true, of.join(Type::of(value, pool)));
            sparse.push((definition, value));
        }
        let mut dense = Vec::new();
        if sparse.len() * 16 >= cards.definition_count() {
            dense.resize(cards.definition_count(), Value::MISSING);
            sparse.drain(..).for_each(|(definition, value)| dense[definition as usize] = value);
        }
        let (name, of_zones) = (keys.join("."), axis_values(keys, zones));
        let order = [name.as_str(), keys[keys.len() - 1]]
            .iter()
            .find_map(|name| self.orders.iter().position(|order| same_name(&order.field, name)));
        of = of_zones.iter().fold(of, |of, &value| of.join(Type::of(value, pool)));
        of.own.order = order.map(|order| order as u32);
        let (found, path) = (found || !of_zones.is_empty(), keys.iter().map(|key| pool.text(key)).collect());
        self.columns.push(Column {
            name,
            keys: path,
            dense: dense.into(),
            sparse: sparse.into(),
            zones: of_zones.into(),
            of,
            found,
        });
        self.known.insert((keys.to_vec(), nested), self.columns.len() - 1);
        self.columns.len() - 1
    }

    fn holders(&mut self, cards: &Catalogue) -> &OrderedMap<String, Vec<u32>> {
        self.holders.get_or_insert_with(|| {
            let mut holders: OrderedMap<String, Vec<u32>> = OrderedMap::default();
            for definition in 0..cards.definition_count() {
                for (key, _) in cards.content(self.table.tree, definition).members() {
                    let list = holders.entry(key.characters().to_lowercase()).or_default();
                    list.extend((list.last() != Some(&(definition as u32))).then_some(definition as u32));
                }
            }
            holders
        })
    }

    /// The paths that cards and piles do have, as deep as `depth`, for a suggestion.
    pub fn paths(&self, depth: usize, cards: &Catalogue, zones: &Zones) -> OrderedSet<String> {
        fn gather(prefix: &str, node: Node<'_>, depth: usize, paths: &mut OrderedSet<String>) {
            for (key, value) in node.members().filter(|(key, _)| depth > 0 && key.characters() != "plan") {
                let path = [prefix, key.characters()].concat();
                gather(&format!("{path}."), value, depth - 1, paths);
                paths.insert(path);
            }
        }
        let mut paths: OrderedSet<String> =
            zones.families.iter().flat_map(|family| &family.axes).map(|(name, _)| name.clone()).collect();
        (0..cards.definition_count().min(5_000))
            .for_each(|definition| gather("", cards.content(self.table.tree, definition), depth, &mut paths));
        paths
    }

    /// Every key that an object can have at run time.
    pub fn inner_keys(&mut self, cards: &Catalogue) -> &OrderedSet<&'t str> {
        fn gather<'t>(node: Node<'t>, is_data: bool, keys: &mut OrderedSet<&'t str>) {
            let node = if is_data { node } else { node.expanded() };
            let holds_data = is_data || node.kind() == "literal";
            for (key, value) in node.members() {
                if is_data {
                    keys.insert(key.characters());
                }
                gather(value, holds_data, keys);
            }
            node.items().for_each(|item| gather(item, is_data, keys));
        }
        self.inner_keys.get_or_insert_with(|| {
            let mut keys = OrderedSet::default();
            for definition in 0..cards.definition_count() {
                for (key, value) in cards.content(self.table.tree, definition).members() {
                    gather(value, key.characters() != "plan", &mut keys);
                }
            }
            for section in
                ["definitions", "plans", "variables", "history", "invariants", "advice", "strategies", "measures"]
            {
                gather(self.table.at(section), false, &mut keys);
            }
            keys
        })
    }

    pub fn distinct(&mut self, column: usize) -> &OrderedSet<Value> {
        let values = &self.columns[column];
        self.distinct.entry(column).or_insert_with(|| {
            values.values().chain(values.zones.iter().copied().filter(|value| value.tag() != Tag::Missing)).collect()
        })
    }
}

/// The texts that cards have in a field, or in a field of that name in an object directly inside them.
fn sorted_texts(table: Node<'_>, field: &str, cards: &Catalogue, pool: &mut Pool) -> OrderedSet<Value> {
    let mut texts = Vec::new();
    for card in (0..cards.definition_count()).map(|definition| cards.content(table.tree, definition)) {
        let inner = card.members().filter_map(|(_, object)| member(object, field));
        texts.extend(inner.chain(field.split('.').try_fold(card, member)).filter_map(Node::text).map(comparable));
    }
    texts.sort_unstable();
    texts.iter().map(|text| pool.text(text)).collect()
}

/// The field in the one object directly inside a card that has it.
fn inner<'t>(card: Node<'t>, key: &str, problems: &mut Problems) -> Option<Node<'t>> {
    let objects = card.members().filter(|(name, _)| name.characters() != "plan");
    let mut found = objects.filter_map(|(_, object)| member(object, key)).filter(|value| !value.is(Shape::Null));
    let first = found.next()?;
    if let Some(second) = found.next() {
        let problem =
            Problem::new(Code::Type, second.span(), format!("this card has two objects with a {}", quoted(key)));
        problems
            .add(problem.also(first.span(), "the other").help("give the card its own, or read one by its whole path"));
    }
    Some(first)
}

fn axis_values(keys: &[&str], zones: &Zones) -> Vec<Value> {
    let mut values = Vec::new();
    for family in &zones.families {
        if let Some(axis) = family.axes.iter().position(|(name, _)| [name.as_str()] == keys) {
            values.resize(zones.all.len(), Value::MISSING);
            family.zones.clone().for_each(|zone| values[zone] = family.axes[axis].1[family.coordinates(zone)[axis]]);
        }
    }
    values
}
