//! What settings decide of a table's shape: its seats, its piles, and which cards its decks have.

use super::{deck::Deck, merge::Merger};
use crate::{
    model::{Code, Item, Map, Node, OrderedSet, Problem, Problems, Set, Shape, Tree, limits},
    syntax::is_open_range,
};

/// What a small table's terms come to. Only a later stage knows what they mean.
pub struct Worked {
    /// Each variable's value, if it is a whole number.
    pub numbers: Vec<Option<i64>>,
    /// Whether each card has a plan attached.
    pub attached: Vec<bool>,
    pub settings_read: Vec<String>,
}

pub type WorkOut<'a> = &'a dyn Fn(&Tree, Item, &mut Problems) -> Option<Worked>;

pub struct Sizes<'a> {
    work_out: WorkOut<'a>,
    /// The keys and values of the settings and orders of the whole table.
    context: Vec<Item>,
    /// The settings that have decided something.
    pub read: OrderedSet<String>,
    /// How many numbers ranges have stood for so far.
    ranged: usize,
}

impl<'a> Sizes<'a> {
    /// `tables` are in the order in which each is laid over those before.
    pub fn new(tree: &mut Tree, tables: &[Item], work_out: WorkOut<'a>, problems: &mut Problems) -> Self {
        let is_context = |key: &str| matches!(key, "settings" | "set" | "order");
        let parts: Vec<Item> = tables.iter().map(|&table| keeping(tree, table, is_context)).collect();
        let empty = tree.object(Default::default(), &[]);
        let merged = Merger::merge(tree, &parts, empty, Vec::new(), problems);
        Self { work_out, context: tree.children(merged).to_vec(), read: OrderedSet::default(), ranged: 0 }
    }

    fn worked(
        &mut self,
        tree: &mut Tree,
        near: Item,
        members: &[(&str, Item)],
        problems: &mut Problems,
    ) -> Option<Worked> {
        let mut table = self.context.clone();
        members.iter().for_each(|&(key, value)| table.extend([tree.text(near.span, key), value]));
        let table = tree.object(near.span, &table);
        let worked = (self.work_out)(tree, table, problems)?;
        self.read.extend(worked.settings_read.iter().cloned());
        Some(worked)
    }

    fn number(&mut self, tree: &mut Tree, term: Item, problems: &mut Problems) -> Option<i64> {
        let variable = [tree.text(term.span, ""), term];
        let variables = tree.object(term.span, &variable);
        let number = self.worked(tree, term, &[("variables", variables)], problems)?.numbers[0];
        problems.keep(number.ok_or_else(|| Problem::new(Code::Type, term.span, "expected a whole number")))
    }

    fn numbers(&mut self, tree: &mut Tree, range: Item, problems: &mut Problems) -> Option<Vec<String>> {
        let ends = tree.children(tree.node(range).at("parameters").item).to_vec();
        let (low, high) = (self.number(tree, ends[0], problems)?, self.number(tree, ends[1], problems)?);
        self.ranged = self.ranged.saturating_add(usize::try_from(high.abs_diff(low)).unwrap_or(usize::MAX));
        problems.keep(if high < low {
            Err(Problem::new(Code::Request, range.span, format!("this range is {low}..{high}, which has no numbers")))
        } else if self.ranged >= limits::PILES {
            Err(Problem::new(Code::Limit, range.span, format!("ranges pass the limit of {} values", limits::PILES)))
        } else {
            Ok((low..=high).map(|number| number.to_string()).collect())
        })
    }

    /// Some lists of values, however deep among objects, with each range written out.
    fn written_out(&mut self, tree: &mut Tree, holder: Item, problems: &mut Problems) -> Option<Item> {
        let mut children = Vec::new();
        for child in tree.children(holder).to_vec() {
            match (holder.shape(), child.shape()) {
                (Shape::List, _) if is_open_range(tree.node(child)) => {
                    let numbers = self.numbers(tree, child, problems)?;
                    children.extend(numbers.iter().map(|number| tree.make(Shape::Number, child.span, number)));
                }
                (Shape::Object, Shape::Object | Shape::List) if has_a_range(tree.node(child)) => {
                    children.push(self.written_out(tree, child, problems)?);
                }
                _ => children.push(child),
            }
        }
        Some(if holder.shape() == Shape::List {
            tree.list(holder.span, &children)
        } else {
            tree.object(holder.span, &children)
        })
    }

    /// A table with its seats and its piles' indices written out.
    pub fn table(&mut self, tree: &mut Tree, mut table: Item, problems: &mut Problems) -> Option<Item> {
        let [players, zones] = ["players", "zones"].map(|key| tree.node(table).at(key).item);
        if tree.node(players).members().any(|(_, hand)| is_open_range(hand)) {
            let players = self.seats(tree, players, problems)?;
            table = replacing(tree, table, "players", players);
        }
        if has_a_range(tree.node(zones)) {
            let zones = self.written_out(tree, zones, problems)?;
            table = replacing(tree, table, "zones", zones);
        }
        Some(table)
    }

