//! What the cells of a generated board can show.

use std::ops::RangeInclusive;

use gridproof_models::board::{Face, Kind};

use gridproof_models::rules::Rules;

use super::dice::Dice;
use super::palette::Palette;

/// The values of numbers, unless `[generate]` says.
const VALUES: RangeInclusive<i64> = 1..=20;
/// The tokens that people write for a cell with nothing in it.
const NOTHING: [&str; 5] = ["", ".", "0", "-", "_"];

/// Faces that have the same kinds.
enum Family {
    /// Never empty.
    Listed(Vec<Face>),
    Numbers(Face),
}

/// The faces of a puzzle, in families, the plainest first.
pub(crate) struct Repertoire<'a> {
    rules: &'a Rules,
    families: Vec<Family>,
    values: RangeInclusive<i64>,
}

impl<'a> Repertoire<'a> {
    pub(super) fn of(rules: &'a Rules) -> Self {
        let values = rules.generate.value.clone().unwrap_or(VALUES);
        let Some(alphabet) = &rules.layout.alphabet else {
            return Self { rules, families: vec![Family::Listed(vec![Face::BLANK])], values };
        };
        let mut listed: Vec<Vec<Face>> = Vec::new();
        for &face in alphabet.tokens.values() {
            match listed.iter_mut().find(|faces| are_kin(faces[0], face)) {
                Some(faces) => faces.push(face),
                None => listed.push(vec![face]),
            }
        }
        // A family that lies wholly outside `value`, such as a lone -1 for a rock, is kept as it is.
        let is_wanted = |face: &Face| face.value().is_none_or(|value| values.contains(&value));
        for faces in listed.iter_mut().filter(|faces| rules.generate.value.is_some() && faces.iter().any(is_wanted)) {
            faces.retain(is_wanted);
        }
        let mut families: Vec<Family> =
            alphabet.numbers.map(Family::Numbers).into_iter().chain(listed.into_iter().map(Family::Listed)).collect();
        families.sort_by_key(
            |family| !matches!(family, Family::Listed(faces) if NOTHING.contains(&alphabet.token(faces[0]).as_str())),
        );
        Self { rules, families, values }
    }

    fn number(&self, value: i64) -> Face {
        self.rules.layout.alphabet.as_ref().and_then(|alphabet| alphabet.number(value)).unwrap_or_default()
    }

    /// The rank of the greatest face of a family.
    pub(super) fn top(&self, family: usize) -> u64 {
        match &self.families[family] {
            Family::Listed(faces) => faces.len() as u64 - 1,
            Family::Numbers(_) => self.values.end().abs_diff(*self.values.start()),
        }
    }

    /// The face of a family that has this `rank`, or else its greatest.
    pub(super) fn ranked(&self, family: usize, rank: u64) -> Face {
        let rank = rank.min(self.top(family));
        match &self.families[family] {
            Family::Listed(faces) => faces[rank as usize],
            Family::Numbers(_) => self.number(self.values.start().wrapping_add_unsigned(rank)),
        }
    }

    /// Whether a cell is of `kind` by its face alone, and not by an entry or by the length of its row.
    pub(super) fn can_paint(&self, kind: Kind) -> bool {
        let layout = &self.rules.layout;
        let mut extra = layout.fills.iter().map(|fill| fill.1).chain(layout.marking.map(|list| list.0));
        extra.any(|own| own == kind) || (0..self.len()).any(|family| self.is(family, kind))
    }

    /// The faces that tiny boards are made of: all of a small family, and the ends of a large one.
    pub fn representatives(&self) -> Vec<Face> {
        let weights = self.weights(&self.rules.generate.densities).ok().flatten();
        let of = |family: usize| match &self.families[family] {
            _ if weights.as_ref().is_some_and(|weights| weights[family] == 0) => Vec::new(),
            Family::Listed(faces) if faces.len() <= 4 => faces.clone(),
            _ => self.ends(family).into(),
        };
        let mut faces: Vec<Face> = (0..self.len()).flat_map(of).collect();
        faces.extend(self.rules.layout.padding.filter(|padding| !faces.contains(padding)));
        faces.dedup();
        if let Some((kind, _)) = self.rules.layout.marking {
            faces.extend(faces.clone().into_iter().map(|face| face.with(kind)));
        }
        faces
    }

