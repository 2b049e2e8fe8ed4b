//! Players' hands and piles. Both are *zones*, numbered with the players first.

use std::ops::Range;

use super::{Catalogue, Sort, catalogue::member};
use crate::model::{
    Code, Node, OrderedMap, OrderedSet, Pool, Problem, Problems, Shape, Span, Tag, Value, limits, quoted,
};

/// What a counter is kept for each of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Index {
    /// Each copy of a card, with its place among such counters.
    Cards { slot: usize },
    /// Each pile of a family, with the place of its first pile among those of all such counters.
    Family { family: usize, start: usize },
}

/// Who sees a zone's face-up cards, or a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    Everyone,
    Owner,
    Others,
    Team,
    Nobody,
}

impl Seen {
    pub fn written(word: Node<'_>) -> Self {
        match word.characters() {
            "owner" => Self::Owner,
            "others" => Self::Others,
            "team" => Self::Team,
            "nobody" => Self::Nobody,
            _ => Self::Everyone,
        }
    }

    pub fn needs_an_owner(self) -> bool {
        matches!(self, Self::Owner | Self::Others | Self::Team)
    }
}

#[derive(Clone, Debug)]
pub struct Zone {
    pub family: usize,
    pub owner: Option<usize>,
    pub span: Span,
}

/// The zones of one declaration. A single pile is a family with no axes, and the players are the first.
#[derive(Clone, Debug)]
pub struct Family {
    pub zones: Range<usize>,
    pub axes: Vec<(String, OrderedSet<Value>)>,
    /// What the family's name stands for: its one zone, or the list of them.
    pub value: Value,
    pub sorted: bool,
    pub seen: Seen,
}

#[derive(Clone, Debug, Default)]
pub struct Zones {
    pub all: OrderedMap<String, Zone>,
    pub families: Vec<Family>,
    /// Families with axes, by name.
    pub family_names: OrderedMap<String, usize>,
}

impl Family {
    /// A zone's position along each axis.
    pub fn coordinates(&self, zone: usize) -> Vec<usize> {
        let mut rest = zone - self.zones.start;
        let mut positions: Vec<usize> =
            self.axes.iter().rev().map(|(_, values)| (rest % values.len(), rest /= values.len()).0).collect();
        positions.reverse();
        positions
    }

    pub fn sort(&self) -> Sort {
        if self.zones.is_empty() {
            Sort::NONE
        } else {
            Sort::between(Value::zone(self.zones.start), Value::zone(self.zones.end - 1))
        }
    }
}

impl Zones {
    pub fn new(table: Node<'_>, cards: &Catalogue, pool: &mut Pool, problems: &mut Problems) -> Self {
        let mut zones = Self::default();
        for (seat, (name, _)) in table.at("players").members().enumerate() {
            zones.add(name.characters().to_owned(), Zone { family: 0, owner: Some(seat), span: name.span() }, problems);
        }
        let seats: Vec<Value> = (0..zones.all.len()).map(Value::zone).collect();
        zones.families.push(family(table.at("hands"), 0..seats.len(), Vec::new(), pool.list(&seats)));
        for (name, declaration) in table.at("zones").members() {
            let axes = zones.axes(declaration.at("by"), table, cards, pool);
            if let Some(axes) = problems.keep(axes) {
                zones.declare(name, declaration, axes, pool, problems);
            }
        }
        for (name, _) in table.at("piles").members() {
            let family = name.characters().split('[').next().and_then(|family| zones.family_names.get(family));
            match zones.all.get_index_of(name.characters()) {
                Some(zone) if zone >= seats.len() => {}
                None if family.is_some() => {
                    problems.add(Problem::unknown("pile", name.characters(), name.span(), zones.all.keys()))
                }
                _ => zones.declare(name, name.at(""), Vec::new(), pool, problems),
            }
        }
        zones
    }

    pub fn players(&self) -> usize {
        self.families[0].zones.len()
    }

    pub fn name(&self, zone: usize) -> &str {
        self.all.get_index(zone).map_or("", |(name, _)| name)
    }

    /// Whether this is the name of a hand, a pile or a family of them.
    pub fn is_named(&self, name: &str) -> bool {
        name == "players" || self.all.contains_key(name) || self.family_names.contains_key(name)
    }

    /// Where among the piles' counters one lies for a zone, if it is kept for that zone.
    #[inline]
    pub fn counter_place(&self, index: Index, zone: usize) -> Option<usize> {
        let Index::Family { family, start } = index else { return None };
        let piles = &self.families[family].zones;
        piles.contains(&zone).then(|| start + zone - piles.start)
    }

