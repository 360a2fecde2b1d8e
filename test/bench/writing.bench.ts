import { findCredentials } from "../../src/core/base/secrets/credentials";
import { NO_WORDS } from "../../src/core/notes/model";
import { renderNote } from "../../src/core/notes/write/render";
import { reviseNote } from "../../src/core/notes/write/revise";
import { draft, observations } from "../core/writing/drafts";
import type { Figure } from "./support/figure";
import { medians } from "./support/measure";

/** Each nearly matches some pattern, again and again, which is what makes a careless one quadratic. */
const NEAR_MISSES = [
  ...["token=", "token: it ", 'password="', "token ", "--password", "Bearer ", "authorization: ", " ", "\n", " \n"],
  ...["a://b:", "https://a:", "sk-", "eyJa", "-----BEGIN PRIVATE KEY-----", "`", "\\", "## ", "TODO", "<!--", "."],
];

function write(size: number) {
  for (const piece of NEAR_MISSES) {
    const text = `x${piece.repeat(size / piece.length)}x`;
    findCredentials(text);
    const note = renderNote("agent-handoff", draft({ words: { ...NO_WORDS, goal: text, verified: [text] } })).text;
    const revision = { words: { goal: "Another" }, observed: observations(), markChecks: { commit: null } };
    reviseNote(Buffer.from(note), "HANDOFF.md", revision);
  }
}

export default async function measure(): Promise<Figure[]> {
  const { small, large } = await medians({ small: () => write(10_000), large: () => write(80_000) }, 3);
  return [
    {
      name: "Redact, write and revise hostile text, 8 times as long",
      value: large,
      baseline: { name: "10 kB of each kind", value: small },
      target: { atMost: 12 },
    },
  ];
}