    /// Faces that are plainer than `face`, the plainest first. No chain of them comes back to where it began.
    pub fn plainer(&self, face: Face) -> Vec<Face> {
        if let Some((kind, _)) = self.rules.layout.marking.filter(|&(kind, _)| face.is(kind)) {
            return vec![face.without(kind)];
        }
        let holds = |family: &Family| match family {
            Family::Listed(faces) => faces.contains(&face),
            Family::Numbers(_) => false,
        };
        let is_like = |family: &Family| match family {
            Family::Listed(faces) => are_kin(faces[0], face),
            Family::Numbers(kinds) => are_kin(kinds.with_value(0), face),
        };
        let own = self.families.iter().position(holds).or_else(|| self.families.iter().position(is_like));
        let least = |family: &Family| match family {
            Family::Listed(faces) => Some(faces[0]),
            Family::Numbers(kinds) => Some(self.number(plainest(&self.values))).filter(|&f| is_number(*kinds, f)),
        };
        let mut plainer: Vec<Face> = self.families[..own.unwrap_or(self.len())].iter().filter_map(least).collect();
        match own.map(|own| &self.families[own]) {
            Some(Family::Listed(faces)) => {
                let place = faces.iter().position(|&listed| listed == face).unwrap_or(faces.len());
                plainer.extend(lower(place as i64, 0).into_iter().map(|place| faces[place as usize]));
            }
            Some(Family::Numbers(kinds)) => {
                let values = lower(face.value().unwrap_or(0), plainest(&self.values)).into_iter();
                plainer.extend(values.map(|value| self.number(value)).filter(|&f| is_number(*kinds, f)));
            }
            None => {}
        }
        plainer
    }
}

impl Palette for Repertoire<'_> {
    type Item = Face;

    fn len(&self) -> usize {
        self.families.len()
    }

    fn is(&self, family: usize, kind: Kind) -> bool {
        match &self.families[family] {
            Family::Listed(faces) => faces[0].is(kind),
            Family::Numbers(face) => face.is(kind),
        }
    }

    fn shows(&self, face: &Face, kind: Kind) -> bool {
        face.is(kind)
    }

    fn draw(&self, family: usize, dice: &mut Dice) -> Face {
        match &self.families[family] {
            Family::Listed(faces) if faces.len() == 1 => faces[0],
            Family::Listed(faces) => dice.pick(faces),
            Family::Numbers(_) => self.number(dice.within(&self.values)),
        }
    }

    fn ends(&self, family: usize) -> [Face; 2] {
        match &self.families[family] {
            Family::Listed(faces) => [faces.iter().min(), faces.iter().max()].map(|end| *end.unwrap_or(&faces[0])),
            Family::Numbers(_) => [*self.values.start(), *self.values.end()].map(|value| self.number(value)),
        }
    }

    fn marked(&self, face: &Face, kind: Kind, is_wanted: bool) -> Face {
        if is_wanted { face.with(kind) } else { face.without(kind) }
    }
}

/// Whether two faces differ at most in what their value is.
pub(super) fn are_kin(a: Face, b: Face) -> bool {
    a.with_value(0) == b.with_value(0) && a.value().is_some() == b.value().is_some()
}

/// Whether `face` is an ordinary number with these kinds, and not one that is listed to mean something else.
fn is_number(kinds: Face, face: Face) -> bool {
    are_kin(kinds.with_value(0), face)
}

/// The number of a range that is nearest to 0.
pub(crate) fn plainest(range: &RangeInclusive<i64>) -> i64 {
    0.clamp(*range.start(), *range.end())
}

/// Numbers on the way from `goal` to `value`, without `value` itself: the boldest step first.
pub(crate) fn lower(value: i64, goal: i64) -> Vec<i64> {
    let (value, goal) = (i128::from(value), i128::from(goal));
    let (gap, unit) = (value - goal, (value - goal).signum());
    let mut steps = vec![goal, goal + unit, goal + gap / 2, value - gap / 8, value - unit];
    steps.dedup();
    steps.into_iter().filter(|&step| step != value).map(|step| step as i64).collect()
}
