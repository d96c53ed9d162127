mod guards;
mod playing;
mod support;
mod wire;
mod worlds;
