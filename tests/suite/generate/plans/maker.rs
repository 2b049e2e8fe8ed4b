//! Fills patterns in, as a list of choices says.

use super::patterns::{Need, PATTERNS};

pub struct Maker<'m> {
    /// The choices that are left. Once they run out each part is the simplest of its sort, so less is always simpler.
    choices: std::slice::Iter<'m, u8>,
    needs: &'m [Need],
    /// The names in scope, each with its sort.
    scope: Vec<(char, String)>,
    /// Starts each new name, so that no two parts of a table share one.
    prefix: &'m str,
    names: usize,
}

impl<'m> Maker<'m> {
    pub fn new(choices: &'m [u8], needs: &'m [Need], prefix: &'m str) -> Self {
        Self { choices: choices.iter(), needs, scope: Vec::new(), prefix, names: 0 }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.choices.next().map_or(0, |&choice| usize::from(choice) * bound / 256)
    }

    fn name(&mut self, sort: char) -> String {
        self.names += 1;
        format!("{}-{sort}{}", self.prefix, self.names)
    }

    fn part(&mut self, sort: char, depth: usize) -> String {
        let named: Vec<String> =
            self.scope.iter().filter(|(of, _)| *of == sort).map(|(_, name)| name.clone()).collect();
        if !named.is_empty() && self.below(3) > 0 {
            return named[self.below(named.len())].clone();
        }
        let is_met = |need: &Need| *need == Need::Leaf || (depth > 0 && self.needs.contains(need));
        let usable = PATTERNS.iter().filter(|(of, need, _)| *of == sort && is_met(need));
        let patterns: Vec<&str> = usable.flat_map(|(.., patterns)| *patterns).copied().collect();
        let pattern = patterns[self.below(patterns.len())];
        // What only arranges or renames other parts uses up no depth, unless it can nest.
        let nests = pattern.contains("$B") || pattern.contains("$D");
        let is_frame = matches!(sort, 'H' | 'D' | 'G') || (sort == 'B' && !nests) || pattern.len() == "$M".len();
        self.fill(pattern, if is_frame { depth } else { depth.saturating_sub(1) })
    }

    pub fn fill(&mut self, pattern: &str, depth: usize) -> String {
        let (mut pieces, outer, mut latest) = (pattern.split('$'), self.scope.len(), None);
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            match piece.chars().next().unwrap() {
                'o' => text += &self.name('o'),
                sort @ ('c' | 'p' | 'n') => text += &latest.insert((sort.to_ascii_uppercase(), self.name(sort))).1,
                '+' => self.scope.extend(latest.take()),
                '-' => self.scope.truncate(outer),
                '=' => text += &self.scope.last().unwrap().1,
                sort => text += &self.part(sort, depth),
            }
            text += &piece[1..];
        }
        self.scope.truncate(outer);
        text
    }
}
