//! The little linear algebra that learning needs. Each sum has a fixed order, so it is the same on every platform.

/// Adds a multiple of one vector to another.
#[inline]
pub fn add_scaled(sums: &mut [f32], factor: f32, vector: &[f32]) {
    sums.iter_mut().zip(vector).for_each(|(sum, item)| *sum += factor * item);
}

pub fn dot(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// Adds a vector's products with itself to the upper half of a square matrix. Only those of its items count that are
/// from `start` on, and given.
pub fn add_square(matrix: &mut [f32], size: usize, start: usize, vector: &[f32]) {
    const NEGLIGIBLE: f32 = 1e-3;
    for (offset, &item) in vector.iter().enumerate().filter(|(_, item)| item.abs() > NEGLIGIBLE) {
        let row = start + offset;
        add_scaled(&mut matrix[row * size + row..], item, &vector[offset..]);
    }
}

/// The inverse of a symmetric matrix that has no negative direction.
pub struct Inverse {
    size: usize,
    items: Vec<f64>,
}

impl Inverse {
    /// `upper` gives the upper half. The diagonal is raised by a share of itself, so that there is an inverse.
    pub fn of(size: usize, ridge: f64, upper: impl Fn(usize, usize) -> f64) -> Self {
        let item = |at: usize| match (at / size, at % size) {
            (row, column) if row == column => upper(row, row) * (1.0 + ridge),
            (row, column) => upper(row.min(column), row.max(column)),
        };
        let mut items: Vec<f64> = (0..size * size).map(item).collect();
        for pivot in 0..size {
            // A direction in which nothing varies is left out.
            let is_flat = items[pivot * size + pivot] <= 1e-6 + 0.5 * ridge * upper(pivot, pivot);
            let factor = if is_flat { 0.0 } else { 1.0 / items[pivot * size + pivot] };
            items[pivot * size + pivot] = 1.0;
            let row: Vec<f64> = items[pivot * size..][..size].iter().map(|item| item * factor).collect();
            for others in items.chunks_mut(size) {
                let multiple = std::mem::take(&mut others[pivot]);
                others.iter_mut().zip(&row).for_each(|(item, own)| *item -= multiple * own);
            }
            items[pivot * size..][..size].copy_from_slice(&row);
        }
        Self { size, items }
    }

    pub fn times(&self, vector: &[f32]) -> Vec<f32> {
        let product =
            |row: &[f64]| row.iter().zip(vector).map(|(item, &other)| item * f64::from(other)).sum::<f64>() as f32;
        self.items.chunks(self.size.max(1)).map(product).collect()
    }

    /// How much is lost if a weight is made 0 and the others make up for it.
    pub fn cost_of_dropping(&self, number: usize, weights: &[f32]) -> f64 {
        match self.items[number * self.size + number] {
            diagonal if diagonal > 0.0 => f64::from(weights[number]).powi(2) / diagonal,
            _ => 0.0,
        }
    }

    /// Does that, and goes on as the inverse of the matrix without it.
    pub fn drop(&mut self, number: usize, weights: &mut [f32]) {
        let row = self.items[number * self.size..][..self.size].to_vec();
        if row[number] > 0.0 {
            let weight = f64::from(weights[number]);
            for ((others, other), share) in self.items.chunks_mut(self.size).zip(&mut *weights).zip(&row) {
                let share = share / row[number];
                *other -= (weight * share) as f32;
                others.iter_mut().zip(&row).for_each(|(item, own)| *item -= share * own);
            }
        }
        weights[number] = 0.0;
    }
}
