// Places, temporary folders, child processes and waiting.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export { seededRandom } from '../../build/programs/examples/demo/random.js';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
/** Where the C programs are. The sanitizers have builds of their own. */
export const BUILD = resolve(ROOT, process.env.RELUME_TEST_BUILD ?? 'build');
export const CORPUS = join(ROOT, '../shared/corpus');
/** A Vulkan driver that samples ETC, which lavapipe does not. */
export const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
export const VKFAULT = join(ROOT, '../shared/vkfault/run');

/** RELUME_TEST_LONG=1 runs the tests of endurance at their full length. */
export const LONG = Boolean(process.env.RELUME_TEST_LONG);

/** Options for a test that needs something from outside the project. */
export function needs(...paths) {
  const missing = paths.find((path) => !existsSync(path));
  return { skip: missing ? `${missing} is not there` : false };
}

export function temporaryFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'relume-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const PATIENCE_MS = 60_000;

/** Calls `check` until it stops throwing, and gives its result. */
export async function eventually(check) {
  for (const start = performance.now(); ; await sleep(15)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() - start > PATIENCE_MS / 3) throw error;
    }
  }
}

/** A program that is killed if it hangs or outlives the test. `output` is what it has printed so far. */
export function start(t, [command, ...parameters], { env, cwd = ROOT, timeout = PATIENCE_MS } = {}) {
  const child = spawn(command, parameters, { cwd, env: { ...process.env, ...env }, timeout, killSignal: 'SIGKILL' });
  const sleepers = [];
  const program = {
    child,
    output: '',
    ended: once(child, 'close').then(([code, signal]) => ({ status: code ?? signal, output: program.output })),
    async printed(pattern) {
      while (!pattern.test(program.output)) {
        const ended = await Promise.race([program.ended, new Promise((wake) => sleepers.push(wake))]);
        if (ended && !pattern.test(ended.output)) throw new Error(`ended with ${ended.status}:\n${ended.output}`);
      }
    },
    kill() {
      child.kill('SIGKILL');
      return program.ended;
    },
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      program.output += text;
      for (const wake of sleepers.splice(0)) wake();
    });
  }
  t.after(program.kill);
  return program;
}

export function run(t, command, options) {
  return start(t, command, options).ended;
}

/** The command that runs a function in a process of its own, with the package as its first argument. */
export function script(body, ...values) {
  const source = `await (${body})(await import('relume'), ...${JSON.stringify(values)})`;
  return [process.execPath, '--expose-gc', '--input-type=module', '--eval', source];
}

/** Runs a function as `script` does, and checks what it prints and how it ends. */
export async function assertRuns(t, body, output, { status = 0, values = [], ...options } = {}) {
  const result = await run(t, script(body, ...values), options);
  assert.match(result.output, output);
  assert.equal(result.status, status, result.output);
}
