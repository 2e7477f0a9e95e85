import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../../scripts/chromium.mjs';
import { serve } from '../support/dashboard.ts';

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Opens a link. The test fails if the page throws, breaks its policy, opens a dialog or asks anything of another origin. */
export async function visit(link, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, locale: 'en-US', ...options });
  const problems = [];
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on('console', (line) => !line.text().startsWith('Failed to load resource') && problems.push(line.text()));
  page.on('request', (sent) => new URL(sent.url()).origin !== new URL(link).origin && problems.push(sent.url()));
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  await page.goto(link);
  await page.locator('main h1, main h2').first().waitFor();
  return page;
}

/** A dashboard that lasts for one test. */
export async function dashboard(...args) {
  const server = await serve(...args);
  onTestFinished(server.stop);
  return server;
}

export const textsOf = async (locator) =>
  (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim());

/** Waits for the page to show these texts. */
export const shown = (locator) => expect.poll(() => textsOf(locator));

export const region = (page, name) => page.getByRole('region', { name, exact: true });

/** The files or symbols of the map's nodes that match a cytoscape selector. */
export const onMap = (page, selector) =>
  expect.poll(() =>
    page.evaluate(
      (given) =>
        document
          .getElementById('canvas')
          ?._cyreg?.cy.nodes(given)
          .map((node) => node.data('symbol') ?? node.data('path'))
          .sort(),
      selector,
    ),
  );
