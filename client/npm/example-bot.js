// Joins a table, plays at random and prints the story: node example-bot.js LINK NAME

import { follow, Refused } from 'rollbook';

const [link, name = 'Dicey'] = process.argv.slice(2);
const table = await follow(link);
try {
  // After a restart, a private link has its seat already.
  if (!table.view.you) await table.join(name);
  await table.say('Good luck!');

  for await (const view of table) {
    for (const line of table.news()) console.log(line);

    const moves = table.moves();
    if (!view.you?.your_move || moves.length === 0) continue;
    try {
      await table.play(moves[Math.floor(Math.random() * moves.length)], view);
    } catch (error) {
      // Somebody else's move can get in first.
      if (!(error instanceof Refused)) throw error;
    }
  }
  console.log('Every roll follows from the seed.');
} finally {
  table.close();
}
