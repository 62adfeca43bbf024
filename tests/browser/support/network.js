// A page's way to the server, which a test can cut, silence and mend.

export class Network {
  /** @type {'up' | 'down' | 'silent' | 'deaf'} Deaf: the server hears, and the page does not. */
  #state = 'up';
  #sockets = new Set();
  /** The messages that reached the server. */
  sent = [];

  /** For `visit`. */
  prepare = (page) =>
    page.routeWebSocket(/\/ws$/, (socket) => {
      if (this.#state !== 'up') return socket.close();
      const server = socket.connectToServer();
      this.#sockets.add(socket);
      socket.onMessage((text) => {
        if (this.#state === 'silent' || this.#state === 'down') return;
        this.sent.push(JSON.parse(text));
        server.send(text);
      });
      server.onMessage((text) => this.#state === 'up' && socket.send(text));
    });

  /** The verbs of the moves that reached the server. */
  get verbs() {
    return this.sent.flatMap(({ act }) => act?.intent.move?.verb ?? []);
  }

  async cut() {
    this.#state = 'down';
    await Promise.all([...this.#sockets].map((socket) => socket.close()));
    this.#sockets.clear();
  }

  /** The socket stays open, and carries nothing. */
  silence = () => (this.#state = 'silent');

  deafen = () => (this.#state = 'deaf');

  async mend(page) {
    await this.cut();
    this.#state = 'up';
    await page.evaluate(() => dispatchEvent(new Event('online')));
    await page.getByText('Connection lost').waitFor({ state: 'detached' });
  }
}
