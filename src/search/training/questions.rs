//! What might be worth asking about a position or a move, in the text form.
//!
//! They are asked freely. The checker drops those that make no sense, and a trial those that a seat cannot answer.

use crate::{
    check::{Index, Kinds, OptionForm, Rules, Seen},
    model::{Node, OrderedMap, OrderedSet, Shape, Value},
    syntax::{is_word, quote, value_as_text, write_name},
};

/// The most values of a field that sorts cards into kinds, and piles of a family that are counted one by one.
const MOST_VALUES: usize = 13;
const MOST_PILES: usize = 32;
/// No more than so many fields, definitions and variables are used, and so many questions asked of each option.
const MOST_NAMES: usize = 24;
const MOST_QUESTIONS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    /// The option whose moves it is about; none if it is about the position.
    pub option: Option<String>,
    pub text: String,
}

struct Asker<'t> {
    rules: &'t Rules,
    table: Node<'t>,
    /// A name for the item of a query that hides no parameter.
    item: String,
    number_fields: Vec<&'t str>,
    /// Each with its values.
    text_fields: Vec<(&'t str, OrderedSet<&'t str>)>,
    /// The values that are defined, by how many parameters they have.
    definitions: [Vec<&'t str>; 3],
    piles: Vec<&'t str>,
    /// The families that have a pile for each player.
    own_piles: Vec<&'t str>,
}

pub fn questions(table: Node<'_>, rules: &Rules) -> Vec<Question> {
    let asker = Asker::new(table, rules);
    let mut by_option = OrderedMap::<Option<&String>, OrderedSet<String>>::default();
    by_option.insert(None, asker.about_the_position().into_iter().collect());
    for form in &rules.forms {
        by_option.entry(Some(&form.name)).or_default().extend(asker.about_a_move(form));
    }
    let hides_me = rules.forms.iter().flat_map(|form| &form.parameters).any(|(name, _)| name == "me");
    let has_its_names = |text: &str| !hides_me || !["(me", "[me]", " me"].iter().any(|player| text.contains(player));
    let asked = |(option, texts): (Option<&String>, OrderedSet<String>)| {
        let question = |text| Question { option: option.cloned(), text };
        Vec::from_iter(
            texts
                .into_iter()
                .filter(|text| is_harmless(text) && has_its_names(text))
                .take(MOST_QUESTIONS)
                .map(question),
        )
    };
    by_option.into_iter().flat_map(asked).collect()
}

/// Whether a text field with these values sorts cards into kinds, rather than naming or describing them.
fn is_a_kind(values: &OrderedSet<&str>) -> bool {
    values.len() <= MOST_VALUES && values.iter().all(|value| value.split_whitespace().count() <= 2)
}

/// Subsets would take longer than the rest of the game, and a divisor may be 0 where the rules do not ask.
fn is_harmless(text: &str) -> bool {
    let mut divisors = text.split(" / ").skip(1).chain(text.split(" mod ").skip(1));
    !text.contains("subsets(") && divisors.all(|divisor| divisor.starts_with(|first: char| first.is_ascii_digit()))
}

/// Whether a name can stand bare in a value.
fn is_plain(name: &str) -> bool {
    write_name(name) == name
}

impl<'t> Asker<'t> {
    fn new(table: Node<'t>, rules: &'t Rules) -> Self {
        let (mut numbers, mut texts) = (OrderedSet::default(), OrderedMap::<_, OrderedSet<_>>::default());
        for definition in (0..rules.cards.definition_count()).filter(|&definition| rules.cards.dealt[definition]) {
            for (key, value) in rules.cards.content(table.tree, definition).members() {
                match (key.characters(), value.shape()) {
                    (name, _) if name == "plan" || !is_word(name) => {}
                    (name, Shape::Number) => _ = numbers.insert(name),
                    (name, Shape::Text | Shape::True | Shape::False) => {
                        texts.entry(name).or_default().extend(value.text());
                    }
                    (_, Shape::Null | Shape::List | Shape::Object) => {}
                }
            }
        }
        let values = table.at("definitions").members().filter(|(name, body)| {
            is_plain(name.characters()) && body.get("value").is_some_and(|value| is_harmless(&value_as_text(value)))
        });
        let taking = |count: usize| {
            let definitions = values.clone().filter(|(_, body)| body.at("parameters").items().len() == count);
            definitions.map(|(name, _)| name.characters()).take(MOST_NAMES).collect()
        };
        let zones = &rules.zones;
        let is_own = |&family: &usize| {
            let piles = zones.families[family].zones.clone();
            piles.len() == zones.players() && zones.all[piles.start].owner.is_some()
        };
        let single =
            zones.all.iter().skip(zones.players()).filter(|(_, zone)| zones.families[zone.family].axes.is_empty());
        let parameters = || rules.forms.iter().flat_map(|form| &form.parameters).map(|(name, _)| name);
        let names = ["it".to_owned()].into_iter().chain((2..).map(|number| format!("it{number}")));
        Self {
            item: names.into_iter().find(|name| !parameters().any(|taken| taken == name)).unwrap_or_default(),
            number_fields: numbers.into_iter().take(MOST_NAMES).collect(),
            text_fields: texts.into_iter().filter(|(_, values)| is_a_kind(values)).take(MOST_NAMES).collect(),
            definitions: [0, 1, 2].map(taking),
            piles: single.map(|(name, _)| name.as_str()).filter(|name| is_plain(name)).take(MOST_NAMES).collect(),
            own_piles: Vec::from_iter(
                zones
                    .family_names
                    .iter()
                    .filter(|(name, family)| is_plain(name) && is_own(family))
                    .map(|(name, _)| name.as_str()),
            ),
            rules,
            table,
        }
    }

