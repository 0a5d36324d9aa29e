// The relume command's usage, info and render, run as a user runs them. command-view.test.js has its window.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { inflateSync } from 'node:zlib';
import * as GL from 'relume';
import { randomBlocks, writeAtf } from './support/atf.js';
import { startSway } from './support/compositor.js';
import { fault } from './support/faults.js';
import { makePng } from './support/image-files.js';
import { SAMPLES } from './support/image-samples.js';
import { decodeElsewhere, flatBlocks, makeAtf, writeSamples } from './support/files.js';
import { assertPixels, BLUE, noise, premultiply, RED, solid } from './support/pixels.js';
import { open } from './support/renderers.js';
import { BUILD, CORPUS, eventually, needs, ROOT, run, seededRandom, start, temporaryFolder } from './support/system.js';

const RELUME = join(BUILD, 'relume');
const MANUAL = join(ROOT, 'cli/relume.1');
const CONTROLS = /[^\P{Cc}\n]/u;

function execute([command, ...parameters], { cwd, env } = {}) {
  const options = { cwd, env: { ...process.env, ...env }, timeout: 120_000, killSignal: 'SIGKILL' };
  const { status, signal, stdout, stderr } = spawnSync(command, parameters, options);
  return { status: status ?? signal, bytes: stdout, out: `${stdout}`, errors: `${stderr}` };
}

/** A folder with red.png and blue.webp, and ways to run the command there. */
async function workplace(t) {
  const cwd = temporaryFolder(t);
  const at = (name) => join(cwd, name);
  fs.writeFileSync(at('red.png'), await GL.encodeImage(solid(8, 6, RED), 'png'));
  fs.writeFileSync(at('blue.webp'), await GL.encodeImage(solid(5, 7, BLUE), 'webp', 100));
  return {
    cwd,
    at,
    relume: (...words) => execute([RELUME, ...words], { cwd }),
    shell: (line) => execute(['bash', '-c', line], { cwd, env: { PATH: `${BUILD}:${process.env.PATH}` } }),
    list: (folder = '.') => fs.readdirSync(at(folder)).sort(),
    load: (name) => decodeElsewhere(fs.readFileSync(at(name))),
  };
}

function assertFails({ status, errors }, pattern, code = 1) {
  assert.match(errors, pattern);
  assert.equal(status, code, errors);
}

function lacks(program) {
  return { skip: spawnSync(program, ['--version']).error ? `${program} is not there` : false };
}

async function picture(t) {
  const { snap } = await open(t, 'cpu', { width: 30, height: 20 });
  return snap((b) => b.pushTransform(0.9, 0.2, -0.2, 0.9, 5, 0).pushClipRect(2, 2, 20, 12).addColor('orange'));
}

const helps = () => [[], ['info'], ['view'], ['render']].map((words) => execute([RELUME, ...words, '--help']));

