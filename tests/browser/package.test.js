// The npm package, packed and then installed outside the checkout.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { promisify } from 'node:util';
import { folder, ROOT, Server, Terminal } from './support/programs.js';

const [server, project] = [new Server(), folder()];
const run = (program, args, cwd = project) =>
  promisify(execFile)(program, args, { cwd, timeout: 180_000 });
// Node.js 20 has WebSocket only behind this flag.
const node = (...args) => run(process.execPath, ['--experimental-websocket', ...args]);

function script(text) {
  writeFileSync(join(project, 'script.js'), `import * as rollbook from 'rollbook';\n${text}`);
  return node('script.js', server.url);
}

before(async () => {
  await server.start();
  await run('npm', ['pack', '--pack-destination', project], join(ROOT, 'client/npm'));
  const [packed] = readdirSync(project);
  writeFileSync(join(project, 'package.json'), '{"type": "module"}');
  await run('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${packed}`]);
});
after(() => server.kill());

test('the example bot plays a game to its end, with signed moves', async () => {
  const host = new Terminal(server);
  const code = await host.create('follow-the-leader', '--bots', '3');
  const bot = node('node_modules/rollbook/example-bot.js', `${server.url}/t/${code}`, 'Dicey');
  while (!JSON.stringify(await host.status(code)).includes('Dicey')) {
    await Promise.race([bot, new Promise((resume) => setTimeout(resume, 100))]);
  }
  await host.run('host', code, 'start');
  const { stdout } = await bot;
  assert.match(stdout, /Dicey joins[^]*The seed was[^]*Every roll follows from the seed/);
  const rounds = stdout.match(/^Round \d+\b.*/gm);
  assert.deepEqual(rounds, [...new Set(rounds)]);
  const report = JSON.parse(await host.run('audit', code));
  assert.deepEqual([report.verdict, report.keyless], ['complete', []]);
});

test('one program holds several places, comes back by a private link, and is told why not', async () => {
  const { stdout } = await script(`
    const why = (failing) => failing.then(() => 'no failure', (it) => it.kind ?? it.message);
    const host = await rollbook.create(process.argv[2], { game: 'hunger-games', pace: 'manual' });
    const [ann, bob] = await Promise.all([rollbook.follow(host.link), rollbook.follow(host.link)]);
    await ann.join('Ann');
    await bob.join('Bob');
    await host.play('start');
    ann.close();
    const again = await rollbook.follow(ann.privateLink);
    const round1 = again.view;
    await again.play('Attack bob');
    await host.play('force');
    const seen = {
      late: await why(again.play({ scope: 'seat', verb: 'pass', args: [] }, round1)),
      illegal: await why(bob.play('dance')),
      closed: await why(ann.play('pass')),
      key: await why(rollbook.follow(host.link, { serverKey: '00'.repeat(32) })),
      unmade: await why(rollbook.create(process.argv[2], { game: 'chess' }, { serverKey: '00'.repeat(32) })),
      table: await why(rollbook.follow(process.argv[2] + '/t/0000000000')),
      place: await why(rollbook.follow(host.link + '#seat=' + '0'.repeat(64))),
      game: await why(rollbook.create(process.argv[2], { game: 'chess' })),
      attacked: again.story.some((line) => line.startsWith('Ann attacks Bob')),
    };
    // The program must still end.
    const unanswered = why(bob.play({ scope: 'seat', verb: 'pass', args: [] }));
    for (const table of [host, again, bob]) table.close();
    await unanswered;
    console.log(JSON.stringify(seen));
  `);
  assert.deepEqual(JSON.parse(stdout), {
    late: 'late',
    illegal: 'illegal',
    closed: 'This table has been closed.',
    key: 'The server has another key.',
    unmade: 'The server has another key.',
    table: 'not_found',
    place: 'The table does not know this place, or no longer does.',
    game: 'illegal',
    attacked: true,
  });
});

test('a call that the server cannot read fails alone', async () => {
  const { stdout } = await script(`
    const why = (failing) => failing.then(() => 'no failure', (it) => it.kind ?? it.message);
    const host = await rollbook.create(process.argv[2], { game: 'swarm', options: { health: 20 } });
    const seen = [await why(rollbook.create(process.argv[2], { game: 'swarm', pace: 'fast' }))];
    for (const text of ['hi 🎲'.slice(0, 4), 'x'.repeat(70_000), 'hi']) seen.push(await why(host.say(text)));
    host.close();
    console.log(seen.join());
  `);
  assert.equal(stdout, 'malformed,malformed,limit,no failure\n');
});

test('a server with another key than the one expected is sent nothing', async () => {
  const { stdout } = await script(`
    const host = await rollbook.create(process.argv[2], { game: 'swarm' });
    host.close();
    const [sent, { send }] = [[], WebSocket.prototype];
    WebSocket.prototype.send = function (text) {
      if (this.readyState === WebSocket.OPEN) sent.push(text);
      send.call(this, text);
    };
    await rollbook.follow(host.privateLink, { serverKey: '00'.repeat(32) }).catch(() => {});
    const toImpostor = sent.splice(0);
    (await rollbook.follow(host.privateLink)).close();
    console.log(JSON.stringify([toImpostor, sent.some((text) => text.includes('"token":"'))]));
  `);
  assert.deepEqual(JSON.parse(stdout), [[], true]);
});

test('its types accept right use and refuse wrong', async () => {
  const check = (line) => {
    const start = `import { follow, type View } from 'rollbook';\nconst table = await follow('');`;
    writeFileSync(join(project, 'typed.ts'), `${start}\n${line}`);
    const tsc = join(ROOT, 'client/npm/node_modules/.bin/tsc');
    return run(tsc, ['--strict', '--noEmit', '--module', 'nodenext', 'typed.ts']);
  };
  await check('for await (const view of table) await table.play(table.moves()[0], view as View);');
  await assert.rejects(check('table.view.table.seq.trim();'), ({ stdout }) => /trim/.test(stdout));
});

test('a server that is not there is an error, and not a wait', async () => {
  await server.kill();
  const { stdout } = await script(`
    const server = process.argv[2];
    const tries = [rollbook.follow(server + '/t/0000000000'), rollbook.create(server, { game: 'swarm' })];
    for (const { reason } of await Promise.allSettled(tries)) console.log(reason.message);
  `);
  assert.equal(stdout, `${server.url} cannot be reached.\n`.repeat(2));
});
