//! Compares a test's `expect` with the table that its run leaves.

use std::sync::LazyLock;

use crate::{
    engine::Table,
    model::{Code, Error, Node, Problem, Problems, Shape, Tree, quoted, shorten},
    syntax::{Json, Plans, Schema, read_json},
};

/// The keys that a table may have.
pub static TABLE_KEYS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let schema: serde_json::Value = serde_json::from_str(&Schema::Table.text()).unwrap_or_default();
    schema["properties"].as_object().map(|keys| keys.keys().cloned().collect()).unwrap_or_default()
});

pub fn compare(expect: Node<'_>, table: &Table) -> Result<(), Error> {
    let mut tree = Tree::default();
    let file = tree.add_file("", table.to_json()?)?;
    let result = read_json(&mut tree, file, Plans::Separate)?;
    let mut problems = Problems::default();
    for (key, wanted) in expect.members() {
        problems.keep(member(tree.node(result), key, wanted));
    }
    if problems.failed() { Err(Error::new(expect.tree, &problems.errors)) } else { Ok(()) }
}

fn member(table: Node<'_>, key: Node<'_>, wanted: Node<'_>) -> Result<(), Problem> {
    let (path, mut holder, mut rest) = (key.characters(), table, key.characters());
    // A dot leads inside a key, unless it is part of a name.
    let found = loop {
        if let Some(found) = holder.child(rest) {
            break Some(found);
        }
        let inner = rest.match_indices('.').find_map(|(dot, _)| Some((holder.child(&rest[..dot])?, &rest[dot + 1..])));
        let Some(inner) = inner else { break None };
        (holder, rest) = inner;
    };
    let is_table_key = |name: &str| TABLE_KEYS.iter().any(|known| known == name);
    match found {
        Some(found) if found.same_value(wanted) => Ok(()),
        Some(found) => Err(difference(path.to_owned(), found, wanted)),
        None if is_table_key(path) && wanted.is(Shape::Null) => Ok(()),
        None => {
            let problem = Problem::new(Code::Expectation, key.span(), format!("the table has no {}", quoted(path)));
            Err(match rest.split('.').next().unwrap_or_default() {
                name if rest != path => problem.suggest(name, holder.members().map(|(key, _)| key.characters())),
                name if is_table_key(name) => problem,
                name => problem.suggest(name, TABLE_KEYS.iter()),
            })
        }
    }
}

/// Words the difference at the innermost value that holds all of it.
fn difference(path: String, found: Node<'_>, wanted: Node<'_>) -> Problem {
    let alike = found.shape() == wanted.shape()
        && (found.items().len(), found.members().len()) == (wanted.items().len(), wanted.members().len());
    let items =
        found.items().zip(wanted.items()).enumerate().map(|(at, (found, wanted))| (at.to_string(), found, wanted));
    let members = found.members().zip(wanted.members()).filter(|(ours, theirs)| ours.0 == theirs.0);
    let members = members.map(|((key, found), (_, wanted))| (key.characters().to_owned(), found, wanted));
    let mut differing = items.chain(members).filter(|(_, found, wanted)| alike && !found.same_value(*wanted));
    if let (Some((key, found, wanted)), None) = (differing.next(), differing.next()) {
        return difference(format!("{path}.{key}"), found, wanted);
    }
    let [is, expected] = [found, wanted].map(|value| shorten(&Json::Node(value).inline(), 300));
    let message = format!("{} is {is}, and the test expects {expected}", quoted(&path));
    let problem = Problem::new(Code::Expectation, wanted.span(), message);
    match wanted.members().next().filter(|_| wanted.members().len() < found.members().len()) {
        Some((key, _)) => problem.help(format!(
            "a value is compared whole; to compare one part, write its path as the key: \"{path}.{}\"",
            key.characters()
        )),
        None => problem,
    }
}
