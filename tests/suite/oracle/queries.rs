//! Going through lists.

use std::cmp::Ordering;

use super::{
    Evaluated, Json, kind,
    names::Scope,
    position::Position,
    value::{Value, calculate},
};

impl<'r> Position<'r> {
    /// The items of a query, a `for` or a parameter that meet its condition, each with the scope that names it.
    pub fn selected(&self, binder: &'r Json, scope: &Scope<'r>) -> Evaluated<Vec<(Value, Scope<'r>)>> {
        let mut found = Vec::new();
        for item in self.contents(&self.reference(&binder["in"], scope)?)? {
            let inner = scope.with(&binder["name"], item.clone());
            if self.allows(binder, &inner)? {
                found.push((item, inner));
            }
        }
        Ok(found)
    }

    pub fn query(&self, query: &'r Json, scope: &Scope<'r>) -> Evaluated<Value> {
        Ok(match kind(query) {
            "some" => Value::Boolean(self.seek(query, scope, true)?.is_some()),
            "none" => Value::Boolean(self.seek(query, scope, true)?.is_none()),
            "every" => Value::Boolean(self.seek(query, scope, false)?.is_none()),
            "first" => self.seek(query, scope, true)?.into(),
            "tally" => Value::count(self.selected(query, scope)?.len()),
            "each" => Value::List(self.measured(query, scope)?.into_iter().map(|(_, measure)| measure).collect()),
            "sum" => {
                let parts = self.measured(query, scope)?.into_iter().map(|(_, measure)| measure).filter(Value::exists);
                calculate("add", &[Value::count(0)].into_iter().chain(parts).collect::<Vec<_>>())?
            }
            "least" => self.extreme(query, scope, Ordering::Less)?,
            "greatest" => self.extreme(query, scope, Ordering::Greater)?,
            "sort" => {
                let mut keyed = Vec::new();
                for (item, measure) in self.measured(query, scope)? {
                    keyed.push((if measure.order().is_some() { measure.ordinal()? } else { measure }.number()?, item));
                }
                keyed.sort_by_key(|&(key, _)| (key.is_none(), key));
                Value::List(keyed.into_iter().map(|(_, item)| item).collect())
            }
            "run" => self.runs(query, scope)?,
            other => panic!("the oracle lacks the query {other}"),
        })
    }

    /// The first item for which the condition comes out as wanted. It is not asked of any later one.
    fn seek(&self, query: &'r Json, scope: &Scope<'r>, wanted: bool) -> Evaluated<Option<Value>> {
        for item in self.contents(&self.reference(&query["in"], scope)?)? {
            if self.allows(query, &scope.with(&query["name"], item.clone()))? == wanted {
                return Ok(Some(item));
            }
        }
        Ok(None)
    }

    /// Each selected item with the query's value for it, which is the item itself if the query gives none.
    fn measured(&self, query: &'r Json, scope: &Scope<'r>) -> Evaluated<Vec<(Value, Value)>> {
        let measure = |(item, inner): (Value, Scope<'r>)| match query.get("value") {
            Some(term) => Ok((item, self.value(term, &inner)?)),
            None => Ok((item.clone(), item)),
        };
        self.selected(query, scope)?.into_iter().map(measure).collect()
    }

    fn extreme(&self, query: &'r Json, scope: &Scope<'r>, better: Ordering) -> Evaluated<Value> {
        let (mut best, mut record) = (Value::Missing, Value::Missing);
        for (item, measure) in self.measured(query, scope)? {
            let measure = if measure.order().is_some() { measure.ordinal()? } else { measure };
            if measure.exists() && measure.compare(&record)?.is_none_or(|found| found == better) {
                (best, record) = (item, measure);
            }
        }
        Ok(best)
    }

    fn runs(&self, query: &'r Json, scope: &Scope<'r>) -> Evaluated<Value> {
        let mut found = Vec::new();
        for pile in self.several_piles(&self.reference(&query["in"], scope)?)? {
            let cards = &self.piles[pile];
            let mut start = cards.len().saturating_sub(1);
            while start > 0 {
                let pair = scope.with(&query["name"], cards[start].into()).with(&query["on"], cards[start - 1].into());
                if !self.allows(query, &pair)? {
                    break;
                }
                start -= 1;
            }
            found.extend(cards[start..].iter().copied().map(Value::Card));
        }
        Ok(Value::List(found))
    }
}
