//! The hollows of a cube, and where each comes out on its sides.

/// More are taken as one.
pub(super) const MOST_HOLLOWS: usize = 16;

/// For each side of the cube, a bit for each of its 8 × 8 squares that one hollow opens on.
pub type Openings = [u64; 6];

/// The squares that some cells of a row are in.
fn squares(bits: u32) -> u64 {
    (0..8).fold(0, |all, square| all | u64::from(bits >> (4 * square) & 15 != 0) << square)
}

fn root(parents: &mut [usize], mut own: usize) -> usize {
    while parents[own] != own {
        parents[own] = parents[parents[own]];
        own = parents[own];
    }
    own
}

/// `open` has a word for each row along X, by y and then z.
pub(super) fn openings(open: &[u32; 1024]) -> Vec<Openings> {
    let (mut runs, mut parents, mut starts): (Vec<(usize, u32)>, Vec<usize>, _) =
        (Vec::new(), Vec::new(), [0; 1025]);
    for (row, &(mut rest)) in open.iter().enumerate() {
        while rest != 0 {
            // Adding its lowest bit carries through the lowest run.
            let (bits, own) = (rest & !rest.wrapping_add(rest & rest.wrapping_neg()), runs.len());
            rest &= !bits;
            runs.push((row, bits));
            parents.push(own);
            let neighbours = [(row % 32 > 0).then(|| row - 1), row.checked_sub(32)].into_iter().flatten();
            for other in neighbours
                .flat_map(|row| starts[row]..starts[row + 1])
                .filter(|other| runs[*other].1 & bits != 0)
            {
                let [a, b] = [own, other].map(|own| root(&mut parents, own));
                parents[a.max(b)] = a.min(b);
            }
        }
        starts[row + 1] = runs.len();
    }
    let (mut roots, mut all): (Vec<usize>, Vec<Openings>) = Default::default();
    for (own, (row, bits)) in runs.into_iter().enumerate() {
        let (y, z) = (row / 32, row % 32);
        let end = |bit: u32| u64::from(bits >> bit & 1) << (y / 4 * 8 + z / 4);
        let side = |is_there: bool, along: usize| if is_there { squares(bits) << (along / 4 * 8) } else { 0 };
        let sides = [end(31), end(0), side(y == 31, z), side(y == 0, z), side(z == 31, y), side(z == 0, y)];
        if sides != [0; 6] {
            let root = root(&mut parents, own);
            let hollow =
                roots.iter().position(|own| *own == root).unwrap_or(roots.len().min(MOST_HOLLOWS - 1));
            if hollow == roots.len() {
                roots.push(root);
                all.push([0; 6]);
            }
            all[hollow].iter_mut().zip(sides).for_each(|(own, side)| *own |= side);
        }
    }
    all
}