test('help and the version go to stdout', () => {
  for (const { status, out, errors } of helps()) {
    assert.deepEqual([status, errors], [0, '']);
    assert.match(out, /^Usage: relume /);
    assert.doesNotMatch(out, /.{81}/);
  }
  const [, version] = /project\(relume VERSION (\S+)/.exec(fs.readFileSync(join(ROOT, 'CMakeLists.txt'), 'utf8'));
  assert.equal(execute([RELUME, '--version']).out, `relume ${version}\n`);
});

test('the manual page and the docs name every option of the help', () => {
  const options = helps().flatMap(({ out }) => out.match(/(?<= )--?[a-zA-Z]+/g));
  assert.ok(options.length > 20);
  const page = fs.readFileSync(MANUAL, 'utf8').replaceAll('\\-', '-');
  const docs = fs.readFileSync(join(ROOT, 'docs/command.md'), 'utf8');
  for (const option of options) {
    assert.match(page, new RegExp(` ${option}\\s`));
    if (option.startsWith('--')) assert.ok(docs.includes(`\`${option}`), option);
  }
});

test('the manual page formats without warnings', lacks('groff'), () => {
  const { status, out, errors } = execute(['groff', '-man', '-ww', '-Tutf8', '-P-cbou', MANUAL]);
  assert.deepEqual([status, errors], [0, '']);
  assert.match(out, /-o, --output OUT/);
});

test('bad usage is named, exits with 2 and writes nothing', async (t) => {
  const { relume, list } = await workplace(t);
  for (const [line, pattern] of Object.entries({
    '': /a command is needed/,
    paint: /unknown command 'paint'/,
    '--wat': /unknown option '--wat'/,
    'info -z': /unknown option '-z'/,
    'info --json=1': /--json takes no value/,
    view: /a file to show/,
    'view --backend metal red.png': /auto, cpu or vulkan, not 'metal'/,
    'render -o a.png': /a file to render/,
    'render red.png': /-o OUT/,
    'render red.png -o': /--output needs a value/,
    'render red.png -o a.tiff': /gives no format/,
    'render red.png -o a.png -f webp': /named as png/,
    'render red.png blue.webp -o a.png': /need a folder/,
    'render red.png blue.webp -o a.GIF': /need a folder/,
    'render red.png blue.webp -o -': /need a folder/,
    'render red.png -o a.png -s 0': /--scale must be/,
    'render red.png -o a.png -s nan': /--scale must be/,
    'render red.png -o a.png -s 2x': /--scale must be/,
    'render red.png -o a.jpg --quality 101': /--quality must be/,
    'render red.png -o a.png --face 1.5': /--face must be/,
  })) {
    const result = relume(...line.split(' ').filter(Boolean));
    assertFails(result, pattern, 2);
    assert.equal(result.out, '');
  }
  assert.deepEqual(list(), ['blue.webp', 'red.png']);
});

test('info describes images and pictures, and goes on past a bad file', async (t) => {
  const { cwd, at, relume, shell } = await workplace(t);
  await writeSamples(cwd);
  fs.writeFileSync(at('scene'), (await picture(t)).serialize());
  const names = ['a.png', 'absent', 'b.jpg', 'c.webp', 'd.atf', 'scene', '.'];
  const result = relume('info', ...names, '--json');
  assertFails(result, /absent: .*No such file[^]*\.: it is a folder/);
  assert.deepEqual(
    JSON.parse(result.out).map((file) => (file.error ? file.file : [file.format, file.width, file.height].join())),
    ['png,96,80', 'absent', 'jpeg,300,70', 'webp,96,80', 'atf,64,64', 'picture,30,20', '.'],
  );
  assert.match(
    relume('info', 'd.atf', 'scene').out,
    /^d.atf: atf, 64x64 pixels.*alpha.*\nscene: picture, 30x20 points/,
  );
  assertFails(shell('relume info a.png >/dev/full'), /No space left/);
});

test('a name of any bytes gives valid JSON, and no control character is printed', async (t) => {
  const { shell } = await workplace(t);
  const name = String.raw`$'-\e[2J\n\xff\xc2\x9b"\\ 画\xed\xa0\x80\xe2.png'`;
  const text = shell(`cp -- red.png ${name} && relume info -- ${name}`);
  assert.ok(text.out.startsWith(String.raw`-\x1b[2J\x0a\xff\xc2\x9b"\ 画\xed\xa0\x80\xe2.png: png`), text.out);
  const json = shell(`relume info --json -- ${name}`);
  const [{ file }] = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(json.bytes));
  assert.equal(file, `-\x1b[2J\n\ufffd\x9b"\\ 画${'\ufffd'.repeat(4)}.png`);
  assert.doesNotMatch(json.out, CONTROLS);
  for (const line of [`info x${name}`, `info -${name}`, `x${name}`, `render -o out -- ${name} blue.webp`]) {
    const { errors } = shell(`relume ${line}`);
    assert.match(errors, /\\x1b/);
    assert.doesNotMatch(errors, CONTROLS);
  }
});

async function survey(t, env) {
  const { status, output } = await run(t, [RELUME, 'info', '--json'], { env });
  assert.equal(status, 0, output);
  return JSON.parse(output);
}

