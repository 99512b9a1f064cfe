//! The outlines of marks, as the data of SVG paths.

use std::f32::consts::{PI, TAU};

use gridproof_models::grid::Offset;
use svg::node::element::path::Data;

/// A place in a picture, in pixels to the right and down.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point(pub f32, pub f32);

impl Point {
    /// The point `by` pixels along each axis of `step`.
    pub fn toward(self, step: Offset, by: f32) -> Self {
        Self(self.0 + step.cols as f32 * by, self.1 + step.rows as f32 * by)
    }

    /// The point at a distance, and at an angle clockwise from the right.
    fn around(self, angle: f32, distance: f32) -> Self {
        Self(self.0 + distance * angle.cos(), self.1 + distance * angle.sin())
    }

    /// To a tenth of a pixel, which keeps the file short.
    pub fn rounded(self) -> (f32, f32) {
        ((self.0 * 10.0).round() / 10.0, (self.1 * 10.0).round() / 10.0)
    }
}

/// `step`, turned a quarter clockwise.
pub(super) fn turned(step: Offset) -> Offset {
    Offset::new(step.cols, -step.rows)
}

fn angle(step: Offset) -> f32 {
    (step.rows as f32).atan2(step.cols as f32)
}

pub(super) fn line(data: Data, points: impl IntoIterator<Item = Point>) -> Data {
    let mut points = points.into_iter().map(Point::rounded);
    let Some(first) = points.next() else { return data };
    points.fold(data.move_to(first), Data::line_to)
}

pub(super) fn polygon(data: Data, corners: impl IntoIterator<Item = Point>) -> Data {
    line(data, corners).close()
}

pub(super) fn rectangle(data: Data, a: Point, b: Point) -> Data {
    let (a, b) = (a.rounded(), b.rounded());
    data.move_to(a).horizontal_line_to(b.0).vertical_line_to(b.1).horizontal_line_to(a.0).close()
}

pub(super) fn circle(data: Data, centre: Point, radius: f32) -> Data {
    let half = |data: Data, across: f32| data.elliptical_arc_by((radius, radius, 0, 1, 0, across, 0));
    half(half(data.move_to(centre.toward(Offset::LEFT, radius).rounded()), 2.0 * radius), -2.0 * radius).close()
}

pub(super) fn star(data: Data, centre: Point, radius: f32) -> Data {
    // Its points reach less far down than up, so it looks centred a little lower.
    let centre = centre.toward(Offset::DOWN, radius / 12.0);
    let corner = |index: u8| {
        centre.around(f32::from(index) * TAU / 10.0 - PI / 2.0, radius * [1.0, 0.42][usize::from(index % 2)])
    };
    polygon(data, (0..10).map(corner))
}

/// Eight strokes that lead away from `centre`, between two distances.
pub(super) fn rays(data: Data, centre: Point, reach: [f32; 2]) -> Data {
    (0..8u8)
        .fold(data, |data, ray| line(data, reach.map(|distance| centre.around(f32::from(ray) * TAU / 8.0, distance))))
}

/// A filled head, of an arrow that points along `step` and ends `ahead` of `from`.
pub(super) fn head(data: Data, from: Point, step: Offset, ahead: f32, length: f32) -> Data {
    let tip = from.around(angle(step), ahead);
    let barb = |turn: f32| tip.around(angle(step) + PI + turn, length);
    polygon(data, [barb(-0.45), tip, barb(0.45)])
}

/// An arrow through `centre`, to be filled and stroked.
pub(super) fn arrow(data: Data, centre: Point, step: Offset, reach: f32) -> Data {
    let shaft = line(data, [-reach, reach / 2.0].map(|distance| centre.around(angle(step), distance)));
    head(shaft, centre, step, reach, reach * 0.62)
}
