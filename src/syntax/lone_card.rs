//! A file that holds one card, and no table.

use super::{Plans, check_table, embedded::ignored_plans, read_json};
use crate::model::{Error, Node, Problems, Shape, Tree, with_deep_stack};

/// The keys that show a file to be a table, even with a slip in them.
const TELLING: [&str; 8] = ["house", "cards", "players", "include", "current", "plans", "zones", "definitions"];

/// Checks JSON that is one card rather than a table; gives nothing if it is not one.
///
/// Only the plan's shape is checked, since its names mean something only in a table.
///
/// ```
/// assert_eq!(coupes::check_lone_card("ace.json", r#"{"rank": 1, "plan": "trick plum"}"#), Some(Ok(())));
/// assert_eq!(coupes::check_lone_card("table.json", r#"{"hose": []}"#), None);
/// ```
pub fn check_lone_card(name: &str, json: &str) -> Option<Result<(), Error>> {
    with_deep_stack(|| {
        let (mut tree, mut problems) = (Tree::default(), Problems::default());
        let file = tree.add_file(name, json.to_owned()).ok()?;
        let card = read_json(&mut tree, file, Plans::Shared).ok().filter(|&root| is_a_card(tree.node(root)))?;
        let members = [tree.text(file, "house"), tree.list(file, &[card])];
        let table = tree.object(file, &members);
        check_table(&mut tree, table, &mut problems);
        ignored_plans(tree.node(card)).for_each(|problem| problems.add(problem));
        Some(if problems.failed() { Err(Error::new(&tree, &problems.errors)) } else { Ok(()) })
    })
}

fn is_a_card(root: Node<'_>) -> bool {
    let schema = root.at("$schema").characters();
    let tells_of_a_table = |(key, value): (Node<'_>, Node<'_>)| {
        let is_near = |known: &&str| strsim::osa_distance(&key.characters().to_lowercase(), known) <= 1;
        let is_container = value.is(Shape::List) || value.is(Shape::Object);
        key.characters() != "plan" && is_container && TELLING.iter().any(is_near)
    };
    schema.ends_with("card.schema.json")
        || (root.is(Shape::Object) && schema.is_empty() && !root.members().any(tells_of_a_table))
}
