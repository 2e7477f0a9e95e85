/** ink can connect to React's developer tools, which are not installed. */
const noDevtools = {
  name: 'no-devtools',
  setup(plugin) {
    plugin.onLoad({ filter: /ink[\\/]build[\\/]devtools\.js$/ }, () => ({ contents: '' }));
  },
};

/** esbuild's options for the terminal view: an ES module, with a `require` for the CommonJS packages in it. */
export const TUI_OPTIONS = {
  format: 'esm',
  plugins: [noDevtools],
  define: { 'process.env.NODE_ENV': '"production"' },
  banner: {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  },
};
