//! Syntax errors, in the author's words.

use super::Rule;
use crate::model::{Code, Problem, Span, quoted};

const DECLARATIONS: [&str; 23] = [
    "team",
    "card",
    "house",
    "players",
    "player",
    "hands",
    "piles",
    "var",
    "let",
    "plan",
    "include",
    "deck",
    "order",
    "setting",
    "test",
    "invariant",
    "advice",
    "charge",
    "strategy",
    "measure",
    "title",
    "description",
    "layout",
];
const PLANS: [&str; 27] = [
    "on",
    "gives",
    "tell",
    "create",
    "destroy",
    "pick",
    "show",
    "if",
    "option",
    "choose",
    "for",
    "while",
    "let",
    "move",
    "exchange",
    "shuffle",
    "turn",
    "score",
    "say",
    "win",
    "lose",
    "draw",
    "require",
    "ask",
    "perform",
    "again",
    "otherwise",
];

/// What a `wanted_…` rule stands for; nothing for any other rule.
pub fn wanted(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::wanted_advice => "advice or `}`",
        Rule::wanted_ruling => "`prefer`, `avoid`, `weigh` or `}`",
        Rule::wanted_as => "`as`",
        Rule::wanted_at_random => "`at random`",
        Rule::wanted_code_point => "`code point`",
        Rule::wanted_event => "an event's name",
        Rule::wanted_family => "`]`",
        Rule::wanted_range => "a range, such as `1..seats`,",
        Rule::wanted_result => "`;` and the value that uses this `let`",
        Rule::wanted_before => "`before`",
        Rule::wanted_bracket => "`,` or `]`",
        Rule::wanted_by => "`by`",
        Rule::wanted_card => "a card",
        Rule::wanted_colon => "`:`",
        Rule::wanted_condition => "a condition",
        Rule::wanted_declaration => "a declaration, such as `card` or `house`,",
        Rule::wanted_else => "`else`",
        Rule::wanted_end => "the end of the condition",
        Rule::wanted_equals => "`=`",
        Rule::wanted_face => "`face up` or `face down`",
        Rule::wanted_field => "a field or a closing bracket",
        Rule::wanted_field_name => "a field's name",
        Rule::wanted_holds => "`holds`",
        Rule::wanted_in => "`in`",
        Rule::wanted_name => "a name",
        Rule::wanted_of => "`of`",
        Rule::wanted_open_brace => "`{`",
        Rule::wanted_parenthesis => "`,` or `)`",
        Rule::wanted_per => "`per`",
        Rule::wanted_pile => "a pile, a player or a list",
        Rule::wanted_plan => "a plan",
        Rule::wanted_plan_or_brace => "a plan or `}`",
        Rule::wanted_player => "a player",
        Rule::wanted_quote => "a closing `\"`",
        Rule::wanted_then => "`then`",
        Rule::wanted_to => "`to`",
        Rule::wanted_value => "a value",
        Rule::wanted_when => "`when`",
        Rule::wanted_with => "`with`",
        _ => return None,
    })
}

/// Words the mistake at `position` in `text`. `locate` turns a range of `text` into a span.
pub fn complain(rule: Rule, text: &str, position: usize, locate: impl Fn(usize, usize) -> Span) -> Problem {
    let (before, after) = text.split_at(position);
    let is_letter = |character: char| character.is_alphanumeric() || character == '_' || character == '-';
    let length = match after.find(|character| !is_letter(character)) {
        Some(0) => after.chars().next().filter(|&character| character != '\n').map_or(0, char::len_utf8),
        length => length.unwrap_or(after.len()),
    };
    let (found, rest) = after.split_at(length);
    let last_line = before.trim_end().lines().next_back().filter(|line| !line.contains('#') && !line.contains("//"));
    let previous = last_line.and_then(|line| line.split_whitespace().next_back());
    let previous = previous.map(|word| word.rsplit(['(', '[']).next().filter(|end| !end.is_empty()).unwrap_or(word));
    let wanted = wanted(rule).unwrap_or_default();
    let message = match previous.filter(|_| rule != Rule::wanted_declaration) {
        _ if rule == Rule::wanted_quote => format!("expected {wanted} before the end of the line"),
        Some(word) => format!("expected {wanted} after {}", quoted(word)),
        None => format!("expected {}", wanted.trim_end_matches(',')),
    };
    // At the end of the text, the last thing written is more use than an empty line.
    let span = if after.is_empty() {
        locate(before.trim_end().len(), before.trim_end().len())
    } else {
        locate(position, position + length)
    };
    let problem = Problem::new(Code::Syntax, span, message);
    let next_word = rest.split_whitespace().next().unwrap_or_default();
    match rule {
        _ if found.starts_with(['“', '”', '‘', '’', '\'']) => {
            problem.help("text goes in straight double quotes")
        }
        _ if found == "&" || found == "|" || found == "!" => {
            problem.help("conditions are joined with `and`, `or` and `not`")
        }
        Rule::wanted_declaration if found == "{" && previous.is_none() => problem.help("a table in JSON ends in .json"),
        Rule::wanted_colon if last_line.is_some_and(follows_a_value) => {
            problem.help("text of several words goes in double quotes")
        }
        Rule::wanted_plan_or_brace if after.is_empty() || (DECLARATIONS.contains(&found) && before.ends_with('\n')) => {
            problem.help("is a `}` missing before this?")
        }
        _ if !found.starts_with(char::is_alphanumeric) => problem,
        Rule::wanted_plan | Rule::wanted_plan_or_brace if matches!(next_word, "+=" | "-=") => {
            problem.help(format!("write `{found} = {found} {} …`", &next_word[..1]))
        }
        Rule::wanted_plan | Rule::wanted_plan_or_brace if strsim::osa_distance(next_word, "tricks") <= 2 => {
            problem.help(format!("did you mean `{found} tricks`?"))
        }
        Rule::wanted_plan | Rule::wanted_plan_or_brace if rest.split_whitespace().nth(1) == Some("tricks") => {
            problem.help(format!("a computed party goes in parentheses: `({found}{next_word}) tricks`"))
        }
        Rule::wanted_plan | Rule::wanted_plan_or_brace => problem.suggest(found, PLANS),
        Rule::wanted_declaration if DECLARATIONS.iter().any(|word| strsim::osa_distance(found, word) <= 2) => {
            problem.suggest(found, DECLARATIONS)
        }
        Rule::wanted_declaration if previous.is_some() && !before.trim_end_matches(' ').ends_with('\n') => {
            problem.help("the items of a list are separated by commas")
        }
        Rule::wanted_declaration => problem.suggest(found, DECLARATIONS),
        Rule::wanted_ruling => problem.suggest(found, ["prefer", "avoid", "weigh"]),
        Rule::wanted_advice => {
            problem.suggest(found, ["safe", "skip", "rush", "doubt", "alike", "fluid", "cost", "detour", "hopeless"])
        }
        _ => problem,
    }
}

/// Whether a line ends like `name: The Hermit`, whose last word is read as the next field's name.
fn follows_a_value(line: &str) -> bool {
    let mut words = line.split_whitespace().rev().skip(1);
    words.next().is_some_and(|value| !value.ends_with([',', '"'])) && words.next().is_some_and(|key| key.ends_with(':'))
}
