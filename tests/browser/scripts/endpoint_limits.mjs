const { once } = require("node:events");
const endpoint = new URL(process.env.NODGATE_CDP_URL);
const reply = async socket => (await once(socket, "data"))[0];

async function connect() {
  const socket = require("node:net").connect(endpoint.port, endpoint.hostname).on("error", () => {});
  await once(socket, "connect");
  return socket;
}

async function upgraded() {
  const socket = await connect();
  socket.write(`GET /devtools/browser HTTP/1.1\r\nHost: ${endpoint.host}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n` +
    "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n");
  const status = String(await reply(socket)).split(" ")[1];
  if (status !== "101") throw new Error(status);
  return socket;
}

// The head of a text frame, with a mask of zeros.
function announce(socket, size) {
  const head = Buffer.alloc(14);
  head.writeUInt16BE(0x81ff);
  head.writeUInt32BE(size, 6);
  socket.write(head);
}

const sockets = [];
while (sockets.length < 32) sockets.push(await upgraded());
say("one more:", String(await reply(await connect())).split(" ")[1]);

const largest = Buffer.alloc(128 << 20, " ");
largest.write('{"id":1,"method":"Browser.getVersion"}');
announce(sockets[0], largest.length);
sockets[0].write(largest);
say("answered:", (await reply(sockets[0])).includes("Chrome/"));
announce(sockets[1], largest.length + 1);
say("closed:", (await reply(sockets[1])).readUInt16BE(2));
