import { pathspecFor } from "../git/objects";
import { type Repository, shallowEdges } from "../git/repository";
import type { Person } from "../notes/model";

/** A note that nobody has touched for so many commits is the repository's rather than a person's. */
const COMMITS_SEARCHED = 1000;

/** Who git would name as a commit's author. An address that git only guesses from the machine does not count. */
export async function readUser(repo: Repository): Promise<Person | null> {
  const output = await repo.git.text(["config", "-z", "--get-regexp", String.raw`^user\.(name|email)$`], {
    allowExit: [1],
  });
  const values = new Map(output.split("\0").map((entry) => entry.split("\n", 2) as [string, string | undefined]));
  const email = values.get("user.email")?.trim();
  return email ? { name: values.get("user.name")?.trim() || email, email } : null;
}

/** The files that HEAD has directly in these folders. Reads no index. */
export async function filesAtHead(repo: Repository, folders: Iterable<string>): Promise<string[]> {
  const pathspec = Array.from(folders, (folder) => `${folder}/`);
  // Before the first commit there is no HEAD.
  const output = await repo.git.text(["ls-tree", "-z", "--name-only", "HEAD", "--", ...pathspec], { allowExit: [128] });
  return output.split("\0").filter(Boolean);
}

/** Who last committed each of these files, where that was lately. Two processes, however long the history is. */
export async function lastAuthorsOf(repo: Repository, paths: readonly string[]): Promise<Map<string, Person>> {
  const authors = new Map<string, Person>();
  if (paths.length === 0) return authors;
  // The edge of a shallow clone seems to add every file.
  const edges = shallowEdges(repo);
  const recent = await repo.git.text(["rev-list", "--no-merges", `--max-count=${COMMITS_SEARCHED}`, "HEAD", "--"]);
  const commits = recent.split("\n").filter((id) => id !== "" && !edges.has(id));
  const options = ["--stdin", "--root", "-r", "-z", "--name-only", "--format=%x01%an%x01%ae"];
  const output = await repo.git.text(["diff-tree", ...options, "--", ...pathspecFor(paths)], {
    input: commits.map((id) => `${id}\n`).join(""),
  });
  let author: Person | undefined;
  for (const field of output.split("\0")) {
    const [path = "", name = "", email] = field.replace(/^\n/, "").split("\x01");
    if (email !== undefined) author = { name: name || email, email };
    else if (author && !authors.has(path)) authors.set(path, author);
  }
  return authors;
}
