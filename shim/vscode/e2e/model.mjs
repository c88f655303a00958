// A model server on loopback, which answers by the text before the cursor and keeps what it was sent.
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";

export async function startModel(answer) {
  const prompts = [];
  const server = http.createServer(async (request, response) => {
    const body = await text(request);
    if (request.url !== "/v1/completions") {
      return response.writeHead(404).end();
    }
    prompts.push(body);
    const chunk = {
      choices: [{ index: 0, text: answer(JSON.parse(body).prompt.split("<|fim_suffix|>")[0]), finish_reason: "stop" }],
    };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/v1`, prompts };
}
