import { chmodSync, lstatSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import type { TestRepo } from "../../support/repo";
import { lines } from "./support";

// Few names, so that files, folders and links keep taking each other's place.
const path = fc
  .array(fc.constantFrom("a", "b c", "-é\n*"), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join("/"));
const content = fc.oneof(
  fc.uint8Array({ maxLength: 12 }).map((bytes) => Buffer.from(bytes)),
  fc
    .tuple(fc.integer({ min: 1, max: 9 }), fc.constantFrom("\n", "\r\n"))
    .map(([line, end]) => lines(9, { [line]: "edited" }, end)),
);
const edit = fc.record({
  kind: fc.constantFrom("write", "write", "write", "executable", "link", "delete"),
  path,
  content,
  index: fc.constantFrom("leave", "leave", "add", "intend", "uncache"),
});
export const edits = fc.array(edit, { maxLength: 7, size: "max" });

export function apply(repo: TestRepo, changes) {
  for (const { kind, path, content, index } of changes) {
    const location = repo.path(path);
    path.split("/").reduce((folder, name) => {
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(folder);
      return `${folder}/${name}`;
    }, repo.root);
    rmSync(location, { recursive: true, force: true });
    if (kind !== "delete") mkdirSync(dirname(location), { recursive: true });
    if (kind === "link") symlinkSync("../a", location);
    else if (kind !== "delete") writeFileSync(location, content);
    if (kind === "executable") chmodSync(location, 0o755);
    const git = (...args: string[]) => repo.gitWith({ GIT_LITERAL_PATHSPECS: "1" }, ...args, "--", path);
    if (index === "uncache" || (index === "add" && kind === "delete"))
      git("rm", "-rqf", "--cached", "--ignore-unmatch");
    else if (index !== "leave" && kind !== "delete") git("add", ...(index === "intend" ? ["-N"] : []));
  }
  return repo;
}
