// Coded errors.

export type ErrorCode =
  | 'ERR_INVALID_ARGUMENT'
  | 'ERR_CLOSED'
  | 'ERR_BAD_DESCRIPTOR'
  | 'ERR_COLLECTED'
  | 'ERR_TEXTURE_LOST'
  | 'ERR_NO_DISPLAY'
  | 'ERR_NO_DEVICE'
  | 'ERR_BAD_DATA'
  | 'ERR_UNSUPPORTED'
  | 'ERR_LIMIT'
  | 'ERR_IO'
  | 'ERR_OUT_OF_MEMORY';

/** Every failure. The message names the cause. */
export interface RelumeError extends Error {
  code: ErrorCode;
}

export function relumeError(code: ErrorCode, message: string): RelumeError {
  return Object.assign(new Error(message), { code });
}

/** The application's error is an uncaught exception, as anywhere in Node, but it must not unwind through C. */
export function callApplication(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    process.nextTick(() => {
      throw error;
    });
  }
}
