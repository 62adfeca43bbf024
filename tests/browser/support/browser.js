// A browser, and visitors who must leave no error in the console.

import assert from 'node:assert/strict';
import { existsSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after, before } from 'node:test';

import axe from 'axe-core';
import { chromium, firefox } from 'playwright-core';

import { Server, Terminal } from './programs.js';
import { tapAsAPersonWould } from './taps.js';

export const PHONE = { width: 360, height: 720 };
export const SMALL_PHONE = { width: 320, height: 568 };
export const DESKTOP = { width: 1280, height: 860 };

/** It resolves to loopback, but a browser treats it as it does any other plain-HTTP host. */
export const LAN_HOST = 'laptop.test';

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 60_000);
const IN_FIREFOX = process.env.TEST_BROWSER === 'firefox';

function onPath(program) {
  const folders = process.env.PATH.split(delimiter);
  const path = folders.map((folder) => join(folder, program)).find(existsSync);
  assert.ok(path, `These tests need ${program} on PATH.`);
  return path;
}

/**
 * The system's own, over WebDriver BiDi. It looks up no name, and connects only to loopback.
 * Playwright is held at 1.64, as 1.66 sends a command that Firefox 153 lacks.
 */
function launchFirefox() {
  return firefox.launch({
    channel: 'moz-firefox',
    executablePath: onPath('firefox-esr'),
    env: { ...process.env, MOZ_DISABLE_NONLOCAL_CONNECTIONS: '1' },
    firefoxUserPrefs: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.proxy.type': 0,
      'network.captive-portal-service.enabled': false,
      'ui.prefersReducedMotion': 1,
    },
  });
}

export function launchChromium() {
  const rules = `MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  const args = [
    '--disable-gpu',
    '--disable-quic',
    '--no-proxy-server',
    `--host-resolver-rules=${rules}`,
  ];
  return chromium.launch({ executablePath: onPath('chromium'), args });
}

/** Gives a file's tests a server, and `visit`, which opens a page as a new person. */
export function setUp(...serverOptions) {
  const server = new Server();
  const launch = IN_FIREFOX ? launchFirefox : launchChromium;
  let browser;
  before(async () => ([browser] = await Promise.all([launch(), server.start(...serverOptions)])));
  after(() => Promise.all([browser?.close(), server.kill()]));

  async function visit(t, path, { prepare, expected, ...options } = {}) {
    const context = await browser.newContext({
      viewport: DESKTOP,
      reducedMotion: 'reduce',
      baseURL: server.url,
      ...options,
    });
    context.setDefaultTimeout(PATIENCE_MS);
    const errors = [];
    context.on('weberror', (thrown) => errors.push(thrown.error().stack));
    context.on('console', (message) => {
      if (message.type() === 'error' && !expected?.test(message.text()))
        errors.push(message.text());
    });
    t.after(async () => {
      await context.close();
      assert.deepEqual(errors, [], 'errors in the console');
    });
    const page = await context.newPage();
    await tapAsAPersonWould(page);
    await prepare?.(page);
    await page.goto(path);
    return page;
  }

  return { server, visit, terminal: () => new Terminal(server) };
}

/**
 * Holds the page to axe-core and to the screen's width, as a phone and a desktop, light and dark.
 * With SCREENSHOTS set to a folder, it saves all four there. In Firefox, it checks only the width.
 */
export async function inspect(page, name) {
  if (IN_FIREFOX) return checkWidth(page, name);
  const [original, shots] = [page.viewportSize(), process.env.SCREENSHOTS];
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const [size, usual] of [
    [PHONE, 'dark'],
    [DESKTOP, 'light'],
  ]) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme: usual });
    const where = `${name} at ${size.width} pixels`;
    for (const colorScheme of shots ? [usual === 'dark' ? 'light' : 'dark', usual] : []) {
      mkdirSync(shots, { recursive: true });
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(shots, `${name}-${size.width}-${colorScheme}.png`) });
    }
    assert.deepEqual(await page.evaluate(seriousFindings), [], where);
    await checkWidth(page, where);
  }
  await page.setViewportSize(original);
}

async function checkWidth(page, where) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= page.viewportSize().width, `${where} is ${width} wide`);
}

async function seriousFindings() {
  const { violations } = await window.axe.run({ preload: false, resultTypes: ['violations'] });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} ${node.target}: ${node.failureSummary}`),
    );
}
