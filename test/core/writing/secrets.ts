/** Credentials are assembled here from parts, so that no file holds one that looks real. */
export const RANDOM = ["q7Zp3Lm9", "Xw2Rt8Vb", "4Nc6Kd1H", "f5Gj0SaY", "e3Ui"].join("");

const pem = (edge: string) => `-----${edge} OPENSSH ${["PRIVATE", "KEY"].join(" ")}-----`;
const WORD = ["sword", "fish"].join("");
const SHORT = ["hunter", "2"].join("");
const AWS = "Q7ZP3LM9XW2RT8VB";

const secret = (name: string, parts: string[], secret = RANDOM) => ({ name, text: parts.join(""), secret });

export const SECRETS = [
  secret("GitHub token", ["gh", "p_", RANDOM]),
  secret("fine-grained GitHub token", ["github", "_pat_", RANDOM]),
  secret("GitLab token", ["gl", "pat-", RANDOM]),
  secret("API key", ["sk", "-", RANDOM]),
  secret("API key with a product's name", ["sk", "-ant-api03-", RANDOM]),
  secret("AWS key", ["AK", "IA", AWS], AWS),
  secret("Google key", ["AI", "za", RANDOM]),
  secret("Slack token", ["xox", "b-1234-", RANDOM]),
  secret("Stripe key", ["sk", "_live_", RANDOM]),
  secret("registry token", ["npm", "_", RANDOM]),
  secret("web token", ["ey", "JhbGciOiJIUzI1NiJ9.", RANDOM, ".", RANDOM]),
  secret("private key", [pem("BEGIN"), "\n", RANDOM, "\n", pem("END")]),
  secret("bearer header", ["Authorization: ", "Bearer ", RANDOM]),
  secret("basic header", ['"authorization": "', "Basic ", RANDOM, '=="']),
  secret("bare bearer", ["Bearer ", RANDOM]),
  secret("URL password", ["https://ann", ":", SHORT, "@example.com/shop.git"], SHORT),
  secret("URL token", ["https://", RANDOM, "@example.com/shop.git"]),
  secret("database URL", ["redis://", ":", WORD, "@cache:6379"], WORD),
  secret("query string", ["https://example.com/?access_token", "=", RANDOM]),
  secret("environment variable", ["AWS_SECRET_ACCESS_KEY", "=", RANDOM, "/", RANDOM]),
  secret("short password", ["password", ": ", SHORT], SHORT),
  secret("word as a password", ["DB_PASSWORD", "=", WORD], WORD),
  secret("word after a colon", ["password", ": ", WORD], WORD),
  secret("quoted phrase", ['"password"', ': "', WORD, ' on toast"'], WORD),
  secret("bold label", ["**API key", ":** `", RANDOM, "`"]),
  secret("comparison", ["user.token", ' === "', RANDOM, '"']),
  secret("password in a sentence", ["the password", " is ", SHORT], SHORT),
  secret("password in Chinese", ["密码", "：", SHORT, "，然后登录"], SHORT),
  secret("token header", ["Authorization: ", "token ", RANDOM]),
  secret("key in a sentence", ["the API key", " is ", RANDOM]),
  secret("key under a vague name", ["STRIPE_KEY", "=", RANDOM]),
  secret("token in Russian", ["токен", ": ", RANDOM]),
  secret("password in a table", ["| Password", " | ", SHORT, " |"], SHORT),
  secret("curl's user", ["curl -u ann", ":", SHORT], SHORT),
  secret("option", ["--password", " ", SHORT], SHORT),
];
