// What `import` gives. The package is CommonJS, which every version of Node loads both ways as one copy.
export * from './exports.js';
export * as default from './exports.js';
