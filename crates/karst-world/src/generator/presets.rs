//! The built-in landscapes. Each has dry, walkable ground at the origin, whatever the seed.

use karst_core::terrain::Climate;

use super::{Curve, Field, Fractal, Generator, Gullies, Noise, Step, Steps};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Preset {
    Valley,
    Mountains,
    Islands,
    Flat,
}

impl Preset {
    pub const NAMED: [(&str, Self); 4] = [
        ("valley", Self::Valley),
        ("mountains", Self::Mountains),
        ("islands", Self::Islands),
        ("flat", Self::Flat),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }

    pub fn climate(self) -> Climate {
        match self {
            Self::Valley => Climate { water_level_m: Some(0.0), snow_line_m: 640.0 },
            Self::Mountains => Climate { water_level_m: None, snow_line_m: 950.0 },
            Self::Islands => Climate { water_level_m: Some(0.0), snow_line_m: 2_000.0 },
            Self::Flat => Climate { water_level_m: None, snow_line_m: 2_000.0 },
        }
    }

    pub fn generator(self, seed: u64) -> Generator {
        let mut steps = Steps::default();
        let height = match self {
            Self::Valley => steps.valley(),
            Self::Mountains => steps.mountains(),
            Self::Islands => steps.islands(),
            Self::Flat => steps.push(Step::Constant(0.0)),
        };
        let moisture = steps.push(Step::Noise(Noise { roughness: 0.62, ..smooth(520.0, 5, 0.9) }));
        Generator::new(steps, height, moisture, seed)
    }
}

fn smooth(wavelength_m: f64, octaves: u32, amplitude: f32) -> Noise {
    Noise { fractal: Fractal::Smooth, wavelength_m, octaves, roughness: 0.5, amplitude, warp_m: None }
}

fn ridged(wavelength_m: f64, octaves: u32) -> Noise {
    Noise { fractal: Fractal::Ridged, roughness: 0.42, ..smooth(wavelength_m, octaves, 0.65) }
}

impl Steps {
    /// Lakes and meadows wind along the line where a broad noise is zero; ranges rise on both sides.
    fn valley(&mut self) -> Field {
        let course = self.push(Step::Noise(Noise { roughness: 0.42, ..smooth(7_500.0, 4, 1.0) }));
        // At the origin it runs along z, with its lake to the left, so that a walk ahead stays dry.
        let along_z = self.push(Step::Ramp { at_origin: 0.075, per_m: [2.2e-4, 1.0e-5] });
        let by = self.push(Step::Spot { radius_m: 4_500.0 });
        let course = self.push(Step::Mix { a: course, b: along_z, by });
        let lakes = self.push(Step::Noise(smooth(900.0, 4, 0.06)));
        let course = self.push(Step::Add(course, lakes));
        let course = self.near_origin(course, 0.075, 400.0);

        let floor = [(0.0, -7.0), (0.03, 0.0), (0.045, 3.0), (0.11, 24.0), (0.3, 130.0), (0.9, 330.0)];
        let floor = self.mirrored_curve(course, &floor);
        let relief = self
            .mirrored_curve(course, &[(0.0, 0.0), (0.07, 0.0), (0.18, 120.0), (0.45, 760.0), (0.9, 1_300.0)]);
        let ridges = self.push(Step::Noise(ridged(2_600.0, 4)));
        let ranges = self.push(Step::Multiply(ridges, relief));
        let land = self.push(Step::Add(floor, ranges));
        self.weathered(land, 420.0, 95.0)
    }

    fn mountains(&mut self) -> Field {
        let warp_m = Some([(); 2].map(|()| self.push(Step::Noise(smooth(2_500.0, 1, 350.0)))));
        let ridges = self.push(Step::Noise(Noise { warp_m, ..ridged(7_000.0, 5) }));
        let ridges = self.near_origin(ridges, 0.3, 4_000.0);
        let land =
            self.curve(ridges, &[(0.0, 60.0), (0.3, 220.0), (0.6, 600.0), (0.9, 1_250.0), (1.3, 1_900.0)]);
        self.weathered(land, 520.0, 100.0)
    }

    fn islands(&mut self) -> Field {
        let coast = self.push(Step::Noise(smooth(1_900.0, 5, 0.8)));
        let coast = self.near_origin(coast, 0.24, 450.0);
        let land = self.curve(
            coast,
            &[(-0.6, -45.0), (0.0, -6.0), (0.12, 0.0), (0.19, 3.0), (0.35, 26.0), (0.7, 170.0), (1.2, 330.0)],
        );
        self.weathered(land, 220.0, 32.0)
    }

    /// Cuts gullies into `land`, then roughens it: a little at the shore, more on high ground.
    fn weathered(&mut self, land: Field, wavelength_m: f64, depth_m: f32) -> Field {
        let cut = self.push(Step::Gullies(land, Gullies { wavelength_m, octaves: 5, depth_m }));
        let bumps = self.push(Step::Noise(Noise { roughness: 0.44, ..smooth(90.0, 6, 1.0) }));
        let bump_height = self.curve(land, &[(1.0, 1.1), (20.0, 3.2), (250.0, 7.0), (700.0, 15.0)]);
        let bumps = self.push(Step::Multiply(bumps, bump_height));
        self.push(Step::Add(cut, bumps))
    }

    fn curve(&mut self, input: Field, points: &[(f32, f32)]) -> Field {
        self.push(Step::Curve(input, Curve::through(points)))
    }

    /// A curve of the input's size, whatever its sign. The first point is at 0.
    fn mirrored_curve(&mut self, input: Field, points: &[(f32, f32)]) -> Field {
        let negative = points[1..].iter().rev().map(|(input, output)| (-input, *output));
        self.curve(input, &negative.chain(points.iter().copied()).collect::<Vec<_>>())
    }

    /// Eases `field` to `value` at the origin.
    fn near_origin(&mut self, field: Field, value: f32, radius_m: f64) -> Field {
        let value = self.push(Step::Constant(value));
        let by = self.push(Step::Spot { radius_m });
        self.push(Step::Mix { a: field, b: value, by })
    }
}
