//! A bake from start to end.

use std::time::{Duration, Instant};

use karst_assets::level::{Bake, LightBaking, PartBaking, Source};
use karst_core::{Error, Result};

use crate::board::{Board, Stop};
use crate::farm::{Farm, Scoreboard};
use crate::journal::Journal;
use crate::layout::{self, Layout, Patch};
use crate::passes::Passes;
use crate::scene::Scene;
use crate::schedule::{Schedule, Tally};
use crate::threads::in_parallel;
use crate::trace::Tracer;
use crate::{Options, finish};

const HEARTBEAT: Duration = Duration::from_millis(100);
/// A bake that ends sooner needs no preview.
const PATIENCE: Duration = Duration::from_millis(1_500);

/// A level that is unwrapped and ready to trace.
pub struct Plan<'a> {
    source: &'a Source,
    options: &'a Options,
    tracer: Tracer,
    layout: Layout,
    pub warnings: Vec<Error>,
}

pub struct Progress<'a> {
    pub tally: Tally,
    pub time_left: Option<Duration>,
    pub scoreboard: &'a Scoreboard,
}

pub trait Watcher {
    fn progress(&mut self, _: Progress) {}

    fn wants_previews(&self) -> bool {
        false
    }

    fn preview(&mut self, _: Bake) -> Result<()> {
        Ok(())
    }
}

impl Watcher for () {}

pub struct Outcome {
    pub bake: Bake,
    pub tally: Tally,
    pub scoreboard: Scoreboard,
}

impl<'a> Plan<'a> {
    /// `source` is from `Source::to_bake`.
    pub fn new(source: &'a Source, options: &'a Options) -> Result<Self> {
        Self::lay_out(source, options).map_err(|error| error.in_file(&source.file))
    }

    fn lay_out(source: &'a Source, options: &'a Options) -> Result<Self> {
        let bakings = source.part_bakings();
        let (mut scene, firsts) = Scene::of(source, &bakings, options.bounces)?;
        if !scene.has_light() {
            return Err(Error::new("it has no lights to bake").remedy(
                "export it with Punctual Lights ticked, or give it a glowing material, or give its scene the property \
                 `sky` = `atmosphere`",
            ));
        }
        let lit: Vec<usize> =
            (0..bakings.len()).filter(|part| bakings[*part] == PartBaking::Lightmap).collect();
        let mut patches =
            in_parallel(options.threads, lit.len(), || (), |(), own| Patch::new(source, lit[own]));
        let density = layout::density(&patches, options.texels_per_m.or(source.bake_density()));
        let texel_m = 1.0 / density.texels_per_m;
        scene.texel_m = texel_m;
        let mut tracer = Tracer::new(scene);
        let backs = in_parallel(
            options.threads,
            patches.len(),
            || tracer.walker(),
            |walker, own| layout::lit_backs(&patches[own], texel_m, walker),
        );
        for (patch, backs) in patches.iter_mut().zip(backs) {
            let triangles = tracer.scene.triangles[firsts[patch.part]..].iter_mut();
            triangles.zip(&backs).for_each(|(triangle, is_lit)| triangle.has_dark_back = !is_lit);
            patch.has_lit_back = backs;
        }
        let mut warnings = source.bake_warnings();
        let layout = Layout::new(source, patches, density, options, &mut warnings)?;
        let warnings = warnings.into_iter().map(|warning| warning.in_file(&source.file)).collect();
        Ok(Self { source, options, tracer, layout, warnings })
    }

    pub fn texels(&self) -> usize {
        self.layout.surface_texels()
    }

    pub fn probes(&self) -> usize {
        self.layout.probe_order.len()
    }

    pub fn texels_per_m(&self) -> f32 {
        1.0 / self.tracer.scene.texel_m
    }

    /// On local threads, unless there is a farm.
    pub fn run(
        &self,
        mut journal: Option<Journal>,
        farm: Option<&Farm>,
        watcher: &mut dyn Watcher,
    ) -> Result<Outcome> {
        let scene = postcard::to_allocvec(&self.tracer.scene).expect("a scene is plain data");
        let records = journal.as_mut().and_then(|journal| journal.read().ok()).unwrap_or_default();
        let board = Board::new(Schedule::new(
            &self.layout.tiles,
            self.options,
            xxhash_rust::xxh3::xxh3_64(&scene),
            journal,
            records,
        ));
        std::thread::scope(|scope| {
            let (stop, board) = (Stop(&board), &board);
            let coordinator =
                farm.map(|farm| scope.spawn(move || farm.coordinate(board, &self.layout, scene)));
            for _ in (0..self.options.threads).filter(|_| farm.is_none()) {
                scope.spawn(|| board.work(&self.layout, &self.tracer));
            }
            let watched = self.watch(board, watcher);
            drop(stop);
            let joined =
                coordinator.map(|own| own.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.transpose().and(watched)
        })?;
        let mut state = board.lock();
        state.schedule.tidy();
        let bake = self.bake(&state.schedule.results, true);
        Ok(Outcome { bake, tally: state.schedule.tally, scoreboard: std::mem::take(&mut state.scoreboard) })
    }

    fn watch(&self, board: &Board, watcher: &mut dyn Watcher) -> Result<()> {
        let (mut started, mut next_preview, mut shown) = (Instant::now(), Instant::now(), None);
        loop {
            let state = board.after(HEARTBEAT);
            let (tally, scoreboard, is_over) =
                (state.schedule.tally, state.scoreboard.clone(), state.is_over());
            // A farm may wait a long time for its first worker.
            started = if tally.traced == 0 { Instant::now() - HEARTBEAT } else { started };
            let time_left = Duration::try_from_secs_f64(
                started.elapsed().as_secs_f64() * tally.left as f64 / tally.traced as f64,
            )
            .ok();
            let is_due =
                watcher.wants_previews() && Instant::now() >= next_preview && shown != Some(tally.units);
            let is_worth_it = is_due
                && !is_over
                && time_left.is_none_or(|left| left > PATIENCE)
                && state.schedule.has_a_picture();
            let results = is_worth_it.then(|| state.schedule.results.clone());
            drop(state);
            watcher.progress(Progress { tally, time_left, scoreboard: &scoreboard });
            if is_over {
                return Ok(());
            }
            if let Some(results) = results {
                let began = Instant::now();
                watcher.preview(self.bake(&results, false))?;
                // Noise falls as the root of time, so previews are worth less and less.
                (next_preview, shown) = (
                    Instant::now() + (12 * began.elapsed()).max(started.elapsed()).max(PATIENCE),
                    Some(tally.units),
                );
            }
        }
    }

    fn bake(&self, results: &[Passes], is_finished: bool) -> Bake {
        let finish::Finished { lightmap, volume, places } =
            finish::finish(self.source, &self.layout, results, self.options);
        let lights = self
            .source
            .nodes
            .iter()
            .filter(|node| node.light.is_some() && node.light_baking() == LightBaking::Whole);
        Bake {
            level_digest: self.source.bake_digest(),
            options_digest: self.options.digest(),
            is_finished,
            has_sun: self.tracer.scene.sun.as_ref().is_some_and(|sun| sun.is_direct),
            lights: lights.map(|node| node.name.to_string()).collect(),
            parts: self
                .layout
                .patches
                .iter()
                .map(|patch| self.source.part_key(patch.part))
                .zip(places)
                .collect(),
            lightmap,
            volume,
        }
    }
}
