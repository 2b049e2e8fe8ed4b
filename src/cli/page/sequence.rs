//! Lists of numbers, and the edits that change them.

use serde::Serialize;

/// In which list, at which position, how many items leave, and the items that come in.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Edit(usize, usize, usize, Vec<u32>);

impl Edit {
    pub fn new(list: usize, at: usize, leaving: usize, coming: Vec<u32>) -> Self {
        Self(list, at, leaving, coming)
    }

    /// Replaces the items from `start` on, and gives the smallest single edit that does so. It depends only
    /// on the list before and after, so it tells nothing of where among hidden cards something happened.
    pub fn replace(list: usize, items: &mut Vec<u32>, start: usize, new: &[u32]) -> Option<Self> {
        let same = |(old, new): &(&u32, &u32)| old == new;
        let head = items[start..].iter().zip(new).take_while(same).count();
        let (at, new) = (start + head, &new[head..]);
        let tail = items[at..].iter().rev().zip(new.iter().rev()).take_while(same).count();
        let (end, coming) = (items.len() - tail, &new[..new.len() - tail]);
        items.splice(at..end, coming.iter().copied());
        (at < end || !coming.is_empty()).then(|| Self(list, at, end - at, coming.to_vec()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_leaves_out_what_stays_at_either_end() {
        let mut items = vec![1, 2, 3, 4];
        assert_eq!(Edit::replace(7, &mut items, 1, &[2, 8, 9, 4]), Some(Edit(7, 2, 1, vec![8, 9])));
        assert_eq!(items, [1, 2, 8, 9, 4]);
        assert_eq!(Edit::replace(7, &mut items, 3, &[9, 4]), None);
    }

    #[test]
    fn an_edit_among_equal_items_does_not_depend_on_the_start() {
        for start in 0..3 {
            assert_eq!(Edit::replace(0, &mut vec![0; 3], start, &vec![0; 2 - start]), Some(Edit(0, 2, 1, vec![])));
        }
    }
}
