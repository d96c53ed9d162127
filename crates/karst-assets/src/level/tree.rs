//! Finds the boxes that touch another.

use karst_core::Bounds;

/// A balanced tree, in the order of a walk: each box, its item if it is a leaf, and where its subtree ends.
#[derive(Debug, Default)]
pub struct Tree(Vec<(Bounds, Option<u32>, usize)>);

impl Tree {
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let mut tree = Self::default();
        tree.add(&mut boxes.into_iter().zip(0..).collect::<Vec<_>>());
        tree
    }

    fn add(&mut self, items: &mut [(Bounds, u32)]) {
        let (index, bounds) =
            (self.0.len(), items.iter().fold(Bounds::EMPTY, |all, (own, _)| all.union(*own)));
        self.0.push((bounds, items.first().filter(|_| items.len() == 1).map(|(_, item)| *item), 0));
        if items.len() > 1 {
            let (axis, middle) = (
                Bounds::of(items.iter().map(|(own, _)| own.centre())).size().max_position(),
                items.len() / 2,
            );
            items.select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
            let (low, high) = items.split_at_mut(middle);
            self.add(low);
            self.add(high);
        }
        self.0[index].2 = self.0.len();
    }

    pub fn touching(&self, wanted: Bounds) -> impl Iterator<Item = usize> {
        let mut index = 0;
        std::iter::from_fn(move || {
            while let Some(&(bounds, item, end)) = self.0.get(index) {
                let touches = bounds.touches(wanted);
                index = if touches { index + 1 } else { end };
                if let Some(item) = item.filter(|_| touches) {
                    return Some(item as usize);
                }
            }
            None
        })
    }
}
