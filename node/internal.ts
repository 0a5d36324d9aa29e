/** Only Relume has it, so only Relume can construct an object or a picture. */
export const INTERNAL = Symbol('internal');
