//! The nodes that a search has yet to expand.

use std::{cmp::Reverse, collections::BinaryHeap};

use crate::model::OrderedMap;

/// Expansions at one cost for each point of penalty.
const PATIENCE: i64 = 8;

#[derive(Default)]
struct Bucket {
    nodes: Vec<u32>,
    served: i64,
}

/// Gives the node of least cost and, among equals, the latest. But a cost that has been tried many times
/// counts as higher, so that a dead end that looks good cannot hold the search for ever.
#[derive(Default)]
pub struct Frontier {
    buckets: OrderedMap<i64, Bucket>,
    /// The buckets that have nodes, by their cost with its penalty.
    order: BinaryHeap<Reverse<(i64, usize)>>,
    count: usize,
}

fn priority(cost: i64, served: i64) -> i64 {
    cost.saturating_add(served / PATIENCE)
}

impl Frontier {
    #[inline]
    pub fn push(&mut self, cost: i64, node: u32) {
        let entry = self.buckets.entry(cost);
        let (index, bucket) = (entry.index(), entry.or_default());
        if bucket.nodes.is_empty() {
            self.order.push(Reverse((priority(cost, bucket.served), index)));
        }
        bucket.nodes.push(node);
        self.count += 1;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        let Reverse((_, index)) = self.order.pop()?;
        let (&cost, bucket) = self.buckets.get_index_mut(index)?;
        bucket.served += 1;
        self.count -= 1;
        if bucket.nodes.len() > 1 {
            self.order.push(Reverse((priority(cost, bucket.served), index)));
        }
        bucket.nodes.pop()
    }

    pub fn bytes(&self) -> usize {
        6 * self.count + 100 * self.buckets.len()
    }
}
