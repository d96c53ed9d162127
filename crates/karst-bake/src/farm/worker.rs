//! Takes units from a farm and traces them.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use async_nats::jetstream::consumer::{PullConsumer, pull};
use async_nats::jetstream::object_store::{GetErrorKind, ObjectStore};
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tokio::io::AsyncReadExt;
use tokio::sync::oneshot;

use super::wire::{self, Order, Report};
use super::{Failure, Farm, Places, RETRY, SILENCE};
use crate::trace::Tracer;

const ASKING: Duration = Duration::from_secs(2);
/// The scenes of this many jobs stay in memory.
const SCENES: usize = 2;

type Task = (Arc<Tracer>, Order, oneshot::Sender<Report>);

struct Worker<'a> {
    farm: &'a Farm,
    name: &'a str,
    tasks: mpsc::Sender<Task>,
    /// By job, the latest last.
    tracers: tokio::sync::Mutex<Vec<(String, Arc<Tracer>)>>,
    complaints: RefCell<BTreeSet<String>>,
}

impl Farm {
    /// Until the process is stopped. It outlasts the server and any number of jobs.
    pub fn work(&self, name: &str, threads: usize) -> ! {
        let (tasks, waiting) = mpsc::channel();
        let waiting = Arc::new(Mutex::new(waiting));
        for waiting in std::iter::repeat_n(waiting, threads) {
            std::thread::spawn(move || trace(&waiting, threads));
        }
        tracing::info!("`{name}` is working for {}; threads: {threads}", self.address);
        let worker =
            Worker { farm: self, name, tasks, tracers: Default::default(), complaints: Default::default() };
        // One more than there are threads, so that none waits for the network.
        let work = futures_util::future::select_all((0..=threads).map(|_| Box::pin(worker.run())));
        match self.runtime.block_on(async {
            tokio::select! { (never, ..) = work => never, Ok(never) = worker.greet() => never }
        }) {}
    }
}

fn trace(waiting: &Mutex<mpsc::Receiver<Task>>, threads: usize) {
    let mut tasks = std::iter::from_fn(|| waiting.lock().ok()?.recv().ok()).peekable();
    while let Some(tracer) = tasks.peek().map(|(tracer, ..)| Arc::clone(tracer)) {
        let mut walker = tracer.walker();
        while let Some((_, order, reply)) = tasks.next_if(|(own, ..)| Arc::ptr_eq(own, &tracer)) {
            let started = Instant::now();
            let results = order.iter().map(|(id, unit)| {
                let (traced, rays) = walker.trace(unit);
                (*id, traced, rays.try_into().unwrap_or(u32::MAX))
            });
            _ = reply.send(Report {
                results: results.collect(),
                seconds: started.elapsed().as_secs_f32() / threads as f32,
            });
        }
    }
}

