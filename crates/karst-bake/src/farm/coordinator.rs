//! Offers a bake's units to the farm, and takes in the results.

use std::collections::BTreeSet;
use std::time::Duration;

use async_nats::jetstream::consumer::pull;
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use karst_core::{Error, Result};

use super::wire::{self, Order, Report};
use super::{Failure, Farm, PATIENCE, Places, RETRY, SILENCE, Score};
use crate::board::{Board, Stop};
use crate::layout::Layout;
use crate::schedule::UnitId;
use crate::trace::samples_of;

/// Units on offer at once. They are enough for some hundreds of threads.
const WINDOW: usize = 4_096;
/// An order is full at this many samples of texels, which take about a fifth of a second, or at this many units,
/// which keeps it under a server's usual limit of 1 MB.
const ORDER_SAMPLES: usize = 400_000;
const ORDER_UNITS: usize = 24;
const LISTENING: Duration = Duration::from_secs(1);

struct Coordinator<'a, 'b> {
    farm: &'a Farm,
    board: &'a Board<'b>,
    layout: &'a Layout,
    job: String,
    scene: Vec<u8>,
    offered: BTreeSet<UnitId>,
    /// Each is said once.
    complaints: BTreeSet<String>,
    has_begun: bool,
}

impl Farm {
    pub(crate) fn coordinate(&self, board: &Board, layout: &Layout, scene: Vec<u8>) -> Result<()> {
        let _stop = Stop(board);
        let mut name = xxhash_rust::xxh3::Xxh3::new();
        [&scene[..], self.owner.as_bytes(), crate::VERSION.as_bytes()]
            .into_iter()
            .for_each(|part| name.update(part));
        layout.tiles.iter().for_each(|tile| name.update(&tile.key.to_le_bytes()));
        let coordinator = Coordinator {
            farm: self,
            board,
            layout,
            job: format!("{:032x}", name.digest128()),
            scene: wire::packed_scene(&scene),
            offered: BTreeSet::new(),
            complaints: BTreeSet::new(),
            has_begun: false,
        };
        self.runtime.block_on(coordinator.run())
    }
}

impl Coordinator<'_, '_> {
    fn subject(&self, queue: &str) -> String {
        wire::subject(queue, &self.job)
    }

    fn complain(&mut self, text: String) {
        if self.complaints.len() < 1_000 && self.complaints.insert(text.clone()) {
            tracing::warn!("{}: {text}", self.farm.address);
        }
    }

    async fn run(mut self) -> Result<()> {
        while !self.board.lock().is_over() {
            match self.serve().await {
                Ok(()) => {}
                Err(error) if self.has_begun => {
                    tracing::debug!("{error}");
                    self.complain("the farm is not answering; the bake goes on when it does".to_owned());
                    tokio::time::sleep(RETRY).await;
                }
                Err(error) => {
                    let error = Error::new(format!("the farm did not take the job: {error}"))
                        .in_file(&self.farm.address);
                    return Err(error.remedy("check the server's limits on storage and on messages"));
                }
            }
        }
        _ = tokio::time::timeout(PATIENCE, self.clear_up()).await;
        Ok(())
    }

    /// Until the bake ends, or the farm turns out to have lost something.
    async fn serve(&mut self) -> Result<(), Failure> {
        let Places { units, results, scenes } = self.farm.places().await?;
        if !scenes.info(&self.job).await.is_ok_and(|own| !own.deleted && own.size == self.scene.len()) {
            scenes.put(self.job.as_str(), &mut &self.scene[..]).await?;
        }
        let config = pull::Config {
            durable_name: Some(self.job.clone()),
            filter_subject: self.subject(wire::RESULTS),
            ack_wait: SILENCE,
            inactive_threshold: super::KEPT,
            ..Default::default()
        };
        let consumer = results.get_or_create_consumer(&self.job, config).await?;
        units.purge().filter(self.subject(wire::UNITS)).await?;
        self.offer(self.offered.iter().copied().collect()).await?;
        let client = self.farm.context.client();
        let mut greetings = client.subscribe(wire::GREETINGS).await?;
        loop {
            client.publish_with_headers(wire::GREETINGS, wire::headers(None), Default::default()).await?;
            while let Some(Some(greeting)) = greetings.next().now_or_never() {
                self.is_of_this_version(&greeting);
            }
            self.offer_more().await?;
            self.has_begun = true;
            let (mut messages, mut is_quiet) =
                (consumer.batch().max_messages(256).expires(LISTENING).messages().await?, true);
            while let Some(message) = tokio::time::timeout(2 * LISTENING, messages.next()).await? {
                let message = message?;
                self.take(&message);
                message.ack().await?;
                if self.board.lock().is_over() {
                    return Ok(());
                }
                self.offer_more().await?;
                is_quiet = false;
            }
            let is_lost = is_quiet
                && units.info_with_subjects(self.subject(wire::UNITS)).await?.try_next().await?.is_none();
            if is_lost || self.board.lock().is_over() {
                return Ok(());
            }
        }
    }

