// From the rounds' times to the figures that are published.

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

// A peer's 'steady' or 'cold' time: in the browser or replayed natively, whichever is lower.
export const lowest = (peer, kind) => Math.min(peer[`${kind}_ms`], peer[`native_${kind}_ms`]);

export function betterPeer(peers) {
  const [[name, peer]] = Object.entries(peers).sort(([, a], [, b]) => lowest(a, 'steady') - lowest(b, 'steady'));
  return { name, ...peer };
}

// Takes a function from a round to [their time, ours]. A ratio is theirs over ours, within one round.
export function compare(rounds, times) {
  const pairs = rounds.map(times), ratios = pairs.map(([theirs, ours]) => theirs / ours);
  return { theirs: median(pairs.map(([theirs]) => theirs)), ours: median(pairs.map(([, ours]) => ours)), ratio: median(ratios), ratios };
}

// Likewise for each id, which the function takes too; and their mean.
export function compareEach(rounds, ids, times) {
  const rows = ids.map((id) => ({ id, ...compare(rounds, (round) => times(round, id)) }));
  const mean = {
    id: 'Geometric mean',
    ratio: geometricMean(rows.map(({ ratio }) => ratio)),
    ratios: rounds.map((_, round) => geometricMean(rows.map(({ ratios }) => ratios[round]))),
  };
  return { rows, mean };
}

// Each workload's 'steady' or 'cold' time against that of the round's better peer in steady state.
export const compareWorkloads = (rounds, kind) =>
  compareEach(rounds, Object.keys(rounds[0]), (round, id) => [lowest(betterPeer(round[id].peers), kind), round[id].ours[`${kind}_ms`]]);

// For each workload: the share of its throughput that sizes one off keep, and how much longer ten times the work takes.
export function compareSizes(rounds) {
  const ids = Object.keys(rounds[0]), throughput = ({ work, steady_ms }) => work / steady_ms;
  return ids.filter((id) => !id.includes('.')).map((id) => {
    const tenfold = `${id}.tenfold`;
    const variant = (name, quotient) => ({ ...rounds[0][name], value: median(rounds.map((round) => quotient(round[name], round[id]))) });
    return {
      id,
      odd: ids.filter((name) => name.startsWith(`${id}.`) && name !== tenfold)
        .map((name) => variant(name, (odd, even) => throughput(odd) / throughput(even))),
      tenfold: variant(tenfold, (large, small) => large.steady_ms / small.steady_ms),
    };
  });
}
