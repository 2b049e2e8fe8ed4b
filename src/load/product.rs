//! Decks declared as a product of fields, such as ranks by suits.

use crate::model::{Code, Item, Node, Problem, Shape, Tree, limits};

/// One card for each way to pick a value of each field. The first field changes fastest.
pub fn cards(tree: &mut Tree, request: Item, room: usize) -> Result<Item, Problem> {
    let product = tree.node(request).at("product");
    let count = product.members().fold(1usize, |count, (_, values)| count.saturating_mul(values.items().len()));
    if count > room {
        return Err(super::deck::too_many(request.span));
    }
    // What would be too large to save is refused before it is built.
    let written = |node: Node<'_>| (node.span().end - node.span().start) as usize;
    let bytes = product.members().map(|(key, values)| {
        values
            .items()
            .map(|value| written(key) + 2 * written(value) + 8)
            .sum::<usize>()
            .saturating_mul(count / values.items().len())
    });
    if bytes.fold(0, usize::saturating_add) >= limits::INPUT_BYTES {
        return Err(Problem::new(
            Code::Limit,
            request.span,
            format!("this deck passes the limit of {} MiB for a table", limits::INPUT_BYTES >> 20),
        ));
    }
    let fields: Vec<[Item; 2]> = product.members().map(|(key, values)| [key.item, values.item]).collect();
    let (mut cards, mut members) = (Vec::with_capacity(count), Vec::new());
    for number in 0..count {
        let mut rest = number;
        members.clear();
        for &[key, values] in &fields {
            let values = tree.children(values);
            let value = values[rest % values.len()];
            rest /= values.len();
            if value.shape() == Shape::Object {
                members.extend(tree.children(value))
            } else {
                members.extend([key, value])
            }
        }
        cards.push(tree.object(request.span, &members));
    }
    Ok(tree.list(request.span, &cards))
}

/// By default a product's id is made of its own fields; any other deck has no such parts.
pub fn id_parts<'t>(card: Node<'t>, request: Node<'t>) -> Vec<Node<'t>> {
    request.at("product").members().filter_map(|(key, _)| card.get(key.characters())).collect()
}
