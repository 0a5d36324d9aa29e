// Installs Relume in each of the ways that the manual gives, outside the checkout, and uses it there.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { jpegXr, writeAtf } from './support/atf.js';
import { ROOT, run, temporaryFolder } from './support/system.js';

const PIXEL = '18 52 86 255\n';
const STRICT = { CFLAGS: '-Werror' };

/** Gives a folder with a file that needs the JPEG XR helper, and a way to run commands there that must succeed. */
function makeHome(t) {
  const home = temporaryFolder(t);
  const faces = [[{ jxr: jpegXr('bgr', 1, [0x123456]) }]];
  writeFileSync(join(home, 'image.atf'), writeAtf({ width: 1, height: 1, format: 0, faces }));
  const execute = async (command, options) => {
    const { status, output } = await run(t, command, { cwd: home, timeout: 900_000, ...options });
    assert.equal(status, 0, output);
    return output;
  };
  return { home, execute };
}

const MAIN_JOB = `async function main(): Promise<void> {
  const display = await GL.RenderHost.Connect('headless', { backend: 'vulkan' });
  const blender = await (await display.createSurface({ width: 8, height: 8 })).createBlender();
  const id: GL.TextureId = await blender.textures.fromBitmap('image.atf');
  await blender.update(new GL.SceneBuilder().addTexture(id, 0, 0).build());
  await display.loseContext();
  console.log(...(await blender.readPixels()).data.subarray(0, 4));
  await display.close();
}
void main();
export function neverCalled(surface: GL.Surface): void {
  // @ts-expect-error
  new GL.Blender();
  // @ts-expect-error
  new GL.CkPicture();
  // @ts-expect-error
  surface.connect('no-such-signal', () => {});
  // @ts-expect-error
  GL.createCanvas(1, 1).getContext('2d').fillRect('1', 2, 3, 4);
}`;

/** The same program as an ES module and as CommonJS, against the package's types. */
async function usePackage({ home, execute }, source, env) {
  writeFileSync(join(home, 'package.json'), JSON.stringify({ private: true }));
  await execute(['npm', 'install', '--no-audit', '--no-fund', source], { env });
  for (const name of ['main.mts', 'main.cts']) {
    writeFileSync(join(home, name), `import * as GL from 'relume';\n${MAIN_JOB}`);
  }
  const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node', '--lib', 'es2022'];
  const compiler = [join(ROOT, 'node_modules/.bin/tsc'), '--strict', '--module', 'node16', '--target', 'es2022'];
  await execute([...compiler, ...types, 'main.mts', 'main.cts']);
  for (const name of ['main.mjs', 'main.cjs']) assert.equal(await execute([process.execPath, name]), PIXEL);
  const both = "import('relume').then((GL) => console.log(GL.RenderHost === require('relume').RenderHost))";
  assert.equal(await execute([process.execPath, '--eval', both]), 'true\n');
  assert.deepEqual(readdirSync(join(home, 'node_modules/relume/build')).sort(), ['relume-jxr', 'relume.node']);
}

/** Hides all that pkg-config knows. */
const withoutLibraries = (home) => ({ cwd: home, env: { PKG_CONFIG_LIBDIR: home, PKG_CONFIG_PATH: '' } });

describe('npm', () => {
  test('installs the tarball, with no warning from GCC, or names the packages that are missing', async (t) => {
    const place = makeHome(t);
    await place.execute(['npm', 'pack', '--ignore-scripts', '--pack-destination', place.home], { cwd: ROOT });
    const tarball = `./${readdirSync(place.home).find((name) => name.endsWith('.tgz'))}`;
    const refused = await run(t, ['npm', 'install', '--prefix', '.', tarball], withoutLibraries(place.home));
    assert.notEqual(refused.status, 0);
    assert.match(refused.output, /apt-get install .*libharfbuzz-dev|the HarfBuzz headers/);
    await usePackage(place, tarball, { ...STRICT, CC: 'gcc' });
  });

  test('installs the last commit from a git URL', (t) => usePackage(makeHome(t), `git+${pathToFileURL(ROOT)}`));
});

describe('CMake', () => {
  test('names the packages that are missing', async (t) => {
    const { status, output } = await run(t, ['cmake', '-S', ROOT, '-B', '.'], withoutLibraries(temporaryFolder(t)));
    assert.notEqual(status, 0);
    assert.match(output, /apt-get install .*libharfbuzz-dev|the HarfBuzz headers/);
  });

  test('installs a library that pkg-config and find_package find, with no warning from Clang', async (t) => {
    const { home, execute } = makeHome(t);
    await execute(['cmake', '-S', ROOT, '-B', 'build', '-DCMAKE_INSTALL_LIBDIR=lib'], {
      env: { ...STRICT, CC: 'clang' },
    });
    await execute(['cmake', '--build', 'build', '--parallel', '2']);
    await execute(['cmake', '--install', 'build', '--prefix', join(home, 'first')]);
    rmSync(join(home, 'build'), { recursive: true });
    const prefix = join(home, 'moved');
    renameSync(join(home, 'first'), prefix);

    const library = join(prefix, 'lib/librelume.so');
    assert.match(await execute(['readelf', '--dynamic', library]), /SONAME.*\[librelume\.so\.0\]/);
    const symbols = (await execute(['nm', '--dynamic', '--defined-only', '--just-symbols', library]))
      .trim()
      .split('\n');
    assert.deepEqual(
      symbols.filter((name) => !name.startsWith('relume_')),
      [],
    );
    assert.ok(symbols.length > 100);
    assert.match(await execute([join(prefix, 'bin/relume'), 'info', 'image.atf']), /JPEG XR/);
    assert.ok(existsSync(join(prefix, 'share/man/man1/relume.1')));

    mkdirSync(join(home, 'user'));
    cpSync(join(ROOT, 'tests/programs/installed'), join(home, 'user'), { recursive: true });
    const env = { PKG_CONFIG_PATH: join(prefix, 'lib/pkgconfig'), LD_LIBRARY_PATH: join(prefix, 'lib') };
    assert.equal(
      await execute(['sh', '-c', 'cc user/main.c $(pkg-config --cflags --libs relume) && ./a.out'], { env }),
      PIXEL,
    );
    await execute(['cmake', '-S', 'user', '-B', 'user/build', `-DCMAKE_PREFIX_PATH=${prefix}`]);
    await execute(['cmake', '--build', 'user/build']);
    assert.equal(await execute(['user/build/user']), PIXEL);
  });
});
