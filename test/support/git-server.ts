import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { TestRepo } from "./repo";

/** Serves a bare repository on loopback through git's own HTTP backend, to whoever knows the password. */
export async function serveOverHttp(remote: TestRepo, password: string) {
  const server = createServer((request, response) => {
    const login = Buffer.from(request.headers.authorization?.slice("Basic ".length) ?? "", "base64").toString();
    if (!login.endsWith(`:${password}`)) return response.writeHead(401, { "WWW-Authenticate": "Basic" }).end();
    const [path, query = ""] = request.url.split("?");
    const env = {
      ...process.env,
      GIT_PROJECT_ROOT: remote.root,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
      REMOTE_USER: "tester",
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers["content-type"],
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
    };
    const backend = spawn("git", ["http-backend"], { env, stdio: ["pipe", "pipe", "ignore"] });
    request.pipe(backend.stdin).on("error", () => {});
    backend.stdout.toArray().then((chunks) => {
      const answer = Buffer.concat(chunks);
      const type = /^Content-Type: (.*)/m.exec(answer.toString("latin1"))?.[1] ?? "text/plain";
      response.writeHead(200, { "Content-Type": type }).end(answer.subarray(answer.indexOf("\r\n\r\n") + 4));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${Object(server.address()).port}/`, close: () => once(server.close(), "close") };
}
