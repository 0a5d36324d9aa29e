// Times Relume and its peers in turn, frame by frame, and checks that they drew the same picture.
import { cpus } from 'node:os';
import * as GL from 'relume';
import { makeContenders, type Contender } from './contenders.js';
import { median } from './figures.js';
import { COUNT, HEIGHT, makeSprite, makeTransforms, SIDE, WIDTH, WORKLOADS, type Workload } from './workloads.js';

const WARM_UP = 5;
const FRAMES = 31;
/** Filters and edges differ a little between renderers. Drawing another picture differs by tens of levels. */
const MAX_MEAN_DIFFERENCE = 2;

function meanDifference(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += Math.abs(a[i] - b[i]);
  return sum / ((a.length * 3) / 4); // the alpha is always 255
}

/** The median milliseconds of each contender. */
async function time(contenders: Contender[], workload: Workload): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let frame = 0; frame < WARM_UP + FRAMES; frame++) {
    const transforms = makeTransforms(workload, frame);
    for (let turn = 0; turn < contenders.length; turn++) {
      const index = (frame + turn) % contenders.length;
      const start = performance.now();
      await contenders[index].draw(transforms, workload.aligned);
      if (frame >= WARM_UP) times[index].push(performance.now() - start);
    }
  }
  return times.map(median);
}

const contenders = await makeContenders(makeSprite());
const nameWidth = Math.max(...contenders.map(({ name }) => name.length));
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}; medians of ${FRAMES} frames`);

for (const workload of WORKLOADS) {
  const times = await time(contenders, workload);
  const bestPeer = Math.min(...times.filter((_, index) => contenders[index].isPeer));
  const reference = await contenders[0].read();
  console.log(`\n${COUNT} alpha sprites of ${SIDE}x${SIDE} at ${WIDTH}x${HEIGHT}, ${workload.name}`);
  console.log(`${''.padEnd(nameWidth)}        ms   vs best peer   mean difference from ${contenders[0].name}`);
  for (const [index, contender] of contenders.entries()) {
    const difference = meanDifference(reference, await contender.read());
    const wrong = difference > MAX_MEAN_DIFFERENCE;
    if (wrong) process.exitCode = 1;
    const columns = [times[index].toFixed(2).padStart(9), `${(bestPeer / times[index]).toFixed(1)}x`.padStart(14)];
    console.log(contender.name.padEnd(nameWidth), ...columns, ' ', difference.toFixed(2), wrong ? 'WRONG PICTURE' : '');
  }
}
GL.RenderHost.Dispose();
