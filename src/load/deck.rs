//! Finds a deck's cards in someone else's file, and gives each its id and its copies.

use crate::model::{Code, Item, Node, Problem, Problems, Set, Shape, Span, Tree, limits, quoted};

pub struct Deck {
    /// Each card's id and content.
    pub cards: Vec<[Item; 2]>,
    /// Where the cards go, and their ids, once for each copy.
    pub dealt: Option<(Item, Vec<Item>)>,
}

/// The list, or the object keyed by id, that holds the cards.
pub fn locate(root: Node<'_>, request: Node<'_>) -> Result<Item, Problem> {
    let unclear = |message: &str, candidates: &[Node<'_>]| {
        let problem = Problem::new(Code::Include, request.span(), message);
        let problem = candidates.iter().take(3).fold(problem, |problem, key| problem.also(key.span(), "perhaps these"));
        let example = candidates.first().map_or("cards", |key| key.characters());
        problem.help(format!(
            "say where the cards are with `at`, a JSON Pointer such as {}",
            quoted(&format!("/{example}"))
        ))
    };
    if let Some(pointer) = request.get("at") {
        let path = pointer.characters();
        let found = root.pointer(path).filter(|found| {
            (path.is_empty() || path.starts_with('/')) && matches!(found.shape(), Shape::List | Shape::Object)
        });
        let known = root.members().map(|(key, _)| format!("/{}", key.characters()));
        let message = format!("the deck has no list or object at {}", quoted(path));
        return found
            .map(|cards| cards.item)
            .ok_or_else(|| Problem::new(Code::Include, pointer.span(), message).suggest(path, known));
    }
    let of_shape = |shape| root.members().filter(|(_, value)| value.is(shape)).collect::<Vec<_>>();
    let (lists, objects, all) = (of_shape(Shape::List), of_shape(Shape::Object), root.members().len());
    let keys =
        |members: &[(Node<'_>, Node<'_>)]| members.iter().map(|(key, _)| root.tree.node(key.item)).collect::<Vec<_>>();
    let wraps_cards =
        |value: Node<'_>| value.members().len() > 1 && value.members().all(|(_, card)| card.is(Shape::Object));
    match (&lists[..], &objects[..]) {
        _ if root.is(Shape::List) => Ok(root.item),
        _ if !root.is(Shape::Object) => Err(Problem::new(Code::Include, root.span(), "a deck is a list or an object")),
        ([(_, only)], others) if !others.iter().any(|(_, value)| wraps_cards(*value)) => Ok(only.item),
        ([], [(_, only)]) if wraps_cards(*only) => {
            Err(unclear("it is not clear whether this deck holds one card or many", &keys(&objects)))
        }
        ([], _) if objects.is_empty() || objects.len() == all => Ok(root.item),
        _ => Err(unclear("it is not clear where this deck's cards are", &keys(&[lists, objects].concat()))),
    }
}

impl Deck {
    /// `total` counts the cards of all decks, which share one limit.
    pub fn new(tree: &mut Tree, holder: Item, request: Item, total: &mut usize, problems: &mut Problems) -> Self {
        let keyed = holder.shape() == Shape::Object;
        let children = tree.children(holder).to_vec();
        let into = tree.node(request).get("into").map(|name| name.item);
        let (mut cards, mut dealt, mut bare) = (Vec::new(), Vec::new(), Set::default());
        for (position, entry) in children.chunks(1 + usize::from(keyed)).enumerate() {
            let card = entry[entry.len() - 1];
            let read = id(tree, entry, position, request)
                .and_then(|id| Ok((id, copies(tree.node(card), tree.node(request))?)));
            // A field that the first card lacks is probably misspelt, and once is enough to say so.
            let Some((id, copies)) = problems.keep(read) else {
                if position == 0 || problems.is_full() { break } else { continue }
            };
            let copies = if into.is_some() { copies } else { 0 };
            *total = total.saturating_add(copies.max(1));
            if *total > limits::CARDS {
                *total = limits::CARDS;
                problems.add(too_many(request.span));
                break;
            }
            // A bare string that comes again is another copy, not another card.
            if keyed || card.shape() != Shape::Text || bare.insert(tree.node(card).characters().to_owned()) {
                cards.push([id, card]);
            }
            dealt.extend(std::iter::repeat_n(id, copies));
        }
        Self { cards, dealt: into.map(|into| (into, dealt)) }
    }
}

pub fn too_many(span: Span) -> Problem {
    Problem::new(Code::Limit, span, format!("decks pass the limit of {} cards", limits::CARDS))
}

/// The text or number in the card's field that `name` gives.
fn field<'t>(card: Node<'t>, name: Node<'t>) -> Result<Node<'t>, Problem> {
    let key = name.characters();
    let found = card.get(key).or_else(|| key.split('.').try_fold(card, Node::get));
    match found {
        Some(value) if matches!(value.shape(), Shape::Text | Shape::Number) => Ok(value),
        Some(value) => Err(Problem::new(
            Code::Include,
            value.span(),
            format!("this card's {} is empty, or neither text nor a number", quoted(key)),
        )),
        None => Err(Problem::new(Code::Include, card.span(), format!("this card has no field {}", quoted(key)))
            .also(name.span(), "asked for here")
            .suggest(key, card.members().map(|(key, _)| key.characters()))),
    }
}

fn id(tree: &mut Tree, entry: &[Item], position: usize, request: Item) -> Result<Item, Problem> {
    let (card, request) = (tree.node(entry[entry.len() - 1]), tree.node(request));
    let parts: Vec<Node<'_>> = match request.get("id") {
        Some(names) => names.one_or_more().map(|name| field(card, name)).collect::<Result<_, _>>()?,
        None if entry[0].shape() == Shape::Text => return Ok(entry[0]),
        None => super::product::id_parts(card, request),
    };
    let (span, id) = match parts[..] {
        [only] if only.is(Shape::Text) => return Ok(only.item),
        [] => (card.span(), position.to_string()),
        _ => (
            card.span(),
            parts
                .iter()
                .map(|part| part.characters())
                .collect::<Vec<_>>()
                .join(request.at("joiner").text().unwrap_or("-")),
        ),
    };
    Ok(tree.text(span, &id))
}

fn copies(card: Node<'_>, request: Node<'_>) -> Result<usize, Problem> {
    let each = match request.get("quantity").map(|name| field(card, name)).transpose()? {
        None => 1,
        Some(value) => value.whole().or_else(|| value.characters().trim().parse().ok()).ok_or_else(|| {
            Problem::new(
                Code::Include,
                value.span(),
                format!("a quantity is a whole number up to {}, not {}", limits::CARDS, quoted(value.characters())),
            )
        })?,
    };
    let times = request.get("copies").map_or(1, |times| times.whole().unwrap_or(u64::MAX));
    Ok(usize::try_from(each.saturating_mul(times)).unwrap_or(usize::MAX))
}
