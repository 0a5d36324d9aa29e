// Times Relume and its peers in turn, frame by frame, and checks that they drew the same picture.
import { cpus } from 'node:os';
import * as GL from 'relume';
import { makeContenders } from './contenders.js';
import { FRAMES, MAX_MEAN_DIFFERENCE, meanDifference, timeInTurn } from './figures.js';
import { COUNT, HEIGHT, makeSprite, makeTransforms, SIDE, WIDTH, WORKLOADS } from './workloads.js';

const contenders = await makeContenders(makeSprite());
const nameWidth = Math.max(...contenders.map(({ name }) => name.length));
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.version}; medians of ${FRAMES} frames`);

for (const workload of WORKLOADS) {
  const times = await timeInTurn(contenders, (frame) => {
    const transforms = makeTransforms(workload, frame);
    return (contender) => contender.draw(transforms, workload.aligned);
  });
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