function badDriver(t, ...faults) {
  const folder = temporaryFolder(t);
  for (const name of faults) fault(name, folder);
  return { LD_PRELOAD: join(BUILD, 'tests/libbad_driver.so'), BAD_DRIVER: folder };
}

test('info gives the compositor, and the monitors and back end that a Connect finds', async (t) => {
  const sway = await startSway(t, 320, 200, undefined, { WLR_HEADLESS_OUTPUTS: '2' });
  const { compositor, monitors, vulkan, backend } = await survey(t, sway.env);
  const display = await GL.RenderHost.Connect(sway.socket);
  t.after(() => display.close());
  assert.deepEqual(compositor, { display: 'wayland-1', name: 'sway', error: null });
  assert.deepEqual(monitors, display.monitors);
  assert.deepEqual([backend.name, backend.device], [display.backend, display.device]);
  assert.ok(vulkan.devices.some(({ usable }) => usable));
  assert.match(backend.reason, backend.name === 'cpu' ? /software/ : /hardware/);
  const { out } = execute([RELUME, 'info'], sway);
  assert.match(out, /^Compositor: sway at wayland-1\nMonitors:\n.*320x200 pixels[^]*Vulkan 1\.[^]*because /);
});

test('info takes a hardware device, unless it fails to start', async (t) => {
  const { vulkan, backend } = await survey(t, badDriver(t, 'discrete'));
  assert.deepEqual(
    [backend.name, backend.device, vulkan.devices[0].kind],
    ['vulkan', vulkan.devices[0].name, 'discrete'],
  );
  const refused = await survey(t, badDriver(t, 'discrete', 'refuse-create'));
  assert.equal(refused.backend.name, 'cpu');
  assert.match(refused.backend.reason, /vkCreateDevice/);
});

test('no compositor, no driver and no loader are answers', async (t) => {
  const folder = temporaryFolder(t);
  const bare = await survey(t, { XDG_RUNTIME_DIR: folder, VK_ICD_FILENAMES: join(folder, 'none.json') });
  assert.match(bare.compositor.error, /wayland-0/);
  assert.deepEqual([bare.monitors, bare.vulkan.devices, bare.backend.name], [[], [], 'cpu']);
  assert.match(bare.backend.reason, /no Vulkan driver/);
  fs.writeFileSync(join(folder, 'libvulkan.so.1'), '');
  assert.match((await survey(t, { LD_LIBRARY_PATH: folder })).backend.reason, /loader/);
});

test('info gives up on a stuck driver and on a stopped compositor', async (t) => {
  const sway = await startSway(t, 320, 200);
  process.kill(sway.pid, 'SIGSTOP');
  const [stopped, ...stuck] = await Promise.all([
    survey(t, sway.env),
    survey(t, badDriver(t, 'stuck-query')),
    survey(t, badDriver(t, 'discrete', 'stuck-create')),
  ]);
  assert.match(stopped.compositor.error, /does not answer/);
  for (const { backend } of stuck) assert.match(`${backend.name}: ${backend.reason}`, /^cpu: .*does not answer/);
});

test('render takes the format from the extension in any case, or from its option', async (t) => {
  const { at, relume, load } = await workplace(t);
  for (const [magic, ...words] of [
    [/^.PNG/, 'a.PNG'],
    [/JFIF/, 'a.Jpeg'],
    [/JFIF/, 'a.jpg'],
    [/WEBP/, 'a.webp'],
    [/WEBP/, 'plain', '--format', 'webp'],
  ]) {
    const { status, errors } = relume('render', 'red.png', '-o', ...words);
    assert.deepEqual([status, errors], [0, '']);
    assert.match(fs.readFileSync(at(words[0])).toString('latin1', 0, 16), magic);
    assertPixels(await load(words[0]), solid(8, 6, RED), 3);
  }
});

