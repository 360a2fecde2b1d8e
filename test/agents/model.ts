import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export type Call = { tool: string; input: object | string; namespace?: string };
/** A tool call, an API error, no answer at all, or a call that depends on the request's text. */
export type Step = Call | "fail" | "hang" | ((request: string) => Call);
export type Request = { script: string | null; text: string };

type Event = { type?: string; [field: string]: unknown };

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

/** Each vendor's events for one answer. With no call, the answer ends the turn. */
const ANSWERS: [path: RegExp, events: (call: Call | null, id: number) => Event[]][] = [
  [
    /\/v1\/messages$/,
    (call, id) => [
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
      },
      {
        type: "content_block_start",
        index: 0,
        content_block: call
          ? { type: "tool_use", id: `toolu_${id}`, name: call.tool, input: {} }
          : { type: "text", text: "" },
      },
      {
        type: "content_block_delta",
        index: 0,
        delta: call
          ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
          : { type: "text_delta", text: "Done." },
      },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ],
  ],
  [
    /\/v1\/responses$/,
    (call, id) => [
      { type: "response.output_item.done", item: responseItem(call, id) },
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ],
  ],
  [
    /:streamGenerateContent$/,
    (call) => {
      const part = call ? { functionCall: { name: call.tool, args: call.input } } : { text: "Done." };
      return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
    },
  ],
];

function responseItem(call: Call | null, id: number) {
  if (!call) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
  const named = { call_id: `call_${id}`, name: call.tool, namespace: call.namespace };
  return typeof call.input === "string"
    ? { ...named, type: "custom_tool_call", input: call.input }
    : { ...named, type: "function_call", arguments: JSON.stringify(call.input) };
}

/** A model on loopback. The last prompt that says `SCRIPT-name` picks a script, and each request takes its next step. */
export async function startModel() {
  const scripts = new Map<string, Step[]>();
  const requests: Request[] = [];
  const hung = new EventTarget();
  const server = createServer(async (request, response) => {
    const sent = await text(request);
    const events = ANSWERS.find(([path]) => path.test(request.url?.split("?")[0] ?? ""))?.[1];
    if (!events) return response.writeHead(404).end("{}");
    const body = JSON.parse(sent);
    const prompts = (body.messages ?? body.input ?? body.contents).filter(({ role }: Event) => role === "user");
    // A request for a title repeats the prompt, but has no tools, or asks for a format.
    const isSideJob = !body.tools?.length || body.text?.format;
    // In quotes, it is a hook that speaks of an earlier prompt.
    const script = isSideJob
      ? null
      : ([...JSON.stringify(prompts).matchAll(/SCRIPT-(\w+)\b(?!\\")/g)].at(-1)?.[1] ?? null);
    requests.push({ script, text: sent });
    const steps = scripts.get(script ?? "") ?? [];
    // An agent tries again after an error, so the error stays.
    if (steps[0] === "fail") {
      return response.writeHead(400).end('{"error":{"type":"invalid_request_error","message":"As scripted."}}');
    }
    const step = steps.shift() ?? null;
    if (step === "hang") return hung.dispatchEvent(new Event("hang"));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events(typeof step === "function" ? step(sent) : (step as Call | null), requests.length)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, scripts, requests, hung };
}
