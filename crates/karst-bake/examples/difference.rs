//! For `bench/bake.py`: how far one bake is from another of the same level, which has no normal maps.

use karst_assets::level::Bake;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut levels: Vec<Vec<f32>> = Vec::new();
    for path in std::env::args().skip(1) {
        let lightmap = Bake::decode(&std::fs::read(path)?)?.lightmap;
        // Every other layer holds cuts.
        let light = lightmap.texels.chunks((lightmap.size[0] * lightmap.size[1]) as usize).step_by(2);
        levels.push(light.flatten().map(|texel| texel.get().element_sum()).collect());
    }
    let [own, reference] = &levels[..] else { return Err("usage: difference BAKE REFERENCE".into()) };
    let lit = || own.iter().zip(reference).filter(|(_, reference)| **reference > 0.0);
    let mut sorted: Vec<f32> = lit().map(|(_, reference)| *reference).collect();
    sorted.sort_by(f32::total_cmp);
    let floor = 0.05 * sorted[sorted.len() / 2];
    let squares: f64 =
        lit().map(|(own, reference)| f64::from((own - reference) / (reference + floor)).powi(2)).sum();
    println!("{{\"error\": {}, \"texels\": {}}}", (squares / sorted.len() as f64).sqrt(), sorted.len());
    Ok(())
}
