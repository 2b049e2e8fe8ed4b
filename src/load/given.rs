//! Lays a test's position over its table.

use super::{
    merge::Merger,
    sizes::{name_term, replacing},
};
use crate::{
    model::{Item, Node, Problem, Problems, Set, Shape, Tree},
    syntax::check_table,
};

/// The table that a test starts from. Its seed goes in too, since one that is under way takes none later.
pub fn lay_over(tree: &mut Tree, table: Item, test: &str, problems: &mut Problems) -> Option<Item> {
    let root = tree.node(table);
    let test = root.at("tests").items().find(|other| other.at("name").characters() == test)?;
    let seed =
        test.members().filter(|(key, _)| key.characters() == "seed").flat_map(|(key, seed)| [key.item, seed.item]);
    let (span, members) =
        (test.at("given").span(), [tree.children(test.at("given").item), &seed.collect::<Vec<_>>()].concat());
    let things = ["players", "piles", "zones", "cards"].iter().flat_map(|key| root.at(key).members());
    let names: Set<String> = things.map(|(name, _)| name.characters().to_owned()).collect();
    refuse_new_names(root, test.at("given"), problems);
    let mut given = tree.object(span, &members);
    for section in ["variables", "counters"] {
        let mut members = tree.children(tree.node(given).at(section).item).to_vec();
        for [name, value] in members.as_chunks_mut().0 {
            let opening = tree.node(table).at("variables").at(tree.node(*name).characters());
            // In place of a player, a word that names nothing is a mistake for the checker to report.
            let holds_a_thing = opening.kind() == "name" && names.contains(opening.at("name").characters());
            *value = match value.shape() {
                _ if opening.is(Shape::Text) => *value,
                Shape::Text if holds_a_thing => name_term(tree, *value),
                _ => with_names(tree, *value, &names),
            };
        }
        let section_read = tree.object(span, &members);
        given = replacing(tree, given, section, section_read);
    }
    (check_table(tree, given, problems) && !problems.failed())
        .then(|| Merger::merge(tree, &[table], given, Vec::new(), problems))
}

/// A misspelt name would otherwise add a player, a pile or a variable.
fn refuse_new_names(table: Node<'_>, given: Node<'_>, problems: &mut Problems) {
    for (section, others, noun) in
        [("players", "", "player"), ("piles", "zones", "pile"), ("variables", "", "variable")]
    {
        let known = || table.at(section).members().chain(table.at(others).members()).map(|(name, _)| name.characters());
        for (name, _) in given.at(section).members() {
            if !known().any(|known| known == family_of(name.characters()) || known == name.characters()) {
                problems.add(Problem::unknown(noun, name.characters(), name.span(), known()));
            }
        }
    }
}

fn family_of(pile: &str) -> &str {
    pile.split('[').next().unwrap_or(pile)
}

/// A test is data, in which a bare word is text. Here one that is a player, a pile or a card stands for that.
fn with_names(tree: &mut Tree, value: Item, names: &Set<String>) -> Item {
    let (node, mut children) = (tree.node(value), tree.children(value).to_vec());
    match value.shape() {
        Shape::Text if names.contains(family_of(node.characters())) => name_term(tree, value),
        Shape::List => {
            children.iter_mut().for_each(|item| *item = with_names(tree, *item, names));
            tree.list(value.span, &children)
        }
        Shape::Object if node.get("kind").is_none() => {
            children.iter_mut().skip(1).step_by(2).for_each(|member| *member = with_names(tree, *member, names));
            tree.object(value.span, &children)
        }
        _ => value,
    }
}
