//! Resolves teams, and plans that are for several players.

use super::{Action, Binder, Kinds, Plan, Term, resolver::Resolver};
use crate::model::{Map, Node, Problem, Span, Value, quoted};

impl<'t> Resolver<'t, '_> {
    /// Gives each seat's team. A player who is in none is a team alone.
    pub fn gather_teams(&mut self) -> Vec<Value> {
        let players = self.zones.players();
        let (mut teams, mut placed) = (vec![Value::MISSING; players], Map::<usize, Span>::default());
        for (name, members) in self.table.at("teams").members() {
            let mut seats = Vec::new();
            for member in members.items() {
                let (word, span) = (member.characters(), member.span());
                match self.zones.all.get_index_of(word).filter(|&seat| seat < players) {
                    Some(seat) if let Some(first) = placed.insert(seat, span) => {
                        self.problems.add(Problem::twice(format!("the team of {}", quoted(word)), first, span))
                    }
                    Some(seat) => seats.push(Value::zone(seat)),
                    None => {
                        self.problems.add(Problem::unknown("player", word, span, self.zones.all.keys().take(players)))
                    }
                }
            }
            let team = self.pool.list(&seats);
            seats.iter().for_each(|seat| teams[seat.index()] = team);
            self.teams.insert(name.characters(), team);
            self.needs_format_2 = true;
        }
        let own =
            |(seat, team): (usize, Value)| if team.exists() { team } else { self.pool.list(&[Value::zone(seat)]) };
        teams.into_iter().enumerate().map(own).collect()
    }

    /// For a team, or any list of players, the points are computed once and each player scores them.
    pub fn score(&mut self, node: Node<'t>) -> Action {
        let (points, span) = (self.typed(node.at("value"), Kinds::NUMBER), node.span());
        let Some(named) = node.get("player") else {
            return Action::Score { points, player: self.player_or_default(node, "player", true) };
        };
        let list = self.reference(named, "player", Kinds::ANY);
        if list.kinds() != Kinds::LIST || list.of.items.kinds.excludes(Kinds::ZONE) {
            let player = self.zone(list);
            return Action::Score { points, player: self.not_a_pile(player) };
        }
        self.needs_format_2 = true;
        let ((local, each), (item, player)) =
            (self.unnamed(points.of, points.span), self.unnamed(list.of.member(), list.span));
        let body = Plan::new(Action::Score { points: each, player: self.not_a_pile(player) }, span).into();
        let binder = Binder { item, list, condition: Term::literal(Value::TRUE, span) };
        let plans = [Action::Let { local, value: points }, Action::For { binder, body }];
        Action::Sequence { plans: plans.map(|action| Plan::new(action, span)).into() }
    }
}