test('render scales, and takes a quality and a face', async (t) => {
  const { at, relume, load } = await workplace(t);
  const scene = await picture(t);
  fs.writeFileSync(at('scene'), scene.serialize());
  relume('render', 'scene', 'red.png', '-o', 'big', '--scale', '2.5');
  assertPixels(premultiply(await load('big/scene.png')), premultiply(await scene.toPixels({ scale: 2.5 })), 1);
  assertPixels(await load('big/red.png'), solid(20, 15, RED));
  relume('render', 'red.png', '-o', 'dot.png', '-s', '1e-9');
  assertPixels(await load('dot.png'), solid(1, 1, RED));
  for (const name of ['red.png', 'scene']) assertFails(relume('render', name, '-o', 'x.png', '-s', '1e30'), /16,?384/);

  const grain = noise(seededRandom(1), 32, 32, true);
  fs.writeFileSync(at('grain.png'), await GL.encodeImage(grain, 'png'));
  relume('render', 'grain.png', '-o', 'grain.webp', '--quality', '100');
  assertPixels(await load('grain.webp'), grain);

  const faces = [0, 1, 2, 3, 4, 5].map((face) => [flatBlocks(8, 8, () => (face === 4 ? BLUE : RED))]);
  fs.writeFileSync(at('cube.atf'), makeAtf({ width: 8, height: 8, faces }));
  relume('render', 'cube.atf', '-o', 'face.png', '--face', '4', '-s', '0.5');
  assertPixels(await load('face.png'), solid(4, 4, BLUE));
  assertFails(relume('render', 'red.png', '-o', 'x.png', '--face', '1'), /red.png: .*not a cube map/);
});

test('render reads GIF and BMP files', async (t) => {
  const { relume, at, load } = await workplace(t);
  for (const name of ['a transparent GIF', 'a BMP of 8-bit runs']) {
    const [file, pixels] = SAMPLES[name];
    fs.writeFileSync(at(name), file);
    assert.equal(relume('render', name, '-o', 'out.png').status, 0);
    assertPixels(await load('out.png'), pixels, 0, name);
  }
});

test('render works in a pipe', async (t) => {
  const { shell, load, list } = await workplace(t);
  shell('cat red.png | relume render - -o - -f webp --quality 100 | relume render - -o /dev/stdout >a.png');
  assertPixels(await load('a.png'), solid(8, 6, RED));
  shell('mkfifo pipe && { cat pipe >b.png & relume render blue.webp -o pipe; wait; }');
  assertPixels(await load('b.png'), solid(5, 7, BLUE));
  assert.deepEqual(list(), ['a.png', 'b.png', 'blue.webp', 'pipe', 'red.png']);
});

test('render shows progress, carries on past a bad file and then exits with 1', async (t) => {
  const { at, relume, list } = await workplace(t);
  fs.writeFileSync(at('cut.png'), fs.readFileSync(at('red.png')).subarray(0, 40));
  const result = relume('render', 'red.png', 'cut.png', 'blue.webp', '-o', 'new/er', '-f', 'jpeg');
  assertFails(result, /^relume: cut.png: \w[^]*^relume: 1 of 3 files failed\n$/m);
  assert.match(result.errors, /^\[\d\/3\] blue.webp -> new\/er\/blue.jpg$/m);
  assert.deepEqual(list('new/er'), ['blue.jpg', 'red.jpg']);
  assert.equal(relume('render', '-q', 'red.png', 'blue.webp', '-o', 'new').errors, '');
});

test('on a terminal the progress is one line, and no image is written there', lacks('script'), async (t) => {
  const { shell } = await workplace(t);
  const onTerminal = (line) => shell(`TERM=xterm script -qec 'relume render ${line}' /dev/null`).out;
  assert.equal(onTerminal('red.png blue.webp -o out'), '\r\x1b[K1 of 2 files (50%)\r\x1b[K2 of 2 files (100%)\r\n');
  assert.match(onTerminal('red.png -o -'), /^relume: .*terminal.*\r\n$/);
});

