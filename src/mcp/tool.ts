import { fileURLToPath } from "node:url";
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  inputRequired,
  inputResponse,
  type McpServer,
  type Root,
  type ServerContext,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { authorNamed, sessionIdOf } from "../core/actions/agents";
import { CheckpointError, messageOf, type Problem } from "../core/base/errors";
import { maskCredentials, maskCredentialsIn } from "../core/base/secrets/credentials";
import { escapeControls } from "../core/base/text/words";
import { findWorktreeRoot } from "../core/git/worktree-root";
import { findWorkplace, type Workplace } from "./folders";

export type Call = Workplace & {
  readonly author: string | null;
  /** The conversation that calls, where the model or the client says so. */
  readonly session: string | null;
  readonly signal: AbortSignal;
};

/** `text` and `data` each stand alone, since a client shows its model only one of them. */
export type Answer = { readonly text: string; readonly data: object; readonly notices?: readonly Problem[] };

export type Tool<Input extends z.ZodRawShape> = {
  readonly name: string;
  readonly title: string;
  readonly description: string;
  /** `adds` only creates something. `replaces` overwrites or removes, though it can be undone. */
  readonly effect: "reads" | "adds" | "replaces";
  readonly input: Input;
  /** The fields that a client may rely on. A result can have more. */
  readonly output: z.ZodRawShape;
  readonly run: (input: z.infer<z.ZodObject<Input>>, call: Call) => Promise<Answer>;
};

export type AddTool = <Input extends z.ZodRawShape>(tool: Tool<Input>) => void;

const FOLDER = z.string().optional().describe("Only for another repository or worktree of the workspace: its folder.");
const SESSION = z.string().optional().describe("This conversation's session, if a briefing named it.");
const NOTICES = z.array(z.looseObject({ code: z.string(), message: z.string() }));
const ROOTS_PATIENCE_MS = 3000;

export function toolAdder(server: McpServer, launched: string): AddTool {
  return ({ name, title, description, effect, input, output, run }) => {
    // Strict, so that a misspelt field is an error rather than words silently lost.
    const fields: z.ZodObject = z.strictObject({ ...input, session: SESSION, folder: FOLDER });
    const inputSchema = z.preprocess(withoutNoise, fields);
    const outputSchema = z.looseObject({ ...output, notices: NOTICES });
    const annotations = {
      readOnlyHint: effect === "reads",
      destructiveHint: effect === "replaces",
      openWorldHint: false,
    };
    server.registerTool(
      name,
      { title, description, inputSchema, outputSchema, annotations },
      async (given, context) => {
        try {
          const { folder: named, session, ...own } = given;
          const folder = FOLDER.parse(named) || undefined;
          const roots = await rootsOf(server, context, folder !== undefined || !findWorktreeRoot(launched));
          if (!roots) return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
          const workplace = await findWorkplace(launched, roots.flatMap(pathOf), folder);
          const call = { ...workplace, ...callerOf(server, context, session), signal: context.mcpReq.signal };
          const answer = await run(own as Parameters<typeof run>[0], call);
          return resultOf(answer, workplace.project.settingsProblems);
        } catch (error) {
          return failureOf(error);
        }
      },
    );
  };
}

/** Some models send null for each field that they leave out, and Gemini CLI passes on a scheduling flag of its own. */
function withoutNoise(given: unknown): unknown {
  const entries = Object.entries(Object(given));
  return Object.fromEntries(entries.filter(([name, value]) => value !== null && name !== "wait_for_previous"));
}

/** Null when the client has to be asked. Since the protocol of 2026 that repeats the call, so it waits for a need. */
async function rootsOf(
  server: McpServer,
  { mcpReq }: ServerContext,
  isNeeded: boolean,
): Promise<readonly Root[] | null> {
  const declared = Object(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY];
  if (declared) {
    const response = inputResponse(mcpReq.inputResponses, "roots");
    if (response.kind === "roots") return response.roots;
    return declared.roots && isNeeded && !mcpReq.inputResponses ? null : [];
  }
  if (!server.server.getClientCapabilities()?.roots) return [];
  return server.server.listRoots(undefined, { timeout: ROOTS_PATIENCE_MS }).then(
    ({ roots }) => roots,
    () => [],
  );
}

function pathOf({ uri }: Root): string[] {
  try {
    return [fileURLToPath(uri)];
  } catch {
    return [];
  }
}

function callerOf(server: McpServer, { mcpReq }: ServerContext, session: unknown): Pick<Call, "author" | "session"> {
  const client = Object(mcpReq.envelope)[CLIENT_INFO_META_KEY] ?? server.server.getClientVersion();
  // Only Codex names the conversation with each call.
  return {
    author: authorNamed(client?.name),
    session: sessionIdOf(session) ?? sessionIdOf(mcpReq._meta?.threadId),
  };
}

function resultOf({ text, data, notices: own = [] }: Answer, general: readonly Problem[]): CallToolResult {
  const notices = [...general, ...own].map((notice) => ({ ...notice, message: escapeControls(notice.message) }));
  // Git leaves some of these bare in the names at the head of a patch.
  const plain = text.replace(/[^\n\r\t]+/g, escapeControls);
  const whole = [plain, ...notices.map(({ message }) => `Note: ${message}`)].join("\n");
  return {
    content: [{ type: "text", text: maskCredentials(whole) }],
    structuredContent: maskCredentialsIn({ ...data, notices }),
  };
}

function failureOf(error: unknown): CallToolResult {
  const hint = error instanceof CheckpointError && error.hint ? `\nHint: ${escapeControls(error.hint)}` : "";
  return {
    isError: true,
    content: [{ type: "text", text: maskCredentials(`Error: ${escapeControls(messageOf(error))}${hint}`) }],
  };
}
