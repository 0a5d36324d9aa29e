// What `import` gives. The package is CommonJS, which every version of Node loads both ways as one copy.
export * from './index.js';
export * as default from './index.js';