    /// The variables that are kept once, with what they may hold. A parameter would hide one of its name.
    fn variables(&self) -> impl Iterator<Item = (&'t str, Kinds)> {
        let is_hidden =
            |name: &String| self.rules.forms.iter().flat_map(|form| &form.parameters).any(|(other, _)| other == name);
        let plain = self.rules.variables.iter().filter(move |(name, variable)| {
            variable.index.is_none() && variable.seen == Seen::Everyone && is_plain(name) && !is_hidden(name)
        });
        plain.map(|(name, variable)| (name.as_str(), variable.of.own.kinds)).take(MOST_NAMES)
    }

    fn counters(&self, of_cards: bool) -> impl Iterator<Item = &'t str> {
        let counters = self.rules.variables.iter().filter(move |(name, variable)| {
            is_plain(name) && variable.index.is_some_and(|index| matches!(index, Index::Cards { .. }) == of_cards)
        });
        counters.map(|(name, _)| name.as_str()).take(MOST_NAMES)
    }

    /// The numbers that can be had of a card.
    fn numbers_of(&self, card: &str) -> Vec<String> {
        let fields = self.number_fields.iter().map(|field| format!("{card}.{field}"));
        fields.chain(self.definitions[1].iter().map(|function| format!("{function}({card})"))).collect()
    }

    /// A player's hand and piles together.
    fn belongings(&self, player: &str) -> String {
        let piles: String = self.own_piles.iter().map(|family| format!(", {family}[{player}]")).collect();
        format!("cards({player}{piles})")
    }

    /// The hands, and the piles that nobody sees.
    fn unseen(&self) -> String {
        let zones = &self.rules.zones;
        let is_hidden = |pile: &&&str| zones.families[zones.all[**pile].family].seen == Seen::Nobody;
        format!(
            "cards(players{})",
            self.piles.iter().filter(is_hidden).map(|pile| format!(", {pile}")).collect::<String>()
        )
    }

    fn sums_over(&self, cards: &str) -> Vec<String> {
        let item = &self.item;
        let sums = self.numbers_of(item).into_iter().map(|number| format!("sum {item} in {cards} of {number}"));
        [format!("count({cards})")].into_iter().chain(sums).collect()
    }

    fn kinds_among(&self, cards: &str) -> Vec<String> {
        let few = self.text_fields.iter().filter(|(_, values)| values.len() <= 6);
        let pairs = few.flat_map(|(field, values)| values.iter().map(move |value| (field, value)));
        let item = &self.item;
        pairs
            .map(|(field, value)| format!("count {item} in {cards} where {item}.{field} == {}", quote(value)))
            .collect()
    }

    fn about_a_player(&self, player: &str) -> Vec<String> {
        let mut asked = vec![format!("points({player})"), format!("count({player})")];
        asked.extend(self.counters(false).map(|counter| format!("{counter}[{player}]")));
        asked.extend(self.definitions[1].iter().map(|function| format!("{function}({player})")));
        asked
    }

    fn about_the_position(&self) -> Vec<String> {
        let mut asked: Vec<String> = self.definitions[0].iter().map(|name| (*name).to_owned()).collect();
        for (name, kinds) in self.variables() {
            match kinds {
                Kinds::ZONE => asked.extend([format!("{name} == me"), format!("{name} in team(me)")]),
                Kinds::CARD => asked.extend(self.numbers_of(name).into_iter().chain([format!("exists({name})")])),
                Kinds::LIST => asked.push(format!("count({name})")),
                _ => asked.push(name.to_owned()),
            }
        }
        for player in ["me", "after(me)"] {
            asked.extend(self.about_a_player(player));
            asked.extend(self.sums_over(&self.belongings(player)));
        }
        asked.extend(self.kinds_among(&self.belongings("me")));
        asked.extend(self.sums_over("me"));
        asked.extend(self.kinds_among("me"));
        asked.extend(self.piles.iter().flat_map(|pile| self.sums_over(pile)));
        for family in &self.own_piles {
            asked.extend(["me", "after(me)"].iter().flat_map(|player| self.sums_over(&format!("{family}[{player}]"))));
        }
        let zones = &self.rules.zones;
        for (name, &family) in
            zones.family_names.iter().filter(|(name, _)| is_plain(name) && !self.own_piles.contains(&name.as_str()))
        {
            asked.push(format!("count {0} in {name} where empty({0})", self.item));
            if let [(_, values)] = &zones.families[family].axes[..]
                && values.len() <= MOST_PILES
            {
                let indices = values.iter().filter_map(|&value| literal(self.rules, value));
                asked.extend(indices.map(|index| format!("count({name}[{index}])")));
            }
        }
        asked
    }

    fn about_a_move(&self, form: &OptionForm) -> Vec<String> {
        let mut asked = Vec::new();
        let parameters = || form.parameters.iter().filter(|(name, _)| is_plain(name));
        for (name, of) in parameters() {
            match of.own.kinds {
                Kinds::CARD => asked.extend(self.about_a_card(name)),
                Kinds::ZONE => {
                    asked.extend([format!("{name} == me"), format!("{name} in team(me)")]);
                    asked.extend(
                        [self.about_a_player(name), self.sums_over(name), self.numbers_of(&format!("top({name})"))]
                            .concat(),
                    );
                }
                Kinds::LIST => asked.extend([self.sums_over(name), self.kinds_among(name)].concat()),
                _ => asked.extend(self.about_a_value(name)),
            }
            for (other, _) in parameters().filter(|(other, _)| other != name) {
                asked.extend(self.comparisons(name, other));
            }
        }
        form.written.iter().for_each(|&option| changes(self.table.tree.node(option), &mut asked));
        asked
    }

    fn about_a_value(&self, value: &str) -> Vec<String> {
        let (item, mut asked) = (&self.item, vec![value.to_owned()]);
        asked.extend(self.definitions[1].iter().map(|function| format!("{function}({value})")));
        asked.extend(self.variables().map(|(variable, _)| format!("{value} == {variable}")));
        for field in self.text_fields.iter().map(|(field, _)| field).chain(&self.number_fields) {
            asked.push(format!("count {item} in me where {item}.{field} == {value}"));
        }
        asked
    }

    fn about_a_card(&self, card: &str) -> Vec<String> {
        let (item, mut asked) = (&self.item, vec![card.to_owned()]);
        asked.extend(self.numbers_of(card));
        asked.extend(self.counters(true).map(|counter| format!("{counter}[{card}]")));
        asked.push(format!("count(owner({card}))"));
        asked.push(format!("count {item} in {} where {item} == {card}", self.belongings("me")));
        // How the card stands among those that are still to come.
        let to_come =
            |condition: String| format!("count {item} in {} where not {item} in me and {condition}", self.unseen());
        for function in &self.definitions[2] {
            asked.extend([format!("{function}({item}, {card})"), format!("{function}({card}, {item})")].map(to_come));
            asked.push(format!("count {item} in me where {function}({card}, {item})"));
        }
        for (field, _) in &self.text_fields {
            asked.push(to_come(format!("{item}.{field} == {card}.{field}")));
            asked.extend([format!("{card}.{field}"), format!("ordinal({card}.{field})")]);
            asked.push(format!("count {item} in me where {item}.{field} == {card}.{field}"));
            asked.extend(self.variables().map(|(variable, _)| format!("{card}.{field} == {variable}")));
        }
        for (variable, kinds) in self.variables() {
            if kinds == Kinds::CARD {
                asked.extend(self.comparisons(card, variable));
            }
        }
        asked.extend(self.piles.iter().flat_map(|pile| self.comparisons(card, &format!("top({pile})"))));
        asked
    }

    fn comparisons(&self, one: &str, other: &str) -> Vec<String> {
        let relations = self.definitions[2].iter().map(|function| format!("{function}({one}, {other})"));
        let alike = self.text_fields.iter().map(|(field, _)| format!("{one}.{field} == {other}.{field}"));
        let numbers = self.numbers_of(one).into_iter().zip(self.numbers_of(other));
        relations.chain(alike).chain(numbers.map(|(ours, theirs)| format!("{ours} - {theirs}"))).collect()
    }
}

/// What an option's plan sets variables to, scores and branches by.
fn changes(plan: Node<'_>, asked: &mut Vec<String>) {
    let plan = plan.expanded();
    match plan.kind() {
        "set" | "score" => asked.push(value_as_text(plan.at("value"))),
        "if" => asked.push(value_as_text(plan.at("condition").expanded())),
        _ => {}
    }
    let inner = ["then", "else"].into_iter().filter_map(|key| plan.get(key)).chain(plan.at("plans").items());
    inner.filter(|inner| inner.expanded().kind() != "option").for_each(|inner| changes(inner, asked));
}

/// A number or a text of the rules, as it is written.
fn literal(rules: &Rules, value: Value) -> Option<String> {
    rules.pool.as_text(value).map(quote).or_else(|| value.is_integer().then(|| value.0.to_string()))
}
