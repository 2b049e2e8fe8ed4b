//! The plans that change the position.

use coupes::Ending;

use super::{
    Evaluated, Fault, Json, Stream,
    control::Halt,
    items, kind,
    names::Scope,
    position::Position,
    text,
    value::{ARITHMETIC, Card, Value, calculate},
};

impl<'r> Position<'r> {
    /// Performs a plan that holds no other, and says if the plans around it cannot simply go on.
    pub fn act(&mut self, plan: &'r Json, scope: &Scope<'r>) -> Evaluated<Option<Halt>> {
        match kind(plan) {
            "require" => return Ok((!self.allows(plan, scope)?).then_some(Halt::Failure)),
            "transfer" => return self.transfer(plan, scope),
            "shuffle" => return self.shuffle(plan, scope).map(|()| Some(Halt::Chance)),
            "win" => return self.end(Ending::Won, Some(self.player(plan, "value", scope)?)),
            "lose" => {
                let losers = plan.get("value").map(|losers| self.reference(losers, scope)).transpose()?;
                return self.end(Ending::Lost, losers);
            }
            "draw" => return self.end(Ending::Drawn, None),
            "trick" => {
                if self.allows(plan, scope)? {
                    self.trick(plan, &plan["counterparty"], scope)?;
                }
            }
            "counterpartySelectTrick" => {
                self.trick(plan, &plan["counterparty"][usize::from(!self.allows(plan, scope)?)], scope)?;
            }
            "move" => {
                let cards = self.named_cards(&self.reference(&plan["cards"], scope)?)?;
                self.deliver(plan, &cards, self.pile(&self.reference(&plan["to"], scope)?)?);
            }
            "flip" => {
                let named = self.reference(&plan["cards"], scope)?;
                for card in if named.exists() { self.named_cards(&named)? } else { Vec::new() } {
                    self.turn(card, plan["face"] == "up");
                }
            }
            "exchange" => self.exchange(&self.values(items(&plan["parameters"]), scope)?)?,
            "set" => self.assign(plan, scope)?,
            "score" => {
                let (points, named) = (self.value(&plan["value"], scope)?, self.player(plan, "player", scope)?);
                for player in if let Value::List(players) = named { players } else { vec![named] } {
                    let seat = self.seat(self.pile(&player)?)?;
                    if points.number()?.is_some_and(|points| !points.is_zero()) {
                        let total = calculate("add", &[self.scores[seat].into(), points.clone()])?;
                        self.scores[seat] = total.number()?.unwrap();
                        self.acted = true;
                    }
                }
            }
            "create" => {
                let model = self.reference(&plan["value"], scope)?.card()?.ok_or(Fault("expected a card"))?;
                let card = self.create(model.definition, self.pile(&self.reference(&plan["in"], scope)?)?);
                self.turn(card, plan["face"] != "down");
                self.acted = true;
            }
            "destroy" => self.several_cards(&plan["cards"], scope)?.into_iter().for_each(|card| self.destroy(card)),
            "on" | "gives" => {}
            "say" | "show" => {
                self.values(items(&plan["parameters"]), scope)?;
                plan.get("cards").map(|_| self.several_cards(&plan["cards"], scope)).transpose()?;
                plan.get("to").map(|players| self.reference(players, scope)).transpose()?;
                self.acted |= kind(plan) == "show" || plan.get("to").is_some();
            }
            "again" => self.again = plan.get("card").map_or(self.house.current(), |id| self.rules.definition(id)),
            other => panic!("the oracle lacks the plan {other}"),
        }
        Ok(None)
    }

    /// The player under a key, or else the one in `turn`, or else the only one.
    pub fn player(&self, plan: &'r Json, key: &str, scope: &Scope<'r>) -> Evaluated<Value> {
        match plan.get(key) {
            Some(player) => self.reference(player, scope),
            None => Ok(self.variable("turn").cloned().or((self.rules.seats == 1).then_some(Value::Pile(0))).into()),
        }
    }

    fn seat(&self, pile: usize) -> Evaluated<usize> {
        if pile < self.rules.seats { Ok(pile) } else { Err(Fault("expected a player")) }
    }

