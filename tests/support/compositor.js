// Real compositors with no screen, each private to one test.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { decodeElsewhere } from './files.js';
import { eventually, start, temporaryFolder } from './system.js';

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
  return { compositor: { socket, env, pid: program.child.pid, kill: program.kill }, tool };
}

/** Sway tiles its windows, so a lone one fills the screenshot exactly. */
export async function startSway(t, width, height, folder = temporaryFolder(t)) {
  const settings = ['xwayland disable', 'swaybg_command -', 'default_border none', 'default_floating_border none'];
  writeFileSync(join(folder, 'config'), [...settings, `output * resolution ${width}x${height}\n`].join('\n'));
  const command = ['sway', '--unsupported-gpu', '--config', 'config'];
  if (process.getuid() === 0) {
    chownSync(folder, NOBODY, NOBODY);
    command.unshift('setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups');
  }
  const env = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' };
  const { compositor, tool } = await launch(t, folder, 'wayland-1', command, env);
  const control = join(folder, `sway-ipc.${process.getuid() || NOBODY}.${compositor.pid}.sock`);
  const message = (...words) => tool('swaymsg', '--socket', control, ...words);
  await eventually(() => message('--type', 'get_version'));
  return {
    ...compositor,
    command: message,
    /** After `kill`, gives another at the same socket. */
    restart: () => startSway(t, width, height, folder),
    async titles() {
      const walk = (node) => (node.pid ? [node.name] : [...node.nodes, ...node.floating_nodes].flatMap(walk));
      return walk(JSON.parse(await message('--type', 'get_tree')));
    },
    screenshot: async () => decodeElsewhere(await tool('grim', '-l', '0', '-')),
  };
}

/** Weston leaves the size to the window, and puts it where it likes. */
export async function startWeston(t, width, height) {
  const folder = temporaryFolder(t);
  const shell = ['[shell]', 'panel-position=none', 'startup-animation=none', 'background-color=0xff000000'];
  writeFileSync(join(folder, 'weston.ini'), [...shell, ''].join('\n'));
  const command = ['weston', '--backend=headless-backend.so', '--use-pixman', '--socket=w0', '--idle-time=0'];
  command.push('--debug', `--config=${folder}/weston.ini`, `--width=${width}`, `--height=${height}`);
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