    /// A player who is also named alone keeps the seat that the range gives, and the cards that the name has.
    fn seats(&mut self, tree: &mut Tree, players: Item, problems: &mut Problems) -> Option<Item> {
        let written: Vec<[Item; 2]> = tree.children(players).as_chunks().0.to_vec();
        let hands: Map<String, Item> = written
            .iter()
            .filter(|[_, hand]| hand.shape() == Shape::List)
            .map(|&[name, hand]| (tree.node(name).characters().to_owned(), hand))
            .collect();
        let (mut seats, mut numbered) = (Vec::new(), Set::default());
        for [name, hand] in written {
            if hand.shape() == Shape::List {
                seats.push((false, [name, hand]));
                continue;
            }
            for number in self.numbers(tree, hand, problems)? {
                let seat = format!("{}{number}", tree.node(name).characters());
                let cards = hands.get(&seat).copied().unwrap_or_else(|| tree.list(name.span, &[]));
                seats.push((true, [tree.text(name.span, &seat), cards]));
                numbered.insert(seat);
            }
        }
        seats.retain(|&(is_numbered, [name, _])| is_numbered || !numbered.contains(tree.node(name).characters()));
        Some(tree.object(players.span, &seats.into_iter().flat_map(|(_, member)| member).collect::<Vec<_>>()))
    }

    /// A request for a deck with its product's ranges and its number of copies written out.
    pub fn request(&mut self, tree: &mut Tree, mut request: Item, problems: &mut Problems) -> Option<Item> {
        let [product, mut copies] = ["product", "copies"].map(|key| tree.node(request).at(key).item);
        if has_a_range(tree.node(product)) {
            let product = self.written_out(tree, product, problems)?;
            request = replacing(tree, request, "product", product);
        }
        if copies.shape() == Shape::Text {
            copies = name_term(tree, copies);
        }
        if copies.shape() == Shape::Object {
            let count = u64::try_from(self.number(tree, copies, problems)?);
            let count =
                problems.keep(count.map_err(|_| Problem::new(Code::Request, copies.span, "this is less than 0")))?;
            let count = tree.make(Shape::Number, copies.span, &count.to_string());
            request = replacing(tree, request, "copies", count);
        }
        Some(request)
    }

    /// Leaves in a deck only the cards that meet a condition.
    pub fn thin(&mut self, tree: &mut Tree, deck: &mut Deck, condition: Item, problems: &mut Problems) -> Option<()> {
        let without_plan = |&[id, card]: &[Item; 2]| match tree.node(card).plan() {
            Some(_) => [id, keeping(tree, card, |key| key != "plan")],
            None => [id, card],
        };
        let cards: Vec<Item> = deck.cards.iter().flat_map(without_plan).collect();
        let [kind, draw, plan, when] =
            ["kind", "draw", "plan", "condition"].map(|word| tree.text(condition.span, word));
        let any_plan = tree.object(condition.span, &[kind, draw]);
        let attachment = tree.object(condition.span, &[when, condition, plan, any_plan]);
        let members =
            [("cards", tree.object(condition.span, &cards)), ("plans", tree.list(condition.span, &[attachment]))];
        let mut meeting = self.worked(tree, condition, &members, problems)?.attached.into_iter();
        deck.cards.retain(|_| meeting.next() == Some(true));
        let kept: Set<&str> = deck.cards.iter().map(|&[id, _]| tree.node(id).characters()).collect();
        deck.dealt.iter_mut().for_each(|(_, dealt)| dealt.retain(|&id| kept.contains(tree.node(id).characters())));
        Some(())
    }
}

fn has_a_range(holder: Node<'_>) -> bool {
    holder.items().any(is_open_range) || holder.members().any(|(_, value)| has_a_range(value))
}

/// The value that a string names.
pub fn name_term(tree: &mut Tree, name: Item) -> Item {
    let [kind, word] = ["kind", "name"].map(|word| tree.text(name.span, word));
    tree.object(name.span, &[kind, word, word, name])
}

/// An object with only some of its keys.
fn keeping(tree: &mut Tree, object: Item, is_kept: impl Fn(&str) -> bool) -> Item {
    let kept = tree.node(object).members().filter(|(key, _)| is_kept(key.characters()));
    let members: Vec<Item> = kept.flat_map(|(key, value)| [key.item, value.item]).collect();
    tree.object(object.span, &members)
}

/// An object with another value for one of its keys.
pub fn replacing(tree: &mut Tree, object: Item, replaced: &str, value: Item) -> Item {
    let member =
        |(key, own): (Node<'_>, Node<'_>)| [key.item, if key.characters() == replaced { value } else { own.item }];
    let members: Vec<Item> = tree.node(object).members().flat_map(member).collect();
    tree.object(object.span, &members)
}
