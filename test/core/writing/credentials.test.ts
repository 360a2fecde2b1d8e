import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findCredentials, maskCredentials } from "../../../src/core/base/secrets/credentials";
import { RANDOM, SECRETS } from "./secrets";

describe("a real-looking credential is masked", () => {
  test.each(SECRETS)("$name", ({ text, secret }) => {
    const masked = maskCredentials(`before ${text} and after`);
    expect(masked).not.toContain(secret);
    expect(masked).toMatch(/^before .*\[REDACTED\].* and after$/);
    expect(findCredentials(masked)).toEqual([]);
  });

  test("the marker follows the sign with no space, and the sentence keeps its punctuation", () => {
    expect(maskCredentials(`Log in (token: ${RANDOM}), then retry.`)).toBe("Log in (token:[REDACTED]), then retry.");
  });

  test("a URL keeps its host and path", () => {
    const url = ["https://ann", "p@ss@git.example.com/shop.git"].join(":");
    expect(maskCredentials(url)).toBe("https://[REDACTED]@git.example.com/shop.git");
  });

  test("a private key that was cut short goes to its last line", () => {
    const header = ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" ");
    expect(maskCredentials(`${header}\n${RANDOM}\n${RANDOM}\nThen it stops.`)).toBe("[REDACTED]\nThen it stops.");
  });

  test("one inside another counts once", () => {
    expect(findCredentials(`token=${["ghp", RANDOM].join("_")}`)).toHaveLength(1);
  });
});

test.each([
  "refresh the token: it expires hourly",
  "Reset password: link is broken",
  "password: required",
  "The secret: nobody reads these notes.",
  "token: expired",
  "token: 15-minute lifetime",
  "token: JWT, signed with RS256",
  "token: src/auth/token.ts:42",
  "api key: see the vault",
  "api_key=$API_KEY",
  "export GITHUB_TOKEN=$(gh auth token)",
  "password: <your password>",
  "password=********",
  "api_key: YOUR_API_KEY",
  "secret: process.env.SESSION_SECRET",
  'secret = os.environ["SECRET"]',
  "const token = await readToken();",
  "token = refreshToken",
  "token === previousToken",
  "token: `refreshToken`",
  "var token = jwt.sign({ id })",
  "the password is bcrypt-hashed, and the password was sha256 before",
  "Passwort: zurücksetzen",
  "password: auth2.ts:41",
  "Authorization: token refresh fails",
  "password: string;",
  "max_token=4096",
  "password: 8-64 characters",
  "Password: argon2id",
  "Token: JWT/OAuth2",
  "token: 1,000,000",
  "the token is refreshAccessTokenV2",
  "cache_key: orders-2026-03-05-v2",
  "pwd: /home/ann/shop",
  "Passwort token: läuft stündlich ab",
  "token: 每小时过期一次需要刷新",
  "Send Authorization: Bearer tokens from the gateway",
  "Authorization: Bearer $TOKEN",
  "basic authentication is off",
  "https://example.com:8443/a@b",
  "ssh://git@example.com/shop.git",
  "https://@example.com",
  "postgres://app:$DB_PASSWORD@db/shop",
  "sk-142-fix-the-login-page-again",
  "task-list-refactoring-for-2026-release",
  "commit 5be10c4f0a9d4b7e8c1f2a3b4c5d6e7f8a9b0c1d",
  "pass --password on the command line",
  "the file starts with -----BEGIN PRIVATE KEY----- and is ignored",
])("ordinary text stays: %s", (text) => {
  expect(maskCredentials(text)).toBe(text);
});

test("masking leaves nothing to find, whatever stands around a credential", () => {
  const noise = fc.constantFrom("token", "password", ":", "=", " ", "\n", '"', "'", "`", "a1", "https://", "@", "-");
  const piece = fc.oneof(noise, fc.constantFrom(...SECRETS.map(({ text }) => ` ${text} `)));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const masked = maskCredentials(pieces.join(""));
      expect(masked).not.toContain(RANDOM);
      expect(findCredentials(masked)).toEqual([]);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
