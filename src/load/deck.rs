//! Finds a deck's cards in someone else's file, and gives each its id and its copies.

use super::{contents::Contents, list::Entry, numbering::Numbering};
use crate::model::{Code, Item, Node, Problem, Problems, Set, Shape, Span, Tree, limits, quoted, same_name};

pub struct Deck {
    /// Each card's id and content.
    pub cards: Vec<[Item; 2]>,
    /// Where the cards go, and their ids, once for each copy.
    pub dealt: Option<(Item, Vec<Item>)>,
    /// The name of the field that counts copies.
    pub quantity: Option<Item>,
    /// Whether it is a deck list.
    pub is_list: bool,
}

/// What all the decks of a table share.
#[derive(Default)]
pub struct Supply {
    /// Cards defined or dealt so far, which have one limit.
    pub total: usize,
    numbering: Numbering,
}

impl Deck {
    pub fn new(
        tree: &mut Tree,
        contents: Contents,
        request: Item,
        supply: &mut Supply,
        problems: &mut Problems,
    ) -> Self {
        let clause = |key| tree.node(request).get(key).map(|value| value.item);
        let deck = Self {
            cards: Vec::new(),
            dealt: clause("into").map(|into| (into, Vec::new())),
            quantity: clause("quantity"),
            is_list: matches!(contents, Contents::List(_)),
        };
        let times = tree.node(request).get("copies").map_or(1, |times| times.whole().unwrap_or(u64::MAX));
        supply.numbering.start_deck();
        let mut builder = Builder { tree, request, times, supply, problems, deck, bare: Set::default() };
        let built = match contents {
            Contents::Values(holder) => builder.add_cards(holder, holder),
            Contents::Sheet(sheet) => builder.add_cards(sheet.cards, sheet.id_cells),
            Contents::List(entries) => builder.add_entries(&entries),
        };
        builder.problems.keep(built);
        builder.deck
    }
}

struct Builder<'a> {
    tree: &'a mut Tree,
    request: Item,
    /// How many times over each card is dealt.
    times: u64,
    supply: &'a mut Supply,
    problems: &'a mut Problems,
    deck: Deck,
    /// The cards so far that are bare strings.
    bare: Set<String>,
}

impl Builder<'_> {
    /// `id_holder` is laid out like `holder`, and has the fields that ids are made of.
    fn add_cards(&mut self, holder: Item, id_holder: Item) -> Result<(), Problem> {
        let keyed = holder.shape() == Shape::Object;
        let stride = 1 + usize::from(keyed);
        let children = self.tree.children(holder).to_vec();
        let cards = children.iter().skip(stride - 1).step_by(stride).map(|&card| self.tree.node(card));
        if let (Some(name), Some(first)) = (self.deck.quantity.map(|name| self.tree.node(name)), cards.clone().next())
            && cards.clone().all(|card| lookup(card, name.characters()).is_none())
        {
            return Err(no_field(first, name));
        }
        self.deck.cards.reserve(children.len() / stride);
        for (position, entry) in children.chunks(stride).enumerate() {
            let card = entry[stride - 1];
            let id_fields = self.tree.children(id_holder)[position * stride + stride - 1];
            let read = id(self.tree, entry[0], id_fields, self.request)
                .and_then(|id| Ok((id, quantity(self.tree.node(card), self.deck.quantity)?)));
            // A field that the first card lacks is probably misspelt, and once is enough to say so.
            let Some((id, count)) = self.problems.keep(read) else {
                if position == 0 || self.problems.is_full() { break } else { continue }
            };
            let id = match id {
                Some(id) if !keyed && card.shape() == Shape::Text => self.define_bare(id),
                Some(id) => self.define(id, card),
                None => self.define_numbered(card),
            };
            self.deal(id, count)?;
        }
        Ok(())
    }

    fn add_entries(&mut self, entries: &[Entry]) -> Result<(), Problem> {
        for entry in entries {
            self.define_bare(entry.name);
            self.deal(entry.name, entry.count)?;
        }
        Ok(())
    }

    fn define(&mut self, id: Item, card: Item) -> Item {
        self.deck.cards.push([id, card]);
        id
    }

    /// A bare string that comes again is another copy, not another card.
    fn define_bare(&mut self, name: Item) -> Item {
        if self.bare.insert(self.tree.node(name).characters().to_owned()) {
            self.define(name, name);
        }
        name
    }

    fn define_numbered(&mut self, card: Item) -> Item {
        if let Some(id) = self.supply.numbering.known(self.tree, card, self.deck.quantity) {
            return id;
        }
        let id = self.supply.numbering.add(self.tree, card, self.deck.quantity);
        self.define(id, card)
    }

    fn deal(&mut self, id: Item, count: u64) -> Result<(), Problem> {
        let copies = if self.deck.dealt.is_some() { count.saturating_mul(self.times) } else { 0 };
        let copies = usize::try_from(copies).unwrap_or(usize::MAX);
        self.supply.total = self.supply.total.saturating_add(copies.max(1));
        if self.supply.total > limits::CARDS {
            self.supply.total = limits::CARDS;
            return Err(too_many(self.request.span));
        }
        if let Some((_, dealt)) = &mut self.deck.dealt {
            dealt.extend(std::iter::repeat_n(id, copies));
        }
        Ok(())
    }
}

