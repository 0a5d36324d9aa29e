// What `require` gives. The default export is for programs that import a canvas package as a whole.
export * from './exports.js';
export * as default from './exports.js';