test('render overwrites no input, by any path', async (t) => {
  const { at, shell } = await workplace(t);
  const before = fs.readFileSync(at('red.png'));
  shell('ln -s red.png soft.png; ln red.png hard.png; ln -s . here; mkdir out; ln -s ../red.png out/blue.png');
  for (const line of [
    ...['red.png', './out/../red.png', 'soft.png', 'hard.png', 'here/red.png', '.', '- >>red.png'].map(
      (out) => `red.png -o ${out}`,
    ),
    'soft.png -o red.png',
    '- -o red.png <red.png',
    'blue.webp red.png -o out',
  ]) {
    assertFails(shell(`relume render -s 2 ${line}`), /one of the inputs/);
    assert.deepEqual(fs.readFileSync(at('red.png')), before, line);
  }
});

test('two inputs do not share an output', async (t) => {
  const { relume, shell, load } = await workplace(t);
  shell('cp blue.webp red.webp; mkdir linked; ln -s red.png linked/blue.png');
  assertFails(relume('render', 'red.png', 'red.webp', '-o', 'out'), /red.webp: .*out\/red.png .* of red.png/);
  assertPixels(await load('out/red.png'), solid(8, 6, RED));
  assertFails(relume('render', 'red.png', 'blue.webp', '-o', 'linked'), /another input was written there/);
});

test('a replaced file keeps its mode and its links, and a new one follows the umask', async (t) => {
  const { at, shell, load } = await workplace(t);
  shell('umask 027; echo >old; chmod 604 old; ln -s old link.png; relume render red.png -o link.png');
  shell('umask 027; relume render red.png -o new.png');
  assertPixels(await load('old'), solid(8, 6, RED));
  assert.deepEqual([fs.statSync(at('old')).mode & 0o777, fs.statSync(at('new.png')).mode & 0o777], [0o604, 0o640]);
});

test('a write that fails leaves the old file, and nothing else', async (t) => {
  const { at, shell, list } = await workplace(t);
  fs.writeFileSync(at('grain.png'), await GL.encodeImage(noise(seededRandom(1), 64, 64), 'png'));
  fs.writeFileSync(at('old.png'), 'old');
  assertFails(shell('ulimit -f 1; relume render grain.png -o old.png'), /old.png: .*File too large/);
  assertFails(shell('relume render grain.png -o - >/dev/full'), /No space left/);
  assertFails(shell('relume render grain.png -o absent/a.png'), /absent\/a.png: .*No such file/);
  assert.equal(fs.readFileSync(at('old.png'), 'utf8'), 'old');
  assert.deepEqual(list(), ['blue.webp', 'grain.png', 'old.png', 'red.png']);
});

const STUCK_DISK = join(BUILD, 'tests/libstuck_disk.so');

/** A library to preload, under which a draft has a name from the start. */
function hideProc(t) {
  const [source, library] = ['c', 'so'].map((extension) => join(temporaryFolder(t), `no_proc.${extension}`));
  fs.writeFileSync(
    source,
    `#include <fcntl.h>
     #include <string.h>
     #include <unistd.h>
     int access(const char *path, int mode) {
       return strcmp(path, "/proc/self/fd") ? faccessat(AT_FDCWD, path, mode, 0) : -1;
     }`,
  );
  assert.equal(execute(['cc', '-shared', '-fPIC', source, '-o', library]).status, 0);
  return library;
}

test('any signal in the middle of a write leaves the old file, and nothing else', async (t) => {
  const { cwd, at, list } = await workplace(t);
  fs.writeFileSync(at('old.png'), 'old');
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGKILL']) {
    const program = start(t, [RELUME, 'render', 'red.png', '-o', 'old.png'], { cwd, env: { LD_PRELOAD: STUCK_DISK } });
    const descriptors = `/proc/${program.child.pid}/fd`;
    const isDraft = (fd) => /\/(#\d+ \(deleted\)|\.relume-\w+)$/.test(fs.readlinkSync(join(descriptors, fd)));
    await eventually(() => assert.ok(fs.readdirSync(descriptors).some(isDraft)));
    program.child.kill(signal);
    assert.equal((await program.ended).status, signal);
    assert.deepEqual(list(), ['blue.webp', 'old.png', 'red.png']);
    assert.equal(fs.readFileSync(at('old.png'), 'utf8'), 'old');
  }
});