impl Worker<'_> {
    fn complain(&self, text: String) {
        if self.complaints.borrow().len() < 1_000 && self.complaints.borrow_mut().insert(text.clone()) {
            tracing::warn!("{}: {text}", self.farm.address);
        }
    }

    /// Answers a coordinator of another version, so that both can say why no work is done.
    async fn greet(&self) -> Result<Infallible, Failure> {
        let client = self.farm.context.client();
        let mut greetings = client.subscribe(wire::GREETINGS).await?;
        loop {
            let greeting = greetings.next().await.ok_or("the connection has closed")?;
            if let Some(version) =
                wire::other_version(&greeting).filter(|_| !wire::is_from_a_worker(&greeting))
            {
                let own = crate::VERSION;
                self.complain(format!("a job is rejected: it is from version {version}, and this is {own}; install the same on both"));
                client
                    .publish_with_headers(wire::GREETINGS, wire::headers(Some(self.name)), Default::default())
                    .await?;
            }
        }
    }

    async fn run(&self) -> Infallible {
        loop {
            let Err(error) = self.serve().await;
            tracing::debug!("{error}");
            self.complain("the farm is not answering; work goes on when it does".to_owned());
            tokio::time::sleep(RETRY).await;
        }
    }

    async fn serve(&self) -> Result<Infallible, Failure> {
        let Places { units, scenes, .. } = self.farm.places().await?;
        let name = format!("workers-{}", wire::version_tag());
        let config = pull::Config {
            durable_name: Some(name.clone()),
            filter_subject: wire::subject(wire::UNITS, "*"),
            ack_wait: SILENCE,
            max_ack_pending: -1,
            // Each idle thread of the farm is one, and the server's own limit is 512.
            max_waiting: 16_384,
            ..Default::default()
        };
        let consumer: PullConsumer = units.get_or_create_consumer(&name, config).await?;
        loop {
            let mut messages = consumer.batch().max_messages(1).expires(ASKING).messages().await?;
            let Some(message) = tokio::time::timeout(2 * ASKING, messages.next()).await?.transpose()? else {
                continue;
            };
            let keep = async {
                loop {
                    tokio::time::sleep(SILENCE / 4).await;
                    _ = message.ack_with(AckKind::Progress).await;
                }
            };
            let answer =
                tokio::select! { answer = self.fill(&message, &scenes) => answer?, answer = keep => answer };
            message.ack_with(answer).await?;
        }
    }

    async fn fill(&self, message: &Message, scenes: &ObjectStore) -> Result<AckKind, Failure> {
        let job = message.subject.rsplit('.').next().unwrap_or_default();
        let send = async |bytes: Vec<u8>| {
            let (subject, headers) = (wire::subject(wire::RESULTS, job), wire::headers(Some(self.name)));
            self.farm.context.publish_with_headers(subject, headers, bytes.into()).await?.await
        };
        let reject =
            |reason: String| self.complain(format!("job {} is rejected: {reason}", job.escape_debug()));
        let order = wire::unsealed::<Order>(&message.payload);
        let order =
            order.and_then(|order| order.iter().try_for_each(|(_, unit)| unit.check()).map(|()| order));
        let Ok(order) = order.map_err(|error| reject(format!("one of its orders cannot be read: {error}")))
        else {
            return Ok(AckKind::Term);
        };
        let Some(tracer) = self.tracer(job, scenes).await? else { return Ok(AckKind::Term) };
        let (reply, report) = oneshot::channel();
        self.tasks.send((tracer, order, reply)).map_err(|_| "no thread is left")?;
        send(wire::sealed(&report.await?)).await?;
        Ok(AckKind::Ack)
    }

    /// `None` if the job has ended, or its scene is no good.
    async fn tracer(&self, job: &str, scenes: &ObjectStore) -> Result<Option<Arc<Tracer>>, Failure> {
        let mut tracers = self.tracers.lock().await;
        if let Some((_, tracer)) = tracers.iter().find(|(own, _)| own == job) {
            return Ok(Some(Arc::clone(tracer)));
        }
        let mut object = match scenes.get(job).await {
            Err(error) if matches!(error.kind(), GetErrorKind::NotFound | GetErrorKind::InvalidName) => {
                return Ok(None);
            }
            object => object?.take(wire::MOST_SCENE_BYTES),
        };
        let mut packed = Vec::new();
        while tokio::time::timeout(4 * SILENCE, object.read_buf(&mut packed)).await?? > 0 {}
        let built =
            tokio::task::spawn_blocking(move || wire::unpacked_scene(&packed).map(Tracer::new)).await?;
        let Ok(tracer) =
            built.map_err(|error| self.complain(format!("job {} is rejected: {error}", job.escape_debug())))
        else {
            return Ok(None);
        };
        tracing::info!("took up job {} with {} triangles", job.escape_debug(), tracer.scene.triangles.len());
        if tracers.len() == SCENES {
            tracers.remove(0);
        }
        let tracer = Arc::new(tracer);
        tracers.push((job.to_owned(), Arc::clone(&tracer)));
        Ok(Some(tracer))
    }
}
