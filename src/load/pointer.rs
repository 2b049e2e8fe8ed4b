//! JSON Pointers, as RFC 6901 defines them.

use crate::model::{Code, Item, Node, Problem, Shape, quoted};

/// A key as one step of a pointer.
pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// The value that the text of `pointer` leads to.
pub fn follow<'t>(root: Node<'t>, pointer: Node<'_>) -> Result<Node<'t>, Problem> {
    let path = pointer.characters();
    let refuse = |message: String| Problem::new(Code::Include, pointer.span(), message);
    if !path.is_empty() && !path.starts_with('/') {
        let mended = format!("/{}", path.trim_start_matches(['#', '/']));
        return Err(
            refuse("a JSON Pointer starts with `/`".to_owned()).help(format!("did you mean {}?", quoted(&mended)))
        );
    } else if path.split('~').skip(1).any(|rest| !rest.starts_with(['0', '1'])) {
        return Err(refuse("in a JSON Pointer, `~` comes only before `0` or `1`".to_owned())
            .help("write `~0` for a tilde in a key, and `~1` for a slash"));
    }
    let (mut node, mut reached) = (root, 0);
    for step in path.split('/').skip(1) {
        let (parent, here) = (&path[..reached], &path[..reached + 1 + step.len()]);
        let missing = || refuse(format!("the deck has nothing at {}", quoted(here)));
        let is_list = node.is(Shape::List);
        node = match node.pointer(&here[reached..]) {
            Some(child) if !is_list || is_index(step) => child,
            _ if is_list => {
                let count = node.items().len();
                return Err(missing().help(format!("a position here is below {count}, with no sign or leading zero")));
            }
            _ => {
                let known = node.members().map(|(key, _)| format!("{parent}/{}", escape(key.characters())));
                return Err(missing().suggest(here, known));
            }
        };
        reached = here.len();
    }
    Ok(node)
}

fn is_index(step: &str) -> bool {
    step.parse().is_ok_and(|index: usize| index.to_string() == step)
}

/// The list, or the object keyed by id, that holds the cards.
pub fn locate(root: Node<'_>, request: Node<'_>) -> Result<Item, Problem> {
    let unclear = |message: &str, candidates: &[Node<'_>]| {
        let problem = Problem::new(Code::Include, request.span(), message);
        let problem = candidates.iter().take(3).fold(problem, |problem, key| problem.also(key.span(), "perhaps these"));
        let example = candidates.first().map_or("cards", |key| key.characters());
        problem.help(format!(
            "say where the cards are with `at`, a JSON Pointer such as {}",
            quoted(&format!("/{}", escape(example)))
        ))
    };
    if let Some(at) = request.get("at") {
        let found = follow(root, at)?;
        if !matches!(found.shape(), Shape::List | Shape::Object) {
            let message = format!("the deck has no list or object at {}", quoted(at.characters()));
            return Err(Problem::new(Code::Include, at.span(), message).also(found.span(), "this is there"));
        }
        return Ok(found.item);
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
