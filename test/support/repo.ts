import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const temporaryFolders: string[] = [];

export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "checkpoint-test-")));
  temporaryFolders.push(folder);
  return folder;
}

export function removeTemporaryFolders() {
  for (const folder of temporaryFolders.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

type Files = Record<string, string | Buffer | null>;

/** A real folder, usually a git repository. It has no `user.name`: only this class's own commits name an author. */
export class TestRepo {
  constructor(readonly root = temporaryFolder()) {}

  /** A repository on `main`, with these files in its first commit; with no commit when there are none. */
  static create(files?: Files, ...initOptions: string[]) {
    const repo = new TestRepo();
    repo.git("init", "-q", "-b", "main", ...initOptions);
    if (files) repo.commit("start", files);
    return repo;
  }

  path(relative: string) {
    return join(this.root, relative);
  }

  git(...args: string[]) {
    return this.gitWith({}, ...args);
  }

  gitWith(env: Record<string, string>, ...args: string[]) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    const options = { cwd: this.root, env: { ...process.env, ...env }, stdio: "pipe", maxBuffer: 2 ** 30 } as const;
    return execFileSync("git", [...identity, ...args], options)
      .toString()
      .trimEnd();
  }

  /** Null deletes a file. */
  write(files: Files) {
    for (const [relative, content] of Object.entries(files)) {
      if (content === null) {
        rmSync(this.path(relative), { recursive: true });
      } else {
        mkdirSync(dirname(this.path(relative)), { recursive: true });
        writeFileSync(this.path(relative), content);
      }
    }
    return this;
  }

  read(relative: string) {
    return readFileSync(this.path(relative), "utf8");
  }

  exists(relative: string) {
    return existsSync(this.path(relative));
  }

  /** Writes the files, commits everything, and returns the commit's id. */
  commit(subject: string, files: Files = {}, date?: string) {
    this.write(files).git("add", "-A");
    const dates: Record<string, string> = date ? { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } : {};
    this.gitWith(dates, "commit", "-q", "--allow-empty", "-m", subject);
    return this.head();
  }

  head() {
    return this.git("rev-parse", "HEAD");
  }

  addWorktree(branch: string) {
    const folder = join(temporaryFolder(), "worktree");
    this.git("worktree", "add", "-q", "-b", branch, folder);
    return new TestRepo(folder);
  }
}
