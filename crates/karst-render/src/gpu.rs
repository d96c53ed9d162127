//! Opens the GPU, and hears when it fails.

use std::sync::{Arc, OnceLock};

use karst_core::prepared::Prepared;
use karst_core::render::Backend;
use karst_core::{Error, Result};
use wgpu::{Backends, DownlevelFlags, Features};

use crate::inventory::Inventory;

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub(crate) programs: Arc<crate::programs::Programs>,
    pub(crate) inventory: Arc<Inventory>,
    pub(crate) prepared: Arc<OnceLock<Arc<dyn Prepared>>>,
    /// The first failure. Those that follow are only its consequences.
    fault: Arc<OnceLock<String>>,
}

const NEEDED: DownlevelFlags = DownlevelFlags::COMPUTE_SHADERS
    .union(DownlevelFlags::VERTEX_STORAGE)
    .union(DownlevelFlags::BASE_VERTEX)
    .union(DownlevelFlags::CUBE_ARRAY_TEXTURES);
const WELCOME: Features = Features::INDIRECT_FIRST_INSTANCE
    .union(Features::DEPTH_CLIP_CONTROL)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::TEXTURE_COMPRESSION_BC);

impl Gpu {
    pub fn headless(backend: Backend) -> Result<Self> {
        first_usable(backend, |backends| {
            Self::open(&instance(backends, wgpu::InstanceDescriptor::new_without_display_handle()), None)
        })
    }

    /// Also returns the instance, which can make the surface again if it is lost.
    pub fn for_window<W>(
        backend: Backend,
        window: &Arc<W>,
    ) -> Result<(Self, wgpu::Instance, wgpu::Surface<'static>)>
    where
        W: wgpu::rwh::HasWindowHandle + wgpu::rwh::HasDisplayHandle + std::fmt::Debug + Send + Sync + 'static,
    {
        first_usable(backend, |backends| {
            let instance = instance(
                backends,
                wgpu::InstanceDescriptor::new_with_display_handle(Box::new(Arc::clone(window))),
            );
            let surface = instance
                .create_surface(Arc::clone(window))
                .map_err(|_| "no driver can draw in this window")?;
            Ok((Self::open(&instance, Some(&surface))?, instance, surface))
        })
    }

    fn open(instance: &wgpu::Instance, compatible_surface: Option<&wgpu::Surface>) -> Result<Self, String> {
        let wishes = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface,
            ..Default::default()
        };
        let adapter =
            pollster::block_on(instance.request_adapter(&wishes)).map_err(|_| "no driver was found")?;
        let info = adapter.get_info();
        if !adapter.get_downlevel_capabilities().flags.contains(NEEDED) {
            return Err(format!("{} lacks compute shaders, storage buffers or cubemap arrays", info.name));
        }
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & WELCOME,
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| format!("{}: {error}", info.name))?;
        tracing::info!("drawing with {} through {}", info.name, info.backend);

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device
            .set_device_lost_callback(move |_, message| drop(on_loss.set(format!("it was lost: {message}"))));
        Ok(Self {
            inventory: Arc::new(Inventory::new(&device)),
            adapter,
            device,
            queue,
            prepared: Arc::default(),
            programs: Arc::default(),
            fault,
        })
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(failed(fault)))
    }

    /// Waits for all that has been submitted.
    pub fn finish(&self) -> Result<()> {
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error.to_string()))?;
        self.check()
    }

    /// Waits, and brings the count of its memory up to date.
    pub fn take_stock(&self) {
        self.queue.submit([]);
        // One that has failed has nothing more to wait for.
        _ = self.finish();
        self.inventory.look(&self.device, true);
    }

    /// For when all that was made on it should have been dropped.
    pub fn name_leaks(&self) {
        self.take_stock();
        self.check().into_iter().for_each(|()| self.inventory.name_leaks());
    }

    pub fn check_size(&self, [width, height]: [u32; 2]) -> Result<()> {
        let most = self.device.limits().max_texture_dimension_2d;
        if width.max(height) > most {
            let error = Error::new(format!("this GPU cannot draw a picture of {width}x{height}"));
            return Err(error.remedy(format!("keep each side within {most}")));
        }
        Ok(())
    }

    /// The same GPU, for a renderer that may replace its shaders.
    pub(crate) fn with_own_programs(&self) -> Self {
        Self { programs: Arc::default(), prepared: Arc::default(), ..self.clone() }
    }

    /// Runs `work`, and returns the first fault in what it asked of the GPU instead of failing.
    pub(crate) fn trying<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
            .map(|kind| self.device.push_error_scope(kind));
        let result = work();
        let faults: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        faults.first().map_or(Ok(result), |fault| {
            Err(Error::new(fault.to_string().split_whitespace().collect::<Vec<_>>().join(" ")))
        })
    }

    pub(crate) fn has(&self, feature: Features) -> bool {
        self.device.features().contains(feature)
    }
}

fn failed(cause: &str) -> Error {
    Error::new(format!("the GPU failed: {}", cause.trim()))
        .remedy("update its driver, or lower the `render` settings")
}

fn instance(backends: Backends, descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
    // Indirect draws are written by the engine itself, so wgpu need not check them on the GPU.
    let flags = wgpu::InstanceFlags::empty().with_env();
    wgpu::Instance::new(wgpu::InstanceDescriptor { backends, flags, ..descriptor })
}

/// Vulkan is first, since Direct3D's shader compiler is far slower. OpenGL is tried only if nothing newer works,
/// since loading its driver costs time and memory.
fn first_usable<T>(backend: Backend, open: impl Fn(Backends) -> Result<T, String>) -> Result<T> {
    let outcome = match backend {
        Backend::Auto => open(Backends::VULKAN).or_else(|cause| {
            open(Backends::METAL | Backends::DX12).or_else(|_| open(Backends::GL)).map_err(|_| cause)
        }),
        Backend::Vulkan => open(Backends::VULKAN),
        Backend::Metal => open(Backends::METAL),
        Backend::Dx12 => open(Backends::DX12),
        Backend::Gl => open(Backends::GL),
    };
    outcome.map_err(|cause| {
        Error::new(format!("no usable GPU with `render.backend` = \"{}\": {cause}", backend.name())).remedy(
            "install a driver for Vulkan, Metal, Direct3D 12 or OpenGL 4.3 (`mesa-vulkan-drivers` on Debian and Ubuntu), \
             choose another backend, or use `--headless` without a picture",
        )
    })
}