    fn assign(&mut self, plan: &'r Json, scope: &Scope<'r>) -> Evaluated<()> {
        let (name, index) = (text(&plan["name"]), plan.get("index").map(|index| self.value(index, scope)).transpose()?);
        let value = self.value(&plan["value"], scope)?;
        match index {
            Some(index) if self.rules.table["indexed"].get(name).is_none() => {
                let mut list = self.contents(self.variable(name).unwrap())?;
                let place = index.whole()?.and_then(|number| usize::try_from(number - 1).ok());
                *place.and_then(|place| list.get_mut(place)).ok_or(Fault("the list has no such item"))? = value;
                self.set(name, Value::List(list))
            }
            _ if !value.exists() && self.loses(name, &plan["value"], scope, false)? => {
                Err(Fault("this would store a missing value"))
            }
            Some(index) => self.set_counter(name, &index, value),
            None => self.set(name, value),
        }
    }

    /// A card, or the cards of a list, of a pile or of several. Any that is missing is passed over.
    pub fn several_cards(&self, term: &'r Json, scope: &Scope<'r>) -> Evaluated<Vec<Card>> {
        let (named, mut cards) = (self.reference(term, scope)?, Vec::new());
        for item in if let Value::List(items) = named { items } else { vec![named] } {
            match item {
                Value::Pile(pile) => cards.extend(&self.piles[pile]),
                other => cards.extend(other.card()?),
            }
        }
        Ok(cards)
    }

    pub fn set(&mut self, name: &str, value: Value) -> Evaluated<()> {
        let number = self.variables.iter().position(|variable| variable.name == name).unwrap();
        if self.variables[number].holds_players && value.exists() {
            self.seat(self.pile(&value)?)?;
        }
        self.variables[number].value = value;
        self.acted = true;
        Ok(())
    }

    /// Whether a term that came out missing is arithmetic on a field that a card lacks, or on the variable's own total.
    fn loses(&self, variable: &str, term: &'r Json, scope: &Scope<'r>, is_operand: bool) -> Evaluated<bool> {
        let name = text(&term["name"]);
        Ok(match kind(term) {
            operation if ARITHMETIC.contains(&operation) => {
                let operands = items(&term["parameters"]).iter().map(|term| self.loses(variable, term, scope, true));
                operands.collect::<Evaluated<Vec<bool>>>()?.contains(&true)
            }
            "conditional" => self.loses(variable, self.branch(term, scope)?, scope, is_operand)?,
            "call" if !scope.is_inside(name) && self.rules.table["definitions"].get(name).is_some() => {
                let (body, inner) = self.enter(term, scope)?;
                self.loses(variable, body, &inner, is_operand)?
            }
            "name" => match self.stands_for(name, scope) {
                Some((term, scope)) => self.loses(variable, term, &scope, is_operand)?,
                None => is_operand && name == variable && !scope.has(name) && self.name(name, scope)?.exists(),
            },
            "suit" | "rank" | "field" if is_operand && !self.rules.gives(text(&term["path"])) => {
                matches!(self.reference(&term["value"], scope)?, Value::Card(_)) && !self.field(term, scope)?.exists()
            }
            _ => false,
        })
    }

    /// One card, or those of a list or pile. Each must lie somewhere.
    fn named_cards(&self, value: &Value) -> Evaluated<Vec<Card>> {
        let is_several = matches!(value, Value::List(_) | Value::Pile(_));
        let items = if is_several { self.contents(value)? } else { vec![value.clone()] };
        items.iter().map(|item| self.lying(item)).collect()
    }

    /// Lays cards at the end of a pile that a plan names, and facing as it says.
    fn deliver(&mut self, plan: &Json, cards: &[Card], pile: usize) {
        if let Some(face) = plan.get("face") {
            cards.iter().for_each(|card| self.turn(*card, face == "up"));
        }
        self.carry_all(cards, pile, plan["toBottom"] == true);
    }