    /// It waits for room for several orders, unless the farm could run dry.
    async fn offer_more(&mut self) -> Result<(), Failure> {
        let more: Vec<UnitId> = {
            let schedule = &mut self.board.lock().schedule;
            let room = WINDOW.saturating_sub(self.offered.len());
            let is_due = room.min(schedule.waiting()) >= (self.offered.len() / 4).min(4 * ORDER_UNITS);
            std::iter::from_fn(|| schedule.take()).take(if is_due { room } else { 0 }).collect()
        };
        self.offered.extend(&more);
        self.offer(more).await
    }

    async fn offer(&self, ids: Vec<UnitId>) -> Result<(), Failure> {
        let most_bytes = self.farm.context.client().server_info().max_payload;
        let most_units = (self.offered.len() / 32).min(most_bytes / 32_000).clamp(1, ORDER_UNITS);
        let (mut ids, mut receipts) = (ids.into_iter().peekable(), Vec::new());
        while ids.peek().is_some() {
            let (mut order, mut samples) = (Order::new(), 0);
            while let Some(id @ (pass, tile)) =
                ids.next_if(|_| order.len() < most_units && samples < ORDER_SAMPLES)
            {
                samples += self.layout.tiles[tile].texels.len() * samples_of(pass).len();
                order.push((id, self.layout.unit(tile, pass)));
            }
            let sent = self.farm.context.publish_with_headers(
                self.subject(wire::UNITS),
                wire::headers(None),
                wire::sealed(&order).into(),
            );
            receipts.push(sent.await?);
            if receipts.len() == 16 || ids.peek().is_none() {
                futures_util::future::try_join_all(receipts.drain(..).map(IntoFuture::into_future)).await?;
            }
        }
        Ok(())
    }

    fn is_of_this_version(&mut self, message: &async_nats::Message) -> bool {
        let Some(version) = wire::other_version(message) else { return true };
        if wire::is_from_a_worker(message) {
            let (worker, own) = (wire::worker_of(message), crate::VERSION);
            self.complain(format!("worker `{worker}` is rejected: it is version {version}, and this is {own}; install the same on both"));
        }
        false
    }

    fn take(&mut self, message: &async_nats::Message) {
        let worker = wire::worker_of(message);
        if !self.is_of_this_version(message) {
            return;
        }
        if let Err(error) = wire::unsealed(&message.payload).and_then(|report| self.count(&worker, report)) {
            self.complain(format!("a result from `{worker}` is rejected, and will be done again: {error}"));
        }
    }

    fn count(&mut self, worker: &str, Report { results, seconds }: Report) -> Result<()> {
        let mut state = self.board.lock();
        let all_rays: f64 = results.iter().map(|(.., rays)| f64::from(*rays)).sum();
        for (id, traced, rays) in results {
            if state.schedule.accept(id, traced, rays.into())? {
                let seconds = if seconds.is_nan() { 0.0 } else { seconds.clamp(0.0, 1e6) };
                let seconds = f64::from(seconds) * f64::from(rays) / all_rays.max(1.0);
                state.scoreboard.add(worker, Score { units: 1, rays: rays.into(), seconds });
                self.offered.remove(&id);
            }
        }
        Ok(())
    }

    async fn clear_up(&self) -> Result<(), Failure> {
        let Places { units, results, scenes } = self.farm.places().await?;
        units.purge().filter(self.subject(wire::UNITS)).await?;
        results.purge().filter(self.subject(wire::RESULTS)).await?;
        results.delete_consumer(&self.job).await?;
        Ok(scenes.delete(&self.job).await?)
    }
}
