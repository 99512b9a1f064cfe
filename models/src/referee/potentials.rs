//! The routes of several walkers are a flow in their [traffic](crate::play::Traffic), which gains what they score.
//!
//! Adding to each channel's gain the potential of its tail, less that of its head, changes no flow's gain. So none
//! gains more than each channel can on its own after that. And with no gains at all, a bound below 0 rules out any flow.

use super::ruling::{Referee, Ruling, ensure};
use crate::generic::Channel;
use crate::outcome::Finding;
use crate::play::Traffic;
use crate::rules::Walk;

impl Referee<'_> {
    pub(super) fn potentials(
        self,
        walk: &Walk,
        finding: &Finding,
        potentials: &[i64],
        scores: Option<&[i64]>,
    ) -> Ruling {
        let traffic = Traffic::of(self.game, walk, finding.ask, self.replies)?;
        let nodes = traffic.circulation.nodes;
        ensure!(potentials.len() == nodes, "there should be {nodes} potentials");
        let gain = |channel: &Channel| {
            Channel { gain: scores.map_or(0, |_| channel.gain), ..*channel }.reduced_gain(potentials)
        };
        ensure!(
            traffic.unbounded().all(|channel| gain(channel) <= 0),
            "by these potentials, more routes always gain more"
        );
        let best = |channel: &Channel| {
            gain(channel) * i128::from(if gain(channel) > 0 { channel.most } else { channel.least })
        };
        let bound: i128 = traffic.circulation.channels.iter().map(best).sum();
        match scores {
            None => ensure!(bound < 0, "the potentials do not rule out every solution"),
            Some(&[score]) => {
                ensure!(
                    traffic.score(bound) == score.into(),
                    "the potentials give a bound of {}, not {score}",
                    traffic.score(bound)
                )
            }
            Some(_) => {}
        }
        Ok(())
    }
}
