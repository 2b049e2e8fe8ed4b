//! The formatter, and conversion between the forms.

use super::{Form, Json, Plans, comments::Comments, outline::path_keys, read_table, text};
use crate::model::{Code, Error, Item, Map, Node, Problems, Shape, Span, Tree, with_deep_stack};

/// Keys that say nothing when they are false, and that the text form then leaves out.
pub const FLAGS: [&str; 7] = ["secretly", "upTo", "fromBottom", "toBottom", "oneByOne", "sorted", "fixed"];

/// Lays out a table, written in the form `from`, in the form `to`, and keeps its comments.
///
/// Includes are not followed. The result is read back and compared, so it never means something else.
///
/// ```
/// use coupes::Form;
///
/// let json = r#"{"cards": {"ace": {"rank": 1}}, "house": ["ace"]}"#;
/// let text = coupes::format("table.json", json, Form::Json, Form::Text)?;
/// assert_eq!(text, "card ace (rank: 1)\n\nhouse ace\n");
/// # Ok::<(), coupes::Error>(())
/// ```
pub fn format(name: &str, source: &str, from: Form, to: Form) -> Result<String, Error> {
    with_deep_stack(|| {
        let before = Document::read(name, source, from)?;
        let (table, comments) = (before.table(), Comments::new(&before.tree, before.comments.clone()));
        let written = match to {
            Form::Json => Json::Node(table).commented(comments),
            Form::Text => text::write_table(table, comments, from),
        };
        let faithful =
            |after: Document| same_meaning(table, after.table()) && after.comment_lines() == before.comment_lines();
        if Document::read(name, &written, to).is_ok_and(faithful) {
            return Ok(written);
        }
        Err(Error::plain(Code::Syntax, format!("{name} was not formatted, because the result would not mean the same")))
    })
}

struct Document {
    tree: Tree,
    root: Item,
    comments: Vec<Span>,
}

impl Document {
    fn read(name: &str, source: &str, form: Form) -> Result<Self, Error> {
        let (mut tree, mut problems) = (Tree::default(), Problems::default());
        let file = tree.add_file(name, source.trim_start_matches('\u{FEFF}').to_owned())?;
        let root = read_table(&mut tree, file, form, Plans::Separate, &mut problems);
        let root = root.ok_or_else(|| Error::new(&tree, &problems.errors))?;
        let comments = super::comments(&tree, file, form);
        Ok(Self { tree, root, comments })
    }

    fn table(&self) -> Node<'_> {
        self.tree.node(self.root)
    }

    fn comment_lines(&self) -> Vec<String> {
        let comments = Comments::new(&self.tree, self.comments.clone()).before(u32::MAX);
        let mut lines: Vec<String> = comments.iter().flat_map(|comment| comment.lines("")).collect();
        lines.sort_unstable();
        lines
    }
}

fn same_meaning(left: Node<'_>, right: Node<'_>) -> bool {
    fn members(object: Node<'_>) -> Map<&str, Node<'_>> {
        let members = object.members().map(|(key, value)| (key.characters(), value));
        members.filter(|(key, value)| !(value.is(Shape::False) && FLAGS.contains(key))).collect()
    }
    let (left, right) = (left.expanded(), right.expanded());
    match (left.shape(), right.shape()) {
        (Shape::List, Shape::List) => {
            left.items().len() == right.items().len()
                && left.items().zip(right.items()).all(|(one, other)| same_meaning(one, other))
        }
        (Shape::Object, Shape::Object) => {
            let (ours, theirs) = (members(left), members(right));
            let same = |key: &str, one: Node<'_>, other: Node<'_>| {
                same_meaning(one, other)
                    || (key == "path" && left.kind() == "field" && path_keys(one) == path_keys(other))
            };
            ours.len() == theirs.len()
                && ours.iter().all(|(key, &one)| theirs.get(key).is_some_and(|&other| same(key, one, other)))
        }
        _ => left == right,
    }
}
