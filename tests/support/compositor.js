// Real compositors with no screen, each private to one test.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { decodeElsewhere } from './files.js';
import { BUILD, eventually, start, temporaryFolder } from './system.js';

const NOBODY = 65534;

async function launch(t, folder, name, command, settings) {
  const socket = join(folder, name);
  const program = start(t, command, { env: { XDG_RUNTIME_DIR: folder, ...settings }, cwd: folder, timeout: 0 });
  await eventually(async () => {
    const probe = connect(socket);
    await once(probe, 'connect').catch(() => Promise.reject(new Error(`no compositor started:\n${program.output}`)));
    probe.destroy();
  });
  const env = { XDG_RUNTIME_DIR: folder, WAYLAND_DISPLAY: name };
  const options = { env: { ...process.env, ...env }, cwd: folder, encoding: 'buffer', maxBuffer: Infinity };
  const tool = async (file, ...parameters) => (await promisify(execFile)(file, parameters, options)).stdout;
  return { compositor: { socket, env, pid: program.child.pid, kill: program.kill }, tool, program };
}

const [RUN_COMMAND, GET_TREE] = [0, 4];

/** One exchange in sway-ipc(7). Starting swaymsg for each would take longer than most tests do. */
async function askSway(path, type, text = '') {
  const payload = Buffer.from(text);
  const socket = connect(path);
  socket.write(
    Buffer.concat([Buffer.from('i3-ipc'), Buffer.from(Uint32Array.of(payload.length, type).buffer), payload]),
  );
  let reply = Buffer.alloc(0);
  for await (const chunk of socket) {
    reply = Buffer.concat([reply, chunk]);
    if (reply.length >= 14 && reply.length === 14 + reply.readUInt32LE(6)) break;
  }
  return JSON.parse(reply.subarray(14));
}

/** Sway tiles its windows, so a lone one fills the screenshot exactly. */
export async function startSway(t, width, height, folder = temporaryFolder(t), overrides = {}) {
  const settings = ['xwayland disable', 'swaybg_command -', 'default_border none', 'default_floating_border none'];
  settings.push('seat * xcursor_theme Adwaita 24');
  writeFileSync(join(folder, 'config'), [...settings, `output * resolution ${width}x${height}\n`].join('\n'));
  const command = ['sway', '--unsupported-gpu', '--config', 'config'];
  if (process.getuid() === 0) {
    chownSync(folder, NOBODY, NOBODY);
    command.unshift('setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups');
  }
  const env = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' };
  const { compositor, tool } = await launch(t, folder, 'wayland-1', command, { ...env, ...overrides });
  const control = join(folder, `sway-ipc.${process.getuid() || NOBODY}.${compositor.pid}.sock`);
  await eventually(() => askSway(control, GET_TREE));
  const walk = (node) => (node.pid ? [node] : [...node.nodes, ...node.floating_nodes].flatMap(walk));
  const windows = async () => walk(await askSway(control, GET_TREE));
  return {
    ...compositor,
    async command(...words) {
      for (const { success, error } of await askSway(control, RUN_COMMAND, words.join(' '))) assert.ok(success, error);
    },
    /** After `kill`, gives another at the same socket. */
    restart: () => startSway(t, width, height, folder, overrides),
    /** Another in its windows, one for each output. Only such outputs can be removed: by closing their window. */
    nest: (outputs) =>
      startSway(t, width, height, undefined, {
        WLR_BACKENDS: 'wayland',
        WLR_WL_OUTPUTS: `${outputs}`,
        WAYLAND_DISPLAY: compositor.socket,
      }),
    windows,
    titles: async () => (await windows()).map(({ name }) => name),
    screenshot: async (...options) => decodeElsewhere(await tool('grim', ...options, '-l', '0', '-')),
    /** The seat has a keyboard only while this runs, so it first gives clients time to notice. */
    type: (...words) => start(t, ['wtype', '-s', '300', ...words], { env: compositor.env }),
  };
}

/** Weston leaves the size to the window, and puts it where it likes. */
export async function startWeston(t, width, height, ...options) {
  const folder = temporaryFolder(t);
  const shell = ['[shell]', 'panel-position=none', 'startup-animation=none', 'background-color=0xff000000'];
  writeFileSync(join(folder, 'weston.ini'), [...shell, ''].join('\n'));
  const command = ['weston', '--backend=headless-backend.so', '--use-pixman', '--socket=w0', '--idle-time=0'];
  command.push('--debug', `--config=${folder}/weston.ini`, `--width=${width}`, `--height=${height}`, ...options);
  const { compositor, tool } = await launch(t, folder, 'w0', command);
  return {
    ...compositor,
    async screenshot() {
      await tool('weston-screenshooter');
      const name = readdirSync(folder).find((each) => each.endsWith('.png'));
      const file = readFileSync(join(folder, name));
      rmSync(join(folder, name));
      return decodeElsewhere(file);
    },
  };
}

/** The one in tests/programs/compositor, which says what its options and commands are. */
export async function startSmallCompositor(t, ...options) {
  const folder = temporaryFolder(t);
  const { compositor, program } = await launch(t, folder, 'small', [
    join(BUILD, 'tests/compositor'),
    'small',
    ...options,
  ]);
  const heard = (name) => program.output.match(new RegExp(`^${name}\\b.*`, 'gm')) ?? [];
  const send = (...lines) => program.child.stdin.write(`${lines.join('\n')}\n`);
  let syncs = 0;
  const command = async (...lines) => {
    const count = ++syncs;
    send(...lines, 'sync');
    await eventually(() => assert.ok(heard('synced').length >= count));
    assert.deepEqual(heard('refused'), [], `one of ${lines}`);
  };
  return {
    ...compositor,
    send,
    command,
    /** The lines in which it told of such requests. */
    heard,
    /** The newest window's buffer, and the points that it covers. */
    async screenshot() {
      await command(`save ${join(folder, 'window')}`);
      const [width, height, across, down, opaque] = heard('saved').at(-1).split(' ').slice(1).map(Number);
      const bytes = readFileSync(join(folder, 'window'));
      const data = Uint8ClampedArray.from(bytes, (_, i) => bytes[i % 2 ? i : i ^ 2]);
      return { data, width, height, points: [across, down], opaque: opaque === 1 };
    },
  };
}
