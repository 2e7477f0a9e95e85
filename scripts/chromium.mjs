// Starts the system's Chromium, for the browser tests and the dashboard's benchmark.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];
const QUIET = ['gpu', 'quic', 'background-networking', 'component-update', 'sync'].map((name) => `--disable-${name}`);

export function launchChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) throw new Error(`None of ${NAMES.join(', ')} is on PATH. On Debian: apt-get install chromium`);
  // No name resolves, so neither the browser nor a page can reach beyond the addresses that it is given.
  return chromium.launch({
    executablePath,
    args: [...QUIET, '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
}

/** Each label on the code map as it is drawn: its text, its size in pixels, and those of the others that it overlaps. */
export const mapLabels = (page) =>
  page.evaluate(() => {
    const { cy } = document.getElementById('canvas')._cyreg;
    const labels = cy.nodes('[label]').filter((node) => node.data('label') !== '');
    const boxes = labels.map((node) => node.renderedBoundingBox({ includeNodes: false, includeOverlays: false }));
    // cytoscape pads a label's box by 2 pixels on each side.
    const meet = (a, b) =>
      Math.min(a.x2, b.x2) - Math.max(a.x1, b.x1) > 4 && Math.min(a.y2, b.y2) - Math.max(a.y1, b.y1) > 4;
    return labels.map((node, at) => ({
      text: node.data('label'),
      size: node.numericStyle('font-size') * cy.zoom(),
      overlaps: labels
        .filter((_, other) => other !== at && meet(boxes[at], boxes[other]))
        .map((one) => one.data('label')),
      inside: boxes[at].x1 >= 0 && boxes[at].x2 <= cy.width(),
    }));
  });
