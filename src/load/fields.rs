//! Changes cards' fields as the caller asks: `smith.cost=5`.

use crate::model::{Code, Item, Pool, Problem, Shape, Tag, Tree, Value, quoted};

/// The table with one field of one card changed. The field keeps its kind.
pub fn set_field(tree: &mut Tree, root: Item, name: &str, typed: &str) -> Result<Item, Problem> {
    let (id, field) = name.rsplit_once('.').unwrap_or((name, ""));
    let cards = tree.node(root).at("cards");
    let refusal = |message: String| Problem::unplaced(Code::Request, message);
    let Some(card) = cards.get(id) else {
        let ids = cards.members().map(|(id, _)| id.characters());
        return Err(refusal(format!("this table has no card {}", quoted(id))).suggest(id, ids));
    };
    // A blank cell leaves a field out, so another card may have to say what kind it is.
    let others = cards.members().filter_map(|(_, other)| other.get(field));
    let Some(model) = card.get(field).into_iter().chain(others).find(|_| card.is(Shape::Object) && field != "plan")
    else {
        let fields = card.members().map(|(key, _)| key.characters()).filter(|&key| key != "plan");
        let problem =
            Problem::new(Code::Request, card.span(), format!("{} has no field {}", quoted(id), quoted(field)));
        return Err(problem.suggest(field, fields));
    };
    let (span, shape, mut pool) = (model.span(), model.shape(), Pool::default());
    let (cards, card, read) = (cards.item, card.item, pool.read(typed));
    let value = match (shape, read.tag()) {
        (Shape::Text, _) => tree.text(span, typed),
        (Shape::Number, Tag::Integer | Tag::Number) => tree.make(Shape::Number, span, &pool.spell(read)),
        (Shape::True | Shape::False, Tag::Boolean) => Item::boolean(span, read == Value::TRUE),
        _ => {
            let message = format!("the field {} cannot be {}", quoted(name), quoted(typed));
            let help = "a number, text, or true or false can be changed for another of its kind";
            return Err(Problem::new(Code::Request, span, message).help(help));
        }
    };
    let card = with_member(tree, card, field, value);
    let cards = with_member(tree, cards, id, card);
    Ok(with_member(tree, root, "cards", cards))
}

fn with_member(tree: &mut Tree, object: Item, key: &str, value: Item) -> Item {
    let mut members = tree.children(object).to_vec();
    let position = tree.node(object).members().position(|(known, _)| known.characters() == key);
    match position {
        Some(position) => members[2 * position + 1] = value,
        None => members.extend([tree.text(value.span, key), value]),
    }
    tree.object(object.span, &members)
}
