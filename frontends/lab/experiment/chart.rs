//! A chart of points and lines, in SVG.

use std::ops::Range;

use gridproof_models::error::{Error, ErrorKind, Result};
use plotters::coord::Shift;
use plotters::prelude::*;

use super::table::one_line;

/// Okabe and Ito's colours, which the colour-blind can tell apart.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(240, 228, 66),
];
const FONT: &str = "sans-serif";
/// Of more points in a series, an even sample is drawn.
const MOST_POINTS: usize = 1000;
/// The least value that a logarithmic axis tells from 0.
const FLOOR: f64 = 1e-6;

pub(super) struct Chart {
    pub title: String,
    pub x: X,
    pub x_title: String,
    pub y_title: String,
    /// Whether the vertical axis is.
    pub logarithmic: bool,
    /// Where to draw a level line.
    pub time_limit: Option<f64>,
    pub series: Vec<Series>,
}

/// What stands along the horizontal axis.
pub(super) enum X {
    Numbers,
    /// These, at 0, 1, 2 and so on.
    Words(Vec<String>),
}

#[derive(Default)]
pub(super) struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    pub line: Vec<(f64, f64)>,
    /// The low and the high end of an interval round the line.
    pub band: Vec<(f64, [f64; 2])>,
}

impl Chart {
    pub fn svg(&self) -> Result<String> {
        let mut svg = String::new();
        self.draw(&SVGBackend::with_string(&mut svg, (720, 440)).into_drawing_area())
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot draw a plot: {error}")))?;
        Ok(svg)
    }

    fn draw(&self, area: &DrawingArea<SVGBackend, Shift>) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let height = |y: f64| if self.logarithmic { y.max(FLOOR).log10() } else { y };
        let place = |&(x, y): &(f64, f64)| (x, height(y));
        let rim = |series: &Series| {
            let (low, high) = (
                series.band.iter().map(|&(x, [low, _])| (x, low)),
                series.band.iter().map(|&(x, [_, high])| (x, high)),
            );
            Vec::from_iter(low.chain(high.rev()))
        };
        let all: Vec<_> =
            self.series.iter().flat_map(|series| [&series.points[..], &series.line, &rim(series)].concat()).collect();
        let points = || all.iter().map(place);
        let xs = span(points().map(|point| point.0));
        let ys = span(points().map(|point| point.1).chain(self.time_limit.map(height)));
        // A logarithmic axis runs over whole powers of ten, and only those get a label.
        let (ys, y_labels) = match (ys.start.floor(), ys.end.ceil()) {
            (low, high) if self.logarithmic => (low..high, (high - low) as usize + 1),
            _ => (if points().all(|point| point.1 > -1e-9) { 0.0 } else { ys.start }..ys.end.max(1.0), 8),
        };
        let x_label = |&x: &f64| match &self.x {
            X::Numbers => plain(x),
            X::Words(words) => whole(x).and_then(|x| words.get(x as usize)).map_or(String::new(), |w| one_line(w)),
        };
        let y_label = |&y: &f64| match whole(y) {
            _ if !self.logarithmic => plain(y),
            power => power.map_or(String::new(), |power| plain(10f64.powi(power))),
        };

        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(area)
            .caption(one_line(&self.title), (FONT, 22))
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(76)
            .build_cartesian_2d(xs.clone(), ys)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .label_style((FONT, 15))
            .x_desc(one_line(&self.x_title))
            .y_desc(one_line(&self.y_title))
            .x_labels(if let X::Words(words) = &self.x { words.len() + 2 } else { 10 })
            .y_labels(y_labels)
            .x_label_formatter(&x_label)
            .y_label_formatter(&y_label)
            .draw()?;
        let key = |style: ShapeStyle| move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style);
        for (series, colour) in self.series.iter().zip(COLOURS.iter().cycle()) {
            let sample = series.points.iter().step_by(series.points.len().div_ceil(MOST_POINTS).max(1));
            chart.draw_series(sample.map(|point| Circle::new(place(point), 2, colour.mix(0.3).filled())))?;
            let stroke = colour.filled().stroke_width(2);
            chart.draw_series((!series.band.is_empty()).then(|| Polygon::new(rim(series), colour.mix(0.18))))?;
            let line = series.line.iter().rev().step_by(series.line.len().div_ceil(MOST_POINTS).max(1)).map(place);
            let drawn = chart.draw_series(LineSeries::new(line, stroke).point_size(if series.line.len() <= 60 {
                3
            } else {
                0
            }))?;
            if !series.name.is_empty() {
                drawn.label(one_line(&series.name)).legend(key(stroke));
            }
        }
        if let Some(limit) = self.time_limit.map(height) {
            let stroke = BLACK.mix(0.5).stroke_width(1);
            let line = LineSeries::new([(xs.start, limit), (xs.end, limit)], stroke);
            chart.draw_series(line)?.label("time limit").legend(key(stroke));
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .label_font((FONT, 15))
            .background_style(WHITE.mix(0.85))
            .draw()?;
        area.present()
    }
}

/// A range that holds the values with a margin, and is never empty.
fn span(values: impl Iterator<Item = f64> + Clone) -> Range<f64> {
    let (low, high) = values.clone().reduce(f64::min).zip(values.reduce(f64::max)).unwrap_or((0.0, 1.0));
    let margin = if low < high { (high - low) * 0.03 } else { 0.5 }.max(high.abs() * 1e-6);
    low - margin..high + margin
}

fn whole(value: f64) -> Option<i32> {
    ((value - value.round()).abs() < 1e-6).then_some(value.round() as i32)
}

/// A number without the noise of binary fractions.
fn plain(value: f64) -> String {
    format!("{value:.9}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
