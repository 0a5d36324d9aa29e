// A place for the files that a benchmark makes.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export async function inTemporaryFolder(run: (folder: string) => unknown): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'relume-'));
  try {
    await run(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