    fn transfer(&mut self, plan: &'r Json, scope: &Scope<'r>) -> Evaluated<Option<Halt>> {
        let from = self.pile(&self.reference(&plan["from"], scope)?)?;
        let (held, from_bottom) = (self.piles[from].len(), plan["fromBottom"] == true);
        let wanted = match plan.get("count") {
            Some(count) => self.value(count, scope)?.whole()?.and_then(|count| usize::try_from(count).ok()),
            None => Some(held),
        };
        let wanted = wanted.ok_or(Fault("expected a whole number of cards"))?;
        if wanted > held && plan["upTo"] != true {
            return Ok(Some(Halt::Failure));
        }
        let (count, destination) = (wanted.min(held), self.reference(&plan["to"], scope)?);
        if let Value::List(piles) = &destination {
            let piles: Vec<usize> = piles.iter().map(|pile| self.pile(pile)).collect::<Evaluated<_>>()?;
            if piles.is_empty() {
                return Err(Fault("no piles to deal to"));
            }
            for pile in piles.into_iter().cycle().take(count) {
                let card = if from_bottom { self.piles[from].first() } else { self.piles[from].last() };
                self.deliver(plan, &[*card.unwrap()], pile);
            }
            return Ok(None);
        }
        let to = self.pile(&destination)?;
        let mut block = self.piles[from][if from_bottom { 0..count } else { held - count..held }].to_vec();
        // One by one, cards that are taken from the same end as they go to come out reversed, unless they go back.
        if plan["oneByOne"] == true && from_bottom == (plan["toBottom"] == true) && from != to {
            block.reverse();
        }
        self.deliver(plan, &block, to);
        Ok(None)
    }

    fn exchange(&mut self, sides: &[Value]) -> Evaluated<()> {
        if let Value::Pile(first) = sides[0] {
            let second = self.pile(&sides[1])?;
            if first == second {
                return Ok(());
            }
            let (ours, theirs) = (self.piles[first].clone(), self.piles[second].clone());
            self.carry_all(&ours, second, false);
            self.carry_all(&theirs, first, false);
            return Ok(());
        }
        let mut cards = [self.lying(&sides[0])?, self.lying(&sides[1])?];
        // Within one pile the lower card goes first, so that the other's place is still right.
        cards.sort_by_key(|card| self.find(*card));
        let [lower, upper] = cards.map(|card| self.find(card).unwrap());
        self.carry(cards[0], upper.0, upper.1);
        self.carry(cards[1], lower.0, lower.1);
        Ok(())
    }

    fn shuffle(&mut self, plan: &'r Json, scope: &Scope<'r>) -> Evaluated<()> {
        let pile = self.pile(&self.reference(&plan["value"], scope)?)?;
        if self.rules.piles[pile].sorted {
            return Err(Fault("a sorted pile cannot be shuffled"));
        }
        let (cards, mut stream) = (&mut self.piles[pile], Stream::of_shuffles(self.seed, self.draws));
        for last in (0..cards.len()).rev() {
            cards.swap(last, stream.below(last + 1));
        }
        self.draws += cards.len().max(1) as u64;
        self.acted = true;
        Ok(())
    }

    fn trick(&mut self, plan: &'r Json, counterparty: &'r Json, scope: &Scope<'r>) -> Evaluated<()> {
        let side = |term: &'r Json| {
            let is_house = term.is_null() || term == "house";
            if is_house { Ok(None) } else { self.pile(&self.reference(term, scope)?).map(Some) }
        };
        let (party, counterparty) = (side(&plan["party"])?, side(counterparty)?);
        if party == counterparty {
            return Err(Fault("nobody tricks themselves"));
        }
        let definitions = match counterparty {
            Some(pile) => self.piles[pile].iter().map(|card| card.definition).collect(),
            None => self.house.flattened(),
        };
        self.acted |= party.is_none() || !Vec::is_empty(&definitions);
        match (party, counterparty.filter(|_| plan["mode"] == "move")) {
            (None, None) => self.house.trick(definitions),
            (None, Some(from)) => {
                self.house.trick(definitions);
                std::mem::take(&mut self.piles[from]).into_iter().for_each(|card| self.turn(card, true));
            }
            (Some(to), None) => definitions.into_iter().for_each(|definition| _ = self.create(definition, to)),
            (Some(to), Some(from)) => self.carry_all(&self.piles[from].clone(), to, false),
        }
        Ok(())
    }

    /// The players named are those who win or, in a loss, those who do not.
    fn end(&mut self, ending: Ending, named: Option<Value>) -> Evaluated<Option<Halt>> {
        let mut winners = Vec::new();
        if let Some(named) = named {
            let seats = self.several_piles(&named)?.into_iter().map(|pile| self.seat(pile));
            let seats: Vec<usize> = seats.collect::<Evaluated<_>>()?;
            winners.extend((0..self.rules.seats).filter(|seat| seats.contains(seat) == (ending == Ending::Won)));
        }
        self.outcome = Some((ending, winners));
        Ok(Some(Halt::End))
    }
}
