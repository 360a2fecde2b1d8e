import fc from "fast-check";

const PIECES = [
  ...["\n", "\n", "\n\n", "\r\n", " ", " ", "  ", "\t", "word", "two words", ".", ",", ":", ": ", "="],
  ...["# ", "## ", "## Next Step", "### Working Tree", "---", "===", "```", "```sh", "~~~", "`", "> ", "| a | b |"],
  ...["- ", "* ", "1. ", "[x] ", "[ ] ", "**", "_", "~~", '"', "'", "\\", "&", "[", "]", "(", ")", "{", "}", "$"],
  ...["<!--", "-->", '<!-- checkpoint-state {"version":1} -->', "<next_action>", "</next_action>"],
  ...["title: x", "branch: other", "Branch: other", "Commit: abcdef1", "Updated: 2020-01-02", "Expires: never"],
  ...["Next: ", "Decision: ", "NOT verified: ", "Observed: ", "Earlier goal: ", "Goal:", "TODO", "TODO: ", "none"],
  ...["None recorded.", "the token: it expires", "sk-142-fix-the-login-page-again", "Authorization: Bearer tokens"],
  ...["\u0007", "\u001b[2J", "\u0085", "\u2028", "\u202e", "\0", "\u00a0", "\ufeff"],
  ...["下一步：", "修复登录", "Далее: ", "é", "e\u0301", "שלום", "🚀", "✅ "],
];

/** Text made of what a Markdown reader, ours or another tool's, could take for structure. */
export const hostileText = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 7 })
  .map((pieces) => pieces.join(""));

const prose = fc.option(hostileText, { freq: 3 });
const list = fc.array(hostileText, { maxLength: 2 });

export const hostileWords = fc.record({
  goal: prose,
  state: prose,
  context: prose,
  next: list,
  verified: list,
  notVerified: list,
  decisions: list,
  open: list,
  avoid: list,
});
