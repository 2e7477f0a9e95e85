// Bundles the dashboard's page into one module of strings, which `gate dashboard` alone loads.
import { readFileSync } from 'node:fs';
import { extname } from 'node:path';

const PAGE = 'cli/dashboard/page';
const TYPES = { '.html': 'text/html', '.svg': 'image/svg+xml', '.js': 'text/javascript', '.css': 'text/css' };

/** `bundle` is the build's own, which notes the packages whose licences must ship. */
export async function dashboardAssets(bundle) {
  const browser = { platform: 'browser', format: 'esm', target: ['chrome111', 'firefox121', 'safari16.4'] };
  const bundled = (entry) => bundle(`${PAGE}/${entry}`, { ...browser, external: ['/map.js'] });
  const asIs = (name) => readFileSync(new URL(`../${PAGE}/${name}`, import.meta.url), 'utf8');
  const bodies = {
    '/': asIs('index.html'),
    '/icon.svg': asIs('icon.svg'),
    '/page.css': await bundled('styles/page.css'),
    '/page.js': await bundled('main.ts'),
    // cytoscape is most of the code, and only the code map loads it.
    '/map.js': await bundled('map/canvas.ts'),
  };
  const assets = Object.entries(bodies).map(([path, body]) => [path, { type: TYPES[extname(path) || '.html'], body }]);
  return `module.exports = ${JSON.stringify(Object.fromEntries(assets))};\n`;
}
