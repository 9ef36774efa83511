// A stand-in for the chat that the server posts to.
import { once } from "node:events";
import http from "node:http";

/** A webhook on loopback. `answer` may be replaced, and need not ever answer. */
export async function listen(t, answer = (response) => response.end("ok")) {
  const listener = { requests: [], answer };
  const server = http.createServer(async (request, response) => {
    let text = "";
    for await (const chunk of request.setEncoding("utf8")) text += chunk;
    const { method, url, headers } = request;
    listener.requests.push({ method, url, headers, json: JSON.parse(text), atMs: Date.now() });
    listener.answer(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  return Object.assign(listener, { url: `http://127.0.0.1:${server.address().port}` });
}
