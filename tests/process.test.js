// How Relume gets on with the process around it. Each test runs a program of its own.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { assertRuns, ROOT, run, script, temporaryFolder } from './support/system.js';

test('the tests run under the validation layer', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
      console.log((await import('node:fs')).readFileSync('/proc/self/maps', 'utf8'));
      await display.close();
    },
    /libVkLayer_khronos_validation/,
  ));

test('the driver stays loaded between displays, as some cannot be loaded again and again', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const { readFileSync } = await import('node:fs');
      const libraries = () => new Set(readFileSync('/proc/self/maps', 'utf8').match(/\S+\.so\S*/g));
      const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
      const loaded = [...libraries()];
      await display.close();
      const left = libraries();
      console.log(loaded.filter((name) => !left.has(name)));
    },
    /^\[\]\n$/,
  ));

test('an open display keeps the process alive and its objects open, and closing it lets the process end', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const weak = new WeakRef(await GL.RenderHost.Connect('headless'));
      const finish = async () => {
        globalThis.gc();
        await weak.deref().close();
        console.log('closed');
      };
      setTimeout(finish, 100).unref();
    },
    /^closed\n$/,
  ));

for (const [ending, status] of [
  ['exit', 3],
  ['throw', 1],
]) {
  test(`a process may ${ending} in the middle of drawing and recovering`, async (t) => {
    const body = async (GL, how) => {
      const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
      const blender = await (await display.createSurface({ width: 900, height: 900 })).createBlender();
      for (let i = 0; i < 20; i++) {
        blender.update(new GL.SceneBuilder().addColor('red').addColor('#0008').build());
        display.loseContext();
      }
      display.connect('context-created', () => {
        if (how === 'exit') process.exit(3);
        throw new Error('on purpose');
      });
    };
    const result = await run(t, script(body, ending));
    assert.equal(result.status, status, result.output);
    assert.match(result.output, ending === 'exit' ? /^$/ : /on purpose/);
  });
}

test('classes and functions have the names that they are exported by, whichever way the package is loaded', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const required = (await import('node:module')).createRequire(`${process.cwd()}/`)('relume');
      const names = Object.keys(GL).filter((name) => typeof GL[name] === 'function');
      const isRight = (name) => [GL, GL.default, required, required.default].every((all) => all[name].name === name);
      console.log(
        names.includes('Image'),
        names.filter((name) => !isRight(name)),
      );
    },
    /^true \[\]\n$/,
  ));

test("a slot's error is an uncaught exception, and harms nothing else", (t) =>
  assertRuns(
    t,
    async (GL) => {
      process.on('uncaughtException', (error) => console.log(error.message));
      const display = await GL.RenderHost.Connect('headless');
      display.connect('context-lost', () => {
        throw new Error('from the slot');
      });
      display.connect('context-lost', () => console.log('the next slot'));
      await display.loseContext();
      await display.close();
      console.log('carried on');
    },
    /^the next slot\nfrom the slot\ncarried on\n$/,
  ));

test('a second copy of the package, as a module reloader makes, has a host of its own', async (t) => {
  const folder = temporaryFolder(t);
  cpSync(join(ROOT, 'dist'), join(folder, 'dist'), { recursive: true });
  for (const name of ['build', 'package.json']) symlinkSync(join(ROOT, name), join(folder, name));
  const body = async (GL, path) => {
    const [first, second] = await Promise.all(
      [GL, await import(path)].map((each) => each.RenderHost.Connect('headless')),
    );
    GL.RenderHost.Dispose();
    await first.loseContext().catch(({ code }) => console.log(code));
    await second.loseContext();
    await second.close();
  };
  assert.deepEqual(await run(t, script(body, join(folder, 'dist/index.mjs'))), { status: 0, output: 'ERR_CLOSED\n' });
});

const tryToConnect = async (GL) => {
  await GL.RenderHost.Connect().catch((error) => console.log(error.code, error.message));
};

test('a missing compositor is named, with what to do, and nothing is printed', async (t) => {
  await assertRuns(t, tryToConnect, /^ERR_NO_DISPLAY .*XDG_RUNTIME_DIR is not set.*'headless'\n$/);
  const env = { XDG_RUNTIME_DIR: temporaryFolder(t), WAYLAND_DISPLAY: 'absent' };
  await assertRuns(t, tryToConnect, /^ERR_NO_DISPLAY no compositor at 'absent': No such file.*'headless'\n$/, { env });
});

test("without a Vulkan driver, 'auto' draws on the CPU and 'vulkan' says what to install", (t) =>
  assertRuns(
    t,
    async (GL) => {
      console.log((await GL.RenderHost.Connect('headless')).backend);
      await GL.RenderHost.Connect('headless', { backend: 'vulkan' }).catch((error) =>
        console.log(error.code, error.message),
      );
      GL.RenderHost.Dispose();
    },
    /^cpu\nERR_NO_DEVICE .*install a Vulkan driver/,
    { env: { VK_ICD_FILENAMES: '/dev/null', VK_DRIVER_FILES: '/dev/null' } },
  ));

test('pixels that the engine has no memory for are an error, and the process goes on', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const { readFileSync } = await import('node:fs');
      const { execFileSync } = await import('node:child_process');
      const picture = GL.createCanvas(6144, 6144).toPicture();
      await picture.toPixels({ scale: 0.1 });
      // There is room for the 144 MiB of pixels, and not for their copy.
      const used = /VmSize:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] * 1024;
      execFileSync('prlimit', [`--pid=${process.pid}`, `--as=${used + 240 * 2 ** 20}`]);
      await picture.toPixels().catch(({ code }) => console.log(code));
      console.log((await picture.toPixels({ scale: 0.125 })).data.length);
    },
    /^ERR_OUT_OF_MEMORY\n2359296\n$/,
    { env: { MALLOC_ARENA_MAX: '1' } },
  ));

test('a stack that cannot be written fails no call that is traced for leaks', (t) =>
  assertRuns(
    t,
    async (GL) => {
      const display = await GL.RenderHost.Connect('headless', { backend: 'cpu' });
      const textures = await display.createTextureManager();
      Error.prepareStackTrace = () => Object.create(null);
      const ids = await Promise.all([1, 2].map((width) => textures.fromColor(width, 1, 'red')));
      for (const id of ids) console.log((await textures.info(id)).width);
      await display.close();
    },
    /^1\n2\n/,
    { env: { RELUME_DEBUG: 'leaks' } },
  ));

test("fonts are opened under fontconfig's system root", async (t) => {
  const [root, fonts] = [temporaryFolder(t), temporaryFolder(t)];
  const font = execFileSync('fc-match', ['--format=%{file}', 'Liberation Mono'], { encoding: 'utf8' });
  // Fontconfig 2.14 lists the folder under the root, and reads the files outside it. So both are there for its scan.
  for (const folder of [fonts, join(root, fonts)]) cpSync(font, join(folder, 'mono.ttf'));
  writeFileSync(join(root, 'fonts.conf'), `<fontconfig><dir>${fonts}</dir><cachedir>/cache</cachedir></fontconfig>`);
  const env = { FONTCONFIG_SYSROOT: root, FONTCONFIG_FILE: '/fonts.conf' };
  await run(t, ['fc-list'], { env });
  rmSync(join(fonts, 'mono.ttf'));
  const measure = (GL) => {
    const ctx = Object.assign(GL.createCanvas(1, 1).getContext('2d'), { font: '20px Liberation Mono' });
    console.log(Math.round(ctx.measureText('ii').width));
  };
  await assertRuns(t, measure, /^24\n$/, { env });
});