pub fn too_many(span: Span) -> Problem {
    Problem::new(Code::Limit, span, format!("decks pass the limit of {} cards", limits::CARDS))
}

/// A card's field, by its key or by a path with dots; failing both, in any letter case.
fn lookup<'t>(card: Node<'t>, key: &str) -> Option<Node<'t>> {
    let in_any_case = |object: Node<'t>, key: &str| {
        object.members().find(|(name, _)| same_name(name.characters(), key)).map(|(_, value)| value)
    };
    card.get(key)
        .or_else(|| key.split('.').try_fold(card, Node::get))
        .or_else(|| in_any_case(card, key))
        .or_else(|| key.split('.').try_fold(card, in_any_case))
}

fn no_field(card: Node<'_>, name: Node<'_>) -> Problem {
    Problem::new(Code::Include, card.span(), format!("this card has no field {}", quoted(name.characters())))
        .also(name.span(), "asked for here")
        .suggest(name.characters(), card.members().map(|(key, _)| key.characters()))
}

/// The text or number in the card's field that `name` gives.
fn id_part<'t>(card: Node<'t>, name: Node<'t>) -> Result<Node<'t>, Problem> {
    let value = lookup(card, name.characters()).ok_or_else(|| no_field(card, name))?;
    if !matches!(value.shape(), Shape::Text | Shape::Number) {
        let message = format!("this card's {} is empty, or neither text nor a number", quoted(name.characters()));
        return Err(Problem::new(Code::Include, value.span(), message));
    }
    Ok(value)
}

/// `first` is the card's key, or the card itself in a list. None if the card is to be numbered.
fn id(tree: &mut Tree, first: Item, card: Item, request: Item) -> Result<Option<Item>, Problem> {
    let (card, request) = (tree.node(card), tree.node(request));
    let parts: Vec<Node<'_>> = match request.get("id") {
        // This runs on every card, and one field of text needs no list.
        Some(name)
            if let Some(only) = name.text().and_then(|name| card.get(name))
                && only.is(Shape::Text) =>
        {
            return Ok(Some(only.item));
        }
        Some(names) => names.one_or_more().map(|name| id_part(card, name)).collect::<Result<_, _>>()?,
        None if first.shape() == Shape::Text => return Ok(Some(first)),
        None => super::product::id_parts(card, request),
    };
    match parts[..] {
        [] => Ok(None),
        [only] if only.is(Shape::Text) => Ok(Some(only.item)),
        _ => {
            let texts: Vec<&str> = parts.iter().map(|part| part.characters()).collect();
            let (span, id) = (card.span(), texts.join(request.at("joiner").text().unwrap_or("-")));
            Ok(Some(tree.text(span, &id)))
        }
    }
}

/// A card whose quantity is blank has one copy.
fn quantity(card: Node<'_>, name: Option<Item>) -> Result<u64, Problem> {
    let Some(value) = name.and_then(|name| lookup(card, card.tree.node(name).characters())) else { return Ok(1) };
    let written = value.characters().trim();
    if value.is(Shape::Null) || (value.is(Shape::Text) && written.is_empty()) {
        return Ok(1);
    }
    value.whole().or_else(|| written.parse().ok()).ok_or_else(|| {
        let message = format!("a quantity is a whole number up to {}, not {}", limits::CARDS, quoted(written));
        Problem::new(Code::Include, value.span(), message)
    })
}