test('a draft that needs a name from the start becomes the file, or is removed at a signal', async (t) => {
  const { cwd, at, list, load } = await workplace(t);
  const noProc = hideProc(t);
  execute([RELUME, 'render', 'red.png', '-o', 'old.png'], { cwd, env: { LD_PRELOAD: noProc } });
  assertPixels(await load('old.png'), solid(8, 6, RED));
  fs.writeFileSync(at('old.png'), 'old');
  const env = { LD_PRELOAD: `${STUCK_DISK}:${noProc}` };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    const program = start(t, [RELUME, 'render', 'red.png', '-o', 'old.png'], { cwd, env });
    await eventually(() => assert.equal(list().length, 4));
    program.child.kill(signal);
    assert.equal((await program.ended).status, signal);
    assert.deepEqual(list(), ['blue.webp', 'old.png', 'red.png']);
    assert.equal(fs.readFileSync(at('old.png'), 'utf8'), 'old');
  }
});

function corpus(folder, pattern) {
  const names = fs.readdirSync(join(CORPUS, folder)).filter((name) => pattern.test(name));
  assert.ok(names.length > 0);
  return names.map((name) => join(CORPUS, folder, name));
}

for (const [kind, pattern] of Object.entries({
  png: /^[^x].*\.png$/,
  jpeg: /\.jpe?g$/,
  webp: /\.webp$/,
  atf: /\.atf$/,
})) {
  test(`every valid file in the corpus's ${kind} folder renders as JavaScript loads it`, needs(CORPUS), async (t) => {
    const { relume, load } = await workplace(t);
    const { textures } = await open(t);
    const paths = corpus(kind, pattern);
    const { status, errors } = relume('render', '-q', ...paths, '-o', 'out');
    assert.deepEqual([status, errors], [0, '']);
    for (const path of paths) {
      const loaded = await textures.readPixels(await textures.fromBitmap(path));
      const rendered = await load(join('out', basename(path).replace(/\w+$/, 'png')));
      assertPixels(premultiply(rendered), premultiply(loaded), 0, path);
    }
  });
}

test('at its own size an image keeps the exact colours of its translucent pixels', async (t) => {
  const { relume, at } = await workplace(t);
  const pixels = noise(seededRandom(9), 40, 30);
  fs.writeFileSync(at('faint.png'), makePng(pixels));
  const { status, bytes } = relume('render', 'faint.png', '-o', '-');
  assert.equal(status, 0);
  const rowsOf = (png) => inflateSync(png.subarray(png.indexOf('IDAT') + 4));
  assert.deepEqual(rowsOf(bytes), rowsOf(await GL.encodeImage(pixels, 'png')));
});

test('an ATF file that lacks its first level is enlarged with no colour from its transparent texels', async (t) => {
  const { relume, at, load } = await workplace(t);
  const { textures } = await open(t);
  const file = writeAtf({
    width: 16,
    height: 16,
    format: 5,
    faces: [[{}, { dxt: randomBlocks(seededRandom(3), 'dxt', 8, 8, true) }]],
  });
  fs.writeFileSync(at('part.atf'), file);
  assert.equal(relume('render', 'part.atf', '-o', 'part.png').status, 0);
  assertPixels(
    premultiply(await load('part.png')),
    premultiply(await textures.readPixels(await textures.fromAtfData(file))),
  );
});

test("each of PngSuite's invalid files is refused with a reason", needs(CORPUS), async (t) => {
  const { relume, list } = await workplace(t);
  const paths = corpus('png', /^x/);
  for (const words of [['info'], ['render', '-o', 'out']]) {
    const { status, errors } = relume(...words, ...paths);
    assert.equal(status, 1);
    for (const path of paths) assert.match(errors, new RegExp(`/${basename(path)}: .{10}`));
  }
  assert.deepEqual([paths.length, list('out')], [14, []]);
});
