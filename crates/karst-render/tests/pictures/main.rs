mod effects;
mod ground;
mod light;
mod scenes;
mod support;
mod surfaces;
