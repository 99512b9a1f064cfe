//! All automata and plugs of a query side by side, and how one decision moves them.

use super::layout::{MOST_WORDS, Slot};
use super::plugs::Junction;
use super::problem::{Decision, Digit};

/// The residues of all open rules, in `N` words. Before the first step, it is all 0.
pub type State<const N: usize> = [u64; N];

/// The bit of the first word that says a rule has failed.
const FAILED: u64 = 1 << 63;

/// The one state of all that breaks a rule.
pub const fn dead<const N: usize>() -> State<N> {
    [u64::MAX; N]
}

/// Reads a solution a decision at a time. A sequence of choices that never dies is a solution, and each is one such.
#[derive(Debug)]
pub struct Machine {
    /// At least one.
    pub steps: Vec<Step>,
    /// How many words a state needs: at most 8.
    pub words: usize,
    pub(super) digits: Vec<Digit>,
}

impl Machine {
    /// Whether the query optimises anything. If not, every gain is 0.
    pub fn optimises(&self) -> bool {
        !self.digits.is_empty()
    }

    /// The score at each stage that optimises, of a solution whose choices have this `gain` in all. More gain is better.
    pub fn scores(&self, mut gain: i64) -> Vec<i64> {
        let score = |digit: &Digit| {
            let own = gain % digit.base;
            gain /= digit.base;
            digit.worst + digit.sense.sign() * own
        };
        Vec::from_iter(self.digits.iter().rev().map(score)).into_iter().rev().collect()
    }
}

/// One decision.
#[derive(Debug)]
pub struct Step {
    /// What it decides, unless the rules leave nothing to decide.
    pub decision: Option<Decision>,
    /// What it can be, from 0 up.
    pub choices: Vec<Choice>,
    /// The nodes that can be visited once it is made.
    pub(super) junctions: Vec<Junction>,
}

/// One way to make a decision.
#[derive(Debug, Default)]
pub struct Choice {
    /// The number that it decides on.
    pub number: i64,
    /// Whether it breaks a rule in every state.
    pub always_fails: bool,
    /// What it gains in every state.
    pub gain: i64,
    /// The automata of one bit, all moved at once, word by word.
    bits: smallvec::SmallVec<[Bits; 1]>,
    /// The others.
    fields: Vec<Field>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Bits {
    /// These bits must be as `wanted`.
    tested: u64,
    wanted: u64,
    /// Then these are cleared, and then these flipped.
    cleared: u64,
    flipped: u64,
}

#[derive(Debug)]
struct Field {
    slot: Slot,
    /// For each state, the next where it lies in the word, or [`FAILED`].
    next: Vec<u64>,
    /// For each state, the gain. Empty if all are the same.
    gains: Vec<i64>,
}

impl Choice {
    pub(super) fn of(number: i64) -> Self {
        Self { number, ..Self::default() }
    }

    /// Adds the `moves` from each state of the automaton in `slot`.
    pub(super) fn add(&mut self, slot: Slot, moves: &[Option<(u32, i64)>]) {
        let Some(&(some, gain)) = moves.iter().flatten().next() else {
            self.always_fails = true;
            return;
        };
        let is_even = moves.iter().flatten().all(|own| own.1 == gain);
        self.gain += if is_even { gain } else { 0 };
        if !is_even || slot.mask.count_ones() > 1 {
            let next = moves.iter().map(|own| own.map_or(FAILED, |own| u64::from(own.0) << slot.shift)).collect();
            let gains = moves.iter().filter(|_| !is_even).map(|own| own.map_or(0, |own| own.1)).collect();
            return self.fields.push(Field { slot, next, gains });
        }
        self.bits.resize(self.bits.len().max(slot.word + 1), Bits::default());
        let (bits, where_so) = (&mut self.bits[slot.word], |is_so: bool| if is_so { slot.mask } else { 0 });
        let [from_0, from_1] = [moves[0], moves[moves.len() - 1]].map(|own| own.map_or(some, |own| own.0));
        bits.tested |= where_so(moves.contains(&None));
        bits.wanted |= where_so(moves[0].is_none());
        bits.cleared |= where_so(from_0 == from_1);
        bits.flipped |= where_so(from_0 == 1);
    }
}

impl Step {
    /// Makes `next` what `choice` makes of each of the `states`, none of which is [`dead`]. If what it gains besides its
    /// [own](Choice::gain) depends on the state, `gains` becomes that for each; else it becomes empty.
    #[inline]
    pub fn advance<const N: usize>(
        &self,
        choice: &Choice,
        states: &[State<N>],
        next: &mut Vec<State<N>>,
        gains: &mut Vec<i64>,
    ) {
        const { assert!(N <= MOST_WORDS) };
        let bits: [Bits; N] = std::array::from_fn(|word| choice.bits.get(word).copied().unwrap_or_default());
        let (is_plain, spoiled) =
            (choice.fields.is_empty() && self.junctions.is_empty(), u64::from(choice.always_fails));
        next.clear();
        next.extend(states.iter().map(|state| {
            let wrong =
                (0..N).fold(spoiled, |wrong, word| wrong | (state[word] & bits[word].tested) ^ bits[word].wanted);
            let mut moved: State<N> =
                std::array::from_fn(|word| (state[word] & !bits[word].cleared) ^ bits[word].flipped);
            moved[0] |= if wrong != 0 { FAILED } else { 0 };
            if is_plain { settled(moved) } else { moved }
        }));

        gains.clear();
        for Field { slot, next: table, gains: own } in &choice.fields {
            if !own.is_empty() {
                gains.resize(states.len(), 0);
                gains.iter_mut().zip(states).for_each(|(gain, state)| *gain += own[slot.get(state)]);
            }
            for state in next.iter_mut() {
                let entry = table[slot.get(state)];
                state[slot.word % N] = state[slot.word % N] & !slot.mask | entry & !FAILED;
                state[0] |= entry & FAILED;
            }
        }
        for state in next.iter_mut().take_while(|_| !is_plain) {
            let is_alive = state[0] & FAILED == 0 && self.junctions.iter().all(|junction| junction.visit(state));
            *state = if is_alive { *state } else { dead() };
        }
    }
}

#[inline(always)]
fn settled<const N: usize>(state: State<N>) -> State<N> {
    let failed = ((state[0] as i64) >> 63) as u64;
    state.map(|word| word | failed)
}
