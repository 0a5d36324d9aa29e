// Runs a test's body in a process of its own, under a driver that it can make misbehave.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD, run, temporaryFolder, VKFAULT } from './system.js';

/** The command and environment for a body. It gets what in-process.js exports, and then `values`. */
export function underFaults(folder, body, { flags = [], env, values = [], injects = true, before = [] } = {}) {
  const source = `const tools = await import('./tests/support/in-process.js');
    try { await (${body})(tools, ...${JSON.stringify(values)}); } finally { await tools.end(); }`;
  const files = ['lose', 'hang', 'gone'].flatMap((fault) => [`--${fault}-file`, join(folder, fault)]);
  const injector = [VKFAULT, '--quiet', '--report', join(folder, 'report'), ...files, ...flags, '--'];
  const node = ['env', `LD_PRELOAD=${join(BUILD, 'tests/libbad_driver.so')}`, process.execPath, '--expose-gc'];
  return [
    [...before, ...(injects ? injector : []), ...node, '--input-type=module', '--eval', source],
    { env: { BAD_DRIVER: folder, VK_LAYER_ENABLES: '', ...env }, timeout: 240_000 },
  ];
}

/** The body must end well and print nothing but notes, which begin with '#'. Gives the injector's report, if any. */
export async function withFaults(t, body, options) {
  const folder = temporaryFolder(t);
  const { status, output } = await run(t, ...underFaults(folder, body, options));
  assert.deepEqual(
    { status, output: output.replace(/^# (.*)\n/gm, (_, note) => (t.diagnostic(note), '')) },
    { status: 0, output: '' },
  );
  if (!existsSync(join(folder, 'report'))) return undefined;
  const report = JSON.parse(readFileSync(join(folder, 'report')));
  assert.deepEqual([report.leaked_images, report.leaked_buffers, report.leaked_memory_objects], [0, 0, 0]);
  return report;
}

/** Turns on 'lose', 'hang', 'gone' or one of the faults of bad_driver.c, and gives a function that turns it off. */
export function fault(name, folder = process.env.BAD_DRIVER) {
  writeFileSync(join(folder, name), '');
  return () => rmSync(join(folder, name), { force: true });
}
