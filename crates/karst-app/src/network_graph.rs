//! The last four seconds of a guest's connection, or a host's list of guests.

use egui::{Align2, Color32, FontId, Painter, Rect, pos2, vec2};
use karst_core::{TICK_SECONDS, TICKS_PER_SECOND};
use karst_net::client::{Client, GRAPH_TICKS, Moment};
use karst_net::server::Server;

const BAR: f32 = 1.5;
const HEIGHT: f32 = 56.0;
/// The least that the graph's height stands for.
const LEAST_BYTES: u64 = 400;
const MOST_LISTED: usize = 12;
const RECEIVED: Color32 = Color32::from_rgb(110, 210, 130);
const SENT: Color32 = Color32::from_rgb(110, 170, 255);
const LOST: Color32 = Color32::from_rgb(255, 90, 80);

#[derive(Default)]
pub struct NetworkGraph {
    /// Rows of coloured phrases.
    rows: Vec<Vec<(String, Color32)>>,
    moments: Vec<Moment>,
}

impl NetworkGraph {
    pub fn of_guest(client: &Client) -> Self {
        let moments = Vec::from_iter(client.recent.iter().copied());
        let each_second = |of: fn(&Moment) -> u64| {
            moments.iter().map(of).sum::<u64>() as f64 * f64::from(TICKS_PER_SECOND)
                / moments.len().max(1) as f64
        };
        let ms = |ticks: f64| ticks * TICK_SECONDS * 1e3;
        let (ping_ms, ahead_ms, behind_ms) = (
            client.line.traffic().round_trip_ms,
            ms(client.line.unanswered.len() as f64),
            ms(client.delay_ticks()),
        );
        let lost = each_second(|own| own.lost) * karst_net::SNAPSHOT_TICKS as f64 * TICK_SECONDS;
        let rows = vec![
            vec![(
                format!("ping {ping_ms:.0} ms  ahead {ahead_ms:.0} ms  behind {behind_ms:.0} ms"),
                Color32::WHITE,
            )],
            vec![
                (format!("in {:.1} kB/s  ", each_second(|own| own.received_bytes) / 1e3), RECEIVED),
                (format!("out {:.1} kB/s", each_second(|own| own.sent_bytes) / 1e3), SENT),
            ],
            vec![
                (format!("lost {:.0}%  ", 100.0 * lost), LOST),
                (
                    format!(
                        "corrections {}",
                        moments.iter().filter(|own| own.correction_m.is_some()).count()
                    ),
                    crate::ui::ACCENT,
                ),
            ],
        ];
        Self { rows, moments }
    }

    pub fn of_host(server: &Server) -> Self {
        let each = server.traffic().take(MOST_LISTED).map(|(id, own)| {
            format!(
                "player {:<4} ping {:>4.0} ms  sent {:>7.0} kB",
                id.0,
                own.round_trip_ms,
                own.sent_bytes as f64 / 1e3
            )
        });
        let rows = [format!("guests: {}", server.traffic().count())].into_iter().chain(each);
        Self { rows: rows.map(|own| vec![(own, Color32::WHITE)]).collect(), moments: Vec::new() }
    }

    pub fn paint(&self, painter: &Painter, room: Rect) {
        let (plot_height, line) = (if self.moments.is_empty() { 0.0 } else { HEIGHT + 6.0 }, 15.0);
        let size = vec2(GRAPH_TICKS as f32 * BAR, plot_height + line * self.rows.len() as f32);
        let area = Align2::RIGHT_BOTTOM.align_size_within_rect(size, room.shrink(8.0));
        painter.rect_filled(area.expand(8.0), 5.0, Color32::from_black_alpha(190));
        for (row, index) in self.rows.iter().zip(0u8..) {
            row.iter().fold(
                area.min + vec2(0.0, plot_height + line * f32::from(index)),
                |corner, (text, color)| {
                    painter.text(corner, Align2::LEFT_TOP, text, FontId::monospace(12.0), *color).right_top()
                },
            );
        }
        let most =
            self.moments.iter().map(|own| own.received_bytes + own.sent_bytes).fold(LEAST_BYTES, u64::max)
                as f32;
        for (own, age) in self.moments.iter().rev().zip(1u16..) {
            let left = area.right() - BAR * f32::from(age);
            let bar = |low: f32, high: f32, color| {
                let [low, high] = [low, high].map(|share| area.top() + HEIGHT * (1.0 - share));
                painter.rect_filled(Rect::from_min_max(pos2(left, high), pos2(left + BAR, low)), 0.0, color)
            };
            let [sent, both] =
                [own.sent_bytes, own.sent_bytes + own.received_bytes].map(|own| own as f32 / most);
            (own.lost > 0).then(|| bar(0.0, 1.0, LOST));
            _ = (bar(0.0, sent, SENT), bar(sent, both, RECEIVED));
            own.correction_m.map(|_| bar(0.85, 1.0, crate::ui::ACCENT));
        }
    }
}