    /// Says what a counter is kept for.
    pub fn kept_for(&self, counter: &str, index: Index) -> String {
        let each = match index {
            Index::Cards { .. } => "card".to_owned(),
            Index::Family { family, .. } => match self.family_names.iter().find(|(_, known)| **known == family) {
                Some((name, _)) => format!("pile of {}", quoted(name)),
                None => "player".to_owned(),
            },
        };
        format!("{} is kept for each {each}", quoted(counter))
    }

    pub fn family_of(&self, zone: usize) -> &Family {
        &self.families[self.all[zone].family]
    }

    fn add(&mut self, name: String, zone: Zone, problems: &mut Problems) {
        if name == "house" {
            problems.add(Problem::new(Code::Duplicate, zone.span, "`house` cannot be the name of a player or pile"));
        }
        match self.all.get(&name) {
            Some(first) => problems.add(Problem::twice(format!("the name {}", quoted(&name)), first.span, zone.span)),
            None => _ = self.all.insert(name, zone),
        }
    }

    fn declare(
        &mut self,
        name: Node<'_>,
        declaration: Node<'_>,
        axes: Vec<(String, OrderedSet<Value>)>,
        pool: &mut Pool,
        problems: &mut Problems,
    ) {
        let (first, span) = (self.all.len(), name.span());
        let count = axes.iter().fold(1usize, |count, (_, values)| count.saturating_mul(values.len()));
        if count > limits::PILES - first.min(limits::PILES) {
            return problems.add(Problem::new(
                Code::Limit,
                span,
                format!("the table passes the limit of {} piles", limits::PILES),
            ));
        }
        let mut family = family(declaration, first..first + count, axes, Value::zone(first));
        for zone in family.zones.clone() {
            let indices: Vec<Value> =
                family.coordinates(zone).iter().zip(&family.axes).map(|(&at, (_, values))| values[at]).collect();
            let spelled: Vec<String> = indices.iter().map(|&index| self.spell_index(index, pool)).collect();
            let full = if indices.is_empty() {
                name.characters().to_owned()
            } else {
                format!("{}[{}]", name.characters(), spelled.join(","))
            };
            let owner = indices.iter().map(|index| index.index_as(Tag::Zone)).find(|&seat| seat < self.players());
            if family.seen.needs_an_owner() && owner.is_none() {
                problems.add(
                    Problem::new(Code::Plan, span, "who sees this pile depends on its owner, and it has none")
                        .help("index it by the players: `name[players]`"),
                );
            }
            self.add(full, Zone { family: self.families.len(), owner, span }, problems);
        }
        family.zones.end = self.all.len();
        if !family.axes.is_empty() {
            family.value = pool.list(&family.zones.clone().map(Value::zone).collect::<Vec<_>>());
            self.family_names.insert(name.characters().to_owned(), self.families.len());
        }
        self.families.push(family);
    }

    fn spell_index(&self, index: Value, pool: &Pool) -> String {
        match index.tag() {
            Tag::Zone => self.name(index.index()).to_owned(),
            _ => pool.spell(index),
        }
    }

    fn axes(
        &self,
        by: Node<'_>,
        table: Node<'_>,
        cards: &Catalogue,
        pool: &mut Pool,
    ) -> Result<Vec<(String, OrderedSet<Value>)>, Problem> {
        let mut axis = |name: Option<&str>, source: Node<'_>| {
            let (default, values): (&str, OrderedSet<Value>) = match source.text() {
                None => ("index", source.items().map(|value| pool.datum(value)).collect()),
                Some("players") => ("player", (0..self.players()).map(Value::zone).collect()),
                Some(field) => {
                    let values = (0..cards.definition_count())
                        .filter_map(|definition| member(cards.content(table.tree, definition), field));
                    (
                        field,
                        values.filter(|value| !value.characters().is_empty()).map(|value| pool.datum(value)).collect(),
                    )
                }
            };
            if values.is_empty() {
                let fields = (0..cards.definition_count())
                    .flat_map(|definition| cards.content(table.tree, definition).members());
                let fields: OrderedSet<&str> = fields.map(|(key, _)| key.characters()).collect();
                return Err(Problem::new(
                    Code::UnknownName,
                    source.span(),
                    format!("there is no {} to make piles for", quoted(default)),
                )
                .suggest(default, fields));
            }
            Ok((name.unwrap_or(default).to_owned(), values))
        };
        match by.shape() {
            Shape::Null => Ok(Vec::new()),
            Shape::Object => by.members().map(|(name, source)| axis(Some(name.characters()), source)).collect(),
            _ => Ok(vec![axis(None, by)?]),
        }
    }
}

fn family(declaration: Node<'_>, zones: Range<usize>, axes: Vec<(String, OrderedSet<Value>)>, value: Value) -> Family {
    let seen = Seen::written(declaration.at("seenBy"));
    Family { zones, axes, value, sorted: declaration.flag("sorted"), seen }
}
