//! JSON Pointers, as RFC 6901 defines them.

use crate::model::{Code, Node, Problem, Shape, quoted};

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
