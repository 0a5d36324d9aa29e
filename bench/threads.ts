// The CPU time of single threads, in milliseconds since each began.
import { readdirSync, readFileSync } from 'node:fs';

const readTask = (id: string, file: string): string => readFileSync(`/proc/self/task/${id}/${file}`, 'utf8');

function isRenderThread(id: string): boolean {
  try {
    return readTask(id, 'comm') === 'relume-render\n';
  } catch {
    return false; // it has just ended
  }
}

const cpuMsOf = (ids: string[]): number => ids.reduce((sum, id) => sum + parseInt(readTask(id, 'schedstat')) / 1e6, 0);

export const mainThreadMs = (): number => cpuMsOf([`${process.pid}`]);
export const renderThreadMs = (): number => cpuMsOf(readdirSync('/proc/self/task').filter(isRenderThread));
