//! The picture that a 2D game is drawn for, and how it is fitted to a screen.

use glam::{DVec2, UVec2, Vec3};
use karst_core::flat::Filter;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scaling {
    /// All of it is seen, between bars.
    Fit,
    /// It covers the screen, and loses its edges.
    Fill,
    /// As `Fit`, by a whole number. A screen that is too small for that has `Fit`.
    Whole,
    /// All of it is seen, and more of the world where `Fit` has bars.
    Expand,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Canvas {
    pub size_px: UVec2,
    pub pixels_per_m: f64,
    pub scaling: Scaling,
    pub filter: Filter,
    pub blends_linear: bool,
    /// Both are linear.
    pub background: Vec3,
    pub ambient: Vec3,
    /// The orders within which what is lower is in front.
    pub y_sorted: Vec<f32>,
    /// It repeats along X at this distance.
    pub around_m: Option<f64>,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            size_px: UVec2::new(640, 360),
            pixels_per_m: 16.0,
            scaling: Scaling::Fit,
            filter: Filter::Crisp,
            blends_linear: false,
            background: Vec3::ZERO,
            ambient: Vec3::ONE,
            y_sorted: Vec::new(),
            around_m: None,
        }
    }
}

impl Canvas {
    pub fn size_m(&self) -> DVec2 {
        self.size_px.as_dvec2() / self.pixels_per_m
    }

    /// The pixels of `room` that it takes, and how many of them make one of its own.
    pub fn fitted(&self, room: UVec2) -> (UVec2, f64) {
        let scales = room.as_dvec2() / self.size_px.as_dvec2();
        let scale = match self.scaling {
            Scaling::Fill => scales.max_element(),
            Scaling::Whole if scales.min_element() >= 1.0 => scales.min_element().floor(),
            _ => scales.min_element(),
        };
        let size = if self.scaling == Scaling::Expand {
            room
        } else {
            (self.size_px.as_dvec2() * scale).round().as_uvec2()
        };
        (size.clamp(UVec2::ONE, room.max(UVec2::ONE)), scale)
    }
}
